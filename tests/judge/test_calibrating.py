"""The refit: from labelled features to a file that the judge reads."""

import numpy as np

from lab import fitting
from lab.examples import Case
from voicehost.judge.bias import Bias
from voicehost.judge.calibration import read_calibration
from voicehost.judge.decision import Odds, decide
from voicehost.rules.verdicts import Question


def test_a_refit_finds_the_telling_feature_and_its_odds_are_true(tmp_path):
    rng = np.random.default_rng(0)

    def cases(count):
        for number in range(count):
            same = number % 2 == 0
            features = {"telling": rng.normal(2.2 * same), "idle": rng.normal(size=2)}
            truth = "same" if same else "different"
            yield Case("turns, listed", "en", str(number), truth, [("turns", features, same)])

    fits, _ = fitting.calibrate([*cases(4000)])
    (tmp_path / "fit.toml").write_text(fitting.calibration_text(fits))
    fit = read_calibration(tmp_path / "fit.toml")("turns", "a language with no fit")
    assert fit.weights["telling"] > 10 * np.abs(fit.weights["idle"]).max()
    odds = (Odds(agree=fit(each.examples[0][1])) for each in cases(4000))
    found = np.array([decide(each, Question("en"), fit, Bias()).verdict for each in odds])
    same, different = found.reshape(-1, 2) == "same", found.reshape(-1, 2) == "different"
    # By the two normal curves, 3.7% of cases lie beyond log odds of 1.5 on the wrong side.
    assert 0.03 < (same[:, 1].mean() + different[:, 0].mean()) / 2 < 0.05
    assert min(same[:, 0].mean(), different[:, 1].mean()) > 0.6
