"""The reader's luck and skill, as a piece of HTML for a table's page to fetch."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from games.history import scorecards
from games.models import Round, Table


def round_luck(request: HttpRequest, code: str, number: int) -> HttpResponse:
    round = get_object_or_404(Round.objects.only("id"), table__code=code, number=number)
    cards = scorecards.of_round(round, request.user.pk, everyone=False)
    return render(request, "history/own_scorecard.html", {"cards": cards})


def table_luck(request: HttpRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table.objects.only("id"), code=code)
    cards = scorecards.of_tables([table], request.user.pk, everyone=False)
    return render(request, "history/own_scorecard.html", {"cards": cards})
