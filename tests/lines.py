"""A network between two programs, which can fail without telling either."""

import select
import socket
from contextlib import suppress
from threading import Event, Thread


class Line:
    """Carries connections from its own `port` to a port or a unix socket. Leaving hangs up."""

    def __init__(self, to):
        self._to = to
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._cut, self._done = Event(), Event()
        self._threads = [Thread(target=self._accept)]

    def __enter__(self):
        self._threads[0].start()
        return self

    def __exit__(self, *exception):
        self._done.set()
        for thread in self._threads:
            thread.join()
        self._listener.close()

    def cut(self):
        """Every connection drops all bytes from now on, as do those made before `mend`."""
        self._cut.set()

    def mend(self):
        self._cut = Event()

    def _accept(self):
        while not self._done.is_set():
            if select.select([self._listener], [], [], 0.05)[0]:
                thread = Thread(target=self._carry, args=[self._listener.accept()[0], self._cut])
                self._threads.append(thread)
                thread.start()

    def _carry(self, near, cut):
        is_port = isinstance(self._to, int)
        far = socket.socket(socket.AF_INET if is_port else socket.AF_UNIX)
        with near, far, suppress(OSError):
            far.connect(("127.0.0.1", self._to) if is_port else str(self._to))
            while not self._done.is_set():
                for source in select.select([near, far], [], [], 0.05)[0]:
                    if not (data := source.recv(65536)):
                        return
                    if not cut.is_set():
                        (far if source is near else near).sendall(data)
