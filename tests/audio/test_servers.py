"""PulseAudio and PipeWire as they come: a stream whose device goes is moved, and flows on."""

import pytest

from tests.audio.listening import is_heard_when_promised, read_to, read_until
from voicehost.audio import checkup
from voicehost.audio.devices import NoSoundDevice
from voicehost.voice.tones import tone

slow = pytest.mark.slow
BARE = "pipewire without its PulseAudio service"


@pytest.fixture(params=["pulseaudio", "pipewire", pytest.param(BARE, marks=slow)])
def hardware(request, virtual, monkeypatch):
    hardware = virtual(server=request.param.split()[0], named=False)
    if request.param == BARE:
        monkeypatch.setenv("PULSE_SERVER", "unix:/nonexistent")
    return hardware


def test_a_monitor_does_not_pass_for_a_microphone_that_was_unplugged(hardware, opened):
    device = opened()
    hardware.unplug_microphone()
    read_until(device, lambda: device.fault() == "no_microphone")
    with pytest.raises(NoSoundDevice, match="only a monitor"):
        device._open_microphones()
    hardware.replug_microphone()
    read_until(device, lambda: device.fault() is None)
    assert device.microphone_names == ["microphone"]
    assert is_heard_when_promised(device)


def test_a_host_that_starts_with_only_monitors_waits_for_a_microphone(hardware, opened):
    hardware.unplug_microphone()
    device = opened()
    assert device.fault() == "no_microphone"
    assert checkup.check_devices(device)[-1] == checkup.Finding("no_microphone", "fault")
    hardware.replug_microphone()
    read_until(device, lambda: device.fault() is None)
    assert device.microphone_names == ["microphone"]


def test_a_real_microphone_is_preferred_to_a_default_that_is_the_speakers_monitor(hardware, opened):
    hardware.pactl("set-default-source", "speaker.monitor")
    assert opened().microphone_names == ["microphone"]


def test_a_monitor_that_was_asked_for_by_name_is_listened_to(hardware, opened):
    hardware.unplug_microphone()
    device = opened(["speaker.monitor"])
    assert is_heard_when_promised(device)
    assert device.fault() is None


@slow
def test_a_monitor_of_another_output_will_do_if_it_was_made_the_default(hardware, opened):
    hardware.unplug_microphone()
    hardware.pactl("set-default-source", "room.monitor")
    assert is_heard_when_promised(opened())


def test_a_monitor_can_be_named_in_the_environment(virtual, opened, monkeypatch):
    virtual().unplug_microphone()
    monkeypatch.setenv("PULSE_SOURCE", "speaker.monitor")
    assert opened().has_microphone


def test_a_named_microphone_is_not_traded_for_another(hardware, opened):
    hardware.plug_microphone("usb", "second", "Karaoke")
    device = opened(["karaoke"])
    hardware.unplug("usb")
    read_until(device, lambda: device.fault() == "no_microphone")
    hardware.plug_microphone("usb", "second", "Karaoke")
    read_until(device, lambda: device.fault() is None)
    assert device.microphone_names == ["Karaoke"]


@slow
def test_a_dummy_output_is_no_speaker(hardware, opened):
    device = opened()
    for name in ("microphone", "speaker", "room", "wire", "second"):
        hardware.unplug(name)
    read_until(device, lambda: not device.speaker_name)
    with pytest.raises(NoSoundDevice):
        device._open_speaker()
    hardware.plug("room", "module-null-sink sink_name=room")
    read_until(device, lambda: device.speaker_name)


def test_with_phones_the_host_speaks_without_a_microphone_and_takes_one_up(virtual, opened):
    hardware = virtual()
    hardware.unplug_microphone()
    hardware.record()
    device = opened(microphone_optional=True)
    blocks = read_to(device, device.play(tone("match")).end_s + 0.2)
    assert abs(hardware.recording()).max() > 0.05
    assert not any(block.samples.any() for block in blocks)
    assert (device.has_microphone, device.fault()) == (False, None)

    hardware.replug_microphone()
    read_until(device, lambda: device.has_microphone)
    assert is_heard_when_promised(device)
    hardware.unplug_microphone()
    read_until(device, lambda: device.fault() == "no_microphone")
    blocks = read_to(device, device.now_s() + 0.5)
    assert not blocks[-1].samples.any() and device.fault() == "no_microphone"
    hardware.replug_microphone()
    read_until(device, lambda: device.fault() is None)
    assert is_heard_when_promised(device)
