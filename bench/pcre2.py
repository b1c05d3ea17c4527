#!/usr/bin/env python3
"""Builds pcre2 with `testkin cc`, records its suite, and measures accuracy and speed."""

import argparse
import sys
from pathlib import Path
from statistics import median

import accuracy
import overhead
import pcre2_suite
from common import MUTANTS, TESTKIN, Word, debian_source, launch, measure, record, table, verdict

PARTS = ("suite", "imported", "overhead")
ROUNDS = 5


def report_accuracy(store: Path) -> bool:
    scores = accuracy.evaluate(store, MUTANTS / "pcre2" / "faults.tsv.xz")
    print("% false positives at 10 / 20 / 30% flagged")
    accuracy.print_rates("coverage alone", "coverage", [scores])
    accuracy.print_rates("containment", "containment", [scores])
    accuracy.print_default([scores])
    ours, plain = (
        accuracy.false_positive_rate(scores[method, "share 20%"])
        for method in ("containment", "coverage")
    )
    default = scores["containment", "threshold 8"]
    share, lost = float(default["share"]), int(default["faults_lost"])
    claims = {
        f"{ours / plain:.2f} times the false positives of coverage alone at 20% (at most 0.7)": (
            ours / plain <= 0.7
        ),
        f"{share:.1%} are candidates by default (at least 10%)": share >= 0.1,
        f"{lost} mutants lost by default (at most 1)": lost <= 1,
    }
    return all([verdict(claim, holds) for claim, holds in claims.items()])


def report_suite(source: Path, work: Path, compiler: str, level: str) -> bool:
    wanted = accuracy.mutated_tests(source)
    can_score = wanted is not None
    built = pcre2_suite.build(source, work / "suite", compiler, level, f"{TESTKIN};cc")
    tests = pcre2_suite.write_list(source, built, wanted)
    store = work / "pcre2.db"
    seconds = record(tests, store, *pcre2_suite.SCOPE)
    count = len(table("tests", "--db", store))
    print(f"\n{compiler} {level}: recorded {count} tests in {seconds:.1f} s", end=", ")
    print(f"into {store.stat().st_size / 2**20:.1f} MB")

    candidates: list[Word] = [TESTKIN, "redundant", "--no-verify", "--db", store]
    runs = [measure(*candidates, folder=work) for _ in range(ROUNDS)]
    seconds = median(each.seconds for each in runs)
    megabytes = max(each.megabytes for each in runs)
    if not can_score:
        print(f"skipped the score: it needs Debian 12 and {MUTANTS}")
    is_accurate = not can_score or report_accuracy(store)
    claim = (
        f"finding candidates takes {seconds:.2f} s and {megabytes:.0f} MB (at most 1 s and 200 MB)"
    )
    return verdict(claim, seconds <= 1 and megabytes <= 200) and is_accurate


def report(options: argparse.Namespace, work: Path) -> bool:
    parts = options.part or PARTS
    results = []
    if "suite" in parts:
        source = debian_source("pcre2", work)
        results.append(report_suite(source, work, options.compiler, f"-O{options.level}"))
    if "imported" in parts and not MUTANTS.is_dir():
        print(f"skipped the imported profiles: they need {MUTANTS}")
    elif "imported" in parts:
        accuracy.report_imported("pcre2", work)
        accuracy.report_imported("grep", work)
    if "overhead" in parts:
        source = debian_source("pcre2", work)
        results += [overhead.report(source, work, options.compiler, o) for o in ("-O0", "-O2")]
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all of them")
    parser.add_argument("--compiler", default="gcc")
    parser.add_argument("--level", default="0", help="the optimisation level for the suite")
    return launch(parser, report)


if __name__ == "__main__":
    sys.exit(main())
