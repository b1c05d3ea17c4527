"""`doctor` tries each feature, and names the remedy."""

import shutil
from pathlib import Path

from project import TESTKIN


def states(project, program=TESTKIN):
    lines = project.run(program, "doctor", "--format=tsv").stdout.splitlines()[1:]
    return {name: rest for name, *rest in (line.split("\t") for line in lines)}


def test_what_the_tests_need_works_and_nothing_is_left_behind(project):
    project.environment["TMPDIR"] = str(project.folder)
    found = states(project)
    for name in ("record C with gcc", "record C with clang", "record Java", "record --binary"):
        assert found[name][0] == "works", found[name]
    assert {found[name][0] for name in ("explore", "query", "mpirun")} == {"works"}
    assert found["the store"][0] == "missing"
    assert not list(project.folder.glob("testkin*"))


def test_missing_and_broken_programs_are_told_apart(project):
    project.write("bin/gcc", "#!/bin/sh\necho it is broken >&2; exit 1\n").chmod(0o755)
    project.environment["PATH"] = str(project.folder / "bin")
    project.load("a\tx\n")
    found = states(project)
    assert found["the store"] == ["works", "testkin.db: 1 test"]
    assert found["record C with gcc"][0] == "fails"
    assert found["query"] == ["missing", "install swi-prolog-nox"]

    project.sql("UPDATE profile SET data = x'00'")
    alone = shutil.copy(TESTKIN, Path(project.folder, "bin"))
    found = states(project, alone)
    assert "damaged" in found["the store"][1]
    assert found["explore"] == ["missing", "install libz3-dev, and build testkin again"]
