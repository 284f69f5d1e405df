"""How a sheep card's answer is judged: the shout, then speaker turns, then the table."""

from dataclasses import replace

from voicehost.dialogue import questions
from voicehost.dialogue.answers import Given, Outcome, is_word
from voicehost.dialogue.messages import Heard
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import verdicts
from voicehost.dialogue.understanding import Command
from voicehost.rules.verdicts import Judgement, Verdict

TALK_WORDS = 3
# How sure the ear must be of a spoken word to set it against a typed one.
SURE_TO_MATCH, SURE_TO_DIFFER = 0.5, 0.9


def shouted(script: Script, judgement: Judgement, recorded: bool) -> None:
    if not script.evening.practice:
        # After a new shout, nothing earlier can be appealed, undone or replayed.
        script.change(record=script.evening.current.shouted(), answered=())
    evening = script.evening
    answer = replace(evening.answer, shout=judgement, recorded=recorded)
    script.note(answer)
    if judgement.owned_up:
        verdicts.settle(script, Outcome("different", (), "table"))
    elif judgement.verdict == "silent":
        to_the_table(script, "heard_nothing")
    elif judgement.verdict in ("same", "different") and evening.settings.judge != "turns":
        verdicts.settle(script, verdicts.outcome_of(evening, answer, judgement))
    elif evening.settings.judge == "table":
        to_the_table(script)
    else:
        script.ask(questions.Laughter())


def we_missed(script: Script, _: Command) -> None:
    verdicts.settle(script, Outcome("different", script.evening.answer.words, "table"))


def ask_us(script: Script, _: Command) -> None:
    script.remember(judge="table")
    script.say("ask_us")
    to_the_table(script)


def start_turns(script: Script) -> None:
    evening, players = script.evening, script.evening.answering
    first = evening.turn_rounds % len(players)
    script.change(turn_rounds=evening.turn_rounds + 1)
    script.note(replace(evening.answer, order=players[first:] + players[:first]))
    if len(script.evening.missing) > 1:
        script.say("turns")
    next_turn(script)


def next_turn(script: Script) -> None:
    evening, answer = script.evening, script.evening.answer
    if waiting := [player for player in answer.order if not answer.of(player)]:
        script.ask(questions.Turn(waiting[0]))
    elif verdicts.own_word(evening) or any(word.typed for word in answer.turns):
        turns_judged(script, _compare_texts(script))
    else:
        script.ask(questions.Judging(answer.given[-1].player or answer.order[-1]))


def take_turn(script: Script, heard: Heard) -> None:
    """A spoken turn with no word made out is still a turn: the judge has its sound."""
    asking = script.asked(questions.Turn)
    if heard.typed and not is_word(heard.text):
        turn_silent(script)
        return
    confidence = heard.readings[0].confidence if heard.readings else 0.0
    word = Given(asking.player, heard.text.strip(), heard.typed, confidence)
    script.note(script.evening.answer.with_word(word))
    next_turn(script)


def turn_silent(script: Script) -> None:
    asking = script.asked(questions.Turn)
    to_the_table(script, "turn_silent", script.evening.name(asking.player))


def _compare_texts(script: Script) -> Judgement:
    evening, theme, turns = script.evening, script.evening.answer.theme, script.evening.answer.turns
    words = tuple(turn.text for turn in turns)
    same = all(words) and verdicts.agree(evening, theme, words)
    echoing = tuple(
        slot
        for slot, word in enumerate(words)
        if any(verdicts.alike(evening, theme, word, e) for e in evening.wording.data["echoes"])
    )
    if echoing and not same:
        return Judgement("unsure", 0.5, words, wordless=echoing)
    needed = SURE_TO_MATCH if same else SURE_TO_DIFFER
    doubtful = tuple(i for i, turn in enumerate(turns) if not turn.text or turn.confidence < needed)
    verdict: Verdict = "unsure" if doubtful else "same" if same else "different"
    return Judgement(verdict, float(same), words, doubtful)


def turns_judged(script: Script, judgement: Judgement) -> None:
    answer, talk = script.evening.answer, _may_be_talk(script, judgement)
    for turn, word in zip(answer.turns, judgement.heard, strict=False):
        answer = answer.with_word(replace(turn, text=word))
    script.note(answer)
    order, asked_twice = answer.order, answer.asked_twice
    wordless = [order[slot] for slot in judgement.wordless if order[slot] not in asked_twice]
    if judgement.verdict == "different" and talk:
        _ask_twice(script, talk[0], "turn_again")
    elif judgement.verdict in ("same", "different"):
        verdicts.settle(script, Outcome(judgement.verdict, judgement.heard, "turns", order))
    elif judgement.contradicted:
        script.say("contradicted")
        script.outputs += verdicts.playback(answer)
        to_the_table(script)
    elif wordless:
        _ask_twice(script, wordless[0], "turn_word_please")
    elif judgement.doubtful and not asked_twice:
        _ask_twice(script, order[judgement.doubtful[0]], "turn_again")
    else:
        to_the_table(script)


def _ask_twice(script: Script, player: str, line: str) -> None:
    answer = script.evening.answer
    script.note(replace(answer, asked_twice=(*answer.asked_twice, player)))
    script.ask(questions.Turn(player, line))


def _may_be_talk(script: Script, judgement: Judgement) -> list[str]:
    """Turns that sound like someone else's remark: one microphone cannot tell who spoke."""
    evening, answer = script.evening, script.evening.answer
    return [
        turn.player
        for turn, word in zip(answer.turns, judgement.heard, strict=False)
        if turn.player and not turn.typed and turn.player not in answer.asked_twice
        if len((word or turn.text).split()) >= TALK_WORDS
        and not verdicts.is_listed(evening, answer.theme, word or turn.text)
    ]


def to_the_table(script: Script, line: str = "unsure", player: str = "") -> None:
    script.say(line, player=player)
    script.ask(questions.Ruling())


def ruled(script: Script, same: bool) -> None:
    verdict: Verdict = "same" if same else "different"
    verdicts.settle(script, Outcome(verdict, script.evening.answer.words, "table"))
