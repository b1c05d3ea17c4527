"""Go suites are recorded in one command, and selected from."""

import json
import random
import re

import pytest

from runners import LONGEST_ARGUMENT, ODD, chosen, lines_run, run_for, use_go

PRICE = """package shop

const limit = 9

// Price gives a discount.
func Price(count int) int {
	if count > limit {
		count--
	}
	return count
}

func Label(text string) string {
	for range text {
		text += `
}
`
	}
	return text
}
"""
TESTS = """package shop

import "testing"

func TestFew(t *testing.T)      { Price(1) }
func TestFewAgain(t *testing.T) { Price(2) }
func TestGröße(t *testing.T)    { Price(10) }
func TestOdd(t *testing.T) {
	for _, name := range []string{NAMES} {
		t.Run(name, func(t *testing.T) { Label(name) })
	}
}
""".replace("NAMES", json.dumps([*ODD, "a b", ""], ensure_ascii=False)[1:-1])
CART = """package cart

import (
	"example.com/shop"
	"testing"
)

func TestTotal(t *testing.T) { shop.Label("tea") }
"""


@pytest.fixture
def shop(project):
    use_go(project)
    project.write("go.mod", "module example.com/shop\n\ngo 1.20\n")
    project.write("price.go", PRICE)
    project.write("price_test.go", TESTS)
    project.write("cart/cart_test.go", CART)
    return project


def record(project, *options, status=0):
    return project.testkin("record", "-j2", *options, "--", "go", "test", "./...", status=status)


def short(names):
    return {name.split(":", 1)[1] for name in names}


def run_selection(project, *arguments):
    """The tests that ran, but for those that only hold others."""
    notes, done = run_for(project, "go", *arguments, extra="-json -count=1")
    events = map(json.loads, done.stdout.splitlines())
    ran = {event["Test"] for event in events if event["Action"] == "run"}
    return notes, ran - {"TestOdd", "TestMany"}


def test_tests_and_subtests_have_their_own_profiles(shop):
    shop.write(
        "more_test.go",
        """package shop
import "testing"
func TestWrong(t *testing.T)   { Price(1); t.Error("too cheap") }
func TestSkipped(t *testing.T) { t.Skip() }
func TestPanics(t *testing.T)  { go panic("no"); select {} }
func TestSteps(t *testing.T) {
	count := 0
	t.Run("first", func(t *testing.T) { count = 10 })
	t.Run("second", func(t *testing.T) { Price(count) })
}
func Example() {
	Price(1)
	// Output:
}""",
    )
    done = record(shop, status=1)
    outcomes = {name.split(":", 1)[1]: outcome for name, outcome in shop.tests().items()}
    assert {name: outcome for name, outcome in outcomes.items() if outcome != "passed"} == {
        "TestWrong": "failed",
        "TestSkipped": "skipped",
        "TestPanics": "failed",
    }
    assert {"TestSteps", "Example", "TestOdd/a_b", "TestOdd/a_b#01", "TestOdd/#00"} < set(outcomes)
    assert len(outcomes) == 9 + len(ODD) + 2
    assert "too cheap" in done.stderr
    assert "%16" not in done.stderr
    assert max(shop.blocks("example.com/shop:TestOdd/[x]").values()) == 3
    assert ("price.go", 15) in lines_run(shop, "example.com/shop/cart:TestTotal")
    assert "example.com/shop:TestFewAgain" in shop.redundant("--no-verify")
    record(shop, "--no-subtests", status=1)
    assert len(shop.tests()) == 10


def test_a_selection_runs_with_the_new_tests(shop):
    record(shop)
    shop.write("new_test.go", 'package shop\nimport "testing"\nfunc TestFewer(t *testing.T) {}')
    for arguments in (
        ["--adequate"],
        ["--budget=50%"],
        ["--budget=100%"],
        ["--budget=1", "--keep=*|*"],
    ):
        notes, ran = run_selection(shop, "select", *arguments)
        assert ran == short(chosen(shop, "select", *arguments)) | {"TestFewer"}
        assert ("does not set the order" in notes) == (len(ran) > 2)


def test_a_name_that_another_package_needs_is_not_skipped(shop):
    record(shop)
    shop.write("cart/cart_test.go", CART + "func TestFew(t *testing.T) {}\n")
    notes, ran = run_selection(shop, "select", "--budget=1", "--keep=*Total")
    assert ran == {"TestTotal", "TestFew"}
    assert "although they were not chosen" in notes


@pytest.mark.parametrize("is_regular", [True, False])
def test_a_long_selection_fits_in_one_argument(shop, is_regular):
    form = "%0200d" if is_regular else "%d%0200[1]d"
    names = [f"{number:0200}" if is_regular else f"{number}{number:0200}" for number in range(900)]
    shop.write(
        "price_test.go",
        f"""package shop
import ("fmt"; "testing")
func TestMany(t *testing.T) {{
	for number := 0; number < 900; number++ {{
		t.Run(fmt.Sprintf("{form}", number), func(t *testing.T) {{}})
	}}
}}""",
    )
    shop.load("".join(f"TestMany/{name}\tb{name}\n" for name in names))
    assert sum(map(len, names)) > LONGEST_ARGUMENT
    notes, ran = run_selection(shop, "select", "--budget=3")
    extra = 0 if is_regular else int(re.search(r"fit in one argument: (\d+)", notes)[1])
    assert ran >= {"TestTotal", *chosen(shop, "select", "--budget=3")}
    assert len(ran) == 4 + extra < 400


def test_a_change_reaches_the_tests_of_its_function(shop):
    shop.run("git", "init", "-q")
    shop.write(".gitignore", "FILE\n")
    shop.run("git", "add", ".")
    tree = shop.run("git", "write-tree").stdout.strip()
    record(shop)
    for old, new, expected in [
        ("count--", "count -= 2", {"TestFew", "TestFewAgain", "TestGröße"}),
        ("a discount", "less", set()),
        ("limit = 9", "limit = 8", short(shop.tests())),
        ("const", "func init() {}\nconst", short(shop.tests())),
    ]:
        shop.write("price.go", PRICE.replace(old, new))
        assert run_selection(shop, "impact", "--since", tree)[1] == expected


def test_run_builds_the_suite_again(shop):
    record(shop)
    shop.write("price.go", PRICE.replace("count--", 'panic("no")'))
    done = shop.testkin("run", "--format=json", status=1)
    failed = {row["test"] for row in json.loads(done.stdout) if row["outcome"] != "passed"}
    assert failed == {"example.com/shop:TestGröße"}


def test_a_build_that_fails_says_why(shop):
    shop.write("price.go", PRICE.replace("count--", "nonesuch()"))
    message = shop.refuses("record", "--", "go", "test", "./...")
    assert re.search("the build failed: .*price.go:8:3: undefined: nonesuch", message)


@pytest.mark.parametrize("mode", ["set", "count"])
def test_an_import_agrees_with_go(shop, mode):
    (shop.folder / "cover").mkdir()
    statements = {}
    for test in ("TestFew", "TestGröße", "TestOdd", "TestTotal"):
        path = f"cover/{test}.out"
        flags = [f"-run=^{test}$", f"-covermode={mode}", "-coverpkg=./...", f"-coverprofile={path}"]
        shop.run("go", "test", *flags, "./...")
        report = shop.run("go", "tool", "cover", f"-func={path}").stdout
        statements[test] = float(re.search(r"\(statements\)\s+([\d.]+)%", report)[1])
    assert "go test -run" in shop.refuses("import", "go", "cover/TestFew.out")
    assert "features come from: price.go\n" in shop.testkin("import", "go", "cover").stderr
    # Each of the six blocks has one statement.
    assert {
        test: round(100 * count / 6, 1) for test, count in shop.tests("blocks").items()
    } == statements
    assert (max(shop.blocks("TestOdd").values()) > 1) == (mode == "count")
    assert run_selection(shop, "select", "--budget=1", "--keep=TestFew")[1] == {
        "TestFew",
        "TestFewAgain",
    }


TREE = """package shop
import "testing"
func TestA(t *testing.T) { Price(1) }
func TestAB(t *testing.T) { t.Run("x", leaf); t.Run("y z", leaf) }
func TestB(t *testing.T) {
	t.Run("x", func(t *testing.T) { t.Run("x", leaf); t.Run("y", leaf) })
	t.Run("y", leaf)
}
func leaf(*testing.T) { Price(2) }
"""
LEAVES = {"TestA", "TestAB/x", "TestAB/y_z", "TestB/x/x", "TestB/x/y", "TestB/y"}


def random_pattern(chance):
    levels = [["A", "B", "A$", "", "(A|B)", "[/|B]"], ["x", "y z", "", "(x|y)"], ["x", "y"]]
    return "|".join(
        "/".join(chance.choice(own) for own in levels[: chance.randint(1, 3)])
        for _ in range(chance.randint(1, 2))
    )


def test_run_and_skip_choose_what_they_do_for_go(shop):
    shop.write("price_test.go", TREE)
    shop.run("go", "test", "-c", "-o", "plain")
    chance = random.Random(1)
    choices = [("AB/x|TestB", ""), ("", "B/x/x|B/x/y|A$")]
    choices += [(random_pattern(chance), random_pattern(chance)) for _ in range(8)]
    for run, skip in choices:
        output = shop.run("./plain", "-test.v", f"-test.run={run}", f"-test.skip={skip}").stdout
        expected = set(re.findall(r"--- PASS: (\S+)", output)) & LEAVES
        shop.store.unlink(missing_ok=True)
        command = ["go", "test", "-run", run, "-skip", skip]
        shop.testkin("record", "--", *command, status=0 if expected else 2)
        assert (short(shop.tests()) if expected else set()) == expected, (run, skip)


def test_shards_merge_into_the_whole_suite(shop):
    shop.write("price_test.go", TREE)
    record(shop)
    whole = {name: own.kinds["block"] for name, own in shop.profiles().items()}
    for shard in "123":
        skip = shop.testkin("groups", "--shards=3", f"--group={shard}", "--for=go").stdout.strip()
        options = [f"--db={shard}.db", "--suite=nightly"]
        shop.testkin("record", *options, "--", "go", "test", "./...", "-skip", skip)
    shop.store.unlink()
    shop.testkin("merge", "--whole", "1.db", "2.db", "3.db")
    assert set(shop.tests("tags").values()) <= {None, ""}
    assert {name: own.kinds["block"] for name, own in shop.profiles().items()} == whole
