"""Real JVMs, and jars from Maven Central."""

import functools
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

import pytest

from project import HERE, ROOT

PROGRAMS = HERE / "programs" / "java"
JUNIT_4 = "junit:junit:4.13.2"
CONSOLE = "org.junit.platform:junit-platform-console-standalone"
JUNIT_6 = f"{CONSOLE}:6.1.3"
MAVEN = ["mvn", "--batch-mode", "--quiet"]


def tool(name, jdk="default"):
    if jdk == "default":
        return name
    path = ROOT / "build-tools" / f"jdk{jdk}" / "bin" / name
    if not path.exists():
        pytest.skip(f"scripts/install-java-tools has not installed JDK {jdk}")
    return str(path)


def artifact(coordinates, element="dependency", more=""):
    group, name, version = coordinates.split(":")
    return (
        f"<{element}><groupId>{group}</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version>{more}</{element}>"
    )


def pom(name, *dependencies, more=""):
    listed = "".join(map(artifact, dependencies))
    body = f"<modelVersion>4.0.0</modelVersion><dependencies>{listed}</dependencies>{more}"
    return artifact(f"shop:{name}:1", "project", body)


@functools.cache
def jars(*coordinates):
    """The class path of these artifacts, with all that they need."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(pom("jars", *coordinates))
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath"
        subprocess.run([*MAVEN, goal, "-Dmdep.outputFile=path"], cwd=folder, check=True)
        return Path(folder, "path").read_text()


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
        javac = [tool("javac", self.jdk), *flags, *options, "-cp", self.path, "-d", output]
        self.project.run(*javac, *folder.rglob("*.java"))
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
