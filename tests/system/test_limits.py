"""Input past a limit is refused without being held. Most of these inputs never end."""

import shlex

import pytest

from project import TESTKIN

CAP_KIB = 1_000_000


@pytest.fixture
def capped(project):
    """Pipes a start, and then one piece without end, into a command with little memory."""
    if "libasan" in project.run("ldd", TESTKIN).stdout:
        pytest.skip("AddressSanitizer cannot run under a memory cap")
    project.load_facts("endpoint(a, b, 'GET', '/').\n")
    before = project.store.read_bytes()

    def run(command, start, source):
        line = (
            f"{{ printf %s {shlex.quote(start)}; {source}; }} | (ulimit -v {CAP_KIB}; $0 {command})"
        )
        done = project.run("sh", "-c", line, TESTKIN, status=2)
        assert project.store.read_bytes() == before
        return done.stderr

    return run


@pytest.mark.parametrize(
    ("command", "start", "piece", "limit"),
    [
        ("import profiles -", "a\t", "b ", "256 MiB"),
        ("import lcov -", "TN:", "a", "256 MiB"),
        ("import go -", "mode: ", "a", "256 MiB"),
        ("evaluate --faults -", "a\t", "b", "256 MiB"),
        ("record --each -", "a\t", "b", "256 MiB"),
        ("impact --diff -", "--- ", "a", "256 MiB"),
        ("tests --settings -", "{", " ", "16 MiB"),
        ("import facts -", "a('", "b", "64 MiB"),
        ("import facts -", "a([", "1,", "4194304"),
        ("import facts -", "", "a(", "200"),
        ("import llvm-cov -", '{"', "a", "1 MiB"),
        ("import llvm-cov -", "", "[", "32"),
        ("import junit-xml -", "<testsuite>", "<a>", "1000"),
        ("import junit-xml -", "<testsuite name='", "a", "16 MiB"),
        ("import jacoco -", "<report><!--", "a", "16 MiB"),
    ],
)
def test_an_endless_input_meets_a_stated_limit(capped, command, start, piece, limit):
    assert limit in capped(command, start, f"yes {shlex.quote(piece * 4000)} | tr -d '\\n'")


def test_a_limit_counts_what_is_unpacked(capped):
    assert "256 MiB" in capped("import profiles -", "", "gzip -1 < /dev/zero")


def test_deep_json_and_entities_that_multiply_are_refused(capped):
    assert "depth" in capped("tests --settings -", "[" * 5000, "true")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    start = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><testsuite name="&e12;"/>'
    assert "amplification" in capped("import junit-xml -", start, "true")


def test_what_is_no_database_is_not_unpacked_to_the_disk(capped):
    assert "coverage.py" in capped("import coveragepy -", "", "cat /dev/zero")
    assert "JaCoCo" in capped("import jacoco $(ln -s /dev/stdin a.exec; echo a.exec)", "", "yes")


def test_running_out_of_memory_is_an_error_like_any_other(capped):
    message = capped("import profiles -", "", "seq -f 'test%.0f\tblock' inf")
    assert message.splitlines()[-1].startswith("testkin: out of memory")
