"""Reading what has been played: queries, exports and statistics. Nothing here writes."""
