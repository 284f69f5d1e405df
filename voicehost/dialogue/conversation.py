"""The one way in: speech, typing, keys and the table page all end up in `Conversation.hear`."""

from collections.abc import Callable
from dataclasses import replace

from rapidfuzz import fuzz, process

from voicehost.dialogue import asides, evening
from voicehost.dialogue.commands import AMBIGUOUS, Command, find_player, words_of
from voicehost.dialogue.desk import Desk, Prompt
from voicehost.dialogue.guessing import likeliest
from voicehost.dialogue.ladder import typed_answers
from voicehost.dialogue.messages import (
    End,
    Heard,
    Input,
    Judged,
    JudgeTurns,
    Listen,
    Notice,
    Output,
    Quiet,
    SaveGame,
    Say,
    StillJudging,
    Trouble,
    UsualKey,
    typed,
)
from voicehost.dialogue.settings import Settings
from voicehost.rules.actions import Illegal
from voicehost.verdicts import Relevance

REMINDER_S = 90.0
EMPTY_ROOM_S = 600.0
LONG_TALK_S = 8.0
TYPED_WORD_S = 0.4
# Longer than this, words that were not understood are talk, not a reply.
LONGEST_REPLY = 3
# What may cut the host short by voice.
HUSHES = ("repeat", "repeat_theme", "wait", "pause")
EAGER_REPLIES = ("ready", "bank", "risk", "you_pick", "missed")
# Unlikely answers, and likely requests: in a speaker turn they are obeyed the first time.
REQUESTS = ("repeat", "score", "pause", "quit")
# A typed word this like a command is a slip of the finger, not a secret answer.
TYPO_LIKENESS = 85
# Faults that are over by the time they are reported.
PASSING_FAULTS = ("overflow", "recogniser", "noise")
ALWAYS_OFFERED = ("repeat", "score", "help", "pause", "quit")


class Conversation:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        desk.after_game = lambda: evening.offer_rematch(desk)
        self._misses = 0
        self._reminded = False
        self._fault: str | None = None

    @property
    def lang(self) -> str:
        return self._desk.lang

    @property
    def settings(self) -> Settings:
        return self._desk.settings

    def start(self, saved: SaveGame | None = None, notices: tuple[str, ...] = ()) -> list[Output]:
        desk = self._desk

        def greet() -> None:
            desk.last_saved = saved
            desk.say("hello")
            desk.notify(notices)
            if not desk.options.spoken:
                desk.say("typed_game")
            # After a power cut the players are still there: the box does not wait to be woken.
            if desk.options.box and (saved is None or saved.record.game.phase == "over"):
                desk.say("resting")
                evening.rest(desk)
            else:
                evening.begin(desk, saved)

        return self._run(greet)

    def hear(self, message: Input) -> list[Output]:
        return self._run(lambda: self._dispatch(message))

    def leave(self) -> list[Output]:
        """The input has ended."""
        return self._run(lambda: evening.say_goodbye(self._desk))

    def interrupts(self, heard: Heard, theme_to_come: bool) -> bool:
        command = self._command(heard)
        allowed = HUSHES if theme_to_come else HUSHES + EAGER_REPLIES
        return command is not None and command.intent in allowed

    def before_the_theme(self, heard: Heard) -> Heard:
        """A "wait" that keeps a theme from being read is a pause, whose end reads it."""
        command = self._command(heard)
        return typed(self.phrase_for("pause")) if command and command.intent == "wait" else heard

    def phrase_for(self, intent: str) -> str:
        return self._desk.phrases.usual(intent)

    def cancels_count(self, text: str) -> bool:
        """Whether a "wait" is among the words of the count."""
        parse = self._desk.phrases.parse
        words = words_of(text)
        pieces = [" ".join(words[i : i + n]) for i in range(len(words)) for n in (1, 2)]
        return any(parse(piece, ["wait"]) for piece in pieces)

    def is_command(self, heard: Heard) -> bool:
        return self._command(heard) is not None

    def hides_typing(self) -> bool:
        """Whether words typed now, if they are no command, are an answer that nobody may see."""
        desk = self._desk
        return desk.options.spoken and desk.prompt.purpose == "ready"

    def expected_phrases(self) -> dict[str, Relevance]:
        """What can be said now, for the recogniser. Nothing is guessed at when an answer is due."""
        desk, prompt = self._desk, self._desk.prompt
        if prompt.question:
            return {}
        return desk.phrases.expected(desk.offered(), [*prompt.choices], [*asides.available(desk)])

    def lines_ahead(self) -> list[str]:
        """What is likely to be said soon, so that it can be rendered in time."""
        desk = self._desk
        if desk.record is None:
            return []
        game = desk.game
        cards = [game.card, *(dealt.card for dealt in game.pile[:1])]
        lines = [theme.text for card in cards if card for theme in card.themes]
        calls = desk.wording.texts(["turn_call", "turn_again"])
        return [call.format(player=player) for call in calls for player in game.answering] + lines

    def _run(self, step: Callable[[], None]) -> list[Output]:
        desk = self._desk
        asked = desk.prompt
        try:
            step()
        except Illegal as refusal:
            desk.say(f"illegal_{refusal.reason}")
        script, desk.script = desk.script, []
        if desk.prompt is not asked:
            self._misses, self._reminded = 0, False
        spoke = any(isinstance(output, Say) for output in script)
        if spoke and not isinstance(script[-1], Listen | JudgeTurns | End):
            desk.listen()
            script, desk.script = script + desk.script, []
        if script and isinstance(script[-1], Listen):
            script[-1] = self._completed(script[-1])
        return script

    def _completed(self, listen: Listen) -> Listen:
        desk, prompt = self._desk, self._desk.prompt
        always = () if prompt.resting else map(desk.phrases.usual, ALWAYS_OFFERED)
        extras = dict.fromkeys((*asides.timely_phrases(desk), *always))
        view = desk.show(
            awaiting=listen.purpose,
            speakers=listen.players,
            options=listen.options,
            extras=tuple(phrase for phrase in extras if phrase not in listen.options),
            count="go" if listen.purpose == "chorus" else "",
            takes_text=prompt.free_text is not None or self.hides_typing(),
        )
        if prompt.on_quiet or prompt.purpose == "chorus":
            return replace(listen, view=view)
        patience_s = REMINDER_S if self._may_remind() else self._patience_before_rest()
        return replace(listen, view=view, patience_s=patience_s)

    def _may_remind(self) -> bool:
        prompt = self._desk.prompt
        hushed = self._reminded or self._fault or prompt.resting or prompt.paused
        return self.settings.reminders and not hushed

    def _patience_before_rest(self) -> float | None:
        if not self._desk.options.box or self._desk.prompt.resting:
            return None
        return EMPTY_ROOM_S - REMINDER_S * self._reminded

    def _dispatch(self, message: Input) -> None:
        desk, prompt = self._desk, self._desk.prompt
        match message:
            case Heard():
                self._heard(message)
            case UsualKey():
                options = desk.offered()
                if options:
                    self._heard(typed(options[0]))
            case Judged(judgement) if prompt.on_judged:
                prompt.on_judged(judgement)
            case StillJudging():
                prompt.on_still_judging()
            case Quiet():
                self._quiet()
            case Trouble(fault):
                self._trouble(fault)
            case Notice(keys):
                desk.notify(keys)
                prompt.again()

    def _intents(self) -> list[str]:
        return list(dict.fromkeys((*self._desk.prompt.choices, *asides.available(self._desk))))

    def _command(self, heard: Heard) -> Command | None:
        if self._is_answer(heard.text, heard.typed):
            return None
        if heard.typed or self._desk.prompt.question:
            return self.parse(heard.text, heard.typed)
        return likeliest(heard, self.parse, self._desk.phrases)

    def parse(self, text: str, trust_marks: bool = False) -> Command | None:
        """What these very words would ask for now."""
        return self._desk.phrases.parse(text, self._intents(), self._desk.players, trust_marks)

    def _is_answer(self, text: str, was_typed: bool) -> bool:
        """When an answer is due, "bank", "help" or "stop" is one."""
        desk, prompt = self._desk, self._desk.prompt
        if was_typed and text.lstrip().startswith("="):
            return True
        if prompt.question is None:
            return False
        if prompt.purpose == "chorus":
            return was_typed and "," in text
        likely = [answer[0] for answer in prompt.question.answers] + desk.said_so_far
        listed = any(desk.agree([text, answer]) for answer in likely)
        command = desk.phrases.parse(text, self._intents(), desk.players)
        plainly_a_command = command is not None and (
            command.intent in (*prompt.choices, *REQUESTS) or desk.phrases.is_long(text)
        )
        return listed or not plainly_a_command

    def _heard(self, heard: Heard) -> None:
        desk, prompt = self._desk, self._desk.prompt
        command, desk.was_typed = self._command(heard), heard.typed
        if prompt.purpose == "turn":
            desk.said_so_far.append(heard.text)
        if command is AMBIGUOUS:
            desk.say("both_heard")
            prompt.again()
        elif command and command.intent in prompt.choices:
            prompt.choices[command.intent](command)
        elif command:
            asides.available(desk)[command.intent](desk, command)
            if desk.prompt is prompt and prompt.step_back and desk.options.spoken:
                prompt.step_back()
        elif heard.typed and prompt.purpose == "ready" and self._hide_answer(heard.text):
            pass
        else:
            if heard.typed:
                heard = typed(heard.text.strip().removeprefix("="))
            if not (prompt.free_text and prompt.free_text(heard)):
                self._not_understood(heard, prompt)

    def _hide_answer(self, text: str) -> bool:
        """Keeps "banana", "=banana" or "Ana: banana" for the coming shout."""
        desk = self._desk
        if not (self.hides_typing() or text.lstrip().startswith("=")):
            return False
        if desk.record and desk.game.lightning and desk.prompt.open_table:
            return False
        name, _, words = text.strip().removeprefix("=").rpartition(":")
        player = find_player(name, desk.prompt.players)
        answers = typed_answers(words)
        usual = (*desk.offered(), *map(desk.phrases.usual, ALWAYS_OFFERED))
        if not answers or process.extractOne(
            text, usual, scorer=fuzz.ratio, score_cutoff=TYPO_LIKENESS
        ):
            return False
        desk.hidden = [entry for entry in desk.hidden if player is None or entry[0] != player]
        desk.hidden += [(player if len(answers) == 1 else None, answer) for answer in answers]
        desk.say("answer_kept", "heard")
        return True

    def _not_understood(self, heard: Heard, prompt: Prompt) -> None:
        desk = self._desk
        words = len(words_of(heard.text))
        if prompt.purpose == "ready" and desk.options.watch_chatter:
            before = desk.chatter_s
            desk.chatter_s += words * TYPED_WORD_S if heard.typed else heard.seconds
            if before < LONG_TALK_S <= desk.chatter_s:
                desk.say("chatter_watch")
                return
        options = desk.offered()
        if not options:
            return
        if heard.typed:
            desk.say("options", options=desk.wording.joined(options, "or"))
            return
        asked = not (prompt.purpose == "ready" or prompt.paused or prompt.resting)
        about_the_game = desk.phrases.mentions(heard.text, prompt.choices)
        if asked and heard.prompt_reply and 0 < words <= LONGEST_REPLY and not about_the_game:
            self._misses += 1
            if self._misses == 1:
                desk.say("pardon")
            elif self._misses == 2:
                desk.say("options", options=desk.wording.joined(options, "or"))

    def _quiet(self) -> None:
        desk, prompt = self._desk, self._desk.prompt
        if prompt.on_quiet:
            prompt.on_quiet()
        elif self._may_remind():
            self._reminded = True
            if prompt.purpose == "ready":
                desk.say("reminder")
            prompt.again()
            desk.listen()
        elif desk.options.box and not prompt.resting:
            evening.leave(desk)

    def _trouble(self, fault: str | None) -> None:
        """No team loses a card to a fault: a shout that it caught is taken again from "ready"."""
        desk, prompt = self._desk, self._desk.prompt
        self._fault = None if fault in PASSING_FAULTS else fault
        desk.say(f"fault_{fault or 'mended'}")
        if prompt.step_back:
            prompt.step_back()
        elif not self._fault:
            prompt.again()
