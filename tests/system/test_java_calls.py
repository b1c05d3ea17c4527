"""`record --calls`: the own path of each test, its stubs, and what it asserts."""

import pytest

from facts import CRITERIA
from java import JUNIT_4, JUNIT_6, MOCKITO, Build, console, explore, junit4, short, words
from random_java import RandomJava

ASSERTJ = "org.assertj:assertj-core:3.27.6"
SUM_TEST = """package shop; import static org.junit.Assert.*;
import static org.assertj.core.api.Assertions.assertThat; public class SumTest {"""
CLIENT = """package shop;
import org.springframework.web.client.RestTemplate;
public class Client {
    public String fetch(RestTemplate rest, int id) {
        return rest.getForObject("/pets/" + id, String.class); }
    public int twice(int number) { return half(4 * number); }
    public int half(int number) { return number / 2; }
}"""
MOCK_TEST = """package shop;
import static org.mockito.Mockito.*;
import org.springframework.web.client.RestTemplate;
public class ClientTest {
    RestTemplate rest = mock(RestTemplate.class);
    @org.junit.Test public void stubs() {
        when(rest.getForObject("/pets/1", String.class)).thenReturn("cat");
        doNothing().when(rest).delete("/stubbed");
        new Client().fetch(rest, 2);
        verify(rest, never()).delete("/verified");
    }
    @org.junit.Test public void spies() {
        Client client = spy(new Client());
        when(client.half(8)).thenReturn(1);
        org.junit.Assert.assertEquals(1, client.twice(2));
    }
}"""


def marks(project, kind):
    goal = f"mark(T, P, N, {kind}, _), invokes(T, P, N, _, _, _, _, Callee, _)"
    return [row["Callee"].split(":")[1] for row in project.rows("query", goal)]


@pytest.mark.parametrize(
    ("mockito", "jdk"), [("org.mockito:mockito-core:1.10.19", "8"), (MOCKITO, "default")]
)
def test_stubbing_and_verifying_are_told_from_real_calls(project, mockito, jdk):
    build = Build(project, JUNIT_4, mockito, "org.springframework:spring-web:5.3.39", jdk=jdk)
    build.compile("main", {"Client.java": CLIENT}).compile("test", {"ClientTest.java": MOCK_TEST})
    build.record(*junit4("shop.ClientTest"))
    plain = project.export()
    build.record(*junit4("shop.ClientTest"), options=["--calls"])
    assert [line for line in project.export().splitlines() if "\tseconds" not in line] == [
        line for line in plain.splitlines() if "\tseconds" not in line
    ]

    for _ in ("as recorded", "as explored"):
        assert marks(project, "stubbing") == ["getForObject", "delete"]
        assert marks(project, "verifying") == ["delete"]
        goal = "endpoint(_, _, _, URI)"
        assert project.rows("query", goal) == [{"URI": "/pets/2"}]
        assert len(project.rows("query", goal, "--stubbed-requests")) == 4
        goal = "invokes(_, _, _, 'shop/Client:twice:(I)I', _, _, _, Callee, Parameters)"
        assert project.rows("query", goal) == [
            {"Callee": "shop/Client:half:(I)I", "Parameters": "[8]"}
        ]
        explore(build)


def test_what_a_test_asserts_beyond_its_keeper_is_counted(project):
    total = """Order order = new Order(); order.setTotal(3); order.note = "x";
        order.equals(order); int total = order.getTotal();"""
    checks = {
        "a": "assertEquals(3, total);",
        "b": "assertEquals(3, total);",
        "c": """assertEquals(3, total); assertThat(total).isPositive().isLessThan(9);
            assertSame("x", order.note);""",
    }
    tests = "".join(
        f"@org.junit.Test public void {name}() {{ {total} {check} }}"
        for name, check in checks.items()
    )
    build = Build(project, JUNIT_4, ASSERTJ).compile("main", "paths")
    build.compile("test", {"SumTest.java": f"{SUM_TEST} {tests} }}"})

    def own_assertions():
        rows = project.rows("redundant", "--no-verify", "--keep", "*:a")
        return short({row["test"]: row["own_assertions"] for row in rows})

    build.record(*junit4("shop.SumTest"))
    assert own_assertions() == {"SumTest:b": None, "SumTest:c": None}
    build.record(*junit4("shop.SumTest"), options=["--calls"])
    assert own_assertions() == {"SumTest:b": 0, "SumTest:c": 2}
    shown = project.testkin("compare", "--no-verify", "shop.SumTest:a", "shop.SumTest:c").stdout
    assert (
        "Only B asserts\n  assertThat(getTotal()).isPositive().isLessThan(9)\n"
        '  assertSame("x", note: "x")\n\n'
    ) in shown
    assert "Only A" not in shown
    rows = project.rows("compare", "--no-verify", "shop.SumTest:a", "shop.SumTest:c")
    assert [row["kind"] for row in rows].count("own-assertion") == 2


def test_different_checks_read_differently_and_a_test_without_any_goes_first(project):
    checks = [
        "",
        'assertThat("ab").contains("a");',
        'assertThat("ab").contains("b");',
        "assertEquals(0, order.total);",
        "assertEquals(0, order.parts.length - 1);",
        "assertTrue(order.total == 0);",
        "assertTrue(order.total < 5);",
        "assert order.total == 0;",
        "try { order.next.getTotal(); fail(); } catch (NullPointerException expected) { }",
        "assertThat(order).extracting(each -> each.total).isNotNull();",
        "assertThat(order).extracting(each -> each.state).isNotNull();",
        "org.assertj.core.api.BDDAssertions.then(order.total).isZero();",
        "assertNotEquals(SOME, order);",
        "assertNotEquals(OTHERS, order);",
        *(f'assertNotEquals("{"x" * 2000}{last}", order);' for last in "ab"),
    ]
    tests = "".join(
        f"@org.junit.Test public void check{number}() {{ Order order = new Order(); {check} }}\n"
        for number, check in enumerate(checks)
    )
    tests += "static final Object SOME = new int[] {1}, OTHERS = new int[] {2};"
    build = Build(project, JUNIT_4, ASSERTJ).compile("main", "paths")
    build.compile("test", {"SumTest.java": f"{SUM_TEST} {tests} }}"})
    build.record(*junit4("shop.SumTest"), options=["--calls"])
    rows = project.rows("query", "mark(Test, _, _, assertion, Text)")
    assert len(rows) == len({row["Test"] for row in rows}) == len({row["Text"] for row in rows})
    assert len(rows) == len(checks) - 1
    assert "shop.SumTest:check0" not in project.redundant().values()


def test_tracing_neither_questions_mocks_nor_keeps_objects_alive(project):
    text = """package shop; import static org.mockito.Mockito.*; import java.util.*;
    public class QuietTest {
        @org.junit.Test public void mocks() {
            Order order = new Order();
            order.due = mock(Date.class);
            List<String> spied = spy(new ArrayList<>());
            order.equals(mock(Thread.State.class));
            order.equals(Collections.synchronizedList(spied));
            verifyNoInteractions(order.due, spied);
        }
        @org.junit.Test public void litters() {
            for (int turn = 0; turn < 2000; turn++) new Order().equals(new byte[1000000]);
        }
    }"""
    build = Build(project, JUNIT_4, MOCKITO).compile("main", "paths")
    build.compile("test", {"QuietTest.java": text})
    build.record("-Xmx200m", *junit4("shop.QuietTest"), options=["--calls"])
    assert set(project.tests().values()) == {"passed"}
    rows, _ = explore(build, "--run-time", "60")
    assert {row["stopped_by"] for row in rows.values()} == {"none"}


def test_invocations_dynamic_tests_and_long_tests_get_their_own_calls(project):
    text = """package shop; import org.junit.jupiter.api.*; import java.util.stream.Stream;
    class FiveTest {
        @BeforeEach void prepare() { Way.at("set-up"); }
        @org.junit.jupiter.params.ParameterizedTest
        @org.junit.jupiter.params.provider.ValueSource(strings = {"a", "b"})
        void rows(String word) { Way.at(word); }
        @TestFactory Stream<DynamicTest> made() {
            return Stream.of(DynamicTest.dynamicTest("x", () -> Way.at("made"))); }
        @Test void lengthy() {
            for (int turn = 0; turn < 100000; turn++) Math.abs(turn); Way.at("unseen"); }
    }"""
    build = (
        Build(project, JUNIT_6).compile("main", "paths").compile("test", {"FiveTest.java": text})
    )
    done = build.record(*console("shop.FiveTest"), options=["--calls"])
    assert words(project) == {"rows[1]": ["a"], "rows[2]": ["b"], "made[1]": ["made"]}
    assert "only the first calls of these are stored: shop.FiveTest:lengthy" in done.stderr
    assert set(project.tests().values()) == {"passed"}


@pytest.mark.parametrize("seed", range(3))
def test_the_replay_of_a_random_program_makes_the_calls_that_it_counts(project, seed):
    program = RandomJava(seed).text.replace("turn < 200", "turn < 20").replace("[100000]", "[5000]")
    test = "public class MadeTest { @org.junit.Test public void all() { Made.main(null); } }"
    build = Build(project, JUNIT_4).compile(
        "main", {"Made.java": program}, "-Xlint:-fallthrough,-cast"
    )
    build.compile("test", {"MadeTest.java": test}).record(*junit4("MadeTest"), options=["--calls"])
    facts = project.testkin("export", "facts").stdout
    assert "cut_short" not in facts
    assert (
        facts.count("'Made:stir:()V', [])")
        == project.profiles()["MadeTest:all"].calls("Made.stir()V")
        > 20
    )


def test_the_tests_of_a_named_command_know_their_own_calls(project):
    tests = "".join(f"@org.junit.Test public void {name}() {{ Steps.one(); }}" for name in "ab")
    build = Build(project, JUNIT_4).compile("main", "app")
    build.compile("test", {"SomeTest.java": f"package shop; public class SomeTest {{ {tests} }}"})
    build.record(*junit4("shop.SomeTest"), options=["--calls", "--name=all"])
    for engine in ([], ["--rules=/dev/null"]):
        assert len(project.similar(CRITERIA[0], "--source=iseq", *engine)) == 2
