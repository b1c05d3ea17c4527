"""What new tests add, also against a store from an earlier build."""

import shutil

import pytest

OLD = "old1\ta b c\nold2\tc d\n"
PROGRAM = """
#include <stdlib.h>
int sign(int n) { if (n < 0) return -1; return n > 0; }
int half(int n) { if (n % 2) return 0; return n / 2; }
int twice(int n) { return n * 2; }
int main(int count, char **words) {
    int (*const functions[])(int) = {sign, half, twice};
    functions[atoi(words[1])](atoi(words[count - 1]));
    return 0;
}
"""
EXISTING = {"sign": "./p 0 5", "half": "./p 1 4"}
NEW = {"sign again": "./p 0 5", "negative": "./p 0 -5", "half again": "./p 1 4", "twice": "./p 2 1"}


def verdicts(project, *arguments):
    return {row["test"]: row["verdict"] for row in project.rows("novelty", *arguments)}


def test_each_is_measured_against_the_suite_and_its_nearest(project):
    project.load(OLD + "new_copy\ta b\nnew_mix\ta b d\nnew_more\tc d e f\n")
    rows = project.rows("novelty", "new_*")
    assert [(row["test"], row["novelty"], row["nearest"], row["cost"]) for row in rows] == [
        ("new_more", 2.5, "old2", 2.5),
        ("new_copy", 0, "old1", 0),
        ("new_mix", 0, "old1", 1.25),
    ]
    assert (rows[0]["new_arcs"], rows[0]["such_as"]) == (2, "e")


def test_of_equal_new_tests_only_one_adds_anything(project):
    project.load(OLD + "".join(f"new{number}\ta x\n" for number in range(3)))
    rows = project.rows("novelty", "new*")
    assert [(row["verdict"], row["nearest_new"]) for row in rows] == [
        ("adds", None),
        ("repeats", "new0"),
        ("repeats", "new0"),
    ]


@pytest.mark.parametrize(("least", "status"), [("0", 0), ("1.25", 0), ("1.3", 1)])
def test_the_gate(project, least, status):
    project.load(OLD + "new\ta x\n")
    assert "new" in project.testkin("novelty", "new", "--fail-below", least, status=status).stdout


def test_unsound_tests_neither_cover_nor_fail_the_gate(project):
    project.load(
        "old\ta\nold\toutcome\tfailed\nnew\ta\nnew_empty\t\nnew_bad\ta\nnew_bad\ttag\tpartial\n"
    )
    expected = {"new": "adds", "new_empty": "unjudged", "new_bad": "unjudged"}
    assert verdicts(project, "new*", "--fail-below=1") == expected


def test_a_mistake_does_not_pass_the_gate(project):
    project.load(OLD)
    assert "matches no test" in project.refuses("novelty", "old1", "nwe*", "--fail-below=1")
    assert "no such store" in project.refuses("novelty", "--base=none.db")
    assert "is the store itself" in project.refuses("novelty", "--base=./testkin.db")
    assert "needs globs" in project.refuses("novelty")
    assert "--fail-below takes" in project.refuses("novelty", "old1", "--fail-below=x")


def test_names_stay_text_in_markdown(project):
    project.load(OLD + "n|a `b` <i>@me\\|\ta\n")
    lines = project.testkin("novelty", "n*", "--format=markdown").stdout.splitlines()
    assert lines[1].startswith("|---|---:|")
    assert lines[2].startswith("| `` n\\|a `b` <i>@me%5C\\| `` | 0.00 | old1 |")
    assert len({line.replace("\\|", "").count("|") for line in lines[:3]}) == 1


@pytest.fixture
def rebuilt(project):
    """The base has EXISTING. Since then `half` has changed, and all lines have moved."""
    project.write("p.c", PROGRAM)
    project.cc("gcc", "p.c", "-o", "p")
    project.record_each(EXISTING, "--db=base.db")
    project.write("p.c", "\n\n" + PROGRAM.replace("n / 2", "n >> 1"))
    project.cc("gcc", "p.c", "-o", "p")
    return project


def test_unchanged_functions_match_an_earlier_build(rebuilt):
    rebuilt.record_each(NEW)
    assert verdicts(rebuilt, "--base=base.db", "--no-verify") == {
        "sign again": "repeats",
        "negative": "adds",
        "half again": "unsure",
        "twice": "adds",
    }
    text = rebuilt.testkin("novelty", "--base=base.db", "--no-verify").stdout
    assert "Of the 4 functions that the new tests run, 2 match the base, 1 could not be" in text
    assert "sign (p.c:5)" in text
    assert verdicts(rebuilt, "--base=base.db")["half again"] == "repeats"


def test_tests_that_were_recorded_again_leave_nothing_unmatched(rebuilt):
    rebuilt.record_each(EXISTING | NEW)
    assert verdicts(rebuilt, "--base=base.db")["half again"] == "repeats"
    assert {row["unmatched"] for row in rebuilt.rows("novelty", "--base=base.db")} == {0}


def test_a_renamed_test_is_not_covered_by_its_old_self(rebuilt):
    rebuilt.record_each({"half": "./p 1 4", "renamed": "./p 0 5"})
    assert verdicts(rebuilt, "--base=base.db", "--fail-below=1") == {"renamed": "adds"}


def test_no_new_test_passes_the_gate(project):
    project.load(OLD)
    shutil.copy(project.store, project.folder / "base.db")
    assert "No test is new" in project.testkin("novelty", "--base=base.db", "--fail-below=1").stdout
