"""Real Java suites, from the jars that their authors released, laid out as Maven builds them."""

import xml.etree.ElementTree as ElementTree
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from common import TESTKIN, Word, run

PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"
MAVEN = ("mvn", "--batch-mode", "--quiet")
JUNIT = (
    "org.junit.jupiter:junit-jupiter:5.14.5",
    "org.junit.platform:junit-platform-console:1.14.5",
    "org.junit.platform:junit-platform-launcher:1.14.5",
)
SHARED = ("commons-io:commons-io:2.21.0", "org.mockito:mockito-core:5.14.2")
# Left to itself, the JVM's heap varies by more than the agent needs.
HEAP = ("-Xms256m", "-Xmx256m")
# These fill gigabytes, in which no agent's share could be measured.
HUNGRY_TESTS = ".*#testOutOfMemoryError2?"

# For each class, method and outcome, how many invocations.
Outcomes = Counter[tuple[str, str, str]]


@dataclass
class Suite:
    name: str
    version: str
    libraries: tuple[str, ...]
    left_out: tuple[str, ...]  # test classes
    # Each has a test that takes hundreds of times as long as most, which PIT would run very often.
    slow_classes: tuple[str, ...]
    slow_methods: tuple[str, ...] = ()

    @property
    def package(self) -> str:
        return "org.apache." + self.name.replace("-", ".")


CSV = Suite(
    "commons-csv",
    "1.14.1",
    ("org.apache.commons:commons-lang3:3.20.0", "com.h2database:h2:2.2.224"),
    ("PerformanceTest",),  # as its own build does
    ("JiraCsv198Test",),
    ("testRandom*",),
)
TEXT = Suite(
    "commons-text",
    "1.15.0",
    (
        "org.apache.commons:commons-rng-simple:1.6",
        "org.junit-pioneer:junit-pioneer:1.9.1",
        "org.graalvm.js:js:22.0.0.2",
        "org.graalvm.js:js-scriptengine:22.0.0.2",
    ),
    # These use the network.
    (
        "DnsStringLookupTest",
        "UrlStringLookupTest",
        "StringSubstitutorWithInterpolatorStringLookupTest",
    ),
    (
        "DoubleFormatTest",
        "ExtendedMessageFormatTest",
        "ScriptStringLookupTest",
        "StringSubstitutorFilterReaderTest",
        "TextStringBuilderTest",
    ),
)


def class_path(folder: Path, *artifacts: str) -> list[str]:
    """The jars of these artifacts, and of all that they need."""
    tags = ("groupId", "artifactId", "version", "classifier")

    def elements(artifact: str) -> str:
        pairs = zip(tags, artifact.split(":"), strict=False)
        return "".join(f"<{tag}>{text}</{tag}>" for tag, text in pairs)

    listed = "".join(f"<dependency>{elements(each)}</dependency>" for each in artifacts)
    (folder / "jars.xml").write_text(
        f"<project><modelVersion>4.0.0</modelVersion>{elements('bench:jars:1')}"
        f"<dependencies>{listed}</dependencies></project>"
    )
    goal = [f"{PLUGIN}:build-classpath", "-Dmdep.outputFile=jars.txt"]
    run(*MAVEN, "--file", "jars.xml", *goal, folder=folder)
    return (folder / "jars.txt").read_text().split(":")


class Checkout:
    OPENS = tuple(f"--add-opens=java.base/java.{name}=ALL-UNNAMED" for name in ("util", "lang"))

    def __init__(self, suite: Suite, work: Path) -> None:
        self.suite = suite
        self.folder = work / suite.name
        self.folder.mkdir(exist_ok=True)
        own = f"org.apache.commons:{suite.name}:{suite.version}"
        places = {
            ":sources": "src/main/java",
            ":test-sources": "src/test/java",
            "": "target/classes",
            ":tests": "target/test-classes",
        }
        artifacts = (own + classifier for classifier in places)
        found = class_path(self.folder, *artifacts, *JUNIT, *SHARED, *suite.libraries)
        jars = {Path(jar).name: jar for jar in found}
        for classifier, place in places.items():
            jar = f"{suite.name}-{suite.version}{classifier.replace(':', '-')}.jar"
            zipfile.ZipFile(jars.pop(jar)).extractall(self.folder / place)
        resources = self.folder / "src" / "test" / "resources"
        if not resources.exists():
            resources.symlink_to("../../target/test-classes")
        self.path = ["target/classes", "target/test-classes", *jars.values()]
        self.mockito_agent = next(jar for jar in jars.values() if "byte-buddy-agent" in jar)

    def forget_slow_tests(self, store: Path) -> None:
        slow = [f"*.{name}:*" for name in self.suite.slow_classes]
        slow += [f"*:{name}" for name in self.suite.slow_methods]
        run(TESTKIN, "forget", "--db", store, *slow)

    def command(self, *options: Word) -> list[Word]:
        """`options` are the JVM's. The outcomes go to reports/."""
        return [
            "java",
            *options,
            *HEAP,
            *self.OPENS,
            "-cp",
            ":".join(self.path),
            "org.junit.platform.console.ConsoleLauncher",
            "execute",
            "--scan-class-path=target/test-classes",
            *(f"--exclude-classname=.*[.]{name}" for name in self.suite.left_out),
            f"--exclude-methodname={HUNGRY_TESTS}",
            "--details=none",
            "--reports-dir=reports",
        ]

    def reported_outcomes(self) -> Outcomes:
        names = {"skipped": "skipped", "failure": "failed", "error": "error"}
        outcomes: Outcomes = Counter()
        report = ElementTree.parse(self.folder / "reports" / "TEST-junit-jupiter.xml")
        for case in report.iter("testcase"):
            outcome = next((names[child.tag] for child in case if child.tag in names), "passed")
            outcomes[case.attrib["classname"], case.attrib["name"].split("(")[0], outcome] += 1
        return outcomes
