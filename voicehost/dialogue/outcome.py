"""A settled answer: how it is reported and pronounced, and how the opponents are asked for one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from voicehost.dialogue.commands import Command
from voicehost.dialogue.desk import Desk, Handler, Prompt, Step
from voicehost.dialogue.messages import Ruled
from voicehost.dialogue.replay import replay
from voicehost.verdicts import Verdict


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    heard: tuple[str, ...]
    by: Literal["chorus", "turns", "table"]
    # Who said each of `heard`, where that is known.
    speakers: tuple[str, ...] = ()


def ask_ruling(
    desk: Desk,
    question: Step,
    judges: Sequence[str],
    ruled: Callable[[bool], None],
    withdrawn: Step | None = None,
) -> None:
    """Puts a yes or no to the opponents. Yes always means that the answers matched."""

    def play_back(command: Command) -> None:
        replay(desk, command)
        desk.say("ruling_short", opponents=desk.names(judges))
        desk.listen()

    choices: dict[str, Handler] = {}
    choices |= dict.fromkeys(("counts", "yes", "matched"), lambda _: ruled(True))
    choices |= dict.fromkeys(("doesnt_count", "no", "missed"), lambda _: ruled(False))
    choices |= dict.fromkeys(("replay", "replay_slowly", "dispute"), play_back)
    if withdrawn:
        choices |= dict.fromkeys(("never_mind", "undo"), lambda _: withdrawn())
    offers = ("counts", "doesnt_count")
    desk.put(Prompt("ruling", choices, offers, players=tuple(judges), again=question))


def report(desk: Desk, outcome: Outcome, **extra: object) -> None:
    desk.event(
        "verdict", verdict=outcome.verdict, heard=list(outcome.heard), by=outcome.by, **extra
    )
    step = extra.get("step", 1)
    assert isinstance(step, int)
    desk.script.append(Ruled(step - 1, outcome.verdict, outcome.by))
    desk.last_verdict_by_ear = outcome.by == "chorus" and any(
        shout.recorded for shout in desk.shouts.values()
    )
    desk.hidden.clear()


def pronounce(desk: Desk, outcome: Outcome) -> None:
    """The verdict first, then what was heard."""
    desk.show(verdict=outcome.verdict, heard=outcome.heard)
    words = [word for word in outcome.heard if word]
    if outcome.verdict == "same":
        desk.say("match", "match")
        if words and outcome.by != "table":
            desk.say("all_said", word=words[0])
        return
    desk.say("miss", "miss")
    if outcome.by == "table":
        return
    if outcome.speakers and len(words) == len(outcome.speakers):
        for player, word in zip(outcome.speakers, words, strict=True):
            desk.say("player_said", player=player, word=word)
    else:
        say_difference(desk, words)


def say_difference(desk: Desk, words: Sequence[str]) -> None:
    distinct = list(dict.fromkeys(word for word in words if word))
    if len(distinct) > 1:
        desk.say("i_heard", words=desk.names(distinct))
    else:
        desk.say("i_heard_another" if distinct else "i_heard_several", word="".join(distinct))
