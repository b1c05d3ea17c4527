"""The cases of real GoogleTest, Catch2, doctest and Boost.Test programs."""

import json
import re
import shutil
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass

import pytest

from project import Project
from runners import chosen, new_cxx_tools, run_for, take_log

LIBRARY = """
int clamp(int value, int most) {
    if (value > most)
        return most;
    return value;
}
int sign(int value) {
    static int unit;
    if (!unit)
        unit = 1;
    return value < 0 ? -unit : unit;
}
"""

# Cases come and go with the environment, which spares the tests a second build.
HEAD = """
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unistd.h>
int clamp(int, int), sign(int);
static int state;
static bool is(const char *name) { return getenv(name) != nullptr; }
static void ran(int line) {
    if (FILE *log = is("LOG") ? fopen(getenv("LOG"), "a") : nullptr) {
        fprintf(log, "%d\\n", line);
        fclose(log);
    }
}
"""

BODIES = {
    "small": "CHECK(clamp(7, 50) == 7);",
    "copy": "CHECK(clamp(7, 50) == 7);",
    "lax": "CHECK(clamp(80, 50) > 0);",
    "strict": "CHECK(clamp(80, 50) == 50);",
    "fails": 'CHECK((sign(1) == 1 + is("FAIL")));',
    "throws": 'CHECK(sign(1)); if (is("FAIL")) throw 3;',
    "crashes": 'CHECK(sign(-1)); if (is("CRASH")) abort(); if (is("HANG")) pause();',
    "prepares": "state = sign(2); CHECK(state);",
    "needs": 'CHECK((sign(3) == state || !is("NEED")));',
}
AWKWARD = [
    'a, b [x] "q" \\ ~c',
    "-dash",
    "operator*",
    "operator*=",
    "what?",
    "whats",
    "#größe: $(ls) it's",
    "x" * 120,
]


def quoted(name):
    return json.dumps(name, ensure_ascii=False)


def by_title(head, last):
    cases = {**BODIES, **dict.fromkeys(AWKWARD, "CHECK(sign(4));")}
    lines = [
        f"TEST_CASE({quoted(name)}) {{ ran(__LINE__); {body} }}" for name, body in cases.items()
    ]
    return "\n".join([head, HEAD, *lines, last])


def by_macro(head, macro, last):
    lines = [f"{macro.format(name)} {{ ran(__LINE__); {body} }}" for name, body in BODIES.items()]
    return "\n".join([head, HEAD, *lines, last])


GOOGLETEST = by_macro(
    "#include <gtest/gtest.h>\n#define CHECK EXPECT_TRUE",
    "TEST(A, {})",
    """TEST(A, skips) { GTEST_SKIP(); }
TEST(A, DISABLED_off) { FAIL(); }
struct Names { template <class T> static std::string GetName(int index) {
    return (const char *[]){"unsigned int", "std::string", "utf-8", "utf_8"}[index]; } };
template <class T> struct Typed : testing::Test {};
using Types = testing::Types<unsigned, std::string, char, int>;
TYPED_TEST_SUITE(Typed, Types, Names);
TYPED_TEST(Typed, Works) { ran(__LINE__); CHECK(sign(sizeof(TypeParam))); }
struct Db : testing::Test { static void SetUpTestSuite() { ASSERT_FALSE(is("NO_DB")); } };
TEST_F(Db, reads) { ran(__LINE__); sign(5); }
struct New : testing::Test { void TestBody() override { ran(0); } };
static bool added = is("NEW") && testing::RegisterTest(
    "B", "new", nullptr, nullptr, __FILE__, __LINE__, []() -> testing::Test * { return new New; });
""",
)
CATCH_NEW = """static void added() { ran(0); }
static int dummy = is("NEW") && new Catch::AutoReg(
    Catch::makeTestInvoker(added), CATCH_INTERNAL_LINEINFO, "", Catch::NameAndTags("new"));
TEST_CASE("hidden", "[.]") { FAIL(); }
"""
CATCH_2 = by_title("#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>", CATCH_NEW)
CATCH_3 = by_title(
    "#include <catch2/catch_test_macros.hpp>", CATCH_NEW + 'TEST_CASE("skips") { SKIP(); }'
)
DOCTEST = by_title(
    "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>",
    """TEST_CASE("skips" * doctest::skip()) { FAIL("no"); }
TEST_CASE("twin") { ran(__LINE__); CHECK(sign(1)); }
TEST_CASE("twin") { ran(__LINE__); CHECK(sign(-1)); }
static void added() { ran(0); }
static int dummy = is("NEW") && doctest::detail::regTest(doctest::detail::TestCase(
    added, __FILE__, __LINE__, doctest_detail_test_suite_ns::getCurrentTestSuite()) * "new");
""",
)
BOOST = by_macro(
    "#define BOOST_TEST_MODULE all\n#define BOOST_TEST_DYN_LINK\n"
    "#include <boost/test/unit_test.hpp>\n#define CHECK(claim) BOOST_TEST(bool(claim))",
    "BOOST_AUTO_TEST_CASE({})",
    """namespace test = boost::unit_test;
BOOST_AUTO_TEST_CASE(skips, *test::disabled()) { CHECK(false); }
BOOST_AUTO_TEST_SUITE(inner, *test::label("slow"))
BOOST_AUTO_TEST_CASE(expected, *test::expected_failures(1)) { ran(__LINE__); CHECK(!sign(1)); }
using Types = std::tuple<int, std::pair<int, char *>>;
BOOST_AUTO_TEST_CASE_TEMPLATE(typed, T, Types) { ran(__LINE__); CHECK(sign(sizeof(T))); }
BOOST_AUTO_TEST_SUITE_END()
static void added() { ran(0); }
static int dummy = is("NEW") &&
    (test::framework::master_test_suite().add(BOOST_TEST_CASE(added)), 1);
""",
)


@dataclass
class Framework:
    runner: str
    source: str
    libraries: str
    junit: str  # makes it write report.xml
    only_small: str
    prefix: str = ""
    is_new: bool = False


GTEST = ("gtest", GOOGLETEST, "-lgtest_main -lgtest", "--gtest_output=xml:report.xml")
DOC = ("doctest", DOCTEST, "", "-r=junit -o=report.xml", "-tc=small")
CATCH_JUNIT = "-r junit -o report.xml"
FRAMEWORKS = {
    "gtest": Framework(*GTEST, "--gtest_filter=A.small", "A."),
    "new gtest": Framework(*GTEST, "--gtest_filter=A.small", "A.", is_new=True),
    "catch2 2": Framework("catch2", CATCH_2, "", CATCH_JUNIT, "small"),
    "catch2 3": Framework(
        "catch2", CATCH_3, "-lCatch2Main -lCatch2", CATCH_JUNIT, "small", is_new=True
    ),
    "doctest": Framework(*DOC),
    "new doctest": Framework(*DOC, is_new=True),
    "boost": Framework(
        "boost", BOOST, "-lboost_unit_test_framework", "--logger=JUNIT,all,report.xml", "-t small"
    ),
}


@pytest.fixture(scope="module", params=FRAMEWORKS)
def built(request, tmp_path_factory):
    framework = FRAMEWORKS[request.param]
    project = Project(tmp_path_factory.mktemp("built"))
    project.write("src/library.cpp", LIBRARY)
    project.write("tests/suite.cpp", framework.source)
    flags = ["-std=gnu++17", "-w", *framework.libraries.split()]
    if framework.is_new:
        tools = new_cxx_tools()
        flags = [f"-I{tools}/include", f"-L{tools}/lib", f"-Wl,-rpath,{tools}/lib", *flags]
    project.cc("g++", "src/library.cpp", "tests/suite.cpp", *flags, "-o", "suite")
    return framework, project.folder


@pytest.fixture
def suite(built):
    """Each test starts with no store, in the folder that the program was built in."""
    framework, folder = built
    project = Project(folder)
    project.store.unlink(missing_ok=True)
    shutil.rmtree(folder / "build", ignore_errors=True)
    take_log(project)
    project.environment["LOG"] = str(folder / "ran")
    project.framework = framework
    # Catch2 3 shuffles its cases by default.
    project.command = ["./suite", *(["--order", "decl"] if framework.runner == "catch2" else [])]
    return project


def record(suite, *options, status=0):
    return suite.testkin("record", *options, "--", *suite.command, status=status)


def named(suite, outcome):
    tests = suite.tests().items()
    return {name.removeprefix(suite.framework.prefix) for name, own in tests if own == outcome}


def lines_of(suite, names):
    outcomes, lines = suite.tests(), suite.tests("line")
    return sorted(str(lines[name]) for name in names if outcomes[name] != "skipped")


def test_record_and_run_find_the_tests_and_verdicts_of_a_plain_run(suite):
    suite.environment["FAIL"] = "1"
    suite.run("sh", "-c", f"! ./suite {suite.framework.junit}")
    plain = take_log(suite)
    cases = ElementTree.parse(suite.folder / "report.xml").iter("testcase")
    failed = {
        case.get("name") for case in cases if {"failure", "error"} & {own.tag for own in case}
    }

    record(suite, status=1)
    assert named(suite, "failed") == failed - {"expected"} == {"fails", "throws"}
    assert lines_of(suite, suite.tests()) == plain
    assert named(suite, "skipped") - {"DISABLED_off"} == (
        {"skips"} if "skips" in suite.framework.source else set()
    )
    assert 'TEST_CASE("' not in suite.framework.source or set(AWKWARD) < named(suite, "passed")
    assert set(suite.tests("file").values()) == {"tests/suite.cpp"}
    assert "partial" not in str(suite.tests("tags"))

    take_log(suite)
    ran = json.loads(suite.testkin("run", "--format=json", status=1).stdout)
    assert {row["test"]: row["outcome"] for row in ran} == suite.tests()
    assert set(take_log(suite)) == set(plain)


def test_a_selection_runs_exactly_the_chosen_tests_and_a_new_one(suite):
    record(suite)
    names = [name for name, outcome in suite.tests().items() if outcome == "passed"]
    suite.environment["NEW"] = "1"
    for kept in (names[0::2], names[1::2], names[-1:]):
        options = [f"--budget={len(kept)}", *(f"--keep={glob_of(name)}" for name in kept)]
        picked = chosen(suite, "select", *options)
        assert set(kept) <= set(picked)
        take_log(suite)
        run_for(suite, suite.framework.runner, "select", *options)
        assert take_log(suite) == sorted(["0", *lines_of(suite, picked)])
    suite.testkin("run", *options)
    assert take_log(suite) == sorted(["0", *lines_of(suite, picked)])


def glob_of(name):
    return "".join(f"\\{sign}" if sign in "*?[\\" else sign for sign in name)


def test_verdicts_are_checked_on_mutants(suite):
    del suite.environment["LOG"]
    record(suite)
    prefix = suite.framework.prefix
    done = suite.testkin("verify", "--format=json")
    assert "cannot be run on mutants" not in done.stderr
    verified = suite.redundant()
    assert len({f"{prefix}small", f"{prefix}copy"} & set(verified)) == 1
    assert verified[f"{prefix}lax"] == f"{prefix}strict"
    assert f"{prefix}strict" not in verified


def test_a_cache_is_charged_to_every_case(suite):
    record(suite)
    prefix = suite.framework.prefix
    assert suite.blocks(f"{prefix}fails") == suite.blocks(f"{prefix}throws")


def test_a_crash_is_one_cases_and_the_rest_still_run(suite):
    suite.environment["CRASH"] = "1"
    record(suite, status=1)
    assert named(suite, "crashed") | named(suite, "failed") == {"crashes"}
    assert "needs" in named(suite, "passed")
    ran = json.loads(suite.testkin("run", "--format=json", status=1).stdout)
    assert {row["test"]: row["outcome"] for row in ran} == suite.tests()


def test_a_time_out_is_one_cases_and_fails_none_that_needs_another(suite):
    suite.environment |= {"HANG": "1", "NEED": "1"}
    record(suite, "--timeout=1", status=1)
    assert (named(suite, "timeout"), named(suite, "failed")) == ({"crashes"}, set())
    assert suite.tests("tags")[f"{suite.framework.prefix}prepares"] == "fixture"
    ran = json.loads(suite.testkin("run", "--timeout=1", "--format=json", status=1).stdout)
    assert {row["test"]: row["outcome"] for row in ran} == suite.tests()


def test_a_case_that_needs_another_passes_and_keeps_it(suite):
    suite.environment["NEED"] = "1"
    record(suite)
    prefix = suite.framework.prefix
    tags = {name: own for name, own in suite.tests("tags").items() if own and own != "slow"}
    assert tags == {f"{prefix}prepares": "fixture", f"{prefix}needs": "partial"}
    suite.testkin("run")


def test_the_recorded_filter_holds_for_run_and_selections(suite):
    suite.testkin("record", "--", "./suite", *suite.framework.only_small.split())
    assert list(suite.tests()) == [f"{suite.framework.prefix}small"]
    suite.environment["NEW"] = "1"
    take_log(suite)
    suite.testkin("run")
    run_for(suite, suite.framework.runner, "order")
    assert take_log(suite) == 2 * lines_of(suite, suite.tests())


def test_under_ctest_the_cases_are_the_tests_and_a_single_one_keeps_its_name(suite):
    program = f"{suite.folder}/suite"
    tests = f"add_test(all env A=1 {program})\nadd_test(one {program} {suite.framework.only_small})"
    suite.write("build/CTestTestfile.cmake", tests)
    suite.testkin("record", "--", "ctest", "--test-dir", "build")
    small = f"all/{suite.framework.prefix}small"
    lines = suite.tests("line")
    assert lines["one"] == lines[small]
    assert "all" not in lines
    for options in ([], ["--no-verify"]):
        flagged = suite.redundant(*options)
        assert ("one" in flagged) == (small in flagged)
        assert flagged.get("one") != small
        assert flagged.get(small) != "one"
    assert {row["test"] for row in suite.rows("run")} == set(lines)

    for programs in (["one"], ["all", "one"]):
        _, done = run_for(suite, "ctest", "select", "--budget=1", "--keep=one")
        assert re.findall(r"Test +#\d: (\w+)", done.stdout) == programs
        suite.environment["NEW"] = "1"


def test_a_script_that_hides_the_program_is_told_what_to_do(suite):
    told = suite.testkin("record", "--", "sh", "-c", "./suite").stderr
    assert f'"testkin record -- PROGRAM": {suite.folder}/suite' in told
    assert "the whole command is one test" in told


def test_the_times_add_up_to_one_run(suite):
    record(suite)
    ((start,),) = suite.sql("SELECT DISTINCT start_seconds FROM test")
    seconds = sum(own or 0 for own in suite.tests("seconds").values())
    options = ["select", f"--budget={(seconds + start) * 1.01 + 0.0001:.6f}s"]
    notes, _ = run_for(suite, suite.framework.runner, *options)
    assert "(100.0%)" in notes
    assert "give at least" in suite.refuses(
        "select", f"--budget={start / 2:.9f}s", "--for", suite.framework.runner
    )


only_googletest = pytest.mark.parametrize("built", ["gtest", "new gtest"], indirect=True)


@only_googletest
def test_a_failed_set_up_of_a_suite_is_a_failure(suite):
    suite.environment["NO_DB"] = "1"
    suite.testkin("record", "--gtest", "suite", status=1)
    assert named(suite, "error") == {"Db.reads"}
    assert "Db.reads: error" in suite.testkin("run", status=1).stderr


@only_googletest
def test_a_filter_in_the_environment_is_recorded_and_retires_nothing(suite):
    suite.testkin("record", "--gtest", "suite")
    everything = set(suite.tests())
    suite.environment["GTEST_FILTER"] = "Typed/*char*:A.small"
    suite.testkin("record", "--gtest", "suite")
    assert set(suite.tests()) == everything
    suite.store.unlink()
    suite.testkin("record", "--gtest", "suite")
    del suite.environment["GTEST_FILTER"]
    assert chosen(suite, "run") == ["A.small"]


@only_googletest
def test_cases_keep_the_history_that_they_had_under_other_spellings(suite):
    suite.testkin("record", "--test-function=A_small_Test::TestBody", "--", "./suite")
    suite.testkin("record", "--", "./suite")
    suite.testkin("record", "--gtest", "suite")
    runs = suite.tests("runs")
    assert (runs["A.small"], runs["A.copy"]) == (3, 2)
    assert not [name for name in runs if "TestBody" in name]
