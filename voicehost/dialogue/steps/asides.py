"""What can be said at any moment, at no cost to the game."""

from voicehost.dialogue import offers, questions
from voicehost.dialogue.evening import Evening
from voicehost.dialogue.intent import Intent, always, awake
from voicehost.dialogue.messages import LinkIs, ShowLink
from voicehost.dialogue.script import Script
from voicehost.dialogue.steps import set_up
from voicehost.dialogue.understanding import Command
from voicehost.rules.cards import Theme


def go_back(script: Script, _: Command) -> None:
    script.ask(script.asked(questions.Detour).back)


def carry_on(script: Script, command: Command) -> None:
    script.say("carry_on")
    go_back(script, command)


def repeat(script: Script, _: Command) -> None:
    """With what the short lines leave to the screen."""
    evening, asking = script.evening, script.evening.asking
    if isinstance(asking, questions.ANSWER_DUE):
        script.tell(evening.answer.theme.text, vital=True)
    elif isinstance(asking, questions.Ready) and not evening.game.lightning:
        game = evening.game
        worth = script.worth(game.worth((game.drawn.points,)))
        script.say("card_repeated", team=evening.listed(game.answering), worth=worth)
    elif isinstance(asking, questions.BankOrRisk) and evening.last:
        if words := tuple(dict.fromkeys(filter(None, evening.last.outcome.heard))):
            script.say("i_heard", words=evening.wording.joined(words))
        script.say("not_banked", worth=script.worth(evening.game.worth(evening.game.at_stake)))
    script.ask_again()


def theme_out(evening: Evening) -> Theme | None:
    """The one in hand, if it has been read: a lightning theme is not, until its team is ready."""
    if evening.practice or (evening.open and (evening.answer_to or not evening.game.lightning)):
        return evening.answer.theme
    answered = evening.under_way and evening.game.phase in ("doubting", "deciding")
    return evening.game.theme if answered else None


def repeat_theme(script: Script, command: Command) -> None:
    if theme := theme_out(script.evening):
        script.tell(theme.text, vital=True)
    else:
        repeat(script, command)


def wait(script: Script, command: Command) -> None:
    if isinstance(script.evening.asking, questions.Beat | questions.Laughter):
        pause(script, command)
    else:
        script.say("waiting")


def pause(script: Script, _: Command) -> None:
    back = script.interrupt()
    script.ask(back if isinstance(back, questions.Paused) else questions.Paused(back))


def help_(script: Script, _: Command) -> None:
    evening, asking = script.evening, script.evening.asking
    if isinstance(asking, questions.ANSWER_DUE):
        aloud = evening.options.spoken or isinstance(asking, questions.Turn)
        players = evening.listed(offers.who(evening))
        script.say("help_answer" if aloud else "typed_shout", players=players)
    if phrases := offers.options(evening) + offers.timely(evening):
        script.say("options", options=evening.wording.joined(phrases, "or"))
    script.say("help")


def settings(script: Script, _: Command) -> None:
    script.say("settings")
    script.say("house_rules")


def quit_(script: Script, _: Command) -> None:
    if script.checked:
        set_up.leave(script)
    else:
        script.ask(questions.Quit(script.interrupt()))


def new_game(script: Script, command: Command) -> None:
    # On a screen it stands right beside "resume"; aloud, a late "no" may be for somebody else.
    stray = command.intent == "no" and not (script.checked or script.heard.plainly_a_reply)
    slip = (script.pressed or stray) and isinstance(script.evening.stage, questions.Resume)
    if script.evening.under_way or slip:
        script.ask(questions.NewGame(script.interrupt(), command.intent == "new_players"))
    else:
        _begin_again(script, command.intent == "new_players")


def _begin_again(script: Script, new_players: bool) -> None:
    if new_players or isinstance(script.evening.stage, questions.Teams):
        set_up.new_players(script)
    elif isinstance(script.evening.stage, questions.Resume):
        set_up.clear_the_table(script)
        set_up.start_afresh(script)
    else:
        set_up.new_game(script)


def give_up_game(script: Script, _: Command) -> None:
    _begin_again(script, script.asked(questions.NewGame).new_players)


def small_talk(script: Script, command: Command) -> None:
    """People greet and thank one another too: aloud, it takes a quiet room."""
    if script.heard.plainly_a_reply:
        script.say(f"reply_{command.intent}")


def hear_me(script: Script, _: Command) -> None:
    script.say("reply_read_me" if script.heard.typed else "reply_hear_me")
    script.ask_again()


def show_link(script: Script, command: Command) -> None:
    if script.evening.options.page:
        script.outputs.append(ShowLink(renew=command.intent == "new_link"))
    else:
        script.say("no_link")


def read_link(script: Script, link: LinkIs) -> None:
    if not link.address:
        script.say("no_link")
        return
    # As written, a voice would read "1.20:8723" as a decimal and a ratio.
    wording, (host, _, port) = script.evening.wording, link.address.partition(":")
    parts = [f" {wording.word('dot')} ".join(host.split("."))]
    parts += [wording.word("colon"), " ".join(port)] if port else []
    script.say("link", address=", ".join(parts))
    if link.code:
        script.say("link_code", code=" ".join(link.code))


def _at_rematch(evening: Evening) -> bool:
    return isinstance(evening.asking, questions.Rematch)


INTENTS = (
    Intent("yes", small_talk=True),
    Intent("no", small_talk=True),
    Intent("never_mind", small_talk=True, lead_in=True),
    Intent("repeat", repeat, query=True, hushes=True, urgent=True),
    Intent("repeat_theme", repeat_theme, query=True, hushes=True),
    Intent("help", help_, query=True),
    Intent("settings", settings, query=True),
    Intent("wait", wait, query=True, hushes=True, lead_in=True),
    Intent("pause", pause, query=True, hushes=True, urgent=True, last=True),
    Intent("quit", quit_, final=_at_rematch, urgent=True, last=True),
    Intent("hear_me", hear_me, query=True),
    Intent("hello", small_talk, query=True, courtesy=True, lead_in=True),
    Intent("thanks", small_talk, courtesy=True, lead_in=True),
    # A game under way is given up only after a yes anyway.
    Intent("new_game", new_game, final=lambda evening: not evening.under_way, menu=""),
    Intent("new_players", new_game, final=lambda evening: not evening.under_way),
    Intent("show_link", show_link, lambda e: e.options.page or awake(e), query=True, menu="link"),
    Intent("new_link", show_link, final=always, menu="link"),
)
