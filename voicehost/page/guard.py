"""Who may use the page, and what a browser may do with it."""

import secrets
from dataclasses import dataclass

from aiohttp import web

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True, slots=True)
class Guard:
    addresses: tuple[str, ...]
    port: int
    # Empty on loopback, where only this machine can connect.
    token: str

    @property
    def query(self) -> str:
        return f"?token={self.token}" if self.token else ""

    @property
    def link(self) -> str:
        return f"http://{self.addresses[0]}:{self.port}/{self.query}"

    def check(self, request: web.Request) -> None:
        """Host stops a web site whose name points here; Origin, one that posts here."""
        host = request.headers.get("Host", "").lower()
        name, _, port = host.partition(":")
        if name not in (*self.addresses, "localhost") or (port or "80") != str(self.port):
            raise web.HTTPForbidden(text="Unknown host name. Open the link that the host printed.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="Other sites cannot use the table page.")
        given = request.query.get("token", "").encode(errors="replace")
        if self.token and not secrets.compare_digest(given, self.token.encode()):
            raise web.HTTPForbidden(text="Wrong token. Scan the code or open the whole link.")
