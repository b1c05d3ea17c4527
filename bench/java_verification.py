#!/usr/bin/env python3
"""Scores the verdicts and orders of real Java suites on PIT's mutants, and times both tools."""

import argparse
import random
import shutil
import sys
from pathlib import Path

from accuracy import evaluate, false_positive_rate, print_default, print_rates
from common import TESTKIN, launch, measure, rows, run, verdict
from java_pit import pit_matrix
from java_suites import CSV, TEXT, Checkout
from order import print_orders

SEED = 1
PARTS = ["candidates", "verdicts", "default", "speed"]
SUITES = {suite.name: suite for suite in (CSV, TEXT)}


def record(checkout: Checkout) -> Path:
    store = checkout.folder / "recorded.db"
    store.unlink(missing_ok=True)
    run(TESTKIN, "record", "--db", store, "--", *checkout.command(), folder=checkout.folder)
    return store


def copy_of(store: Path, name: str) -> Path:
    return Path(shutil.copy(store, store.with_name(name)))


def report_default(checkout: Checkout, recorded: Path) -> bool:
    """With the slow tests too."""
    store = copy_of(recorded, "default.db")
    taken = measure(TESTKIN, "verify", "--db", store, folder=checkout.folder)
    flagged = len(rows(checkout.folder, "redundant", "--db", store))
    return verdict(
        f"{checkout.suite.name}: verifying the whole suite takes {taken.seconds:.0f} s (at most "
        f"600), and flags {flagged} tests",
        taken.seconds <= 600,
    )


def report_candidates(checkout: Checkout, recorded: Path, mutators: str) -> bool:
    store = copy_of(recorded, "unverified.db")
    checkout.forget_slow_tests(store)
    matrix = pit_matrix(checkout, store, mutators).path
    scores = evaluate(store, matrix)
    print(f"{checkout.suite.name}: % false positives at 10 / 20 / 30% flagged")
    print_rates("coverage alone", "coverage", [scores])
    print_rates("containment", "containment", [scores])
    print_default([scores])
    print_orders(checkout.suite.name, [store], matrix)
    ours, coverage = (
        false_positive_rate(scores[method, "share 20%"]) for method in ("containment", "coverage")
    )
    return verdict(f"{ours:.1f}% is at most 0.7 times {coverage:.1f}%", ours <= 0.7 * coverage)


def report_verdicts(checkout: Checkout, recorded: Path, mutators: str) -> bool:
    store = copy_of(recorded, "scored.db")
    checkout.forget_slow_tests(store)
    seconds = measure(TESTKIN, "verify", "--db", store, folder=checkout.folder).seconds
    score = evaluate(store, pit_matrix(checkout, store, mutators).path)["verified", "threshold 8"]
    flagged, wrong, lost, killed = (
        int(score[column]) for column in ("flagged", "false_positives", "faults_lost", "faults")
    )
    share = float(score["share"])
    flags = f"{flagged} tests, or {share:.1%}, are flagged in {seconds:.0f} s (10% or more)"
    return all(
        [
            verdict(f"{checkout.suite.name}: {flags}", share >= 0.1),
            verdict(f"{wrong} are false positives (at most 5%)", wrong <= 0.05 * flagged),
            verdict(
                f"{lost} of {killed} killed mutants are lost (one in a thousand)",
                lost <= killed / 1000,
            ),
        ]
    )


def report_speed(checkout: Checkout, recorded: Path, share: float) -> bool:
    """A pair is a mutant and a test that reaches it. PIT chooses tests by their methods' names."""
    store = copy_of(recorded, "timed.db")
    checkout.forget_slow_tests(store)
    tests = [row["test"] for row in rows(checkout.folder, "tests", "--db", store)]
    methods = sorted({own.partition(":")[2].partition("[")[0] for own in tests})
    others = random.Random(SEED).sample(methods, round(len(methods) * (1 - share)))
    names = [own for own in tests if own.partition(":")[2].partition("[")[0] in others]
    if names:
        run(TESTKIN, "forget", "--db", store, *names)
    seconds = measure(TESTKIN, "verify", "--all", "--db", store, folder=checkout.folder).seconds
    mutants = rows(checkout.folder, "mutants", "--db", store)
    pairs = sum(int(row["reached_by"]) for row in mutants if row["status"] != "not run")
    matrix = pit_matrix(checkout, store, "DEFAULTS", f"timed-{share}")
    theirs = sum(
        (own.findtext("coveringTests") or "").count("[engine:") for own in matrix.mutations()
    )
    ratio = pairs / seconds / (theirs / matrix.seconds)
    return verdict(
        f"{checkout.suite.name}, {len(tests) - len(names)} tests: {pairs} pairs take "
        f"{seconds:.0f} s, and PIT's {theirs} take {matrix.seconds:.0f} s: {ratio:.1f} times as "
        "fast (2 or more)",
        ratio >= 2,
    )


def report(options: argparse.Namespace, work: Path) -> bool:
    verdicts = []
    parts = options.part or PARTS
    for name in options.suite or SUITES:
        checkout = Checkout(SUITES[name], work)
        store = record(checkout)
        if "candidates" in parts:
            verdicts.append(report_candidates(checkout, store, options.mutators))
        if "verdicts" in parts:
            verdicts.append(report_verdicts(checkout, store, options.mutators))
        if "default" in parts and checkout.suite is CSV:
            verdicts.append(report_default(checkout, store))
        if "speed" in parts:
            verdicts.append(report_speed(checkout, store, options.share))
    return all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--suite", action="append", choices=SUITES, help="default: both")
    parser.add_argument("--share", type=float, default=1, help="of the test methods to be timed")
    parser.add_argument("--mutators", default="STRONGER", help="PIT's, which score the verdicts")
    sys.exit(launch(parser, report))
