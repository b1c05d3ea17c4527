"""Results on mutants go out in Stryker's schema, and its reports come in as faults."""

import json

import pytest

import pythons

APP = "def price(count):\n    return count * 2 if count < 10 else count\n"
TESTS = """
def test_exact():
    assert app.price(3) == 6
def test_lax():
    assert app.price(4) > 0
"""


def scored(project, path):
    return project.rows("evaluate", "--faults", path, "--share=50%")[0]


def test_the_export_has_every_mutant_with_its_killers_and_is_read_back(project):
    pythons.write(project, APP, TESTS)
    pythons.record(project)
    assert "verify --all" in project.refuses("export", "mutants")
    project.testkin("verify")
    project.write("part.json", project.testkin("export", "mutants").stdout)
    assert "lacks some killers" in project.refuses("evaluate", "--faults=part.json")

    project.testkin("verify", "--all")
    text = project.testkin("export", "mutants").stdout
    report = json.loads(text)
    names = {own["id"]: own["name"] for own in report["testFiles"]["test_app.py"]["tests"]}
    file = report["files"]["app.py"]
    assert (report["schemaVersion"], file["language"], file["source"]) == ("2", "python", APP)
    rows = project.rows("mutants")
    assert [
        (own["mutatorName"], own["location"]["start"]["line"], len(own["coveredBy"]))
        for own in file["mutants"]
    ] == [(row["mutant"], row["line"], row["reached_by"]) for row in rows]
    for mutant, row in zip(file["mutants"], rows, strict=True):
        assert ", ".join(names[own] for own in mutant["killedBy"]) == (row["killers"] or "")
        assert (mutant["status"] == "Killed") == (row["killed_by"] > 0)
    project.write("all.json", text)
    assert scored(project, "all.json")["faults"] == sum(row["killed_by"] > 0 for row in rows)


def report_of_strykerjs(**more):
    tests = {"a.test.js": ["sum adds", "sum adds \udbae😀"], "b.test.js": ["sum adds", "gone"]}
    files = {
        file: {"tests": [{"id": f"{file[0]}{n}", "name": name} for n, name in enumerate(names)]}
        for file, names in tests.items()
    }
    mutants = [
        {"status": "Killed", "killedBy": ["a0"]},
        {"status": "Killed", "killedBy": ["a1", "b0"]},
        {"status": "Killed", "killedBy": ["b1"]},
        {"status": "Timeout"},
        {"status": "Survived", "killedBy": []},
    ]
    return {"files": {"sum.js": {"mutants": mutants}}, "testFiles": files, **more}


@pytest.fixture
def sums(project):
    project.load("a.test.js > sum > adds\tx\na.test.js > sum > adds \\udbae😀\tx y\n")
    project.load("b.test.js > sum > adds\tz\n")
    return project


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_a_report_of_strykerjs_names_tests_by_their_files_and_titles(sums, indent):
    text = json.dumps(report_of_strykerjs(), indent=indent)
    sums.write("report.json", "\ufeff" + text.replace("\n", "\r\n"))
    row = scored(sums, "report.json")
    assert (row["flagged"], row["false_positives"], row["faults"]) == (1, 1, 2)
    notices = sums.testkin("evaluate", "--faults=report.json").stderr
    assert 'such as "gone": 1' in notices
    assert "timed out in no named test: 1" in notices


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(report_of_strykerjs(config={"disableBail": False})), "--disableBail"),
        (json.dumps(report_of_strykerjs())[:-9], "not valid JSON"),
        ('{"name": "a package"}', "Stryker's report"),
        ('{"files": {}}', "no test killed"),
    ],
)
def test_a_report_that_would_mislead_is_refused(sums, text, cause):
    sums.write("report.json", text)
    assert cause in sums.refuses("evaluate", "--faults=report.json")
