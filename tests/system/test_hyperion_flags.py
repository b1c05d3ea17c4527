"""Hyperion's own command line."""

import json
from itertools import combinations

import pytest

from facts import get, invokes, straight

TESTS = {'z"1': "abc", "z2": "abc", "y": "abx", "x": "pq", "w": "pq", "v": "k"}


@pytest.fixture
def files(project):
    facts = [straight(name, *(f"a/A:{letter}" for letter in each)) for name, each in TESTS.items()]
    project.write("one.pl", "".join(facts[:3]))
    project.write("two.pl", "".join(facts[3:]))
    return project


def configure(project, **keys):
    project.write("conf.json", json.dumps({"invokes": ["one.pl", "two.pl"], **keys}))


def run(project, *words, **keys):
    configure(project, **keys)
    return json.loads(project.testkin(*words, "conf.json").stdout)


def test_extraction_writes_what_similar_prints_and_needs_no_store(files):
    configure(
        files, metric="nonemptyIntersection", domain="invokes", outputFile="out.json", colour=1
    )
    done = files.testkin("--extract-similarity", "conf.json")
    assert done.stdout == ""
    assert '"colour" has no meaning' in done.stderr
    assert not files.store.exists()
    rows = json.loads((files.folder / "out.json").read_text())
    files.testkin("import", "facts", "one.pl", "two.pl")
    expected = [
        (*pair, scores[0]) for pair, scores in files.similar("nonemptyIntersection").items()
    ]
    assert [(row["tp1"], row["tp2"], round(row["score"], 6)) for row in rows] == expected
    assert len(rows) == 8


def test_extraction_takes_the_least_score_the_black_list_and_patterns(files):
    files.write(
        "one.pl", straight("t", "a/A:a", "java/S:m", get("/p/1")) + invokes("t", [2], 1, "a/A:a")
    )
    files.write("two.pl", straight("u", "a/A:a", "a/A:b", get("/p/2")))
    files.write("list.pl", 'rest_api_regex("^/p/").')
    assert run(files, "-e", metric="nonemptyIntersection")[0]["score"] == pytest.approx(2 / 3)
    black = ["java.", "org/"]
    assert run(files, "-e", metric="nonemptyIntersection", invokesBlackList=black)[0]["score"] == 1
    endpoints = {"metric": "nonemptyEqSet", "domain": "endpoint", "invokesBlackList": black}
    assert run(files, "-e", **endpoints, regex="") == []
    assert len(run(files, "-e", **endpoints, regex="list.pl")) == 2


@pytest.mark.parametrize("spelling", ["tp", "TP", None])
def test_grouping_includes_one_of_each_kind(files, spelling):
    rows = run(files, "-e", metric="nonemptyIntersection")
    files.write("pairs.json", json.dumps(rows).replace('"tp', f'"{spelling}'))
    keys = {"policy": "nonemptyIntersection", "similarityFile": spelling and "pairs.json"}
    for threshold, size in [(0.5, 3), (0.7, 4), (1, 6)]:
        rivals = {(row["tp1"], row["tp2"]) for row in rows if row["score"] > threshold}
        groups = run(files, "--group-similar-tests", **keys, threshold=threshold)
        assert sorted(groups["include"] + groups["exclude"]) == sorted(TESTS)
        assert len(groups["include"]) == size
        assert not rivals & set(combinations(groups["include"], 2))


def test_grouping_keeps_what_the_settings_keep_and_tells_what_is_lost(files):
    files.write("testkin.json", '{"keep": ["z*"]}')
    configure(files, policy="nonemptyIntersection", threshold=0.5)
    done = files.testkin("-g", "conf.json")
    assert {'z"1', "z2", "y"} & set(json.loads(done.stdout)["include"]) == {'z"1', "z2"}
    assert "only 6 of the 7 calls" in done.stderr


def test_the_seed_decides_the_order(files):
    def chosen(*options, **keys):
        return tuple(run(files, "-g", *options, policy="random", threshold=2, **keys)["include"])

    results = [chosen(f"--seed={seed}") for seed in range(8)]
    assert {len(result) for result in results} == {2}
    assert len(set(results)) > 3
    assert (chosen(), chosen(seed=5)) == (results[0], results[5])


@pytest.mark.parametrize(
    ("flag", "keys", "message"),
    [
        ("-e", {}, '"metric" must name a criterion'),
        ("-e", {"metric": "best"}, 'conf.json: unknown criterion "best"'),
        ("-e", {"metric": "nonemptyEqSet", "domain": 3}, '"domain" must be a string'),
        ("-e", {"metric": "nonemptyEqSet", "invokes": []}, '"invokes" must list'),
        ("-e", {"metric": "nonemptyEqSet", "invokes": "gone.pl"}, "gone.pl: cannot read"),
        ("-e", {"metric": "nonemptyEqSet", "outputFile": "no/such.json"}, "no/such.json"),
        ("-e", {"metric": "nonemptyEqSet", "outputFile": "./two.pl"}, "would overwrite the input"),
        ("-g", {"threshold": 0.5}, '"policy" must be random or a criterion'),
        ("-g", {"policy": "nonemptyEqSet", "threshold": 5}, "a score from 0 to 1"),
        ("-g", {"policy": "random", "threshold": 0.5}, "a number of tests"),
        ("-g", {"policy": "random", "threshold": 1, "seed": "x"}, "a whole number"),
        (
            "-g",
            {"policy": "nonemptyEqSet", "threshold": 0, "similarityFile": "conf.json"},
            "a JSON list",
        ),
    ],
)
def test_a_bad_configuration_is_refused(files, flag, keys, message):
    configure(files, **keys)
    assert message in files.refuses(flag, "conf.json")
