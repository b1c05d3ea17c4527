"""The store when it is damaged, foreign, newer or shared."""

import pytest

COMMANDS = [["tests"], ["redundant"], ["export", "profiles"], ["import", "profiles", "good"]]


def test_two_recordings_of_one_suite_retire_nothing(echo):
    echo.write_list({f"t{number}": "./echo 1" for number in range(40)})
    for recorder in [echo.start("record", "--each", "list") for _ in range(2)]:
        assert "no longer" not in recorder.communicate()[1]
    assert list(echo.tests("runs").values()) == [2] * 40


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "format version 99, from a newer testkin"),
        ("PRAGMA application_id = 7", "not a testkin store"),
        ("DROP TABLE run", "damaged"),
    ],
)
def test_a_foreign_newer_or_broken_store_is_refused_untouched(project, change, message):
    project.testkin("import", "profiles", project.write("good", "a\tx\n"))
    project.sql(change)
    for command in [*COMMANDS, ["merge", "--db=other", "testkin.db"]]:
        assert message in project.refuses(*command)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE profile SET data = substr(data, 1, 9)",
        "DELETE FROM site WHERE id = 0",
        "DELETE FROM site WHERE id = 1",
        "UPDATE run SET outcome = 'fine'",
    ],
)
def test_damaged_rows_are_reported_and_not_used(project, change):
    project.load("a\tx y\n")
    project.sql(change)
    assert "testkin.db: the store is damaged" in project.refuses("redundant")


def test_other_files_are_not_taken_for_a_store(project):
    project.write("good", "a\tx\n")
    assert "no such store" in project.refuses("tests")
    assert "a folder" in project.refuses("tests", "--db", ".")
    assert "cannot write" in project.refuses("import", "profiles", "good", "--db", "no/where.db")
    project.write("testkin.db", "my notes\n" * 100)
    for command in [*COMMANDS, ["record", "--", "true"]]:
        assert "testkin.db: not a testkin store" in project.refuses(*command)


def test_a_truncated_store_is_refused(project):
    project.load("".join(f"t{number}\tb{number}\n" for number in range(500)))
    project.write("testkin.db", project.store.read_bytes()[:30000])
    assert "damaged" in project.refuses("redundant")


def test_the_option_beats_the_variable_which_beats_the_default(project):
    project.environment["TESTKIN_DB"] = ":memory:"
    project.load("a\tx\n")
    project.testkin("--db", "file:é?x", "import", "profiles", "-", input="b\tx\n")
    assert list(project.tests()) == ["a"]
    assert [row["test"] for row in project.rows("tests", "--db", "file:é?x")] == ["b"]
    assert sorted(path.name for path in project.folder.iterdir()) == [":memory:", "file:é?x"]
