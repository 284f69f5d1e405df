"""The offer of the better recogniser: made once, and never in the table's way."""

from voicehost.dialogue import questions as q
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent, Test, always
from voicehost.dialogue.messages import FetchRecogniser
from voicehost.dialogue.script import Script
from voicehost.dialogue.understanding import Command

# No theme is out while these are asked.
_CALM = (q.Resume, q.HeadCount, q.Teams, q.Starter, q.Rematch)


def offer(script: Script) -> None:
    """Goes before the question that is about to be put, if the offer is still to be made."""
    evening = script.evening
    unanswered = evening.settings.better_recogniser is None and evening.options.download_offer_bytes
    due = unanswered and evening.by_ear and "download_offer" not in evening.line_uses
    if due and isinstance(evening.asking, _CALM):
        script.ask(q.DownloadOffer(evening.asking))


def size(evening: Evening) -> str:
    return evening.wording.decimal(round(evening.options.download_offer_bytes / 1e9, 1))


def decide(script: Script, command: Command) -> None:
    evening, wanted = script.evening, command.intent in ("yes", "download")
    if wanted and not evening.options.download_offer_bytes:
        script.say("download_needless")
        return
    under_way = evening.settings.better_recogniser and evening.options.download_offer_bytes
    script.remember(better_recogniser=wanted)
    if wanted:
        script.outputs.append(FetchRecogniser())
    declined = "download_not_resumed" if under_way else "download_declined"
    script.say("download_accepted" if wanted else declined, size=size(evening))
    script.ask(script.interrupt())


def _is(wanted: bool) -> Test:
    return lambda evening: evening.settings.better_recogniser is wanted


INTENTS = (
    Intent("download", decide, final=always, menu="download", in_force=_is(True)),
    Intent("no_download", decide, menu="download", in_force=_is(False)),
)
