"""How many connections a server may have, and which it drops."""

import resource
import socket
from contextlib import ExitStack
from threading import Thread

import pytest
import uvicorn
from websockets.sync.client import connect

from launcher import protocols
from tests.server import Server, is_healthy, wait_until


async def echo(scope, receive, send):
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        await send({"type": "websocket.send", "text": (await receive())["text"]})
    else:
        while (await receive()).get("more_body"):
            pass
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})


@pytest.fixture
def address(monkeypatch):
    monkeypatch.setattr(protocols, "SILENT_SECONDS", 0.5)
    options = {"http": protocols.HttpProtocol, "ws": protocols.WebSocketProtocol}
    server = uvicorn.Server(uvicorn.Config(echo, lifespan="off", log_config=None, **options))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        wait_until(lambda: server.started)
        yield listener.getsockname()
        server.should_exit = True
        thread.join()


def test_a_connection_that_never_finishes_a_request_is_dropped_but_a_quiet_socket_stays(address):
    whole = b"GET / HTTP/1.1\r\n\r\n"
    openings = [b"", whole[:-2], whole + b"GET", b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nx"]
    with ExitStack() as stack:
        quiet = stack.enter_context(connect(f"ws://127.0.0.1:{address[1]}", proxy=None))
        clients = [stack.enter_context(socket.create_connection(address, 4)) for _ in openings]
        for client, opening in zip(clients, openings, strict=True):
            client.sendall(opening)
        answers = [client.makefile("rb").read()[:12] for client in clients]
        assert answers == [b"", b"", b"HTTP/1.1 204", b""]
        quiet.send("Still here")
        assert quiet.recv(10) == "Still here"


def test_the_shells_limit_on_open_files_is_not_the_servers(live_db):
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, usual)
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, usual[1]))
        server = stack.enter_context(Server())
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(usual[0], 1024), usual[1]))
        address = "127.0.0.1", server.port
        clients = [stack.enter_context(socket.create_connection(address, 10)) for _ in range(300)]
        assert is_healthy(server)
        clients[-1].sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert clients[-1].recv(12) == b"HTTP/1.1 200"
