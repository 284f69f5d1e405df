"""How one answer is judged: the shout, then speaker turns, then the table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from voicehost.dialogue.commands import Command
from voicehost.dialogue.desk import Desk, Handler, Prompt, Shout, Step
from voicehost.dialogue.messages import Count, Heard, JudgeTurns, typed
from voicehost.dialogue.outcome import Outcome, ask_ruling
from voicehost.dialogue.replay import replay
from voicehost.rules.cards import Theme
from voicehost.verdicts import Judgement, Transcript, Verdict

TURN_PATIENCE_S = 7.0
TALK_WORDS = 3
# After this many overturned shouts the host stops trusting its first rung.
OVERTURNS_BEFORE_TURNS = 2
# How sure the ear must be of a spoken word to set it against a typed one.
SURE_TO_MATCH, SURE_TO_DIFFER = 0.5, 0.9


def typed_answers(text: str) -> list[str]:
    return [answer.strip() for answer in text.split(",") if any(c.isalnum() for c in answer)]


def judge_typed(desk: Desk, answers: Sequence[str], players: int) -> Judgement:
    if len(answers) < players:
        return Judgement("unsure" if answers else "silent", 0.5, tuple(answers))
    same = desk.agree(answers)
    return Judgement("same" if same else "different", float(same), tuple(answers))


def _corrected(turn: Heard, word: str) -> Heard:
    """The turn, with the word that the judge settled on."""
    return turn if word == turn.text else replace(turn, readings=(Transcript(word),))


def owns_up(desk: Desk, theme: Theme, judgement: Judgement) -> bool:
    """Whether "we missed" was caught in the shout's own window."""
    phrases, listed = desk.phrases, [answer[0] for answer in theme.answers]
    unlisted = [text.split() for text in judgement.heard if text not in listed]
    endings = [" ".join(words[start:]) for words in unlisted for start in range(len(words) - 1)]
    return any(phrases.is_long(text) and phrases.parse(text, ["missed"]) for text in endings)


def distrusts_shouts(desk: Desk) -> bool:
    return desk.times_overturned >= OVERTURNS_BEFORE_TURNS


@dataclass
class Ladder:
    desk: Desk
    theme: Theme
    players: tuple[str, ...]
    judges: tuple[str, ...]
    done: Callable[[Outcome], None]
    back_to_ready: Step
    recounted: bool = False
    order: tuple[str, ...] = ()
    # By position in `order`.
    turns: dict[int, Heard] = field(default_factory=dict)
    asked_twice: set[int] = field(default_factory=set)

    def count(self) -> None:
        desk = self.desk
        words = tuple(desk.wording.data["count"])
        text = desk.wording.word("count")
        desk.script.append(Count(text, words, desk.show(line=text)))
        if len(desk.hidden) >= len(self.players):
            answers = [answer for _, answer in desk.hidden[-len(self.players) :]]
            self._shouted(judge_typed(desk, answers, len(self.players)), recorded=False)
            return
        desk.ask(
            Prompt(
                "chorus",
                {"wait": self._cancel, "missed": self._missed},
                players=self.players,
                free_text=self._typed_shout,
                on_judged=self._shouted,
                step_back=self.back_to_ready,
                question=desk.question(self.theme, len(self.players)),
            )
        )

    def _cancel(self, _: Command) -> None:
        self.desk.say("count_cancelled")
        self.back_to_ready()

    def _missed(self, _: Command) -> None:
        self.done(Outcome("different", self._words(), "table"))

    def _ask_us(self, _: Command) -> None:
        self.desk.remember(judge="table")
        self.desk.say("ask_us")
        self._table()

    def _typed_shout(self, heard: Heard) -> bool:
        answers = [answer for _, answer in self.desk.hidden] + typed_answers(heard.text)
        if len(answers) > len(self.players):
            self.desk.say("typed_shout", players=self.desk.names(self.players))
            self.desk.listen()
        else:
            self._shouted(judge_typed(self.desk, answers, len(self.players)), recorded=False)
        return True

    def _shouted(self, judgement: Judgement, recorded: bool = True) -> None:
        desk = self.desk
        if judgement.verdict == "silent" and not self.recounted:
            self.recounted = True
            desk.say("recount")
            self.count()
            return
        desk.record = desk.record and desk.record.shouted()
        desk.shouts = {0: Shout(self.theme, judgement.heard, recorded)}
        desk.said_so_far = list(judgement.heard)
        wants_turns = desk.settings.judge == "turns"
        partly_typed = recorded and bool(desk.hidden)
        doubted = partly_typed or (recorded and distrusts_shouts(desk))
        if judgement.verdict == "silent":
            self._table("heard_nothing")
        elif recorded and owns_up(desk, self.theme, judgement):
            self.done(Outcome("different", (), "table"))
        elif judgement.verdict in ("same", "different") and not wants_turns and not doubted:
            self.done(Outcome(judgement.verdict, judgement.heard, "chorus"))
        elif desk.settings.judge == "table":
            self._table()
        else:
            # Laughter first: a beat lasts as long as somebody is making a noise.
            desk.beat(0.0, self._start_turns, choices=self._ways_out())

    def _ways_out(self) -> dict[str, Handler]:
        return {"missed": self._missed, "ask_us": self._ask_us}

    def _start_turns(self) -> None:
        desk = self.desk
        first = desk.turn_rounds % len(self.players)
        desk.turn_rounds += 1
        self.order = self.players[first:] + self.players[:first]
        for name, answer in desk.hidden:
            if name in self.order:
                self.turns[self.order.index(name)] = typed(answer)
        desk.say("turns")
        self._next_turn()

    def _next_turn(self) -> None:
        waiting = [slot for slot in range(len(self.order)) if slot not in self.turns]
        if waiting:
            self._call(waiting[0], "turn_call")
        elif any(turn.typed for turn in self.turns.values()):
            self._judged(self._compare_texts())
        else:
            self.desk.prompt = replace(self.desk.prompt, on_judged=self._judged)
            self.desk.script.append(JudgeTurns(self.desk.question(self.theme, len(self.order))))

    def _call(self, slot: int, key: str) -> None:
        desk, player = self.desk, self.order[slot]

        def answered(heard: Heard) -> bool:
            if heard.typed and not typed_answers(heard.text):
                silent()
            else:
                self.turns[slot] = heard
                self._next_turn()
            return True

        def silent() -> None:
            self._table("turn_silent", player=player)

        desk.put(
            Prompt(
                "turn",
                self._ways_out(),
                players=(player,),
                again=lambda: desk.say(key, player=player),
                free_text=answered,
                on_quiet=silent,
                patience_s=TURN_PATIENCE_S * min(desk.stretch, 4),
                question=desk.question(self.theme, len(self.order)),
                slot=slot,
            )
        )

    def _compare_texts(self) -> Judgement:
        turns = [self.turns[slot] for slot in range(len(self.order))]
        words = tuple(turn.text.strip() for turn in turns)
        echoes = self.desk.wording.data["echoes"]
        echoing = [
            slot
            for slot, word in enumerate(words)
            if any(self.desk.agree([word, echo]) for echo in echoes)
        ]
        same = all(words) and self.desk.agree(words)
        if echoing and not same:
            return Judgement("unsure", 0.5, words, wordless=tuple(echoing))
        needed = SURE_TO_MATCH if same else SURE_TO_DIFFER
        doubtful = tuple(
            slot
            for slot, turn in enumerate(turns)
            if not turn.text or turn.readings[0].confidence < needed
        )
        verdict: Verdict = "unsure" if doubtful else "same" if same else "different"
        return Judgement(verdict, float(same), words, doubtful)

    def _judged(self, judgement: Judgement) -> None:
        for slot, word in enumerate(judgement.heard[: len(self.order)]):
            self.turns[slot] = _corrected(self.turns[slot], word)
        if judgement.verdict == "different" and (talk := self._may_be_talk()):
            self.asked_twice.add(talk[0])
            self._call(talk[0], "turn_again")
        elif judgement.verdict in ("same", "different"):
            self.done(Outcome(judgement.verdict, judgement.heard, "turns", self.order))
        elif judgement.contradicted:
            self.desk.say("contradicted")
            replay(self.desk, Command("replay"))
            self._table()
        elif wordless := [s for s in judgement.wordless if s not in self.asked_twice]:
            self.asked_twice.add(wordless[0])
            self._call(wordless[0], "turn_word_please")
        elif judgement.doubtful and not self.asked_twice:
            self.asked_twice.add(judgement.doubtful[0])
            self._call(judgement.doubtful[0], "turn_again")
        else:
            self._table()

    def _may_be_talk(self) -> list[int]:
        """Turns that sound like someone else's remark: one microphone cannot tell who spoke."""
        listed = [answer[0] for answer in self.theme.answers]
        return [
            slot
            for slot, turn in self.turns.items()
            if len(turn.text.split()) >= TALK_WORDS
            and not (turn.typed or turn.text in listed or slot in self.asked_twice)
        ]

    def _words(self) -> tuple[str, ...]:
        if self.turns:
            return tuple(self.turns[slot].text for slot in sorted(self.turns))
        shout = self.desk.shouts.get(0)
        return shout.heard if shout and shout.theme is self.theme else ()

    def _table(self, key: str = "unsure", player: str = "") -> None:
        desk = self.desk
        hidden = tuple(answer for name, answer in desk.hidden if name not in self.order)
        words = tuple(word for word in self._words() + hidden if word)
        desk.say(key, player=player)

        def question() -> None:
            if words:
                desk.show(heard=words)
                desk.say("i_heard", words=desk.names(list(dict.fromkeys(words))))
            desk.say("ruling", opponents=desk.names(self.judges))

        ask_ruling(
            desk,
            question,
            self.judges,
            lambda same: self.done(Outcome("same" if same else "different", words, "table")),
        )
