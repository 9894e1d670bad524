from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect

from clubs.actions import seasons
from clubs.forms.club import SeasonForm
from clubs.history.chart import season_chart
from clubs.history.exports import standings_csv
from clubs.history.seasons import Standing, head_to_head, standings
from clubs.models import Membership, Season
from clubs.views.membership import club_page, members_only, organisers_only
from games.views.downloads import download
from games.views.refusals import showing_refusal

LEADERS_CHARTED = 5


@members_only
def season(request: HttpRequest, member: Membership, number: int | None = None) -> HttpResponse:
    """With no number, the one under way."""
    latest = member.club.seasons.latest()
    season = latest if number is None else _numbered(member, number)
    table = standings(season, member.user_id)
    context: dict[str, object] = {"season": season, "latest": latest, "standings": table}
    if table:
        player = _player(table, request.GET.get("player"))
        charted = dict.fromkeys([*table[:LEADERS_CHARTED], player])
        context |= {
            "player": player,
            "chart": season_chart(season, list(charted)),
            "head_to_head": head_to_head(season, player.user, table),
        }
    return club_page(request, member, "season", **context)


@members_only
def csv(request: HttpRequest, member: Membership, number: int) -> StreamingHttpResponse:
    text = standings_csv(standings(_numbered(member, number), member.user_id))
    return download(iter([text]), f"season-{number}.csv", "text/csv; charset=utf-8")


@organisers_only
def start(request: HttpRequest, member: Membership) -> HttpResponse:
    form = SeasonForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with showing_refusal(request):
            return redirect(seasons.start_season(member.club, member.user, **form.cleaned_data))
    return club_page(request, member, "new_season", form=form, season=member.club.seasons.latest())


@organisers_only
def rename(request: HttpRequest, member: Membership, number: int) -> HttpResponse:
    season = _numbered(member, number)
    form = SeasonForm(request.POST or None, initial={"name": season.name})
    if form.is_valid():
        with showing_refusal(request):
            seasons.rename_season(season, member.user, **form.cleaned_data)
            return redirect(season)
    return club_page(request, member, "rename_season", form=form)


def _numbered(member: Membership, number: int) -> Season:
    return get_object_or_404(member.club.seasons, number=number)


def _player(table: list[Standing], name: str | None) -> Standing:
    """The one who is asked for, else the reader, else the leader."""
    return max(table, key=lambda each: (each.person.name == name, each.person.is_reader))
