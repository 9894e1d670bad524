from django.utils.translation import ngettext_lazy

from games.rules.refusal import Refused

SPANISH = {"It is for %(name)s.": "Es para %(name)s."}


def test_a_sentence_is_translated_before_its_values_go_in():
    refused = Refused("code", "It is for %(name)s.", name="north")
    assert str(refused) == "It is for north."
    assert refused.translated(SPANISH.get) == "Es para north."


def test_a_sentence_with_a_plural_translates_itself():
    text = ngettext_lazy("%(count)s marble", "%(count)s marbles", "count")
    assert Refused("code", text, count=2).translated(SPANISH.get) == "2 marbles"
