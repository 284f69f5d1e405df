"""Which of the things noticed get said, and in which words.

No wording is heard twice in an evening. During a game a remark is short, and is the only one
before the next question.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from random import Random

from voicehost import lang as language
from voicehost.dialogue.flourishes import series
from voicehost.dialogue.flourishes.endings import awards, endings
from voicehost.dialogue.flourishes.noticing import Notice, at_card, notices
from voicehost.dialogue.flourishes.story import Moment, Side, Story, follow
from voicehost.dialogue.wording import filled
from voicehost.rules.actions import Draw
from voicehost.rules.moves import apply

# About what the slowest voice says in 1.8 s. A wording that its blanks make longer is passed over.
MOST_LETTERS = 26
# But for news, so many cards go by between two remarks, and so many between two of one kind.
CARDS_BETWEEN, CARDS_BETWEEN_ALIKE = 3, 7
CARDS_BETWEEN_LIKE_NEWS = 3

TONES = {
    "award_black_sheep": "bleat",
    "award_odd_word": "bleat",
    "end_shorn": "bleat",
    "wolf_at_the_door": "wolf",
}
_AT_MATCH = "at match: "

Names = Callable[[Side], str]


@dataclass(frozen=True, slots=True)
class Remark:
    key: str
    text: str
    tone: str | None = None


def tell(
    story: Story, moment: Moment, names: Names, lang: str, brief: bool = False
) -> tuple[Story, tuple[Remark, ...]]:
    """Call it at every moment, brief or not. `names` says players as the host would."""
    told_before = moment.kind == "game_over" and story.result is not None
    if moment.kind == "start" and series.champion(story, moment.after.lineup) is not None:
        story = replace(story, series=None)
    story = follow(story, moment, lang)
    if brief or told_before:
        return story, ()
    said: list[Remark] = []
    for choices in _occasions(story, moment, lang):
        for notice in choices:
            if worded := _worded(story, notice, names, lang, moment.after.seed):
                story, remark = worded
                said.append(remark)
                break
    if said:
        mark = (_AT_MATCH if _asks_at_once(moment) else "") + said[0].key
        story = replace(story, remarked=(*story.remarked, (mark, len(story.attempts))))
    return story, tuple(said)


def _occasions(story: Story, moment: Moment, lang: str) -> list[Iterable[Notice]]:
    """Each gives one remark at most: the first of its notices that has a wording left."""
    game = moment.after
    if moment.kind == "game_over":
        return [endings(story, game), *([award] for award in awards(story, game))]
    if moment.kind == "start":
        if series.is_decider(story, game.lineup):
            return [[Notice("decider")]]
        return [[Notice("another_game")]] if story.earlier else []
    if game.phase == "over" or _card_has_news(story, moment):
        return []
    return [[each for each in notices(story, moment, lang) if _has_room(story, each, moment)]]


def _asks_at_once(moment: Moment) -> bool:
    """After a match comes "bank, or one more?"; after anything else, a card."""
    return moment.after.phase == "deciding"


def _card_has_news(story: Story, moment: Moment) -> bool:
    """A match point on the next card needs the room more."""
    if moment.after.phase != "drawing":
        return False
    drawn = Moment("card", moment.after, apply(moment.after, Draw()))
    return any(_has_room(story, notice, drawn) for notice in at_card(drawn.after))


def _has_room(story: Story, notice: Notice, moment: Moment) -> bool:
    for mark, at in story.remarked:
        ago, alike = len(story.attempts) - at, mark.removeprefix(_AT_MATCH) == notice.key
        if ago == 0 and mark.startswith(_AT_MATCH) == _asks_at_once(moment):
            return False
        if notice.news:
            if alike and ago < CARDS_BETWEEN_LIKE_NEWS:
                return False
        elif ago < (CARDS_BETWEEN_ALIKE if alike else CARDS_BETWEEN):
            return False
    return True


def _worded(
    story: Story, notice: Notice, names: Names, lang: str, seed: int
) -> tuple[Story, Remark] | None:
    wordings: list[str] = language.read(lang, "flourishes")["lines"][notice.key]
    blanks = {k: names(v) if isinstance(v, tuple) else v for k, v in notice.blanks.items()}
    order = Random(f"{seed} {notice.key}").sample(range(len(wordings)), len(wordings))
    for number in order:
        wording, text = f"{notice.key} {number}", filled(wordings[number], blanks)
        fits = notice.key.startswith("award") or not blanks or len(text) <= MOST_LETTERS
        if fits and wording not in story.heard:
            remark = Remark(notice.key, text, TONES.get(notice.key))
            return replace(story, heard=(*story.heard, wording)), remark
    return None
