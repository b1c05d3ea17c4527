"""`evaluate --faults` reads what the real PIT writes."""

import pytest

from java import JUNIT_4, Build, console, jars, junit4

PIT = "org.pitest:pitest-command-line:1.30.2"
JUPITER = [
    "org.junit.jupiter:junit-jupiter:5.14.5",
    "org.junit.platform:junit-platform-console:1.14.5",
    "org.pitest:pitest-junit5-plugin:1.2.3",
]
TWICE = "package shop; public class Twice { public static int of(int n) { return n * 2; } }"
# Zero kills neither of the two mutants, and three kills both. The profiles are all alike.
FOUR = """package shop;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class TwiceTest {
    @Parameterized.Parameter public int n;
    @Parameterized.Parameters(name = "{0}|a.b(c) <&>")
    public static Object[] all() { return new Object[] {0, 3}; }
    @org.junit.Test public void doubles() { org.junit.Assert.assertEquals(n + n, Twice.of(n)); }
}"""
FIVE = """package shop;
class TwiceTest {
    @org.junit.jupiter.api.Nested class Inner {
        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.ValueSource(ints = {0, 3})
        void doubles(int n) { org.junit.jupiter.api.Assertions.assertEquals(n + n, Twice.of(n)); }
    }
}"""

OVERLOADS = """package shop;
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.*;
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TwiceTest {
    @Test @Order(1) void doubles() { assertEquals(0, Twice.of(0)); }
    @Test @Order(2) void doubles(TestInfo info) { assertEquals(6, Twice.of(3)); }
}"""


def score(project, keep):
    project.write("testkin.json", f'{{"keep": ["{keep}"]}}')
    done = project.testkin("evaluate", "--faults", "mutations.xml", "--format", "tsv")
    header, first, *_ = (line.split("\t") for line in done.stdout.splitlines())
    row = dict(zip(header, first, strict=True))
    return [int(row[name]) for name in ("flagged", "false_positives", "faults_lost", "faults")]


@pytest.mark.parametrize(
    ("libraries", "text", "runner", "weak", "strong"),
    [
        ([JUNIT_4], FOUR, junit4, "*0|*", "*3|*"),
        (JUPITER, FIVE, console, "*1]", "*2]"),
        (JUPITER, OVERLOADS, console, "*doubles", "*2]"),
    ],
    ids=["JUnit 4", "JUnit 5", "overloads"],
)
def test_real_matrix(project, libraries, text, runner, weak, strong):
    build = Build(project, *libraries).compile("main", {"shop/Twice.java": TWICE})
    build.compile("test", {"shop/TwiceTest.java": text}).record(*runner("shop.TwiceTest"))
    build.path += ":" + jars(PIT)
    pit = build.java("org.pitest.mutationtest.commandline.MutationCoverageReport")
    pit += ["--reportDir=.", "--sourceDirs=src", "--outputFormats=XML"]
    pit += ["--targetClasses=shop.Twice", "--targetTests=shop.TwiceTest*"]
    project.run(*pit, "--fullMutationMatrix=true")
    assert score(project, strong) == [1, 0, 0, 2]
    assert score(project, weak) == [1, 1, 2, 2]
    project.run(*pit)
    assert "fullMutationMatrix=true" in project.refuses("evaluate", "--faults", "mutations.xml")


def mutation(status, killing, succeeding=""):
    tests = f"<killingTests>{killing}</killingTests><succeedingTests>{succeeding}</succeedingTests>"
    return f"<mutation status='{status}'>{tests}</mutation>\n"


def test_what_is_left_out_is_told(project):
    project.load("a.B:c[0]\tx\na.B:d\tx\njob/a.E:f[1]\ty\njob/a.E:f[2]\tz\na.G:h\tw\n")
    vintage = "a.S.[engine:junit-vintage]/[runner:a.S]/[test:%5B0%5D]/[test:c%5B0%5D(a.B)]"
    rows = [
        mutation("KILLED", f"{vintage}|a.B.gone(a.B)", "a.B.d"),
        mutation("TIMED_OUT", "a.B.d(a.B)"),
        mutation("KILLED", "a.E.[engine:junit-jupiter]/[class:a.E]"),
    ]
    text = f"<?xml version='1.0'?>\n<mutations>\n{''.join(rows)}</mutations>\n"
    project.write("mutations.xml", text)
    assert score(project, "a.B:d") == [1, 1, 1, 2]
    notices = project.testkin("evaluate", "--faults", "mutations.xml").stderr
    assert "(timed out or crashed): 1" in notices
    assert 'such as "a.B:gone": 1' in notices
    assert "seem safe to drop: 1" in notices


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<mutations>\n" + mutation("KILLED", "a.B.c(a.B)"), "damaged XML"),
        ("<?xml version='1.0'?><testsuite/>", "no mutants"),
        (f"<mutations>{mutation('SURVIVED', '')}</mutations>", "no test killed a mutant"),
        (f"<mutations>{mutation('KILLED', 'x.Y.z(x.Y)')}</mutations>", 'it lacks "x.Y:z"'),
    ],
)
def test_a_useless_report_is_refused(project, text, cause):
    project.load("a.B:c\tx\n")
    project.write("mutations.xml", text)
    assert cause in project.refuses("evaluate", "--faults", "mutations.xml")
