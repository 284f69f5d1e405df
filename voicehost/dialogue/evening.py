"""Around the game: the greeting, set-up by voice, resuming, the rematch and the box's rest."""

from collections.abc import Callable
from dataclasses import replace

from voicehost.dialogue import tutorial
from voicehost.dialogue.commands import Command
from voicehost.dialogue.desk import Desk, Handler, Prompt, Step
from voicehost.dialogue.lineups import parse_lineup
from voicehost.dialogue.messages import End, Heard, SaveGame
from voicehost.dialogue.standings import say_score, say_teams
from voicehost.dialogue.turn import announce_theme, proceed
from voicehost.dialogue.view import View
from voicehost.dialogue.wording import Wording
from voicehost.rules import teams
from voicehost.rules.actions import Lineup
from voicehost.rules.dealing import deal
from voicehost.rules.game import new_game
from voicehost.rules.record import Record


def begin(desk: Desk, saved: SaveGame | None) -> None:
    if saved is None or saved.record.game.phase == "over":
        set_up(desk)
        return

    def question() -> None:
        desk.say("resume_offer", players=desk.names(teams.everyone(saved.record.game.lineup)))

    choices: dict[str, Handler] = {}
    choices |= dict.fromkeys(("resume", "yes"), lambda _: _resume(desk, saved))
    choices |= dict.fromkeys(("new_game", "no"), lambda _: set_up(desk))
    desk.put(Prompt("resume", choices, ("resume", "new_game"), again=question))


def _resume(desk: Desk, saved: SaveGame) -> None:
    if saved.lang != desk.lang:
        desk.wording = Wording(saved.lang)  # the dealt cards are in that language
    desk.next_lineup = saved.next_lineup
    desk.keep(saved.record, resumed=True)
    desk.say("resumed")
    say_score(desk)

    def go_on() -> None:
        if desk.game.phase in ("answering", "doubting", "deciding"):
            announce_theme(desk)
        if desk.game.phase in ("doubting", "deciding"):
            desk.say("whose_turn", team=desk.names(desk.game.playing))
        proceed(desk)

    _assign_microphones(desk, go_on)


def set_up(desk: Desk) -> None:
    desk.record = desk.next_lineup = None
    desk.view = View()
    desk.lineup = desk.options.lineup or ()
    if desk.lineup:
        say_teams(desk)
        _teach(desk)
    elif desk.options.head_count:
        _nickname(desk, desk.options.head_count)
    else:
        _ask_head_count(desk)


def _team_choices(desk: Desk) -> tuple[dict[str, Handler], Callable[[Heard], bool]]:
    """The ways to say who plays: a number, or names."""

    def named(text: str, trusted: bool) -> bool:
        if lineup := parse_lineup(desk, text, trusted):
            _propose(desk, lineup)
        return lineup is not None

    def introduced(command: Command) -> None:
        if not named(command.text, trusted=True):
            desk.say("which_teams_set_up")

    def listed(heard: Heard) -> bool:
        # Spoken, a list needs three names before it is told from talk.
        return named(heard.text, heard.typed or heard.text.count(",") > 0)

    choices: dict[str, Handler] = {
        "head_count": lambda command: _nickname(desk, command.number or 0),
        "names": introduced,
    }
    return choices, listed


def _ask_head_count(desk: Desk) -> None:
    choices, listed = _team_choices(desk)
    numbers = desk.phrases.number_words
    options = (*numbers[teams.FEWEST + 1 : teams.MOST + 1], numbers[teams.FEWEST])
    desk.put(Prompt("other", choices, (), options, (), lambda: desk.say("head_count"), listed))


def _nickname(desk: Desk, count: int) -> None:
    teams.check_head_count(count)
    nicknames = desk.wording.data["nicknames"][:count]
    desk.say("nicknames", names=desk.names(nicknames))
    _propose(desk, teams.split(nicknames))


def _propose(desk: Desk, lineup: Lineup) -> None:
    desk.lineup = lineup
    say_teams(desk)
    choices, listed = _team_choices(desk)
    choices |= dict.fromkeys(("yes", "ready"), lambda _: _ask_variant(desk))
    choices["no"] = lambda _: desk.say("which_teams_set_up")
    choices["team_count"] = lambda c: _propose(desk, teams.split(desk.players, c.number))
    desk.put(Prompt("other", choices, ("yes", "no"), (), (), lambda: desk.say("teams_ok"), listed))


def _ask_variant(desk: Desk) -> None:
    def choose(command: Command) -> None:
        desk.house = replace(desk.house, muerte=command.intent == "muerte")
        _teach(desk)

    if desk.options.muerte is not None:
        _teach(desk)
        return
    offers = ("classic", "muerte")
    choices: dict[str, Handler] = dict.fromkeys((*offers, "you_pick"), choose)
    choices["everyone_answers"] = lambda _: _let_everyone_answer(desk)
    desk.put(Prompt("other", choices, offers, again=lambda: desk.say("variant")))


def _let_everyone_answer(desk: Desk) -> None:
    desk.house = replace(desk.house, everyone_answers=True)
    desk.say("everyone_answers")


def _teach(desk: Desk) -> None:
    def go_on() -> None:
        _assign_microphones(desk, lambda: _ask_starter(desk))

    def teach(_: Command) -> None:
        tutorial.summarise(desk)
        tutorial.practise(desk, go_on)

    if not desk.options.tutorial or desk.settings.tutorial_offered:
        go_on()
        return
    desk.remember(tutorial_offered=True)
    if desk.options.lineup:
        # Given teams leave one question only, who starts: so this offer needs no reply.
        tutorial.summarise(desk)
        desk.say("tutorial_hint")
        go_on()
        return
    choices: dict[str, Handler] = dict.fromkeys(("yes", "tutorial"), teach)
    choices |= dict.fromkeys(("no", "skip"), lambda _: go_on())
    desk.put(Prompt("other", choices, ("yes", "no"), again=lambda: desk.say("tutorial_offer")))


def _assign_microphones(desk: Desk, then: Step) -> None:
    waiting = [player for player in desk.players if player not in desk.microphones]
    if not (desk.options.microphone_each and desk.options.spoken and waiting):
        then()
        return

    def spoke(heard: Heard) -> bool:
        if heard.microphone is None:
            return False
        desk.microphones[waiting[0]] = heard.microphone
        desk.say("microphone_given", "heard", number=heard.microphone + 1)
        _assign_microphones(desk, then)
        return True

    desk.put(
        Prompt(
            "other",
            {"skip": lambda _: then()},
            ("skip",),
            (desk.wording.word("hello"),),
            (waiting[0],),
            lambda: desk.say("microphone_call", player=waiting[0]),
            spoke,
        )
    )


def _ask_starter(desk: Desk) -> None:
    cards = desk.cards_for(desk.lang)
    trial = new_game(desk.lineup, (), desk.house, desk.players[0])
    if trial.worth(tuple(card.points for card in cards)) < trial.target:
        desk.say("deck_small", target=trial.target)

    def start(starter: str, key: str = "starts") -> None:
        pile = deal(cards, desk.house, desk.themes_heard, desk.rng)
        desk.times_overturned, desk.shouts, desk.theme_announced = 0, {}, None
        desk.keep(Record(new_game(desk.lineup, pile, desk.house, starter)))
        desk.say(key, player=starter)
        proceed(desk)

    def variant(command: Command) -> None:
        desk.house = replace(desk.house, muerte=command.intent == "muerte")
        desk.say(command.intent)

    choices: dict[str, Handler] = {
        "you_pick": lambda _: start(desk.rng.choice(desk.players), "starts_by_lot"),
        "player": lambda command: start(command.names[0]),
        "classic": variant,
        "muerte": variant,
        "everyone_answers": lambda _: _let_everyone_answer(desk),
    }
    options = (desk.phrases.usual("you_pick"), *desk.players)
    desk.put(Prompt("starter", choices, (), options, desk.players, lambda: desk.say("starter")))


def offer_rematch(desk: Desk) -> None:
    choices: dict[str, Handler] = {"new_game": lambda _: set_up(desk)}
    choices |= dict.fromkeys(("rematch", "yes"), lambda _: _ask_starter(desk))
    choices |= dict.fromkeys(("no", "quit"), lambda _: leave(desk))
    prompt = Prompt("other", choices, ("rematch", "quit"), again=lambda: desk.say("rematch"))
    desk.put(replace(prompt, open_table=True))


def switch_language(desk: Desk, command: Command) -> None:
    if desk.record and desk.game.phase != "over":
        desk.say("language_at_set_up")
        return
    desk.wording = Wording(command.intent.removeprefix("language_"))
    desk.remember(lang=desk.lang)
    desk.say("language")
    if desk.prompt.purpose == "resume" or desk.prompt.resting:
        desk.put(desk.prompt)
    elif desk.prompt.purpose == "starter":
        _ask_starter(desk)
    else:
        set_up(desk)


def _mention_save(desk: Desk) -> None:
    if desk.record is not None and desk.game.phase != "over" and desk.saving:
        desk.say("saved")


def say_goodbye(desk: Desk) -> None:
    _mention_save(desk)
    desk.say("goodbye")
    desk.script.append(End())


def leave(desk: Desk) -> None:
    if desk.options.box:
        _mention_save(desk)
        desk.say("resting")
        rest(desk)
    else:
        say_goodbye(desk)


def rest(desk: Desk) -> None:
    saved = desk.last_saved
    desk.record, desk.view, desk.theme_announced, desk.shouts = None, View(), None, {}

    def wake(_: Command) -> None:
        desk.say("awake", "heard")
        begin(desk, saved)

    desk.ask(Prompt("other", {"wake": wake}, ("wake",), resting=True))
