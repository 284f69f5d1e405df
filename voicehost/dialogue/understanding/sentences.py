"""A whole line as people say it: several requests, a correction, a yes with more after it.

The line is read whole, and clause by clause. A clause out of its context is easily misread, so it
counts only if the whole line bears it out, or if it is plainly a request of its own.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from voicehost.dialogue.understanding.blanks import Table
from voicehost.dialogue.understanding.clauses import Clause, clauses
from voicehost.dialogue.understanding.corrections import corrected
from voicehost.dialogue.understanding.grammar import phrasebook
from voicehost.dialogue.understanding.meanings import Classifier, Command, Miss, Sense, are_akin
from voicehost.dialogue.understanding.names import people
from voicehost.dialogue.understanding.readings import Senses, Utterance, read
from voicehost.dialogue.understanding.words import tidy, words_of

Meant = Command | Miss

# How likely an inferred clause must be to count by itself, in how many words, and beside an "and".
CLEAR, FEWEST_WORDS, JOINED = 0.9, 3, 0.75
# A line that is this likely to be talk is not searched for plain phrases, or for anything less.
SURELY_TALK, LIKELY_TALK = 0.9, 0.5


def understand(
    heard: Utterance,
    lang: str,
    asked: Sequence[Sense],
    asides: Sequence[Sense] = (),
    players: Sequence[str] = (),
    classify: Classifier | None = None,
    teams: Sequence[str] = (),
) -> tuple[Meant, ...]:
    """What a line asks for, in order: at least one thing, if only a `Miss`.

    `asked` are the intents that answer the host's question, and `asides` the others that are open.
    """
    if not heard.readings:
        return (Miss("talk"),)
    table = Table(lang, tuple(players), heard.typed, tuple(teams))
    intents, replies = {s.name: s for s in (*asked, *asides)}, {sense.name for sense in asked}
    whole, text = read(heard, intents, table, classify), tidy(heard.readings[0].text)
    if heard.readings[0].guessed:
        return (whole,)
    if isinstance(whole, Miss) and whole.kind == "both":
        text = whole.clause or text

    def read_clause(clause: str) -> Meant:
        return replace(read(heard.saying(clause), intents, table, classify), clause=clause)

    parts = corrected(clauses(text, intents, table, read_clause), intents, table)
    credible = [
        part.meant
        for at, part in enumerate(parts)
        if isinstance(part.meant, Command) and _is_credible(parts, at, whole, heard, table)
    ]
    requests = _distinct(credible, intents, replies)
    if any(one.opposes(other) for one in requests for other in requests):
        if isinstance(whole, Command) and whole.basis != "said":
            return (replace(whole, basis="unsure"),)
        return (Miss("both"),)
    changed = any(part.link == "correction" for part in parts)
    if len(requests) < 2 and isinstance(whole, Command) and whole.basis == "said" and not changed:
        return (whole,)
    if len(requests) == 1 and isinstance(whole, Command) and not changed:
        requests = _with_the_whole(requests[0], whole, intents)
    if len(requests) == 1 and isinstance(whole, Miss) and not changed:
        # The whole line did not bear it out.
        requests = [replace(c, basis="unsure") if c.basis == "inferred" else c for c in requests]
    return (*requests, *_left_over(text, parts, replies)) if requests else (whole,)


def _is_credible(
    parts: Sequence[Clause], at: int, whole: Meant, heard: Utterance, table: Table
) -> bool:
    link, text, command = parts[at]
    assert isinstance(command, Command)
    said, size = command.basis == "said", len(words_of(text))
    if isinstance(whole, Command) and are_akin(command.intent, whole.intent):
        return said or not _is_aside_from_a_question(parts, at)
    kind = whole.kind if isinstance(whole, Miss) else ""
    if kind == "about" or (link != "correction" and _is_to_a_player(parts, table)):
        return False
    if said and at == 0 and command.intent in ("yes", "no") and not command.everyday:
        return heard.typed or (heard.prompt_reply and not heard.amid_talk)
    plain = said and not command.everyday
    if isinstance(whole, Miss) and whole.chance >= (SURELY_TALK if plain else LIKELY_TALK):
        return False
    if isinstance(whole, Miss) and are_akin(command.intent, whole.leaning):
        return True
    joined = any(part.link in ("and", "correction") for part in parts[max(at, 1) : at + 2])
    if _is_aside_from_a_question(parts, at):
        return False
    if said:
        usual = size > 1 or words_of(text) == words_of(phrasebook(table.lang).usual(command.intent))
        return (
            kind == "both" or link == "correction" or (usual and (joined or not command.everyday))
        )
    if link == "correction" or (joined and size > 1 and command.chance >= JOINED):
        return True
    # With no "and", a second clause is mostly the reason for the first.
    second = isinstance(whole, Command) and not text.endswith("?")
    return command.chance >= CLEAR and size >= FEWEST_WORDS and not second


def _is_aside_from_a_question(parts: Sequence[Clause], at: int) -> bool:
    """ "Go on then, what did you hear?"."""
    command, later = parts[at].meant, parts[at + 1 :]
    in_passing = isinstance(command, Command) and (command.everyday or command.basis != "said")
    only_pauses = all(c.link == "pause" for c in later)
    return bool(later) and later[-1].text.endswith("?") and (only_pauses or in_passing)


def _is_to_a_player(parts: Sequence[Clause], table: Table) -> bool:
    """ "Ready, Ben?", "bank, do you think?"."""
    known = people(table.lang)
    return any(
        (text.endswith("?") and at > 0 and link == "pause")
        or (len(words_of(text)) == 1 and known.is_familiar(text, table.players))
        for at, (link, text, meant) in enumerate(parts)
        if isinstance(meant, Miss) and meant.kind in ("talk", "unclear")
    )


def _distinct(commands: list[Command], intents: Senses, replies: Collection[str]) -> list[Command]:
    """Each request once, in its best reading, and without those that only lead in to another."""

    def rank(command: Command) -> tuple[bool, bool, bool, float]:
        slots = command.number is not None or bool(command.names)
        return command.basis != "unsure", command.intent in replies, slots, command.chance

    found: list[Command] = []
    for command in commands:
        at = next((at for at, each in enumerate(found) if each.repeats(command)), len(found))
        found[at : at + 1] = [max((*found[at : at + 1], command), key=rank)]
    main = [command for command in found if not intents[command.intent].lead_in]
    # "Ready. Wait!"
    held = [c for c in found[-1:] if c not in main and any(map(c.opposes, main))]
    return [*main, *held] or found[:1]


def _with_the_whole(request: Command, whole: Command, intents: Senses) -> list[Command]:
    """The whole line's reading has all its names and numbers. A plain clause is surer."""
    if are_akin(request.intent, whole.intent):
        surer = request.basis == "said" and not request.everyday
        return [request if surer and request.names == whole.names else whole]
    if request.opposes(whole):
        return [replace(whole, basis="unsure")]
    if intents[request.intent].lead_in:
        return [whole]
    # "Be strict, if one says dog and one says dogs": the rest of the line has another meaning.
    return [replace(request, basis="unsure") if whole.basis == "inferred" else request]


def _left_over(text: str, parts: Sequence[Clause], replies: Collection[str]) -> list[Miss]:
    """At set-up, the words that may be names. Else, a request beside the others that fails."""
    misses = [part.meant for part in parts if isinstance(part.meant, Miss)]
    if "names" in replies and misses:
        for part in parts:
            if isinstance(part.meant, Command) and part.meant.intent not in ("names", "head_count"):
                text = text.replace(part.text, "", 1)
        return [Miss("talk", clause=text)]
    joined = any(part.link == "and" for part in parts)
    failed = (m for m in misses if m.kind not in ("talk", "about") and m.chance < LIKELY_TALK)
    return [*failed][:1] if joined else []
