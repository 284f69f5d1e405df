"""The host's lines. They get shorter after their first use, and take turns."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from voicehost import lang as language
from voicehost.rules.cards import Theme

Manner = Literal["brief", "usual", "full"]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def filled(text: str, values: Mapping[str, object]) -> str:
    """An answer or an amount that opens a sentence takes a capital. A name stays as typed."""
    return "".join(
        capitalised(each.format_map(values))
        if each.startswith(("{word", "{worth"))
        else each.format_map(values)
        for each in re.split(r"(?<=[.!?] )", text)
    )


def quoted(theme: Theme) -> str:
    """For use inside a sentence, where the dots of a theme to complete would not be heard."""
    return re.sub(r" ?(\.{3,}|…)[ ?!]*$", " ___", theme.text).rstrip(" .?!")


class Wording:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.data: dict[str, Any] = language.read(lang, "lines")

    def has(self, key: str) -> bool:
        return key in self.data["lines"]

    def line(self, key: str, uses: int = 0, manner: Manner = "usual", /, **values: object) -> str:
        """The line as it is said after so many uses. lines.toml describes its forms."""
        entry = self.data["lines"][key]
        if isinstance(entry, dict):
            if "first" in entry and not uses and manner != "brief":
                entry = entry["first"]
            else:
                uses -= "first" in entry
                entry = entry[manner if manner in entry else "then"]
        text: str = entry if isinstance(entry, str) else entry[uses % len(entry)]
        return filled(text, values)

    def word(self, key: str, **values: object) -> str:
        text: str = self.data["words"][key]
        return text.format(**values)

    def amount(self, unit: str, count: int) -> str:
        none, one, many = self.data["units"][unit]
        text: str = none if count == 0 else one if count == 1 else many
        return text.format(n=count)

    def decimal(self, number: float) -> str:
        return f"{number:g}".replace(".", self.word("decimal_mark"))

    def joined(self, items: Iterable[str], last: str = "and") -> str:
        *most, final = list(items) or [""]
        return f"{', '.join(most)} {self.word(last)} {final}" if most else final

    def fixed_sentences(self, keys: Iterable[str] | None = None) -> list[str]:
        """The count, and each sentence of these lines that has no blank in it."""
        sentences = (s for text in self.texts(keys) for s in re.split(r"(?<=[.!?]) ", text))
        return [f"{word}." for word in self.data["count"]] + [s for s in sentences if "{" not in s]

    def texts(self, keys: Iterable[str] | None = None) -> Iterator[str]:
        """Every wording of these lines, or of all, with their blanks unfilled."""
        for key in self.data["lines"] if keys is None else keys:
            entry = self.data["lines"][key]
            for part in entry.values() if isinstance(entry, dict) else [entry]:
                yield from [part] if isinstance(part, str) else part
