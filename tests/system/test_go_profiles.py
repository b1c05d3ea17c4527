"""Rewritten Go does what the plain code does, and its profiles tell tests apart."""

import shutil

import pytest

from go_modules import column, record, source, touched, write
from runners import lines_run

# Each function stands for a way in which a call around a value could change a program.
DELICATE = """
    type Flag bool
    type Level int
    type Pair struct{ Left, Right int }

    const Low Level = 1

    func fill(to *int) error { *to = 7; return nil }
    func bump(to *int) int { *to++; return *to }

    func LateRead() (int, error) { var value int; return value, fill(&value) }
    func LateSum() int { value := 1; return value*2 + bump(&value) }
    func LateComparison() bool { value := 1; return value == bump(&value) }
    func Mask(count uint) uint64 { var mask uint64 = 1<<count - 1; return mask | 1<<count }
    func Named(a, b int) Flag { var flag Flag = a < b && b > 0; return !flag || a == b }
    func Raise(level Level) Level { if level < 3 { return level + Low }; return 0 }
    func Hidden() int { int := 2; return int + 3 }
    func Unordered(value float64) bool { return value != value && !(value <= 1) }
    func Offset(pair Pair) uintptr { return unsafe.Offsetof(pair.Right) + unsafe.Sizeof(pair) }
    func Length(array *[3]int) (count int) { for range array { count++ }; return }
    func Parse(text string) (int, error) { return strconv.Atoi(text) }
    func Line() int { _, _, line, _ := runtime.Caller(0); return line }
    func File() string { _, file, _, _ := runtime.Caller(0); return file }
    func Recovered() (got interface{}) { defer func() { got = recover() }(); panic("no") }
    func Raw() string { return "(" + `a
    b` }
    func Still(text string, pair Pair, any interface{}) int {
        own := &Pair{len(text), 1}
        if any != nil && text < "b" { return measure(own) + pair.Left }
        return measure(own)
    }
    func measure(pair *Pair) int { return pair.Left }
    func Jump(count int) (sum int) {
    again:
        sum += count
    outer:
        for ; count > 0; count-- {
            switch count {
            case 1, 2: continue outer
            case 3: fallthrough
            case 4: count--; goto again
            }
        }
        switch any := interface{}(sum).(type) { case string: return len(any) }
        select { default: }
        return
    }
    var Table = map[string]func(int) int{"double": func(value int) int { return 2 * value }}
"""
CHECKS = """
    func TestAll(t *testing.T) {
        read, _ := LateRead()
        number, _ := Parse("12")
        allocations := testing.AllocsPerRun(3, func() { Still("a", Pair{1, 2}, Pair{number, 4}) })
        got := fmt.Sprintln(read, LateSum(), LateComparison(), Mask(40), Named(1, 2), Raise(1),
            Hidden(), Unordered(math.NaN()), Offset(Pair{}), Length(nil), number, Line(), File(),
            Recovered(), Raw(), allocations, Jump(4), Table["double"](2))
        if before, err := os.ReadFile("plain"); err != nil {
            os.WriteFile("plain", []byte(got), 0o600)
        } else if got != string(before) {
            t.Fatal(got, string(before))
        }
    }
"""


@pytest.mark.parametrize(
    ("tool", "language", "start", "ending"),
    [(None, "1.20", "", "\n"), (None, "1.13", "\ufeff", "\r\n"), ("go1.20", "1.18", "", "\n")],
)
def test_probes_and_switches_change_nothing(project, tool, language, start, ending):
    write(project, "", CHECKS, test_imports=["fmt", "math", "os"], language=language, tool=tool)
    text = source(DELICATE, "runtime", "strconv", "unsafe")
    project.write("app.go", start + text.replace("\n", ending))
    project.run("go", "test", "-vet=off")
    before = {path: path.read_bytes() for path in project.folder.iterdir() if path.is_file()}
    record(project, "-vet=off")
    assert column(project, "note") == {"All": None}
    assert set(project.statuses().values()) >= {"killed by a check", "survived"}
    assert {path: path.read_bytes() for path in before} == before
    assert {path.name for path in {*project.folder.iterdir()} - {*before}} <= {
        "testkin.db",
        "cache",
    }


def test_generic_code_and_cgo_are_recorded(project):
    application = """
        func Largest[T ~int | ~complex64](values ...T) (sum T) {
            for _, value := range values { if value != T(0) { sum += value } }
            return sum
        }
    """
    write(
        project, application, "func TestIt(t *testing.T) { if Largest(C2(1), 2) != 4 { t.Fail() } }"
    )
    if project.run("go", "env", "CGO_ENABLED").stdout.strip() != "1":
        pytest.skip("this Go has no cgo")
    project.write(
        "c.go",
        'package app\n// int twice(int n) { return 2 * n; }\nimport "C"\n'
        "func C2(n int) int { if m := C.twice(C.int(n)); m > 1 { return int(m) }; return n }\n",
    )
    record(project)
    assert project.profiles()["example.com/app:TestIt"].symbols() == {"Largest", "C2"}
    assert project.statuses()[3, "`sum += value` is left out"] == "killed by a check"


def test_counts_values_and_kinds_are_recorded(project):
    application = """
        func Count(items []string, extra interface{}) (count int, err error) {
            for _, item := range items {
                if len(item) > 2 { count++ }
            }
            return count, nil
        }
    """
    tests = """
        func TestNone(*testing.T) { Count(nil, nil) }
        func TestSome(*testing.T) { Count([]string{"ab", "abc", "abcdef"}, -300) }
    """
    write(project, application, tests)
    record(project)
    none, some = (project.profiles()[f"example.com/app:Test{own}"] for own in ("None", "Some"))
    assert sorted(some.kinds["block"].values()) == [1, 1, 1, 2, 3]
    assert some.details("near", "Count") == {0, 1, 2}
    assert not none.kinds.get("near")
    kinds = {
        name.partition(":v")[2].partition(".")[2]
        for (name,) in project.sql("SELECT name FROM site")
    }
    assert kinds >= {
        "slice (nil) as `items`",
        "slice (of length 2 or more) as the sequence of a loop",
        "interface (nil) as `extra`",
        "int (negative, 9 to 32 bits) as `extra`",
        "int (2 to 255) as the left operand",
        "int (0) as the result",
    }
    assert column(project, "line") == {"None": 2, "Some": 3}
    record(project, options=["--light"])
    assert not project.profiles()["example.com/app:TestSome"].kinds.get("near")


def test_goroutines_lose_no_count_and_add_no_race(project):
    application = """
        var lock sync.Mutex
        func Add(to map[int]int, key int) { lock.Lock(); to[key] = 1; lock.Unlock() }
    """
    tests = """
        func TestMany(t *testing.T) {
            all, done := map[int]int{}, make(chan bool)
            for n := 0; n < 8; n++ {
                go func(n int) { for k := 0; k < 5000; k++ { Add(all, n*5000+k) }; done <- true }(n)
            }
            for n := 0; n < 8; n++ { <-done }
        }
    """
    write(project, application, tests, ["sync"])
    has_cgo = project.run("go", "env", "CGO_ENABLED").stdout.strip() == "1"
    record(project, *["-race"] * has_cgo)
    assert column(project, "note") == {"Many": None}
    assert project.profiles()["example.com/app:TestMany"].calls("Add") == 40000


def test_work_that_may_go_unseen_makes_a_profile_partial(project):
    tests = """
        func TestPlain(t *testing.T) { One() }
        func TestOther(t *testing.T) { Two() }
        func TestWaits(t *testing.T) { Two(); exec.Command("true").Run() }
        func TestLeaves(t *testing.T) { Two(); exec.Command("sleep", "1").Start() }
        func TestLate(t *testing.T) {
            t.Run("one", func(t *testing.T) { t.Parallel(); Two(); exec.Command("true").Run() })
        }
        func TestItself(t *testing.T) {
            Two()
            exec.Command(os.Args[0], "-test.run=Plain").Run()
        }
        func TestExits(t *testing.T) { Two(); os.Exit(3) }
        func TestInlining(t *testing.T) {
            if testing.AllocsPerRun(3, func() { _ = *New(4) }) > 0 { t.Fail() }
        }
    """
    application = """
        func One() int {
            return 1
        }
        func Two() int { return 2 }
        func New(value int) *int { if value < 0 { value = 0 }; return &value }
    """
    write(project, application, tests, test_imports=["os", "os/exec"])
    record(project, status=1)
    children = dict.fromkeys(["Waits", "Leaves", "Late", "Itself"], "it starts other processes")
    notes = column(project, "note")
    assert notes.items() >= {**children, "Inlining": "it only passes without probes"}.items()
    assert {name for name, own in column(project).items() if own != "passed"} == {"Exits"}
    assert ("app.go", 5) in lines_run(project, "example.com/app:TestExits")
    assert touched(project, "return 1", "return 0") == set(notes) - {"Other"}


STATE = """
    type Box struct{ Count int }
    var total int
    func (box *Box) Add() { box.Count++ }
    func (box *Box) Reset() { box.Count = 0 }
    func Add() { total++ }
    func Reset() { total = 0 }
    var box = &Box{}
    func (box *Box) bump() int { box.Count++; return box.Count }
    func Bump() int { if count := box.bump(); count > 0 { return count }; return 0 }
    func Twice(count int) int { return 2 * count }
"""
STEPS = 't.Run("a", func(*testing.T) {{ {} }}); t.Run("b", func(*testing.T) {{ {} }})'
EACH = 'for _, row := range {} {{ {} t.Run("", func(*testing.T) {{ {} }}) }}'
SHARING = {
    "Pointer": "box := &Box{}; " + STEPS.format("box.Add()", "box.Reset()"),
    "Value": "var box Box; " + STEPS.format("box.Add()", "box.Reset()"),
    "Number": "count := 2; " + STEPS.format("count = 3", "Twice(count)"),
    "Global": STEPS.format("Add()", "Reset()"),
    "Method": STEPS.format("Bump()", "Twice(2)"),
    "Unordered": EACH.format("map[int]int{1: 2, 2: 3}", "", "Twice(row)"),
    "TestsOwn": STEPS.format("kept.Add()", "kept.Reset()"),
    "Rows": "box := &Box{}; " + EACH.format("[]func(){box.Add, box.Reset}", "", "row()"),
    "Helper": "box := &Box{}; step(t, box); step(t, box)",
    "Nested": 't.Run("", func(t *testing.T) { box := &Box{}; '
    + STEPS.format("box.Add()", "box.Reset()")
    + " })",
    "Library": "run := t.Run; " + STEPS.replace("t.Run", "run").format("Twice(2)", "Twice(3)"),
    "Slash": 't.Run("a", func(*testing.T) { Twice(2) }); t.Run("a/b", func(*testing.T) {})',
}
APART = {
    "Own": STEPS.format("box := &Box{}; box.Add()", "box := &Box{}; box.Reset()"),
    "Table": "rows := [][]int{{1}, {2}}; count := 1; "
    + EACH.format("rows", "", "Twice(row[0] + count)"),
    "Fresh": EACH.format("[]int{1, 2}", "box := &Box{row};", "box.Add()"),
    "Closure": "check := func(count int) { Twice(count) }; " + STEPS.format("check(1)", "check(2)"),
}


def test_subtests_that_share_state_stay_one_test(project):
    cases = {**SHARING, **APART}
    tests = "".join(f"func Test{name}(t *testing.T) {{ {body} }}\n" for name, body in cases.items())
    helpers = """var kept = &Box{}
        func step(t *testing.T, box *Box) { t.Run("", func(*testing.T) { box.Reset() }) }
        func FuzzSeeds(f *testing.F) {
            f.Add(1); f.Add(2); f.Fuzz(func(t *testing.T, count int) { Twice(count) })
        }"""
    write(project, STATE, tests + helpers)
    record(project)
    names = set(column(project))
    assert {name for name in names if "/" not in name} == set(SHARING)
    assert {name.partition("/")[0] for name in names - set(SHARING)} == {*APART, "FuzzSeeds"}


def test_an_edit_reaches_its_tests_whatever_the_lines_are_called(project):
    application = """
        func Plain() int {
            return 1
        }

        //line rules.y:2
        func Action(a, b int) int {
            return max(a, b)
        }
    """
    tests = "func TestPlain(*testing.T) { Plain() }\nfunc TestAction(*testing.T) { Action(1, 2) }"
    write(project, application, tests, language="1.21")
    project.write("other.go", source("func Other() {\n}\n"))
    project.write("other_test.go", source("func TestOther(*testing.T) { Other() }", "testing"))
    record(project)
    assert touched(project, "max(a, b)", "a") == {"Action"}
    assert touched(project, "return 1", "return 2") == {"Plain"}
    for name, expected in [("most", set()), ("max", {"Plain", "Action", "Other"})]:
        new = f"}}\n\nfunc {name}(a, b int) int {{\n\treturn a\n}}\n"
        assert touched(project, "}\n", new, "other.go") == expected


@pytest.mark.parametrize("joining", ["workspace", "replacement"])
def test_other_modules_of_the_project_are_recorded(project, joining):
    test = "func TestIt(t *testing.T) { if lib.Half(8) != 4 { t.Fail() } }"
    write(project, "", test, test_imports=["example.com/lib"])
    project.write("lib/go.mod", "module example.com/lib\n\ngo 1.16\n")
    project.write("lib/lib.go", source("func Half(n int) int { return n / 2 }", package="lib"))
    if joining == "workspace":
        project.run("go", "work", "init", ".", "lib")
    else:
        edit = ["-require=example.com/lib@v0.0.0", "-replace=example.com/lib=./lib"]
        project.run("go", "mod", "edit", *edit)
    record(project)
    assert lines_run(project, "example.com/app:TestIt") == {("lib/lib.go", 2)}
    assert project.statuses()[2, "`2` is one more"] == "killed by a check"


def test_the_flags_of_a_build_hold(project):
    write(project, "", "func TestIt(t *testing.T) { if Size() != 3 { t.Fail() } }")
    project.write("big.go", "//go:build big\n\n" + source("func Size() int { return 2 }"))
    project.write("small.go", "//go:build !big\n\n" + source("func Size() int { return 1 }"))
    project.write("slow.go", source("func init() {}"))
    project.write("_other", (project.folder / "big.go").read_text().replace("2", "3"))
    project.write("_overlay", '{"Replace": {"big.go": "_other"}}')
    for name in [
        "go.mod",
        "_other",
        "_overlay",
        *(own.name for own in project.folder.glob("*.go")),
    ]:
        shutil.move(project.folder / name, project.write(f"a module/{name}", ""))
    flags = ["-C", "a module", "-tags", "big", "--overlay=_overlay", "-coverpkg", "./..."]
    record(project, *flags, options=["--exclude=slow.go"])
    assert lines_run(project, "example.com/app:TestIt") == {("a module/big.go", 4)}
    assert project.statuses()[4, "`3` is one more"] == "killed by a check"


@pytest.mark.parametrize("command", ["go test . --args own", "go -C . test -cover . -- own"])
def test_what_testmain_prints_is_no_list_of_tests(project, command):
    tests = """
        func TestMain(m *testing.M) { fmt.Print("TestMain\\nstarting... "); os.Exit(m.Run()) }
        func TestBroken(t *testing.T) { One(); t.Fail() }
        func TestGiven(t *testing.T) { One(); if flag.Arg(0) != "own" { t.Fail() } }
        func TestQuiet(t *testing.T) { One(); if testing.Verbose() { t.Fail() } }
        func BenchmarkOne(*testing.B) {}
    """
    write(project, "func One() {}", tests, test_imports=["flag", "fmt", "os"])
    project.testkin("record", "--", *command.split(), status=1)
    assert column(project) == {"Broken": "failed", "Given": "passed", "Quiet": "passed"}


def test_an_old_module_names_the_go_that_it_needs(project):
    write(project, "", "func TestIt(*testing.T) {}", language="1.16", tool="go1.20")
    assert "takes Go 1.21 or later" in record(project, status=2).stderr
