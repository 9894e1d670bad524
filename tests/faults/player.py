"""A player who makes any legal move and, if they roam, sometimes leaves and sits down again."""

LEAVE = 0.05  # The chance of it, at each decision.
LOW_STACK = 30


def decide(state, name, random, roams=False):
    """The message that they send on seeing this snapshot, if any."""
    message = _decide(state, name, random, roams)
    return message and {**message, "turn": state["turn"]}


def _decide(state, name, random, roams):
    seat = next((each for each in state["seats"] if each["name"] == name), None)
    if state["table"]["ending"]:
        return None
    if not seat:
        return {"do": "sit"} if state["table"]["open_seats"] else None
    if seat["sitting_out"]:
        return {"do": "sit_in"}
    if seat["can_top_up"] and seat["stack"] < LOW_STACK:
        return {"do": "top_up"}
    if not (legal := state["legal"].get(str(seat["seat"]))):
        return None
    if roams and random.random() < LEAVE:
        return {"do": "leave"}
    return _choose(legal, random)


def _choose(legal, random):
    do, option = random.choice(sorted(legal.items()))
    if "min" in option:
        return {"do": do, "amount": random.randint(option["min"], option["max"])}
    if do == "throw" and "stand" in legal:
        free = [die for die in range(5) if die not in option["locked"]]
        kept = random.sample(free, random.randrange(len(free)))
        return {"do": do, "keep": sorted(option["locked"] + kept)}
    return {"do": do}
