"""Tests of JavaScript are run on mutants, and no run owes anything to an earlier one."""

import shutil

import pytest

from javascript import ALL, CURRENT, Suite, with_each
from project import ROOT

OPERATORS = """
    const CODE = /^[a-z]+$/i;
    function price(count, options) {
      let total = count * 3;
      if (count >= 10 && options?.isKind) total -= 1;
      return total;
    }
    function tidy(text) {
      return CODE.test(text.trim()) ? [text] : null;
    }
    function wait(count) {
      while (count > 0) count -= 1;
      return count;
    }
"""


@pytest.fixture
def suite(project, request):
    return Suite(project, request.param)


@with_each(ALL)
def test_each_operator_is_killed_by_a_test_that_can_tell_and_by_no_other(suite):
    tests = """
        it("price", () => { same([app.price(10, { isKind: true }), app.price(11)], [29, 33]); });
        it("tidy", () => { same(`${app.tidy(" a")}`, " a"); same(app.tidy("1a"), null); });
        it("wait", () => { same(app.wait(2), 0); });
    """
    suite.record(OPERATORS, tests)
    statuses = {words: own for (_, words), own in suite.project.statuses().items()}
    wanted = {
        "in count * 3, * becomes /": "killed by a check",
        "in count >= 10, >= becomes >": "killed by a check",
        "count >= 10 becomes true": "survived",
        "?. after options becomes a plain access": "killed by a crash",
        "total -= 1; is left out": "killed by a check",
        "in text.trim(), trim() is left out": "killed by a check",
        "[text] becomes []": "killed by a check",
        "in /^[a-z]+$/i, ^ at 1 is left out": "killed by a check",
        "in /^[a-z]+$/i, $ at 8 is left out": "survived",
        "count -= 1; is left out": "killed by a bound",
    }
    assert {words: statuses.get(words) for words in wanted} == wanted


@with_each(CURRENT)
def test_weaker_test_is_flagged_and_one_that_checks_something_else_is_kept(suite):
    application = "function pair(size) { return { half: size / 2, twice: size * 2 }; }"
    tests = """
        it("half", () => { same(app.pair(8).half, 4); });
        it("half again", () => { same(app.pair(8).half, 4); });
        it("twice", () => { same(app.pair(8).twice, 16); });
        it("loose", () => { assert.ok(app.pair(8).twice > 0); });
    """
    suite.record(application, tests)
    assert suite.redundant() == {"half again": "half", "loose": "twice"}


@with_each(CURRENT)
def test_one_text_in_two_groups_is_no_copy(suite):
    application = "function pair(size) { return { half: size / 2, twice: size * 2 }; }"
    group = """
        describe("NAME", () => {
          const [key, wanted] = ["NAME", WANTED];
          it("is right", () => { same(app.pair(8)[key], wanted); });
        });
    """
    groups = {"half": "4", "twice": "16"}
    suite.record(
        application,
        "".join(group.replace("NAME", own).replace("WANTED", groups[own]) for own in groups),
    )
    assert suite.redundant() == {}


@pytest.mark.parametrize(
    ("suite", "options"),
    [
        *((own, []) for own in ALL),
        ("vitest3", ["--pool=vmThreads"]),
        ("vitest4", ["--pool=vmForks"]),
    ],
    indirect=["suite"],
)
def test_mutants_of_set_ups_and_caches_get_a_fresh_run(suite, options):
    application = """
        let known;
        function cached() { return (known ??= 6 * 7); }
        function make() { return 5 + 3; }
        function each() { return 9 - 2; }
    """
    tests = """
        it("cached", () => { same(app.cached(), 42); });
        describe("group", () => {
          let made, own;
          beforeAll(() => { made = app.make(); });
          beforeEach(() => { own = app.each(); });
          it("made", () => { same([made, own], [8, 7]); });
        });
    """
    suite.record(application, tests, *options)
    statuses = {words: own for (_, words), own in suite.project.statuses().items()}
    changes = ["in 6 * 7, * becomes /", "in 5 + 3, + becomes -", "in 9 - 2, - becomes +"]
    assert [statuses[own] for own in changes] == ["killed by a check"] * 3


@with_each(CURRENT)
def test_what_a_mutant_leaves_behind_kills_no_other(suite):
    application = """
        let depth = 0;
        const seen = [];
        function work() {
          depth += 1;
          const result = depth;
          depth -= 1;
          const unused = 4 + 5;
          return result;
        }
        function grow() { const unused = 6 + 7; return seen.push(0); }
        function save(fs) { const unused = 8 + 9; fs.writeFileSync("left", "", { flag: "wx" }); }
    """
    tests = """
        it("work", () => { same(app.work(), 1); });
        it("grow", () => { same(app.grow(), 1); });
        it("save", () => { app.save(fs); });
    """
    suite.record(application, tests)
    (suite.project.folder / "left").unlink()
    statuses = suite.project.statuses()
    assert {own for (line, _), own in statuses.items() if line == 7} == {"survived"}
    for sum in "6 + 7", "8 + 9":
        assert [own for (_, words), own in statuses.items() if sum in words] == ["survived"]
    assert not (suite.project.folder / "left").exists()


@with_each(CURRENT)
def test_mutants_that_hang_or_end_the_process_are_killed_and_spoil_nothing(suite):
    application = """
        function later() { return new Promise((done) => { done(); }); }
        function guard(isFine) {
          if (!isFine) process.kill(process.pid, "SIGKILL");
          const unused = 1 + 2;
        }
    """
    tests = """
        it("later", async () => { await app.later(); });
        it("guard", () => { app.guard(true); });
    """
    suite.record(application, tests)
    statuses = {words: own for (_, words), own in suite.project.statuses().items()}
    assert statuses["done(); is left out"].startswith("killed")
    assert statuses["!isFine becomes true"] == "killed by a crash"
    assert statuses["in 1 + 2, + becomes -"] == "survived"


@with_each(["jest30"])
def test_test_that_needs_an_earlier_one_is_not_judged(suite):
    tests = """
        let size;
        it("first", () => { size = 3; same(app.twice(3), 6); });
        it("second", () => { same(app.twice(size), 6); });
    """
    suite.record("function twice(number) { return 2 * number; }", tests)
    assert "fails alone" in suite.project.testkin("verify").stdout
    assert suite.redundant() == {}


def test_example_has_its_two_repeated_tests(project):
    suite = Suite(project, "node")
    shutil.copytree(ROOT / "examples" / "durations", project.folder, dirs_exist_ok=True)
    project.testkin("record", "--", "npm", "test")
    assert suite.redundant().keys() >= {"parse > reads something"}
    assert (
        len(
            suite.redundant().keys()
            & {"format > writes each unit", "format > writes all three units"}
        )
        == 1
    )
    assert "parse > ignores spaces around" not in suite.redundant()


@with_each(["node"])
def test_worn_process_is_not_taken_for_a_file_that_loads_only_once(suite):
    """Otherwise each of that test's mutants would wait for a new runner."""
    script = """
        const { Trial } = require(process.argv[1]);
        const host = {
          canRepeat: true,
          isWorn: false,
          runs: 0,
          async run({ isFresh }) {
            const isNew = isFresh && this.isWorn;
            this.isWorn = ++this.runs === 3;
            return { end: "passed", isNew, steps: 5, hits: { cached: isFresh ? 1 : 0 } };
          },
        };
        const trial = new Trial(host, () => {}, { address: {} });
        trial.findControl().then(({ control }) => console.log(control.needsProcess, control.early));
    """
    trial = ROOT / "plugins" / "javascript" / "verify" / "trial.js"
    assert suite.project.run("node", "-e", script, trial).stdout == "false [ 'cached' ]\n"


@with_each(["node"])
def test_listed_titles_are_not_cut_at_a_slash(suite):
    tests = """
        for (const path of ["/a/b[1]", "/a/b[2]"])
          it(path, () => { same(app.twice(3), 6); });
    """
    suite.record("function twice(number) { return 2 * number; }", tests)
    assert "    /a/b[2]  like /a/b[1]  (" in suite.project.testkin("redundant").stdout
