from typing import Any

from django.db import migrations, models

# What differs from the fields' defaults, which are Poker Dice's.
NEW_VARIANTS: dict[str, dict[str, object]] = {
    "poker-dice-wild": {"title": "Poker Dice, aces wild", "wild": "A"},
    "poker-dice-leader": {
        "title": "Poker Dice, leader sets the throws",
        "leader_sets_throws": True,
    },
    "indian-dice": {
        "title": "Indian Dice",
        "faces": "pips",
        "wild": "1",
        "straights": "none",
        "leader_sets_throws": True,
    },
    "dice-poker": {"title": "Dice Poker", "style": "betting", "throws": 2, "faces": "pips"},
    "klondike-hall": {
        "title": "Klondike, gambling hall",
        "game": "klondike",
        "style": "bank",
        "throws": 1,
        "kickers": False,
        "high_die": False,
        "straights": "none",
        "ties": "banker",
        "faces": "pips",
        "layout": True,
        "house_banks": True,
    },
}


def upgrade_variants(apps: Any, schema_editor: Any) -> None:
    """A new site has no variants yet, and gets them all from `seed_defaults`."""
    variants = apps.get_model("games", "Variant").objects
    variants.filter(game="klondike").update(faces="pips")
    if variants.exists():
        for slug, fields in NEW_VARIANTS.items():
            defaults = fields | {"on_offer": False, "host_may_change": ["kickers", "ties"]}
            variants.get_or_create(slug=slug, defaults=defaults)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_chat_index_and_last_heard"),
    ]

    operations = [
        migrations.AddField(
            model_name="variant",
            name="faces",
            field=models.CharField(
                choices=[("cards", "Cards: A K Q J 10 9"), ("pips", "Pips: ordinary dice")],
                default="cards",
                help_text="Klondike always has pips. Example: in Poker Dice with pips, the 6 is high and 1 2 3 4 5 is a straight.",
                verbose_name="faces",
            ),
        ),
        migrations.AddField(
            model_name="variant",
            name="host_may_change",
            field=models.JSONField(
                blank=True,
                default=list,
                help_text="The stake, the limit and the raises are always the host's. Example: with Ties ticked, one table may re-roll them and another split the pot.",
                verbose_name="rules that a host may change",
            ),
        ),
        migrations.AddField(
            model_name="variant",
            name="house_banks",
            field=models.BooleanField(
                default=False,
                help_text="Only against a banker. The site holds the bank in every round. Example: one person can play alone.",
                verbose_name="the house banks",
            ),
        ),
        migrations.AddField(
            model_name="variant",
            name="layout",
            field=models.BooleanField(
                default=False,
                help_text="Only against a banker, and with no wild face. A stake goes on Win, Lose or Beat two aces. Example: a stake on Lose wins with a worse hand than the banker's.",
                verbose_name="layout",
            ),
        ),
        migrations.AddField(
            model_name="variant",
            name="leader_sets_throws",
            field=models.BooleanField(
                default=False,
                help_text="Only with one stake into a pot. The lead then passes round the table. Example: if the first player stands after two throws, nobody else has a third.",
                verbose_name="leader sets the throws",
            ),
        ),
        migrations.AddField(
            model_name="variant",
            name="wild",
            field=models.CharField(
                choices=[
                    ("none", "None"),
                    ("A", "Aces"),
                    ("K", "Kings"),
                    ("Q", "Queens"),
                    ("J", "Jacks"),
                    ("T", "Tens"),
                    ("9", "Nines"),
                    ("1", "Ones"),
                    ("2", "Twos"),
                    ("3", "Threes"),
                    ("4", "Fours"),
                    ("5", "Fives"),
                    ("6", "Sixes"),
                ],
                default="none",
                help_text="A die that shows it counts as whichever face makes the best hand. Example: with aces wild, A K K 10 9 is three kings.",
                verbose_name="wild face",
            ),
        ),
        migrations.AlterField(
            model_name="variant",
            name="game",
            field=models.CharField(
                choices=[("poker_dice", "Poker Dice"), ("klondike", "Klondike")],
                default="poker_dice",
                help_text="In Klondike the 1 is the ace, and there are no straights.",
                verbose_name="game",
            ),
        ),
        migrations.AlterField(
            model_name="variant",
            name="throws",
            field=models.PositiveSmallIntegerField(
                default=3,
                help_text="In a turn: 1 to 3 with a pot, 2 or 3 with betting, always 1 against a banker. Example: with 2, a player gets one chance to improve.",
                verbose_name="throws",
            ),
        ),
        migrations.RunPython(upgrade_variants, migrations.RunPython.noop),
    ]
