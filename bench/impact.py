#!/usr/bin/env python3
"""Edits pcre2 and Commons CSV, and checks that `impact` lists every test that then fails."""

import argparse
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from typing import Protocol

import pcre2_suite
from common import TESTKIN, Word, cores, debian_source, launch, record, run, table, verdict
from java_suites import CSV, Checkout
from source_edits import C_KINDS, JAVA_KINDS, Edit, Kind, edits

# In seconds. An edit that makes many tests hang is left out.
PCRE2_TIMEOUT = "2"
JAVA_TIMEOUT = "20"


def succeeds(*command: Word, folder: Path | None = None) -> bool:
    return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0


class Subject(Protocol):
    root: Path
    store: Path
    files: list[Path]
    kinds: tuple[Kind, ...]

    def failures(self) -> set[str] | None:
        """Builds the source as it now is and runs all tests; None if that cannot be done."""


class Pcre2:
    """A test fails if its output or exit status changes."""

    kinds: tuple[Kind, ...] = C_KINDS

    def __init__(self, work: Path) -> None:
        self.root = work / "edited"
        shutil.rmtree(self.root, ignore_errors=True)
        shutil.copytree(debian_source("pcre2", work), self.root)
        self.store = work / "pcre2.db"
        probed = pcre2_suite.build(self.root, work / "probed", "gcc", "-O0", f"{TESTKIN};cc")
        tests = pcre2_suite.write_list(self.root, probed, None)
        record(tests, self.store, "--root", self.root, *pcre2_suite.SCOPE)
        rows = table("tests", "--db", self.store)
        slow = [row["test"] for row in rows if float(row["seconds"]) > 0.1]
        if slow:
            run(TESTKIN, "forget", "--db", self.store, *slow)
        self.inputs = [probed / "inputs" / row["test"] for row in rows if row["test"] not in slow]
        self.plain = pcre2_suite.build(self.root, work / "plain", "gcc", "-O0")
        names = "compile match study auto_possess tables newline xclass find_bracket context"
        self.files = [self.root / "src" / f"pcre2_{name}.c" for name in names.split()]
        self.files.append(self.root / "src" / "pcre2_internal.h")
        self.expected = self.results()

    def results(self) -> list[tuple[int, bytes]]:
        hangs: list[Path] = []

        def result(path: Path) -> tuple[int, bytes]:
            if len(hangs) > 10:
                return -1, b""
            command = ["timeout", PCRE2_TIMEOUT, self.plain / "pcre2test", "-q", path]
            done = subprocess.run(list(map(str, command)), capture_output=True, check=False)
            hangs.extend([path] * (done.returncode == 124))
            return done.returncode, done.stdout

        with ThreadPoolExecutor(cores()) as pool:
            return list(pool.map(result, self.inputs))

    def failures(self) -> set[str] | None:
        if not succeeds("cmake", "--build", self.plain, f"-j{cores()}", "--target", "pcre2test"):
            return None
        results = self.results()
        if (-1, b"") in results:
            return None
        pairs = zip(self.inputs, results, self.expected, strict=True)
        return {path.name for path, result, expected in pairs if result != expected}


class CommonsCsv:
    kinds: tuple[Kind, ...] = JAVA_KINDS

    def __init__(self, work: Path) -> None:
        libraries = (*CSV.libraries, "com.github.spotbugs:spotbugs-annotations:4.9.8")
        suite = replace(CSV, libraries=libraries, left_out=(*CSV.left_out, *CSV.slow_classes))
        self.checkout = Checkout(suite, work)
        self.root = self.checkout.folder
        self.store = work / "csv.db"
        self.files = sorted((self.root / "src" / "main" / "java").rglob("*.java"))
        self.command = [*self.checkout.command(), "--exclude-methodname=.*#testRandom.*"]
        self.store.unlink(missing_ok=True)
        if not self.compiles():
            raise SystemExit("Commons CSV does not compile")
        options = ["--db", str(self.store), "--root=.", "--"]
        run(TESTKIN, "record", *options, *self.command, folder=self.root)

    def compiles(self) -> bool:
        options = ["-encoding", "UTF-8", "-cp", ":".join(self.checkout.path[2:])]
        return succeeds("javac", *options, "-d", "target/classes", *self.files, folder=self.root)

    def failures(self) -> set[str] | None:
        if not self.compiles():
            return None
        options = ["--db", str(self.store), "--timeout", JAVA_TIMEOUT, "--format=tsv"]
        done = subprocess.run([TESTKIN, "run", *options], capture_output=True, check=False)
        rows = [line.split("\t") for line in done.stdout.decode().splitlines()[1:]]
        known = {row["test"] for row in table("tests", "--db", self.store)}
        if not known & {row[0] for row in rows}:
            raise SystemExit(f"no test ran:\n{done.stderr.decode()}")
        return {row[0] for row in rows if row[1] not in ("passed", "skipped")} & known


@dataclass
class Trial:
    failing: set[str]
    selected: list[str]


def try_edit(subject: Subject, edit: Edit) -> Trial | None:
    edit.path.write_bytes(edit.after)
    try:
        failing = subject.failures()
    finally:
        edit.path.write_bytes(edit.before)
    if failing is None:
        return None
    diff = subject.store.with_name("edit.diff")
    diff.write_bytes(edit.diff(subject.root))
    selected = [row["test"] for row in table("impact", "--db", subject.store, "--diff", diff)]
    if failing - set(selected):
        print(f"  MISSED at {edit.path}:{edit.line}:", *sorted(failing - set(selected))[:3])
    return Trial(failing, selected)


def print_trials(label: str, trials: list[Trial], tests: int) -> int:
    """Returns how many failed tests were not listed."""
    missed = sum(len(trial.failing - set(trial.selected)) for trial in trials)
    breaking = [trial for trial in trials if trial.failing]
    first = sum(bool(trial.failing & set(trial.selected[:10])) for trial in breaking)
    print(
        f"  {label:<19} {len(trials):3} edits, {len(breaking):3} break tests ({first} among the "
        f"first ten), {sum(len(trial.failing) for trial in trials):5} failures, {missed} missed; "
        f"{mean(len(trial.selected) for trial in trials) / tests:.0%} selected",
        flush=True,
    )
    return missed


def report_subject(subject: Subject, count: int, seed: int) -> bool:
    tests = len(table("tests", "--db", subject.store))
    print(f"{type(subject).__name__}, {tests} tests")
    everything: list[Trial] = []
    for kind in subject.kinds:
        trials = filter(None, (try_edit(subject, e) for e in edits(subject.files, kind, seed)))
        own = [trial for _, trial in zip(range(count), trials, strict=False)]
        if own:
            print_trials(kind.name, own, tests)
        everything += own
    return verdict("no failed test is missed", print_trials("all", everything, tests) == 0)


def report(options: argparse.Namespace, work: Path) -> bool:
    subjects = ((Pcre2, options.c_edits), (CommonsCsv, options.java_edits))
    return all(
        [report_subject(make(work), count, options.seed) for make, count in subjects if count]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--c-edits", type=int, default=12, help="of each kind")
    parser.add_argument("--java-edits", type=int, default=6, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    sys.exit(launch(parser, report))
