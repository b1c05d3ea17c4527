"""Coverage reports of one program for many tests, in the shapes that the real tools write."""

import json
import random
from collections.abc import Callable
from pathlib import Path

FILES = 200
LINES = 200
BRANCH_EVERY = 5
METHOD_EVERY = 8
VARIANTS = 8
SHARE_RUN = 0.3

Counts = list[tuple[int, int]]


def lcov(name: str, counts: Counts) -> str:
    lines = "".join(f"DA:{line},{count}\n" for line, count in counts)
    branches = "".join(
        f"BRDA:{line},0,{side},{count // (side + 1) if count else '-'}\n"
        for line, count in counts[::BRANCH_EVERY]
        for side in (0, 1)
    )
    return f"SF:src/{name}.c\n{lines}{branches}end_of_record\n"


def go(name: str, counts: Counts) -> str:
    return "".join(
        f"example.com/shop/{name}.go:{line}.12,{line + 1}.3 1 {count}\n" for line, count in counts
    )


def jacoco(name: str, counts: Counts) -> str:
    lines = "".join(
        f'<line nr="{line}" mi="{4 * (not count)}" ci="{4 * bool(count)}" mb="0" '
        f'cb="{bool(count) * (index % BRANCH_EVERY == 0)}"/>'
        for index, (line, count) in enumerate(counts)
    )
    kinds = ("INSTRUCTION", "LINE", "COMPLEXITY", "METHOD")
    counters = "".join(f'<counter type="{kind}" missed="3" covered="0"/>' for kind in kinds)
    methods = "".join(
        f'<method name="method{line}" desc="(I)I" line="{line}">{counters}</method>'
        for line, _ in counts[::METHOD_EVERY]
    )
    classes = f'<class name="shop/{name}">{methods}</class>'
    return f'{classes}<sourcefile name="{name}.java">{lines}</sourcefile>'


def llvm_cov(name: str, counts: Counts) -> str:
    file = {
        "branches": [
            [line, 9, line, 20, count, count // 2, 0, 0, 4]
            for line, count in counts[::BRANCH_EVERY]
        ],
        "filename": f"src/{name}.c",
        "segments": [[line, 5, count, True, True, False] for line, count in counts],
    }
    return json.dumps(file, separators=(",", ":"))


# The ending, what stands before, between and after the source files, and how one is written.
WRITERS: dict[str, tuple[str, str, str, str, Callable[[str, Counts], str]]] = {
    "lcov": (".info", "TN:{test}\n", "", "", lcov),
    "go": (".out", "mode: count\n", "", "", go),
    "jacoco": (
        ".xml",
        '<report name="{test}"><package name="shop">',
        "",
        "</package></report>",
        jacoco,
    ),
    "llvm-cov": (
        ".json",
        '{"data":[{"files":[',
        ",",
        ']}],"type":"llvm.coverage.json.export"}',
        llvm_cov,
    ),
}


def write(kind: str, folder: Path, tests: int, files: int = FILES) -> None:
    """A test runs most lines of three files in ten. LCOV's tests share one file."""
    generator = random.Random(1)
    ending, head, between, tail, writer = WRITERS[kind]

    def variant(name: str, share: float) -> str:
        lines = range(2, 2 * LINES + 2, 2)
        return writer(
            name,
            [(line, generator.randrange(1, 300) * (generator.random() < share)) for line in lines],
        )

    names = [f"file{number}" for number in range(files)]
    idle = [variant(name, 0) for name in names]
    busy = [[variant(name, 0.7) for _ in range(min(VARIANTS, tests))] for name in names]
    folder.mkdir()
    for test in range(tests):
        parts = (
            generator.choice(own) if generator.random() < SHARE_RUN else none
            for own, none in zip(busy, idle, strict=True)
        )
        with (folder / f"{'all' if kind == 'lcov' else test}{ending}").open("a") as file:
            file.write(head.replace("{test}", f"test{test}") + between.join(parts) + tail)
