"""`voicehost devices`: lists the microphones and speakers."""

import typer

from voicehost.audio.devices import list_devices
from voicehost.audio.server import Direction

_HEADINGS: dict[Direction, str] = {
    "input": "Microphones (--input-device NAME)",
    "output": "Speakers (--output-device NAME)",
}


def register(app: typer.Typer) -> None:
    app.command()(devices)


def devices() -> None:
    """List the microphones and speakers."""
    found = {direction: list_devices(direction) for direction in _HEADINGS}
    for direction, heading in _HEADINGS.items():
        print(f"{heading}:")
        listed = [device for device in found[direction] if not device.hidden]
        for device in listed:
            channels = "1 channel" if device.channels == 1 else f"{device.channels} channels"
            default = ", the default" if device.default else ""
            print(f"  {device.name} ({channels}, {device.rate} Hz{default})")
        if not found[direction]:
            print("  none found: plug one in")
        elif any(each.node for each in found[direction]) and not any(each.node for each in listed):
            print("  the sound server has no microphone, only monitors of speakers: plug one in")
    if not all(found.values()):
        print("No audio device is needed for `voicehost play --text` or `voicehost demo`.")
