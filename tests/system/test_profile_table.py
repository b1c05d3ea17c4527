"""`import profiles` and `export profiles`."""

import gzip
import lzma

import pytest

from project import TESTKIN

EVERY_KIND = (
    "%23odd%09%25%20name\tblock\t%3D%3E%20%FF a=18446744073709551615 b é\n"
    "%23odd%09%25%20name\tarc\t%3D%3E%20%FF>a a>b=2\n"
    "%23odd%09%25%20name\tnear\tc/-2 c/1 c/01 plain\n"
    "%23odd%09%25%20name\tvalue\t\n"
    "%23odd%09%25%20name\tdef-use\td1>u3 d1:u2 x%3Ex\n"
    "%23odd%09%25%20name\tslice\tb\n"
    "%23odd%09%25%20name\tslice\t\n"
    "%23odd%09%25%20name\tslice\ta b\n"
    "%23odd%09%25%20name\tseconds\t0.1\n"
    "%23odd%09%25%20name\toutcome\tfailed\n"
    "%23odd%09%25%20name\ttag\tpartial very%20slow\n"
    "empty one\tblock\t\n"
    "empty one\toutcome\tpassed\n"
)

CLEAN = "one\ta b=2\ntwo\tblock\tb\ntwo\tseconds\t1.5\n"


def test_every_kind_and_odd_byte_comes_back_as_it_was(project):
    project.load(EVERY_KIND)
    assert project.export() == EVERY_KIND


def test_a_recording_round_trips_with_the_same_verdicts(echo):
    echo.record_each({"a": "./echo 1 twice", "b": "./echo 1", "c": "./echo -4; false"}, status=1)
    echo.record_each({"a": "./echo 1 twice", "b": "./echo 1", "c": "./echo 1"})
    exported, verdicts = echo.export(), echo.rows("redundant", "--no-verify")
    echo.store.unlink()
    echo.load(exported)
    assert echo.export() == exported
    assert echo.rows("redundant") == verdicts
    assert echo.redundant() == {"b": "a"}


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "  \n\n \t\n# a comment\n").encode(),
        CLEAN.rstrip().encode(),
        b"one\ta  b=2\t\t\ntwo \t block \t b\t\ntwo\tseconds\t1.50\t\n",
        b"two\tseconds\t15e-1\none\tb unrun=0\ntwo\tb\none\tblock\ta b\n",
        gzip.compress(CLEAN.encode()),
        lzma.compress(CLEAN.encode()),
    ],
    ids=["windows", "padded", "no last newline", "spreadsheet", "scattered", "gzip", "xz"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(project, content):
    project.load(CLEAN)
    project.testkin("import", "profiles", project.write("saved", content), "--db", "other.db")
    assert project.export("--db", "other.db") == project.export()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ok\ta\nt,a,b\n", "bad:2: no tab"),
        (b"t\tblock\ta\tb\n", "bad:1: too many tabs"),
        (b"\ta\n", "bad:1: the test has no name"),
        (b"t\ta=-1\n", 'bad:1: the count in "a=-1"'),
        (b"t\ta=18446744073709551616\n", "bad:1: the count"),
        (b"t\t=3\n", "bad:1: an item has no name"),
        (b"t\tarc\ta\n", 'bad:1: the arc "a"'),
        (b"t\tarc\ta>b>c\n", "bad:1: the arc"),
        (b"100%\ta\n", "write %25"),
        (b"t\tseconds\t1,500\n", "bad:1: seconds needs one number"),
        (b"t\tseconds\tnan\n", "bad:1: seconds needs one number"),
        (b"t\tseconds\t1\nt\tseconds\t2\n", "bad:2: t already has other seconds"),
        (b"t\toutcome\tgreen\n", 'bad:1: unknown outcome "green"'),
        (b"t\toutcome\tpassed\nt\toutcome\tfailed\n", "bad:2: t already has another outcome"),
        ("ok\ta\né\ta\n".encode("latin-1"), "bad:2: not UTF-8"),
        ("t\ta\n".encode("utf-16"), "bad:1: not UTF-8"),
        (b"t\ta\ru\tb\r", "bad:1: a carriage return"),
        (lzma.compress(b"t\ta\n" * 99999)[:-30], "bad: cannot read"),
        (b"", "bad: the file holds no tests"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_place_and_cause(project, content, message):
    project.write("bad", content)
    assert message in project.refuses("import", "profiles", "bad")
    project.testkin("import", "profiles", project.write("good", CLEAN))
    assert message in project.refuses("import", "profiles", "good", "bad")


def test_an_endless_line_is_refused(project):
    assert "longer than the limit" in project.refuses("import", "profiles", "/dev/zero")


def test_a_kind_whose_last_tab_was_trimmed_is_pointed_out(project):
    done = project.testkin("import", "profiles", "-", input="t\ta\nt\tarc\n")
    assert ":2: a lone word that is also a kind" in done.stderr


def test_a_full_output_device_is_an_error(project):
    project.load(CLEAN)
    done = project.run("sh", "-c", '"$0" export profiles > /dev/full', TESTKIN, status=2)
    assert "cannot write the output" in done.stderr
