"""What holds for every refusal: it has a code, and a whole sentence in each language."""

import pytest
from django.utils import translation

from games.rules.refusal import Refused


def refusal(call, *arguments, **more):
    with pytest.raises(Refused) as caught:
        call(*arguments, **more)
    refused = caught.value
    assert "None" not in str(refused), "A value is missing."
    with translation.override("es"):
        assert refused.translated(translation.gettext) != str(refused), "It is in no catalogue."
    return refused
