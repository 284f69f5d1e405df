"""Games won this evening, and a series such as the best of three."""

from dataclasses import replace

from voicehost.dialogue.flourishes.story import Result, Series, Side, Story
from voicehost.rules.actions import Lineup
from voicehost.rules.ways import way_of

LONGEST = 9
# It wins when the players do not.
NOBODY: Side = ()


def begun(story: Story, best_of: int, lineup: Lineup, this_game: bool = True) -> Story:
    """The game on the table counts, even one just lost: "best of three, then!"."""
    before = len(story.earlier if this_game else story.results)
    if story.series:
        # A series that has been won goes on only if it is made longer: "best of five, then!".
        anew = champion(story, lineup) is not None and best_of <= story.series.best_of
        before = len(story.results) if anew else story.series.after_games
    return replace(story, series=Series(best_of, before))


def to_win(series: Series) -> int:
    return series.best_of // 2 + 1


def games(story: Story) -> tuple[Result, ...]:
    """Those of the series, or else of the evening."""
    return story.results[story.series.after_games if story.series else 0 :]


def wins(story: Story, lineup: Lineup) -> dict[Side, int]:
    """A team has won the games in which all its players did, most wins first."""
    results = games(story)
    won = {team: sum(set(team) <= set(each.winners) for each in results) for team in lineup}
    if not way_of(lineup).has_opponents:
        own = [each for each in results if set(each.players) == set(lineup[0])]
        won[NOBODY] = sum(not each.winners for each in own)
    return dict(sorted(won.items(), key=lambda each: -each[1]))


def champion(story: Story, lineup: Lineup) -> Side | None:
    """Who has won the series. While two sides are level, it goes on."""
    if story.series is None or not lineup:
        return None
    (side, best), (_, second), *_ = wins(story, lineup).items()
    played_out = len(games(story)) >= story.series.best_of
    return side if best > second and (best >= to_win(story.series) or played_out) else None


def is_decider(story: Story, lineup: Lineup) -> bool:
    if story.series is None:
        return False
    best, second, *_ = wins(story, lineup).values()
    return best == second >= to_win(story.series) - 1
