"""The rule by which a candidate is verified, in every way of recording native code."""

import shutil

import pytest

import graded
from graded import TESTS, finding, record_commands, record_functions, verdicts
from project import COMPILERS

WAYS = [record_commands, record_functions, graded.record_marked]


def check_the_graded_suite(project):
    rows = {graded.bare(row["test"]): row for row in project.rows("redundant")}
    listed = {name: (graded.bare(row["covered_by"]), row["verdict"]) for name, row in rows.items()}
    assert listed["small_too"] in {("small", "copy"), ("sum", "subsumed")}
    assert not {"sum", "blind"} & set(listed)
    for row in rows.values():
        assert row["confidence"] == "high"
        assert 0 < row["mutants_killed"] <= row["mutants_tried"]
    assert verdicts(project)["blind"] == "kills-nothing"


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("way", WAYS)
def test_only_what_a_keeper_kills_too_is_listed(project, way, compiler):
    way(project, compiler=compiler)
    check_the_graded_suite(project)


@pytest.mark.parametrize("flags", ["-O2", "-no-pie", "-static", "-fsanitize=address"])
def test_other_builds_verify_too(project, flags):
    record_commands(project, TESTS, flags)
    check_the_graded_suite(project)


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_googletest_and_a_shared_library(project, compiler):
    project.write("src/library.c", graded.LIBRARY)
    cases = "".join(f"TEST(Graded, {name}) {{ {body} }}\n" for name, body in TESTS.items())
    head = f"#include <gtest/gtest.h>\n{graded.HEAD}#define CHECK EXPECT_TRUE\n"
    project.write("tests/suite.cpp", head + cases)
    project.cc("gcc", "-shared", "-fPIC", "src/library.c", "-o", "libgraded.so")
    libraries = ["-L.", "-lgraded", "-Wl,-rpath,$ORIGIN", "-lgtest", "-lgtest_main"]
    project.cc(compiler, "tests/suite.cpp", *libraries, "-o", "suite")
    project.testkin("record", "--gtest", "suite")
    check_the_graded_suite(project)


def test_ctest_judges_mutants_by_its_own_rules(project):
    printing = {
        name: 'printf("<%d>", clamp(7, 50));' for name in ("matched", "matched_too", "unread")
    }
    record_commands(project, printing)
    project.store.unlink()
    project.write(
        "CTestTestfile.cmake",
        "".join(f"add_test({name} ./suite {name})\n" for name in printing)
        + 'set_tests_properties(matched matched_too PROPERTIES PASS_REGULAR_EXPRESSION "<7>")',
    )
    project.testkin("record", "--ctest", ".")
    project.testkin("verify", "--all")
    killers = {row["killers"] for row in project.rows("mutants")}
    assert killers == {"matched, matched_too", None}
    assert "unread" not in project.redundant().values()


@pytest.mark.parametrize("way", WAYS)
def test_a_keeper_that_checks_less_is_refuted_by_a_mutant(project, way):
    way(project, {"strict": TESTS["small"], "lax": "clamp(7, 50); clamp(80, 50);"})
    assert project.redundant() == {}
    assert [graded.bare(name) for name in project.redundant("--no-verify")] == ["strict"]
    row = finding(project, "strict")
    assert row["verdict"] == "refuted"
    assert row["reason"].startswith("only it kills src/library.c:2: a condition")
    assert "1 refuted" in project.testkin("redundant").stderr


def test_the_next_keeper_is_tried_when_the_nearest_fails(project):
    record_commands(
        project, {"small": TESTS["small"], "blind": TESTS["blind"], "sum": TESTS["sum"]}
    )
    assert project.redundant() == {"small": "sum"}


def test_no_keeper_is_itself_dropped(project):
    record_commands(project, {**TESTS, "pair": TESTS["small"] + TESTS["large"]})
    flags = project.redundant()
    assert len(flags) >= 3
    assert not set(flags) & set(flags.values())


def test_a_keeper_must_take_every_arc(project):
    loop = "int values[] = {%s}; CHECK(total(values, 9) > 0);"
    others = {"both": "clamp(7, 50); clamp(80, 50);", "low": loop % ("7," * 9)}
    record_commands(project, {**others, "high": loop % ("80," * 9)})
    assert project.redundant("--no-verify", "--threshold", "32")
    assert project.redundant("--threshold", "32") == {}


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ("same(-20, 10)", "a negative operand"),
        ("same(5000000000, 10)", "an operand of 33 to 53 bits"),
        ("halve(0)", "a loop that never runs"),
        ("is_tiny(0.0 / 0.0)", "NaN"),
    ],
)
def test_a_keeper_must_meet_every_kind_of_value(project, call, kind):
    library = """int same(long a, long b) { if (a != b) return 0; return 1; }
        int is_tiny(double a) { return a < 0.5; }
        int halve(int count) { while (count > 0) count /= 2; return count; }"""
    head = "int same(long, long), is_tiny(double), halve(int);"
    usual = "CHECK(!same(20, 10) && same(3, 3) && !is_tiny(2) && !halve(9));"
    record_commands(
        project, {"odd": f"{head} CHECK(!{call});", "usual": head + usual}, library=library
    )
    row = finding(project, "odd")
    assert (row["verdict"], project.redundant()) == ("refuted", {})
    assert kind in row["reason"]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("bug_12", ""),
        ("CVE_2024_1", ""),
        ("fixesIssue7", ""),
        ("plain", "/* Guards against the regression in 1.2. */"),
        ("plain", "// see #1234\n"),
        ("plain", "/* As in LANG-1141. */"),
    ],
)
@pytest.mark.parametrize("way", WAYS)
def test_a_regression_test_stays(project, way, name, body):
    way(project, {name: body + TESTS["small"], "sum": TESTS["sum"]})
    assert verdicts(project) == {name: "regression"}


def test_a_word_that_only_holds_bug_protects_nothing(project):
    record_functions(project, {"debugs": 'puts("bug");' + TESTS["small"], "sum": TESTS["sum"]})
    assert project.redundant() == {"test_debugs": "test_sum"}


def test_of_two_copies_the_regression_test_is_the_keeper(project):
    record_commands(project, dict.fromkeys(["a", "bug_1", "bug_2", "z"], TESTS["small"]))
    assert project.redundant() == dict.fromkeys(["a", "bug_2", "z"], "bug_1")


def test_a_copy_goes_although_it_kills_nothing(project):
    record_commands(project, dict.fromkeys("ab", TESTS["blind"]))
    (row,) = project.rows("redundant")
    assert (row["test"], row["verdict"], row["mutants_killed"]) == ("b", "copy", 0)


def test_a_light_build_gives_neither_copies_nor_high_confidence(project):
    record_commands(project, dict.fromkeys("ab", TESTS["small"]), compiler="--light gcc")
    (row,) = project.rows("redundant")
    assert (row["verdict"], row["confidence"]) == ("subsumed", "medium")


def test_a_test_that_fails_alone_is_not_verified_and_covers_none(project):
    needy = "extern int is_ready; CHECK(is_ready);" + TESTS["sum"]
    tests = {"first": "extern int is_ready; is_ready = 1;", "small": TESTS["small"], "needy": needy}
    record_functions(project, tests, library=f"int is_ready; {graded.LIBRARY}")
    row = finding(project, "small")
    assert (row["verdict"], project.redundant()) == ("unverifiable", {})
    assert "does not pass without any mutant" in row["reason"]


def test_a_keeper_that_fails_by_chance_confirms_nothing(project):
    toss = 'FILE *dice = fopen("/dev/urandom", "r"); CHECK(access("loaded", 0) || fgetc(dice) % 3);'
    record_commands(
        project, {"small": TESTS["small"], "flaky": f"clamp(7, 50); clamp(80, 50); {toss}"}
    )
    project.write("loaded", "")
    assert project.redundant() == {}


def test_a_test_that_varies_is_never_dropped(project):
    varying = 'if (access("again", 0)) fopen("again", "w"); else clamp(80, 50);' + TESTS["small"]
    record_commands(project, {"varying": varying, "sum": TESTS["sum"]}, recording=["--repeat", "2"])
    assert verdicts(project) == {"varying": "unverifiable"}


def test_what_a_test_prints_counts_as_what_it_may_check(project):
    printing = {"prints": 'printf("%d", clamp(7, 50));', "silent": "clamp(7, 50); clamp(80, 50);"}
    record_commands(project, printing)
    assert "changed the output" in finding(project, "prints")["reason"]


def test_keepers_do_not_depend_on_run_times(project):
    def keepers(slow):
        record_commands(project, dict.fromkeys("ab", TESTS["small"]))
        project.sql(
            f"UPDATE run SET seconds = 9 WHERE test = (SELECT id FROM test WHERE name = '{slow}')"
        )
        flags = project.redundant(), project.redundant("--no-verify")
        project.store.unlink()
        return flags

    assert keepers("a") == keepers("b") == ({"b": "a"}, {"b": "a"})


@pytest.mark.parametrize("options", [["--no-verify"], ["--share", "40%"], ["--method", "cluster"]])
def test_candidates_are_low_and_come_with_no_advice(project, options):
    record_commands(project)
    rows = project.rows("redundant", *options)
    assert rows
    cells = {(row["confidence"], row["verdict"], row["mutants_tried"]) for row in rows}
    assert cells == {("low", "candidate", None)}
    done = project.testkin("redundant", *options)
    assert not {"delete", "Dropping", "saves"} & set(done.stdout.split())
    assert project.sql("SELECT * FROM result") == []


def test_imported_tests_stay_candidates_beside_verified_ones(project):
    record_commands(project)
    project.load("one\tx y\ntwo\tx y\n")
    rows = project.rows("redundant")
    assert (
        [row["test"] for row in rows if row["verdict"] == "candidate"]
        == [rows[-1]["test"]]
        == ["two"]
    )
    assert rows[0]["confidence"] == "high"


def test_verify_refuses_what_it_cannot_do(project):
    project.load("one\tx y\ntwo\tx y\n")
    assert "testkin cc" in project.refuses("verify")
    record_commands(project)
    assert "matches no test" in project.refuses("verify", "smal")
    assert "-j takes" in project.refuses("verify", "-j0")
    for budget in ("10", "0s", "-1s", "soon", "20%", "nans", ""):
        assert "--budget takes a time" in project.refuses("verify", "--budget", budget)


def test_a_program_that_has_changed_is_not_started(project):
    record_commands(project)
    shutil.copy("/bin/false", project.folder / "suite")
    assert "programs have changed" in project.testkin("redundant").stderr
    assert {row["verdict"] for row in project.rows("redundant")} == {"candidate"}
    assert "record them again" in project.refuses("verify")


def test_a_store_from_another_machine_starts_nothing_until_asked(project):
    record_commands(project)
    project.sql("UPDATE recipe SET origin = origin + 1")
    for command in (["redundant"], ["report", "-o", "page.html"], ["compare", "small", "sum"]):
        assert not graded.runs_mutants(project, *command)
    assert "recorded elsewhere" in project.testkin("redundant").stderr
    assert {row["verdict"] for row in project.rows("redundant")} == {"candidate"}
    project.testkin("verify")
    check_the_graded_suite(project)


def test_a_copy_of_the_project_starts_nothing_until_asked(project, tmp_path_factory):
    record_commands(project)
    copy = tmp_path_factory.mktemp("copy") / "project"
    shutil.move(project.folder, copy)
    project.folder = copy
    assert {row["verdict"] for row in project.rows("redundant")} == {"candidate"}
    project.testkin("verify")
    check_the_graded_suite(project)
