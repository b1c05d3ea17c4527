"""What a Java test's profile holds, and when it cannot be trusted."""

import shlex
import signal

import pytest

from java import JUNIT_4, JUNIT_6, Build, console, junit4, ran, short
from project import wait_until

RULES = """package shop;
public final class Rules {
    private int limit;
    public static boolean isAdult(int age) {
        return age >= 18;
    }
    public static boolean isLate(long millis) { return millis > 5000000000L; }
    public static boolean isCheap(double price) { return price < 9.5; }
    public static boolean isGuest(String name) { return name.equals("guest"); }
    public static int parse(String text) {
        return Integer.parseInt(text);
    }
    public int flow(boolean sets, boolean reads) {
        int bonus = 0;
        if (sets) {
            bonus = 5;
            limit = 9;
        }
        if (reads)
            return bonus +
                limit;
        return 0;
    }
    public static boolean isEmpty(String text) { return text.isEmpty(); }
    public static String setting(String key) { return System.getProperty(key); }
    public static int add(String left, String right) {
        int sum = Integer.parseInt(left);
        return sum + Integer.parseInt(right);
    }
    public static void repeat(Runnable step) { for (int turn = 0; turn < 500; turn++) step.run(); }
}"""
TABLES = """package shop;
public final class Tables {
    public static final int SIZE = measure();
    static int measure() { Steps.turn(); return 3; }
    public static class Broken { public static final int SIZE = measure() / (measure() - 3); }
    public static class Slow {
        public static volatile Thread waiter;
        public static final int SIZE = Tables.meanwhile();
    }
    public static Thread other;
    static int meanwhile() {
        other.start();
        while (other.isAlive()) Thread.yield();
        return 1;
    }
}"""


def suite(project, tests, annotation="@org.junit.Test", jar=JUNIT_4, more=""):
    """SomeTest has a test for each name and body; a name may end in its annotation's options."""
    lines = []
    for head, body in tests.items():
        name, _, options = head.partition(" ")
        lines.append(f"{annotation}{options} public void {name}() throws Exception {{ {body} }}")
    text = f"""package shop;
    @org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
    public class SomeTest {{ {" ".join(lines)} {more} }}"""
    build = Build(project, jar).compile("main", "app")
    build.compile("main", {"shop/Rules.java": RULES, "shop/Tables.java": TABLES})
    return build.compile("test", {"shop/SomeTest.java": text})


def record(project, tests, status=0, options=(), more=""):
    build = suite(project, tests, more=more)
    return build.record(*junit4("shop.SomeTest"), status=status, options=options)


def by_method(by_test):
    return {name.split(":")[-1]: value for name, value in by_test.items()}


def partial(project):
    return {name: note for name, note in by_method(project.tests("note")).items() if note}


def test_compared_values_tell_apart_tests_of_equal_coverage(project):
    pairs = {
        "isAdult": ("18", "40"),
        "isLate": ("5000000001L", "6000000000L"),
        "isCheap": ("1.5", "2.5"),
        "isGuest": ('"ann"', '"bob"'),
    }
    tests = {
        f"{method}{index}": f"Rules.{method}({values[index % 2]});"
        for method, values in pairs.items()
        for index in range(3)
    }
    record(project, tests)
    kinds = {name: profile.kinds for name, profile in by_method(project.profiles()).items()}
    for method in pairs:
        first, other, same = (kinds[f"{method}{index}"] for index in range(3))
        assert first["arc"] == other["arc"]
        telling = "near" if method in ("isAdult", "isLate") else "value"
        assert first[telling] == same[telling] != other[telling]
    rows = project.rows("compare", "shop.SomeTest:isAdult0", "shop.SomeTest:isAdult1")
    places = {(row["function"], row["file"], row["line"]) for row in rows if row["kind"] == "near"}
    assert places == {("Rules.isAdult", "src/main/java/shop/Rules.java", 5)}


def test_def_use_pairs_of_locals_and_fields(project):
    calls = {"both": "true, true", "reads": "false, true", "sets": "true, false"}
    record(project, {name: f"new Rules().flow({flags});" for name, flags in calls.items()})
    of_bonus_and_limit = {
        name: {pair for pair in project.pairs(f"shop.SomeTest:{name}") if pair[1] in (20, 21)}
        for name in calls
    }
    assert {definition for definition, _ in of_bonus_and_limit["both"]} == {16, 17}
    assert {definition for definition, _ in of_bonus_and_limit["reads"]} == {14}
    assert of_bonus_and_limit["sets"] == set()


def test_slices_tell_the_order_of_work(project):
    one, two = "Rules.repeat(Steps::one);", "Rules.repeat(Steps::two);"
    record(project, {"forward": one + two, "backward": two + one})
    slices = by_method(project.profiles())["forward"].slices
    assert 16 <= len(slices) <= 32
    assert ".one(" in "".join(slices[0])
    assert ".one(" not in "".join(slices[-1])


def test_light_recording_has_only_counts(project):
    record(project, {"adult": "Rules.isAdult(18);"}, options=["--light"])
    (profile,) = project.profiles().values()
    assert {kind for kind, items in profile.kinds.items() if items} >= {"block", "arc"}
    assert not profile.slices
    assert not profile.kinds.get("near")


def test_returning_and_throwing_do_not_cover_each_other(project):
    throws = "throwing (expected = NumberFormatException.class)"
    record(project, {"one": 'Rules.parse("1");', throws: 'Rules.parse("x");'})
    assert project.redundant() == {}
    shown = project.testkin(
        "compare", "--all", "shop.SomeTest:throwing", "shop.SomeTest:one"
    ).stdout
    assert "is left by an exception" in shown
    assert "returns" in shown


def test_results_that_only_a_test_branches_on_tell_tests_apart(project):
    calls = {"yes": 'isEmpty("")', "no": 'isEmpty("x")'}
    calls |= {"some": 'setting("user.dir")', "none": 'setting("x")'}
    record(project, {name: f"Rules.{call};" for name, call in calls.items()})
    assert project.redundant() == {}
    for first, second, detail in [("yes", "no", "true"), ("none", "some", "null")]:
        rows = project.rows("compare", f"shop.SomeTest:{first}", f"shop.SomeTest:{second}")
        own = [row for row in rows if row["test"] == f"shop.SomeTest:{first}"]
        assert [row["detail"] for row in own if row["kind"] == "arc"] == [f"returns {detail}"]


def test_compiled_code_counts_as_interpreted_code_does(project):
    hot = "for (int turn = 0; turn < 3000000; turn++) Rules.isAdult(turn % 40);"
    once = "Rules.isAdult(18);"
    build = suite(project, {"a": once, "b": hot, "c": once, "d": hot})
    build.record("-Xbatch", *junit4("shop.SomeTest"))
    profiles = by_method(project.profiles())
    for kind in ("block", "arc", "near", "value"):
        assert profiles["a"].kinds[kind] == profiles["c"].kinds[kind]
        assert profiles["b"].kinds[kind] == profiles["d"].kinds[kind]
    assert max(profiles["d"].kinds["block"].values()) == 3000000


def test_lines_that_an_exception_passed_over_did_not_run(project):
    throws = "(expected = NumberFormatException.class)"
    calls = {f"early {throws}": 'Rules.add("x", "1");', f"late {throws}": 'Rules.add("1", "x");'}
    record(project, calls)
    assert project.redundant() == {}


def test_static_initialisers_are_charged_to_no_test(project):
    broken = "try { int size = Tables.Broken.SIZE; } catch (ExceptionInInitializerError error) {}"
    tests = {
        "a": "Steps.one(); int size = Tables.SIZE; Steps.turn();",
        "b": "Steps.one(); int size = Tables.SIZE; Steps.turn();",
        "c": f"{broken} Steps.two();",
        "d": "Tables.other = new Thread(Steps::two); int size = Tables.Slow.SIZE;",
    }
    record(project, tests)
    work = {"a": {"one", "turn"}, "b": {"one", "turn"}, "c": {"two"}, "d": {"two"}}
    assert by_method(ran(project)) == work
    profiles = by_method(project.profiles())
    assert profiles["a"].kinds["block"] == profiles["b"].kinds["block"]
    assert partial(project) == {}


def test_shared_set_up_hides_no_arc_of_a_test(project):
    more = """@org.junit.BeforeClass
    public static void all() { for (int age = 0; age < 99; age++) Rules.isAdult(age); }"""
    tests = {"adult": "Rules.isAdult(40);", "child": "Rules.isAdult(4);", "idle": ""}
    record(project, tests, more=more)
    assert project.redundant() == {}
    assert by_method(project.tests("blocks"))["idle"] == 0


def test_a_thread_that_outruns_its_timeout_spoils_the_tests_beside_it(project):
    wait = "Thread.sleep(300); Steps.isReleased = true; Thread.sleep(300);"
    tests = {"a (timeout = 300)": "Steps.spin();", "b": wait, "c": "Steps.one();"}
    record(project, tests, status=1)
    assert by_method(project.tests()) == {"a": "timeout", "b": "passed", "c": "passed"}
    assert partial(project).keys() == {"a", "b"}
    assert "timed-out test left running" in partial(project)["b"]


def test_tests_that_overlap_are_never_redundant(project):
    meet = "Steps.one(); barrier.await();"
    barrier = "java.util.concurrent.CyclicBarrier"
    more = f"static {barrier} barrier = new {barrier}(2);"
    build = suite(project, {"a": meet, "b": meet}, "@org.junit.jupiter.api.Test", JUNIT_6, more)
    settings = {"enabled": "true", "mode.default": "concurrent", "config.strategy": "fixed"}
    settings["config.fixed.parallelism"] = "3"
    flags = [f"-Djunit.jupiter.execution.parallel.{key}={value}" for key, value in settings.items()]
    build.record(*flags, *console("shop.SomeTest"))
    assert partial(project) == dict.fromkeys(
        "ab", "it ran at the same time as another test of its JVM"
    )
    assert project.redundant() == {}


def test_a_run_within_a_test_is_a_part_of_it(project):
    more = """public static class Inner {
        @org.junit.Test public void fails() { Steps.two(); org.junit.Assert.fail(); }
    }"""
    record(project, {"outer": "org.junit.runner.JUnitCore.runClasses(Inner.class);"}, more=more)
    assert short(project.tests()) == {"SomeTest:outer": "passed"}
    assert ran(project) == {"SomeTest:outer": {"two"}}


@pytest.mark.parametrize("death", ["System.exit(3);", "Runtime.getRuntime().halt(3);"])
def test_a_jvm_that_dies_keeps_the_finished_tests(project, death):
    record(project, {"a": "Steps.one();", "b": death, "c": "Steps.two();"}, status=1)
    assert by_method(project.tests()) == {"a": "passed", "b": "crashed"}
    assert by_method(ran(project))["a"] == {"one"}


def test_an_interrupt_keeps_the_finished_tests(project):
    hang = 'new java.io.File("waiting").createNewFile(); Thread.sleep(100000);'
    build = suite(project, {"a": "Steps.one();", "b": hang})
    recorder = project.start("record", "--", *build.java(*junit4("shop.SomeTest")))
    wait_until((project.folder / "waiting").exists)
    recorder.send_signal(signal.SIGINT)
    recorder.communicate()
    assert by_method(project.tests()) == {"a": "passed"}


def test_a_stack_overflow_within_probes_loses_nothing(project):
    deep = "try { dive(); } catch (StackOverflowError error) { Steps.two(); }"
    more = "void dive() { Rules.isAdult(3); dive(); }"
    record(project, {"a": deep, "b": "Rules.isAdult(3);"}, more=more)
    assert by_method(ran(project)) == {"a": {"isAdult", "two"}, "b": {"isAdult"}}


def test_a_child_jvm_works_for_the_test_that_it_lives_in(project):
    more = """static Process server;
    public static void main(String[] words) throws Exception {
        Steps.two();
        System.out.println();
        System.in.read();
    }
    static Process start() throws Exception {
        String path = System.getProperty("java.class.path");
        Process child = new ProcessBuilder("java", "-cp", path, "shop.SomeTest").start();
        child.getInputStream().read();
        return child;
    }
    static void stop(Process child) throws Exception {
        Thread.sleep(50);
        child.getOutputStream().close();
        child.waitFor();
    }"""
    tests = {
        "a": "Steps.one(); stop(start());",
        "b": "Steps.one();",
        "c": "start().destroyForcibly().waitFor();",
        "d": "server = start();",
        "e": "stop(server);",
        "f": 'Steps.one(); Runtime.getRuntime().exec(new String[] {"true"}, new String[0]);',
        "g": 'Steps.one(); new ProcessBuilder("env", "-i", "true").start();',
    }
    record(project, tests, more=more)
    assert by_method(ran(project))["a"] == {"one", "two"}
    assert by_method(ran(project))["b"] == {"one"}
    assert partial(project).keys() == set("cdefg")


def test_tests_beside_a_server_that_is_killed_are_partial(project):
    more = """public static void main(String[] words) throws Exception {
        Steps.two();
        new java.io.File("ready").createNewFile();
        Thread.sleep(100000);
    }"""
    build = suite(project, {"a": "Steps.one(); Thread.sleep(200);"}, more=more)
    server, tests = (shlex.join(build.java(*words, "shop.SomeTest")) for words in ([], junit4()))
    script = f"{server} & until [ -e ready ]; do sleep 0.1; done; {tests}; kill -9 $!"
    project.testkin("record", "--", "sh", "-c", script)
    assert "another JVM ran the application" in partial(project)["a"]


def test_a_message_about_a_timeout_is_no_timeout(project):
    record(project, {"a": 'Steps.one(); org.junit.Assert.fail("timed out after 5");'}, status=1)
    assert by_method(project.tests()) == {"a": "failed"}


def test_a_set_up_beside_a_test_spoils_both(project):
    text = """import org.testng.annotations.*;
    public class Pair {
        static java.util.concurrent.Phaser turns = new java.util.concurrent.Phaser(2);
        static void meet() { turns.arriveAndAwaitAdvance(); }
        @BeforeMethod public void before(java.lang.reflect.Method test) {
            if (test.getName().equals("a")) { meet(); shop.Steps.before(); meet(); meet(); }
        }
        @AfterMethod public void after(java.lang.reflect.Method test) {
            if (test.getName().equals("b")) meet();
        }
        @Test public void a() { shop.Steps.one(); }
        @Test public void b() { meet(); meet(); }
    }"""
    build = Build(project, "org.testng:testng:7.12.0").compile("main", "app")
    build.compile("test", {"Pair.java": text})
    build.record("org.testng.TestNG", "-parallel", "methods", "-testclass", "Pair")
    assert partial(project).keys() == {"a", "b"}


def test_globs_choose_the_classes(project):
    build = suite(project, {"both": "Steps.one(); Rules.isAdult(3);"})
    for options, expected in [
        (["--exclude", "*.Rules"], {"one"}),
        (["--include", "shop.R*"], {"isAdult"}),
        (["--include", "s*p"], {"one", "isAdult"}),
    ]:
        done = build.record(*junit4("shop.SomeTest"), options=options)
        assert ran(project) == {"SomeTest:both": expected}
        assert "match no code" not in done.stderr
    command = build.java(*junit4("shop.SomeTest"))
    done = project.testkin("record", "--include", "shpo", "--", *command, status=2)
    assert "no class that --include matches" in done.stderr


def test_test_classes_are_told_from_others_in_one_folder(project):
    project.write("TTest.java", "class Mean { static int of(int n) { return n; } }")
    project.write(
        "Checks.java",
        """public class Checks { @org.junit.Test public void größe() {
            new Runnable() { public void run() { Mean.of(1); } }.run();
        } }""",
    )
    path = Build(project, JUNIT_4).path + ":."
    project.environment["LC_ALL"] = "C.UTF-8"
    project.run("javac", "-cp", path, "TTest.java", "Checks.java")
    done = project.testkin("record", "--", "java", "-cp", path, *junit4("Checks"))
    assert ran(project) == {"Checks:größe": {"of"}}
    assert "use of a test framework: Checks, Checks$1" in done.stderr


def test_an_application_class_may_be_named_like_a_test(project):
    text = "package shop; public class TTest { public static void student() {} }"
    build = Build(project, JUNIT_4).compile("main", {"shop/TTest.java": text})
    text = "public class Checks { @org.junit.Test public void a() { shop.TTest.student(); } }"
    build.compile("test", {"Checks.java": text}).record(*junit4("Checks"))
    assert ran(project) == {"Checks:a": {"student"}}


def test_a_methods_version_follows_what_it_joins_and_refers_to(project):
    def version(body, before=""):
        text = f"""package shop; public class Main {{ {before}
            static Object 𠮷(int number) {{ {body} }}
            public static void main(String[] words) {{ 𠮷(1); }} }}"""
        Build(project).compile("main", {"Main.java": text}).record("shop.Main")
        (name,) = project.tests()
        return {block.split(":b")[0] for block in project.blocks(name) if ".𠮷(" in block}

    assert version('return "a" + number;') != version('return "b" + number;')
    assert version("return (Runnable) Thread::yield;") != version("return (Runnable) System::gc;")
    lambda_, earlier = "return (Runnable) () -> {};", "static Runnable z = () -> {};"
    assert version(lambda_) == version(lambda_, earlier)
