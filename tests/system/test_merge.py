"""The stores of shards join into the one that a whole recording would have given."""

import itertools
import shutil

from project import TESTKIN

COMMANDS = {
    "a": "./echo 1",
    "b": "./echo 2",
    "c": "./echo -5",
    "d": "./echo 1 2; false",
    "e": "./echo 1",
}
QUESTIONS = [["tests"], ["redundant"], ["order"], ["export", "profiles"], ["compare", "a", "c"]]


def record(project, store, names, status=0):
    project.record_each({name: COMMANDS[name] for name in names}, f"--db={store}", status=status)


def answers(project, store):
    return [project.testkin(*question, f"--db={store}").stdout for question in QUESTIONS]


def test_any_order_gives_the_same_store(echo):
    record(echo, "1.db", "ab")
    record(echo, "2.db", "cd", status=1)
    record(echo, "3.db", "ea")
    results = set()
    for order in itertools.permutations(["1.db", "2.db", "3.db"]):
        echo.store.unlink(missing_ok=True)
        assert "merged 5 tests" in echo.testkin("merge", *order).stderr
        results.add(echo.store.read_bytes())
    assert len(results) == 1
    assert echo.tests("runs") == {"a": 2, "b": 1, "c": 1, "d": 1, "e": 1}

    expected = answers(echo, "testkin.db")
    for store in ("3.db", "1.db", "2.db", "1.db"):
        echo.testkin("merge", "--db=steps.db", store)
    assert answers(echo, "steps.db") == expected


def test_a_merged_store_knows_all_that_its_source_did(echo):
    record(echo, "whole.db", "abcde", status=1)
    echo.testkin(
        "import", "facts", "--db=whole.db", "-", input="endpoint('a', 'c', 'GET', '/x').\n"
    )
    echo.testkin("merge", "whole.db")
    assert answers(echo, "testkin.db") == answers(echo, "whole.db")
    assert "'/x'" in echo.testkin("export", "endpoints").stdout
    assert echo.testkin("run", "--on-failure=continue", status=1).stderr.endswith(
        "4 passed, 1 failed\n"
    )
    source = (echo.folder / "library.c").read_text()
    echo.write("new.c", source.replace("return -1", "return -2"))
    diff = echo.run("diff", "-u", *["--label=library.c"] * 2, "library.c", "new.c", status=1).stdout
    impact = [
        echo.testkin("impact", "--diff=-", f"--db={store}", input=diff).stdout
        for store in ("testkin.db", "whole.db")
    ]
    assert impact[0] == impact[1]
    assert "executes library.c" in impact[0]


def test_shards_that_start_from_an_old_store_do_not_revive_a_deleted_test(echo):
    record(echo, "old.db", "abc")
    for store, names in (("1.db", "a"), ("2.db", "b")):
        shutil.copy(echo.folder / "old.db", echo.folder / store)
        record(echo, store, names)
    echo.testkin("merge", "1.db", "old.db", "2.db")
    assert echo.tests("runs") == {"a": 2, "b": 2}


def test_only_a_whole_merge_retires(echo):
    record(echo, "testkin.db", "ab")
    record(echo, "1.db", "ae")
    assert "stay: 1" in echo.testkin("merge", "1.db").stderr
    assert set(echo.tests()) == set("abe")
    echo.testkin("merge", "--whole", "1.db")
    assert set(echo.tests()) == set("ae")


def test_a_test_that_its_shard_did_not_confirm_covers_no_other(echo):
    record(echo, "1.db", "ae")
    echo.write_list({"a": "./echo 1", "stop": "kill -INT $PPID; sleep 60", "e": "./echo 1"})
    echo.run(TESTKIN, "record", "--each=list", "--db=1.db", status=-2)
    echo.testkin("merge", "1.db")
    assert "not reached by the latest recording" in echo.testkin("redundant").stderr
    assert echo.redundant() == {}


def test_a_bad_store_changes_nothing(echo):
    record(echo, "testkin.db", "a")
    record(echo, "1.db", "b")
    assert "not a testkin store" in echo.refuses("merge", "1.db", "library.c")
    assert "no such store" in echo.refuses("merge", "1.db", "2.db")
    assert "merged into" in echo.refuses("merge", "1.db", "./testkin.db")
    record(echo, "2.db", "c")
    echo.sql("UPDATE profile SET data = x'00'", store="2.db")
    assert "2.db: the store is damaged" in echo.refuses("merge", "1.db", "2.db")
