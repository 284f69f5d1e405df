"""The table's own themes: adding, listing and removing them. `extra_themes` deals them."""

import re
from dataclasses import replace

from rapidfuzz import fuzz, process

from voicehost.dialogue import questions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent, always
from voicehost.dialogue.messages import Heard, ThemeGiven
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import dealing
from voicehost.dialogue.themes import LONGEST, MOST, OwnTheme
from voicehost.dialogue.understanding import Command, words_of
from voicehost.dialogue.wording import capitalised, quoted
from voicehost.rules.cards import CHEEKY, OWN, Theme

MOST_READ_OUT = 8
# How alike, out of 100, words must be to the theme that they ask to remove.
LIKENESS = 85


def _tidy(text: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    quoted = re.fullmatch(r'["“«] ?([^"“”«»]*?) ?["”»]\.?', text)
    return quoted[1] if quoted else text


def _problem(script: Script, text: str) -> str | None:
    """The line that says why this cannot be added."""
    evening, words = script.evening, words_of(text)
    if not words:
        return "theme_empty"
    if len(text) > LONGEST:
        return "theme_too_long"
    if any(words_of(each.theme.text) == words for each in _own(evening)):
        return "theme_repeated"
    if len(evening.themes.own) >= MOST:
        return "themes_full"
    cards = script.supplies.cards_for(evening.lang)
    in_deck = any(words_of(theme.text) == words for card in cards for theme in card.themes)
    return "theme_in_deck" if in_deck else None


def _add(script: Script, text: str, author: str | None) -> Theme:
    evening, house = script.evening, script.evening.house
    # The history holds this key and not the words, which "forget us" can then erase for good.
    theme = replace(script.supplies.theme_from(text), key=f"own-{evening.run}-{script.new_id()}")
    own = OwnTheme(theme, evening.lang, author, cheeky=dealing.is_dealt(evening, CHEEKY))
    script.change(
        themes=replace(evening.themes, own=(*evening.themes.own, own)),
        house=replace(house, packs_left_out=dealing.less(house.packs_left_out, [OWN])),
    )
    return theme


def _added(evening: Evening) -> str:
    """A lone player's partner, the host's sheep, needs a list of answers to pick from."""
    return "theme_kept" if len(evening.roster.present) == 1 else "theme_added"


def _own(evening: Evening) -> list[OwnTheme]:
    return [each for each in evening.themes.own if each.lang == evening.lang]


def _speaker(evening: Evening, heard: Heard) -> str | None:
    roster = evening.roster
    at_microphone = (p for p in roster.present if roster[p].microphone == heard.microphone)
    return heard.player or (None if heard.microphone is None else next(at_microphone, None))


def add(script: Script, command: Command) -> None:
    heard, back, text = script.heard, script.interrupt(), _tidy(command.text)
    if not heard.typed:
        text = re.sub(r"(?<!\.)\.$", "", capitalised(text))
    if problem := _problem(script, text):
        script.say(problem, most=LONGEST)
        return
    theme = _add(script, text, _speaker(script.evening, heard))
    if heard.typed:
        script.say(_added(script.evening))
    else:
        script.ask(questions.ThemeRight(back, theme))


def ask_for_one(script: Script, _: Command) -> None:
    script.ask(questions.NewTheme(script.interrupt()))


def dictated(script: Script, heard: Heard) -> bool:
    script.ask(script.interrupt(), in_words=heard.typed)
    add(script, Command("add_theme", text=heard.text))
    return True


def from_phone(script: Script, message: ThemeGiven) -> None:
    """Only that phone is answered."""
    text = _tidy(message.text)
    problem = _problem(script, text)
    if not problem:
        _add(script, text, message.player or "")
    script.refused = problem is not None
    script.reply = script.evening.wording.line(problem or _added(script.evening), most=LONGEST)


def heard_right(script: Script, _: Command) -> None:
    script.say(_added(script.evening))
    script.ask(script.interrupt())


def heard_wrong(script: Script, command: Command) -> None:
    asking = script.asked(questions.ThemeRight)
    _discard(script, asking.theme)
    script.say("theme_removed")
    script.ask(questions.NewTheme(asking.back) if command.intent == "no" else asking.back)


def _discard(script: Script, theme: Theme) -> None:
    themes = script.evening.themes
    gone = [each for each in themes.own if each.theme.identity == theme.identity]
    script.change(themes=themes.without(gone))


def remove(script: Script, command: Command) -> None:
    """The one that is named, or else the last that was added: from a phone, by its own player."""
    own, player = _own(script.evening), script.heard.player
    if player and not command.text:
        own = [e for e in own if e.author == player] or [e for e in own if not e.author]
    themes = {each.theme.text: each.theme for each in own}
    text = next(reversed(themes), None)
    if command.text:
        best = process.extractOne(
            command.text,
            list(themes),
            scorer=fuzz.ratio,
            processor=lambda each: " ".join(words_of(each)),
            score_cutoff=LIKENESS,
        )
        text = best[0] if best else None
    if text is None:
        script.say("no_such_theme" if themes else "no_themes")
    elif command.text and script.pressed and not script.checked:
        script.ask(questions.Check(script.interrupt(), command))  # a finger slips
    else:
        _discard(script, themes[text])
        key = "theme_removed_named" if command.text else "theme_removed"
        script.say(key, theme=quoted(themes[text]))


def secret(evening: Evening) -> list[OwnTheme]:
    """Those that came from a screen or a known player, until they are played."""
    heard = set(evening.themes_heard)
    return [e for e in _own(evening) if e.author is not None and e.theme.identity not in heard]


def public(evening: Evening) -> list[Theme]:
    hidden, child = set(secret(evening)), dealing.child_present(evening)
    return [e.theme for e in _own(evening) if e not in hidden and not (e.cheeky and child)]


def read_out(script: Script, _: Command) -> None:
    evening = script.evening
    if not (own := _own(evening)):
        script.say("no_themes")
        return
    told, hidden = public(evening), secret(evening)
    script.say("themes_count", themes=evening.wording.amount("themes", len(own)))
    for theme in told[-MOST_READ_OUT:]:
        script.tell(theme.text)
    if hidden:
        script.say("themes_secret", n=len(hidden))
    if len(told) > MOST_READ_OUT:
        script.say("themes_more")


INTENTS = (
    Intent("add_theme", add, text="free", query=True),
    Intent("new_theme", ask_for_one),
    Intent("remove_theme", remove, text="free", query=True),
    Intent("remove_last_theme", remove, final=always, menu="own_themes"),
    Intent("list_themes", read_out, query=True, menu=""),
)
