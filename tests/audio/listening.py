"""Waiting on a real device for what should happen, however busy the machine is."""

import time

import numpy as np

from voicehost.audio.device import BLOCK
from voicehost.audio.samples import HEARING_RATE, SPEAKING_RATE

PATIENCE_S = 30


def read_until(device, done):
    """The blocks read until `done()`, which must follow each other without a gap."""
    blocks, deadline = [], time.monotonic() + PATIENCE_S
    while not done():
        assert time.monotonic() < deadline, "waited in vain"
        if block := device.read():
            if blocks:
                assert round((block.start_s - blocks[-1].start_s) * HEARING_RATE) == BLOCK
            blocks.append(block)
    return blocks


def read_to(device, end_s):
    blocks = read_until(device, lambda: device.now_s() >= end_s)
    while not blocks or blocks[-1].start_s + BLOCK / HEARING_RATE < end_s:
        blocks += filter(None, [device.read()])
    return blocks


def loud_span(blocks):
    """When the first and last loud samples came, or None."""
    loud = np.flatnonzero(np.abs(np.concatenate([block.samples for block in blocks])) > 0.01)
    return blocks[0].start_s + loud[[0, -1]] / HEARING_RATE if len(loud) else None


def is_heard_when_promised(device):
    """Twice running. A starved sound server shifts a sound, and the device takes two to adapt.

    Each is another noise, or one would pass for the echo of the last.
    """
    rng, in_time, deadline = np.random.default_rng(0), 0, time.monotonic() + PATIENCE_S
    while in_time < 2 and time.monotonic() < deadline:
        span = device.play(rng.normal(0, 0.08, SPEAKING_RATE * 3 // 10).astype(np.float32))
        heard = loud_span(read_to(device, span.end_s + 0.3))
        in_time = in_time + 1 if heard is not None and abs(heard[0] - span.start_s) < 0.025 else 0
    return in_time == 2
