"""A scratch folder in which testkin is run as a user would run it."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from urllib.parse import unquote

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TESTKIN = os.environ.get("TESTKIN", str(ROOT / "build" / "testkin"))
COMPILERS = ["gcc", "clang"]
LEVELS = ["-O0", "-O1", "-O2", "-O3"]
# For the JVMs of compilers and build tools. Those that run tests keep their defaults.
SHORT_LIVED = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Profile:
    def __init__(self):
        self.kinds = {}
        self.slices = []

    def calls(self, symbol):
        """How often a function's first block ran."""
        pattern = re.compile(rf":{re.escape(symbol)}@\w+:b0$")
        return sum(count for name, count in self.kinds["block"].items() if pattern.search(name))

    def symbols(self, blocks=None):
        return {
            unquote(name.split("@")[0].split(":")[-1]) for name in blocks or self.kinds["block"]
        }

    def details(self, kind, symbol):
        return {int(name.split("/")[-1]) for name in self.kinds[kind] if f":{symbol}@" in name}


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.store = folder / "testkin.db"
        # By default a sanitizer's report would pass for the status of a failed test.
        reports = dict.fromkeys(("ASAN_OPTIONS", "UBSAN_OPTIONS"), "exitcode=99")
        own = {"TESTKIN_DB": "", "TESTKIN_SETTINGS": "", "XDG_CACHE_HOME": str(folder / "cache")}
        tools = {
            "MAVEN_OPTS": " ".join([os.environ.get("MAVEN_OPTS", ""), *SHORT_LIVED]),
            "GRADLE_OPTS": f"{' '.join(SHORT_LIVED)} -Dorg.gradle.jvmargs={SHORT_LIVED[0]}",
        }
        self.environment = {**os.environ, **reports, **own, **tools}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def copy(self, *names):
        for name in names:
            shutil.copy(HERE / "programs" / name, self.folder)

    def run(self, *command, status=0, **options):
        options = {"cwd": self.folder, "env": self.environment, "input": "", **options}
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def testkin(self, *arguments, **options):
        return self.run(TESTKIN, *arguments, **options)

    def start(self, *arguments):
        return subprocess.Popen(
            [TESTKIN, *arguments],
            cwd=self.folder,
            env=self.environment,
            stderr=subprocess.PIPE,
            text=True,
        )

    def cc(self, *arguments):
        complaints = self.testkin("cc", *arguments).stderr
        assert not complaints, complaints

    def refuses(self, *arguments, **options):
        """The message of a command that must end with status 2 and leave the store alone."""
        before = self.store.read_bytes() if self.store.exists() else None
        done = self.testkin(*arguments, status=2, **options)
        assert (self.store.read_bytes() if self.store.exists() else None) == before
        assert done.stdout == ""
        return done.stderr

    def commit(self, *paths):
        self.run("git", "add", *(paths or ["."]))
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        self.run("git", *author, "commit", "--quiet", "--message=More")

    def write_list(self, commands):
        self.write("list", "".join(f"{name}\t{line}\n" for name, line in commands.items()))

    def record_each(self, commands, *arguments, **options):
        self.write_list(commands)
        return self.testkin("record", "--each", "list", *arguments, **options)

    def record_one(self, *command, status=0):
        self.testkin("record", "--name", "one", "--", *command, status=status)
        return self.profiles()["one"]

    def load(self, text):
        self.testkin("import", "profiles", "-", input=text)

    def load_facts(self, text):
        return self.testkin("import", "facts", "-", input=text)

    def consult(self, text, goal="true"):
        """What a goal prints in a plain SWI-Prolog that has loaded `text` without complaint."""
        self.write("consulted.pl", text)
        done = self.run("swipl", "-f", "none", "-q", "-g", goal, "-t", "halt", "consulted.pl")
        assert done.stderr == ""
        return done.stdout

    def similar(self, criterion, *options):
        rows = self.rows("similar", "--criterion", criterion, *options)
        return {(row["test1"], row["test2"]): (row["min_score"], row["max_score"]) for row in rows}

    def rows(self, *arguments):
        return json.loads(self.testkin(*arguments, "--format", "json").stdout)

    def tests(self, column="outcome"):
        return {row["test"]: row[column] for row in self.rows("tests")}

    def redundant(self, *arguments):
        return {row["test"]: row["covered_by"] for row in self.rows("redundant", *arguments)}

    def statuses(self, *options):
        """Of each mutant by its line and its words, once every test has run on it."""
        done = self.testkin("verify", "--all", *options)
        assert "tests that cannot be run on mutants" not in done.stderr, done.stderr
        return {(row["line"], row["mutant"]): row["status"] for row in self.rows("mutants")}

    def export(self, *arguments):
        return self.testkin("export", "profiles", *arguments).stdout

    def profiles(self):
        profiles = defaultdict(Profile)
        for line in self.export().splitlines():
            test, kind, text = line.split("\t")
            pairs = (item.partition("=") for item in text.split())
            items = {name: int(count or 1) for name, _, count in pairs}
            if kind == "slice":
                profiles[unquote(test)].slices.append(set(items))
            else:
                profiles[unquote(test)].kinds[kind] = items
        return dict(profiles)

    def blocks(self, test):
        """A test's counts, by the names that its blocks have in the store."""
        blocks = self.profiles()[test].kinds.get("block", {})
        return {unquote(name): count for name, count in blocks.items()}

    def distance(self, metric):
        """Between the only two tests."""
        (row,) = self.rows("distances", "--metric", metric)
        return row["distance"]

    def pairs(self, test):
        """A test's def-use pairs, as the line of the definition and that of the use."""
        lines = dict(self.sql("SELECT name, line FROM site JOIN place ON place.site = site.id"))
        ends = (pair.split(">") for pair in self.profiles()[test].kinds["def-use"])
        return {(lines.get(definition), lines.get(use)) for definition, use in ends}

    def sql(self, statement, store=None):
        path = self.folder / store if store else self.store
        with closing(sqlite3.connect(path)) as database, database:
            return database.execute(statement).fetchall()
