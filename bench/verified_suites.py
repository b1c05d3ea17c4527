"""The suites on which verification is measured. Each is built twice: with `testkin cc` to be
recorded, and from a copy of its source to take the benchmark's own mutants."""

import json
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import accuracy
import grep_suite
import pcre2_suite
from common import TESTKIN, Word, cores, debian_source, run


@dataclass
class Build:
    folder: Path
    recording: list[Word]  # the options of `testkin record`
    commands: dict[str, str]  # for a shell, by the names of the tests
    files: list[Path]  # of the code under test
    make: list[str]


def copy_of(package: str, work: Path, folder: Path) -> Path:
    source = debian_source(package, work)
    shutil.rmtree(folder, ignore_errors=True)
    return Path(shutil.copytree(source, folder / source.name, symlinks=True))


def read_list(path: Path) -> dict[str, str]:
    return dict(line.split("\t", 1) for line in path.read_text().splitlines())


def pcre2(work: Path, folder: Path, is_recorded: bool) -> Build:
    source = copy_of("pcre2", work, folder)
    launcher = f"{TESTKIN};cc" if is_recorded else ""
    built = pcre2_suite.build(source, folder / "build", "gcc", "-O0", launcher)
    tests = pcre2_suite.write_list(source, built, accuracy.mutated_tests(source))
    parts = ("auto_possess", "compile", "match", "study", "find_bracket", "newline", "xclass")
    return Build(
        folder,
        ["--each", tests, *pcre2_suite.SCOPE],
        read_list(tests),
        [source / "src" / f"pcre2_{part}.c" for part in parts],
        ["make", "-k", f"-j{cores()}", "-C", str(built), "pcre2test"],
    )


def grep(work: Path, folder: Path, is_recorded: bool) -> Build:
    source = debian_source("grep", work)
    compiler = f"{TESTKIN} cc gcc" if is_recorded else "gcc"
    tests = grep_suite.write_list(
        source, grep_suite.build(source, folder, compiler), folder / "list"
    )
    parts = ("lib/dfa", "lib/regcomp", "src/dfasearch", "src/kwset", "src/kwsearch", "src/grep")
    return Build(
        folder,
        ["--each", tests],
        read_list(tests),
        [folder / f"{part}.c" for part in parts],
        ["sh", "-c", f"make -k -j{cores()} -C lib && make -k -j{cores()} -C src"],
    )


def with_cmake(source: Path, is_recorded: bool, *options: str) -> Build:
    built = source.parent / "build"
    launcher = f"-DCMAKE_C_COMPILER_LAUNCHER={TESTKIN};cc" if is_recorded else "-Wno-dev"
    run("cmake", f"-S{source}", f"-B{built}", launcher, "-DCMAKE_C_FLAGS=-O0", *options)
    make = ["make", "-k", f"-j{cores()}", "-C", str(built)]
    run(*make)
    commands = {}
    for test in json.loads(run("ctest", "--show-only=json-v1", folder=built))["tests"]:
        (folder,) = (
            own["value"] for own in test["properties"] if own["name"] == "WORKING_DIRECTORY"
        )
        commands[test["name"]] = f"cd {shlex.quote(folder)}; {shlex.join(test['command'])}"
    return Build(source.parent, ["--ctest", built], commands, [], make)


def jansson(work: Path, folder: Path, is_recorded: bool) -> Build:
    source = copy_of("jansson", work, folder)
    build = with_cmake(source, is_recorded, "-DJANSSON_BUILD_DOCS=OFF", "-DJANSSON_EXAMPLES=OFF")
    build.files = sorted((source / "src").glob("*.c"))
    return build


def cjson(work: Path, folder: Path, is_recorded: bool) -> Build:
    """Each of its programs holds many of Unity's tests."""
    build = with_cmake(
        copy_of("cjson", work, folder), is_recorded, "-DENABLE_CUSTOM_COMPILER_FLAGS=0"
    )
    build.recording += ["--test-function", "*_should_*"]
    return build


SCORED: dict[str, Callable[[Path, Path, bool], Build]] = {
    "pcre2": pcre2,
    "grep": grep,
    "jansson": jansson,
}
ALL = {**SCORED, "cjson": cjson}
