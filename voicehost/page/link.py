"""Where the page is, and the two secrets that open it from the home network."""

import secrets
import socket

from voicehost.page import network
from voicehost.page.stored import CODE_DIGITS, LinkFile, PrivateFile

_HTTP_PORT = 80


class Link:
    """Read from any thread: each attribute is replaced whole."""

    def __init__(self, lan: bool, port: int) -> None:
        self.lan, self.port = lan, port
        self._file = PrivateFile("link.json", LinkFile)
        self._secrets = self._file.read() if lan else None
        self._addresses: tuple[str, ...] = ()
        if self._secrets is None:
            self.renew()
        self.look_around()

    @property
    def token(self) -> str:
        """Empty on loopback, where only this machine can connect."""
        return self._secrets.token if self._secrets else ""

    @property
    def code(self) -> str:
        return self._secrets.code if self._secrets else ""

    @property
    def query(self) -> str:
        return f"?token={self.token}" if self.lan else ""

    @property
    def address(self) -> str:
        """What to type into a browser. With no network, it leads to this machine only."""
        host = (*self._addresses, network.LOOPBACK)[0]
        return host if self.port == _HTTP_PORT else f"{host}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self.address}/{self.query}"

    def renew(self) -> None:
        if self.lan:
            code = self.code
            while code == self.code:
                code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
            self._secrets = LinkFile(token=secrets.token_urlsafe(16), code=code)
            self._file.write(self._secrets)

    def look_around(self) -> None:
        """The network may come up after the host, and its address may change."""
        if self.lan:
            self._addresses = tuple(network.lan_addresses())

    def is_here(self, host: str) -> bool:
        """Whether a request's Host header names this page."""
        name, _, port = host.partition(":")
        names = [network.LOOPBACK, "localhost"]
        if self.lan:
            names.append(f"{socket.gethostname().partition('.')[0].lower()}.local")
            if name not in (*names, *self._addresses):
                self.look_around()
        return name in (*names, *self._addresses) and (port or str(_HTTP_PORT)) == str(self.port)
