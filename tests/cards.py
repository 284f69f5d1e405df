"""Small cards for tests. A card called "a" has the themes "a star", "a moon" and "a sun"."""

from voicehost.rules.cards import Card, Theme

ANSWERS = (("apple",), ("pear",), ("bank",))


def sheep(name, points=1, form="open"):
    themes = (Theme(f"{name} {symbol}", form, ANSWERS) for symbol in ("star", "moon", "sun"))
    return Card("sheep", points, tuple(themes))


def plain(name, points=1, form="open"):
    """A sheep card whose one theme is its name."""
    return Card("sheep", points, (Theme(name, form, ANSWERS),))


def lightning(name="bolt"):
    themes = (Theme(f"{name} {step}", "open", ANSWERS) for step in (1, 2, 3, 4))
    return Card("lightning", 1, tuple(themes))


def flock(count=20, points=1):
    return [plain(f"theme {number}", points) for number in range(1, count + 1)]
