"""Hyperion's published facts, against the answers that come with them."""

import lzma
from itertools import product

import pytest

from facts import CRITERIA, DOMAINS, SOURCES
from project import ROOT

DATA = ROOT.parent / "shared" / "data" / "hyperion"
NAMES = [
    "trainticket",
    "trainticket-july",
    "fullteaching-concrete",
    "fullteaching-endpoint",
    "fullteaching-unit",
]

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason=f"needs {DATA}")


def check_answers(project, name, *options):
    patterns = DATA / f"{name.partition('-')[0]}-uri-regex.pl"
    for domain, source, criterion in product(DOMAINS, SOURCES, CRITERIA):
        choice = [f"--domain={domain}", f"--source={source}", f"--criterion={criterion}"]
        output = project.testkin(
            "similar", *choice, "--uri-regex", patterns, "--format=tsv", *options
        )
        expected = DATA / "expected" / f"{name}.{domain}.{source}.{criterion}.tsv.xz"
        is_equal = (
            output.stdout.partition("\n")[2] == lzma.decompress(expected.read_bytes()).decode()
        )
        assert is_equal, expected


@pytest.mark.parametrize("name", NAMES)
def test_every_answer_is_reproduced_after_a_round_trip(project, name):
    project.testkin("import", "facts", DATA / f"{name}.pl.xz")
    exported = project.testkin("export", "facts").stdout
    project.consult(exported)
    project.consult(project.testkin("export", "endpoints").stdout)
    check_answers(project, name)

    project.store.unlink()
    project.load_facts(exported)
    is_equal = project.testkin("export", "facts").stdout == exported
    assert is_equal


def test_the_prolog_library_gives_the_same_answers(project):
    project.testkin("import", "facts", DATA / "trainticket-july.pl.xz")
    check_answers(project, "trainticket-july", "--rules=/dev/null")
