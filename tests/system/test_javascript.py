"""Vitest, Jest and node:test are recorded in one command, and selected from."""

import json
import re

import pytest

from javascript import ALL, CURRENT, Suite, short, with_each
from runners import ODD, chosen, is_too_long_for_an_argument, run_for, take_log

APP = """
    function twice(number) {
      return 2 * number;
    }
    function label(text) {
      return `<${text}>`;
    }
"""
NAMES = [*ODD, "a > b", "(", "\\d+", "%s ${x}", "__proto__", "line\nbreak", "end "]
SHOWN = [own.replace("\n", "\\u000a").replace("end ", "end\\u0020") for own in NAMES]
AWKWARD = """
    for (const [index, name] of NAMES.entries()) it(name, () => { note(index); app.label(name); });
    describe("group", () => {
      if (process.env.HAS_TWIN) it("same", () => note("new"));
      it("same", () => { note("first"); app.twice(1); });
      it("same", () => { note("second"); app.label(""); });
    });
    it("group same", () => { note("joined"); app.twice(2); });
    if (process.env.HAS_NEW) it("new", () => note("new"));
    it.skip("skipped", () => {});
    it.todo("planned");
""".replace("NAMES", json.dumps(NAMES))


@pytest.fixture
def suite(project, request):
    return Suite(project, request.param)


def plain_verdicts(suite):
    """How many tests end in each way, by the runner's own report."""
    if suite.runner == "node":
        done = suite.project.run("node", "--test", "--test-reporter=tap", status=1)
        counts = {name: int(own) for name, own in re.findall(r"# (\w+) (\d+)\n", done.stdout)}
        return counts["pass"], counts["fail"], counts["skipped"] + counts["todo"]
    option = "--json" if suite.runner == "jest" else "--reporter=json"
    suite.project.run(*suite.command, option, "--outputFile=report.json", status=1)
    report = json.loads((suite.project.folder / "report.json").read_text())
    skipped = report["numPendingTests"] + report["numTodoTests"]
    return report["numPassedTests"], report["numFailedTests"], skipped


@with_each(ALL)
def test_round_trip_has_the_runners_tests_and_runs_exactly_the_chosen(suite):
    project = suite.project
    tests = AWKWARD + '    it("fails", () => { note("fails"); same(app.twice(1), 3); });\n'
    if suite.runner != "node":
        tests += (
            '    it.each([1, 1, 2])("row %i", (row) => { note(`row${row}`); app.twice(row); });\n'
        )
    suite.record(APP, tests, status=1)
    outcomes = suite.column()
    rows = [] if suite.runner == "node" else ["row 1", "row 1 [2]", "row 2"]
    passing = [*SHOWN, "group > same", "group > same [2]", "group same", *rows]
    others = {"skipped": "skipped", "planned": "skipped", "fails": "failed"}
    assert outcomes == {**dict.fromkeys(passing, "passed"), **others}
    assert plain_verdicts(suite) == (len(passing), 1, 2)

    project.environment["HAS_NEW"] = "1"
    suite.write_tests('it("new", () => note("new file"));', "other.test.js")
    take_log(project)
    suite.touched("2 * number", "number * 2")
    picked = {short(own) for own in chosen(project, "impact", "--diff=change")}
    assert picked - {"skipped", "planned"} == {"group > same", "group same", "fails", *rows}
    run_for(project, suite.runner, "impact", "--diff=change", status=1)
    marks = ["row1", "row1", "row2"] if rows else []
    wanted = sorted(["first", "joined", "fails", "new", "new file", *marks])
    assert take_log(project) == wanted
    project.testkin("run", "--diff=change", status=1)
    assert take_log(project) == wanted


@with_each(CURRENT)
def test_run_passes_without_new_tests_and_fails_on_a_new_file_that_is_broken(suite):
    suite.record(APP, AWKWARD)
    once = take_log(suite.project)
    suite.project.testkin("run")
    assert take_log(suite.project) == once
    suite.write_tests('throw new Error("broken on purpose");', "broken.test.js")
    suite.project.testkin("run", status=1)


@with_each(CURRENT)
def test_namesakes_all_run_once_one_is_added(suite):
    suite.record(APP, AWKWARD)
    suite.touched("2 * number", "number * 2")
    suite.project.environment["HAS_TWIN"] = "1"
    take_log(suite.project)
    run_for(suite.project, suite.runner, "impact", "--diff=change")
    assert take_log(suite.project) == ["first", "joined", "new", "second"]


@with_each(ALL)
def test_file_without_chosen_tests_is_only_loaded_if_it_may_have_new_ones(suite):
    suite.write_tests('note("plain");\nit("a", () => { app.label("a"); });', "plain.test.js")
    looped = 'note("loop");\nfor (const own of [1]) it(`${own}`, () => { app.label("a"); });'
    suite.write_tests(looped, "loop.test.js")
    suite.record(APP, 'it("twice", () => { note("twice"); app.twice(1); });')
    suite.touched("2 * number", "number * 2")
    take_log(suite.project)
    run_for(suite.project, suite.runner, "impact", "--diff=change")
    assert take_log(suite.project) == ["loop", "twice"]


@with_each(["jest30"])
def test_selection_may_be_longer_than_an_argument(suite):
    tests = """
        for (let index = 0; index < 700; index++)
          it(`${"long ".repeat(40)}${index}`, () => {
            note(index);
            index ? app.label("") : app.twice(1);
          });
    """
    suite.record(APP, tests)
    suite.touched("2 * number", "number * 2")
    take_log(suite.project)
    run_for(suite.project, "jest", "impact", "--diff=change")
    assert is_too_long_for_an_argument(suite.project)
    assert take_log(suite.project) == ["0"]


@with_each(["jest30"])
def test_selection_need_not_reach_the_coverage_of_the_whole(suite):
    settings = {"collectCoverage": True, "coverageThreshold": {"global": {"functions": 100}}}
    suite.project.write("jest.config.json", json.dumps(settings))
    suite.record(APP, AWKWARD)
    suite.touched("2 * number", "number * 2")
    run_for(suite.project, "jest", "impact", "--diff=change")
    assert (suite.project.folder / "coverage").exists()


@with_each(CURRENT)
def test_finished_tests_survive_a_crash(suite):
    tests = """
        it("first", () => { app.twice(1); });
        it("dies", () => { process.kill(process.pid, "SIGKILL"); });
    """
    suite.record(APP, tests, status=1)
    assert suite.column() == {"first": "passed", "dies": "crashed"}
    assert suite.functions()["first"] == {"twice"}


@with_each(CURRENT)
def test_file_that_cannot_be_loaded_fails_the_recording(suite):
    suite.write_tests('throw new Error("broken on purpose");', "broken.test.js")
    done = suite.record(APP, 'it("fine", () => { app.twice(1); });', status=1)
    assert suite.column()["fine"] == "passed"
    assert "broken.test.js" in done.stderr + done.stdout


@with_each(CURRENT)
def test_overlapping_tests_and_those_with_children_are_partial(suite):
    group = {"node": 'describe("both", { concurrency: 2 },'}.get(suite.runner, 'describe("both",')
    test = "it" if suite.runner == "node" else "it.concurrent"
    body = "async () => { await new Promise((done) => setTimeout(done, 5)); app.twice(1); }"
    suite.write_tests(
        f'{group} () => {{ {test}("a", {body}); {test}("b", {body}); }});', "b.test.js"
    )
    tests = """
        it("alone", () => { app.twice(1); });
        it("parent", () => { app.twice(1); child.execFileSync("node", ["-e", "0"]); });
    """
    suite.record(APP, tests)
    partial = set(suite.partial())
    assert partial == {"both > a", "both > b", "parent"}
    assert partial <= suite.touched("<${text}>", "${text}")


@with_each(["vitest4", "jest29", "jest30"])
def test_retried_test_ends_as_its_runner_says(suite):
    start = "jest.retryTimes(2);" if suite.runner == "jest" else ""
    options = "" if start else "{ retry: 2 },"
    tests = f"""
        {start} let count = 0;
        it("flaky", {options} () => {{ same(app.twice(count++), 2); }});
        it("steady", () => {{ app.twice(1); }});
    """
    suite.record(APP, tests)
    assert suite.column() == {"flaky": "passed", "steady": "passed"}
    assert "flaky" in suite.column("tags")["flaky"]


@with_each(["vitest4", "vitest5", "jest29", "jest30"])
def test_snapshots_stay_as_they_are_and_coverage_and_bail_are_off(suite):
    tests = """
        it("fails", () => { same(app.twice(1), 3); });
        it("file", () => { expect(app.twice(1)).toMatchSnapshot(); });
        it("inline", () => { expect(app.twice(1)).toMatchInlineSnapshot(); });
    """
    suite.project.environment.pop("CI", None)
    suite.write_tests(tests)
    before = (suite.project.folder / "app.test.js").read_text()
    suite.record(APP, None, "--coverage", "--bail=1", "-u", status=1)
    assert suite.column() == {"fails": "failed", "file": "passed", "inline": "passed"}
    assert (suite.project.folder / "app.test.js").read_text() == before
    assert not {"__snapshots__", "coverage"} & {own.name for own in suite.project.folder.iterdir()}


@with_each(CURRENT)
def test_filter_records_only_what_it_chooses(suite):
    suite.write_tests('it("one", () => { app.twice(1); }); it("two", () => { app.twice(2); });')
    suite.record(APP, None, "--test-name-pattern=one" if suite.runner == "node" else "-t=one")
    assert suite.column() == {"one": "passed"}


@with_each(CURRENT)
def test_npm_test_in_workspaces_is_recorded_verified_and_selected(suite):
    project = suite.project
    manifest = json.loads((project.folder / "package.json").read_text())
    command = " ".join(suite.command).removeprefix("node_modules/.bin/")
    scripts = {"test": f'[ -z "$TESTKIN_PLUGIN" ] || export NODE_OPTIONS=--no-warnings; {command}'}
    for name in "ab":
        own = {**manifest, "name": name, "scripts": scripts}
        project.write(f"{name}/package.json", json.dumps(own))
        suite.write_app(APP, f"{name}/app.js")
        tests = f"""
            it("exact", () => {{ same(app.twice(3), 6); }});
            it("loose", () => {{ assert.ok(app.twice(3) > 0); }});
            it("label", () => {{ note("{name}"); app.label(""); }});
        """
        suite.write_tests(tests, f"{name}/app.test.js")
    project.write("package.json", json.dumps({"workspaces": ["a", "b"]}))
    project.testkin("record", "--", "npm", "test", "--workspaces")
    assert project.redundant() == {
        f"{own}/app.test.js > loose": f"{own}/app.test.js > exact" for own in "ab"
    }
    suite.touched("<${text}>", "${text}", "b/app.js")
    take_log(project)
    run_for(project, "npm", "impact", "--diff=change")
    assert take_log(project) == ["b"]


@with_each(["node"])
def test_script_that_sets_node_options_is_recorded_behind_a_changed_path(suite):
    """That is how Yarn starts its scripts."""
    starter = """
        const PATH = `${require("path").dirname(process.execPath)}:${process.env.PATH}`;
        const options = { env: { ...process.env, PATH }, shell: true, stdio: "inherit" };
        require("child_process").spawn("NODE_OPTIONS=--no-warnings node --test", options);
    """
    suite.project.write("start.cjs", starter)
    suite.project.write("package.json", '{"type": "module", "scripts": {"test": "node start.cjs"}}')
    suite.command = ["npm", "test"]
    suite.record(APP, 'it("one", () => { app.twice(1); });')
    assert suite.functions() == {"one": {"twice"}}


@with_each(["node"])
def test_package_manager_outside_any_node_modules_is_not_recorded(suite, tmp_path_factory):
    home = tmp_path_factory.mktemp("tools")
    (home / "cli.js").write_text("""
        exports.start = () => require("child_process").execSync("node --test");
    """)
    (home / "yarn").write_text('#!/usr/bin/env node\nrequire("./cli.js").start();\n')
    (home / "yarn").chmod(0o755)
    suite.project.write("package.json", '{"type": "module", "scripts": {"test": "node --test"}}')
    suite.command = [str(home / "yarn"), "test"]
    done = suite.record(APP, 'it("one", () => { app.twice(1); });')
    assert "features come from" in done.stderr
    assert "cli.js" not in done.stderr


@with_each(["node"])
def test_script_of_another_runner_is_told_so(suite):
    suite.project.write("package.json", '{"scripts": {"test": "node -e 0"}}')
    assert "Vitest, Jest" in suite.project.refuses("record", "--", "npm", "test", "--silent")


@pytest.mark.parametrize("pool", ["threads", "vmThreads", "forks --no-isolate"])
@with_each(["vitest3", "vitest4"])
def test_each_pool_of_vitest_gives_the_same_verdicts(suite, pool):
    suite.write_tests('it("loose", () => { assert.ok(app.twice(3) > 0); });', "b.test.js")
    suite.record(APP, 'it("exact", () => { same(app.twice(3), 6); });', *f"--pool={pool}".split())
    assert suite.redundant() == {"loose": "exact"}


@with_each(["vitest4", "jest30"])
def test_projects_with_jsdom_are_told_apart(suite):
    if suite.runner == "jest":
        projects = [{"displayName": own, "testEnvironment": own} for own in ("node", "jsdom")]
        suite.project.write("jest.config.json", json.dumps({"projects": projects}))
    else:
        projects = [{"test": {"name": own, "environment": own}} for own in ("node", "jsdom")]
        settings = json.dumps({"test": {"projects": projects}})
        suite.project.write("vitest.config.js", f"export default {settings};")
    application = "function where() { return typeof document === 'object' ? 1 : 2; }"
    tests = """
        it("exact", () => { same(app.where(), globalThis.document ? 1 : 2); });
        it("loose", () => { assert.ok(app.where()); });
    """
    suite.record(application, tests)
    assert suite.project.redundant() == {
        f"[{own}] app.test.js > loose": f"[{own}] app.test.js > exact" for own in ("node", "jsdom")
    }
