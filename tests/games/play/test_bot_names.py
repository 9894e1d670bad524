from games.play import bots
from games.play.commands.hosting import AddBot
from games.rules.house_rules import MAX_PLAYERS
from games.strategy.bots import Level

from .evening import NORTH, Evening


def test_each_level_has_names_of_its_own_for_the_largest_table():
    assert set(bots.NAMES) == set(Level)
    assert len(set(bots.BOT_NAMES)) == len(Level) * max(MAX_PLAYERS.values())


def test_a_bot_takes_the_name_that_it_is_given_or_else_the_first_free_one_of_its_level():
    evening = Evening().after(*(AddBot(NORTH, "sharp", name) for name in ["Bot Sice", "", ""]))
    assert evening.names == ["Bot Sice", "Bot Cinque", "Bot Ivory"]


def test_only_a_bot_is_stored_by_its_name():
    evening = Evening(NORTH).after(AddBot(NORTH, "easy"))
    assert [seat.who.bot for seat in evening.table.seats] == ["", "Bot Deuce"]
