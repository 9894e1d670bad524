"""Which terms of a table go together, and with which style of play."""

from games.rules.house_rules import StyleName
from games.rules.refusal import gettext_noop as _
from games.rules.styles import STYLES

NO_BANK = _("This style has no bank. Turn “house_banks” off.")
NO_POT = _("Against a banker, no one player wins a round. Play for the most chips instead.")
NEEDS_A_MATCH = {
    "first_to": _(
        "Only a match can end at a number of wins. Give it rounds, or leave out the wins."
    ),
    "throw_off": _("Only a match can end in a throw-off. Choose a match, or turn it off."),
    "for_points": _("Only a match can be played for points. Choose a match, or play for chips."),
}


def conflicts(style: StyleName, rounds: int = 0, **terms: object) -> dict[str, str]:
    """What to change, untranslated, by the key of each of these terms that cannot be had."""
    impossible = {"house_banks": NO_BANK} if STYLES[style].banker is None else {"first_to": NO_POT}
    if not rounds:
        impossible = NEEDS_A_MATCH | impossible
    return {key: text for key, text in impossible.items() if terms.get(key)}
