#!/usr/bin/env python3
"""Records real Java suites, and measures the cost."""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from common import TESTKIN, Measurement, Word, launch, measure, table, verdict
from java_suites import CSV, TEXT, Checkout, Outcomes, class_path

JACOCO = "org.jacoco:org.jacoco.agent:0.8.16:runtime"


def recorded_outcomes(rows: list[dict[str, str]]) -> Outcomes:
    names = ((re.split(r"[:\[]", row["test"]), row["outcome"]) for row in rows)
    return Counter((parts[0], parts[1], outcome) for parts, outcome in names)


def report_recording(checkout: Checkout, rounds: int) -> bool:
    (agent,) = class_path(checkout.folder, JACOCO)
    runs: dict[str, list[Measurement]] = {"plain": [], "JaCoCo": [], "testkin": []}
    store = checkout.folder / "round.db"
    are_same = True
    for _ in range(rounds):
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
    return all(verdicts)


def report(options: argparse.Namespace, work: Path) -> bool:
    verdicts = [report_recording(Checkout(suite, work), options.rounds) for suite in (CSV, TEXT)]
    return all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rounds", type=int, default=7, help="how often to run each suite each way"
    )
    sys.exit(launch(parser, report))
