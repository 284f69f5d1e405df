"""Language as data: a folder of TOML files for each language, and no code."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


def languages() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in _FOLDER.glob("*/lines.toml")))


@cache
def read(lang: str, topic: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / lang / f"{topic}.toml").read_text(encoding="utf-8"))
