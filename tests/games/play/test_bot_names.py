from games.play import bots
from games.rules.house_rules import MAX_PLAYERS
from games.strategy.bots import Level


def test_each_level_has_names_of_its_own_for_the_largest_table():
    assert set(bots.NAMES) == set(Level)
    assert len(set(bots.BOT_NAMES)) == len(Level) * max(MAX_PLAYERS.values())
