"""Mangles the sample files, and plays whatever still opens. Prints how many opened, and not."""

import contextlib
import json
import sys
from random import Random

from tests.store.test_files import NAMES, SAMPLES, path_of
from tests.table import Table
from voicehost.store.memory import Memory

ODD = [None, -1, 0, 1, 3, 7, 10**30, 1e308, "", "Ana", "over", "doubting", "choosing", "deciding"]
ODD += ["drawing", "lightning", "\ud800", [], [[]], [0], [9], {}, True]
PLAY = ["resume", "undo", "yes", "replay", "that counts", "joker", "what is at stake", "1"]
PLAY += ["ready", "a, a", "one more", "Ana leaves", "skip", "yes", "ready", "a, b", "score"]


def slots(value):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, inner in items:
        yield value, key
        if isinstance(inner, dict | list):
            yield from slots(inner)


def mangled(data, rng):
    if rng.random() < 0.2:
        cut = rng.randrange(len(data))
        return data[:cut] + rng.choice([b"", rng.randbytes(3) + data[cut:], b"[" * 100_000])
    value = json.loads(data)
    holder, key = rng.choice(list(slots(value)))
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = rng.choice(ODD)
    return json.dumps(value).encode()


def opens(rng):
    victim = rng.choice([*NAMES, *["game"] * 6])
    for name in NAMES:
        data = rng.choice(sorted(SAMPLES.glob(f"{name}-*.json"))).read_bytes()
        path_of(name).write_bytes(mangled(data, rng) if name == victim else data)
    with contextlib.closing(Memory()) as memory:
        if memory.take_notices():
            return False
        table = Table(saved=memory.saved, settings=memory.settings, spoken=False)
        table.type(*PLAY)
    return True


if __name__ == "__main__":
    results = [opens(Random(seed)) for seed in range(int(sys.argv[1]))]
    print(sum(results), len(results) - sum(results))
