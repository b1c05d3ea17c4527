"""Static analysis of whole binaries."""

import random
import re
import subprocess

import pytest

from assembly_graph import arcs_less_blocks
from project import COMPILERS, LEVELS, TESTKIN


def switch(selector, count):
    cases = (
        f"case {case}: act({case * 7}, state); state += step({case});" for case in range(count)
    )
    ends = ("" if case % 4 == 1 else "break;" for case in range(count))
    return f"switch ({selector}) {{ {' '.join(map(str.__add__, cases, ends))} }}"


SWITCHES = f"""
#include <stdlib.h>
void act(int, int); int step(int);
int plain(int state) {{ {switch("state", 9)} return state; }}
int neighbours(int state) {{ {switch("state", 7)} {switch("state & 15", 12)} return state; }}
int in_a_loop(const unsigned char *text) {{
    int state = 0;
    for (; *text; text++) {{
        if (step(state) < 0) exit(1);
        {switch("*text", 11)}
    }}
    return state;
}}
int machine(void) {{ int state = 0; while (step(state)) {{ {switch("state", 8)} }} return state; }}
int main(int count, char **words) {{ return count > 5 ? !words : 0; }}
"""
HELPERS = "void act(int a, int b) {} int step(int a) { return a; }"


def functions(project, path):
    return {row["function"]: row for row in project.rows("inspect", path)}


@pytest.fixture
def program(project):
    project.write("switches.c", SWITCHES)
    project.write("helpers.c", HELPERS)
    project.run("gcc", "-g", "-O2", "switches.c", "helpers.c", "-o", "program")
    return project.folder / "program"


@pytest.mark.parametrize("linking", ["-fPIE -pie", "-fno-pie -no-pie", "-fcf-protection -fno-plt"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_graphs_are_those_of_the_compilers_assembly(project, compiler, linking):
    project.write("switches.c", SWITCHES)
    project.write("helpers.c", HELPERS)
    whole = ["-fno-reorder-blocks-and-partition"] if compiler == "gcc" else []
    for level in [*LEVELS, "-Os"]:
        flags = [level, *linking.split(), *whole]
        project.run(compiler, *flags, "-S", "switches.c")
        project.run(compiler, *flags, "switches.s", "helpers.c", "-o", "program")
        assembly = (project.folder / "switches.s").read_text()
        assert len(re.findall(r"\bjmpq?\t\*", assembly)) >= 5
        rows = functions(project, "program")
        expected = arcs_less_blocks(assembly)
        assert len(expected) == 5
        assert {name: rows[name]["arcs"] - rows[name]["blocks"] for name in expected} == expected
        assert not any(rows[name]["gap"] for name in expected)


def shapes(rows):
    return {
        row["address"]: (row["bytes"], row["blocks"], row["arcs"], row["pairs"]) for row in rows
    }


def test_stripping_loses_only_names_and_lines(project, program):
    whole = project.testkin("inspect", "program")
    assert whole.stderr == ""
    before = functions(project, "program")
    assert before["plain"]["place"].endswith("switches.c:4")
    assert before["in_a_loop"]["pairs"] > 0

    project.run("strip", program)
    assert "has no debug information" in project.testkin("inspect", "program").stderr
    after = functions(project, "program").values()
    assert all(row["function"] == row["address"] and not row["place"] for row in after)
    assert shapes(row for row in before.values() if row["place"]).items() <= shapes(after).items()


def test_functions_are_found_without_symbols_or_unwinding_tables(project):
    project.copy("library.c")
    project.write("main.c", "int main(void) { return 0; }")
    project.run("gcc", "-g", "-fno-asynchronous-unwind-tables", "library.c", "main.c", "-o", "bare")
    before = shapes(row for row in project.rows("inspect", "bare") if row["place"])
    project.run("strip", "bare")
    assert len(before) == 6
    assert before.items() <= shapes(project.rows("inspect", "bare")).items()


def test_an_undecodable_function_is_a_gap_and_no_zero(project):
    project.write("main.c", 'void odd(void) { __asm__(".byte 0x06"); } int main(void) {}')
    project.run("gcc", "main.c", "-o", "program")
    assert "1 of " in project.testkin("inspect", "program").stderr
    rows = functions(project, "program")
    assert rows["odd"]["gap"].startswith("no known instruction at 0x")
    assert rows["odd"]["blocks"] is rows["odd"]["pairs"] is None
    assert rows["main"]["blocks"] == 1


def patched(content, offset, new):
    return content[:offset] + new + content[offset + len(new) :]


def test_a_bad_file_is_refused_with_its_cause(project, program):
    content = program.read_bytes()
    project.run("gcc", "-c", "helpers.c")
    project.run("objcopy", "--only-keep-debug", "program", "debug")
    project.run("clang", "--target=aarch64-linux-gnu", "-c", "helpers.c", "-o", "arm.o")
    project.run("objcopy", "--change-section-vma", ".bss=0x1100", "program", "overlapping")
    project.run("clang", "-m32", "-c", "helpers.c", "-o", "narrow.o")
    causes = {
        b"": "not an ELF",
        b"#!/bin/sh\n": "not an ELF",
        b"MZ" + bytes(200): "not an ELF",
        content[:10]: "truncated",
        content[:64]: "truncated",
        content[: len(content) // 2]: "truncated",
        content[:-1]: "truncated",
        patched(content, 0x28, bytes(8)): "no section headers",
        (project.folder / "helpers.o").read_bytes(): "not a linked program",
        (project.folder / "overlapping").read_bytes(): "two sections overlap",
        (project.folder / "debug").read_bytes(): "holds no code",
        (project.folder / "arm.o").read_bytes(): "(64-bit), and only x86-64 is known",
        (project.folder / "narrow.o").read_bytes(): "(32-bit), and only x86-64 is known",
    }
    for bad, cause in causes.items():
        project.write("bad", bad)
        assert cause in project.refuses("inspect", "bad")


def test_no_damage_makes_it_crash(project, program):
    content = program.read_bytes()
    generator = random.Random(1)
    statuses = set()
    for _ in range(150):
        damaged = bytearray(content)
        for _ in range(generator.choice([3, 30, 300])):
            damaged[generator.randrange(len(damaged))] = generator.choice([0, 255, 128, 1, 64])
        project.write("damaged", bytes(damaged))
        command = [TESTKIN, "inspect", project.folder / "damaged"]
        done = subprocess.run(command, env=project.environment, capture_output=True, timeout=60)
        assert done.returncode in (0, 2), done.stderr
        statuses.add(done.returncode)
    assert statuses == {0, 2}


def test_the_cache_is_by_build_id_and_never_stale(project, program):
    cache = project.folder / "cache" / "testkin" / "analyses"
    build_id = re.search(r"Build ID: (\w+)", project.run("readelf", "-n", program).stdout)[1]
    first = project.rows("inspect", "program")
    (entry,) = cache.iterdir()
    assert entry.name.startswith(build_id)

    inode = entry.stat().st_ino
    project.run("cp", "program", "copy")
    assert project.rows("inspect", "copy") == first
    assert [each.stat().st_ino for each in cache.iterdir()] == [inode]

    whole = entry.read_bytes()
    for damaged in (b"", whole[:100], patched(whole, 200, b"\xff" * 50)):
        entry.write_bytes(damaged)
        assert project.rows("inspect", "program") == first

    offset = int(functions(project, "program")["plain"]["address"], 16)
    program.write_bytes(patched(program.read_bytes(), offset, b"\x06"))
    assert functions(project, "program")["plain"]["gap"]


def test_old_entries_go_and_an_unusable_cache_is_no_error(project, program):
    old = project.write("cache/testkin/analyses/old", "")
    project.run("touch", "--date=40 days ago", old)
    expected = project.rows("inspect", program)
    assert not old.exists()
    project.environment["XDG_CACHE_HOME"] = "/dev/null"
    assert project.rows("inspect", program) == expected


def test_the_lines_of_a_dropped_function_overlay_nothing(project):
    body = "\n".join(f"sink = {number};" for number in range(2000))
    project.write(
        "dead.c", f"volatile int sink; void dead(void) {{\n{body}\n}} void used(void) {{}}"
    )
    project.write("main.c", "void used(void); int main(void) { used(); }")
    flags = ["-g", "-ffunction-sections", "-Wl,--gc-sections"]
    project.run("gcc", *flags, "dead.c", "main.c", "-o", "program")
    rows = functions(project, "program")
    assert rows["_start"]["place"] is None
    assert rows["main"]["place"].endswith("main.c:1")
