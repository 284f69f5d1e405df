"""The page's routes. All of this runs in the server's own thread."""

import asyncio
import io
import json
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from importlib import resources
from pathlib import Path

import segno
from aiohttp import web
from aiohttp.typedefs import Handler

from voicehost import lang
from voicehost.dialogue.view import View
from voicehost.page.guard import HEADERS, Guard

MAX_TEXT_CHARS = 300
MAX_SCREENS = 32
MAX_INPUTS_A_SECOND = 20
_MAX_BODY_BYTES = 4096
_HEARTBEAT_S = 5.0
_PATIENCE_S = 10.0

_STATIC = Path(__file__).parent / "static"
_FONT = resources.files("font_fredoka_one") / "files" / "FredokaOne-Regular.ttf"
_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/scene.css": ("scene.css", "text/css"),
    "/board.css": ("board.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}


class Site:
    def __init__(self, guard: Guard, on_input: Callable[[str], None], view: View) -> None:
        self._guard = guard
        self._on_input = on_input
        self._view = view
        self._screens: set[asyncio.Event] = set()
        self._input_times: deque[float] = deque(maxlen=MAX_INPUTS_A_SECOND)
        self._closing = False

    def application(self) -> web.Application:
        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._guard.check(request)
            return await handler(request)

        async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(HEADERS)

        app = web.Application(middlewares=[guarded], client_max_size=_MAX_BODY_BYTES)
        app.on_response_prepare.append(add_headers)
        app.add_routes(web.get(route, self._file) for route in _FILES)
        app.router.add_get("/font.ttf", self._font)
        app.router.add_get("/qr.svg", self._qr)
        app.router.add_get("/state", self._state)
        app.router.add_get("/events", self._events, allow_head=False)
        app.router.add_post("/say", self._say)
        return app

    def show(self, view: View) -> None:
        if view != self._view:
            self._view = view
            self._wake_screens()

    def close(self) -> None:
        self._closing = True
        self._wake_screens()

    def _wake_screens(self) -> None:
        for changed in self._screens:
            changed.set()

    def _snapshot(self) -> str:
        labels = lang.read(self._view.lang, "page")
        return json.dumps({"format": 1, **asdict(self._view), "labels": labels})

    async def _file(self, request: web.Request) -> web.Response:
        name, content_type = _FILES[request.path]
        text = (_STATIC / name).read_text(encoding="utf-8")
        linked = text.replace("?token=", self._guard.query)
        return web.Response(text=linked, content_type=content_type)

    async def _font(self, request: web.Request) -> web.Response:
        return web.Response(body=_FONT.read_bytes(), content_type="font/ttf")

    async def _qr(self, request: web.Request) -> web.Response:
        picture = io.BytesIO()
        segno.make_qr(self._guard.link).save(picture, kind="svg", light="white", omitsize=True)
        return web.Response(body=picture.getvalue(), content_type="image/svg+xml")

    async def _state(self, request: web.Request) -> web.Response:
        return web.json_response(text=self._snapshot())

    async def _events(self, request: web.Request) -> web.StreamResponse:
        """Nothing is queued for a screen: a slow one skips to the newest view."""
        if len(self._screens) >= MAX_SCREENS:
            raise web.HTTPServiceUnavailable(text="Too many screens are open. Close one.")
        changed = asyncio.Event()
        changed.set()
        self._screens.add(changed)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        try:
            await response.prepare(request)
            while changed.is_set() or not self._closing:
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _HEARTBEAT_S)
                event = f"data: {self._snapshot()}" if changed.is_set() else "event: beat\ndata:"
                changed.clear()
                await asyncio.wait_for(response.write(f"{event}\n\n".encode()), _PATIENCE_S)
        except (ConnectionError, TimeoutError):
            if request.transport:
                request.transport.abort()
        finally:
            self._screens.discard(changed)
        return response

    async def _say(self, request: web.Request) -> web.Response:
        # A form on another site cannot send this type, whatever its browser says of its origin.
        if request.content_type != "application/json":
            raise web.HTTPUnsupportedMediaType(text="Send application/json.")
        try:
            text = json.loads(await asyncio.wait_for(request.read(), _PATIENCE_S))["text"]
        except (ValueError, KeyError, TypeError, RecursionError, TimeoutError):
            text = None
        if not isinstance(text, str) or len(text) > MAX_TEXT_CHARS or not (line := _line(text)):
            raise web.HTTPBadRequest(
                text=f'Send {{"text": "..."}} with 1 to {MAX_TEXT_CHARS} characters.'
            )
        now = time.monotonic()
        if len(self._input_times) == MAX_INPUTS_A_SECOND and now - self._input_times[0] < 1:
            raise web.HTTPTooManyRequests(text="Too many inputs. Wait a second.")
        self._input_times.append(now)
        self._on_input(line)
        return web.Response(status=204)


def _line(text: str) -> str:
    """What could have been typed on one line of a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
