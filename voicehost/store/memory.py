"""The files together. No failure here ever stops a game: it becomes a notice.

Each running copy holds a slot, with a lock and a saved game of its own. The other files are
shared: a copy reads them again, if another has written them, before it adds its changes.
"""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import BaseFileLock, FileLock, Timeout

from voicehost.dialogue.family import Family
from voicehost.dialogue.messages import SaveGame
from voicehost.dialogue.settings import Settings
from voicehost.dialogue.themes import Themes
from voicehost.store.family import FamilyFile, merged
from voicehost.store.files import Contents, VersionedFile
from voicehost.store.formats import GameFile, HistoryFile, SettingsFile
from voicehost.store.themes import ThemeStore
from voicehost.system import folders

MOST_THEMES = 20_000
# A copy that has just been killed takes a moment to let go of its lock.
_LOCK_WAIT_S = 0.5


class _Slot(NamedTuple):
    lock: BaseFileLock
    file: VersionedFile[GameFile]
    game: SaveGame | None


def _claim(slot: _Slot) -> tuple[bool, int]:
    return slot.game is not None and slot.game.record.game.phase != "over", slot.file.written_ns


def _in_slot(name: str, slot: int) -> Path:
    """game.json, game-2.json..."""
    path = folders.state() / name
    return path if slot == 1 else path.with_stem(f"{path.stem}-{slot}")


def _no_speech_kept() -> Path:
    """While this file exists, the voice writes nothing to its cache."""
    return folders.cache() / "speech.off"


class Memory:
    def __init__(self) -> None:
        self._notices: list[str] = []
        self._warned = False
        self._lock, self._game, self.saved = self._take_slot()
        self._history = VersionedFile(folders.state() / "history.json", HistoryFile, self._notices)
        self._settings = VersionedFile(
            folders.config() / "settings.json", SettingsFile, self._notices
        )
        self._family = VersionedFile(folders.state() / "family.json", FamilyFile, self._notices)
        self._own = ThemeStore(self._notices)
        self.own_themes = self._own.read()
        family, history, settings = self._family.read(), self._history.read(), self._settings.read()
        # As this copy's evening has it, and as the file does.
        self.family = self._shared_family = family.family if family else Family()
        self.themes = history.themes if history else []
        self.settings = settings.settings if settings else Settings()
        if not ((self.saved and self.saved.forgetting) or "second_copy" in self._notices):
            self._keep_speech()

    def take_notices(self) -> tuple[str, ...]:
        notices = tuple(dict.fromkeys(self._notices))
        self._notices.clear()
        return notices

    def save_game(self, game: SaveGame) -> None:
        self._write(self._game, GameFile.of(game))

    def save_settings(self, changes: Mapping[str, Any]) -> None:
        theirs = self._settings.read_if_changed()
        self.settings = replace(theirs.settings if theirs else self.settings, **changes)
        self._write(self._settings, SettingsFile(settings=self.settings))

    def save_family(self, family: Family) -> None:
        theirs = self._family.read_if_changed()
        shared = merged(self.family, family, theirs.family if theirs else self._shared_family)
        self.family, self._shared_family = family, shared
        self._write(self._family, FamilyFile.model_construct(family=shared))
        self._keep_speech()

    def save_themes(self, before: Themes, after: Themes) -> None:
        try:
            self._own.change(before, after)
        except OSError:
            self._notices.append("cannot_save_themes")

    def note_theme(self, text: str) -> None:
        theirs = self._history.read_if_changed()
        themes = theirs.themes if theirs else self.themes
        self.themes = [*(theme for theme in themes if theme != text), text][-MOST_THEMES:]
        self._write(self._history, HistoryFile(themes=self.themes))

    def forget(self, game_too: bool) -> bool:
        """Whether no name is left. Another copy would write its own back, so none may be open."""
        try:
            if game_too:
                self._game.erase()
            with contextlib.ExitStack() as held:
                others = [slot for slot in self._slots() if not self._holds(slot)]
                for slot in others:
                    held.enter_context(FileLock(_in_slot("lock", slot), timeout=0))
                for slot in others:
                    self._game_file(slot).erase()
                self._family.erase()
                self._own.erase()
            with contextlib.suppress(OSError):  # then no speech can be written there either
                folders.cache().mkdir(parents=True, exist_ok=True)
                _no_speech_kept().touch()
            # The page's seats hold names, and the rendered speech says them.
            for path in (*folders.state().glob("seats.*"), *folders.cache().glob("speech*/*")):
                path.unlink(missing_ok=True)
        except OSError:  # a `Timeout` is one
            return False
        self.family = self._shared_family = Family()
        return True

    def close(self) -> None:
        self._lock.release()

    def _slots(self) -> Iterator[int]:
        """Those that have been used, and the first in any case."""
        for slot in count(1):
            paths = (_in_slot(name, slot) for name in ("lock", "game.json"))
            if slot > 1 and not any(path.exists() for path in paths):
                return
            yield slot

    def _holds(self, slot: int) -> bool:
        return Path(self._lock.lock_file) == _in_slot("lock", slot)

    def _game_file(self, slot: int) -> VersionedFile[GameFile]:
        return VersionedFile(_in_slot("game.json", slot), GameFile, self._notices)

    def _take_slot(self) -> _Slot:
        """Of those that are free, the one with the latest unfinished game."""
        free: list[_Slot] = []
        used = list(self._slots())
        for slot in count(1):
            if free and slot not in used:
                break
            lock, file = FileLock(_in_slot("lock", slot)), self._game_file(slot)
            try:
                folders.state().mkdir(parents=True, exist_ok=True)
                lock.acquire(timeout=_LOCK_WAIT_S)
            except Timeout:
                self._notices.append("second_copy")
                continue
            except OSError:
                pass  # a read-only disk: the first write will say so
            game = file.read()
            free.append(_Slot(lock, file, game.contents() if game else None))

        taken, *others = sorted(free, key=_claim, reverse=True)
        for other in others:
            other.lock.release()
        return taken

    def _keep_speech(self) -> None:
        with contextlib.suppress(OSError):
            _no_speech_kept().unlink()

    def _write(self, file: VersionedFile[Contents], contents: Contents) -> None:
        try:
            file.write(contents)
        except OSError:
            if not self._warned:
                self._warned = True
                self._notices.append("cannot_save")
