"""A mutant harms nothing, and costs only itself. Each deed is on a line that only mutants run."""

import os
import socket

import pytest

from graded import LIBRARY, TESTS, record_commands, record_functions
from project import TESTKIN

HEAD = """#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
"""
PAIR = dict.fromkeys("ab", TESTS["small"])


def with_deed(deed):
    return HEAD + LIBRARY.replace("return most;", f"{{ {deed} return most; }}")


def check_verdicts(project, *options):
    """Returns the status of a mutant that does the deed."""
    found = project.statuses(*options)
    assert found[10, "the result becomes 0"] == "killed by a check"
    assert found[8, "`>` becomes `>=`"] == "survived"
    assert [row["verdict"] for row in project.rows("redundant")] == ["copy"]
    return found[8, "a condition is negated"]


@pytest.mark.parametrize("way", [record_commands, record_functions])
def test_no_file_is_changed(project, tmp_path_factory, way):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "victim").write_text("text")
    deed = f'system("echo more >> {outside}/victim; chmod 0 {outside}; rm -rf ./* {outside}");'
    way(project, PAIR, library=with_deed(deed))
    before = sorted(project.folder.rglob("*"))
    check_verdicts(project)
    assert sorted(project.folder.rglob("*")) == before
    assert (outside / "victim").read_text() == "text"


def test_what_one_mutant_writes_does_not_reach_the_next(project):
    tests = dict.fromkeys("ab", f'CHECK(access("mark", 0)); {TESTS["small"]}')
    record_commands(project, tests, library=with_deed('fopen("mark", "w"); return value;'))
    assert check_verdicts(project, "-j1") == "survived"
    assert not (project.folder / "mark").exists()


def test_no_other_process_is_signalled(project):
    deed = f"kill(getppid(), SIGKILL); kill({os.getpid()}, SIGKILL); kill(0, SIGTERM);"
    record_commands(project, PAIR, library=with_deed(deed))
    assert check_verdicts(project).startswith("killed")


@pytest.mark.parametrize(
    "deed",
    [
        "for (;;) value++;",
        "pause();",
        "for (;;) memset(malloc(1 << 24), 1, 1 << 24);",
        "for (int count = 0; count < 2000; count++) if (!fork()) pause(); pause();",
        'for (;;) puts("more and more and more");',
    ],
    ids=["loops", "waits", "allocates", "forks", "prints"],
)
def test_a_mutant_without_end_is_killed_by_a_bound(project, deed):
    record_commands(project, PAIR, library=with_deed(deed))
    assert check_verdicts(project) == "killed by a bound"


def test_no_listener_is_reached(project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        deed = f"""struct sockaddr_in to = {{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}};
            connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to);"""
        record_commands(project, PAIR, library=with_deed(deed.replace("\n", "")))
        check_verdicts(project)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_without_a_sandbox_nothing_runs_unless_the_user_says_so(project):
    record_commands(project, PAIR, library=with_deed('fopen("mark", "w");'))
    # This limit holds only within the namespace that is made for the command.
    script = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
    limited = ["unshare", "--map-root-user", "sh", "-c", script, "sh", TESTKIN]
    project.run(*limited, "record", "--each", "list")
    why = "user and network namespaces: pass --no-sandbox"
    assert why in project.run(*limited, "verify", status=2).stderr
    done = project.run(*limited, "redundant")
    assert why in done.stderr
    assert "candidate" in done.stdout
    assert not (project.folder / "mark").exists()
    assert "COPIES" in project.run(*limited, "redundant", "--no-sandbox").stdout
    assert (project.folder / "mark").exists()
