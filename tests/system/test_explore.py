"""`explore`: which tests it finds, what facts it gives, its bounds, and its configuration."""

import json
import shutil
import signal
import zipfile
from pathlib import Path

import pytest

from java import (
    JUNIT_4,
    JUNIT_6,
    MAVEN,
    MOCKITO,
    Build,
    configuration,
    explore,
    fetch,
    jars,
    junit4,
    need_sandbox,
    pom,
    words,
)
from project import TESTKIN, wait_until

HEAD = "package shop; import org.junit.*; import static shop.Way.*;\n"
CRASH = 'new ProcessBuilder("sh", "-c", "kill -9 $PPID").start().waitFor();'
AGES = """package shop; import static shop.Way.*;
class Ages { static void greet(Order order) { at("start");
    if (order.total >= 18) { at("adult"); if (order.note != null) at(order.note); }
    else if (order.total == 3) throw new IllegalStateException();
    else at("child");
} }"""
AGE_TEST = """public class AgeTest {
    @Test public void young() { Ages.greet(new Order()); }
    @Test public void other() { at("other"); }
}"""


def four(project, text, subject=AGES):
    build = Build(project, JUNIT_4).compile("main", "paths").compile("main", {"Ages.java": subject})
    return build.compile("test", {"AgeTest.java": HEAD + text})


@pytest.fixture
def ages(project):
    return four(project, AGE_TEST)


def test_facts_have_branching_points_conditions_and_the_own_path(project, ages):
    rows, told = explore(ages, includeTest=["young"])
    assert (rows["young"]["paths"], rows["young"]["calls"]) == (4, 6)
    assert "on 4 paths that reach 6 of" in told
    callee = "'shop/Way:at:(Ljava/lang/String;)V'"
    goal = f"invokes(_, Path, Number, _, _, Epoch, Condition, {callee}, [Word])"
    facts = {row.pop("Word"): list(row.values()) for row in project.rows("query", goal)}
    adult = "constr('Order.total >= 18')"
    assert facts == {
        "start": ["[1]", 3, 3, "[]"],
        "child": ["[1,1,1]", 4, 3, "[constr('Order.total < 18'),constr('Order.total != 3')]"],
        "adult": ["[1,2]", 4, 3, f"[{adult}]"],
        "1": ["[1,2,2]", 5, 3, f"[{adult},pointsTo('Order.note','Object[7]')]"],
    }
    assert project.rows("query", "mark(_, Path, _, own_path, _)") == [{"Path": "[1,1,1]"}]
    assert project.rows("query", "exception(_, Class)") == [
        {"Class": "java/lang/IllegalStateException"}
    ]

    exported = project.testkin("export", "facts").stdout
    project.consult(exported)
    project.testkin("import", "facts", "-", "--db", "copy.db", input=exported)
    assert project.testkin("export", "facts", "--db", "copy.db").stdout == exported
    explore(ages, includeTest=["young"])
    assert project.testkin("export", "facts").stdout == exported


def test_explored_paths_count_for_similar_but_make_no_test_redundant(project):
    subject = """package shop; class Ages {
        static void young() { } static void old() { }
        static void greet(Order order) { if (order.total > 9) old(); else young(); } }"""
    tests = """public class AgeTest { Order order = new Order();
        @Test public void young() { Ages.greet(order); }
        @Test public void old() { order.total = 10; Ages.greet(order); } }"""
    explore(four(project, tests, subject))
    assert len(project.similar("nonemptyEqSeq")) == 2
    assert project.similar("nonemptyEqSeq", "--own-path") == {}
    assert project.redundant() == {}


def test_tests_are_found_in_folders_and_jars_and_are_inherited(project):
    sources = {
        "Base.java": f"""{HEAD} public abstract class Base {{
            @Test public void inherited() {{ at(word()); }}
            @Test public void overridden() {{ at("never"); }}
            @Test public void dropped() {{ at("never"); }}
            abstract String word(); }}""",
        "FourTest.java": f"""{HEAD} public class FourTest extends Base {{
            String word; @Before public void prepare() {{ timed("prepared"); }}
            void timed(String own) {{ at("set-up"); word = own; }}
            String word() {{ return word; }}
            @Override public void overridden() {{ at("nearer"); }}
            @Override @Test @Ignore public void dropped() {{ at("never"); }}
            @Test(timeout = 60000) public void timed() {{ at("timed"); }}
            @Test public void assumed() {{ Assume.assumeTrue(false); }}
            @Ignore public static class Off {{ @Test public void off() {{ at("never"); }} }} }}""",
        "RowsTest.java": f"""{HEAD} import org.junit.runners.Parameterized;
            @org.junit.runner.RunWith(Parameterized.class) public class RowsTest {{
            @Parameterized.Parameters(name = "row {{0}}")
            public static Object[] rows() {{ return new Object[] {{1, 9}}; }}
            @Parameterized.Parameter public int number;
            @Test public void rows4() {{ at(number > 5 ? "high" : "low"); }} }}""",
        "BridgeTest.java": """package shop; import org.junit.jupiter.params.*;
            abstract class Hidden { @ParameterizedTest
                @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})
                public void bridged(int x) { Way.at(x > 1 ? "high" : "low"); } }
            public class BridgeTest extends Hidden { }""",
        "FiveTest.java": """package shop; import org.junit.jupiter.api.*;
            import java.lang.annotation.*;
            interface Contract { @Test default void promised() { Way.at("promised"); } }
            class FiveTest implements Contract {
            @Retention(RetentionPolicy.RUNTIME) @Tag("a") @Test @interface Quick { }
            @Quick void composed(TestInfo info) { Way.at("composed"); }
            @Test @Disabled("why") void disabled() { Way.at("never"); }
            @RepeatedTest(2) void again() { Way.at("again"); }
            @Nested class Inner { @Test void größe() { Way.at("inner"); } } }""",
    }
    build = Build(project, JUNIT_4, JUNIT_6).compile("main", "paths").compile("test", sources)
    folder = project.folder / "target" / "test-classes"
    project.run("jar", "cf", "base.jar", "-C", folder, "shop/Base.class")
    (folder / "shop" / "Base.class").unlink()
    project.run("jar", "cf", "all tests.jar", "-C", folder, ".")
    shutil.rmtree(folder)
    libraries = ["base.jar", *build.path.split(":")[2:]]
    rows, told = explore(build, testPrograms="all tests.jar", additionalClasspath=libraries)
    expected = {
        "inherited": ["prepared"],
        "overridden": ["nearer"],
        "timed": ["timed"],
        "rows4[row 1]": ["high", "low"],
        "rows4[row 9]": ["high", "low"],
        "bridged[1]": ["high", "low"],
        "bridged[2]": ["high", "low"],
        "promised": ["promised"],
        "composed": ["composed"],
        "again[1]": ["again"],
        "again[2]": ["again"],
    }
    assert "overload another test: shop.FourTest:assumed" in told
    assert set(rows) == {*expected, "größe"}
    assert words(project) == {**expected, r"gr\xF6\\xDF\e": ["inner"]}
    assert ("shop.FourTest:inherited", "shop.FourTest:timed") in project.similar(
        "nonemptyIntersection", "--source", "iseq"
    )


def test_a_test_that_hangs_exits_or_crashes_costs_only_itself(project):
    bodies = {
        "spins": 'at("before"); for (;;) try { at("turn"); } catch (Throwable all) { }',
        "sleeps": 'at("before"); Thread.sleep(1000000);',
        "blocks": 'at("before"); new java.util.concurrent.Semaphore(0).acquireUninterruptibly();',
        "exits": 'at("before"); System.exit(3); at("never");',
        "exitsUnseen": 'at("before"); System.class.getMethod("exit", int.class).invoke(null, 3);',
        "dies": CRASH,
        "overflows": "try { deep(); } catch (StackOverflowError full) { } Assert.assertTrue(true);",
        "reads": 'when(System.in.read() < 0, "empty");',
        "well": 'at("well");',
    }
    tests = "".join(
        f"@Test public void {name}() throws Exception {{ {body} }}\n"
        for name, body in bodies.items()
    )
    build = four(project, f"public class AgeTest {{ int deep() {{ return deep() + 1; }} {tests} }}")
    rows, told = explore(build, "--run-time", "3", status=1)
    assert {name: row["stopped_by"] for name, row in rows.items()} == {
        **dict.fromkeys(bodies, "none"),
        "spins": "run-time",
        "sleeps": "run-time",
        "blocks": "run-time",
        "dies": "crash",
    }
    assert "shop.AgeTest:dies: no facts: its JVM ended" in told
    found = words(project)
    assert found.pop("spins")[0].startswith("before turn turn")
    early = {name: ["before"] for name in ("sleeps", "blocks", "exits", "exitsUnseen")}
    assert found == {**early, "overflows": [""], "reads": ["empty"], "well": ["well"]}
    assert "partial" in project.tests("tags")["shop.AgeTest:spins"]


def test_an_explored_path_that_hangs_or_fails_is_no_failure_of_the_test(project):
    text = """public class AgeTest { Order order = new Order();
        @Test public void only() throws Exception {
            if (order.total == 1) new java.util.concurrent.Semaphore(0).acquireUninterruptibly();
            if (order.total == 2) CRASH
            Assert.assertTrue(order.total != 3);
            at(order.total == 4 ? "four" : "other");
        } }"""
    rows, _ = explore(
        four(project, text.replace("CRASH", CRASH)), "--fixture-fields", "--run-time", "2"
    )
    assert rows["only"]["stopped_by"] == "run-time,crash"
    assert {"four", "other"} < set(words(project)["only"])
    assert project.rows("query", "exception(_, E)") == [{"E": "java/lang/NullPointerException"}]


def test_a_failure_of_the_own_path_or_the_set_up_is_told(project):
    text = """public class AgeTest {
        @Test public void fails() { Assert.fail("wrong <b>"); }
        @Test public void late() {
            for (int turn = 0; turn < 300000; turn++) Math.abs(turn); Assert.fail(); }
        public static class Early {
            @BeforeClass public static void prepare() { throw new IllegalStateException("early"); }
            @Test public void unreached() { } } }"""
    rows, told = explore(four(project, text), status=1)
    assert {name: (row["paths"], row["stopped_by"]) for name, row in rows.items()} == {
        "fails": (1, "none"),
        "late": (1, "events"),
        "unreached": (0, "set-up"),
    }
    assert "fails: its own path fails: java.lang.AssertionError: wrong <b>" in told
    assert "late: its own path fails" in told
    assert "partial" in project.tests("tags")["shop.AgeTest:fails"]
    assert "unreached: no facts: java.lang.IllegalStateException: early" in told


@pytest.mark.parametrize(
    ("options", "keys", "paths", "bound"),
    [
        (["--runs", "2"], {}, 2, "runs"),
        ([], {"depth": 1}, 2, "depth"),
        (["--depth", "2"], {"depth": 1}, 4, "none"),
        (["--time", "0"], {}, 1, "time"),
        ([], {"timeout": 1e-9}, 1, "time"),
        (["--events", "5"], {}, 1, "events"),
    ],
)
def test_each_bound_that_is_hit_is_named(ages, options, keys, paths, bound):
    rows, told = explore(ages, *options, includeTest=["young"], **keys)
    assert (rows["young"]["paths"], rows["young"]["stopped_by"]) == (paths, bound)
    assert (f"stopped by: {bound} (1 test)" in told) == (bound != "none")


def test_arcs_say_what_reached_them(project, ages):
    rows = project.rows("explore", configuration(ages), "--arcs")
    reached = [(row["line"], row["reached_by"]) for row in rows if row["class"] == "shop.Ages"]
    assert sorted(reached) == [
        *[(3, "exploration")] * 3,
        (3, "test"),
        (4, "exploration"),
        (4, "test"),
    ]


def test_a_test_that_is_gone_is_retired_but_not_one_that_is_passed_over(project, ages):
    explore(ages)
    explore(ages, "--test", "*:young")
    assert len(project.tests()) == 2
    ages.compile(
        "test", {"AgeTest.java": HEAD + AGE_TEST.replace("@Test public void other", "void other")}
    )
    assert "1 test of an earlier exploration" in explore(ages)[1]
    assert list(project.tests()) == ["shop.AgeTest:young"]
    assert "replaced those" not in ages.record(*junit4("shop.AgeTest")).stderr
    explore(ages)
    assert project.tests("blocks")["shop.AgeTest:young"] > 0


def test_hyperions_flag_writes_facts_and_no_store(project, ages):
    keys = {"excludeTest": ["shop.AgeTest:young", "absent"], "testProgramsList": "list.json"}
    done = project.testkin("-a", configuration(ages, **keys))
    assert 'excludeTest "absent" matches no test' in done.stderr
    assert json.loads((project.folder / "list.json").read_text()) == ["shop.AgeTest:other"]
    assert done.stdout.count("invokes(") == 1

    keys = {
        "skip": 1,
        "outputFile": "facts.pl",
        "excludeTracedPackages": ["shop.Way", "shop/Order"],
    }
    project.testkin("--analyze", configuration(ages, **keys))
    assert not project.store.exists()
    project.testkin("import", "facts", "facts.pl")
    callees = {
        row["Callee"].split(":(")[0]
        for row in project.rows(
            "query", "invokes('shop.AgeTest:young', _, _, _, _, _, _, Callee, _)"
        )
    }
    assert callees == {
        "shop/Ages:greet",
        "java/lang/Object:<init>",
        "java/util/Date:<init>",
        "java/lang/IllegalStateException:<init>",
    }
    assert list(project.tests()) == ["shop.AgeTest:young"]


def test_what_is_wrong_or_missing_is_named(project, ages):
    def refusal(*options, **keys):
        return project.refuses("explore", configuration(ages, **keys), *options)

    assert "no pom.xml" in project.refuses("explore")
    assert 'unknown key "excludeTests"' in refusal(excludeTests=[])
    assert '"sut": "target/clases": there is no such folder or jar' in refusal(
        sut=["target/clases"]
    )
    assert "explore.json: not a folder or a jar" in refusal(sut=["explore.json"])
    assert "its classes lie in a folder within it" in refusal(testPrograms=["target"])
    assert "no test of JUnit 4 or later in" in refusal(testPrograms=["target/classes"])
    assert '"testPrograms" must list' in refusal(testPrograms=[])
    assert '"depth" must be a number' in refusal(depth="3")
    assert "would overwrite the input" in refusal(outputFile="explore.json")
    assert "none of the 2 tests is chosen" in refusal("--test", "x*")
    assert "Unrecognized option: -wrong" in refusal("--jvm-option=-wrong")
    told = project.testkin("explore", configuration(ages, additionalClasspath=[]), status=2).stderr
    assert "ClassNotFoundException: org.junit.runner.Request" in told
    assert "NoClassDefFoundError: shop/Order" in explore(ages, sut=[], status=1)[1]

    name = configuration(ages)
    support = project.folder / "lib" / "testkin"
    shutil.copytree(Path(TESTKIN).parent / "lib" / "testkin", support)
    program = shutil.copy(TESTKIN, project.folder)
    for part, package in [("solver", "libz3-dev"), ("libtestkin-agent.so", "default-jdk-headless")]:
        (support / part).unlink()
        assert package in project.run(program, "explore", name, status=2).stderr
    project.environment["JAVA_HOME"] = "nowhere"
    assert "needs a JDK, and there is no nowhere/bin/java" in project.refuses("explore", name)


def test_an_interrupt_leaves_nothing_behind(project):
    text = """public class AgeTest { @Test public void waits() throws Exception {
        java.io.File.createTempFile("started", ""); Thread.sleep(1000000); } }"""
    temporary = project.write("temporary/.keep", "").parent
    name = configuration(four(project, text))
    project.environment["TMPDIR"] = str(temporary)
    process = project.start("explore", name, "--run-time", "1000")
    wait_until(lambda: list(temporary.rglob("started*")))
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate()[1]
    assert process.returncode == -signal.SIGINT
    assert [path.name for path in temporary.iterdir()] == [".keep"]


def test_a_maven_project_needs_no_configuration(project):
    need_sandbox()
    compiler = "<artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version>"
    more = f"<build><plugins><plugin>{compiler}</plugin></plugins></build>"
    modules = "<packaging>pom</packaging><modules><module>a b</module><module>b</module></modules>"
    project.write("pom.xml", pom("all", more=modules))
    project.write("a b/pom.xml", pom("a", JUNIT_4, more=more))
    jupiter = "org.junit.jupiter:junit-jupiter-api:5.14.5"
    project.write("b/pom.xml", pom("b", "shop:a:1", jupiter, more=more))
    jars(JUNIT_4)
    fetch(pom("both", JUNIT_4, jupiter, more=more), "test-compile")
    project.write(
        "a b/src/main/java/Age.java",
        """public class Age { public int years;
        public static boolean isOld(Age age) { return age.years > 9; } }""",
    )
    test = """public class AgeTest { @org.junit.%sTest public void one() {
        Age.isOld(new Age()); assert new java.io.File("src/%s").exists(); } }"""
    project.write("a b/src/test/java/AgeTest.java", test % ("", "main"))
    project.write("b/src/test/java/AgeTest.java", test % ("jupiter.api.", "test"))
    assert 'run "mvn test-compile" first' in project.refuses("explore")
    project.run(*MAVEN, "test-compile")
    rows = project.rows("explore")
    assert [(row["test"], row["paths"]) for row in rows] == [
        ("AgeTest:one", 2),
        ("AgeTest:one[#2]", 2),
    ]
    assert project.rows("explore", "-j", "1") == rows


def test_the_replay_stays_in_step_on_a_real_suite(project):
    own = "org.apache.commons:commons-csv:1.14.1"
    others = ("org.apache.commons:commons-lang3:3.20.0", "com.h2database:h2:2.2.224")
    build = Build(project, own, f"{own}:tests", JUNIT_6, MOCKITO, *others)
    main, tests = sorted((jar for jar in build.path.split(":") if "commons-csv" in jar), key=len)
    resources = project.folder / "src" / "test" / "resources"
    zipfile.ZipFile(tests).extractall(resources)
    # These would take most of the time.
    slow = [
        f"testRandom{name}"
        for name in ("Default", "Excel", "MySql", "PostgreSqlText", "Rfc4180", "Tdf")
    ]
    left_out = ["testParseBigFileRepeat", *slow]
    name = configuration(build, sut=[main], testPrograms=[str(resources)], excludeTest=left_out)
    rows = project.rows("explore", name, "--runs", "3", "--events", "20000", "--run-time", "60")
    assert len(rows) > 900
    assert [row for row in rows if row["paths"] == 0 or "replay" in row["stopped_by"]] == []
    assert sum(row["paths"] - 1 for row in rows) > 100
