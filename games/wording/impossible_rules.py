"""Why house rules are refused, in an admin's words. `read_rules` alone decides whether they are."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from games.rules.house_rules import MAX_RAISES, STYLES, TIES, Style, read_rules
from games.rules.refusal import Refused
from games.wording import labels


def causes(given: Mapping[str, Any]) -> dict[str, str]:
    """A sentence for each key at fault."""
    try:
        read_rules(given)
    except Refused as refusal:
        key = str(refusal.values["key"])
        found = {key: _cause(key, given) or refusal.translated(_)}
        if key in ("game", "style"):  # What the other keys may be depends on these.
            return found
        return found | causes({other: given[other] for other in given if other != key})
    return {}


def _cause(key: str, given: Mapping[str, Any]) -> str | None:
    match key, given["style"]:
        case "style", _:
            text = _("%(game)s is not played in this style. Choose %(styles)s.")
            game = given["game"].lower()
            return text % {"game": labels.GAMES[game], "styles": _any(STYLES[game], labels.STYLES)}
        case "throws", Style.BETTING:
            return _("With betting, a turn always has 3 throws. Enter 3.")
        case "throws", Style.BANK:
            return _("Against a banker, everyone throws once. Enter 1.")
        case "throws", _:
            return _("A turn has 1, 2 or 3 throws.")
        case "straights", _ if given["straights"] in labels.STRAIGHTS:
            return _("Klondike has no straights. Choose “No straights”.")
        case "ties", Style.BANK:
            text = _("Against a banker there is no pot to tie for. Choose %(ties)s.")
            return text % {"ties": _any(TIES[Style.BANK], labels.TIES)}
        case "ties", _:
            text = _("This style has no banker. Choose %(ties)s.")
            return text % {"ties": _any(TIES[Style.POT], labels.TIES)}
        case "min_bet", _:
            return _("The stake must be at least 1.")
        case "max_bet", _:
            return _("The limit must be at least the stake.")
        case "raises", _:
            return _("A betting round has 0 to %(most)s raises.") % {"most": MAX_RAISES}
    return None


def _any(values: Iterable[str], words: Mapping[str, object]) -> str:
    return get_text_list([f"“{words[value]}”" for value in values])
