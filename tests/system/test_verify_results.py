"""Results on mutants: how long they last, and what the other commands make of them."""

import shutil
import signal

import pytest

import graded
from graded import LIBRARY, TESTS, record_commands, record_functions, runs_mutants, verdicts
from project import wait_until

SLOW = {name: f"usleep(30000); {body}" for name, body in TESTS.items()}


def result_rows(project):
    rows = project.sql(
        "SELECT name, count(*) FROM result JOIN test ON test.id = test GROUP BY name"
    )
    return {graded.bare(name) for name, _ in rows}


def killers(project):
    """For each mutant that has any."""
    rows = enumerate(project.rows("mutants"))
    return {number: set(row["killers"].split(", ")) for number, row in rows if row["killers"]}


def test_a_second_run_starts_nothing_and_says_the_same(project):
    record_commands(project)
    first = project.testkin("verify")
    before = project.store.read_bytes()
    second = project.testkin("verify")
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert not runs_mutants(project, "redundant")
    assert project.store.read_bytes() == before


@pytest.mark.parametrize("way", [record_commands, record_functions])
def test_results_outlast_a_build_and_a_recording(project, way):
    way(project)
    project.testkin("verify", "--all")
    way(project, library=f"/* A comment. */\n\n{LIBRARY}\nint unused(void) {{ return 1; }}")
    assert not runs_mutants(project, "verify", "--all")
    assert min(row["line"] for row in project.rows("mutants")) == 4


def test_an_edit_undoes_only_the_results_that_it_could_change(project):
    record_functions(project)
    project.testkin("verify", "--all")
    edited = LIBRARY.replace("index < count", "index != count")
    record_functions(project, library=edited)
    assert result_rows(project) == set(TESTS) - {"sum"}
    project.testkin("verify", "--all")
    record_functions(project, {**TESTS, "small": TESTS["blind"]}, library=edited)
    assert result_rows(project) == set(TESTS) - {"small"}


@pytest.mark.parametrize(
    "command",
    ["./suite prints | grep -f case/expected", "./suite prints case"],
    ids=["file", "folder"],
)
def test_an_edit_to_what_a_command_names_undoes_its_results(project, command):
    record_commands(project, {"prints": 'printf("%d", clamp(7, 50));'})
    for text in ("7", "."):
        project.write("case/expected", text)
        project.record_each({"one": command})
        assert result_rows(project) == set()
        project.testkin("verify", "--all")
        assert result_rows(project) == {"one"}


def test_globs_choose_the_candidates(project):
    record_commands(project)
    assert verdicts(project, "large") == {"large": "subsumed"}
    assert result_rows(project) == {"large", "sum"}


def test_it_goes_on_where_the_budget_ended(project):
    record_commands(project, SLOW)
    done = project.testkin("redundant", "--budget", "10ms")
    assert "not reached in time" in done.stderr
    assert "No test is known to be redundant" in done.stdout
    assert set(verdicts(project, "--budget", "10ms").values()) == {"not-reached"}
    assert verdicts(project, "large") == {"large": "subsumed"}
    assert [row["test"] for row in project.rows("redundant", "--budget", "10ms")] == ["large"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_kill_loses_no_stored_result(project, number):
    record_commands(project, SLOW)
    process = project.start("verify", "--all", "-j1")
    wait_until(lambda: result_rows(project))
    stored = project.sql("SELECT * FROM result")
    process.send_signal(number)
    process.communicate()
    assert process.returncode == -number
    assert project.sql("PRAGMA integrity_check") == [("ok",)]
    assert project.sql("SELECT * FROM result")[: len(stored)] == stored
    project.testkin("verify", "--all", "-j8")
    resumed = project.rows("mutants")
    project.sql("DELETE FROM result")
    project.testkin("verify", "--all", "-j8")
    assert project.rows("mutants") == resumed


def test_kills_are_no_failures_of_a_test(project):
    record_commands(project)
    before = project.rows("tests")
    project.testkin("verify", "--all")
    assert project.rows("tests") == before


def test_merge_carries_results(project):
    record_commands(project)
    shutil.copy(project.store, project.folder / "whole.db")
    for store, globs in (("first.db", ["s*"]), ("second.db", ["large", "blind"])):
        shutil.copy(project.store, project.folder / store)
        project.testkin("verify", "--all", "--db", store, *globs)
    project.testkin("verify", "--all", "--db", "whole.db")
    project.store.unlink()
    project.testkin("merge", "first.db", "second.db")
    assert not runs_mutants(project, "verify", "--all")
    assert project.rows("mutants") == project.rows("mutants", "--db", "whole.db")


def test_each_way_of_recording_gives_the_same_kills(project):
    matrices = []
    for way in (record_commands, record_functions, graded.record_marked):
        project.store.unlink(missing_ok=True)
        way(project)
        project.testkin("verify", "--all")
        matrices.append({key: set(map(graded.bare, own)) for key, own in killers(project).items()})
    assert matrices[0] == matrices[1] == matrices[2] != {}


def test_mutants_are_listed_with_their_status_and_killers(project):
    record_commands(project, {name: TESTS[name] for name in ("small", "blind")})
    assert {row["status"] for row in project.rows("mutants")} == {
        "not run",
        "not reached",
        "survived",
    }
    project.testkin("verify", "--all")
    rows = {(row["line"], row["mutant"]): row for row in project.rows("mutants")}
    cells = {key: (row["status"], row["reached_by"], row["killers"]) for key, row in rows.items()}
    assert cells[2, "a condition is negated"] == ("killed by a check", 2, "small")
    assert cells[2, "`>` becomes `>=`"] == ("survived", 2, None)
    assert cells[3, "the result becomes 0"] == ("not reached", 0, None)
    assert {row["file"] for row in rows.values()} == {"src/library.c"}


def test_since_lists_the_survivors_on_changed_lines(project):
    record_commands(project)
    project.run("git", "init", "-q")
    project.run("git", "add", "src", "tests")
    project.run("git", "-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-qm", "a")
    edited = LIBRARY.replace(
        "    int sum = 0;\n", "    int sum = 0;\n    if (count > 100)\n        return -1;\n"
    )
    project.write("src/library.c", edited)
    assert "record them again" in project.refuses("mutants", "--since", "HEAD")
    record_commands(project, library=edited)
    rows = project.rows("mutants", "--since", "HEAD")
    assert {(row["line"], row["status"]) for row in rows} == {(9, "survived"), (10, "not reached")}
    assert "a condition is negated" not in {row["mutant"] for row in rows}


def test_compare_shows_the_mutants_that_only_one_kills(project):
    record_commands(project)
    rows = [row for row in project.rows("compare", "small", "blind") if row["kind"] == "mutant"]
    assert {(row["test"], row["function"], row["file"]) for row in rows} == {
        ("small", "clamp", "src/library.c")
    }
    assert (4, "the result becomes 0") in {(row["line"], row["detail"]) for row in rows}
    assert "Only B kills\n  src/library.c:" in project.testkin("compare", "blind", "small").stdout
    assert "They kill the same mutants" in project.testkin("compare", "small", "small_too").stdout


def test_an_adequate_selection_keeps_every_kill_and_kind(project):
    tests = {
        "a_lax": "int values[] = {7, 80, 9}; total(values, 3);",
        "negative": "clamp(-7, 50);",
        "strict": TESTS["small"],
        "strict_too": TESTS["small"],
    }

    def selected():
        return {row["test"] for row in project.rows("select", "--adequate")}

    record_commands(project, tests)
    assert selected() == {"a_lax"}
    project.testkin("verify", "--all", "strict")
    assert selected() == set(tests)
    project.testkin("verify", "--all")
    assert selected() == {"a_lax", "negative", "strict"}


def test_the_order_puts_first_what_kills_more(project):
    record_commands(project, {"blind": TESTS["blind"], "small": TESTS["small"]})
    assert project.rows("order")[0]["test"] == "blind"
    project.testkin("verify", "--all")
    assert project.rows("order")[0]["test"] == "small"


def test_evaluate_scores_the_verified_tests_beside_the_candidates(project):
    record_commands(project, {"strict": TESTS["small"], "lax": "clamp(7, 50); clamp(80, 50);"})
    project.write("faults.tsv", "strict\tfault\n")
    project.testkin("verify")
    rows = project.rows("evaluate", "--faults", "faults.tsv", "--threshold", "8")
    lost = {row["method"]: row["faults_lost"] for row in rows}
    assert (lost["containment"], lost["verified"]) == (1, 0)
