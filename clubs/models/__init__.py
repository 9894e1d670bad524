from clubs.models.club import Club, Membership

__all__ = ["Club", "Membership"]
