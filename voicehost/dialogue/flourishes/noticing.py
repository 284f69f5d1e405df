"""What is worth a word during a game, the most telling first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from voicehost.dialogue.flourishes.story import Moment, Story, lead, odd_one_out, rank
from voicehost.rules.game import Game

_NEARLY_SPELT = 72  # of 100: "train" and "rain", "hand" and "sand"
_RARE_FROM_RANK = 5
_FAR_BEHIND = 3


@dataclass(frozen=True, slots=True)
class Notice:
    """A key of flourishes.toml, with its blanks. News is told even soon after another remark."""

    key: str
    blanks: Mapping[str, object] = field(default_factory=dict)
    news: bool = False


def notices(story: Story, moment: Moment, lang: str) -> Iterator[Notice]:
    """`story` already holds this moment."""
    match moment.kind:
        case "card":
            yield from at_card(moment.after)
        case "match" | "chain_won":
            yield from _at_match(story, moment, lang)
        case "miss" | "chain_broken":
            yield from _at_miss(story, moment, lang)
        case "banked":
            yield from _at_bank(story, moment)
        case "risked" if moment.before.worth(moment.before.at_stake) >= _high_stake(moment.before):
            yield Notice("bold")


def at_card(game: Game) -> Iterator[Notice]:
    if game.card is None or game.step > 1:
        return
    if _would_reach_target(game):
        key = {"shepherd": "shearing_point", "solo": "record_point"}.get(game.way.name)
        yield Notice(key or "match_point", news=True)
    if game.way.name == "wolf" and game.way.after_miss(game).wolf_score >= game.target:
        yield Notice("wolf_at_the_door", news=True)


def _would_reach_target(game: Game) -> bool:
    won = (*game.team.cashed, *game.at_stake)
    return game.worth(won) < game.target <= game.worth((*won, game.drawn.points))


def _high_stake(game: Game) -> int:
    return 2 if game.way.unit == "penalties" else 3


def _at_match(story: Story, moment: Moment, lang: str) -> Iterator[Notice]:
    game = moment.before
    streak = story.run(game.playing, same=True)
    if streak >= 3 and streak % 2:
        yield Notice("streak", {"n": streak}, news=streak > 3)
    if game.worth(game.at_stake) >= _high_stake(game):
        yield Notice("nerve", news=True)
    before = [attempt.same for attempt in story.of_team(game.playing)[-4:-1]]
    if before == [False] * 3:
        yield Notice("at_last", news=True)
    if game.joker:
        yield Notice("joker_paid")
    if game.lightning:
        return
    word, theme = next(filter(None, moment.words), ""), game.theme
    if word and len(theme.answers) > _RARE_FROM_RANK <= rank(word, theme, lang):
        yield Notice("rare_match")
    if len(game.answering) == 3:
        yield Notice("three_voices")
    if game.drawn.points >= 3:
        yield Notice("hard_match")


def _at_miss(story: Story, moment: Moment, lang: str) -> Iterator[Notice]:
    game = moment.before
    if game.worth(game.at_stake) >= _high_stake(game):
        yield Notice("greed")
    if game.lightning:
        if game.phase == "answering" and game.theme_index == len(game.drawn.themes) - 1:
            yield Notice("last_link", news=True)
        return
    yield from _near_misses(moment, lang)
    if _would_reach_target(game):
        yield Notice("slipped")
    if story.run(game.playing, same=False) % 3 == 0:
        yield Notice("drought")
    theme, words = game.theme, [word for word in moment.words if word]
    has_guess = theme.answers and theme.form != "dilemma" and game.way.name != "solo"
    if has_guess and len(words) > 1 and all(rank(word, theme, lang) for word in words):
        yield Notice("guess", {"word": theme.answers[0][0]})


def _near_misses(moment: Moment, lang: str) -> Iterator[Notice]:
    if odd_one_out(moment.words, lang) is not None:
        yield Notice("two_of_three")
    distinct = list(dict.fromkeys(word.casefold() for word in moment.words if word))
    if len(distinct) != 2:
        return
    first, second = distinct
    if all(word.isdecimal() and len(word) < 7 for word in distinct):
        if abs(int(first) - int(second)) == 1:
            yield Notice("off_by_one", news=True)
    elif fuzz.ratio(first, second) >= _NEARLY_SPELT:
        yield Notice("near_miss", news=True)
    theme = moment.before.theme
    if len(theme.answers) > 3 and {rank(word, theme, lang) for word in distinct} == {0, 1}:
        yield Notice("both_good")


def _at_bank(story: Story, moment: Moment) -> Iterator[Notice]:
    before, after, team = moment.before, moment.after, moment.before.turn
    was, now = lead(before, team), lead(after, team)
    attempts = story.of_team(before.playing)
    if before.way.name == "solo" and before.scores[0] < before.target <= after.scores[0]:
        yield Notice("record_passed", news=True)
    if was < 0 <= now and any(attempt.behind >= _FAR_BEHIND for attempt in attempts[-6:]):
        yield Notice("comeback", news=True)
    if was < 0 <= now and 2 * after.scores[team] >= after.target:
        yield Notice("lead") if now else Notice("level")
    if len(before.at_stake) >= 3:
        yield Notice("haul")
    banked = sum(attempt.same for attempt in attempts)
    if banked == 4 and not any(attempt.stake for attempt in attempts):
        yield Notice("careful")
