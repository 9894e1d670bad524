"""Events on named channels, for listeners in this process and, through Redis, in every other.

Delivery is at most once. Whoever listens must also have a slower way to find out what was lost.
"""
