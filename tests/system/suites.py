"""Small seeded suites for the report and the plots."""

import random

from facts import get, straight


def families(count, seed=1):
    """A profile table of tests that differ a little within a family, with counts and values."""
    generator = random.Random(seed)
    lines = []
    for number in range(count):
        family = generator.randrange(5)
        blocks = {0, *(10 * family + generator.randrange(1, 10) for _ in range(8))}
        items = " ".join(f"b{block}={generator.choice([1, 1, 2, 9])}" for block in sorted(blocks))
        name = f"family{family}_test{number}"
        lines += [
            f"{name}\t{items}",
            f"{name}\tnear\tc{family}/{generator.randrange(-2, 3)}",
            f"{name}\tvalue\tc{family}/{generator.randrange(4)}",
            f"{name}\tseconds\t{generator.randrange(1, 50) / 10}",
        ]
    return "\n".join(lines) + "\n"


def callers(count, seed=1):
    generator = random.Random(seed)
    choices = [*(f"a/A:{letter}:()V" for letter in "abcde"), get("/x"), get("/y")]
    return "".join(
        straight(f"p.T:t{number}", *generator.choices(choices, k=generator.randrange(1, 5)))
        for number in range(count)
    )
