"""The one place where a flourish may be added to what the host says."""

from voicehost.dialogue.answers import Outcome
from voicehost.dialogue.flourishes import Moment, tell
from voicehost.dialogue.flourishes.story import MomentKind
from voicehost.dialogue.script import Script
from voicehost.rules.game import Game


def remark(script: Script, kind: MomentKind, before: Game, outcome: Outcome | None = None) -> None:
    evening = script.evening
    words = outcome.heard if outcome else ()
    said = dict(zip(outcome.speakers, words, strict=False)) if outcome else {}
    by_player = bool(said) and all(said.get(player) for player in before.answering)
    words = tuple(said[player] for player in before.answering) if by_player else words
    moment = Moment(kind, before, evening.game, words, by_player)
    story, remarks = tell(
        evening.story, moment, evening.team_name, evening.lang, evening.settings.brief
    )
    script.change(story=story)
    for each in remarks:
        script.tell(each.text, each.tone)
