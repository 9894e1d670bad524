from clubs.models.club import Club, ClubTable, Membership, PlannedEvening
from clubs.models.season import Contest, Evening, Placing, Season
from clubs.models.tournament import Entry, StageTable, Tournament

__all__ = [
    "Club",
    "ClubTable",
    "Contest",
    "Entry",
    "Evening",
    "Membership",
    "Placing",
    "PlannedEvening",
    "Season",
    "StageTable",
    "Tournament",
]
