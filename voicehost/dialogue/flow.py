"""One input in; the next evening and a script out. Saves and views follow from the evening."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from voicehost.dialogue import messages as m
from voicehost.dialogue import offers, prompts, questions, replying, screens, transitions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.script import Line, Script, Supplies
from voicehost.dialogue.steps import (
    asides,
    choosing,
    download,
    family,
    own_themes,
    phones,
    secrets,
    set_up,
    shout,
)
from voicehost.dialogue.view import View
from voicehost.rules.actions import Illegal

# Faults that are over by the time they are reported.
PASSING_FAULTS = ("overflow", "recogniser", "noise")
# Only the screen that tried is told.
_PRIVATE_REFUSALS = ("not_yours", "phones_word")
# These promise that what they report is on the disk.
_AFTER_THE_SAVE = ("score", "theme", "game_over")

Turn = tuple[Evening, list[m.Output]]


def step(evening: Evening, message: m.Input, supplies: Supplies) -> Turn:
    ticket = message.ticket if isinstance(message, m.FromScreen) else 0
    if is_stale(evening, message):
        return evening, [m.Handled(ticket, "stale")] if ticket else []
    return run(evening, lambda script: _dispatch(script, message), supplies, ticket)


def is_stale(evening: Evening, message: m.Input) -> bool:
    """A press belongs to its question, and a secret answer to its theme."""
    if isinstance(message, m.Heard | m.Pressed):
        return message.question not in (None, evening.question_id)
    if isinstance(message, m.Answered):
        return not evening.answer_to or message.answer_to not in (None, evening.answer_to)
    return False


def run(
    before: Evening, action: Callable[[Script], None], supplies: Supplies, ticket: int = 0
) -> Turn:
    script = Script(before, supplies)
    try:
        action(script)
        replying.take_up_pending(script)
        choosing.mind_the_children(script)
    except Illegal as refusal:
        script = Script(before, supplies)
        script.refused = True
        over_a_shout = isinstance(before.asking, questions.Shout) and before.options.spoken
        if ticket and (over_a_shout or refusal.reason in _PRIVATE_REFUSALS):
            script.reply = before.wording.line(f"illegal_{refusal.reason}")
        else:
            replying.refuse(script, refusal)
    if script.puts_question:
        download.offer(script)
        prompts.put(script)
    family.note_flock(script)
    script.change(revision=before.revision + 1)
    after = script.evening
    outputs = _performed(before, script)
    if after.theme_ids != before.theme_ids:
        outputs.insert(_after_rulings(outputs), m.KeepRecordings(after.theme_ids))
    if after.record and after.save and after.save != before.save:
        forgotten = after.forgetting and not after.under_way
        outputs.insert(_time_to_save(outputs), m.Forget(True) if forgotten else after.save)
    if after.family != before.family and not after.forgetting:
        outputs.insert(_time_to_save(outputs), m.SaveFamily(after.family))
    if after.themes != before.themes:
        outputs.insert(0, m.SaveThemes(before.themes, after.themes))
    if ticket:
        # The screens do not wait for the first line to be rendered.
        views = [m.Show(output.view) for output in outputs if isinstance(output, m.Say | m.Count)]
        handled = m.Handled(ticket, "refused" if script.refused else "done", script.reply)
        outputs[:0] = [handled, *views[:1]]
    return after, outputs


def _performed(before: Evening, script: Script) -> list[m.Output]:
    after = script.evening
    spoke = any(isinstance(output, Line) for output in script.outputs)
    asks = spoke or after.question_id != before.question_id
    unseen: dict[str, Any] = {"revision": before.revision, "last_heard": before.last_heard}
    if not (asks or script.outputs) and replace(after, **unseen) == before:
        return []
    view = screens.view_of(after)
    outputs = [_voiced(o, view) if isinstance(o, Line) else o for o in script.outputs]
    return [*outputs, prompts.awaited(after, view) if asks else m.Show(view)]


def _voiced(line: Line, coming: View) -> m.Say | m.Count:
    """The table as it was at this line, with the buttons of the question that it leads to."""
    if line.counts and coming.awaiting != "chorus":
        # Every word was typed ahead, and what comes next would give the verdict away.
        hushed = replace(screens.view_of(line.evening), options=(), extras=(), answer_to="")
        coming = replace(hushed, revision=coming.revision)
    view = replace(screens.with_table(coming, line.evening), count="")
    if line.counts:
        return m.Count(line.text, tuple(line.evening.wording.data["count"]), view)
    return m.Say(line.text, view, line.cue, line.vital)


def _after_rulings(outputs: list[m.Output]) -> int:
    return max(
        (i + 1 for i, output in enumerate(outputs) if isinstance(output, m.Ruled)), default=0
    )


def _time_to_save(outputs: list[m.Output]) -> int:
    """A verdict's first sound does not wait for the disk."""
    for position, output in enumerate(outputs):
        if isinstance(output, m.Await) or getattr(output, "name", "") in _AFTER_THE_SAVE:
            return position
        if isinstance(output, m.Say):
            return position + 1
    return len(outputs)


def _dispatch(script: Script, message: m.Input) -> None:
    evening = script.evening
    leads = transitions.leads(evening.asking)
    match message:
        case m.Heard():
            replying.hear(script, message)
        case m.Pressed(text, player=player):
            replying.press(script, text, player)
        case m.Answered():
            secrets.answered(script, message)
        case m.Joined(name):
            phones.joined(script, name)
        case m.ThemeGiven():
            own_themes.from_phone(script, message)
        case m.Seated():
            phones.seated(script, message)
        case m.LinkIs() if not isinstance(evening.asking, questions.Shout | questions.Judging):
            asides.read_link(script, message)
        case m.UsualKey() if options := offers.options(evening):
            replying.hear(script, m.typed(options[0]))
        case m.Judged(judgement) if leads.judged:
            leads.judged(script, judgement)
        case m.Quiet() if leads.quiet and prompts.is_timed(evening):
            leads.quiet(script)
        case m.Quiet():
            _remind(script)
        case m.Trouble(fault):
            _trouble(script, fault)
        case m.Notice(keys):
            set_up.notify(script, keys)
            script.ask_again()


def _remind(script: Script) -> None:
    evening = script.evening
    if prompts.may_remind(evening):
        script.change(reminded=True, misses=0)
        if evening.asking.purpose == "ready":
            script.say("reminder")
        script.ask_again()
    elif evening.options.box and not isinstance(evening.asking, questions.Resting):
        set_up.leave(script)


def _trouble(script: Script, fault: str | None) -> None:
    """No team loses a card to a fault: a shout that it caught is taken again from "ready"."""
    evening, asking = script.evening, script.evening.asking
    on_phones = evening.options.page and fault == "no_microphone"
    if on_phones or (evening.fault == "no_microphone" and fault is None):
        script.change(options=replace(evening.options, listens=not on_phones))
    script.change(fault=None if fault in PASSING_FAULTS else fault)
    script.say("microphone_lost" if on_phones else f"fault_{fault or 'mended'}")
    if isinstance(asking, questions.Shout):
        shout.back_to_ready(script)
    elif isinstance(asking, questions.Judging | questions.JustWon):
        script.ask(asking.way_back)
    elif on_phones or not script.evening.fault:
        script.ask_again()
