"""How long a tournament takes, from the decisions in a round and the table's own timing."""

from clubs.tournament import flow, seating
from clubs.tournament.state import Plan
from games.play import timing
from games.rules.house_rules import HouseRules
from games.rules.round import Phase
from games.rules.styles import style_of

USUAL_SECONDS = 5  # Assumed for a decision.


def decisions(rules: HouseRules, players: int) -> int:
    """Those that follow one another in a round with no raise, fold, tie or early stand."""
    in_phase = {
        Phase.OPEN: 1,
        Phase.STAKES: 1,  # All at the same time.
        Phase.TURNS: players * rules.throws,
        Phase.THROWS: players,
        Phase.BETS: players,
    }
    return sum(in_phase.get(phase, 0) for phase in style_of(rules).phases(rules))


def seconds(plan: Plan, deciding: int = USUAL_SECONDS) -> int:
    """The stages and the final at full tables, with a whole break after each stage and round."""
    rounds = seating.rounds_at(plan, plan.table_size)
    play = rounds * decisions(plan.rules, plan.table_size) * deciding
    match = play + (rounds - 1) * timing.BREAK_SECONDS
    return (plan.stages + 1) * match + plan.stages * flow.BREAK_SECONDS
