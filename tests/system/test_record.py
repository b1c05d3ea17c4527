"""What `record` stores, and what it says."""

import os
import pty
import signal
import subprocess

import pytest

from project import TESTKIN, wait_until
from runners import lines_run


def test_recording_again_replaces_the_profile_and_adds_to_the_history(echo):
    echo.record_each({"a": "./echo twice; echo oops; exit 1"}, status=1)
    echo.record_each({"a": "./echo thrice"})
    assert echo.profiles()["a"].symbols() == {"thrice"}
    history = echo.sql("SELECT outcome, message, seconds > 0 FROM run ORDER BY id")
    assert history == [("failed", "exit status 1\noops", 1), ("passed", None, 1)]
    assert echo.sql("SELECT command FROM test") == [(b"/bin/sh\0-c\0./echo thrice\0",)]


def test_a_deleted_test_is_retired_and_covers_nothing(echo):
    echo.testkin("record", "--name", "elsewhere", "--", "./echo", "twice")
    echo.record_each({"big": "./echo 1 -1", "small": "./echo 1"})
    assert echo.redundant("--no-verify") == {"small": "big"}
    assert "1 test of an earlier recording" in echo.record_each({"small": "./echo 1"}).stderr
    assert list(echo.tests()) == ["elsewhere", "small"]
    assert echo.redundant("--no-verify") == {}
    echo.record_each({"big": "./echo 1 -1"})
    assert echo.tests("runs") == {"big": 2, "elsewhere": 1}


def test_a_moved_suite_is_pointed_out_and_can_keep_its_name(echo):
    echo.record_each({"a": "./echo 1", "gone": "./echo 1"})
    echo.write("moved", "a\t./echo 1\n")
    assert "may still be there" in echo.testkin("record", "--each", "moved").stderr
    assert echo.redundant("--no-verify") == {}
    echo.testkin("record", "--each", "moved", "--suite", "each list")
    assert list(echo.tests()) == ["a"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_recording_keeps_what_finished_and_resumes(echo, stop):
    echo.record_each({"stale": "./echo 1"})
    wait = "./echo 2; [ -e waiting ] || { touch waiting; exec sleep 100; }"
    echo.write_list({"first": "./echo 1; echo x >> log", "second": wait, "third": "./echo 3"})
    with echo.start("record", "--each", "list") as recorder:
        wait_until((echo.folder / "waiting").exists)
        recorder.send_signal(stop)
        assert ("--resume" in recorder.stderr.read()) == (stop != signal.SIGKILL)
    assert recorder.returncode == -stop
    assert list(echo.tests()) == ["first", "stale"]
    assert echo.redundant() == {}
    assert "1 deleted, or not reached by the latest" in echo.testkin("redundant").stderr

    echo.testkin("record", "--each", "list", "--resume")
    assert echo.tests("runs") == {"first": 1, "second": 1, "third": 1}
    assert (echo.folder / "log").read_text() == "x\n"


def test_resuming_runs_a_changed_command_again(echo):
    echo.record_each({"a": "./echo 1", "stop": "kill $PPID; sleep 100"}, status=-signal.SIGTERM)
    echo.record_each({"a": "./echo twice"}, "--resume")
    assert echo.profiles()["a"].symbols() == {"twice"}


def test_one_test_recorded_in_two_ways_is_pointed_out_and_can_be_forgotten(echo):
    echo.testkin("record", "--", "./echo", "1")
    echo.record_each({"a": "./echo 1"})
    assert "recorded in two ways" in echo.testkin("redundant").stderr
    echo.testkin("forget", "--suite", "command ./echo 1", "*")
    assert echo.tests("suite") == {"a": "each list"}


def test_a_retired_test_that_is_imported_again_counts(echo):
    echo.record_each({"a": "./echo 1", "b": "./echo 1"})
    table = echo.export()
    echo.record_each({"a": "./echo 1"})
    echo.load(table)
    assert len(echo.redundant()) == 1


def test_a_changed_root_is_pointed_out(echo):
    assert "the root was" not in echo.record_each({"a": "./echo 1"}).stderr
    assert "the root was" in echo.record_each({"a": "./echo 1"}, "--root", "..").stderr


def test_jobs_run_side_by_side_with_profiles_of_their_own(echo):
    meet = "touch {}; until [ -e {} ]; do sleep 0.01; done; ./echo {}"
    commands = {"a": meet.format("a", "b", "twice"), "b": meet.format("b", "a", "thrice")}
    echo.record_each(commands, "-j", "2", "--timeout", "60")
    assert [profile.symbols() for profile in echo.profiles().values()] == [{"twice"}, {"thrice"}]


def test_repeating_masks_what_differs_between_runs(echo):
    vary = (
        "echo x >> {0}; n=$(wc -l < {0}); ./echo twice 1$n$((0 + {1})) $([ $n = 1 ] && echo thrice)"
    )
    echo.record_each(
        {"a": vary.format("a", 0), "b": vary.format("b", 7), "c": "./echo -1"}, "--repeat", "3"
    )
    profiles = echo.profiles()
    assert profiles["a"].symbols() == {"twice", "sign"}
    assert profiles["a"].kinds["value"] == {}
    assert profiles["a"].kinds["near"]
    assert profiles["c"].kinds["value"]
    assert echo.tests("tags") == {"a": "varies", "b": "varies", "c": ""}
    assert [row["cost"] for row in echo.rows("redundant", "--no-verify")] == [0]


def test_a_flaky_test_neither_covers_nor_is_flagged(echo):
    flaky = "./echo 1; [ -e failed ] || { touch failed; exit 1; }"
    echo.record_each({"flaky": flaky, "steady": "./echo 1"}, "--repeat", "5", status=1)
    assert echo.tests() == {"flaky": "passed", "steady": "passed"}
    assert echo.redundant() == {}


def test_each_repeat_reads_redirected_input_from_its_start(echo):
    with echo.write("numbers", "1 2 3\n").open() as numbers:
        arguments = ["--name", "a", "--repeat", "2", "--", "xargs", "./echo"]
        echo.testkin("record", *arguments, stdin=numbers, input=None)
    assert echo.profiles()["a"].calls("sign") == 3


def test_test_code_is_left_out_unless_it_is_included(echo):
    done = echo.record_each({"a": "./echo 1"})
    assert "left out as test code (--include overrides): test_echo.c" in done.stderr
    assert echo.profiles()["a"].symbols() == {"sign"}
    echo.record_each({"a": "./echo 1"}, "--include", "*.c", "--exclude", "lib*")
    assert echo.profiles()["a"].symbols() == {"main", "obey"}


def test_code_inlined_into_a_test_still_counts(project):
    project.write("clamp.h", "static inline int clamp(int x) {\n return x * x > 9 ? 9 : x;\n}\n")
    project.write(
        "test.c", '#include "clamp.h"\nint main(int n, char **v) { return clamp(n) - 1; }'
    )
    project.cc("gcc", "-O2", "test.c")
    assert "what was inlined into a test" in project.testkin("record", "--", "./a.out").stderr
    assert lines_run(project, "./a.out") == {("clamp.h", 2)}


def test_files_keep_their_names_when_recording_from_another_folder(echo):
    echo.testkin("record", "--name", "a", "--", "./echo", "1")
    (echo.folder / "below").mkdir()
    echo.testkin("record", "--db", echo.store, "--", "../echo", "1", cwd=echo.folder / "below")
    assert len(echo.redundant()) == 1


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_only_an_unchanged_function_matches_across_builds(project, compiler):
    project.copy("library.c", "test_echo.c")
    source = (project.folder / "library.c").read_text()
    project.cc(compiler, "library.c", "test_echo.c", "-o", "old")
    added = 'static int n; const char *added(int x) { return x > n++ ? "a" : "b"; }\n'
    project.write("library.c", added + source.replace("3 * number", "5 * number"))
    project.cc(compiler, "library.c", "test_echo.c", "-o", "new")
    for program in ("old", "new"):
        for word in ("1", "thrice"):
            project.testkin("record", "--name", f"{program} {word}", "--", f"./{program}", word)

    assert set(*project.redundant().items()) == {"old 1", "new 1"}
    assert "different versions (thrice in library.c)" in project.testkin("redundant").stderr
    assert "different versions" in project.testkin("compare", "old thrice", "new thrice").stderr
    assert project.testkin("compare", "old 1", "new 1").stderr == ""
    assert "record all tests again" in project.testkin("redundant").stderr

    project.store.unlink()
    project.record_each({program: f"./{program} thrice" for program in ("old", "new")})
    assert "is compiled twice" in project.testkin("redundant").stderr


def test_recording_nothing_is_an_error_that_names_the_cause(echo):
    echo.run("gcc", "library.c", "test_echo.c", "-o", "plain")
    echo.write_list({"a": "./plain 1"})
    assert '"testkin cc"' in echo.refuses("record", "--each", "list")
    echo.record_each({"a": "./echo 1"})
    echo.write_list({"a": "./plain 1"})
    assert '"testkin cc"' in echo.refuses("record", "--each", "list")
    assert "only test code ran, such as test_echo.c" in echo.refuses("record", "--", "./echo")
    assert "--include and --exclude" in echo.refuses(
        "record", "--include", "x", "--", "./echo", "1"
    )
    assert "no such program" in echo.refuses("record", "--", "./nonesuch")


def test_a_test_that_runs_no_recorded_code_is_stored_and_pointed_out(echo):
    done = echo.record_each({"none": "true", "skips": "exit 77", "some": "./echo 1"})
    assert "1 test passed without running any recorded code" in done.stderr
    assert echo.tests() == {"none": "passed", "skips": "skipped", "some": "passed"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\t./echo 1\nb ./echo 2\n", "list:2: no tab"),
        ("a\t./echo 1\n\na\t./echo 2\n", 'list:3: a second test is named "a"'),
        ("a\t\n", "list:1: the test has no command"),
        ("# nothing\n", "list: the file lists no tests"),
    ],
)
def test_a_bad_list_is_refused_before_anything_runs(echo, text, message):
    echo.write("list", text)
    assert message in echo.refuses("record", "--each", "list")


def test_a_list_saved_on_windows_reads_the_same(echo):
    echo.write("list", "\ufeff# tests\r\nnaïve test \t./echo\ttwice  \r\n\r\nb\t./echo thrice")
    echo.testkin("record", "--each", "list")
    symbols = {name: profile.symbols() for name, profile in echo.profiles().items()}
    assert symbols == {"naïve test": {"twice"}, "b": {"thrice"}}


def test_progress_shows_on_a_terminal_only(echo):
    assert "2/2" not in echo.record_each({"a": "./echo 1", "b": "./echo 2"}).stderr
    screen, terminal = pty.openpty()
    command = [TESTKIN, "record", "--each", "list"]
    subprocess.run(command, cwd=echo.folder, env=echo.environment, stderr=terminal, check=True)
    assert b"] 1/2" in os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
