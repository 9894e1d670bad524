"""The refusals of `read_rules` for a form: every key at fault, with values by their labels."""

from django.utils.text import get_text_list
from django.utils.translation import gettext

from games.rules.fields import Fields
from games.rules.refusal import Refused
from games.rules.validation import ImpossibleRule, read_rules
from games.wording import labels


def causes(given: Fields) -> dict[str, str]:
    """A sentence for each key at fault."""
    try:
        read_rules(given)
    except Refused as refusal:
        key = str(refusal.values["key"])
        found = {key: _in_words(key, refusal)}
        if key in ("game", "style"):  # What the other keys may be depends on these.
            return found
        return found | causes({other: given[other] for other in given if other != key})
    return {}


def _in_words(key: str, refusal: Refused) -> str:
    if not isinstance(refusal, ImpossibleRule):
        return refusal.translated(gettext)
    words = labels.RULE_VALUES.get(key, {})
    choices = [f"“{words.get(str(choice), choice)}”" for choice in refusal.choices]
    return gettext(str(refusal.text)) % (refusal.values | {"choices": get_text_list(choices)})
