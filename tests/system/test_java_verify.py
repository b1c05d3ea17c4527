"""Java's verdicts are checked on mutants, and no mutant harms anything or reaches the next."""

import shutil

import pytest

from java import CONSOLE, JUNIT_4, JUNIT_6, MOCKITO, Build, console, junit4
from project import Project

SHOP = """package shop; public class Shop {
    public static final Shop SMALL = new Shop(), LARGE = new Shop();
    public enum Size { FEW, MANY }
    public static int price(int count) {
        if (count > 9) count--;
        return count * 2;
    }
    public static String label(String text) { return "#" + text.trim(); }
    public static String name(Size size) { return String.valueOf(size); }
    public int one() { return 1; }
    public static class Outlet extends Shop { }
}"""
TESTS = """package shop; import static org.junit.Assert.*; import org.junit.Test;
public class ShopTest {
    @Test public void weak() { assertTrue(Shop.price(3) > 0); }
    @Test public void exact() { assertEquals(8, Shop.price(4)); }
    @Test public void exactAgain() { assertEquals(8, Shop.price(4)); }
    @Test public void idle() { Shop.price(5); }
    @Test public void negative() { assertTrue(Shop.price(-4) < 0); }
    @Test public void many() { assertEquals(38, Shop.price(20)); }
    /** See issue 7. */
    @Test
    public void history() {
        assertEquals(58, // Two for each.
                     Shop.price(30));
    }
    @Test public void plain() { assertEquals("#ab", Shop.label("ab")); }
    @Test public void padded() { assertEquals("#ab", Shop.label(" ab")); }
    @Test public void small() { assertEquals(1, Shop.SMALL.one()); }
    @Test public void large() { assertEquals(1, Shop.LARGE.one()); }
    @Test public void outlet() { new Shop().one(); assertEquals(1, new Shop.Outlet().one()); }
    @Test public void outlets() { new Shop.Outlet(); assertEquals(1, new Shop() { }.one()); }
    @Test public void few() { assertNotNull(Shop.name(Shop.Size.values()[0])); }
    @Test public void more() { assertNotNull(Shop.name(Shop.Size.values()[1])); }
}"""
KEPT = [f"--keep=*:{name}" for name in ("exact", "many", "plain", "small", "outlets", "few")]


def record(project, application, tests, *coordinates, runner=None, jdk="default"):
    build = Build(project, *(coordinates or [JUNIT_4]), jdk=jdk)
    build.compile("main", {"shop/Shop.java": application}, "-g")
    build.compile("test", {"shop/ShopTest.java": tests})
    build.record(*(runner or junit4("shop.ShopTest")))
    return build


def record_bodies(project, members, bodies, *coordinates):
    """An application of these members, and a test of each body."""
    tests = "".join(
        f"@org.junit.Test public void {name}() throws Exception {{ {body} }}\n"
        for name, body in bodies.items()
    )
    imports = "package shop; import java.util.*; import java.nio.file.*;"
    return record(
        project,
        f"{imports} public class Shop {{ {members} }}",
        f"{imports} import static org.junit.Assert.*; public class ShopTest {{ {tests} }}",
        *coordinates,
    )


def verdicts(project, *options):
    return {row["test"].split(":")[1]: row for row in project.rows("verify", *options)}


def test_each_verdict_has_its_reason(project):
    record(project, SHOP, TESTS)
    found = verdicts(project, *KEPT)
    assert {name: row["verdict"] for name, row in found.items()} == {
        "weak": "subsumed",
        "exactAgain": "copy",
        "idle": "kills-nothing",
        "history": "regression",
        **dict.fromkeys(("negative", "padded", "large", "outlet", "more"), "refuted"),
    }
    reasons = {name: row["reason"] for name, row in found.items()}
    assert "only it meets int (negative, 2 to 255) as " in reasons["negative"]
    assert reasons["padded"].endswith("shop/Shop.java:8: `trim()` becomes its receiver")
    assert reasons["large"].startswith("only it meets the constant `LARGE` in Shop")
    assert reasons["outlet"].startswith("only it meets shop.Shop.Outlet as `this` in Shop.one")
    assert reasons["more"].startswith("only it meets shop.Shop.Size.MANY as `size` in Shop.name")
    assert set(project.redundant(*KEPT)) == {"shop.ShopTest:weak", "shop.ShopTest:exactAgain"}


def test_a_test_has_its_place_and_reads_as_it_was_written(project):
    record(project, SHOP, TESTS)
    query = "SELECT file, first_line, last_line FROM definition JOIN test ON test.id = test"
    assert project.sql(f"{query} WHERE name LIKE '%history'") == [
        ("src/test/java/shop/ShopTest.java", 10, 14)
    ]
    shown = project.testkin(
        "compare", "--all", "shop.ShopTest:history", "shop.ShopTest:outlet"
    ).stdout
    assert "asserts\n  assertEquals(58, Shop.price(30))\n" in shown
    assert " in new Shop.Outlet: " in shown
    assert "<init>" not in shown
    assert "`>` is never true" in shown


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("    ", "\t").replace("Two", "Zwölf").encode("latin-1"),
    ],
)
def test_a_source_file_reads_alike_however_it_was_saved(project, save):
    def known():
        build.record(*junit4("shop.ShopTest"))
        marks = project.rows("query", "mark(Test, _, _, assertion, Text)")
        return (
            marks,
            project.sql("SELECT file, first_line, last_line, text_hash, function FROM definition"),
            project.sql("SELECT regression FROM recipe"),
        )

    build = record(project, SHOP, TESTS)
    clean = known()
    assert len(clean[0]) == TESTS.count("{ assert") + TESTS.count(" assertEquals(1, new") + 1
    project.store.unlink()
    project.write("src/test/java/shop/ShopTest.java", save(TESTS))
    assert known() == clean


def test_each_form_of_assertion_is_read_and_calls_outlast_a_plain_recording(project):
    checks = [
        'assert Shop.price(1) > 0 : "dear"',
        "assertThat(Shop.price(1)).isPositive().isLessThan(9)",
        "fail()",
    ]
    tests = f"""package shop; import static org.assertj.core.api.Assertions.*;
    public class ShopTest {{ @org.junit.Test(expected = Error.class) public void all() {{
        {checks[0]}; {checks[1].replace(").", ") /* and */ .")};
        org.junit.Assert.{checks[2]}; }} }}"""
    build = record(project, SHOP, tests, JUNIT_4, "org.assertj:assertj-core:3.27.6")
    rows = project.rows("query", "mark(_, _, _, assertion, Text)")
    assert [row["Text"] for row in rows] == ["expected = Error.class", *checks]
    build.record(*junit4("shop.ShopTest"), options=["--calls"])
    facts = project.testkin("export", "facts").stdout
    assert "invokes(" in facts
    project.load_facts(
        "invokes('a.B:c', [], 1, 'a/B:c:()V', 0, 0, true, 'a/B:<init>:([[JLa/B$C;)V', [])."
    )
    shown = project.testkin("compare", "--all", "--no-verify", "shop.ShopTest:all", "a.B:c").stdout
    assert "Shop.price(int): is called" in shown
    assert "new B(long[][], B.C): is called" in shown
    facts = project.testkin("export", "facts").stdout
    build.record(*junit4("shop.ShopTest"))
    assert project.testkin("export", "facts").stdout == facts


PRICE = "package shop; public class Shop { public static int of(int count) { return count * 2; } }"
CHECK = "if (Shop.of(count) != 2 * count) throw new AssertionError();"
FRAMEWORKS = {
    "junit3": (
        f"""public class ShopTest extends junit.framework.TestCase {{
        void check(int count) {{ {CHECK} }}
        public void testFirst() {{ check(3); }} public void testSecond() {{ check(4); }} }}""",
        ["junit.textui.TestRunner", "shop.ShopTest"],
    ),
    "junit4": (
        f"""import org.junit.runners.Parameterized;
        @org.junit.runner.RunWith(Parameterized.class) public class ShopTest {{
        @Parameterized.Parameter public int count;
        @Parameterized.Parameters
        public static Object[] counts() {{ return new Object[] {{3, 4}}; }}
        @org.junit.Test public void each() {{ {CHECK} }} }}""",
        junit4("shop.ShopTest"),
    ),
    "jupiter": (
        f"""import org.junit.jupiter.api.*; import org.junit.jupiter.params.*;
        class ShopTest {{ static void check(int count) {{ {CHECK} }}
        @ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {{3, 4}})
        void each(int count) {{ check(count); }}
        @Test void each() {{ check(5); }}
        @TestFactory DynamicTest[] made() {{ return new DynamicTest[] {{
            DynamicTest.dynamicTest("a", () -> check(6)),
            DynamicTest.dynamicTest("b", () -> check(7)) }}; }}
        @Nested class Inner {{ @RepeatedTest(2) void within() {{ check(8); }} }} }}""",
        console("shop.ShopTest"),
    ),
    "testng": (
        f"""import org.testng.annotations.*; public class ShopTest {{
        @DataProvider public Object[][] counts() {{ return new Object[][] {{{{3}}, {{4}}}}; }}
        @Test(dataProvider = "counts") public void each(int count) {{ {CHECK} }}
        @Test(invocationCount = 2) public void twice() {{ each(5); }} }}""",
        ["org.testng.TestNG", "-testclass", "shop.ShopTest"],
    ),
}


@pytest.mark.parametrize(
    ("framework", "jar", "jdk"),
    [
        ("junit3", "junit:junit:3.8.2", "default"),
        ("junit4", "junit:junit:4.12", "8"),
        ("jupiter", f"{CONSOLE}:1.14.5", "8"),
        ("jupiter", JUNIT_6, "25"),
        ("testng", "org.testng:testng:6.14.3", "8"),
        ("testng", "org.testng:testng:7.12.0", "default"),
    ],
)
def test_each_framework_runs_each_of_its_tests_alone(project, framework, jar, jdk):
    tests, runner = FRAMEWORKS[framework]
    record(project, PRICE, f"package shop; {tests}", jar, runner=runner, jdk=jdk)
    names = set(project.tests())
    assert len(names) > 1
    assert len(project.sql("SELECT * FROM definition WHERE first_line > 0")) == len(names)
    assert {row["verdict"] for row in project.rows("verify")} == {"subsumed"}
    project.testkin("verify", "--all")
    assert {row["killed_by"] for row in project.rows("mutants")} == {len(names)}


def test_each_way_that_a_run_ends_has_its_status(project):
    members = """
        static int rows() { return 1; }
        static int sum(int[] items) {
            int sum = 0;
            for (int index = 0; index < 3;) {
                sum += items[index];
                index++;
            }
            System.out.println("sum" + sum);
            if (sum < 0) System.exit(0);
            return Math.max(sum, 5);
        }"""
    tests = """package shop; public class ShopTest {
        @org.junit.BeforeClass public static void first() { assert Shop.rows() == 1; }
        @org.junit.Test public void sums() { assert Shop.sum(new int[] {1, 2, 3}) == 6; } }"""
    application = f"package shop; public class Shop {{ {members} }}"
    record(project, application, tests, runner=["-ea", *junit4("shop.ShopTest")])
    found = project.statuses()
    assert found[2, "1 becomes 0"] == "failed a set-up"
    assert found[5, "`<` becomes `<=`"] == "killed by a crash"
    assert found[6, "`+` becomes `-`"] == "killed by a crash"
    assert found[7, "the assignment to `index` is left out"] == "killed by a bound"
    assert found[9, "`println()` is left out"] == "changed the output"
    assert found[11, "5 becomes 6"] == "survived"
    assert found[11, "the result becomes 0"] == "killed by a check"


# Each `spoil` is harmless unless its condition is mutated, and then only to later runs.
SPOILERS = {
    "field": ("static int count;", "count++;", "count == 0"),
    "object": (
        "static final List<Object> all = new ArrayList<>();",
        "all.add(all);",
        "all.isEmpty()",
    ),
    "property": ("", 'System.setProperty("a", "b");', 'System.getProperty("a") == null'),
    "locale": ("", "Locale.setDefault(Locale.KOREA);", "Locale.getDefault() != Locale.KOREA"),
    "file": ("", 'Files.createFile(Paths.get("litter"));', '!Files.exists(Paths.get("litter"))'),
    "loss": ("", 'Files.delete(Paths.get("precious"));', 'Files.exists(Paths.get("precious"))'),
    "library": (
        "",
        'java.security.Security.setProperty("a", "b");',
        'java.security.Security.getProperty("a") == null',
    ),
    "thread": (
        "",
        'new Timer("stray");',
        "Thread.getAllStackTraces().keySet().stream()"
        '.noneMatch(own -> own.getName().equals("stray"))',
    ),
}


def test_a_mutant_harms_nothing_and_leaves_nothing_for_the_next(project):
    members = "".join(
        f"{field} static void {name}(boolean isAsked) throws Exception {{ if (isAsked) {spoil} }}\n"
        for name, (field, spoil, _) in SPOILERS.items()
    )
    checks = " && ".join(f"({check})" for _, _, check in SPOILERS.values())
    checks = checks.replace("count", "Shop.count").replace("all.", "Shop.all.")
    calls = "".join(f"Shop.{name}(false);" for name in SPOILERS)
    project.write("precious", "")
    record_bodies(project, members, {"spoils": f"assertTrue({checks}); {calls}"})
    found = project.statuses()
    assert sum(mutant == "`isAsked` is always true" for _, mutant in found) == len(SPOILERS)
    assert set(found.values()) == {"survived", "not reached"}
    assert (project.folder / "precious").exists()
    assert not (project.folder / "litter").exists()


def test_no_cache_hides_a_mutant_and_what_an_initialiser_does_stays(project):
    members = """
        static Shop only;
        static final Map<String, Integer> known = new HashMap<>();
        static class Late { static { known.put("late", 1); } static void load() { } }
        int size = 41;
        static Shop get() { if (only == null) only = new Shop(); return only; }"""
    body = 'Shop.Late.load(); assertEquals(42, Shop.get().size + Shop.known.get("late"));'
    record_bodies(project, members, {"caches": body})
    assert project.statuses()[5, "41 becomes 42"] == "killed by a check"


def test_a_test_meets_the_mutants_of_a_cache_that_another_filled(project):
    def reasons(members):
        record_bodies(project, members, bodies)
        rows = verdicts(project, "--keep=*:b")
        assert rows == verdicts(project, "--keep=*:b", "--budget=0.001s")
        return {name: row["reason"] or row["verdict"] for name, row in rows.items()}

    members = """static int[] table; static void fill() { table = new int[] {0, 0, 20, 30}; }
        static void load() { if (table == null) fill(); }
        static int get(int index) { load(); return table[index]; }"""
    bodies = {
        "a": "Shop.load();",
        "b": "assertEquals(20, Shop.get(2));",
        "c": "assertTrue(Shop.get(3) > 0 && Shop.get(3) % 2 == 0);",
        "d": "assertTrue(Shop.get(2) > 9);",
    }
    assert reasons(members) == {
        "c": "only it kills src/main/java/shop/Shop.java:1: 30 becomes 31",
        "d": "subsumed",
    }
    assert reasons(members.replace("30}", "40}"))["c"].endswith(":1: 40 becomes 41")


def test_a_test_that_cannot_be_trusted_alone_is_kept(project):
    members = """static boolean isReady; static int work() { return 1; }
        static int pick(long number) { return number % 2 == 0 ? work() : work(); }
        public static void main(String[] words) { work(); }"""
    count = (
        'java.security.Security.setProperty("n", "x" + java.security.Security.getProperty("n"));'
    )
    length = 'java.security.Security.getProperty("n").length()'
    child = """new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-cp",
        "target/classes", "shop.Shop").start().waitFor(); Thread.sleep(50); Shop.work();"""
    bodies = {
        "a": "Shop.isReady = true; assertEquals(1, Shop.work());",
        "b": "assertTrue(Shop.isReady); assertEquals(1, Shop.work());",
        "c": f"{count} assertEquals(1, Shop.pick({length}));",
        "d": 'assertNull(java.security.Security.getProperty("d")); Shop.work();'
        'java.security.Security.setProperty("d", "");',
        "e": child,
    }
    record_bodies(project, members, bodies)
    project.testkin("verify", "--all")
    query = "SELECT name, problem FROM result JOIN test ON test.id = test WHERE problem NOT NULL"
    problems = {name.split(":")[1]: problem.split(" (")[0] for name, problem in project.sql(query)}
    assert problems == {
        "b": "alone and confined, it does not pass without any mutant",
        "c": "it takes other branches from run to run",
        "d": "when it runs again, it does not pass without any mutant",
        "e": "it runs the application in another JVM",
    }
    assert project.redundant() == {}


def test_the_mutants_that_are_passed_over_would_have_survived(project):
    """A test whose steps vary is run on all of them."""
    members = """static long mix(int kind, long size, String text, double part, List<String> all) {
        switch (kind) { case 1: size = -size; break; case 2: size <<= 2; break; default: }
        switch (text) { case "a": part *= 1.5; break; case "b": all.add(text); break; default: }
        int[] parts = {kind % 3, text.length() & 6};
        for (int each : parts) if (each <= kind || size > 7 && all != null) size += each;
        return kind == 0 ? 0 : size + (long)part + names(all).size(); }
        static List<String> names(List<String> all) {
            return all == null ? new ArrayList<>() : all; }"""
    body = """assertEquals(0, Shop.mix(0, 1, "c", 0, null));
        assertEquals(16, Shop.mix(2, 3, "a", 2, null) - 1);"""
    pause = "for (long left = System.nanoTime() / 1000 % 9973; left > 0; left--) { }"
    record_bodies(project, members, {"steady": body, "varied": pause + body})
    project.testkin("verify", "--all")
    rows = project.rows("mutants")
    assert {row["killed_by"] for row in rows} == {0, 2}
    assert {row["status"] for row in rows if not row["killed_by"]} == {"survived", "not reached"}
    assert len(rows) > 60


def test_mocks_are_made_anew_for_each_run(project):
    members = """int rate() { return 1; }
        static int price(Shop shop, int count) { return shop.rate() * count; }"""
    body = """Shop shop = org.mockito.Mockito.mock(Shop.class);
        org.mockito.Mockito.when(shop.rate()).thenReturn(3);
        assertEquals(3 * COUNT, Shop.price(shop, COUNT));
        org.mockito.Mockito.verify(shop).rate();"""
    bodies = {name: body.replace("COUNT", count) for name, count in (("a", "4"), ("b", "5"))}
    record_bodies(project, members, bodies, JUNIT_4, MOCKITO)
    (row,) = project.rows("verify")
    assert (row["verdict"], row["mutants_killed"]) == ("subsumed", 4)


def test_results_last_until_what_a_test_depends_on_is_edited(project):
    def with_results(application, tests):
        record(project, application, tests)
        rows = project.sql("SELECT DISTINCT name FROM result JOIN test ON test.id = test")
        project.testkin("verify", "--all")
        return {name.split(":")[1] for (name,) in rows}

    with_results(SHOP, TESTS)
    everything = with_results("\n" + SHOP, TESTS)
    assert len(everything) == TESTS.count("@Test")
    shop = SHOP.replace("trim()", "trim().trim()")
    assert everything - with_results(shop, TESTS) == {"plain", "padded"}
    shop = shop.replace("LARGE = new Shop()", "LARGE = new Outlet()")
    assert not with_results(shop, TESTS)
    assert not with_results(shop, TESTS.replace("> 0", ">= 1"))
    Build(project).compile("main", {"shop/Shop.java": SHOP})
    assert "programs have changed" in project.testkin("redundant").stderr


def test_a_copy_of_the_project_verifies_and_its_store_holds_no_secret(project, tmp_path_factory):
    project.environment["TOKEN_OF_CI"] = "first-secret"
    project.environment["HARMLESS"] = "second-secret"
    options = '-Ddb.password=third-secret -Da=x-$TOKEN_OF_CI -Db=$HARMLESS -Dhome="$PWD/src"'
    project.write("test.sh", f'exec java {options} -Durl=ftp://me:fourth-secret@host "$@"')
    body = 'assertTrue(Files.exists(Paths.get(System.getProperty("home", "."), "main"))); '
    body += "assertEquals(1, Shop.one());"
    build = Build(project, JUNIT_4).compile(
        "main", {"Shop.java": "class Shop { static int one() { return 1; } }"}
    )
    tests = "".join(f"@org.junit.Test public void {name}() {{ {body} }}" for name in "ab")
    imports = "import java.nio.file.*; import static org.junit.Assert.*;"
    build.compile("test", {"ShopTest.java": f"{imports} public class ShopTest {{ {tests} }}"})
    project.testkin("record", "--", "sh", "test.sh", "-cp", build.path, *junit4("ShopTest"))
    assert b"-secret" not in project.store.read_bytes()
    moved = Project(tmp_path_factory.mktemp("moved") / "a copy")
    shutil.move(project.folder, moved.folder)
    assert [row["verdict"] for row in moved.rows("verify")] == ["copy"]
