#!/usr/bin/env python3
"""Replays the last commits of a git project, each from a recording of its parent, and gives the
median share of the tests that `impact` selects."""

import argparse
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

from common import TESTKIN, Word, launch, rows, run, verdict

DOCUMENTS = ("*.md", "*.rst", "doc", "docs", ".github", "CHANGES", "LICENSE")


def record(options: argparse.Namespace, clone: Path, store: Path) -> None:
    """The commit's own failing tests are recorded like any others."""
    store.unlink(missing_ok=True)
    run("sh", "-c", options.build.replace("{}", str(TESTKIN)), folder=clone)
    command: list[Word] = [TESTKIN, "record", "--db", store, *shlex.split(options.record)]
    done = subprocess.run(command, cwd=clone, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stderr[-4000:])


def replay(options: argparse.Namespace, clone: Path, commit: str) -> tuple[float, bool]:
    """The share that is selected, and whether anything but documents has changed."""
    store = clone.with_name("parent.db")
    run("git", "checkout", "--quiet", f"{commit}~", folder=clone)
    record(options, clone, store)
    count = len(rows(clone, "tests", "--db", store))
    run("git", "checkout", "--quiet", commit, folder=clone)
    ignored = [f"--ignore={glob}" for glob in DOCUMENTS]
    impact = ("impact", f"--db={store}", f"--since={commit}~", *ignored)
    share = len(rows(clone, *impact)) / count
    changes = rows(clone, *impact, "--changes")
    widest = max(changes, key=lambda change: int(change["touched"]), default=None)
    cause = f"{widest['file']}: {widest['reason']}" if widest else "no code has changed"
    print(f"{commit[:8]}  {share:6.1%} of {count}  {cause}", flush=True)
    return share, bool(changes)


def report(options: argparse.Namespace, work: Path) -> bool:
    clone = work / "clone"
    run("git", "clone", "--quiet", options.repository, clone)
    commits = run("git", "rev-list", "--first-parent", f"-{options.commits}", "HEAD", folder=clone)
    results = [replay(options, clone, commit) for commit in reversed(commits.split())]
    of_code = [share for share, has_changes in results if has_changes]
    median = statistics.median(share for share, _ in results)
    print(f"{len(of_code)} commits change code, with a median of {statistics.median(of_code):.1%}")
    print(f"{of_code.count(1)} commits select all tests")
    return verdict(f"the median commit selects {median:.1%} (under 25%)", median < 0.25)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("--build", default=":", help="a shell command, with {} for testkin")
    parser.add_argument("--record", required=True, help="the arguments of testkin record")
    parser.add_argument("--commits", type=int, default=30)
    sys.exit(launch(parser, report))
