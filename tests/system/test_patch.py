"""In the languages that have a plugin, the patch removes the verified tests and no others."""

import pytest

import go_modules
import patched
import pythons
from java import JUNIT_4, JUNIT_6, Build, console, junit4
from javascript import CURRENT, Suite
from runners import use_go, use_python

APP = """def price(count):
    if count > 9:
        return count * 2 - 1
    return count * 2
"""
KEEPER = "import app\n\n\ndef test_keep():\n    assert app.price(3) == 6\n"
PYTEST = '''
"""Prices."""

-import math
-from os import linesep, sep
+from os import sep

import pytest

import app

-UNIT = 2
-
-
-def twice(count):
-    return count * UNIT
-

# --- few ---
-# The same again.
-@pytest.mark.filterwarnings("error")
-def test_again():
-    assert linesep and math.pi
-    assert app.price(3) == twice(3)
-    # No more.
-
-
@pytest.mark.parametrize(
    ("count", "total"),
    [
-        # A few.
-        (3, 6),  # Three.
        # Many.
-        (20, 39),
        pytest.param(20, 39, id="keep"),
    ],
)
def test_rows(count, total):
    assert sep and app.price(count) == total


-@pytest.mark.parametrize("count", (3, 3, 3), ids=["one", "keep", "two"])
+@pytest.mark.parametrize("count", (3,), ids=["keep",])
def test_labels(count):
    assert app.price(count) == 6


-COUNTS = [3, 3]
-
-
-@pytest.mark.parametrize("count", COUNTS)
-def test_all_rows(count):
-    assert app.price(count) == 6
-
-
-class TestEmptied:
-    """It has nothing else."""
-
-    def test_only(self):
-        assert app.price(3) == 6
-
-
class TestMore:
    def test_keep(self):
        assert app.price(3) == 6
-
-    def test_only(self):
-        assert app.price(3) == 6
'''
SHARED = """
import pytest

import app


class Base:
    def test_inherited(self):
        assert app.price(3) == 6


class TestHeir(Base):
    pass


def test_called():
    assert app.price(3) == 6


def test_keep_calling():
    test_called()


@pytest.mark.parametrize("keeper", ["keep", "no"])
@pytest.mark.parametrize("count", [3])
def test_product(count, keeper):
    assert app.price(count) == 6
"""


def gone(text):
    return "".join(f"-{line}\n" for line in text.splitlines())


def test_pytest(project):
    use_python(project)
    files = {
        "app.py": APP,
        "test_prices.py": PYTEST,
        "test_shared.py": SHARED,
        "test_whole.py": gone(KEEPER.replace("keep", "whole")),
    }
    left = {"inherited": "inherited", "called": "named in test_shared.py:20", "no]": "no plain row"}
    patched.check(project, files, lambda: pythons.record(project), left)


UNITTEST = """
import unittest

import app


class Prices(unittest.TestCase):
-    def test_again(self):
-        self.assertEqual(app.price(3), 6)
-
    def test_keep(self):
        self.assertEqual(app.price(3), 6)
-
-
-class Others(unittest.TestCase):
-    def setUp(self):
-        self.count = 3
-
-    def test_again(self):
-        self.assertEqual(app.price(self.count), 6)
"""


@pytest.mark.parametrize("runner", ["unittest", "pytest"])
def test_unittest(project, runner):
    use_python(project)
    files = {"app.py": APP, "test_app.py": UNITTEST}
    patched.check(project, files, lambda: project.testkin("record", "--", "python", "-m", runner))


COPY = "-\n-\n-def test_again():\n-    assert app.price(3) == 6\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("test_windows.py", "\ufeff" + (KEEPER + COPY).replace("\n", "\r\n")),
        ("test_unended.py", KEEPER + COPY.removesuffix("\n")),
        ('tést "a" b/test_app.py', KEEPER + COPY),
    ],
    ids=["windows", "unended", "odd name"],
)
def test_files_as_people_save_them(project, name, text):
    use_python(project)
    patched.check(project, {"app.py": APP, name: text}, lambda: pythons.record(project))


def test_cases_that_were_not_recorded_stay(project):
    use_python(project)
    rows = '-@pytest.mark.parametrize("count", [3, 4])\n+@pytest.mark.parametrize("count", [4])\n'
    made = '@pytest.mark.parametrize("count", range(3, 5))\n'
    body = "def test_{}(count):\n    assert app.price(count) == 2 * count\n"
    text = f"import pytest\n{KEEPER}{rows}{body.format('rows')}{made}{body.format('made')}"
    files = {"app.py": APP, "test_app.py": text}
    left = {"made[3]": "no plain row"}
    patched.check(project, files, lambda: pythons.record(project, "-k", "not 4"), left)


def test_an_edited_file_is_left_and_no_other_flag_is_patched(project):
    use_python(project)
    patched.start(project, {"app.py": APP, "test_app.py": KEEPER + COPY})
    pythons.record(project)
    assert "only removes verified" in project.refuses("redundant", "--patch", "--no-verify")
    project.write("test_app.py", "\n" + patched.side(KEEPER + COPY, "+"))
    done = project.testkin("redundant", "--patch")
    assert done.stdout == ""
    assert "the patch is empty" in done.stderr


def test_paths_start_at_the_top_of_the_checkout(project):
    use_python(project)
    patched.start(project, {"shop/app.py": APP, "shop/test_app.py": KEEPER + COPY})
    inner = {"cwd": project.folder / "shop"}
    project.testkin("record", "--root=.", "--", "python", "-m", "pytest", **inner)
    diff = project.testkin("redundant", "--patch", patched.KEEP, **inner).stdout
    project.run("git", "apply", input=diff, **inner)
    assert (project.folder / "shop" / "test_app.py").read_text() == KEEPER


SHOP = """package shop;
public class Shop {
    public static int price(int count) { return count > 9 ? count * 2 - 1 : count * 2; }
}
"""
JUPITER = """
package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
-import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.Stream;
-import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
-import org.junit.jupiter.params.provider.ValueSource;

class ShopTest {
-    /**
-     * The same again.
-
-     */
-    @Test
-    void again() {
-        assertTrue(Shop.price(3) == six());
-    }
-
-    private static int six() {
-        return 6;
-    }
-
    @Test
    void keep() {
        assertEquals(6, Shop.price(3));
    }

    @ParameterizedTest
-    @CsvSource({"20, 39", "3, 6"})
+    @CsvSource({"20, 39"})
    void rows(int count, int total) {
        assertEquals(total, Shop.price(count));
    }

-    @ParameterizedTest
-    @ValueSource(ints = {3, 3})
-    void allRows(int count) {
-        assertEquals(6, Shop.price(count));
-    }
-
    static Stream<Arguments> provided() {
        return Stream.of(
-            Arguments.of(3, 6),
            Arguments.of(-1, -2));
    }

    @ParameterizedTest
    @MethodSource
    void provided(int count, int total) {
        assertEquals(total, Shop.price(count));
    }
-
-    @Nested
-    class Inner {
-        @Test
-        void again() {
-            assertEquals(6, Shop.price(3));
-        }
-    }
}
"""
IN_JAVA = """package shop;
import org.junit.jupiter.api.*;
{} {{
    @Test void {}() {{ Assertions.assertEquals(6, Shop.price(3)); }}
}}
"""


def record_java(project, library, *runner):
    project.run("rm", "-rf", "target")
    Build(project, library).compile("main", {}, "-g").compile("test", {}, "-g").record(*runner)


def test_junit_jupiter(project):
    tests = "src/test/java/shop"
    files = {
        "src/main/java/shop/Shop.java": SHOP,
        f"{tests}/ShopTest.java": JUPITER,
        f"{tests}/WholeTest.java": gone(IN_JAVA.format("class WholeTest", "whole")),
        f"{tests}/Base.java": IN_JAVA.format("abstract class Base", "inherited"),
        f"{tests}/HeirTest.java": "package shop;\nclass HeirTest extends Base {}\n",
    }
    runner = [*console(), "--scan-class-path=target/test-classes"]
    left = {"inherited": "inherit"}
    patched.check(project, files, lambda: record_java(project, JUNIT_6, *runner), left)


def test_junit_4_keeps_a_test_in_a_class_that_is_named(project):
    head = "package shop;\nimport org.junit.*;\n"
    test = "    @Test public void {}() {{ Assert.assertEquals(6, Shop.price(3)); }}\n"
    files = {
        "src/main/java/shop/Shop.java": SHOP,
        "src/test/java/shop/A.java": f"{head}public class A {{\n{test.format('keep')}}}\n",
        "src/test/java/shop/Named.java": (
            f"{head}public class Named {{\n-{test.format('first')}{test.format('last')}}}\n"
        ),
    }
    runner = junit4("shop.A", "shop.Named")
    patched.check(project, files, lambda: record_java(project, JUNIT_4, *runner), {"last": "last"})


GO_APP = """package app

func Price(count int) int {
	if count > 9 {
		return count*2 - 1
	}
	return count * 2
}
"""
GO_TESTS = """
package app

import (
-	"fmt"
-	str "strings"
	"testing"
)

-// TestAgain does the same again.
-func TestAgain(t *testing.T) {
-	if Price(3) != six() {
-		t.Error(fmt.Sprint(str.ToUpper("wrong")))
-	}
-}
-
-func six() int { return 6 }
-
func TestKeep(t *testing.T) {
	if Price(3) != 6 {
		t.Fail()
	}
}

func TestRows(t *testing.T) {
	rows := []struct {
		count, total int
		name         string
	}{
-		{3, 6, "a few"},
		{count: 20, total: 39, name: "keep many"},
-		{
-			name:  "a few",
-			count: 3,
-			total: 6,
-		},
	}
	for _, row := range rows {
		t.Run(row.name, func(t *testing.T) {
			if Price(row.count) != row.total {
				t.Fail()
			}
		})
	}
}

func TestKeys(t *testing.T) {
	for name, count := range map[string]int{
		"keep": 3,
-		"same": 3,
	} {
		t.Run(name, func(t *testing.T) {
			if Price(count) != 6 {
				t.Fail()
			}
		})
	}
}

func TestCalls(t *testing.T) {
	three := 3
-	t.Run("again", func(t *testing.T) {
-		if Price(3) != 6 {
-			t.Fail()
-		}
-	})
	t.Run("with a variable", func(t *testing.T) {
		if Price(three) != 6 {
			t.Fail()
		}
	})
	t.Run("keep", func(t *testing.T) {
		if Price(3) != 6 {
			t.Fail()
		}
	})
}
"""
GO_WHOLE = """package app

import "testing"

func TestWhole(t *testing.T) {
	if Price(3) != 6 {
		t.Fail()
	}
}
"""


def test_go(project):
    use_go(project)
    files = {
        "go.mod": "module example.com/app\n\ngo 1.20\n",
        "app.go": GO_APP,
        "app_test.go": GO_TESTS,
        "whole_test.go": gone(GO_WHOLE),
    }
    patched.check(project, files, lambda: go_modules.record(project), {"variable": "unused"})
    assert project.run("gofmt", "-l", ".").stdout == ""


JAVASCRIPT = """
-function six() {
-  return 6;
-}
-
describe("price", () => {
-  // The same again.
-  it("again", () => {
-    same(app.price(3), six());
-  });
-
  it("keep", () => {
    same(app.price(3), 6);
  });

  const rows = [
-    { count: 3, total: 6 },
    { count: 20, total: 39 },
  ];
  for (const { count, total } of rows) {
    it(`of ${count}`, () => same(app.price(count), total));
  }
-
-  describe("emptied", () => {
-    beforeEach(() => {});
-
-    [3, 3].forEach((count) => {
-      it("again", () => same(app.price(count), 6));
-    });
-  });
});

function declare(title) {
  it(title, () => same(app.price(3), 6));
}
declare("made");
"""
EACH = """
it.each([
-  [3, 6],
  [-1, -2],
])("each %i", (count, total) => {
  same(app.price(count), total);
});
"""


@pytest.mark.parametrize("tool", CURRENT)
def test_javascript(project, tool):
    suite = Suite(project, tool)
    suite.write_app("function price(count) {\n  return count > 9 ? count * 2 - 1 : count * 2;\n}")
    if suite.runner == "jest":
        head = 'const assert = require("node:assert");\nconst app = require("./app.js");\n'
        head += '-const { sep } = require("node:path");\n'
    else:
        source = "vitest" if suite.runner == "vitest" else "node:test"
        head = 'import assert from "node:assert";\nimport * as app from "./app.js";\n'
        head += '-import { sep } from "node:path";\n'
        head += f'-import {{ beforeEach, describe, it }} from "{source}";\n'
        head += f'+import {{ describe, it }} from "{source}";\n'
    head += "\nconst same = (found, wanted) => assert.strictEqual(found, wanted);\n"
    tests = JAVASCRIPT.replace("six());", "six(sep));") + (EACH if suite.runner != "node" else "")
    whole = patched.side(head, "+") + 'it("whole", () => same(app.price(3), 6));\n'
    files = {"app.test.js": head + tests, "whole.test.js": gone(whole)}
    patched.check(project, files, suite.record, {"made": "made by"})
