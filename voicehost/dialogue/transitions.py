"""Where each reply leads: the whole conversation, in one table.

A row reads `on(intents, step, the questions that may come next)`. A step may also leave the
question as it is. The tests hold every step to its row. What can be said beside the replies is in
each intent's record.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, ParamSpec, TypeVar

from voicehost.dialogue import questions as q
from voicehost.dialogue import sides
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent, Step, just
from voicehost.dialogue.intents import INTENTS
from voicehost.dialogue.messages import Heard
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import (
    asides,
    cards,
    chain,
    download,
    family,
    introductions,
    ladder,
    own_themes,
    people,
    score,
    set_up,
    shout,
    takeback,
    tutorial,
)
from voicehost.dialogue.understanding import Command
from voicehost.rules.actions import Illegal
from voicehost.rules.verdicts import Judgement

Given = ParamSpec("Given")
Result = TypeVar("Result")


class BACK(q.Asked):
    """Stands for the question that a detour, or a practice card, interrupted."""


class ANYWHERE(q.Asked):
    """The step obeys the command that the question was about."""


@dataclass(frozen=True, slots=True)
class Lead(Generic[Given, Result]):
    step: Callable[Given, Result]
    to: tuple[type[q.Asked], ...] = ()

    def __call__(self, *given: Given.args, **named: Given.kwargs) -> Result:
        return self.step(*given, **named)


Replies = dict[str, Lead[[Script, Command], None]]


@dataclass(frozen=True, slots=True)
class Leads:
    # By intent, the usual one first.
    replies: Mapping[str, Lead[[Script, Command], None]] = field(default_factory=dict)
    # Takes words that are no command, and says whether they meant something.
    words: Lead[[Script, Heard], bool] | None = None
    judged: Lead[[Script, Judgement], None] | None = None
    # When its patience runs out. Without this, a question gets one reminder.
    quiet: Lead[[Script], None] | None = None


def on(intents: str, step: Step, *to: type[q.Asked]) -> Replies:
    return dict.fromkeys(intents.split(), Lead(step, to))


def ruling(ruled: Callable[[Script, bool], None], *to: type[q.Asked]) -> Replies:
    """Yes always means that the answers matched."""
    return (
        on("counts yes matched close_enough", lambda script, _: ruled(script, True), *to)
        | on("doesnt_count no missed", lambda script, _: ruled(script, False), *to)
        | on("replay replay_slowly dispute appeal cheating", takeback.replay_for_ruling)
    )


def confirm(yes: Step, *to: type[q.Asked], also: str = "", unless: str = "undo") -> Leads:
    """An "undo" withdraws what is proposed, and not the command before it."""
    no = on(f"no never_mind resume {unless}", asides.carry_on, BACK)
    return Leads(on(f"yes {also}", yes, *to) | no)


def _checked(script: Script, _: Command) -> None:
    asking = script.asked(q.Check)
    script.ask(asking.back, in_words=False)
    script.checked = True
    obey(script, asking.command)


def _player_chosen(script: Script, reply: Command) -> None:
    evening, asking = script.evening, script.asked(q.WhichPlayer)
    among, command = evening.names(asking.among), asking.command
    picked = among[(reply.number or 0) - 1 :][:1] if reply.number else ()
    if not (chosen := reply.names or picked):
        script.ask_again()
        return
    names = tuple(chosen[0] if name == among[0] else name for name in command.names) or chosen[:1]
    script.ask(asking.back, in_words=False)
    obey(script, Command(command.intent, command.number, names, command.text))


# Whatever the game's phase calls for.
PLAY = (q.PickTheme, q.Ready, q.ChainRuling, q.BankOrRisk, q.Rematch)
# What follows a verdict, on a practice card too.
VERDICT = (*PLAY, q.CloseEnough, q.PracticeAgain, BACK)
# A shout that is awaited, or one that was typed ahead and is judged at once.
SHOUT = (q.Shout, q.Typing, q.Laughter, q.Ruling, *VERDICT)
# Once the teams are agreed. One or two players begin at once, if the deck has cards for them.
START = (q.TutorialOffer, q.Microphone, q.Starter, q.HeadCount, *PLAY)
# People have been named.
SEATED = (q.Teams, q.MissingName, q.WhichPlayer, q.Regroup, q.OtherGame, q.Microphone, q.Beat, BACK)
LEAVE = (q.Gone, q.Resting)

_NAMES = Lead(introductions.introduce, SEATED)
_WHO_PLAYS = on("head_count", introductions.head_count, *SEATED)
_WHO_PLAYS |= on("names", introductions.introduced, *SEATED)
_CHOICE = on("bank", cards.bank, q.Beat) | on("risk", cards.risk, q.Beat)
_SHOUT = on("missed", shout.we_missed, *VERDICT)
_SHOUT |= on("wait", shout.cancel, q.Ready, q.PracticeReady, q.Paused)
_LADDER = on("missed", ladder.we_missed, *VERDICT) | on("ask_us", ladder.ask_us, q.Ruling)
_TURNS = (q.Turn, q.Judging, q.Ruling, *VERDICT)
_NEVER_MIND = on("never_mind no undo", asides.go_back, BACK)
_NAME_GIVEN = Leads(
    on("rename", introductions.name_taken, *SEATED) | _NEVER_MIND,
    Lead(introductions.name_given, SEATED),
)

QUESTIONS: dict[type[q.Asked], Leads] = {
    q.Resting: Leads(on("wake", set_up.wake, q.Resume, q.Teams, *START)),
    q.Resume: Leads(
        on("resume yes", set_up.resume, q.Microphone, q.Beat)
        | on("new_game no", asides.new_game, q.NewGame, q.Teams, *START)
    ),
    q.HeadCount: Leads(_WHO_PLAYS, _NAMES),
    q.SameFlock: Leads(
        on("yes same_flock", set_up.same_flock, q.Variant, *START)
        | on("no", just(set_up.new_players), q.HeadCount)
        | _WHO_PLAYS,
        _NAMES,
    ),
    q.Teams: Leads(
        on("yes ready", set_up.teams_agreed, q.Variant, *START)
        | on("no", set_up.teams_refused)
        | _WHO_PLAYS,
        _NAMES,
    ),
    q.Variant: Leads(on("classic muerte you_pick no ready", set_up.variant_chosen, *START), _NAMES),
    q.TutorialOffer: Leads(
        on("yes tutorial", set_up.take_tutorial, q.PracticeReady, q.HeadCount)
        | on("no skip", just(set_up.ask_starter), *START)
    ),
    q.Starter: Leads(on("you_pick player ready", set_up.start, *PLAY, q.HeadCount), _NAMES),
    q.Begin: Leads(on("yes ready you_pick", set_up.start, *PLAY, q.HeadCount), _NAMES),
    q.Rematch: Leads(
        on("rematch yes", set_up.rematch, *START)
        | on("quit no", set_up.no_rematch, q.Quit, *LEAVE),
        _NAMES,
    ),
    q.Gone: Leads(),
    # A card
    q.PickTheme: Leads(
        on("pick pick_last you_pick", cards.pick, q.Ready), Lead(cards.pick_by_name, (q.Ready,))
    ),
    q.Ready: Leads(
        on("ready", shout.go, *SHOUT)
        | on("joker", cards.joker, q.Beat)
        | on("chatter", cards.chatter, *PLAY)
        | on("sit_out", cards.sit_out)
        | on("stuck", cards.stuck)
    ),
    q.Shout: Leads(_SHOUT, judged=Lead(shout.judged, SHOUT)),
    q.Typing: Leads(_SHOUT, quiet=Lead(shout.typing_is_over, SHOUT)),
    q.Laughter: Leads(_LADDER, quiet=Lead(ladder.start_turns, _TURNS)),
    q.Turn: Leads(_LADDER, quiet=Lead(ladder.turn_silent, (q.Ruling,))),
    q.Judging: Leads(_LADDER, judged=Lead(ladder.turns_judged, _TURNS)),
    q.Ruling: Leads(ruling(ladder.ruled, *VERDICT)),
    q.CloseEnough: Leads(ruling(ladder.ruled, *VERDICT)),
    q.ChainRuling: Leads(ruling(chain.ruled, *PLAY)),
    q.BankOrRisk: Leads(_CHOICE),
    q.JustWon: Leads(_CHOICE, quiet=Lead(cards.put_the_choice, (q.BankOrRisk,))),
    q.Beat: Leads(quiet=Lead(cards.after_beat, PLAY)),
    q.PracticeReady: Leads(
        on("ready", shout.go, *SHOUT) | on("skip", tutorial.leave_practice, BACK)
    ),
    q.PracticeAgain: Leads(
        on("yes try_again ready", tutorial.try_again, q.PracticeReady)
        | on("no skip", tutorial.leave_practice, BACK)
    ),
    # Detours
    q.Paused: Leads(
        on("resume ready wake", asides.carry_on, BACK)
        | on("pause wait", lambda script, _: script.say("paused"))
    ),
    q.Appeal: Leads(
        ruling(takeback.appeal_ruled, BACK, *PLAY) | on("never_mind undo", asides.go_back, BACK)
    ),
    q.Microphone: Leads(
        on("hello", set_up.said_hello, BACK) | on("skip", asides.go_back, BACK),
        Lead(set_up.microphone_heard, (BACK,)),
    ),
    # Side questions. A reply to the question behind one drops it.
    q.Quit: confirm(just(set_up.leave), *LEAVE, also="quit"),
    q.NewGame: confirm(asides.give_up_game, q.Teams, *START),
    q.ForgetUs: confirm(family.forget, BACK, q.HeadCount),
    q.UndoConsent: confirm(just(takeback.take_back), *PLAY, BACK, unless=""),
    q.SkipConsent: confirm(just(takeback.replace_card), *PLAY),
    q.ScoreConsent: confirm(score.agreed, BACK, *PLAY),
    q.Regroup: confirm(people.agreed, BACK, q.Beat, q.Microphone),
    q.OtherGame: confirm(people.agreed, *START),
    q.DownloadOffer: Leads(
        on("yes no download no_download", download.decide, BACK),
        quiet=Lead(lambda script: script.ask(script.interrupt()), (BACK,)),
    ),
    q.Check: Leads(
        on("yes", _checked, ANYWHERE) | on("no never_mind", asides.go_back, BACK),
        quiet=Lead(lambda script: script.ask(script.interrupt(), in_words=False), (BACK,)),
    ),
    q.WhichPlayer: Leads(on("player pick", _player_chosen, ANYWHERE) | _NEVER_MIND),
    q.WhichTeam: Leads(on("player pick", _player_chosen, ANYWHERE) | _NEVER_MIND),
    q.MissingName: _NAME_GIVEN,
    q.Newcomer: _NAME_GIVEN,
    q.NewTheme: Leads(_NEVER_MIND, Lead(own_themes.dictated, (q.ThemeRight, BACK))),
    q.ThemeRight: Leads(
        on("yes", own_themes.heard_right, BACK)
        | on("no never_mind undo", own_themes.heard_wrong, q.NewTheme, BACK)
    ),
    q.NewTeams: Leads(
        on("shuffle regroup you_pick", people.shuffle, *SEATED) | _NEVER_MIND, _NAMES
    ),
}


def leads(asking: q.Asked) -> Leads:
    return QUESTIONS[type(asking)]


def replies(evening: Evening) -> list[Intent]:
    """The intents that answer the question, and then those that answer the one behind it."""
    asking = evening.asking
    names = dict.fromkeys((*leads(asking).replies, *leads(asking.behind).replies))
    return [INTENTS[name] for name in names]


def unasked(evening: Evening) -> list[Intent]:
    """What can be said now beside the replies, in the order in which phrases are tried."""
    asked = {intent.name for intent in replies(evening)}
    intents = (INTENTS[name] for name in evening.phrases.intents)
    return [i for i in intents if i.step and i.name not in asked and i.when(evening)]


def may_say(evening: Evening, player: str | None, intent: str | None) -> bool:
    """With no intent, a reply in free words. A check is theirs whose command it is about."""
    if isinstance(asking := evening.asking, q.Check) and intent == "yes":
        return may_say(replace(evening, asking=asking.back), player, asking.command.intent)
    if intent is None or intent in leads(evening.asking).replies:
        return sides.may_reply(evening, player, intent or "")
    return sides.may_ask(evening, player, intent)


def obey(script: Script, command: Command) -> None:
    intent, evening = INTENTS[command.intent], script.evening
    if not may_say(evening, script.heard.player, intent.name):
        raise Illegal("not_yours")
    script.learn(f"{intent.name}_hint")
    if lead := leads(evening.asking).replies.get(intent.name):
        if not isinstance(evening.asking, q.Detour):
            script.learn(f"hint_{evening.asking.name}")
        lead(script, command)
    elif intent.step and (script.checked or intent.when(evening)):
        intent.step(script, command)
    else:
        raise Illegal("not_now")
