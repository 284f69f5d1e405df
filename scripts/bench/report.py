"""What the benchmarks share: their folders of recordings, and their Markdown tables."""

import argparse
from collections import Counter
from pathlib import Path


def parser_for(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"benchmark {name}", description=description)
    parser.add_argument("folders", type=Path, nargs="+", help="of recordings: see scripts/lab")
    parser.add_argument("--split", choices=["test", "tune"], default="test")
    return parser


def percent(counts: Counter, *names: object, digits: int = 0) -> str:
    share = sum(counts[name] for name in names) / max(counts.total(), 1)
    return f"{share:.{digits}%}"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*columns: str) -> None:
    print()
    row(*columns)
    print("|" + "---|" * len(columns))
