#!/usr/bin/env python3
"""Measures a project of yours that uses Vitest or Jest: the cost of recording it, its verdicts
against StrykerJS's full matrix, and the tests that edits reach. Install its packages first."""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common import TESTKIN, cores, launch, measure, rows, run, verdict
from mutant_runs import confined
from scoring import score_flags, score_impact, seeded_edits
from source_edits import JAVASCRIPT_KINDS, Edit

ROUNDS = 3
STRYKER = "9.6.1"
MOST_SECONDS = 120


@dataclass
class Project:
    folder: Path
    runner: str
    options: list[str]
    sources: list[Path]

    @property
    def command(self) -> list[str]:
        return ["npx", self.runner, *["run"] * (self.runner == "vitest"), *self.options]

    def record(self) -> float:
        (self.folder / "testkin.db").unlink(missing_ok=True)
        return measure(TESTKIN, "record", "--", *self.command, folder=self.folder).seconds


def report_recording(project: Project) -> bool:
    rounds = [
        (measure(*project.command, folder=project.folder).seconds, project.record())
        for _ in range(ROUNDS)
    ]
    plain, ours = map(min, zip(*rounds, strict=True))
    return verdict(
        f"{project.folder.name}: a plain run takes {plain:.2f} s, and a recording {ours:.2f} s: "
        f"{ours / plain:.2f} times as long (at most 2)",
        ours <= 2 * plain,
    )


def run_stryker(project: Project) -> Any:
    """Its report, with its seconds. That takes long, so the folder of --work keeps it."""
    path = project.folder.with_suffix(".stryker")
    if not path.exists():
        plugin = f"@stryker-mutator/{project.runner}-runner"
        packages = [f"@stryker-mutator/core@{STRYKER}", f"{plugin}@{STRYKER}"]
        options = ["--no-save", "--ignore-scripts", "--legacy-peer-deps"]
        run("npm", "install", *options, *packages, folder=project.folder)
        settings = {
            "testRunner": project.runner,
            "plugins": [plugin],
            "mutate": [str(own.relative_to(project.folder)) for own in project.sources],
            "disableBail": True,
            "concurrency": cores(),
            "reporters": ["json"],
            "jsonReporter": {"fileName": "stryker.json"},
            "ignorePatterns": ["testkin.db*"],
        }
        if "--config" in project.options:
            file = project.options[project.options.index("--config") + 1]
            settings[project.runner] = {"configFile": file}
        (project.folder / "stryker.conf.json").write_text(json.dumps(settings))
        start = time.perf_counter()
        script = "npx stryker run >&2 && cat stryker.json"
        report = run(*confined(project.folder, "sh", "-c", script), folder=project.folder)
        path.write_text(json.dumps({**json.loads(report), "seconds": time.perf_counter() - start}))
    return json.loads(path.read_text())


def plain_name(name: str) -> str:
    """As the runners' own reports have it, in which tests of one title are one."""
    return re.sub(r" \[\d+\]$", "", name).replace(" > ", " ").replace("\\u0020", " ").strip()


def report_verdicts(project: Project) -> bool:
    report = run_stryker(project)
    project.record()
    seconds = measure(TESTKIN, "verify", folder=project.folder).seconds
    counts = Counter(plain_name(row["test"]) for row in rows(project.folder, "tests"))
    names = {
        test["id"]: f"{file} {test['name']}".strip()
        for file, own in report["testFiles"].items()
        for test in own["tests"]
    }
    flags = rows(project.folder, "redundant")
    pairs = [(plain_name(row["test"]), plain_name(row["covered_by"])) for row in flags]
    known = set(names.values())
    keepers = {test: own for test, own in pairs if counts[test] == 1 and {test, own} <= known}
    killers = {
        f"{file}:{own['location']['start']['line']} {own['mutatorName']} #{own['id']} "
        f"{own['replacement'][:60]!r}": {names[test] for test in own.get("killedBy", [])}
        for file, mutants in report["files"].items()
        for own in mutants["mutants"]
    }
    return all(
        [
            verdict(
                f"{project.folder.name}: {len(flags)} of {counts.total()} tests are flagged in "
                f"{seconds:.0f} s, and Stryker takes {report['seconds']:.0f} s (longer)",
                seconds < report["seconds"],
            ),
            score_flags(project.folder.name, keepers, killers),
        ]
    )


def failures_after(project: Project, edit: Edit, tests: list[str]) -> set[str] | None:
    """The sandbox throws the edit away again."""
    report = ["--json"] if project.runner == "jest" else ["--reporter=json"]
    with tempfile.NamedTemporaryFile() as text:
        text.write(edit.after)
        text.flush()
        script = f'cp "$0" "$1" && shift && timeout {MOST_SECONDS} "$@" >&2; cat report.json'
        words = [*project.command, *report, "--outputFile=report.json"]
        command = confined(project.folder, "sh", "-c", script, text.name, edit.path, *words)
        done = subprocess.run(command, cwd=project.folder, capture_output=True, check=False)
    if not done.stdout:
        return None
    failed = {
        f"{Path(file['name']).relative_to(project.folder)} "
        + " ".join([*test["ancestorTitles"], test["title"]]).strip()
        for file in json.loads(done.stdout)["testResults"]
        for test in file["assertionResults"]
        if test["status"] == "failed"
    }
    counts = Counter(map(plain_name, tests))
    return {own for own in tests if plain_name(own) in failed and counts[plain_name(own)] == 1}


def report_impact(project: Project, count: int) -> bool:
    tests = [row["test"] for row in rows(project.folder, "tests") if row["outcome"] == "passed"]
    chosen = seeded_edits(project.sources, JAVASCRIPT_KINDS, count)
    return score_impact(project.folder, chosen, lambda own: failures_after(project, own, tests))


def report(options: argparse.Namespace, work: Path) -> bool:
    folder = work / options.project.resolve().name.replace(".", "-")
    if not folder.exists():
        shutil.copytree(options.project, folder, symlinks=True)
    sources = sorted(own for own in folder.glob(options.sources) if ".test." not in own.name)
    project = Project(folder, options.runner, shlex.split(options.options), sources)
    parts: dict[str, Callable[[], bool]] = {
        "recording": lambda: report_recording(project),
        "verdicts": lambda: report_verdicts(project),
        "impact": lambda: report_impact(project, options.edits),
    }
    project.record()
    return all([parts[name]() for name in options.part or parts])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", choices=["vitest", "jest"])
    parser.add_argument("project", type=Path, help="its folder, which is copied")
    parser.add_argument("--options", default="", help="for the runner")
    parser.add_argument("--sources", default="src/**/*.[jt]s", help="a glob for what to change")
    choices = ["recording", "verdicts", "impact"]
    parser.add_argument("--part", action="append", choices=choices, help="default: all")
    parser.add_argument("--edits", type=int, default=100, help="how many to try")
    sys.exit(launch(parser, report))
