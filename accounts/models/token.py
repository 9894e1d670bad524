from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models.user import User

MAX_NAME = 40


class Token(models.Model):
    """What a user's program signs in with. To revoke one is to delete it."""

    user = models.ForeignKey(User, models.PROTECT, related_name="tokens", verbose_name=_("user"))
    name = models.CharField(_("name"), max_length=MAX_NAME)
    digest = models.CharField(unique=True, editable=False)
    made_at = models.DateTimeField(_("made at"), default=timezone.now)
    last_used_at = models.DateTimeField(_("last used at"), null=True)

    class Meta:
        verbose_name = _("token")
        verbose_name_plural = _("tokens")
        default_permissions = ()  # Not even an admin has anything to do with one.

    def __str__(self) -> str:
        return self.name

    @property
    def login_key(self) -> str:
        """Names its sockets, as a session's key names a browser's."""
        return f"token.{self.id}"
