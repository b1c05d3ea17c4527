#!/usr/bin/env python3
"""Times `import` on large generated reports, and reduces real pytest suites in three commands."""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from statistics import median

import generated_coverage
from common import ROOT, TESTKIN, Word, launch, measure, run, table, verdict

ROUNDS = 3
# By their releases on PyPI: the package, and what pytest is given. Left out are tests that need
# other packages, and those whose random input covers something else on each run.
PROJECTS = {
    "pygments==2.19.2": ("pygments", ["tests", "--ignore=tests/contrast", "-k", "not random"]),
}


def time_import(kind: str, tests: int, work: Path) -> tuple[float, float, float]:
    """The size in MB, the speed in MB/s, and the memory in MB."""
    folder = work / "reports"
    shutil.rmtree(folder, ignore_errors=True)
    generated_coverage.write(kind, folder, tests)
    size = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    runs = []
    for _ in range(ROUNDS):
        (work / "testkin.db").unlink(missing_ok=True)
        runs.append(measure(TESTKIN, "import", kind, folder, folder=work))
    seconds = median(each.seconds for each in runs)
    return size, size / seconds, max(each.megabytes for each in runs)


def time_peer(kind: str, work: Path) -> str:
    """What a usual reader makes of one of the files; it stores nothing."""
    peers: dict[str, list[Word]] = {
        "lcov": ["lcov", "--summary"],
        "go": ["awk", "$3 > 0 { hits[$1] += $3 }"],
        "jacoco": [
            sys.executable,
            "-c",
            "import sys, xml.etree.ElementTree as E; E.parse(sys.argv[1])",
        ],
        "llvm-cov": [sys.executable, "-c", "import sys, json; json.load(open(sys.argv[1]))"],
    }
    sample = work / "sample"
    shutil.rmtree(sample, ignore_errors=True)
    generated_coverage.write(kind, sample, 1, files=20 * generated_coverage.FILES)
    (path,) = sample.iterdir()
    speed = path.stat().st_size / 1e6 / measure(*peers[kind], path, folder=work).seconds
    return f"{Path(peers[kind][0]).name} reads {speed:.0f} MB/s"


def report_speed(kind: str, work: Path) -> bool:
    small, _, small_memory = time_import(kind, 100, work)
    size, speed, memory = time_import(kind, 1000, work)
    return verdict(
        f"{kind}: {size:.0f} MB at {speed:.0f} MB/s (50 or more; {time_peer(kind, work)}), in "
        f"{memory:.0f} MB of memory against {small_memory:.0f} MB for {small:.0f} MB",
        speed >= 50 and memory < 1.25 * small_memory,
    )


def fetch(requirement: str, work: Path) -> Path:
    folder = work / requirement
    if not folder.exists():
        run(
            "pip",
            "download",
            "--no-deps",
            "--no-binary",
            requirement.split("=")[0],
            "-d",
            folder,
            requirement,
        )
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            archive.extractall(folder)
    return next(path for path in folder.iterdir() if path.is_dir())


def cover(project: Path, package: str, *arguments: str) -> tuple[set[str], float, int]:
    """The lines and branches that coverage.py sees in a run, its time, and how many passed."""
    coverage = ["coverage", "run", "--branch", f"--source={package}", "-m"]
    run(*coverage, "pytest", "-q", *arguments, folder=project)
    report = json.loads(run("coverage", "json", "-o", "-", folder=project))
    covered = {
        f"{name} {item}"
        for name, file in report["files"].items()
        for item in (*file["executed_lines"], *file["executed_branches"])
    }
    summary = run("python", "-m", "pytest", "-q", *arguments, folder=project).splitlines()[-1]
    passed, seconds = re.findall(r"(\d+) passed.* in ([\d.]+)s", summary)[0]
    return covered, float(seconds), int(passed)


def report_reduction(requirement: str, work: Path) -> bool:
    package, arguments = PROJECTS[requirement]
    project = fetch(requirement, work)
    (project / "testkin.db").unlink(missing_ok=True)
    recording = measure(
        TESTKIN, "record", "--", "python", "-m", "pytest", *arguments, folder=project
    )
    select: list[Word] = [TESTKIN, "select", "--adequate", "--for", "pytest"]
    done = subprocess.run(select, cwd=project, capture_output=True, text=True, check=True)
    (project / "FILE").write_text(done.stdout)
    told = shlex.split(done.stderr.rpartition("run: python -m pytest")[2])
    before, whole_seconds, whole_count = cover(project, package, *arguments)
    after, seconds, count = cover(project, package, *told)
    stored = len(table("tests", "--db", project / "testkin.db"))
    return verdict(
        f"{requirement}: {stored} tests recorded in {recording.seconds:.0f} s; {count} of the "
        f"{whole_count} that pass, in {seconds:.1f} s of {whole_seconds:.1f} s, keep "
        f"{len(before & after)} of {len(before)} lines and branches {sorted(before - after)[:5]}",
        before <= after,
    )


def report(options: argparse.Namespace, work: Path) -> bool:
    run(ROOT / "scripts" / "install-test-tools")
    os.environ["PATH"] = f"{ROOT / 'build-tools' / 'python' / 'bin'}:{os.environ['PATH']}"
    kinds = generated_coverage.WRITERS if options.only != "projects" else {}
    projects = PROJECTS if options.only != "speed" else {}
    verdicts = [report_speed(kind, work) for kind in kinds]
    return all([*verdicts, *(report_reduction(each, work) for each in projects)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("speed", "projects"))
    sys.exit(launch(parser, report))
