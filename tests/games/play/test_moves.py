"""What a table adds to a move, and when it takes none."""

from games.play.commands.hosting import AddBot
from games.play.commands.playing import BotPlay
from games.rules.moves import Choice, MoveKind

from .evening import EAST, NORTH, Evening


def test_a_move_has_its_time_in_utc_and_only_a_throw_has_dice():
    evening = Evening(NORTH, EAST)
    evening.now = 86400.0
    evening.play(NORTH, "throw")
    evening.now += 1.25
    evening.play(NORTH, "stand")
    assert [(move.at, len(move.dice)) for move in evening.table.deal.round.moves] == [
        ("1970-01-02T00:00:00.000+00:00", 5),
        ("1970-01-02T00:00:01.250+00:00", 0),
    ]


def test_a_bots_move_says_that_a_bot_made_it():
    evening = Evening(NORTH, throws=1).after(AddBot(NORTH, "easy"))
    evening.finish_round()
    assert evening.moves[:2] == [("throw", "player"), ("throw", "bot")]


def test_the_move_of_a_bot_that_has_gone_is_dropped():
    evening = Evening(NORTH, EAST)
    before = evening.table
    assert evening.after(BotPlay(2, before.turn, Choice(MoveKind.THROW))).table is before


def test_there_is_no_move_between_rounds():
    evening = Evening(NORTH, EAST)
    evening.finish_round()
    assert evening.refusal(evening.move(NORTH, "throw")).code == "out_of_turn"
