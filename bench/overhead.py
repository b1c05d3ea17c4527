"""How much longer CPU-bound matching takes while it is recorded."""

from pathlib import Path

import pcre2_suite
from common import TESTKIN, Word, measure, run, verdict

ROUNDS = 7
COPIES_OF_THE_MANUAL = 3
PATTERNS = r"""[\w.+-]+@[\w.-]+\.[\w.-]+
\b(\w+)\s+\1\b
(?i)(?:match|pattern|subject)\w*\s+(?:is|are)\s+not
(?:\d{1,3}\.){3}\d+
(\((?:[^()]++|(?1))*\));
(\w+)\s+(\w+)\s+.*\2\s\1
"""
LAUNCHERS = {"plain": "", "light": f"{TESTKIN};cc;--light", "full": f"{TESTKIN};cc"}
LIMITS = {("light", "-O0"): 1.8, ("light", "-O2"): 1.8, ("full", "-O0"): 4, ("full", "-O2"): 6}


def report(source: Path, work: Path, compiler: str, level: str) -> bool:
    """Times the whole of `testkin record` against the plain program, in alternation."""
    (work / "patterns").write_text(PATTERNS)
    (work / "text").write_bytes((source / "doc" / "pcre2.txt").read_bytes() * COPIES_OF_THE_MANUAL)
    store = work / "overhead.db"
    commands: dict[str, list[Word]] = {}
    for mode, launcher in LAUNCHERS.items():
        built = pcre2_suite.build(source, work / mode, compiler, level, launcher)
        recorder: list[Word] = [TESTKIN, "record", "--db", store, "--"] if launcher else []
        commands[mode] = [*recorder, built / "pcre2grep", "-c", "-f", "patterns", "text"]
    if len({run(*command, folder=work) for command in commands.values()}) != 1:
        raise SystemExit("the instrumented programs give other results")

    best = dict.fromkeys(commands, float("inf"))
    for _ in range(ROUNDS):
        for mode, command in commands.items():
            store.unlink(missing_ok=True)
            best[mode] = min(best[mode], measure(*command, folder=work).seconds)
    print(f"\n{compiler} {level}: plain {best['plain']:.2f} s, best of {ROUNDS}")
    results = []
    for mode in ("light", "full"):
        ratio, limit = best[mode] / best["plain"], LIMITS[mode, level]
        results.append(verdict(f"{mode}: {ratio:.2f} times (at most {limit})", ratio <= limit))
    return all(results)
