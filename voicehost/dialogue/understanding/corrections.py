"""Clauses that lean on the one before: "ten, I mean twelve", "Lily's seven and Max five"."""

from collections.abc import Iterable
from dataclasses import replace

from voicehost.dialogue.understanding.blanks import Table
from voicehost.dialogue.understanding.clauses import Clause
from voicehost.dialogue.understanding.meanings import Command, Miss, Sense
from voicehost.dialogue.understanding.mentions import numbers_in, players_in
from voicehost.dialogue.understanding.names import people
from voicehost.dialogue.understanding.readings import Senses
from voicehost.dialogue.understanding.words import words_of

_LONGEST_VALUE = 4


def corrected(clauses: Iterable[Clause], intents: Senses, table: Table) -> list[Clause]:
    """What is taken back is left out, and what replaces it has the link "correction"."""
    kept: list[Clause] = []
    for clause in clauses:
        if len(kept) > 1 and _only_hesitates(kept[-1], clause, table):
            kept.pop()
        last = next((c.meant for c in reversed(kept) if isinstance(c.meant, Command)), None)
        if kept and isinstance(kept[-1].meant, Miss) and kept[-1].link == "hesitation":
            clause = clause._replace(link="hesitation")  # "no, Mum's shaking her head, bank"
        new, hesitates = clause.meant, clause.link in ("correction", "hesitation")
        plain = isinstance(new, Command) and new.basis == "said" and not new.everyday
        # After "no", a bare number is the new value, and not a head count or a choice.
        plain &= not (
            hesitates and isinstance(new, Command) and intents[new.intent].number == "choice"
        )
        if last and not plain and (same := _with_values(last, clause, intents[last.intent], table)):
            new, clause = same, Clause("correction" if hesitates else "and", clause.text, same)
        elif last and isinstance(new, Command) and clause.link == "hesitation":
            other_value = last.intent == new.intent and last != new
            if other_value or (last.opposes(new) and {last.intent, new.intent} != {"yes", "no"}):
                # Two replies with only a "no" between may be two players', so the last is checked.
                basis = new.basis if other_value else "unsure"
                clause = Clause("correction", clause.text, replace(new, basis=basis))
        if last and clause.link == "correction" and isinstance(new, Command):
            if intents[new.intent].lead_in and not last.opposes(new):
                clause = clause._replace(link="pause")
            else:
                kept = [c for c in kept if isinstance(c.meant, Miss) or not last.repeats(c.meant)]
        kept.append(clause)
    return kept


def _only_hesitates(before: Clause, clause: Clause, table: Table) -> bool:
    """Where a "no" would answer the question, it still does not in "ten. No, twelve"."""
    no = isinstance(before.meant, Command) and before.meant.intent == "no"
    short = len(words_of(clause.text)) <= _LONGEST_VALUE
    return no and short and bool(numbers_in(clause.text, table.lang))


def _with_values(last: Command, clause: Clause, sense: Sense, table: Table) -> Command | None:
    """The same request, with the number or the name that this clause gives."""
    numbers = [number for _, number in numbers_in(clause.text, table.lang)]
    names = tuple(each.match.player or "" for each in players_in(clause.text, table))
    number = numbers[0] if len(numbers) == 1 and sense.number else None
    last = replace(last, clause=clause.text)
    if clause.link not in ("correction", "hesitation"):
        same_shape = names and last.names and None not in (number, last.number)
        own = isinstance(clause.meant, Command) and clause.meant.chance > last.chance - 0.1
        return replace(last, names=names, number=number) if same_shape and not own else None
    if len(words_of(clause.text)) > _LONGEST_VALUE:
        return None
    if names and last.names:
        last = replace(last, names=(*last.names[: -len(names)], *names))
    elif sense.text in ("name", "names") and people(table.lang).could_be_name(clause.text):
        last = replace(last, text=clause.text)
    elif number is None:
        return None
    return last if number is None else replace(last, number=number)
