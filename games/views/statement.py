from django.contrib.auth.decorators import login_required
from django.http import HttpResponse

from accounts.requests import UserRequest
from games.actions.chips import chips_at_tables, refill_due
from games.history.paging import Paging
from games.history.statement import statement_page
from games.views.history import render_page


@login_required
def statement(request: UserRequest) -> HttpResponse:
    user, form = request.user, Paging(request.GET)
    return render_page(
        request,
        "history/statement.html",
        form,
        page=form.is_valid() and statement_page(user.wallet, form),
        at_tables=chips_at_tables(user),
        refill=refill_due(user, user.wallet),
    )
