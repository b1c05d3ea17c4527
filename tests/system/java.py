"""Real JVMs, and jars from Maven Central."""

import fcntl
import hashlib
import json
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

import pytest

from project import HERE, ROOT, SHORT_LIVED, Project

PROGRAMS = HERE / "programs" / "java"
JUNIT_4 = "junit:junit:4.13.2"
CONSOLE = "org.junit.platform:junit-platform-console-standalone"
JUNIT_6 = f"{CONSOLE}:6.1.3"
MOCKITO = "org.mockito:mockito-core:5.20.0"
ONLINE_MAVEN = ["mvn", "--batch-mode", "--quiet"]
# Its local repository does not bear two downloads of one file at once. So only fetch() downloads,
# and the tests can run side by side.
MAVEN = [*ONLINE_MAVEN, "--offline"]
FETCHED = Path.home() / ".m2" / "testkin-tests"


def tool(name, jdk="default"):
    if jdk == "default":
        return name
    path = ROOT / "build-tools" / f"jdk{jdk}" / "bin" / name
    if not path.exists():
        pytest.skip(f"scripts/install-test-tools has not installed JDK {jdk}")
    return str(path)


def artifact(coordinates, element="dependency", more=""):
    tags = ("groupId", "artifactId", "version", "classifier")
    parts = zip(tags, coordinates.split(":"), strict=False)
    return (
        f"<{element}>{''.join(f'<{tag}>{text}</{tag}>' for tag, text in parts)}{more}</{element}>"
    )


def pom(name, *dependencies, more=""):
    listed = "".join(map(artifact, dependencies))
    body = f"<modelVersion>4.0.0</modelVersion><dependencies>{listed}</dependencies>{more}"
    return artifact(f"shop:{name}:1", "project", body)


def fetch(text, *goals):
    """Has Maven download what these goals need for a pom, once for all runs of the tests. Returns
    what they wrote to the file "answer"."""
    FETCHED.mkdir(parents=True, exist_ok=True)
    needs = re.findall(
        r"<(?:artifactId|version|classifier)>([^<]*)", text.partition("<modelVersion>")[2]
    )
    answer = FETCHED / hashlib.sha256(repr((needs, goals)).encode()).hexdigest()
    if answer.exists():
        return answer.read_text()
    with (FETCHED / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=FETCHED) as name:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not answer.exists():
            project = Project(Path(name))
            project.write("pom.xml", text)
            # Surefire only fetches its provider when it has a class to run.
            project.write("src/test/java/ATest.java", "public class ATest {}")
            own = project.write("answer", "")
            project.run(*ONLINE_MAVEN, *goals)
            own.rename(answer)
    return answer.read_text()


def jars(*coordinates):
    """The class path of these artifacts, with all that they need."""
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
    return fetch(pom("jars", *coordinates), goal, "-Dmdep.outputFile=answer")


def write_module(project, path, text):
    """Writes the pom of a module that is to be built and tested."""
    fetch(text, "test")
    project.write(path, text)


class Build:
    """Application and test classes, compiled by javac into the folders that Maven would use."""

    def __init__(self, project, *coordinates, jdk="default"):
        self.project = project
        self.jdk = jdk
        libraries = [jars(*coordinates)] if coordinates else []
        self.path = ":".join(["target/classes", "target/test-classes", *libraries])

    def compile(self, part, sources, *options):
        """`sources` is a folder under programs/java, or maps the names of files to their text."""
        folder = self.project.folder / "src" / part / "java"
        if isinstance(sources, str):
            package = "" if part == "main" else sources
            shutil.copytree(PROGRAMS / sources, folder / package, dirs_exist_ok=True)
        else:
            for name, text in sources.items():
                self.project.write(folder / name, text)
        output = self.project.folder / "target" / ("classes" if part == "main" else "test-classes")
        output.mkdir(parents=True, exist_ok=True)
        flags = ["-Xlint:all,-path,-classfile,-processing", "-Werror", "-encoding", "UTF-8"]
        javac = [tool("javac", self.jdk), *(f"-J{own}" for own in SHORT_LIVED), *flags, *options]
        self.project.run(*javac, "-cp", self.path, "-d", output, *folder.rglob("*.java"))
        return self

    def java(self, *arguments):
        return [tool("java", self.jdk), "-cp", self.path, *arguments]

    def record(self, *arguments, options=(), status=0):
        return self.project.testkin("record", *options, "--", *self.java(*arguments), status=status)


def junit4(*classes):
    return ["org.junit.runner.JUnitCore", *classes]


def console(*classes):
    selectors = [f"--select-class={name}" for name in classes]
    return ["org.junit.platform.console.ConsoleLauncher", "execute", *selectors]


def methods(profile):
    """The methods that have blocks in a profile, without their classes and descriptors."""
    blocks = profile.kinds.get("block", ())
    return {unquote(name).split("(")[0].split(".")[-1] for name in blocks}


def short(by_test):
    """Without the packages of the tests."""
    return {name.split(".", 1)[-1]: value for name, value in by_test.items()}


def ran(project):
    return short({name: methods(profile) for name, profile in project.profiles().items()})


def printed(done):
    """What a recorded JVM printed, after its own line about the agent."""
    notice, _, rest = done.stdout.partition("\n")
    assert notice.startswith("Picked up JAVA_TOOL_OPTIONS")
    return rest


def need_sandbox():
    if subprocess.run(["unshare", "-rnm", "true"], check=False).returncode != 0:
        pytest.skip("this system has no namespaces for the sandbox")


def configuration(build, **keys):
    """Writes Hyperion's file for a build, and returns its name."""
    need_sandbox()
    places = {"sut": ["target/classes"], "testPrograms": ["target/test-classes"]}
    libraries = {"additionalClasspath": build.path.split(":")[2:]}
    build.project.write("explore.json", json.dumps({**places, **libraries, **keys}))
    if build.jdk != "default":
        build.project.environment["JAVA_HOME"] = str(Path(tool("java", build.jdk)).parent.parent)
    return "explore.json"


def explore(build, *options, status=0, **keys):
    """The rows by the names of their methods, and what went to standard error."""
    arguments = ["explore", configuration(build, **keys), "--format", "json", *options]
    done = build.project.testkin(*arguments, status=status)
    return {row["test"].split(":")[1]: row for row in json.loads(done.stdout)}, done.stderr


def words(project):
    """For each test method, what each of its traces passes to Way.at()."""
    pattern = r"invokes\('[^:]*:([^']*)', \[([\d, ]*)\], (.*)\)\.$"
    groups = defaultdict(lambda: defaultdict(list))
    for test, path, rest in re.findall(pattern, project.testkin("export", "facts").stdout, re.M):
        word = re.search(r"'shop/Way:at:[^']*', \['(.*)'\]$", rest)
        groups[test][tuple(path.split(", "))] += [word[1]] if word else []
    return {
        test: sorted(
            " ".join(word for end in range(len(path) + 1) for word in own.get(path[:end], ()))
            for path in own
            if not any(other != path and other[: len(path)] == path for other in own)
        )
        for test, own in groups.items()
    }
