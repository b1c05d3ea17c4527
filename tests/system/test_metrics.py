"""Every metric against its definition, and clustering against SciPy."""

import random
from fractions import Fraction
from itertools import combinations

import pytest
from scipy.cluster import hierarchy


def ratio(part, whole):
    return part / whole if whole else 0


def jaccard(left, right):
    return ratio(len(set(left) ^ set(right)), len(set(left) | set(right)))


def mean(values):
    values = list(values)
    return ratio(sum(values), len(values))


def shares(test, branch):
    ways = {arc: count for arc, count in test["arc"].items() if arc.startswith(f"{branch}>")}
    return {arc: count / sum(ways.values()) for arc, count in ways.items()}


def control(left, right, suite):
    sources = [arc.split(">")[0] for arc in {arc for test in suite for arc in test["arc"]}]
    distances = []
    for branch in {source for source in sources if sources.count(source) > 1}:
        p, q = shares(left, branch), shares(right, branch)
        if p and q:
            distances.append(sum(abs(p.get(arc, 0) - q.get(arc, 0)) for arc in {*p, *q}) / 2)
        elif p or q:
            distances.append(1)
    return mean(distances)


def together(test):
    return {pair for blocks in test["slice"] for pair in combinations(sorted(blocks), 2)}


def width(test, time):
    return len(test["slice"][int(time * len(test["slice"]))]) if test["slice"] else 0


def naive(left, right, suite):
    blocks = {*left["block"], *right["block"]}
    counts = [(left["block"].get(name, 0), right["block"].get(name, 0)) for name in blocks]
    # Every number of slices divides 60.
    widths = [(width(left, Fraction(n, 60)), width(right, Fraction(n, 60))) for n in range(60)]
    return {
        **{kind: jaccard(left[kind], right[kind]) for kind in ("block", "arc", "def-use")},
        "control": control(left, right, suite),
        "temporal": jaccard(together(left), together(right)),
        "temporal-width": mean(ratio(abs(a - b), a + b) for a, b in widths),
        "data": mean(((a - b) / (a + b)) ** 2 for a, b in counts),
        "time": ratio(abs(left["seconds"] - right["seconds"]), left["seconds"] + right["seconds"]),
    }


def random_test(numbers, largest):
    def some(names):
        chosen = numbers.sample(names, numbers.randrange(min(largest, len(names)) + 1))
        return {name: numbers.choice([1, 1, 2, 7, numbers.randrange(1, 10**6)]) for name in chosen}

    blocks = [f"b{number}" for number in range(12)]
    return {
        "block": some(blocks),
        "arc": some([f"b{a}>b{b}" for a in range(6) for b in range(a % 3 + 1)]),
        "def-use": some(["p", "q", "r"]),
        "slice": [set(some(blocks)) for _ in range(numbers.randrange(7))],
        "seconds": numbers.choice([0, numbers.random()]),
    }


def load(project, suite):
    lines = []
    for name, test in suite.items():
        for kind in ("block", "arc", "def-use"):
            items = " ".join(f"{item}={count}" for item, count in test[kind].items())
            lines.append(f"{name}\t{kind}\t{items}")
        lines += [f"{name}\tslice\t{' '.join(blocks)}" for blocks in test["slice"]]
        lines.append(f"{name}\tseconds\t{test['seconds']}")
    project.load("\n".join(lines))
    return suite


def random_suite(project, seed, size):
    numbers = random.Random(seed)
    return load(project, {f"t{n:02}": random_test(numbers, 2 + 2 * seed) for n in range(size)})


@pytest.mark.parametrize("seed", range(5))
def test_every_metric_and_their_weighted_mean_match_the_definitions(project, seed):
    suite = random_suite(project, seed, 35)
    names = list(naive(suite["t00"], suite["t01"], []))
    weights = {name: position for position, name in enumerate(names)}
    rows = project.rows("distances", *(f"--metric={name}={weights[name]}" for name in names))
    assert [(row["test1"], row["test2"]) for row in rows] == list(combinations(suite, 2))
    for row in rows:
        expected = naive(suite[row["test1"]], suite[row["test2"]], suite.values())
        total = sum(weights[name] * expected[name] for name in names)
        expected["distance"] = total / sum(weights.values())
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_compare_gives_the_same_figures_and_time_has_no_weight_by_default(project):
    suite = random_suite(project, 4, 9)
    expected = naive(suite["t05"], suite["t02"], suite.values())
    expected["distance"] = mean(value for name, value in expected.items() if name != "time")
    rows = project.rows("compare", "t05", "t02")
    found = {row["kind"].split(":")[-1]: float(row["detail"]) for row in rows if not row["test"]}
    assert found == pytest.approx(expected, abs=1e-6)
    assert "time" not in project.rows("distances")[0]


def test_sampled_temporal_pairs_estimate_the_true_distance(project):
    ranges = {"a": range(3000), "b": range(1000, 4000)}
    project.load("".join(f"{n}\tslice\t{' '.join(map(str, r))}\n" for n, r in ranges.items()))
    shared, each = 2000 * 1999, 3000 * 2999
    (row,) = project.rows("distances", "--metric", "temporal")
    assert row["temporal"] == pytest.approx(1 - shared / (2 * each - shared), abs=0.01)


def test_max_distance_is_inclusive_and_missing_metrics_get_one_notice(project):
    project.load("a\t1 2 3 4 5 6 7 8 9 10\nb\t1 2 3 4 5 6 7\nc\tx\n")
    rows = project.rows("distances", "--max-distance", "0.3")
    assert [(row["test1"], row["test2"], row["relation"]) for row in rows] == [
        ("a", "b", "superset")
    ]
    assert project.rows("distances", "--max-distance", "0.29") == []
    (notice,) = project.testkin("distances").stderr.splitlines()
    assert "arc, control, temporal, temporal-width, def-use" in notice


@pytest.mark.parametrize("linkage", ["complete", "average", "single"])
def test_clusters_and_dendrogram_equal_scipys(project, linkage):
    numbers = random.Random(1)
    counts = {f"t{n:02}": [numbers.randrange(1, 10**6) for _ in range(5)] for n in range(60)}
    project.load("".join(f"{t}\tb{b}={n}\n" for t in counts for b, n in enumerate(counts[t])))
    distances = [
        mean(((a - b) / (a + b)) ** 2 for a, b in zip(left, right, strict=True))
        for left, right in combinations(counts.values(), 2)
    ]
    tree = hierarchy.linkage(distances, linkage)
    cluster = ["cluster", "--metric", "data", "--linkage", linkage]

    merges = project.rows(*cluster, "--dendrogram")
    found = [merge[column] for merge in merges for column in ("left", "right", "height", "size")]
    assert found == pytest.approx(list(tree.flat), abs=1e-6)
    for option, value, criterion in (("--count", 7, "maxclust"), ("--threshold", 0.05, "distance")):
        theirs = dict(zip(counts, hierarchy.fcluster(tree, value, criterion), strict=True))
        pairs = {
            (row["cluster"], theirs[row["test"]])
            for row in project.rows(*cluster, option, str(value))
        }
        assert 1 < len(pairs) == len(set(theirs.values())) == len({ours for ours, _ in pairs}) < 60


def test_the_representative_has_the_most_blocks_then_has_failed_then_is_quickest(project):
    project.load(
        "a\t1 2 3\nb\t1 2 3 4\nc\tx\nd\tx\nd\toutcome\tfailed\n"
        "e\ty\ne\tseconds\t2\nf\ty\nf\tseconds\t1\n"
    )
    rows = project.rows("cluster", "--count", "3")
    assert " ".join(f"{r['test']}{r['cluster']}{r['representative']}" for r in rows) == (
        "a1b b1b c2d d2d e3f f3f"
    )


def test_redundancy_by_clustering_keeps_protected_tests_and_owns_up_to_lost_coverage(project):
    project.load("a\t1 2 3 x\nb\t1 2 3 y z\nc\t1 2 3\nd\t1 2 3 y z\nd\toutcome\tfailed\ne\tfar\n")
    method = ["--method", "cluster", "--metric", "block"]
    assert project.redundant(*method) == {}
    assert project.redundant(*method, "--share", "20%") == {"c": "a"}
    assert project.redundant(*method, "--threshold", "0.5", "--keep", "c") == {"a": "b"}
    assert (
        "NOT cover every block (6 of 7)"
        in project.testkin("redundant", *method, "--threshold", "0.5").stdout
    )
