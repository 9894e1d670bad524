from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread


@contextmanager
def repeating(job: Callable[[], float], patience: float) -> Iterator[None]:
    """Run a job again and again on a thread. It returns the seconds until its next run.

    The block's end waits up to `patience` seconds for a run that has begun.
    """
    ended = Event()

    def repeat() -> None:
        while not ended.wait(job()):
            pass

    thread = Thread(target=repeat, name=job.__name__, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join(patience)
