"""Accuracy on real suites with known mutants, where that data is at hand."""

import pytest

from project import ROOT

MUTANTS = ROOT.parent / "shared" / "data" / "mutants"


@pytest.mark.skipif(not MUTANTS.is_dir(), reason="the shared data is not here")
@pytest.mark.parametrize("subject", ["pcre2", "grep"])
def test_containment_beats_coverage_alone_and_loses_no_mutant(project, subject):
    project.testkin("import", "profiles", MUTANTS / subject / "profiles.tsv.xz")
    rows = project.rows("evaluate", "--faults", MUTANTS / subject / "faults.tsv.xz")
    assert rows[0]["share"] > 0.1
    assert rows[0]["faults_lost"] == 0
    for ours, theirs in zip(rows[::2], rows[1::2], strict=True):
        assert ours["false_positives"] < theirs["false_positives"]
