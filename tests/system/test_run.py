"""run starts real commands in the best order, and holds back those like a failed one."""

import shutil
import signal
import xml.etree.ElementTree as ElementTree

import pytest

from project import wait_until

PROFILES = {
    "first": "a b c d e f g h i j k l",
    "twin": "a b c d e f g h i j k m",
    "apart": "x",
    "blind": "",
}
PROGRAM = "int main(int count, char **words) { return count > 2 && words[2][0] == 'f'; }"


@pytest.fixture
def suite(project):
    """Each test logs its name; `first` fails."""
    project.load("".join(f"{name}\t{blocks}\n" for name, blocks in PROFILES.items()))
    project.write_list({name: f"echo {name} >> log; test {name} != first" for name in PROFILES})
    return project


def run(project, *arguments, status=1):
    options = ("--format=tsv", *arguments)
    lines = project.testkin("run", *options, status=status).stdout.splitlines()
    return {row[0]: (row[1], row[3]) for row in (line.split("\t") for line in lines[1:])}


def log(project):
    return (project.folder / "log").read_text().split()


@pytest.mark.parametrize(
    ("options", "ran"),
    [
        (["--on-failure=continue"], ["first", "twin", "apart", "blind"]),
        ([], ["first", "apart", "blind", "twin"]),
        (["--on-failure=skip"], ["first", "apart", "blind"]),
        (["--on-failure=skip", "--alike=0.9"], ["first", "twin", "apart", "blind"]),
        (["--on-failure=stop"], ["first"]),
    ],
)
def test_after_a_failure(suite, options, ran):
    before = suite.store.read_bytes()
    results = run(suite, "--each=list", *options)
    assert log(suite) == ran
    assert {name for name in PROFILES if results[name][0] == "skipped"} == set(PROFILES) - set(ran)
    assert suite.store.read_bytes() == before


def test_the_report_says_why_a_test_was_skipped(suite):
    results = run(suite, "--each=list", "--on-failure=skip", "--junit=out.xml", "-j1")
    assert results["twin"] == ("skipped", "84% like first, which failed")
    report = ElementTree.parse(suite.folder / "out.xml").find("testsuite")
    counts = [report.get(key) for key in ("tests", "failures", "errors", "skipped")]
    assert counts == ["4", "1", "0", "1"]
    assert report.find("testcase[@name='twin']/skipped").get("message") == results["twin"][1]
    assert report.find("testcase[@name='first']/failure").get("message") == "exit status 1"


def test_names_and_output_stay_text(project):
    name = "<a b='1'>&\"é]]> $(touch hit); `touch hit`"
    project.load(f"{name}\ta\n")
    script = r'printf "%s\n\033\377\357\277\276<x>" "$1"; test "$1" != "$TESTKIN_TEST"'
    run(project, "--junit=out.xml", "--", "sh", "-c", script, "sh", "{}")
    case = ElementTree.parse(project.folder / "out.xml").find("testsuite/testcase")
    assert case.get("name") == name
    assert f"{name}\n%1B" in case.find("failure").text
    assert not (project.folder / "hit").exists()
    for shell in ("sh -c", "bash -ce", "/bin/bash -Eeuc", "sh -c --", "env bash -co pipefail"):
        assert "TESTKIN_TEST" in project.refuses("run", "--", *shell.split(), "echo {}")
    run(project, "--", "echo", "-race", "{}", status=0)


def test_a_budget_runs_a_part_and_every_new_test(suite):
    suite.write("list", (suite.folder / "list").read_text() + "added\techo added >> log\n")
    run(suite, "--each=list", "--budget=2")
    assert log(suite) == ["added", "first", "blind"]


def test_bad_requests_run_nothing(suite):
    assert "does not say how its tests are run" in suite.refuses("run")
    assert "cannot write" in suite.refuses("run", "--each=list", "--junit=no/out.xml")
    assert "is the store" in suite.refuses("run", "--each=list", "--junit=./testkin.db")
    assert "--on-failure takes" in suite.refuses("run", "--each=list", "--on-failure=later")
    assert "--budget takes" in suite.refuses("run", "--each=list", "--budget=0")
    assert not (suite.folder / "log").exists()


@pytest.fixture
def built(project):
    project.write("p.c", PROGRAM)
    project.cc("gcc", "p.c", "-o", "p")
    return project


def test_a_recorded_list_is_read_again_and_run_where_it_was(built):
    built.record_each({"kept": "./p", "gone": "./p a"})
    built.write_list({"kept": "./p", "added": "./p a f"})
    done = built.testkin("run", f"--db={built.store}", "--budget=1", cwd="/", status=1)
    assert "does not list them: gone" in done.stderr
    assert [line.split()[:2] for line in done.stdout.splitlines()[1:]] == [
        ["added", "failed"],
        ["kept", "passed"],
    ]
    (built.folder / "list").unlink()
    assert set(run(built, status=0)) == {"kept", "gone"}


def test_ctest_fixtures_surround_deferred_tests(built):
    text = "".join(
        f'add_test({name} sh -c "echo {name} >> log; ./p a $(cat mode)")\n'
        if name in "ab"
        else f'add_test({name} sh -c "echo {name} >> log")\n'
        for name in ("cleanup", "a", "b", "setup")
    )
    roles = {"cleanup": "CLEANUP", "a b": "REQUIRED", "setup": "SETUP"}
    text += "".join(
        f"set_tests_properties({n} PROPERTIES FIXTURES_{r} f)\n" for n, r in roles.items()
    )
    built.write("CTestTestfile.cmake", text)
    built.write("mode", "pass")
    built.testkin("record", "--ctest=.")
    built.write("mode", "fail")
    built.write("log", "")
    run(built, "-j2", "--keep=a", "--budget=4")
    assert (log(built)[0], sorted(log(built)[1:3]), log(built)[3]) == (
        "setup",
        ["a", "b"],
        "cleanup",
    )
    built.write("log", "")
    results = run(built, "--keep=a")
    assert log(built) == ["setup", "a", "b", "cleanup"]
    assert results["b"] == ("failed", "deferred: 100% like a, which failed; exit status 1")


def test_saved_outcomes_change_the_order_but_make_no_old_profile_sound(built):
    built.record_each({"a": "./p a p", "was_bad": "./p a f", "z": "./p"}, status=1)
    profiles = built.profiles()
    built.write_list({"a": "./p a p", "was_bad": "./p a p", "z": "./p a f"})
    run(built, "--save")
    assert [row["test"] for row in built.rows("order")] == ["z", "was_bad", "a"]
    assert built.tests("tags")["was_bad"].count("partial") == 1
    assert built.profiles()["z"].kinds["arc"] == profiles["z"].kinds["arc"]


def test_an_interrupt_keeps_the_report(suite):
    suite.write_list({"first": "true", "twin": "touch started; sleep 100"})
    with suite.start("run", "--each=list", "--junit=out.xml") as process:
        wait_until((suite.folder / "started").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    cases = ElementTree.parse(suite.folder / "out.xml").iter("testcase")
    assert [(case.get("name"), len(case)) for case in cases] == [("first", 0), ("twin", 1)]


def test_a_copied_checkout_tests_itself(built, tmp_path_factory):
    built.record_each({"only": "./p"})
    copy = tmp_path_factory.mktemp("elsewhere") / "copy"
    shutil.copytree(built.folder, copy)
    (copy / "p").write_text("#!/bin/sh\nexit 1\n")
    assert f"is taken to be in {copy}" in built.testkin("run", cwd=copy, status=1).stderr
    assert "taken to be" not in built.testkin("run", f"--db={built.store}", cwd=copy.parent).stderr


def test_a_report_goes_through_a_link_to_a_pipe(suite):
    (suite.folder / "link").symlink_to("/proc/self/fd/1")
    assert "</testsuites>" in suite.testkin("run", "--each=list", "--junit=link", status=1).stdout
    assert (suite.folder / "link").is_symlink()


def test_tests_after_a_crash_are_not_taken_for_deleted(project):
    tests = "void test_a(void) { f(); } void test_b(void) { f(); } void test_c(void) { f(); }"
    project.write(
        "test.c", f"void f(void); {tests} int main(void) {{ test_a(); test_b(); test_c(); }}"
    )
    for limit, status in ((9, 0), (2, 1)):
        project.write(
            "f.c", f"void f(void) {{ static int n; if (++n == {limit}) __builtin_trap(); }}"
        )
        project.cc("gcc", "test.c", "f.c", "-o", "p")
        project.testkin("record", "--test-function=test_*", "--", "./p", status=status)
    assert project.tests() == {"test_a": "unknown", "test_b": "crashed", "test_c": "passed"}
    assert "not saved" in project.testkin("run", "--save", status=1).stderr


@pytest.mark.parametrize("stop", ["exit(1)", "abort()"])
@pytest.mark.parametrize("place", ["before", "between"])
def test_tests_after_any_early_end_stay_until_they_are_deleted(project, stop, place):
    project.write("f.c", "void f(void) {}")

    def record(body, status, second="test_b"):
        tests = f"void f(void); void test_a(void) {{ f(); }} void {second}(void) {{ f(); }}"
        project.write("test.c", f"#include <stdlib.h>\n{tests} int main(void) {{ {body}; }}")
        project.cc("gcc", "test.c", "f.c", "-o", "p")
        commands = {"job": "./p", "other": "./whole"}
        project.record_each(commands, "--test-function=test_*", status=status)

    project.write("whole.c", "void f(void); void test_c(void) { f(); } int main() { test_c(); }")
    project.cc("gcc", "whole.c", "f.c", "-o", "whole")
    record("test_a(); test_b()", 0)
    record(stop if place == "before" else f"test_a(); {stop}", 1)
    assert "has not reached it" in project.tests("note")["job/test_b"]
    record("test_a()", 0, second="unused")
    assert list(project.tests()) == ["job/test_a", "other/test_c"]


def test_a_path_that_a_script_would_misread_is_refused(built, tmp_path_factory):
    built.testkin("record", "--name=only", "--", "sh", "-c", f"{built.folder}/p")
    copy = tmp_path_factory.mktemp("elsewhere") / "my copy"
    shutil.copytree(built.folder, copy)
    assert "a shell would misread" in built.refuses("run", cwd=copy)


def test_suites_with_one_command_each_run_in_their_folder(project):
    for name in "ab":
        project.write(f"{name}/f.c", "void f(void) {}")
        text = f"void f(void); void test_{name}(void) {{ f(); }} int main() {{ test_{name}(); }}"
        project.write(f"{name}/test.c", text)
        project.cc("gcc", f"{name}/f.c", f"{name}/test.c", "-o", f"{name}/p")
        options = [f"--db={project.store}", f"--suite={name}", "--test-function=test_*"]
        project.testkin("record", *options, "--", "./p", cwd=project.folder / name)
    (project.folder / "a" / "p").write_text("#!/bin/sh\ntouch ran\n")
    (project.folder / "b" / "p").write_text("#!/bin/sh\ntouch ran\n")
    project.testkin("run")
    assert len(list(project.folder.glob("?/ran"))) == 2
