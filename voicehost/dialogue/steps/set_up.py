"""Around a game: the greeting, resuming, the set-up questions, the rematch and the box's rest."""

from dataclasses import replace

from voicehost import lang as language
from voicehost.dialogue import questions, ways
from voicehost.dialogue.flourishes import Story
from voicehost.dialogue.intent import Intent, Test, with_players
from voicehost.dialogue.messages import Heard
from voicehost.dialogue.roster import Roster
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import clock, dealing, family, rivalry, tutorial
from voicehost.dialogue.steps.cards import proceed
from voicehost.dialogue.steps.moments import remark
from voicehost.dialogue.steps.standings import say_score, say_teams
from voicehost.dialogue.understanding import Command
from voicehost.rules import lineups
from voicehost.rules.actions import Illegal
from voicehost.rules.dealing import playable
from voicehost.rules.game import Game
from voicehost.rules.ways import way_of

_FOR_NEWCOMERS = {"joker_hint", "replay_hint"}
_CHOOSING_PLAYERS = (questions.HeadCount, questions.Teams)


def greet(script: Script, notices: tuple[str, ...]) -> None:
    options, kept = script.evening.options, script.evening.kept
    script.say("hello")
    notify(script, notices)
    if not options.spoken:
        script.say("typed_game")
    elif not options.listens:
        script.say("no_microphone")
    # After a power cut the players are still there: the box does not wait to be woken.
    if options.box and (kept is None or kept.record.game.phase == "over"):
        rest(script)
    else:
        begin(script)


def notify(script: Script, keys: tuple[str, ...]) -> None:
    for key in keys:
        if key == "forgotten":
            family.say_forgotten(script)
        else:
            script.say(key)
    if "cannot_save" in keys:
        script.change(saving=False)


def begin(script: Script) -> None:
    kept = script.evening.kept
    if kept:
        script.change(roster=kept.roster)
    if kept and kept.record.game.phase != "over":
        script.ask(questions.Resume())
    else:
        start_afresh(script)


def resume(script: Script, _: Command) -> None:
    evening, kept = script.evening, script.evening.kept
    assert kept is not None
    # The dealt cards are in the game's language.
    house = evening.house.over(kept.house, evening.chosen)
    script.change(lang=kept.lang, house=house, scores_told=None)
    script.change(story=kept.story, forgetting=evening.forgetting or kept.forgetting)
    script.keep(kept.record)
    clock.lift_if_past(script)
    script.tell_scores(anyway=True)
    script.say("resumed")
    say_score(script)
    ask_after_microphones(script, questions.Beat("resume"))


def clear_the_table(script: Script) -> None:
    evening = script.evening
    kept = None if evening.forgetting and evening.record and not evening.under_way else evening.save
    script.change(kept=kept, record=None, open=None, answered=(), last=None, practice=None)


def start_afresh(script: Script) -> None:
    """With the people that the flags name, or else with whoever is there."""
    evening, options = script.evening, script.evening.options
    forgotten = evening.kept and evening.kept.forgetting
    script.change(roster=Roster() if forgotten else replace(evening.roster, teams=()))
    if options.lineup:
        script.change(roster=script.evening.roster.in_named_teams(options.lineup), given_teams=True)
        say_teams(script)
        offer_tutorial(script)
    elif options.head_count:
        propose(script, with_nicknames(script, options.head_count, ()))
    else:
        script.ask(questions.SameFlock() if evening.family.flock else questions.HeadCount())


def same_flock(script: Script, command: Command) -> None:
    evening = script.evening
    if not (evening.family.flock and isinstance(evening.asking, _CHOOSING_PLAYERS)):
        raise Illegal("not_now")
    script.change(roster=family.last_flock(evening))
    if not isinstance(evening.asking, questions.SameFlock):
        say_teams(script)
    family.welcome_back(script)
    teams_agreed(script, command)


def new_game(script: Script) -> None:
    """Keeps the people, unless the flags name others whom a resumed game has kept waiting."""
    clear_the_table(script)
    evening, options = script.evening, script.evening.options
    script.change(house=replace(evening.house, muerte=options.house.muerte))
    if not evening.roster.teams or (options.lineup and not evening.given_teams):
        start_afresh(script)
    elif options.lineup:
        say_teams(script)
        offer_tutorial(script)
    else:
        propose(script, evening.roster)


def new_players(script: Script) -> None:
    clear_the_table(script)
    script.change(roster=replace(script.evening.roster, teams=()))
    script.change(story=replace(script.evening.story, series=None))
    script.ask(questions.HeadCount())


def with_nicknames(script: Script, count: int, names: tuple[str, ...]) -> Roster:
    lineups.check_head_count(count)
    evening, taken = script.evening, {name.casefold() for name in names}
    free = [name for name in evening.wording.data["nicknames"] if name.casefold() not in taken]
    if nicknames := free[: max(count - len(names), 0)]:
        key = "nicknames_for_the_rest" if names else "nicknames" if count > 1 else "nickname_alone"
        script.say(key, names=evening.wording.joined(nicknames))
    roster, players = evening.roster.all_enrolled((*nicknames, *names))
    children = [player for player in players if roster[player].child]
    return roster.in_teams(lineups.split(players, children=children))


def propose(script: Script, roster: Roster) -> None:
    script.change(roster=roster)
    say_teams(script)
    script.ask(questions.Teams())


def teams_agreed(script: Script, _: Command) -> None:
    evening = script.evening
    if evening.house.muerte is None and way_of(evening.roster.teams).has_opponents:
        script.ask(questions.Variant())
    else:
        offer_tutorial(script)


def teams_refused(script: Script, _: Command) -> None:
    script.say("which_teams" if len(script.evening.roster.teams) > 1 else "who_else")


def variant_chosen(script: Script, command: Command) -> None:
    script.change(house=replace(script.evening.house, muerte=command.intent == "muerte"))
    offer_tutorial(script)


def offer_tutorial(script: Script) -> None:
    options = script.evening.options
    if options.tutorial and not script.evening.settings.tutorial_offered:
        script.remember(tutorial_offered=True)
        if not options.lineup:
            script.ask(questions.TutorialOffer())
            return
        # Given teams leave one question only, who starts: so this offer needs no reply.
        tutorial.summarise(script)
        script.say("tutorial_hint")
    ask_starter(script)


def take_tutorial(script: Script, command: Command) -> None:
    ask_starter(script, at_once=False)
    if not isinstance(script.evening.asking, questions.HeadCount):
        tutorial.tutorial(script, command)


def ask_starter(script: Script, at_once: bool = True) -> None:
    """With no opponents there is nobody to choose, and the game begins `at_once` if it can."""
    evening, teams = script.evening, script.evening.roster.teams
    if _has_no_cards(script):
        return
    if dealing.is_too_few(script, dealing.chosen_cards(script)):
        script.say("deck_small", target=ways.target(evening))
    alone = not way_of(teams).has_opponents
    ask_after_microphones(script, questions.Begin() if alone else questions.Starter())
    if at_once and isinstance(script.evening.asking, questions.Begin):
        start(script, Command("you_pick"))


def _has_no_cards(script: Script) -> bool:
    """A lone player cannot play a deck that lists no answers."""
    if playable(dealing.chosen_cards(script), script.evening.roster.teams):
        return False
    script.say("no_listed_themes")
    new_players(script)
    return True


def ask_after_microphones(script: Script, question: questions.Asked) -> None:
    evening, roster = script.evening, script.evening.roster
    waiting = tuple(player for player in roster.present if roster[player].microphone is None)
    while isinstance(question, questions.Microphone):
        question = question.back
    if evening.options.microphone_each and evening.by_ear and waiting:
        question = questions.Microphone(question, waiting)
    script.ask(question)


def microphone_heard(script: Script, heard: Heard) -> bool:
    asking = script.asked(questions.Microphone)
    if heard.microphone is None:
        return False
    roster = script.evening.roster.changed(asking.waiting[0], microphone=heard.microphone)
    script.change(roster=roster)
    script.say("microphone_given", "heard", number=heard.microphone + 1)
    ask_after_microphones(script, asking.back)
    return True


def said_hello(script: Script, _: Command) -> None:
    if not microphone_heard(script, script.heard):
        script.ask_again()


def start(script: Script, command: Command, before: Game | None = None) -> None:
    """`before` is a game that too few are left to finish, whose points go on in this one."""
    if _has_no_cards(script):
        return
    roster = script.evening.roster
    named = roster.id_of(command.names[0]) if command.names else None
    starter = named or script.supplies.rng.choice(roster.present)
    if all(script.evening.family.records(roster[p].name).games for p in roster.present):
        script.change(known=script.evening.known | _FOR_NEWCOMERS)
    rivalry.take_up_series(script)
    clock.lift_if_past(script)
    dealing.deal(script, starter, before)
    if any(script.game.scores):
        say_score(script)
    if script.game.way.has_opponents:
        script.say("starts" if named else "starts_by_lot", player=roster[starter].name)
    else:
        ways.say_target(script)
    if script.game.way.name == "wolf":
        script.say("wolf_waits", "wolf")
    remark(script, "start", script.game)
    proceed(script)


def rematch(script: Script, _: Command) -> None:
    clear_the_table(script)
    ask_starter(script)


def no_rematch(script: Script, _: Command) -> None:
    """People say all sorts after a game: only a plain reply to the question ends the evening."""
    if script.checked or script.heard.plainly_a_reply:
        leave(script)
    else:
        script.ask(questions.Quit(script.interrupt()))


def switch_language(script: Script, command: Command) -> None:
    evening = script.evening
    if evening.under_way or evening.practice:
        script.say("language_at_set_up")
        return
    if evening.record:
        script.change(record=evening.record.shouted())  # an appeal would bring its cards back
    lang = command.intent.removeprefix("language_")
    script.change(lang=lang, line_uses={})
    script.remember(lang=lang)
    script.say("language")
    if evening.record:
        script.tell_scores()  # the teams are named in the new language
    asking = script.interrupt()
    script.ask(asking.base if evening.record else asking)


def _mention_save(script: Script) -> None:
    if script.evening.under_way and script.evening.saving:
        script.say("saved")


def say_goodbye(script: Script) -> None:
    _mention_save(script)
    script.say("goodbye")
    script.ask(questions.Gone())


def leave(script: Script) -> None:
    if script.evening.options.box:
        _mention_save(script)
        rest(script)
    else:
        say_goodbye(script)


def rest(script: Script) -> None:
    """The next to wake the box may be other people, with other house rules."""
    clear_the_table(script)
    evening = script.evening
    roster = Roster() if evening.forgetting else replace(evening.roster, teams=())
    script.change(roster=roster, house=evening.options.house, last_heard="", slipped_in=frozenset())
    script.change(given_teams=False, story=Story(), forgetting=False, known=frozenset())
    script.say("resting")
    script.ask(questions.Resting())


def wake(script: Script, _: Command) -> None:
    script.say("awake", "heard")
    begin(script)


def _speaks(lang: str) -> Test:
    return lambda evening: evening.lang == lang


INTENTS = (
    Intent("wake", small_talk=True),
    Intent("resume", small_talk=True),
    Intent("rematch", eager=True),
    Intent("player", players=(1, 1), query=True, small_talk=True),
    Intent("same_flock", same_flock, with_players),
    *(
        Intent(f"language_{lang}", switch_language, menu="language", in_force=_speaks(lang))
        for lang in language.languages()
    ),
)
