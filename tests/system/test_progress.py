"""A command that keeps its user waiting says why, on a terminal and nowhere else."""

import os
import pty
import select
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress

from project import TESTKIN

ERASER = "\r\x1b[K"
PATIENCE = 60
PROFILES = "a\tx y\nb\tx\n"


class Screen:
    def __init__(self, reader):
        self.reader = reader
        self.text = ""

    def read(self):
        assert select.select([self.reader], [], [], PATIENCE)[0], self.text
        self.text += os.read(self.reader, 1 << 16).decode()

    def wait_for(self, words):
        while words not in self.text:
            self.read()

    def rest(self):
        """What stays after the last line of progress."""
        with suppress(OSError):
            while True:
                self.read()
        return self.text.rpartition(ERASER)[2].replace("\r\n", "\n")


@contextmanager
def on_terminal(project, *arguments):
    reader, writer = pty.openpty()
    options = {"cwd": project.folder, "env": project.environment, "stdin": subprocess.PIPE}
    with subprocess.Popen(
        [TESTKIN, *arguments], stdout=writer, stderr=writer, **options
    ) as process:
        os.close(writer)
        try:
            yield process, Screen(reader)
        finally:
            process.kill()
            os.close(reader)


def lock(project):
    connection = sqlite3.connect(project.store, isolation_level=None)
    connection.execute("BEGIN EXCLUSIVE")
    return closing(connection)


def test_a_wait_for_the_store_is_shown_and_taken_back(project):
    project.load(PROFILES)
    plain = project.testkin("tests", "--format=tsv").stdout
    with lock(project) as connection, on_terminal(project, "tests", "--format=tsv") as (_, screen):
        screen.wait_for("\rwaiting for another command that has locked the store, 1 s")
        connection.execute("ROLLBACK")
        assert screen.rest() == plain


def test_a_stage_makes_way_for_messages(project):
    with on_terminal(project, "import", "profiles", "-") as (process, screen):
        screen.wait_for("\rimporting, ")
        process.stdin.write(PROFILES.encode())
        process.stdin.close()
        screen.rest()
    assert f"{ERASER}testkin: imported 2 tests" in screen.text


def test_a_pipe_gets_no_progress(project):
    project.load(PROFILES)
    with lock(project) as connection:
        piped = project.start("tests")
        with on_terminal(project, "tests") as (_, screen):
            screen.wait_for("the store, 1 s")
        connection.execute("ROLLBACK")
    assert not piped.communicate()[1]
