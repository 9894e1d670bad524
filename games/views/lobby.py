"""The front page. Its socket keeps the lists up to date."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.forms.play_now import OPPONENTS
from games.lobby import quick_games
from games.lobby.big_hands import big_hands
from games.lobby.lists import club_lists, own_lists, public_list


def lobby(request: HttpRequest) -> HttpResponse:
    user = request.user
    yours = own_lists([user.id])[user.id] if user.id else ()
    own_codes = {listing.code for listing in yours}
    in_clubs = club_lists([user.id]).get(user.id, ()) if user.id else ()
    context = {
        "games": quick_games.on_offer(),
        "opponents": OPPONENTS,
        "opponent": request.session.get("opponent", ""),
        "hands": big_hands(),
        "yours": yours,
        "in_clubs": [row for row in in_clubs if row.code not in own_codes],
        "public": [listing for listing in public_list() if listing.code not in own_codes],
        "your_turn": any(listing.your_turn for listing in yours),
    }
    return render(request, "games/lobby.html", context)
