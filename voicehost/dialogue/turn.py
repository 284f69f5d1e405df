"""A game from its first card to its winners: whatever phase it is in, `proceed` hosts it."""

from dataclasses import replace

from rapidfuzz import fuzz

from voicehost.dialogue.chain import Chain
from voicehost.dialogue.commands import Command, words_of
from voicehost.dialogue.desk import Desk, Prompt
from voicehost.dialogue.ladder import Ladder
from voicehost.dialogue.messages import Heard
from voicehost.dialogue.outcome import Outcome, pronounce, report
from voicehost.dialogue.standings import say_score, say_teams
from voicehost.rules import actions
from voicehost.rules.game import Game
from voicehost.rules.moves import is_legal

# Room for "undo" after the host has said a command back.
BEAT_S = 0.9


def proceed(desk: Desk) -> None:
    regroup_if_due(desk)
    if desk.game.phase == "drawing":
        desk.play(actions.Draw())
    match desk.game.phase:
        case "choosing":
            _offer_themes(desk)
        case "answering":
            _present(desk)
        case "doubting":
            _chain(desk).ask_about_doubts()
        case "deciding":
            _bank_or_risk(desk)
        case _:
            _crown(desk)


def regroup_if_due(desk: Desk) -> None:
    if desk.next_lineup and desk.game.between_turns:
        lineup, desk.next_lineup = desk.next_lineup, None
        desk.play(actions.Regroup(lineup))
        say_teams(desk)


def announce_theme(desk: Desk) -> None:
    game = desk.game
    step = {"step": game.theme_index + 1} if game.lightning else {}
    desk.announce(game.theme, game.drawn, game.playing, **step)


def _introduce(desk: Desk) -> None:
    game = desk.game
    team = desk.names(game.playing)
    desk.show(
        theme="", kind=game.drawn.kind, points=game.drawn.points, step=0, heard=(), verdict=""
    )
    if game.three_players and not game.at_stake:
        desk.say("shepherd", shepherd=desk.names(game.opponents))
    if game.lightning:
        desk.say("lightning", team=team)
    elif game.three_players:
        desk.say("card_three_players", team=team)
    else:
        desk.say(
            "card_again" if game.at_stake else "card",
            team=team,
            worth=desk.worth(game.drawn.points),
        )


def _offer_themes(desk: Desk) -> None:
    game = desk.game
    themes = game.drawn.themes
    numbers = tuple(desk.phrases.number_words[1 : len(themes) + 1])

    def read_out() -> None:
        desk.say("choose", opponents=desk.names(game.opponents))
        desk.show(theme=" ".join(f"{n}. {theme.text}" for n, theme in enumerate(themes, 1)))
        for number, theme in zip(numbers, themes, strict=True):
            desk.tell(f"{number.capitalize()}.", vital=True)
            desk.read_theme(theme)

    def choose(index: int) -> None:
        if not 0 <= index < len(themes):
            desk.say("options", options=desk.wording.joined(numbers, "or"))
            desk.listen()
            return
        desk.play(actions.ChooseTheme(index))
        _present(desk, introduced=True)

    def named(heard: Heard) -> bool:
        said = {word for word in words_of(heard.text) if len(word) > 2}
        said -= set(desk.wording.data["picking"])
        shared = [
            sum(any(fuzz.ratio(word, own) > 80 for own in words_of(theme.text)) for word in said)
            for theme in themes
        ]
        best = max(shared)
        clear = best > 0 and 2 * best >= len(said) and shared.count(best) == 1
        if clear:
            choose(shared.index(best))
        return clear

    _introduce(desk)
    desk.put(
        Prompt(
            "theme",
            {
                "pick": lambda command: choose((command.number or 0) - 1),
                "pick_last": lambda _: choose(len(themes) - 1),
                "you_pick": lambda _: choose(desk.rng.randrange(len(themes))),
            },
            ("you_pick",),
            numbers,
            game.opponents,
            read_out,
            named,
            open_table=True,
        )
    )


def _present(desk: Desk, introduced: bool = False) -> None:
    game = desk.game
    if game.lightning and game.theme_index:
        desk.say("chain_goes_on", team=desk.names(game.playing), step=game.theme_index + 1)
    elif not introduced:
        _introduce(desk)
    if not game.lightning:
        announce_theme(desk)
        desk.show(theme=game.theme.text)
        desk.read_theme(game.theme)
    if game.sitting_out:
        desk.say("sits_out", player=game.sitting_out)
    if is_legal(game, actions.Joker()):
        desk.say("joker_hint")
    if game.joker:
        _invite_letter(desk)
        return
    desk.say("lightning_ready" if game.lightning else "think")
    await_ready(desk)


def await_ready(desk: Desk) -> None:
    def again() -> None:
        if desk.game.lightning:
            desk.say("lightning_again", team=desk.names(desk.game.playing))
        else:
            desk.read_theme(desk.game.theme)

    def sit_out(command: Command) -> None:
        desk.play(actions.SitOut(command.names[0]))
        desk.say("sits_out_again", player=command.names[0])
        await_ready(desk)

    choices = {
        "ready": lambda _: _go(desk),
        "joker": lambda command: _joker(desk, command),
        "chatter": lambda _: _chatter(desk),
        "sit_out": sit_out,
    }
    players = desk.game.answering
    desk.ask(Prompt("ready", choices, ("ready",), players=players, again=again, open_table=True))


def _back_to_ready(desk: Desk) -> None:
    desk.say("say_ready")
    await_ready(desk)


def _chain(desk: Desk) -> Chain:
    return Chain(desk, lambda before: follow_verdict(desk, before), lambda: _back_to_ready(desk))


def _go(desk: Desk) -> None:
    game = desk.game
    if game.lightning:
        _chain(desk).start()
        return

    def settle(outcome: Outcome) -> None:
        before = desk.game
        report(desk, outcome)
        desk.play(actions.Settle(outcome.verdict == "same"))
        pronounce(desk, outcome)
        follow_verdict(desk, before)

    Ladder(
        desk, game.theme, game.answering, game.opponents, settle, lambda: _back_to_ready(desk)
    ).count()


def _joker(desk: Desk, command: Command) -> None:
    desk.play(actions.Joker(command.number))
    desk.say("joker", "heard", worth=desk.worth(desk.game.joker or 0))
    desk.beat(BEAT_S, lambda: _invite_letter(desk), open_table=True)


def _invite_letter(desk: Desk) -> None:
    desk.play(actions.GiveLetter())
    desk.say("joker_letter", player=desk.game.answering[0])
    await_ready(desk)


def _chatter(desk: Desk) -> None:
    before = desk.game
    desk.play(actions.CallChatter())
    if before.chatter_warned:
        desk.say("chatter_replaced")
        follow_new_card(desk, before)
    else:
        desk.say("chatter_warning")
        await_ready(desk)


def follow_new_card(desk: Desk, before: Game) -> None:
    if before.joker:
        desk.say("joker_back")
    proceed(desk)


def follow_verdict(desk: Desk, before: Game) -> None:
    """Says what a verdict cost or won, and moves on."""
    last = desk.current.verdict
    if last and not last.same:
        if before.at_stake:
            key = "stake_lost_three_players" if before.three_players else "stake_lost"
            desk.say(key, worth=desk.worth(before.worth(before.at_stake)))
        if desk.current.can_appeal:
            desk.say("appeal_hint")
    elif desk.game.phase == "over":
        desk.say("cashed_for_you", "cash_in")
    proceed(desk)


def _bank_or_risk(desk: Desk) -> None:
    game = desk.game

    def question() -> None:
        key = "bank_or_risk_three_players" if game.three_players else "bank_or_risk"
        worth = desk.worth(game.worth(game.at_stake))
        desk.say(key, worth=worth, shepherd=desk.names(game.opponents))

    def bank(_: Command) -> None:
        desk.play(actions.Bank())
        desk.say("banked", "cash_in")
        score = desk.worth(desk.game.scores[game.turn])
        desk.say("standing", team=desk.names(desk.game.lineup[game.turn]), score=score)
        desk.beat(BEAT_S, lambda: proceed(desk), open_table=True)

    def risk(_: Command) -> None:
        desk.play(actions.Risk())
        desk.say("risked")
        desk.beat(BEAT_S, lambda: proceed(desk), open_table=True)

    choices = {"bank": bank, "risk": risk}
    prompt = Prompt("bank_or_risk", choices, ("bank", "risk"), players=game.playing, again=question)
    desk.put(replace(prompt, open_table=True))


def _crown(desk: Desk) -> None:
    game = desk.game
    desk.event("game_over", winners=list(game.winners))
    desk.show(theme="", kind="", step=0, points=0, heard=(), verdict="")
    if max(game.scores) < game.target:
        desk.say("pile_empty")
    if not game.winners:
        desk.say("draw", "victory")
    elif game.three_players:
        losers = [player for player in desk.players if player not in game.winners]
        desk.say(
            "won_three_players",
            "victory",
            winners=desk.names(game.winners),
            losers=desk.names(losers),
        )
    else:
        key = "won" if game.winners in game.lineup else "won_shared"
        desk.say(key, "victory", winners=desk.names(game.winners))
    say_score(desk)
    desk.after_game()
