"""The view, as a function of the evening."""

from dataclasses import replace

from voicehost.dialogue import menu, offers, questions, transitions, ways
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intents import INTENTS
from voicehost.dialogue.steps import chain
from voicehost.dialogue.view import ChainTheme, Result, Role, Seat, Standing, View, Word
from voicehost.rules import lineups

_TAKE_TEXT = (
    *(questions.HeadCount, questions.Teams, questions.NewTeams, questions.PickTheme),
    *(questions.MissingName, questions.Newcomer, questions.Microphone),
    *(questions.Shout, questions.Typing, questions.Turn),
)


def view_of(evening: Evening) -> View:
    asking = evening.asking
    view = View(
        awaiting=asking.purpose,
        speakers=evening.names(offers.who(evening)),
        options=offers.options(evening),
        extras=offers.extras(evening),
        count="go" if asking.purpose == "chorus" else "",
        takes_text=isinstance(asking, _TAKE_TEXT) or asking.purpose == "ready",
        question=evening.question_id,
        asking=asking.name,
        answer_to=evening.answer_to,
        menu=menu.buttons(evening),
        values=menu.values(evening),
        takes_themes=INTENTS["add_theme"].when(evening),
        revision=evening.revision,
    )
    if type(asking) is questions.HeadCount:
        counts = evening.phrases.number_words[lineups.FEWEST : lineups.MOST + 1]
        view = replace(view, head_counts=tuple(counts))
    return with_table(replace(view, seats=_seats(evening, view)), evening)


def _as_it_would_resume(evening: Evening) -> Evening:
    if isinstance(evening.stage, questions.Resume) and evening.kept and not evening.record:
        return replace(evening, record=evening.kept.record, story=evening.kept.story)
    return evening


def _with_scores(view: View, evening: Evening) -> View:
    way, teams, series = evening.way, evening.roster.teams, evening.story.series
    view = replace(view, way=way.name, penalties=way.unit == "penalties", turns_left=0, at_stake=0)
    view = replace(view, target=ways.target(evening) * bool(teams))
    view = replace(view, best_of=series.best_of if series else 0)
    if not evening.record:
        rows = (Standing(evening.listed(t), 0, nickname=evening.nickname(t)) for t in teams)
        return replace(view, standings=tuple(rows))
    game = evening.game
    view = replace(view, turns_left=game.turns_left or 0, at_stake=game.worth(game.at_stake))
    return replace(view, standings=evening.standings)


def with_table(view: View, evening: Evening) -> View:
    """The card and the scores as they are in this evening, which may be a moment earlier."""
    view = replace(view, lang=evening.lang, line=evening.line, last=_last(evening), chain=())
    view = replace(view, theme="", kind="", step=0, points=0, heard=(), verdict="", letter="")
    view = _with_scores(view, _as_it_would_resume(evening))
    ruling = isinstance(evening.asking, questions.Ruling) and (evening.practice or evening.open)
    ruled_on = evening.answer.words if ruling and evening.answer.shout else ()
    if evening.practice:
        return replace(view, theme=evening.answer.theme.text, kind="sheep", heard=ruled_on)
    return _with_card(replace(view, heard=ruled_on), evening) if evening.under_way else view


def _with_card(view: View, evening: Evening) -> View:
    game, last = evening.game, evening.last
    if game.card is None:
        if last is None:
            return view
        return replace(
            view, theme=last.theme, verdict=last.outcome.verdict, heard=last.outcome.heard
        )
    view = replace(view, kind=game.card.kind, points=game.card.points)
    if game.letter_given and game.sheep_answer and game.phase == "answering":
        view = replace(view, letter=game.sheep_answer[0][0].upper())
    step = game.step
    match game.phase:
        case "choosing":
            numbered = (f"{n}. {theme.text}" for n, theme in enumerate(game.card.themes, 1))
            return replace(view, theme=" ".join(numbered))
        case "doubting":
            view = replace(view, chain=_chain(evening))
            return replace(
                view, theme=game.theme.text, step=step, heard=chain.words_so_far(evening)
            )
        case "deciding":
            heard = last.outcome.heard if last and last.theme == game.theme.text else ()
            return replace(view, theme=game.theme.text, step=step, verdict="same", heard=heard)
    # A lightning theme is not shown before it is read.
    if evening.open and not (step and isinstance(evening.stage, questions.Ready | questions.Beat)):
        return replace(view, theme=evening.open.theme.text, step=evening.open.step)
    return view


def _chain(evening: Evening) -> tuple[ChainTheme, ...]:
    game, words = evening.game, {answer.step: answer.words for answer in evening.answered}
    return tuple(
        ChainTheme(theme.text, " · ".join(dict.fromkeys(words.get(at + 1, ()))), at in game.doubts)
        for at, theme in enumerate(game.drawn.themes)
    )


def _last(evening: Evening) -> Result | None:
    last = evening.last
    appealed = evening.record.verdict if evening.record else None
    if appealed and isinstance(evening.asking, questions.Appeal):
        # A restart, a count or a practice card has come since.
        game = appealed.before.game
        if last is None or last.theme != game.theme.text:
            heard = evening.answered[-1].words if evening.answered else ()
            verdict = "same" if appealed.same else "different"
            return Result(game.theme.text, verdict, tuple(map(Word, heard)), game.answering)
    if last is None:
        return None
    heard, speakers = last.outcome.heard, last.outcome.speakers
    owners = speakers if len(speakers) == len(heard) else ("",) * len(heard)
    words = tuple(Word(*pair) for pair in zip(heard, owners, strict=True) if pair[0])
    return Result(last.theme, last.outcome.verdict, words, last.players, f"{evening.run}-{last.id}")


def _seats(evening: Evening, view: View) -> tuple[Seat, ...]:
    teams, asked = _as_it_would_resume(evening).lineup, offers.who(evening)
    answering = evening.answering if evening.practice or evening.open else ()
    intents = {phrase: evening.phrases.intent_of(phrase) for phrase in view.options + view.extras}
    intents |= {button.phrase: button.intent for button in view.menu}
    return tuple(
        Seat(
            player,
            evening.name(player),
            next((number for number, team in enumerate(teams) if player in team), None),
            _role(evening, player),
            player in asked,
            player in answering and evening.answer.of(player) is not None,
            tuple(p for p, i in intents.items() if not transitions.may_say(evening, player, i)),
            stand_in=player not in evening.seated,
        )
        for player in dict.fromkeys((*evening.seated, *answering))
    )


def _role(evening: Evening, player: str) -> Role:
    if not (evening.practice or evening.under_way):
        return "watches"
    if player in evening.answering:
        return "answers"
    if not evening.practice and player == evening.game.sitting_out:
        return "sits_out"
    return "opposes" if player in evening.opponents else "watches"
