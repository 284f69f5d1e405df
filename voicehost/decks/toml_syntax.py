"""Parsing a TOML deck, and saying where it is not TOML."""

import re
import tomllib
from contextlib import suppress
from decimal import Decimal
from typing import Any

from voicehost.decks.draft import Draft, Unreadable
from voicehost.decks.text import clean

_MAX_SYNTAX_ERRORS = 20
_NEW_ESCAPES = {"e": r"\u001b", "x": r"\u00"}
_TOKEN = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|"(?:[^"\\\n]|\\.)*+"'
    r"|'''.*?'{3,5}|'[^'\n]*'|#[^\n]*|[^\s\"'#{}\[\],]+|.",
    re.DOTALL,
)


def parse(draft: Draft, file: str, source: str) -> dict[str, Any]:
    try:
        return _loads(source)
    except (ValueError, RecursionError) as error:
        first = _syntax_problem(file, source, error, lines_above=0)
    # The parser stops at its first error, so each card is tried alone to find the others.
    problems: list[str] = []
    lines_above = 0
    for block in re.split(r"(?m)^(?=\[\[(?:sheep|lightning)\]\])", source):
        try:
            _loads(block)
        except (ValueError, RecursionError) as error:
            problems.append(_syntax_problem(file, block, error, lines_above))
            if len(problems) == _MAX_SYNTAX_ERRORS:
                break
        lines_above += block.count("\n")
    *others, last = problems or [first]
    draft.problems += others
    raise Unreadable(last)


def _syntax_problem(file: str, source: str, error: Exception, lines_above: int) -> str:
    cause, _, position = str(error).partition(" (at ")
    found = re.search(r"\d+", position)
    number = int(found[0]) if found else source.rstrip().count("\n") + 1
    line = "".join(source.split("\n", number)[number - 1 : number])
    if re.search(r"[=\[,] *[“”«‘’]", line):
        remedy = 'Replace the curly quotes around the text with straight ones (").'
    elif re.search("Duplicate|overwrite|twice", cause):
        remedy = "Remove one of the two, or start a new card with [[sheep]] or [[lightning]]."
    else:
        remedy = "Check the quotes, commas and brackets on this line and the one above."
    cause = clean(cause[:1].lower() + cause[1:120])
    return f"{file}, line {lines_above + number}: not valid TOML ({cause}). {remedy}"


def _loads(source: str) -> dict[str, Any]:
    # As a Decimal, the answer 3.10 keeps its zero.
    with suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(source, parse_float=Decimal)
    return tomllib.loads(_as_toml_1_0(source), parse_float=Decimal)


def _as_toml_1_0(source: str) -> str:
    """Decks may use TOML 1.1, where { ... } can span lines and end in a comma; tomllib may not."""
    tokens: list[str] = []
    brackets: list[str] = []
    held_lines, last = 0, -1
    for token in _TOKEN.findall(source):
        if token.startswith("#"):
            continue
        if token == "\n" and brackets[-1:] == ["{"]:
            held_lines, token = held_lines + 1, " "
        elif token == "\n":
            # Given back, so that errors further down keep their line numbers.
            held_lines, token = 0, token * (held_lines + 1)
        elif token in "{[":
            brackets.append(token)
        elif token in "}]" and brackets:
            if brackets.pop() == "{" and tokens[last] == ",":
                tokens[last] = ""
        elif token.startswith('"'):
            token = re.sub(r"\\(.)", lambda c: _NEW_ESCAPES.get(c[1], c[0]), token)
        last = last if token.isspace() else len(tokens)
        tokens.append(token)
    return "".join(tokens)
