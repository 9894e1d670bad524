"""Links between the admin's pages."""

from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from accounts.models import User
from games.models import Round, Table


def link(url: str, text: object) -> SafeString:
    return format_html('<a href="{}">{}</a>', url, text)


def to_row(row: Model) -> SafeString:
    name = f"admin:{row._meta.app_label}_{row._meta.model_name}_change"
    return link(reverse(name, args=[row.pk]), row)


def search_query(subject: User | Table) -> str:
    """The query string that narrows a list to one user or table."""
    return "?" + urlencode({"q": subject.code if isinstance(subject, Table) else subject.username})


def to_rounds(subject: User | Table) -> SafeString:
    return link(reverse("admin:games_round_changelist") + search_query(subject), _("Rounds"))


def to_replay(round: Round) -> SafeString:
    return link(round.get_absolute_url(), _("Replay"))
