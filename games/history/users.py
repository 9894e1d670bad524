from django.db.models.functions import Lower

from accounts.models import User


def user_called(name: str) -> User | None:
    """In any letter case."""
    if not (name.isascii() and name.isprintable()):
        return None
    # Not `iexact`, which could not use the index on the lower-case name.
    return User.objects.alias(lower=Lower("username")).filter(lower=name.lower()).first()
