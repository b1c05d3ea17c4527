#!/usr/bin/env python3
"""Explores TrainTicket's tests: how far, how fast, and what do Hyperion's criteria make of them?"""

import argparse
import csv
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from common import ROOT, TESTKIN, Measurement, launch, table, verdict

PATTERNS = ROOT.parent / "shared" / "data" / "hyperion" / "trainticket-uri-regex.pl"
CRITERIA = ("nonemptyEqSet", "nonemptySubSet", "nonemptyIntersection")


def resident_megabytes(process: int) -> float:
    """Of a process and all that descend from it."""
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        tasks = Path(f"/proc/{process}/task").glob("*/children")
        children = [int(child) for task in tasks for child in task.read_text().split()]
    except OSError:
        return 0
    return pages * 4 / 1024 + sum(map(resident_megabytes, children))


def explore(checkout: Path, store: Path) -> tuple[Measurement, list[dict[str, str]]]:
    """The time, the most memory of all its processes together, and the arcs."""
    listing = store.with_suffix(".tsv")
    start = time.perf_counter()
    megabytes = 0.0
    with listing.open("w") as output:
        command = [str(TESTKIN), "explore", "--db", str(store), "-j2", "--arcs", "--format", "tsv"]
        process = subprocess.Popen(command, cwd=checkout, stdout=output)
        while process.poll() is None:
            megabytes = max(megabytes, resident_megabytes(process.pid))
            time.sleep(0.1)
    cost = Measurement(time.perf_counter() - start, megabytes)
    return cost, list(csv.DictReader(listing.read_text().splitlines(), delimiter="\t"))


def print_pairs(store: Path) -> None:
    patterns = ["--uri-regex", str(PATTERNS)] if PATTERNS.exists() else []
    print(f"Ordered pairs for {', '.join(CRITERIA)}{'' if patterns else '; without URI patterns'}")
    for domain in ("invokes", "endpoint"):
        for paths in ([], ["--own-path"]):
            start = time.perf_counter()
            options = ["--db", str(store), "--domain", domain, *paths, *patterns]
            counts = [len(table("similar", *options, "--criterion", name)) for name in CRITERIA]
            seconds = time.perf_counter() - start
            print(f"  {domain:<8} {'own' if paths else 'all'} paths {counts} in {seconds:.1f} s")


def report(options: argparse.Namespace, work: Path) -> bool:
    store = work / "explored.db"
    store.unlink(missing_ok=True)
    cost, arcs = explore(options.checkout, store)
    reach = Counter(
        arc["reached_by"] for arc in arcs if arc["class"].endswith(("Impl", "Controller"))
    )
    reached = reach["test"] + reach["exploration"]
    tests = len(table("tests", "--db", store))
    goal = "invokes(Test, _, _, _, _, _, Conditions, _, _), memberchk(constr(_), Conditions)"
    constrained = table("query", "--db", store, f"distinct(Test, ({goal}))")
    print(f"{len(constrained)} tests have a fact with a constraint")
    print_pairs(store)
    verdicts = [
        verdict(f"{tests} of 628 tests have facts", tests == 628),
        verdict(
            f"{reached} of {reach.total()} arcs, at least 800; tests alone: {reach['test']}",
            reached >= 800,
        ),
        verdict(f"{cost.seconds:.0f} s is under 5 minutes", cost.seconds < 300),
        verdict(f"{cost.megabytes:.0f} MB is under 2 GB", cost.megabytes < 2000),
    ]
    return all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "checkout", type=Path, help="train-ticket at 813dd01e, built, with JAVA_HOME at a JDK 8"
    )
    sys.exit(launch(parser, report))
