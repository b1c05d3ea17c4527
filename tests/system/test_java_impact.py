"""What an edit to Java reaches. Each edit is built, and the tests that fail must be listed."""

import re

import pytest

from edited import diff_of
from java import JUNIT_4, Build, junit4
from project import Project

SOURCES = {
    "shop/Base.java": """package shop;
public class Base {
    public static int size() { return 1; }
    public int rate() { return 1; }
}
""",
    "shop/Price.java": """package shop;
import java.util.List;
public class Price extends Base {
    public static final int MOST = 9;
    static final List<Integer> STEPS = steps();
    private int base = 3;
    private static List<Integer> steps() {
        return List.of(5);
    }
    public int of(int count) {
        if (count > MOST) {
            return count - 1;
        }
        return count + base;
    }
    public record Range(int low) {
        public Range {
            low = Math.max(low, 0);
        }
    }
}
""",
}
TESTS = {
    "few": "new Price().of(1) == 4",
    "many": "new Price().of(10) == 9",
    "rate": "new Price().rate() == 1",
    "range": "new Price.Range(-1).low() == 0",
    "constant": "new Base().rate() * Price.MOST == 9",
    "table": "new Base().rate() * Price.STEPS.get(0) == 5",
    "size": "Price.size() == 1",
}
FILE = {"few", "many", "rate", "range"}
ALL = set(TESTS)
RUN = junit4("shop.PriceTest")


def compile_all(build, sources):
    methods = "".join(
        f"@org.junit.Test public void {name}() {{ org.junit.Assert.assertTrue({claim}); }}\n"
        for name, claim in TESTS.items()
    )
    test = f"package shop; public class PriceTest {{\n{methods}}}"
    return build.compile("main", sources).compile("test", {"shop/PriceTest.java": test})


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    build = compile_all(Build(Project(tmp_path_factory.mktemp("java")), JUNIT_4), SOURCES)
    build.record(*RUN)
    return build


def listed(project, old, new):
    before = SOURCES["shop/Price.java"]
    assert before.count(old) == 1
    project.write(
        "diff", diff_of("src/main/java/shop/Price.java", before, before.replace(old, new))
    )
    return {row["test"].split(":")[1] for row in project.rows("impact", "--diff=diff")}


@pytest.mark.parametrize(
    ("old", "new", "reached"),
    [
        ("count - 1", "count - 2", {"many"}),
        ("low, 0", "low, 1", {"range"}),
        ("MOST = 9", "MOST = 8", ALL),
        ("List.of(5)", "List.of(6)", ALL),
        ("base = 3", "base = 4", ALL),
        (
            "    public int of",
            "    @Override public int rate() { return 2; }\n    public int of",
            ALL,
        ),
        ("    public int of", "    public static int size() { return 2; }\n    public int of", ALL),
    ],
)
def test_an_edit_reaches_what_it_breaks(build, old, new, reached):
    compile_all(build, {"shop/Price.java": SOURCES["shop/Price.java"].replace(old, new)})
    output = build.project.run(*build.java(*RUN), status=1).stdout
    compile_all(build, SOURCES)
    failing = set(re.findall(r"^\d+\) (\w+)\(", output, re.M))
    assert failing
    assert failing <= listed(build.project, old, new) == reached


def test_harmless_edits_reach_little(build):
    assert listed(build.project, "List;\n", "List;\nimport java.util.Map;\n") == set()
    assert listed(build.project, "(int count) {", "(int count) throws Error {") == {"few", "many"}
