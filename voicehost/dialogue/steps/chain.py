"""The lightning chain (rule 11): nothing breaks the tempo but a sure failure."""

from dataclasses import replace

from voicehost.dialogue import questions
from voicehost.dialogue.answers import Answer, Outcome
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import verdicts
from voicehost.dialogue.steps.cards import chooses_unasked
from voicehost.dialogue.wording import quoted
from voicehost.rules.actions import Doubt, Settle
from voicehost.rules.game import Game
from voicehost.rules.verdicts import Judgement, Verdict, chain_doubts


def judged(script: Script, judgement: Judgement, recorded: bool) -> bool:
    """Rules on the theme in hand. Says whether the chain goes on."""
    evening, before = script.evening, script.game
    differs = judgement.verdict == "different" and judgement.heard
    if differs and verdicts.close_enough(evening, before.theme, judgement.heard):
        judgement = replace(judgement, verdict="unsure", p_same=0.0)
    answer = replace(evening.answer, shout=judgement, recorded=recorded)
    earlier = tuple(each for each in evening.answered if 0 < each.step < answer.step)
    script.change(answered=(*earlier, answer))
    outcome = verdicts.outcome_of(evening, answer, judgement)
    if judgement.owned_up:
        outcome = Outcome("different", (), "table")
    if outcome.verdict == "unsure":
        script.play(Doubt())
    elif outcome.verdict == "same":
        verdicts.report(script, answer, outcome)
        script.play(Settle(True))
    else:
        _fail(script, answer, outcome)
        return False
    if script.game.phase == "doubting":
        _weigh_doubts(script)
    elif script.game.phase != "answering":
        _win(script, before)
    else:
        return True
    return False


def _fail(script: Script, answer: Answer, outcome: Outcome) -> None:
    before = script.game
    verdicts.report(script, answer, outcome)
    verdicts.show(script, answer.theme.text, before.answering, outcome)
    script.play(Settle(False))
    script.say("chain_broken", "miss")
    script.say("chain_broke_on", theme=quoted(answer.theme))
    if outcome.verdict != "different":
        script.say(f"chain_{outcome.verdict}")
    elif outcome.by != "table":
        verdicts.say_difference(script, outcome.heard)
    verdicts.follow(script, before, outcome, "chain_broken")


def words_so_far(evening: Evening) -> tuple[str, ...]:
    """One for each theme of the chain in which one was made out."""
    return tuple(answer.words[0] for answer in evening.answered if answer.words)


def _win(script: Script, before: Game, by_table: bool = False) -> None:
    outcome = Outcome("same", words_so_far(script.evening), "table" if by_table else "chorus")
    verdicts.show(script, before.theme.text, before.answering, outcome)
    verdicts.say_won(script, "chain_won")
    if outcome.heard and not by_table and not chooses_unasked(script):
        script.say("chain_words", words=script.evening.wording.joined(outcome.heard))
    verdicts.follow(script, before, outcome, "chain_won")


def doubted(evening: Evening, game: Game) -> list[Answer]:
    """After a restart, only the themes are left of them."""
    known = {answer.step: answer for answer in evening.answered}
    return [known.get(i + 1, Answer(0, game.drawn.themes[i], i + 1)) for i in game.doubts]


def _weigh_doubts(script: Script) -> None:
    evening, before = script.evening, script.game
    shouts = [answer.shout for answer in evening.answered if answer.shout]
    # After a restart, the earlier shouts are gone and every doubt stands.
    whole = len(shouts) == len(before.drawn.themes)
    left = tuple(at for at in before.doubts if not whole or at in chain_doubts(shouts))
    for answer in doubted(evening, before):
        if answer.step - 1 not in left:
            verdicts.report(script, answer, Outcome("same", answer.words, "chorus"))
    if left:
        script.keep(replace(evening.current, game=replace(before, doubts=left)))
        script.ask(questions.ChainRuling())
    else:
        script.play(Settle(True))
        _win(script, before)


def put_ruling(script: Script, opponents: str) -> None:
    evening = script.evening
    doubts = doubted(evening, evening.game)
    if len(doubts) == 1:
        script.say("chain_one_doubt", theme=quoted(doubts[0].theme))
        verdicts.say_heard(script, doubts[0].words)
        script.say("ruling", opponents=opponents)
    else:
        script.say("chain_doubts")  # it is ready at once, and the words take a while to render
        verdicts.say_heard(script, words_so_far(evening))
        script.say("chain_ruling")


def ruled(script: Script, same: bool) -> None:
    before = script.game
    verdict: Verdict = "same" if same else "different"
    for answer in doubted(script.evening, before):
        verdicts.report(script, answer, Outcome(verdict, answer.words, "table"))
    script.play(Settle(same))
    if same:
        _win(script, before, by_table=True)
        return
    outcome = Outcome(verdict, words_so_far(script.evening), "table")
    verdicts.show(script, before.theme.text, before.answering, outcome)
    script.say("chain_broken", "miss")
    verdicts.follow(script, before, outcome, "chain_broken")
