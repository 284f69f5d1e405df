"""Replays, appeals, undo and skip. None of them may remove the gamble."""

from dataclasses import replace

from voicehost.dialogue import offers, questions
from voicehost.dialogue.answers import Outcome
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent, Test, open_table
from voicehost.dialogue.messages import Ruled
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import chain, family, score, verdicts
from voicehost.dialogue.steps.cards import follow_new_card, proceed
from voicehost.dialogue.steps.standings import say_who_decides
from voicehost.dialogue.understanding import Command
from voicehost.rules.actions import Illegal, Skip
from voicehost.rules.moves import apply
from voicehost.rules.verdicts import Verdict


def replay(script: Script, command: Command) -> None:
    """VAR: the last shout, or the last chain theme by theme (rule 15)."""
    answers = script.evening.replayable
    if command.number is not None and any(answer.step for answer in answers):
        answers = tuple(answer for answer in answers if answer.step == command.number)
    if not any(answer.recorded or answer.words for answer in answers):
        script.say("no_replay")
        return
    script.say("replay")
    for answer in answers:
        if answer.step:
            script.tell(answer.theme.text)
        script.outputs += verdicts.playback(answer, command.intent == "replay_slowly")
        if not answer.recorded:
            words = script.evening.wording.joined(answer.words)
            script.say("i_heard" if words else "heard_nothing", words=words)


def replay_for_ruling(script: Script, command: Command) -> None:
    replay(script, command)
    script.say("ruling_short", opponents=script.evening.listed(offers.who(script.evening)))


def appeal(script: Script, command: Command) -> None:
    record = script.evening.current
    if command.intent in ("replay", "replay_slowly"):
        replay(script, command)
        if not record.can_appeal:
            return
    if record.verdict is None:
        raise Illegal("nothing_to_appeal")
    if record.verdict.final:
        script.say("appeal_final")
    else:
        script.ask(questions.Appeal(script.interrupt()))


def appeal_ruled(script: Script, same: bool) -> None:
    evening, asking, last = script.evening, script.evening.asking, script.evening.current.verdict
    assert isinstance(asking, questions.Appeal) and last is not None
    record = evening.current.appeal(same)
    if same == last.same:
        script.keep(record)
        script.say("upheld")
        script.ask(asking.back)
        return
    before = last.before.game
    verdict: Verdict = "same" if same else "different"
    script.event("overturned", verdict=verdict)
    doubting = before.phase == "doubting"
    for answer in chain.doubted(evening, before) if doubting else evening.answered[-1:]:
        if answer.has_sound:
            script.outputs.append(Ruled(answer.theme_id, verdict, "table", overturned=True))
    outcome = Outcome(verdict, (), "table")
    if evening.last and evening.last.theme == before.theme.text:
        outcome = replace(evening.last.outcome, verdict=verdict, by="table")
    verdicts.show(script, before.theme.text, before.answering, outcome)
    script.change(open=None)
    script.keep(record)
    script.say(f"overturned_{verdict}", "match" if same else "miss")
    if evening.game.joker:
        script.say("joker_back")
    say_who_decides(script)
    verdicts.follow(script, before, outcome, "overturned")


def cheating(script: Script, _: Command) -> None:
    record, thinking = script.evening.record, isinstance(script.evening.asking, questions.Ready)
    script.say("cheating")
    if record and record.can_appeal and script.evening.asking.open_table:
        script.say("cheating_replay")
    if thinking:
        script.say("cheating_chatter")


def undo(script: Script, _: Command) -> None:
    evening, record = script.evening, script.evening.current
    owner = script.heard.player
    given = evening.answer.given if evening.open else ()
    kept = tuple(word for word in given if (word.player != owner if owner else word.by_phone))
    if kept != given and not record.just_corrected:
        script.note(replace(evening.answer, given=kept))
        script.say("answer_dropped")
    elif not record.past and record.can_appeal:
        script.say("undo_is_an_appeal")
    elif record.undo_is_free or not record.game.way.has_opponents:
        take_back(script)
    else:
        script.ask(questions.UndoConsent(script.interrupt()))


def take_back(script: Script) -> None:
    record = script.evening.current
    if not record.undo_is_free:
        script.change(open=None)
    if record.just_corrected:
        score.rescore(script, record.undo(), "undone")
        return
    script.keep(record.undo())
    family.reopen_game(script)
    script.say("undone")
    say_who_decides(script)
    proceed(script)


def skip(script: Script, _: Command) -> None:
    apply(script.game, Skip())  # refuses at once what could not be done after a yes
    if script.game.way.has_opponents:
        script.ask(questions.SkipConsent(script.interrupt()))
    else:
        replace_card(script)


def replace_card(script: Script) -> None:
    before = script.game
    script.play(Skip())
    script.say("skipped")
    follow_new_card(script, before)


def _contests(same: bool) -> Test:
    """ "We missed" is an appeal after a match, and "they matched" after a miss."""

    def contests(evening: Evening) -> bool:
        last = evening.current.verdict if open_table(evening) else None
        return last is not None and last.same != same

    return contests


def _can_undo(evening: Evening) -> bool:
    corrected = evening.record is not None and evening.record.just_corrected
    return open_table(evening) or (corrected and not evening.practice)


def _on_appeal(evening: Evening) -> bool:
    return isinstance(evening.asking, questions.Appeal)


def _needs_no_consent(evening: Evening) -> bool:
    return open_table(evening) and not evening.way.has_opponents


INTENTS = (
    Intent("undo", undo, _can_undo),
    Intent("skip", skip, open_table, final=_needs_no_consent),
    Intent("appeal", appeal, open_table, menu=""),
    Intent("counts", appeal, open_table, final=_on_appeal, eager=True),
    Intent("doesnt_count", appeal, open_table, final=_on_appeal, eager=True),
    Intent("matched", appeal, _contests(True), final=_on_appeal, small_talk=True),
    Intent("missed", appeal, _contests(False), final=_on_appeal, eager=True, small_talk=True),
    Intent("dispute", query=True, small_talk=True, lead_in=True),
    Intent("replay", appeal, open_table, number="optional", query=True),
    Intent("replay_slowly", appeal, open_table, number="optional", query=True),
    Intent("cheating", cheating),
)
