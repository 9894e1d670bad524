"""The rules' words as people read them."""

from django.utils.translation import gettext_lazy as _

from games.play.lineup import Status
from games.rules.hands import Kind
from games.rules.house_rules import Game, KeptDice, Straights, Ties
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
