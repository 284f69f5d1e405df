"""Installing as a stranger would. The slow tests ask the package index, so they need a network."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from voicehost import downloads

ROOT = Path(__file__).resolve().parents[2]
UV = [sys.executable, "-m", "uv", "--no-python-downloads"]
# Vosk asks for it. It is one file of plain Python, so it builds without a compiler.
SOURCE_ONLY = ["srt"]
PLATFORMS = {
    "linux": "x86_64-manylinux_2_28",
    "raspberry-pi": "aarch64-manylinux_2_36",
    "windows": "x86_64-pc-windows-msvc",
    "apple-silicon": "aarch64-apple-darwin",
}


def resolve(project, platform, python, *options):
    command = [*UV, "pip", "compile", project, "--only-binary=:all:", *options]
    command += [f"--python-platform={PLATFORMS[platform]}", f"--python-version={python}"]
    command += [f"--no-binary={name}" for name in SOURCE_ONLY]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


@pytest.mark.slow
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    "pins", [[], ["-c", ROOT / "scripts/constraints.txt"]], ids=["new", "tested"]
)
def test_every_library_has_a_wheel(platform, python, pins):
    result = resolve(ROOT / "pyproject.toml", platform, python, "--extra=piper", *pins)
    assert result.returncode == 0, result.stderr
    assert "\npiper-tts==" in result.stdout and "\nonnxruntime==" in result.stdout


@pytest.mark.slow
def test_a_library_with_no_wheel_is_noticed(tmp_path):
    (tmp_path / "requirements.in").write_text("numpy==1.26.4")  # older than Python 3.14
    assert "no usable wheels" in resolve(tmp_path / "requirements.in", "linux", "3.14").stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "installer",
    [
        [*UV, "tool", "install", "--python", sys.executable],
        [sys.executable, "-m", "pipx", "install"],
    ],
    ids=["uv", "pipx"],
)
def test_the_last_commit_installs_from_git_and_speaks_with_piper(installer, tmp_path):
    downloads.voice_path("en")
    places = {"UV_TOOL_DIR": "tools", "PIPX_HOME": "tools", "PIPX_MAN_DIR": "man"}
    places |= {"UV_TOOL_BIN_DIR": "bin", "PIPX_BIN_DIR": "bin"}
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment |= {name: str(tmp_path / place) for name, place in places.items()}
    environment["PIPX_DEFAULT_BACKEND"] = "pip"

    def run(*command, typed=""):
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        result = subprocess.run(command, input=typed, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run("git", "clone", "--quiet", ROOT, "clone")
    run(*installer, f"voicehost[piper] @ git+{(tmp_path / 'clone').as_uri()}")
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    voicehost = tmp_path / "bin/voicehost"
    assert "Ana" in run(voicehost, "--text", "--teams", "Ana,Ben/Cleo,Dan", typed="no\nquit\n")
    (python,) = (tmp_path / "tools").glob("**/voicehost/bin/python")
    speak = "v = Voice('auto', installed_voice); v.render('Baa.', 'en'); print(v.engine('en'))"
    imports = "from voicehost.downloads import installed_voice; from voicehost.voice import Voice"
    assert run(python, "-c", f"{imports}; {speak}") == "piper\n"
    assert list((tmp_path / "tools").glob("**/voicehost-*.dist-info/licenses/NOTICE.md"))


def test_every_download_and_shipped_model_is_in_the_notices():
    notices = (ROOT / "NOTICE.md").read_text()
    shipped = {path.stem for path in (ROOT / "models").iterdir() if "LICENSE" not in path.name}
    names = [f"models/{name}" for name in shipped - {"catalogue"}]
    names += [model.name for model in downloads.catalogue()]
    assert [name for name in names if name not in notices] == []
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert (ROOT / "LICENSE").read_text().startswith(f"{project['license']} License")
