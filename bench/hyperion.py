#!/usr/bin/env python3
"""Times Hyperion's relation in C, beside the same criteria in SWI-Prolog."""

import argparse
import lzma
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from common import ROOT, TESTKIN, Word, launch, run, verdict

TRAIN_TICKET = ROOT.parent / "shared" / "data" / "hyperion" / "trainticket.pl.xz"
TRAIN_TICKET_ROWS = 98220
ROUNDS = 15
TRACES = 1000
CALLS = 1000
METHODS = 200
PEER_TRACES = 3


def times(output: Path, *commands: list[Word]) -> tuple[float, float]:
    """The CPU time and the wall time of some commands together."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    with output.open("w") as file:
        for command in commands:
            subprocess.run(command, stdout=file, stderr=subprocess.DEVNULL, check=True)
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall


def similar(store: Path, criterion: str, *options: Word) -> list[Word]:
    return [TESTKIN, "similar", "--db", store, "--criterion", criterion, "--format=tsv", *options]


def report_train_ticket(work: Path) -> bool:
    facts, store, output = work / "trainticket.pl", work / "trainticket.db", work / "pairs.tsv"
    facts.write_bytes(lzma.decompress(TRAIN_TICKET.read_bytes()))
    seconds = []
    for _ in range(ROUNDS):
        store.unlink(missing_ok=True)
        load: list[Word] = [TESTKIN, "import", "--db", store, "facts", facts]
        seconds.append(times(output, load, similar(store, "nonemptyIntersection"))[0])
    rows = output.read_text()
    peer = times(output, similar(store, "nonemptyIntersection", "--rules=/dev/null"))[0]
    print(f"TrainTicket in testkin's Prolog library: {peer:.1f} s of CPU time")
    count = rows.count("\n") - 1
    claim = f"import and {count} rows take {median(seconds):.3f} s of CPU time (under 0.1 s)"
    is_right = count == TRAIN_TICKET_ROWS and rows == output.read_text()
    return verdict(claim, is_right and median(seconds) < 0.1)


def import_random_traces(count: int, work: Path) -> Path:
    """No two share a start or an end, and every call has a match in every other trace."""
    generator = random.Random(0)
    facts, store = work / "random.pl", work / f"random{count}.db"
    with facts.open("w") as file:
        for test in range(count):
            for number in range(CALLS):
                callee = f"'a/A:m{generator.randrange(METHODS)}:()V'"
                file.write(f"invokes(t{test}, [1], {number}, c, 1, 1, [], {callee}, []).\n")
    store.unlink(missing_ok=True)
    run(TESTKIN, "import", "--db", store, "facts", facts)
    return store


def report_long_traces(work: Path) -> bool:
    output = work / "pairs.tsv"
    few = import_random_traces(PEER_TRACES, work)
    peer = times(output, similar(few, "nonemptyCommonSeq", "--rules=/dev/null", "--timeout=0"))[0]
    is_right = output.read_text() == run(*similar(few, "nonemptyCommonSeq"))
    print(f"a pair of long traces in Prolog: {peer / (PEER_TRACES * (PEER_TRACES - 1)):.1f} s")
    processor, wall = times(
        output, similar(import_random_traces(TRACES, work), "nonemptyCommonSeq")
    )
    is_right &= output.read_text().count("\n") - 1 == TRACES * (TRACES - 1)
    claim = f"nonemptyCommonSeq on {TRACES} traces of {CALLS} calls takes {wall:.1f} s"
    return verdict(
        f"{claim}, and {processor:.1f} s of CPU time (under 10 s)", is_right and wall < 10
    )


def report(_: argparse.Namespace, work: Path) -> bool:
    if not TRAIN_TICKET.exists():
        print(f"skipped TrainTicket: it needs {TRAIN_TICKET}")
    is_quick = not TRAIN_TICKET.exists() or report_train_ticket(work)
    return report_long_traces(work) and is_quick


if __name__ == "__main__":
    sys.exit(launch(argparse.ArgumentParser(description=__doc__), report))
