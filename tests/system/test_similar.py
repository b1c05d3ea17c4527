"""Hyperion's relation, and the other commands on a store that holds only facts."""

import json
import random
from itertools import product

import pytest

from facts import CRITERIA, DOMAINS, HTTP_METHOD, REST_TEMPLATE, SOURCES, get, invokes, straight

EXCHANGE = f"{REST_TEMPLATE}:exchange:(Ljava/lang/String;)V"


def calls(letters):
    return [f"a/A:{letter}:()V" for letter in letters]


def sequences(project, *options):
    """The first test's sequences that have the least and the most in common with `probe`."""
    (row,) = project.rows("similar", "p.T:t", "--criterion=nonemptySubSet", "--witnesses", *options)
    return [
        row[key].replace("a/A:", "").replace(":()V", "") for key in ("min_witness1", "max_witness1")
    ]


@pytest.mark.parametrize(
    ("criterion", "first", "second", "score", "reverse"),
    [
        ("nonemptyEqSet", "abab", "ba", 1, 1),
        ("nonemptyEqSet", "ab", "abc", None, None),
        ("nonemptySubSet", "aab", "cbad", 0.5, None),
        ("nonemptyIntersection", "abx", "bcdef", 0.333333, 0.333333),
        ("nonemptyIntersection", "ab", "cd", None, None),
        ("nonemptyEqSeq", "a", "a", 1, 1),
        ("nonemptyEqSeq", "ab", "ba", None, None),
        ("nonemptySubSeq", "aca", "abcba", 0.6, None),
        ("nonemptySubSeq", "aa", "abc", None, None),
        # A greedy search would match the d and then find nothing.
        ("nonemptyCommonSeq", "dabc", "abcxd", 0.75, 0.75),
    ],
)
@pytest.mark.parametrize("engine", [[], ["--rules=/dev/null"]], ids=["C", "Prolog"])
def test_each_criterion_scores_as_defined(
    project, engine, criterion, first, second, score, reverse
):
    project.load_facts(straight("one", *calls(first)) + straight("two", *calls(second)))
    scores = {("one", "two"): score, ("two", "one"): reverse}
    expected = {pair: (value, value) for pair, value in scores.items() if value}
    assert project.similar(criterion, *engine) == expected


@pytest.mark.parametrize("engine", [[], ["--rules=/dev/null"]], ids=["C", "Prolog"])
def test_traces_follow_the_branching_points(project, engine):
    groups = [
        ([1, 10], 0, "e"),
        ([1, 1, 5, 2], 0, "c"),
        ([1], 9, "b"),
        ([1], 2, "a"),
        ([1], 2, "a"),
    ]
    facts = [invokes("p.T:t", path, number, calls(name)[0]) for path, number, name in groups]
    facts.append(invokes("p.T:t", [1, 1, 5, 2], 4, "a/A:d()V", caller="a/A:c:()V"))
    project.load_facts("".join(facts) + straight("probe", *calls("abcdefgh")))
    assert sequences(project, *engine) == ["a, b, e", "a, b, c, d"]
    assert sequences(project, *engine, "--leave-out-callee=a.A:e") == ["a, b, c, d"] * 2
    assert (
        sequences(project, *engine, "--leave-out-caller=a/A:c", "--leave-out-callee=a/A:e")
        == ["a, b, c"] * 2
    )
    assert sequences(project, *engine, "--leave-out=a/A:c") == ["a, b, e"] * 2
    assert project.similar("nonemptySubSet", *engine, "--source=iseq") == {
        ("p.T:t", "probe"): (0.375, 0.375)
    }


def random_facts(generator):
    lines = []
    for number in range(9):
        test = f"p.T:t{number}" + generator.choice(["", "[a.b]"])
        own = generator.choice([":()V", "()V"])
        for _ in range(generator.randrange(14)):
            path = generator.choices([1, 2, 11], k=generator.randrange(4))
            caller = generator.choice([f"p/T:t{number}{own}", f"p/T:t{number}x:()V", "lib/L:m:()V"])
            uri = generator.choice(["/a/1", "/a/2", "/b", "/c"])
            callee, *parameters = generator.choice(
                [
                    (f"a/A:{generator.choice('abc')}{generator.choice(['()V', ':()V'])}",),
                    ("lib/L:m:()V",),
                    get(uri),
                    (EXCHANGE, uri, generator.choice([f"{HTTP_METHOD}.GET", "put", "null"])),
                ]
            )
            line = invokes(test, path, generator.randrange(9), callee, parameters, caller)
            lines += [line] * generator.choice([1, 1, 2])
    generator.shuffle(lines)
    return "".join(lines) + "endpoint(only, 'only', get, '/a/3').\n"


@pytest.mark.parametrize("seed", range(3))
def test_the_prolog_library_and_the_kernels_agree(project, seed):
    project.load_facts(random_facts(random.Random(seed)))
    project.write("patterns.pl", 'rest_api_regex("^/a/.$").\nrest_api_regex("^/[ab]").\n')
    options = [
        "--uri-regex=patterns.pl",
        *[[], ["--leave-out=lib/"], ["--leave-out=org/", "--min-score=0.3"]][seed],
    ]
    scores = set()
    for domain, source, criterion in product(DOMAINS, SOURCES, CRITERIA):
        choice = [criterion, f"--domain={domain}", f"--source={source}", *options]
        found = project.similar(*choice)
        assert found == project.similar(*choice, "--rules=/dev/null"), choice
        scores |= set(found.values())
    assert len(scores) > 5


def test_long_traces_give_the_same_on_any_number_of_threads(project):
    generator = random.Random(1)
    tests = (straight(f"t{n}", *calls(generator.choices("abcdefgh", k=1300))) for n in range(40))
    project.load_facts("".join(tests))
    results = []
    for threads in "14":
        project.environment["OMP_NUM_THREADS"] = threads
        results.append(project.similar("nonemptyCommonSeq"))
    assert results[0] == results[1]
    assert all(results[0][second, first] == score for (first, second), score in results[0].items())
    assert len(results[0]) == 40 * 39


def test_traces_past_the_limit_are_refused(project):
    trunk = (invokes("t", [1], number, "a") for number in range(17000))
    leaves = (invokes("t", [1, number], 0, "b") for number in range(17000))
    project.load_facts("".join([*trunk, *leaves]))
    assert "more than the limit of 268435456 calls" in project.refuses("similar")


def test_bad_choices_are_refused(project):
    project.load_facts(straight("t", "a"))
    assert "the criteria are nonemptyEqSet" in project.refuses("similar", "--criterion=best")
    assert "the domains are invokes" in project.refuses("similar", "--domain=endpoints")
    assert "is no prefix" in project.refuses("similar", "--leave-out=java.*")
    assert 'no test "u"' in project.refuses("similar", "u")
    assert "no test has an element" in project.testkin("similar", "--domain=endpoint").stderr


def test_the_decisions_work_on_facts_alone(project):
    project.load_facts(
        straight("large", *calls("abc"), get("/pets/1"))
        + straight("small", *calls("ab"), get("/pets/2"))
        + straight("elsewhere", *calls("ab"), get("/owners"))
        + straight("loops", *calls("aaaa"))
        + straight("thrower", *calls("a"))
        + "exception(thrower, 'java/lang/Error')."
    )
    assert project.redundant() == {}
    project.write("patterns.pl", 'rest_api_regex("^/pets/").')
    project.write("testkin.json", json.dumps({"calls": {"uri-regex": "patterns.pl"}}))
    assert project.redundant() == {"small": "large"}
    assert "every call (4 of 4) and every endpoint (2 of 2)" in project.testkin("redundant").stdout

    rows = {(row["test1"], row["test2"]): row for row in project.rows("distances")}
    pair = rows["large", "small"]
    assert (pair["calls"], pair["endpoints"], pair["relation"]) == (0.25, 0, "superset")
    assert rows["elsewhere", "small"]["endpoints"] == 1
    clusters = project.rows("cluster", "--count=3")
    assert {row["test"]: row["representative"] for row in clusters}["small"] == "large"
    details = {row["detail"] for row in project.rows("compare", "large", "elsewhere")}
    assert {"A.c(): is called", "GET /owners: is requested"} <= details
    project.write("faults", "large\tf\n")
    assert project.rows("evaluate", "--faults=faults")[0]["flagged"] == 1
