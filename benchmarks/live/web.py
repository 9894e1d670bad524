"""An HTTP request that shares the load generator's loop, and throws its answer away."""

import asyncio
from contextlib import closing

from benchmarks.live.dialect import Failed

REQUEST = (
    "{line} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nConnection: close\r\nCookie: {cookie}\r\n"
    "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {length}\r\n\r\n{form}"
)


async def request(port: int, line: str, cookie: str, form: str = "", expect: int = 200) -> int:
    """Gives the size of the answer."""
    status, size = await attempt(port, line, cookie, form)
    if status != expect:
        raise Failed(f"{line} was answered with {status}, not {expect}.")
    return size


async def attempt(port: int, line: str, cookie: str, form: str = "") -> tuple[int, int]:
    """Gives the status and the size of the answer."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with closing(writer):
        text = REQUEST.format(line=line, port=port, cookie=cookie, length=len(form), form=form)
        writer.write(text.encode())
        status, size = int((await reader.readline()).split()[1]), 0
        while chunk := await reader.read(2**16):
            size += len(chunk)
        return status, size
