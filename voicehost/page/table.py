"""The page as the game sees it: a server in a thread of its own, which the game never waits for."""

import asyncio
import io
import logging
import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import segno
from aiohttp import web

from voicehost.dialogue.view import View
from voicehost.page.caption import Caption
from voicehost.page.guard import Guard
from voicehost.page.network import LOOPBACK, lan_addresses, listen
from voicehost.page.site import Site

DEFAULT_PORT = 8723
_GOODBYE_S = 0.5

# A malformed request is its sender's problem: it must not print a traceback over the game.
_LOG = logging.getLogger(__name__)
_LOG.addHandler(logging.NullHandler())


class TablePage:
    """`on_input` is called from the server's thread, and should only queue its line."""

    def __init__(
        self, lan: bool, on_input: Callable[[str], None], port: int = DEFAULT_PORT
    ) -> None:
        self._lan = lan
        self._on_input = on_input
        self._port = port
        self._link = ""
        self._view = View()
        self._caption = Caption()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread: threading.Thread | None = None
        self._changed = asyncio.Event()
        self._closing = False

    def start(self) -> str:
        """Returns the link. With no network, a `lan` link leads to this machine only."""
        listener = listen(self._lan, self._port, any_port_will_do=self._port == DEFAULT_PORT)
        guard = Guard(
            addresses=(*(lan_addresses() if self._lan else ()), LOOPBACK),
            port=listener.getsockname()[1],
            token=secrets.token_urlsafe(16) if self._lan else "",
        )
        self._link = guard.link
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(
            target=self._run, args=(self._loop, listener, guard), name="table page", daemon=True
        )
        self._thread.start()
        return self._link

    def qr_text(self) -> str:
        """The link as a QR code in block characters, with no escape codes."""
        text = io.StringIO()
        segno.make_qr(self._link).terminal(text, compact=True)
        return text.getvalue().rstrip("\n")

    def show(self, view: View) -> None:
        self._view = replace(view, line=self._caption.add(view.line, time.monotonic()))
        self._wake()

    def close(self) -> None:
        """Screens that are listening still get the last view."""
        self._closing = True
        self._wake()
        if self._thread:
            self._thread.join(4 * _GOODBYE_S)

    def _hear(self, line: str) -> None:
        self._caption.end_burst()
        self._on_input(line)

    def _wake(self) -> None:
        if self._loop:
            with suppress(RuntimeError):  # already closed
                self._loop.call_soon_threadsafe(self._changed.set)

    def _run(self, loop: asyncio.AbstractEventLoop, listener: socket.socket, guard: Guard) -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner, listener:
            runner.run(self._serve(listener, Site(guard, self._hear, self._view)))

    async def _serve(self, listener: socket.socket, site: Site) -> None:
        runner = web.AppRunner(
            site.application(),
            access_log=None,
            logger=_LOG,
            handler_cancellation=True,
            shutdown_timeout=_GOODBYE_S,
        )
        await runner.setup()
        await web.SockSite(runner, listener).start()
        while not self._closing:
            await self._changed.wait()
            self._changed.clear()
            site.show(self._view)
        site.show(self._view)
        site.close()
        await runner.cleanup()
