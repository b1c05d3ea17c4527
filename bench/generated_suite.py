"""A large suite with the shape of a real one: a shared core, families, and skewed frequencies."""

import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

FAMILY_SIZE = 50


def profiles(tests: int, blocks: int, seed: int) -> Iterator[set[int]]:
    """A fifth of each is the core, three fifths mostly its family's, and the rest its own."""
    generator = random.Random(seed)
    universe = range(blocks // 5, 50 * blocks)
    weights = list(accumulate(1 / (rank + 100) for rank in range(len(universe))))

    def fill(chosen: set[int], size: int) -> set[int]:
        while len(chosen) < size:
            chosen.update(generator.choices(universe, cum_weights=weights, k=size - len(chosen)))
        return chosen

    families = [sorted(fill(set(), blocks * 2 // 3)) for _ in range(tests // FAMILY_SIZE + 1)]
    for _ in range(tests):
        inherited = generator.sample(generator.choice(families), blocks * 3 // 5)
        yield fill({*range(blocks // 5), *inherited}, blocks)


def write(path: Path, tests: int, blocks: int, has_counts: bool) -> None:
    """A profile table. With counts, three blocks in ten run up to a thousand times."""
    generator = random.Random(1)
    counts = ["", *(f"={2**power}" for power in range(1, 11))]
    odds = list(accumulate([70, *[3] * 10] if has_counts else [1, *[0] * 10]))
    with path.open("w") as table:
        for number, profile in enumerate(profiles(tests, blocks, seed=1)):
            endings = generator.choices(counts, cum_weights=odds, k=blocks)
            items = (f"b{block}{end}" for block, end in zip(profile, endings, strict=True))
            table.write(f"t{number}\t{' '.join(items)}\n")
