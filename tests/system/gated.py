"""One small application in each language, with old tests in one file and new ones in another. A
test is a list of steps, which each language spells in its own way."""

import re

import go_modules
import pythons
from java import JUNIT_4, MOCKITO, Build, junit4
from javascript import Suite
from runners import use_go, use_python, use_rust

# Each function of `count` is an optional condition with its result, and then its usual result.
FUNCTIONS = {
    "price": ("count > 9", "count * 2 - 1", "count * 2"),
    "area": (None, None, "count * count + 3"),
    "refund": ("count < 0", "0", "count + 7"),
    "weight": (None, None, "count * 5"),
}


class Language:
    """Its templates take the fields of a step, of a test or of a function."""

    def __init__(self, project):
        self.project = project

    def application(self):
        texts = []
        for name, (condition, early, usual) in FUNCTIONS.items():
            guard = self.GUARD.format(condition, early) if condition else ""
            texts.append(self.FUNCTION.format(name=name, guard=guard, result=usual))
        return "".join(texts)

    def tests(self, tests):
        def spell(kind, *fields):
            return getattr(self, kind.upper()).format(*fields)

        bodies = {name: "".join(spell(*own) for own in steps) for name, steps in tests.items()}
        return "".join(self.TEST.format(name=name, body=body) for name, body in bodies.items())

    def record(self, store, *parts):
        """Those of "old" and "new"."""
        self.project.testkin("record", "--allow-empty", "--db", store, "--", *self.command(parts))

    @staticmethod
    def short(name):
        return re.split("[ :./]", name)[-1].removeprefix("test_").removeprefix("Test_")


class Python(Language):
    FUNCTION = "def {name}(count):\n{guard}    return {result}\n"
    GUARD = "    if {}:\n        return {}\n"
    TEST = "def test_{name}():\n{body}"
    LET = "    {} = app.{}\n"
    CALL = "    app.{}\n"
    CHECK = "    assert {}\n"
    TRUE = "    assert True\n"
    MOCK = "    assert mock.Mock(return_value=3)() == 3\n"

    def write(self, part, tests):
        use_python(self.project)
        self.project.write("app.py", self.application())
        head = "from unittest import mock\nimport app\n"
        self.project.write(f"test_{part}.py", head + self.tests(tests))

    def command(self, parts):
        files = [f"test_{part}.py" for part in parts if parts == ("new",)]
        return [pythons.interpreter("python"), "-m", "pytest", "-p", "no:cacheprovider", *files]


class Braced(Language):
    GUARD = "    if ({}) return {};\n"
    CALL = "    {};\n"


class C(Braced):
    FUNCTION = "int {name}(int count) {{\n{guard}    return {result};\n}}\n"
    TEST = "static void test_{name}(void **state) {{\n{body}}}\n"
    LET = "    int {} = {};\n"
    CHECK = "    assert_true({});\n"
    TRUE = "    assert_true(1);\n"
    MOCK = "    will_return(fake, 3);\n    assert_int_equal(fake(), 3);\n"
    DECLARATIONS = f"int {', '.join(f'{own}(int)' for own in FUNCTIONS)};\n"

    def write(self, part, tests):
        headers = ("setjmp", "stdarg", "stddef", "cmocka")
        head = "".join(f"#include <{own}.h>\n" for own in headers) + self.DECLARATIONS
        head += "static int fake(void) { return mock_type(int); }\n"
        rows = ", ".join(f"cmocka_unit_test(test_{name})" for name in tests)
        main = f"int main(void) {{\n    const struct CMUnitTest all[] = {{{rows}}};\n"
        main += "    return cmocka_run_group_tests(all, NULL, NULL);\n}\n"
        self.project.write("app.c", self.application())
        self.project.write(f"test_{part}.c", head + self.tests(tests) + main)
        self.project.cc("gcc", "app.c", f"test_{part}.c", "-lcmocka", "-o", part)

    def record(self, store, *parts):
        for part in parts:
            self.project.testkin("record", "--allow-empty", "--db", store, "--", f"./{part}")


class Cplusplus(C):
    TEST = "TEST(PART, {name}) {{\n{body}}}\n"
    CHECK = "    EXPECT_TRUE({});\n"
    TRUE = "    EXPECT_TRUE(true);\n"
    MOCK = "    auto fake = [] {{ return 3; }};\n    EXPECT_EQ(fake(), 3);\n"
    record = Language.record

    def write(self, part, tests):
        text = "#include <gtest/gtest.h>\n" + self.DECLARATIONS + self.tests(tests)
        self.project.write("app.cpp", self.application())
        self.project.write(f"test_{part}.cpp", text.replace("PART", part.title()))
        self.project.cc("g++", "-c", "app.cpp", f"test_{part}.cpp")
        objects = sorted(own.name for own in self.project.folder.glob("*.o"))
        self.project.cc("g++", *objects, "-lgtest_main", "-lgtest", "-o", "p")

    def command(self, parts):
        return ["./p", *(["--gtest_filter=New.*"] if parts == ("new",) else [])]


class Java(Braced):
    FUNCTION = "public static int {name}(int count) {{\n{guard}    return {result};\n}}\n"
    TEST = "@Test\npublic void test_{name}() {{\n{body}}}\n"
    LET = "    int {} = App.{};\n"
    CALL = "    App.{};\n"
    CHECK = "    assertTrue({});\n"
    TRUE = "    assertTrue(true);\n"
    MOCK = "    assertEquals(0, org.mockito.Mockito.mock(CharSequence.class).length());\n"

    def write(self, part, tests):
        self.build = Build(self.project, JUNIT_4, MOCKITO)
        name = f"{part.title()}Test"
        head = "import static org.junit.Assert.*;\nimport org.junit.Test;\n"
        self.build.compile("main", {"App.java": f"public class App {{\n{self.application()}}}\n"})
        text = f"{head}public class {name} {{\n{self.tests(tests)}}}\n"
        self.build.compile("test", {f"{name}.java": text})

    def command(self, parts):
        return self.build.java(*junit4(*(f"{part.title()}Test" for part in parts)))


class Go(Language):
    FUNCTION = "func {name}(count int) int {{\n{guard}\treturn {result}\n}}\n"
    GUARD = "\tif {} {{\n\t\treturn {}\n\t}}\n"
    TEST = "func Test_{name}(t *testing.T) {{\n{body}}}\n"
    LET = "\t{} := {}\n"
    CALL = "\t{}\n"
    CHECK = "\tif !({}) {{\n\t\tt.Fail()\n\t}}\n"
    TRUE = '\tt.Log("fine")\n'
    MOCK = "\tif func() int {{ return 3 }}() != 3 {{\n\t\tt.Fail()\n\t}}\n"

    def write(self, part, tests):
        use_go(self.project)
        self.project.write("go.mod", "module example.com/app\n\ngo 1.20\n")
        self.project.write("app.go", go_modules.source(self.application()))
        self.project.write(f"{part}_test.go", go_modules.source(self.tests(tests), "testing"))
        self.latest = f"-run=^Test_({'|'.join(tests)})$"

    def command(self, parts):
        return ["go", "test", *([self.latest] if parts == ("new",) else []), "./..."]


class JavaScript(Braced):
    FUNCTION = "function {name}(count) {{\n{guard}    return {result};\n}}\n"
    TEST = 'it("{name}", () => {{\n{body}}});\n'
    LET = "    const {} = app.{};\n"
    CALL = "    app.{};\n"
    CHECK = "    expect({}).toBe(true);\n"
    TRUE = "    expect(true).toBe(true);\n"
    MOCK = "    expect(vi.fn(() => 3)()).toBe(3);\n"

    def __init__(self, project):
        super().__init__(project)
        self.suite = Suite(project, "vitest4")

    def write(self, part, tests):
        self.suite.write_app(self.application())
        self.suite.write_tests(self.tests(tests), f"{part}.test.js")

    def command(self, parts):
        return [*self.suite.command, *(["new.test.js"] if parts == ("new",) else [])]


class Rust(Language):
    FUNCTION = "pub fn {name}(count: i32) -> i32 {{\n{guard}    {result}\n}}\n"
    GUARD = "    if {} {{\n        return {};\n    }}\n"
    TEST = "#[test]\nfn test_{name}() {{\n{body}}}\n"
    LET = "    let {} = app::{};\n"
    CALL = "    app::{};\n"
    CHECK = "    assert!({});\n"
    TRUE = "    assert!(true);\n"
    MOCK = "    let fake = || 3;\n    assert_eq!(fake(), 3);\n"

    def write(self, part, tests):
        use_rust(self.project)
        manifest = '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'
        self.project.write("Cargo.toml", manifest + "[lib]\ndoctest = false\n")
        self.project.write("src/lib.rs", self.application())
        self.project.write(f"tests/{part}.rs", self.tests(tests))

    def command(self, parts):
        return ["cargo", "test", *(["--test", "new"] if parts == ("new",) else [])]


LANGUAGES = [C, Cplusplus, Java, Python, Go, JavaScript, Rust]
