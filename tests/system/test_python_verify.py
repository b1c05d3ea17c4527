"""Python's verdicts are checked on mutants, and no mutant harms anything or reaches the next."""

import os
import shutil

import pytest

from project import Project
from pythons import VERSIONS, record, verdicts, write

SHOP = """
    def price(count, each=2):
        if count > 9:
            count -= 1
        return count * each

    def label(text):
        return "#" + text.strip()
"""
TESTS = """
    def test_weak(): assert app.price(3) > 0
    def test_exact(): assert app.price(4) == 8
    def test_exact_again(): assert app.price(4) == 8
    def test_negative(): assert app.price(-4) < 0
    def test_many(): assert app.price(20) == 38
    def test_plain(): assert app.label("ab") == "#ab"
    def test_padded(): assert app.label(" ab") == "#ab"
    def test_history():
        # See issue 7.
        assert app.label("cd") == "#cd"
"""


@pytest.mark.parametrize("version", VERSIONS)
def test_each_verdict_has_its_reason(project, version):
    write(project, SHOP, TESTS)
    record(project, version=version)
    found = verdicts(project, "--keep=*::test_exact", "--keep=*::test_plain")
    assert {name: row["verdict"] for name, row in found.items()} == {
        "weak": "subsumed",
        "exact_again": "copy",
        "negative": "refuted",
        "padded": "refuted",
        "history": "regression",
    }
    assert "only it meets int (negative, 2 to 255) as" in found["negative"]["reason"]
    assert (
        found["padded"]["reason"] == "only it kills app.py:8: `text.strip()` becomes its receiver"
    )


def test_results_last_until_what_a_test_runs_is_edited(project):
    write(project, SHOP, TESTS)
    record(project)
    project.testkin("verify", "--all")

    def with_results():
        rows = project.sql("SELECT DISTINCT name FROM result JOIN test ON test.id = test")
        return {name.partition("::test_")[2] for (name,) in rows}

    everything = with_results()
    write(
        project, "# Moved.\n" + SHOP.replace("\n    ", "\n"), TESTS + "    def test_new(): pass\n"
    )
    assert "have changed or gone" in project.testkin("redundant").stderr
    record(project)
    assert with_results() == everything
    write(project, SHOP.replace("strip()", "lstrip()"), TESTS.replace("> 0", ">= 1"))
    record(project)
    assert everything - with_results() == {"weak", "plain", "padded", "history"}


def test_a_merged_store_is_verified_in_another_copy(project, tmp_path_factory):
    write(project, SHOP, TESTS)
    record(project, options=["--db=shard.db"])
    project.testkin("merge", "shard.db")
    other = Project(tmp_path_factory.mktemp("other"))
    other.environment = project.environment
    shutil.copytree(project.folder, other.folder, dirs_exist_ok=True)
    expected = verdicts(project)
    (project.folder / "app.py").unlink()
    assert verdicts(other) == expected
    assert other.tests("line") == project.tests("line")


OPERATORS = """
    def tidy(items, limit=None, *, sep=","):
        kept = []
        for item in items:
            if item is None:
                continue
            try:
                kept.append(int(item, base=16))
            except (TypeError, ValueError):
                break
        if limit:
            kept = kept[:limit]
        while 0 < len(kept) < 2:
            kept += [-1]
        if len(kept) >= 4:
            raise OverflowError
        return sep.join(map(str, kept)) or "none"
"""
OPERATOR_TESTS = """
    @pytest.mark.parametrize("items, limit, text", [
        (["10", None, "1", "", "2"], None, "16,1"), (["1", "2"], 1, "1,-1"), ([], 0, "none"),
        (["1", "1"], 0, "1,1"), (["1", 2], None, "1,-1")])
    def test(items, limit, text): {0}; assert app.tidy(items, limit) == text
    def test_long():
        {0}
        with pytest.raises(OverflowError): app.tidy("1234")
"""


def kills(project, prelude):
    write(project, OPERATORS, OPERATOR_TESTS.format(prelude))
    project.store.unlink(missing_ok=True)
    record(project)
    project.testkin("verify", "--all")
    rows = project.rows("mutants")
    return {(row["line"], row["mutant"]): (row["status"], row["killers"]) for row in rows}


def test_the_operators(project):
    found = {key: status for key, (status, _) in kills(project, "pass").items()}
    assert {
        (5, "`item is None` only asks for truth"): "killed by a check",
        (6, "`continue` becomes `break`"): "killed by a check",
        (8, "the argument `base=16` is left out"): "killed by a check",
        (9, "`TypeError` is no longer caught"): "killed by a crash",
        (11, "`limit` is true unless it is None"): "killed by a check",
        (12, "`kept[:limit]` becomes `kept`"): "killed by a check",
        (14, "`kept += [-1]` is left out"): "killed by a bound",
        (15, "`>=` becomes `>`"): "killed by a check",
        (16, "`raise OverflowError` is left out"): "killed by a check",
        (17, 'the clause `"none"` is left out'): "killed by a check",
        (17, "the result becomes `None`"): "killed by a check",
    }.items() <= found.items()


def test_rewinding_and_skipping_change_no_result(project):
    """A test that asks for its parent cannot be rewound. One with a child is run on all mutants."""
    expected = kills(project, "import os; os.fork() or os._exit(0); os.wait()")
    assert len(expected) > 30
    assert kills(project, "import os; os.getppid()") == expected
    assert kills(project, "pass") == expected
    assert (
        kills(project, "import os; os.listdir('.'); open('app.py').read(); bytes(9 << 20)")
        == expected
    )


def with_deed(deed):
    return f"""
import os, shutil, signal, subprocess, sys, time
MARKS = []
def clamp(value):
    if value > 99:
        {deed}
    if MARKS or os.path.exists("mark") or open("data").read() != "text":
        return 0
    return value * 1 + 0
"""


@pytest.mark.parametrize(
    ("deed", "status"),
    [
        ("MARKS.append(1)", "killed by a check"),
        ("open('mark', 'w').close()", "killed by a check"),
        ("open('data', 'a').write('more')", "killed by a check"),
        ("os.remove('data')", "killed by a crash"),
        ("os.chmod('data', 0)", "killed by a crash"),
        ("shutil.rmtree(os.getcwd())", "killed by a crash"),
        ("os._exit(0)", "killed by a crash"),
        ("import ctypes; ctypes.string_at(8)", "killed by a crash"),
        ("print('noise')", "changed the output"),
        ("time.sleep(999)", "killed by a bound"),
        ("[MARKS.append(b'x' * 9**7) for _ in iter(int, 1)]", "killed by a bound"),
        ("subprocess.Popen('sleep .1; >mark', shell=True, start_new_session=True)", "survived"),
        ("os.kill(os.getppid(), signal.SIGKILL); time.sleep(9)", "not run"),
        (f"os.kill(-1, signal.SIGKILL); os.kill({os.getpid()}, signal.SIGKILL)", "not run"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mutant_harms_nothing_and_costs_only_itself(project, deed, status):
    write(project, with_deed(deed), "def test_a(): assert app.clamp(5) == 5")
    project.write("data", "text")
    record(project, "-W", "ignore")
    before = sorted(project.folder.rglob("*"))
    found = project.statuses("-j1")
    assert found[5, "`value > 99` is always true"] == status
    # These come after it.
    assert found[9, "`*` becomes `//`"] == found[9, "`0` is left out of a sum"] == "survived"
    assert found[9, "`1` becomes 1 more"] == "killed by a check"
    assert sorted(project.folder.rglob("*")) == before
    assert (project.folder / "data").read_text() == "text"


@pytest.mark.parametrize(
    "fixture",
    [
        "yield tmp_path / 'file'",
        "yield request.config.rootpath / 'file'",
        "open('log', 'a').write('.'); yield request.config.rootpath / 'file'",
        "__import__('shutil').rmtree('old'); yield request.config.rootpath / 'file'",
    ],
)
def test_a_test_that_writes_files_starts_afresh_each_time(project, fixture):
    tests = f"""
        @pytest.fixture
        def path({"tmp_path" if "tmp_path" in fixture else "request"}): {fixture}
        def test_a(path):
            with open(path, "x") as file: file.write(app.label("a"))
            assert path.read_text() == "#a"
    """
    write(project, SHOP, tests)
    project.write("log", "")
    project.write("old/file", "")
    record(project)
    project.write("old/file", "")
    (project.folder / "file").unlink(missing_ok=True)
    found = project.statuses()
    assert found[8, "`text.strip()` becomes its receiver"] == "survived"
    assert found[8, '`"#"` is left out of a sum'] == "killed by a check"


def test_set_ups_and_tear_downs_are_run_on_mutants(project):
    tests = """
        @pytest.fixture
        def prices():
            own = [app.price(2)]
            assert own[0]
            yield own
            assert app.label("a") == "#a"
        def test_a(prices): assert prices == [4]
    """
    write(project, SHOP, tests)
    record(project)
    found = project.statuses()
    assert found[5, "`*` becomes `//`"] == "killed by a check"
    assert found[5, "the result becomes `None`"] == "failed a set-up"
    assert found[8, "the result becomes `None`"] == "killed by a check"


def test_a_test_that_cannot_run_alone_is_not_verified(project):
    tests = """
        STATE = []
        def test_a(): STATE.append(1); assert app.price(4) == 8
        def test_needs_a(): assert STATE and app.price(4) == 8
        def test_differs(): assert app.price(4) == 8 if STATE else app.label("")
        @pytest.mark.xfail
        def test_may_fail(): assert app.price(4) == 8
    """
    write(project, SHOP, tests)
    record(project)
    found = verdicts(project, "--keep=*::test_a")
    assert {row["verdict"] for row in found.values()} == {"unverifiable"}
    assert "fails alone" in found["needs_a"]["reason"]
    assert "does not run price" in found["differs"]["reason"]
    assert "may fail" in found["may_fail"]["reason"]


def test_a_test_that_depends_on_chance_is_not_verified_unless_it_is_seeded(project):
    branches = "".join(f"    if bits >> {bit} & 1: total += {bit}\n" for bit in range(40))
    tests = """
        import random
        @pytest.fixture
        def seeded(): random.seed(1)
        def test_all(): assert app.weigh(2**40 - 1) + app.weigh(0) == 780
        def test_chance(): assert app.weigh(random.getrandbits(40) | 1 << 39) > 0
        def test_seeded(seeded): assert app.weigh(random.getrandbits(40) | 1 << 39) > 0
    """
    write(project, f"def weigh(bits):\n    total = 0\n{branches}    return total\n", tests)
    record(project)
    project.testkin("verify", "--all")
    assert project.sql(
        "SELECT name, problem FROM result JOIN test ON test.id = test WHERE problem NOT NULL"
    ) == [("test_app.py::test_chance", "it does something else on each run")]


def test_mutants_on_changed_lines_that_no_test_kills(project):
    write(project, SHOP, TESTS)
    for words in "init", "add .", "-c user.name=u -c user.email=u@example.invalid commit -m base":
        project.run("git", *words.split())
    write(project, SHOP.replace("> 9", "> 10"), TESTS)
    record(project)
    found = {row["mutant"] for row in project.rows("mutants", "--since=HEAD")}
    assert found == {"`>` becomes `>=`", "`10` becomes 1 more"}
