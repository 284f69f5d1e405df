"""Prints what the keyboard sends. Run on a terminal, or with `windows KEYS` on a mock console."""

import ctypes
import json
import queue
import sys
import types

from voicehost.dialogue.messages import UsualKey
from voicehost.runtime.keyboard import keyboard


def pretend_to_be_windows(keys):
    """Only kernel32 and msvcrt are mocked: prompt_toolkit reads real INPUT_RECORDs from them."""
    import prompt_toolkit  # noqa: F401  (with this system's asyncio)

    def read_console_input(handle, records, room, count):
        key, record = keys.pop(0), records.contents[0]
        event = record.Event.KeyEvent
        record.EventType, event.KeyDown, count.contents.value = 1, 1, 1
        if isinstance(key, int):
            event.VirtualKeyCode = key
        else:
            event.uChar.UnicodeChar = key

    kernel32 = types.SimpleNamespace(
        GetConsoleMode=lambda handle, mode: bool(keys),
        GetStdHandle=lambda which: 7,
        WaitForMultipleObjects=lambda *arguments: 0,
        ReadConsoleInputW=read_console_input,
    )
    ctypes.windll = types.SimpleNamespace(kernel32=kernel32)
    sys.modules["msvcrt"] = types.SimpleNamespace(get_osfhandle=lambda descriptor: 7)
    sys.platform = "win32"


def main():
    if sys.argv[1:2] == ["windows"]:
        pretend_to_be_windows(json.loads(sys.argv[2]))
    inbox, hidden = queue.SimpleQueue(), False
    with keyboard(inbox.put, lambda: hidden, spoken=True):
        print("listening")
        while (message := inbox.get()) is not None:
            text = "the key" if isinstance(message, UsualKey) else message.readings[0].text
            hidden = text == "hide"
            print(f"got {text.encode().hex()}.")


if __name__ == "__main__":
    main()
