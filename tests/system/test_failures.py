"""Failed tests are grouped by the code that they share, and by what they say."""

import pytest

from java import JUNIT_4, Build, junit4, short

PROGRAM = r"""
#include <stdio.h>
#include <string.h>
static int parse(const char *text) {
    if (text[1] == '-')
        return *(volatile int *)NULL;
    return 0;
}
static int print(const char *text) {
    if (strlen(text) > 4)
        return printf("error: %p overflows with \"%s\"\n", (void *)text, text);
    return 0;
}
static int log_it(void) { return 0; }
int main(int count, char **words) {
    if (count > 2)
        log_it();
    return parse(words[1]) || print(words[1]);
}
"""


def groups(project):
    found = {}
    for row in project.rows("failures"):
        found.setdefault(row["group"], set()).add(row["test"])
    return sorted(map(sorted, found.values()))


def load(project, passing, failing, messages=()):
    lines = [f"{name}\t{blocks}\n" for name, blocks in (passing | failing).items()]
    project.load("".join(lines) + "".join(f"{name}\toutcome\tfailed\n" for name in failing))
    for name, message in dict(messages).items():
        text = message.replace("'", "''")
        test = f"(SELECT id FROM test WHERE name = '{name}')"
        project.sql(f"UPDATE run SET message = '{text}' WHERE test = {test}")


def test_two_real_faults(project):
    project.write("p.c", PROGRAM)
    project.cc("gcc", "p.c", "-o", "p")
    words = ["ab", "abc log", "a-", "b-c log", "abcdef", "abcdefg log", "bcdefgh log"]
    project.record_each({each: f"exec ./p {each}" for each in words}, status=1)
    rows = {row["test"]: row for row in project.rows("failures")}
    assert groups(project) == [["a-", "b-c log"], ["abcdef", "abcdefg log", "bcdefgh log"]]
    assert {row["look_first"] for row in rows.values()} == {"a-", "abcdef"}
    assert rows["a-"]["code"].startswith("parse (p.c:6)")
    assert rows["abcdef"]["code"].startswith("print (p.c:11)")
    assert rows["bcdefgh log"]["message"] == "error: # overflows with #"
    assert "3 of these 3 and 0 passing tests run it" in project.testkin("failures").stdout


def test_unlike_tests_are_one_group_if_they_share_the_suspect(project):
    passing = {"p1": "a1 a2 a3 a4", "p2": "b1 b2 b3 b4"}
    failing = {
        "x1": "a1 a2 a3 a4 x",
        "x2": "b1 b2 b3 b4 x",
        "y1": "a1 a2 a3 a4 y",
        "y2": "b1 b2 b3 y",
    }
    load(project, passing, failing, dict.fromkeys(failing, "exit status 1\nFAILED"))
    assert groups(project) == [["x1", "x2"], ["y1", "y2"]]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("no slot 12 at 0x7ffc0a1b", "no slot -3 at 0x55d0ffee"),
        (
            "id 3f2a9c1e-aaaa-bbbb-cccc-ddddeeeeffff lost",
            "id abcdefab-1234-4321-aaaa-000011112222 lost",
        ),
        ("cannot open /tmp/tmpab_xyz/f: gone", "cannot open /tmp/other/g: gone"),
        ("expected:<[a]> but was:<b>", "expected:<c> but was:<dd>"),
        ("bad Order@1b6d at 2026-01-02T10:00:01Z", "bad Order@fe at 2026-12-25T23:59:59Z"),
        ("exit status 1\nstart\nFAIL one: 'a' is bad\nend", "exit status 2\nFAIL two: 'bc' is bad"),
    ],
)
def test_random_text_does_not_part_messages(project, first, second):
    messages = {"one": first, "two": second, "three": "the disk is full"}
    load(project, {"fine": "a"}, dict.fromkeys(messages, ""), messages)
    assert groups(project) == [["one", "two"], ["three"]]


def test_a_place_in_the_source_does(project):
    messages = {"a": "p.c:10: assertion", "b": "p.c:20: assertion", "c": "p.c:10: assertion"}
    load(project, {"fine": "a"}, dict.fromkeys(messages, ""), messages)
    assert groups(project) == [["a", "c"], ["b"]]


def test_equal_profiles_part_only_where_all_messages_say_so(project):
    messages = {"a": "no memory", "b": "no memory", "c": "no disk", "d": "no disk"}
    load(project, {"fine": "m"}, dict.fromkeys(messages, "m x"), messages)
    assert groups(project) == [["a", "b"], ["c", "d"]]
    load(project, {}, {"e": "m x"}, {"e": "no luck"})
    assert groups(project) == [list("abcde")]


def test_java_exceptions_go_by_their_root_cause(project):
    app = """package shop;
    public class Till {
        public static int divide(int by) { return 100 / by; }
        public static int parse(String text) { return Integer.parseInt(text); }
    }"""
    test = """package shop;
    public class TillTest {
        @org.junit.Test public void fine() { Till.divide(Till.parse("1")); }
        @org.junit.Test public void zero() { Till.divide(0); }
        @org.junit.Test public void wrapped() {
            try { Till.divide(Till.parse("0")); }
            catch (ArithmeticException cause) { throw new IllegalStateException("no", cause); }
        }
        @org.junit.Test public void word() { Till.parse("w" + System.nanoTime()); }
        @org.junit.Test public void blank() { Till.parse(" "); }
    }"""
    build = Build(project, JUNIT_4).compile("main", {"shop/Till.java": app})
    build.compile("test", {"shop/TillTest.java": test}).record(*junit4("shop.TillTest"), status=1)
    messages = short({row["test"]: row["message"] for row in project.rows("failures")})
    assert messages["TillTest:wrapped"] == messages["TillTest:zero"]
    assert messages["TillTest:word"] == messages["TillTest:blank"]
    assert messages["TillTest:word"].endswith("at shop.Till.parse(Till.java:4)")
    assert [[name.split(":")[1] for name in group] for group in groups(project)] == [
        ["blank", "word"],
        ["wrapped", "zero"],
    ]


def test_no_failures(project):
    project.load("a\tb\n")
    assert project.rows("failures") == []
    assert "No test failed" in project.testkin("failures").stdout
