"""A function's hash changes with its code, and with nothing else."""

import pytest

from project import COMPILERS

OTHERS = "void x(void), y(void), z(void); int n;\n"
SWITCH = """switch (a) {
    case 0: return 7; case 1: return %s; case 2: return 3; case 3: return 90; case 4: return 8; }"""
VECTOR = "void g(double *p) { p[0] = p[0] * 1.5; p[1] = p[1] * %s; }\n"

CHANGES = {
    "constant": ("return a + 1;", "return a + 2;"),
    "callee": ("x(); return 0;", "y(); return 0;"),
    "brace": ("if (a) { x(); y(); } z(); return 0;", "if (a) { x(); } y(); z(); return 0;"),
    "float": ("return a * 2.5;", "return a * 3.5;"),
    "lookup table": (SWITCH % 19 + " return 0;", SWITCH % 20 + " return 0;"),
}

UNCHANGED = f"""
#include <assert.h>
#include <stdio.h>
int f(int a) {{
    static int calls;
    assert(a != 1234);
    puts(__FILE__);
    calls += a * 2.5;
    {SWITCH % 19}
    return calls;
}}
"""


def hash_of_f(project, compiler, level, source):
    project.write("f.c", source)
    project.write("test.c", "void x(){} void y(){} void z(){} int f(int); int main() { f(1); }")
    project.cc(compiler, level, "f.c", "test.c")
    blocks = project.record_one("./a.out").kinds["block"]
    (code_hash,) = {name.split(":")[1] for name in blocks}
    return code_hash


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_an_edit_changes_the_hash(project, compiler, level, change):
    sources = (f"{OTHERS}int f(int a) {{ {body} }}" for body in CHANGES[change])
    assert len({hash_of_f(project, compiler, level, source) for source in sources}) == 2


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("compiler", COMPILERS)
def test_code_added_above_leaves_the_hash_alone(project, compiler, level):
    above = f'int e(int a) {{ static int calls; {SWITCH % 5} return *"text" + calls++; }}\n'
    sources = (UNCHANGED, VECTOR % 2.5 + above + UNCHANGED)
    assert len({hash_of_f(project, compiler, level, source) for source in sources}) == 1


def test_a_recursive_function_is_the_same_in_a_library_and_a_program(project):
    project.write("f.c", "int f(int n) { return n ? f(n - 1) : 0; }")
    project.write("test_f.c", "int f(int); int main(void) { return f(1); }")
    for flag in ("-fPIC", "-fPIE"):
        project.cc("gcc", flag, "-fno-semantic-interposition", "f.c", "test_f.c", "-o", flag[2:])
    project.record_each({"library": "./PIC", "program": "./PIE"})
    assert project.blocks("library") == project.blocks("program")
