#!/usr/bin/env python3
"""Builds pcre2 with `testkin cc`, records its suite, and measures accuracy and speed."""

import argparse
import sys
from pathlib import Path
from statistics import mean, median

import accuracy
import overhead
import pcre2_suite
from common import MUTANTS, TESTKIN, debian_source, launch, measure, record, run, table, verdict

PARTS = ("suite", "imported", "overhead")
ROUNDS = 5


def judge_scores(results: list[accuracy.Scores]) -> bool:
    print(f"Over {len(results)} recordings: % false positives at 10 / 20 / 30% flagged")
    accuracy.print_rates("coverage alone", "coverage", results)
    accuracy.print_rates("containment", "containment", results)
    accuracy.print_default(results)
    ratios = [
        accuracy.false_positive_rate(scores["containment", "share 20%"])
        / accuracy.false_positive_rate(scores["coverage", "share 20%"])
        for scores in results
    ]
    defaults = [scores["containment", "threshold 8"] for scores in results]
    share = min(float(row["share"]) for row in defaults)
    lost = max(int(row["faults_lost"]) for row in defaults)
    claims = {
        f"{mean(ratios):.3f} times the false positives of coverage alone at 20% (at most 0.7); "
        f"single recordings {min(ratios):.2f} to {max(ratios):.2f}": mean(ratios) <= 0.7,
        f"{share:.1%} flagged by default (at least 10%)": share >= 0.1,
        f"{lost} mutants lost by default (at most 1)": lost <= 1,
    }
    return all([verdict(claim, holds) for claim, holds in claims.items()])


def report_accuracy(tests: Path, store: Path) -> bool:
    """Run times break ties, so each recording is another tie-break."""
    faults = MUTANTS / "pcre2" / "faults.tsv.xz"
    print(run(TESTKIN, "evaluate", "--db", store, "--faults", faults))
    results = [accuracy.evaluate(store, faults)]
    while len(results) < accuracy.TIE_BREAKS:
        record(tests, store, *pcre2_suite.SCOPE)
        results.append(accuracy.evaluate(store, faults))
    return judge_scores(results)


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
    print(*run(TESTKIN, "redundant", "--db", store).splitlines()[-2:], sep="\n", end="\n\n")

    runs = [measure(TESTKIN, "redundant", "--db", store, folder=work) for _ in range(ROUNDS)]
    seconds = median(each.seconds for each in runs)
    megabytes = max(each.megabytes for each in runs)
    if not can_score:
        print(f"skipped the score: it needs Debian 12 and {MUTANTS}")
    is_accurate = not can_score or report_accuracy(tests, store)
    claim = f"redundant takes {seconds:.2f} s and {megabytes:.0f} MB (at most 1 s and 200 MB)"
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
