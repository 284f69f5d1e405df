import os
from pathlib import Path

import pytest
from hypothesis import settings

import voicehost  # noqa: F401 (first, to turn ONNX Runtime's telemetry off)
from voicehost.hearing.engines import load_engine
from voicehost.system import folders

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Its converted folder. `scripts/test --parakeet` fetches one.
PARAKEET = "VOICEHOST_PARAKEET"


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the long and networked tests")


def pytest_configure(config):
    config.addinivalue_line("markers", "real_time: a busy processor can fail it")
    config.addinivalue_line("markers", "parakeet: needs that model")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if {"virtual", "party"} & set(item.fixturenames):
            item.add_marker(pytest.mark.real_time)
        if "parakeet" in item.fixturenames:
            item.add_marker(pytest.mark.parakeet)
            reason = "needs Parakeet: run scripts/test --parakeet"
            item.add_marker(pytest.mark.skipif(PARAKEET not in os.environ, reason=reason))
    if not config.getoption("--slow"):
        for item in items:
            if "slow" in item.keywords:
                item.add_marker(
                    pytest.mark.skip(reason="long, or needs a network: run with --slow")
                )


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's saves or settings. Models and rendered speech are shared."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("PULSE_RUNTIME_PATH", str(tmp_path / "pulse"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("LANGUAGE", raising=False)
    forgotten = folders.cache() / "speech.off"
    before = forgotten.exists()
    yield
    assert before or not forgotten.exists(), 'a test that says "forget us" needs own_cache'


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """For a test that needs nothing rendered yet, or that erases what is."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def parakeet():
    return load_engine(model=os.environ[PARAKEET])
