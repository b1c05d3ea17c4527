"""Files as tools and spreadsheets write them give the result of a clean one, or a message."""

import random
import string

import pytest

CLEAN = "a\tx y\nb, c\tx\n"
TABLES = {
    "a header": "test\titems\n" + CLEAN,
    "another header": "Test Name\tCovered blocks\t\n" + CLEAN,
    "joined files": "Test\tItems\na\tx y\nTest\tItems\nb, c\tx\n",
    "some quotes": 'a\tx y\n"b, c"\tx\n',
    "all in quotes": '"test"\t"items"\n"a"\t"x y"\n""\t""\n"b, c"\t"x"\n',
    "a comment in quotes": '"# one, two"\t\n' + CLEAN,
}


def report(*cases, suite=""):
    return f"<testsuite {suite}>{''.join(cases)}</testsuite>"


@pytest.mark.parametrize("way", TABLES)
def test_a_table_from_a_spreadsheet_gives_the_same_profiles(project, way):
    done = project.testkin("import", "profiles", "-", input=TABLES[way])
    assert done.stderr.count("\n") == 1
    project.testkin("import", "profiles", "-", "--db=clean.db", input=CLEAN)
    assert project.export() == project.export("--db=clean.db")


@pytest.mark.parametrize("first", ["Our tests\t", "Name\tWhat it ran"])
def test_a_first_line_that_may_be_no_test_is_named(project, first):
    done = project.testkin("import", "profiles", "-", input=f"{first}\n{CLEAN}")
    assert ":1: this line was read as a test: if it is a title or a header" in done.stderr


def test_quotes_that_belong_to_a_name_come_back(project):
    project.load('%22a%22\t%22x%22\n"say ""hi"""\tx\n')
    assert set(project.tests()) == {'"a"', 'say "hi"'}
    project.testkin("import", "profiles", "-", "--db=again.db", input=project.export())
    assert project.export("--db=again.db") == project.export()


def test_a_list_and_a_faults_file_may_have_a_header_and_quotes(echo):
    (echo.folder / "my echo").symlink_to("echo")
    echo.write("list", 'name\tcommand\n"a, b"\t"./echo ""1"" 2"\nc\t"./my echo"\ntest\t./echo 3\n')
    echo.testkin("record", "--each=list")
    assert echo.tests() == dict.fromkeys(["a, b", "c", "test"], "passed")
    clean = echo.testkin("evaluate", "--faults=-", input="a, b\tone\nc\ttwo\n")
    saved = echo.testkin("evaluate", "--faults=-", input='Test\tFault\n"a, b"\tone\nc\t"two"\n')
    assert (saved.stdout, saved.stderr) == (clean.stdout, clean.stderr)
    for command in ("evaluate --faults=-", "record --each=-", "import profiles -"):
        assert "a title must start with #" in echo.refuses(*command.split(), input="Title\na\tb\n")


@pytest.mark.parametrize(
    ("time", "of_suite", "seconds"),
    [
        ("0,250", "", 0.25),
        ("12,5", "", 12.5),
        ("1.234,5", "", 1234.5),
        ("1,234.5", "", 1234.5),
        ("1,234", "0,5", 1.234),
        ("1,234", "1,300.2", 1234),
        ("0.25s", "", 0.25),
        (" 250 ms", "", 0.25),
        ("1,234", "", None),
        ("1,23.4", "", None),
        ("soon", "", None),
    ],
)
def test_a_time_is_read_as_it_was_meant_or_named(project, time, of_suite, seconds):
    project.load("a\tx\n")
    text = report(f'<testcase name="a" time="{time}"/>', suite=f'time="{of_suite}"')
    done = project.testkin("import", "junit-xml", "-", input=text)
    assert project.tests("seconds") == {"a": seconds}
    assert (f'"{time}" of a' in done.stderr) == (seconds is None)


def test_a_profile_table_takes_such_times_too(project):
    project.load("a\tseconds\t0,25\nb\tseconds\t250 ms\n")
    assert project.tests("seconds") == {"a": 0.25, "b": 0.25}
    assert "one reading" in project.refuses("import", "profiles", "-", input="a\tseconds\t1,234\n")


@pytest.mark.parametrize(
    "noise", ["\x1b[1;31m", "&#x1B;[0m", "&#27;[m", "\0", "\x07", "&#8;", "&#55357;&#xDE00;"]
)
def test_what_xml_forbids_is_dropped_wherever_it_falls(project, noise):
    project.load("a\tx\nb\ty\n")
    # So that codes lie across the ends of the pieces in which the file is read.
    filler = f"<testcase name='b'><system-out>{(noise + 'xy') * 200_001}</system-out></testcase>"
    failure = (
        f'<testcase name="a"><failure message="wr{noise}ong">a&#9;{noise}b</failure></testcase>'
    )
    project.testkin("import", "junit-xml", "-", input=report(filler, failure))
    assert project.sql("SELECT message FROM run WHERE outcome = 'failed'") == [("wrong\na\tb",)]


def test_a_report_in_utf_16_is_still_read(project):
    project.load("a\tx\n")
    text = report('<testcase name="a"><failure/></testcase>')
    project.testkin("import", "junit-xml", project.write("report.xml", text.encode("utf-16")))
    assert project.tests() == {"a": "failed"}


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("evaluate --faults=-", "LONG\tfault\n"),
        ("record --each=-", "LONG\ttrue\nLONG\ttrue\n"),
        ("import junit-xml -", report('<testcase name="LONG"/>')),
        ("import profiles -", "LONG\tseconds\t1\nLONG\tseconds\t2\n"),
    ],
)
def test_a_message_quotes_a_bounded_piece(project, command, text):
    project.load("a\tx\n")
    message = project.refuses(*command.split(), input=text.replace("LONG", "ü" * 100_000))
    assert "üü [...] üü" in message
    assert len(message) < 2100


def failure_groups(project, messages):
    rows = "".join(f"t{n}\town{n}\np{n}\town{n}\n" for n in range(len(messages)))
    project.load(rows)
    cases = (
        f'<testcase name="t{n}"><failure message="{message}"/></testcase>'
        for n, message in enumerate(messages)
    )
    project.testkin("import", "junit-xml", "-", input=report(*cases))
    return len({row["group"] for row in project.rows("failures")})


@pytest.mark.parametrize(
    "letters",
    [string.ascii_letters, string.ascii_lowercase, string.ascii_letters + string.digits + "-_"],
)
def test_a_random_token_does_not_part_one_cause(project, letters):
    chance = random.Random(1)
    tokens = ["".join(chance.choices(letters, k=14)) for _ in range(12)]
    assert failure_groups(project, [f"Error: session {own} has expired" for own in tokens]) == 1


def test_words_do_part_causes(project):
    words = ["readTimeout", "lengthOfTheHTTPBody", "database", "NullPointerException"]
    assert failure_groups(project, [f"Error: bad {own} here" for own in words]) == len(words)


def jacoco(name, *parts):
    return f'<report name="{name}">{"".join(parts)}</report>'


PACKAGE = (
    '<package name="p"><sourcefile name="Setup.java"><line nr="2" ci="1"/></sourcefile></package>'
)
LCOV = "SF:p/Setup.java\nDA:2,1\nend_of_record\n"
MODULES = {
    "groups": ("jacoco", "cov/{0}.xml", jacoco("all", '<group name="{0}">', PACKAGE, "</group>")),
    "names of reports": ("jacoco", "cov/{0}.xml", jacoco("{0}", PACKAGE)),
    "places of reports": ("jacoco", "{0}/target/{0}.xml", jacoco("A title", PACKAGE)),
    "lcov": ("lcov", "{0}/coverage/{0}.info", LCOV),
}


@pytest.mark.parametrize("way", MODULES)
def test_files_of_one_name_in_two_modules_stay_two(project, way):
    kind, path, text = MODULES[way]
    for module in ("core", "web"):
        project.write(f"{module}/src/p/Setup.java", "class Setup {\n  void f() { f(); }\n}\n")
        project.write(path.format(module), text.format(module))
    project.testkin("import", kind, path.format("core"), path.format("web"))
    for module in ("core", "web"):
        assert {name.split(":")[0] for name in project.blocks(module)} == {
            f"{module}/src/p/Setup.java"
        }


def test_groups_stay_two_without_their_source(project):
    _, path, text = MODULES["groups"]
    for module in ("core", "web"):
        project.write(path.format(module), text.format(module))
    project.testkin("import", "jacoco", "cov")
    assert not project.blocks("core").keys() & project.blocks("web").keys()
