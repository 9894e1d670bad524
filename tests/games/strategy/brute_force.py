"""Every throw and every choice, tried one by one. It shares nothing with `games.strategy`."""

from collections import Counter
from functools import cache
from itertools import combinations, product

from games.rules.hands import hand

FIRST_OF_TWO = 0.46435  # With the default rules: what a re-rolled tie is worth to the first.


def brute_force(rules, dice, order):
    """Everyone's chance. `dice` has each player's locked and loose faces, as in 'AAA|K9', and
    `order` has a player for each throw to come."""

    @cache
    def landings(count):
        ways = Counter("".join(sorted(new)) for new in product(rules.face_order, repeat=count))
        return [(new, number / 6**count) for new, number in ways.items()]

    @cache
    def choose(table, order):
        if not order:
            return showdown([hand(locked + loose, rules).strength for locked, loose in table])
        player = order[0]
        locked, loose = table[player]
        more = {"".join(k) for size in range(len(loose) + 1) for k in combinations(loose, size)}
        keeps = ("".join(sorted(locked + each)) for each in sorted(more))
        results = (throw(put(table, player, (keep, "")), order) for keep in keeps)
        return max(results, key=lambda chances: chances[player])

    @cache
    def throw(table, order):
        player, keep = order[0], table[order[0]][0]
        locks = rules.kept_dice == "locked" and player in order[1:]
        total = [0] * len(table)
        for new, chance in landings(5 - len(keep)):
            landed = (keep, new) if locks else ("", "".join(sorted(keep + new)))
            after = choose(put(table, player, landed), order[1:])
            total = [so_far + chance * each for so_far, each in zip(total, after, strict=True)]
        return total

    def showdown(strengths):
        winners = [n for n, strength in enumerate(strengths) if strength == max(strengths)]
        shares = [1 / len(winners)] * len(winners)
        if rules.ties == "reroll" and len(winners) > 1:
            shares = [FIRST_OF_TWO, 1 - FIRST_OF_TWO]
        won = dict(zip(winners, shares, strict=True))
        return [won.get(player, 0) for player in range(len(strengths))]

    return choose(tuple(tuple(each.split("|")) for each in dice.split()), order)


def put(table, player, dice):
    return (*table[:player], dice, *table[player + 1 :])
