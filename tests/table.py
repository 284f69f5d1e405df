"""A conversation with the host, with no sound: what it said, what it awaits, what it logged."""

from random import Random

from tests.cards import flock
from voicehost.dialogue.conversation import Conversation
from voicehost.dialogue.desk import Desk
from voicehost.dialogue.messages import (
    Count,
    End,
    Event,
    Heard,
    Judged,
    JudgeTurns,
    Listen,
    Quiet,
    SaveGame,
    Say,
    typed,
)
from voicehost.dialogue.settings import Options, Settings
from voicehost.text.matching import same_answer
from voicehost.verdicts import Judgement, Transcript

PAIRS = (("Ana", "Ben"), ("Cleo", "Dan"))
UNEVEN = (("Ana", "Ben", "Eve"), ("Cleo", "Dan"))
THREE = (("Ana",), ("Ben",), ("Cleo",))


class InOrder(Random):
    def sample(self, population, k):
        return list(population)[:k]


class Table:
    """Cards are dealt in the order given. Each method returns what the host says in reply."""

    def __init__(self, *cards, settings=None, saved=None, **options):
        options = Options(**{"lineup": PAIRS, "tutorial": False, **options})
        pile = list(cards or flock())
        self.desk = Desk(
            options, settings or Settings(), lambda _: pile, same_answer, (), InOrder(0)
        )
        self.conversation = Conversation(self.desk)
        self.outputs, self.awaited, self.holds_beats = [], None, False
        self.greeting = self._follow(self.conversation.start(saved))

    @classmethod
    def started(cls, *cards, **options):
        table = cls(*cards, **options)
        table.opening = table.say("Ana")
        return table

    def send(self, message):
        return self._follow(self.conversation.hear(message))

    def say(self, *utterances):
        """Aloud, right after the host's question."""
        heard = (Heard((Transcript(text),), seconds=1, prompt_reply=True) for text in utterances)
        return [self.send(each) for each in heard][-1]

    def type(self, *lines):
        return [self.send(typed(line)) for line in lines][-1]

    def judge(self, verdict, *heard, **details):
        return self.send(Judged(Judgement(verdict, 0.5, heard, **details)))

    def match(self):
        self.say("ready")
        return self.judge("same", "apple")

    def miss(self):
        self.say("ready")
        return self.judge("different", "apple", "pear")

    def events(self, name):
        return [o.fields for o in self.outputs if isinstance(o, Event) and o.name == name]

    @property
    def verdicts(self):
        return [(event["verdict"], event["by"]) for event in self.events("verdict")]

    @property
    def game(self):
        return self.desk.game

    @property
    def saved(self):
        return [output for output in self.outputs if isinstance(output, SaveGame)][-1]

    @property
    def awaits(self):
        if isinstance(self.awaited, Listen):
            return self.awaited.purpose
        return "end" if isinstance(self.awaited, End) else "judge"

    def _follow(self, script):
        self.outputs += script
        lines = [output.text for output in script if isinstance(output, Say | Count)]
        if script and isinstance(script[-1], Listen | JudgeTurns | End):
            self.awaited = script[-1]
            if isinstance(self.awaited, Listen) and self.awaited.beat and not self.holds_beats:
                lines.append(self.send(Quiet()))
        return " ".join(lines)
