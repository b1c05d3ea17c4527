"""Def-use pairs, on programs whose pairs are known by construction."""

import random

import pytest

from project import COMPILERS, LEVELS

WAYS = ["probes", "binary"]

# The tests refer to its line numbers.
PICK = """\
volatile int sink; int first(void), second(void); void consume(int);
void pick(int overrides, int consumes) {
    int value = first();
    if (overrides)
        value = second();
    if (consumes)
        consume(value + 1);
    sink = 0;
}
"""
FIRST, SECOND, CONSUME = 3, 5, 7

# Calls pick() with each argument's two digits, or lets time pass.
DRIVER = """
void pick(int, int);
int first(void) { return 1; }
int second(void) { return 2; }
void consume(int value) { (void)value; }
int main(int count, char **words) {
    for (int index = 1; index < count; index++) {
        if (*words[index] != '-') pick(words[index][0] - '0', words[index][1] - '0');
        else for (volatile int turn = 0; turn < 300000; turn++) continue;
    }
}
"""


def record(project, way, compiler, arguments, commands):
    if way == "probes":
        project.cc(compiler, *arguments, "-o", "program")
        return project.record_each(commands)
    project.run(compiler, "-gdwarf-4", *arguments, "-o", "program")
    return project.record_each(commands, "--binary", "-j2")


def record_pick(project, way, commands, compiler="gcc", level="-O0"):
    project.write("pick.c", PICK)
    project.write("test_driver.c", DRIVER)
    commands = {name: f"./program {words}" for name, words in commands.items()}
    record(project, way, compiler, [level, "pick.c", "test_driver.c"], commands)


def sources_of_value(project, test):
    pairs = project.pairs(test)
    return {line for line in (FIRST, SECOND) if (line, CONSUME) in pairs}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("compiler", COMPILERS)
def test_equal_block_coverage_can_have_different_pairs(project, way, compiler):
    record_pick(project, way, {"both": "11 01", "one": "11 11"}, compiler)
    assert sources_of_value(project, "both") == {FIRST, SECOND}
    assert sources_of_value(project, "one") == {SECOND}
    assert project.distance("block") == 0
    assert project.distance("def-use") > 0
    rows = [row for row in project.rows("compare", "both", "one") if row["kind"] == "def-use"]
    assert [(row["test"], row["line"], row["detail"]) for row in rows] == [
        ("both", CONSUME, f"uses a value from line {FIRST}")
    ]


@pytest.mark.parametrize("way", WAYS)
def test_a_definition_cannot_reach_a_use_that_only_ran_before_it(project, way):
    record_pick(project, way, {"early": "10 - 01", "late": "01 - 10"})
    assert project.distance("arc") == project.distance("data") == 0
    assert sources_of_value(project, "early") == {FIRST, SECOND}
    assert sources_of_value(project, "late") == {FIRST}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("compiler", COMPILERS)
def test_values_are_followed_through_registers(project, way, compiler):
    record_pick(project, way, {"kept": "01", "overridden": "11"}, compiler, "-O1")
    assert sources_of_value(project, "kept") == {FIRST}
    assert sources_of_value(project, "overridden") == {SECOND}


VARIABLES = ["local", "wide", "real", "exported", "hidden", "record.field", "array[2]"]
PROLOGUE = [
    "#include <stdlib.h>",
    "int exported; static short hidden;",
    "void work(long mask, int turns) {",
    "    int local; long wide; double real; struct { char pad, field; } record; int array[4];",
    "    volatile double sink;",
]


def guarded_program(generator):
    """Each statement defines or uses one variable, and runs if its bit of the mask is set."""
    lines = list(PROLOGUE)
    statements = []

    def add(variable, defines, bit):
        lines.append("    {" if bit is None else f"    if (mask >> {bit} & 1) {{")
        lines.append(f"        {variable} = 7;" if defines else f"        sink = {variable};")
        statements.append((len(lines), variable, defines, bit))
        lines.append("    }")

    for variable in VARIABLES:
        add(variable, True, None)
    lines.append("    while (turns-- > 0) {")
    for bit in range(40):
        add(generator.choice(VARIABLES), generator.random() < 0.5, bit)
    lines.append("    }\n}\nint main(int c, char **w) { work(atol(w[1]), atoi(w[2])); return !c; }")
    return "\n".join(lines), statements


def true_pairs(statements, mask, turns):
    latest = {}
    pairs = set()
    opening, loop = statements[: len(VARIABLES)], statements[len(VARIABLES) :]
    for line, variable, defines, bit in opening + loop * turns:
        if bit is not None and not mask >> bit & 1:
            continue
        if defines:
            latest[variable] = line
        else:
            pairs.add((latest[variable], line))
    return pairs


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("linking", ["-fPIE -pie", "-fno-pie -no-pie", "-fPIC -Wl,--no-relax"])
def test_pairs_of_random_programs_are_those_of_a_simulation(project, way, compiler, linking):
    """Each turn takes the same path, so no other path can be pieced together from the arcs."""
    generator = random.Random(f"{compiler} {linking}")
    text, statements = guarded_program(generator)
    project.write("work.c", text)
    masks = {f"mask{number}": generator.getrandbits(40) for number in range(2)}
    commands = {name: f"./program {mask} 3" for name, mask in masks.items()}
    record(project, way, compiler, [*linking.split(), "work.c"], commands)
    definitions = {line for line, _, defines, _ in statements if defines}
    uses = {line for line, _, defines, _ in statements if not defines}
    for name, mask in masks.items():
        found = {pair for pair in project.pairs(name) if pair[0] in definitions and pair[1] in uses}
        assert found == true_pairs(statements, mask, 3)
        assert len(found) > 3


@pytest.mark.parametrize("level", LEVELS)
def test_a_function_has_the_same_pairs_in_every_program(project, level):
    project.write("pick.c", PICK)
    project.write("test_driver.c", DRIVER)
    project.cc("gcc", level, "-fPIC", "-c", "pick.c", "test_driver.c")
    project.cc("gcc", "-shared", "pick.o", "-o", "libpick.so")
    project.cc("gcc", "test_driver.o", "./libpick.so", "-o", "shared")
    project.cc("gcc", "-static", "-s", "pick.o", "test_driver.o", "-o", "stripped")
    for name in ("shared", "stripped"):
        project.testkin("record", "--name", name, "--", f"./{name}", "11", "01")
    profiles = project.profiles()
    assert profiles["shared"].kinds["def-use"] == profiles["stripped"].kinds["def-use"] != {}


@pytest.mark.parametrize(
    ("afterwards", "cause"),
    [
        ("rm echo", "echo: no such file"),
        ("truncate -s 9000 echo", "echo: the ELF file is truncated"),
        ("cp /bin/sh echo", "echo changed while the test ran"),
    ],
)
def test_a_program_that_cannot_be_read_afterwards_is_a_reported_gap(echo, afterwards, cause):
    notices = echo.record_each({"one": f"./echo 1 && {afterwards}"}).stderr
    assert "no def-use pairs (" in notices
    assert cause in notices
    assert "): sign" in notices
    assert echo.profiles()["one"].calls("sign") == 1
    assert "no data for them: def-use" in echo.testkin("distances").stderr


def test_an_undecodable_function_is_reported_and_the_others_have_pairs(project):
    odd = 'void odd(void) { __asm__("jmp 1f; .byte 0x06; 1:"); }'
    project.write("main.c", odd + "\nint main(int c, char **w) { odd(); return c > 1 ? !w : 0; }")
    project.cc("gcc", "main.c", "-o", "program")
    notices = project.record_each({"one": "./program"}).stderr
    assert "no def-use pairs (an instruction cannot be decoded): odd\n" in notices
    profile = project.profiles()["one"]
    assert profile.symbols() == {"odd", "main"}
    assert profile.symbols(profile.kinds["def-use"]) == {"main"}


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_the_linker_still_drops_an_unused_function(project, linker):
    project.write("main.c", "void missing(void); void unused(void) { missing(); } int main() {}")
    flags = ["-ffunction-sections", "-Wl,--gc-sections", f"-fuse-ld={linker}"]
    project.cc("gcc", *flags, "main.c", "-o", "program")
    assert project.record_one("./program").kinds["block"]


def test_pairs_are_read_from_the_next_program_that_is_still_there(echo):
    echo.record_each({"1 gone": "cp echo copy && ./copy 1 && rm copy", "2 there": "./echo 1"})
    assert echo.profiles()["2 there"].kinds["def-use"]


@pytest.mark.parametrize("way", WAYS)
def test_the_arguments_of_a_tail_call_are_uses(project, way):
    lines = [
        "volatile double sink; void consume(double);",
        "void pick(int overrides, double value) {",
        "    if (overrides)",
        '        __asm__ volatile("pxor %0, %0" : "=x"(value));',
        '    __asm__ volatile("nop");',
        "    consume(value);",
        "}",
    ]
    project.write("pick.c", "\n".join(lines))
    main = "void pick(int, double); void consume(double d) {} int main() { pick(1, 2); }"
    project.write("test_driver.c", main)
    flags = ["-O1", "-foptimize-sibling-calls", "pick.c", "test_driver.c"]
    record(project, way, "gcc", flags, {"one": "./program"})
    assert (4, 6) in project.pairs("one")
