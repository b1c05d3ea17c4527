#!/usr/bin/env python3
"""Times all pairs and clustering beside other libraries, a million tests, and recording."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

import pcre2_suite
from common import (
    ROOT,
    TESTKIN,
    Measurement,
    Word,
    cores,
    debian_source,
    launch,
    load,
    measure,
    record,
    run,
    table,
    verdict,
)

PEERS = (
    "numpy==2.4.6 scipy==1.17.1 fastcluster==1.3.0 faiss-cpu==1.16.1 simsimd==6.5.16 numkong==7.8.7"
)
BENCH = ROOT / "bench"
ROUNDS = 5
PAIR_TESTS = 40_000
PAIR_CUT = "0.635001"  # Few pairs of random bits are so near, and none is exactly there.
CLUSTER_TESTS = 10_000
CLUSTER_CUT = "0.100001"


def python(work: Path) -> Path:
    """One that has the peers."""
    program = work / "peers" / "bin" / "python"
    if not program.exists():
        run(sys.executable, "-m", "venv", work / "peers")
    run(program, "-m", "pip", "install", *PEERS.split())
    return program


def generate(work: Path, kind: str, tests: int, *more: Word) -> Path:
    """The store. With --work, one that is there already is used again."""
    store = work / f"{kind}-{tests}.db"
    if not store.exists():
        profiles = store.with_suffix(".tsv")
        run(python(work), BENCH / "large_suites.py", kind, str(tests), profiles, *more)
        load(profiles, store)
        profiles.unlink()
    return store


def time_testkin(store: Path, *arguments: Word, rounds: int = ROUNDS) -> Measurement:
    """Of the whole process, in the median."""
    command: list[Word] = [TESTKIN, *arguments, "--db", store, "--format=tsv"]
    runs = [measure(*command, folder=store.parent) for _ in range(rounds)]
    return Measurement(median(each.seconds for each in runs), max(each.megabytes for each in runs))


def report_kernels(work: Path, kernels: str) -> bool:
    store = generate(work, "random-bits", PAIR_TESTS)
    peers = json.loads(
        run(python(work), BENCH / "peers.py", kernels, store.with_suffix(".npy"), PAIR_CUT)
    )
    command = ["distances", "--metric=block", f"--max-distance={PAIR_CUT}"]
    os.environ.update(TESTKIN_SEARCH="dense", TESTKIN_KERNELS=kernels)
    near = sum(int(row["test2"][1:]) < peers["rows"] for row in table(*command, "--db", store))
    seconds = time_testkin(store, *command).seconds
    del os.environ["TESTKIN_SEARCH"], os.environ["TESTKIN_KERNELS"]
    rate = PAIR_TESTS * (PAIR_TESTS - 1) / 2 / seconds / cores() / 1e6
    print(
        f"\nAll pairs of {PAIR_TESTS:,} tests of 4,096 random bits, by {kernels}: {seconds:.2f} s"
    )
    verdicts = [
        verdict(f"{near} near pairs, and NumKong finds {peers['near']}", near == peers["near"] > 0),
        verdict(f"{rate:.0f} million pairs a second on each core (at least 60)", rate >= 60),
    ]
    for name, total in peers["rates"].items():
        theirs = total / cores() / 1e6
        verdicts.append(verdict(f"{name}: {theirs:.0f} million", rate >= theirs))
    return all(verdicts)


def report_pairs(work: Path) -> bool:
    has_avx512 = "avx512f" in Path("/proc/cpuinfo").read_text()
    verdicts = [report_kernels(work, name) for name in ["avx2"] + ["avx512"] * has_avx512]
    return all(verdicts)


def report_cluster(work: Path) -> bool:
    store = generate(work, "family-bits", CLUSTER_TESTS)
    peers = json.loads(
        run(python(work), BENCH / "peers.py", "cluster", store.with_suffix(".npy"), CLUSTER_CUT)
    )
    command = ["cluster", "--metric=block"]
    cut = f"--threshold={CLUSTER_CUT}"
    count = len({row["cluster"] for row in table(*command, cut, "--db", store)})
    print(f"\nClustering {CLUSTER_TESTS:,} tests of 4,096 blocks")
    verdicts = [verdict(f"{count} clusters, and {peers['clusters']}", count == peers["clusters"])]
    for option in (cut, "--dendrogram"):
        own = time_testkin(store, *command, option)
        for (name, seconds), aim in zip(peers["seconds"].items(), (4, 50), strict=True):
            verdicts.append(
                verdict(
                    f"{option}: {own.seconds:.2f} s and {own.megabytes:.0f} MB; {name} take "
                    f"{seconds:.1f} s, {seconds / own.seconds:.1f} times as long (at least {aim})",
                    seconds >= aim * own.seconds,
                )
            )
    return all(verdicts)


def real_profiles(work: Path) -> Path:
    path = work / "pcre2.tsv"
    if not path.exists():
        source = debian_source("pcre2", work)
        built = pcre2_suite.build(source, work / "recorded", "gcc", "-O0", f"{TESTKIN};cc")
        tests = pcre2_suite.write_list(source, built, None)
        record(tests, work / "pcre2.db", "--root", source, *pcre2_suite.SCOPE)
        path.write_text(run(TESTKIN, "export", "profiles", "--db", work / "pcre2.db"))
    return path


def report_million(work: Path) -> bool:
    verdicts = []
    for kind, *more in (["families"], ["perturbed", str(real_profiles(work))]):
        stores = [generate(work, kind, tests, *more) for tests in (100_000, 1_000_000)]
        print(f"\nA million tests: {kind}")
        for command in (["redundant"], ["select", "--budget=10%"]):
            tenth = time_testkin(stores[0], *command, rounds=3)
            whole = time_testkin(stores[1], *command, rounds=1)
            gigabytes = whole.megabytes * 2**20 / 1e9
            slower, larger = whole.seconds / tenth.seconds, whole.megabytes / tenth.megabytes
            verdicts += [
                verdict(
                    f"{command[0]}: {whole.seconds:.0f} s and {gigabytes:.1f} GB (under 120 and 6)",
                    whole.seconds < 120 and gigabytes < 6,
                ),
                verdict(
                    f"{slower:.1f} times the {tenth.seconds:.1f} s of a tenth, and {larger:.1f} "
                    "times its memory (at most 15 and 12)",
                    slower <= 15 and larger <= 12,
                ),
            ]
    return all(verdicts)


def report_recording(work: Path) -> bool:
    commands: list[list[Word]] = [
        [BENCH / "pcre2.py", "--part=overhead", "--work", work / "native"],
        [BENCH / "java.py", "--work", work / "java"],
    ]
    sys.stdout.flush()
    return not sum(subprocess.run(command, check=False).returncode for command in commands)


PARTS = {
    "pairs": report_pairs,
    "cluster": report_cluster,
    "million": report_million,
    "recording": report_recording,
}


def report(options: argparse.Namespace, work: Path) -> bool:
    verdicts = [PARTS[name](work) for name in options.part or PARTS]
    return all(verdicts)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all of them")
    sys.exit(launch(parser, report))
