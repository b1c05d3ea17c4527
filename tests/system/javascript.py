"""Small JavaScript projects, recorded with the real Node.js and runners."""

import shutil
import textwrap

import pytest

from edited import impact_of_edit
from project import ROOT

TOOLS = ROOT / "build-tools"
COMMANDS = {
    "vitest": ["node_modules/.bin/vitest", "run"],
    "jest": ["node_modules/.bin/jest"],
    "node": ["node", "--test"],
}
# A name is a folder of build-tools, or the runner on the usual or the new Node.js.
CURRENT = ["vitest4", "jest30", "node"]
ALL = [*CURRENT, "vitest3", "vitest5", "jest29", "node-new"]
CHECK = "const same = (found, wanted) => assert.deepStrictEqual(found, wanted);"


class Suite:
    """Its code under test is app.js. Jest's is CommonJS, and the others' are ES modules."""

    def __init__(self, project, tool):
        self.project = project
        self.runner = tool.rstrip("0123456789").removesuffix("-new")
        self.command = list(COMMANDS[self.runner])
        if tool in ("vitest5", "node-new"):
            path = project.environment["PATH"]
            project.environment["PATH"] = f"{installed('node-new')}/bin:{path}"
        if not shutil.which("node", path=project.environment["PATH"]):
            pytest.skip("there is no Node.js")
        if self.runner != "node":
            self.use_packages(tool)
        project.environment.update(NO_COLOR="1", RAN=str(project.folder / "ran"))
        project.write("package.json", "{}" if self.runner == "jest" else '{"type": "module"}')

    def use_packages(self, tool):
        """Runners write their caches into node_modules, so that is no link itself."""
        packages = self.project.folder / "node_modules"
        packages.mkdir()
        for path in (installed(tool) / "node_modules").iterdir():
            (packages / path.name).symlink_to(path)

    def write_app(self, text, name="app.js"):
        """The names to export are those of its functions, classes and constants."""
        text = textwrap.dedent(text).lstrip("\n")
        starts = ("function", "async function", "class", "const")
        heads = [line for line in text.splitlines() if line.startswith(starts)]
        words = [own.removeprefix("async ").split()[1].split("(")[0] for own in heads]
        start = "module.exports =" if self.runner == "jest" else "export"
        self.project.write(name, f"{text}\n{start} {{ {', '.join(words)} }};\n")

    def write_tests(self, text, name="app.test.js"):
        modules = {"app": "./app.js", "assert": "node:assert", "fs": "node:fs"}
        modules["child"] = "node:child_process"
        if self.runner == "jest":
            head = [f'const {own} = require("{path}");' for own, path in modules.items()]
        else:
            head = [f'import * as {own} from "{path}";' for own, path in modules.items()]
        if self.runner == "vitest":
            head.append('import { describe, it, expect, vi, beforeAll, beforeEach } from "vitest";')
        if self.runner == "node":
            head.append(
                'import { describe, it, before as beforeAll, beforeEach } from "node:test";'
            )
        head += [CHECK, "const note = (text) => fs.appendFileSync(process.env.RAN, `${text}\\n`);"]
        self.project.write(name, " ".join(head) + "\n" + textwrap.dedent(text).lstrip("\n"))

    def record(self, application=None, tests=None, *arguments, status=0):
        if application:
            self.write_app(application)
        if tests:
            self.write_tests(tests)
        return self.project.testkin("record", "--", *self.command, *arguments, status=status)

    def column(self, name="outcome"):
        return {short(test): value for test, value in self.project.tests(name).items()}

    def partial(self):
        notes = self.column("note")
        return {name: notes[name] for name, own in self.column("tags").items() if "partial" in own}

    def functions(self):
        return {
            short(name): own.symbols() if own.kinds.get("block") else set()
            for name, own in self.project.profiles().items()
        }

    def redundant(self):
        return {short(test): short(own) for test, own in self.project.redundant().items()}

    def touched(self, old, new, file="app.js"):
        return set(map(short, impact_of_edit(self.project, file, old, new)))


def installed(tool):
    if not (TOOLS / tool).exists():
        pytest.skip(f"scripts/install-test-tools has not installed {tool}")
    return TOOLS / tool


def short(name):
    return name.partition(" > ")[2]


def with_each(tools):
    return pytest.mark.parametrize("suite", tools, indirect=True)
