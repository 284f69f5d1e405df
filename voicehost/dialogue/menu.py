"""The page's menu: a control for each setting, pack and topic, from the intents' records."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from voicehost import lang as language
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intents import INTENTS
from voicehost.dialogue.steps import by_ear, choosing, clock, download, own_themes
from voicehost.dialogue.understanding import Command, phrasebook
from voicehost.dialogue.view import Button

_MINUTES = (10, 15, 30)
_SERIES = (3, 5)
# The latest. Older ones move up as these are removed.
_MOST_OWN_THEMES = 20


def buttons(evening: Evening) -> tuple[Button, ...]:
    closed = _closed(evening)
    plain = (
        Button(intent.name, evening.phrases.usual(intent.name), group, intent.in_force(evening))
        for intent in INTENTS.values()
        if (group := intent.menu) is not None
    )
    return tuple(
        button
        for button in (*plain, *_filled_in(evening))
        if INTENTS[button.intent].when(evening) and closed.isdisjoint((button.intent, button.group))
    )


def values(evening: Evening) -> dict[str, str]:
    """By group, where no button shows the setting in force."""
    stepped = ("target", "speed", "volume", "time", "voice")
    found = {group: by_ear.value_of(evening, group) for group in stepped}
    if minutes := clock.minutes_left(evening):
        found["clock"] = evening.wording.amount("minutes", minutes)
    if evening.options.download_offer_bytes:
        found["download"] = evening.wording.line("download_size", size=download.size(evening))
    return found


def _closed(evening: Evening) -> set[str]:
    """Intents, and whole groups of them, that would do nothing now."""
    closed = {"link"} if not evening.options.page else set()
    if not (evening.record and evening.record.can_appeal):
        closed.add("appeal")
    if evening.under_way:
        closed.add("language")
    if evening.now is None:
        closed.add("clock")
    if clock.minutes_left(evening) is None:
        closed.update(("time_left", "clock_off"))
    if not evening.themes.banned:
        closed.add("unban_themes")
    if not own_themes.secret(evening):
        closed.add("remove_last_theme")
    if not evening.options.download_offer_bytes:
        closed.add("download")
    if not evening.roster.teams:
        closed.update(("teams", "new_game", "series"))
    if len(evening.options.voices(evening.lang)) < 2:
        closed.add("voice")
    if not evening.options.spoken:
        closed.update(("sounds", "speed", "volume", "time", "articulation", "reminders"))
        closed.add("screen_reader")
    return closed


def _filled_in(evening: Evening) -> Iterator[Button]:
    """The commands that take a name, a number or a subject."""
    lang = evening.lang
    titles = language.read(lang, "page")["topics"]
    for topic, (cue, *_) in evening.wording.data["topics"].items():
        title = titles.get(topic, cue)
        yield _button(lang, Command("explain", text=cue), "explain", label=title)
    for pack in choosing.switches(evening):
        yield Button("pack_on", pack.toggle, "packs", pack.on, pack.label, switch=True)
        if pack.only:
            yield Button("pack", pack.only, "one_pack", label=pack.label)
    for theme in own_themes.public(evening)[-_MOST_OWN_THEMES:]:
        command = Command("remove_theme", text=theme.text)
        yield _button(lang, command, "own_themes", label=theme.text)
    for minutes in _MINUTES:
        yield _button(lang, Command("time_limit", minutes), "clock")
    best_of = evening.story.series.best_of if evening.story.series else 0
    for games in _SERIES:
        yield _button(lang, Command("series", games), "series", games == best_of)
    yield _button(lang, Command("leave"), "you")
    yield from _corrections(evening) if evening.record else ()
    for player in (evening.roster[id] for id in evening.roster.present):
        command = Command("level_adult" if player.child else "level_child", names=(player.name,))
        yield _button(lang, command, "children", player.child, player.name, switch=True)


def _corrections(evening: Evening) -> Iterator[Button]:
    commands = [Command("", 1, (evening.name(team[0]),)) for team in evening.game.lineup]
    commands.append(Command("", 1, text=evening.wording.word("wolf")))
    for row, command in zip(evening.standings, commands, strict=False):
        for intent, sign in (("add_points", "+"), ("take_points", "−")):
            label = f"{row.nickname or row.name} {sign}1"
            yield _button(evening.lang, replace(command, intent=intent), "score", label=label)


@cache
def _button(
    lang: str, command: Command, group: str, on: bool = False, label: str = "", switch: bool = False
) -> Button:
    return Button(command.intent, phrasebook(lang).phrase(command), group, on, label, switch)
