"""Whether a stream still has a real device behind its sound server.

When a device goes, the server moves its stream elsewhere without a word: a microphone's to a
monitor of the speaker, a speaker's to a dummy. Sound keeps flowing, so nothing else notices.
"""

import os
from pathlib import Path

from voicehost.audio.devices import GATEWAYS, Device
from voicehost.audio.messages import Open
from voicehost.audio.server import Node, Server, Survey, servers

_DUMMY = "auto_null"
_NAMING = {"input": "PULSE_SOURCE", "output": "PULSE_SINK"}


def steer(device: Device, request: Open) -> None:
    """Makes the next stream that this process opens go to one device of the sound server."""
    if node := device.node:
        os.environ[_NAMING[request.direction]] = node.name
        os.environ["PIPEWIRE_NODE"] = node.monitor_of or node.name
        if node.monitor_of:
            os.environ["PIPEWIRE_PROPS"] = "{ stream.capture.sink = true }"


class Route:
    """Of this process's running stream. Without a sound server there is nothing to go wrong."""

    def __init__(self, device: Device, request: Open) -> None:
        self._request = request
        self._server: Server | None = None
        self._first: Node | None = None
        self.is_real = True
        self.real_microphones: list[Node] = []
        for server in () if device.is_hardware else servers():
            if (survey := server.survey()) and (node := self._node(survey)):
                self._server, self._first = server, node
                self._named = _is_named(node) or not (device.node or device.name in GATEWAYS)
                self.is_real = self._is_real(node, survey)
                inputs = (each for each in survey.nodes if each.direction == "input")
                self.real_microphones = [each for each in inputs if not each.monitor_of]
                if not node.monitor_of:  # of a monitor, the next server may know more
                    break

    @property
    def is_monitor(self) -> bool:
        return bool(self._first and self._first.monitor_of)

    @property
    def description(self) -> str | None:
        return self._first.description if self._first else None

    def wait_until_lost(self) -> bool:
        """False at once if there is no server to follow."""
        while self._server:
            self._server.wait_for_change()
            survey = self._server.survey()
            if survey and (node := self._node(survey)) and not self._is_real(node, survey):
                return True
        return False

    def _node(self, survey: Survey) -> Node | None:
        own = (node for process, node in survey.streams if process == os.getpid())
        return next((node for node in own if node.direction == self._request.direction), None)

    def _is_real(self, node: Node, survey: Survey) -> bool:
        assert self._first
        stayed = node.name == self._first.name
        if self._named:
            return stayed
        if not node.monitor_of:
            return node.name != _DUMMY
        if not (stayed and self._request.monitor_will_do):
            return False
        # One that is not the default was chosen by somebody, in ALSA's settings or a mixer.
        if survey.defaults["input"] not in (None, node.name):
            return True
        return not (survey.input_fell_back or node.monitor_of in _own_speakers(survey))


def _is_named(node: Node) -> bool:
    names = {os.environ.get(_NAMING[node.direction]), os.environ.get("PIPEWIRE_NODE")} - {None}
    return bool(names & {node.name, node.monitor_of, node.monitor_of and "@DEFAULT_MONITOR@"})


def _own_speakers(survey: Survey) -> set[str | None]:
    own = (node for process, node in survey.streams if _is_sibling(process))
    playing: set[str | None] = {node.name for node in own if node.direction == "output"}
    return playing or {survey.defaults["output"]}


def _is_sibling(process: int) -> bool:
    """Whether it is another stream of the same host."""
    try:
        status = Path(f"/proc/{process}/status").read_bytes()
        command = Path(f"/proc/{process}/cmdline").read_bytes()
    except OSError:
        return False
    return b"\nPPid:\t%d\n" % os.getppid() in status and b"stream_worker" in command
