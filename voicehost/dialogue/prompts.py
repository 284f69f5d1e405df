"""How each question is put, and how long its reply is waited for."""

from dataclasses import replace

from voicehost.dialogue import offers, questions, ways
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.messages import Await, End, JudgeTurns, Listen
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import chain, download, family, people, score, verdicts
from voicehost.dialogue.understanding import ME
from voicehost.dialogue.view import View
from voicehost.dialogue.wording import quoted
from voicehost.rules.carrying import POINTS_A_PENALTY, points_kept
from voicehost.rules.verdicts import Question
from voicehost.rules.ways import way_of

# Room for "undo" after the host has said a command back.
BEAT_S = 0.3
# How long a team has to bank or risk before it is asked to.
UNASKED_S = 1.5
CHECK_S, TURN_S, TYPING_S = 6.0, 7.0, 30.0
REMINDER_S, EMPTY_ROOM_S = 90.0, 600.0
LONGEST_STRETCH = 4


def put(script: Script) -> None:
    """A question with no case here is the line of its own name, if there is one."""
    evening, asking = script.evening, script.evening.asking
    asked = evening.listed(offers.who(evening))
    match asking:
        case questions.Resume():
            script.say("resume", players=evening.listed(evening.roster.present))
        case questions.SameFlock():
            last_time = replace(evening, roster=family.last_flock(evening))
            teams = last_time.roster.teams
            script.say("same_flock", teams=ways.describe(last_time, teams))
        case questions.Teams():
            script.say("teams_ok" if len(evening.roster.teams) > 1 else "anyone_else")
        case questions.PickTheme():
            script.say("pick_theme", opponents=asked)
            for number, theme in enumerate(evening.game.drawn.themes, 1):
                script.tell(f"{evening.phrases.number_words[number].capitalize()}.", vital=True)
                script.read_theme(theme)
        case questions.Ready() if evening.game.lightning:
            script.say("lightning_again", team=evening.team_name(evening.game.playing))
        case questions.Ready() | questions.PracticeReady():
            script.read_theme(evening.answer.theme)
        case questions.Turn(line=line):
            script.say(line, player=asked)
        case questions.CloseEnough():
            words = dict.fromkeys((*evening.answer.words, *verdicts.own_word(evening)[:1]))
            script.say("close_call", words=evening.wording.joined(words), opponents=asked)
        case questions.Ruling():
            verdicts.say_heard(script, evening.answer.words)
            script.say("ruling", opponents=asked, own="".join(verdicts.own_word(evening)[:1]))
        case questions.ChainRuling():
            chain.put_ruling(script, asked)
        case questions.BankOrRisk():
            game = evening.game
            worth = script.worth(game.worth(game.at_stake))
            script.say("bank_or_risk", worth=worth, shepherd=evening.listed(game.opponents))
        case questions.Appeal():
            before, verdict = evening.games[-1], evening.current.verdict
            whole = before.lightning and (before.phase == "doubting" or (verdict and verdict.same))
            key, own = "appeal_chain" if whole else "appeal", "".join(before.sheep_answer[:1])
            script.say(key, opponents=asked, theme=quoted(before.theme), own=own)
        case questions.Check(command=command):
            script.tell(evening.phrases.check(command))
        case questions.ScoreConsent():
            score.put_consent(script, asking)
        case questions.WhichTeam(among=among):
            sides = (evening.listed(team) for team in evening.game.lineup if team[0] in among)
            script.say("which_team", teams=f", {evening.wording.word('or')} ".join(sides))
        case questions.WhichPlayer(command=command, among=among):
            key = "who_speaks" if not command.names else "which_player"
            script.say(key, players=evening.wording.joined(evening.names(among), "or"))
        case questions.MissingName(given=given):
            script.say("my_name" if given.names.count(ME) > len(given.unread) else "unread_name")
        case questions.Regroup(roster=roster) | questions.OtherGame(roster=roster):
            same_game = isinstance(asking, questions.Regroup)
            _put_new_teams(script, same_game, replace(evening, roster=roster))
        case questions.DownloadOffer():
            script.say("download_offer", size=download.size(evening))
        case questions.ThemeRight(theme=theme):
            script.say("theme_heard")
            script.tell(theme.text)
            script.say("theme_right")
        case questions.Resting():
            pass
        case _ if evening.wording.has(asking.name):
            script.say(asking.name, opponents=asked, player=asked, players=asked)


def _put_new_teams(script: Script, same_game: bool, planned: Evening) -> None:
    teams = planned.roster.teams
    script.say("teams_confirm", teams=ways.describe(planned, teams))
    breaks_up = not set(teams) <= set(planned.game.lineup)
    if same_game and breaks_up and people.points_at_risk(planned, teams):
        script.say("teams_cost")
    elif not same_game and any(points_kept(planned.game, teams)):
        script.say(f"kept_as_{way_of(teams).unit}", n=POINTS_A_PENALTY)
    elif not same_game:
        script.say("other_game")
    script.say("yes_or_no" if same_game else "shall_we")


def awaited(evening: Evening, view: View) -> Await:
    asking, who = evening.asking, offers.who(evening)
    if isinstance(asking, questions.Gone):
        return End()
    if isinstance(asking, questions.Judging):
        return JudgeTurns(_for_the_judge(evening, len(evening.answering)), evening.answer.theme_id)
    question, slot, theme_id = None, 0, 0
    if isinstance(asking, questions.Shout):
        unnamed = sum(word.player is None for word in evening.secrets(evening.answer))
        question = _for_the_judge(evening, len(who) - unnamed)
        slot, theme_id = max(evening.answer.step - 1, 0), evening.answer.theme_id
    elif isinstance(asking, questions.Turn):
        question = _for_the_judge(evening, len(evening.answering))
        slot, theme_id = evening.answer.order.index(asking.player), evening.answer.theme_id
    players = {player.id: player for player in evening.roster.players}
    microphones = (players[player].microphone for player in who if player in players)
    return Listen(
        asking.purpose,
        view.options,
        evening.names(who),
        view,
        question,
        slot,
        tuple(microphone for microphone in microphones if microphone is not None),
        _patience_s(evening),
        isinstance(asking, questions.Beat | questions.Laughter),
        isinstance(asking, questions.Resting),
        theme_id,
        who,
    )


def _for_the_judge(evening: Evening, voices: int) -> Question:
    answer = evening.answer
    return Question(
        evening.lang,
        voices,
        answer.theme.answers,
        evening.house.plurals_match,
        answer.step > 0,
        evening.articulation,
        evening.stretch,
        answer.theme.text,
        tuple(filter(evening.phrases.is_long, evening.phrases.wordings("missed"))),
    )


def _patience_s(evening: Evening) -> float | None:
    stretch = min(evening.stretch, LONGEST_STRETCH)
    match evening.asking:
        case questions.Beat(then=then):
            return 0.0 if then == "resume" else BEAT_S
        case questions.Laughter():
            return 0.0
        case questions.JustWon():
            return UNASKED_S
        case questions.Shout():
            return None
        case questions.Typing() if is_timed(evening):
            return TYPING_S * stretch
        case questions.Turn(player) if is_timed(evening):
            return (TYPING_S if player in evening.typists else TURN_S) * stretch
        case questions.Check() | questions.DownloadOffer() if evening.by_ear:
            return CHECK_S
    if may_remind(evening):
        return REMINDER_S
    if evening.options.box and not isinstance(evening.asking, questions.Resting):
        return EMPTY_ROOM_S - REMINDER_S * evening.reminded
    return None


def is_timed(evening: Evening) -> bool:
    """For those who have no microphone, nothing but a beat runs out."""
    if isinstance(evening.asking, questions.ANSWER_DUE):
        return all(map(evening.is_heard, offers.who(evening)))
    return evening.by_ear or isinstance(evening.asking, questions.Beat | questions.Laughter)


def may_remind(evening: Evening) -> bool:
    hushed = isinstance(evening.asking, questions.Resting | questions.Paused | questions.Shout)
    return evening.settings.reminders and not (hushed or evening.reminded or evening.fault)
