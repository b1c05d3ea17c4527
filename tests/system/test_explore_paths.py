"""Exploration finds every feasible path and no other, and each input goes where it was meant to."""

import os

import pytest

from java import CONSOLE, JUNIT_6, MOCKITO, Build, explore, words
from random_paths import RandomPaths

# For each method of Subject, the words of each path. Paths that differ otherwise may repeat them.
OF_PARAMETERS = {
    "int": {
        "nested": ["large", "product", "small"],
        "overflow": ["wraps", "least", "", "", ""],
        "division": ["minus three", "other", "zero"],
        "cases": ["low", "far", ""],
        "table": ["large", "small", "outside"],
        "stored": ["twenty", ""],
        "sized": ["", "seven", "other", "negative"],
        "boxes": ["equal", ""],
        "lambdas": ["", "captured", "other"],
        "closures": ["below", "above"],
        "filled": ["seven", "zero"],
        "exceptions": ["made", "refused", "refused finally"],
    },
    "long": {"longs": ["high", "ones", "", ""]},
    "byte": {"narrow": ["least", ""]},
    "double": {"reals": ["nan", "huge", "", ""]},
    "String": {
        "strings": ["missing", "framed", "", ""],
        "search": ["", "third", "elsewhere"],
        "letters": ["", "ok", "k", "short"],
        "words": ["one", "two", "three", ""],
        "joined": ["plus", "builder", ""],
        "unmodelled": ["matches"],
    },
    "Order.State": {"states": ["missing", "paid", "sent", "new"]},
}
VALUES = {"String": "aaa", "Order.State": "NEW"}
OF_ENTITIES = {
    "entity": ["", "", "", "deep", "shallow"],
    "written": ["three"],
    "opaque": ["plain"],
    "arrayField": ["resized", "nine", ""],
    "dates": ["late", "early"],
}
OF_MOCKS = {
    "answers": ["closed", "none", "many", "few"],
    "lazy": ["", "", "positive", "other"],
    "lists": ["", "dear", "cheap"],
    "untyped": ["", "", "paid", "unpaid"],
    "optional": ["", "one", "other"],
    "mapped": ["small", "small", "large"],
    "client": ["none"],
}
HEAD = """package shop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
class PathsTest {
"""


def parameterized(name, parameters, values, call):
    return f'@ParameterizedTest @CsvSource("{values}") void {name}({parameters}) {{ {call}; }}\n'


def plain(name, argument):
    call = f"try {{ new Subject().{name}({argument}); }} catch (NullPointerException e) {{ }}"
    return f'@Test void {name}() {{ {call} Way.when(false, ""); }}\n'


@pytest.mark.parametrize(
    ("jdk", "junit", "mockito"),
    [
        ("8", f"{CONSOLE}:1.14.5", "org.mockito:mockito-core:1.10.19"),
        ("default", JUNIT_6, MOCKITO),
        ("25", JUNIT_6, MOCKITO),
    ],
)
def test_small_programs_give_exactly_their_paths(project, jdk, junit, mockito):
    text = HEAD
    expected = {**OF_ENTITIES, **OF_MOCKS}
    for kind, methods in OF_PARAMETERS.items():
        for name, paths in methods.items():
            call = f'new Subject().{name}(x); Way.when(false, "")'
            text += parameterized(name, f"{kind} x", VALUES.get(kind, "1"), call)
            expected[f"{name}[1]"] = paths
    if jdk == "8":  # that Mockito answers null for an Optional
        expected.update({name: ["", *expected[name]] for name in ("optional", "mapped")})
    text += "".join(plain(name, "new Order()") for name in OF_ENTITIES)
    text += "".join(plain(name, "org.mockito.Mockito.mock(Order.Store.class)") for name in OF_MOCKS)
    build = Build(project, junit, mockito, jdk=jdk).compile("main", "paths")
    build.compile("test", {"PathsTest.java": text + "}"})

    rows, told = explore(build, "--solver-time", "60", "--time", "200")

    assert words(project) == {name: sorted(paths) for name, paths in expected.items()}
    assert {name: row["paths"] for name, row in rows.items()} == {
        name: len(paths) for name, paths in expected.items()
    }
    assert {(row["missed"], row["stopped_by"]) for row in rows.values()} == {(0, "none")}
    assert [name for name, row in rows.items() if row["refused"]] == ["client"]
    assert [name for name, row in rows.items() if row["unmodelled"]] == ["unmodelled[1]"]
    assert "taken as it ran: java/lang/String:matches (1 test)" in told


def test_random_programs_give_the_paths_that_trying_every_input_does(project):
    seeds = range(int(os.environ.get("TESTKIN_SEEDS", 12)))
    programs = {f"made{seed}": RandomPaths(seed) for seed in seeds}
    methods = "".join(program.method(name) for name, program in programs.items())
    trials = "".join(
        f'word = ""; {name}((byte) a, (byte) b); seen.add("{name}" + word);' for name in programs
    )
    way = f"""package shop;
    public class Way {{
        static String word = "";
        static void at(String next) {{ word += " " + next; }}
        {methods}
        public static void main(String[] arguments) {{
            java.util.Set<String> seen = new java.util.TreeSet<>();
            for (int a = 0; a < 256; a++) for (int b = 0; b < 256; b++) {{ {trials} }}
            seen.forEach(System.out::println);
        }}
    }}"""
    tests = (
        parameterized(name, "byte a, byte b", "1, 2", f"Way.{name}(a, b)") for name in programs
    )
    build = Build(project, JUNIT_6).compile("main", {"Way.java": way}, "-Xlint:-cast,-divzero")
    build.compile("test", {"PathsTest.java": HEAD + "".join(tests) + "}"})
    expected = {f"{name}[1]": set() for name in programs}
    for line in project.run(*build.java("shop.Way")).stdout.splitlines():
        name, _, path = line.partition(" ")
        expected[f"{name}[1]"].add(path)

    rows, _ = explore(build, "--solver-time", "60", "--time", "200")

    assert {name: set(paths) for name, paths in words(project).items()} == expected
    assert sum(map(len, expected.values())) > 3 * len(programs)
    assert {(row["missed"], row["stopped_by"]) for row in rows.values()} == {(0, "none")}


def test_components_of_records_are_inputs(project):
    point = """package shop;
    public record Point(int x, String name) {
        static void check(Point p) {
            Way.at(p.x() > 3 ? p.name() == null ? "bare" : "named" : "near"); }
    }"""
    test = '@Test void point() { Point.check(new Point(0, "a")); }}'
    build = Build(project, JUNIT_6).compile("main", "paths").compile("main", {"Point.java": point})
    explore(build.compile("test", {"PathsTest.java": HEAD + test}))
    assert words(project) == {"point": ["bare", "named", "near"]}


def test_what_the_application_has_written_stays_so_for_its_next_call(project):
    subject = """package shop; class Till {
        static void pay(Order order) { order.setTotal(5); }
        static void ship(Order order) { Way.at(order.total == 5 ? "paid" : "unpaid"); } }"""
    tests = """@Test void paid() { Order order = new Order(); Till.pay(order); Till.ship(order); }
        @Test void set() { Order order = new Order();
            order.equals(order); order.setTotal(5); Till.ship(order); } }"""
    build = Build(project, JUNIT_6).compile("main", "paths").compile("main", {"Till.java": subject})
    explore(build.compile("test", {"PathsTest.java": HEAD + tests}))
    assert words(project) == {"paid": ["paid"], "set": ["paid", "unpaid"]}


def test_fixture_fields_are_inputs_only_on_request_and_are_put_back(project):
    tests = """static final Order shared = new Order();
        Order order = shared;
        @Test void first() { Way.at(order.total == 0 ? "zero" : "other"); }
        @Test void second() { Way.at(shared.total == 0 ? "zero" : "spoilt");
            Way.when(order.note != null, "noted"); }
    }"""
    build = Build(project, JUNIT_6).compile("main", "paths")
    build.compile("test", {"PathsTest.java": HEAD + tests})
    explore(build)
    assert words(project) == {"first": ["zero"], "second": ["zero"]}
    rows, _ = explore(build, "--fixture-fields")
    assert words(project) == {"first": ["other", "zero"], "second": ["zero", "zero noted"]}
    assert rows["first"]["paths"] == 3
    facts = project.testkin("export", "facts").stdout
    assert "exception('shop.PathsTest:first', 'java/lang/NullPointerException')." in facts
