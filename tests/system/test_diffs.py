"""Diffs as users make them, and those that must be refused."""

import gzip

import pytest

from edited import Edited, diff_of

NAME = "src/my lib é.c"
SOURCE = "int a(void) {\n    return 1;\n}\n\nint b(void) {\n\n    return 2;\n}\n"
CHANGED = SOURCE.replace("return 2", "return 3")
DIFF = diff_of(NAME, SOURCE, CHANGED)
GIT = ("git", "-c", "user.name=t", "-c", "user.email=t@example.invalid")


@pytest.fixture
def recorded(project):
    project.run("git", "init", "-q")
    project.write("docs/a.md", "text\n")
    Edited(project, {NAME: SOURCE}, "int a(void), b(void);", {"a": "a()", "b": "b()"})
    project.run(*GIT, "add", "src", "docs", "test_main.c")
    project.run(*GIT, "commit", "-qm", "first")
    return project


def listed(project, *arguments, **options):
    done = project.testkin("impact", "--format=tsv", *arguments, **options)
    return sorted(line.split("\t")[0] for line in done.stdout.splitlines()[1:])


def of_text(project, text, *arguments):
    project.write("change", text)
    return listed(project, "--diff=change", *arguments)


def test_a_diff_as_it_is_saved(recorded):
    for text in (
        DIFF,
        DIFF.replace("\n", "\r\n"),
        "\ufeff" + DIFF,
        DIFF.rstrip(),
        DIFF.replace("\n \n", "\n\n") + "\n\n",
        DIFF.replace(";\n", ";  \n"),
        gzip.compress(DIFF.encode()),
        DIFF.encode().replace(b"return 3;", b"return 3; /* \xe9 */"),
        diff_of(NAME, SOURCE, CHANGED, context=0),
        DIFF.replace("/src/", "/"),
    ):
        assert of_text(recorded, text) == ["b"]


def test_diffs_from_real_tools(recorded):
    recorded.write("old.c", SOURCE)
    recorded.write(NAME, CHANGED)
    for options in ((), ("--no-prefix",), ("-W",), ("--stat", "-p")):
        assert listed(recorded, "--diff=-", input=recorded.run("git", "diff", *options).stdout) == [
            "b"
        ]
    assert of_text(recorded, recorded.run("diff", "-u", "old.c", NAME, status=1).stdout) == ["b"]


def test_a_series_of_patches(recorded):
    for text in (SOURCE.replace("return 1", "return 5"), CHANGED):
        recorded.write(NAME, text)
        recorded.run(*GIT, "commit", "-qam", "subject\n\n- a point\n@@ mention")
        (recorded.folder / NAME).chmod(0o644 if text == CHANGED else 0o755)
        recorded.run(*GIT, "commit", "-qam", "mode")
    assert of_text(recorded, recorded.run("git", "format-patch", "--stdout", "HEAD~4").stdout) == [
        "b"
    ]


def test_since_sees_the_working_tree_from_any_folder(recorded):
    assert listed(recorded, "--since=HEAD") == []
    recorded.write(NAME, CHANGED)
    recorded.run("git", "config", "diff.noprefix", "true")
    recorded.run("git", "config", "color.ui", "always")
    options = ("--since=HEAD", f"--db={recorded.store}")
    assert listed(recorded, *options, cwd=recorded.folder / "docs") == ["b"]
    recorded.write('src/"new".c', "int c;")
    recorded.testkin("run", "--save")
    assert listed(recorded, *options) == ["a", "b"]
    for revision in ("no-such", "--output=hit"):
        assert "git: " in recorded.refuses("impact", f"--since={revision}")
    assert not (recorded.folder / "hit").exists()


def test_ignored_files_touch_nothing_unless_they_move_out(recorded):
    recorded.write("docs/a.md", "more\n")
    assert listed(recorded, "--since=HEAD") == ["a", "b"]
    assert listed(recorded, "--since=HEAD", "--ignore=*.md") == []
    recorded.write("testkin.json", '{"ignore": ["docs"]}')
    assert of_text(recorded, "Only in old/docs: b.txt\n") == []
    recorded.write("docs/a.md", "text\n")
    recorded.run("git", "mv", "docs/a.md", "input.txt")
    assert of_text(recorded, recorded.run("git", "diff", "HEAD").stdout) == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        DIFF.replace("-    return 2", "-    return 9"),
        DIFF.replace("+    return 3;", "+    return 3; }"),
        DIFF.replace("+    return 3;", "+#line 9"),
        diff_of(f"tests/{NAME}", SOURCE, "int c(void) {}\n" + SOURCE, context=0),
        "Binary files a/x.png and b/x.png differ\n",
        f"diff --git a/{NAME} b/{NAME}\ndeleted file mode 100644\n",
    ],
)
def test_a_change_that_cannot_be_followed_selects_all(recorded, text):
    assert of_text(recorded, text) == ["a", "b"]
    assert "so every test could be touched" in recorded.testkin("impact", "--diff=change").stderr


def test_a_diff_from_a_later_text_counts_what_came_before_it(recorded):
    later = diff_of(NAME, "\n" * 9 + SOURCE, "\n" * 9 + CHANGED)
    assert of_text(recorded, later) == ["a", "b"]
    recorded.write(NAME, "\n" * 9 + CHANGED)
    assert of_text(recorded, later) == ["b"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the diff is empty"),
        ("7c7\n< a\n---\n> b\n", "not a unified diff"),
        (DIFF[:-12], "cut short"),
        (DIFF + "+more\n", "change:10: a changed line outside any hunk"),
        (
            DIFF.replace("-    return", "    return").replace("+    r", "?"),
            "does not have the lines",
        ),
        (DIFF.replace("@@ -", "@@ "), "a hunk must start"),
        (DIFF[DIFF.index("@@") :], "before the --- and +++"),
        (DIFF[: DIFF.index("@@")], "no hunk follows"),
        ("\033[1m" + DIFF, "--no-color"),
        (DIFF.replace("\n", "\r"), "use LF or CRLF"),
        ("diff --cc x\n", "merge"),
        (DIFF.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_malformed_diff_writes_nothing(project, text, cause):
    project.load("a\tb\n")
    project.write("change", text)
    for command in (["impact"], ["order"], ["select", "--adequate"]):
        assert cause in project.refuses(*command, "--diff=change", "--format=tsv")


def test_a_store_without_lines_selects_all(project):
    project.load("a\tx\nb\ty\n")
    assert of_text(project, DIFF) == ["a", "b"]
    assert "no source lines" in project.testkin("impact", "--diff=change").stderr
