"""Telling systemd that the host has started and is still alive. Elsewhere these do nothing."""

import contextlib
import os
import socket
import time

_EVERY_S = 2.0
_next_s = 0.0


def notify_ready() -> None:
    _notify("READY=1")


def notify_alive() -> None:
    """Cheap enough to call for every block. Call it only from the loop that must not stall."""
    global _next_s
    if time.monotonic() >= _next_s:
        _next_s = time.monotonic() + _EVERY_S
        _notify("WATCHDOG=1")


def _notify(state: str) -> None:
    if address := os.environ.get("NOTIFY_SOCKET"):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
            link.setblocking(False)
            link.sendto(state.encode(), "\0" + address[1:] if address[0] == "@" else address)
