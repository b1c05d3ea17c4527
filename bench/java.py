#!/usr/bin/env python3
"""Records real Java suites, and measures the cost and the candidates."""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean, median

from accuracy import Scores, evaluate, false_positive_rate, print_default, print_rates
from common import TESTKIN, Measurement, Word, launch, measure, table, verdict
from java_pit import pit_matrix
from java_suites import CSV, TEXT, Checkout, Outcomes, class_path
from order import print_orders

JACOCO = "org.jacoco:org.jacoco.agent:0.8.16:runtime"


def recorded_outcomes(rows: list[dict[str, str]]) -> Outcomes:
    names = ((re.split(r"[:\[]", row["test"]), row["outcome"]) for row in rows)
    return Counter((parts[0], parts[1], outcome) for parts, outcome in names)


def report_recording(checkout: Checkout, rounds: int) -> tuple[bool, list[Path]]:
    """Whether the targets are met, and a store for each round."""
    (agent,) = class_path(checkout.folder, JACOCO)
    runs: dict[str, list[Measurement]] = {"plain": [], "JaCoCo": [], "testkin": []}
    stores = [checkout.folder / f"round-{number}.db" for number in range(rounds)]
    are_same = True
    for store in stores:
        store.unlink(missing_ok=True)
        jacoco = f"-javaagent:{agent}=includes={checkout.suite.package}.*"
        commands: dict[str, list[Word]] = {
            "testkin": [TESTKIN, "record", "--db", store, "--", *checkout.command()],
            "JaCoCo": checkout.command(jacoco),
            "plain": checkout.command(),
        }
        for name, command in commands.items():
            runs[name].append(measure(*command, folder=checkout.folder))
        rows = table("tests", "--db", store)
        are_same &= recorded_outcomes(rows) == checkout.reported_outcomes()

    ran = [row for row in rows if row["outcome"] != "skipped"]
    empty = sum(row["blocks"] == "0" for row in ran)
    partial = sum("partial" in row["tags"] for row in ran)
    print(f"\n{checkout.suite.name}: {len(ran)} of {len(rows)} tests ran")
    print(f"  {empty} ran no recorded code, and {partial} have a partial profile")
    seconds = {name: median(each.seconds for each in runs[name]) for name in runs}
    megabytes = {name: median(each.megabytes for each in runs[name]) for name in runs}
    for name, own in runs.items():
        times = sorted(each.seconds for each in own)
        print(
            f"  {name:<8} {seconds[name]:5.1f} s ({times[0]:.1f}-{times[-1]:.1f})"
            f"  {seconds[name] / seconds['plain']:.2f}x  {megabytes[name]:.0f} MB"
        )
    verdicts = [
        verdict("the outcomes are those of the plain run", are_same),
        verdict("within 1.3 times the plain time", seconds["testkin"] <= 1.3 * seconds["plain"]),
        verdict("under 100 MB more memory", megabytes["testkin"] < megabytes["plain"] + 100),
    ]
    return all(verdicts), stores


def report_candidates(checkout: Checkout, stores: list[Path]) -> bool:
    for store in stores:
        checkout.forget_slow_tests(store)
    matrix = pit_matrix(checkout, stores[0], "DEFAULTS").path
    results: list[Scores] = [evaluate(store, matrix) for store in stores]
    mutants = results[0]["containment", "share 20%"]["faults"]
    print(f"\n{checkout.suite.name}, {mutants} mutants: % false positives at 10 / 20 / 30% flagged")
    print_rates("coverage alone", "coverage", results)
    print_rates("containment", "containment", results)
    print_default(results)
    print_orders(checkout.suite.name, stores, matrix)
    ours, coverage = (
        mean(false_positive_rate(each[method, "share 20%"]) for each in results)
        for method in ("containment", "coverage")
    )
    return verdict(f"{ours:.1f}% is at most 0.7 times {coverage:.1f}%", ours <= 0.7 * coverage)


def report(options: argparse.Namespace, work: Path) -> bool:
    verdicts = []
    for suite in (CSV, TEXT):
        checkout = Checkout(suite, work)
        is_met, stores = report_recording(checkout, options.rounds)
        verdicts.append(is_met)
        if not options.no_mutants:
            verdicts.append(report_candidates(checkout, stores))
    return all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rounds", type=int, default=7, help="how often to run each suite each way"
    )
    parser.add_argument("--no-mutants", action="store_true", help="leave out PIT, which takes long")
    sys.exit(launch(parser, report))
