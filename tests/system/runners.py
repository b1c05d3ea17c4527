"""Real runners, and selections that are run as testkin says."""

import re
import shutil
from pathlib import Path

import pytest

from project import ROOT

ODD = ["a b", "[x]", "a|b", "-c-", 'it\'s "so"', "größe", "a::b", "a/b", "$(ls)", "*"]
LONGEST_ARGUMENT = 131_071


def use_python(project):
    folder = ROOT / "build-tools" / "python" / "bin"
    if not folder.exists():
        pytest.skip("scripts/install-test-tools has not installed pytest")
    project.environment["PATH"] = f"{folder}:{project.environment['PATH']}"
    project.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    project.environment.pop("PYTEST_CURRENT_TEST", None)


def use_go(project, tool=None):
    """`tool` names a folder of build-tools."""
    installed = shutil.which("go", path=ROOT / "build-tools" / (tool or "go") / "bin")
    program = installed if tool else shutil.which("go") or installed
    if not program:
        pytest.skip(f"scripts/install-test-tools has not installed {tool or 'Go'}")
    project.environment.pop("GOROOT", None)
    project.environment["GOCACHE"] = str(ROOT / "build-tools" / "go-cache")
    project.environment["PATH"] = f"{Path(program).parent}:{project.environment['PATH']}"


def use_rust(project):
    folders = [ROOT / "build-tools" / own / "bin" for own in ("nextest", "rust")]
    project.environment["PATH"] += "".join(f":{own}" for own in folders)
    if not shutil.which("cargo", path=project.environment["PATH"]):
        pytest.skip("scripts/install-test-tools has not installed Rust")
    project.environment.pop("CARGO_TARGET_DIR", None)


def new_cxx_tools():
    folder = ROOT / "build-tools" / "cxx-new"
    if not folder.exists():
        pytest.skip("scripts/install-test-tools has not installed the current C++ tools")
    return folder


def use_new_tool(project, name):
    """Only that one: the others would hide the system's."""
    script = f'#!/bin/sh\nexec {new_cxx_tools()}/bin/{name} "$@"\n'
    project.write(f"tools/{name}", script).chmod(0o755)
    project.environment["PATH"] = f"{project.folder}/tools:{project.environment['PATH']}"


def take_log(project):
    """What the tests have written into the file `ran` since the last call."""
    log = project.folder / "ran"
    lines = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return sorted(lines)


def chosen(project, *arguments):
    return [row["test"] for row in project.rows(*arguments)]


def run_for(project, runner, *arguments, extra="", status=0):
    """Writes FILE, and runs the command that testkin tells. Returns its notes and that run."""
    done = project.testkin(*arguments, "--for", runner)
    project.write("FILE", done.stdout)
    command = re.search(r"with the output in FILE, run: (.*)\n\Z", done.stderr)[1]
    return done.stderr, project.run("sh", "-c", f"{command} {extra}", status=status)


def is_too_long_for_an_argument(project):
    return (project.folder / "FILE").stat().st_size > LONGEST_ARGUMENT


def lines_run(project, test):
    """The source lines of a test's blocks."""
    rows = project.sql("SELECT name, file, line FROM site JOIN place ON place.site = site.id")
    blocks = project.blocks(test)
    return {(file, line) for name, file, line in rows if name in blocks}
