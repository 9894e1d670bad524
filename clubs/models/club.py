from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models.table import new_code
from games.play.table import MAX_NAME


class Club(models.Model):
    code = models.CharField(_("code"), unique=True, default=new_code, editable=False)
    name = models.CharField(_("name"), max_length=MAX_NAME)
    made_at = models.DateTimeField(_("made at"), default=timezone.now)
    closed_at = models.DateTimeField(_("closed at"), null=True, editable=False)

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("clubs")

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    club = models.ForeignKey(
        Club, models.PROTECT, related_name="memberships", verbose_name=_("club"), db_index=False
    )
    user = models.ForeignKey(
        User, models.PROTECT, related_name="memberships", verbose_name=_("user")
    )
    organiser = models.BooleanField(_("organiser"), default=False)
    joined_at = models.DateTimeField(_("joined at"), default=timezone.now)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_membership")]

    def __str__(self) -> str:
        return str(self.user)
