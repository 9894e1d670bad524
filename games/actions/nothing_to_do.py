from games.rules.refusal import Refused


class NothingToDo(Refused):
    """What was asked for is so already."""

    def __init__(self, text: str) -> None:
        super().__init__("nothing_to_do", text)
