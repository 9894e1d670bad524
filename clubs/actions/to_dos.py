from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def work_off(to_dos: Iterable[T], do: Callable[[T], object]) -> None:
    """One that fails stops no other. Its error is raised at the end, and it stays to be done."""
    failure = None
    for to_do in to_dos:
        try:
            do(to_do)
        except Exception as error:
            error.add_note(f"While working off {to_do!r}.")
            failure = error
    if failure:
        raise failure
