"""What the organiser may do."""

from random import Random

from msgspec.structs import replace

from clubs.tournament import flow
from clubs.tournament.commands import checks
from clubs.tournament.commands.entering import drop
from clubs.tournament.state import MIN_PLAYERS, Canceller, Out, Status, TournamentState
from games.rules.refusal import Refused
from games.rules.refusal import gettext_noop as _
from games.rules.values import Value

EXTRA_BREAK_SECONDS = 5 * 60
MAX_EXTRA_BREAK_SECONDS = 60 * 60


class Start(Value):
    """The first stage or, in a break, the next."""

    user: int

    def apply(self, tournament: TournamentState, now: float, draw: Random) -> TournamentState:
        checks.organising(tournament, self.user)
        if tournament.status is Status.PLAYING:
            raise Refused("started", _("A stage is being played already."))
        if len(tournament.entrants) < MIN_PLAYERS:
            text = _("A tournament needs at least %(least)s players. Share its link.")
            raise Refused("too_few", text, least=MIN_PLAYERS)
        return flow.begin_stage(tournament, draw)


class LengthenBreak(Value):
    user: int

    def apply(self, tournament: TournamentState, now: float, draw: Random) -> TournamentState:
        checks.organising(tournament, self.user)
        if tournament.status is not Status.BREAK:
            raise Refused("no_break", _("There is no break to lengthen now."))
        extra = tournament.extra_break + EXTRA_BREAK_SECONDS
        if extra > MAX_EXTRA_BREAK_SECONDS:
            raise Refused("break_too_long", _("A break can be lengthened by an hour at the most."))
        return replace(tournament, extra_break=extra)


class Remove(Value):
    user: int
    player: int

    def apply(self, tournament: TournamentState, now: float, draw: Random) -> TournamentState:
        checks.organising(tournament, self.user)
        checks.impartial(tournament, self.user)
        if self.player in tournament.removed:
            return tournament
        if not (entrant := tournament.entrant(self.player)):
            raise Refused("not_entered", _("That player is not in this tournament."))
        tournament = replace(tournament, removed=(*tournament.removed, self.player))
        return drop(tournament, entrant, Out.REMOVED)


class Cancel(Value):
    user: int

    def apply(self, tournament: TournamentState, now: float, draw: Random) -> TournamentState:
        checks.organising(tournament, self.user)
        checks.impartial(tournament, self.user)
        return flow.cancel(tournament, Canceller.ORGANISER)
