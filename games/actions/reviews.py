"""The queue of rounds to review. Any number of servers may work it off, and die at any point."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Now
from msgspec import to_builtins
from msgspec.structs import asdict

from accounts.models import User
from games.models import (
    PendingReview,
    PlayerReview,
    ReviewDay,
    Round,
    RoundPlayer,
    RoundReview,
    Slip,
)
from games.rules.fields import Fields
from games.store.totals import Rows, add_to
from games.strategy.reviewer import Judgement

BATCH = 10  # A round that has just ended waits for no more than this many old ones.
RETRY = timedelta(seconds=15)  # Times the attempts to the fourth power: 4 minutes, 20, 64...


@transaction.atomic
def claim() -> dict[int, Fields]:
    """The newest records that are due, by round. Each falls due again unless it is stored."""
    due = PendingReview.objects.filter(due_at__lte=Now()).select_for_update(skip_locked=True)
    if not (rounds := list(due.order_by("-pk").values_list("pk", flat=True)[:BATCH])):
        return {}
    attempts = F("attempts") + 1
    PendingReview.objects.filter(pk__in=rounds).update(
        attempts=attempts, due_at=Now() + attempts**4 * RETRY
    )
    return dict(Round.objects.filter(id__in=rounds).order_by("-id").values_list("id", "record"))


def release(rounds: Iterable[int]) -> None:
    """Take back the claim on rounds that were never tried."""
    claimed = PendingReview.objects.filter(pk__in=rounds, attempts__gt=0)
    claimed.update(attempts=F("attempts") - 1, due_at=Now())


@transaction.atomic
def store(judgements: Mapping[int, Judgement]) -> None:
    """Only those still pending, so a round that two servers have reviewed counts once."""
    pending = PendingReview.objects.filter(pk__in=judgements)
    ranked = dict(pending.select_for_update().order_by("pk").values_list("pk", "ranked"))
    pending.delete()
    RoundReview.objects.bulk_create(
        RoundReview(round_id=round, data=to_builtins(judgements[round].review)) for round in ranked
    )
    players = list(RoundPlayer.objects.filter(round__in=ranked, round__void=False))
    users = _lock_undeleted({player.user_id for player in players if player.user_id})
    reviews, slips = [], []
    days: Rows = defaultdict(Counter)
    for player in players:
        round, user = player.round_id, player.user_id
        figures = asdict(judgements[round].scorecards[player.position])
        reviews.append(PlayerReview(player=player, **figures))
        if user and user in users:
            days[user, player.ended_at.date(), player.private, ranked[round]].update(figures)
            slips += [
                Slip(user_id=user, round_id=round, move=slip.move, cost=slip.cost, exact=slip.exact)
                for slip in judgements[round].slips
                if slip.player == player.position
            ]
    PlayerReview.objects.bulk_create(reviews)
    Slip.objects.bulk_create(slips)
    if days:
        with connection.cursor() as cursor:
            cursor.execute(*add_to(ReviewDay, days))


def forget(user: User) -> None:
    """What was gathered about the person. Their part in each round stays, as the round does."""
    user.slips.all().delete()
    ReviewDay.objects.filter(user=user).delete()


def _lock_undeleted(users: set[int]) -> set[int]:
    """So that nothing is gathered about an account while it is being deleted."""
    kept = User.objects.filter(id__in=users, deleted_at=None).select_for_update(no_key=True)
    return set(kept.order_by("id").values_list("id", flat=True))
