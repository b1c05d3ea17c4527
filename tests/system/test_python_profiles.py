"""Python's profiles hold what a test did, and recording changes nothing that it can see."""

import ast
import json
import random
import re

import pytest

from pythons import VERSIONS, column, functions, interpreter, record, short, touched, write
from runners import lines_run

SYNTAX = '''"""Most of what Python can say."""
from __future__ import annotations
import asyncio, contextlib, dataclasses, enum, functools, os, sys, warnings

class Colour(enum.Enum):
    "Of paint."
    RED = 1
    BLUE = 2 if RED else 3

@dataclasses.dataclass(order=True)
class Point:
    x: int = 0
    tags: list = dataclasses.field(default_factory=lambda: [1])
    def __private(self, __hidden=1): return __hidden + self.x
    @property
    def size(self): return self.__private()
    @size.setter
    def size(self, value): self.x = value

class Odd:
    calls = 0
    def __bool__(self): Odd.calls += 1; return True
    def __lt__(self, other): return "less"
    def __len__(self): raise SystemError
    def __contains__(self, item): return [0]

def only_docstring():
    "Nothing else."

def scopes(first, /, second=2, *rest, third=3, **more):
    global LATE
    LATE = total = 0
    def add(number):
        nonlocal total
        total += number
    for number in (first, second, third, *rest, *more.values()):
        if number is None: continue
        elif not 0 <= number < 9: break
        add(number)
    else:
        add(100)
    return total, sorted(locals()), [y for x in range(3) if (y := x * 2) and x != 2]

def generate():
    try:
        while True:
            got = yield f"{1 + 1!r:>{3}} {{}}"
            if got: return (yield from [got])
    finally:
        LOG.append("closed")

async def wait():
    async def numbers():
        yield 1
    async with contextlib.AsyncExitStack():
        return [x async for x in numbers()] or await asyncio.sleep(0)

def handle(error):
    try:
        with contextlib.suppress(KeyError), contextlib.nullcontext() as nothing:
            raise error
    except (TypeError, ValueError) as own:
        raise RuntimeError(nothing) from own
    except:
        return -1
    else:
        del error
        return sys._getframe(1).f_code.co_name

def warn():
    warnings.warn("old", stacklevel=2)

def depth(level=0):
    try:
        return depth(level + 1) if level >= 0 else 0
    except RecursionError:
        return level

class Late:
    def __del__(self, write=os.write):
        if self is not None: write(2, b"finalised")

LOG, KEPT = [], Late()
'''
USES = """
import asyncio, builtins, json, pickle, warnings
def test_all():
    odd, point, steps = app.Odd(), app.Point(1), app.generate()
    point.size = 4
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        app.warn()
    with pytest.raises(RuntimeError): app.handle(TypeError())
    seen = [
        app.__doc__, app.Colour.__doc__, app.only_docstring.__doc__, app.only_docstring(),
        app.scopes.__doc__, list(app.Colour), point.size, pickle.loads(pickle.dumps(point)),
        app.scopes(1, None, 4, x=5), app.scopes(9), next(steps), steps.send(7), steps.close(),
        app.LOG, asyncio.run(app.wait()), app.handle(KeyError()), app.handle(OSError()),
        caught[0].filename, caught[0].lineno, sorted(vars(app)), app.scopes.__code__.co_varnames,
        [name for name in dir(builtins) if "testkin" in name], app.depth() > 900,
    ]
    assert seen[6] == 5
    open("seen", "w").write(repr(seen))
"""
SIGN = """
    def sign(number):
        if number < 0:
            return -1
        return int(number > 0)

    def total(items):
        result = 0
        for item in items:
            result += sign(item)
        return result
"""


def kinds(project, function):
    rows = project.sql("SELECT name FROM site WHERE name GLOB '*:v[0-9]*.*'")
    return {re.sub(r".*?:v\d+\.", "", name) for (name,) in rows if f":{function}@" in name}


@pytest.mark.parametrize("version", VERSIONS)
def test_code_does_what_it_does_without_testkin(project, version):
    write(project, SYNTAX, USES)
    plain = project.run(interpreter(version), "-m", "pytest", "-q")
    expected = (project.folder / "seen").read_text()
    done = record(project, version=version)
    assert (project.folder / "seen").read_text() == expected
    assert "finalised" in plain.stderr
    assert "finalised" in done.stdout
    assert "Exception ignored" not in done.stdout
    assert column(project, "tags") == {"all": ""}
    assert {"Point.size#2", "scopes.add", "Point.<lambda>", "wait.numbers"} <= functions(project)[
        "all"
    ]
    project.testkin("verify", "--all")
    found = {row["status"] for row in project.rows("mutants")}
    assert {"survived", "killed by a check", "killed by a crash"} <= found


def test_new_syntax_is_recorded(project):
    application = """
        type Pair[T] = tuple[T, T]
        def first[T](pair: Pair[T]) -> T:
            match pair:
                case (one, 2) if one: return t"{one + 1}".values[0]
                case _: pass
            try: raise ExceptionGroup("", [KeyError()])
            except* KeyError: pair = None
    """
    tests = "def test_a(): assert app.first((1, 2)) == 2\ndef test_b(): app.first(0)"
    write(project, application, tests)
    record(project, version="python3.14")
    assert lines_run(project, "test_app.py::test_a") == {("app.py", 4), ("app.py", 5)}
    assert ("app.py", 8) in lines_run(project, "test_app.py::test_b")
    project.testkin("verify", "--all")
    assert [row for row in project.rows("mutants") if row["line"] == 5 and row["killed_by"]]


def test_sites_are_the_same_in_each_python(project):
    write(project, SYNTAX, USES.replace(", app.depth() > 900", ""))
    exports = set()
    for version in VERSIONS:
        project.store.unlink(missing_ok=True)
        record(project, version=version)
        exports.add(frozenset(project.blocks("test_app.py::test_all").items()))
    assert len(exports) == 1


@pytest.mark.parametrize("version", VERSIONS)
def test_tracebacks_are_as_they_were(project, version):
    application = """
        class Odd:
            def __bool__(self): return 1 / 0
        def check(value):
            if value and (
                value
                < "text"
            ):
                pass
    """
    tests = "def test_a(): app.check(1)\ndef test_b(): app.check(app.Odd())\n"
    write(project, application, tests + "def test_c(): import broken", broken="import nonesuch")
    plain = project.run(interpreter(version), "-m", "pytest", "-q", "--tb=short", status=1).stdout
    recorded = record(project, "--tb=short", version=version, status=1).stdout
    if version == "python":
        # Before 3.12, Python itself underlines nothing where a condition's truth fails.
        plain, recorded = (re.sub(r"(?m)^ *\^{5}\n", "", own) for own in (plain, recorded))
    assert plain[: plain.rindex(" failed in ")] in recorded


@pytest.mark.parametrize("version", ["python", "python3.14"])
def test_a_projects_own_coverage_is_as_it_was(project, version):
    write(project, SYNTAX, USES.replace(", app.depth() > 900", ""))
    options = ["--cov", "--cov-branch", "--cov-report=json"]

    def report():
        return json.loads((project.folder / "coverage.json").read_text())["files"]

    project.run(interpreter(version), "-m", "pytest", *options)
    expected = report()
    (project.folder / "coverage.json").unlink()
    record(project, *options, version=version)
    assert report() == expected


def test_nothing_is_left_in_the_project(project):
    write(project, SIGN, "def test_a(): app.sign(1)")
    del project.environment["PYTHONDONTWRITEBYTECODE"]
    record(project)
    assert not list(project.folder.glob("__pycache__/app.*"))
    project.run("pytest")
    record(project)
    assert functions(project) == {"a": {"sign"}}


def test_a_sitecustomize_of_the_users_still_runs(project):
    write(project, SIGN, "import sitecustomize\ndef test_a(): app.sign(sitecustomize.ONE)")
    project.environment["PYTHONPATH"] = str(project.write("own/sitecustomize.py", "ONE = 1").parent)
    record(project)


def test_counts_and_compared_values(project):
    write(project, SIGN, "def test_a(): app.total([-1, 1, 7, 7])")
    record(project)
    profile = project.profiles()["test_app.py::test_a"]
    assert (profile.calls("total"), profile.calls("sign")) == (1, 4)
    assert profile.details("near", "sign") == {-1, 1, 2}
    assert len(profile.kinds["value"]) == 5
    assert {"int (negative, 1) as the left operand", "int (0) as the right operand"} <= kinds(
        project, "sign"
    )
    record(project, options=["--light"])
    assert "near" not in project.profiles()["test_app.py::test_a"].kinds


def test_an_exception_that_passes_through_a_function_is_an_arc(project):
    tests = """
        def test_plain(): app.total([1])
        def test_raises():
            app.total([1])
            with pytest.raises(TypeError): app.total([1, None])
    """
    write(project, SIGN, tests)
    record(project)
    arcs = {short(name): set(own.kinds["arc"]) for name, own in project.profiles().items()}
    assert sorted(arc.split(">")[1].split("@")[0] for arc in arcs["raises"] - arcs["plain"]) == [
        "app.py:sign",
        "app.py:total",
    ]


def test_kinds_of_arguments_and_results(project):
    values = """None, True, 0, -1, 255, 256, 2**40, 2**70, -0.0, float("nan"), "", " ", "Z", "7",
        "é\\0", b"ab", [], {1}, Own(a=1, b=2), dict, "\\ud800" """
    tests = f"class Own(dict): pass\ndef test_a():\n    for one in ({values}): app.same(one)"
    write(project, "def same(value): return value", tests)
    record(project)
    assert {own for own in kinds(project, "same") if own.endswith("`value`")} == {
        f"{own} as `value`"
        for own in (
            *("NoneType", "bool (true)", "int (0)", "int (negative, 1)", "int (2 to 255)"),
            *("int (9 to 32 bits)", "int (33 to 53 bits)", "int (over 53 bits)"),
            *(
                "float (negative, 0)",
                "float (NaN)",
                "str (empty)",
                "str (of length 1, only spaces)",
            ),
            "str (of length 2 or more, not ASCII, not printable)",
            "str (of length 1, not ASCII, not printable)",
            *("str (a letter)", "str (a digit)"),
            *("bytes (of length 2 or more)", "list (empty)", "set (of length 1)"),
            *("dict (of length 2 or more)", "dict (the class itself)"),
        )
    }


def test_each_test_has_its_place_and_its_assertions(project):
    tests = """
        @pytest.mark.slow
        def test_a():
            assert app.sign(
                2) == 1
            with pytest.raises(TypeError):
                app.sign(None)
        class TestB:
            def test_b(self): app.sign(1)
    """
    write(project, SIGN, tests)
    record(project)
    rows = {short(row["test"]): row for row in project.rows("tests")}
    assert [rows["a"][own] for own in ("file", "line", "last_line", "tags")] == [
        "test_app.py",
        3,
        8,
        "slow",
    ]
    assert (rows["b"]["line"], rows["b"]["last_line"]) == (10, 10)
    shown = project.testkin(
        "compare", "--no-verify", "test_app.py::test_a", "test_app.py::TestB::test_b"
    ).stdout
    assert "asserts\n  assert app.sign( 2) == 1\n  pytest.raises(TypeError)\n" in shown


def test_a_tracer_of_the_tests_own_takes_nothing_away(project):
    write(project, SIGN, "import sys\ndef test_a(): sys.settrace(None); app.sign(1)")
    record(project)
    assert touched(project, "> 0", "> 1") == {"a"}


def test_a_file_that_another_tool_loads_makes_profiles_partial(project):
    hook = """
        import importlib.machinery as machinery, importlib.util, sys
        class Loader(machinery.SourceFileLoader):
            def source_to_code(self, data, path):
                return compile(data + b"\\nMARK = 1", path, "exec")
        spec = importlib.util.spec_from_loader("own", Loader("own", "own.py"))
        sys.modules["own"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["own"])
    """
    write(
        project,
        SIGN,
        "import own\ndef test_a(): app.sign(own.MARK)",
        own="def own(): pass",
        conftest=hook,
    )
    assert "own.py" in record(project).stderr
    assert column(project, "note") == {"a": "own.py ran without probes"}
    record(project, options=["--exclude=own.py"])
    assert column(project, "tags") == {"a": ""}


def test_a_function_for_another_compiler_is_left_alone_and_reaches_all(project):
    application = "def jit(own):\n    assert not own.__code__.co_names\n    return own\n"
    application += "@jit\ndef fast(x):\n    return x + 1\ndef slow():\n    pass\n"
    write(project, application, "def test_a(): app.fast(1); app.slow()\ndef test_b(): app.slow()")
    assert "compiled by another tool" in record(project).stderr
    assert touched(project, "x + 1", "x + 2") == {"a", "b"}


def random_body(generator, indent, depth, is_in_loop):
    def condition():
        own = f"tick() % {generator.randint(2, 4)} {generator.choice(['==', '<', '!='])} 1"
        return generator.choice(
            [own, f"not {own}", f"{own} and tick() % 3", f"{own} or tick() % 2"]
        )

    def inner(head, is_loop=is_in_loop):
        return [indent + head, *random_body(generator, indent + "    ", depth + 1, is_loop)]

    lines = []
    for _ in range(generator.randint(1, 3)):
        kind = generator.choice(["call"] * 2 + ["if", "else", "for", "while", "try"] * (depth < 3))
        if kind in ("if", "else"):
            lines += inner(f"if {condition()}:") + (inner("else:") if kind == "else" else [])
        elif kind == "for":
            lines += inner("for _ in range(tick() % 3):", True)
        elif kind == "while":
            lines += inner("while tick() % 3 == 1 and tick() < 300:", True)
        elif kind == "try":
            lines += inner("try:") + inner("except KeyError:")
        else:
            lines.append(f"{indent}tick()")
    ends = ["return tick()", "raise KeyError"] + ["break", "continue"] * is_in_loop
    return lines + [indent + generator.choice(ends)] * (depth > 0 and generator.random() < 0.3)


@pytest.mark.parametrize("seed", range(3))
def test_lines_are_those_that_a_tracer_sees(project, seed):
    generator = random.Random(seed)
    bodies = [random_body(generator, "    ", 0, False) for _ in range(40)]
    text = "".join(f"def f{n}(tick):\n" + "\n".join(own) + "\n" for n, own in enumerate(bodies))
    tests = """
        import contextlib, itertools, json, sys
        @pytest.mark.parametrize("number", range(40))
        def test(number):
            lines, ticks = set(), (n * n // 7 for n in itertools.count(number))
            def trace(frame, event, _):
                if event == "line" and frame.f_code.co_name == f"f{number}":
                    lines.add(frame.f_lineno)
                return trace
            sys.settrace(trace)
            with contextlib.suppress(KeyError): getattr(app, f"f{number}")(ticks.__next__)
            sys.settrace(None)
            print(json.dumps(sorted(lines)), file=open("traced", "a"))
    """
    write(project, text, tests)
    project.run("pytest", "-W", "ignore")
    traced = [set(json.loads(own)) for own in (project.folder / "traced").read_text().splitlines()]
    record(project, "-W", "ignore")
    lines = dict(
        project.sql(
            "SELECT name, json_group_array(line) FROM site JOIN place ON site = id GROUP BY id"
        )
    )
    profiles = project.profiles()
    assert sum(isinstance(node, ast.Try) for node in ast.walk(ast.parse(text))) > 9
    for number, expected in enumerate(traced):
        blocks = profiles[f"test_app.py::test[{number}]"].kinds["block"]
        found = {line for block in blocks for line in json.loads(lines[block])}
        # An `except` line has no block of its own.
        assert found == {own for own in expected if "except" not in text.split("\n")[own - 1]}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("    ", "\t").rstrip().encode(),
        lambda text: text.replace("# Note", "# coding: latin-1").encode("latin-1"),
        lambda text: text.replace("# Note", "\f# \u2028").encode(),
    ],
)
def test_a_file_gives_the_same_however_it_is_saved(project, save):
    application = '# Note\ndef größe(text):\n    return "é" + text.strip()\n'
    tests = '# Note\nimport app\ndef test_a():\n    assert app.größe("ü") == "éü"\n'
    write(project, "", "")
    found = []
    for encode in str.encode, save:
        project.write("app.py", encode(application))
        project.write("test_app.py", encode(tests))
        project.store.unlink(missing_ok=True)
        record(project)
        found.append(
            (
                project.blocks("test_app.py::test_a"),
                project.rows("mutants"),
                column(project, "line"),
            )
        )
    assert found[0] == found[1]
    assert found[0][1][0]["mutant"] == "the result becomes `None`"
