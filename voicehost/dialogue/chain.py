"""The lightning chain (rule 11): nothing breaks the tempo but a sure failure."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from voicehost.dialogue.commands import Command
from voicehost.dialogue.desk import Desk, Prompt, Shout, Step
from voicehost.dialogue.ladder import distrusts_shouts, judge_typed, owns_up, typed_answers
from voicehost.dialogue.messages import Heard, Tone
from voicehost.dialogue.outcome import Outcome, ask_ruling, report, say_difference
from voicehost.rules.actions import Doubt, Settle
from voicehost.rules.cards import LIGHTNING_THEMES
from voicehost.rules.game import Game
from voicehost.verdicts import Judgement


@dataclass
class Chain:
    desk: Desk
    # Takes over once the card is won or lost, given the game as it was just before.
    ended: Callable[[Game], None]
    back_to_ready: Step
    # The theme last read, which is one ahead of the rules' while a verdict is on its way.
    reading: int = 0

    def start(self) -> None:
        self._read(self.desk.game.theme_index)

    def _read(self, step: int) -> None:
        desk, game = self.desk, self.desk.game
        self.reading = step
        theme = game.drawn.themes[step]
        desk.announce(theme, game.drawn, game.playing, step=step + 1)
        desk.show(theme=theme.text, step=step + 1, heard=(), verdict="")
        desk.read_theme(theme)
        desk.script.append(Tone("lightning"))
        desk.ask(
            Prompt(
                "chorus",
                {"missed": self._missed},
                players=game.answering,
                free_text=self._typed,
                on_judged=self._judged,
                on_still_judging=self._read_ahead,
                step_back=self.back_to_ready,
                question=desk.question(theme, len(game.answering), lightning=True),
                slot=step,
            )
        )

    def _read_ahead(self) -> None:
        if self.reading + 1 < len(self.desk.game.drawn.themes):
            self._read(self.reading + 1)

    def _missed(self, _: Command) -> None:
        self._fail(Outcome("different", (), "table"))

    def _typed(self, heard: Heard) -> bool:
        answers, players = typed_answers(heard.text), self.desk.game.answering
        if len(answers) > len(players):
            self.desk.say("typed_shout", players=self.desk.names(players))
            self.desk.listen()
        else:
            self._judged(judge_typed(self.desk, answers, len(players)), recorded=False)
        return True

    def _judged(self, judgement: Judgement, recorded: bool = True) -> None:
        desk, before = self.desk, self.desk.game
        step = before.theme_index
        if step == 0:
            desk.shouts = {}
        desk.shouts[step] = Shout(before.theme, judgement.heard, recorded)
        if recorded and owns_up(desk, before.theme, judgement):
            self._fail(Outcome("different", (), "table"))
            return
        if recorded and distrusts_shouts(desk):
            judgement = replace(judgement, verdict="unsure")
        outcome = Outcome(judgement.verdict, judgement.heard, "chorus")
        if judgement.verdict == "unsure":
            desk.play(Doubt())
        elif judgement.verdict == "same":
            report(desk, outcome, step=step + 1)
            desk.play(Settle(True))
        else:
            self._fail(outcome)
            return
        if desk.game.phase == "doubting":
            self.ask_about_doubts()
        elif desk.game.phase != "answering":
            self._win(before)
        elif self.reading == step:
            self._read_ahead()

    def _fail(self, outcome: Outcome) -> None:
        desk, before = self.desk, self.desk.game
        report(desk, outcome, step=before.theme_index + 1)
        desk.play(Settle(False))
        desk.show(theme=before.theme.text, verdict=outcome.verdict, heard=outcome.heard)
        desk.say("chain_broken", "miss")
        desk.say("chain_broke_on", theme=before.theme.text.rstrip(" .?…"))
        if outcome.verdict != "different":
            desk.say(f"chain_{outcome.verdict}")
        elif outcome.by != "table":
            say_difference(desk, outcome.heard)
        self.ended(before)

    def _words(self) -> list[str]:
        """One word for each theme of the card; empty where none was made out."""
        shouts = self.desk.shouts
        return [
            next((word for word in shouts[step].heard if word), "") if step in shouts else ""
            for step in range(LIGHTNING_THEMES)
        ]

    def _win(self, before: Game) -> None:
        words = [word for word in self._words() if word]
        self.desk.show(verdict="same", heard=tuple(words))
        self.desk.say("chain_won", "match")
        if words and before.phase != "doubting":
            self.desk.say("i_heard", words=self.desk.names(words))
        self.ended(before)

    def ask_about_doubts(self) -> None:
        desk, before = self.desk, self.desk.game
        words = self._words()
        heard = [word for word in words if word]
        missed = [
            theme for theme, word in zip(before.drawn.themes, words, strict=False) if not word
        ]

        def question() -> None:
            desk.show(heard=tuple(heard))
            if heard:
                desk.say("i_heard", words=desk.names(heard))
            if len(missed) == 1:
                desk.say("chain_missed_one", theme=missed[0].text.rstrip(" .?…"))
            desk.say("chain_ruling")

        def ruled(same: bool) -> None:
            for step in before.doubts:
                said = desk.shouts[step].heard if step in desk.shouts else ()
                report(desk, Outcome("same" if same else "different", said, "table"), step=step + 1)
            desk.play(Settle(same))
            if same:
                self._win(before)
            else:
                desk.show(verdict="different")
                desk.say("chain_broken", "miss")
                self.ended(before)

        ask_ruling(desk, question, before.opponents, ruled)
