"""The pages that `benchmarks.history` times, and who asks for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.contrib import admin
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import SiteSettings, User
from games.models import RoundPlayer


@dataclass(frozen=True)
class Page:
    title: str
    path: str
    session: str = ""


def pages() -> Iterator[Page]:
    latest = RoundPlayer.objects.select_related("round__table").order_by("-round_id")
    own, others = latest.filter(user__username="north")[0], latest.filter(user__username="south")[0]
    oldest = latest.filter(user__username="north").reverse()[0]
    opponent = oldest.round.players.exclude(id=oldest.id)[0]
    long_ago = f"{timezone.now() - timedelta(days=700):%Y-%m-%d}"
    filters = {
        "first page": "",
        "last page": "after=0",
        "game": "game=klondike",
        "table, the oldest": f"table={oldest.table.code}",
        "opponent": f"opponent={opponent}",
        "result": "result=won",
        "date, 700 days ago": f"until={long_ago}",
        "nothing: another's table": f"table={others.table.code}",
        "nothing: a busy player never met": "opponent=south",
        "nothing: a bot": "opponent=Bot+Pip",
        "nothing: dates": "until=2000-01-01",
    }
    north = session("north")
    for title, query in filters.items():
        yield Page(f"History, {title}", f"/history/?{query}", north)
    yield Page("History, nothing: game and result", "/history/?game=klondike&result=folded", north)
    for title, query in filters.items():
        yield Page(f"Matches, {title}", f"/history/matches/?{query}", north)
    at_table = reverse("table_history", args=[own.table.code])
    for title, path in {
        "A table's rounds, first page": at_table,
        "A table's rounds, last page": f"{at_table}?after=0",
        "A round's page": own.round.get_absolute_url(),
        "A round's record": reverse("round_record", args=[own.table.code, own.round.number]),
        "Statement, first page": "/accounts/wallet/",
        "Statement, last page": "/accounts/wallet/?after=0",
        "Own profile": "/players/north/",
        "Another's profile": "/players/south/",
        "Leaders, by skill": "/leaders/",
        "Leaders, this week": "/leaders/?period=week",
        "Leaders, all time": "/leaders/?period=all",
        "Fair dice": "/fair/",
        "Lobby": "/",
    }.items():
        yield Page(title, path, north)
    yield from _admin_pages(session("admin"))


def downloads() -> list[Page]:
    north = session("north")
    return [Page(f"All of {path}", path, north) for path in ("/history.jsonl", "/history.csv")]


def _admin_pages(session: str) -> Iterator[Page]:
    yield Page("Admin, front page", reverse("admin:index"), session)
    lists = [model for model in admin.site._registry if model is not SiteSettings]
    for meta in (model._meta for model in lists):
        path = reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")
        yield Page(f"Admin, {meta.verbose_name_plural}", path, session)
    yield Page("Admin, nothing: void rounds", "/admin/games/round/?void__exact=1", session)


def session(name: str) -> str:
    client = Client()
    client.force_login(User.objects.get(username=name))
    return client.cookies["sessionid"].value
