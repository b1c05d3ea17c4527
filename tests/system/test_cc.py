"""`testkin cc` in the ways that build systems call a compiler."""

import os
import re
import shutil

import pytest

from project import COMPILERS, TESTKIN

SOURCES = ["library.c", "test_echo.c"]


@pytest.fixture(autouse=True)
def _sources(project):
    project.copy(*SOURCES)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize(
    "flags",
    [
        "-pipe",
        "-flto -O2",
        "-s -g0",
        "-static",
        "-static-pie -fPIE",
        "-fuse-ld=gold",
        "-fuse-ld=lld -ffunction-sections -Wl,--gc-sections",
        "-g3 -gdwarf-4 -fcf-protection -fstack-protector-all -fno-plt",
        "-g -gsplit-dwarf -fvisibility=hidden -march=x86-64-v2",
        "-ffile-prefix-map=/=/moved/ -Wall -Wextra -Werror",
    ],
)
def test_flags_do_not_get_in_the_way(project, compiler, flags):
    if "gold" in flags and not shutil.which("ld.gold"):
        pytest.skip("newer binutils come without gold")
    project.cc(compiler, *flags.split(), *SOURCES, "-o", "echo")
    profile = project.record_one("./echo", "1", "2", "twice")
    assert (profile.calls("sign"), profile.calls("twice")) == (2, 1)
    assert project.sql("SELECT DISTINCT file FROM function WHERE file != 'test_echo.c'") == [
        ("library.c",)
    ]


def test_sanitized_programs_can_be_recorded(project):
    project.cc("gcc", "-fsanitize=address,undefined", *SOURCES, "-o", "echo")
    assert project.record_one("./echo", "1", "threads").calls("sign") == 1


def test_make_takes_it_as_cc_and_keeps_its_dependency_files(project):
    project.write("Makefile", "CFLAGS = -MMD\ntest_echo: test_echo.o library.o\n")
    project.run("make", f"CC={TESTKIN} cc gcc")
    assert (project.folder / "library.d").read_text() == "library.o: library.c\n"
    assert project.record_one("./test_echo", "1").calls("sign") == 1


@pytest.mark.parametrize("compiler", COMPILERS)
def test_sources_may_come_from_a_response_file_or_standard_input(project, compiler):
    project.write("arguments", "-c test_echo.c")
    project.cc(compiler, "@arguments")
    source = (project.folder / "library.c").read_text()
    project.testkin("cc", compiler, "-x", "c", "-c", "-", "-o", "library.o", input=source)
    project.run(compiler, "library.o", "test_echo.o", "-o", "echo")
    assert project.record_one("./echo", "1").calls("sign") == 1


@pytest.mark.parametrize("compiler", COMPILERS)
def test_odd_paths_and_names_survive(project, compiler):
    project.write('ein "größeres" \\ ding/ä.c', "int größe(int x) { return x > 1; }")
    project.write("test.c", "int größe(int); int main(void) { return größe(0); }")
    project.cc(compiler, 'ein "größeres" \\ ding/ä.c', "test.c")
    project.record_one("./a.out")
    assert project.sql("SELECT file, name FROM function WHERE name != 'main'") == [
        ('ein "größeres" \\ ding/ä.c', "größe")
    ]


def test_assembly_sources_are_left_alone(project):
    project.write("raw.s", '.globl raw\nraw: movl $7, %eax\nret\n.section .note.GNU-stack,""\n')
    project.write("main.c", "int raw(void); int main(void) { return raw() != 7; }")
    project.cc("gcc", "raw.s", "main.c")
    assert project.record_one("./a.out").symbols() == {"main"}


def test_light_builds_record_the_same_counts_and_nothing_else(project):
    project.cc("gcc", *SOURCES, "-o", "full")
    project.cc("--light", "gcc", *SOURCES, "-o", "light")
    project.record_each({"full": "./full 1 -1", "light": "./light 1 -1"})
    project.testkin("record", "--light", "--name", "trimmed", "--", "./full", "1", "-1")
    full, light, trimmed = project.profiles().values()
    for profile in (light, trimmed):
        assert profile.kinds["arc"] == full.kinds["arc"]
        assert profile.kinds["block"] == full.kinds["block"]
        assert "near" not in profile.kinds
        assert not profile.slices
    assert full.kinds["near"]


def test_outside_a_recording_a_program_writes_nothing(echo):
    echo.write("bystander", "x" * 100000)
    before = {path: path.read_bytes() for path in echo.folder.iterdir()}
    for path in ("bystander", "missing", ""):
        done = echo.run("./echo", "1", "threads", "processes", env={"TESTKIN_RECORDING": path})
        assert done.stdout + done.stderr == ""
    assert {path: path.read_bytes() for path in echo.folder.iterdir()} == before


def test_a_shared_library_exports_nothing_new(project):
    project.cc("gcc", "-shared", "-fPIC", "-Wl,-z,defs", "library.c", "-o", "probed.so")
    symbols = project.run("readelf", "--wide", "--dyn-syms", "probed.so").stdout
    exports = re.findall(r"(?:DEFAULT|PROTECTED) +\d+ (\w+)", symbols)
    assert sorted(exports) == ["closed", "opened", "sign", "thrice", "twice"]


def test_the_compilers_errors_and_status_come_through(project):
    project.write("broken.c", "int main(void) { return missing; }")
    assert "broken.c:1" in project.testkin("cc", "gcc", "broken.c", status=1).stderr


@pytest.mark.parametrize(("flag", "cause"), [("-masm=intel", "Intel"), ("-m32", "only x86-64")])
def test_what_cannot_be_instrumented_is_refused(project, flag, cause):
    assert cause in project.testkin("cc", "gcc", flag, "-c", "library.c", status=1).stderr
    assert not (project.folder / "library.o").exists()


def test_it_may_be_both_launcher_and_compiler(project):
    project.cc(TESTKIN, "cc", "gcc", *SOURCES)
    assert project.record_one("./a.out", "1").calls("sign") == 1


def test_bad_calls_name_the_cause(project):
    assert "compiler's name" in project.refuses("cc", "-c", "library.c")
    assert "nonesuch" in project.refuses("cc", "nonesuch", "-c", "library.c")
    shutil.copy(TESTKIN, project.folder / "copied")
    assert "link to" in project.run("./copied", "cc", "gcc", "library.c", status=2).stderr
    os.symlink(TESTKIN, project.folder / "linked")
    project.run("./linked", "cc", "gcc", "-c", "library.c")
