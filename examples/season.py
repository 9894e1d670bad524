"""Print a club's season. It needs only Python, and a member's token.

FIVEACES_TOKEN=fa_... python season.py https://dice.example/clubs/<code>/
"""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

site, _, code = sys.argv[1].rstrip("/").rsplit("/", 2)
headers = {"Authorization": f"Bearer {os.environ['FIVEACES_TOKEN']}"}
try:
    club = json.load(urlopen(Request(f"{site}/api/v1/clubs/{code}", headers=headers)))
except HTTPError as refusal:
    sys.exit(json.load(refusal)["message"])

print(f"{club['name']}: {club['season']['name']}")
for row in club["season"]["standings"]:
    print(f"{row['place']:3} {row['name']:20} {row['points']:5} points {row['played']:3} played")
