"""All that a script does without a sound: events, saves, the transcript and the table page."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from voicehost.dialogue import messages as m
from voicehost.dialogue.view import View
from voicehost.runtime.events import Listener
from voicehost.store.memory import Memory


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def print_line(text: str) -> None:
    print(printable(text), flush=True)


@dataclass
class Effects:
    clock: Callable[[], float]
    memory: Memory | None = None
    listeners: list[Listener] = field(default_factory=list)
    screens: list[Callable[[View], None]] = field(default_factory=list)
    write: Callable[[str], None] = print_line
    pages: list[Callable[[m.Handled | m.ShowLink], None]] = field(default_factory=list)
    recordings: list[Callable[[m.KeepRecordings | m.Ruled], None]] = field(default_factory=list)
    fetch_recogniser: Callable[[], None] | None = None
    use_voice: Callable[[str, str], None] | None = None
    _notices: list[str] = field(default_factory=list)
    _shown: View = field(default_factory=View)

    def do(self, effect: m.Effect) -> None:
        match effect:
            case m.Event(name, fields):
                self.event(name, **fields)
            case m.SaveGame() if self.memory:
                self.memory.save_game(effect)
            case m.SaveSettings(changes) if self.memory:
                self.memory.save_settings(changes)
            case m.UseVoice(lang, name) if self.use_voice:
                self.use_voice(lang, name)
            case m.SaveFamily(family) if self.memory:
                self.memory.save_family(family)
            case m.SaveThemes(before, after) if self.memory:
                self.memory.save_themes(before, after)
            case m.Forget(game_too, asked):
                erased = self.memory.forget(game_too) if self.memory else True
                self._notices += ["forgotten"] * asked if erased else ["cannot_forget"]
            case m.ThemeRead(text) if self.memory:
                self.memory.note_theme(text)
            case m.FetchRecogniser() if self.fetch_recogniser:
                self.fetch_recogniser()
            case m.Show(view):
                self.show(replace(view, line=self._shown.line, count=self._shown.count))
            case m.KeepRecordings() | m.Ruled():
                for keeper in self.recordings:
                    keeper(effect)
            case m.Handled() | m.ShowLink():
                for page in self.pages:
                    page(effect)

    def event(self, name: str, /, **fields: object) -> None:
        event = {"event": name, "t": round(self.clock(), 3), **fields}
        for listener in self.listeners:
            listener(event)

    def show(self, view: View) -> None:
        self._shown = view.over(self._shown)
        for screen in self.screens:
            screen(self._shown)

    def say(self, text: str, view: View, printed: bool = True) -> None:
        self.event("say", text=text)
        self.show(view)
        if printed:
            self.write(text)

    def listen(self, listen: m.Listen) -> None:
        self.show(listen.view)
        if not listen.beat:
            reply = {"for": listen.purpose, "options": list(listen.options)}
            self.event("listen", **reply, players=list(listen.players))

    def notices(self) -> tuple[str, ...]:
        notices, self._notices = self._notices, []
        return (*notices, *(self.memory.take_notices() if self.memory else ()))
