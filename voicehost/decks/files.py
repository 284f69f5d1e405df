"""Finding decks, and choosing the reader for each file."""

import re
from pathlib import Path

from voicehost.decks.deck import Deck
from voicehost.decks.delimited import read_csv
from voicehost.decks.draft import Draft, Unreadable
from voicehost.decks.flashcards import is_anki_export, read_anki_export
from voicehost.decks.lines import read_lines
from voicehost.decks.text import clean, fold
from voicehost.decks.toml import read_toml
from voicehost.system.errors import BadInput

MAX_BYTES = 10_000_000
SUFFIXES = (".toml", ".csv", ".tsv", ".xlsx", ".txt")
_OTHER_TEXT_SUFFIXES = ("", ".text", ".md")
_DOCUMENT_SUFFIXES = (".ods", ".xls", ".numbers", ".odt", ".doc", ".docx", ".rtf", ".apkg")
_NOT_DECKS = ("readme", "license", "licence", "lisezmoi", "lisez moi")
_SAVE_AS = "Save it as xlsx, CSV, TOML or plain text (.txt)."
_FOREIGN_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"%PDF": "a PDF file",
    b"{\\rtf": "rich text (RTF)",
    b"\x1f\x8b": "a compressed file",
}


def read_deck(path: Path) -> Deck:
    """A file, or all the decks in a folder. BadInput lists every problem at once."""
    draft = Draft()
    headings = []
    for file in _deck_files(draft, path):
        cards, problems = len(draft.cards), len(draft.problems)
        try:
            headings.append(_read_file(draft, file))
        except Unreadable as error:
            draft.problems.append(str(error))
        if (cards, problems) == (len(draft.cards), len(draft.problems)):
            draft.problems.append(
                f"{clean(str(file))}: there is no theme in this file. "
                'Write some; "voicehost cards new" makes an example.'
            )
    draft.raise_problems()
    languages = {language for _, language in headings if language}
    if len(languages) > 1:
        draft.warn(clean(str(path)), "these decks are in several languages. Keep a folder each.")
    name = clean(path.resolve().name) if path.is_dir() else headings[0][0] or clean(path.stem)
    language = languages.pop() if len(languages) == 1 else None
    return Deck(name, language, tuple(draft.cards), tuple(draft.warnings), tuple(draft.notes))


def _deck_files(draft: Draft, path: Path) -> list[Path]:
    name = clean(str(path))
    try:
        if path.is_file():
            return [path]
        if not path.is_dir():
            cause = "this is not a file" if path.exists() else "there is no such file"
            raise BadInput(f"{name}: {cause}. Give the path of a deck, or of a folder of decks.")
        present = sorted(filter(_may_be_deck, path.iterdir()))
    except OSError as error:
        raise BadInput(f"{name}: {error.strerror}. Check the path and its permissions.") from error
    files = [file for file in present if file.suffix.lower() in SUFFIXES]
    exported = {file.stem for file in files}  # a document beside its own export is not missed
    for file in (file for file in present if file.stem not in exported):
        if file.suffix.lower() == ".ods":
            files.append(file)
        else:
            draft.warn(clean(str(file)), f"this file is not read with its folder. {_SAVE_AS}")
    if not files:
        raise BadInput(f"{name}: this folder holds no deck. Add a file: {', '.join(SUFFIXES)}.")
    return files


def _may_be_deck(file: Path) -> bool:
    """Hidden files, a spreadsheet's lock files and a folder's own notes are left alone."""
    return (
        file.suffix.lower() in SUFFIXES + _DOCUMENT_SUFFIXES
        and not file.name.startswith((".", "~$"))
        and fold(file.stem) not in _NOT_DECKS
        and file.is_file()
    )


def _read_file(draft: Draft, path: Path) -> tuple[str | None, str | None]:
    """Returns the name and the language that the file gives itself."""
    file, suffix = clean(str(path)), path.suffix.lower()
    data = _read_bytes(file, path)
    if data.startswith(b"PK\x03\x04") and suffix not in (".odt", ".docx", ".numbers", ".apkg"):
        from voicehost.decks.spreadsheets.workbook import read_workbook  # slow, and seldom needed

        read_workbook(draft, file, data, MAX_BYTES)
        return None, None
    if suffix not in SUFFIXES + _OTHER_TEXT_SUFFIXES:
        raise Unreadable(f"{file}: {clean(suffix)} files cannot be read. {_SAVE_AS}")
    from voicehost.decks.encoding import decode  # its libraries take up to 40 MB

    source = decode(draft, file, data)
    if source is None or suffix == ".xlsx":
        raise Unreadable(f"{file}: the contents are not {suffix[1:] or 'text'}. {_SAVE_AS}")
    source = re.sub(r"(?m)^```\w* *$", "", source)  # the fence around a deck copied from a web page
    # Notepad saves "party.toml" as "party.toml.txt".
    if suffix == ".toml" or path.stem.lower().endswith(".toml") or "\n[[sheep]]" in f"\n{source}":
        return read_toml(draft, file, source)
    if is_anki_export(source):
        read_anki_export(draft, file, source)
    elif suffix in (".csv", ".tsv"):
        read_csv(draft, file, source)
    else:
        read_lines(draft, file, source)
    return None, None


def _read_bytes(file: str, path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise Unreadable(
            f"{file}: {error.strerror}. Check its permissions, and close it in other programs."
        ) from error
    if len(data) > MAX_BYTES:
        raise Unreadable(f"{file}: the file is over {MAX_BYTES // 10**6} MB. Split the deck.")
    if not data:
        raise Unreadable(f'{file}: the file is empty. "voicehost cards new" makes an example.')
    for signature, what in _FOREIGN_FILES.items():
        if data.startswith(signature):
            raise Unreadable(f"{file}: this is {what}. {_SAVE_AS}")
    return data
