"""What a profile of JavaScript holds, what its probes leave unchanged, and whom an edit reaches."""

import json

import pytest

from javascript import ALL, CURRENT, Suite, installed, with_each
from project import HERE
from runners import lines_run

TYPED = """interface Shape {
  kind: "square" | "circle";
  size: number;
}

type Area = number;

export function area(
  shape: Shape,
): Area {
  if (shape.kind === "square") {
    return shape.size ** 2;
  }
  return 3 * shape.size ** 2;
}

export const name = (shape: Shape): string => {
  return shape.kind;
};
"""
TYPED_TESTS = """import { area, name } from "./app.ts";
import * as assert from "node:assert";
IMPORT
type Unused = { size: number };

it("square", () => {
  assert.equal(area({ kind: "square", size: 3 }), 9);
});
it("loose", () => {
  assert.ok(area({ kind: "square", size: 3 }));
});
it("name", () => {
  assert.equal(name({ kind: "circle", size: 2 }), "circle");
});
"""
STYLES = """
    const LIMIT = 3;
    function declared(
      number,
    ) {
      // A brace in a comment: {
      return `${`}`}` + number / 2 + /[/}]/.source; /* and / another } */
    }
    const arrow = async ({ size }) => {
      return size + LIMIT;
    };
    class Shape {
      static of(size) {
        return size + 4;
      }
      get area() {
        return 5;
      }
    }
    const tools = {
      first(text) {
        return text + "'6";
      },
      second: function () {
        return 7;
      },
      factor: 8,
    };
    function atImport() {
      return 9;
    }
    const START = atImport();
    function inHook() {
      return 10;
    }
    let known;
    function cached() {
      known ??= slow();
      return known;
    }
    function slow() {
      return 11;
    }
"""
STYLE_TESTS = """
    it("declared", () => { app.declared(1); });
    it("arrow", async () => { await app.arrow({ size: 1 }); });
    it("of", () => { app.Shape.of(1); });
    it("area", () => { void new app.Shape().area; });
    it("first", () => { app.tools.first(""); });
    it("second", () => { app.tools.second(); });
    describe("hooked", () => {
      beforeAll(() => { app.inHook(); });
      it("a", () => { app.declared(1); });
      it("b", () => { app.declared(1); });
    });
    it("fills", () => { app.cached(); });
    it("uses", () => { app.cached(); });
"""


@pytest.fixture
def suite(project, request):
    return Suite(project, request.param)


@with_each([*CURRENT, "node-new"])
def test_probes_and_switches_change_no_behaviour(suite):
    suite.write_app((HERE / "programs" / "syntax.js").read_text())
    suite.write_tests(
        """
        for (const [name, [run, wanted]] of Object.entries(app.cases))
          it(name, async () => { same(JSON.stringify(await run()), JSON.stringify(wanted)); });
        """
    )
    suite.project.run(*suite.command)
    suite.record()
    assert set(suite.column().values()) == {"passed"}
    assert all(suite.functions().values())
    assert list(suite.partial()) == ["text of a function"]
    if suite.runner == "node":
        assert len(suite.project.statuses()) > 200


@with_each(["vitest3", "vitest4", "vitest5", "jest30", "node", "node-new"])
def test_typescript_has_the_places_of_its_source(suite, request):
    project = suite.project
    module = {"vitest": "vitest", "jest": "@jest/globals", "node": "node:test"}[suite.runner]
    project.write("app.ts", TYPED)
    project.write("app.test.ts", TYPED_TESTS.replace("IMPORT", f'import {{ it }} from "{module}";'))
    if suite.runner == "jest":
        transform = {r"\.ts$": ["ts-jest", {"diagnostics": False}]}
        project.write("jest.config.json", json.dumps({"transform": transform}))
    if request.node.callspec.params["suite"] == "node":
        suite.use_packages("jest30")
        suite.command += ["--import=tsx", "app.test.ts"]
    suite.record()
    lines = {line for _, line in lines_run(project, "app.test.ts > square")}
    assert {11, 12} <= lines <= {8, 9, 10, 11, 12, 13, 15}
    assert suite.column("line") == {"square": 6, "loose": 9, "name": 12}
    assert suite.column("last_line") == {"square": 8, "loose": 11, "name": 14}
    assert suite.redundant() == {"loose": "square"}
    assert suite.touched("return shape.kind", "return shape.kind + 1", "app.ts") == {"name"}


@with_each(["vitest4"])
def test_jsx_is_recorded_through_the_projects_transform(suite):
    view = """/** @jsx h */
/** @jsxRuntime classic */
const h = (tag, _, ...parts) => `<${tag}>${parts.join("")}`;
export function Greeting({ name }) {
  return <p>It's {name ? <b>{name}</b> : "nobody"} </p>;
}
export function Other() {
  return <i>other</i>;
}
"""
    suite.project.write("view.jsx", view)
    tests = """
        import { Greeting, Other } from "./view.jsx";
        it("named", () => { same(Greeting({ name: "a" }), "<p>It's <b>a "); });
        it("other", () => { Other(); });
    """
    suite.record("const unused = 1;", tests)
    assert suite.functions() == {"named": {"Greeting", "h"}, "other": {"Other", "h"}}
    assert suite.touched("nobody", "none", "view.jsx") == {"named"}


@with_each(ALL)
def test_edit_reaches_the_tests_that_ran_or_borrowed_its_function(suite):
    suite.record(STYLES, STYLE_TESTS)
    everyone = set(suite.column())
    hooked = {"hooked > a", "hooked > b"}
    for old, new, tests in [
        ("number / 2", "number / 3", {"declared", *hooked}),
        ("size + LIMIT", "size", {"arrow"}),
        ("size + 4", "size", {"of"}),
        ("return 5", "return 0", {"area"}),
        ("'6", "", {"first"}),
        ("return 7", "return 0", {"second"}),
        ("return 10", "return 0", hooked),
        ("return 11", "return 0", {"fills", "uses"}),
        ("in a comment", "in this comment", set()),
        ("return 9", "return 0", everyone),
        ("LIMIT = 3", "LIMIT = 4", everyone),
        ("factor: 8", "factor: 9", everyone),
        ("get area", "get size", everyone),
    ]:
        assert suite.touched(old, new) == tests, old


@with_each(["jest30"])
def test_edit_to_test_code_reaches_its_file_and_one_to_a_helper_all(suite):
    suite.project.write("tests/helper.js", "exports.size = 1;\n")
    tests = 'it("b", () => { app.twice(require("./tests/helper.js").size); });'
    suite.write_tests(tests, "b.test.js")
    suite.write_tests(
        'it("c", () => { app.twice(1); });\nit("d", () => { app.twice(2); });\n', "other.test.js"
    )
    suite.record("function twice(number) { return 2 * number; }")
    assert suite.touched("twice(2)", "twice(3)", "other.test.js") == {"c", "d"}
    assert suite.touched("1", "2", "tests/helper.js") == {"b", "c", "d"}


@with_each(["node"])
def test_edit_to_what_a_server_beside_the_tests_runs_reaches_all(suite):
    server = """
        import * as app from "./app.js";
        setTimeout(app.served, 1);
        setTimeout(() => process.kill(process.pid, "SIGKILL"), 500);
    """
    suite.project.write("server.js", server)
    scripts = {"test": "node server.js; node --test"}
    suite.project.write("package.json", json.dumps({"type": "module", "scripts": scripts}))
    suite.command = ["npm", "test"]
    application = "function served() {\n  return 1;\n}\nfunction other() {\n  return 2;\n}"
    suite.record(application, 'it("a", () => { app.served(); }); it("b", () => { app.other(); });')
    assert suite.touched("return 1", "return 0") == {"a", "b"}
    assert suite.touched("return 2", "return 0") == {"b"}


@with_each(["node"])
def test_profile_has_counts_exceptions_and_kinds_but_no_data(suite):
    application = """
        const SIZES = { small: 1, large: 9 };
        function sum(count) {
          let total = 0;
          for (let index = 0; index < count; index++) total += index;
          return total;
        }
        function parse(text) {
          const value = JSON.parse(text);
          return value;
        }
        function size(name) { return SIZES[name]; }
    """
    tests = """
        it("loop", () => { app.sum(7); });
        it("throws", () => { assert.throws(() => app.parse("{{")); });
        it("parses", () => { app.parse("{}"); });
        it("small", () => { app.size("small"); });
        it("unknown", () => { app.size(["top", "secret"].join("")); });
    """
    suite.record(application, tests)
    profiles = {name.partition(" > ")[2]: own for name, own in suite.project.profiles().items()}
    assert sorted(profiles["loop"].kinds["block"].values()) == [1, 1, 7]
    assert len(profiles["throws"].kinds["arc"]) == 1
    assert not profiles["parses"].kinds.get("arc")
    sites = " ".join(name for (name,) in suite.project.sql("SELECT name FROM site"))
    assert "small" in sites
    assert "topsecret" not in sites


@with_each(["jest30"])
def test_code_without_a_source_map_makes_profiles_partial(suite):
    transformer = """
        exports.process = (text, path) => ({ code: (path.endsWith("app.js") ? "\\n" : "") + text });
    """
    suite.project.write("tests/shift.js", transformer)
    settings = {"transform": {r"\.js$": "./tests/shift.js"}}
    suite.project.write("jest.config.json", json.dumps(settings))
    suite.project.write("seen.js", "exports.one = () => 1;")
    suite.record(
        "function one() { return 1; }", 'it("one", () => { require("./seen.js").one(); });'
    )
    assert "app.js ran without probes" in suite.partial()["one"]


def test_required_module_whose_imports_go_unseen_makes_profiles_partial(project):
    suite = Suite(project, "node")
    version = project.run("node", "--version").stdout
    if not version.startswith(("v20.19", "v20.2")):
        pytest.skip("only Node.js 20 requires ES modules, and has no hooks for that")
    project.write("inner.js", "export const one = () => 1;")
    project.write(
        "app.js", 'import { one } from "./inner.js";\nexport const two = () => one() + 1;'
    )
    tests = 'const app = require("./app.js"); require("node:test")("two", () => { app.two(); });'
    project.write("app.test.cjs", tests)
    suite.record()
    assert suite.partial()["two"]
    project.environment["PATH"] = f"{installed('node-new')}/bin:{project.environment['PATH']}"
    suite.record()
    assert suite.functions() == {"two": {"one", "two"}}
