from clubs.models.club import Club, Membership
from clubs.models.tournament import Entry, StageTable, Tournament

__all__ = ["Club", "Entry", "Membership", "StageTable", "Tournament"]
