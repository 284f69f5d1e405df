"""Asking PulseAudio or PipeWire what PortAudio cannot see: its devices, and where streams go."""

import ctypes.util
import json
import subprocess
import sys
import time
from typing import Any, Literal, NamedTuple, Protocol

Direction = Literal["input", "output"]
_POLL_S = 1.5


class Node(NamedTuple):
    direction: Direction
    name: str
    description: str
    channels: int
    monitor_of: str | None = None  # the output whose sound this input repeats


class Survey(NamedTuple):
    nodes: list[Node]
    defaults: dict[Direction, str | None]
    streams: list[tuple[int, Node]]  # each one's process, and the device that it has now
    # Nobody chose the default input: it is what was left. Only PipeWire tells.
    input_fell_back: bool = False


class Server(Protocol):
    def survey(self) -> Survey | None:
        """None if the server does not answer."""

    def wait_for_change(self) -> None: ...


def servers() -> list[Server]:
    """Those that may be running. PipeWire usually answers as PulseAudio too, which costs less."""
    return [_PulseAudio(), _PipeWire()] if sys.platform == "linux" else []


def _import_pulsectl() -> Any:
    """It searches for libpulse under a wrong name, which runs the C compiler, before it falls
    back to the right one."""
    search, ctypes.util.find_library = ctypes.util.find_library, lambda name: None
    try:
        import pulsectl
    finally:
        ctypes.util.find_library = search
    return pulsectl


class _PulseAudio:
    def __init__(self) -> None:
        self._link: Any = None
        self._changed = self._waiting = False

    def survey(self) -> Survey | None:
        try:
            self._link = self._link or self._connect()
            self._changed = False
            return self._survey(self._link)
        except Exception:  # no libpulse, no server, or one that has just gone
            return None

    def wait_for_change(self) -> None:
        self._waiting = True
        try:
            while not self._changed:
                self._link.event_listen()
        except Exception:
            time.sleep(_POLL_S)
        self._waiting = False

    def _connect(self) -> Any:
        pulsectl = _import_pulsectl()

        def note(_event: object) -> None:
            self._changed = True
            if self._waiting:  # it would also cut a survey short
                link.event_listen_stop()

        link = pulsectl.Pulse("voicehost", connect=False)
        link.connect(autospawn=False)
        link.event_mask_set("source_output", "sink_input")
        link.event_callback_set(note)
        return link

    @staticmethod
    def _survey(link: Any) -> Survey:
        sinks = {
            sink.index: Node("output", sink.name, sink.description, sink.channel_count)
            for sink in link.sink_list()
        }
        sources = {
            s.index: Node("input", s.name, s.description, s.channel_count, s.monitor_of_sink_name)
            for s in link.source_list()
        }
        streams = [(each, sinks.get(each.sink)) for each in link.sink_input_list()]
        streams += [(each, sources.get(each.source)) for each in link.source_output_list()]
        info = link.server_info()
        return Survey(
            [*sinks.values(), *sources.values()],
            {"input": info.default_source_name, "output": info.default_sink_name},
            [(_process(stream.proplist), node) for stream, node in streams if node],
        )


class _PipeWire:
    def survey(self) -> Survey | None:
        try:
            dump = subprocess.run(
                ["pw-dump"], stdin=subprocess.DEVNULL, capture_output=True, timeout=3, check=True
            )
            # What changes during the dump follows as further arrays.
            objects, _ = json.JSONDecoder().raw_decode(dump.stdout.decode(errors="replace"))
            return self._survey(objects)
        except (OSError, subprocess.SubprocessError, ValueError, LookupError, TypeError):
            return None

    def wait_for_change(self) -> None:
        time.sleep(_POLL_S)

    @staticmethod
    def _survey(objects: list[dict[str, Any]]) -> Survey:
        infos = {each["id"]: each.get("info") or {} for each in objects}
        props = {number: info.get("props") or {} for number, info in infos.items()}
        sinks, sources = {}, {}
        for number, facts in props.items():
            kind, name = facts.get("media.class", ""), facts.get("node.name", "")
            shape = (facts.get("node.description", name), int(facts.get("audio.channels", 2)))
            if name and kind.startswith(("Audio/Sink", "Audio/Duplex")):
                sinks[number] = Node("output", name, *shape)
                sources[number] = Node("input", f"{name}.monitor", *shape, monitor_of=name)
            if name and kind.startswith(("Audio/Source", "Audio/Duplex")):
                sources[number] = Node("input", name, *shape)

        streams = []
        for link in (info for info in infos.values() if "output-node-id" in info):
            start, end = link["output-node-id"], link["input-node-id"]
            for stream, node in ((start, sinks.get(end)), (end, sources.get(start))):
                if node:
                    client = props.get(props[stream].get("client.id"), {})
                    streams.append((_process(client), node))

        chosen = {
            entry["key"]: entry["value"]["name"]
            for each in objects
            for entry in each.get("metadata") or ()
            if entry["key"].startswith(("default.audio.", "default.configured.audio."))
        }
        source = chosen.get("default.audio.source")
        fell_back = source != chosen.get("default.configured.audio.source")
        if not any(node.name == source for node in sources.values()):
            source = source and f"{source}.monitor"
        return Survey(
            [*sinks.values(), *sources.values()],
            {"input": source, "output": chosen.get("default.audio.sink")},
            streams,
            fell_back,
        )


def _process(properties: dict[str, Any]) -> int:
    number = str(properties.get("application.process.id", ""))
    return int(number) if number.isdecimal() else 0
