"""The odds, the coach and the bots. No Django, and nothing that a player cannot see."""
