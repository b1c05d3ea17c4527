"""Projects whose files say what a patch must make of them, as a diff does: a line that starts with
"-" goes, and one with "+" comes. Tests with "keep" in their names are the keepers."""

import re

from edited import diff_of
from project import TESTKIN

KEEP = "--keep=*[kK]eep*"
IGNORED = "*.db*\nbuild\ncache\ntarget\nnode_modules\nCargo.lock\n.pytest_cache\n/p\n"


def side(text, dropped):
    lines = text.removeprefix("\n").splitlines(keepends=True)
    return "".join(re.sub("^[-+]", "", own) for own in lines if not own.startswith(dropped))


def start(project, files):
    for name, text in {".gitignore": IGNORED, **files}.items():
        project.write(name, side(text, "+"))
    project.run("git", "init", "--quiet")
    project.commit()


def make_patch(project, *options):
    """Writes cache/patch, and returns the objection to each test that is left."""
    command = [TESTKIN, "redundant", "--patch", KEEP, *options]
    done = project.run("sh", "-c", 'mkdir -p cache && exec "$@" > cache/patch', "sh", *command)
    found = re.findall(r"^testkin: left, as (.*?): (?:\S+:\d+: )?(.*)$", done.stderr, re.M)
    return {name: objection for objection, name in found}


def check(project, files, record, left=None, options=()):
    """`record` builds and records the suite. `left` has a part of the objection to each verified
    test that stays, by the end of its name."""
    start(project, files)
    record()
    before = set(project.tests())
    verified = set(project.redundant(KEEP, *options))
    objections = make_patch(project, *options)
    assert verified - set(objections), (project.rows("verify", KEEP), objections)
    assert project.run("git", "status", "--porcelain").stdout == ""
    assert len(objections) == len(left or {}), (verified, objections)
    for ending, words in (left or {}).items():
        assert [words in own for name, own in objections.items() if name.endswith(ending)] == [True]

    project.run("git", "apply", "cache/patch")
    for name, text in files.items():
        path = project.folder / name
        found = path.read_bytes().decode() if path.exists() else ""
        assert found == side(text, "-"), diff_of(name, side(text, "-"), found)
    project.store.unlink()
    record()
    after = project.tests()
    others = before - (verified - set(objections))
    assert set(after.values()) == {"passed"}
    # A runner numbers the remaining cases anew.
    unnumbered = [sorted(re.sub(r"\d+", "", own) for own in names) for names in (after, others)]
    assert unnumbered[0] == unnumbered[1], (after, others)
