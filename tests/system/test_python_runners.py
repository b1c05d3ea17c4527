"""Each way to start Python's tests gives those tests, with the runner's own verdicts."""

import os
import signal
import subprocess

import pytest

from project import TESTKIN, wait_until
from pythons import VERSIONS, column, functions, interpreter, record, short, verdicts, write
from runners import use_python

ONE = '''
    def one():
        """
        >>> one()
        1
        """
        return 1

    async def two():
        return 2
'''
COPIES = "import app\ndef test_a(): assert app.one() == 1\ndef test_b(): assert app.one() == 1\n"
UNITTEST = """
import unittest
class Case(unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.one = app.one()
    def test_passes(self): self.assertEqual(self.one, 1)
    def test_passes_too(self): self.assertEqual(self.one, 1)
    def test_fails(self): self.assertEqual(1, 2)
    def test_raises(self): raise KeyError
    @unittest.skip("not here")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_expected(self): self.fail()
    def test_subtest_skipped(self):
        with self.subTest(): self.skipTest("not here")
        with self.subTest(): pass
    def test_subtest_fails(self):
        with self.subTest(): self.fail()
class Async(unittest.IsolatedAsyncioTestCase):
    async def test_async(self): self.assertEqual(await app.two(), 2)
"""
OUTCOMES = {
    **dict.fromkeys(["passes", "passes_too", "subtest_skipped", "async"], "passed"),
    **dict.fromkeys(["fails", "subtest_fails"], "failed"),
    **dict.fromkeys(["skipped", "expected"], "skipped"),
}


def copies(project):
    return [name for name, row in verdicts(project).items() if row["verdict"] == "copy"]


@pytest.mark.parametrize("version", VERSIONS)
def test_unittest(project, version):
    write(project, ONE, UNITTEST)
    done = project.testkin("record", "--", interpreter(version), "-m", "unittest", "-f", status=1)
    assert "AssertionError: 1 != 2" in done.stderr
    assert column(project) == {**OUTCOMES, "raises": "error"}
    assert "test_app.Case.test_passes" in project.tests()
    assert functions(project)["passes_too"] == {"one"}
    assert functions(project)["async"] == {"two"}
    assert column(project, "line")["passes"] == 7
    project.testkin("verify", "--all")
    found = {row["mutant"]: row["status"] for row in project.rows("mutants")}
    assert found == dict.fromkeys(["`1` becomes 1 more", "`2` becomes 1 more"], "killed by a check")
    project.testkin("run", status=1)


def test_unittest_says_what_it_could_not_load(project):
    write(project, ONE, UNITTEST, test_broken="import nonesuch")
    done = project.testkin("record", "--", "python", "-m", "unittest", status=1)
    assert "No module named 'nonesuch'" in done.stderr
    assert column(project)["passes"] == "passed"


@pytest.mark.parametrize("options", [(), ("-n2",)])
def test_pytest_with_doctests_subtests_and_async(project, options):
    tests = """
@pytest.mark.asyncio
async def test_coroutine(): assert await app.two() == 2
def test_part_skipped(subtests):
    with subtests.test(): pytest.skip()
    with subtests.test(): app.one()
def test_part_fails(subtests):
    with subtests.test(): assert not app.one()
"""
    write(project, ONE, UNITTEST + tests)
    record(project, "--doctest-modules", *options, status=1)
    own = {"coroutine": "passed", "part_skipped": "passed", "part_fails": "failed", "one": "passed"}
    assert column(project) == {**OUTCOMES, **own, "raises": "failed"}
    assert functions(project)["coroutine"] == {"two"}
    project.testkin("verify", "--all")
    killers = {row["line"]: row["killers"] for row in project.rows("mutants")}
    assert "app.py::app.one" in killers[7]
    assert "test_passes" in killers[7]
    assert "test_coroutine" in killers[10]


def test_a_pass_on_a_retry_is_flaky(project):
    tests = "tries = []\ndef test_shaky(): tries.append(app.one()); assert len(tries) > 1\n"
    write(project, ONE, tests + COPIES)
    record(project, "--reruns=2")
    assert column(project, "tags") == {"shaky": "flaky", "a": "", "b": ""}
    assert set(column(project).values()) == {"passed"}


def test_a_runner_that_a_test_starts_is_a_part_of_that_test(project):
    tests = """
        import subprocess, sys
        def test_inside(): assert pytest.main(["inner.py", "-p", "no:cacheprovider"]) == 0
        def test_child(): subprocess.run([sys.executable, "-m", "pytest", "inner.py"], check=True)
    """
    write(project, ONE, tests, inner=COPIES)
    record(project, options=["--exclude=inner.py"])
    assert functions(project) == {"inside": {"one"}, "child": {"one"}}


@pytest.mark.parametrize(
    ("deed", "options", "outcome"),
    [
        ("os.abort()", [], "crashed"),
        ("os._exit(0)", [], "crashed"),
        ("time.sleep(99)", ["--timeout=4"], "timeout"),
    ],
)
def test_only_the_test_in_flight_is_lost(project, deed, options, outcome):
    write(project, ONE, COPIES + "def test_y(): pass\ndef test_z(): app.one()")
    record(project)
    write(project, ONE, COPIES + f"import os, time\ndef test_y(): {deed}\ndef test_z(): app.one()")
    record(project, options=options, status=1)
    assert column(project) == {"a": "passed", "b": "passed", "y": outcome, "z": "passed"}
    assert column(project, "runs") == {"a": 2, "b": 2, "y": 2, "z": 1}


@pytest.mark.parametrize("way", [signal.SIGINT, signal.SIGKILL])
def test_each_test_is_stored_as_it_ends(project, way):
    write(project, ONE, COPIES + "import time\ndef test_z(): time.sleep(99)")
    project.environment["TMPDIR"] = str(project.write("tmp/keep", "").parent)
    with project.start("record", "--", "pytest") as recording:
        count = [TESTKIN, "tests", "--format=tsv"]
        options = {"cwd": project.folder, "env": project.environment, "capture_output": True}
        wait_until(lambda: b"test_b" in subprocess.run(count, **options).stdout)
        recording.send_signal(way)
    assert functions(project) == {"a": {"one"}, "b": {"one"}}
    assert column(project, "runs") == {"a": 1, "b": 1}


def write_package(project):
    """With a back end that needs nothing from a registry."""
    use_python(project)
    project.write("src/shop/__init__.py", "def one():\n    return 1\n")
    project.write("tests/test_shop.py", COPIES.replace("import app", "import shop as app"))
    project.write(
        "tools/backend.py",
        """import zipfile
def build_wheel(wheel_directory, *_, **__):
    with zipfile.ZipFile(f"{wheel_directory}/shop-1-py3-none-any.whl", "w") as wheel:
        wheel.write("src/shop/__init__.py", "shop/__init__.py")
        fields = "Metadata-Version: 2.1\\nName: shop\\nVersion: 1"
        wheel.writestr("shop-1.dist-info/METADATA", fields)
        wheel.writestr("shop-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("shop-1.dist-info/RECORD", "")
    return "shop-1-py3-none-any.whl"
""",
    )
    project.write(
        "pyproject.toml",
        """[project]
name = "shop"
version = "1"
requires-python = ">=3.9"
[build-system]
requires = []
build-backend = "backend"
backend-path = ["tools"]
""",
    )
    code = "import pytest; print(pytest.__path__[0])"
    return os.path.dirname(project.run("python", "-c", code).stdout.strip())


def check_package(project):
    assert {short(name): own.symbols() for name, own in project.profiles().items()} == {
        "a": {"one"},
        "b": {"one"},
    }
    assert all(
        name.startswith("src/shop/__init__.py:")
        for name in project.blocks("tests/test_shop.py::test_a")
    )
    assert len(copies(project)) == 1


def test_tox_with_an_installed_copy_in_two_environments(project):
    libraries = write_package(project)
    settings = f"package = wheel\nset_env =\n PYTHONPATH = {libraries}\n TOKEN = top-secret"
    project.write(
        "tox.ini",
        f"[tox]\nenv_list = a, b\n[testenv]\n{settings}\ncommands = python -m pytest tests",
    )
    project.testkin("record", "--", "tox")
    assert set(project.blocks("tests/test_shop.py::test_a").values()) == {2}
    check_package(project)
    assert b"top-secret" not in project.store.read_bytes()


def test_nox(project):
    libraries = write_package(project)
    project.write(
        "noxfile.py",
        f"""import nox
@nox.session
def tests(session):
    session.install(".")
    session.run("python", "-m", "pytest", "tests", env={{"PYTHONPATH": {libraries!r}}})
""",
    )
    project.testkin("record", "--", "nox")
    check_package(project)


@pytest.mark.parametrize("wrapper", ["uv run --offline --no-project", "poetry run"])
def test_a_wrapper_that_only_chooses_the_environment(project, wrapper):
    write_package(project)
    project.environment["PYTHONPATH"] = "src"
    project.environment["POETRY_VIRTUALENVS_CREATE"] = "false"
    project.testkin("record", "--", *wrapper.split(), "pytest", "tests")
    check_package(project)


def test_tests_that_run_no_code_of_the_project_are_explained(project):
    write(project, "", "def test_a(): pass")
    done = project.testkin("record", "--", "python", "-m", "unittest", status=2)
    assert "the command ran no test" in done.stderr
    project.write("test_app.py", "import json\ndef test_a(): json.dumps(1)")
    assert "name it with --include" in record(project, status=2).stderr
    assert not project.store.exists()
