"""Builds Debian's pcre2, and splits its first test file into one test for each pattern."""

import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from common import cores, run

# A pattern may span lines, blank ones too, up to its closing slash.
PATTERN = re.compile(rb"/(?:\\.|[^\\/])*/", re.DOTALL)
# Only the library gives features.
SCOPE = ("--exclude", "pcre2test.c", "--exclude", "pcre2_printint.c")


def build(source: Path, folder: Path, compiler: str, level: str, launcher: str = "") -> Path:
    """Builds pcre2test and pcre2grep, without the JIT, in a fresh `folder`."""
    shutil.rmtree(folder, ignore_errors=True)
    off = ["LIBBZ2", "LIBZ", "LIBEDIT", "LIBREADLINE", "JIT"]
    run(
        "cmake",
        f"-S{source}",
        f"-B{folder}",
        f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_C_COMPILER_LAUNCHER={launcher}",
        f"-DCMAKE_C_FLAGS={level}",
        *(f"-DPCRE2_SUPPORT_{feature}=OFF" for feature in off),
    )
    run("cmake", "--build", folder, f"-j{cores()}", "--target", "pcre2test", "pcre2grep")
    return folder


def split(source: Path) -> Iterator[tuple[str, bytes]]:
    """Each pattern with its subject lines, after the # commands that came before it."""
    text = (source / "testdata" / "testinput1").read_bytes()
    commands = b""
    position = 0
    while position < len(text):
        end = text.index(b"\n", position) + 1
        pattern = PATTERN.match(text, position)
        if pattern:
            blank = re.compile(rb"\n[ \t]*(\n|\Z)").search(text, pattern.end())
            end = blank.end() if blank else len(text)
            line = text.count(b"\n", 0, position) + 1
            yield f"testinput1:{line}", commands + text[position:end]
        elif re.compile(rb"#[a-z]").match(text, position):
            commands += text[position:end]
        position = end


def write_list(source: Path, built: Path, wanted: set[str] | None) -> Path:
    """A file for `testkin record --each`."""
    (built / "inputs").mkdir(exist_ok=True)
    lines = []
    for name, content in split(source):
        if wanted is None or name in wanted:
            path = built / "inputs" / name
            path.write_bytes(content)
            command = shlex.join([str(built / "pcre2test"), "-q", str(path)])
            lines.append(f"{name}\t{command}\n")
    (built / "tests.tsv").write_text("".join(lines))
    return built / "tests.tsv"
