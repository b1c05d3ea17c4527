#!/usr/bin/env python3
"""Tests SPIRiT's claims on pcre2 and grep, and times the static analysis and the metrics."""

import argparse
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean, median

import accuracy
import grep_suite
import pcre2_suite
from common import (
    MUTANTS,
    TESTKIN,
    Measurement,
    Word,
    debian_source,
    launch,
    measure,
    record,
    run,
    table,
    verdict,
)

PARTS = ("accuracy", "binary", "speed", "learn")
METRICS = ("block", "arc", "control", "temporal", "temporal-width", "def-use", "data", "time")
CLUSTER = ("--method", "cluster")
# The options of `evaluate`, and which of its rows to take.
METHODS: dict[str, tuple[tuple[str, ...], str]] = {
    "coverage alone": ((), "coverage"),
    **{metric: ((*CLUSTER, "--metric", metric), "cluster") for metric in METRICS},
    "the paper's combination": (CLUSTER, "cluster"),
    "containment": ((), "containment"),
}
ROUNDS = 3
LARGE_LIBRARY = Path("/usr/lib/x86_64-linux-gnu/libsqlite3.so.0")


class Subject:
    """A suite that is built with `testkin cc` at -O0."""

    def __init__(self, name: str, work: Path) -> None:
        self.name = name
        self.store = work / f"{name}.db"
        self.faults = MUTANTS / name / "faults.tsv.xz"
        source = debian_source(name, work)
        wanted = accuracy.mutated_tests(source)
        self.can_score = wanted is not None
        if name == "pcre2":
            built = pcre2_suite.build(source, work / "suite", "gcc", "-O0", f"{TESTKIN};cc")
            self.tests = pcre2_suite.write_list(source, built, wanted)
        else:
            program = grep_suite.build(source, work / "grep")
            self.tests = grep_suite.write_list(source, program, work / "grep.tsv")
        self.record()

    def record(self) -> None:
        record(self.tests, self.store, *(pcre2_suite.SCOPE if self.name == "pcre2" else ()))


def score_methods(store: Path, faults: Path, results: dict[str, list[accuracy.Scores]]) -> None:
    scores = {
        options: accuracy.evaluate(store, faults, *options)
        for options in {options for options, _ in METHODS.values()}
    }
    for label, (options, _) in METHODS.items():
        results[label].append(scores[options])


def print_scores(title: str, results: dict[str, list[accuracy.Scores]]) -> None:
    print(f"\n{title}\n  % false positives, and mutants lost, at 10 / 20 / 30% flagged")
    for label, (_, method) in METHODS.items():
        cells = [[each[method, share] for each in results[label]] for share in accuracy.SHARES]
        rates = (f"{mean(map(accuracy.false_positive_rate, rows)):2.0f}" for rows in cells)
        lost = (f"{mean(int(row['faults_lost']) for row in rows):4.1f}" for rows in cells)
        print(f"  {label:<26}{' / '.join(rates)}    {' / '.join(lost)}")


def report_accuracy(subject: Subject, recordings: int) -> None:
    """Run times break ties, so each recording is another tie-break."""
    results: dict[str, list[accuracy.Scores]] = defaultdict(list)
    for number in range(recordings):
        if number > 0:
            subject.record()
        score_methods(subject.store, subject.faults, results)
    count = len(table("tests", "--db", subject.store))
    print_scores(f"{subject.name}: {count} tests, mean of {recordings} recordings", results)


def report_learning(subject: Subject) -> None:
    for method in ("containment", "cluster"):
        print(f"\n{subject.name}: learn --method {method}")
        options = ("--db", subject.store, "--faults", subject.faults, "--method", method)
        output = run("sh", "-c", '"$@" 2>&1', "sh", TESTKIN, "learn", "--dry-run", *options)
        print(output, end="")


def report_binary(work: Path) -> bool:
    source = debian_source("grep", work)
    tests = grep_suite.write_list(source, Path("/usr/bin/grep"), work / "binary.tsv")
    store = work / "binary.db"
    seconds = record(tests, store, "--binary", "--include", "grep")
    rows = table("tests", "--db", store)
    whole = [row for row in rows if int(row["arcs"]) > 0 and not row["tags"]]
    clusters = {row["cluster"] for row in table("cluster", "--db", store)}
    if accuracy.mutated_tests(source):
        results: dict[str, list[accuracy.Scores]] = defaultdict(list)
        score_methods(store, MUTANTS / "grep" / "faults.tsv.xz", results)
        print_scores("/usr/bin/grep, through Valgrind", results)
    claim = f"/usr/bin/grep: {len(whole)} of {len(rows)} tests have whole profiles"
    claim += f", after {seconds:.0f} s, and fall into {len(clusters)} clusters"
    return verdict(claim, len(whole) == len(rows) and 1 < len(clusters) < len(rows))


def time_rounds(work: Path, *command: Word, keeps_cache: bool = False) -> Measurement:
    """The median time and the largest memory."""
    runs = []
    for _ in range(ROUNDS):
        if not keeps_cache:
            shutil.rmtree(work / "cache", ignore_errors=True)
        runs.append(measure("sh", "-c", 'exec "$@" > /dev/null', "sh", *command, folder=work))
    seconds = median(each.seconds for each in runs)
    return Measurement(seconds, max(each.megabytes for each in runs))


def report_speed(pcre2: Subject, work: Path) -> bool:
    peer = time_rounds(work, "objdump", "--disassemble", LARGE_LIBRARY)
    fresh = time_rounds(work, TESTKIN, "inspect", LARGE_LIBRARY)
    cached = time_rounds(work, TESTKIN, "inspect", LARGE_LIBRARY, keeps_cache=True)
    functions = table("inspect", LARGE_LIBRARY)
    totals = (
        f"{sum(int(row[key] or 0) for row in functions)} {key}" for key in ("blocks", "pairs")
    )
    print(f"\n{LARGE_LIBRARY.name}: {len(functions)} functions, {', '.join(totals)}")
    print(
        f"from the cache {cached.seconds:.2f} s; objdump only disassembles in {peer.seconds:.2f} s"
    )
    metrics = [f"--metric={metric}" for metric in METRICS]
    pairs = time_rounds(work, TESTKIN, "distances", "--db", pcre2.store, "--format=tsv", *metrics)
    claims = {
        f"static analysis takes {fresh.seconds:.2f} s and {fresh.megabytes:.0f} MB "
        "(under 5 s and 500 MB)": fresh.seconds < 5 and fresh.megabytes < 500,
        f"all metrics for all pairs of pcre2 take {pairs.seconds:.1f} s and "
        f"{pairs.megabytes:.0f} MB (under 10 s)": pairs.seconds < 10,
    }
    return all([verdict(claim, holds) for claim, holds in claims.items()])


def report(options: argparse.Namespace, work: Path) -> bool:
    parts = set(options.part or PARTS)
    scores = bool(parts & {"accuracy", "learn"})
    names = ["pcre2", "grep"] if scores else ["pcre2"] if "speed" in parts else []
    subjects = [Subject(name, work) for name in names]
    for subject in subjects if scores else []:
        if not subject.can_score:
            print(f"skipped the scores of {subject.name}: they need Debian 12 and {MUTANTS}")
            continue
        if "accuracy" in parts:
            report_accuracy(subject, options.recordings)
        if "learn" in parts:
            report_learning(subject)
    results = [report_binary(work)] if "binary" in parts else []
    if "speed" in parts:
        results.append(report_speed(subjects[0], work))
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all of them")
    parser.add_argument("--recordings", type=int, default=accuracy.TIE_BREAKS)
    return launch(parser, report)


if __name__ == "__main__":
    sys.exit(main())
