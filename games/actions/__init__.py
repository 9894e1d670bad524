"""Every write to a table, its chips and its chat: check, write, announce. Each raises `Refused`."""
