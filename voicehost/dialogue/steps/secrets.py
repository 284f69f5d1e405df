"""Typed answers. They stay with their theme, unshown and unsaid until the shout."""

import re
from collections.abc import Iterable
from dataclasses import replace

from voicehost.dialogue import questions
from voicehost.dialogue.answers import Answer, Given, is_word
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.messages import Answered, Heard
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import ladder, shout, verdicts
from voicehost.dialogue.understanding import match_name
from voicehost.rules.actions import Illegal

_BUT_IN_THOUSANDS = re.compile(r"(?<!\d),|,(?!0\d\d)")
_BUT_IN_NUMBERS = re.compile(r"(?<!\d),|,(?!\d)")


def split_answers(evening: Evening, text: str, whole_shout: bool = False) -> list[str]:
    """ "3,4" is two answers, unless that makes too many, or may be one player's decimal.

    When one answer is awaited, the line is that answer, unless it is the whole shout over again.
    """
    decimal = evening.wording.word("decimal_mark") == "," and not whole_shout
    for comma in (_BUT_IN_THOUSANDS, _BUT_IN_NUMBERS)[decimal:]:
        words = [word.strip() for word in comma.split(text) if is_word(word)]
        if len(words) <= len(evening.answering):
            break
    awaited = len(evening.answering) - len(evening.secrets(evening.answer))
    if awaited == 1 and len(words) > 1:
        agreed = all(verdicts.alike(evening, evening.answer.theme, words[0], w) for w in words)
        return words if agreed and len(words) == len(evening.answering) else [text.strip()]
    return words


def signed(evening: Evening, text: str) -> tuple[str | None, str]:
    """The player of "Ana: banana", and the word. "10:30" has no player."""
    name, colon, word = text.partition(":")
    match = match_name(name, evening.names(evening.seated), evening.lang, typed=True)
    meant = match.player or (match.close[0] if len(match.close) == 1 else None)
    return (evening.roster.id_of(meant), word.strip()) if colon and meant else (None, text)


def answered(script: Script, message: Answered) -> None:
    if _keep(script, message.text.strip(), message.player, message.by_phone, on_a_screen=True):
        if message.player:
            script.change(typists=script.evening.typists | {message.player})
        shout.word_arrived(script)
    else:
        script.refused = True


def _keep_line(script: Script, heard: Heard) -> bool:
    return _keep(script, heard.text, heard.player, bool(heard.player), bool(heard.ticket))


def _spare(words: Iterable[Given | None]) -> None:
    if any(word and word.by_phone for word in words):
        raise Illegal("phones_word")


def _keep(script: Script, text: str, player: str | None, by_phone: bool, on_a_screen: bool) -> bool:
    evening, answer = script.evening, script.evening.answer
    if player is None:
        player, text = signed(evening, text)
    if player is not None:
        _spare([] if by_phone else [answer.of(player)])
        if player not in evening.answering or not _may_change(evening, player):
            return False
        has_word = is_word(text)
        answer = _without_place(evening, player)
        word = Given(player, text, by_phone=by_phone)
        script.note(answer.with_word(word) if has_word else answer.without(player))
        return has_word or not text
    words = [Given(None, word) for word in split_answers(evening, text)]
    if not 0 < len(words) <= len(evening.answering):
        return False
    if isinstance(evening.asking, questions.Turn):
        return len(words) == 1 and _keep(script, text, evening.asking.player, False, on_a_screen)
    # With every place taken, a word with no name corrects the latest.
    secrets = evening.secrets(answer)
    kept = secrets[: len(evening.answering) - len(words)]
    # Among phones, a screen has to say whose word it gives: anybody may be typing on it.
    _spare(secrets if on_a_screen else secrets[len(kept) :])
    if len(words) < len(evening.answering) and any(word.player for word in secrets[len(kept) :]):
        return False
    script.note(replace(answer, given=(*kept, *words)))
    return True


def _without_place(evening: Evening, player: str) -> Answer:
    """Words with no name are in the players' order, so once all are in, one of them is theirs."""
    answer = evening.answer
    unnamed = [word for word in evening.secrets(answer) if word.player is None]
    if player not in evening.missing or len(unnamed) < len(evening.missing):
        return answer
    own = unnamed[evening.missing.index(player)]
    return replace(answer, given=tuple(word for word in answer.given if word is not own))


def _may_change(evening: Evening, player: str) -> bool:
    """Until the count. After it, only while no teammate can have been heard, or when asked to."""
    asking = evening.asking
    if isinstance(asking, questions.Turn) and asking.player == player:
        return True
    if isinstance(asking.base, questions.Ready | questions.PracticeReady):
        return True
    unheard = isinstance(asking, questions.Typing) or not evening.options.spoken
    return not evening.answer.of(player) or (shout.in_chain(evening) and unheard)


def typed_ahead(script: Script, heard: Heard) -> None:
    """ "banana", "=banana" or "Ana: banana", before "ready"."""
    if not script.evening.answer_to:
        script.say("no_theme_yet")
    elif _keep_line(script, heard):
        script.say("answer_kept", "heard")
    elif shout.all_in(script.evening) and not signed(script.evening, heard.text)[0]:
        script.refused = True
        script.say("whose_answer", player=script.evening.name(script.evening.answering[0]))
    else:
        _say_who_answers(script)


def _say_who_answers(script: Script) -> None:
    script.refused = True
    script.say("typed_shout", players=script.evening.listed(script.evening.answering))


def typed_shout(script: Script, heard: Heard, one_of_several: bool) -> None:
    """A keyboard's line is the whole shout. A screen's may be one word, with more to come."""
    evening = script.evening
    words = split_answers(evening, heard.text, whole_shout=not one_of_several)
    places, kept = len(evening.answering), [word.text for word in evening.secrets(evening.answer)]
    if heard.player or signed(evening, heard.text)[0] or (one_of_several and len(words) == 1):
        script.refused = not _keep_line(script, heard)
        shout.word_arrived(script)
        if script.evening.question_id == evening.question_id and not evening.options.spoken:
            script.say("answers_awaited")
    elif len(words) == places:
        _spare(evening.answer.given)
        script.note(replace(evening.answer, given=()))
        shout.judge_words(script, words)
    elif len(kept) + len(words) <= places:
        _spare(evening.answer.given if heard.ticket else ())
        shout.judge_words(script, kept + words)
    else:
        _say_who_answers(script)


def typed_turn(script: Script, heard: Heard) -> None:
    if heard.player or signed(script.evening, heard.text)[0]:
        answered(script, Answered(heard.text, heard.player, by_phone=bool(heard.player)))
    else:
        ladder.take_turn(script, heard)
