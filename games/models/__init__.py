from games.models.chat import Message, Report
from games.models.round import Bet, Round, RoundPlayer
from games.models.table import Event, Seat, Table
from games.models.variant import Variant

__all__ = ["Bet", "Event", "Message", "Report", "Round", "RoundPlayer", "Seat", "Table", "Variant"]
