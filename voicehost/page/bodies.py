"""What a request may carry. Anything else is its sender's fault, and gets a 4xx that says why."""

import asyncio
import json
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

MAX_BODY_BYTES = 4096
MAX_TEXT_CHARS = 300
_PATIENCE_S = 3.0


async def read(request: web.Request) -> bytes:
    try:
        return await asyncio.wait_for(request.read(), _PATIENCE_S)
    except (web.RequestPayloadError, HttpProcessingError, TimeoutError) as error:
        refusal = web.HTTPBadRequest(text="The body is damaged or incomplete. Send it again.")
        refusal.force_close()
        raise refusal from error


async def fields(request: web.Request) -> dict[str, Any]:
    # A form on another site cannot send this type, whatever its browser says of its origin.
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send application/json.")
    try:
        body = json.loads(await read(request))
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise web.HTTPBadRequest(text='Send a JSON object, such as {"text": "ready"}.')
    return body


def line(body: dict[str, Any], name: str, may_be_empty: bool = False) -> str:
    """What could have been typed on one line of a terminal."""
    text = body.get(name)
    if isinstance(text, str) and len(text) <= MAX_TEXT_CHARS:
        text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        if text or may_be_empty:
            return text
    raise web.HTTPBadRequest(
        text=f'Send {{"{name}": "..."}} with 1 to {MAX_TEXT_CHARS} characters.'
    )


def identifier(body: dict[str, Any], name: str) -> str | None:
    given = body.get(name)
    if given is None or isinstance(given, str):
        return given
    raise web.HTTPBadRequest(text=f'"{name}" must be the text that /state gave.')
