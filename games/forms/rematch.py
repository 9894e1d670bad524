"""The new-table form for a rematch, which starts from the last match and keeps its players."""

from django.utils.translation import gettext as _
from msgspec.structs import asdict, replace

from accounts.models import User
from games.actions import rematches
from games.forms.new_table import NewTableForm
from games.forms.rule_fields import as_posted
from games.models import Table
from games.play.table import MAX_ROUNDS, Terms
from games.rules.house_rules import MAX_PLAYERS, HouseRules
from games.rules.styles import style_of


class RematchForm(NewTableForm):
    def __init__(self, host: User, data: dict[str, str], old: Table) -> None:
        self.match = old.table_state
        super().__init__(host, _any_game(self.match.terms, "kind" not in data) | data)
        # It keeps its name and its club, and is no more public than the chat that it carries on.
        del self.fields["name"], self.fields["club"], self.fields["private"]

    def clean(self) -> None:
        super().clean()
        if "variant" not in self.cleaned_data:
            return
        terms = self.terms()
        needed = len(rematches.people(self.match)) + terms.house_banks
        if needed > MAX_PLAYERS[terms.rules.game]:
            self.add_error(None, _("This game has too few seats for all of you. Choose another."))
        elif needed > terms.seats:
            text = _("Everybody needs a seat. Choose %(seats)s or more.")
            self.add_error("seats", text % {"seats": needed})

    def terms(self) -> Terms:
        old = self.match.terms
        return replace(super().terms(), name=old.name, private=old.private)

    def usual_seats(self, rules: HouseRules, house_banks: bool) -> int:
        return rematches.usual_seats(self.match, rules.game, house_banks)


def same_game(old: Table) -> dict[str, str]:
    """What else the page starts with. A post that leaves these out does not want them."""
    terms = old.table_state.terms
    values = {"variant": old.variant.slug, "throw_off": terms.throw_off, "hints": terms.hints}
    values |= {key: getattr(terms.rules, key) for key in terms.hosts_rules}
    if terms.house_banks != old.variant.house_banks:
        values["house_banks"] = terms.house_banks
    return {key: as_posted(value) for key, value in values.items()}


def _any_game(terms: Terms, with_length: bool) -> dict[str, str]:
    """What holds unless the form says otherwise, whichever game it names."""
    values = {key: getattr(terms, key) for key in ("buy_in", "seconds", "for_points", "programs")}
    unused = style_of(terms.rules).unused_rules
    rules = asdict(terms.rules)
    values |= {key: rules[key] for key in ("min_bet", "max_bet", "raises") if key not in unused}
    if with_length and terms.first_to:
        values["first_to"] = terms.first_to
    if with_length and not (terms.first_to and terms.rounds == MAX_ROUNDS):
        values["rounds"] = terms.rounds
    return {key: as_posted(value) for key, value in values.items()}
