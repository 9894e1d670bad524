"""Which names a user may take. ASCII only, so that no name can pass for another."""

from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

MAX_LENGTH = 20

validators = [
    RegexValidator(
        r"\A[A-Za-z0-9][A-Za-z0-9_.-]*\Z",
        _("Use letters from A to Z and digits. After the first, you may also use _ . and -"),
    ),
    RegexValidator(
        r"(?i)\A(you\Z|(bot|deleted)(\Z|[_.-]))",
        _("That name could be taken for a bot's or the site's own. Choose another."),
        inverse_match=True,
    ),
]
