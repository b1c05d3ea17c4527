"""How often a flagged test kills a mutant that its keeper does not."""

import lzma
import random
from pathlib import Path
from statistics import mean

from common import MUTANTS, load, table

SHARES = ("share 10%", "share 20%", "share 30%")
TIE_BREAKS = 10
MUTATED_VERSIONS = ("pcre2-10.42", "grep-3.8")

Scores = dict[tuple[str, str], dict[str, str]]


def read_lines(subject: str, name: str) -> list[tuple[str, str]]:
    """Each line of a data file, as its test and the rest."""
    with lzma.open(MUTANTS / subject / f"{name}.tsv.xz", "rt") as lines:
        return [(test, rest) for test, _, rest in (line.partition("\t") for line in lines)]


def mutated_tests(source: Path) -> set[str] | None:
    """The tests that the mutants were run on; None without mutants for this very version."""
    if not MUTANTS.is_dir() or source.name not in MUTATED_VERSIONS:
        return None
    return {test for test, _ in read_lines(source.name.partition("-")[0], "profiles")}


def evaluate(store: Path, faults: Path, *options: str) -> Scores:
    rows = table("evaluate", "--db", store, "--faults", faults, *options)
    return {(row["method"], row["setting"]): row for row in rows}


def false_positive_rate(row: dict[str, str]) -> float:
    return 100 * int(row["false_positives"]) / int(row["flagged"])


def evaluate_renamed(subject: str, kinds: tuple[str, ...], work: Path) -> list[Scores]:
    """Ties are broken by name, so each shuffle of the names is another tie-break."""
    profiles = [line for line in read_lines(subject, "profiles") if line[1].startswith(kinds)]
    faults = read_lines(subject, "faults")
    tests = sorted({test for test, _ in profiles})
    results = []
    for seed in range(TIE_BREAKS):
        names = dict(zip(tests, random.Random(seed).sample(tests, len(tests)), strict=True))
        for file, lines in (("profiles", profiles), ("faults", faults)):
            (work / file).write_text("".join(f"{names[test]}\t{rest}" for test, rest in lines))
        results.append(evaluate(load(work / "profiles", work / "renamed.db"), work / "faults"))
    return results


def print_rates(label: str, method: str, results: list[Scores]) -> None:
    rates = (mean(false_positive_rate(each[method, share]) for each in results) for share in SHARES)
    print(f"  {label:<36}", " / ".join(f"{rate:.0f}" for rate in rates))


def print_default(results: list[Scores]) -> None:
    rows = [each["containment", "threshold 8"] for each in results]
    share, precision, lost = (
        mean(float(row[column]) for row in rows) for column in ("share", "precision", "faults_lost")
    )
    print(f"  default threshold: {share:.1%} flagged, {precision:.0%} precision, {lost:g} lost")


def report_imported(subject: str, work: Path) -> None:
    print(f"\n{subject}, imported: % false positives at 10 / 20 / 30% flagged")
    everything = evaluate_renamed(subject, ("block", "arc", "near", "value"), work)
    print_rates("coverage alone", "coverage", everything)
    print_rates(
        "containment without near and values",
        "containment",
        evaluate_renamed(subject, ("block", "arc"), work),
    )
    print_rates("containment", "containment", everything)
    print_default(everything)
