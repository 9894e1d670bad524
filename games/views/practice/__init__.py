"""Puzzles, slips, the ladder and the analysis board."""
