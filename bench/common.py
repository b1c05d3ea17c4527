"""What the benchmarks share: finding testkin, running and timing commands, Debian's sources."""

import argparse
import csv
import json
import os
import platform
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TESTKIN = ROOT / "build" / "testkin"
MUTANTS = ROOT.parent / "shared" / "data" / "mutants"
FAULTS = MUTANTS.parent / "faults"

Word = str | Path


@dataclass
class Measurement:
    seconds: float
    megabytes: float


def run(*command: Word, folder: Path | None = None) -> str:
    """The command's output. Its complaints are shown only if it fails."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-4000:]}")
    return done.stdout


def table(*arguments: Word) -> list[dict[str, str]]:
    """The rows that a testkin command prints."""
    lines = run(TESTKIN, *arguments, "--format", "tsv").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def rows(folder: Path, *arguments: Word) -> list[dict[str, str]]:
    """The same within a folder, and with no text escaped."""
    return list(json.loads(run(TESTKIN, *arguments, "--format=json", folder=folder)))


def measure(*command: Word, folder: Path) -> Measurement:
    """Wall time and peak memory. GNU time keeps this process's own memory out of the figure."""
    report = folder / "memory.txt"
    start = time.perf_counter()
    run("/usr/bin/time", "--format=%M", f"--output={report}", *command, folder=folder)
    return Measurement(time.perf_counter() - start, int(report.read_text()) / 1024)


def debian_source(package: str, work: Path) -> Path:
    """Unpacks a source package under `work`, through package lists that are private to it."""
    if not list(work.glob(f"{package}-*/debian")):
        (work / "apt" / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        targets = run(
            "apt-get",
            "indextargets",
            "--format",
            "$(ORIGIN) deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)",
            "Identifier: Packages",
            # The release itself, which unlike its updates stays as it is.
            f"Release: {platform.freedesktop_os_release()['VERSION_CODENAME']}",
        )
        lines = {
            line.split(" ", 1)[1]
            for line in targets.splitlines()
            if line.startswith(("Debian ", "Ubuntu "))
        }
        (work / "apt" / "sources.list").write_text("\n".join(sorted(lines)) + "\n")
        private = [
            f"-oDir::Etc::SourceList={work}/apt/sources.list",
            "-oDir::Etc::SourceParts=/nonexistent",
            f"-oDir::State::Lists={work}/apt/lists",
            f"-oDir::Cache={work}/apt",
        ]
        run("apt-get", *private, "update")
        run("apt-get", *private, "source", package, folder=work)
    return next(work.glob(f"{package}-*/debian")).parent


def cores() -> int:
    return len(os.sched_getaffinity(0))


def load(profiles: Path, store: Path) -> Path:
    """Imports a profile table into a fresh store."""
    store.unlink(missing_ok=True)
    run(TESTKIN, "import", "--db", store, "profiles", profiles)
    return store


def record(tests: Path, store: Path, *options: Word) -> float:
    """Records a list of tests into a fresh store, and returns the seconds that took."""
    store.unlink(missing_ok=True)
    command: list[Word] = [TESTKIN, "record", "--db", store, "--each", tests, f"-j{cores()}"]
    return measure(*command, *options, folder=store.parent).seconds


def verdict(claim: str, holds: bool) -> bool:
    print(f"{'met   ' if holds else 'MISSED'}  {claim}")
    return holds


def launch(
    parser: argparse.ArgumentParser, report: Callable[[argparse.Namespace, Path], bool]
) -> int:
    """Builds testkin and runs a benchmark in a folder of its own. Returns the exit status."""
    parser.add_argument("--work", type=Path, help="keep the files in this folder")
    options = parser.parse_args()
    subprocess.run([ROOT / "scripts" / "install-packages", "build", "bench"], check=True)
    run(ROOT / "scripts" / "build")
    with tempfile.TemporaryDirectory() as temporary:
        work = (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        os.environ["TESTKIN_SETTINGS"] = os.devnull
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        return 0 if report(options, work) else 1
