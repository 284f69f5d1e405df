"""What can be said at any moment, at no cost to the game."""

from collections.abc import Callable

from voicehost import lang as language
from voicehost.dialogue import evening, lineups, takeback, tutorial
from voicehost.dialogue.adjustments import ADJUSTMENTS
from voicehost.dialogue.commands import Command, words_of
from voicehost.dialogue.desk import Desk, Handler, Prompt
from voicehost.dialogue.standings import say_score, say_stake, say_teams, say_turn
from voicehost.rules.actions import Joker, Skip
from voicehost.rules.moves import is_legal

Aside = Callable[[Desk, Command], None]


def _repeat(desk: Desk, _: Command) -> None:
    prompt = desk.prompt
    if prompt.purpose in ("chorus", "turn") and desk.theme_announced:
        desk.tell(desk.theme_announced.text, vital=True)
    prompt.again()


def _repeat_theme(desk: Desk, command: Command) -> None:
    if desk.view.theme and desk.theme_announced and desk.prompt.purpose != "theme":
        desk.tell(desk.theme_announced.text, vital=True)
    else:
        _repeat(desk, command)


def _wait(desk: Desk, command: Command) -> None:
    if desk.prompt.beat or desk.prompt.step_back:
        _pause(desk, command)
    else:
        desk.say("waiting")


def _help(desk: Desk, _: Command) -> None:
    prompt = desk.prompt
    if prompt.purpose in ("chorus", "turn"):
        desk.say(
            "help_answer" if desk.options.spoken or prompt.purpose == "turn" else "typed_shout",
            players=desk.names(prompt.players),
        )
    options = desk.offered() + timely_phrases(desk)
    if options:
        desk.say("options", options=desk.wording.joined(options, "or"))
    desk.say("help")


def _explain(desk: Desk, command: Command) -> None:
    said = set(words_of(command.text))
    topics: dict[str, list[str]] = desk.wording.data["topics"]
    topic = next((t for t, cues in topics.items() if said & set(words_of(" ".join(cues)))), None)
    if topic is None:
        if not command.text:
            tutorial.summarise(desk)
        desk.say("topics")
    elif topic == "sounds":
        tutorial.teach_sounds(desk)
    elif topic == "rules":
        tutorial.summarise(desk)
        desk.say("topics")
    else:
        desk.say(f"explain_{topic}")


def _teams(desk: Desk, _: Command) -> None:
    if desk.lineup:
        say_teams(desk)
    else:
        desk.say("no_game")


def _pause(desk: Desk, _: Command) -> None:
    interrupted = desk.prompt

    def resume(_: Command) -> None:
        desk.say("carry_on")
        desk.back_to(interrupted)

    choices: dict[str, Handler] = dict.fromkeys(("resume", "ready", "wake"), resume)
    choices |= dict.fromkeys(("pause", "wait"), lambda _: desk.say("paused"))
    desk.put(Prompt("other", choices, ("resume",), again=lambda: desk.say("paused"), paused=True))


def _quit(desk: Desk, _: Command) -> None:
    desk.confirm(lambda: desk.say("quit_confirm"), lambda: evening.leave(desk), also="quit")


def _new_game(desk: Desk, _: Command) -> None:
    if desk.record is None:
        evening.set_up(desk)
    else:
        desk.confirm(lambda: desk.say("new_game_confirm"), lambda: evening.set_up(desk))


def _tutorial(desk: Desk, _: Command) -> None:
    interrupted = desk.prompt
    tutorial.summarise(desk)
    tutorial.practise(desk, lambda: desk.back_to(interrupted))


def _in_game(tell: Callable[[Desk], None]) -> Aside:
    return lambda desk, _: tell(desk) if desk.record else desk.say("no_game")


ANYTIME: dict[str, Aside] = {
    "repeat": _repeat,
    "repeat_theme": _repeat_theme,
    "score": _in_game(say_score),
    "whose_turn": _in_game(say_turn),
    "stake": _in_game(say_stake),
    "teams": _teams,
    "help": _help,
    "settings": lambda desk, _: desk.say("settings"),
    "sounds": lambda desk, _: tutorial.teach_sounds(desk),
    "tutorial": _tutorial,
    "explain": _explain,
    "wait": _wait,
    "pause": _pause,
    "quit": _quit,
    "new_game": _new_game,
    "rename": lineups.rename,
    "change_teams": lineups.change_teams,
    "join": lineups.join,
    "leave": lineups.leave,
    "swap": lineups.swap,
    **ADJUSTMENTS,
    **{f"language_{lang}": evening.switch_language for lang in language.languages()},
}

OPEN_TABLE: dict[str, Aside] = {
    "undo": takeback.undo,
    "skip": takeback.skip,
    **dict.fromkeys(("counts", "doesnt_count", "replay", "replay_slowly"), takeback.appeal),
}


def available(desk: Desk) -> dict[str, Aside]:
    if desk.prompt.resting:
        return {}
    if not desk.prompt.open_table:
        return ANYTIME
    last = desk.current.verdict
    confessed = {"missed": takeback.appeal} if last and last.same else {}
    return {**OPEN_TABLE, **confessed, **ANYTIME}


def timely_phrases(desk: Desk) -> tuple[str, ...]:
    """Beside the options, what is worth a button or a mention at this very moment."""
    prompt = desk.prompt
    intents = [i for i in ("missed", "ask_us", "replay") if i in prompt.choices]
    if prompt.purpose == "ruling":
        intents = ["replay"]
    if prompt.open_table:
        record = desk.current
        if "joker" in prompt.choices and is_legal(record.game, Joker()):
            intents.append("joker")
        if "chatter" in prompt.choices:
            intents.append("chatter")
        if record.can_appeal:
            intents.append("replay")
        if record.past:
            intents.append("undo")
        if is_legal(record.game, Skip()):
            intents.append("skip")
    return tuple(map(desk.phrases.usual, intents))
