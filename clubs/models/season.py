"""A season has evenings, an evening has contests, and a contest has a placing for each player."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from clubs.models.club import Club
from clubs.models.tournament import Tournament
from games.models import Table
from games.play.table import MAX_NAME


class Season(models.Model):
    """It lasts until the next one starts."""

    club = models.ForeignKey(
        Club, models.PROTECT, related_name="seasons", verbose_name=_("club"), db_index=False
    )
    number = models.PositiveIntegerField(_("number"))
    name = models.CharField(_("name"), max_length=MAX_NAME, blank=True)
    named_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", verbose_name=_("named by")
    )
    started_at = models.DateTimeField(_("started at"), default=timezone.now)

    class Meta:
        default_permissions = ()
        get_latest_by = "number"
        verbose_name = _("season")
        verbose_name_plural = _("seasons")
        constraints = [models.UniqueConstraint(fields=["club", "number"], name="season_number")]

    def __str__(self) -> str:
        return self.name or gettext("Season %(number)s") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.club.code, self.number])


class Evening(models.Model):
    """What finished within `MAX_EVENING` of its first result: a date would depend on the zone."""

    season = models.ForeignKey(Season, models.PROTECT, related_name="evenings")
    began_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.began_at.isoformat()


class Contest(models.Model):
    """A match or a tournament that has been scored."""

    evening = models.ForeignKey(Evening, models.PROTECT, related_name="contests")
    table = models.OneToOneField(Table, models.PROTECT, null=True, related_name="+")
    tournament = models.OneToOneField(Tournament, models.PROTECT, null=True, related_name="+")
    finished_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.CheckConstraint(
                condition=Q(table=None) ^ Q(tournament=None), name="a_match_or_a_tournament"
            )
        ]

    def __str__(self) -> str:
        return str(self.table or self.tournament)


class Placing(models.Model):
    """It repeats its contest's season and evening, so that one index answers a season's page."""

    season = models.ForeignKey(Season, models.PROTECT, related_name="placings", db_index=False)
    evening = models.ForeignKey(Evening, models.PROTECT, related_name="+", db_index=False)
    contest = models.ForeignKey(Contest, models.PROTECT, related_name="placings", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="placings")
    place = models.PositiveSmallIntegerField()
    points = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["contest", "user"], include=["place"], name="placed_once"
            )
        ]
        indexes = [
            models.Index(
                fields=["season", "user", "evening"],
                include=["contest", "place", "points"],
                name="placings_of_a_season",
            )
        ]

    def __str__(self) -> str:
        return str(self.user)
