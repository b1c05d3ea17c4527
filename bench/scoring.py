"""Scores flags and selections on faults that testkin did not make, and times its own mutants."""

import random
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import TESTKIN, cores, measure, rows, run, verdict
from source_edits import Edit, Kind, edits

SEED = 1


def score_flags(name: str, keepers: dict[str, str], killers: dict[str, set[str]]) -> bool:
    """`killers` has the tests that fail on each mutant."""
    killed = {mutant: tests for mutant, tests in killers.items() if tests}
    wrong = {
        test: mutant
        for mutant, tests in killed.items()
        for test in tests & keepers.keys()
        if keepers[test] not in tests
    }
    lost = [mutant for mutant, tests in killed.items() if tests <= keepers.keys()]
    return all(
        [
            verdict(
                f"{name}: {len(wrong)} of {len(keepers)} flags are false positives (at most 5%)"
                + "".join(f"\n        {test}: {mutant}" for test, mutant in wrong.items()),
                len(wrong) <= 0.05 * len(keepers),
            ),
            verdict(
                f"{len(lost)} of {len(killed)} killed mutants are lost (none)"
                + "".join(f"\n        {mutant}" for mutant in lost),
                bool(killed) and not lost,
            ),
        ]
    )


def seeded_edits(sources: list[Path], kinds: Iterable[Kind], count: int) -> list[Edit]:
    chosen = [own for kind in kinds for own in edits(sources, kind, SEED)]
    random.Random(SEED).shuffle(chosen)
    return chosen[:count]


def score_impact(
    project: Path, chosen: list[Edit], failures: Callable[[Edit], set[str] | None]
) -> bool:
    """`failures` gives the tests that fail after an edit, or None if it cannot tell."""
    with ThreadPoolExecutor(cores()) as pool:
        found = zip(chosen, pool.map(failures, chosen), strict=True)
        trials = [(edit, failed) for edit, failed in found if failed is not None]
    diff = project.parent / "edit.diff"
    missed, selected_count = [], 0
    for edit, failed in trials:
        diff.write_bytes(edit.diff(project))
        selected = {row["test"] for row in rows(project, "impact", "--diff", diff)}
        selected_count += len(selected)
        if failed - selected:
            missed.append(f"\n        {edit.path.name}:{edit.line} {min(failed - selected)}")
    share = selected_count / len(trials) / len(rows(project, "tests"))
    breaking = sum(bool(failed) for _, failed in trials)
    return verdict(
        f"{project.name}: of {len(trials)} edits {breaking} break a test, and {len(missed)} one "
        f"that is not selected (none); {share:.0%} are selected on average" + "".join(missed),
        breaking > 0 and not missed,
    )


def time_mutants(copy: Path, sources: str, record: Callable[[Path], object]) -> tuple[int, float]:
    """The mutants that `mutants --since` runs if all of `sources` is new, and its seconds."""
    run("git", "init", "-q", folder=copy)
    nothing = run("git", "write-tree", folder=copy).strip()
    run("git", "add", "--", sources, folder=copy)
    record(copy)
    seconds = measure(TESTKIN, "mutants", "--since", nothing, folder=copy).seconds
    return sum(row["status"] != "not reached" for row in rows(copy, "mutants")), seconds
