"""How much of whole evenings' talk is followed, aloud and typed.

lab/conversations holds model-written evenings, by writers who saw nothing of the project. Each
line is put to a game that stands at the question that the writer had in mind. Tune on `dev`; the
errors of `test` are never shown.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from copy import copy
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from voicehost import lang as language
from voicehost import meaning
from voicehost.dialogue import reading, replying
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.messages import Heard, Judged, Pressed, Quiet, Say, typed
from voicehost.dialogue.settings import House, Options, Settings
from voicehost.dialogue.understanding import Command, Miss
from voicehost.rules.cards import Card, Theme
from voicehost.rules.verdicts import Judgement, Transcript

FOLDER = Path(__file__).parents[1] / "lab" / "conversations"
# The intents that do what a line's writer meant, beside the one of that name.
FULFILS = {
    "yes": "counts matched ready",
    "no": "doesnt_count missed never_mind",
    "counts": "matched yes appeal",
    "doesnt_count": "missed no appeal",
    "rematch": "yes",
    "resume": "ready wake",
    "you_pick": "ready",
    "chatter": "cheating",
    "replay": "replay_slowly",
    "repeat": "repeat_theme",
    "repeat_theme": "repeat",
    "help": "explain tutorial",
    "explain": "help tutorial",
    "new_game": "new_players",
    "shuffle": "regroup change_teams",
    "spell": "spell_theme spell_word",
    "voice": "which_voices",
    "setting": "stake",
    "hear_me": "hello",
    "target": "longer_game shorter_game",
}
REQUESTS = ("obeyed", "checked", "part done", "asked again", "silence", "wrong check", "wrong")
TALK = ("talk obeyed", "talk checked", "talk answered")


Teams = tuple[tuple[str, ...], ...]


class Line(NamedTuple):
    teams: Teams
    moment: str
    wants: str
    text: str


def lines_of(split: str, lang: str) -> Iterator[Line]:
    for row in (FOLDER / f"{split}-{lang}.tsv").read_text(encoding="utf-8").splitlines():
        if row.startswith("#"):
            teams = tuple(tuple(team.split(",")) for team in row.split("\t")[1].split("/"))
        elif row:
            yield Line(teams, *row.split("\t"))


def at_its_moment(line: Line, lang: str, spoken: bool) -> Conversation:
    # Whoever leaves may have joined since the heading.
    named = {name for name in line.wants.split() if name.istitle() and "join" not in line.wants}
    more = sorted(named.difference(*line.teams))
    teams = tuple((*team, *more[at : at + 1]) for at, team in enumerate(line.teams))
    return copy(_played_until(line.moment, teams, lang, spoken))


@cache
def _played_until(moment: str, teams: Teams, lang: str, spoken: bool) -> Conversation:
    """With a card banked, so that there is a joker to play and a verdict to contest."""
    in_game = moment not in ("who_plays", "teams_ok")
    house = House(target=2 if moment == "game_over" else None, muerte=False)
    options = Options(lang, teams if in_game else None, house=house, tutorial=False, spoken=spoken)
    cards = [Card("sheep", 1, (Theme(f"Theme {n}"),)) for n in range(20)]
    table = Conversation(
        options, Settings(judge="table"), lambda _: cards, (), Random(0), classify=meaning.classify
    )
    table.start()
    usual, match = table.phrase_for, Judged(Judgement("same", 1.0, ("apple",)))
    against = f" {table.evening.wording.word('against')} ".join(
        map(table.evening.wording.joined, teams)
    )
    thinking = [usual("you_pick"), usual("ready"), match, usual("bank"), Quiet()]
    thinking += [
        usual("ready"),
        Judged(Judgement("different", 0.0)),
    ]
    steps = {
        "who_plays": [],
        "teams_ok": [typed(against)],
        "starter": [],
        "ready": thinking,
        "bank_or_risk": [*thinking, usual("ready"), match, Quiet()],
        "ruling": [*thinking, usual("ready"), Judged(Judgement("unsure", 0.5))],
        "consent": [*thinking, usual("skip")],
        "paused": [*thinking, usual("pause")],
        "game_over": [*thinking, usual("ready"), match],
    }
    for step in steps[moment]:
        table.hear(Pressed(step) if isinstance(step, str) else step)
    return table


def _does(command: Command, wanted: list[str], line: Line) -> bool:
    intent, *values = wanted
    if (intent, line.moment, command.intent) == ("quit", "game_over", "no"):
        return True
    if command.intent not in (intent, *FULFILS.get(intent, "").split()):
        return False
    numbers, names = [int(v) for v in values if v.isdigit()], [v for v in values if not v.isdigit()]
    number = command.number
    if intent == "target" and command.intent != intent:
        number = 7 + (number or 0) * (1 if command.intent == "longer_game" else -1)
    if intent.endswith("_points"):
        team = next(team for team in line.teams if names[0] in team)
        return [number or 1] == numbers and set(command.names) <= set(team)
    if intent == "join":
        return all(name in command.text for name in names) and command.text.count(",") < len(names)
    return (not numbers or [number] == numbers) and set(names) in (set(), set(command.names))


def outcome(line: Line, table: Conversation, heard: Heard) -> tuple[str, object]:
    before = table.evening
    found = reading.meaning(before, heard, meaning.classify)
    said = " ".join(output.text for output in table.hear(heard) if isinstance(output, Say))
    after = table.evening
    if isinstance(found, reading.AnAnswer):
        return "talk obeyed" if line.wants == "talk" else "wrong", "kept as an answer"
    commands = replying.in_order(before, [each for each in found if isinstance(each, Command)])
    checked = [replying.needs_check(before, c) or _only_asks(c, after) for c in commands]
    seated = after.roster != before.roster or after.asking.name == "missing_name"
    if line.wants == "talk":
        acted = (said and not all(checked)) or seated
        answered = "talk answered" if said and not heard.typed else "talk ignored"
        return "talk obeyed" if acted else "talk checked" if said and commands else answered, found
    if line.wants.startswith("names "):
        right = len(after.roster.present) == int(line.wants.split()[1])
        asks = after.asking.name == "missing_name"
        return "obeyed" if right else "wrong" if seated and not asks else "asked again", said
    wants = [each.split() for each in line.wants.split(" + ")]
    stray = [
        asks
        for c, asks in zip(commands, checked, strict=True)
        if not any(_does(c, w, line) for w in wants)
    ]
    if stray or (seated and not commands):
        return "wrong check" if stray and all(stray) else "wrong", found
    done = [any(_does(command, wanted, line) for command in commands) for wanted in wants]
    if all(done):
        return "checked" if any(
            replying.needs_check(before, c) for c in commands
        ) else "obeyed", found
    if line.wants == "cannot" and found[0] == Miss("cannot", getattr(found[0], "wanted", None)):
        return "obeyed", found
    return "part done" if any(done) else "asked again" if said else "silence", found


def _only_asks(command: Command, after: Evening) -> bool:
    """Its own step has put a question, and done nothing yet."""
    return after.asking.behind is not after.asking and command.intent not in ("yes", "no")


def row(name: str, outcomes: Counter[str]) -> str:
    requests = sum(outcomes[each] for each in REQUESTS)
    talk = outcomes.total() - requests
    cells = [name, str(requests), *(f"{outcomes[each] / requests:.1%}" for each in REQUESTS)]
    cells += [str(talk), *(f"{outcomes[each] / talk:.1%}" for each in TALK)]
    return "| " + " | ".join(cells) + " |"


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser("benchmark conversations", description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--errors", action="store_true", help="lists them, but not for test")
    args = parser.parse_args(argv)
    if args.errors and args.split == "test":
        parser.error("--errors needs --split dev: what is looked at is no longer a test")
    columns = ("", "requests", *REQUESTS, "talk", *TALK)
    rows = ["| " + " | ".join(columns) + " |", "|---" * len(columns) + "|"]
    for lang in language.languages():
        for spoken in (True,) if args.errors else (True, False):
            outcomes: Counter[str] = Counter()
            for line in lines_of(args.split, lang):
                heard = Heard((Transcript(line.text),), typed=not spoken, prompt_reply=spoken)
                result, found = outcome(line, at_its_moment(line, lang, spoken), heard)
                outcomes[result] += 1
                if args.errors and spoken and result not in ("obeyed", "checked", "talk ignored"):
                    print(f"{result}: {line.moment}, {line.wants}: {line.text} -> {_short(found)}")
            rows.append(row(f"{lang}, {'transcribed' if spoken else 'typed'}", outcomes))
    print(*rows, sep="\n")


def _short(found: object) -> str:
    if not isinstance(found, tuple):
        return str(found)
    values = ([getattr(each, name) for name in each.__slots__] for each in found)
    return " + ".join(
        " ".join(f"{v:.2f}" if isinstance(v, float) else str(v) for v in each if v)
        for each in values
    )
