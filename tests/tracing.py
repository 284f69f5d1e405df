"""A program run under strace in a network namespace with no route, and what it tried to do."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

_SENDING = "connect,sendto,sendmsg,sendmmsg"
_OPENING = "?open,openat,openat2"
_CHANGING = (
    "?creat,?mkdir,mkdirat,?mknod,mknodat,?rename,?renameat,renameat2,?link,linkat,?symlink,"
    "symlinkat,?unlink,unlinkat,?rmdir,truncate,?chmod,fchmodat,utimensat,bind"
)
_RESOLVER = ("/etc/resolv.conf", "/etc/hosts", "/run/systemd/resolve/", "/run/avahi-daemon/")
_CALL = re.compile(r"\d+ +(\w+)\((.*)")
_PATH = re.compile(r'(?:<([^<>]*)>, )?(?<!@)"([^"]+)"')  # after its folder, if that is given


class Trace:
    """`prefix` goes before the command, which keeps its own process id."""

    def __init__(self, file):
        self._file = file
        loopback_up = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
        # strace stops a thread at every call until it makes a traced one, which makes sound skip.
        # Each thread begins with set_robust_list.
        calls = ",".join([_SENDING, _OPENING, _CHANGING, "set_robust_list"])
        strace = ["strace", "-D", "-f", "-y", "-qq", "--seccomp-bpf", "-e", f"trace={calls}"]
        unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
        self.prefix = [*unshare, *loopback_up, *strace, "-o", str(file)]
        if missing := [tool for tool in ("unshare", "ip", "strace") if not shutil.which(tool)]:
            pytest.skip(f"privacy is NOT proved: {' and '.join(missing)} not installed")
        trial = subprocess.run([*self.prefix, "ip", "route"], capture_output=True, text=True)
        if trial.returncode or not self.opened():
            pytest.skip(f"privacy is NOT proved: cannot trace in a namespace: {trial.stderr}")
        assert not trial.stdout, "the namespace has a route"

    def opened(self):
        return {path for name, rest in self._calls() if "open" in name for path in _paths(rest)}

    def network_attempts(self):
        """Connections, datagrams and name look-ups, whether they succeeded or not."""
        return [
            f"{name}({rest}"
            for name, rest in self._calls()
            if (name in _SENDING.split(",") and "sa_family=AF_INET" in rest)
            or any(f'"{file}' in rest for file in _RESOLVER)
        ]

    def writes_outside(self, folders):
        folders = [Path(folder).resolve() for folder in folders]
        stray = set()
        for name, rest in self._calls():
            opens_to_write = "open" in name and re.search(r"O_WRONLY|O_RDWR|O_CREAT", rest)
            changes = name in _CHANGING.replace("?", "").split(",") and "AF_INET" not in rest
            for path in _paths(rest) if opens_to_write or changes else ():
                on_the_way = "mkdir" in name and any(path in f.parents for f in folders)
                if not (on_the_way or any(path.is_relative_to(f) for f in folders)):
                    stray.add(path)
        return stray

    def _calls(self):
        lines = self._file.read_text(errors="replace").splitlines() if self._file.exists() else []
        return [call.groups() for line in lines if (call := _CALL.match(line))]


def _paths(arguments):
    return [Path(os.path.normpath(Path(folder, name))) for folder, name in _PATH.findall(arguments)]
