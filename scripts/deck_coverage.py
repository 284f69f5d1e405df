"""How many of the answers that players give are in the shipped decks' answer lists.

Take a sample, answer it without opening the cards, then score the answers:

    python scripts/deck_coverage.py sample en 1 > answers.txt
    python scripts/deck_coverage.py score en answers.txt

Each line to score reads "theme | answer | answer | answer".
"""

import argparse
import random
import sys
from functools import partial
from pathlib import Path
from typing import NamedTuple

from voicehost.decks import shipped_decks
from voicehost.rules.cards import Theme
from voicehost.system.errors import BadInput
from voicehost.text.matching import same_answer

SAMPLE_SIZE = 100


class Answer(NamedTuple):
    theme: Theme
    text: str
    listed: bool
    repeat: bool


def themes_by_text(lang: str) -> dict[str, Theme]:
    """Dilemmas are left out: they name their own answers."""
    return {
        theme.text: theme
        for deck in shipped_decks(lang)
        for card in deck.cards
        for theme in card.themes
        if theme.form != "dilemma"
    }


def read_answers(path: Path, lang: str) -> list[Answer]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise BadInput(f"{path}: {error}. Name a UTF-8 text file.") from error
    themes = themes_by_text(lang)
    answers = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        text, *given = (part.strip() for part in line.split("|"))
        if text not in themes:
            raise BadInput(f"{path}:{number}: no such theme in {lang}. Copy it from the sample.")
        if not given or not all(given):
            raise BadInput(f'{path}:{number}: an answer is missing. Write "theme | answer".')
        theme = themes[text]
        spellings = [spelling for answer in theme.answers for spelling in answer]
        same = partial(same_answer, lang=lang, theme=text, spellings=theme.answers)
        for place, said in enumerate(given):
            listed = any(same(said, spelling) for spelling in spellings)
            repeat = any(same(said, earlier) for earlier in given[:place])
            answers.append(Answer(theme, said, listed, repeat))
    if not answers:
        raise BadInput(f"{path} is empty. Write a sample and its answers in it.")
    return answers


def print_score(answers: list[Answer]) -> None:
    groups = {"all": answers, "all, without repeats": [a for a in answers if not a.repeat]}
    for form in sorted({answer.theme.form for answer in answers}):
        groups[form] = [answer for answer in answers if answer.theme.form == form]
    print("| Themes | Answers | Listed | Share |\n|---|---|---|---|")
    for name, group in groups.items():
        listed = sum(answer.listed for answer in group)
        print(f"| {name} | {len(group)} | {listed} | {listed / len(group):.1%} |")
    print(f"\nRepeats within a theme: {sum(answer.repeat for answer in answers)}\n\nMisses:")
    for answer in answers:
        if not answer.listed:
            print(f"- {answer.theme.text} | {answer.text}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    sample = commands.add_parser("sample", help=f"print {SAMPLE_SIZE} themes, without answers")
    score = commands.add_parser("score", help="print the share of answers listed, and the misses")
    for command in (sample, score):
        command.add_argument("lang", choices=("en", "fr"))
    sample.add_argument("seed", type=int)
    score.add_argument("file", type=Path)
    args = parser.parse_args()
    try:
        if args.command == "sample":
            texts = sorted(themes_by_text(args.lang))
            print(*random.Random(args.seed).sample(texts, SAMPLE_SIZE), sep="\n")
        else:
            print_score(read_answers(args.file, args.lang))
    except BadInput as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
