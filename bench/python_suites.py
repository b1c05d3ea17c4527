"""Two real Python projects from PyPI, installed as editable, and their past bugs."""

import lzma
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from common import MUTANTS, Word, run

PACKAGES = ["pytest==8.4.2", "pytest-cov==7.0.0", "mutmut==3.10.0", "simplejson", "PyYAML", "pytz"]
RELEASES = {"marshmallow": "3.23.0", "tomlkit": "0.13.3"}


@dataclass
class Suite:
    name: str
    folder: Path
    programs: Path

    @property
    def store(self) -> Path:
        return self.folder / "testkin.db"

    @property
    def sources(self) -> list[Path]:
        return sorted([*self.folder.glob(f"{self.name}/*.py"), *self.folder.glob("src/*/*.py")])

    def pytest(self, *options: Word) -> list[Word]:
        return [self.programs / "pytest", "-q", "-p", "no:cacheprovider", *options]

    def past_bugs(self) -> dict[str, set[str]]:
        """The tests that fail on each; none without the shared data."""
        path = MUTANTS.parent / "python" / self.name / "bugs.tsv.xz"
        bugs = defaultdict(set)
        text = lzma.decompress(path.read_bytes()).decode() if path.exists() else ""
        for line in text.splitlines():
            test, _, bug = line.partition("\t")
            bugs[bug].add(test)
        return bugs


def install(name: str, work: Path) -> Suite:
    programs = work / "environment" / "bin"
    suite = Suite(name, work / f"{name}-{RELEASES[name]}", programs)
    if not programs.exists():
        run(sys.executable, "-m", "venv", programs.parent)
        run(programs / "pip", "install", *PACKAGES)
    if not suite.folder.exists():
        release = f"{name}=={RELEASES[name]}"
        run(programs / "pip", "download", "--no-deps", "--no-binary", name, release, folder=work)
        run("tar", "-xf", f"{suite.folder}.tar.gz", folder=work)
        run(programs / "pip", "install", "--editable", suite.folder)
    return suite
