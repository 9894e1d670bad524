"""A finished round's page, for anyone with its table's code."""

from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext

from games.frames import replay
from games.frames.base import for_page
from games.history import scorecards
from games.history.rounds import in_playing_order
from games.models import Bet, Round
from games.rules.record import read_record
from games.rules.refusal import Refused


def round_page(request: HttpRequest, code: str, number: int) -> HttpResponse:
    row = _find(code, number)
    prefetch_related_objects([row], Prefetch("players", in_playing_order(row)))
    round, players = replay.played(row), list(row.players.all())
    context = {
        "round": row,
        "rules": round.rules,
        "bets": [(players[bet.player], Bet.Kind(bet.kind).label, bet.amount) for bet in round.bets],
        "seeds": zip(players, row.record["proof"]["seeds"], strict=True),
        "fault": _fault(row),
        "has_next": row.table.rounds.filter(number=number + 1).exists(),
        "replay": for_page(replay.replay_view(row, round, players, request.user.get_username())),
    }
    if hasattr(row, "reviewed"):
        context["coach"] = for_page(replay.coach_view(row.reviewed.review, round.rules))
        context["cards"] = scorecards.of_round(row, request.user.pk, everyone=True)
    return render(request, "table/round.html", context)


def _find(code: str, number: int) -> Round:
    rounds = Round.objects.select_related("table", "voided_by", "reviewed").defer("table__state")
    return get_object_or_404(rounds, table__code=code, number=number)


def _fault(row: Round) -> str:
    try:
        read_record(row.record)
    except Refused as refusal:
        return refusal.translated(gettext)
    return ""
