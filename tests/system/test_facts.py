"""Reading and writing fact files."""

import gzip
import json
import random
import resource

import pytest

from facts import get, invokes, straight

HYPERION = """\
:- discontiguous invokes/9.
:- initialization(shell('touch ran. '), main).
:- X =.. invokes(ghost, [1], 1, c, 1, 1, [], m, []), Y = 0'., Z = 0''', % done.
  invokes(X, Y, Z).
% A comment with a quote: it's
invokes('a.T:t', [1, 2], 07, 'a/T:t:()V', 3, 4,
        [pointsTo('this', 'Object[1]'), isNull('x'), constr('(a < b)')], /* here too. */
        'a/B:m(I)V', [null, true, -3, 0.75f, 0L, 1.0E10d, NaNf, 'it''s', 'C:\\new', 'two
lines', "größe", 'odd name'(x), []]).
exception('a.T:t', 'java/lang/Error').
"""
STANDARD = """\
% testkin: quoted text has standard escapes
invokes('a.T:t', [1, 2], 7, 'a/T:t:()V', 3, 4, \
[pointsTo('this', 'Object[1]'), isNull('x'), constr('(a < b)')], 'a/B:m(I)V', \
[null, true, -3, 0.75, 0, 10000000000.0, 'NaNf', 'it\\'s', 'C:\\\\new', 'two\\nlines', \
'gr\\xF6\\\\xDF\\e', 'odd name'('x'), []]).
exception('a.T:t', 'java/lang/Error').
"""


def export(project, kind="facts"):
    return project.testkin("export", kind).stdout


@pytest.mark.parametrize(
    "content",
    [
        HYPERION.encode(),
        HYPERION.rstrip().encode(),
        ("\ufeff" + HYPERION.replace("\n", "\r\n")).encode(),
        (HYPERION.replace(").\n", ").  \n\n") * 2).encode(),
        gzip.compress(HYPERION.encode(), mtime=0),
        STANDARD.encode(),
        STANDARD.replace("\n", "\r").encode(),
    ],
    ids=["plain", "no last newline", "windows", "twice", "gzip", "standard", "old Mac"],
)
def test_hyperions_dialect_becomes_standard_prolog_and_no_directive_runs(project, content):
    project.write("facts.pl", content)
    project.testkin("import", "facts", "facts.pl")
    assert export(project) == STANDARD
    assert not (project.folder / "ran. ").exists()
    assert project.consult(STANDARD, "exception(T, _), write(T)") == "a.T:t"


def test_a_fact_reads_the_same_wherever_the_buffer_ends(project):
    padded = ["%" + "x" * (65536 - offset) + "\n" + HYPERION for offset in range(len(HYPERION))]
    names = [project.write(f"{number}.pl", text).name for number, text in enumerate(padded)]
    project.testkin("import", "facts", *names)
    assert export(project) == STANDARD


def test_any_text_survives_prolog_and_the_way_back(project):
    generator = random.Random(5)
    pieces = [*"'\"\\\n\r\t\0\x1b\x7f%.,()[]x 0é€\ufeff\U0001f600", ":- halt.", "\\x41\\", "''"]
    texts = ["".join(generator.choices(pieces, k=generator.randrange(8))) for _ in range(300)]
    test = "t" + "".join(pieces).replace("\0", "")
    facts = "".join(invokes(test, [1], 0, get("")[0], [text, "x"]) for text in texts)
    project.write("facts.pl", facts)
    project.testkin("import", "facts", "facts.pl")
    codes = [[ord(letter) for letter in text] for text in dict.fromkeys(texts)]

    goals = {"facts": "invokes(_,_,_,_,_,_,_,_,[T|_])", "endpoints": "endpoint(_,_,_,T)"}
    for kind, exported in {kind: export(project, kind) for kind in goals}.items():
        goal = f"findall(C, ({goals[kind]}, atom_codes(T, C)), All), write(All)"
        assert json.loads(project.consult(exported, goal)) == codes
        project.store.unlink()
        project.testkin("import", kind, "-", input=exported)
        assert export(project, kind) == exported
        assert list(project.tests()) == [test]


def test_an_import_replaces_only_what_it_brings(project):
    project.load("t\tx y\nt\toutcome\tfailed\nt\ttag\tslow\n")
    profiles = project.export()
    project.load_facts(straight("t", "a/A:old") + "exception(t, e).\n" + straight("u", "a/A:other"))
    project.load_facts("endpoint(t, c, get, '/x').\n")
    assert "a/A:old" in export(project)
    project.load_facts(straight("t", "a/A:new"))
    assert export(project).count("\n") == 3
    assert "a/A:old" not in export(project)
    assert project.export().startswith(profiles)
    assert project.tests("calls") == {"t": 1, "u": 1}


def test_other_facts_are_left_out_with_a_notice(project):
    notices = project.load_facts(straight("t", "a/A:m") + "colour(t, red).\nsize(1).\n").stderr
    assert "(standard input):2: left out colour/2" in notices


GOOD = straight("t", "a/A:m").rstrip("\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (GOOD[:-1], "expected a full stop"),
        (GOOD[:-2] + ".", 'expected "," or ")", not "."'),
        (GOOD.replace("[1]", "[1,]"), 'expected a term, not "]"'),
        (GOOD.replace("[1]", "[a]"), "branching points must be whole numbers"),
        (GOOD.replace("[1]", "[[1]]"), "branching points must be whole numbers"),
        (GOOD.replace("[1]", "1"), "argument 2 of invokes must be a list"),
        (GOOD.replace(", 0,", ", 0.5,"), "sequence number must be whole"),
        (GOOD.replace(", 0,", f", {2**63},"), "fit in 64 bits"),
        (GOOD.replace("'t'", "''"), "the test has no name"),
        (GOOD.replace("'t'", "Test"), "put Test in quotes"),
        (GOOD.replace("'t'", "\u2018t\u2019"), 'not "\u2018"'),
        (GOOD.replace("[]", "[1e999]"), "too large"),
        ("invokes(t).", "invokes takes 9 arguments, not 1"),
        ("exception(t, e) :- true.", "only facts can be imported"),
        (":- dynamic invokes/9 % no end", "the directive has no full stop"),
        ("exception(t, '.'(a, b)).", "no term named '.'"),
        (STANDARD, "import the two separately"),
        ("[t].", "a fact starts with its name"),
        ('exception(t, "open).', "quoted text is never closed"),
        ("exception(t, /* open).", "a comment is never closed"),
        ("exception(t, '\udce9').", "not UTF-8"),
        pytest.param("exception(t, " + "f(" * 100000, "deeper than the limit of 200", id="deep"),
        pytest.param("exception(t, " + "[" * 100000, "deeper than the limit of 200", id="list"),
    ],
)
def test_a_bad_fact_names_its_file_and_line_and_nothing_is_imported(project, line, message):
    project.load_facts(GOOD)
    project.write("good.pl", straight("other", "a/A:m"))
    text = f"exception(u, 'two\nlines').\n{line}\n{GOOD}\n"
    project.write("bad.pl", text.encode(errors="surrogateescape"))
    complaint = project.refuses("import", "facts", "good.pl", "bad.pl")
    assert "bad.pl:3: " in complaint
    assert message in complaint


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no invokes/9"),
        (b'rest_api_regex("^/$").', "holds no invokes/9"),
        (GOOD.encode("utf-16"), "not UTF-8"),
        (b":- unfinished", "the directive's full stop"),
        (STANDARD.replace("\\n", "\\q").encode(), "no known escape"),
        (STANDARD.replace("\\xF6", "\\xD800").encode(), "no known escape"),
    ],
)
def test_a_bad_file_is_refused(project, content, message):
    project.write("bad.pl", content)
    assert message in project.refuses("import", "facts", "bad.pl")


@pytest.mark.parametrize(
    ("start", "filler", "message"),
    [
        (b"exception(t, '", b"x", "longer than the limit of 64 MiB"),
        (b"% ", b"x", "longer than the limit of 64 MiB"),
        (b"exception(t, [", b"1,", "more terms than the limit"),
    ],
)
def test_an_endless_fact_meets_a_limit(project, start, filler, message):
    piece = gzip.compress(filler * (1 << 24), 1)
    project.write("endless.gz", gzip.compress(start) + piece * 300)
    assert message in project.refuses("import", "facts", "endless.gz")
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 1 << 20


def test_damaged_facts_in_the_store_are_told(project):
    project.load_facts(GOOD)
    project.sql("UPDATE facts SET data = substr(data, 1, length(data) - 1)")
    assert "the facts of t are unreadable" in project.refuses("similar")
