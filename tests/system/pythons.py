"""Small Python projects, recorded with the real interpreters and runners."""

import textwrap

import pytest

from edited import impact_of_edit
from project import ROOT
from runners import use_python

VERSIONS = ["python3.9", "python", "python3.14"]


def interpreter(version):
    path = ROOT / "build-tools" / version / "bin" / "python"
    if not path.exists():
        pytest.skip(f"scripts/install-test-tools has not installed {version}")
    return str(path)


def write(project, application, tests, **others):
    use_python(project)
    project.write("app.py", textwrap.dedent(application))
    project.write("test_app.py", "import app, pytest\n" + textwrap.dedent(tests))
    for name, text in others.items():
        project.write(f"{name}.py", textwrap.dedent(text))


def record(project, *arguments, version="python", options=(), status=0):
    command = [interpreter(version), "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return project.testkin("record", *options, "--", *command, status=status)


def short(name):
    return name.rpartition("::")[2].rpartition(".")[2].removeprefix("test_")


def column(project, name="outcome"):
    return {short(test): value for test, value in project.tests(name).items()}


def functions(project):
    """The functions that each test ran."""
    return {
        short(name): own.symbols() if own.kinds.get("block") else set()
        for name, own in project.profiles().items()
    }


def touched(project, old, new, file="app.py"):
    return set(map(short, impact_of_edit(project, file, old, new)))


def verdicts(project, *options):
    return {short(row["test"]): row for row in project.rows("verify", *options)}
