"""Accuracy on real suites with known mutants, where that data is at hand."""

import pytest

from project import ROOT

MUTANTS = ROOT.parent / "shared" / "data" / "mutants"
pytestmark = pytest.mark.skipif(not MUTANTS.is_dir(), reason="the shared data is not here")


@pytest.mark.parametrize("subject", ["pcre2", "grep"])
def test_containment_beats_coverage_alone_and_loses_no_mutant(project, subject):
    project.testkin("import", "profiles", MUTANTS / subject / "profiles.tsv.xz")
    rows = project.rows("evaluate", "--faults", MUTANTS / subject / "faults.tsv.xz")
    assert rows[0]["share"] > 0.1
    assert rows[0]["faults_lost"] == 0
    for ours, theirs in zip(rows[::2], rows[1::2], strict=True):
        assert ours["false_positives"] < theirs["false_positives"]


def scores(project, subject):
    store = f"--db={subject.name}.db"
    project.testkin("import", "profiles", subject / "profiles.tsv.xz", store)
    return project.rows("evaluate", "--faults", subject / "faults.tsv.xz", "--budget=10%", store)


def test_the_order_finds_faults_as_soon_as_greedy_coverage(project):
    rows = [scores(project, subject) for subject in (MUTANTS.parent / "faults").iterdir()]
    assert len(rows) == 7
    assert sum(ours["apfd"] - greedy["apfd"] for ours, greedy, _ in rows) >= 0


@pytest.mark.parametrize(("subject", "greedy_loss"), [("pcre2", 83), ("grep", 53)])
def test_a_tenth_of_the_suite_loses_fewer_mutants_than_greedy(project, subject, greedy_loss):
    assert scores(project, MUTANTS / subject)[0]["faults_lost"] < greedy_loss
