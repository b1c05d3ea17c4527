"""Writes profile tables of up to millions of tests. speed.py runs it where NumPy is installed."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

BITS = 4096
FEATURES = 300
CORE = 60
INHERITED = 235
BLOCKS = 100_000
FAMILY_SIZE = 50
VALUE_SHARE = 0.2

Numbers = NDArray[np.int64]


class Vocabulary:
    """Numbered items of a profile table. Those of one kind must have neighbouring numbers."""

    def __init__(self, kinds: dict[str, list[str]]) -> None:
        self.kinds = list(kinds)
        self.items = np.array([item for items in kinds.values() for item in items], dtype=object)
        self.ends = np.cumsum([len(items) for items in kinds.values()])

    def write(self, path: Path, profiles: Iterator[Numbers], tests: int) -> None:
        """The names are shuffled, so that they tell nothing of which tests are alike."""
        generator = np.random.default_rng(2)
        with path.open("w") as table:
            for number, profile in zip(generator.permutation(tests), profiles, strict=True):
                words = self.items[profile].tolist()
                start = 0
                for kind, end in zip(self.kinds, np.searchsorted(profile, self.ends), strict=True):
                    if end > start:
                        table.write(f"t{number}\t{kind}\t{' '.join(words[start:end])}\n")
                    start = end
                table.write(f"t{number}\tseconds\t{generator.exponential(0.2):.6f}\n")


def perturbed(base: Numbers, pool: Numbers, generator: np.random.Generator) -> Numbers:
    """Loses and gains five features each on average, and often none."""
    lost, gained = generator.geometric(1 / 6, 2) - 1
    kept = np.delete(base, generator.integers(len(base), size=lost))
    return np.union1d(kept, pool[generator.integers(len(pool), size=gained)])


def write_families(path: Path, tests: int) -> None:
    """All share a core. The sizes of families and the frequencies of features are skewed.

    A fifth of the other features are compared values, and some blocks have counts. The program is
    the same for any number of tests, so a larger suite has more holders of each feature.
    """
    generator = np.random.default_rng(1)
    blocks = int(BLOCKS * (1 - VALUE_SHARE))
    counts = generator.choice(["", "=2", "=5"], BLOCKS, p=[0.9, 0.07, 0.03])
    vocabulary = Vocabulary(
        {
            "block": [f"b{block}{counts[block]}" for block in range(blocks)],
            "value": [f"c{value // 8}/{value % 8}" for value in range(BLOCKS - blocks)],
        }
    )
    odds = 1 / (np.arange(BLOCKS - CORE) + 100)
    pool = CORE + generator.choice(
        generator.permutation(BLOCKS - CORE), 1 << 24, p=odds / sum(odds)
    )

    def profiles() -> Iterator[Numbers]:
        left = tests
        while left > 0:
            base = np.unique(pool[generator.integers(len(pool), size=INHERITED + 10)])
            size = min(left, 1 + int(generator.lognormal(np.log(FAMILY_SIZE) - 0.5, 1)))
            left -= size
            for _ in range(size):
                yield np.concatenate([np.arange(CORE), perturbed(base, pool, generator)])

    vocabulary.write(path, profiles(), tests)


def write_perturbed(path: Path, real_table: str, tests: int, features: int) -> None:
    """Near copies of real profiles, which gain features that other real tests have.

    To leave about `features` in each, the same random share of all features is kept throughout.
    """
    generator = np.random.default_rng(1)
    real: dict[str, list[tuple[str, str]]] = {}
    for test, kind, items in (line.split("\t") for line in real_table.splitlines() if "\t" in line):
        if kind in ("arc", "near", "value", "def-use"):
            real.setdefault(test, []).extend((kind, item) for item in items.split())
    share = features * len(real) / sum(map(len, real.values()))
    names = sorted({(kind, item.split("=")[0]) for own in real.values() for kind, item in own})
    chosen = {name for name in names if generator.random() < share}
    kept = sorted(
        {
            each
            for own in real.values()
            for each in own
            if (each[0], each[1].split("=")[0]) in chosen
        }
    )
    kinds: dict[str, list[str]] = {}
    for kind, item in kept:
        kinds.setdefault(kind, []).append(item)
    numbers = {each: number for number, each in enumerate(kept)}
    bases = [np.array([numbers[each] for each in own if each in numbers]) for own in real.values()]
    pool = np.concatenate(bases)
    profiles = (perturbed(bases[test % len(bases)], pool, generator) for test in range(tests))
    Vocabulary(kinds).write(path, profiles, tests)


def random_bits(tests: int, bits: int) -> NDArray[np.bool_]:
    """Every bit is set in half the tests: nothing can be merged, dropped or indexed."""
    return np.random.default_rng(1).integers(2, size=(tests, bits), dtype=np.bool_)


def family_bits(tests: int, bits: int) -> NDArray[np.bool_]:
    """Families with a third of the bits set, whose tests flip up to a twentieth of all."""
    generator = np.random.default_rng(1)
    families = generator.random((tests // FAMILY_SIZE, bits)) < generator.beta(1, 2, bits)
    flips = generator.random((tests, bits)) < generator.uniform(0, 0.05, (tests, 1))
    return np.asarray(families[generator.integers(len(families), size=tests)] ^ flips)


def write_bits(path: Path, bits: NDArray[np.bool_]) -> None:
    """The tests' names sort as the rows do."""
    names = np.array([f"b{block}" for block in range(bits.shape[1])], dtype=object)
    with path.open("w") as table:
        for number, row in enumerate(bits):
            table.write(f"t{number:07}\t{' '.join(names[row].tolist())}\n")


def main(kind: str, tests: str, path: str, real_table: str = "") -> None:
    """Bits are also saved for the peers, beside the table."""
    if kind == "families":
        write_families(Path(path), int(tests))
    elif kind == "perturbed":
        write_perturbed(Path(path), Path(real_table).read_text(), int(tests), FEATURES)
    else:
        bits = {"random-bits": random_bits, "family-bits": family_bits}[kind](int(tests), BITS)
        write_bits(Path(path), bits)
        np.save(Path(path).with_suffix(".npy"), bits)


if __name__ == "__main__":
    main(*sys.argv[1:])
