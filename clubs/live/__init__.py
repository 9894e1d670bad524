"""The sockets and the periodic jobs of clubs and tournaments."""
