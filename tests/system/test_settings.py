"""The project's settings file."""

import json

import pytest

TRIPLETS = "".join(f"{name}\tx y\n{name}\tseconds\t{time}\n" for time, name in enumerate("abc", 1))


def write(project, settings, name="testkin.json"):
    project.write(name, json.dumps(settings))


def representative(project):
    (name,) = {row["representative"] for row in project.rows("cluster")}
    return name


def test_failures_then_priority_then_time_choose_the_representative(project):
    project.load(TRIPLETS + "c\ttag\tregression\n")
    assert representative(project) == "a"
    write(project, {"priority": ["regression"]})
    assert representative(project) == "c"
    assert project.redundant() == {"a": "c", "b": "c"}
    write(project, {"tags": {"smoke": ["b*"]}, "priority": ["smoke", "regression"]})
    assert representative(project) == "b"
    assert project.tests("tags") == {"a": "", "b": "smoke", "c": "regression"}
    write(project, {"tags": {"generated": ["a"]}, "priority": ["*", "generated"]})
    assert representative(project) == "b"

    project.load("a\tx y\na\toutcome\tfailed\n")
    project.load("a\tx y\n")
    assert representative(project) == "a"


def test_keep_adds_to_the_option(project):
    project.load(TRIPLETS)
    write(project, {"keep": ["c", "typo"]})
    for method in ("containment", "cluster"):
        assert "c" not in project.redundant("--method", method)
    assert project.redundant("--keep", "b") == {"a": "b"}
    assert '"typo" matches no test' in project.testkin("redundant").stderr
    write(project, {"priority": ["smoek", "*"]})
    assert project.testkin("redundant").stderr.count("is the tag of no test") == 1


def test_include_and_exclude_choose_the_code(echo):
    write(echo, {"include": ["*.c"], "exclude": ["library.c"]})
    assert "come from: test_echo.c\n" in echo.record_each({"one": "./echo 1"}).stderr
    write(echo, {"include": ["test_echo.c"]})
    notices = echo.record_each({"one": "./echo 1"}, "--include", "library.c").stderr
    assert "come from: library.c\n" in notices


def test_containment_takes_its_weights_and_threshold(project):
    project.load("a\tx\na\tvalue\tc/1 c/2 c/3\nb\tx y\nb\tvalue\tc/4\n")
    assert [row["cost"] for row in project.rows("redundant")] == [0.75]
    write(project, {"containment": {"weights": {"values": 0.35}, "threshold": 1}})
    assert project.redundant() == {}
    assert 'using the settings for "containment"' in project.testkin("redundant").stderr
    assert [row["cost"] for row in project.rows("redundant", "--threshold", "2")] == [1.05]
    costs = [row["detail"] for row in project.rows("compare", "a", "b") if row["kind"] == "cost"]
    assert costs[0] == "1.050000"
    project.write("faults", "a\tf\n")
    assert project.rows("evaluate", "--faults", "faults")[0]["setting"] == "threshold 1"


def test_clustering_takes_its_weights_threshold_and_linkage(project):
    project.load("a\t1 2 3 4\nb\t2 3 4 5\nc\t3 4 5 6\na\tseconds\t1\nb\tseconds\t3\n")
    cluster = {"weights": {"data": 0}, "threshold": 0.4, "linkage": "single"}
    write(project, {"cluster": cluster})
    assert project.rows("distances")[0]["distance"] == 0.4
    assert len(project.redundant("--method", "cluster")) == 2
    assert len(project.redundant("--method", "cluster", "--linkage", "complete")) == 1
    assert [row["cluster"] for row in project.rows("cluster")] == [1, 1, 1]
    assert [row["cluster"] for row in project.rows("cluster", "--metric", "block")] == [1, 2, 3]
    write(project, {"cluster": {"weights": {"data": 0, "time": 3}}})
    assert project.rows("distances")[0]["distance"] == 0.475


def test_the_nearest_file_within_the_checkout_applies(project):
    project.load(TRIPLETS)
    project.environment["TESTKIN_DB"] = str(project.store)
    deep = project.folder / "checkout" / "part" / "build"
    deep.mkdir(parents=True)
    (project.folder / "checkout" / ".git").mkdir()

    def keeper(*options):
        done = project.testkin("redundant", "--format=json", *options, cwd=deep)
        return json.loads(done.stdout)[0]["covered_by"]

    write(project, {"keep": ["c"]})
    assert keeper() == "a"
    write(project, {"keep": ["b"]}, "checkout/testkin.json")
    assert keeper() == "b"
    write(project, {"keep": ["c"]}, "checkout/part/testkin.json")
    assert keeper() == "c"
    project.environment["TESTKIN_SETTINGS"] = "../../testkin.json"
    assert keeper() == "b"
    assert keeper("--settings", "/dev/null") == "a"


def test_a_file_from_a_windows_editor_reads_the_same(project):
    project.load(TRIPLETS)
    project.write("testkin.json", '\ufeff\r\n{ \r\n\t"keep": ["c"] \r\n}')
    assert project.redundant() == {"a": "c", "b": "c"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"keep": ["a",]\n}', "testkin.json:2: not valid JSON"),
        ('{"keep": [], "keep": []}', "duplicate object key"),
        ('{"keep": ["a"]}'.encode("utf-16"), "not UTF-8"),
        pytest.param(" " * (17 << 20), "limit of 16 MiB", id="huge"),
        pytest.param("[" * 100000, "maximum parsing depth", id="deep"),
        ("[]", "one JSON object"),
        ('{"kep": []}', 'testkin.json: unknown key "kep"'),
        ('{"keep": "a"}', '"keep" must be a list'),
        ('{"exclude": [""]}', '"exclude" must be a list'),
        ('{"tags": ["a"]}', '"tags" must give globs'),
        ('{"tags": {"slow": 1}}', '"slow" must be a list'),
        ('{"containment": 4}', "must be an object"),
        ('{"containment": {"threshold": "4"}}', "without quotes"),
        ('{"containment": {"linkage": "single"}}', 'in "containment": unknown key "linkage"'),
        ('{"containment": {"weights": {"arc": 1}}}', "the weights are arcs, counts"),
        ('{"containment": {"weights": {"near": 0.33}}}', "a multiple of 0.05"),
        ('{"containment": {"weights": {"near": 11}}}', "from 0 to 10"),
        ('{"cluster": {"weights": [1]}}', "a number for each name"),
        ('{"cluster": {"weights": {"arc": -1}}}', '"arc" must be a number'),
        ('{"cluster": {"threshold": 8}}', "from 0 to 1"),
        ('{"cluster": {"linkage": "ward"}}', '"linkage" must be'),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(project, content, message):
    project.load(TRIPLETS)
    project.write("testkin.json", content)
    assert message in project.refuses("tests")
    assert message in project.refuses("record", "--", "true")
