"""Why house rules are refused, in an admin's words. `read_rules` alone decides whether they are."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from games.rules.house_rules import MAX_RAISES, Game
from games.rules.refusal import Refused
from games.rules.styles import STYLES
from games.rules.validation import read_rules, styles_for
from games.wording import labels
from games.wording.styles import STYLE_WORDS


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
    match key:
        case "style":
            text = _("%(game)s is not played in this style. Choose %(styles)s.")
            game = Game(given["game"].lower())
            styles = _any(styles_for(game), labels.STYLES)
            return text % {"game": labels.GAMES[game], "styles": styles}
        case "throws":
            return str(STYLE_WORDS[given["style"].lower()].wrong_throws)
        case "straights" if given["straights"] in labels.STRAIGHTS:
            return _("Klondike has no straights. Choose “No straights”.")
        case "ties":
            style = given["style"].lower()
            return STYLE_WORDS[style].wrong_ties % {"ties": _any(STYLES[style].ties, labels.TIES)}
        case "min_bet":
            return _("The stake must be at least 1.")
        case "max_bet":
            return _("The limit must be at least the stake.")
        case "raises":
            return _("A betting round has 0 to %(most)s raises.") % {"most": MAX_RAISES}
    return None


def _any(values: Iterable[str], words: Mapping[str, object]) -> str:
    return get_text_list([f"“{words[value]}”" for value in values])
