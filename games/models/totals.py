"""Running totals, so that no page adds up rounds. Void rounds are in none of them.

`games.store.totals` adds to them in the transaction that ends a round. Days and weeks are UTC's.
"""

from datetime import date, timedelta

from django.db import models

from accounts.models import User
from games.wording import labels

# The site's counts are spread over this many rows, so that tables seldom wait for the same one.
SHARDS = 32
ALL_TIME = date.min


def monday(day: date) -> date:
    return day - timedelta(day.weekday())


class PlayerDay(models.Model):
    """What a profile shows."""

    pk = models.CompositePrimaryKey("user", "day", "game", "private")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    day = models.DateField()
    game = models.CharField(choices=labels.GAMES)
    private = models.BooleanField()
    rounds = models.PositiveIntegerField(db_default=0)
    wins = models.PositiveIntegerField(db_default=0)
    net = models.BigIntegerField(db_default=0)
    matches = models.PositiveIntegerField(db_default=0)
    matches_won = models.PositiveIntegerField(db_default=0)
    best_hand = models.PositiveSmallIntegerField(
        db_default=0
    )  # See `games.rules.hand_ranks.hand_rank`.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.user}, {self.day}"


class Ranking(models.Model):
    """A line of a leaderboard: public rounds for chips, among people alone, with no hints."""

    pk = models.CompositePrimaryKey("user", "game", "since")
    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    game = models.CharField(choices=labels.GAMES)
    since = models.DateField()  # A week's Monday, or ALL_TIME.
    rounds = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    net = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["game", "since", "-net"], name="ranking_by_net")]

    def __str__(self) -> str:
        return f"{self.user}: {self.net}"


class RoundCount(models.Model):
    """Rounds a day: add up a day's shards."""

    pk = models.CompositePrimaryKey("day", "shard")
    day = models.DateField()
    shard = models.PositiveSmallIntegerField()
    rounds = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.day}: {self.rounds}"


class DiceCount(models.Model):
    """How often a face has been thrown, or a kind of hand has come on a first throw."""

    pk = models.CompositePrimaryKey("game", "outcome", "shard")
    game = models.CharField(choices=labels.GAMES)
    outcome = models.CharField()
    shard = models.PositiveSmallIntegerField()
    times = models.PositiveBigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.outcome}: {self.times}"
