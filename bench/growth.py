#!/usr/bin/env python3
"""How the time and memory of each command that reads a store grow with ten times the tests."""

import argparse
import random
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import generated_suite
from common import TESTKIN, Measurement, launch, load, measure, run, verdict

MOST_TIME, MOST_MEMORY = 15, 12
PATIENCE = 60  # seconds, for one run
QUICK = 1  # A run that takes fewer seconds is repeated, and the best one counts.
BLOCKS = 100
FUNCTIONS = 4
PATH_LENGTH = 40

# For each test, its items of each kind.
Profiles = Iterator[dict[str, str]]


def describe(number: int, blocks: Iterable[int]) -> dict[str, str]:
    return {"block": " ".join(f"b{block}" for block in blocks), "value": f"c/{number % 8}"}


def families(tests: int) -> Profiles:
    """Near copies, which lose and gain up to three blocks of their family's hundred."""
    generator = random.Random(1)
    count = tests // generated_suite.FAMILY_SIZE
    bases = [sorted(base) for base in generated_suite.profiles(count, BLOCKS, seed=1)]
    for number in range(tests):
        kept = generator.sample(generator.choice(bases), BLOCKS - generator.randrange(4))
        gained = generator.sample(generator.choice(bases), generator.randrange(4))
        yield describe(number, {*kept, *gained})


def loose_families(tests: int) -> Profiles:
    """A test lacks a quarter of even its nearest, so a search can rule out few others."""
    for number, blocks in enumerate(generated_suite.profiles(tests, BLOCKS, seed=1)):
        yield describe(number, blocks)


def equal(tests: int) -> Profiles:
    """The cases of a few parameterized functions, each of which has one path."""
    for number in range(tests):
        prefix = f"f{number % FUNCTIONS}b"
        arcs = (f"{prefix}{block}>{prefix}{block + 1}" for block in range(PATH_LENGTH))
        yield {"arc": " ".join(arcs), "value": "c/1"}


def one_value(tests: int) -> Profiles:
    for number, profile in enumerate(equal(tests)):
        yield profile | {"value": f"c/1 d{number}/1"}


def one_arc(tests: int) -> Profiles:
    for number, profile in enumerate(equal(tests)):
        yield profile | {"arc": f"{profile['arc']} f{number % FUNCTIONS}b0>own{number}"}


SUITES: dict[str, Callable[[int], Profiles]] = {
    "families": families,
    "loose-families": loose_families,
    "equal": equal,
    "one-value": one_value,
    "one-arc": one_arc,
}

# Those that print every pair are left out.
COMMANDS = [
    "tests",
    "redundant",
    "redundant --share=20%",
    "compare t1 t2",
    "novelty new*",
    "order",
    "select --budget=10%",
    "select --adequate",
    "impact --diff=change.diff",
    "failures",
    "groups --shards=4",
    "groups --concurrent",
    "evaluate --faults=faults.tsv --order",
    "evaluate --faults=faults.tsv",
    "learn --faults=faults.tsv",
    "cluster",
    "report -o report.html",
    "plot heatmap -o plot.svg",
    "export profiles",
    "merge suite.db",
    "forget new*",
]
# For a recorded suite. All but `verify` find the results of mutants in the store.
RECORDED = "recorded"
COMMANDS_ON_MUTANTS = [
    "verify",
    "verify --all",
    "redundant",
    "redundant --patch",
    "mutants",
    "weak",
    "novelty *test_new*",
    "select --adequate",
    "report -o report.html",
    "export mutants",
]
APPLICATION = """
def price(count):
    return count * 3 - (1 if count % 7 == 0 else 0)
"""
PARAMETERIZED_TESTS = """
import pytest
from app import price

@pytest.mark.parametrize("count", range({old}))
def test_old(count):
    assert price(count) == count * 3 - (count % 7 == 0)

@pytest.mark.parametrize("count", range({old}, {tests}))
def test_new(count):
    assert price(count) > count
"""
WRITERS = ("merge", "forget", "verify")
CHANGE = "--- a/app.c\n+++ b/app.c\n@@ -1 +1 @@\n-int limit = 1;\n+int limit = 2;\n"


def name_of(number: int) -> str:
    return f"{'t' if number % 10 else 'new'}{number}"


def prepare(folder: Path, profiles: Profiles, tests: int) -> Path:
    """One test in a hundred has failed, and each of a hundred faults fails ten."""
    if (folder / "suite.db").exists():
        return folder
    folder.mkdir(exist_ok=True)
    generator = random.Random(1)
    with (folder / "suite.tsv").open("w") as table:
        for number, profile in enumerate(profiles):
            rows = profile | {"seconds": f"{generator.expovariate(5):.6f}"}
            rows |= {"outcome": "failed"} if number % 100 == 99 else {}
            table.writelines(f"{name_of(number)}\t{kind}\t{rows[kind]}\n" for kind in rows)
    with (folder / "faults.tsv").open("w") as table:
        for fault in range(100):
            table.writelines(
                f"{name_of(n)}\tf{fault}\n" for n in generator.sample(range(tests), 10)
            )
    (folder / "change.diff").write_text(CHANGE)
    load(folder / "suite.tsv", folder / "suite.db")
    return folder


def prepare_recorded(folder: Path, tests: int) -> Path:
    """The cases of two parameterized functions, recorded through pytest."""
    if not (folder / "suite.db").exists():
        folder.mkdir(exist_ok=True)
        (folder / "app.py").write_text(APPLICATION)
        text = PARAMETERIZED_TESTS.format(old=tests - tests // 10, tests=tests)
        (folder / "test_app.py").write_text(text)
        run(TESTKIN, "record", "--db=unverified.db", "--", "pytest-3", "-q", folder=folder)
        shutil.copy(folder / "unverified.db", folder / "suite.db")
        run(TESTKIN, "verify", "--all", "--db=suite.db", folder=folder)
    return folder


def time_command(folder: Path, command: str) -> Measurement | None:
    """None if it is refused, or takes too long."""
    words = command.split()
    runs: list[Measurement] = []
    while len(runs) < 3 and sum(each.seconds for each in runs) < QUICK:
        store = folder / ("unverified.db" if words[0] == "verify" else "suite.db")
        if words[0] in WRITERS:
            store = Path(shutil.copy(store, folder / "written.db"))
        try:
            runs.append(
                measure("timeout", str(PATIENCE), TESTKIN, *words, "--db", store, folder=folder)
            )
        except SystemExit as failure:
            print(str(failure)[-300:].strip(), file=sys.stderr)
            return None
    return min(runs, key=lambda each: each.seconds)


def report_command(folders: list[Path], command: str) -> bool:
    tenth, whole = (time_command(folder, command) for folder in folders)
    if not tenth or not whole:
        return verdict(f"{command}: did not finish", False)
    slower, larger = whole.seconds / tenth.seconds, whole.megabytes / tenth.megabytes
    return verdict(
        f"{command}: {whole.seconds:.2f} s, {slower:.1f} times a tenth's; "
        f"{whole.megabytes:.0f} MB, {larger:.1f} times",
        slower <= MOST_TIME and larger <= MOST_MEMORY,
    )


def report(options: argparse.Namespace, work: Path) -> bool:
    verdicts = []
    for name in options.suite or [*SUITES, RECORDED]:
        if name == RECORDED:
            sizes = (options.tests // 500, options.tests // 50)
            folders = [prepare_recorded(work / f"{name}-{tests}", tests) for tests in sizes]
        else:
            sizes = (options.tests // 10, options.tests)
            folders = [prepare(work / f"{name}-{n}", SUITES[name](n), n) for n in sizes]
        print(f"\n{sizes[1]:,} tests: {name}", flush=True)
        commands = options.command or (COMMANDS_ON_MUTANTS if name == RECORDED else COMMANDS)
        verdicts += [report_command(folders, command) for command in commands]
    return all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=50_000, help="in the larger suite")
    parser.add_argument(
        "--suite", action="append", choices=[*SUITES, RECORDED], help="default: all of them"
    )
    parser.add_argument("--command", action="append", help="default: all of them")
    sys.exit(launch(parser, report))
