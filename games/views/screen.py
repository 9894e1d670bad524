"""A table's big screen: a page for a TV, which needs no login."""

import time

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.links import public_link
from games.frames.base import for_page
from games.frames.snapshot import snapshot
from games.models import Table


def table_screen(request: HttpRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table, code=code)
    if table.table_state.rematch:
        # In one step, as a browser follows only so many redirects.
        while hasattr(table, "rematch"):
            table = table.rematch
        return redirect("table_screen", table.code)
    context = {
        "terms": table.table_state.terms,
        "link": public_link(request, table.get_absolute_url()),
        "opening": for_page(snapshot(table.table_state, time.time())),
    }
    return render(request, "screen/table.html", context)
