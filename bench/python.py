#!/usr/bin/env python3
"""Measures the recording of real Python suites, their verdicts, and the tests that edits reach."""

import argparse
import ast
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

import python_suites
from common import TESTKIN, Word, cores, launch, measure, rows, run, verdict
from mutant_runs import confined
from python_suites import Suite
from source_edits import PYTHON_KINDS, Edit, edits

SEED = 1
ROUNDS = 3
# mutmut renames modules, which these tests notice without any mutant.
MUTMUT = """
[tool.mutmut]
paths_to_mutate = ["src/marshmallow"]
pytest_add_cli_args = ["--ignore=tests/test_registry.py", "-k", "not test_class_registry_returns"]
"""


def names(suite: Suite, *arguments: Word) -> set[str]:
    return {row["test"] for row in rows(suite.folder, *arguments)}


def lost_bugs(suite: Suite, kept: set[str]) -> list[str]:
    return sorted(bug for bug, tests in suite.past_bugs().items() if not tests & kept)


def report_recording(suite: Suite) -> bool:
    store = suite.folder.parent / "timed.db"
    commands: list[list[Word]] = [
        suite.pytest(),
        [TESTKIN, "record", "--db", store, "--", *suite.pytest()],
        suite.pytest(f"--cov={suite.name}", "--cov-branch", "--cov-context=test", "--cov-report="),
    ]
    rounds = []
    for _ in range(ROUNDS):
        store.unlink(missing_ok=True)
        rounds.append([measure(*own, folder=suite.folder).seconds for own in commands])
    plain, ours, peer = (min(own[index] for own in rounds) for index in range(len(commands)))
    return verdict(
        f"{suite.name}: pytest takes {plain:.1f} s, recording {ours / plain:.2f} times that (at "
        f"most 2.5), and pytest-cov with contexts {peer / plain:.2f} times",
        ours <= 2.5 * plain,
    )


def megabytes_below(process: int) -> float:
    """Shared pages count once."""
    total = 0.0
    with suppress(OSError):
        found = re.search(r"Pss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text())
        total = int(found[1]) / 1024 if found else 0
        for path in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(megabytes_below(int(own)) for own in path.read_text().split())
    return total


def time_tree(command: list[Word], folder: Path) -> tuple[float, float]:
    """Its seconds, and the most megabytes that all its processes held at any whole second."""
    start, peak = time.perf_counter(), 0.0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        while process.returncode is None:
            peak = max(peak, megabytes_below(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    if process.returncode != 0:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, peak


def report_speed(suite: Suite) -> bool:
    store = suite.folder.parent / "timed.db"
    store.unlink(missing_ok=True)
    run(TESTKIN, "record", "--db", store, "--", *suite.pytest(), folder=suite.folder)
    seconds, megabytes = time_tree([TESTKIN, "verify", "--db", store], suite.folder)
    with tempfile.TemporaryDirectory(dir=suite.folder.parent) as folder:
        copy = shutil.copytree(suite.folder, Path(folder) / "copy")
        with open(copy / "pyproject.toml", "a") as settings:
            settings.write(MUTMUT)
        mutmut = confined(copy, suite.programs / "mutmut", "run", f"--max-children={cores()}")
        peer, _ = time_tree(mutmut, copy)
    return verdict(
        f"{suite.name}: verify takes {seconds:.0f} s and {megabytes:.0f} MB (under 1,024), which "
        f"is {seconds / peer:.2f} of the {peer:.0f} s of `mutmut run` (at most a quarter)",
        seconds <= peer / 4 and megabytes < 1024,
    )


def report_verdicts(suites: list[Suite]) -> bool:
    results, lost = [], []
    for suite in suites:
        run(TESTKIN, "verify", folder=suite.folder)
        tests, flagged = names(suite, "tests"), names(suite, "redundant")
        lost += lost_bugs(suite, tests - flagged)
        claim = f"{suite.name}: {len(flagged)} of {len(tests)} tests are flagged (15% or more)"
        results.append(verdict(claim, len(flagged) >= 0.15 * len(tests)))
    count = sum(len(suite.past_bugs()) for suite in suites)
    claim = f"deleting them loses {len(lost)} of {count} past bugs (at most 1): {' '.join(lost)}"
    return verdict(claim, count > 0 and len(lost) <= 1) and all(results)


def report_selection(suites: list[Suite]) -> bool:
    lost = []
    for suite in suites:
        run(TESTKIN, "verify", "--all", folder=suite.folder)
        kept = names(suite, "select", "--adequate")
        lost += lost_bugs(suite, kept)
        print(
            f"        {suite.name}: after verify --all, select --adequate keeps {len(kept)} tests"
        )
    count = sum(len(suite.past_bugs()) for suite in suites)
    claim = f"they lose {len(lost)} of {count} past bugs (at most 10): {' '.join(lost)}"
    return verdict(claim, count > 0 and len(lost) <= 10)


def is_python(edit: Edit) -> bool:
    try:
        return ast.dump(ast.parse(edit.after)) != ast.dump(ast.parse(edit.before))
    except SyntaxError:
        return False


def try_edit(suite: Suite, edit: Edit, tests: set[str]) -> tuple[set[str], set[str] | None]:
    """The tests that are selected, and those that fail, unless all are selected."""
    diff = suite.folder.parent / f"edit-{threading.get_ident()}.diff"
    diff.write_bytes(edit.diff(suite.folder))
    selected = names(suite, "impact", "--diff", diff)
    if selected == tests:
        return selected, None
    diff.write_bytes(edit.after)
    script = 'cp "$0" "$1" && shift && ulimit -v 2000000 && exec timeout 60 "$@"'
    pytest = suite.pytest("--tb=no", "-rp", "--continue-on-collection-errors")
    command = confined(suite.folder, "sh", "-c", script, diff, edit.path, *pytest)
    done = subprocess.run(command, cwd=suite.folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        return selected, None
    passed = set(re.findall(r"(?m)^PASSED (.*)", done.stdout))
    # Some ids hold the clock.
    return selected, {own for own in tests - passed if not re.search(r"\d\d:\d\d:\d\d", own)}


def seeded_edits(suite: Suite, count: int) -> Iterator[Edit]:
    for kind in PYTHON_KINDS:
        yield from islice(filter(is_python, edits(suite.sources, kind, SEED)), count)


def report_impact(suite: Suite, count: int) -> bool:
    tests = names(suite, "tests")
    chosen = list(seeded_edits(suite, count))
    with ThreadPoolExecutor(cores()) as pool:
        results = list(pool.map(lambda edit: try_edit(suite, edit, tests), chosen))
    missed = [
        f"{edit.path.name}:{edit.line} ({edit.kind.name}) {min(failed - selected)}"
        for edit, (selected, failed) in zip(chosen, results, strict=True)
        if failed and failed - selected
    ]
    share = sum(len(selected) for selected, _ in results) / len(results) / len(tests)
    return verdict(
        f"{suite.name}: of {len(chosen)} edits {sum(own == tests for own, _ in results)} select "
        f"all tests; of the others {sum(bool(failed) for _, failed in results)} break a test, and "
        f"{len(missed)} one that is not selected (none); {share:.0%} are selected on average"
        + "".join(f"\n        {own}" for own in missed),
        not missed,
    )


def report(options: argparse.Namespace, work: Path) -> bool:
    suites = [python_suites.install(name, work) for name in python_suites.RELEASES]
    for suite in suites:
        run(TESTKIN, "record", "--", *suite.pytest(), folder=suite.folder)
    parts: dict[str, Callable[[], bool]] = {
        "recording": lambda: all([report_recording(own) for own in suites]),
        "speed": lambda: report_speed(suites[0]),
        "verdicts": lambda: report_verdicts(suites),
        "impact": lambda: all([report_impact(own, options.edits) for own in suites]),
        "selection": lambda: report_selection(suites),
    }
    return all([parts[name]() for name in options.part or parts])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    choices = ["recording", "speed", "verdicts", "impact", "selection"]
    parser.add_argument("--part", action="append", choices=choices, help="default: all")
    parser.add_argument("--edits", type=int, default=8, help="how many of each kind")
    sys.exit(launch(parser, report))
