"""What the host remembers of those who play here: names, games, and answers it did not expect.

Words and scores only. Players are known by name, since ids last for one evening.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from voicehost.rules.cards import Card, Theme
from voicehost.rules.ways import WayName
from voicehost.text.matching import bare, is_echo, is_noise, same_answer

MOST_GAMES, MOST_THEMES, MOST_ANSWERS = 1000, 2000, 8
# Anything longer was a remark, not an answer.
LONGEST_ANSWER_WORDS, LONGEST_ANSWER = 4, 40


@dataclass(frozen=True, slots=True)
class Regular:
    name: str
    child: bool = False
    teenager: bool = False


@dataclass(frozen=True, slots=True)
class Showing:
    """How one player did in one game."""

    name: str
    won: bool
    score: int
    # The most cards matched in a row.
    streak: int


@dataclass(frozen=True, slots=True)
class PastGame:
    way: WayName
    showings: tuple[Showing, ...]
    # Whether it was played to the usual end: a lone player's score is a record only then.
    usual: bool = True


@dataclass(frozen=True, slots=True)
class Learnt:
    lang: str
    theme: str
    answers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Records:
    games: int
    wins: int
    streak: int
    alone: int | None


@dataclass(frozen=True, slots=True)
class Family:
    # The teams that last began a game.
    flock: tuple[tuple[Regular, ...], ...] = ()
    # Oldest first, both.
    games: tuple[PastGame, ...] = ()
    learnt: tuple[Learnt, ...] = ()

    def records(self, name: str) -> Records:
        own = [(game, each) for game in self.games for each in _showings_of(name, game)]
        alone = [each.score for game, each in own if game.way == "solo" and game.usual]
        return Records(
            games=len(own),
            wins=sum(each.won for _, each in own),
            streak=max((each.streak for _, each in own), default=0),
            alone=max(alone, default=None),
        )

    def with_game(self, game: PastGame) -> "Family":
        games = [*self.games, game]
        if len(games) > MOST_GAMES:
            games.remove(next((each for each in games if not self._holds_record(each)), games[0]))
        return replace(self, games=tuple(games))

    def without_last_game(self) -> "Family":
        """An appeal has reopened it."""
        return replace(self, games=self.games[:-1])

    def renamed(self, old: str, new: str) -> "Family":
        """Records follow a new name, unless it already has its own: then it is someone else."""
        if old.casefold() != new.casefold() and self.records(new).games:
            return self

        def retold(game: PastGame) -> PastGame:
            own = _showings_of(old, game)
            showings = (replace(each, name=new) if each in own else each for each in game.showings)
            return replace(game, showings=tuple(showings))

        return replace(self, games=tuple(map(retold, self.games)))

    def with_answers(self, theme: Theme, words: Iterable[str], lang: str) -> "Family":
        """Learns those of these words that the theme does not list."""
        entry = next((e for e in self.learnt if (e.lang, e.theme) == (lang, theme.text)), None)
        answers = known = entry.answers if entry else ()
        for word in words:
            if _worth_learning(word, theme, lang) and not _lists(theme, answers, word, lang):
                answers = (*answers, _as_listed(word, lang))
        if answers == known:
            return self
        others = (each for each in self.learnt if each is not entry)
        learnt = (*others, Learnt(lang, theme.text, answers[-MOST_ANSWERS:]))
        return replace(self, learnt=learnt[-MOST_THEMES:])

    def taught(self, cards: Sequence[Card], lang: str) -> Sequence[Card]:
        """The cards, with this family's answers after their own."""
        learnt = {each.theme: each.answers for each in self.learnt if each.lang == lang}

        def richer(theme: Theme) -> Theme:
            new = (word for word in learnt.get(theme.text, ()) if not _lists(theme, (), word, lang))
            return replace(theme, answers=(*theme.answers, *((word,) for word in new)))

        return [
            replace(card, themes=tuple(map(richer, card.themes)))
            if any(theme.text in learnt for theme in card.themes)
            else card
            for card in cards
        ]

    def _holds_record(self, game: PastGame) -> bool:
        return any(
            each.streak == (best := self.records(each.name)).streak > 0
            or (game.way == "solo" and each.score == best.alone)
            for each in game.showings
        )


def _showings_of(name: str, game: PastGame) -> list[Showing]:
    return [each for each in game.showings if each.name.casefold() == name.casefold()]


def _worth_learning(word: str, theme: Theme, lang: str) -> bool:
    short = len(word) <= LONGEST_ANSWER and len(word.split()) <= LONGEST_ANSWER_WORDS
    is_answer = short and word.isprintable() and not (is_noise(word, lang) or is_echo(word, lang))
    return is_answer and theme.form != "dilemma"


def _lists(theme: Theme, learnt: Sequence[str], word: str, lang: str) -> bool:
    listed = (*learnt, *(spelling for answer in theme.answers for spelling in answer))
    return any(same_answer(word, each, lang, theme=theme.text) for each in listed)


def _as_listed(word: str, lang: str) -> str:
    """As it was written, less an article or an "um" before it."""
    word = word.strip(" .!?")
    core = bare(word, lang)
    return word[-len(core) :] if core and word.casefold().endswith(core) else word
