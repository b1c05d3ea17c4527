"""Each framework's tests get their own names, outcomes and work."""

import pytest

from java import CONSOLE, JUNIT_4, JUNIT_6, Build, console, junit4, ran, short

AROUND = {"building", "beforeAll", "before", "after", "afterAll"}
OUTCOMES = {
    "passes": "passed",
    "repeats": "passed",
    "fails": "failed",
    "throwsUp": "error",
    "assumes": "skipped",
    "ignored": "skipped",
}


def build(project, folder, *coordinates, jdk="default"):
    return Build(project, *coordinates, jdk=jdk).compile("main", "app").compile("test", folder)


def within(name, by_method):
    return {f"{name}:{method}": value for method, value in by_method.items()}


def message(project, ending):
    query = f"SELECT message FROM run JOIN test ON test.id = run.test WHERE name LIKE '%{ending}'"
    ((text,),) = project.sql(query)
    return text


def check_plain_tests(project, name, of_nested_class=frozenset()):
    work = {test: methods - of_nested_class for test, methods in ran(project).items()}
    assert work[f"{name}:passes"] == work[f"{name}:repeats"] == AROUND | {"one"}
    assert work[f"{name}:fails"] == AROUND | {"two"}
    profiles = short(project.profiles())
    assert profiles[f"{name}:passes"].kinds["block"] == profiles[f"{name}:repeats"].kinds["block"]
    assert "not two" in message(project, ":fails").splitlines()[0]
    assert f"{name}.fails({name}.java:" in message(project, ":fails")
    assert not any("partial" in (tags or "") for tags in project.tests("tags").values())


@pytest.mark.parametrize(
    ("jar", "runner"),
    [
        ("junit:junit:3.8.2", ["junit.textui.TestRunner", "junit3.OldTest"]),
        (JUNIT_4, junit4("junit3.OldTest")),
    ],
)
def test_junit_3(project, jar, runner):
    build(project, "junit3", jar).record(*runner, status=1)
    outcomes = {"testPasses": "passed", "testRepeats": "passed"}
    outcomes |= {"testFails": "failed", "testThrows": "error"}
    assert short(project.tests()) == within("OldTest", outcomes)
    assert ran(project)["OldTest:testFails"] == {"building", "before", "two", "after"}
    profiles = short(project.profiles())
    assert (
        profiles["OldTest:testPasses"].kinds["block"]
        == (profiles["OldTest:testRepeats"].kinds["block"])
    )
    assert len(project.redundant()) == 1


@pytest.mark.parametrize(
    ("coordinates", "runner", "jdk"),
    [
        (["junit:junit:4.12"], junit4, "8"),
        ([JUNIT_4], junit4, "default"),
        ([JUNIT_6], console, "default"),
    ],
)
def test_junit_4(project, coordinates, runner, jdk):
    classes = ["junit4.FourTest", "junit4.FourTest$Many", "junit4.FourTest$Broken"]
    build(project, "junit4", *coordinates, jdk=jdk).record(*runner(*classes), status=1)
    takes = "FourTest$Many:takes[same]"
    many = {takes: {"provide", "one"}, f"{takes}[#2]": {"provide", "two"}}
    assert short(project.tests()) == {
        **within("FourTest", OUTCOMES),
        **dict.fromkeys(many, "passed"),
        "FourTest$Broken": "error",
    }
    check_plain_tests(project, "FourTest", {"provide"})
    assert {name: ran(project)[name] - AROUND for name in many} == many
    assert "no database" in message(project, "Broken")
    assert short(project.tests("tags"))["FourTest:passes"] == "java.lang.Runnable"


@pytest.mark.parametrize(
    ("jar", "jdk"), [(f"{CONSOLE}:1.14.5", "8"), (JUNIT_6, "default"), (JUNIT_6, "25")]
)
def test_jupiter(project, jar, jdk):
    classes = [f"jupiter.JupiterTest{inner}" for inner in ("", "$Shared", "$Off", "$Broken")]
    build(project, "jupiter", jar, jdk=jdk).record(*console(*classes), status=1)
    work = {
        "JupiterTest:takes[1]": {"provide", "one"},
        "JupiterTest:takes[2]": {"provide", "two"},
        "JupiterTest:again[1]": {"one"},
        "JupiterTest:again[2]": {"one"},
        "JupiterTest:makes[1]": {"one"},
        "JupiterTest:makes[2][1]": {"two"},
        "JupiterTest$Inner:nests": {"two"},
        "JupiterTest$Shared:first": {"one"},
        "JupiterTest$Shared:second": {"one"},
    }
    assert short(project.tests()) == {
        **within("JupiterTest", OUTCOMES),
        **dict.fromkeys(work, "passed"),
        "JupiterTest$Off:neverRuns": "skipped",
        "JupiterTest$Broken": "error",
    }
    check_plain_tests(project, "JupiterTest")
    found = ran(project)
    assert {name: found[name] - AROUND for name in work} == work
    assert found["JupiterTest:makes[1]"] > AROUND
    assert found["JupiterTest$Shared:first"] == found["JupiterTest$Shared:second"]
    assert "building" in found["JupiterTest$Shared:second"]
    assert short(project.tests("tags"))["JupiterTest:passes"] == "quick"


@pytest.mark.parametrize("version", ["6.14.3", "7.4.0", "7.12.0"])
def test_testng(project, version):
    runner = ["org.testng.TestNG", "-testclass", "testng.NextTest"]
    build(project, "testng", f"org.testng:testng:{version}").record(*runner, status=1)
    work = {"takes[1]": {"one"}, "takes[2]": {"two"}, "again[1]": {"one"}, "again[2]": {"one"}}
    outcomes = OUTCOMES | dict.fromkeys(work, "passed")
    assert short(project.tests()) == within("NextTest", outcomes)
    check_plain_tests(project, "NextTest")
    assert {name: ran(project)[f"NextTest:{name}"] - AROUND for name in work} == work
    assert short(project.tests("tags"))["NextTest:passes"] == "fixture,quick"
    assert "testng.NextTest:passes" not in project.redundant()


PICK = "static int pick(int n) { if (n == 1) Steps.one(); else Steps.two(); return n; }"
LAZY = "java.util.stream.Stream.of(1, 2).map(Own::pick)"
OWN_SET_UPS = {
    "suites": (
        JUNIT_4,
        junit4("Own$First", "Own$Second"),
        """@org.junit.Test public void a() { Steps.turn(); }
        @org.junit.runner.RunWith(org.junit.runners.Suite.class)
        @org.junit.runners.Suite.SuiteClasses(Own.class)
        public static class First { @org.junit.BeforeClass public static void all() { pick(1); } }
        public static class Second extends First {
            @org.junit.BeforeClass public static void all() { pick(2); } }""",
    ),
    "parameterized class": (
        JUNIT_6,
        console("Own$Each"),
        """@org.junit.jupiter.params.ParameterizedClass
        @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})
        static class Each {
            @org.junit.jupiter.params.Parameter int n;
            @org.junit.jupiter.params.BeforeParameterizedClassInvocation
            static void all(int n) { pick(n); }
            @org.junit.jupiter.api.Test void a() { Steps.turn(); } }""",
    ),
    "inherited nested": (
        JUNIT_6,
        console("Own$First", "Own$Second"),
        """abstract static class Base { @org.junit.jupiter.api.Nested class Inner {
            @org.junit.jupiter.api.Test void a() { Steps.turn(); } } }
        static class First extends Base {
            @org.junit.jupiter.api.BeforeAll static void all() { pick(1); } }
        static class Second extends Base {
            @org.junit.jupiter.api.BeforeAll static void all() { pick(2); } }""",
    ),
    "lazy source": (
        JUNIT_6,
        console("Own"),
        f"""static java.util.stream.Stream<Integer> a() {{ return {LAZY}; }}
        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.MethodSource void a(int n) {{ Steps.turn(); }}""",
    ),
    "lazy provider": (
        "org.testng:testng:7.12.0",
        ["org.testng.TestNG", "-testclass", "Own"],
        f"""@org.testng.annotations.Test public void aBefore() {{}}
        @org.testng.annotations.DataProvider public java.util.Iterator<Object[]> all() {{
            return {LAZY}.map(n -> new Object[] {{n}}).iterator(); }}
        @org.testng.annotations.Test(dataProvider = "all")
        public void b(int n) {{ Steps.turn(); }}""",
    ),
    "factory": (
        "org.testng:testng:7.12.0",
        ["org.testng.TestNG", "-testclass", "Own"],
        """@org.testng.annotations.Factory
        public Object[] all() { return new Object[] {new Each(1), new Each(2)}; }
        public static class Each {
            int n;
            Each(int n) { this.n = n; }
            @org.testng.annotations.BeforeClass public void before() { pick(n); }
            @org.testng.annotations.Test public void a() { Steps.turn(); } }""",
    ),
}


@pytest.mark.parametrize("case", OWN_SET_UPS)
def test_a_set_up_counts_only_for_the_tests_that_it_serves(project, case):
    jar, runner, body = OWN_SET_UPS[case]
    text = f"import shop.Steps; public class Own {{ {PICK} {body} }}"
    Build(project, jar).compile("main", "app").compile("test", {"Own.java": text}).record(*runner)
    work = sorted(sorted(each) for each in ran(project).values() if each)
    assert work == [["one", "turn"], ["turn", "two"]]
    assert project.redundant() == {}
    assert not any("$Base" in name for name in project.tests())
