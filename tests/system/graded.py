"""A small library with a suite whose verdicts are known, for the tests of verification."""

from project import ROOT

LIBRARY = """\
int clamp(int value, int most) {
    if (value > most)
        return most;
    return value;
}

int total(const int *values, int count) {
    int sum = 0;
    for (int index = 0; index < count; index++)
        sum += clamp(values[index], 50);
    return sum;
}
"""
# `blind` runs what `small` does, and checks nothing.
TESTS = {
    "small": "CHECK(clamp(7, 50) == 7);",
    "small_too": "CHECK(clamp(7, 50) == 7);",
    "large": "CHECK(clamp(80, 50) == 50);",
    "sum": "int values[] = {7, 80, 9}; CHECK(total(values, 3) == 66);",
    "blind": "clamp(7, 50);",
}
HEAD = """\
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
extern "C" {
#endif
int clamp(int, int), total(const int *, int);
#ifdef __cplusplus
}
#endif
"""
CHECK = "#define CHECK(holds) if (!(holds)) exit(1)\n"


def functions(tests):
    return "".join(f"void test_{name}(void) {{ {body} }}\n" for name, body in tests.items())


def build(project, main, tests, *flags, library=LIBRARY, compiler="gcc"):
    project.write("src/library.c", library)
    project.write("tests/suite.c", HEAD + CHECK + functions(tests) + main)
    project.cc(*compiler.split(), "src/library.c", "tests/suite.c", "-o", "suite", *flags)


def record_commands(project, tests=TESTS, *flags, status=0, recording=(), **options):
    """Each test is a process."""
    calls = "".join(f'if (!strcmp(words[1], "{name}")) test_{name}();' for name in tests)
    build(project, f"int main(int count, char **words) {{ {calls} }}", tests, *flags, **options)
    project.record_each({name: f"./suite {name}" for name in tests}, *recording, status=status)


def record_functions(project, tests=TESTS, *flags, **options):
    """All tests share one."""
    calls = "".join(f"test_{name}();" for name in tests)
    build(project, f"int main(void) {{ {calls} }}", tests, *flags, **options)
    project.testkin("record", "--test-function", "test_*", "--", "./suite")


def record_marked(project, tests=TESTS, *flags, **options):
    calls = "".join(
        f'testkin_begin("{name}"); test_{name}(); testkin_end(TESTKIN_PASSED);' for name in tests
    )
    main = f'#include "testkin.h"\nint main(void) {{ {calls} }}'
    build(project, main, tests, f"-I{ROOT / 'include'}", *flags, **options)
    project.testkin("record", "--", "./suite")


def bare(name):
    return name.removeprefix("test_").rpartition(".")[2]


def verdicts(project, *arguments):
    return {bare(row["test"]): row["verdict"] for row in project.rows("verify", *arguments)}


def finding(project, name, *arguments):
    (row,) = (row for row in project.rows("verify", *arguments) if bare(row["test"]) == name)
    return row


def runs_mutants(project, *arguments):
    return "running tests on mutants" in project.testkin(*arguments).stderr
