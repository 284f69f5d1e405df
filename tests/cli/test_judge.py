"""`voicehost judge`, from outside."""

import io
import json
import random
import resource
import subprocess
import sys

import pytest
import soundfile
import soxr
from hypothesis import given
from hypothesis import strategies as st

from tests.utterances import hush, spoken
from voicehost.cli import run
from voicehost.cli.batch import LONGEST_LINE, Case, judge_batch

FORMATS = {"wav": 8000, "flac": 96000, "ogg": 22050, "mp3": 44100}
VERDICTS = ("same", "different", "unsure", "silent", "unclear", "late")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    for (ending, rate), voice in zip(FORMATS.items(), ("rms:120:1.1", "rms") * 2, strict=True):
        sound = soxr.resample(spoken("banana", voice), 16000, rate)
        soundfile.write(folder / f"banana.{ending}", sound, rate)
    soundfile.write(folder / "cherry.wav", spoken("cherry", "rms"), 16000)
    return folder


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (90, 90))
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))


def batch(folder, cases):
    lines = (case if isinstance(case, str) else json.dumps(case) for case in cases)
    (folder / "cases.jsonl").write_text("\n".join(lines))
    command = [sys.executable, "-m", "voicehost", "judge", "--engine", "whisper", "--batch"]
    done = subprocess.run(
        [*command, folder / "cases.jsonl"], capture_output=True, text=True, preexec_fn=capped
    )
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_batch_gives_one_line_a_case_and_goes_on_after_a_bad_one(folder):
    pair = ["banana.wav", "cherry.wav"]
    same, different, *bad, last = batch(
        folder,
        [
            {"id": "a", "answers": ["banana", ["cherry", 7]], "turns": ["banana.mp3", pair[0]]},
            {"id": 2, "players": 3, "turns": ["banana.ogg", *pair]},
            "",
            "{not json",
            "x" * (2 * LONGEST_LINE),
            {"id": "c", "turns": ["banana.wav", "missing.wav"]},
            {"id": "d", "lang": "xx", "turns": pair},
            {"id": "e", "players": 3, "turns": pair},
            {"id": "f", "chorus": "banana.wav", "mics": "per-player"},
            {"id": "g", "turns": ["banana.flac", "banana.ogg"]},
        ],
    )
    assert same.keys() == {"id", "verdict", "p_same", "heard", "ms"}
    assert (same["id"], same["verdict"], same["heard"]) == ("a", "same", ["banana", "banana"])
    assert (different["id"], different["verdict"], last["verdict"]) == (2, "different", "same")
    causes = ("JSON", "megabyte", "missing.wav", "'xx'", "3 players", "too few channels")
    assert [each["id"] for each in bad] == [None, None, "c", "d", "e", "f"]
    assert all(cause in each["error"] for cause, each in zip(causes, bad, strict=True))


@pytest.mark.slow
def test_damaged_files_get_a_verdict_or_an_error_within_time_and_memory(folder):
    rng, cases = random.Random(0), []
    for number in range(24):
        ending = list(FORMATS)[number % 4]
        data = bytearray((folder / f"banana.{ending}").read_bytes())
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(64)] = rng.choice([0, 127, 255, rng.randrange(256)])
        (folder / f"{number}.{ending}").write_bytes(data)
        cases.append({"id": number, "turns": ["cherry.wav", f"{number}.{ending}"]})
    results = batch(folder, cases)
    assert [each["id"] for each in results] == list(range(24))
    assert all("error" in each or each["verdict"] in VERDICTS for each in results)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)
FIELDS = st.dictionaries(st.sampled_from(["id", *Case.model_fields]), JSON, max_size=4)


@given(st.binary(max_size=40) | FIELDS.map(lambda fields: json.dumps(fields).encode()))
def test_a_line_that_names_no_real_file_is_an_error_and_loads_no_model(folder, line):
    results = list(judge_batch(io.BytesIO(line), folder / "nowhere", pytest.fail, {}))
    assert len(results) == sum(bool(each.strip()) for each in line.split(b"\n"))
    assert all("error" in each and json.dumps(each, allow_nan=False) for each in results)


def test_single_recordings_by_flags(folder, capsys):
    turns = ["--turn", str(folder / "banana.wav"), "--turn", str(folder / "cherry.wav")]
    assert run(["judge", "--engine", "whisper", "--answers", "cherry, banana", *turns]) == 0
    assert json.loads(capsys.readouterr().out)["heard"] == ["banana", "cherry"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to judge"),
        (["--turn", "a.wav"], "one turn for each"),
        (["--turn", __file__, "--turn", __file__], "not sound"),
        (["--batch", "missing.jsonl"], "cannot be read"),
        (["--batch", __file__, "--chorus", "a.wav"], "leave out"),
    ],
)
def test_wrong_usage_is_one_line(capsys, arguments, message):
    assert run(["judge", *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_speech_is_understood_as_a_game_would(folder):
    said = {"bank": "bank it", "yes": "yes", "talk": "where did I put my glasses", "hush": ""}
    for name, text in said.items():
        soundfile.write(folder / f"{name}.wav", spoken(text) if text else hush(), 16000)
    moments = ("bank_or_risk", "ruling", "ready", "ready")
    cases = [{"speech": f"{name}.wav", "for": at} for name, at in zip(said, moments, strict=True)]
    cases += [{"speech": "yes.wav"}, {"speech": "yes.wav", "for": "ready", "chorus": "yes.wav"}]
    *results, no_question, two_kinds = batch(folder, cases)
    assert [each["does"] for each in results] == ["bank", "that counts", None, None]
    assert not any(each["checks"] for each in results)
    assert "my glasses" in results[2]["text"] and results[3]["text"] == ""
    assert "ready, bank_or_risk, ruling" in no_question["error"] and "alone" in two_kinds["error"]


def test_one_recording_of_speech_needs_its_question(folder, capsys):
    soundfile.write(folder / "ready.wav", spoken("ready"), 16000)
    assert run(["judge", "--speech", str(folder / "ready.wav")]) == 2
    assert run(["judge", "--speech", str(folder / "ready.wav"), "--for", "ready"]) == 0
    assert json.loads(capsys.readouterr().out)["does"] == "ready"
