"""Goals and users' rules, in the real SWI-Prolog."""

import os

import pytest

from facts import get, straight
from project import ROOT, TESTKIN

FIGURE_4 = """
filter(
    InvokesLst,
    invokes(testProgram,
        branchingPointList,
        seqNum,
        caller,
        programPoint,
        frameEpoch,
        pathCondition,
        callee,
        parameters),
   [ isHttpMethod(callee) ],
   [ testProgram,
       method(caller),
       httpMethod(callee,parameters),
       head(parameters) ],
   endpoint,
   EndpointLst)
"""
EXAMPLE = ROOT / "examples" / "rules" / "same_route.pl"


@pytest.fixture
def facts(project):
    project.load_facts(
        straight("p.T:a", "x/A:open", "x/B:read", get("/pets/1"), "x/A:close")
        + straight("p.T:b", "x/A:open", "x/B:skip", "x/A:close")
        + straight("p.T:c", "x/A:close", get("/pets/2"))
        + "exception('p.T:c', 'java/lang/Error').\n"
    )
    return project


def test_the_papers_figure_4_runs_as_printed(facts):
    (row,) = facts.rows("query", FIGURE_4)
    assert row["InvokesLst"].count("invokes(") == 9
    endpoints = facts.rows("query", "findall(E, (E = endpoint(_,_,_,_), E), All)")[0]["All"]
    assert row["EndpointLst"] == endpoints
    assert endpoints.startswith("[endpoint('p.T:a','p/T:a','GET','/pets/1'),endpoint('p.T:c'")


def test_the_papers_predicates_answer(facts):
    facts.write("list.pl", 'rest_api_regex("^/pets/").')
    goal = "similar_tp(endpoint, iseq, nonemptyEqSet, 'p.T:a', Other, [_W1], [_W2], Score)"
    goal += ", matching(endpoint, _W1, _W2), arg(4, _W2, URI)"
    assert facts.rows("query", goal) == []
    rows = facts.rows("query", goal, "--uri-regex=list.pl")
    assert rows == [{"Other": "p.T:c", "Score": 1, "URI": "/pets/2"}]
    rows = facts.rows("query", "?- trace(Test, _Trace), length(_Trace, Calls).")
    assert [row["Calls"] for row in rows] == [4, 3, 2]
    assert facts.rows("query", "exception(_, 'java/lang/Error')") == [{"result": "true"}]
    assert facts.rows("query", "exception('p.T:a', _)") == [{"result": "false"}]


def test_answers_stay_cells_whatever_they_hold(facts):
    goal = r"""writeln(chatter), member(X, ['a\tb\nend.', "größe", -1.5, f(Y, Y), 'x\e[2J'])"""
    done = facts.testkin("query", goal, "--format=tsv")
    cells = ["a%09b%0Aend.\t_", "größe\t_", "-1.5\t_", "f(A,A)\tA", "x%1B[2J\t_"]
    assert done.stdout == "X\tY\n" + "".join(f"{cell}\n" for cell in cells)
    assert done.stderr == "chatter\n"


def test_the_example_adds_a_criterion_and_a_matching(facts):
    both_ways = [("p.T:a", "p.T:b"), ("p.T:b", "p.T:a")]
    assert facts.similar("sameRoute", "--rules", EXAMPLE) == dict.fromkeys(both_ways, (0.25, 0.25))
    by_class = ["--rules", EXAMPLE, "--domain=class"]
    assert facts.similar("sameRoute", *by_class) == dict.fromkeys(both_ways, (0.5, 0.5))
    assert facts.similar("nonemptySubSeq", *by_class, "p.T:b") == {both_ways[1]: (0.75, 0.75)}
    goal = "similar_tp(invokes, trace, sameRoute, 'p.T:b', Other, _, _, _)"
    assert facts.rows("query", "--rules", EXAMPLE, goal) == [{"Other": "p.T:a"}]


def test_a_uri_that_is_in_no_fact_is_matched_too(facts):
    facts.write("list.pl", 'rest_api_regex("^/pets/.$").')
    goal = "rest_api_regex(Regex), endpoint(Test, _, _, _URI), matching_URIs(_URI, '/pets/9')"
    rows = facts.rows("query", goal, "--uri-regex=list.pl")
    assert rows == [{"Regex": "^/pets/.$", "Test": test} for test in ("p.T:a", "p.T:c")]


def test_own_rules_replace_the_usual_ones_of_their_name_and_add_to_the_facts(facts):
    rules = """
        matching(invokes, A, B) :- arg(3, A, Number), arg(3, B, Number).
        criterion(nonemptyEqSet, _, _, _, 0.1).
        endpoint(added, c, 'PUT', '/').
    """
    facts.write("rules.pl", rules)
    by_position = facts.similar("nonemptyIntersection", "--rules=rules.pl")
    assert list(by_position.values()) == [(1, 1)] * 6
    assert set(facts.similar("nonemptyEqSet", "--rules=rules.pl").values()) == {(0.1, 0.1)}
    done = facts.testkin("query", "--rules=-", "endpoint(Test, _, _, _)", input=rules)
    assert (done.stdout.split(), done.stderr) == (["Test", "p.T:a", "p.T:c", "added"], "")


def test_a_matching_can_be_on_endpoints(facts):
    rules = "% größe\nmatching(verb, endpoint(_,_,M,_), endpoint(_,_,M,_)).\n"
    facts.write("it's größe", "\ufeff" + rules.replace("\n", "\r\n"))
    facts.environment["LC_ALL"] = "C"
    found = facts.similar("nonemptyEqSet", "--rules", "it's größe", "--domain=verb", "p.T:c")
    assert found == {("p.T:c", "p.T:a"): (1, 1)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["invokes(T"], "Syntax error"),
        (["invokes(T)"], "Unknown procedure: invokes/1"),
        (["member(X, [1, a]), Y is X + 1"], "is not a function"),
        (["X = 1. X = 2."], "join goals with commas"),
        (["throw(oops)"], "oops"),
        (["member(X, [1, 2]), (X = 2 -> halt ; true)"], "halted before"),
        (["between(1, inf, X)", "--max-answers=1000"], "more answers than the limit of 1,000"),
        (["repeat, catch(sleep(9), _, true), fail", "--timeout=1"], "the limit of 1 s"),
        (["set_prolog_flag(stack_limit, 9000000), numlist(1, 9000000, L)"], "Stack limit"),
        (["true", "--rules=nonesuch"], "nonesuch: cannot read"),
        (["true", "--timeout=soon"], 'not "soon"'),
    ],
)
def test_a_goal_that_goes_wrong_prints_nothing_but_why(facts, arguments, message):
    assert message in facts.refuses("query", "--format=tsv", *arguments)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("a.\nb :- .\n", "rules.pl:2"),
        ("a.\n:- missing.\n", "rules.pl:2"),
        ("criterion(other, _, _, _, 1).", "criterion/5 clause for `mine' does not exist"),
        ("criterion(mine, _, _, _, high).", "`number' expected, found `high'"),
        ("criterion(mine, D, A, B, S) :- criterion(mine, D, A, B, S).", "the limit of 2 s"),
    ],
)
def test_rules_that_go_wrong_are_refused(facts, rules, message):
    facts.write("rules.pl", rules)
    timeout = "--timeout=2" if "limit" in message else "--timeout=0"
    assert message in facts.refuses("similar", "--rules=rules.pl", "--criterion=mine", timeout)


def test_without_prolog_it_names_the_package_and_the_rest_works(facts):
    facts.environment["PATH"] = os.path.dirname(TESTKIN)
    assert "install the package swi-prolog-nox" in facts.refuses("query", "true")
    assert facts.similar("nonemptyIntersection")
