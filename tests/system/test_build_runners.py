"""Real ctest, Meson and Automake, started as people type them."""

import json
import re
import xml.etree.ElementTree as ElementTree

import pytest

from project import TESTKIN
from runners import chosen, run_for, take_log, use_new_tool

LIBRARY = "int clamp(int value, int most) {\n    return value > most ? most : value;\n}\n"
# Its arguments are a name to log, and what to do then.
PROGRAM = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int clamp(int, int);
int main(int count, char **words) {
    FILE *log = getenv("LOG") ? fopen(getenv("LOG"), "a") : NULL;
    if (log) { fprintf(log, "%s\n", words[1]); fclose(log); }
    const char *task = count > 2 ? words[2] : "0";
    if (clamp(7, 50) != 7) return 1;
    if (!strcmp(task, "crash")) abort();
    if (!strcmp(task, "hang")) sleep(100);
    if (!strcmp(task, "variable")) return strcmp(getenv("WANTED") ? getenv("WANTED") : "", "a b");
    if (!strcmp(task, "nine")) return write(9, "\n", 1) != 1;
    for (int word = 3; word < count; word++) puts(words[word]);
    return atoi(task);
}
"""
NAMES = ["plain", "a b", "[x]", "x", "a*", "ab", "größe", "it's", "$(ls)", "a/b"]
CC = f"{TESTKIN} cc gcc"


@pytest.fixture
def sources(project):
    project.write("library.c", LIBRARY)
    project.write("test_main.c", PROGRAM)
    project.environment["LOG"] = str(project.folder / "ran")
    project.environment.pop("MAKEFLAGS", None)
    return project


def verdicts(tests):
    return {name: own if own in ("passed", "skipped") else "failed" for name, own in tests.items()}


def check_round_trip(project, command, expected):
    """`expected` is what the plain run has just reported."""
    plain = take_log(project)
    project.testkin("record", "--", *command, status=1)
    assert verdicts(project.tests()) == expected
    assert set(expected.values()) == {"passed", "failed", "skipped"}
    assert take_log(project) == plain
    ran = json.loads(project.testkin("run", "--format=json", status=1).stdout)
    assert verdicts({row["test"]: row["outcome"] for row in ran}) == expected
    assert take_log(project) == plain


def check_selections(project, runner, names, new):
    for kept in (names[0::2], names[1::2]):
        globs = ("".join(f"\\{sign}" if sign in "*[" else sign for sign in name) for name in kept)
        options = [f"--budget={len(kept)}", *(f"--keep={glob}" for glob in globs)]
        assert set(chosen(project, "select", *options)) == set(kept)
        take_log(project)
        run_for(project, runner, "select", *options)
        assert take_log(project) == sorted([*kept, *new])


def check_verification(project, count):
    del project.environment["LOG"]
    assert len(project.redundant()) == count - 1


@pytest.fixture(params=["3.25", "4"])
def cmake(sources, request):
    if request.param == "4":
        use_new_tool(sources, "ctest")
    sources.cc("gcc", "library.c", "test_main.c", "-o", "t")
    return sources


def write_ctest(project, tests, more=""):
    lines = (
        f"add_test([=[{name}]=] {project.folder}/t [=[{name}]=] {task})" for name, task in tests
    )
    project.write("build/CTestTestfile.cmake", "\n".join([*lines, more]))


def test_ctest_agrees_under_its_options(cmake):
    tasks = {
        "fails": 1,
        "crashes": "crash",
        "hangs": "hang",
        "skips": 9,
        "must fail": 1,
        "manual": 0,
    }
    more = r"""
        set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 9)
        set_tests_properties("must fail" PROPERTIES WILL_FAIL ON)
        set_tests_properties(manual PROPERTIES LABELS manual)
        add_test(lines printf "ok\\r\\nbare")
        set_tests_properties(lines PROPERTIES PASS_REGULAR_EXPRESSION "^ok\nbare\n$")
        add_test(configured sh -c "test $CMAKE_CONFIG_TYPE = Debug")
        add_test(second_time sh -c "! mkdir once && rmdir once")
    """
    write_ctest(cmake, [*((name, 0) for name in NAMES), *tasks.items()], more)
    command = "ctest --test-dir build -C Debug -LE manual --timeout 1 --repeat until-pass:2".split()
    cmake.run(*command, "--output-junit", "report.xml", status=8)
    words = {"run": "passed", "fail": "failed", "notrun": "skipped"}
    cases = ElementTree.parse(cmake.folder / "build" / "report.xml").iter("testcase")
    check_round_trip(
        cmake, command, {case.get("name"): words[case.get("status")] for case in cases}
    )
    assert cmake.tests("tags")["second_time"] == "flaky"


def test_ctest_selections_keep_the_configuration_and_the_filters(cmake):
    tests = [("manual", 1), *((name, 0) for name in NAMES)]
    path = cmake.folder / "build" / "CTestTestfile.cmake"
    head = f"""if(CTEST_CONFIGURATION_TYPE MATCHES Debug)
        add_test(debug {cmake.folder}/t debug)
        add_test(release NOT_AVAILABLE)
        endif()\n"""
    write_ctest(cmake, tests)
    cmake.write(path, head + path.read_text())
    cmake.testkin("record", "--", "ctest", "--test-dir", "build", "-C", "Debug", "-E", "manual")
    write_ctest(cmake, [("new", 0), *tests])
    cmake.write(path, head + path.read_text())
    check_selections(cmake, "ctest", ["debug", *NAMES], ["new"])
    check_verification(cmake, len(NAMES) + 1)


def test_ctest_takes_the_time_out_of_its_folder(cmake):
    write_ctest(cmake, [("hangs", "hang")])
    cmake.write("build/DartConfiguration.tcl", "Site: a\nTimeOut: 1\n")
    cmake.testkin("record", "--ctest", "build", status=1)
    assert cmake.tests() == {"hangs": "timeout"}
    cmake.write("build/DartConfiguration.tcl", "TimeOut: 1500\n")
    assert "timeout" in cmake.testkin("run", "--timeout=0.5", status=1).stdout


@pytest.mark.parametrize(
    ("generator", "command"),
    [
        ("Unix Makefiles", ["make", "-C", "build", "-j", "2", "test", "ARGS=-R one"]),
        ("Ninja", ["ninja", "-Cbuild", "test"]),
        ("Ninja", ["cmake", "--build", "build", "--target", "test"]),
    ],
)
def test_the_test_target_of_cmake_is_ctest(sources, generator, command):
    sources.cc("gcc", "library.c", "test_main.c", "-o", "t")
    tests = "".join(f"add_test({name} {sources.folder}/t {name})\n" for name in ("one", "two"))
    head = "cmake_minimum_required(VERSION 3.20)\nproject(p NONE)\nenable_testing()\n"
    sources.write("CMakeLists.txt", head + tests)
    sources.run("cmake", "-B", "build", "-G", generator)
    sources.testkin("record", "--", *command)
    assert list(sources.tests()) == (["one"] if "ARGS=-R one" in command else ["one", "two"])


@pytest.fixture(params=["old", "new"])
def meson(sources, request):
    if request.param == "new":
        use_new_tool(sources, "meson")
    return sources


def write_meson(project, names, more=""):
    quoted = [name.replace("'", "\\'") for name in names]
    head = "project('p', 'c')\nt = executable('t', 'library.c', 'test_main.c')\n"
    tests = "".join(f"test('{name}', t, args: ['{name}'])\n" for name in quoted)
    project.write("meson.build", head + tests + more)
    again = ["--reconfigure"] if (project.folder / "build").exists() else []
    project.run("meson", "setup", *again, "build", env={**project.environment, "CC": CC})


MESON_OUTCOMES = """
foreach name, task : {'fails': '1', 'skips': '77', 'error': '99', 'crashes': 'crash'}
  test(name, t, args: [name, task])
  test('x ' + name, t, args: ['x ' + name, task], should_fail: true)
endforeach
test('x passes', t, args: ['x passes'], should_fail: true)
test('hangs', t, args: ['hangs', 'hang'], timeout: 1, suite: 'slow')
test('variable', t, args: ['variable', 'variable'])
test('manual', t, args: ['manual'], suite: 'manual')
foreach name, lines : {'ok': ['1..2', 'ok 1', 'not ok 2 # TODO'], 'not ok': ['1..1', 'not ok 1'],
    'short': ['1..2', 'ok 1'], 'skip': ['1..0 # SKIP'], 'bail': ['1..1', 'ok 1', 'Bail out!']}
  test('tap ' + name, t, args: ['tap ' + name, '0'] + lines, protocol: 'tap')
endforeach
add_test_setup('quick', env: {'WANTED': 'a b'}, timeout_multiplier: 2, exe_wrapper: ['env'])
"""


def test_meson_agrees_under_its_options(meson):
    write_meson(meson, NAMES, MESON_OUTCOMES)
    command = "meson test -C build --setup quick --no-suite manual".split()
    meson.run("sh", "-c", '! "$@"', "sh", *command)
    words = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}
    (log,) = (meson.folder / "build" / "meson-logs").glob("testlog*.json")
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    names = [row["command"][2] for row in rows]
    expected = {
        name: words.get(row["result"], "failed") for name, row in zip(names, rows, strict=True)
    }
    check_round_trip(meson, command, expected)
    assert expected["variable"] == "passed"
    assert meson.tests("tags")["hangs"] == "partial,slow"


def test_meson_builds_first_and_its_selections_keep_the_filters(meson):
    more = "test('manual', t, args: ['manual', '1'], suite: 'manual')"
    write_meson(meson, NAMES, more)
    meson.testkin("record", "--", "meson", "test", "-C", "build", "--no-suite", "manual")
    check_verification(meson, len(NAMES))
    meson.environment["LOG"] = str(meson.folder / "ran")
    write_meson(meson, ["new", *NAMES], more)
    check_selections(meson, "meson", NAMES, ["new"])


def test_the_test_target_of_meson_is_meson_and_a_failed_build_is_told(sources):
    write_meson(sources, ["one", "two"])
    sources.testkin("record", "--", "ninja", "-C", "build", "test")
    assert list(sources.tests()) == ["one", "two"]
    sources.write("library.c", "no C")
    assert "error: unknown type name" in sources.refuses("record", "--meson", "build")


CONFIGURE = """
AC_INIT([p], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies subdir-objects {}])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_PROG_CC
AC_PROG_AWK
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile tests/Makefile])
AC_OUTPUT
"""
TOP = """
SUBDIRS = . tests
lib_LTLIBRARIES = libp.la
libp_la_SOURCES = library.c
libp_la_LDFLAGS = -export-symbols-regex '^clamp'
check_PROGRAMS = t
t_SOURCES = test_main.c
t_LDADD = libp.la
"""
SCRIPTS = ["plain", "a+b", "größe.sh", "deep/er.sh", "x.y-z", "a,b", "later.test"]


def configure(project, tasks, rules, options=""):
    """Each test is a script in tests/, and the build is in a folder of its own."""
    for name, task in tasks.items():
        script = f"#!/bin/sh\nexec ../t tests/{name} {task}\n"
        project.write(f"tests/{name}", script).chmod(0o755)
    project.write("configure.ac", CONFIGURE.format(options))
    project.write("Makefile.am", TOP)
    project.write("tests/Makefile.am", f"TESTS = {' '.join(tasks)}\n{rules}")
    project.run("autoreconf", "--install")
    (project.folder / "build").mkdir()
    project.run("../configure", f"CC={CC}", cwd=project.folder / "build")


@pytest.mark.parametrize("harness", ["parallel-tests", "serial-tests"])
def test_make_check_agrees_with_libtool_in_a_folder_of_its_own(sources, harness):
    outcomes = {"fails": 1, "skips": 77, "error": 99, "crashes": "crash"}
    tasks = {
        **dict.fromkeys(SCRIPTS, 0),
        **outcomes,
        **{f"x-{name}": task for name, task in {**outcomes, "passes": 0}.items()},
        "variable": "variable",
        "nine": "nine",
    }
    rules = f"""XFAIL_TESTS = {' '.join(name for name in tasks if name.startswith('x-'))}
TESTS_ENVIRONMENT = WANTED='a b'
AM_TESTS_FD_REDIRECT = 9>&2
"""
    if harness == "parallel-tests":
        tasks |= {"good.tap": "0 1..1 ok", "bad.tap": "0 1..1 'not ok'", "none.tap": "0 1..0"}
        rules += (
            "TEST_EXTENSIONS = .sh .tap\nTAP_LOG_DRIVER = $(SHELL) $(top_srcdir)/tap-driver.sh\n"
        )
    configure(sources, tasks, rules, harness)
    command = ["make", "-C", "build", "-j2", "check"]
    output = sources.run(*command, status=2).stdout
    words = {"PASS": "passed", "XFAIL": "passed", "SKIP": "skipped"}
    lines = re.findall(r"^(X?PASS|X?FAIL|SKIP|ERROR): (\S+)", output, re.M)
    expected = {f"tests/{name}": words.get(word, "failed") for word, name in lines}
    assert expected["tests/variable"] == expected["tests/nine"] == "passed"
    logs = {path: path.read_bytes() for path in sources.folder.glob("build/tests/*.trs")}
    check_round_trip(sources, command, expected)
    assert {path: path.read_bytes() for path in logs} == logs


def test_make_check_selections_dependencies_and_local_rules(sources):
    rules = "check-local:\n\t../t tests/check-local\nlater.log: first.log\n"
    configure(sources, dict.fromkeys([*SCRIPTS, "first.test"], 0), rules)
    sources.testkin("record", "--", "make", "--directory=build", "check")
    tags = sources.tests("tags")
    assert (tags["tests/first.test"], tags["tests/check-local"]) == ("fixture", "")
    assert take_log(sources) == sorted(tags)

    sources.write("tests/new", "#!/bin/sh\nexec ../t tests/new\n").chmod(0o755)
    makefile = sources.folder / "tests" / "Makefile.am"
    sources.write(makefile, makefile.read_text().replace("TESTS = ", "TESTS = new "))
    for kept in (SCRIPTS[0::2], SCRIPTS[1::2]):
        options = [f"--budget={len(kept) + 1}", *(f"--keep=tests/{name}" for name in kept)]
        run_for(sources, "automake", "select", *options)
        ran = [f"tests/{name}" for name in [*kept, "first.test", "new", "check-local"]]
        assert take_log(sources) == sorted(ran)
    del sources.environment["LOG"]
    assert len(set(sources.redundant()) & {f"tests/{name}" for name in SCRIPTS}) >= len(SCRIPTS) - 1


def test_a_test_that_is_a_whole_suite_is_told_what_to_do(sources):
    for name in "abc":
        sources.write(f"test_{name}.c", PROGRAM)
        sources.cc("gcc", "library.c", f"test_{name}.c", "-o", name)
    tests = 'add_test(all sh -c "./a a; ./b b; ./c c")\nadd_test(twice sh -c "./a a; ./a a")'
    sources.write("CTestTestfile.cmake", tests)
    assert (
        "list their commands for --each: all\n" in sources.testkin("record", "--", "ctest").stderr
    )


def test_a_budget_counts_whole_programs_and_no_skipped_test(project):
    project.write("f.c", "int f(int n) { return n > 1; }")
    tests = "".join(f"void test_{n}(void) {{ f({n}); }}" for n in range(3))
    project.write("test.c", f"int f(int); {tests} int main() {{ test_0(); test_1(); test_2(); }}")
    project.cc("gcc", "f.c", "test.c", "-o", "p")
    lines = [f"add_test({name} {project.folder}/p)" for name in ("a", "b", "off")]
    lines.append("set_tests_properties(off PROPERTIES DISABLED ON)")
    project.write("build/CTestTestfile.cmake", "\n".join(lines))
    project.testkin("record", "--test-function=test_*", "--ctest=build")
    assert "at least 3" in project.refuses("select", "--budget=2", "--for=ctest")
    assert "at least 3" in project.refuses("run", "--budget=2")
    for budget, programs in (("5", 1), ("50%", 1), ("6", 2)):
        notes, done = run_for(project, "ctest", "select", f"--budget={budget}")
        assert done.stdout.count("Passed") == programs
        assert "although they were not chosen" not in notes


@pytest.mark.parametrize(
    ("command", "file", "advice"),
    [
        ("npm exec mocha", "", "JavaScript"),
        ("env CI=1 cargo test", "", "Rust"),
        ("env CGO_ENABLED=0 go vet", "", "testkin record -- go test"),
        ("make test", "pyproject.toml", "testkin record -- pytest"),
        ("make test", "Gemfile", "SimpleCov"),
        ("make test", "main.c", "testkin cc"),
    ],
)
def test_an_unknown_command_gets_advice_for_its_language(project, command, file, advice):
    for name in ("npm", "cargo", "go", "make"):
        project.write(f"tools/{name}", "#!/bin/sh\n").chmod(0o755)
    project.environment["PATH"] = f"{project.folder}/tools:{project.environment['PATH']}"
    project.write(file or "README", "")
    told = project.refuses("record", "--", *command.split())
    assert advice in told
    assert ("testkin cc" in told) == (advice == "testkin cc")


def test_mutants_do_not_run_on_programs_that_listing_has_built_again(sources):
    configure(sources, {"one": 0, "two": 0}, "")
    del sources.environment["LOG"]
    sources.testkin("record", "--automake=build")
    sources.write("test_main.c", PROGRAM.replace("!= 7", "> 70"))
    assert sources.redundant() == {}


def test_make_check_names_tests_alike_from_any_folder(sources):
    configure(sources, {"one": 0, "two": 0}, "")
    for folder in ("build", "build/tests"):
        sources.testkin("record", "--", "make", "-C", folder, "check")
    assert sources.tests("runs") == {"tests/one": 2, "tests/two": 2}
    take_log(sources)
    run_for(sources, "automake", "select", "--budget=1", "--keep=*two")
    assert take_log(sources) == ["tests/two"]
