"""A bot that plays any variant, at a table or through a tournament. It needs `websockets`.

FIVEACES_TOKEN=fa_... python bot.py https://dice.example/tables/<code>/
FIVEACES_TOKEN=fa_... python bot.py https://dice.example/tournaments/<code>/
"""

import json
import os
import sys
import time
from contextlib import suppress
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from websockets import ConnectionClosed
from websockets.sync.client import connect

SITE, KIND, CODE = sys.argv[1].rstrip("/").rsplit("/", 2)
HEADERS = {"Authorization": f"Bearer {os.environ['FIVEACES_TOKEN']}"}


def api(path: str, method: str = "GET") -> Any:
    try:
        return json.load(urlopen(Request(f"{SITE}/api/v1/{path}", headers=HEADERS, method=method)))
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["message"])


def choose(legal: dict[str, Any], dice: str) -> dict[str, Any]:
    """Keep whatever is paired, stake the least, and never fold."""
    if "stand" in legal:
        locked = legal["throw"]["locked"]
        keep = [at for at, face in enumerate(dice) if dice.count(face) > 1 or at in locked]
        return {"do": "stand"} if len(keep) == 5 else {"do": "throw", "keep": keep}
    do = next(do for do in ("throw", "check", "call", "open", "stake", "ready") if do in legal)
    return {"do": do, "amount": legal[do]["min"]} if "min" in legal[do] else {"do": do}


def play(code: str) -> None:
    """Until the table finishes, or the line drops."""
    url = f"ws{SITE.removeprefix('http')}/ws/tables/{code}/"
    with suppress(ConnectionClosed), connect(url, additional_headers=HEADERS) as socket:
        if KIND == "tables" and code not in api("me")["tables"]:
            socket.send(json.dumps({"do": "sit", "id": "sit"}))
        for frame in map(json.loads, socket):
            if frame["type"] == "refused" and frame.get("id") == "sit":
                sys.exit(frame["message"])
            if frame["type"] != "state":
                continue
            if frame["table"]["status"] == "finished":
                return
            seat = next((each["seat"] for each in frame["seats"] if each["name"] == NAME), None)
            if legal := frame["legal"].get(str(seat)):
                players = frame["round"]["players"] if frame["round"] else []
                dice = next((each["dice"] for each in players if each["seat"] == seat), "")
                socket.send(json.dumps(choose(legal, dice) | {"turn": frame["turn"]}))


NAME = api("me")["name"]
if KIND == "tables":
    while api(f"tables/{CODE}")["table"]["status"] != "finished":
        play(CODE)
else:
    api(f"tournaments/{CODE}/join", "POST")
    while (now := api(f"tournaments/{CODE}"))["status"] not in ("finished", "cancelled"):
        for table in now["tables"]:
            if NAME in table["players"] and not table["finished"]:
                play(table["code"])
        time.sleep(1)
    for row in now["standings"]:
        print(f"{row['place']:3} {row['name']:20} {row['points']:5} points {row['prize']:6} chips")
