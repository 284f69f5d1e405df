"""Fits the weights of hearing/command_odds.py on the tuning split, and prints them.

A voice that went into the patterns is heard with patterns made without it.
"""

import argparse
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from bench import commands_patterns as making
from bench import commands_scenes as scenes
from bench.commands import LONG_WAITS, meaning_of, situation
from bench.corpus import Corpus
from bench.scenes import Mixer
from voicehost.dialogue.commands import Command
from voicehost.hearing.command_odds import Clues, Evidence, clues
from voicehost.hearing.command_sounds import MODEL
from voicehost.hearing.commands import gather, listen_to
from voicehost.hearing.engines import load_engine

# Some clues differ by tenths: unscaled, the penalty would crush their weights.
SCALES = Clues(*[1] * len(Clues._fields))._replace(sound=10, sound_by_length=10, left_over=10)
PENALTY = 0.1

Example = tuple[str, scenes.Case, Evidence]


def _importance(lang: str, case: scenes.Case) -> float:
    """Both choices at once are rare, and the synthetic French voices are hardly French."""
    return 3 if case.group == "both" else 0.5 if lang == "fr" and ":" in case.voice else 1


def fit(examples: list[Example]) -> Clues:
    """A softmax over each utterance's texts and "something else"."""
    rows, right, owners, talk, importance = [], [], [], [], []
    for lang, case, evidence in examples:
        conversation = situation(case.situation, lang)
        found = clues(evidence, conversation.expected_phrases(), lang)
        meant = [Command(meaning_of(conversation.parse(text))) for text in found]
        agree = [each.agrees_with(Command(case.meaning)) for each in meant]
        # The talk is not labelled, and some of it is word for word a command.
        mislabelled = case.group == "talk" and not agree[0] and max(evidence.readings.values()) > -2
        if (any(agree) or not case.meaning) and not mislabelled:
            rows, right = rows + list(found.values()), right + agree
            owners += [len(talk)] * len(found)
            talk.append(not case.meaning)
            importance.append(_importance(lang, case))
    table, right, importance = np.array(rows) * SCALES, np.array(right), np.array(importance)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((table @ weights).clip(-60, 60))
        total, true = np.bincount(owners, odds) + 1, np.bincount(owners, odds * right) + talk
        slope = table.T @ (importance[owners] * odds * (1 / total[owners] - right / true[owners]))
        value = importance @ np.log(total / true) + PENALTY * weights @ weights
        return value, slope + 2 * PENALTY * weights

    fitted = minimize(loss, np.zeros(len(SCALES)), jac=True, method="L-BFGS-B").x
    return Clues(*(fitted * SCALES).round(2).tolist())


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark commands-fit", description=__doc__)
    parser.add_argument("folder", type=Path, help="word recordings, with rooms/ and noise/")
    parser.add_argument("--share", type=Path, default=Path("/usr/share"), help="Debian's data")
    parser.add_argument("--every", type=int, default=3, help="a voice says every Nth line")
    parser.add_argument("--minutes", type=int, default=5, help="of talk")
    args = parser.parse_args(argv)
    engine, microphone = load_engine("whisper", MODEL), scenes.Microphone()
    mixer = Mixer(Corpus(args.folder, "tune"), np.random.default_rng(0))
    groups = making.aligned(list(making.takes(engine, mixer, making.sources(args.folder))))
    projection = making.projection(list(groups.values()))
    patterns = cache(lambda voice: making.patterns(groups, *projection, without=voice))
    examples = []
    for lang in making.CAST:
        party = scenes.party(mixer, args.share, lang, args.minutes)
        talk = ((scenes.Case("talk", mixer.pick(LONG_WAITS), "", "", ""), each) for each in party)
        human = scenes.human(mixer, args.folder, args.share, lang)
        for case, sound in chain(human, scenes.synthetic(mixer, lang, args.every), talk):
            microphone.listen_in(scenes.LEAD_S)
            expected = situation(case.situation, lang).expected_phrases()
            for utterance in microphone.hear(sound):
                said = listen_to(engine, utterance.samples, lang)
                evidence = said and gather(replace(said, patterns=patterns(case.voice)), expected)
                if evidence and evidence.phrases:
                    examples.append((lang, case, evidence))
    print(f"{len(examples)} utterances: WEIGHTS = {fit(examples)}")
