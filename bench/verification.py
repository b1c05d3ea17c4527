#!/usr/bin/env python3
"""Measures how right and how quick the verdicts of `testkin redundant` are on real C suites."""

import argparse
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import mutant_runs
import source_mutants
import verified_suites
from common import TESTKIN, cores, launch, measure, run, table, verdict
from verified_suites import Build

SEED = 1
LEAST_SPEED_UPS = {"pcre2": 5, "cjson": 20}
MOST_SECONDS = {"pcre2": 300, "jansson": 30, "cjson": 30}
TIMED_TESTS = 50
REPEATS_OF_A_DIFFERENCE = 5


@dataclass
class Scorer:
    """A test kills a mutant if its status or its output changes."""

    build: Build
    reach: dict[str, set[int]]
    plain: dict[str, str]

    def killers(self, mutant: int, tests: set[str]) -> set[str]:
        commands = {test: self.build.commands[test] for test in tests if mutant in self.reach[test]}
        seen = mutant_runs.behaviours(mutant, commands, self.build.folder) if commands else {}
        return {test for test, behaviour in seen.items() if behaviour != self.plain[test]}

    def judge(self, mutant: int, flags: dict[str, str]) -> tuple[bool, set[str], bool]:
        """Whether a flagged test kills it, those whose keepers do not, and whether it is lost."""
        flagged = self.killers(mutant, set(flags))
        keepers = self.killers(mutant, {flags[test] for test in flagged})
        wrong = {test for test in flagged if flags[test] not in keepers}
        # A mutant that reads stray memory does something else on each run.
        for _ in range(REPEATS_OF_A_DIFFERENCE):
            again = self.killers(mutant, wrong | {flags[test] for test in wrong})
            wrong = {test for test in wrong if test in again and flags[test] not in again}
        is_lost = (
            bool(wrong) and not keepers and not self.killers(mutant, set(self.reach) - set(flags))
        )
        return bool(flagged), wrong, is_lost


def make_scorer(build: Build) -> Scorer:
    source_mutants.compile_in(build.files, build.make, build.folder)
    reach = {
        test: mutant_runs.reached_by(own, build.folder) for test, own in build.commands.items()
    }
    return Scorer(build, reach, mutant_runs.behaviours(0, build.commands, build.folder))


def report_accuracy(name: str, scorer: Scorer, flags: dict[str, str], count: int) -> bool:
    """Only a mutant that a flagged test reaches can show a flag to be wrong."""
    reached = sorted(set().union(*(scorer.reach[test] for test in flags)))
    sample = random.Random(SEED).sample(reached, min(count, len(reached)))
    with ThreadPoolExecutor(cores()) as pool:
        results = list(pool.map(lambda mutant: scorer.judge(mutant, flags), sample))
    wrong = set().union(*(tests for _, tests, _ in results))
    lost = sum(is_lost for _, _, is_lost in results)
    return verdict(
        f"{name}: of {len(flags)} flags {len(wrong)} are false positives (at most 5%), and "
        f"{lost} mutants are lost (none); the flagged tests reach {len(reached)} mutants, and kill "
        f"{sum(is_killed for is_killed, _, _ in results)} of the {len(sample)} that were run",
        len(wrong) <= 0.05 * len(flags) and lost == 0,
    )


def seconds_of_a_process(build: Build) -> float:
    """Of the mean test command, without a mutant, a sandbox or a shell's own start."""
    commands = random.Random(SEED).choices(list(build.commands.values()), k=TIMED_TESTS)
    script = "\n".join(f"{command} >/dev/null 2>&1 </dev/null" for command in commands)
    start = time.perf_counter()
    subprocess.run(["sh", "-c", script], cwd=build.folder, capture_output=True, check=False)
    return (time.perf_counter() - start) / TIMED_TESTS


def report_speed(name: str, build: Build, store: Path) -> bool:
    first = measure(TESTKIN, "verify", "--db", store, folder=build.folder)
    again = min(
        measure(TESTKIN, "redundant", "--db", store, folder=build.folder).seconds for _ in "123"
    )
    pairs = sum(int(row["reached_by"]) for row in table("mutants", "--db", store))
    naive = pairs * seconds_of_a_process(build) / cores()
    return verdict(
        f"{name}: verify takes {first.seconds:.1f} s and {first.megabytes:.0f} MB, and redundant "
        f"then {again:.2f} s; a process for each of {pairs} pairs of a test and a mutant that it "
        f"reaches would take {naive / first.seconds:.0f} times as long",
        naive / first.seconds >= LEAST_SPEED_UPS.get(name, 0)
        and first.seconds <= MOST_SECONDS.get(name, first.seconds)
        and first.megabytes < 1024
        and again < 1,
    )


def report(options: argparse.Namespace, work: Path) -> bool:
    results, shares = [], []
    for name in options.suite or verified_suites.ALL:
        make = verified_suites.ALL[name]
        build = make(work, work / f"{name}.recorded", True)
        store = build.folder / "testkin.db"
        run(TESTKIN, "record", f"-j{cores()}", *build.recording, folder=build.folder)
        results.append(report_speed(name, build, store))
        count = len(table("tests", "--db", store))
        flags = {row["test"]: row["covered_by"] for row in table("redundant", "--db", store)}
        print(f"        {name}: {len(flags)} of {count} tests are flagged", flush=True)
        if name in verified_suites.SCORED:
            shares.append(len(flags) / count)
            scorer = make_scorer(make(work, work / f"{name}.mutated", False))
            results.append(report_accuracy(name, scorer, flags, options.mutants))
    if shares:
        results.append(
            verdict(f"{mean(shares):.1%} flagged on average (8% or more)", mean(shares) >= 0.08)
        )
    return all(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--suite", action="append", choices=verified_suites.ALL, help="default: all"
    )
    parser.add_argument("--mutants", type=int, default=1000, help="how many to score each suite on")
    sys.exit(launch(parser, report))
