"""A store of each format opens whole. stores/N.json holds what testkin said of stores/N.db when it
wrote it; neither file may ever change."""

import json
import shutil

import pytest

from project import HERE

STORES = sorted((HERE / "stores").glob("*.db"))


def check_answers(project, store):
    """Later versions may add columns."""
    saved = json.loads(store.with_suffix(".json").read_text())
    project.write("change.diff", saved["diff"])
    for question, expected in saved["texts"].items():
        assert project.testkin(*question.split()).stdout == expected, question
    for question, expected in saved["tables"].items():
        rows = project.rows(*question.split())
        assert [{key: row[key] for key in expected[0]} for row in rows] == expected, question


@pytest.mark.parametrize("store", STORES, ids=lambda path: path.stem)
def test_it_gives_the_answers_that_it_gave(project, store):
    shutil.copy(store, project.store)
    check_answers(project, store)
    tables = project.sql("SELECT name FROM sqlite_master WHERE type = 'table'", store)
    assert all(project.sql(f"SELECT 1 FROM {name}", store) for (name,) in tables)


@pytest.mark.parametrize("store", STORES, ids=lambda path: path.stem)
def test_it_merges_whole_and_takes_more(project, store):
    shutil.copy(store, project.folder / "old.db")
    project.testkin("merge", "old.db")
    check_answers(project, store)
    known = set(project.tests())
    shutil.copy(store, project.store)
    project.load("new\ta\n")
    assert set(project.tests()) == {*known, "new"}


def test_the_current_format_has_such_a_store(project):
    project.load("a\tx\n")
    ((version,),) = project.sql("PRAGMA user_version")
    assert [path.stem for path in STORES] == [str(number + 1) for number in range(version)]
