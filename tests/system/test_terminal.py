"""Text for people fits the terminal, and leads with what they came for."""

import fcntl
import os
import pty
import struct
import subprocess
import termios
from contextlib import suppress

import pytest

import pythons
from project import TESTKIN, Project

APP = """
def price(count, label=""):
    for _ in range(len(label)):
        count += 0
    return count * 2 if count < 10 else count
"""
LONG = "of_a_test_whose_name_goes_on_" * 3
TESTS = f"""
class TestPrices:
    @pytest.mark.parametrize("count", [3, 4, 5])
    def test_few(self, count):
        assert app.price(count) == 2 * count
def test_many_{LONG}():
    assert app.price(20) == 20
def test_many_again():
    assert app.price(20) == 20
def test_long():
{"".join(f"    assert app.price({own}, 'größe') == {2 * own}{chr(10)}" for own in range(-30, 0))}
def test_silent():
    app.price(30)
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("shop"))
    project.environment.pop("COLUMNS", None)
    pythons.write(project, APP, TESTS)
    pythons.record(project)
    project.testkin("verify", "--all")
    return project


def on_terminal(project, width, *arguments):
    """The lines of both its outputs."""
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
    options = {"cwd": project.folder, "env": project.environment, "stdout": writer}
    with subprocess.Popen([TESTKIN, *arguments], stderr=writer, **options) as process:
        os.close(writer)
        output = b""
        with suppress(OSError):
            while chunk := os.read(reader, 1 << 16):
                output += chunk
    os.close(reader)
    assert process.returncode == 0, output
    return output.decode().splitlines()


COMMANDS = ["redundant", "verify", "tests", "mutants", "weak", "order", "novelty *many*"]


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize("command", [*COMMANDS, "compare long few[3]"])
def test_every_line_fits_and_no_name_is_lost(shop, command, width):
    lines = on_terminal(shop, width, *command.split())
    assert max(map(len, lines)) <= width
    piped = shop.testkin(*command.split()).stdout
    assert (LONG in "".join("".join(lines).split())) == (LONG in piped)


def test_a_terminal_leaves_out_empty_columns_and_a_pipe_keeps_them(shop):
    assert "note" not in on_terminal(shop, 500, "tests")[0].split()
    assert "note" in shop.testkin("tests").stdout.splitlines()[0].split()


def test_redundant_leads_with_the_summary_and_the_copies(shop):
    lines = shop.testkin("redundant").stdout.splitlines()
    assert lines[0].startswith("Dropping the verified tests saves 4 of 7 tests")
    start = next(number for number, line in enumerate(lines) if line.startswith("COPIES"))
    listed = [line.partition("  (")[0] for line in lines[start + 1 : -3]]
    assert listed == [
        f"test_app.py:7  test_many_{LONG}",
        "    like test_many_again",
        "",
        "SUBSUMED tests notice nothing that their keeper misses.",
        "test_app.py:4  TestPrices::test_few",
        "    [4]  like [3]",
        "    [5]  like [3]",
        "test_app.py:43  test_silent",
        "    like test_many_again",
    ]


def test_compare_leads_with_the_verdict_and_the_source(shop):
    text = shop.testkin("compare", "few[4]", "few[3]").stdout
    assert text.splitlines()[3].startswith("A is subsumed by B")
    assert text.index('parametrize("count", [… 4 …])') < text.index("  A: 4\n  B: 3\n")


def test_compare_folds_what_is_long(shop):
    folded, whole = (
        shop.testkin("compare", "long", "silent", *own).stdout for own in ([], ["--all"])
    )
    assert "A stays: only it" in folded
    assert "--all shows" in folded
    assert "(-15," not in folded
    assert "(-15," in whole
    assert "--all shows" not in whole


def test_a_part_of_a_name_must_be_unique(shop):
    assert "is a part of 3 names" in shop.refuses("compare", "few", "silent")
    assert "has no test" in shop.refuses("compare", "fwe", "silent")
