"""The gate judges new tests by mutants, kinds and assertions, in every language."""

import json
import re
import shutil
import textwrap
from pathlib import Path

import pytest

import pythons
from gated import LANGUAGES, Python
from project import ROOT, TESTKIN


def expects(call, claim, variable="found"):
    return [("let", variable, call), ("check", f"{variable} {claim}")]


OLD = {
    "few": expects("price(3)", "== 6"),
    "many": expects("price(20)", "== 39"),
    "lax": expects("area(4)", "!= 0"),
    "paid": expects("refund(5)", "== 12"),
    "smoke": [("call", "area(5)")],
}
NEW = {
    "pasted": (OLD["few"], "repeats"),
    "renamed": (expects("price(20)", "== 39", "total"), "repeats"),
    "weaker": (expects("refund(6)", "> 0"), "repeats"),
    "silent": ([("call", "weight(2)")], "checks-nothing"),
    "trivial": ([("call", "weight(3)"), ("true",)], "checks-nothing"),
    "mocked": ([("mock",)], "checks-nothing"),
    "exact": (expects("area(4)", "== 19"), "adds"),
    "boundary": (expects("price(9)", "== 18"), "adds"),
    "path": (expects("refund(-5)", "== 0"), "adds"),
    "weighed": (expects("weight(2)", "== 10"), "adds"),
}


def start(language, new):
    language.write("old", OLD)
    language.record("base.db", "old")
    language.write("new", new)
    return language


def judged(language, store, *options):
    rows = language.project.rows("novelty", "--db", store, "--base=base.db", *options)
    return {language.short(row["test"]): row for row in rows}


def verdicts(language, store, *options):
    return {name: row["verdict"] for name, row in judged(language, store, *options).items()}


@pytest.mark.parametrize("kind", LANGUAGES, ids=lambda kind: kind.__name__)
def test_each_kind_of_new_test_gets_its_verdict(project, kind):
    language = start(kind(project), {name: steps for name, (steps, _) in NEW.items()})
    expected = {name: verdict for name, (_, verdict) in NEW.items()}
    language.record("all.db", "old", "new")
    language.record("new.db", "new")
    rows = judged(language, "all.db")
    assert {name: row["verdict"] for name, row in rows.items()} == expected, rows
    assert "a copy of" in rows["renamed"]["reason"]
    assert "only it kills" in rows["exact"]["reason"]
    assert verdicts(language, "new.db") == expected

    weak = {language.short(row["test"]): row for row in project.rows("weak", "--db=all.db")}
    assert set(weak) == {"smoke", "silent", "trivial", "mocked"}
    assert weak["smoke"]["mutants_passed"] == len(weak["smoke"]["mutants"].split("; ")) > 0
    assert weak["mocked"]["reason"] == "it runs no application code"


def gate(project, *options, status):
    arguments = ["--db=new.db", "--base=base.db", "--fail-below=1", *options]
    return project.testkin("novelty", *arguments, status=status)


def test_a_test_that_runs_nothing_fails_when_it_comes_alone(project):
    start(Python(project), {"mocked": [("mock",)]}).record("new.db", "new")
    assert "checks-nothing" in gate(project, status=1).stdout


def test_only_the_rivals_are_recorded_again_and_no_store_gains_them(project):
    start(Python(project), {"weaker": NEW["weaker"][0]}).record("new.db", "new")
    base = (project.folder / "base.db").read_bytes()
    assert "recording 1 existing test again" in gate(project, status=1).stderr
    assert (project.folder / "base.db").read_bytes() == base
    assert len(project.rows("tests", "--db=new.db")) == 1


def test_a_base_from_elsewhere_is_only_run_when_trusted(project):
    language = start(Python(project), {name: NEW[name][0] for name in ("weaker", "renamed")})
    language.record("new.db", "new")
    project.sql("UPDATE recipe SET origin = 1", "base.db")
    assert verdicts(language, "new.db") == {"weaker": "unsure", "renamed": "repeats"}
    notices = gate(project, status=1).stderr
    assert "--trust-base" in notices
    assert "recording" not in notices
    assert set(verdicts(language, "new.db", "--trust-base").values()) == {"repeats"}


def test_a_base_from_another_copy_of_the_project(project):
    language = start(Python(project), {"weaker": NEW["weaker"][0]})
    moved = project.folder.with_name(project.folder.name + "-moved")
    shutil.move(project.folder, moved)
    project.folder = moved
    language.record("new.db", "new")
    assert verdicts(language, "new.db") == {"weaker": "repeats"}


def test_a_deleted_test_covers_nothing(project):
    language = start(Python(project), {"pasted": OLD["paid"]})
    language.write("old", {name: own for name, own in OLD.items() if name != "paid"})
    language.record("new.db", "new")
    assert verdicts(language, "new.db") == {"pasted": "adds"}


def test_a_test_that_only_has_a_new_name_passes(project):
    case = '@pytest.mark.parametrize("_", [os.environ["ID"]])\ndef test_case(_):\n    assert True\n'
    project.write("test_ids.py", f"import os, pytest\n{case}")
    project.environment["ID"] = "then"
    language = start(Python(project), {"renamed": OLD["smoke"]})
    language.write("old", {name: own for name, own in OLD.items() if name != "smoke"})
    project.environment["ID"] = "now"
    language.record("new.db", "old", "new")
    assert verdicts(language, "new.db") == {"renamed": "unsure", "case[now]": "unsure"}


def test_an_old_test_that_now_reaches_new_code_covers_it(project):
    language = start(Python(project), {"again": expects("tax(5)", "== 12")})
    text = (project.folder / "app.py").read_text().replace("return count + 7", "return tax(count)")
    project.write("app.py", text + "def tax(count):\n    return count + 7\n")
    language.record("new.db", "new")
    language.record("all.db", "old", "new")
    assert verdicts(language, "new.db") == verdicts(language, "all.db") == {"again": "repeats"}


NAMES = """
import re
NAME = re.compile(r"^[a-z]+{}")
def valid(text):
    return bool(NAME.match(text))
"""
REFUSES = "def test_{}():\n    assert not app.valid({!r})\n"


def test_the_test_of_a_fix_passes_although_no_mutant_stands_for_the_fault(project):
    old = REFUSES.format("old", "a\tb")
    pythons.write(project, NAMES.format("$"), old)
    pythons.record(project, options=["--db=base.db"])
    new = REFUSES.format("newline", "ab\n") + REFUSES.format("pasted", "a\tb")
    pythons.write(project, NAMES.format(r"\Z"), old + new)
    pythons.record(project)
    found = verdicts(Python(project), "testkin.db")
    assert found == {"newline": "unsure", "pasted": "repeats"}


def test_a_regression_test_passes_unless_it_is_a_copy(project):
    new = {"issue_17": NEW["weaker"][0], "bug_18": OLD["few"]}
    language = start(Python(project), new)
    language.record("new.db", "old", "new")
    assert verdicts(language, "new.db") == {"issue_17": "unsure", "bug_18": "repeats"}


HELPED = """
def agree(found, wanted):
    assert found == wanted
def test_helped():
    agree(app.validate(2), 4)
def test_raises():
    with pytest.raises(TypeError):
        app.validate(None)
def test_named_like_a_check():
    app.validate(3)
"""


def test_a_helper_s_assertion_counts_and_the_application_s_name_does_not(project):
    pythons.write(project, "def validate(count):\n    return count * 2\n", HELPED)
    pythons.record(project)
    assert [pythons.short(row["test"]) for row in project.rows("weak")] == ["named_like_a_check"]


def test_without_mutants_an_own_assertion_passes(project):
    language = start(Python(project), {name: NEW[name][0] for name in ("exact", "renamed")})
    language.record("new.db", "old", "new")
    assert verdicts(language, "new.db", "--no-verify") == {"exact": "unsure", "renamed": "repeats"}


def test_annotations_stand_at_the_tests_lines(project):
    language = start(Python(project), {"path": NEW["path"][0], "silent": NEW["silent"][0]})
    text = (project.folder / "test_new.py").read_text()
    odd = (
        'import pytest\n@pytest.mark.parametrize("_", ["%0A::x{0}"])\ndef test_odd(_):\n    pass\n'
    )
    project.write("a,b/test_new.py", text + odd)
    (project.folder / "test_new.py").unlink()
    language.record("new.db", "old", "new")
    done = gate(project, "--annotate", "--sarif=out.sarif", status=1)
    head = (
        "::error file=a%2Cb/test_new.py,line={},title=This test checks nothing::a,b/test_new.py::"
    )
    assert sorted(line for line in done.stderr.splitlines() if line.startswith("::")) == [
        head.format(6)
        + "test_silent: it asserts nothing, and only a crash or a hang makes it fail",
        head.format(9) + "test_odd[%250A::x{0}]: it runs no application code",
    ]
    (run,) = json.loads((project.folder / "out.sarif").read_text())["runs"]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["checks-nothing"]
    places = {
        own["message"]["text"].split(": ")[0]: own["locations"][0]["physicalLocation"]
        for own in run["results"]
    }
    assert places[r"a,b/test_new.py::test_odd\[%0A::x{{0}}\]"] == {
        "artifactLocation": {"uri": "a%2Cb/test_new.py"},
        "region": {"startLine": 9},
    }


def test_the_manual_s_workflow_passes_a_good_test_and_fails_others(project):
    workflow = (ROOT / "docs" / "ci.md").read_text()
    _, record, judge = map(textwrap.dedent, re.findall(r"run: \|\n((?: {10}.*\n)+)", workflow))
    language = Python(project)
    language.write("old", OLD)
    project.write(".gitignore", "*.db*\nchanged\nsummary\ncache\n")
    project.run("git", "init", "--quiet")
    project.run("git", "remote", "add", "origin", ".")
    project.commit()
    project.environment["BASE"] = project.run("git", "rev-parse", "HEAD").stdout.strip()
    project.environment["PATH"] += f":{Path(TESTKIN).parent}"
    project.environment["GITHUB_STEP_SUMMARY"] = "summary"
    failing = expects("price(1)", "== 0")
    for steps, status in [(NEW["path"][0], 0), (NEW["weaker"][0], 1), (failing, 123)]:
        project.run("rm", "-f", "new.db", "base.db")
        language.write("new", {"case": steps})
        project.commit()
        project.run("bash", "-eo", "pipefail", "-c", record + judge, status=status)
    assert "| repeats |" in (project.folder / "summary").read_text()
