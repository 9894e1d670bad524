from collections.abc import Callable


def gettext_noop(text: str) -> str:
    """Mark text for Django's `makemessages`, without importing Django."""
    return text


class Refused(Exception):
    """Something that may not be done, with a code for programs and a reason for people."""

    def __init__(self, code: str, text: str, **values: object) -> None:
        super().__init__(text % values)
        self.code = code
        self.text = text
        self.values = values

    def translated(self, gettext: Callable[[str], str]) -> str:
        return gettext(self.text) % self.values
