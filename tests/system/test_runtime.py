"""Profiles hold under libraries, threads, processes and sudden death."""

import pytest

from project import COMPILERS, wait_until

CALLS = 200000

LOADER = """
#include <dlfcn.h>
#include <stdlib.h>
int main(int count, char **arguments) {
    for (int round = atoi(arguments[1]); round > 0; round--) {
        for (int index = 2; index < count; index += 2) {
            void *library = dlopen(arguments[index], RTLD_NOW | RTLD_LOCAL);
            ((int (*)(int))dlsym(library, arguments[index + 1]))(1);
            dlclose(library);
        }
    }
}
"""

SCRIBBLER = """
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
int sign(int);
int main(int count, char **arguments) {
    sign(1);
    int file = open(getenv("TESTKIN_RECORDING"), O_RDWR);
    srand(atoi(arguments[1]));
    for (int left = atoi(arguments[1]); left > 0; left--) {
        unsigned word = rand() % 2 ? rand() : 6000 + rand() % 200 * 16;
        pwrite(file, &word, sizeof word, 6100 + rand() % 300 * 4);
    }
    _exit(0);
}
"""


@pytest.mark.parametrize("compiler", COMPILERS)
def test_one_library_has_one_set_of_blocks_however_it_is_linked(project, compiler):
    project.copy("library.c", "test_echo.c")
    project.write(
        "test_padding.c", "_Thread_local char pad[999] = {1}; int padding(void) { return pad[0]; }"
    )
    project.cc(compiler, "-O2", "-fPIC", "-c", "library.c")
    project.run("ar", "rcs", "libl.a", "library.o")
    project.run(compiler, "-shared", "library.o", "-o", "libl.so")
    project.cc(compiler, "test_echo.c", "libl.a", "-o", "pie")
    project.cc(compiler, "test_padding.c", "test_echo.c", "libl.a", "-no-pie", "-o", "fixed")
    project.run(compiler, "test_echo.c", "libl.a", "-static", "-o", "static")
    project.cc(compiler, "test_echo.c", "./libl.so", "-o", "dynamic")
    project.record_each(
        {name: f"./{name} 3 twice" for name in ("pie", "fixed", "static", "dynamic")}
    )

    profiles = list(project.profiles().values())
    for kind in ("block", "arc", "near", "value"):
        assert all(each.kinds[kind] == profiles[0].kinds[kind] for each in profiles)
    assert profiles[0].symbols() == {"sign", "twice"}
    assert len(project.redundant()) == 3


@pytest.mark.parametrize("compiler", COMPILERS)
def test_libraries_opened_and_closed_by_a_plain_program_are_counted(project, compiler):
    project.copy("library.c")
    project.write("other.c", "_Thread_local int big[900]; int other(int x) { return big[x]++; }")
    project.write("loader.c", LOADER)
    project.cc(compiler, "-shared", "-fPIC", "library.c", "-o", "one.so")
    project.cc(compiler, "-shared", "-fPIC", "other.c", "-o", "two.so")
    project.run(compiler, "loader.c", "-o", "loader")
    profile = project.record_one("./loader", "300", "./one.so", "sign", "./two.so", "other")
    assert (profile.calls("sign"), profile.calls("other")) == (300, 300)


def test_threads_lose_no_count(echo):
    assert echo.record_one("./echo", "threads").calls("twice") == 4 * CALLS


def test_forked_children_lose_no_count(echo):
    assert echo.record_one("./echo", "processes").calls("twice") == 1 + 5 * CALLS


def test_signal_handlers_lose_no_count(echo):
    done = echo.testkin("record", "--name", "one", "--", "./echo", "signals")
    profile = echo.profiles()["one"]
    assert (profile.calls("twice"), profile.calls("thrice")) == (int(done.stdout), 300)


def test_exec_and_closed_descriptors_lose_nothing(echo):
    profile = echo.record_one("./echo", "twice", "close", "thrice", "exec", "1", "exec", "twice")
    assert [profile.calls(name) for name in ("twice", "thrice", "sign")] == [2, 1, 1]


def test_a_library_may_call_back_after_the_programs_own_destructors(project):
    project.copy("library.c")
    project.write(
        "late.c", "int (*hook)(int); __attribute__((destructor)) void late() { hook(1); }"
    )
    project.write("test.c", "int sign(int); extern int (*hook)(int); int main() { hook = sign; }")
    project.run("gcc", "-shared", "-fPIC", "late.c", "-o", "late.so")
    project.cc("gcc", "test.c", "library.c", "./late.so")
    assert project.record_one("./a.out").calls("sign") == 1


def test_a_test_that_dies_keeps_its_profile(echo):
    ends = ["segv", "kill", "fail", "hang"]
    echo.record_each({end: f"exec ./echo 1 2 {end}" for end in ends}, "--timeout", "2", status=1)
    assert echo.tests() == {
        "segv": "crashed",
        "kill": "crashed",
        "fail": "failed",
        "hang": "timeout",
    }
    assert [profile.calls("sign") for profile in echo.profiles().values()] == [2, 2, 2, 2]
    assert echo.tests("tags") == {
        "segv": "partial",
        "kill": "partial",
        "fail": "",
        "hang": "partial",
    }


def test_a_program_may_be_deleted_before_its_test_ends(echo):
    assert echo.record_one("sh", "-c", "./echo 1 && rm echo library.c").calls("sign") == 1


def test_an_address_space_limit_does_not_stop_the_recording(echo):
    assert echo.record_one("sh", "-c", "ulimit -v 200000; ./echo 1").calls("sign") == 1


def test_mocks_of_system_calls_do_not_see_the_runtime(project):
    project.copy("library.c")
    mocks = "".join(
        f"void {name}(void) {{ __builtin_trap(); }}\n" for name in ("open", "mmap", "getenv")
    )
    project.write("test.c", mocks + "int sign(int); int main(void) { return sign(0); }")
    project.cc("gcc", "-w", "test.c", "library.c")
    assert project.record_one("./a.out").calls("sign") == 1


def test_tests_served_by_a_process_left_running_are_partial(echo):
    echo.run("mkfifo", "requests")
    ask = "rm -f served; printf {} > requests; until [ -e served ]; do sleep 0.01; done; ./echo 1"
    echo.record_each({"start": "./echo 1 serve", "idle": "./echo 1", "client": ask.format("q")})
    notes = echo.tests("note")
    assert "still running" in notes["start"]
    assert "earlier test" in notes["client"]
    assert notes["idle"] is None
    assert echo.redundant() == {}


def test_a_timeout_ends_the_whole_process_group(echo):
    command = "./echo 1; sleep 1000 & echo $! > child; wait"
    echo.record_each({"slow": command}, "--timeout", "1", status=1)
    status = echo.folder / "/proc" / (echo.folder / "child").read_text().strip() / "cmdline"
    wait_until(lambda: not status.exists() or not status.read_bytes())
    assert echo.tests() == {"slow": "timeout"}


def test_wild_writes_into_the_recording_do_not_bring_the_recorder_down(echo):
    echo.write("test_scribble.c", SCRIBBLER)
    echo.cc("gcc", "-w", "test_scribble.c", "library.c", "-o", "scribble")
    echo.record_each({str(writes): f"./scribble {writes}; true" for writes in range(60)})
    notes = echo.tests("note")
    assert notes["0"] is None
    assert "the program overwrote its own recording" in notes.values()
