"""For a table with no screen: spelling, what was heard, a setting's value, and the voices."""

from voicehost.dialogue import ways
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent
from voicehost.dialogue.messages import UseVoice
from voicehost.dialogue.script import Script
from voicehost.dialogue.settings import VOLUMES_DB
from voicehost.dialogue.steps import adjustments, house
from voicehost.dialogue.steps.asides import theme_out
from voicehost.dialogue.understanding import Command, match_name, words_of
from voicehost.dialogue.understanding.blanks import cued
from voicehost.dialogue.understanding.words import word_spans

# A longer line is said back only as far as this.
MOST_WORDS_ECHOED = 25


def _last_words(evening: Evening) -> tuple[str, ...]:
    """Those of the latest shout. Words that are typed ahead stay secret until then."""
    words = (word for answer in evening.replayable for word in answer.words)
    return tuple(dict.fromkeys(words))


def spell(script: Script, command: Command) -> None:
    """The word that the request names, if it was heard or read; else the theme, or the answers."""
    evening, theme = script.evening, theme_out(script.evening)
    answers = _last_words(evening)
    in_theme = [span[0] for span in word_spans(theme.text)] if theme else []
    asked = set(words_of(command.text)) - evening.phrases.words
    named = [word for word in (*in_theme, *answers) if asked.intersection(words_of(word))]
    of_theme = command.intent == "spell_theme"
    words = named or (in_theme if of_theme else answers or in_theme[-1:]) or answers
    for word in dict.fromkeys(words) if named else words:
        letters = ", ".join(letter.upper() for letter in word if letter.isalnum())
        script.say("spelt", word=word, letters=letters)
    if not words:
        script.say("nothing_to_spell")


def say_last_heard(script: Script, _: Command) -> None:
    evening = script.evening
    if words := _last_words(evening):
        script.say("last_answer", words=evening.wording.joined(words))
    if said := evening.last_heard.split()[:MOST_WORDS_ECHOED]:
        script.say("last_heard", words=" ".join(said).rstrip(" .!?"))
    if not (words or said):
        script.say("heard_nothing_yet")


def voice_of(evening: Evening) -> str:
    """Empty in a typed game."""
    names, chosen = evening.options.voices(evening.lang), evening.settings.voices.get(evening.lang)
    return chosen if chosen and chosen in names else "".join(names[:1])


def value_of(evening: Evening, setting: str) -> str:
    """A sentence that gives the present value of one of [settings] in lines.toml."""
    wording, settings = evening.wording, evening.settings
    for module, prefix in ((adjustments, ""), (house, "rule_")):
        for intent in module.INTENTS:
            fixed = intent.name in module.FIXED and intent.menu == setting
            if fixed and intent.in_force(evening):
                own = f"value_{intent.name}"
                return wording.line(own if wording.has(own) else prefix + intent.name)
    values = {
        "speed": wording.decimal(settings.speed),
        "volume": str(sum(level <= settings.volume_db for level in VOLUMES_DB)),
        "time": wording.decimal(evening.stretch),
        "target": wording.amount(evening.way.unit, ways.target(evening)),
        "voice": voice_of(evening),
    }
    if setting == "cards":
        return wording.line("kids_on" if evening.house.kids else "kids_off")
    if not values[setting]:
        return wording.line("no_voices")
    return wording.line(f"value_{setting}", value=values[setting], most=len(VOLUMES_DB))


def say_setting(script: Script, command: Command) -> None:
    evening = script.evening
    usual = ("target", "speed", "volume", "time") if evening.options.spoken else ("target",)
    for setting in cued(command.text or script.heard.text, "settings", evening.lang)[:2] or usual:
        script.tell(value_of(evening, setting))


def choose_voice(script: Script, command: Command) -> None:
    """The one that is named, or else the next."""
    evening = script.evening
    names, now = list(evening.options.voices(evening.lang)), voice_of(evening)
    if len(names) < 2:
        script.say("one_voice" if names else "no_voices")
        return
    if command.intent == "which_voices":
        script.say("which_voices", names=evening.wording.joined(names), name=now)
        return
    found = (match_name(w, names, evening.lang, False).player for w in words_of(command.text))
    name = next(filter(None, found), names[(names.index(now) + 1) % len(names)])
    script.remember(voices={**evening.settings.voices, evening.lang: name})
    script.outputs.append(UseVoice(evening.lang, name))
    script.say("voice_chosen", name=name)


INTENTS = (
    Intent("spell_theme", spell, text="words", query=True),
    Intent("spell_word", spell, text="words", query=True),
    Intent("last_heard", say_last_heard, query=True),
    Intent("setting", say_setting, text="words", query=True),
    Intent("voice", choose_voice, text="words", query=True, menu="voice"),
    Intent("which_voices", choose_voice, query=True),
)
