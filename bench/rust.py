#!/usr/bin/env python3
"""Measures a crate of yours: the cost of recording it, its verdicts on the mutants of
cargo-mutants, which must be on the PATH, and the tests that edits reach."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import TESTKIN, cores, launch, measure, rows, run, verdict
from mutant_runs import confined
from scoring import score_flags, score_impact, seeded_edits, time_mutants
from source_edits import RUST_KINDS, Edit

ROUNDS = 3
TEST = ["cargo", "test", "--offline", "--tests"]
MOST_SECONDS = 60
MOST_KILOBYTES = 4 << 20
# The sandbox throws the change away again.
CHANGE_AND_TEST = f"""patch --quiet "$0" "$1" && shift && "$@" --no-run || exit 2
ulimit -v {MOST_KILOBYTES}; timeout {MOST_SECONDS} "$@" --no-fail-fast 2>&1; [ $? != 124 ]"""


def record(crate: Path) -> float:
    (crate / "testkin.db").unlink(missing_ok=True)
    return measure(TESTKIN, "record", f"-j{cores()}", "--", *TEST, folder=crate).seconds


def report_recording(crate: Path) -> bool:
    results = []
    for kind, is_edited in ("with nothing to build", False), ("after an edit", True):
        rounds = []
        for _ in range(ROUNDS):
            if is_edited:
                (crate / "src" / "lib.rs").touch()
            rounds.append((measure(*TEST, folder=crate).seconds, record(crate)))
        plain, ours = map(min, zip(*rounds, strict=True))
        claim = f"{kind}, cargo test takes {plain:.2f} s and a recording {ours:.2f} s"
        results.append(verdict(f"{claim}: {ours / plain:.1f} times (at most 4)", ours <= 4 * plain))
    return all(results)


def failures_after(crate: Path, file: Path, diff: bytes, tests: list[str]) -> set[str] | None:
    """None if it does not compile, hangs or aborts. Namesakes in two programs are left out."""
    with tempfile.NamedTemporaryFile() as own:
        own.write(diff)
        own.flush()
        command = confined(crate, "sh", "-c", CHANGE_AND_TEST, file, own.name, *TEST)
        done = subprocess.run(command, cwd=crate, capture_output=True, text=True, check=False)
    if done.returncode != 0 or "(signal: " in done.stdout:
        return None
    failed = re.findall(r"(?m)^test (\S+) .*FAILED$", done.stdout)
    paths = [own.partition(" ")[2] for own in tests]
    return {tests[paths.index(own)] for own in failed if paths.count(own) == 1}


def passing_tests(crate: Path) -> list[str]:
    return [row["test"] for row in rows(crate, "tests") if row["outcome"] == "passed"]


def find_killers(crate: Path) -> dict[str, set[str]]:
    """They take most of the time, so the folder of --work keeps them."""
    path = crate.with_suffix(".killers")
    if not path.exists():
        mutants = json.loads(run("cargo", "mutants", "--list", "--json", folder=crate))
        tests = passing_tests(crate)
        with ThreadPoolExecutor(cores()) as pool:
            found = pool.map(
                lambda own: failures_after(crate, own["file"], own["diff"].encode(), tests), mutants
            )
            killers = {
                own["name"]: sorted(one or []) for own, one in zip(mutants, found, strict=True)
            }
        path.write_text(json.dumps(killers))
    return {name: set(own) for name, own in json.loads(path.read_text()).items()}


def report_verdicts(crate: Path) -> bool:
    seconds = measure(TESTKIN, "verify", folder=crate).seconds
    keepers = {row["test"]: row["covered_by"] for row in rows(crate, "redundant")}
    total = len(rows(crate, "tests"))
    print(f"        {len(keepers)} of {total} tests are flagged in {seconds:.0f} s")
    return score_flags(crate.name, keepers, find_killers(crate))


def report_impact(crate: Path, count: int) -> bool:
    tests = passing_tests(crate)

    def failures(edit: Edit) -> set[str] | None:
        return failures_after(crate, edit.path, edit.diff(crate), tests)

    chosen = seeded_edits(sorted(crate.glob("src/**/*.rs")), RUST_KINDS, count)
    return score_impact(crate, chosen, failures)


def report_speed(crate: Path) -> bool:
    """Like cargo-mutants, `mutants --since` needs only one test to kill a mutant."""
    with tempfile.TemporaryDirectory(dir=crate.parent) as folder:
        ignored = shutil.ignore_patterns("target", ".git", "testkin.db*")
        copy = Path(shutil.copytree(crate, Path(folder) / "copy", ignore=ignored))
        count, seconds = time_mutants(copy, "src", record)
    script = f"cargo mutants -j{cores()} --shard 0/4 --sharding round-robin -- --tests || true"
    start = time.perf_counter()
    output = run(*confined(crate, "sh", "-c", script), folder=crate)
    theirs, their_seconds = (
        int(re.findall(r"(\d+) mutants tested", output)[0]),
        time.perf_counter() - start,
    )
    ratio = count / seconds / (theirs / their_seconds)
    return verdict(
        f"{count} mutants take {seconds:.1f} s, and {theirs} of cargo-mutants' {their_seconds:.1f} "
        f"s: {ratio:.0f} times as many in a second (10 or more)",
        ratio >= 10,
    )


def report(options: argparse.Namespace, work: Path) -> bool:
    crate = work / options.crate.resolve().name
    if not crate.exists():
        shutil.copytree(options.crate, crate, ignore=shutil.ignore_patterns("target"))
    run("cargo", "test", "--tests", "--no-run", folder=crate)
    parts: dict[str, Callable[[], bool]] = {
        "recording": lambda: report_recording(crate),
        "verdicts": lambda: report_verdicts(crate),
        "impact": lambda: report_impact(crate, options.edits),
        "speed": lambda: report_speed(crate),
    }
    record(crate)
    return all([parts[name]() for name in options.part or parts])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crate", type=Path, help="its folder, which is copied")
    choices = ["recording", "verdicts", "impact", "speed"]
    parser.add_argument("--part", action="append", choices=choices, help="default: all")
    parser.add_argument("--edits", type=int, default=100, help="how many to try")
    sys.exit(launch(parser, report))
