"""Instrumented programs compute what plain ones do, and their counts are exact."""

import json
import os
from collections import Counter

import pytest

from project import COMPILERS, LEVELS
from random_program import random_program

SEEDS = int(os.environ.get("TESTKIN_SEEDS", "1"))

CPP_PROGRAM = """
#include <cstdio>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
namespace shop {
struct Guard { ~Guard() { std::puts("unwound"); } };
__attribute__((noinline)) int price(const std::string &item) {
    Guard guard;
    if (item.empty()) throw std::invalid_argument("no item");
    if (item.size() > 5) throw 7;
    return item.size();
}
}
int main() {
    std::map<std::string, std::function<int(const std::string &)>> table;
    for (const char *item : {"", "fig", "pineapple"}) table[item] = shop::price;
    for (auto &[item, function] : table) {
        try { std::printf("%d\\n", function(item)); }
        catch (const std::exception &problem) { std::puts(problem.what()); }
        catch (int code) { std::printf("code %d\\n", code); }
    }
}
"""

UNUSUAL_PROGRAM = """
#include <stdio.h>
int größe = 1000;
__attribute__((noinline)) static int is_fast(void) { return größe > 1; }
static int fast(void) { return 1; }
static int slow(void) { return 2; }
static int (*resolve(void))(void) { return is_fast() ? fast : slow; }
int chosen(void) __attribute__((ifunc("resolve")));
int (*volatile pointer)(int);
__attribute__((noinline))
int forward(int a, int (*next)(int)) { if (a > 5) größe++; return next(a); }
__attribute__((noinline)) int deep(int n) {
    volatile char room[500] = {1};
    if (größe == 1000 && n < 0) puts("\\"#");
    return n == 0 ? 0 : forward(n - 1, pointer) + room[0];
}
int main(void) { pointer = deep; printf("%d %d\\n", deep(2000), chosen()); }
"""


def check_behaviour(project, compiler, *arguments):
    """Returns the plain program's output, which the instrumented one must match."""
    project.run(compiler, *arguments, "-o", "plain")
    project.cc(compiler, *arguments, "-o", "probed")
    expected = project.run("./plain").stdout
    assert project.run("./probed").stdout == expected
    assert project.testkin("record", "--name", "one", "--", "./probed").stdout == expected
    return expected


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("level", [*LEVELS, "-Os"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_random_programs_keep_their_results_and_conserve_flow(project, compiler, level, seed):
    project.write("random.c", random_program(f"{compiler}{level}{seed}"))
    placement = ["-fno-pie", "-no-pie"] if (seed + ord(level[-1])) % 2 else []
    output = check_behaviour(project, compiler, level, "-w", "-fwrapv", "random.c", *placement)

    profile = project.profiles()["one"]
    for number, calls in enumerate(output.split()[1:]):
        assert profile.calls(f"f{number}") == int(calls)
    entering, leaving = Counter(), Counter()
    for arc, count in profile.kinds["arc"].items():
        source, target = arc.split(">")
        leaving[source] += count
        entering[target] += count
    for block, count in profile.kinds["block"].items():
        assert leaving[block] in (0, count), block
        assert entering[block] == count or block.endswith(":b0"), block
    assert set().union(*profile.slices) == set(profile.kinds["block"])


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("compiler", COMPILERS)
def test_awkward_c_behaves_as_before(project, compiler, level):
    project.copy("awkward.c")
    check_behaviour(project, compiler, level, "-g", "awkward.c", "-lm")
    profile = project.profiles()["one"]
    assert (profile.calls("order"), profile.calls("early")) == (3, 1)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_cpp_exceptions_unwind_and_are_counted(project, compiler, level):
    project.write("shop.cpp", CPP_PROGRAM)
    assert "code 7" in check_behaviour(project, compiler, level, "-std=c++20", "shop.cpp")
    symbols = dict(project.sql("SELECT name, symbol FROM function"))
    assert project.profiles()["one"].calls(symbols["shop::price"]) == 3
    assert {line for (line,) in project.sql("SELECT line FROM place")} >= {11, 12, 21, 22}


@pytest.mark.parametrize(
    "command",
    ["clang -mretpoline", "gcc -fverbose-asm", "gcc -fsplit-stack", "gcc -static", "clang -static"],
)
def test_unusual_code_generation_behaves_as_before(project, command):
    project.write("unusual.c", UNUSUAL_PROGRAM)
    check_behaviour(project, *command.split(), "-O2", "unusual.c")
    assert project.profiles()["one"].calls("deep") > 1000


def test_lines_that_an_asm_goto_skips_do_not_count(project):
    project.write(
        "skip.c", 'int main(void) {\nasm goto("jmp %l0" :::: out);\nreturn 1;\nout: return 0; }'
    )
    project.cc("gcc", "skip.c")
    project.record_one("./a.out")
    assert project.sql("SELECT DISTINCT line FROM place ORDER BY line") == [(1,), (2,), (4,)]


def test_lines_that_ran_are_those_that_gcov_finds(project):
    project.write("random.c", random_program("gcov"))
    project.run("gcc", "-w", "-fwrapv", "--coverage", "random.c", "-o", "random")
    project.run("./random")
    report = json.loads(project.run("gcov", "--json-format", "--stdout", "random.c").stdout)
    lines = report["files"][0]["lines"]
    project.cc("gcc", "-w", "-fwrapv", "random.c", "-o", "probed")
    project.record_one("./probed")

    ours = {line for (line,) in project.sql("SELECT line FROM place")}
    theirs = {line["line_number"] for line in lines if line["count"] > 0}
    assert ours & {line["line_number"] for line in lines} == theirs
    assert len(theirs) > 100


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("kind", ["unsigned char", "int", "long"])
def test_near_is_the_clamped_difference(project, compiler, level, kind):
    project.write("equal.c", f"int equal({kind} a, {kind} b) {{ return a == b; }}")
    project.write(
        "test.c",
        f"#include <stdlib.h>\nint equal({kind}, {kind});\n"
        "int main(int n, char **v) { equal(atol(v[1]), atol(v[2])); }",
    )
    project.cc(compiler, level, "equal.c", "test.c", "-o", "equal")
    differences = [-50, -2, -1, 0, 1, 2, 50]
    project.record_each({str(each): f"./equal {100 + each} 100" for each in differences})

    profiles = project.profiles()
    nears = [profiles[str(each)].details("near", "equal") for each in differences]
    expected = [{-2}, {-2}, {-1}, {0}, {1}, {2}, {2}]
    assert nears in (expected, expected[::-1])  # a compiler may swap the operands


def test_values_tell_small_operands_apart_and_ignore_large_ones(echo):
    numbers = [-65537, -65536, 10, 11, 12, 65535, 65536]
    echo.record_each({str(number): f"./echo {number}" for number in numbers})
    values = {int(name): each.details("value", "sign") for name, each in echo.profiles().items()}
    assert [number for number in numbers if not values[number]] == [-65537, 65536]
    assert len(values[10] | values[11] | values[12]) == 3


def test_floating_comparisons_give_values(project):
    project.write("big.c", "int is_big(double x) { return x > 100; }")
    project.write(
        "test.c",
        "#include <stdlib.h>\nint is_big(double);\n"
        "int main(int n, char **v) { is_big(atof(v[1])); }",
    )
    project.cc("gcc", "big.c", "test.c", "-o", "big")
    project.record_each({str(number): f"./big {number}" for number in range(1, 9)})
    values = set().union(*(each.details("value", "is_big") for each in project.profiles().values()))
    assert len(values) >= 6


@pytest.mark.parametrize("calls", [40, 3000])
def test_slices_keep_the_order_are_bounded_and_repeat(echo, calls):
    command = "./echo" + " twice" * calls + " 1" * calls + " thrice" * calls
    echo.record_each({"first": command, "second": command})
    first, second = echo.profiles().values()
    assert first.slices == second.slices
    assert 16 <= len(first.slices) <= 32
    symbols = [first.symbols(blocks) for blocks in first.slices]
    assert (symbols[0], symbols[-1]) == ({"twice"}, {"thrice"})
    assert symbols[len(symbols) // 2] == {"sign"}


def test_counts_pass_32_bits(project):
    project.write("spin.c", 'int main(void) { for (long i = 0; i < 4300000000; i++) asm(""); }')
    project.cc("--light", "gcc", "-O1", "spin.c", "-o", "spin")
    assert max(project.record_one("./spin").kinds["block"].values()) == 4300000000
