"""What the host does with words: obey, make sure first, take an answer, or say what it missed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from voicehost.dialogue import offers, questions, reading, transitions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intents import INTENTS
from voicehost.dialogue.messages import Heard, typed
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import ladder, secrets, shout
from voicehost.dialogue.understanding import Command, Miss, words_of
from voicehost.rules.actions import Illegal

_OPENINGS = ("yes", "no", "hello")
LONG_TALK_S, TYPED_WORD_S = 8.0, 0.4


def hear(script: Script, heard: Heard) -> None:
    script.heard = heard
    if not (heard.typed or heard.player or script.evening.options.listens):
        # A microphone has been plugged in.
        script.change(options=replace(script.evening.options, listens=True))
    found = reading.meaning(script.evening, heard, script.supplies.classify)
    if isinstance(found, reading.AnAnswer):
        _take_answer(script, heard)
        return
    if isinstance(script.evening.asking, questions.Turn):
        answer = script.evening.answer
        script.note(replace(answer, requests=(*answer.requests, heard.text)))
    _follow(script, heard, found)
    # What is typed in a spoken game may have been masked on the screen.
    if heard.text and not (heard.typed and script.evening.options.spoken) and not heard.ticket:
        script.change(last_heard=heard.text)


def _follow(script: Script, heard: Heard, found: reading.Requests) -> None:
    commands = [each for each in found if isinstance(each, Command)]
    miss = next((each for each in found if isinstance(each, Miss)), None)
    # "Hello, I'm Sarah" and "no, Ana and Cleo against Ben and Dan" are names from end to end.
    plain = [c for c in commands if c.basis == "said"]
    only_opens = len(plain) < len(found) and all(c.intent in _OPENINGS for c in plain)
    if only_opens and _free_words(script, heard, found[0]):
        return
    if miss and not commands:
        _missed(script, heard, miss)
        return
    named = miss and not only_opens and _free_words(script, heard.saying(miss.clause), miss)
    if miss and not named and miss.kind != "talk":
        script.say("not_the_rest")
    ordered = in_order(script.evening, commands)
    _act_on(script, [(c, heard.saying(c.clause) if c.clause else heard) for c in ordered])


def in_order(evening: Evening, commands: list[Command]) -> list[Command]:
    asking = evening.asking
    decides = isinstance(asking, questions.Passing) or asking.purpose == "ruling"
    own = transitions.leads(asking).replies
    if len(commands) > 1 and not decides and commands[0].intent == "no":
        # Of "no, shuffle the teams", the request is the reply; "no, we know the rules" is a no.
        rest = [c for c in commands[1:] if c.intent not in own or c.basis == "said" or c.number]
        commands = rest or commands[:1]
    # "Yes, and play to ten" is still a game that has not begun.
    begins = asking.purpose in ("starter", "other") and not decides
    return sorted(
        commands,
        key=lambda c: INTENTS[c.intent].last or (begins and c.intent in own and not c.number),
    )


def _act_on(script: Script, requests: Sequence[tuple[Command, Heard]]) -> None:
    """One after the other. Those after a side question wait for its reply."""
    for at, (command, script.heard) in enumerate(requests):
        before, script.checked = script.evening.asking, False
        try:
            script.attempt(partial(act, script, command))
        except Illegal as refusal:
            if len(requests) == 1 and not script.outputs:
                raise
            refuse(script, refusal)
        asking = script.evening.asking
        if isinstance(asking, questions.Passing) and asking is not before:
            script.change(pending=(*requests[at + 1 :], *script.evening.pending))
            return


def take_up_pending(script: Script) -> None:
    evening = script.evening
    busy = (questions.Passing, questions.Laughter, questions.Gone, *questions.ANSWER_DUE)
    if evening.pending and not isinstance(evening.asking, busy):
        script.change(pending=())
        _act_on(script, evening.pending)


def refuse(script: Script, refusal: Illegal) -> None:
    script.say(f"illegal_{refusal.reason}")
    if refusal.reason == "not_now":
        hint(script)
    mind_the_shout(script, script.evening.asking)


def press(script: Script, text: str, player: str | None) -> None:
    script.heard, script.pressed = replace(typed(text), player=player), True
    before = script.evening
    named = before.phrases.dictation(text, ["remove_theme"])  # a theme may hold any words
    if command := named or reading.parse(before, text, typed=True):
        act(script, command)
    else:
        script.refused = True
    after = script.evening
    if (after.house, after.settings) != (before.house, before.settings):
        # The same press on another screen was aimed at the old value, and is now stale.
        script.change(questions_asked=after.questions_asked + 1)


def act(script: Script, command: Command) -> None:
    asking = script.evening.asking
    own_reply = command.intent in transitions.leads(asking).replies
    intent = INTENTS[command.intent]
    moves_on = intent in transitions.replies(script.evening) or intent.name in ("skip", "undo")
    dropped = moves_on or isinstance(asking, questions.Check | questions.DownloadOffer)
    if isinstance(asking, questions.Passing | questions.Appeal) and dropped and not own_reply:
        script.ask(asking.back, in_words=False)
        act(script, command)
    elif len(command.among) > 1:
        among = tuple(filter(None, map(script.evening.roster.id_of, command.among)))
        script.ask(questions.WhichPlayer(script.interrupt(), command, among))
    elif command.basis == "unsure" and isinstance(asking, questions.Passing) and own_reply:
        script.ask_again()
    elif needs_check(script.evening, command):
        back = asking if own_reply else script.interrupt()
        script.ask(questions.Check(back, command))
    else:
        script.inferred = command.basis == "inferred"
        transitions.obey(script, command)
        mind_the_shout(script, asking)


def needs_check(evening: Evening, command: Command) -> bool:
    final = INTENTS[command.intent].final(evening)
    return command.basis == "unsure" or (command.basis == "inferred" and final)


def mind_the_shout(script: Script, asked: questions.Asked) -> None:
    """The host has talked over it, so it is taken again from "ready"."""
    evening = script.evening
    if evening.asking is asked and isinstance(asked, questions.Shout) and evening.options.spoken:
        shout.back_to_ready(script)


def _take_answer(script: Script, heard: Heard) -> None:
    marked = heard.typed and heard.text.lstrip().startswith("=")
    if heard.typed:
        plain = typed(heard.text.strip().removeprefix("="))
        heard = replace(heard, readings=plain.readings)
    asking = script.evening.asking
    if isinstance(asking, questions.Turn):
        (secrets.typed_turn if heard.typed else ladder.take_turn)(script, heard)
    elif not heard.typed or isinstance(asking, questions.Judging):
        pass
    elif isinstance(asking, questions.Shout | questions.Typing):
        one_of_several = marked or bool(heard.ticket) or isinstance(asking, questions.Typing)
        secrets.typed_shout(script, heard, one_of_several)
    else:
        secrets.typed_ahead(script, heard)


def _free_words(script: Script, heard: Heard, found: Command | Miss) -> bool:
    """Names, a theme picked by its words, a voice in a microphone."""
    asking = script.evening.asking
    words = transitions.leads(asking).words
    if words is None:
        if isinstance(asking, questions.Passing) and isinstance(found, Miss):
            return script.attempt(partial(_past, script, heard, found))
        return False
    sure = isinstance(found, Command) and found.basis == "inferred"
    if sure and isinstance(asking, questions.MissingName | questions.Newcomer):
        return False
    if not transitions.may_say(script.evening, heard.player, None):
        raise Illegal("not_yours")
    return words(script, heard)


def _past(script: Script, heard: Heard, miss: Miss) -> bool:
    """Words for the question behind a side question drop it. Any words drop an offer."""
    offer = isinstance(script.evening.asking, questions.DownloadOffer)
    script.ask(script.interrupt())
    return _free_words(script, heard, miss) or offer


def _missed(script: Script, heard: Heard, miss: Miss) -> None:
    asking = script.evening.asking
    if miss.kind == "both":
        script.say("both_heard")
        script.ask_again()
    elif miss.kind == "remark":
        script.say("not_an_answer")
    elif miss.kind == "cannot" and not isinstance(asking, questions.Resting):
        _say_cannot(script, miss.wanted)
    elif miss.kind == "who" and miss.wanted:
        _ask_who(script, heard, miss.wanted, miss.text)
    elif isinstance(asking, questions.Ready) and _talks_too_long(script, heard):
        script.say("chatter_watch")
    elif isinstance(asking, questions.ANSWER_DUE):
        pass
    elif heard.typed:
        _guide(script, miss)
    elif heard.player:  # who has pressed a button to say it
        if miss.wanted:
            _guide(script, miss)
        else:
            script.say("pardon")
    elif _is_for_the_host(asking, heard, miss):
        misses = script.evening.misses + 1
        script.change(misses=misses)
        if miss.wanted or misses == 2:
            _guide(script, miss)
        elif misses == 1:
            script.say("pardon")


def _say_cannot(script: Script, nearest: str | None) -> None:
    script.say("cannot")
    phrase = script.evening.phrases.usual(nearest) if nearest else ""
    if phrase and "{" not in phrase and not INTENTS[nearest or ""].small_talk:
        script.say("nearest", phrase=phrase)
    else:
        script.say("nearest_is_help")


def _is_for_the_host(asking: questions.Asked, heard: Heard, miss: Miss) -> bool:
    if isinstance(
        asking, questions.Resting | questions.Paused | questions.Beat | questions.Laughter
    ):
        return False
    if miss.kind == "not_now":
        wanted = INTENTS[miss.wanted or ""]
        # A teammate's second "bank" reaches the next question.
        echo = wanted.eager and asking.open_table
        return heard.plainly_a_reply and not (wanted.small_talk or echo)
    # A team that is thinking has not been asked anything.
    return miss.kind == "unclear" and (asking.purpose != "ready" or miss.wanted is not None)


def _guide(script: Script, miss: Miss) -> None:
    """Leads with what the player probably wants."""
    evening, wanted = script.evening, miss.wanted
    wording = evening.wording
    if miss.kind == "not_now" and wanted and not (INTENTS[wanted].small_talk or wanted == "ready"):
        script.say(f"not_now_{wanted}" if wording.has(f"not_now_{wanted}") else "illegal_not_now")
    elif wanted and miss.kind != "not_now":
        if wording.has(f"how_to_{wanted}"):
            script.say(f"how_to_{wanted}")
            return
        if "{" not in (phrase := evening.phrases.usual(wanted)):
            script.say("if_you_mean", phrase=phrase)
            return
    if f"hint_{evening.asking.name}" not in evening.known:
        hint(script)
    elif miss.kind == "unclear":
        script.say("not_understood")


def hint(script: Script) -> None:
    """What can be said now, unless the table has answered this question before."""
    evening, key = script.evening, f"hint_{script.evening.asking.name}"
    if key in evening.known:
        return
    if evening.wording.has(key):
        script.say(key)
    elif options := offers.options(evening):
        script.say("options", options=evening.wording.joined(options, "or"))


def _ask_who(script: Script, heard: Heard, wanted: str, unknown: str) -> None:
    evening = script.evening
    present = evening.roster.present
    if not heard.plainly_a_reply:
        return
    if not present:
        script.say("hint_head_count")
    elif unknown:
        script.say("nobody_called", name=unknown, players=evening.listed(present))
    elif wanted == "leave" or INTENTS[wanted].players == (1, 1):
        if wanted == "player" and heard.player in present:
            act(script, Command(wanted, names=evening.names([heard.player or ""])))
        else:
            script.ask(questions.WhichPlayer(script.interrupt(), Command(wanted), present))
    else:
        _guide(script, Miss("unclear", wanted))


def _talks_too_long(script: Script, heard: Heard) -> bool:
    """Once a theme, and it never punishes: one microphone cannot tell who spoke."""
    evening = script.evening
    if not (evening.house.watch_chatter and evening.open):
        return False
    before = evening.answer.chatter_s
    now = before + (len(words_of(heard.text)) * TYPED_WORD_S if heard.typed else heard.seconds)
    script.note(replace(evening.answer, chatter_s=now))
    return before < LONG_TALK_S <= now
