from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models, transaction
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from accounts import names


class User(AbstractUser):
    """A banned user is one who is not active. Nobody is ever removed, only made anonymous."""

    username = models.CharField(
        _("name"),
        max_length=names.MAX_LENGTH,
        unique=True,
        validators=names.validators,
        error_messages={"unique": _("Somebody already has that name.")},
    )
    deleted_at = models.DateTimeField(_("deleted at"), null=True, blank=True, editable=False)

    REQUIRED_FIELDS = []

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        permissions = [("ban_user", _("Can ban a user"))]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="user_name_in_any_case",
                violation_error_message=_("Somebody already has that name."),
            )
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        with transaction.atomic():  # A new user and their wallet appear together.
            super().save(*args, **kwargs)

    @classmethod
    def called(cls, name: str) -> "User | None":
        """In any letter case."""
        if not (name.isascii() and name.isprintable()):
            return None
        # Not `iexact`, which could not use the index on the lower-case name.
        return cls.objects.alias(lower=Lower("username")).filter(lower=name.lower()).first()
