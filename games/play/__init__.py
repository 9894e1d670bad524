"""One table, as immutable values. No Django, no clock and no randomness.

`step` is the way in: it takes a table and a command, and gives the next table and its effects.
Times are seconds since the epoch, and are always passed in.
"""
