"""order, select, groups, and their scores."""

import random

import pytest

SUITE = """\
big\ta b c d e
copy\ta b c d
other\tx y z
small\ta q
"""


def names(project, *arguments):
    return [row["test"] for row in project.rows(*arguments)]


def timed(**seconds):
    return "".join(f"{name}\tseconds\t{value}\n" for name, value in seconds.items())


def test_what_adds_most_comes_first_and_says_why(project):
    project.load(SUITE)
    rows = project.rows("order")
    assert [(row["rank"], row["test"], row["new_arcs"]) for row in rows] == [
        (1, "big", 5),
        (2, "other", 3),
        (3, "small", 1),
        (4, "copy", 0),
    ]
    assert rows[0]["reason"] == "adds code"
    assert "repeats" in rows[3]["reason"]


def test_counts_and_values_tell_equal_coverage_apart(project):
    project.load(
        "a\tb=9\na\tvalue\tc/1\nsame\tb=9\nsame\tvalue\tc/1\nz\tb\nz\tvalue\tc/2 c/3 c/4\n"
    )
    rows = project.rows("order")
    assert rows[-1]["test"] == "same"
    assert rows[1]["reason"] == "adds counts or values"


def test_failures_and_pins_go_first(project):
    project.load("copy\ta\ncopy\toutcome\tfailed\n")
    project.load(SUITE + "bad\ta\nbad\toutcome\tcrashed\n")
    assert names(project, "order", "--keep", "sm*") == ["bad", "small", "copy", "other", "big"]
    assert names(project, "select", "--budget=2", "--keep=small") == ["bad", "small"]
    assert "do not fit in the budget: 1" in project.testkin("select", "--budget=1").stderr


def test_a_skipped_test_is_always_run_and_takes_nothing_from_a_budget(project):
    project.load(SUITE + "blind\ta\nblind\toutcome\tskipped\n")
    for budget in ("1", "25%", "49%"):
        assert set(names(project, "select", "--budget", budget)) == {"big", "blind"}
    assert "blind" in names(project, "select", "--adequate")


@pytest.mark.parametrize("line", ["", "blind\ta\nblind\ttag\tpartial\n"])
def test_a_test_without_a_usable_profile_is_always_run(project, line):
    project.load(SUITE + "blind\t\n" + line)
    assert set(names(project, "select", "--budget=2")) == {"big", "blind"}
    assert "blind" in names(project, "select", "--adequate")
    assert "take the whole budget" in project.testkin("select", "--budget=1").stderr
    assert "give at least 2" in project.refuses("select", "--budget=1", "--keep=big")


@pytest.mark.parametrize(
    ("budget", "count"), [("50%", 2), ("74%", 2), ("100%", 4), ("3", 3), ("99", 4)]
)
def test_a_share_or_a_number_is_the_top_of_the_order(project, budget, count):
    project.load(SUITE)
    assert names(project, "select", "--budget", budget) == names(project, "order")[:count]


def test_time_goes_to_what_adds_most_for_it(project):
    project.load(SUITE + timed(big=60, copy=10, other=10, small=40))
    for budget in ("1m", "60s", "0.5min30000ms"):
        assert set(names(project, "select", "--budget", budget)) == {"copy", "other", "small"}
    assert names(project, "order", "--per-second")[:2] == ["copy", "other"]
    assert "give at least 10 s" in project.refuses("select", "--budget=9s")


def test_a_quick_test_does_not_shut_out_a_far_better_one(project):
    project.load("quick\ta\nlong\tb c d e f g\n" + timed(quick=0.001, long=1))
    assert names(project, "select", "--budget=1s") == ["long"]


def test_a_test_without_a_time_counts_as_the_median(project):
    project.load(SUITE + timed(copy=1, other=5, small=9))
    assert "count as the median: 1" in project.testkin("select", "--budget=10s").stderr
    assert "big" not in names(project, "select", "--budget=4s")


@pytest.mark.parametrize(
    ("budget", "cause"),
    [
        *(
            (text, "--budget takes")
            for text in ("0", "0%", "-1", "101%", "0.2", "5x", "", "nan", "5m5", "%")
        ),
        ("10%", "holds no test: give at least 1"),
        ("5m", "no run times"),
    ],
)
def test_an_impossible_budget_writes_nothing(project, budget, cause):
    project.load(SUITE)
    assert cause in project.refuses("select", f"--budget={budget}", "--format=tsv")


def test_select_needs_one_rule(project):
    project.load(SUITE)
    assert "either" in project.refuses("select")
    assert "either" in project.refuses("select", "--adequate", "--budget=1")


def test_adequate_relies_only_on_steady_tests(project):
    project.load(SUITE)
    assert names(project, "select", "--adequate") == ["big", "other", "small"]
    assert "with 9 of the suite's 9 arcs" in project.testkin("select", "--adequate").stdout
    project.load("big\ta b c d e\nbig\ttag\tflaky\n")
    assert "copy" in names(project, "select", "--adequate")


def test_a_store_of_facts_is_ordered_by_its_calls(project):
    calls = {"p.T:few": "a", "p.T:many": "abc", "p.T:apart": "d"}
    project.load_facts(
        "".join(
            f"invokes('{test}', [1], {number}, 'p/T:m:()V', 0, 1, [], 'p/A:{callee}:()V', []).\n"
            for test, callees in calls.items()
            for number, callee in enumerate(callees)
        )
    )
    assert names(project, "order") == ["p.T:many", "p.T:apart", "p.T:few"]
    assert names(project, "select", "--adequate") == ["p.T:many", "p.T:apart"]


def families(count, size):
    return "".join(
        f"{family}{number}\tcore {family}1 {family}2 {family}3 {family}own{number}\n"
        for family in "abcd"[:count]
        for number in range(size)
    )


def groups(project, *arguments):
    found = {}
    for row in project.rows("groups", *arguments):
        found.setdefault(row["group"], []).append(row["test"])
    return sorted(map(sorted, found.values()))


def test_each_shard_gets_one_of_each_family(project):
    project.load(families(4, 3) + "setup\tcore\nsetup\ttag\tfixture\n")
    shards = groups(project, "--shards=3")
    assert [[name[0] for name in shard] for shard in shards] == [list("abcds")] * 3
    assert len({name for shard in shards for name in shard}) == 13
    assert "only 12" in project.refuses("groups", "--shards=13")
    assert "from 1" in project.refuses("groups", "--shards=0")


def test_shards_are_balanced_by_time(project):
    project.load(SUITE + timed(big=9, copy=3, other=3, small=3))
    assert groups(project, "--shards=2") == [["big"], ["copy", "other", "small"]]


def test_concurrent_sets_share_more_than_what_all_tests_run(project):
    project.load(families(2, 3) + "lone\tcore z\nbad\tcore a1 a2 a3\nbad\toutcome\tfailed\n")
    assert groups(project, "--concurrent") == [["a0", "a1", "a2"], ["b0", "b1", "b2"]]
    rows = project.rows("groups", "--concurrent", "--size=2")
    assert len(rows) == 4
    assert all(row["shared_code"][0] == row["test"][0] for row in rows)
    assert "either" in project.refuses("groups")


def greedy_order(profiles):
    order, covered = [], set()
    left = dict(sorted(profiles.items()))
    while left:
        if not any(blocks - covered for blocks in left.values()):
            covered = set()
        order.append(max(left, key=lambda name: len(left[name] - covered)))
        covered |= left.pop(order[-1])
    return order


@pytest.mark.parametrize("seed", range(3))
def test_scores_are_as_defined(project, seed):
    generator = random.Random(seed)
    profiles = {
        f"t{n:02}": set(generator.sample(range(40), generator.randint(1, 12))) for n in range(40)
    }
    faults = [generator.sample(sorted(profiles), generator.randint(1, 4)) for _ in range(15)]
    project.load("".join(f"{name}\t{' '.join(map(str, own))}\n" for name, own in profiles.items()))
    project.write(
        "faults", "".join(f"{test}\t{n}\n" for n, own in enumerate(faults) for test in own)
    )
    ours, greedy, chance = project.rows("evaluate", "--faults=faults", "--budget=25%")
    for row, order in ((ours, names(project, "order")), (greedy, greedy_order(profiles))):
        firsts = [min(map(order.index, own)) + 1 for own in faults]
        assert row["apfd"] == pytest.approx(1 - sum(firsts) / 40 / 15 + 1 / 80, abs=1e-6)
        assert (row["tests"], row["faults_lost"]) == (10, sum(first > 10 for first in firsts))
    expected = 1 - sum(41 / (len(own) + 1) for own in faults) / 40 / 15 + 1 / 80
    assert chance["apfd"] == pytest.approx(expected, abs=0.02)
    text = project.testkin("evaluate", "--faults=faults").stdout
    assert "false_positives" in text
    assert "adequate" in text
    assert "one table" in project.refuses(
        "evaluate", "--faults=faults", "--order", "--share=9%", "--format=tsv"
    )
