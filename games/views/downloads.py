"""Sending a file of any size, which is never whole in memory."""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from config.pool import release_connection


def download(chunks: Iterator[str], name: str, content_type: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _streamed(chunks),
        content_type=content_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


async def _streamed(chunks: Iterator[str]) -> AsyncIterator[str]:
    """Django would buffer a sync iterator whole."""
    while (chunk := await _next_chunk(chunks)) is not None:
        yield chunk


@sync_to_async
def _next_chunk(chunks: Iterator[str]) -> str | None:
    try:
        return next(chunks, None)
    finally:
        release_connection()  # A slow download must not keep one from the pool.
