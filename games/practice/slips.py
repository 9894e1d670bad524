"""A user's own slips, as puzzles. Each comes back the next day until it is put right."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import User
from games.frames.replay import played
from games.history.slips import slips_of
from games.models import Retry, Slip
from games.practice.progress import today
from games.rules import flow
from games.rules.moves import Choice
from games.rules.round import RoundState


def waiting(user: User) -> QuerySet[Slip]:
    """Newest first. One that rests on an estimate makes no fair puzzle."""
    tried = _settled(user).filter(round=OuterRef("round"), move=OuterRef("move"))
    return slips_of(user).filter(~Exists(tried), exact=True)


def attempt_at(slip: Slip, user: User) -> Retry | None:
    return _settled(user).filter(round=slip.round, move=slip.move).first()


def moment_of(slip: Slip) -> tuple[RoundState, Choice]:
    """The round as it stood, and what the player chose."""
    whole = played(slip.round)
    return flow.before(whole, slip.move), whole.moves[slip.move].choice


def _settled(user: User) -> QuerySet[Retry]:
    """The retries that leave their slip alone: for good, or for today."""
    return user.retries.filter(Q(right=True) | Q(day=today()))
