"""The one decision, for a shout, for speaker turns and for a microphone each."""

from dataclasses import dataclass, replace

from voicehost.judge.bias import Bias
from voicehost.judge.calibration import Regression
from voicehost.judge.posteriors import chance, log_odds
from voicehost.rules.verdicts import Judgement, Question, Verdict

CERTAIN = 20.0
# In log odds: from where a fault is called, and under what a sound is no answer.
FAULT = {"normal": 1.0, "strict": -1.5}
NO_ANSWER = -1.5
# The regressions take a match and a miss for equally likely. Lightning themes are easier.
_LIGHTNING_PRIOR = 1.5
# With time to think, a team seldom mumbles.
CLEAR_PRIOR = 1.5
# A player who is called by name, or has a microphone, seldom gives anything but their word.
TURN_PRIOR = 1.5


@dataclass(frozen=True, slots=True)
class Odds:
    """The log odds of each step to a match, given those before it."""

    clear: float = CERTAIN
    answer: float = CERTAIN
    on_time: float = CERTAIN
    several: float = CERTAIN
    agree: float = 0.0

    @property
    def valid(self) -> float:
        """The chance that the team gave its answers, clearly and together."""
        return (
            chance(self.clear) * chance(self.answer) * chance(self.on_time) * chance(self.several)
        )


def decide(odds: Odds, question: Question, fit: Regression, bias: Bias) -> Judgement:
    """Only lightning has faults. Elsewhere a mumble or a late voice is a reason to take turns."""
    if question.lightning and question.articulation == "off":
        odds = replace(odds, clear=CERTAIN)
    elif not question.lightning:
        odds = replace(odds, clear=odds.clear + CLEAR_PRIOR)
    fault = FAULT.get(question.articulation, CERTAIN) if question.lightning else float("inf")
    if -odds.clear >= fault:
        return Judgement("unclear", 0.0)
    if odds.answer < NO_ANSWER:
        return Judgement("silent", 0.0)
    if -odds.on_time >= fault and question.articulation != "off":
        return Judgement("late", 0.0)
    same, different = (log_odds(odds.valid * chance(side * odds.agree)) for side in (1, -1))
    # In lightning a miss ends the chain, and takes more proof.
    enough = fit.cutoffs["different_in_lightning" if question.lightning else "different"]
    verdict: Verdict = "unsure"
    if same >= fit.cutoffs["same"] + bias.same:
        verdict = "same"
    elif different >= enough + bias.different:
        verdict = "different"
    return Judgement(
        verdict, odds.valid * chance(odds.agree + _LIGHTNING_PRIOR * question.lightning)
    )
