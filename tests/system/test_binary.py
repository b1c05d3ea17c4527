"""Recording unmodified programs through Valgrind."""

import os
import re
import shutil
import subprocess
from collections import Counter

import pytest

from project import COMPILERS, TESTKIN
from random_program import random_program


@pytest.fixture
def plain(project):
    """A project with ./echo, built without testkin."""
    project.copy("library.c", "test_echo.c")
    project.run("gcc", "-g", "library.c", "test_echo.c", "-o", "echo")
    return project


def record(project, commands, *arguments, **options):
    return project.record_each(commands, "--binary", *arguments, **options).stderr


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_counts_conserve_flow_in_random_programs(project, compiler, level):
    project.write("random.c", random_program(7))
    whole = ["-fno-reorder-blocks-and-partition"] if compiler == "gcc" else []
    project.run(compiler, "-w", level, *whole, "random.c", "-o", "random")
    project.testkin("record", "--binary", "--name", "one", "--", "./random")
    profile = project.profiles()["one"]
    entering, leaving = Counter(), Counter()
    for arc, count in profile.kinds["arc"].items():
        source, target = arc.split(">")
        leaving[source] += count
        entering[target] += count
    assert len(profile.kinds["block"]) > 50
    for block, count in profile.kinds["block"].items():
        assert entering[block] == count or block.endswith(":b0"), block
        assert leaving[block] in (0, count), block
    assert set().union(*profile.slices) == set(profile.kinds["block"])


def test_a_profile_has_all_but_compared_values(plain):
    notices = record(plain, {"one": "./echo 1 -1 twice 5"})
    assert "features come from: library.c\n" in notices
    assert "left out as test code (--include overrides): test_echo.c\n" in notices
    profile = plain.profiles()["one"]
    assert set(profile.kinds) == {"block", "arc", "def-use", "seconds", "outcome"}
    assert (profile.calls("sign"), profile.calls("twice"), profile.calls("main")) == (3, 1, 0)
    assert profile.slices


def test_light_keeps_counts_only(plain):
    record(plain, {"one": "./echo 1"}, "--light")
    profile = plain.profiles()["one"]
    assert set(profile.kinds) == {"block", "arc", "seconds", "outcome"}
    assert (profile.calls("sign"), profile.slices) == (1, [])


def test_a_repeating_instruction_counts_once(project):
    fill = '__asm__ volatile("rep stosb" : "+D"(p), "+c"(n) : "a"(0));'
    body = f"char b[99], *p = b; long n = 99; if (c) {{ {fill} }}"
    project.write("main.c", f"int main(int c, char **w) {{ {body} return !w; }}")
    project.run("gcc", "-O2", "main.c", "-o", "program")
    record(project, {"one": "./program"})
    blocks = project.profiles()["one"].kinds["block"]
    assert {count for name, count in blocks.items() if ":main@" in name} == {1}


def test_threads_children_and_execs_count_exactly_once(plain):
    commands = {
        "threads": "./echo threads",
        "processes": "./echo processes",
        "exec": "./echo twice twice exec twice",
        "pipeline": "./echo twice | ./echo twice; ./echo twice",
    }
    record(plain, commands, "-j2")
    calls = {name: profile.calls("twice") for name, profile in plain.profiles().items()}
    assert calls == {"threads": 800000, "processes": 1000001, "exec": 3, "pipeline": 3}
    assert set(plain.tests("tags").values()) == {""}
    assert 2 <= len(plain.profiles()["threads"].slices) <= 32


def test_outcomes_and_partial_profiles(plain):
    commands = {name: f"exec ./echo 1 {name}" for name in ("fail", "segv")}
    commands["killed"] = "sleep 60 & sleep 1; kill -9 $!; ./echo 1"
    record(plain, commands, "-j2", status=1)
    assert {row["test"]: (row["outcome"], row["tags"]) for row in plain.rows("tests")} == {
        "fail": ("failed", ""),
        "segv": ("crashed", "partial"),
        "killed": ("passed", "partial"),
    }
    assert plain.profiles()["segv"].calls("sign") == 1


def test_a_server_that_outlives_its_test_lives_on_and_makes_later_tests_partial(plain):
    os.mkfifo(plain.folder / "requests")
    stop = "printf q > requests; until test -e served; do :; done"
    record(plain, {"1 start": "./echo 1 serve", "2 stop": f"./echo 1; {stop}"})
    notes = plain.tests("note")
    assert "still running" in notes["1 start"]
    assert "an earlier test" in notes["2 stop"]


def test_a_stripped_program_gives_the_same_shape_and_says_what_is_missing(plain):
    commands = {"a": "./echo 1", "b": "./echo 2", "c": "./echo -1"}
    plain.run("strip", "echo")
    assert "without debug information has no source lines" in record(plain, commands, "-j2")
    assert set(plain.redundant().items()) in ({("a", "b")}, {("b", "a")})
    assert "different versions" not in plain.testkin("redundant").stderr
    rows = [row for row in plain.rows("compare", "a", "c") if row["kind"] == "block"]
    assert rows
    assert all(row["function"].startswith("0x") and row["file"] == "echo" for row in rows)
    assert re.search(r"\n  echo in 0x\w+: ", plain.testkin("compare", "a", "c").stdout)


@pytest.mark.parametrize("linking", ["-fPIE -pie", "-fno-pie -no-pie"])
def test_blocks_keep_their_names_when_code_moves(plain, linking):
    plain.write("padding.c", "int table[999] = {1}; int padding(int n) { return table[n] * 77; }")
    for name, before in {"old": [], "new": ["padding.c"]}.items():
        plain.run("gcc", "-s", *linking.split(), *before, "library.c", "test_echo.c", "-o", "echo")
        plain.testkin("record", "--binary", "--name", name, "--", "./echo", "1", "twice")
    assert plain.distance("block") == plain.distance("def-use") == 0


def test_globs_name_binaries_or_sources(plain):
    plain.run("gcc", "-s", "-shared", "-fPIC", "library.c", "-o", "libsign.so")
    plain.run("gcc", "-g", "test_echo.c", "./libsign.so", "-o", "client")
    choices = {
        (): "/usr/bin/cat, libsign.so",
        ("--include", "libsign*"): "libsign.so",
        ("--include", "test_echo.c"): "test_echo.c",
        ("--exclude", "cat", "--exclude", "client"): "libsign.so",
    }
    for options, files in choices.items():
        notices = record(plain, {"one": "./client 1 | cat"}, *options).replace(
            ": /bin/", ": /usr/bin/"
        )
        assert f"features come from: {files}\n" in notices


def test_an_undecodable_function_still_tells_tests_apart(project):
    odd = 'int odd(int n) { __asm__("jmp 1f; .byte 0x06; 1:"); return n > 1 ? n * 5 : 0; }'
    project.write("main.c", odd + "int main(int c, char **w) { odd(c); return !w; }")
    project.run("gcc", "main.c", "-o", "program")
    notices = record(project, {"a": "./program", "b": "./program x"})
    assert "no arcs or def-use pairs (an instruction cannot be decoded): odd\n" in notices
    assert project.rows("distances")[0]["relation"] == "overlap"


def test_a_program_that_is_deleted_makes_its_test_partial(plain):
    notices = record(plain, {"gone": "cp echo copy; ./copy 1; rm copy", "whole": "./echo 1"})
    assert "copy was changed or deleted" in notices
    assert plain.tests("tags") == {"gone": "partial", "whole": ""}


def test_code_that_valgrind_cannot_place_makes_its_test_partial(project):
    hidden = '__attribute__((section("hidden"))) int pick(int n) { while (n > 9) n--; return n; }'
    project.write("main.c", hidden + "int main(int c, char **w) { return c > 1 && !pick(c + 20); }")
    project.run("gcc", "main.c", "-o", "program")
    record(project, {"enters": "./program x", "does not": "./program"})
    assert project.tests("tags") == {"enters": "partial", "does not": ""}
    assert "outside .text: enters" in record(
        project, {"enters": "./program x"}, "--include=program"
    )
    assert project.tests("tags") == {"enters": ""}


def test_an_exec_that_valgrind_is_not_warned_of_makes_its_test_partial(project):
    project.write(
        "main.c",
        """#include <fcntl.h>
        #include <sys/syscall.h>
        #include <unistd.h>
        int main(int count, char **words) {
            char *arguments[] = {"true", 0};
            if (count > 1) syscall(SYS_execve, "/bin/true", arguments, __environ);
            return fexecve(open("/bin/true", O_RDONLY), arguments, __environ);
        }""",
    )
    project.run("gcc", "main.c", "-o", "program")
    record(project, {"raw": "./program x", "library": "./program"})
    assert project.tests("tags") == {"raw": "partial", "library": ""}
    assert project.profiles()["library"].calls("main") == 1


def test_include_knows_links_and_sonames_and_tells_of_a_glob_in_vain(plain):
    plain.run("gcc", "-shared", "-fPIC", "library.c", "-o", "libsign.so.1.2")
    plain.run("gcc", "test_echo.c", "./libsign.so.1.2", "-o", "client")
    (plain.folder / "alias").symlink_to("client")
    globs = [f"--include={glob}" for glob in ("alias", "libsign.so.1", "library.c")]
    notices = record(plain, {"one": "./alias 1"}, *globs)
    assert "features come from: client, libsign.so.1.2\n" in notices
    assert "needs debug information): library.c\n" in notices


def test_a_recording_of_nothing_names_its_cause(plain):
    plain.write("cut", (plain.folder / "echo").read_bytes()[:600]).chmod(0o755)
    plain.write("headless", (plain.folder / "echo").read_bytes()[:-100]).chmod(0o755)
    causes = {
        ":": "only the shell and the C library ran",
        "./cut": "can the commands be run?",
        "./headless": "lies in a damaged ELF file",
    }
    for command, cause in causes.items():
        plain.write_list({"one": command})
        assert cause in plain.refuses("record", "--binary", "--each", "list")
    timed_out = plain.refuses("record", "--binary", "--timeout=0.01", "--", "./echo", "hang")
    assert "no tests were recorded: ./echo hang: it was cut short" in timed_out


def test_debug_information_that_valgrind_cannot_read_is_named_as_the_cause(plain):
    plain.run("clang", "-gdwarf-5", "library.c", "test_echo.c", "-o", "echo")
    bare = subprocess.run(
        ["valgrind", "--tool=none", "./echo"], cwd=plain.folder, capture_output=True
    )
    if bare.returncode == 0:
        pytest.skip("this Valgrind reads clang's DWARF 5")
    assert "-gdwarf-4" in plain.refuses("record", "--binary", "--", "./echo", "1")


def test_without_valgrind_it_names_the_package(plain):
    plain.environment["PATH"] = os.path.dirname(TESTKIN)
    assert "install the package valgrind" in plain.refuses("record", "--binary", "--", "./echo")


def test_it_leaves_no_files_behind_even_in_an_odd_folder(plain):
    folder = plain.folder / "100%p tmp"
    folder.mkdir()
    plain.environment["TMPDIR"] = str(folder)
    record(plain, {"one": "./echo 1"})
    assert plain.profiles()["one"].calls("sign") == 1
    assert not list(folder.iterdir())


def test_the_systems_own_grep_is_clustered_by_what_it_does(project):
    project.write("text", "one\ntwo\nthree\n")
    options = {"count one": "-c one", "count two": "-c two", "only": "-noE '(t|o)+.'"}
    grep = shutil.which("grep")
    record(project, {name: f"{grep} {words} text" for name, words in options.items()}, "-j2")
    clusters = {row["test"]: row["cluster"] for row in project.rows("cluster", "--count", "2")}
    assert clusters["count one"] == clusters["count two"] != clusters["only"]
