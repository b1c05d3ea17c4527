"""Builds GNU grep from Debian's source package, and makes a test of each line of its tables."""

import shlex
import shutil
from pathlib import Path

from common import TESTKIN, cores, run

SYNTAX_OF_TABLE = {"bre.tests": "-G", "ere.tests": "-E", "spencer1.tests": "-E"}


def build(source: Path, folder: Path, compiler: str = f"{TESTKIN} cc gcc") -> Path:
    """Builds at -O0. Debian's patches would need the autotools, so go without."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    archive = next(source.parent.glob("grep_*.orig.tar.xz"))
    run("tar", "--extract", "--strip-components=1", f"--file={archive}", folder=folder)
    features = ("--with-included-regex", "--disable-perl-regexp", "--disable-nls")
    run("./configure", *features, "CFLAGS=-O0", folder=folder)
    for part in ("lib", "src"):
        run("make", f"-j{cores()}", f"CC={compiler}", folder=folder / part)
    return folder / "src" / "grep"


def write_list(source: Path, program: Path, path: Path) -> Path:
    """A file for `testkin record --each`. A line of a table is STATUS@PATTERN@INPUT."""
    inputs = path.with_suffix(".inputs")
    inputs.mkdir(exist_ok=True)
    lines = []
    for table, syntax in SYNTAX_OF_TABLE.items():
        for number, line in enumerate((source / "tests" / table).read_text().splitlines(), 1):
            fields = line.split("@")
            if len(fields) != 3 or line.startswith("#"):
                continue
            status, pattern, text = fields
            name = f"{table}:{number}"
            (inputs / name).write_text(text + "\n")
            command = shlex.join([str(program), syntax, "-e", pattern])
            given = shlex.quote(str(inputs / name))
            lines.append(f"{name}\tLC_ALL=C {command} < {given}; test $? = {status}\n")
    path.write_text("".join(lines))
    return path
