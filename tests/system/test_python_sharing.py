"""Work that is done elsewhere, or only once, counts for every test that depends on it."""

import pytest

from pythons import VERSIONS, column, functions, record, touched, verdicts, write

DOUBLE = """
    def size():
        return 1

    def double(number):
        return number * 2

    if __name__ == "__main__":
        print(double(2))
"""
HEAD = """
import concurrent.futures as futures, multiprocessing, os, signal, subprocess, sys, threading
CODE = "import app; print(app.double(2))"
def run(*words, **options): return int(subprocess.check_output(words, **options))
def pool(way):
    with multiprocessing.get_context(way).Pool(1) as own: return own.apply(app.double, (2,))
def killed():
    child = os.fork()
    if not child: app.double(2); os.kill(os.getpid(), signal.SIGKILL)
    return os.waitpid(child, 0) and 4
def thread():
    with futures.ThreadPoolExecutor() as own: return own.submit(app.double, 2).result()
def test_other(): app.size()
"""
WAYS = {
    "thread": "thread()",
    "fork": 'pool("fork")',
    "spawn": 'pool("spawn")',
    "forkserver": 'pool("forkserver")',
    "killed": "killed()",
    "command": 'run(sys.executable, "-c", CODE)',
    "script": 'run(sys.executable, "app.py")',
    "module": 'run(sys.executable, "-m", "app")',
    "shell": 'run(f"{sys.executable} app.py", shell=True)',
    "bare": 'run(sys.executable, "-c", CODE, env={"PYTHONPATH": "."})',
    "system": 'os.system(f"{sys.executable} app.py") + 4',
}


def write_ways(project, ways):
    tests = (f"def test_{name}(): app.size(); assert {way} == 4\n" for name, way in ways.items())
    write(project, DOUBLE, HEAD + "".join(tests))


@pytest.mark.parametrize("version", VERSIONS)
def test_threads_and_children_count_for_their_test(project, version):
    write_ways(project, WAYS)
    record(project, version=version)
    assert {name for name, own in functions(project).items() if "double" in own} == set(WAYS)
    assert set(column(project, "tags").values()) == {""}
    assert touched(project, "* 2", "* 3") == set(WAYS)


def test_a_mutant_is_on_in_threads_and_children(project):
    ways = {name: WAYS[name] for name in ("thread", "fork", "command", "script", "bare")}
    write_ways(project, ways)
    record(project)
    project.testkin("verify", "--all")
    (row,) = (own for own in project.rows("mutants") if own["mutant"] == "`*` becomes `//`")
    assert row["killed_by"] == len(ways)


def test_work_that_may_go_unseen_makes_a_profile_partial(project):
    ways = {
        "isolated": 'run(sys.executable, "-E", "-c", CODE)',
        "scrubbed": 'run("/usr/bin/timeout", "60", sys.executable, "-c", CODE, env={})',
        "executed": 'exec(compile(open("app.py").read(), "app.py", "exec"), {"__name__": ""}) or 4',
        "thread": "threading.Thread(target=threading.Event().wait, daemon=True).start() or 4",
        "process": 'subprocess.Popen(["sleep", "3"], stdout=-3, stderr=-3) and 4',
    }
    write_ways(project, {**ways, "tool": 'run("expr", "2", "+", "2", env={"PATH": os.defpath})'})
    record(project, "-W", "ignore")
    assert {name for name, tags in column(project, "tags").items() if tags} == set(ways)


def test_a_child_that_serves_many_tests_counts_for_each(project):
    tests = """
        import multiprocessing
        @pytest.fixture(scope="module")
        def pool():
            with multiprocessing.get_context("fork").Pool(1) as own: yield own
        def test_a(pool): pool.apply(app.size)
        def test_b(pool): pool.apply(app.double, (1,))
        def test_c(pool): pool.apply(app.double, (1,)); pool.apply(app.size)
    """
    write(project, DOUBLE, tests)
    record(project)
    assert functions(project) == {"a": {"size"}, "b": {"double"}, "c": {"size", "double"}}
    assert set(column(project, "tags").values()) == {""}


def test_a_failing_script_ends_as_it_would(project):
    tests = """
        import subprocess, sys
        def test_a():
            done = subprocess.run([sys.executable, "tool.py"], capture_output=True, text=True)
            open("seen", "w").write(repr((done.returncode, done.stdout, done.stderr)))
    """
    write(project, "", tests, tool="import sys\nprint(__file__, sys.path[0], dir())\n1 / 0")
    project.run("pytest")
    expected = (project.folder / "seen").read_text()
    record(project)
    assert (project.folder / "seen").read_text() == expected


BUILD = """
import functools, table
def build(key=1):
    return key * 42
def allows(number):
    return number <= limit()
def unrelated():
    pass
"""
CACHES = {
    "lru_cache": "@functools.lru_cache(None)\ndef limit():\n    return build()",
    "global": "LIMIT = None\ndef limit():\n    global LIMIT\n    if LIMIT is None:\n"
    "        LIMIT = build()\n    return LIMIT",
    "early return": "LIMIT = None\ndef limit():\n    global LIMIT\n    if LIMIT:\n"
    "        return LIMIT\n    LIMIT = build()\n    return LIMIT",
    "dictionary": "KEPT = {}\ndef limit(key=1):\n    if key not in KEPT:\n"
    "        KEPT[key] = build(key)\n    return KEPT[key]",
    "exception": "KEPT = {}\ndef limit(key=1):\n    try:\n        return KEPT[key]\n"
    "    except KeyError:\n        value = KEPT[key] = build(key)\n    return value",
    "get": "KEPT = {}\ndef limit(key=1):\n    value = KEPT.get(key)\n    if value is None:\n"
    "        value = build(key)\n        KEPT.setdefault(key, value)\n    return value",
    "attribute": "class Own:\n    def get(self):\n        if not hasattr(self, 'x'):\n"
    "            self.x = build()\n        return self.x\nlimit = Own().get",
    "two caches": "KEPT = {}\n@functools.cache\ndef inner(key):\n    return build(key)\n"
    "def limit():\n    if not KEPT:\n        KEPT[0] = inner(1) + inner(0)\n    return KEPT[0]",
    "cached_property": "class Own:\n    @functools.cached_property\n    def x(self):\n"
    "        return build()\nOWN = Own()\ndef limit():\n    return OWN.x",
    "import": "def limit():\n    import lazy\n    return lazy.LIMIT",
}
USERS = """
    def test_first(): assert app.allows(42)
    def test_copy(): assert app.allows(42)
    def test_small(): assert app.allows(41)
    def test_unrelated(): app.unrelated()
"""


def record_cache(project, kind):
    write(project, BUILD + CACHES[kind], USERS, table="", lazy="import app\nLIMIT = app.build()")
    record(project)


@pytest.mark.parametrize("kind", CACHES)
def test_a_change_to_cached_work_reaches_those_that_only_read_it(project, kind):
    record_cache(project, kind)
    unknown = {"unrelated"} if kind in ("cached_property", "import") else set()
    assert touched(project, "* 42", "* 41") == {"first", "copy", "small"} | unknown


@pytest.mark.parametrize("kind", ["lru_cache", "global", "early return", "import"])
def test_filling_a_cache_does_not_make_a_copy_look_new(project, kind):
    record_cache(project, kind)
    assert project.blocks("test_app.py::test_first") == project.blocks("test_app.py::test_copy")
    found = verdicts(project)
    assert "copy" in {found.get(name, {}).get("verdict") for name in ("first", "copy")}


def test_a_test_is_run_on_the_mutants_of_what_it_finds_in_a_cache(project):
    application = """
        import functools
        @functools.cache
        def parse(text):
            if text == "yes":
                return 10
            return 20
        def read(text):
            return parse(text)
    """
    tests = """
        def test_fills(): app.parse("yes"), app.parse("no")
        def test_yes(): assert app.read("yes") == 10
        def test_no(): assert app.read("no") == 20
    """
    write(project, application, tests)
    record(project)
    assert project.redundant() == {}
    assert "only it kills app.py" in "".join(row["reason"] for row in verdicts(project).values())


def test_each_user_of_a_wide_fixture_has_its_work(project):
    tests = """
        @pytest.fixture(scope="session")
        def inner(): return app.size()
        @pytest.fixture(scope="module")
        def wide(inner):
            yield inner
            app.double(1)
        def test_first(wide): assert wide == 1
        def test_second(wide): assert wide == 1
        def test_dynamic(request): request.getfixturevalue("inner")
        def test_last(): pass
    """
    write(project, DOUBLE, tests)
    record(project)
    assert functions(project) == {
        **{name: {"size"} for name in ("first", "second", "dynamic")},
        "last": set(),
    }
    assert touched(project, "* 2", "* 3") == {"first", "second", "dynamic", "last"}
    assert "copy" in {row["verdict"] for row in verdicts(project).values()}
