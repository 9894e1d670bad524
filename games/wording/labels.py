"""The rules' words as people read them."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.play.lineup import Status
from games.rules.hands import Kind
from games.rules.house_rules import NO_WILD, Faces, Game, KeptDice, Straights, Ties
from games.rules.moves import Spot
from games.wording.styles import STYLE_WORDS

GAMES = {Game.POKER_DICE.value: _("Poker Dice"), Game.KLONDIKE.value: _("Klondike")}
STYLES = {name.value: words.label for name, words in STYLE_WORDS.items()}
KEPT_DICE = {
    KeptDice.LOCKED.value: _("Locked: a kept die stays kept"),
    KeptDice.FREE.value: _("Free: a kept die may be thrown again"),
}
STRAIGHTS = {
    Straights.BELOW_FULL_HOUSE.value: _("Below a full house"),
    Straights.ABOVE_FULL_HOUSE.value: _("Above a full house"),
    Straights.NONE.value: _("No straights"),
}
TIES = {
    Ties.REROLL.value: _("Re-roll"),
    Ties.SPLIT.value: _("Split the pot"),
    Ties.BANKER.value: _("The bank wins"),
    Ties.PUSH.value: _("The stake goes back"),
}
FACES = {Faces.CARDS.value: _("Cards: A K Q J 10 9"), Faces.PIPS.value: _("Pips: ordinary dice")}
WILD = {
    NO_WILD: pgettext_lazy("wild face", "None"),
    "A": _("Aces"),
    "K": _("Kings"),
    "Q": _("Queens"),
    "J": _("Jacks"),
    "T": _("Tens"),
    "9": _("Nines"),
    "1": _("Ones"),
    "2": _("Twos"),
    "3": _("Threes"),
    "4": _("Fours"),
    "5": _("Fives"),
    "6": _("Sixes"),
}
RULE_VALUES: dict[str, Mapping[str, object]] = {  # By the house rule's key.
    "game": GAMES,
    "style": STYLES,
    "kept_dice": KEPT_DICE,
    "straights": STRAIGHTS,
    "ties": TIES,
    "faces": FACES,
    "wild": WILD,
}
SPOTS = {
    Spot.WIN.value: pgettext_lazy("spot on the layout", "Win"),
    Spot.LOSE.value: pgettext_lazy("spot on the layout", "Lose"),
    Spot.BEAT_TWO_ACES.value: pgettext_lazy("spot on the layout", "Beat two aces"),
}
HANDS = {
    Kind.FIVE_OF_A_KIND.value: _("Five of a kind"),
    Kind.FOUR_OF_A_KIND.value: _("Four of a kind"),
    Kind.FULL_HOUSE.value: _("Full house"),
    Kind.STRAIGHT.value: _("Straight"),
    Kind.THREE_OF_A_KIND.value: _("Three of a kind"),
    Kind.TWO_PAIRS.value: _("Two pairs"),
    Kind.ONE_PAIR.value: _("One pair"),
    Kind.HIGH_DIE.value: _("High die"),
}
STATUSES = {
    Status.WAITING.value: _("Waiting"),
    Status.PLAYING.value: _("Playing"),
    Status.FINISHED.value: _("Finished"),
}
