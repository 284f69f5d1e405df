"""A game from its first card to its winners: whatever phase it is in, `proceed` hosts it."""

from rapidfuzz import fuzz

from voicehost.dialogue import questions, ways
from voicehost.dialogue.answers import Answer
from voicehost.dialogue.intent import Intent, always
from voicehost.dialogue.messages import Heard
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import clock, extra_themes, family, rivalry
from voicehost.dialogue.steps.dealing import catch_up, withdraw_cheeky_cards
from voicehost.dialogue.steps.moments import remark
from voicehost.dialogue.steps.standings import say_score, say_turn, say_who_decides
from voicehost.dialogue.understanding import Command, words_of
from voicehost.rules import actions
from voicehost.rules.cards import Card, Theme
from voicehost.rules.game import Game
from voicehost.rules.moves import is_legal

# The choice is put in words so many times. Only a card worth this much is announced as such.
CHOICES_TO_LEARN, BIG_CARD = 1, 3
CARDS_TO_LEARN = 2
_SOON_LEARNT = (
    *("card", "match", "match_on", "miss", "banked", "stake_lost", "chain_words"),
    *("different_words", "i_heard_another", "i_heard_several", "chain_broken", "chain_broke_on"),
)
_RETURNING = (questions.Beat, questions.Detour)


def proceed(script: Script) -> None:
    catch_up(script)
    if script.game.phase == "drawing":
        withdraw_cheeky_cards(script)
        clock.call_time(script)
    if script.game.phase == "drawing":
        extra_themes.slip_in(script)
        before = script.game
        _shorten_lines(script)
        script.play(actions.Draw())
        remark(script, "card", before)
    match script.game.phase:
        case "choosing":
            introduce(script)
            script.ask(questions.PickTheme())
        case "answering":
            _present(script)
        case "doubting":
            script.ask(questions.ChainRuling())
        case "deciding" if chooses_unasked(script):
            script.ask(questions.JustWon(), in_words=False)
        case "deciding":
            script.ask(questions.BankOrRisk())
        case _:
            _crown(script)


def chooses_unasked(script: Script) -> bool:
    """Whether a card has just been won by a team that knows what comes next."""
    evening = script.evening
    asked = sum(n for key, n in evening.line_uses.items() if key.startswith("bank_or_risk"))
    just_won = script.game.phase == "deciding" and not isinstance(evening.asking, _RETURNING)
    practised = asked >= CHOICES_TO_LEARN and not evening.settings.full
    return just_won and practised and evening.by_ear and evening.last is not None


def _shorten_lines(script: Script) -> None:
    """After a few cards, these have nothing left to teach, even if they were never said."""
    evening = script.evening
    if len(evening.story.attempts) >= CARDS_TO_LEARN:
        script.change(line_uses={**dict.fromkeys(_SOON_LEARNT, 1), **evening.line_uses})


def put_the_choice(script: Script) -> None:
    """It is still the same question, so a press on its way is not stale."""
    script.change(asking=questions.BankOrRisk())
    script.say("your_choice")


def announce(script: Script, theme: Theme, card: Card, team: tuple[str, ...], **more: int) -> None:
    script.event(
        "theme",
        text=theme.text,
        kind=card.kind,
        points=card.points,
        answers=[spellings[0] for spellings in theme.answers],
        players=list(script.evening.names(team)),
        **more,
    )


def _announce_theme(script: Script) -> None:
    game = script.game
    announce(
        script, game.theme, game.drawn, game.playing, **{"step": game.step} if game.step else {}
    )


def put_theme(script: Script) -> None:
    """Gives the game's theme its id, and tells the event log, unless that has been done."""
    game = script.game
    if script.evening.open is None:
        script.change(open=Answer(script.new_id(), game.theme, game.step))
        _announce_theme(script)


def introduce(script: Script) -> None:
    game = script.game
    if not game.at_stake:
        ways.open_turn(script)
    key = "lightning" if game.lightning else "card_again" if game.at_stake else "card"
    worth = script.worth(points := game.worth((game.drawn.points,)))
    if points >= BIG_CARD and game.way.name == "teams" and not script.evening.settings.full:
        key = f"{key}_big"
    script.say(key, team=script.evening.team_name(game.playing), worth=worth)


def _present(script: Script, introduced: bool = False) -> None:
    evening, game = script.evening, script.game
    if game.step > 1:
        script.say("chain_goes_on", team=evening.listed(game.playing), step=game.step)
    elif not introduced:
        introduce(script)
    if not game.lightning:
        put_theme(script)
        script.read_theme(game.theme)
    if game.sitting_out:
        script.say("sits_out", player=evening.name(game.sitting_out))
    if game.joker:
        _invite_letter(script)
        return
    if is_legal(game, actions.Joker()) and evening.options.tutorial:
        script.hint("joker_hint")
    script.hint("lightning_ready" if game.lightning else "think")
    script.ask(questions.Ready(), in_words=False)


def pick(script: Script, command: Command) -> None:
    count = len(script.game.drawn.themes)
    match command.intent:
        case "pick_last":
            index = count - 1
        case "you_pick":
            index = script.supplies.rng.randrange(count)
        case _:
            index = (command.number or 0) - 1
    if 0 <= index < count:
        script.play(actions.ChooseTheme(index))
        _present(script, introduced=True)
    else:
        numbers = script.evening.phrases.number_words[1 : count + 1]
        script.say("options", options=script.evening.wording.joined(numbers, "or"))


def pick_by_name(script: Script, heard: Heard) -> bool:
    said = {word for word in words_of(heard.text) if len(word) > 2}
    said -= set(script.evening.wording.data["picking"])
    shared = [
        sum(any(fuzz.ratio(word, own) > 80 for own in words_of(theme.text)) for word in said)
        for theme in script.game.drawn.themes
    ]
    best = max(shared)
    clear = best > 0 and 2 * best >= len(said) and shared.count(best) == 1
    if clear:
        pick(script, Command("pick", shared.index(best) + 1))
    return clear


def sit_out(script: Script, command: Command) -> None:
    script.play(actions.SitOut(script.evening.roster.id_of(command.names[0]) or ""))
    script.say("sits_out_again", player=command.names[0])
    script.ask(questions.Ready(), in_words=False)


def joker(script: Script, command: Command) -> None:
    script.play(actions.Joker(command.number))
    script.say("joker", "heard", worth=script.worth(script.game.joker or 0))
    script.ask(questions.Beat("letter"))


def _invite_letter(script: Script) -> None:
    script.play(actions.GiveLetter())
    own = script.game.sheep_answer
    player = script.evening.name(script.game.answering[0])
    script.say("joker_letter", player=player, letter=own[0][0].upper() if own else "")
    script.ask(questions.Ready(), in_words=False)


def chatter(script: Script, _: Command) -> None:
    before = script.game
    script.play(actions.CallChatter())
    if before.chatter_warned:
        script.say("chatter_replaced")
        follow_new_card(script, before)
    else:
        script.say("chatter_warning")
        script.ask(questions.Ready(), in_words=False)


def stuck(script: Script, _: Command) -> None:
    script.say("stuck_joker" if is_legal(script.game, actions.Joker()) else "stuck")


def follow_new_card(script: Script, before: Game) -> None:
    script.change(open=None)
    if before.joker:
        script.say("joker_back")
    proceed(script)


def bank(script: Script, _: Command) -> None:
    before = script.game
    script.play(actions.Bank())
    team, score = before.lineup[before.turn], script.game.scores[before.turn]
    script.say(
        "banked", "cash_in", team=script.evening.team_name(team), worth=script.worth(score), n=score
    )
    remark(script, "banked", before)
    script.ask(questions.Beat())


def risk(script: Script, _: Command) -> None:
    before = script.game
    script.play(actions.Risk())
    script.say("risked")
    remark(script, "risked", before)
    script.ask(questions.Beat())


def after_beat(script: Script) -> None:
    asking, game = script.evening.asking, script.game
    if asking == questions.Beat("letter"):
        _invite_letter(script)
        return
    if asking == questions.Beat("resume") and game.phase in ("doubting", "deciding"):
        _announce_theme(script)
        (say_who_decides if game.phase == "deciding" else say_turn)(script)
    elif asking == questions.Beat("resume") and game.phase == "answering" and game.lightning:
        put_theme(script)
    proceed(script)


def _crown(script: Script) -> None:
    game = script.game
    script.event("game_over", winners=list(script.evening.names(game.winners)))
    if not (game.pile or game.way.is_over(game)):
        script.say("pile_empty")
    ways.crown(script)
    say_score(script)
    if script.evening.story.result is None:
        family.note_game(script)
    remark(script, "game_over", game)
    rivalry.say_series(script)
    script.ask(questions.Rematch())


INTENTS = (
    Intent("pick", number="choice", small_talk=True),
    Intent("pick_last"),
    Intent("you_pick", eager=True),
    Intent("joker", number="optional", final=always),
    Intent("chatter", final=always),
    Intent("sit_out", players=(1, 1)),
    Intent("stuck", query=True, small_talk=True, lead_in=True),
    Intent("bank", eager=True),
    Intent("risk", eager=True),
)
