"""Random evenings. After every input, the roster, the view and the save must tell one story."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from tests.cards import flock, lightning, plain, sheep
from tests.table import PAIRS, THREE, UNEVEN, Table
from voicehost.dialogue import messages as m
from voicehost.dialogue.settings import Settings
from voicehost.rules.lineups import everyone
from voicehost.rules.verdicts import Judgement, Transcript
from voicehost.store.formats import GameFile

CARDS = [sheep("a"), lightning(), sheep("b", 2), *flock(9), lightning("flash"), sheep("c")]
PACKS = {"kids": [plain(f"easy {n}") for n in range(4)]}
PACKS |= {"table": [plain("{player}'s hat")], "cheeky": [plain(f"rude {n}") for n in range(20)]}
CHOOSING = ["add a theme: Our own", "add a theme", "never that one again", "no lightning cards"]
CHOOSING += ["the cheeky pack", "add the cheeky cards", "we have 1 minute", "remove my theme"]
LINEUPS = [None, PAIRS, PAIRS, UNEVEN, THREE, (*PAIRS, ("Eve", "Fay")), PAIRS[:1], (("Ana",),)]
NAMES = ["Ana", "Ben", "Cleo", "Dan", "Jo", "Kim", "Max"]
PEOPLE = ["{a} leaves", "{new} joins", "{new} joins {a}", "swap {a} and {b}", "put {a} with {b}"]
PEOPLE += ["call {a} {new}", "call me {new}", "{a} sits out", "{a} is seven", "shuffle the teams"]
PEOPLE += ["Al and Bo against {a} and me", "new teams", "{a}", "four", "play to 3"]
TAKING_BACK = ["undo", "skip", "that counts", "that doesn't count", "replay", "joker", "pause"]
TAKING_BACK += ["too much talk", "tutorial", "we missed", "wait"]
SENTENCES = ["give {a} two points", "take a point off {a}'s team", "{a}'s team has 4", "spell it"]
SENTENCES += ["give us a point", "give the wolf 3 points", "{a} and {b} leave", "Jo and Kim join"]
SENTENCES += ["skip and give {a} a point", "ready and louder", "bank, and {a} leaves", "forget us"]
SENTENCES += ["yes, and what's the score?", "close enough", "what did you hear", "current settings"]
SENTENCES += ["best of three", "play to 3, I mean 5", "order a pizza", "call us the Rams"]
VERDICTS = ["same"] * 4 + ["different", "different", "unsure", "unsure", "silent"]
BUSY = ("shout", "typing", "laughter", "turn", "judging")
SECRET = "zqsecret"


class Evening:
    """Plays at random, and remembers what the players were told."""

    def __init__(self, seed):
        rng = self.rng = Random(seed)
        spoken = rng.random() < 0.7
        self.options = {
            "lineup": rng.choice(LINEUPS),
            "muerte": rng.random() < 0.25,
            "target": 4,
            "spoken": spoken,
            "listens": rng.random() < 0.85,
            "microphone_each": rng.random() < 0.15,
            "settings": Settings(judge=rng.choice(["auto", "auto", "turns", "table"])),
        }
        self.questions, self.disk = set(), None
        self.restart()

    def restart(self):
        self.table = Table(
            *CARDS, saved=self.disk, packs=PACKS, box=True, page=True, **self.options
        )
        self.table.holds_beats, self.table.now = True, datetime(2030, 1, 1, tzinfo=UTC)
        self.themes, self.kept, self.scores = {}, frozenset(), None
        assert self.table.view.question not in self.questions

    def anything(self):
        """An input that the runtime could deliver now."""
        table, rng = self.table, self.rng
        awaited, view, dice = table.awaited, table.view, rng.random()
        if table.awaits == "judge":
            heard = tuple(
                rng.choice(["apple", "pear", ""]) for _ in range(awaited.question.players)
            )
            verdict = rng.choice(VERDICTS[:-1])
            return m.Judged(Judgement(verdict, 0.5, heard, (0,), contradicted=dice < 0.1))
        if awaited.beat and (dice < 0.7 or not self.options["spoken"]):
            return m.Quiet()
        if table.asking == "shout" and self.options["spoken"] and dice < 0.7:
            verdict = rng.choice(VERDICTS)
            heard = ("apple", "pear")[: rng.randrange(3)] if verdict != "silent" else ()
            return m.Judged(Judgement(verdict, rng.choice([0.5, 0.95]), heard))
        ids, dice = [seat.id for seat in view.seats] or [None], rng.random()
        if dice < 0.05:
            seated = m.Seated(frozenset(filter(None, rng.choices(ids, k=3))))
            others = [m.UsualKey(), seated, m.Joined(rng.choice(NAMES), 1), m.LinkIs("here", "12")]
            others.append(m.ThemeGiven(f"Secret {rng.random()}", rng.choice(ids), 1))
            return rng.choice([m.Quiet(), m.Trouble("muted"), m.Trouble(None), *others])
        if view.answer_to and dice < (0.7 if table.asking == "typing" else 0.2):
            return m.Answered(rng.choice([SECRET, SECRET, "pear", ""]), rng.choice(ids), ticket=1)
        if dice < 0.6:
            text = rng.choice([*awaited.options[:2]] or ["apple, apple", "apple", "sofa, couch"])
        elif dice < 0.73:
            text = rng.choice(TAKING_BACK)
        elif dice < 0.77:
            text = rng.choice(CHOOSING)
        elif dice < 0.9:
            a, b = rng.choices([seat.name for seat in view.seats] or NAMES, k=2)
            text = rng.choice(PEOPLE + SENTENCES).format(a=a, b=b, new=rng.choice(NAMES))
        elif dice < 0.95:
            phrase = rng.choice([*view.extras, *(button.phrase for button in view.menu), "ready"])
            return m.Pressed(phrase, view.question, rng.choice(ids), 1)
        else:
            text = rng.choice([*table.conversation.expected_phrases(), "", "=kiwi"])
        if rng.random() < 0.5 or not table.evening.by_ear:
            return m.typed(text)
        return m.Heard((Transcript(text),), microphone=rng.randrange(4), prompt_reply=True)

    def step(self):
        table = self.table
        before, seen = table.evening, len(table.outputs)
        table.now += timedelta(seconds=5)
        table.send(message := self.anything())
        outputs = table.outputs[seen:]
        self.check_roster(before, message, outputs)
        self.check_ids(before, outputs)
        self.check_save(outputs)
        self.check_view()
        self.check_points()
        self.check_themes(outputs)
        if table.asking == "ready" and self.rng.random() < 0.1:
            assert table.conversation.lines_ahead()

    def check_roster(self, before, message, outputs):
        now = self.table.evening
        # To these, "that counts" can be a name's microphone, or a yes.
        asked = {before.asking.name, before.asking.behind.name}
        about_people = asked & {"microphone", "regroup", "other_game"}
        taken_back = getattr(message, "text", "") in TAKING_BACK and not about_people
        if taken_back or isinstance(message, m.Judged | m.Answered | m.Trouble):
            assert now.roster == before.roster
        if now.line_uses.get("resumed", 0) > before.line_uses.get("resumed", 0):
            assert now.roster.teams == self.disk.roster.teams
        themes = [o.fields for o in outputs if isinstance(o, m.Event) and o.name == "theme"]
        if themes and now.under_way and not now.practice and now.game.between_turns:
            drawn_now = before.record is None or before.game.card is not now.game.card
            assert now.game.lineup == now.roster.teams or not drawn_now
            assert themes[-1]["players"] == list(now.names(now.game.playing))

    def check_themes(self, outputs):
        evening = self.table.evening
        said = " ".join(output.text for output in outputs if isinstance(output, m.Say))
        assert "{player}" not in said
        if evening.under_way and (evening.roster.minors or evening.house.kids):
            assert not any(dealt.card in PACKS["cheeky"] for dealt in evening.game.pile)
            if evening.game.phase == "answering":
                assert evening.game.card not in PACKS["cheeky"]

    def check_ids(self, before, outputs):
        table, now = self.table, self.table.evening
        if now.question_id != before.question_id:
            assert now.question_id not in self.questions
        else:
            assert now.asking.name == before.asking.name
        self.questions.add(now.question_id)
        for output in outputs:
            if isinstance(output, m.Listen | m.JudgeTurns) and output.question:
                theme = self.themes.setdefault(output.theme_id, output.question.theme)
                assert theme == output.question.theme and output.theme_id in self.kept
            elif isinstance(output, m.Ruled | m.Replay):
                assert output.theme_id in self.themes and output.theme_id in self.kept
            elif isinstance(output, m.KeepRecordings):
                assert not (output.theme_ids - self.kept) & set(self.themes)
                self.kept = output.theme_ids
        assert len(self.kept) <= 6
        awaited = table.awaited
        assert table.awaits in ("judge", "chorus", "turn") or awaited.options or awaited.beat

    def check_points(self):
        now = self.table.evening
        assert not now.pending or now.asking.behind is not now.asking or now.asking.name in BUSY
        if now.record:
            assert min(now.game.scores) >= 0
            assert now.game.way.is_over(now.game) <= (now.game.phase == "over")
            assert (now.story.result is not None) == (now.game.phase == "over")

    def check_save(self, outputs):
        evening = self.table.evening
        for output in outputs:
            if isinstance(output, m.SaveGame):
                text = GameFile.of(output).model_dump_json()
                self.disk = GameFile.model_validate_json(text).contents()
            elif isinstance(output, m.Forget) and output.game_too:
                self.disk = None
            elif isinstance(output, m.Event) and output.name == "score":
                self.scores = output.fields["scores"]
        if evening.forgetting and not evening.under_way:
            assert self.disk is None or self.disk.record.game.phase != "over"
        elif evening.record:
            assert self.disk.record == evening.record
            assert self.disk.roster.teams == evening.roster.teams
            for player in evening.seated:
                assert self.disk.roster[player].name == evening.name(player)
        if evening.record:
            shown = {row.name: row.score for row in self.table.view.standings}
            assert self.scores == shown or not any(evening.game.scores)

    def check_view(self):
        table, evening, view = self.table, self.table.evening, self.table.view
        names = [seat.name for seat in view.seats]
        assert len({name.casefold() for name in names}) == len(names)
        assert set(evening.roster.present) <= {seat.id for seat in view.seats}
        assert not any("#" in name for name in (view.line, *names, *view.speakers))
        if table.awaits == "judge":
            return
        assert (view.question, view.options) == (evening.question_id, table.awaited.options)
        assert view.speakers == table.awaited.players or table.awaits == "chorus"
        if view.answer_to and view.last is None and not view.heard:
            assert SECRET not in repr(view).replace(repr(view.line), "")
        if not evening.under_way or evening.practice:
            return
        game = evening.game
        assert [row.score for row in view.standings][: len(game.teams)] == list(game.scores)
        assert {seat.id for seat in view.seats if seat.role == "answers"} == set(game.answering)
        assert {seat.id for seat in view.seats if seat.team is not None} == set(
            everyone(game.lineup)
        )
        if game.card:
            assert (view.kind, view.points) == (game.card.kind, game.card.points)
        if game.phase == "answering" and not game.lightning and evening.stage.name != "beat":
            assert view.theme == game.theme.text


def play(seed, inputs):
    evening = Evening(seed)
    for _ in range(inputs):
        if evening.rng.random() < 0.01:
            evening.restart()
        evening.step()
    return evening


@pytest.mark.parametrize("seed", range(12))
def test_the_roster_the_view_and_the_save_agree_all_evening(seed):
    play(seed, 150)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12, 200))
def test_many_more_evenings(seed):
    play(seed, 300)
