from contextlib import closing
from http.client import HTTPConnection

import pytest

from config.body_limit import MAX_BYTES

CHUNKED = "Transfer-Encoding", "chunked"


def status(server, header, body):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.putrequest("GET", "/health")
        connection.putheader(*header)
        connection.endheaders(body)
        return connection.getresponse().status


def chunk(size):
    return b"%x\r\n%b\r\n" % (size, b"x" * size)


def test_a_body_said_to_be_too_large_is_refused_before_it_is_sent(server):
    assert status(server, ("Content-Length", MAX_BYTES + 1), b"") == 413


def test_a_chunked_body_is_refused_as_soon_as_it_is_too_large(server):
    assert status(server, CHUNKED, chunk(MAX_BYTES) + b"1\r\nx") == 413
    assert "Traceback" not in server.output


@pytest.mark.parametrize(
    ("header", "body"),
    [(("Content-Length", MAX_BYTES), b"x" * MAX_BYTES), (CHUNKED, chunk(MAX_BYTES) + chunk(0))],
    ids=["whole", "chunked"],
)
def test_a_body_at_the_limit_is_taken(server, header, body):
    assert status(server, header, body) == 200
