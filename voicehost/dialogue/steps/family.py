"""Remembering those who play here, and forgetting them when they ask."""

from dataclasses import replace
from itertools import groupby

from voicehost.dialogue import questions
from voicehost.dialogue.answers import Answer, Outcome
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.family import Family, PastGame, Regular, Showing
from voicehost.dialogue.intent import Intent
from voicehost.dialogue.messages import Forget
from voicehost.dialogue.roster import Roster
from voicehost.dialogue.script import Script
from voicehost.dialogue.themes import Themes
from voicehost.dialogue.understanding import Command
from voicehost.text.matching import same_answer

# How sure the ear must have been of a word in a speaker turn, for it to be learnt.
SURE = 0.9
SHORTEST_STREAK = 3


def _remember(script: Script, family: Family) -> None:
    if not script.evening.forgetting:
        script.change(family=family)


def last_flock(evening: Evening) -> Roster:
    flock = evening.family.flock
    roster = evening.roster.in_named_teams(tuple(tuple(p.name for p in team) for team in flock))
    for player, regular in zip(roster.present, (p for team in flock for p in team), strict=True):
        roster = roster.changed(player, child=regular.child, teenager=regular.teenager)
    return roster


def note_flock(script: Script) -> None:
    """Whoever is playing now is offered back next time."""
    roster = script.evening.roster
    if script.evening.under_way:
        regulars = {p.id: Regular(p.name, p.child, p.teenager) for p in roster.players}
        flock = tuple(tuple(regulars[player] for player in team) for team in roster.teams)
        _remember(script, replace(script.evening.family, flock=flock))


def note_game(script: Script) -> None:
    evening, game = script.evening, script.game

    def longest_streak(player: str) -> int:
        own = (each.same for each in evening.story.attempts if player in each.answering)
        return max((len(list(run)) for same, run in groupby(own) if same), default=0)

    showings = tuple(
        Showing(evening.name(player), player in game.winners, score, longest_streak(player))
        for team, score in zip(game.lineup, game.scores, strict=True)
        for player in team
    )
    past = PastGame(game.way.name, showings, usual=game.house.target is None)
    _remember(script, evening.family.with_game(past))


def reopen_game(script: Script) -> None:
    """If it had ended, its result leaves the family's records and the series."""
    if script.evening.story.result:
        _remember(script, script.evening.family.without_last_game())
        script.change(story=replace(script.evening.story, result=None))


def note_name(script: Script, old: str, new: str) -> None:
    """Only a nickname hands its records on: another name may be someone else's taking the seat."""
    if old in script.evening.wording.data["nicknames"]:
        _remember(script, script.evening.family.renamed(old, new))


def learn(script: Script, answer: Answer, outcome: Outcome) -> None:
    """What was typed; and a word that was heard surely, once the table says that all said it."""
    evening = script.evening
    if evening.practice:
        return
    words = [word.text for word in answer.given if word.typed and word.player in evening.answering]
    words += [word.text for word in evening.secrets(answer) if word.player is None]
    if not answer.has_sound:
        words += outcome.heard
    elif outcome.by == "table" and outcome.verdict == "same" and answer.words:
        first, *others = answer.words
        sure = not answer.order or any(word.confidence >= SURE for word in answer.given)
        if sure and all(same_answer(first, other, evening.lang) for other in others):
            words.append(first)
    _remember(script, evening.family.with_answers(answer.theme, words, evening.lang))


def _regulars(evening: Evening) -> tuple[str, ...]:
    """Those who are here, or until that is known, those who were last time."""
    here = evening.names(evening.roster.present)
    return here or tuple(player.name for team in evening.family.flock for player in team)


def welcome_back(script: Script) -> None:
    evening = script.evening
    script.say("welcome_back", "bleat")
    wins = {name: evening.family.records(name).wins for name in _regulars(evening)}
    best = [name for name, count in wins.items() if count == max(wins.values())]
    if len(best) < len(wins):
        count = evening.wording.amount("wins", wins[best[0]])
        script.say("most_wins", players=evening.wording.joined(best), wins=count)
    if children := evening.roster.children:
        script.say("children_again", players=evening.listed(children))


def say_records(script: Script, _: Command) -> None:
    wording, family = script.evening.wording, script.evening.family
    records = {name: family.records(name) for name in _regulars(script.evening)}
    records = {name: own for name, own in records.items() if own.games}
    if not records:
        script.say("no_records")
        return

    def tally(name: str) -> tuple[int, int]:
        return records[name].wins, records[name].games

    for (wins, games), names in groupby(sorted(records, key=tally, reverse=True), key=tally):
        counts = {"wins": wording.amount("wins", wins), "games": wording.amount("games", games)}
        script.say("record_of_wins", players=wording.joined(names), **counts)
    if (longest := max(own.streak for own in records.values())) >= SHORTEST_STREAK:
        holders = (name for name, own in records.items() if own.streak == longest)
        script.say("record_streak", players=wording.joined(holders), n=longest)
    for name, own in records.items():
        if own.alone:
            script.say("record_alone", player=name, points=wording.amount("points", own.alone))


def offer_to_forget(script: Script, _: Command) -> None:
    script.ask(questions.ForgetUs(script.interrupt()))


def forget(script: Script, _: Command) -> None:
    """An unfinished game keeps its save, names and all, until it ends."""
    evening, asking = script.evening, script.asked(questions.ForgetUs)
    saved = evening.save
    unfinished = saved is not None and saved.record.game.phase != "over"
    kept = replace(evening.kept, forgetting=True) if unfinished and evening.kept else None
    script.change(family=Family(), themes=Themes(), forgetting=True, kept=kept)
    if kept and not evening.record:
        script.outputs.append(kept)
    script.outputs.append(Forget(game_too=not unfinished, asked=True))
    offered = isinstance(asking.back, questions.SameFlock)
    script.ask(questions.HeadCount() if offered else asking.back, in_words=False)


def say_forgotten(script: Script) -> None:
    """Only once the files are known to be gone."""
    script.event("forgotten")
    script.say("forgotten")
    if (saved := script.evening.save) and saved.record.game.phase != "over":
        script.say("game_still_kept")


INTENTS = (
    Intent("records", say_records, query=True, menu=""),
    Intent("forget_us", offer_to_forget, menu=""),
)
