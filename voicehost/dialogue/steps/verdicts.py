"""Comparing words, and what follows a verdict: the event, the line, and the next question."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from voicehost.dialogue import questions, ways
from voicehost.dialogue.answers import Answer, Outcome, Pronounced
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.flourishes.story import MomentKind
from voicehost.dialogue.messages import Replay, Ruled
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import family
from voicehost.dialogue.steps.cards import chooses_unasked, proceed
from voicehost.dialogue.steps.moments import remark
from voicehost.dialogue.synonyms import are_synonyms
from voicehost.rules.actions import Settle
from voicehost.rules.cards import Theme
from voicehost.rules.game import Game
from voicehost.rules.verdicts import Judgement
from voicehost.text.matching import same_answer


def own_word(evening: Evening) -> tuple[str, ...]:
    if practice := evening.practice:
        return practice.answer.theme.answers[0] if len(practice.players) == 1 else ()
    return evening.game.sheep_answer


def alike(evening: Evening, theme: Theme, one: str, other: str) -> bool:
    plurals = evening.house.plurals_match
    return same_answer(one, other, evening.lang, plurals, theme=theme.text, spellings=theme.answers)


def is_listed(evening: Evening, theme: Theme, word: str) -> bool:
    return any(alike(evening, theme, word, answer[0]) for answer in theme.answers)


def agree(evening: Evening, theme: Theme, words: Sequence[str]) -> bool:
    """With one another, and with the host's own word if it has one."""
    own = own_word(evening)
    if own and not any(alike(evening, theme, words[0], spelling) for spelling in own):
        return False
    return all(alike(evening, theme, one, other) for one, other in combinations(words, 2))


def close_enough(evening: Evening, theme: Theme, words: Sequence[str]) -> bool:
    """Whether, by the house rule, these words that differ are worth the opponents' ruling."""
    words = (*words, *own_word(evening)[:1])
    if not (evening.house.close_enough and all(words)) or agree(evening, theme, words):
        return False
    return all(
        alike(evening, theme, one, other) or are_synonyms(one, other, evening.lang)
        for one, other in combinations(words, 2)
    )


def judge_typed(evening: Evening, theme: Theme, words: Sequence[str]) -> Judgement:
    if len(words) < len(evening.answering):
        return Judgement("unsure" if words else "silent", 0.5, tuple(words))
    same = agree(evening, theme, words)
    return Judgement("same" if same else "different", float(same), tuple(words))


def with_secrets(evening: Evening, answer: Answer, shout: Judgement) -> Judgement:
    """The verdict on a shout together with the words that were not in it."""
    typed = tuple(word.text for word in evening.secrets(answer))
    if not (typed or own_word(evening)) or shout.verdict == "silent":
        return shout
    voices = len(evening.answering) - len(typed)
    said = tuple(dict.fromkeys(word for word in shout.heard if word))
    heard = (*typed, *said)
    if voices > 1 and shout.verdict not in ("same", "unsure"):
        return replace(shout, heard=heard)
    if len(said) == 1 and (voices == 1 or shout.verdict == "same"):
        same = agree(evening, answer.theme, heard)
        return Judgement("same" if same else "different", float(same), heard)
    if typed and not agree(evening, answer.theme, typed):
        return Judgement("different", 0.0, typed)
    return Judgement("unsure", 0.5, heard)


def outcome_of(evening: Evening, answer: Answer, shout: Judgement) -> Outcome:
    secrets = evening.secrets(answer)
    named = tuple(word.player for word in secrets if word.player)
    all_theirs = tuple(word.text for word in secrets) == shout.heard and len(named) == len(secrets)
    return Outcome(shout.verdict, shout.heard, "chorus", named if all_theirs else ())


def report(script: Script, answer: Answer, outcome: Outcome) -> None:
    more: dict[str, object] = {"step": answer.step} if answer.step else {}
    if own := own_word(script.evening):
        more["sheep"] = own[0]
    if script.evening.practice:
        more["practice"] = True
    script.event(
        "verdict", verdict=outcome.verdict, heard=list(outcome.heard), by=outcome.by, **more
    )
    family.learn(script, answer, outcome)
    if answer.has_sound:
        script.outputs.append(Ruled(answer.theme_id, outcome.verdict, outcome.by))


def playback(answer: Answer, slow: bool = False) -> list[Replay]:
    return [Replay(answer.theme_id, slow)] if answer.recorded else []


def show(script: Script, theme: str, players: tuple[str, ...], outcome: Outcome) -> None:
    script.change(last=Pronounced(script.new_id(), theme, players, outcome))


def settle(script: Script, outcome: Outcome) -> None:
    """The verdict on a sheep card, or on a practice card."""
    evening, answer = script.evening, script.evening.answer
    judged_a_miss = outcome.verdict == "different" and outcome.by != "table"
    if judged_a_miss and outcome.heard and close_enough(evening, answer.theme, outcome.heard):
        script.ask(questions.CloseEnough())
        return
    report(script, answer, outcome)
    own, shown = "".join(own_word(evening)[:1]), outcome
    if own:
        said = outcome.heard[:1] or ("",)
        shown = replace(outcome, heard=(*said, own), speakers=(*evening.answering, ""))
    show(script, answer.theme.text, evening.answering, shown)
    if practice := evening.practice:
        _pronounce(script, outcome)
        if outcome.verdict == "same":
            script.say("practice_done")
            script.change(practice=None)
            script.ask(practice.back)
        else:
            script.say("practice_missed", own=own)
            script.ask(questions.PracticeAgain())
        return
    before = script.game
    script.change(answered=(answer,))
    script.play(Settle(outcome.verdict == "same"))
    _pronounce(script, outcome)
    follow(script, before, outcome, "match" if outcome.verdict == "same" else "miss")


def say_won(script: Script, key: str, word: str = "") -> None:
    """A team that is not asked to choose hears its stake, in place of its own word."""
    if not script.evening.practice and chooses_unasked(script):
        stake = script.worth(script.game.worth(script.game.at_stake))
        script.say(f"{key}_for", "match", worth=stake)
    else:
        script.say(f"{key}_on" if word else key, "match", word=word)


def _pronounce(script: Script, outcome: Outcome) -> None:
    """The verdict first, then what was heard."""
    words = [word for word in outcome.heard if word]
    if outcome.verdict == "same":
        say_won(script, "match", "".join(words[:1]) if outcome.by != "table" else "")
        return
    script.say("miss", "miss")
    if outcome.by == "table":
        return
    if script.evening.settings.full and words and len(words) == len(outcome.speakers):
        for player, word in zip(outcome.speakers, words, strict=True):
            script.say("player_said", player=script.evening.name(player), word=word)
    else:
        say_difference(script, words)


def say_heard(script: Script, words: Sequence[str]) -> None:
    if words:
        script.say("i_heard", words=script.evening.wording.joined(dict.fromkeys(words)))


def say_difference(script: Script, words: Sequence[str]) -> None:
    distinct = list(dict.fromkeys(word for word in words if word))
    if len(distinct) > 1:
        script.say("different_words", words=script.evening.wording.joined(distinct))
    else:
        script.say("i_heard_another" if distinct else "i_heard_several", word="".join(distinct))


def follow(script: Script, before: Game, outcome: Outcome, moment: MomentKind) -> None:
    """Says what a card's verdict cost or won, and moves on."""
    if moment == "overturned":
        family.reopen_game(script)
    ways.after_verdict(script, before, outcome)
    if outcome.verdict == "same" and script.game.phase == "over":
        script.say("cashed_for_you", "cash_in")
    elif outcome.verdict != "same" and outcome.by != "table" and script.evening.options.tutorial:
        script.hint("replay_hint")
    remark(script, moment, before, outcome)
    proceed(script)
