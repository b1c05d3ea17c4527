"""What an edit to C or C++ reaches. Each edit is built, and the tests that fail must be listed."""

import random
import re

import pytest

from edited import Edited, impact_of_edit
from project import COMPILERS, Project

SOURCE = r"""#include "lib.h"
#define STEP 2
static const int table[] = {10, 20, 30};

/* Says what { kind of "number it is. */
int classify(int n) {
    int result = 0;
    if (n < 0) {
        result = -1;
    } else if (n > LIMIT) {
        result = 1000;
        result += 1;
    }
    if (n == 77)
        return '}';
    return result;
}

int pick(int n) {
    int value = 0;
    switch (n) {
    case 1:
        value = table[0];
        break;
    case 2:
        value += STEP +
                 1;
        break;
    default:
        value = 99;
    }
    return value;
}

int sum(int n) {
    int total = 0;
    do {
        if (n == 0)
            break;
        total += n;
    } while (--n > 0);
#ifdef ABSENT
    if (total > 1000) {
#else
    if (total > 5) {
#endif
        total = 5;
    }
    return total;
}

int unused(void) {
    return 1;
}
"""
FILES = {
    "lib.c": SOURCE,
    "lib.h": "#define LIMIT 100\nint classify(int), pick(int), sum(int), read_setting(void);\n",
    "data.c": "int setting = 5;\nint touch(void) { return 1; }\n",
    "reader.c": "extern int setting;\nint read_setting(void) { return setting; }\n",
}
TESTS = {
    "negative": "classify(-5) == -1",
    "small": "classify(5) == 0",
    "large": "classify(101) == 1001",
    "one": "pick(1) == 10",
    "two": "pick(2) == 3",
    "three": "pick(3) == 99",
    "none": "sum(0) == 0",
    "many": "sum(4) == 5",
    "setting": "read_setting() == 5",
    "touch": "touch()",
}
CLASSIFY = {"negative", "small", "large"}
PICK = {"one", "two", "three"}
SUM = {"none", "many"}
FILE = CLASSIFY | PICK | SUM
ALL = set(TESTS)


def record(project, *compiler):
    return Edited(project, FILES, '#include "lib.h"\nint touch(void);', TESTS, *compiler)


@pytest.fixture(scope="module", params=COMPILERS)
def library(request, tmp_path_factory):
    return record(Project(tmp_path_factory.mktemp("library")), request.param)


@pytest.mark.parametrize(
    ("old", "new", "reached"),
    [
        ("result = -1", "result = -2", {"negative"}),
        ("        result += 1;\n", "", {"large"}),
        ("result += 1;\n", "result += 1;\n        result++;\n", {"large"}),
        ("n == 77", "n == 5", CLASSIFY),
        ("                 1;", "                 2;", {"two"}),
        ("table[0];\n        break;", "table[0];", {"one"}),
        ("case 2:", "case 3:", PICK),
        ("    default:", "    case 3:\n        break;\n    default:", PICK),
        ("int result = 0", "char result = 0", CLASSIFY),
        (
            "    }\n    if (n == 77)",
            "    } else {\n        result = 7;\n    }\n    if (n == 77)",
            CLASSIFY,
        ),
        ("(--n > 0);", "(--n > 0);\n    total++;", SUM),
        ("total = 5", "total = 6", {"many"}),
        (
            "        result = 1000;\n        result += 1;\n",
            "/*\n        result = 1000;\n        result += 1;\n*/\n",
            {"large"},
        ),
        ("STEP 2", "STEP 3", FILE),
        ("{10,", "{11,", FILE),
        ("total > 5", "total > 50", FILE),
        ("int sum(int n) {\n", "int sum(int m) {\n    int n = m + 1;\n", FILE),
    ],
)
def test_an_edit_reaches_what_it_breaks_and_little_else(library, old, new, reached):
    assert library.impact("lib.c", old, new) == reached


@pytest.mark.parametrize(
    ("old", "new", "unexecuted"),
    [
        ("Says what", "Tells what\n * /* // ' ", None),
        ("result = -1;", "result=-1; // why", None),
        ("return '}'", "return '{'", "lib.c:15"),
        ("    return 1;", "    return 2;", "lib.c:53"),
        ("int unused", "int added(void) {\n    return 2;\n}\n\nint unused", "lib.c:52-54"),
    ],
)
def test_an_edit_that_no_test_can_notice(library, old, new, unexecuted):
    assert library.impact("lib.c", old, new, breaks=False) == set()
    said = library.project.testkin("impact", "--diff=change.diff").stderr
    assert (f"no test executes: {unexecuted}\n" if unexecuted else "no code has changed") in said
    refusal = library.project.refuses("select", "--diff=change.diff", "--budget=5")
    assert "the selection is empty" in refusal


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("lib.h", "100", "1", "no profile holds code of this file"),
        ("data.c", "= 5", "= 6", "a constant, a table"),
    ],
)
def test_what_no_profile_sees_selects_all_and_says_so(library, name, old, new, cause):
    assert library.impact(name, old, new) == ALL
    assert cause in library.project.testkin("impact", "--diff=change.diff").stderr


def test_order_select_and_run_take_a_change(library):
    project = library.project
    library.write_diff("lib.c", "if (n == 0)", "if (n <= 0)")
    rows = project.rows("order", "--diff=change.diff")
    assert {row["test"] for row in rows[:2]} == SUM
    assert [row["reason"] for row in rows[1:3]] == [
        "executes lib.c:38-39",
        "beyond the change's reach",
    ]
    assert len(rows) == len(TESTS)
    assert project.rows("select", "--diff=change.diff", "--budget=50%") == rows[:2]
    assert {row["test"] for row in project.rows("run", "--diff=change.diff")} == SUM
    (change,) = project.rows("impact", "--diff=change.diff", "--changes")
    assert (change["line"], change["reach"], change["executing"]) == (38, "lines", 2)


def test_optimised_code_reaches_its_file(project):
    library = record(project, "gcc", "-O2")
    assert library.impact("lib.c", "result = -1", "result = -2") == FILE


def test_a_test_that_was_recorded_with_an_older_text_is_not_trusted(project):
    library = record(project)
    library.files = {**FILES, "lib.c": "\n\n\n" + SOURCE}
    project.write("lib.c", library.files["lib.c"])
    project.cc("gcc", *library.sources, "-o", "p")
    project.record_each({"negative again": "./p a"}, "--suite=part")
    assert library.impact("lib.c", "value = 99", "value = 98") == PICK | SUM


def test_tests_that_may_stray_from_their_profile_are_always_listed(project):
    library = record(project)
    project.load("imported\tb\n")
    project.write(
        "testkin.json", '{"tags": {"varies": ["one"], "flaky": ["two"]}, "keep": ["none"]}'
    )
    listed = library.impact("lib.c", "result = -1", "result = -2")
    assert listed == {"negative", "imported", "one", "two", "none"}


def test_code_that_a_fixture_runs_reaches_all(project):
    library = record(project)
    project.write("testkin.json", '{"tags": {"fixture": ["negative"]}}')
    assert library.impact("lib.c", "result = -1", "result = -2") == ALL


def test_code_outside_test_functions_reaches_all(project):
    source = "static int n;\nvoid prepare(void) {\n    n = 1;\n}\nint get(void) { return n; }\n"
    source += "void test_within(void) {\n    get();\n}\n"
    main = "void prepare(void), test_within(void); int get(void); void test_get(void) { get(); }\n"
    main += "int main(void) { prepare(); test_get(); test_within(); }"
    project.write("lib.c", source)
    project.write("test.c", main)
    project.cc("gcc", "lib.c", "test.c", "-o", "p")
    project.testkin("record", "--test-function=test_*", "--", "./p")
    assert impact_of_edit(project, "lib.c", "    get()", "n = 2") == ["test_within"]
    assert len(impact_of_edit(project, "lib.c", "n = 1", "n = 2")) == 2
    assert "outside the tests" in project.testkin("impact", "--diff=change").stderr


HARD_CASES = {
    "lambda": (
        "int f(int n) {\n  auto twice = [](int x) { return 2 * x; };\n  if (n)\n"
        "    return twice(n);\n"
        "  return 0;\n}\n",
        ("f(0) == 0", "f(2) == 4"),
        ("  auto", "  if (!n) return 1;\n  auto"),
    ),
    "folded condition": (
        "#define ON 0\nint f(int n) {\n  int r = 0;\n  if (n) {\n    r = 1;\n  } else if (ON) {\n"
        "    r = 2;\n  }\n  return r;\n}\n",
        ("f(0) == 0", "f(1) == 1"),
        ("(ON)", "(!ON)"),
    ),
    "instances": (
        "template <class T = int> int g(T) {\n  if (sizeof(T) == 1) return 1;\n  return 2;\n}\n"
        "int f(int n) {\n  return n ? g('a') : g(1);\n}\n",
        ("f(0) == 2", "f(1) == 1"),
        ("== 1", "<= 4"),
    ),
    "constexpr": (
        "#define OWN_CONSTEXPR constexpr\nOWN_CONSTEXPR int square(int x) {\n  return x * x;\n}\n"
        "int f(int n) {\n  constexpr int k = square(3);\n  return n ? square(n) : k;\n}\n",
        ("f(0) == 9", "f(2) == 4"),
        ("x * x", "x + x"),
    ),
    "catch": (
        "static void g(int n) { if (n) throw 1; }\nstatic int h(int n) {\n  try {\n    g(n);\n"
        "  } catch (char) {\n  }\n  return 0;\n}\n"
        "int f(int n) { try { return h(n); } catch (int) { return 1; } }\n",
        ("f(0) == 0", "f(1) == 1"),
        ("(char) {\n  }", "(char) {\n  } catch (int) {\n  }"),
    ),
    "dangling else": (
        "int f(int n) {\n  if (n > 0) {\n    if (n > 5)\n      return 1;\n  } else\n    return 2;\n"
        "  return 3;\n}\n",
        ("f(0) == 2", "f(9) == 1"),
        ("{\n    if (n > 5)\n      return 1;\n  }", "\n    if (n > 5)\n      return 1;\n"),
    ),
    "jump past a declaration": (
        "int f(int n) {\n  if (n)\n    goto end;\n  n++;\n  static int k = 1;\n"
        "end:\n  return k;\n}\n",
        ("f(0) == 1", "f(1) == 1"),
        ("k = 1", "k = 2"),
    ),
    "case in a macro": (
        "#define CASE(n) case n:\nint f(int n) {\n  switch (n) {\n  CASE(1) {\n"
        "    return 1;\n  }\n  }\n"
        "  return 0;\n}\n",
        ("f(2) == 0", "f(1) == 1"),
        ("CASE(1)", "CASE(2)"),
    ),
    "raw string": (
        'int f(int n) {\n  if (n)\n    return 0;\n  return sizeof R"x(\n/* a */ }\n)x";\n}\n',
        ("f(0) == 12", "f(1) == 0"),
        ("/* a */", "/* ab */"),
    ),
    "namespace with a macro": (
        "#define shown(how)\nnamespace lib shown(all) {\nint limit = 5;\nint z() { return 0; }\n}\n"
        "int f(int n) { return n ? lib::z() : lib::limit; }\n",
        ("f(0) == 5", "f(1) == 0"),
        ("= 5", "= 6"),
    ),
}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("case", HARD_CASES)
def test_code_whose_lines_mislead(project, case, compiler):
    source, tests, edit = HARD_CASES[case]
    program = Edited(
        project, {"lib.cpp": source}, "int f(int);", dict(zip("ab", tests, strict=True)), compiler
    )
    assert "a" in program.impact("lib.cpp", *edit)


def test_a_macro_before_a_header_may_change_what_that_defines(project):
    files = {
        "lib.c": '#define MOST 10\n#include "lib.h"\nint other(void) { return 1; }\n',
        "lib.h": "int most(void) { return MOST; }\n",
    }
    tests = {"most": "most() == 10", "other": "other()"}
    assert "most" in Edited(project, files, "int most(void), other(void);", tests).impact(
        "lib.c", "10", "20"
    )


def random_body(generator, depth, is_loop=False):
    """Lines of terminating code, with jumps of every kind."""
    lines = []
    for _ in range(generator.randint(1, 3)):
        test = f"(n >> {generator.randrange(4)} & 1)"
        kinds = ["sum", "sum", "return", *["if", "else", "do", "for", "switch"] * (depth > 0)]
        kind = generator.choice(kinds + ["break", "continue"] * is_loop)
        loops = is_loop or kind in ("do", "for")
        first, second = (random_body(generator, depth - 1, loops) if depth else [] for _ in "12")
        lines += {
            "sum": [f"r = r * 3 + {generator.randrange(9)};"],
            "return": [f"if {test}", "return r;"],
            "break": [f"if {test}", "break;"],
            "continue": [f"if {test} {{", "r++;", "continue;", "}"],
            "if": [f"if {test} {{", *first, "}"],
            "else": [f"if {test} {{", *first, "} else {", *second, "}"],
            "do": ["do {", *first, "} while (0);"],
            "for": ["for (int i = 0; i < (n & 3); i++) {", *first, "}"],
            "switch": [
                "switch (n % 3) {",
                "case 0: ;",
                *first,
                "break;",
                "case 1: ;",
                *second,
                "}",
            ],
        }[kind]
    return lines


@pytest.mark.parametrize("seed", range(6))
def test_no_seeded_edit_to_a_random_function_is_missed(project, seed):
    generator = random.Random(seed)
    lines = []
    while len(lines) < 40:
        lines += random_body(generator, 3)
    lines = [f"{line} /* {number} */\n" for number, line in enumerate(lines)]
    source = f"unsigned f(int n) {{\nunsigned r = 1;\n{''.join(lines)}return r;\n}}\n"
    main = 'int main(void) { for (int n = 0; n < 16; n++) __builtin_printf("%u ", f(n)); }'
    project.write("values.c", source + main)
    project.run("gcc", "values.c", "-o", "values")
    values = project.run("./values").stdout.split()
    tests = {f"t{n}": f"f({n}) == {value}u" for n, value in enumerate(values)}
    program = Edited(project, {"f.c": source}, "unsigned f(int);", tests, COMPILERS[seed % 2])
    broken = spared = 0
    for line in generator.sample(lines, 20):
        is_jump = re.match("break|continue|return", line)
        new = ";\n" if is_jump else line + "r += 7;\n"
        failing = program.failures("f.c", program.write_diff("f.c", line, new))
        listed = {row["test"] for row in project.rows("impact", "--diff=change.diff")}
        assert failing <= listed, line
        broken += len(failing)
        spared += len(tests) - len(listed)
    assert broken > 0
    assert spared > 0
