"""A network between a player and the server, which can fail without telling either."""

import select
import socket
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread
from types import SimpleNamespace


@contextmanager
def proxy_to(server):
    """Carries one connection, at `url`. After `cut()` it drops all bytes. Leaving hangs up."""
    is_cut, is_done = Event(), Event()

    def carry():
        with ExitStack() as stack, suppress(OSError):
            near = stack.enter_context(listener.accept()[0])
            far = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            while not is_done.is_set():
                for source in select.select([near, far], [], [], 0.05)[0]:
                    if not (data := source.recv(65536)):
                        return
                    if not is_cut.is_set():
                        (far if source is near else near).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        thread = Thread(target=carry)
        thread.start()
        try:
            yield SimpleNamespace(
                url=f"http://127.0.0.1:{listener.getsockname()[1]}", cut=is_cut.set
            )
        finally:
            is_done.set()
            thread.join()
