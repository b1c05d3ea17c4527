#!/usr/bin/env python3
"""Measures the recording of real Go modules, their verdicts, and the tests that edits reach. It
needs a `go` on the PATH."""

import argparse
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from common import TESTKIN, Word, cores, debian_source, launch, measure, rows, run, verdict
from mutant_runs import confined
from scoring import seeded_edits, time_mutants
from source_edits import GO_KINDS, Edit

ROUNDS = 3
# Each is one package.
MODULES = [
    "golang-github-gorilla-mux",
    "golang-github-spf13-pflag",
    "golang-github-mitchellh-mapstructure",
]
GREMLINS = "github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0"
TEST = ["go", "test", "-count=1", "./..."]
# It prints the numbers of the tests that fail alone, and gives up if many of them hang.
RUN_EACH = """number=0 hangs=0
for pattern; do
    timeout 2 "$0" -test.run="$pattern" > /dev/null 2>&1
    status=$?
    [ $status = 0 ] || echo $number
    [ $status != 124 ] || [ $((hangs += 1)) -lt 4 ] || exit 1
    number=$((number + 1))
done"""


def record(module: Path) -> float:
    (module / "testkin.db").unlink(missing_ok=True)
    return measure(TESTKIN, "record", f"-j{cores()}", "--", *TEST, folder=module).seconds


def pattern_of(test: str) -> str:
    levels = test.partition(":")[2].split("/")
    return "/".join("^" + re.sub(r"([][\\.+*?()|{}^$])", r"\\\1", own) + "$" for own in levels)


@dataclass
class Trial:
    edit: Edit
    failed: set[str]


def try_edit(module: Path, edit: Edit, tests: list[str]) -> Trial | None:
    """None if it does not compile, or makes many tests hang."""
    with tempfile.TemporaryDirectory(dir=module.parent) as name:
        copy, overlay, program = (Path(name) / own for own in ("copy.go", "overlay", "test"))
        copy.write_bytes(edit.after)
        overlay.write_text(json.dumps({"Replace": {str(edit.path): str(copy)}}))
        build: list[Word] = ["go", "test", "-c", f"-overlay={overlay}", "-o", program]
        if subprocess.run(build, cwd=module, capture_output=True, check=False).returncode != 0:
            return None
        command = confined(module, "sh", "-c", RUN_EACH, program, *map(pattern_of, tests))
        done = subprocess.run(command, cwd=module, capture_output=True, text=True, check=False)
    failed = {tests[int(own)] for own in done.stdout.split()}
    return Trial(edit, failed) if done.returncode == 0 else None


def try_edits(module: Path, count: int, tests: list[str]) -> list[Trial]:
    sources = [own for own in sorted(module.glob("*.go")) if not own.name.endswith("_test.go")]
    chosen = seeded_edits(sources, GO_KINDS, count)
    first = chosen[0]
    control = try_edit(module, Edit(first.kind, first.path, first.before, first.before, 1), tests)
    if not control or control.failed:
        raise SystemExit(f"{module.name} does not pass without an edit: {control}")
    with ThreadPoolExecutor(cores()) as pool:
        return list(filter(None, pool.map(lambda own: try_edit(module, own, tests), chosen)))


def trials(module: Path, count: int) -> list[Trial]:
    """They take most of the time, so the folder of --work keeps them."""
    tests = [row["test"] for row in rows(module, "tests") if row["outcome"] == "passed"]
    path = module.parent / f"{module.name}-{count}-{zlib.crc32(repr(tests).encode())}.trials"
    if not path.exists():
        path.write_bytes(pickle.dumps(try_edits(module, count, tests)))
    return list(pickle.loads(path.read_bytes()))


def place_of(edit: Edit) -> str:
    return f"\n        {edit.path.name}:{edit.line} ({edit.kind.name})"


def report_recording(module: Path) -> bool:
    rounds = [
        [
            measure(*TEST, folder=module).seconds,
            measure(*TEST, "-cover", folder=module).seconds,
            record(module),
        ]
        for _ in range(ROUNDS)
    ]
    plain, peer, ours = map(min, zip(*rounds, strict=True))
    print(f"        {module.name}: go test takes {plain:.2f} s, -cover {peer:.2f}, ours {ours:.2f}")
    return True


def report_verdicts(module: Path, count: int) -> bool:
    seconds = measure(TESTKIN, "verify", folder=module).seconds
    keepers = {row["test"]: row["covered_by"] for row in rows(module, "redundant")}
    total = len(rows(module, "tests"))
    killed = [own for own in trials(module, count) if own.failed]
    wrong = {
        test: own.edit
        for own in killed
        for test in own.failed & keepers.keys()
        if keepers[test] not in own.failed
    }
    lost = [own.edit for own in killed if own.failed <= keepers.keys()]
    flags = f"{len(keepers)} of {total} tests are flagged in {seconds:.0f} s (10% or more)"
    errors = "".join(f"{place_of(edit)} {test}" for test, edit in wrong.items())
    return all(
        [
            verdict(f"{module.name}: {flags}", len(keepers) >= 0.1 * total),
            verdict(
                f"{len(wrong)} are false positives (at most 5%){errors}",
                len(wrong) <= 0.05 * len(keepers),
            ),
            verdict(
                f"{len(lost)} of {len(killed)} killed mutants are lost (one in a thousand)"
                + "".join(map(place_of, lost)),
                len(killed) > 0 and len(lost) <= len(killed) / 1000,
            ),
        ]
    )


def selected_for(module: Path, edit: Edit) -> set[str]:
    diff = module.parent / "edit.diff"
    diff.write_bytes(edit.diff(module))
    return {row["test"] for row in rows(module, "impact", "--diff", diff)}


def report_impact(module: Path, count: int) -> bool:
    found = [(own, selected_for(module, own.edit)) for own in trials(module, count)]
    missed = [own.edit for own, selected in found if own.failed - selected]
    share = sum(len(selected) for _, selected in found) / len(found) / len(rows(module, "tests"))
    return verdict(
        f"{module.name}: of {len(found)} edits {sum(bool(own.failed) for own, _ in found)} break a "
        f"test, and {len(missed)} one that is not selected (none); {share:.0%} are selected on "
        "average" + "".join(map(place_of, missed)),
        not missed,
    )


def time_gremlins(module: Path) -> tuple[int, float]:
    """The mutants that it ran, and its seconds."""
    program = module.parent / "gremlins"
    run("env", f"GOBIN={module.parent}", "go", "install", GREMLINS)
    unleash: list[Word] = [program, "unleash", f"--workers={cores()}", "--timeout-coefficient=20"]
    start = time.perf_counter()
    output = run(*confined(module.parent, *unleash), folder=module)
    ran = re.findall(r"(?m)^\s*(?:KILLED|LIVED|TIMED OUT) ", output)
    return len(ran), time.perf_counter() - start


def report_speed(module: Path) -> bool:
    """Like Gremlins, `mutants --since` stops at the first test that kills a mutant."""
    with tempfile.TemporaryDirectory(dir=module.parent) as folder:
        copy = Path(shutil.copytree(module, Path(folder) / "copy"))
        count, seconds = time_mutants(copy, "*.go", record)
    theirs, their_seconds = time_gremlins(module)
    ratio = count / seconds / (theirs / their_seconds)
    return verdict(
        f"{module.name}: {count} mutants take {seconds:.1f} s, and the {theirs} of Gremlins "
        f"{their_seconds:.1f} s: {ratio:.1f} times as many in a second (10 or more)",
        ratio >= 10,
    )


def report(options: argparse.Namespace, work: Path) -> bool:
    # Old modules have findings of a newer `go vet`.
    os.environ["GOFLAGS"] = "-vet=off"
    modules = [debian_source(name, work) for name in options.module or MODULES]
    parts: dict[str, Callable[[Path], bool]] = {
        "recording": report_recording,
        "verdicts": lambda own: report_verdicts(own, options.edits),
        "impact": lambda own: report_impact(own, options.edits),
        "speed": report_speed,
    }
    for module in modules:
        record(module)
    return all([parts[name](own) for own in modules for name in options.part or parts])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    choices = ["recording", "verdicts", "impact", "speed"]
    parser.add_argument("--part", action="append", choices=choices, help="default: all")
    parser.add_argument("--module", action="append", help="a source package of Debian's")
    parser.add_argument("--edits", type=int, default=500, help="how many to try in each module")
    sys.exit(launch(parser, report))
