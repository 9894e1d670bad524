"""A restless player's tab: it double-clicks, reconnects and, if it roams, leaves and comes back."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from threading import Event

from websockets import WebSocketException
from websockets.sync.client import connect

from tests.builders import session_cookie
from tests.faults.evidence import Evidence

THINKING = 0.15  # Seconds.
RETRY = 1  # Seconds before it acts again on a table that has not changed.
DOUBLE_CLICK, RECONNECT, LEAVE = 0.3, 0.02, 0.05  # The chance of each, at each decision.
LOW_STACK = 30


@dataclass
class Tab:
    user: object
    code: str
    urls: list  # Of the servers, with the one that it prefers first.
    evidence: Evidence
    random: Random
    roams: bool = False

    def __post_init__(self):
        self.headers = {"Cookie": f"sessionid={session_cookie(self.user)}"}

    def play(self, stop: Event):
        while not stop.wait(0.1):
            for url in self.urls:
                address = f"{url.replace('http', 'ws')}/ws/tables/{self.code}/"
                with (
                    suppress(OSError, WebSocketException),
                    connect(
                        address, additional_headers=self.headers, proxy=None, close_timeout=0.2
                    ) as socket,
                ):
                    self._visit(socket, stop)
                    break

    def _visit(self, socket, stop):
        state, act_at = None, time.monotonic()
        while not stop.is_set():
            with suppress(TimeoutError):
                frame = json.loads(socket.recv(max(0, act_at - time.monotonic())))
                if frame["type"] == "refused":
                    self.evidence.refusals[frame["code"]] += 1
                elif frame["type"] == "state":
                    state, act_at = frame, min(act_at, time.monotonic() + THINKING)
                    if state["round"]:
                        self.evidence.saw(state["round"])
                continue
            act_at = time.monotonic() + RETRY
            if state and (message := self._decide(state)):
                for _ in range(2 if self.random.random() < DOUBLE_CLICK else 1):
                    socket.send(json.dumps({**message, "turn": state["turn"]}))
                if self.random.random() < RECONNECT:
                    return

    def _decide(self, state):
        seat = next((each for each in state["seats"] if each["name"] == self.user.username), None)
        if not seat:
            return {"do": "sit"}
        if seat["sitting_out"]:
            return {"do": "sit_in"}
        if seat["can_top_up"] and seat["stack"] < LOW_STACK:
            return {"do": "top_up"}
        if not (legal := state["legal"].get(str(seat["seat"]))):
            return None
        if self.roams and self.random.random() < LEAVE:
            return {"do": "leave"}
        if "ready" in legal:
            return {"do": "ready"}
        move = self._choose(legal)
        players = [player["seat"] for player in state["round"]["players"]]
        self.evidence.sent(state["round"], players.index(seat["seat"]), move)
        return move

    def _choose(self, legal):
        do, option = self.random.choice(sorted(legal.items()))
        if "min" in option:
            return {"do": do, "amount": self.random.randint(option["min"], option["max"])}
        if do == "throw" and "stand" in legal:
            free = [die for die in range(5) if die not in option["locked"]]
            kept = self.random.sample(free, self.random.randrange(len(free)))
            return {"do": do, "keep": sorted(option["locked"] + kept)}
        return {"do": do}
