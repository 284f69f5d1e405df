"""What outlasts a game: a series, and the names of the teams."""

from voicehost.dialogue.flourishes import Story, series, team_names
from voicehost.dialogue.flourishes.story import Side
from voicehost.dialogue.intent import Intent, just
from voicehost.dialogue.script import Script
from voicehost.dialogue.understanding import Command
from voicehost.dialogue.wording import capitalised


def begin_series(script: Script, command: Command) -> None:
    evening, best_of = script.evening, command.number or 3
    if not 2 <= best_of <= series.LONGEST:
        script.say("series_range", longest=series.LONGEST)
        return
    script.change(story=series.begun(evening.story, best_of, evening.lineup, bool(evening.record)))
    wins = evening.wording.amount("wins", best_of // 2 + 1)
    script.say("series_begun", n=best_of, wins=wins)
    say_series(script)


def say_series(script: Script) -> None:
    """Where a series stands, once it has a game behind it."""
    story = script.evening.story
    if story.series and series.games(story) and script.evening.lineup:
        say_games_won(script)


def say_games_won(script: Script) -> None:
    evening = script.evening
    story, wording, lineup = evening.story, evening.wording, evening.lineup
    if not (lineup and series.games(story)):
        script.say("no_games_yet")
        return
    wins = series.wins(story, lineup)
    champion = series.champion(story, lineup)
    if champion is not None:
        script.say("series_won", team=evening.team_name(champion), n=wins[champion])
    elif len(set(wins.values())) == 1:
        script.say("series_level", wins=wording.amount("wins", max(wins.values())))
    else:
        for side in filter(wins.get, wins):
            count = wording.amount("wins", wins[side])
            script.say("games_won", team=evening.team_name(side), wins=count)


def take_up_series(script: Script) -> None:
    """One that was left between two games goes on, if the same teams come back."""
    evening, kept = script.evening, script.evening.kept
    if kept and kept.story.series and evening.story == Story():
        teams = kept.record.game.lineup
        same_teams = set(map(frozenset, teams)) == set(map(frozenset, evening.roster.teams))
        if same_teams and series.champion(kept.story, teams) is None:
            script.change(story=kept.story)
            script.say("series_goes_on", n=kept.story.series.best_of)
            say_series(script)


def name_team(script: Script, team: Side, name: str) -> None:
    evening, name = script.evening, capitalised(name)
    if len(name) > team_names.LONGEST or not name.isprintable():
        script.say("team_name_too_long")
    elif team_names.is_taken(evening.story, team, name):
        script.say("team_name_taken")
    else:
        script.change(story=team_names.named(evening.story, team, name))
        script.say("team_named", players=evening.listed(team), name=name)


def suggest_names(script: Script) -> None:
    """For the teams that have none; or, if all have, new ones all round."""
    teams, story = script.evening.roster.teams, script.evening.story
    for team in [team for team in teams if not team_names.name_of(story, team)] or teams:
        name = team_names.suggested(script.evening.story, script.evening.lang, script.supplies.rng)
        name_team(script, team, name)


INTENTS = (
    Intent("series", begin_series, number="needed"),
    Intent("series_score", just(say_games_won), query=True),
)
