"""Times other libraries on profiles that are in memory already. speed.py runs it and reads JSON."""

import json
import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import faiss  # type: ignore[import-not-found]
import fastcluster  # type: ignore[import-not-found]
import numkong  # type: ignore[import-not-found]
import numpy as np
import simsimd  # type: ignore[import-not-found]
from numpy.typing import NDArray
from scipy.cluster import hierarchy  # type: ignore[import-not-found]
from scipy.spatial import distance  # type: ignore[import-not-found]

CORES = len(os.sched_getaffinity(0))
ROUNDS = 3
ROWS = 8000
STRIPE = 250

Bits = NDArray[np.bool_]


def best_seconds(work: Callable[[], object], rounds: int = ROUNDS) -> float:
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return min(seconds)


def pairs(bits: Bits, cut: float) -> dict[str, object]:
    """Pairs a second, counting both halves of the matrix."""
    packed = np.packbits(bits[:ROWS], axis=1)
    doubles = np.ones((ROWS, ROWS))
    prepared = numkong.hammings_pack(packed, dtype="uint1")
    index = faiss.IndexBinaryFlat(bits.shape[1])
    index.add(packed)

    def fill_stripe(start: int) -> None:
        numkong.jaccards_packed(packed, prepared, out=out, start_row=start, end_row=start + STRIPE)

    out = numkong.jaccards_packed(packed, prepared)
    with ThreadPoolExecutor(CORES) as pool:
        seconds = {
            "NumKong": best_seconds(lambda: list(pool.map(fill_stripe, range(0, ROWS, STRIPE)))),
            "SimSIMD": best_seconds(
                lambda: simsimd.cdist(
                    packed, packed.copy(), "jaccard", dtype="bin8", out=doubles, threads=CORES
                )
            ),
            # It has no Jaccard distance on bits. This is the same count, and no matrix is written.
            "FAISS, nearest by Hamming": best_seconds(lambda: index.search(packed, 1)),
        }
    rates = {name: ROWS**2 / each for name, each in seconds.items()}
    return {"rates": rates, "rows": ROWS, "near": int(np.triu(np.asarray(out) <= cut, 1).sum())}


def pairs_by_avx2(bits: Bits, cut: float) -> dict[str, object]:
    """As on a processor without AVX-512."""
    for library in (numkong, simsimd):
        for name, is_usable in library.get_capabilities().items():
            if is_usable and name not in ("serial", "haswell"):
                library.disable_capability(name)
    faiss.SIMDConfig.set_level(faiss.SIMDLevel_AVX2)
    return pairs(bits, cut)


def cluster(bits: Bits, cut: float) -> dict[str, object]:
    trees = []

    def by_product() -> None:
        rows = bits.astype(np.float32)
        shared = rows @ rows.T
        sizes = shared.diagonal().copy()
        condensed = np.empty(len(rows) * (len(rows) - 1) // 2)
        start = 0
        for row in range(len(rows) - 1):
            both = shared[row, row + 1 :].astype(np.float64)
            condensed[start : start + len(both)] = 1 - both / (sizes[row] + sizes[row + 1 :] - both)
            start += len(both)
        trees.append(fastcluster.linkage(condensed, "complete", preserve_input=False))

    def by_scipy() -> None:
        hierarchy.linkage(distance.pdist(bits, "jaccard"), "complete")

    seconds = {"BLAS and fastcluster": best_seconds(by_product), "SciPy": best_seconds(by_scipy, 1)}
    return {
        "seconds": seconds,
        "clusters": int(hierarchy.fcluster(trees[0], cut, "distance").max()),
    }


if __name__ == "__main__":
    task = {"avx512": pairs, "avx2": pairs_by_avx2, "cluster": cluster}[sys.argv[1]]
    print(json.dumps(task(np.load(sys.argv[2]), float(sys.argv[3]))))
