"""A moderator's answer to chat: hiding a message, or dismissing a report."""

from django.db.models import QuerySet

from games.actions.chat import announce_history
from games.models import Message, Report


def hide(messages: QuerySet[Message]) -> None:
    """Take messages off their tables' pages, and close the reports on them."""
    found = dict(messages.values_list("id", "table__code"))
    Message.objects.filter(id__in=found).update(hidden=True)
    Report.objects.filter(message__in=found).update(open=False)
    for code in set(found.values()):
        announce_history(code)


def dismiss(report: Report) -> None:
    Report.objects.filter(id=report.id).update(open=False)
