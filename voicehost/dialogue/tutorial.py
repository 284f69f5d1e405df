"""The rules in brief, a practice card, and the meaning of the sounds."""

from voicehost.dialogue.desk import Desk, Handler, Prompt, Step
from voicehost.dialogue.ladder import Ladder
from voicehost.dialogue.outcome import Outcome, pronounce, report
from voicehost.rules.cards import Card, Theme
from voicehost.rules.game import PENALTIES_TO_LOSE, POINTS_TO_WIN

SOUNDS = ("listening", "heard", "match", "miss", "cash_in", "lightning", "victory")


def summarise(desk: Desk) -> None:
    desk.say("summary")
    if desk.lineup and len(desk.lineup[0]) == 1:
        desk.say(
            "summary_three_players",
            target=desk.wording.amount("penalties", desk.house.target or PENALTIES_TO_LOSE),
        )
    else:
        desk.say(
            "summary_teams",
            target=desk.wording.amount("points", desk.house.target or POINTS_TO_WIN),
        )


def teach_sounds(desk: Desk) -> None:
    for sound in SOUNDS:
        desk.say(f"sound_{sound}", sound)


def practise(desk: Desk, then: Step) -> None:
    """One card for nothing. The game, and what can be appealed in it, stay as they were."""
    practice = desk.wording.data["practice"]
    theme = Theme(practice["text"], answers=tuple((answer,) for answer in practice["answers"]))
    players = desk.players[:2] or tuple(practice["players"])
    judges = desk.players[2:4] or (practice["judges"],)
    kept = desk.record, desk.theme_announced, desk.view, desk.last_verdict_by_ear

    def leave() -> None:
        desk.record, desk.theme_announced, desk.view, desk.last_verdict_by_ear = kept
        desk.shouts = {}
        then()

    def done(outcome: Outcome) -> None:
        report(desk, outcome, practice=True)
        pronounce(desk, outcome)
        desk.say("practice_done")
        leave()

    def await_ready() -> None:
        desk.say("practice_ready")
        choices: dict[str, Handler] = {
            "ready": lambda _: Ladder(desk, theme, players, judges, done, await_ready).count(),
            "skip": lambda _: leave(),
        }
        desk.ask(
            Prompt(
                "ready",
                choices,
                ("ready", "skip"),
                players=players,
                again=lambda: desk.tell(theme.text, vital=True),
            )
        )

    desk.say("practice", team=desk.names(players))
    desk.announce(theme, Card("sheep", 0, (theme,)), players, practice=True)
    desk.show(theme=theme.text, kind="sheep", points=0, step=0, heard=(), verdict="")
    desk.tell(theme.text, vital=True)
    await_ready()
