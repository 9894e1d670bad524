from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from accounts.models import User
from accounts.requests import UserRequest
from games.actions.tables import make_table
from games.forms.new_table import NewTableForm
from games.models import Variant
from games.play.table import Terms
from games.rules.refusal import Refused
from games.rules.styles import style_of


@login_required
def new_table(request: UserRequest) -> HttpResponse:
    """A query string fills the form in, which is also how its script asks for a new preview."""
    posted = request.POST if request.method == "POST" else None
    form = NewTableForm(request.user, posted, initial=request.GET.dict())
    if form.is_valid():
        try:
            return redirect(make_table(request.user, form.cleaned_data["variant"], form.terms()))
        except Refused as refusal:
            form.add_error(None, refusal.translated(gettext))
    if terms := _preview(request.user, posted or request.GET):
        form.show_defaults(terms)
    unused = " ".join(style_of(terms.rules).unused_rules) if terms else ""
    context = {"form": form, "terms": terms, "unused": unused}
    return render(request, "games/new_table.html", context)


def _preview(host: User, given: QueryDict) -> Terms | None:
    """The table that these values would make, or nothing if no variant is on offer."""
    slugs = list(Variant.objects.filter(on_offer=True).values_list("slug", flat=True))
    if not slugs:
        return None
    slug = given["variant"] if given.get("variant") in slugs else slugs[0]
    draft = NewTableForm(host, given.dict() | {"variant": slug})
    draft.full_clean()
    return draft.terms()
