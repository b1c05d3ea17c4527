"""Bad usage ends with status 2, a message that names the cause, and an unchanged store."""

import re
import shlex

import pytest


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Usage: testkin COMMAND"),
        ("redundnat", 'unknown command "redundnat"'),
        ("tests --colour", "--colour"),
        ("tests extra", 'unexpected argument "extra"'),
        ("tests --format csv", '--format takes text, tsv, json or markdown, not "csv"'),
        ("tests --db ''", "--db needs"),
        ("redundant --threshold", "--threshold"),
        ("redundant --threshold -1", 'not "-1"'),
        ("redundant --threshold nan", 'not "nan"'),
        ("redundant --threshold 1,5", 'not "1,5"'),
        ("redundant --share 101%", 'not "101%"'),
        ("redundant --share 0.2", "could mean 0.2% or 20%"),
        ("redundant --share 5% --threshold 1", "exclude each other"),
        ("redundant --method magic", 'not "magic"'),
        ("redundant --metric block", "need --method cluster"),
        ("redundant --method cluster --threshold 8", "a distance from 0 to 1"),
        ("distances --metric colour", 'unknown metric "colour"'),
        ("distances --metric block=-1", 'not "-1"'),
        ("distances --metric block --metric block=2", "block twice"),
        ("distances --metric temporal", "no data for them: temporal"),
        ("distances --metric block=0", "no metric with any weight"),
        ("distances --max-distance 2", 'not "2"'),
        ("cluster --linkage ward", 'not "ward"'),
        ("cluster --count 0", "--count takes"),
        ("cluster --count 2", "--count takes"),
        ("cluster --count 1 --threshold 0", "exclude each other"),
        ("compare a", "compare needs TEST TEST"),
        ("compare a nobody", 'no test "nobody"'),
        ("evaluate", "needs --faults"),
        ("evaluate --faults nonesuch", "nonesuch: cannot read: No such file"),
        ("evaluate --faults f --metric arc", "need --method cluster"),
        ("learn", "needs --faults"),
        ("learn --faults f --penalty -1", 'not "-1"'),
        ("learn --faults f --method magic", 'not "magic"'),
        ("inspect", "inspect needs FILE"),
        ("inspect nonesuch", "nonesuch: no such file"),
        ("inspect .", ".: not a file"),
        ("tests --settings ''", "--settings needs"),
        ("tests --settings nonesuch", "nonesuch: cannot read"),
        ("record --binary --test-function t -- true", "excludes --test-function"),
        ("similar", "the store holds no facts"),
        ("similar --source all", 'unknown source "all"'),
        ("similar --timeout 1", "needs --rules"),
        ("query", "query needs GOAL"),
        ("query ' '", "query needs a goal"),
        ("query true --max-answers 0", "--max-answers takes"),
        ("export facts", "the store holds no facts"),
        ("-e", "--extract-similarity needs CONFIGURATION"),
        ("-g nonesuch", "nonesuch: cannot read"),
        ("import profiles", "import needs coveragepy|lcov|"),
        ("import profiles .", ".: cannot read: Is a directory"),
        ("import poetry x", 'unknown kind "poetry"'),
        ("export poetry", 'unknown kind "poetry"'),
        ("record", "exactly one of"),
        ("record --each x -- true", "exactly one of"),
        ("record --each x --each y", "exactly one of"),
        ("forget a b", 'no test matches "b"'),
        ("record --each x --name n", "--name"),
        ("record -j 0 -- true", "-j takes"),
        ("record -j many -- true", "many"),
        ("record --repeat 0 -- true", "--repeat takes"),
        ("record --timeout soon -- true", 'not "soon"'),
        ("record --root nonesuch -- true", "nonesuch: cannot be the root"),
        ("record --test-function 't[ab]' -- true", "only * and ?"),
    ],
)
def test_bad_usage_is_refused(project, line, message):
    project.load("a\tx\n")
    assert message in project.refuses(*shlex.split(line))


def test_every_command_has_help_with_an_example_of_its_own_options(project):
    commands = re.findall(r"^  (?:-., )?([a-z-]+)", project.testkin("--help").stdout, re.M)
    assert {"cc", "doctor", "--analyze"} < set(commands)
    for command in commands:
        told = project.testkin(command, "--help").stdout
        assert project.testkin("help", command).stdout == told
        options, example = told.split("Example:")
        assert f"testkin {command}" in example
        assert all(name in options for name in re.findall(r" (--?[a-z-]+)", example))


def test_arguments_and_output_are_the_same_in_any_locale(project):
    project.load("größe\tx\nü\tx\n")
    project.environment["LC_ALL"] = "C"
    assert project.redundant("--keep", "?") == {"größe": "ü"}


def test_a_part_of_a_name_gets_the_whole_as_a_hint(project):
    project.load("shop.CartTest:adds\tx\nshop.CartTest:addsTwice\tx\n")
    hint = 'such as "shop.CartTest:adds"'
    assert hint in project.refuses("compare", "CartTest#adds", "adds")
    assert hint in project.refuses("novelty", "Cart*")
    assert hint in project.testkin("redundant", "--keep=adds").stderr
