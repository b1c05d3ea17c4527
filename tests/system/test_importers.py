"""LCOV, llvm-cov and JaCoCo files, as the real tools write them and as users mangle them."""

import gzip
import json
import lzma
import re
import xml.etree.ElementTree as ElementTree

import pytest

from java import JUNIT_4, Build, jars, junit4
from runners import chosen, lines_run

SIGN = """#define IS_ODD(number) ((number) % 2 ? 1 : 0)

int sign(int number) {
    if (number < 0 || number > 99)
        return -1;
    int odd = 0;
    for (int step = 0; step < number; step++) {
        odd += IS_ODD(step);
    }
    return odd;
}
"""
MAIN = """#include <stdlib.h>
int sign(int);
int main(int count, char **words) { return sign(atoi(words[1])) > 99; }
"""
INPUTS = {"negative": "-1", "zero": "0", "größe 7": "7", "large": "100"}
LCOV = ["lcov", "--quiet", "--rc", "lcov_branch_coverage=1"]


def build(project, compiler, *flags):
    project.write("src/sign.c", SIGN)
    project.write("test_sign.c", MAIN)
    project.run(compiler, *flags, "src/sign.c", "test_sign.c", "-o", "sign")
    (project.folder / "cover").mkdir()


def capture(project, test, number, *options):
    project.run(*LCOV, "--zerocounters", "-d", ".")
    project.run("./sign", number)
    project.run(
        *LCOV, "--capture", "-d", ".", "--include=*/src/*", "-o", f"cover/{test}.info", *options
    )
    done = project.run(*LCOV[:1], *LCOV[2:], "--summary", f"cover/{test}.info")
    return [
        int(count)
        for count in re.findall(r"(\d+) of \d+ (?:lines|branches)", done.stdout + done.stderr)
    ]


def totals(project):
    return {row["test"]: [row["blocks"], row["arcs"]] for row in project.rows("tests")}


def test_lcov_with_a_file_for_each_test(project):
    build(project, "gcc", "--coverage")
    expected = {test: capture(project, test, number) for test, number in INPUTS.items()}
    project.write("cover/notes.txt", "no coverage")
    project.testkin("import", "lcov", "cover")
    assert totals(project) == expected
    assert max(project.blocks("größe 7").values()) == 8
    assert lines_run(project, "negative") == {("src/sign.c", line) for line in (3, 4, 5)}
    assert "src/sign.c:4" in project.testkin("compare", "negative", "large").stdout

    project.write(
        "change",
        "--- a/src/sign.c\n+++ b/src/sign.c\n@@ -5 +5 @@\n"
        "-        return -1;\n+        return -2;\n",
    )
    assert set(chosen(project, "impact", "--diff=change")[:2]) == {"negative", "large"}


def test_lcov_with_all_tests_in_one_file(project):
    build(project, "gcc", "--coverage")
    tests = {test: capture(project, test, INPUTS[test], "-t", test) for test in ("zero", "large")}
    project.run(*LCOV, "-a", "cover/zero.info", "-a", "cover/large.info", "-o", "all.info")
    project.testkin("import", "lcov", "all.info")
    assert totals(project) == tests


def test_names_that_lcov_made_equal_stay_apart(project):
    build(project, "gcc", "--coverage")
    tests = {test: capture(project, test, "1", "-t", test) for test in ("a b", "a-b")}
    assert '"a_b"' in project.testkin("import", "lcov", "cover").stderr
    assert totals(project) == tests


def test_llvm_cov(project):
    build(project, "clang", "-fprofile-instr-generate", "-fcoverage-mapping")
    export = ["llvm-cov", "export", "sign", "-instr-profile=data"]
    summaries, lines = {}, {}
    for test, number in INPUTS.items():
        project.run("env", "LLVM_PROFILE_FILE=raw", "./sign", number)
        project.run("llvm-profdata", "merge", "raw", "-o", "data")
        text = project.run(*export).stdout
        project.write(f"cover/{test}/coverage.json.xz", lzma.compress(text.encode()))
        summaries[test] = json.loads(text)["data"][0]["files"][0]["summary"]
        tracefile = project.run(*export, "-format=lcov", "src/sign.c").stdout
        lines[test] = {int(line) for line in re.findall(r"^DA:(\d+),[1-9]", tracefile, re.M)}
    assert "test_sign.c" in project.testkin("import", "llvm-cov", "cover").stderr
    for test, summary in summaries.items():
        assert project.tests("arcs")[test] == summary["branches"]["covered"]
        assert {line for _, line in lines_run(project, test)} == lines[test]
    assert "large" not in project.redundant()

    project.write("cut.json", text[:500])
    assert "damaged" in project.refuses("import", "llvm-cov", "--name=one", "cut.json")
    project.write("null.json", re.sub(r'"segments":\[\[\d+', '"segments":[[null', text))
    assert "has no line" in project.refuses("import", "llvm-cov", "--name=one", "null.json")
    project.write("sum.json", project.run(*export, "-summary-only").stdout)
    assert "-summary-only" in project.refuses("import", "llvm-cov", "--name=one", "sum.json")
    project.write("all.json", text)
    assert "LLVM_PROFILE_FILE" in project.refuses("import", "llvm-cov", "all.json")


PRICE = """package shop;
public class Price {
    public static int of(int count) {
        if (count > 9 && count < 99) {
            count--;
        }
        return count;
    }
}"""
JACOCO = "org.jacoco:org.jacoco.{}:0.8.14:{}"


def test_jacoco(project):
    counts = {"FewTest": 1, "ManyTest": 10, "MostTest": 100}
    source = (
        "package shop; public class {} {{ @org.junit.Test public void test() {{ Price.of({}); }} }}"
    )
    built = Build(project, JUNIT_4).compile("main", {"shop/Price.java": PRICE})
    built.compile(
        "test", {f"shop/{name}.java": source.format(name, count) for name, count in counts.items()}
    )
    agent = jars(JACOCO.format("agent", "runtime")).split(":")[0]
    tool = ["java", "-jar", jars(JACOCO.format("cli", "nodeps")).split(":")[0]]
    (project.folder / "xml").mkdir()
    expected, probes = {}, {}
    for name in (f"shop.{name}" for name in counts):
        for options in (f"destfile=exec/{name}.exec", f"destfile=all.exec,sessionid={name}"):
            project.run(*built.java(f"-javaagent:{agent}={options}", *junit4(name)))
        project.run(
            *tool,
            "report",
            f"exec/{name}.exec",
            "--classfiles=target/classes",
            f"--xml=xml/{name}.xml",
        )
        counters = ElementTree.parse(project.folder / "xml" / f"{name}.xml").findall("counter")
        covered = {counter.get("type"): int(counter.get("covered")) for counter in counters}
        expected[name] = [covered["LINE"], covered["BRANCH"]]
        listing = project.run(*tool, "execinfo", f"exec/{name}.exec").stdout
        probes[name] = [int(re.search(r"(\d+) of +\d+ +shop/Price$", listing, re.M)[1]), 0]

    assert "src/main/java/shop/Price.java" in project.testkin("import", "jacoco", "xml").stderr
    assert totals(project) == expected
    exported = project.export()
    assert "=" not in exported
    for path in (project.folder / "xml").iterdir():
        path.write_text(path.read_text().replace('" ', '"\r\n '))
    project.testkin("import", "jacoco", "xml")
    assert project.export() == exported
    assert (
        "shop.FewTest\n"
        in project.testkin("select", "--budget=1", "--keep=*Many*", "--for=maven").stdout
    )
    for path in ("exec", "all.exec"):
        project.testkin("import", "jacoco", path)
        assert totals(project) == probes
        assert project.redundant() == {}

    # As many bytes as the name that they replace, in Java's modified UTF-8.
    fruit = "\ud83c\udf4e\ud83c\udf50".encode(errors="surrogatepass")
    project.write(
        "fruit.exec", (project.folder / "all.exec").read_bytes().replace(b"shop.FewTest", fruit)
    )
    project.testkin("import", "jacoco", "fruit.exec", "--whole")
    assert totals(project)["\U0001f34e\U0001f350"] == probes["shop.FewTest"]

    project.run(*tool, "merge", "all.exec", "--destfile=merged.exec")
    assert "sessions were merged" in project.refuses("import", "jacoco", "merged.exec")
    assert "sessionid" in project.refuses("import", "jacoco", "xml/shop.FewTest.xml")
    project.write("cut.exec", (project.folder / "all.exec").read_bytes()[:-1])
    assert "damaged" in project.refuses("import", "jacoco", "cut.exec")


TRACEFILE = """TN:one
VER:1
SF:/elsewhere/ci/src/sign.c
FNL:0,3,11
FNA:0,1,sign
DA:3,1,checksum
DA:4,1.2e+03
DA:5,-1
BRDA:4,e0,f(a, b) == true,2
BRDA:4,e0,f(a, b) == false,-
MCDC:4,2,t,1,0,a, b
end_of_record
TN:two
SF:src/sign.c
DA:3,1
end_of_record
"""


@pytest.mark.parametrize(
    "content",
    [
        TRACEFILE,
        "\ufeff" + TRACEFILE.replace("\n", " \r\n\r\n"),
        "# a comment\n" + TRACEFILE.strip(),
        gzip.compress(TRACEFILE.encode()),
    ],
    ids=["clean", "windows", "edited", "gzip"],
)
def test_the_later_syntax_of_lcov_from_another_machine(project, content):
    project.write("src/sign.c", SIGN)
    project.write("all.info", content)
    project.testkin("import", "lcov", "all.info")
    assert totals(project) == {"one": [2, 2], "two": [1, 0]}
    assert sorted(project.blocks("one").values()) == [1, 1200]
    assert project.redundant() == {"two": "one"}


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("lcov", "SF:a.c\nDA:1,1\nend_of_record\n", "--test-name"),
        ("lcov", "", "--test-name"),
        ("lcov", "TN:a\nSF:a.c\nDA:1\n", "file:3: DA needs a line number"),
        ("lcov", "TN:a\nSF:a.c\nDA:99999999,1\n", "up to 16777215"),
        ("lcov", "TN:a\nDA:1,1\n", "file:2: DA needs an SF"),
        ("lcov", "TN:a\nSF:a.c\nBRDA:1,2\n", "file:3: BRDA needs"),
        ("lcov", "TN:a\nSF:a.c\nDA:1,1\n", "cut short"),
        ("lcov", "TN:a\nSF:a.c\nDA:1,0\nend_of_record\n", "no code"),
        ("lcov", "TN:a\nSF:tests/a.c\nDA:1,1\nend_of_record\n", "--include"),
        ("lcov", TRACEFILE.encode("utf-16"), "UTF-8"),
        ("lcov", "mode: set\n", "not LCOV"),
        ("go", TRACEFILE, "not a Go cover profile"),
        ("go", "mode: set\na.go:1.1,2.2 1\n", "file:2: a line is"),
        ("jacoco", "<coverage/>", "not JaCoCo's report"),
        ("jacoco", "<report>\n<line nr='1'/>", "file:2: <line> needs"),
        ("jacoco", "<report>" + "<a>" * 2000, "deeper than"),
        ("llvm-cov", "[" * 99, "too deeply"),
        ("llvm-cov", "{}", "llvm-cov export"),
        ("coveragepy", "", "coverage.py 5"),
        ("cobertura", "", "lcov, jacoco"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_bad_input_is_refused_with_its_cause(project, kind, content, cause):
    project.write("file", content)
    assert cause in project.refuses("import", kind, "file")


def tracefile(*tests):
    return "".join(f"TN:{test}\nSF:a.c\nDA:1,1\nend_of_record\n" for test in tests)


def test_imports_add_up_unless_one_is_whole(project):
    assert (
        "source not found"
        in project.testkin("import", "lcov", "-", input=tracefile("a", "b")).stderr
    )
    assert "stay: 2" in project.testkin("import", "lcov", "-", input=tracefile("c")).stderr
    assert len(project.redundant()) == 2
    project.testkin("import", "lcov", "--whole", "-", input=tracefile("b", "d"))
    assert set(project.tests()) == {"b", "d"}
    project.testkin("import", "lcov", "--name=e/f", "-", input=tracefile(""))
    assert set(project.tests()) == {"b", "d", "e/f"}


def test_two_files_of_one_name_are_not_taken_for_one_test(project):
    for path in ("a/x.info", "b/x.info", "b/y%2Fz.info"):
        project.write(f"all/{path}", tracefile(""))
    assert "would both be" in project.refuses("import", "lcov", "all/a", "all/b")
    project.testkin("import", "lcov", "all")
    assert set(project.tests()) == {"a/x", "b/x", "b/y/z"}


def test_rust_tests_give_no_features_of_their_own(project):
    source = """pub fn first<'a>(text: &'a str) -> &'a str {
    text.trim_matches('{')
}

#[cfg(test)]
mod tests {
    #[test]
    fn one() { super::first(r#"}"#); }
    #[test]
    fn two() { super::first("b"); }
}
"""
    project.write("src/lib.rs", source)
    record = "TN:{}\nSF:src/lib.rs\nDA:1,1\nDA:2,1\nDA:{},1\nend_of_record\n"
    project.testkin("import", "lcov", "-", input=record.format("one", 8) + record.format("two", 10))
    assert project.redundant() == {"two": "one"}
    assert project.profiles()["one"].symbols() == {"first"}


def test_functions_of_one_name_in_a_file_stay_apart(project):
    project.write("src/lib.rs", "impl A {\n    fn new() {}\n}\nimpl B {\n    fn new() {}\n}\n")
    record = "TN:{}\nSF:src/lib.rs\nDA:{},1\nend_of_record\n"
    project.testkin("import", "lcov", "-", input=record.format("a", 2) + record.format("b", 5))
    assert [project.profiles()[name].symbols() for name in "ab"] == [{"new"}, {"new.twin1"}]


REPORT = """<testsuites><testsuite name="all">
<testcase classname="shop.CartTest" name="adds(int)[1]" time="1,234.5"/>
<testcase classname="shop.CartTest" name="flaky" time="2">
<flakyFailure message="once"><stackTrace>at x</stackTrace></flakyFailure></testcase>
<testcase classname="shop.CartTest" name="table[a]" time="1">
<failure message="a &lt; b">trace</failure><rerunFailure/></testcase>
<testcase classname="shop.CartTest" name="table[b]" time="2"/>
<testcase classname="Sign" name="DISABLED_Off" status="notrun"/>
<testcase classname="gone" name="gone"><skipped message="Unable to find executable"/></testcase>
<testcase classname="example.com/m" name="TestA/sub" time="1"/>
<testcase classname="example.com/m" name="TestA" time="1.5"/>
<testcase classname="one" name="twin"/><testcase classname="other" name="twin"/>
<testcase classname="" name="odd name!"><error/></testcase>
</testsuite></testsuites>"""


def test_reports_give_outcomes_to_known_tests(project):
    expected = {
        "shop.CartTest:adds[1]": ("passed", 1234.5, 1),
        "shop.CartTest#flaky": ("passed", 2, 2),
        "CartTest.table": ("failed", 3, 1),
        "Sign.DISABLED_Off": ("skipped", None, 1),
        "gone": ("error", None, 1),
        "TestA": ("passed", 1.5, 1),
        "twin": ("passed", None, 1),
        "odd_name_": ("error", None, 1),
    }
    project.testkin("import", "lcov", "-", input=tracefile(*expected))
    project.write("reports/all.xml", REPORT)
    project.write("reports/summary.xml", "<summary/>")
    notes = project.testkin("import", "junit-xml", "reports").stderr
    assert {
        row["test"]: (row["outcome"], row["seconds"], row["runs"]) for row in project.rows("tests")
    } == expected
    assert re.findall("or several: (.*)", notes) == ["one.twin", "other.twin"]
    assert "in no report: twin\n" in notes
    assert ("a < b\ntrace",) in project.sql("SELECT message FROM run")
    error = f"<error>start{'x' * 9000}end</error>"
    long = f"<testsuite><testcase name='gone'>{error}</testcase></testsuite>"
    project.testkin("import", "junit-xml", project.write("long.xml", long))
    (message,) = project.sql("SELECT message FROM run ORDER BY id DESC")[0]
    assert re.fullmatch(r"startx+\n\[\.\.\.]\nx+end", message)
    assert "not JUnit XML" in project.refuses("import", "junit-xml", "reports/summary.xml")
    project.write("other.xml", "<testsuite><testcase name='x'/></testsuite>")
    assert "no case matches" in project.refuses("import", "junit-xml", "other.xml")
