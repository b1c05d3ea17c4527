"""Verification spreads over machines, and the joined results give the verdicts of one run."""

import random
import shutil

import pytest

from graded import record_commands, runs_mutants
from project import Project

STEPS = 5
LIBRARY = "".join(
    f"int step{step}(int value) {{ return value > {step + 20} ? value : value * {step + 2}; }}\n"
    for step in range(STEPS)
)


def chained_tests():
    """Many lie within others, which may go themselves, and some check only a part of their work."""
    generator = random.Random(1)
    tests = {}
    for number in range(40):
        steps = generator.sample(range(STEPS), generator.randint(1, 3))
        checks = [
            f"step{step}(3) == {3 * (step + 2)}" + " || 1" * (generator.random() < 0.25)
            for step in steps
        ]
        declarations = "".join(f"int step{step}(int);" for step in steps)
        tests[f"case{number:02}"] = declarations + "".join(f"CHECK({each});" for each in checks)
    return tests


@pytest.fixture(scope="module")
def chained(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("chained"))
    record_commands(project, chained_tests(), library=LIBRARY)
    return project


def verify_copy(project, name, *options):
    shutil.copy(project.store, project.folder / name)
    return project.testkin("verify", "--db", name, *options)


def verify_in_shards(project, count, *options):
    names = [f"shard-{number}.db" for number in range(1, count + 1)]
    for number, name in enumerate(names, 1):
        done = verify_copy(project, name, f"--shard={number}/{count}", *options)
        assert f"This was shard {number} of {count}" in done.stdout
    (project.folder / "joined.db").unlink(missing_ok=True)
    project.testkin("merge", "--db=joined.db", *names)
    return names


def verdicts(project, store, *options):
    rows = project.rows("verify", "--db", store, *options)
    return {row["test"]: (row["keeper"], row["verdict"], row["mutants_killed"]) for row in rows}


def count_tested(project, store):
    return project.sql("SELECT count(DISTINCT test) FROM result", store)[0][0]


@pytest.mark.parametrize("count", [2, 5])
def test_joined_shards_have_the_verdicts_of_one_run(chained, count):
    verify_copy(chained, "whole.db")
    whole = verdicts(chained, "whole.db")
    assert {"copy", "subsumed", "refuted"} <= {verdict for _, verdict, _ in whole.values()}
    names = verify_in_shards(chained, count)
    assert not runs_mutants(chained, "redundant", "--db=joined.db")
    assert verdicts(chained, "joined.db") == whole
    assert max(count_tested(chained, name) for name in names) < count_tested(chained, "whole.db")


def test_with_all_each_test_is_run_by_one_shard(chained):
    verify_copy(chained, "whole.db", "--all")
    names = verify_in_shards(chained, 3, "--all")
    assert sum(count_tested(chained, name) for name in names) == len(chained_tests())
    assert not runs_mutants(chained, "verify", "--all", "--db=joined.db")
    assert chained.rows("mutants", "--db=joined.db") == chained.rows("mutants", "--db=whole.db")


@pytest.mark.parametrize("troubled", ["a.db", "b.db"])
def test_a_problem_that_one_shard_met_holds_for_all(chained, troubled):
    verify_copy(chained, "a.db")
    shutil.copy(chained.folder / "a.db", chained.folder / "b.db")
    listed = {row["test"] for row in chained.rows("redundant", "--db=a.db")}
    chained.sql("UPDATE result SET problem = 'it fails alone'", troubled)
    chained.testkin("merge", f"--db=with-{troubled}", "a.db", "b.db")
    assert listed
    assert not listed & {row["test"] for row in chained.rows("redundant", f"--db=with-{troubled}")}


@pytest.mark.parametrize("shard", ["0/2", "3/2", "2", "1/0", "a/b", "1/2/3", "", "-1/2"])
def test_a_shard_is_one_of_a_number(chained, shard):
    assert "--shard takes K/N" in chained.refuses("verify", f"--shard={shard}")
