"""What clubs and tournaments add when `games` asks. See `games.signals`."""
