"""pytest suites are recorded in one command, and selected from."""

import gzip
import json

import pytest

from edited import diff_of
from runners import ODD, chosen, is_too_long_for_an_argument, lines_run, run_for, use_python

SHOP = '''"""Prices."""
LIMIT = 9


def table():
    return {"tea": 2}


TABLE = table()


def price(count):
    if count > LIMIT:
        count -= 1
    return count


def label(text):
    note = """
# no comment
def nothing():
"""
    return note + text


class Cart:
    def __init__(self):
        self.items = []

    def total(self):
        return sum(price(item) for item in self.items)
'''
TESTS = f"""import pytest
import shop

@pytest.fixture(scope="module")
def cart():
    return shop.Cart()

def test_few(): assert shop.price(1) == 1
def test_few_again(): assert shop.price(2) == 2
def test_many(): assert shop.price(10) == 9
def test_größe(cart): assert cart.total() == 0

class TestLabel:
    @pytest.mark.parametrize("text", {ODD!r})
    def test_odd(self, text): assert shop.label(text)
"""
LOG = """def pytest_runtest_setup(item):
    with open(item.config.rootpath / "ran", "a", encoding="utf-8") as file:
        print(item.nodeid, file=file)
"""
FILE = "tests/test shop-é.py"


@pytest.fixture
def shop(project):
    use_python(project)
    project.write("shop.py", SHOP)
    project.write(FILE, TESTS)
    project.write("conftest.py", LOG)
    project.write("pytest.ini", "[pytest]\npython_files = test*.py\naddopts = -v\n")
    return project


def take_log(project):
    path = project.folder / "ran"
    names = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return names


def record(project, *arguments, status=0):
    done = project.testkin("record", "--", "pytest", *arguments, status=status)
    return done, take_log(project)


def short(names):
    return {name.split("::", 1)[1] for name in names}


@pytest.mark.parametrize("options", [(), ("-n2", "-x")])
def test_every_test_has_its_outcome_time_and_profile(shop, options):
    troubles = """import pytest, shop, time
def test_wrong(): assert shop.price(1) == 5, "too cheap"
def test_slow(): time.sleep(0.2)
@pytest.mark.skip
def test_skipped(): pass
def test_broken(nothing): pass
"""
    shop.write("tests/test_a.py", troubles)
    done, ran = record(shop, *options, status=1)
    outcomes = shop.tests()
    assert len(outcomes) == 18
    assert set(ran) <= set(outcomes)
    assert {name[17:]: outcome for name, outcome in outcomes.items() if outcome != "passed"} == {
        "test_wrong": "failed",
        "test_skipped": "skipped",
        "test_broken": "error",
    }
    assert shop.tests("seconds")["tests/test_a.py::test_slow"] >= 0.2
    assert "too cheap" in done.stderr
    assert "features come from: shop.py\n" in done.stderr
    assert lines_run(shop, f"{FILE}::test_few") == {("shop.py", 13), ("shop.py", 15)}
    assert shop.redundant("--no-verify").keys() & {f"{FILE}::test_few", f"{FILE}::test_few_again"}
    assert f"{FILE}::test_many" not in shop.redundant("--no-verify")
    assert not list(shop.folder.glob(".coverage*"))


@pytest.mark.parametrize(
    "shards",
    [
        [["@shard.txt"], ["@shard.txt"]],
        [["tests/test_other.py", "-q"], [FILE, "-q"]],
        [["-k", "other"], ["-k", "not other"]],
    ],
)
def test_a_selection_from_merged_shards_reaches_every_shard(shop, shards):
    shop.write("tests/test_other.py", "import shop\ndef test_other(): assert shop.table()\n")
    for number, (words, file) in enumerate(zip(shards, ["tests/test_other.py", FILE], strict=True)):
        shop.write("shard.txt", file + "\n")
        shop.testkin("record", f"--db={number}.db", "--suite=all", "--", "pytest", *words)
    shop.testkin("merge", "--whole", "0.db", "1.db")
    everything = set(take_log(shop))
    run_for(shop, "pytest", "order")
    assert set(take_log(shop)) == everything
    shop.testkin("run")
    assert set(take_log(shop)) == everything
    assert "no test has a name of this runner's" in shop.refuses("order", "--for=gtest")


def test_only_order_reorders_and_a_new_test_always_runs(shop):
    _, everything = record(shop, "tests")
    shop.write(FILE, TESTS + "\ndef test_few_more(): pass\n")
    new = f"{FILE}::test_few_more"
    notes, _ = run_for(shop, "pytest", "order")
    assert take_log(shop) == [new, *chosen(shop, "order")]
    assert "does not set the order" not in notes
    for arguments in ["select", "--budget=60%"], ["select", "--budget=1", "--keep=*again"]:
        run_for(shop, "pytest", *arguments)
        wanted = set(chosen(shop, *arguments))
        assert take_log(shop) == [*(name for name in everything if name in wanted), new]


@pytest.mark.parametrize("option", ["--lf", "--stepwise"])
def test_what_pytest_remembers_hides_no_test(shop, option):
    shop.write("pytest.ini", f"[pytest]\npython_files = test*.py\naddopts = {option}\n")
    shop.write("tests/test_z.py", "import shop\ndef test_wrong(): assert not shop.table()")
    shop.run("pytest", status=1 if option == "--lf" else 2)
    everything = set(take_log(shop))
    assert set(record(shop, status=1)[1]) == everything
    shop.write("tests/test_z.py", "import shop\ndef test_wrong(): assert shop.table()")
    run_for(shop, "pytest", "order")
    assert set(take_log(shop)) == everything


def test_a_pytest_that_takes_no_file_is_refused(shop):
    version = shop.run("/usr/bin/python3", "-m", "pytest", "--version").stdout.split()[1]
    if tuple(map(int, version.split(".")[:2])) >= (8, 2):
        pytest.skip("the system's pytest is new enough")
    shop.testkin("record", "--", "/usr/bin/python3", "-m", "pytest")
    take_log(shop)
    assert f"pytest {version} takes no file" in shop.refuses("order", "--for=pytest")
    shop.testkin("run", "--budget=2")
    assert take_log(shop) == chosen(shop, "select", "--budget=2")


def test_a_selection_may_be_long_and_hold_tests_that_are_gone(shop):
    many = """import pytest, shop
@pytest.mark.parametrize("x", range({}), ids=lambda x: f"{{x:0300}}")
def test_x(x): shop.price(x)"""
    shop.write("-odd/test_many.py", many.format(700))
    record(shop)
    shop.write("-odd/test_many.py", many.format(699))
    notes, _ = run_for(shop, "pytest", "order")
    assert is_too_long_for_an_argument(shop)
    assert "no longer lists: 1\n" in notes
    assert take_log(shop) == [name for name in chosen(shop, "order") if not name.endswith("699]")]


def test_ids_that_change_on_each_run_are_no_error(shop):
    shop.write(
        "tests/test_id.py",
        "import os, pytest, shop\n@pytest.mark.parametrize('x', [os.getpid()])\n"
        "def test_x(x): shop.price(1)",
    )
    record(shop)
    run_for(shop, "pytest", "select", "--adequate")
    assert any(name.startswith("tests/test_id.py::test_x[") for name in take_log(shop))


def test_a_root_above_the_working_folder(shop):
    shop.testkin("record", f"--db={shop.store}", "--", "pytest", cwd=shop.folder / "tests")
    take_log(shop)
    run_for(shop, "pytest", "select", "--budget=2")
    assert sorted(take_log(shop)) == sorted(chosen(shop, "select", "--budget=2"))


def test_without_a_list_the_other_tests_are_deselected(shop):
    record(shop)
    shop.write("tests/test_bad.py", "import nothing")
    notes, _ = run_for(
        shop, "pytest", "select", "--budget=1", "--keep=*again", extra="--ignore=tests/test_bad.py"
    )
    assert short(take_log(shop)) == {"test_few", "test_few_again"}
    assert "deselects the other tests" in notes
    assert "although they were not chosen" in notes


def test_a_plugin_may_make_tests_that_cannot_be_named(shop):
    plugin = """import pytest, shop
class Sample(pytest.Item):
    def runtest(self): shop.price(99)
class Samples(pytest.File):
    def collect(self): yield Sample.from_parent(self, name="sample")
def pytest_collect_file(parent, file_path):
    return Samples.from_parent(parent, path=file_path) if file_path.stem == "text" else None"""
    shop.write("samples/conftest.py", plugin)
    shop.write("samples/text.py", "not meant to be imported")
    record(shop)
    shop.write(FILE, TESTS + "\ndef test_many_more(): pass\n")
    notes, _ = run_for(shop, "pytest", "select", "--budget=1", "--keep=*sample")
    assert short(take_log(shop)) == {"sample", "test_many", "test_many_more"}
    assert "does not take these tests by their ids" in notes


def test_shards_hold_each_test_once(shop):
    _, everything = record(shop)
    for group in "123":
        run_for(shop, "pytest", "groups", "--shards=3", "--group", group)
    assert sorted(take_log(shop)) == sorted(everything)
    assert "--group" in shop.refuses("groups", "--shards=3", "--for=pytest")
    assert "--group" in shop.refuses("groups", "--shards=3", "--for=pytest", "--group=4")
    run_for(shop, "pytest", "groups", "--concurrent", "--group=1")
    rows = shop.rows("groups", "--concurrent")
    assert set(take_log(shop)) == {row["test"] for row in rows if row["group"] == 1}


def write_change(project, old, new):
    assert old in SHOP
    project.write("old/shop.py", SHOP)
    project.write("shop.py", SHOP.replace(old, new))
    diff = project.run(
        "diff", "-u", "--label=shop.py", "--label=shop.py", "old/shop.py", "shop.py", status=1
    )
    project.write("change", diff.stdout)


def test_a_change_reaches_the_tests_of_its_function(shop):
    _, everything = record(shop)
    prices = {"test_few", "test_few_again", "test_many"}
    labels = {name for name in short(everything) if "Label" in name}
    for old, new, expected in [
        ("count -= 1", "count -= 2", prices),
        ("# no comment", "# a text", labels),
        ("    return count\n", "    # Why.\n    return count\n\n\ndef fresh():\n    pass\n", set()),
        ("def label(text):\n", 'def label(text):\n    "Help."\n', short(everything)),
        ("LIMIT = 9", "LIMIT = 8", short(everything)),
        ("def price(count)", "def price(count=1)", short(everything)),
        ('"tea": 2', '"tea": 3', short(everything)),
        ("self.items = []", "self.items = [1]", short(everything)),
        ("class Cart:", "def sum(items):\n    return 0\n\nclass Cart:", short(everything)),
    ]:
        write_change(shop, old, new)
        assert short(chosen(shop, "impact", "--diff=change")) == expected, new
    write_change(shop, "count -= 1", "count -= 2")
    assert chosen(shop, "impact", "--diff=change")[0].endswith("test_many")
    run_for(shop, "pytest", "impact", "--diff=change", status=1)
    assert short(take_log(shop)) == prices
    write_change(shop, "LIMIT = 9", "# Why.\nLIMIT = 9")
    run_for(shop, "pytest", "impact", "--diff=change")
    assert take_log(shop) == []


def test_a_function_that_has_moved_matches_its_old_self(shop):
    record(shop)
    shop.store.rename(shop.folder / "base.db")
    shop.write("shop.py", "import os\n\n" + SHOP)
    shop.write("tests/test_new.py", "import shop\ndef test_same(): shop.price(2)")
    record(shop, "tests/test_new.py")
    (row,) = shop.rows("novelty", "--base=base.db")
    assert row["novelty"] == 0


def test_run_goes_in_waves(shop):
    record(shop, "-q", "tests")
    shop.write("tests/test_new.py", "def test_new(): assert False")
    done = shop.testkin("run", "--budget=3", "--format=json", status=1)
    expected = ["tests/test_new.py::test_new", *chosen(shop, "select", "--budget=3")]
    assert take_log(shop) == expected
    assert [row["test"] for row in json.loads(done.stdout)] == expected


def test_what_cannot_be_recorded_leaves_the_store_alone(shop):
    record(shop)
    before = shop.store.read_bytes()
    for arguments, cause in [
        (["--no-such-option"], "ERROR: usage"),
        (["-k", "nothing"], "exit status 5"),
    ]:
        assert cause in record(shop, *arguments, status=2)[0].stderr
    shop.write("tests/test_crash.py", "import nonesuch")
    assert "(ERROR tests/test_crash.py" in record(shop, status=2)[0].stderr
    assert shop.store.read_bytes() == before


@pytest.mark.parametrize("branches", [["--cov-branch"], []])
def test_an_import_agrees_with_coverage_py(shop, branches):
    options = ["--cov=shop", "--cov-context=test", "--junitxml=report.xml", *branches]
    shop.run("pytest", *options)
    everything = take_log(shop)
    shop.write("data/.coverage.gz", gzip.compress((shop.folder / ".coverage").read_bytes()))
    done = shop.testkin("import", "coveragepy", "data")
    assert ("no branches" in done.stderr) == (not branches)
    script = """import coverage, json, os, sys
data, path, found = coverage.CoverageData(), os.path.abspath("shop.py"), {}
data.read()
for context in data.measured_contexts() - {""}:
    data.set_query_context(context)
    lines, arcs = found.setdefault(context.rpartition("|")[0], (set(), set()))
    lines.update(data.lines(path)), arcs.update(data.arcs(path) or ())
print(json.dumps({test: (list(lines), len(arcs)) for test, (lines, arcs) in found.items()}))"""
    expected = json.loads(shop.run("python", "-c", script).stdout)
    assert set(expected) == set(everything)
    for test, (lines, arcs) in expected.items():
        assert lines_run(shop, test) == {("shop.py", line) for line in lines}
        assert shop.tests("arcs")[test] == arcs
    assert "=" not in shop.export()

    assert "matches no test" not in shop.testkin("import", "junit-xml", "report.xml").stderr
    assert None not in shop.tests("seconds").values()
    assert set(shop.tests("runs").values()) == {1}
    run_for(shop, "pytest", "select", "--adequate")
    assert sorted(take_log(shop)) == sorted(chosen(shop, "select", "--adequate"))


def test_data_without_contexts_is_refused_with_the_way_to_get_them(shop):
    shop.run("pytest", "--cov=shop", "--cov-report=xml")
    assert "--cov-context=test" in shop.refuses("import", "coveragepy", ".coverage")
    assert "XML reports are not read" in shop.refuses("import", "coveragepy", "coverage.xml")


def test_the_value_of_a_plugins_option_is_no_path_of_tests(shop):
    shop.write("conftest.py", LOG + "def pytest_addoption(parser): parser.addoption('--page')")
    shop.write("page.html", "")
    record(shop, "--page", "page.html", "--strict-markers", "tests")
    run_for(shop, "pytest", "select", "--budget=2")
    assert sorted(take_log(shop)) == sorted(chosen(shop, "select", "--budget=2"))


def test_a_new_function_may_take_a_decorator_from_an_old_one(shop):
    before = "import functools\n" + SHOP.replace("def price", "@functools.lru_cache(\n)\ndef price")
    shop.write("shop.py", before)
    _, everything = record(shop)
    after = before.replace("def price", "def fresh():\n    pass\ndef price")
    shop.write("change", diff_of("shop.py", before, after))
    assert short(chosen(shop, "impact", "--diff=change")) == short(everything)


def test_a_test_of_an_older_text_hides_no_test_of_the_function(shop):
    shop.testkin("record", "--suite=old", "--", "pytest", "-k", "größe")
    before = SHOP.replace("return sum(", "return 0 + sum(")
    shop.write("shop.py", before)
    record(shop, "-k", "few or many")
    shop.write("change", diff_of("shop.py", before, before.replace("count -= 1", "count -= 2")))
    assert short(chosen(shop, "impact", "--diff=change")) >= {"test_few", "test_many"}


def test_options_that_choose_no_tests_make_no_other_suite(shop):
    record(shop)
    shop.write(FILE, TESTS.replace("def test_many", "def gone"))
    record(shop, "-q", "--tb", "short", "--color=no", "--cov=shop")
    assert "test_many" not in short(shop.tests())
    record(shop, "-k", "few")
    assert set(shop.tests("suite").values()) == {"command pytest", "command pytest -k few"}
