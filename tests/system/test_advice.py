"""`redundant`, `compare` and `evaluate`, on suites whose answers are known by construction."""

import pytest


def table(**tests):
    """Tests by their compared values, all on one arc; each `near` that a keeper lacks costs 1."""
    return "".join(f"{name}\tarc\ta>b\n{name}\tnear\t{near}\n" for name, near in tests.items())


def nears(prefix, count):
    return " ".join(f"{prefix}{number}" for number in range(count))


def test_candidates_are_low_at_any_cost_and_the_threshold_is_inclusive(project):
    costs = {"zero": 0, "four": 4, "five": 5, "eight": 8, "nine": 9}
    project.load(
        table(keeper="k", **{name: "k " + nears(name, cost) for name, cost in costs.items()})
    )
    rows = project.rows("redundant", "--keep", "keeper", "--share", "100%")
    assert [(row["test"], row["cost"], row["confidence"], row["own_near"]) for row in rows] == [
        ("zero", 0, "low", 0),
        ("four", 4, "low", 4),
        ("five", 5, "low", 5),
        ("eight", 8, "low", 8),
        ("nine", 9, "low", 9),
    ]
    assert list(project.redundant("--keep", "keep*")) == ["zero", "four", "five", "eight"]
    assert list(project.redundant("--keep", "keep*", "--threshold", "4")) == ["zero", "four"]
    assert list(project.redundant("--keep", "keep*", "--share", "40%")) == ["zero", "four"]


def test_the_last_holder_of_an_arc_or_a_lone_block_stays(project):
    project.load("all\tarc\ta>b\narc\tarc\ta>b a>c\nblock\tarc\ta>b\nblock\tblock\tgetter\n")
    done = project.testkin("redundant", "--share", "100%")
    assert list(project.redundant("--share", "100%")) == ["all"]
    assert "only 1 of the 3" in done.stderr


@pytest.mark.parametrize(
    "line",
    ["outcome\tfailed", "outcome\tskipped", "outcome\tunknown", "tag\tpartial", "tag\tflaky"],
)
def test_an_unsound_test_neither_covers_nor_is_flagged(project, line):
    project.load(table(odd="x", sound="x") + f"odd\t{line}\nempty\t\n")
    assert project.redundant("--share", "100%") == {}
    assert "kept without being judged: 1 " in project.testkin("redundant").stderr


def test_of_equal_tests_the_one_that_once_failed_then_the_quickest_then_the_first_is_kept(project):
    project.load(table(a="x", b="x", c="x"))
    assert project.redundant() == {"b": "a", "c": "a"}
    timed = table(a="x", b="x", c="x") + "a\tseconds\t2\nb\tseconds\t1\nc\tseconds\t3\n"
    project.load(timed + "c\toutcome\tfailed\n")
    for _ in range(3):
        assert project.redundant() == {"a": "b"}
        project.load(timed)
    assert project.redundant() == {"a": "c", "b": "c"}


def test_without_compared_values_only_containment_counts_and_confidence_is_low(project):
    project.load("big\ta b c\nsmall\ta b\nother\ta d\nrest\tb c d\n")
    assert [(row["test"], row["confidence"]) for row in project.rows("redundant")] == [
        ("small", "low")
    ]
    assert "cannot tell f(1) from f(2)" in project.testkin("redundant").stderr


def test_the_text_starts_with_the_savings_and_the_coverage(project):
    project.load(table(a="x", b="x") + "a\tseconds\t1\nb\tseconds\t3\n")
    assert project.testkin("redundant").stdout.splitlines()[:2] == [
        "The candidates are 1 of 2 tests (50.0%) and 3.0 s of 4.0 s (75.0%).",
        "The kept tests still cover every arc (1 of 1).",
    ]
    header, row = project.testkin("redundant", "--format", "tsv").stdout.splitlines()
    assert header.startswith("test\tcovered_by\tcost\tconfidence\t")
    assert row.startswith("b\ta\t0.000000\tlow\t3.000000\t")


def test_keep_takes_names_with_brackets_and_warns_of_a_glob_that_matches_nothing(project):
    project.load(table(**{"a[1]": "x", "b[1]": "x"}))
    assert project.redundant("--keep", "b[1]") == {"a[1]": "b[1]"}
    assert '"c*" matches no test' in project.testkin("redundant", "--keep", "c*").stderr


def test_names_stay_text_in_every_format(project):
    project.load('a%09b%0A%1B[2J"é\tx\nz\tx\n')
    assert project.redundant() == {"z": 'a\tb\n\x1b[2J"é'}
    for form in ("text", "tsv"):
        assert 'a%09b%0A%1B[2J"é' in project.testkin("redundant", "--format", form).stdout
    assert "equal" in project.testkin("compare", "z", 'a%09b%0A%1B[2J"é').stdout


def test_the_result_does_not_depend_on_the_number_of_threads(project):
    project.load(table(**{f"t{n}": f"a{n % 7} b{n % 11} c{n % 13}" for n in range(300)}))
    outputs = {
        project.testkin("redundant", env={**project.environment, "OMP_NUM_THREADS": count}).stdout
        for count in ("1", "5")
    }
    assert len(outputs) == 1


def test_compare_tells_what_each_has_alone_by_function_and_line(echo):
    echo.record_each({"minus": "./echo -5 twice", "plus": "./echo 5 5"})
    rows = echo.rows("compare", "minus", "plus")
    lines = {
        (row["test"], row["function"], row["file"], row["line"])
        for row in rows
        if row["kind"] == "block"
    }
    assert lines == {
        ("minus", "sign", "library.c", 4),
        *(("minus", "twice", "library.c", line) for line in (10, 11, 12)),
        *(("plus", "sign", "library.c", line) for line in (5, 6)),
    }
    text = echo.testkin("compare", "--all", "minus", "plus").stdout
    assert "goes to line 4; compares a value 2 or more below" in text
    assert "runs 2 times against 1" in text


@pytest.mark.parametrize(
    ("other", "relation"),
    [
        ("a b", "equal"),
        ("a b c", "subset"),
        ("a", "superset"),
        ("b c", "overlap"),
        ("c", "disjoint"),
    ],
)
def test_compare_names_the_relation(project, other, relation):
    project.load(f"one\ta b\ntwo\t{other}\n")
    assert project.rows("compare", "one", "two")[0]["detail"] == relation


def test_evaluate_scores_containment_beside_coverage_alone(project):
    project.load("big\ta b c\nsmall\ta\ntwin\tx y z v w\nrival\tx y z v u\n")
    project.write("faults", "small\tf1\nbig\tf1\r\nrival\tf2\ntwin\tf3\ngone\tf4\n")
    rows = project.rows("evaluate", "--faults", "faults", "--share", "25%")
    columns = ("method", "flagged", "false_positives", "precision", "faults_lost", "faults")
    assert [tuple(row[column] for column in columns) for row in rows] == [
        ("containment", 1, 0, 1, 0, 3),
        ("coverage", 1, 1, 0, 1, 3),
    ]
    done = project.testkin("evaluate", "--faults", "faults")
    assert 'faults:5: the store has no test "gone"' in done.stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [("a f\n", "faults:1: a line must be"), ("x\tf\n", "nor any other"), ("", "holds no faults")],
)
def test_a_bad_faults_file_is_refused(project, content, message):
    project.load("a\tx\n")
    project.write("faults", content)
    assert message in project.refuses("evaluate", "--faults", "faults")


def test_a_test_without_compared_values_never_gets_the_threshold_of_those_with_them(project):
    project.load("often\tx=4 y\nonce\tx y=4\nagain\tx y=4\nother\tz\nother\tvalue\tc/1\n")
    assert project.redundant() == {"once": "again"}


def test_a_large_share_of_flags_gets_a_warning(project):
    project.load("".join(f"t{n}\tb\nt{n}\tvalue\tb/{n}\n" for n in range(60)))
    assert "start with --threshold 0" in project.testkin("redundant").stderr
    assert "a third" not in project.testkin("redundant", "--threshold", "0").stderr


def test_a_share_by_clusters_is_of_flags_and_not_of_merges(project):
    project.load("a\tx y\nb\tx y\nc\tp q r\nd\tp q\n")
    assert project.redundant("--method=cluster", "--share=25%", "--keep=[ab]") == {"d": "c"}


@pytest.mark.parametrize("form", ["text", "markdown", "tsv", "json"])
def test_every_format_warns_of_what_dropping_would_lose(project, form):
    project.load("a\tx y z\nb\tx w\n")
    done = project.testkin("redundant", "--method=cluster", "--share=50%", f"--format={form}")
    told = done.stdout if form in ("text", "markdown") else done.stderr
    assert "do NOT cover every block (3 of 4)" in told
    assert "cannot see what a test asserts" in told
