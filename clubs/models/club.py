from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.models.table import new_code
from games.play.table import MAX_NAME


class Clubs(models.QuerySet["Club"]):
    def open(self) -> Self:
        return self.filter(closed_at=None)


class Club(models.Model):
    code = models.CharField(_("code"), unique=True, default=new_code, editable=False)
    # The key in its link: whoever has it can join. The code opens nothing to an outsider.
    invitation = models.CharField(unique=True, default=new_code, editable=False)
    name = models.CharField(_("name"), max_length=MAX_NAME)
    made_at = models.DateTimeField(_("made at"), default=timezone.now)
    closed_at = models.DateTimeField(_("closed at"), null=True, editable=False)

    objects = Clubs.as_manager()

    class Meta:
        verbose_name = _("club")
        verbose_name_plural = _("clubs")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.code])

    def invitation_url(self, next: str = "") -> str:
        """The path that makes somebody a member, and then takes them to `next` or the club."""
        path = reverse("join_club", args=[self.invitation])
        return f"{path}?{urlencode({'next': next})}" if next else path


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
