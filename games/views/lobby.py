"""The front page. Its socket keeps the lists up to date."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.forms.play_now import OPPONENTS
from games.lobby import quick_games
from games.lobby.big_hands import big_hands
from games.lobby.lists import lobby_of


def lobby(request: HttpRequest) -> HttpResponse:
    lists = lobby_of(request.user.pk)
    context = {
        "games": quick_games.on_offer(),
        "opponents": OPPONENTS,
        "opponent": request.session.get("opponent", ""),
        "hands": big_hands(),
        **lists._asdict(),
        "your_turn": any(listing.your_turn for listing in lists.yours),
    }
    return render(request, "games/lobby.html", context)
