"""Go's verdicts are checked on mutants, and no mutant harms anything or reaches the next."""

from go_modules import record, short, verdicts, write

SHOP = """
    const each = 2
    func Price(count int) int {
        if count > 9 { count-- }
        return count * each
    }
    func Label(text string) string { return "#" + strings.TrimSpace(text) }
    func Same(text string) string { return text }
"""
TESTS = """
    func check(t *testing.T, holds bool) { if !holds { t.Fail() } }
    func TestWeak(t *testing.T) { check(t, Price(3) > 0) }
    func TestExact(t *testing.T) { check(t, Price(4) == 8) }
    func TestExactAgain(t *testing.T) { check(t, Price(4) == 8) }
    func TestIdle(t *testing.T) { Price(5) }
    func TestNegative(t *testing.T) { check(t, Price(-4) < 0) }
    func TestMany(t *testing.T) { check(t, Price(20) == 38) }
    func TestPlain(t *testing.T) { check(t, Label("ab") == "#ab") }
    func TestPadded(t *testing.T) { check(t, Label(" ab") == "#ab") }
    // See issue 7.
    func TestHistory(t *testing.T) { check(t, Price(30) == 58) }
    func TestRows(t *testing.T) {
        for _, text := range []string{"ef", "gh"} {
            t.Run(text, func(t *testing.T) { check(t, Same(text) == text) })
        }
    }
"""


def test_each_verdict_has_its_reason(project):
    write(project, SHOP, TESTS, ["strings"])
    record(project)
    found = verdicts(project, "--keep=*:TestExact", "--keep=*:TestPlain", "--keep=*Many")
    assert {name: row["verdict"] for name, row in found.items()} == {
        "Weak": "subsumed",
        "ExactAgain": "copy",
        "Idle": "kills-nothing",
        "Negative": "refuted",
        "Padded": "refuted",
        "History": "regression",
        "Rows/gh": "subsumed",
    }
    assert "only it meets int (negative, 2 to 255) as" in found["Negative"]["reason"]
    assert found["Padded"]["reason"].endswith("app.go:7: `strings.TrimSpace(text)` becomes `text`")


def test_results_last_until_what_a_test_depends_on_is_edited(project):
    def with_results(application, tests):
        write(project, application, tests, ["strings"])
        record(project)
        rows = project.sql("SELECT DISTINCT name FROM result JOIN test ON test.id = test")
        project.testkin("verify", "--all")
        return {short(name) for (name,) in rows}

    with_results(SHOP, TESTS)
    everything = with_results("    // Moved." + SHOP, TESTS + "    func TestNew(*testing.T) {}")
    assert {"Weak", "Exact", "Plain", "Rows/ef"} < everything
    shop, tests = SHOP.replace('"#" +', '"" + "#" +'), TESTS.replace("> 0", ">= 1")
    assert everything - with_results(shop, tests) == {*("Weak", "Plain", "Padded")}
    assert not with_results(shop.replace("each = 2", "each = 1 + 1"), tests)
    project.write("more.go", "package app\nvar unrecorded = 1\n")
    project.write("more_test.go", 'package app\nimport "testing"\nfunc TestMore(*testing.T) {}')
    record(project)
    project.write("more.go", "package app\nvar unrecorded = 2\n")
    assert "has changed since it was recorded" in project.testkin("verify", "--all").stderr


def test_each_way_that_a_run_ends_has_its_status(project):
    application = """
        var limit = find(-1)
        func find(place int) int { return []int{0, 1, 2, 3}[place+4] }
        func Sum(items []int) (sum int) {
            for index := 0; index < limit; {
                sum += items[index%3]
                index++
            }
            fmt.Println("sum", sum)
            done := make(chan int, 1)
            done <- sum
            return <-done
        }
    """
    tests = "func TestSum(t *testing.T) { if Sum([]int{1, 2, 3}) != 6 { t.Fail() } }"
    write(project, application, tests, ["fmt"])
    record(project)
    found = project.statuses()
    assert found[3, "`4` is one more"] == "failed a set-up"
    assert found[5, "`<` becomes `<=`"] == "killed by a check"
    assert found[6, "`3` is one more"] == "survived"
    assert found[7, "`index++` is left out"] == "killed by a bound"
    assert found[9, '`"sum"` loses its first character'] == "changed the output"
    assert found[11, "`done <- sum` is left out"] == "killed by a crash"


def test_a_mutant_harms_nothing_and_leaves_nothing(project):
    application = """
        func Tidy(isAsked bool) {
            if isAsked { os.Remove("precious") }
            if isAsked { os.WriteFile("litter", nil, 0o600) }
            if isAsked { print("") }
        }
    """
    tests = """
        func TestTidy(t *testing.T) {
            Tidy(false)
            _, lost := os.Stat("precious")
            if _, clean := os.Stat("litter"); lost != nil || clean == nil { t.Fail() }
        }
    """
    write(project, application, tests, ["os"], ["os"])
    precious = project.write("precious", "kept")
    record(project)
    found = project.statuses()
    assert [found[line, "`isAsked` is always true"] for line in (3, 4, 5)] == [
        *("killed by a check", "killed by a check", "survived")
    ]
    assert precious.read_text() == "kept"
    assert not (project.folder / "litter").exists()


def test_a_test_that_depends_on_chance_or_fails_alone_covers_none(project):
    application = """
        func Same(count int) int { return count }
        var Picks = []func(bool){PICKS}
    """.replace("PICKS", "func(isHead bool) { if isHead { print() } }," * 32)
    tests = """
        func TestChance(t *testing.T) {
            for _, pick := range Picks { pick(rand.Intn(2) == 0) }
        }
        func TestHome(t *testing.T) { if _, e := os.Stat("here"); e != nil { t.Fail() }; Same(2) }
    """
    write(project, application, tests, test_imports=["math/rand", "os"])
    here = project.write("here", "")
    record(project)
    here.unlink()
    notes = project.testkin("verify", "--all").stderr
    assert "TestHome cannot be run on mutants: alone and confined, it does not pass" in notes
    assert "TestChance cannot be run on mutants: it takes other branches" in notes


def test_the_only_test_of_a_call_or_of_a_wrapped_error_stays(project):
    application = """
        type User struct{ Name string }
        func Clean(user User) string { return strings.ToLower(strings.TrimSpace(user.Name)) }
        func Wrap(err error) error { return fmt.Errorf("failed: %w", err) }
    """
    tests = """
        func check(t *testing.T, holds bool) { if !holds { t.Fail() } }
        func TestKeptText(t *testing.T) { check(t, Clean(User{"ab"}) == "ab") }
        func TestUpper(t *testing.T) { check(t, Clean(User{"AB"}) == "ab") }
        func TestPadded(t *testing.T) { check(t, Clean(User{" ab"}) == "ab") }
        func TestKeptError(t *testing.T) { check(t, Wrap(io.EOF).Error() == "failed: EOF") }
        func TestCause(t *testing.T) { check(t, errors.Is(Wrap(io.EOF), io.EOF)) }
    """
    write(project, application, tests, ["fmt", "strings"], ["errors", "io"])
    record(project)
    found = verdicts(project, "--keep=*Kept*")
    assert {name: row["reason"].rpartition(" becomes ")[2] for name, row in found.items()} == {
        "Upper": "`strings.TrimSpace(user.Name)`",
        "Padded": "`user.Name`",
        "Cause": "`%v`",
    }
