"""Who plays with whom, and under what name: at set-up, or in the middle of a game."""

from dataclasses import replace

from voicehost.dialogue import questions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent, with_players
from voicehost.dialogue.roster import Roster
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import dealing, family, rivalry, set_up
from voicehost.dialogue.steps.standings import say_teams
from voicehost.dialogue.understanding import Command
from voicehost.dialogue.understanding.names import as_name
from voicehost.rules import lineups
from voicehost.rules.actions import Illegal, Lineup
from voicehost.rules.cards import KIDS
from voicehost.rules.carrying import points_kept
from voicehost.rules.ways import way_of

OLDEST_CHILD, GROWN_UP = 11, 18
SHUFFLES = 50


def points_at_risk(evening: Evening, teams: Lineup) -> bool:
    """Whether a team would break up once there are points on the board."""
    return len(teams) < len(evening.game.teams) and any(evening.game.scores)


def change(script: Script, roster: Roster) -> None:
    """In a game this cannot be undone, and talk can sound like it: so it may take a yes."""
    evening = script.evening
    if evening.under_way and way_of(roster.teams) is not evening.game.way:
        script.ask(questions.OtherGame(script.interrupt(), roster))
    elif evening.under_way and (points_at_risk(evening, roster.teams) or not _is_sure(script)):
        script.ask(questions.Regroup(script.interrupt(), roster))
    else:
        adopt(script, roster)


def _is_sure(script: Script) -> bool:
    return script.checked or (script.heard.typed and not script.inferred)


def adopt(script: Script, roster: Roster) -> None:
    evening, back = script.evening, script.interrupt()
    if isinstance(evening.stage, questions.HeadCount | questions.Teams):
        script.change(practice=None)
        set_up.propose(script, roster)
        return
    script.change(roster=roster)
    if not evening.under_way:
        say_teams(script)
        if evening.record:
            script.tell_scores()  # a nickname may have become a name
            # The last verdict could otherwise bring back a game that these people cannot play.
            fits = way_of(roster.teams) is evening.game.way
            script.change(record=evening.record if fits else evening.record.shouted())
            back = back if fits else back.base
        if isinstance(back, questions.Starter | questions.Microphone):
            set_up.ask_after_microphones(script, back)
        else:
            script.ask(back)
        return
    script.tell_scores()
    if evening.game.between_turns and back.open_table:
        dealing.catch_up(script)
        back = questions.Beat()
    else:
        script.say("teams_later")
    set_up.ask_after_microphones(script, back)


def agreed(script: Script, _: Command) -> None:
    asking = script.evening.asking
    assert isinstance(asking, questions.Regroup | questions.OtherGame)
    if isinstance(asking, questions.Regroup):
        adopt(script, asking.roster)
        return
    before = script.game
    set_up.clear_the_table(script)
    if way_of(asking.roster.teams).unit != before.way.unit:
        script.change(house=replace(script.evening.house, target=None))
    script.change(roster=asking.roster)
    if any(points_kept(before, asking.roster.teams)):
        set_up.start(script, Command("you_pick"), before)
    else:
        set_up.ask_starter(script)


def _player(script: Script, name: str) -> str:
    player = script.evening.roster.id_of(name)
    if player is None or player not in script.evening.roster.present:
        raise Illegal("not_now")
    return player


def with_newcomer(evening: Evening, name: str, beside: str | None = None) -> Roster:
    roster, newcomer = evening.roster.enrolled(name)
    if newcomer in roster.present:
        raise Illegal("repeated_name")
    if not roster.teams:
        return roster.in_teams(((newcomer,),))
    return roster.in_teams(lineups.joined(roster.teams, newcomer, beside))


def join(script: Script, command: Command) -> None:
    """Several newcomers are parted by commas."""
    evening, roster = script.evening, script.evening.roster
    names = [as_name(name, script.heard.typed) for name in command.text.split(",") if name.strip()]
    beside = _player(script, command.names[0]) if command.names else None
    if not names:
        script.ask(questions.Newcomer(script.interrupt()))
    elif beside and len(names) == 1 and roster.id_of(names[0]) in roster.present:
        move(script, Command("move", names=(names[0], command.names[0])))
    else:
        for name in names:
            if roster.id_of(name) in roster.present:
                script.say("already_playing", player=name)
            else:
                roster = with_newcomer(replace(evening, roster=roster), name, beside)
        if roster is not evening.roster:
            change(script, _paired(evening.roster, roster) if beside is None else roster)


def _paired(before: Roster, after: Roster) -> Roster:
    """Two who arrive together make a team, and leave the others as they are."""
    new = tuple(player for player in after.present if player not in before.present)
    in_teams = before.teams and way_of(before.teams).name == "teams"
    return after.in_teams((*before.teams, new)) if len(new) == 2 and in_teams else after


def leave(script: Script, command: Command) -> None:
    roster, others = script.evening.roster, [_player(script, name) for name in command.names[1:]]
    if first := _meant(script, command):
        change(script, roster.in_teams(lineups.without(roster.teams, first, *others)))


def _swapped(teams: Lineup, one: str, other: str) -> Lineup:
    swap = {one: other, other: one}
    return tuple(tuple(swap.get(player, player) for player in team) for team in teams)


def swap(script: Script, command: Command) -> None:
    roster = script.evening.roster
    one, other = (_player(script, name) for name in command.names)
    change(script, roster.in_teams(_swapped(roster.teams, one, other)))


def move(script: Script, command: Command) -> None:
    """From a team of three to a pair; otherwise somebody makes room."""
    roster = script.evening.roster
    mover, host = (_player(script, name) for name in command.names)
    old, new = (next(team for team in roster.teams if each in team) for each in (mover, host))
    if old == new or len(new) == 1:
        say_teams(script)
    elif len(old) > len(new):
        moved = {old: tuple(player for player in old if player != mover), new: (*new, mover)}
        change(script, roster.in_teams(tuple(moved.get(team, team) for team in roster.teams)))
    else:
        other = [player for player in new if player != host][-1]
        change(script, roster.in_teams(_swapped(roster.teams, mover, other)))


def shuffle(script: Script, _: Command) -> None:
    """As many new partners as luck gives."""
    roster, rng = _seated(script), script.supplies.rng

    def drawn() -> Lineup:
        players = list(roster.present)
        rng.shuffle(players)
        return lineups.split(players, len(roster.teams), roster.children)

    def kept_together(teams: Lineup) -> int:
        return sum(len(set(new) & set(old)) ** 2 for new in teams for old in roster.teams)

    change(script, roster.in_teams(min((drawn() for _ in range(SHUFFLES)), key=kept_together)))


def regroup(script: Script, command: Command) -> None:
    """ "New teams": the same people. After a game, that is for the rematch."""
    evening = script.evening
    if evening.under_way:
        change_teams(script, command)
        return
    _seated(script)
    set_up.clear_the_table(script)
    script.ask(questions.Teams())
    shuffle(script, command)


def team_count(script: Script, command: Command) -> None:
    roster = _seated(script)
    change(script, roster.in_teams(lineups.split(roster.present, command.number, roster.children)))


def change_teams(script: Script, _: Command) -> None:
    _seated(script)
    script.ask(questions.NewTeams(script.interrupt()))


def _seated(script: Script) -> Roster:
    if not script.evening.roster.teams:
        raise Illegal("not_now")
    return script.evening.roster


def _meant(script: Script, command: Command) -> str | None:
    """One microphone cannot tell who spoke, so the host may have to ask."""
    present = _seated(script).present
    if command.names:
        return _player(script, command.names[0])
    if script.heard.player in present or len(present) == 1:
        return script.heard.player if len(present) > 1 else present[0]
    script.ask(questions.WhichPlayer(script.interrupt(), command, present))
    return None


def rename(script: Script, command: Command) -> None:
    evening, new = script.evening, as_name(command.text, script.heard.typed)
    if not evening.roster.teams:
        join(script, Command("join", text=new))
    elif not any(map(str.isalnum, new)):
        script.say("hint_missing_name")
    elif player := _meant(script, command):
        in_play = [p for game in evening.games for p in lineups.everyone(game.lineup)]
        script.change(roster=evening.roster.renamed(player, new, in_play))
        if evening.record:
            script.tell_scores()
        family.note_name(script, evening.name(player), new)
        script.say("renamed", old=evening.name(player), new=new)
        script.ask(script.interrupt())


def name_team(script: Script, command: Command) -> None:
    teams, name = _seated(script).teams, " ".join(command.text.split())
    if len(teams[0]) == 1:
        script.say("team_name_no_teams")
    elif not name:
        rivalry.suggest_names(script)
    elif player := teams[0][0] if len(teams) == 1 else _meant(script, command):
        rivalry.name_team(script, next(team for team in teams if player in team), name)
        script.ask(script.interrupt())


def set_level(script: Script, command: Command) -> None:
    """ "Lily's seven": her team gets children's themes and time."""
    player = _meant(script, command)
    if player is None:
        return
    young = command.intent == "age" and (command.number or 0) <= OLDEST_CHILD
    child = young or command.intent == "level_child"
    teenager = command.intent == "age" and not child and (command.number or 0) < GROWN_UP
    roster = script.evening.roster.changed(player, child=child, teenager=teenager)
    back = script.interrupt()
    script.change(roster=roster)
    has_cards = KIDS in script.evening.packs
    key = "level_adult" if not child else "level_child" if has_cards else "level_child_own_deck"
    script.say(key, player=roster[player].name)
    dealing.level(script)
    spread = lineups.spread(roster.teams, roster.children)
    if isinstance(back, questions.Teams) and spread != roster.teams:
        set_up.propose(script, roster.in_teams(spread))
    else:
        script.ask(back)


INTENTS = (
    Intent("rename", rename, with_players, players=(0, 1), text="name", query=True),
    Intent("change_teams", change_teams, with_players, menu="teams"),
    Intent("join", join, with_players, players=(0, 1), text="names"),
    Intent("leave", leave, with_players, players=(0, lineups.MOST)),
    Intent("swap", swap, with_players, players=(2, 2)),
    Intent("move", move, with_players, players=(2, 2)),
    Intent("shuffle", shuffle, with_players, menu="teams"),
    Intent("regroup", regroup, with_players, final=lambda evening: not evening.under_way),
    Intent("team_name", name_team, with_players, players=(0, 1), text="title"),
    Intent("team_count", team_count, with_players, number="needed"),
    Intent("age", set_level, with_players, players=(0, 1), number="needed"),
    Intent("level_child", set_level, with_players, players=(1, 1)),
    Intent("level_adult", set_level, with_players, players=(1, 1)),
)
