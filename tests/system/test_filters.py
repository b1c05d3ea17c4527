"""ctest, GoogleTest, Maven and Gradle run what `--for` writes, and the tests that are new."""

import re

import pytest

from java import JUNIT_4, MAVEN, Build, artifact, pom, tool, write_module
from project import ROOT
from runners import ODD, chosen, is_too_long_for_an_argument, run_for

JUPITER = "org.junit.jupiter:junit-jupiter:5.11.4"
LAUNCHER = "org.junit.platform:junit-platform-launcher:1.11.4"


def write_ctest(project, names):
    lines = (f'add_test([=[{name}]=] "../echo" "{len(name)}")\n' for name in names)
    project.write("build/CTestTestfile.cmake", "".join(lines))


def run_ctest(project, *arguments):
    notes, done = run_for(project, "ctest", *arguments)
    return notes, set(re.findall(r"^ +Start +\d+: (.*)$", done.stdout, re.M))


def test_ctest(echo):
    write_ctest(echo, ODD)
    echo.testkin("record", "--ctest", "build")
    write_ctest(echo, ["a", *ODD])
    for budget in ("1", "50%", "100%"):
        notes, ran = run_ctest(echo, "select", "--budget", budget)
        assert ran == {"a", *chosen(echo, "select", "--budget", budget)}
    assert "does not set the order" in notes

    write_ctest(echo, ODD)
    echo.write("change", "--- a/notes.md\n+++ b/notes.md\n@@ -1 +1 @@\n-a\n+b\n")
    assert run_ctest(echo, "impact", "--diff=change", "--ignore=*.md")[1] == set()

    echo.run("ctest", "--test-dir", "build", "--output-junit", "report.xml")
    assert "outcomes of 10 tests" in echo.testkin("import", "junit-xml", "build").stderr


def test_ctest_for_an_imported_store(echo):
    write_ctest(echo, ["a", "b"])
    echo.load("a\tx y\nb\tx\n")
    assert "--in DIR" in echo.refuses("select", "--adequate", "--for=ctest")
    assert run_ctest(echo, "select", "--adequate", "--in=build")[1] == {"a"}
    write_ctest(echo, ["c"])
    assert "lists none" in echo.refuses("select", "--adequate", "--for=ctest", "--in=build")


GOOGLETEST = """#include <gtest/gtest.h>
#include <fstream>
extern "C" int sign(int);
struct Case : testing::Test { void TestBody() override { sign(1); } };
int main(int count, char **words) {
    testing::InitGoogleTest(&count, words);
    std::ifstream names("names");
    for (std::string name; std::getline(names, name);)
        testing::RegisterTest("Some/Suite", name.c_str(), nullptr, nullptr, "", 1,
                              []() -> Case * { return new Case; });
    return RUN_ALL_TESTS();
}"""


def run_gtest(project, *arguments):
    notes, done = run_for(project, "gtest", *arguments, extra="--gtest_output=xml:report.xml")
    return notes, set(re.findall(r"^\[ RUN      \] (.*)$", done.stdout, re.M))


def test_gtest(project):
    project.copy("library.c")
    project.write("test_main.cpp", GOOGLETEST)
    project.cc("gcc", "-c", "library.c")
    project.cc("g++", "test_main.cpp", "library.o", "-lgtest", "-o", "my tests")
    project.write("names", "Few\nFewer\nMany/0\nGröße\n")
    project.testkin("record", "--gtest", "my tests")

    plain = [name for name in ODD if not set(name) & set("*:")]
    long = [f"{number:0200}" for number in range(800)]
    project.load("".join(f"Some/Suite.{name}\tb\n" for name in [*ODD, *long]))
    project.write("names", "\n".join(["Few", "Fewer", "Many/0", "Größe", "Fewest", *plain, *long]))
    for arguments in (["--budget=2", "--keep=*Fewer"], ["--budget=2", "--keep=*-c-"]):
        notes, ran = run_gtest(project, "select", *arguments)
        listed = {
            name for name in chosen(project, "select", *arguments) if not set(name) & set("*:")
        }
        assert ran == {"Some/Suite.Fewest", *listed}
    assert is_too_long_for_an_argument(project)
    assert "although they were not chosen" in notes
    assert (
        "matches no test, or several: Some/Suite.Fewest\n"
        in project.testkin("import", "junit-xml", "report.xml").stderr
    )


JUPITER_TESTS = """package shop;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
class PriceTest extends Base {
    @Test void few() { Price.of(1); }
    @Test @DisplayName("a b [x] | -c- 'é'") void fewer() { Price.of(2); }
    @Test void größe() { Price.of(3); }
    @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {4, 5})
    void each(int count) { Price.of(count); }
    @Nested class Inner { @Test void few() { Price.of(6); } @Test void deep() { Price.of(7); } }
    // more
}
abstract class Base { @Test void inherited() { Price.of(8); } }"""
VINTAGE_TESTS = """package shop;
import org.junit.*;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class PriceTest {
    @Parameterized.Parameter public String text;
    @Parameterized.Parameters(name = "{0}")
    public static Object[] texts() { return new Object[] {"a b", "[x]|-'é"}; }
    @Test public void few() { Price.of(1); }
    @Test public void fewer() { Price.of(2); }
    @Test public void größe() { Price.of(3); }
    // more
}"""
LOGGING_PRICE = """package shop;
import java.nio.file.*;
public class Price {
    static int of(int count) {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        String line = caller.getClassName().replace("Base", "PriceTest");
        line += ":" + caller.getMethodName() + "\\n";
        try {
            Files.write(Paths.get("ran"), line.getBytes("UTF-8"),
                StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (java.io.IOException cause) {
            throw new IllegalStateException(cause);
        }
        return count;
    }
}"""
TEST_FILE = "src/test/java/shop/PriceTest.java"


def check_java_selections(project, runner, command, tests, reports):
    project.environment["LC_ALL"] = "C.UTF-8"
    project.write("src/main/java/shop/Price.java", LOGGING_PRICE)
    project.write(TEST_FILE, tests)
    project.testkin("record", "--", *command, "test")
    known = project.tests()
    done = project.testkin("import", "junit-xml", reports)
    if runner == "maven":
        assert f"outcomes of {len(known)} tests" in done.stderr
    project.write(TEST_FILE, tests.replace("// more", "@Test public void added() { Price.of(9); }"))
    project.load("".join(f"shop.GoneTest:m{number:0200}\tb\n" for number in range(700)))
    picks = {name.split("[")[0]: name for name in known}
    for method in sorted(picks)[:: max(len(picks) // 3, 1)]:
        (project.folder / "ran").unlink()
        pin = "--keep=" + re.sub(r"[][]", "?", picks[method])
        size = sum(name.split("[")[0] == method for name in known)
        notes, _ = run_for(project, runner, "select", f"--budget={size}", pin, extra="--quiet")
        ran = set((project.folder / "ran").read_text().split())
        assert ran == {method, "shop.PriceTest:added"}
        assert f"chose {size} of" in notes
    assert is_too_long_for_an_argument(project)


@pytest.mark.parametrize(
    ("framework", "tests"),
    [(JUPITER, JUPITER_TESTS), (JUNIT_4, VINTAGE_TESTS)],
    ids=["jupiter", "vintage"],
)
def test_maven(project, framework, tests):
    write_pom(project, framework)
    check_java_selections(project, "maven", MAVEN, tests, "target/surefire-reports")


def test_maven_runs_a_projects_first_nested_test(project):
    write_pom(project, JUPITER)
    test = "@org.junit.jupiter.api.Test void {}() {{ }}".format
    nested = f"@org.junit.jupiter.api.Nested class Inner {{ {test('added')} }}"
    project.write("src/test/java/ATest.java", f"class ATest {{ {test('a')} {test('b')} {nested} }}")
    project.load("ATest:a\tx y\nATest:b\tx\n")
    run_for(project, "maven", "select", "--budget=1", extra="--batch-mode")
    reports = "".join(path.read_text() for path in project.folder.glob("target/*/TEST-*.xml"))
    assert sorted(re.findall('<testcase name="(\\w+)', reports)) == ["a", "added"]


def write_pom(project, framework):
    plugins = "".join(
        artifact(f"org.apache.maven.plugins:maven-{name}", "plugin")
        for name in ("compiler-plugin:3.13.0", "surefire-plugin:3.5.4")
    )
    write_module(
        project,
        "pom.xml",
        pom("one", framework, more=f"<build><plugins>{plugins}</plugins></build>"),
    )


@pytest.mark.parametrize(
    ("framework", "tests"),
    [(JUPITER, JUPITER_TESTS), (JUNIT_4, VINTAGE_TESTS)],
    ids=["jupiter", "vintage"],
)
def test_gradle(project, framework, tests):
    tools = ROOT / "build-tools" / "jdk25"
    gradle = tool("gradle", "25")
    project.environment["PATH"] = f"{tools / 'bin'}:{project.environment['PATH']}"
    project.environment["GRADLE_USER_HOME"] = str(project.folder / "home")
    project.environment["JAVA_HOME"] = str(tools / "lib" / "jvm")
    is_jupiter = framework == JUPITER
    path = Build(project, framework, *[LAUNCHER] * is_jupiter).path.split(":")[2:]
    script = f"""plugins {{ id 'java' }}
    dependencies {{ testImplementation files({path}) }}
    {"test { useJUnitPlatform() }" * is_jupiter}"""
    project.write("build.gradle", script)
    project.write("settings.gradle", "")
    try:
        check_java_selections(project, "gradle", [gradle, "--quiet"], tests, "build/test-results")
    finally:
        project.run(gradle, "--stop")


def test_names_are_the_bare_lines_in_order(project):
    project.load("".join(f"{name}\tb{number}\n" for number, name in enumerate(ODD)))
    done = project.testkin("select", "--budget=7", "--for=names")
    assert done.stdout.splitlines() == chosen(project, "select", "--budget=7")


def test_what_cannot_be_written_is_refused(project):
    project.load("one\tb\n")
    assert "ctest|meson|automake|maven" in project.refuses("order", "--for=rspec")
    assert "exclude each other" in project.refuses("order", "--for=names", "--format=tsv")
    assert "--in needs --for" in project.refuses("order", "--in=.")
    for runner in ("gtest", "maven", "gradle", "go"):
        assert "no test has a name of this runner's" in project.refuses("order", "--for", runner)
