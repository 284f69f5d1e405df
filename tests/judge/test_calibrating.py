"""The refit: from labelled clues to a file that the judge reads."""

import numpy as np

from lab import fitting
from lab.fitting import Example
from voicehost.judge.calibration import read_calibration


def test_a_refit_finds_the_telling_clue_and_keeps_within_the_error_limit(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)

    def examples(count):
        for number in range(count):
            same = number % 2 == 0
            clues = {"telling": rng.normal(2.2 * same), "idle": rng.normal()}
            yield Example("turns, listed", "en", str(number), clues, same, number)

    monkeypatch.setattr(fitting, "CUTOFFS", {"turns": fitting.CUTOFFS["turns"]})
    (tmp_path / "fit.toml").write_text(fitting.calibration_text({"turns": [*examples(4000)]}))
    fit = read_calibration(tmp_path / "fit.toml")("turns", "a language with no fit")
    assert fit.weights["telling"] > 10 * abs(fit.weights["idle"])
    odds = np.array([fit.odds(each.clues) for each in examples(4000)]).reshape(-1, 2)
    same, different = odds >= fit.cutoffs["same"], odds <= fit.cutoffs["different"]
    assert (same[:, 1].mean() + different[:, 0].mean()) / 2 < 0.015
    assert 0.3 < same[:, 0].mean() < different[:, 1].mean() + 0.06 < same[:, 0].mean() + 0.12
