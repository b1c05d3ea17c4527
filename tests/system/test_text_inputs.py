"""Every text input reads the same however it was saved, in any folder and any locale."""

import json
import shutil

import pytest

from edited import diff_of
from facts import get, straight

SOURCE = "int f(int größe) {\n    if (größe)\n        return 1;\n    return 0;\n}\n"
LCOV = "".join(
    f"TN:{name}\nSF:größe.c\nDA:2,1\nDA:{line},1\nend_of_record\n"
    for name, line in {"größe": 3, "two": 4, "three": 4}.items()
)
FACTS = straight("a.Größe:one", get("/größe/1")) + straight("a.Größe:two", get("/größe/2"))
SIMILAR = "similar --domain=endpoint"
# The text, and the commands that must read FILE alike. The last one's output is compared.
INPUTS = {
    "profiles": ("größe\tx y=2\nb\tarc\tx>y\n", "import profiles FILE", "export profiles"),
    "faults": ("größe\tone\ntwo\tother\n", "evaluate --faults FILE"),
    "list": ("größe\ttest größe\ntwo\ttrue\n", "run --each FILE --save", "tests"),
    "settings": ('{\n"keep": ["größe",\n"t*"]\n}\n', "redundant --settings FILE"),
    "facts": (straight("größe", "a:b:()V", "a:c:()V"), "import facts FILE", "export facts"),
    "patterns": ("% Ids.\nrest_api_regex('/größe/.').\n", f"{SIMILAR} --uri-regex FILE"),
    "openapi": ('{"paths":\n{"/größe/{id}": {}}}\n', f"{SIMILAR} --openapi FILE"),
    "rules": ("% A rule.\nsize(größe).\n", "query --rules FILE size(X)"),
    "hyperion": ('{"invokes": ["größe.pl"],\n"metric": "nonemptyEqSet"}\n', "-e FILE"),
    "diff": (diff_of("größe.c", SOURCE, SOURCE.replace("1", "2")), "impact --diff FILE"),
    "lcov": (LCOV.replace("two", "four"), "import lcov FILE", "export profiles"),
    "go": ("mode: set\ngröße.c:2.1,3.9 1 1\n", "import go --name=a FILE", "export profiles"),
    "junit": (
        '<testsuite>\n<testcase name="größe">\n<failure/>\n</testcase>\n</testsuite>\n',
        "import junit-xml FILE",
        "failures",
    ),
}
WAYS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "a byte order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n") + " \n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no last newline": str.rstrip,
}


@pytest.fixture
def read(project):
    """Runs commands on a file, each time from the same store."""
    project.write("größe.c", SOURCE)
    project.testkin("import", "lcov", "-", input=LCOV)
    project.testkin("import", "facts", project.write("größe.pl", FACTS))
    start = project.store.read_bytes()

    def run(content, commands, status=0):
        project.store.write_bytes(start)
        path = project.write("a földer/the input", content)
        for command in commands:
            words = [path if word == "FILE" else word for word in command.split()]
            done = project.testkin(*words, "--format=json", status=status)
        if not done.stdout.startswith("["):
            return done.stdout or done.stderr
        return [{**row, "seconds": None} for row in json.loads(done.stdout)]

    return run


@pytest.mark.parametrize("kind", INPUTS)
def test_a_file_reads_the_same_however_it_is_saved(project, read, kind):
    text, *commands = INPUTS[kind]
    expected = read(text, commands)
    assert expected or kind == "settings"
    project.environment["LC_ALL"] = "C"
    for name, save in WAYS.items():
        # Within a diff, a blank line is a line of the source.
        content = f"\n{text}\n\n" if (kind, name) == ("diff", "blank lines") else save(text)
        assert read(content, commands) == expected, name


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("kind", sorted(INPUTS.keys() - {"junit", "diff"}))
def test_another_encoding_is_refused_with_its_cause(read, kind, encoding):
    text, command, *_ = INPUTS[kind]
    assert "UTF-8" in read(text.encode(encoding), [command], status=2)


@pytest.mark.parametrize("separator", [",", ";", "    "])
@pytest.mark.parametrize("kind", ["profiles", "faults", "list"])
def test_another_separator_is_refused_with_its_cause(read, kind, separator):
    text, command, *_ = INPUTS[kind]
    message = read(text.replace("\t", separator), [command], status=2)
    assert "the input:1: " in message
    assert "<TAB>" in message


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "de_DE.ISO-8859-1"])
def test_a_project_may_lie_anywhere(project, locale):
    home = project.folder / "my prøject 'one'"
    (home / "têmp files").mkdir(parents=True)
    project.folder = home
    project.environment.update(LC_ALL=locale, TMPDIR=str(home / "têmp files"))
    project.environment["TESTKIN_DB"] = "the störe"
    project.write("söurce files/größe.c", SOURCE)
    project.write("test_it.c", "int f(int); int main(int n, char **w) { return f(n - 1) > 1; }")
    project.cc("gcc", "söurce files/größe.c", "test_it.c", "-o", "the prögram")
    project.record_each({"größe": "'./the prögram'", "ünd": "'./the prögram' 1"})
    assert "söurce files/größe.c:3" in project.testkin("compare", "größe", "ünd").stdout
    shutil.move(home / "the störe", home / "öld störe")
    project.testkin("merge", "öld störe")
    project.testkin("report", "-o", "the päge.html")
    project.write("chänge", diff_of("söurce files/größe.c", SOURCE, SOURCE.replace("1", "2")))
    assert project.rows("impact", "--diff=chänge")[0]["test"] == "ünd"
    assert [row["outcome"] for row in project.rows("run")] == ["passed"] * 2
