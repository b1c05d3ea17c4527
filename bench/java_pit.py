"""PIT's full matrix of a suite of java_suites.py, made in testkin's sandbox."""

import re
import subprocess
import time
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from common import cores, table
from java_suites import Checkout, class_path
from mutant_runs import confined

PIT = ("org.pitest:pitest-command-line:1.30.2", "org.pitest:pitest-junit5-plugin:1.2.3")
MAIN = "org.pitest.mutationtest.commandline.MutationCoverageReport"


@dataclass
class Matrix:
    path: Path
    seconds: float

    def mutations(self) -> Iterator[ElementTree.Element]:
        for _, element in ElementTree.iterparse(self.path):
            if element.tag == "mutation":
                yield element
                element.clear()


def run_pit(checkout: Checkout, store: Path, mutators: str, matrix: Path) -> float:
    package = checkout.suite.package
    left_out = (*checkout.suite.left_out, *checkout.suite.slow_classes)
    methods = {re.split(r"[:\[]", row["test"])[1] for row in table("tests", "--db", store)}
    options = {
        "includedTestMethods": ",".join(sorted(methods)),
        "mutators": mutators,
        "reportDir": "report",
        "sourceDirs": "src",
        "mutableCodePaths": str(checkout.folder / "target" / "classes"),
        "targetClasses": f"{package}.*",
        "targetTests": f"{package}.*Test",
        "excludedTestClasses": ",".join(f"*.{name}" for name in left_out),
        # Else Mockito would attach its agent through a socket, which the sandbox forbids.
        "jvmArgs": ",".join((*checkout.OPENS, "-Xmx256m", f"-javaagent:{checkout.mockito_agent}")),
        "outputFormats": "XML",
        "fullMutationMatrix": "true",
        "threads": str(cores()),
    }
    path = ":".join([*checkout.path, *class_path(checkout.folder, *PIT)])
    flags = (f"--{name}={value}" for name, value in options.items())
    script = '"$@" >&2 && cat report/mutations.xml'
    command = confined(checkout.folder, "sh", "-c", script, "sh", "java", "-cp", path, MAIN, *flags)
    start = time.perf_counter()
    with matrix.open("wb") as output, matrix.with_suffix(".log").open("wb") as log:
        subprocess.run(command, cwd=checkout.folder, stdout=output, stderr=log, check=True)
    return time.perf_counter() - start


def pit_matrix(checkout: Checkout, store: Path, mutators: str, name: str = "pit") -> Matrix:
    """For the tests of a store. It takes long, so one that is in the work folder is used again."""
    path = checkout.folder / f"{name}-{mutators}.xml"
    seconds = path.with_suffix(".seconds")
    if not seconds.exists():
        seconds.write_text(str(run_pit(checkout, store, mutators, path)))
    return Matrix(path, float(seconds.read_text()))
