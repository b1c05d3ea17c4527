"""Real ctest and GoogleTest suites."""

import xml.etree.ElementTree as ElementTree

import pytest

from project import ROOT, TESTKIN

PREAMBLE = """
cmake_minimum_required(VERSION 3.22)
project(p C)
enable_testing()
add_library(library STATIC library.c)
add_executable(echo test_echo.c)
target_link_libraries(echo library)
function(check name script)
  add_test(NAME ${name} COMMAND sh -c "$<TARGET_FILE:echo> 1 && ${script}")
  if(ARGN)
    set_tests_properties(${name} PROPERTIES ${ARGN})
  endif()
endfunction()
"""

PROPERTIES = r"""
file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/a folder")
check(folder "pwd | grep 'a folder$'" WORKING_DIRECTORY "${CMAKE_BINARY_DIR}/a folder")
check(environment "test $A$B = 1x:y -a -z \"$HOME\"" LABELS quick)
set_tests_properties(environment PROPERTIES ENVIRONMENT "A=1;B=x"
  ENVIRONMENT_MODIFICATION "B=path_list_append:y;HOME=unset:;A=set:2;A=reset:")
check(fails "false")
check(must_fail "false" WILL_FAIL ON)
check(must_fail_but_passes "true" WILL_FAIL ON)
check(passes_by_output "echo 'a{2}d.' && false" PASS_REGULAR_EXPRESSION "^a{2}\\d[.]")
check(lacks_output "echo no" PASS_REGULAR_EXPRESSION "yes")
check(fails_by_output "echo bad >/dev/stderr" FAIL_REGULAR_EXPRESSION "b(a|e)d")
check(skips_by_status "exit 9" SKIP_RETURN_CODE 9)
check(skips_by_output "echo later" SKIP_REGULAR_EXPRESSION "later")
check(disabled "false" DISABLED ON)
check(too_slow "exec sleep 100" TIMEOUT 1)
"""

FIXTURES = """
check(clean "rm made" FIXTURES_CLEANUP data)
check(use_a "test -e made" FIXTURES_REQUIRED data)
check(use_b "test -e made" FIXTURES_REQUIRED data)
check(make "sleep 0.2 && mkdir once && touch made" FIXTURES_SETUP data)
check(break "false" FIXTURES_SETUP broken)
check(needs_broken "touch ran" FIXTURES_REQUIRED broken)
check(needs_file "touch ran" REQUIRED_FILES nonesuch)
add_test(NAME unbuilt COMMAND nonesuch)
foreach(number 1 2 3)
  check(locked${number} "mkdir lock && sleep 0.1 && rmdir lock" RESOURCE_LOCK lock)
endforeach()
check(serial "sleep 0.1 && mkdir lock && sleep 0.1 && rmdir lock" RUN_SERIAL ON)
"""

GOOGLETEST = """
#include <gtest/gtest.h>
extern "C" int sign(int), twice(int), thrice(int);
TEST(Sign, Positive) { EXPECT_EQ(sign(5), 1); }
TEST(Sign, Copy) { EXPECT_EQ(sign(5), 1); }
TEST(Sign, Wrong) { EXPECT_EQ(sign(0), 1); }
TEST(Sign, Skipped) { GTEST_SKIP(); }
TEST(Sign, DISABLED_Off) { FAIL(); }
TEST(SignDeathTest, Dies) { EXPECT_DEATH((thrice(1), abort()), ""); }
struct Many : testing::TestWithParam<int> {};
TEST_P(Many, Doubles) { for (int call = 0; call < GetParam(); call++) twice(call); }
INSTANTIATE_TEST_SUITE_P(Some, Many, testing::Values(1, 1000));
"""


def build(project, source="."):
    """Only the compiler is launched through testkin: the link is a plain one."""
    project.run("cmake", "-S", source, "-B", "build", f"-DCMAKE_C_COMPILER_LAUNCHER={TESTKIN};cc")
    project.run("cmake", "--build", "build")


def build_tests(project, tests):
    project.copy("library.c", "test_echo.c")
    project.write("CMakeLists.txt", PREAMBLE + tests)
    build(project)


def test_ctest_properties_give_the_outcomes_that_ctest_gives(project):
    build_tests(project, PROPERTIES)
    project.run("ctest", "--test-dir", "build", "--output-junit", "report.xml", status=8)
    words = {"run": "passed", "fail": "failed", "notrun": "skipped", "disabled": "skipped"}
    report = ElementTree.parse(project.folder / "build" / "report.xml")
    expected = {case.get("name"): words[case.get("status")] for case in report.iter("testcase")}

    project.testkin("record", "--ctest", "build", "-j", "3", status=1)
    assert project.tests() == {**expected, "too_slow": "timeout"}
    assert expected["folder"] == expected["environment"] == expected["passes_by_output"] == "passed"
    assert project.tests("tags")["environment"] == "quick"
    stored = project.sql("SELECT runner, selector, folder FROM test WHERE name = 'folder'")
    assert stored == [("ctest", "folder", str(project.folder / "build" / "a folder"))]


def test_ctest_fixtures_and_locks_order_the_tests_and_protect_fixtures(project):
    build_tests(project, FIXTURES)
    project.testkin("record", "--ctest", "build", "-j", "8", "--repeat", "2", status=1)
    assert {name: outcome for name, outcome in project.tests().items() if outcome != "passed"} == {
        "break": "failed",
        "needs_broken": "skipped",
        "needs_file": "error",
        "unbuilt": "error",
    }
    assert not (project.folder / "build" / "ran").exists()
    flagged = project.redundant("--no-verify")
    assert {"use_a", "use_b"} <= set(flagged)
    assert not {"make", "clean"} & set(flagged)


def test_the_example_has_exactly_its_planted_duplicates(project):
    build(project, ROOT / "examples" / "calculator")
    project.testkin("record", "--ctest", "build")
    assert project.redundant() == {
        "adds": "nests_brackets",
        "reads_a_number": "nests_brackets",
        "takes_remainders_again": "takes_remainders",
    }
    reasons = {row["test"]: row["reason"] for row in project.rows("verify")}
    assert reasons["refuses_computed_zero"].startswith("only it kills")
    assert reasons["refuses_zero_divisor"].startswith("only it meets")


@pytest.mark.parametrize(("c", "cpp"), [("gcc", "g++"), ("clang", "clang++")])
def test_googletest_tests_are_recorded_one_by_one(project, c, cpp):
    project.copy("library.c")
    project.write("signs.cpp", GOOGLETEST)
    project.cc(c, "-c", "library.c")
    project.cc(cpp, "signs.cpp", "library.o", "-lgtest", "-lgtest_main", "-o", "signs")
    project.testkin("record", "--gtest", "signs", "--exclude", "signs.cpp", "-j2", status=1)

    outcomes = project.tests()
    assert len(outcomes) == 8
    assert {name: outcome for name, outcome in outcomes.items() if outcome != "passed"} == {
        "Sign.Wrong": "failed",
        "Sign.Skipped": "skipped",
        "Sign.DISABLED_Off": "skipped",
    }
    assert project.profiles()["SignDeathTest.Dies"].symbols() == {"thrice"}
    flagged = project.redundant("--no-verify")
    assert flagged.pop("Some/Many.Doubles/0") == "Some/Many.Doubles/1"
    assert set(*flagged.items()) == {"Sign.Positive", "Sign.Copy"}


def test_what_lists_no_tests_is_refused(echo):
    assert "CTestTestfile.cmake does not exist" in echo.refuses("record", "--ctest", ".")
    echo.write("CTestTestfile.cmake", "")
    assert "ctest lists no tests" in echo.refuses("record", "--ctest", ".")
    assert "GoogleTest program" in echo.refuses("record", "--gtest", "echo")
    assert "nonesuch" in echo.refuses("record", "--gtest", "nonesuch")
    echo.write("noisy", f"#!/bin/sh\necho {'é' * 100000} >&2; exit 1").chmod(0o755)
    assert echo.refuses("record", "--gtest", "./noisy").endswith(f": {'é' * 300}...\n")


def test_a_ctest_command_records_its_shard_with_whole_programs(project):
    project.write("f.c", "int f(int n) { return n > 1; }")
    tests = "".join(f"void test_{n}(void) {{ f({n}); }}" for n in range(3))
    project.write("test.c", f"int f(int); {tests} int main() {{ test_0(); test_1(); test_2(); }}")
    project.cc("gcc", "f.c", "test.c", "-o", "p")
    lines = (f"add_test({name} {project.folder}/p)\n" for name in "abc")
    project.write("build/CTestTestfile.cmake", "".join(lines))
    project.testkin("record", "--test-function=test_*", "--ctest=build")
    everything = list(project.tests())
    assert "one method: 2, for " in project.testkin("select", "--adequate", "--for=ctest").stderr
    assert "only 3 to share out" in project.refuses("groups", "--shards=4")

    for shard in "12":
        text = project.testkin("groups", "--shards=2", f"--group={shard}", "--for=ctest").stdout
        command = ["ctest", "--test-dir", "build", "-I", project.write("shard", text)]
        options = [f"--db={shard}", "--suite=nightly", "--test-function=test_*"]
        project.testkin("record", *options, "--", *command)
    project.testkin("merge", "--whole", "1", "2")
    assert project.tests("runs") == dict.fromkeys(everything, 2)
    assert len(project.rows("run")) == 3
