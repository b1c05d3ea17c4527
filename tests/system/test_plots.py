"""The maps behind the report, against the commands that list the same scores; and the plots."""

import json
import math
import re
from itertools import product
from xml.etree import ElementTree

import pytest

from browser import parcels
from facts import CRITERIA, get, straight
from suites import callers, families

SVG = "{http://www.w3.org/2000/svg}"
KINDS = ["heatmap", "boxplot", "dendrogram"]
GROUPS = {
    "Calls": ["--domain=invokes"],
    "Calls of the test method itself": ["--source=iseq"],
    "Endpoints": ["--domain=endpoint"],
    "Endpoints of the test method itself": ["--domain=endpoint", "--source=iseq"],
}


def maps(project, *options):
    """Each measure with its rows' names and sizes, its scores by pair of names, and its layout."""
    found = parcels(project.testkin("report", "--output=-", *options).stdout)
    summary = json.loads(found["summary"])
    atlas = summary["atlas"]
    centres = [(summary["names"][test], size) for test, size in atlas["centres"]]
    for number, measure in enumerate(atlas["measures"]):
        layout = json.loads(found[f"layout-{number}"])
        rows = dict(centres[centre] for centre in layout["order"])
        names = list(rows)
        pairs = [
            (first, second)
            for row, first in enumerate(names)
            for second in (names[: row + 1] if measure["isSymmetric"] else names)
        ]
        scores = dict(zip(pairs, found[f"cells-{number}"], strict=True))
        yield measure, rows, {pair[::-1]: score for pair, score in scores.items()} | scores, layout


def check_boxes(measure, rows, scores, layout):
    for name, box in zip(rows, layout["boxes"], strict=True):
        own = sorted(
            scores[name, other]
            for other, size in rows.items()
            for _ in range(size - (other == name))
            if scores[name, other] or not measure["isCriterion"]
        )
        ranks = (max(math.ceil(len(own) * mark / 4), 1) for mark in range(5))
        assert box == [len(own), *(own[rank - 1] if own else 0 for rank in ranks)]


@pytest.mark.parametrize("options", [(), ("--rows=9",)])
def test_a_metric_has_the_scores_of_distances(project, options):
    project.load(families(30))
    project.write("testkin.json", '{"cluster": {"weights": {"data": 3}}}')
    seen = []
    for measure, rows, scores, layout in maps(project, *options):
        seen.append(measure["name"])
        metric = [] if measure["name"] == "combined" else ["--metric", measure["name"]]
        assert (sum(rows.values()), len(rows)) == (30, 9 if options else 30)
        for row in project.rows("distances", *metric):
            if row["test1"] in rows and row["test2"] in rows:
                score = scores[row["test1"], row["test2"]]
                assert score == pytest.approx(100 * (1 - row["distance"]), abs=0.51)
                assert (score == 100) == (row["distance"] == 0)
        check_boxes(measure, rows, scores, layout)
    assert seen == ["block", "data", "time", "combined"]


@pytest.mark.parametrize("options", [(), ("--rows=9",)])
def test_a_criterion_has_the_scores_of_similar(project, options):
    project.load_facts(callers(25))
    seen = []
    for measure, rows, scores, layout in maps(project, *options):
        if not measure["isCriterion"]:
            continue
        seen.append((measure["group"], measure["name"]))
        expected = project.similar(measure["name"], *GROUPS[measure["group"]])
        for pair in product(rows, rows):
            if pair[0] != pair[1]:
                assert scores[pair] == pytest.approx(100 * expected.get(pair, [0])[0], abs=0.51)
        check_boxes(measure, rows, scores, layout)
    assert seen == list(product(GROUPS, CRITERIA))


def test_every_cluster_is_one_run_of_rows(project):
    project.load(families(30))
    _, rows, _, layout = next(maps(project))
    heights = [row["height"] for row in project.rows("cluster", "--metric=block", "--dendrogram")]
    assert [joint[-1] for joint in layout["joints"]] == pytest.approx(heights, abs=0.001)
    for count in (2, 5, 17):
        listed = project.rows("cluster", "--metric=block", f"--count={count}")
        clusters = [{row["test"]: row["cluster"] for row in listed}[name] for name in rows]
        assert sum(map(int.__ne__, clusters, clusters[1:])) == count - 1


def test_the_diagonal_has_the_mean_within_a_cluster(project):
    project.load("large\ta b c d\nhalf\ta b\nquarter\ta\nother\tx\n")
    _, rows, scores, _ = next(maps(project, "--rows=2"))
    assert rows == {"large": 3, "other": 1}
    assert (scores["large", "large"], scores["other", "other"]) == (38, 100)


def test_the_same_store_gives_the_same_page_on_any_number_of_threads(project):
    project.load(families(400))
    pages = {
        project.testkin(
            "report", "--output=-", env=project.environment | {"OMP_NUM_THREADS": count}
        ).stdout
        for count in "13"
    }
    assert len(pages) == 1


def plot(project, *arguments):
    project.testkin("plot", *arguments, "-o", "plot.svg")
    return ElementTree.parse(project.folder / "plot.svg").getroot()


@pytest.mark.parametrize("kind", KINDS)
def test_names_stay_text(project, kind):
    names = [
        "</text><script>alert(1)</script>",
        "a&amp;b ]]> \"'<!--",
        "größe",
        "%1B%FF",
        "%EF%BF%BE",
    ]
    project.load("".join(f"{name}\ta b{number}\n" for number, name in enumerate(names)))
    root = plot(project, kind)
    assert {element.text for element in root.iter(f"{SVG}text")} >= set(names)
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags <= {"svg", "title", "rect", "g", "path", "text"}


def test_a_heat_map_has_the_first_test_as_its_row(project):
    project.load_facts(
        straight("p.T:few", "a/A:a:()V") + straight("p.T:more", "a/A:a:()V", "a/A:b:()V")
    )
    root = plot(project, "heatmap", "--criterion=nonemptySubSet")
    shades = {}
    for shade, path in enumerate(root.find(f"{SVG}g")):
        column = row = 0
        for across, down in re.findall(r"m(-?\d+) (-?\d+)h1v1", path.get("d")):
            column, row = column + int(across), row + int(down)
            shades[row, column] = shade
    assert next(text.text for text in root.iter(f"{SVG}text") if "p.T" in text.text) == "p.T:few"
    assert shades == {(0, 0): 15, (0, 1): 8, (1, 1): 15}


def test_a_box_spans_the_scores_of_its_test(project):
    project.load("a\t1 2 3 4\nb\t1 2 3\nc\t1 2\nd\t1\n")
    root = plot(project, "boxplot", "--metric=block")
    (box,) = (group for group in root.iter(f"{SVG}g") if group.findtext(f"{SVG}title") == "a")
    grid = [float(path.get("d").split()[1].split("h")[0]) for path in root.findall(f"{SVG}path")]
    levels = [
        (grid[0] - float(level)) / (grid[0] - grid[-1])
        for path in box.findall(f"{SVG}path")
        for level in re.findall(r"[ V]([\d.]+)", path.get("d"))
    ]
    assert levels == [0.25, 0.75, 0.25, 0.75, 0.5]


def test_a_criterion_has_clusters_of_what_it_sees(project):
    calls = {"a": "x", "b": "x", "c": "y", "d": "y", "e": "y"}
    project.load_facts(
        "".join(straight(f"p.T:{name}", f"a/A:{name}:()V", get(uri)) for name, uri in calls.items())
    )
    root = plot(project, "dendrogram", "--criterion=nonemptyEqSet", "--domain=endpoint", "--rows=4")
    labels = [text.text for text in root.iter(f"{SVG}text") if "p.T" in text.text]
    assert labels == ["p.T:c +2", "p.T:a +1"]


def test_a_dendrogram_names_every_cluster(project):
    project.load(families(150))
    labels = [text.text for text in plot(project, "dendrogram").iter(f"{SVG}text")]
    rows = [label.partition(" +") for label in labels if label.startswith("family")]
    assert (len(rows), sum(1 + int(others or 0) for _, _, others in rows)) == (100, 150)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("report", "with -o FILE"),
        ("report -o ./testkin.db", "is the store"),
        ("report -o none/report.html", "there is no folder none"),
        ("report -o .", "cannot write"),
        ("report -o out --rows 0", "--rows takes a number from 1 to 5000"),
        ("report -o out --threshold x", 'not "x"'),
        ("plot -o out", "plot needs heatmap|boxplot|dendrogram"),
        ("plot heatmap -o out.png", "only written as SVG"),
        ("plot pie -o out", 'unknown plot "pie"'),
        ("plot heatmap -o out --criterion nonemptyEqSet", "no test has an element"),
        ("plot heatmap -o out --criterion x", 'unknown criterion "x"'),
        ("plot heatmap -o out --criterion x --metric block", "exclude each other"),
        ("plot heatmap -o out --domain endpoint", "need --criterion"),
    ],
)
def test_bad_usage_is_refused_and_an_older_file_stays(project, line, message):
    project.load("a\tb\n")
    older = project.write("out", "older")
    assert message in project.refuses(*line.split())
    assert older.read_text() == "older"
