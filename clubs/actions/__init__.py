"""Every write to a club or a tournament: check, write, announce."""
