import socket
from urllib.request import urlopen

from tests.server import Server, wait_until


class Runserver(Server):
    @property
    def arguments(self):
        return ["runserver", f"127.0.0.1:{self.port}"]


def is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def test_runserver_serves_under_uvicorn(live_db):
    with Runserver() as server, urlopen(f"{server.url}/health") as response:
        assert response.headers["Server"] == "uvicorn"
    assert is_free(server.port)


def test_workers_give_up_the_port_when_their_parent_is_killed(live_db):
    with Server("--workers", "2") as server:
        server.process.kill()
        assert wait_until(lambda: is_free(server.port))


def test_a_new_site_prints_its_public_links_and_sigterm_is_a_clean_exit(live_db):
    with Server(env={"SITE_URL": "https://dice.example.com/"}) as server:
        assert "Others join at https://dice.example.com/\n" in server.output
        assert "first admin at https://dice.example.com/accounts/first-admin/" in server.output
        assert server.stop() == 0
