#!/usr/bin/env python3
"""Mixes the tests that some mutants fail, and sees what `failures` and `run` make of them."""

import argparse
import csv
import random
import sqlite3
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from math import comb
from pathlib import Path
from statistics import mean

from accuracy import read_lines
from common import MUTANTS, TESTKIN, launch, load, table

MIXES = 50
SKIPPING_MIXES = 20
# A mutant that fails more of the suite than this would swamp the others.
LARGEST_SHARE = 0.2

Mix = list[set[str]]


def own_failures(mix: Mix) -> dict[str, int]:
    """The true group of each test that only one of the mutants fails."""
    counts = Counter(test for killers in mix for test in killers)
    return {test: group for group, own in enumerate(mix) for test in own if counts[test] == 1}


def mixes(subject: str, tests: int, size: int, count: int) -> Iterator[Mix]:
    killers = defaultdict(set)
    for test, mutant in read_lines(subject, "faults"):
        killers[mutant].add(test)
    usable = [own for own in killers.values() if 2 <= len(own) <= LARGEST_SHARE * tests]
    generator = random.Random(size)
    while count > 0:
        mix = generator.sample(usable, size)
        if len(set(own_failures(mix).values())) == size:
            count -= 1
            yield mix


def pair_scores(truth: dict[str, int], found: dict[str, str]) -> tuple[float, float, float]:
    """Precision and recall over the pairs of tests, and the adjusted Rand index."""

    def pairs(labels: list[object]) -> int:
        return sum(comb(count, 2) for count in Counter(labels).values())

    true = pairs(list(truth.values()))
    claimed = pairs([found[test] for test in truth])
    both = pairs([(group, found[test]) for test, group in truth.items()])
    chance = true * claimed / comb(len(truth), 2)
    room = (true + claimed) / 2 - chance
    return (
        both / claimed if claimed else 1,
        both / true if true else 1,
        (both - chance) / room if room else 1,
    )


def set_failures(store: Path, failing: set[str]) -> None:
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE run SET outcome = 'passed'")
        database.executemany(
            "UPDATE run SET outcome = 'failed' WHERE test = (SELECT id FROM test WHERE name = ?)",
            ((test,) for test in failing),
        )


def report_grouping(subject: str, store: Path, tests: int, size: int) -> None:
    scores = []
    for mix in mixes(subject, tests, size, MIXES):
        set_failures(store, set().union(*mix))
        rows = table("failures", "--db", store)
        truth = own_failures(mix)
        firsts = {row["look_first"] for row in rows}
        scores.append(
            (
                *pair_scores(truth, {row["test"]: row["group"] for row in rows}),
                len(firsts),
                mean(bool(own & firsts) for own in mix),
                pair_scores(truth, dict.fromkeys(truth, "one"))[0],
                len(rows),
            )
        )
    precision, recall, index, groups, shown, plain, failed = map(mean, zip(*scores, strict=True))
    print(
        f"{subject}, {size} mutants, {failed:.0f} failed tests: {groups:.1f} groups, precision "
        f"{precision:.2f} (one group: {plain:.2f}), recall {recall:.2f}, adjusted Rand "
        f"{index:.2f}; the first tests show {shown:.0%} of the mutants"
    )


def report_skipping(subject: str, store: Path, names: list[str]) -> None:
    set_failures(store, set())
    listing = store.with_name("list")
    counts: Counter[str] = Counter()
    for mix in mixes(subject, len(names), 3, SKIPPING_MIXES):
        failing = set().union(*mix)
        listing.write_text("".join(f"{name}\texit {int(name in failing)}\n" for name in names))
        options = ["--on-failure=skip", "--format=tsv", f"--db={store}", f"--each={listing}"]
        done = subprocess.run([TESTKIN, "run", *options], capture_output=True, check=False)
        rows = csv.DictReader(done.stdout.decode().splitlines(), delimiter="\t")
        skipped = {row["test"] for row in rows if row["outcome"] == "skipped"}
        counts.update(
            failing=len(failing),
            skipped=len(skipped),
            right=len(skipped & failing),
            mutants=len(mix),
            hidden=sum(own <= skipped for own in mix),
        )
    print(
        f"{subject}, run --on-failure skip: {counts['right'] / counts['skipped']:.0%} of the "
        f"skipped tests would have failed, and they are {counts['right'] / counts['failing']:.0%} "
        f"of the failures; {counts['hidden']} of {counts['mutants']} mutants stay hidden"
    )


def report(_: argparse.Namespace, work: Path) -> bool:
    if not MUTANTS.is_dir():
        print(f"skipped: it needs {MUTANTS}")
        return True
    for subject in ("pcre2", "grep"):
        store = load(MUTANTS / subject / "profiles.tsv.xz", work / "failures.db")
        names = [row["test"] for row in table("tests", "--db", store)]
        for size in (2, 3):
            report_grouping(subject, store, len(names), size)
        report_skipping(subject, store, names)
    return True


if __name__ == "__main__":
    sys.exit(launch(argparse.ArgumentParser(description=__doc__), report))
