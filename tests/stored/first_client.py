"""A client that knows only what the docs of 1.0.0 say. It imports nothing of the project."""

import json
import re
from contextlib import contextmanager
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from websockets.sync.client import connect

PASSWORD = "five aces beat four"
TIMEOUT = 30


class Client:
    def __init__(self, site, name):
        self.site, self.name, self.jar = site, name, CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.jar))
        self.socket = self.state = None

    def cookie(self, name):
        return next(cookie.value for cookie in self.jar if cookie.name == name)

    def get(self, path):
        with self.opener.open(self.site + path, timeout=TIMEOUT) as response:
            return response.read().decode()

    def post(self, path, **form):
        """Gives the address at which it ends."""
        self.get(path)
        body = urlencode(form | {"csrfmiddlewaretoken": self.cookie("csrftoken")}).encode()
        with self.opener.open(self.site + path, body, timeout=TIMEOUT) as response:
            return response.url

    def sign_up(self):
        self.post("/accounts/signup/", username=self.name, password1=PASSWORD, password2=PASSWORD)
        return self

    def log_in(self):
        self.post("/accounts/login/", login=self.name, password=PASSWORD)
        return self

    def new_table(self, **fields):
        return re.search("/tables/([^/]+)/$", self.post("/tables/new/", **fields))[1]

    @contextmanager
    def at(self, code):
        url = f"{self.site.replace('http', 'ws')}/ws/tables/{code}/"
        headers = {"Cookie": f"sessionid={self.cookie('sessionid')}"}
        with connect(url, additional_headers=headers, proxy=None, max_queue=None) as self.socket:
            hello = json.loads(self.socket.recv(TIMEOUT))
            assert (hello["type"], hello["protocol"], hello["you"]) == ("hello", 1, self.name)
            self.state = self.next("state")
            yield self

    def next(self, kind):
        while (frame := json.loads(self.socket.recv(TIMEOUT)))["type"] != kind:
            assert frame["type"] != "refused", frame
        return frame

    def catch_up(self, version):
        while self.state["version"] < version:
            self.state = self.next("state")

    def send(self, do, **more):
        self.socket.send(json.dumps({"do": do, **more}))

    @property
    def legal(self):
        [seat] = (seat["seat"] for seat in self.state["seats"] if seat["name"] == self.name)
        return self.state["legal"].get(str(seat), {})


class Table:
    """Clients who take turns, each waiting until all have seen the last command."""

    def __init__(self, *clients):
        self.clients = clients

    @property
    def state(self):
        return max((client.state for client in self.clients), key=lambda state: state["version"])

    def do(self, client, do, until, **more):
        client.send(do, **more)
        while not until(client.state):
            client.state = client.next("state")
        for other in self.clients:
            other.catch_up(client.state["version"])

    def begin(self):
        for seated, client in enumerate(self.clients, 1):
            self.do(client, "sit", lambda state, seated=seated: len(state["seats"]) == seated)
        self.do(self.clients[0], "start", lambda state: state["round"])

    def move(self):
        """The quietest move, at the least amount."""
        client = next(client for client in self.clients if client.legal)
        order = "stand", "check", "call", "throw", "open", "stake"
        do = next(do for do in order if do in client.legal)
        amount = {"amount": client.legal[do]["min"]} if "min" in client.legal[do] else {}
        made = len(client.state["round"]["moves"])
        turn = client.state["turn"]
        self.do(client, do, lambda state: len(state["round"]["moves"]) > made, turn=turn, **amount)

    def finish_round(self):
        while not self.state["round"]["finished"]:
            self.move()
