"""Refits models/calibration.toml on the tuning side of some folders of recordings.

The scenes go through the listening path with the present weights, which choose where it stops
listening. So after a change of features, fit twice: first with a small --share.
"""

import argparse
import pickle
from functools import cache
from pathlib import Path

from lab import fitting
from lab.command_scenes import command_cases
from lab.corpus import Corpus
from lab.examples import Case, case_of
from lab.scenes import scenes
from voicehost.hearing.engines import load_engine
from voicehost.judge.calibration import read_calibration, shipped_path
from voicehost.referee import Referee
from voicehost.referee.workers import Inline

# How many scenes of each row, and on how many of those Parakeet is at hand.
SCENES = {
    "shout, two players": (800, 0),
    "shout, three players": (700, 0),
    "shout, party": (400, 0),
    "shout, children": (300, 0),
    "shout, French": (1000, 0),
    "shout, French, three players": (400, 0),
    "shout, raised voices": (100, 0),
    "shout, rhymes": (300, 0),
    "shout, unlisted": (200, 0),
    "shout, one word unlisted": (200, 0),
    "shout, French, unlisted": (200, 0),
    "shout, several words": (400, 0),
    "shout, French, several words": (300, 0),
    "a microphone each, two players": (250, 120),
    "a microphone each, three players": (120, 0),
    "a microphone each, French": (250, 120),
    "a microphone each, phones": (200, 0),
    "a microphone each, three phones": (100, 0),
    "a microphone each, unlisted": (100, 0),
    "turns, listed": (300, 150),
    "turns, French": (400, 250),
    "turns, raised voices": (60, 0),
    "turns, unlisted": (300, 150),
    "turns, one word unlisted": (150, 0),
    "turns, French, unlisted": (300, 150),
    "turns, party": (200, 60),
    "turns, children": (300, 150),
    "turns, rhymes": (200, 0),
    "turns, rhymes, one unlisted": (200, 0),
    "turns, rhymes, unlisted": (100, 0),
    "one voice alone": (600, 0),
    "one voice on several microphones": (300, 0),
    "laughter": (300, 0),
    "laughter in turns": (60, 60),
    "talk in turns": (20, 20),
    "talk": (150, 0),
    "noise": (60, 0),
    "lightning, clear but unusual": (300, 0),
    "lightning, mumbled": (900, 0),
    "lightning, late": (600, 0),
    "lightning, clear, with a remark": (700, 0),
}
# The language, how many recordings, and the recogniser.
COMMANDS = {
    f"commands, {lang}, {model or 'the ear alone'}": (lang, count, model)
    for model, count in (("", 600), ("parakeet", 450), ("whisper-base", 200))
    for lang in ("en", "fr")
}


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark calibrate", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--cache", type=Path, help="keeps the features, so a refit takes seconds")
    parser.add_argument("--share", type=float, default=1, help="of the usual number of scenes")
    parser.add_argument("--rows", default="", help="only those whose name holds this")
    parser.add_argument("--model", default="parakeet", help="the second witness")
    parser.add_argument("--out", type=Path, default=shipped_path())
    options = parser.parse_args(argv)
    corpus, parakeet = (
        Corpus(options.folders, "tune"),
        cache(lambda: load_engine(model=options.model)),
    )
    alone = Referee()
    witnessed = Referee(Inline(lambda _: parakeet()), alone.hearing.spotter)

    def heard(row: str) -> list[Case]:
        if row in COMMANDS:
            lang, count, model = COMMANDS[row]
            engine = model and (parakeet() if model == "parakeet" else load_engine(model=model))
            referee = Referee(Inline(lambda _: engine), alone.hearing.spotter)
            return [*command_cases(referee, corpus, row, lang, round(count * options.share))]
        count, with_parakeet = (round(each * options.share) for each in SCENES[row])
        made = enumerate(scenes(corpus, row, count, any_start=True))
        return [case_of(witnessed if n < with_parakeet else alone, row, scene) for n, scene in made]

    cases = []
    for row in (row for row in SCENES | COMMANDS if options.rows in row):
        kept = options.cache and options.cache / f"{row}.pickle"
        found = pickle.loads(kept.read_bytes()) if kept and kept.is_file() else heard(row)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(found))
        cases += found
    fits = read_calibration().regressions | fitting.calibrate(cases)[0]
    options.out.write_text(fitting.calibration_text(fits), encoding="utf-8")
    print(f"Wrote {options.out}")
