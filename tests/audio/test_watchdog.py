import socket
import uuid

from voicehost.audio import watchdog


def test_systemd_is_told_of_the_start_and_then_only_now_and_then(monkeypatch):
    name = uuid.uuid4().hex
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
    monkeypatch.setattr(watchdog, "_next_s", 0.0)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{name}")
        watchdog.notify_ready()
        for block in range(250):
            with monkeypatch.context() as patch:
                patch.setattr(watchdog.time, "monotonic", lambda now_s=block / 50: now_s)
                watchdog.notify_alive()
        systemd.sendto(b"end", f"\0{name}")
        assert list(iter(lambda: systemd.recv(99), b"end")) == [b"READY=1"] + [b"WATCHDOG=1"] * 3
    watchdog.notify_ready()  # nobody listens any more, which is no error
