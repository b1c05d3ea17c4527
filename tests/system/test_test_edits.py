"""An edit to test code reaches the tests that depend on it, and a new test only itself."""

import pytest

import go_modules
import pythons
from edited import impact_of_edit
from java import JUNIT_4, Build, junit4
from project import Project
from runners import chosen, run_for

PYTHON_TESTS = """\
import helpers
from helpers import (
    double,
)
LIMIT = 3
CASES = [1, 2]

@pytest.fixture
def local():
    return 1

def near(value):
    return value < LIMIT

def test_plain():
    assert app.f(1) == 2

def test_helped():
    assert near(app.f(1))

def test_imported(local):
    assert double(app.f(local)) == 4

def test_nested(outer):
    assert app.f(outer)

@pytest.mark.parametrize(
    "n", CASES
)
def test_cases(n):
    assert app.f(n)

def test_looked_up():
    assert app.f(0) and getattr(helpers, "dou" + "ble")(1)

def test_listing():
    assert app.f(0) and "g" not in dir(app)

class TestBox:
    def setup_method(self):
        self.size = 5

    def test_boxed(self):
        assert app.f(self.size)

    def test_plain(self):
        assert app.f(7)
"""
CONFTEST = """\
import pytest

@pytest.fixture
def inner():
    return 10

@pytest.fixture
def outer(inner):
    return inner + 0

@pytest.fixture(autouse=True)
def always():
    yield None
"""
PYTHON_FILES = {
    "conftest": CONFTEST,
    "tests/helpers": "def double(n):\n    return 2 * n\n\ndef spare():\n    return 0\n",
    "test_other": "import app\ndef test_other():\n    assert app.f(9)\n",
    "test_heir": "from test_app import TestBox as Base\nimport app\n"
    "class TestHeir(Base):\n    def setup_method(self):\n        self.size = 6\n",
}
BOXES = {"TestBox::boxed", "TestHeir::boxed"}
REFLECTIVE = {"looked_up", "listing"}
EVERY = None


def names(tests):
    return {test.partition("::")[2].replace("test_", "") for test in tests}


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("python"))
    pythons.write(project, "def f(n):\n    return n + 1\n", PYTHON_TESTS, **PYTHON_FILES)
    project.environment["PYTHONPATH"] = "tests"
    pythons.record(project)
    return project


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("test_app.py", "(1) == 2", "(1) == 3", {"plain"}),
        ("test_app.py", "def test_plain():", "def test_new(): pass\ndef test_plain():", set()),
        ("test_app.py", "def test_plain():", "# So.\n\ndef test_plain():", set()),
        ("test_app.py", "value < LIMIT", "value > LIMIT", {"helped"} | REFLECTIVE),
        ("test_app.py", "LIMIT = 3", "LIMIT = 1", {"helped"} | REFLECTIVE),
        ("test_app.py", "[1, 2]", "[1, 2, -1]", {"cases[1]", "cases[2]"} | REFLECTIVE),
        ("test_app.py", "return 1", "return 2", {"imported"} | REFLECTIVE),
        ("test_app.py", "app.f(self.size)", "not app.f(self.size)", BOXES),
        (
            "test_app.py",
            "    double,\n)",
            "    double,\n    spare,\n)\ndef test_new(): spare()",
            set(),
        ),
        ("test_heir.py", "size = 6", "size = -1", {"TestHeir::boxed", "TestHeir::plain"}),
        ("tests/helpers.py", "2 * n", "0", {"imported"} | REFLECTIVE),
        ("conftest.py", "return 10", "return -1", {"nested"}),
        ("app.py", "def f", "def g(): pass\ndef f", REFLECTIVE),
        ("test_other.py", "import app\n", "import app\npytestmark = []\n", {"other"}),
        ("conftest.py", "yield None", "yield 1", EVERY),
        ("tests/helpers.py", "return 0", "return 1", EVERY),
        ("test_other.py", "import app\n", "import app\napp.f = None\n", EVERY),
        ("test_other.py", "f(9)", "f(9", EVERY),
    ],
)
def test_python(python, file, old, new, expected):
    touched = names(impact_of_edit(python, file, old, new))
    assert touched == (names(python.tests()) if expected is EVERY else expected)


def test_a_new_file_of_tests_runs_alone(project):
    project.run("git", "init", "-q")
    pythons.write(project, "def f(): pass\n", "def test_old(): app.f()\n")
    project.commit()
    pythons.record(project)
    project.write("test_new.py", "import app\ndef test_new(): app.f()\n")
    assert chosen(project, "impact", "--since=HEAD") == []
    assert chosen(project, "run", "--since=HEAD") == ["test_new.py::test_new"]
    assert "1 passed in" in run_for(project, "pytest", "impact", "--since=HEAD")[1].stdout


def test_a_module_that_the_code_loads_by_itself_reaches_all(project):
    application = "import importlib\ndef f(): return importlib.import_module('tests.plugin_a')\n"
    tests = "def test_a(): app.f().hook()\ndef test_b(): vars(app.f())\ndef test_c(): app.f()\n"
    pythons.write(project, application, tests, **{"tests/plugin_a": "def hook():\n    return 1\n"})
    pythons.record(project)
    assert pythons.touched(project, "1", "2", "tests/plugin_a.py") == set("abc")


def test_a_new_function_may_hide_a_name_that_another_file_uses(project):
    application = "from extras import *\ndef f(): return len('a')\n"
    pythons.write(project, application, "def test_a(): app.f()\n", extras="X = 1\n")
    pythons.record(project)
    assert pythons.touched(project, "X = 1\n", "X = 1\ndef size(x): 0\n", "extras.py") == set()
    assert pythons.touched(project, "X = 1\n", "X = 1\ndef len(x): 0\n", "extras.py") == {"a"}


GO_TESTS = """
var limit = 3

type fake struct{}

func (fake) Size() int { return 1 }

func check(t *testing.T, n int) {
    if n > limit { t.Fail() }
}

func TestPlain(t *testing.T) { F(fake{}) }

func TestHelped(t *testing.T) { check(t, F(nil)) }
"""


def test_go(project):
    application = "func F(any interface{ Size() int }) int {\n    return 1\n}\n"
    go_modules.write(project, application, GO_TESTS)
    other = "func TestOther(t *testing.T) { check(t, F(nil)) }\n"
    project.write("more_test.go", go_modules.source(other, "testing").replace("; ", "\n"))
    project.write("app_test.go", go_modules.source(GO_TESTS, "testing").replace("; ", "\n"))
    go_modules.record(project)
    for old, new, expected in [
        ("F(fake{})", "F(nil)", {"Plain"}),
        ("limit = 3", "limit = 0", {"Helped", "Other"}),
        ("return 1", "return 2", {"Plain"}),
        ("var limit", "func TestNew(t *testing.T) {}\n\nvar limit", set()),
        ("var limit", "func init() {}\n\nvar limit", {"Plain", "Helped", "Other"}),
    ]:
        assert go_modules.touched(project, old, new, "app_test.go") == expected, new


JAVA_TESTS = {
    "shop/PriceTest.java": """package shop;
import org.junit.Test;
public class PriceTest {
    int base;
    @org.junit.Before public void start() { base = 1; }
    private static int twice(int n) { return 2 * n; }
    @Test public void plain() { Price.of(3); }
    @Test(timeout = (9000)) public void helped() { Price.of(twice(base)); }
}
""",
    "shop/OtherTest.java": """package shop;
public class OtherTest {
    @org.junit.Test public void made() { Price.of(Maker.make()); }
    @org.junit.Test public void shape() { Price.of(Tax.class.getDeclaredMethods().length); }
}
""",
    "shop/Maker.java": "package shop;\nclass Maker { static int make() { return 4; } }\n",
    "shop/TaxTest.java": "package shop;\npublic class TaxTest {\n"
    "    @org.junit.Test public void taxed() { Tax.rate(); }\n}\n",
}


def test_java(project):
    build = Build(project, JUNIT_4)
    price = "package shop;\nclass Price {\n    static int of(int n) { return n; }\n}\n"
    tax = "package shop;\nclass Tax {\n    static int rate() { return 5; }\n}\n"
    build.compile("main", {"shop/Price.java": price, "shop/Tax.java": tax})
    build.compile("test", JAVA_TESTS).record(
        *junit4("shop.PriceTest", "shop.OtherTest", "shop.TaxTest")
    )
    for file, old, new, expected in [
        ("test/PriceTest", "of(3)", "of(4)", {"plain"}),
        ("test/PriceTest", "2 * n", "3 * n", {"helped"}),
        ("test/PriceTest", "base = 1", "base = 2", {"plain", "helped"}),
        ("test/PriceTest", "int base;", "int base; @Test public void fresh() {}", set()),
        ("test/Maker", "4", "5", {"made", "shape"}),
        ("main/Tax", "static int", "private void extra() {} static int", {"taxed", "shape"}),
    ]:
        path = f"src/{file.replace('/', '/java/shop/')}.java"
        touched = {test.partition(":")[2] for test in impact_of_edit(project, path, old, new)}
        assert touched == expected, new


C_TESTS = """int f(int);
static int helper(void) {
    return 1;
}
void test_a(void) {
    f(helper());
}
void test_b(void) {
    f(2);
}
int main(void) {
    test_a();
    test_b();
}
"""


def test_c(project):
    project.write("f.c", "int f(int n) { return n; }\n")
    for name in ("one", "two"):
        project.write(f"tests/{name}.c", C_TESTS)
        project.cc("gcc", "f.c", f"tests/{name}.c", "-o", name)
    project.record_each({"one": "./one", "two": "./two"}, "--test-function=test_*")
    for old, new, expected in [
        ("f(2)", "f(3)", {"one/test_b"}),
        ("return 1", "return 2", {"one/test_a"}),
        ("    test_b();", "    test_b();\n    test_c();", {"one/test_a", "one/test_b"}),
    ]:
        assert set(impact_of_edit(project, "tests/one.c", old, new)) == expected


GOOGLE_TESTS = """#include <gtest/gtest.h>
#include "../lib.h"
TEST(Lib, Twice) {
    EXPECT_EQ(twice(1), 2);
}
TEST(Lib, Next) {
    EXPECT_EQ(next(1), 2);
}
"""
HEADER = """#include <string>
const std::string quote("q");
inline int twice(int a) {
    return a * 2;
}
inline int next(int a) {
    return a + 1;
}
"""


def test_googletest_and_a_header_with_a_global(project):
    project.write("lib.h", HEADER)
    project.write("tests/lib.cpp", GOOGLE_TESTS)
    project.cc("g++", "tests/lib.cpp", "-o", "unit", "-lgtest", "-lgtest_main")
    project.testkin("record", "--gtest=unit")
    addition = ("TEST(Lib, Next)", "TEST(Lib, New) {}\nTEST(Lib, Next)")
    assert impact_of_edit(project, "tests/lib.cpp", "twice(1)", "twice(2)") == ["Lib.Twice"]
    assert impact_of_edit(project, "tests/lib.cpp", *addition) == []
    assert impact_of_edit(project, "lib.h", "a * 2", "a * 3") == ["Lib.Twice"]
    assert len(impact_of_edit(project, "lib.h", '"q"', '"r"')) == 2
    project.testkin("record", "--name=whole", "--", "./unit")
    assert "whole" in impact_of_edit(project, "tests/lib.cpp", *addition)
