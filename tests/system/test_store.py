"""The store under concurrent writers, kills, full disks and damage."""

import random
import resource
import signal
import time

import pytest

from project import wait_until

COMMANDS = [["tests"], ["redundant"], ["export", "profiles"], ["import", "profiles", "good"]]


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def big_table(prefix, tests):
    numbers = random.Random(1)
    blocks = (" ".join(f"b{numbers.randrange(50000)}" for _ in range(300)) for _ in range(tests))
    return "".join(f"{prefix}{number}\t{items}\n" for number, items in enumerate(blocks))


def test_eight_writers_at_once_lose_nothing(echo):
    for writer in range(8):
        lines = (f"w{writer}.{test}\t./echo {writer - 4} twice\n" for test in range(10))
        echo.write(f"list{writer}", "".join(lines))
    writers = [echo.start("record", "--each", f"list{writer}") for writer in range(8)]
    for writer in writers:
        assert "recorded 10 tests" in writer.communicate()[1]
    profiles = echo.profiles()
    assert len(profiles) == 80
    assert all(each.symbols() == {"sign", "twice"} for each in profiles.values())


def test_two_recordings_of_one_suite_retire_nothing(echo):
    echo.write_list({f"t{number}": "./echo 1" for number in range(40)})
    for recorder in [echo.start("record", "--each", "list") for _ in range(2)]:
        assert "no longer" not in recorder.communicate()[1]
    assert list(echo.tests("runs").values()) == [2] * 40


def test_a_killed_import_is_all_or_nothing(project):
    project.load("old\ta\n")
    project.write("big", big_table("t", 1500))
    with project.start("import", "profiles", "big") as importer:
        journal = project.folder / "testkin.db-journal"
        wait_until(lambda: journal.exists() or importer.poll() is not None)
        time.sleep(0.1)
        importer.send_signal(signal.SIGKILL)
    assert len(project.tests()) in (1, 1501)
    assert project.sql("PRAGMA integrity_check") == [("ok",)]


def test_an_import_that_fills_the_disk_changes_nothing(project):
    project.load("old\ta\n")
    project.write("big", big_table("t", 300))
    message = project.refuses("import", "profiles", "big", preexec_fn=limit_files_to(200_000))
    assert message.startswith("testkin: testkin.db: ")
    assert list(project.tests()) == ["old"]


def test_a_recording_that_fills_the_disk_keeps_its_finished_tests(echo):
    echo.write_list({f"t{number}": "./echo 1; seq 2000; false" for number in range(60)})
    done = echo.testkin("record", "--each", "list", status=2, preexec_fn=limit_files_to(200_000))
    assert "--resume" in done.stderr
    assert 0 < len(echo.tests()) < 60
    echo.testkin("record", "--each", "list", "--resume", status=1)
    assert list(echo.tests("runs").values()) == [1] * 60


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 2", "format version 2, from a newer testkin"),
        ("PRAGMA application_id = 7", "not a testkin store"),
        ("DROP TABLE run", "damaged"),
    ],
)
def test_a_foreign_newer_or_broken_store_is_refused_untouched(project, change, message):
    project.testkin("import", "profiles", project.write("good", "a\tx\n"))
    project.sql(change)
    for command in COMMANDS:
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
    project.load(big_table("t", 20))
    project.write("testkin.db", project.store.read_bytes()[:30000])
    assert "damaged" in project.refuses("redundant")


def test_the_option_beats_the_variable_which_beats_the_default(project):
    project.environment["TESTKIN_DB"] = ":memory:"
    project.load("a\tx\n")
    project.testkin("--db", "file:é?x", "import", "profiles", "-", input="b\tx\n")
    assert list(project.tests()) == ["a"]
    assert [row["test"] for row in project.rows("tests", "--db", "file:é?x")] == ["b"]
    assert sorted(path.name for path in project.folder.iterdir()) == [":memory:", "file:é?x"]
