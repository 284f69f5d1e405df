"""What a line can turn out to mean."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

# The classifier's name for a line that asks nothing of the host.
TALK = "talk"
# And for a request that is none of the intents.
OTHER = "other"
# What it reads in place of a player's name.
PLAYER = "@"
# A line in; the probability of each intent, of TALK and of OTHER out.
Classifier = Callable[[str], Mapping[str, float]]

# What an intent's `text` slot holds: one new name, or several; a team's name; a side, for a score;
# the packs, a topic or the players that the line names; the line's own words; or dictated text.
Text = Literal[
    "", "name", "names", "title", "side", "subject", "topic", "introductions", "words", "free"
]

# To set an amount, to raise it and to lower it. The words around the number tell which is meant.
AMOUNTS = (("target", "longer_game", "shorter_game"), ("set_points", "add_points", "take_points"))
# One line cannot ask for both.
OPPOSED = (
    ({"yes", "counts", "matched", "rematch"}, {"no", "doesnt_count", "missed"}),
    ({"bank"}, {"risk"}),
    ({"ready"}, {"wait"}),
    ({"ready", "joker"}, {"skip"}),
    ({"rematch", "resume", "bank", "risk"}, {"quit"}),
    ({"resume"}, {"new_game"}),
    ({"classic"}, {"muerte"}),
    ({"faster"}, {"slower"}),
    ({"louder"}, {"quieter"}),
    ({"you_pick"}, {"player", "pick"}),
)
# The intents of one group are one reply: "that counts, same word".
AGREEING = (
    {"yes", "counts", "matched"},
    {"no", "doesnt_count", "missed"},
    {"yes", "ready", "resume", "rematch", "wake", "same_flock", "try_again"},
    {"wait", "pause"},
    {"repeat", "repeat_theme"},
    {"stuck", "skip"},
    {"hello", "hear_me"},
    {"thanks", "quit"},
)
# Near enough that the classifier may take one for the other, and a line counts for its whole group.
AKIN = (
    {"yes", "counts", "matched"},
    {"no", "doesnt_count", "missed"},
    {"no", "never_mind"},
    {"ready", "resume", "wake"},
    {"risk", "rematch", "resume", "try_again"},
    {"wait", "pause"},
    {"repeat", "repeat_theme"},
    {"stuck", "skip"},
    {"chatter", "cheating"},
    {"replay", "replay_slowly", "appeal"},
    {"shuffle", "regroup", "change_teams"},
    {"age", "level_child", "kids_on"},
    {"help", "explain"},
    {"spell_theme", "spell_word"},
    {"voice", "which_voices"},
    *map(set, AMOUNTS),
    {"hello", "hear_me"},
)


def are_akin(one: str, other: str) -> bool:
    return one == other or any({one, other} <= group for group in AKIN)


@dataclass(frozen=True, slots=True)
class Sense:
    """The part of an intent's record that it takes to read a line."""

    name: str
    _: KW_ONLY
    # Its slots: the fewest and the most players that it names, a number, and other words.
    players: tuple[int, int] = (0, 0)
    number: Literal["", "needed", "optional", "choice"] = ""
    text: Text = ""
    # Asked as a question, it is still a request. Any other intent is then only talked about.
    query: bool = False
    # Not worth a check.
    courtesy: bool = False
    # Its step asks for a yes anyway, which does for a check.
    confirms: bool = False
    # Beside another request it is a manner of speaking: "wait, who's winning?".
    lead_in: bool = False


@dataclass(frozen=True, slots=True)
class Command:
    intent: str
    number: int | None = None
    names: tuple[str, ...] = ()
    text: str = ""
    # In the grammar's words; inferred by the classifier; or likely, but to be checked first.
    basis: Literal["said", "inferred", "unsure"] = field(default="said", compare=False)
    # The players that a doubtful name may be. The likeliest is first, and is the one in `names`.
    among: tuple[str, ...] = field(default=(), compare=False)
    # Said in words that are also small talk: "go on", "hang on".
    everyday: bool = field(default=False, compare=False)
    # How likely an inference is, and the part of the line that it comes from, if not the whole.
    chance: float = field(default=1.0, compare=False)
    clause: str = field(default="", compare=False)

    def repeats(self, other: "Command") -> bool:
        """Whether these are one request, said twice."""
        slots = [(c.number, c.names, c.text * (c.intent == "join")) for c in (self, other)]
        same_slots = slots[0] == slots[1] or (None, (), "") in slots
        return same_slots and (self.agrees_with(other) or are_akin(self.intent, other.intent))

    def opposes(self, other: "Command") -> bool:
        pairs = ((self.intent, other.intent), (other.intent, self.intent))
        return any(a in one and b in two for one, two in OPPOSED for a, b in pairs)

    def agrees_with(self, other: "Command") -> bool:
        pair = {self.intent, other.intent}
        return self == other or (len(pair) == 2 and any(pair <= group for group in AGREEING))


@dataclass(frozen=True, slots=True)
class Miss:
    """A line that is no command.

    talk: not meant for the host. unclear: meant for it, and `wanted` is its best guess.
    both: two replies that differ; `clause` is the line with any comma that it lacked.
    about: asks about `wanted`, or denies it.
    not_now: plainly `wanted`, which is not open. who: `wanted` needs a player, and `text` is none.
    cannot: a request for something that the host does not do; `wanted` is the nearest that it does.
    remark: typed where a secret answer might have been, and not kept as one.
    """

    kind: Literal["talk", "unclear", "both", "about", "not_now", "who", "cannot", "remark"]
    wanted: str | None = None
    text: str = ""
    # How likely it is to be talk, the intent that it might be otherwise, and the part of the line
    # that it comes from, if not the whole.
    chance: float = field(default=0.0, compare=False)
    leaning: str = field(default="", compare=False)
    clause: str = field(default="", compare=False)
