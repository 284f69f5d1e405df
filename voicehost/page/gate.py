"""The short address: a form that trades the typed code for the link. It needs no other file."""

import base64
import hashlib
import html
import math
import re
from collections.abc import Callable
from pathlib import Path
from string import Template
from urllib.parse import parse_qs

from aiohttp import web

from voicehost import lang
from voicehost.page import bodies, guard
from voicehost.page.limits import Allowance
from voicehost.page.link import Link

# Wrong codes: (how many, in how many seconds). One device cannot use up everybody's tries.
TRIES_EACH = (5, 300.0)
TRIES_IN_ALL = (30, 1200.0)
_MOST_DEVICES = 256

_FORM = (Path(__file__).parent / "static" / "gate.html").read_text(encoding="utf-8")
_STYLE = re.findall(r"<style>(.*)</style>", _FORM, re.DOTALL)[0]
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()


class Gate:
    def __init__(self, link: Link, language: Callable[[], str]) -> None:
        self._link, self._language = link, language
        self._tries_in_all = Allowance(*TRIES_IN_ALL)
        self._tries: dict[str | None, Allowance] = {}

    def form(self, problem: str = "", status: int = 403, n: int = 0) -> web.Response:
        labels = lang.read(self._language(), "page")["gate"]
        words = {**labels, "lang": self._language(), "problem": labels.get(problem, "").format(n=n)}
        escaped = {key: _as_html(text) for key, text in words.items()}
        return web.Response(
            text=Template(_FORM).substitute(escaped),
            content_type="text/html",
            status=status,
            headers=guard.allowing(f"style-src 'sha256-{_STYLE_HASH}'", "form-action 'self'"),
        )

    async def enter(self, request: web.Request) -> web.Response:
        fields = parse_qs((await bodies.read(request)).decode(errors="replace"))
        code = re.sub(r"\W", "", fields.get("code", [""])[0])
        tries = self._tries.get(request.remote) or Allowance(*TRIES_EACH)
        # The right code waits too, or the limit would slow no search.
        if wait_s := max(tries.wait_s(), self._tries_in_all.wait_s()):
            refusal = self.form("too_many", 429, n=math.ceil(wait_s / 60))
            refusal.headers["Retry-After"] = str(math.ceil(wait_s))
            return refusal
        if guard.is_secret(code, self._link.code):
            raise web.HTTPSeeOther(f"/{self._link.query}")
        tries.spend()
        self._tries_in_all.spend()
        self._tries = dict([*self._tries.items(), (request.remote, tries)][-_MOST_DEVICES:])
        return self.form("wrong")


def _as_html(text: str) -> str:
    """French punctuation stays on the line of its word."""
    return re.sub(r" (?=[?!:;»])|(?<=«) ", "&nbsp;", html.escape(text))
