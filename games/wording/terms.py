"""A table's terms as players read them, beside the rules of its rounds."""

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.play.table import Terms
from games.wording import plain_words


def tags(terms: Terms) -> list[str]:
    """For the lobby. An open table for chips has only the first."""
    buy_in = _("Buy-in %(chips)s") % {"chips": intcomma(terms.buy_in)}
    found = [_("For points") if terms.for_points else buy_in]
    if terms.first_to:
        found.append(_("First to %(wins)s") % {"wins": terms.first_to})
    elif terms.rounds:
        # Translators: A tag on a table: a match of so many rounds.
        found.append(_("Match of %(rounds)s") % {"rounds": terms.rounds})
    if terms.throw_off:
        # Translators: One more round, which breaks a tie for first place.
        found.append(_("Throw-off"))
    if terms.house_banks:
        found.append(_("The house banks"))
    return found


def lasting(terms: Terms) -> list[str]:
    """The rules, and those terms that the host cannot change once the table is made."""
    found = plain_words.sentences(terms.rules, terms.house_banks)
    if terms.first_to:
        text = ngettext(
            "The first to win %(wins)s round wins the match. A shared pot is nobody's win.",
            "The first to win %(wins)s rounds wins the match. A shared pot is nobody's win.",
            terms.first_to,
        )
        found.append(text % {"wins": terms.first_to})
    if terms.throw_off:
        found.append(_("Players who tie for first place play one more round, for a stake of 1."))
    if terms.for_points:
        found.append(_("It is for points: the house lends the chips, and no wallet changes."))
    if not terms.programs:
        found.append(_("Players must play in person: no program of theirs may take a seat."))
    return found


def sentences(terms: Terms) -> list[str]:
    return [*lasting(terms), _length(terms), _buy_in(terms), _clock(terms)]


def _length(terms: Terms) -> str:
    if not terms.rounds:
        return _("It is an open table: people join and leave between rounds.")
    if terms.first_to:
        text = ngettext(
            "It ends after %(rounds)s round at the latest.",
            "It ends after %(rounds)s rounds at the latest.",
            terms.rounds,
        )
    else:
        text = ngettext(
            "It is a match of %(rounds)s round, and the most chips wins.",
            "It is a match of %(rounds)s rounds, and the most chips wins.",
            terms.rounds,
        )
    return text % {"rounds": terms.rounds}


def _buy_in(terms: Terms) -> str:
    text = (
        _("Everyone starts with %(chips)s.") if terms.for_points else _("The buy-in is %(chips)s.")
    )
    return text % {"chips": intcomma(terms.buy_in)}


def _clock(terms: Terms) -> str:
    if not terms.seconds:
        return _("There is no clock.")
    return _("You have %(seconds)s seconds to decide.") % {"seconds": terms.seconds}
