"""Mutants of C source, made without testkin. They go by the look of a line, and all are compiled
into one program, where the variable MUTANT switches one on."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CONDITION = re.compile(r"\b(?:if|while) ?\(")
STATEMENT = re.compile(
    r"^(\s+)((?:return\b|break\b|continue\b|"
    r"[*(]*[\w.>\[\]*()+-]+ ?(?:[-+|&]?= |\(|\+\+|--))[^;]*;)\s*$"
)
TEXT = re.compile(r"\"(?:\\.|[^\"\\])*\"|'(?:\\.|[^'\\])+'")
SWAPS = {
    " < ": (" <= ", " != "),
    " <= ": (" < ", " == "),
    " > ": (" >= ", " != "),
    " >= ": (" > ", " == "),
    " == ": (" != ", " >= "),
    " != ": (" == ", " > "),
    " && ": (" || ",),
    " || ": (" && ",),
    " + ": (" - ",),
    " - ": (" + ",),
    " * ": (" + ",),
    " & ": (" ^ ",),
    " | ": (" & ",),
    " += ": (" -= ", " = "),
    " -= ": (" += ",),
    " |= ": (" = ",),
    "++": ("--",),
    "--": ("++",),
}
# With REACHED set, it lists the mutants that a run comes to. A run that loops is ended.
SWITCH = r"""
#include <stdio.h>
#include <stdlib.h>
#ifndef HAS_SWITCH
#define HAS_SWITCH
__attribute__((weak)) int is_mutant(int number) {
    static int chosen = -1;
    static long steps;
    static FILE *reached;
    static char is_listed[1 << 20];
    if (chosen < 0) {
        chosen = getenv("MUTANT") ? atoi(getenv("MUTANT")) : 0;
        reached = getenv("REACHED") ? fopen(getenv("REACHED"), "a") : NULL;
    }
    if (reached && !is_listed[number]) {
        is_listed[number] = 1;
        fprintf(reached, "%d\n", number);
        fflush(reached);
    }
    if (number == chosen && ++steps > 1000000)
        _Exit(111);
    return number == chosen;
}
#endif
"""


@dataclass(frozen=True)
class Mutant:
    path: Path
    line: int
    span: tuple[int, int]
    replacement: str
    is_statement: bool


def variations(code: str) -> Iterator[str]:
    bare = TEXT.sub(lambda found: "_" * len(found[0]), code)
    for old, others in SWAPS.items():
        for found in re.finditer(re.escape(old), bare):
            yield from (code[: found.start()] + new + code[found.end() :] for new in others)
    for found in re.finditer(r"(?<![\w.])\d+(?![\w.])", bare):
        for step in (1, -1):
            yield f"{code[: found.start()]}({found[0]} + {step}){code[found.end() :]}"


def condition_of(line: str) -> tuple[int, int] | None:
    """Where it starts and ends, if the line has all of one."""
    bare = TEXT.sub(lambda found: "_" * len(found[0]), line)
    found = CONDITION.search(bare)
    depth = 1
    for position in range(found.end(), len(bare)) if found else ():
        depth += (bare[position] == "(") - (bare[position] == ")")
        if found and depth == 0:
            return found.end(), position
    return None


def find(path: Path) -> Iterator[Mutant]:
    text = path.read_text("latin-1")
    code = re.sub(r"/\*.*?\*/", lambda found: re.sub(".", " ", found[0]), text, flags=re.S)
    lines = code.split("\n")
    for number, line in enumerate(lines):
        if line.lstrip().startswith("#") or "\\" in (line[-1:], lines[number - 1][-1:]):
            continue
        span, statement = condition_of(line), STATEMENT.match(line)
        if span:
            own = line[slice(*span)]
            for other in (f"!({own})", "1", "0", *variations(own)):
                yield Mutant(path, number, span, other, is_statement=False)
        elif statement:
            for other in (";", *variations(statement[2])):
                if other != ";" or not statement[2].startswith("return"):
                    yield Mutant(path, number, statement.span(2), other, is_statement=True)


def rewrite(path: Path, text: str, mutants: dict[int, Mutant]) -> None:
    """Every line keeps its number."""
    lines = text.split("\n")
    by_line: dict[int, dict[int, Mutant]] = {}
    for number, mutant in mutants.items():
        if mutant.path == path:
            by_line.setdefault(mutant.line, {})[number] = mutant
    for line, own in by_line.items():
        first = next(iter(own.values()))
        start, end = first.span
        form = (
            "if (is_mutant({})) {{ {} }} else "
            if first.is_statement
            else "is_mutant({}) ? !!({}) : "
        )
        choices = "".join(form.format(number, each.replacement) for number, each in own.items())
        plain = lines[line][start:end] if first.is_statement else f"!!({lines[line][start:end]})"
        lines[line] = lines[line][:start] + choices + plain + lines[line][end:]
    changed = "int is_mutant(int);\n#line 1\n" + "\n".join(lines) + SWITCH
    if path.read_text("latin-1") != changed:
        path.write_text(changed, "latin-1")


def compile_in(files: list[Path], make: list[str], folder: Path) -> dict[int, Mutant]:
    """Rewrites the files and builds them. Lines whose mutants do not compile stay as they were."""
    texts = {path: path.read_text("latin-1") for path in files}
    mutants = dict(enumerate((mutant for path in files for mutant in find(path)), 1))
    while True:
        for path, text in texts.items():
            rewrite(path, text, mutants)
        done = subprocess.run(make, cwd=folder, capture_output=True, errors="replace", check=False)
        if done.returncode == 0:
            return mutants
        places = re.findall(r"([\w.-]+):(\d+):\d+: (?:error|note: in expansion)", done.stderr)
        # What a line lacks is reported at the end of the line before.
        faulty = {(name, int(line) - back) for name, line in places for back in (0, 1)}
        sound = {
            n: each for n, each in mutants.items() if (each.path.name, each.line) not in faulty
        }
        if len(sound) == len(mutants):
            raise SystemExit(f"the mutants do not compile:\n{done.stderr[-4000:]}")
        mutants = sound
