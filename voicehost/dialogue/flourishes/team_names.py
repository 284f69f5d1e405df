"""The names that teams give themselves, or ask the host for."""

from dataclasses import replace
from random import Random

from voicehost import lang as language
from voicehost.dialogue.flourishes.story import Side, Story, TeamName

LONGEST = 30


def name_of(story: Story, team: Side) -> str | None:
    """A name stays with a team while most of it is those who chose it, and most of those stay."""
    for each in story.team_names:
        if 2 * len(set(each.players) & set(team)) > max(len(each.players), len(team)):
            return each.name
    return None


def named(story: Story, team: Side, name: str) -> Story:
    kept = (each for each in story.team_names if not set(each.players) & set(team))
    return replace(story, team_names=(*kept, TeamName(team, name)))


def is_taken(story: Story, team: Side, name: str) -> bool:
    others = (each for each in story.team_names if not set(each.players) & set(team))
    return any(each.name.casefold() == name.casefold() for each in others)


def suggested(story: Story, lang: str, rng: Random) -> str:
    taken = {each.name.casefold() for each in story.team_names}
    names: list[str] = language.read(lang, "flourishes")["team_names"]
    return rng.choice([name for name in names if name.casefold() not in taken] or names)
