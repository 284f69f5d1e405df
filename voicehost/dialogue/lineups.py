"""Names and teams as players give them, at set-up or in the middle of a game."""

import re
from dataclasses import replace

from voicehost.dialogue.commands import Command, find_player
from voicehost.dialogue.desk import Desk, Prompt
from voicehost.dialogue.messages import Heard
from voicehost.dialogue.standings import say_teams, teams_in_words
from voicehost.dialogue.turn import proceed
from voicehost.rules import teams
from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.moves import regrouped

LONGEST_NAME = 40


def tidy_name(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _spoken_name(text: str) -> str:
    name = tidy_name(text).strip(" .!?")[:LONGEST_NAME]
    return name[:1].upper() + name[1:]


def parse_lineup(desk: Desk, text: str, trusted: bool) -> Lineup | None:
    """ "Ana and Ben against Cleo and Dan" or, where `trusted`, a plain list of names."""
    separators = desk.wording.data["separators"]

    def parts(whole: str, marks: str, words: list[str]) -> list[str]:
        pieces = re.split(rf"[{marks}]|\b(?:{'|'.join(words)})\b", whole, flags=re.IGNORECASE)
        return [piece for piece in pieces if any(c.isalnum() for c in piece)]

    groups = [
        [_spoken_name(name) for name in parts(group, ",&", separators["players"])]
        for group in parts(text, "/", separators["teams"])
    ]
    names = [name for group in groups for name in group]
    if len(names) < 2 or any(len(name.split()) > 2 for name in names):
        return None
    if not desk.was_typed and any(desk.phrases.parse(name, ["yes", "no"]) for name in names):
        return None  # "Yeah, cool, love it"
    # A recogniser spells a known player's name as it likes.
    known = {name: find_player(name, desk.players) or name for name in names}
    if len(set(known.values())) < len(known):
        known = {name: name for name in names}
    if len(groups) > 1:
        return teams.checked(tuple(tuple(known[name] for name in group) for group in groups))
    return teams.split([known[name] for name in names]) if trusted else None


def _change(desk: Desk, lineup: Lineup) -> None:
    """Teams change between turns (rule 1): at once if this one has not begun."""
    if desk.record is None or desk.game.phase == "over":
        desk.lineup = lineup
        say_teams(desk)
        desk.prompt = replace(desk.prompt, options=_options_with(desk))
        desk.back_to(desk.prompt)
        return
    if (len(lineup[0]) == 1) != desk.game.three_players:
        raise Illegal("other_game")
    interrupted = desk.prompt

    def regroup() -> None:
        desk.next_lineup, desk.prompt = lineup, interrupted
        if desk.game.between_turns and interrupted.open_table:
            proceed(desk)
        else:
            desk.keep(desk.current)
            desk.say("teams_later")
            desk.back_to(interrupted)

    def question() -> None:
        desk.say("teams_confirm", teams=teams_in_words(desk, lineup))
        if lost:
            desk.say("teams_cost", worth=desk.worth(lost))
        desk.say("yes_or_no")

    # This cannot be undone, and talk can sound like it.
    lost = sum(desk.game.scores) - sum(regrouped(desk.game, lineup).scores)
    if lost or not desk.was_typed:
        desk.confirm(question, regroup)
    else:
        regroup()


def _options_with(desk: Desk) -> tuple[str, ...]:
    """The prompt's options, with today's players if it lists them."""
    prompt = desk.prompt
    if prompt.purpose == "starter":
        return (desk.phrases.usual("you_pick"), *desk.players)
    return prompt.options


def _planned(desk: Desk) -> Lineup:
    if not desk.lineup:
        raise Illegal("not_now")
    return desk.next_lineup or desk.lineup


def join(desk: Desk, command: Command) -> None:
    if len(command.text.split()) <= 2:
        beside = command.names[0] if command.names else None
        _change(desk, teams.joined(_planned(desk), _spoken_name(command.text), beside))


def leave(desk: Desk, command: Command) -> None:
    _change(desk, teams.without(_planned(desk), command.names[0]))


def swap(desk: Desk, command: Command) -> None:
    first, second = command.names
    _change(desk, teams.renamed(_planned(desk), {first: second, second: first}))


def change_teams(desk: Desk, _: Command) -> None:
    _planned(desk)
    interrupted = desk.prompt

    def given(heard: Heard) -> bool:
        lineup = parse_lineup(desk, heard.text, trusted=heard.typed)
        if lineup:
            desk.prompt = interrupted
            _change(desk, lineup)
        return lineup is not None

    def by_command(command: Command) -> None:
        desk.prompt = interrupted
        {"join": join, "leave": leave, "swap": swap}[command.intent](desk, command)

    choices = dict.fromkeys(("join", "leave", "swap"), by_command)
    cancel = dict.fromkeys(("never_mind", "no", "undo"), lambda _: desk.back_to(interrupted))
    desk.put(
        Prompt(
            "other",
            {**choices, **cancel},
            ("never_mind",),
            again=lambda: desk.say("which_teams"),
            free_text=given,
        )
    )


def rename(desk: Desk, command: Command) -> None:
    """ "Call me Sarah": one microphone cannot tell who spoke, so the host may have to ask."""
    _planned(desk)
    new, interrupted = _spoken_name(command.text), desk.prompt

    def rename_player(old: str) -> None:
        desk.lineup = teams.renamed(desk.lineup, {old: new})
        lineup = desk.lineup
        if desk.next_lineup:
            desk.next_lineup = teams.renamed(desk.next_lineup, {old: new})
        if old in desk.microphones:
            desk.microphones[new] = desk.microphones.pop(old)
        if desk.record and old in teams.everyone(desk.game.lineup):
            desk.keep(desk.record.rename(old, new))
        desk.lineup = lineup
        desk.say("renamed", old=old, new=new)
        players = tuple(new if player == old else player for player in interrupted.players)
        desk.prompt = interrupted
        desk.back_to(replace(interrupted, players=players, options=_options_with(desk)))

    if command.names:
        rename_player(command.names[0])
        return
    desk.put(
        Prompt(
            "other",
            {
                "player": lambda named: rename_player(named.names[0]),
                "never_mind": lambda _: desk.back_to(interrupted),
            },
            ("never_mind",),
            desk.players,
            again=lambda: desk.say("who_speaks", players=desk.wording.joined(desk.players, "or")),
        )
    )
