"""A test's name stays text in every output."""

import csv
import io
import json
import unicodedata
import xml.etree.ElementTree as ElementTree
from urllib.parse import quote, unquote

import pytest

NAMES = [
    '"quoted',
    "=1+1",
    "=5% off",
    "-2+@SUM(A1)",
    "tab\tand\nline",
    "\x1b]0;title\x07\x1b[2J\x9b",
    "left\u202eright\u2028apart",
    "<script>&amp;]]>",
    "a|b `c` [d](e) @f *g*",
    "'). :- halt. %41\\",
    "$(touch hit); `touch hit`",
]
COMMANDS = ["tests", "order", "cluster", "groups --shards=2", "run -- true {}"]


@pytest.fixture
def suite(project):
    project.load("".join(f"{quote(name)}\tx\n" for name in NAMES))
    return project


def output(project, command, form):
    name, *rest = command.split()
    done = project.testkin(name, f"--format={form}", *rest)
    for character in (done.stdout if form != "json" else "") + done.stderr:
        assert character in "\t\n" or unicodedata.category(character) not in ("Cc", "Cf", "Zl")
    assert not (project.folder / "hit").exists()
    return done.stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_in_tables(suite, command):
    assert {row["test"] for row in json.loads(output(suite, command, "json"))} == set(NAMES)

    rows = csv.DictReader(io.StringIO(output(suite, command, "tsv")), delimiter="\t")
    cells = [row["test"] for row in rows]
    assert set(map(unquote, cells)) == set(NAMES)
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)

    header, *lines = output(suite, command, "markdown").split("\n\n")[0].splitlines()
    assert len(lines) == 1 + len(NAMES)
    assert {line.replace("\\|", "").count("|") for line in lines} == {header.count("|")}

    assert len(output(suite, command, "text").split("\n\n")[0].splitlines()) == 1 + len(NAMES)


def test_as_a_table_spells_it_a_name_can_be_passed_on(suite):
    cells = [line.split("\t")[0] for line in output(suite, "tests", "tsv").splitlines()[1:]]
    for cell in cells:
        suite.testkin("compare", cell, cells[0])
        assert unquote(cell) not in suite.redundant(f"--keep={cell}")
    suite.testkin("forget", *cells[1:])
    assert list(suite.tests()) == [unquote(cells[0])]


def test_in_xml(suite):
    suite.testkin("run", "--junit=report.xml", "--", "true")
    cases = ElementTree.parse(suite.folder / "report.xml").iter("testcase")
    assert {unquote(case.get("name")) for case in cases} == set(map(unquote, NAMES))
    plot = ElementTree.fromstring(suite.testkin("plot", "dendrogram", "-o", "-").stdout)
    assert "<script>&amp;]]>" in set(plot.itertext())
    assert not any(element.tag.endswith("script") for element in plot.iter())


def test_in_prolog(project):
    spelt = ("".join(f"\\x{ord(letter):x}\\" for letter in name) for name in NAMES)
    facts = "".join(f"endpoint('{name}', c, 'GET', '/').\n" for name in spelt)
    project.load_facts("% testkin: quoted text has standard escapes\n" + facts)
    goal = "forall(endpoint(T, _, _, _), (atom_codes(T, C), print(C), nl))"
    printed = project.consult(project.testkin("export", "endpoints").stdout, goal)
    assert {"".join(map(chr, json.loads(line))) for line in printed.splitlines()} == set(NAMES)
