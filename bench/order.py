#!/usr/bin/env python3
"""Scores `order` and `select` on known faults beside greedy and random orders, and times them."""

import argparse
import sys
from pathlib import Path
from statistics import mean, median

import generated_suite
from common import FAULTS, MUTANTS, TESTKIN, launch, load, measure, table, verdict

METHODS = ("testkin", "greedy", "random")
# What plain greedy over the containment features loses at 10%.
MOST_LOST = {"pcre2": 83, "grep": 53}
ROUNDS = 5


def print_orders(name: str, stores: list[Path], faults: Path) -> dict[str, tuple[float, float]]:
    """For each method, its APFD and the faults that it loses at 10%."""
    rows = [
        row
        for store in stores
        for row in table("evaluate", "--db", store, "--faults", faults, "--budget=10%")
    ]

    def score(method: str, column: str) -> float:
        return mean(float(row[column]) for row in rows if row["method"] == method)

    scores = {method: (score(method, "apfd"), score(method, "faults_lost")) for method in METHODS}
    cells = (f"{method} {apfd:.3f} / {lost:<5.0f}" for method, (apfd, lost) in scores.items())
    print(f"  {name:<12} APFD / lost at 10% of {rows[0]['faults']:>4}:", *cells)
    return scores


def score_subjects(folder: Path, work: Path) -> dict[str, dict[str, tuple[float, float]]]:
    return {
        subject.name: print_orders(
            subject.name,
            [load(subject / "profiles.tsv.xz", work / "subject.db")],
            subject / "faults.tsv.xz",
        )
        for subject in sorted(folder.iterdir())
    }


def report_accuracy(work: Path) -> list[bool]:
    subjects = score_subjects(FAULTS, work).values()
    ours, greedy, chance = (mean(each[method][0] for each in subjects) for method in METHODS)
    claim = f"mean APFD {ours:.4f} is at least greedy's {greedy:.4f} (random: {chance:.4f})"
    verdicts = [verdict(claim, ours >= greedy)]
    for name, scores in score_subjects(MUTANTS, work).items():
        lost = scores["testkin"][1]
        claim = f"{name}: {lost:.0f} mutants lost, fewer than {MOST_LOST[name]}"
        verdicts.append(verdict(claim, lost < MOST_LOST[name]))
    return verdicts


def report_speed(work: Path, has_counts: bool) -> bool:
    generated_suite.write(work / "large.tsv", 10_000, 1000, has_counts)
    store = load(work / "large.tsv", work / "large.db")
    runs = {
        command: [
            measure(TESTKIN, command, "--db", store, "--format=tsv", folder=work)
            for _ in range(ROUNDS)
        ]
        for command in ("order", "tests")
    }
    seconds, listing = (median(each.seconds for each in own) for own in runs.values())
    megabytes = max(each.megabytes for each in runs["order"])
    return verdict(
        f"10,000 tests of 1,000 blocks{' with counts' if has_counts else ''}: {seconds:.2f} s and "
        f"{megabytes:.0f} MB (under 2 s and 1 GB); only listing them takes {listing:.2f} s",
        seconds < 2 and megabytes < 1000,
    )


def report(_: argparse.Namespace, work: Path) -> bool:
    if not FAULTS.is_dir():
        print(f"skipped the scores: they need {FAULTS}")
    verdicts = report_accuracy(work) if FAULTS.is_dir() else []
    return all([*verdicts, report_speed(work, False), report_speed(work, True)])


if __name__ == "__main__":
    sys.exit(launch(argparse.ArgumentParser(description=__doc__), report))
