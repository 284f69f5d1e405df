"""From "ready" until everybody's answer is in, by voice, by phone or both."""

from dataclasses import replace

from voicehost.dialogue import questions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent
from voicehost.dialogue.messages import Tone
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import cards, chain, ladder, verdicts
from voicehost.dialogue.understanding import Command
from voicehost.rules.verdicts import Judgement


def in_chain(evening: Evening) -> bool:
    return not evening.practice and evening.game.lightning


def go(script: Script, _: Command) -> None:
    evening = script.evening
    if in_chain(evening):
        cards.put_theme(script)
        script.change(last=None)
        script.read_theme(script.game.theme)
    elif 0 < len(unheard := _unheard(evening)) < len(evening.missing) and not all_in(evening):
        script.say("type_first", players=evening.listed(unheard))
    else:
        script.count()
    _await_answers(script)


def _await_answers(script: Script) -> None:
    """In a mixed team's chain the phones go first, so that nobody types what they have heard."""
    evening = script.evening
    phones_first = in_chain(evening) and 0 < len(_typists(evening)) < len(evening.missing)
    if all_in(evening):
        judge_words(script, [word.text for word in evening.secrets(evening.answer)])
    elif evening.options.spoken and (phones_first or _unheard(evening)):
        script.ask(questions.Typing(), in_words=False)
    else:
        if in_chain(evening):
            script.outputs.append(Tone("lightning"))
        script.ask(questions.Shout(_ready(evening)))


def _ready(evening: Evening) -> questions.Asked:
    return questions.PracticeReady() if evening.practice else questions.Ready()


def _unheard(evening: Evening) -> list[str]:
    return [player for player in evening.missing if not evening.is_heard(player)]


def _typists(evening: Evening) -> set[str]:
    """Those whose word is expected from a phone, since their last one came that way."""
    return set(evening.missing) & evening.typists & evening.phones


def all_in(evening: Evening) -> bool:
    return len(evening.secrets(evening.answer)) == len(evening.answering)


def word_arrived(script: Script) -> None:
    """A secret answer has come after the count."""
    evening, asking = script.evening, script.evening.asking
    if isinstance(asking, questions.Turn) and evening.answer.of(asking.player):
        ladder.next_turn(script)
    elif isinstance(asking, questions.Shout | questions.Typing) and all_in(evening):
        _await_answers(script)
    elif not isinstance(asking, questions.Typing) or _unheard(evening):
        pass
    elif not evening.by_ear:
        if not in_chain(evening):
            script.count()
        _await_answers(script)
    elif in_chain(evening):
        on_phones = set(evening.missing) & evening.phones
        if not (on_phones if evening.answer.recounted else _typists(evening)):
            _await_answers(script)


def judge_words(script: Script, words: list[str]) -> None:
    evening = script.evening
    _taken(script, verdicts.judge_typed(evening, evening.answer.theme, words), recorded=False)


def judged(script: Script, shout: Judgement) -> None:
    """The microphone's account of the shout."""
    evening, answer = script.evening, script.evening.answer
    judgement = shout if shout.owned_up else verdicts.with_secrets(evening, answer, shout)
    if _may_be_typing(evening, judgement):
        script.note(replace(answer, recounted=True))
        script.ask(questions.Typing())
        return
    if judgement.verdict != "silent":
        voices = {player for player in evening.answering if not answer.of(player)}
        script.change(typists=evening.typists - voices)
    _taken(script, judgement, recorded=True)


def _may_be_typing(evening: Evening, judgement: Judgement) -> bool:
    secrets = evening.secrets(evening.answer)
    unseated = evening.options.page and any(word.player is None for word in secrets)
    at_the_keys = evening.phones - (evening.microphones - evening.typists)
    if judgement.owned_up or not (unseated or set(evening.missing) & at_the_keys):
        return False
    # They may have gone back to shouting, but the room's noise must not cost them a card.
    if _typists(evening) == set(evening.missing):
        return judgement.verdict != "same"
    if judgement.verdict == "unsure":
        return bool(secrets) and in_chain(evening) and len(judgement.heard) == len(secrets)
    # A first silence on a sheep card gets its recount: most people with a phone still shout.
    first_silence = not (secrets or in_chain(evening) or evening.answer.recounted)
    return judgement.verdict == "silent" and not first_silence


def _taken(script: Script, judgement: Judgement, recorded: bool) -> None:
    evening = script.evening
    if in_chain(evening):
        if chain.judged(script, judgement, recorded):
            go(script, Command("ready"))
    elif judgement.verdict == "silent" and not evening.answer.recounted:
        script.note(replace(evening.answer, recounted=True))
        script.say("recount")
        go(script, Command("ready"))
    else:
        ladder.shouted(script, judgement, recorded)


def typing_is_over(script: Script) -> None:
    """Whoever did not type may have put their phone down."""
    evening, answer = script.evening, script.evening.answer
    script.change(typists=evening.typists - set(evening.missing))
    if answer.recounted:
        judge_words(script, [word.text for word in evening.secrets(answer)])
    else:
        script.note(replace(answer, recounted=True))
        script.say("aloud_then")
        go(script, Command("ready"))


def cancel(script: Script, _: Command) -> None:
    if in_chain(script.evening):
        script.ask(questions.Paused(script.interrupt()))
    else:
        script.say("count_cancelled")
        back_to_ready(script)


def back_to_ready(script: Script) -> None:
    script.say("say_ready")
    script.ask(_ready(script.evening), in_words=False)


def we_missed(script: Script, command: Command) -> None:
    if in_chain(script.evening):
        chain.judged(script, Judgement("different", 0.0, owned_up=True), recorded=False)
    else:
        ladder.we_missed(script, command)


def _reveals_a_theme(evening: Evening) -> bool:
    """ "Wait" can stop a count, but not unsay a lightning theme."""
    return isinstance(evening.asking, questions.Ready) and evening.game.lightning


INTENTS = (Intent("ready", final=_reveals_a_theme, eager=True, last=True),)
