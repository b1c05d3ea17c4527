"""A deleted test covers no other, and no finished or hidden test is lost."""

import signal
import sqlite3
from contextlib import suppress

import pytest

import pythons
from java import JUNIT_4, Build, junit4
from project import wait_until
from runners import chosen, run_for

UNCONFIRMED = "the latest recording of its suite has not reached it"
PROGRAM = """#include <stdlib.h>
#include <unistd.h>
int f(int);
void test_a(void) { f(1); }
void test_b(void) { f(2); if (getenv("LEAVE")) exit(0); }
void test_c(void) { f(3); if (getenv("WAIT")) sleep(atoi(getenv("WAIT"))); }
int main(void) { test_a(); test_b(); test_c(); }
"""
BY_FUNCTION = ("record", "--test-function=test_*", "--", "./t")


def build(project, program=PROGRAM):
    project.write("f.c", "int f(int x) { return x + 1; }\n")
    project.write("tests/t.c", program)
    project.cc("gcc", "f.c", "tests/t.c", "-o", "t")


@pytest.fixture
def native(project):
    build(project)
    return project


def count_tests(project):
    with suppress(sqlite3.Error):
        return project.store.exists() and project.sql("SELECT count(*) FROM test")[0][0]
    return 0


def test_an_early_exit_retires_nothing_but_a_deletion_does(native):
    native.testkin(*BY_FUNCTION)
    build(native, "\n" + PROGRAM)
    native.testkin(*BY_FUNCTION, env={**native.environment, "LEAVE": "1"})
    assert native.tests("note") == {"test_a": None, "test_b": None, "test_c": UNCONFIRMED}
    build(native, PROGRAM.replace("test_c", "other"))
    native.testkin(*BY_FUNCTION)
    assert list(native.tests()) == ["test_a", "test_b"]


def test_a_forgotten_option_retires_nothing(native):
    native.testkin(*BY_FUNCTION)
    native.testkin("record", "--", "./t")
    assert list(native.tests()) == ["./t", "test_a", "test_b", "test_c"]
    native.testkin(*BY_FUNCTION)
    assert native.tests("note") == dict.fromkeys(["test_a", "test_b", "test_c"])


def test_a_deleted_function_is_retired_under_any_spelling(native):
    native.testkin(*BY_FUNCTION)
    build(native, PROGRAM.replace("test_c", "other"))
    native.testkin(*BY_FUNCTION[:-1], "sh", "-c", "./t")
    assert list(native.tests()) == ["test_a", "test_b"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_keeps_the_finished_tests_of_a_process(native, number):
    temporary = native.folder / "temporary"
    temporary.mkdir()
    native.environment.update(WAIT="300", TMPDIR=str(temporary))
    with native.start(*BY_FUNCTION) as recording:
        wait_until(lambda: count_tests(native) == 2)
        native.testkin("tests")
        assert list(temporary.iterdir())
        recording.send_signal(number)
    assert native.tests("runs") == {"test_a": 1, "test_b": 1}
    assert all(own.calls("f") == 1 for own in native.profiles().values())
    assert not list(temporary.iterdir())


def test_what_is_stored_early_leaves_no_trace(native):
    build(native, PROGRAM.replace("test_c(); }", "test_c(); test_a(); }"))
    native.environment["WAIT"] = "1"
    native.testkin(*BY_FUNCTION)
    assert native.tests("runs") == dict.fromkeys(["test_a[1]", "test_a[2]", "test_b", "test_c"], 1)
    assert not any(native.tests("note").values())


def test_a_kill_keeps_the_finished_tests_of_a_jvm(project):
    java = Build(project, JUNIT_4)
    java.compile("main", {"Price.java": "class Price { static int of() { return 1; } }"})
    tests = """@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
        public class ShopTest {
        @org.junit.Test public void a() { Price.of(); }
        @org.junit.Test public void b() throws Exception { Thread.sleep(300000); } }"""
    java.compile("test", {"ShopTest.java": tests})
    with project.start("record", "--", *java.java(*junit4("ShopTest"))) as recording:
        wait_until(lambda: count_tests(project) == 1)
        recording.kill()
    assert project.tests() == {"ShopTest:a": "passed"}
    assert project.blocks("ShopTest:a")


def test_an_interrupted_import_leaves_one_whole_file(project):
    project.load("a\tx\n")
    before = project.store.read_bytes()
    project.write("table", "".join(f"t{n}\ta b c x{n}\n" for n in range(200_000)))
    with project.start("import", "profiles", "table") as importing:
        wait_until(lambda: project.store.stat().st_size > len(before))
        importing.send_signal(signal.SIGINT)
    assert importing.returncode == -signal.SIGINT
    assert project.store.read_bytes() == before
    assert not list(project.folder.glob("*-journal"))


def test_a_test_that_cannot_start_keeps_its_profile_unjudged(echo):
    echo.record_each({"a": "./echo 1", "b": "./echo 1"})
    before = echo.blocks("b")
    echo.record_each({"a": "./echo 1", "b": "./missing"}, status=1)
    assert echo.blocks("b") == before
    assert echo.redundant("--no-verify") == {}


def test_an_unfinished_shard_retires_nothing(echo):
    echo.record_each({"a": "./echo 1", "b": "./echo 2", "c": "./echo 3"})
    echo.record_each({"a": "./echo 1", "b": "kill -9 $PPID"}, "--db=shard.db", status=-9)
    assert "a shard did not finish: 2" in echo.testkin("merge", "--whole", "shard.db").stderr
    assert echo.tests("note") == {"a": None, "b": UNCONFIRMED, "c": UNCONFIRMED}


def test_shards_that_reuse_one_list_retire_nothing(echo):
    echo.record_each({"a": "./echo 1"}, "--suite=first")
    echo.record_each({"b": "./echo 2"}, "--suite=second")
    assert set(echo.tests()) == {"a", "b"}
    assert {row["test"] for row in echo.rows("run")} == {"a", "b"}


def test_a_test_that_has_left_its_list_is_not_selected(echo):
    echo.record_each({"a": "./echo 1", "b": "./echo 1"})
    echo.write_list({"b": "./echo 1"})
    assert echo.testkin("select", "--adequate", "--for=names").stdout == "b\n"


@pytest.mark.parametrize("merges", [False, True])
def test_tests_of_one_name_in_two_suites_stay_two(echo, merges):
    echo.write("unit", "basic\t./echo 1\n")
    echo.write("system", "basic\t./echo 100 -3 7 && test ! -e broken\n")
    for _ in range(2):
        echo.testkin("record", "--each=unit")
        echo.testkin("record", "--each=system", *["--db=other.db"] * merges)
        if merges:
            echo.testkin("merge", "other.db")
    assert echo.tests("runs") == {"basic": 2, "each system: basic": 2}
    echo.write("broken", "")
    echo.testkin("run", "--save", status=1)
    assert echo.tests() == {"basic": "passed", "each system: basic": "failed"}


TESTS = """
def test_a(): app.f(3)
def test_b(): app.f(3)
@pytest.mark.parametrize("n", [1, 2])
def test_cases(n): app.g()
"""


@pytest.fixture
def python(project):
    pythons.write(project, "def f(x): return x\ndef g(): pass\n", TESTS)
    pythons.record(project)
    return project


def edit_tests(project, old, new):
    project.write("test_app.py", (project.folder / "test_app.py").read_text().replace(old, new))


def test_a_filter_in_the_environment_retires_nothing(python):
    python.environment["PYTEST_ADDOPTS"] = "-k 'test_a or 1' --deselect=test_app.py::test_b"
    pythons.record(python)
    assert len(python.tests()) == 4
    assert pythons.column(python, "note")["b"] == UNCONFIRMED


def test_a_deleted_test_covers_none_before_or_after_a_recording(python):
    edit_tests(python, "def test_a", "# def test_a")
    assert "test_app.py::test_b" not in python.redundant("--no-verify")
    assert "test_app.py::test_b" in chosen(python, "select", "--adequate")
    edit_tests(python, "[1, 2]", "[2]")
    pythons.record(python, ".")
    assert pythons.column(python, "note") == {"b": None, "cases[1]": UNCONFIRMED, "cases[2]": None}


def test_a_selection_whose_case_is_gone_runs_another(python):
    edit_tests(python, "[1, 2]", "[2]")
    assert "2 passed" in run_for(python, "pytest", "select", "--adequate")[1].stdout


def test_one_command_in_two_folders_is_two_suites(project):
    project.run("git", "init", "-q")
    pythons.write(project, "", "")
    for folder in ("one", "two"):
        project.write(f"{folder}/lib.py", "def f(): pass\n")
        project.write(f"{folder}/test_lib.py", "import lib\ndef test_f(): lib.f()\n")
        project.testkin(
            "record", "--db", project.store, "--", "pytest", cwd=project.folder / folder
        )
    names = ["command pytest in two: test_lib.py::test_f", "test_lib.py::test_f"]
    assert list(project.tests()) == names
    assert sorted(chosen(project, "run")) == names
