"""One round of either game, as immutable values. No Django, no clock and no randomness.

`flow` is the way in: `begin` a round, ask what is `legal`, `apply` a move.
"""
