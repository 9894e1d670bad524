"""Tables for a run, made through the form. Their players sit down over their own sockets."""

from collections.abc import Sequence
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection
from urllib.parse import urlencode

from benchmarks.live.dialect import Failed
from benchmarks.live.our_dialect import OurDialect
from benchmarks.live.servers import Server

SEATS = 4
CSRF_TOKEN = "x" * 32
# At a stake of 1, nobody goes broke. No clock runs out while the other tables are being made.
TERMS = {"variant": "poker-dice", "seats": SEATS, "min_bet": 1, "buy_in": 1000, "seconds": 600}


def connect(server: Server) -> HTTPConnection:
    if server.tls:
        return HTTPSConnection("127.0.0.1", server.port, context=server.tls)
    return HTTPConnection("127.0.0.1", server.port)


def make_table(server: Server, session: str, **terms: object) -> str:
    """Gives its code."""
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": f"sessionid={session}; csrftoken={CSRF_TOKEN}",
        "Origin": f"{'https' if server.tls else 'http'}://127.0.0.1:{server.port}",
        "X-CSRFToken": CSRF_TOKEN,
    }
    with closing(connect(server)) as connection:
        connection.request("POST", "/tables/new/", urlencode(TERMS | terms), headers)
        answer = connection.getresponse()
    if answer.status != 302:
        raise Failed(f"Making a table was answered with {answer.status}.")
    return answer.headers["Location"].split("/")[-2]


def full_table(server: Server, sessions: Sequence[str]) -> OurDialect:
    """The first four play, and any others watch."""
    return OurDialect(make_table(server, sessions[0]), sessions, people=SEATS)


def table_with_bots(server: Server, host: str, **terms: object) -> OurDialect:
    """Private, so that no bot thinks until its host starts the game."""
    code = make_table(server, host, private="on", **terms)
    return OurDialect(code, [host], people=1, bots=SEATS - 1)
