"""The host's lines. They get shorter after their first use, and take turns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from voicehost import lang as language


class Wording:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.data: dict[str, Any] = language.read(lang, "lines")
        self._uses: Counter[str] = Counter()

    def line(self, key: str, brief: bool = False, **values: object) -> str:
        """A line is a text, a list of texts, or a table of `first`, `then` and `brief`."""
        entry, uses = self.data["lines"][key], self._uses[key]
        self._uses[key] += 1
        if isinstance(entry, dict):
            if brief:
                entry = entry.get("brief", entry["then"])
            elif "first" in entry:
                entry, uses = (entry["then"], uses - 1) if uses else (entry["first"], 0)
            else:
                entry = entry["then"]
        text: str = entry if isinstance(entry, str) else entry[uses % len(entry)]
        return text.format(**values)

    def word(self, key: str, **values: object) -> str:
        text: str = self.data["words"][key]
        return text.format(**values)

    def amount(self, unit: str, count: int) -> str:
        none, one, many = self.data["units"][unit]
        text: str = none if count == 0 else one if count == 1 else many
        return text.format(n=count)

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
