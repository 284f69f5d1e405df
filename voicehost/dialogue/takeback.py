"""Appeals, undo and skip. None of them may remove the gamble."""

from voicehost.dialogue.commands import Command
from voicehost.dialogue.desk import Desk
from voicehost.dialogue.messages import Ruled
from voicehost.dialogue.outcome import ask_ruling
from voicehost.dialogue.replay import replay
from voicehost.dialogue.turn import follow_new_card, follow_verdict, proceed
from voicehost.rules.actions import Illegal, Skip
from voicehost.rules.moves import apply
from voicehost.verdicts import Verdict


def appeal(desk: Desk, command: Command) -> None:
    last, interrupted = desk.current.verdict, desk.prompt
    if command.intent in ("replay", "replay_slowly"):
        replay(desk, command)
        if not desk.current.can_appeal:
            return
    if last is None:
        raise Illegal("nothing_to_appeal")
    if last.final:
        desk.say("appeal_final")
        return
    before = last.before.game

    def question() -> None:
        theme = before.theme.text.rstrip(" .?…")
        key = (
            "appeal_chain"
            if before.lightning and (last.same or before.phase == "doubting")
            else "appeal"
        )
        desk.say(key, opponents=desk.names(before.opponents), theme=theme)

    def ruled(same: bool) -> None:
        now = desk.game
        if same == last.same:
            desk.keep(desk.current.appeal(same))
            desk.say("upheld")
            desk.back_to(interrupted)
            return
        verdict: Verdict = "same" if same else "different"
        desk.event("overturned", verdict=verdict)
        desk.script.append(Ruled(max(desk.shouts, default=0), verdict, "table", overturned=True))
        desk.times_overturned += desk.last_verdict_by_ear
        desk.keep(desk.current.appeal(same))
        if desk.game.lineup != now.lineup:
            desk.next_lineup = desk.next_lineup or now.lineup
        desk.theme_announced = None
        desk.show(theme=before.theme.text, verdict=verdict)
        desk.say(f"overturned_{verdict}", "match" if same else "miss")
        if now.joker:
            desk.say("joker_back")
        follow_verdict(desk, before)

    ask_ruling(desk, question, before.opponents, ruled, lambda: desk.back_to(interrupted))


def undo(desk: Desk, _: Command) -> None:
    record = desk.current
    if desk.hidden:
        desk.hidden.clear()
        desk.say("answer_dropped")
        return
    if not record.past and record.can_appeal:
        desk.say("undo_is_an_appeal")
        return

    def take_back() -> None:
        desk.keep(desk.current.undo())
        desk.say("undone")
        proceed(desk)

    if record.undo_is_free:
        take_back()
        return
    judges = record.past[-1].game.opponents
    desk.confirm(lambda: desk.say("undo_consent", opponents=desk.names(judges)), take_back, judges)


def skip(desk: Desk, _: Command) -> None:
    apply(desk.game, Skip())  # refuses at once what could not be done after a yes
    judges = desk.game.opponents

    def replace_card() -> None:
        before = desk.game
        desk.play(Skip())
        desk.say("skipped")
        follow_new_card(desk, before)

    desk.confirm(
        lambda: desk.say("skip_consent", opponents=desk.names(judges)), replace_card, judges
    )
