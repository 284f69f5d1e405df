import contextlib

import pytest

from tests.soundcard import VirtualCard
from voicehost.audio.live import open_card


@pytest.fixture
def virtual(monkeypatch):
    """Starts a virtual card, and points this process at it."""
    with contextlib.ExitStack() as stack:

        def start(**options):
            hardware = stack.enter_context(VirtualCard(**options))
            for name, value in hardware.variables().items():
                monkeypatch.setenv(name, value)
            return hardware

        yield start


@pytest.fixture
def opened(virtual):
    """`open_card`, closed after the test."""
    with contextlib.ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(
            contextlib.closing(open_card(*args, **options))
        )
