"""Kernels, paths, threads and ranks change no byte, and what cannot fit is refused."""

import os
import random
import shutil

import pytest

from project import TESTKIN
from suites import families

COMMANDS = [
    "redundant",
    "redundant --threshold 1",
    "redundant --share 90%",
    "redundant --method cluster --threshold 0.3",
    "distances --max-distance 0.15",
    "distances --metric block --max-distance 0.1",
    "cluster --threshold 0.25 --linkage average",
    "cluster --dendrogram",
]


@pytest.fixture
def suite(project):
    project.load(families(700))
    return project


def mpirun(project, *words, status=0):
    """Open MPI leaves memory behind, and its ranks here need no network."""
    options = ["--oversubscribe", "--mca", "btl", "self,vader", "--mca", "pml", "ob1"]
    options += ["--allow-run-as-root"] * (os.geteuid() == 0)
    environment = {**project.environment, "ASAN_OPTIONS": "detect_leaks=0:exitcode=99"}
    return project.run("mpirun", *options, *words, env=environment, status=status)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_way_to_search_gives_the_same_bytes(suite, command):
    words = [*command.split(), "--format", "tsv"]
    usual = suite.testkin(*words)
    assert usual.stdout.count("\n") > 50
    for change in (
        {"TESTKIN_SEARCH": "dense", "OMP_NUM_THREADS": "1"},
        {"TESTKIN_SEARCH": "sparse", "OMP_NUM_THREADS": "5"},
        {"TESTKIN_KERNELS": "portable"},
    ):
        assert suite.testkin(*words, env={**suite.environment, **change}).stdout == usual.stdout
    shared = mpirun(suite, "-n", "3", TESTKIN, *words)
    assert shared.stdout == usual.stdout
    assert shared.stderr.count("testkin: ") == usual.stderr.count("testkin: ")


def test_more_ranks_than_tests_will_do(project):
    project.load("a\t1 2\nb\t1 2 3\n")
    for command in ("distances", "redundant", "cluster"):
        assert (
            mpirun(project, "-n", "4", TESTKIN, command).stdout == project.testkin(command).stdout
        )


def refusal_of_ranks(suite, option):
    """Each rank gets the file that its number names."""
    script = f'exec "$0" redundant {option} "$OMPI_COMM_WORLD_RANK"'
    done = mpirun(suite, "-n", "2", "sh", "-c", script, TESTKIN, status=2)
    assert done.stdout == ""
    return done.stderr


def test_ranks_with_different_stores_are_refused(suite):
    for rank in "01":
        shutil.copy(suite.store, suite.folder / rank)
    suite.testkin("import", "--db", "1", "profiles", "-", input="one_more\tb0\n")
    assert "rank 1 has another store or other settings" in refusal_of_ranks(suite, "--db")


def test_ranks_with_different_settings_are_refused(suite):
    suite.write("0", "{}")
    suite.write("1", '{"keep": ["family1*"]}')
    assert "rank 1 has another store or other settings" in refusal_of_ranks(suite, "--settings")


@pytest.mark.parametrize("variable", ["TESTKIN_KERNELS", "TESTKIN_SEARCH"])
def test_an_unknown_way_is_refused(suite, variable):
    message = suite.refuses("cluster", env={**suite.environment, variable: "magic"})
    assert variable in message
    assert "magic" in message


def capped(project, megabytes, *words, status):
    if "libasan" in project.run("ldd", TESTKIN).stdout:
        pytest.skip("AddressSanitizer needs an unlimited address space")
    environment = {**project.environment, "OMP_NUM_THREADS": "2"}
    limit = f"--data={megabytes << 20}"
    return project.run("prlimit", limit, TESTKIN, *words, status=status, env=environment)


def test_what_cannot_fit_is_refused_with_an_option_that_does(project):
    project.load("".join(f"t{test}\tcore a{test // 2} b{test}\n" for test in range(20_000)))
    for words, needed, remedy, fitting in (
        ("cluster --count 5", "1.60 GB", "--threshold", "cluster --threshold 0.5"),
        ("cluster --threshold 0.9", "1.60 GB", "a lower --threshold", "cluster --threshold 0.5"),
        ("distances", "40.00 GB", "--max-distance", "distances --max-distance 0.5"),
    ):
        refusal = capped(project, 400, *words.split(), "--metric", "block", status=2)
        assert f"needs {needed} of memory" in refusal.stderr
        assert remedy in refusal.stderr
        done = capped(project, 400, *fitting.split(), "--metric", "block", status=0)
        assert done.stdout.count("\n") > 10_000


def test_copies_need_no_matrix(project):
    project.load("".join(f"t{test}\tcore a{test % 3}\n" for test in range(20_000)))
    done = capped(project, 400, "cluster", "--count", "3", "--format", "tsv", status=0)
    assert {line.split("\t")[1] for line in done.stdout.splitlines()[1:]} == {"1", "2", "3"}


def test_a_store_too_large_to_load_is_refused(project):
    generator = random.Random(1)
    blocks = [f"{block:x}" for block in range(50_000)]
    items = [" ".join(generator.sample(blocks, 5000)) for _ in range(10)]
    project.load("".join(f"t{test}\t{items[test % 10]}\n" for test in range(3000)))
    assert "loading these 3000 tests needs" in capped(project, 80, "redundant", status=2).stderr
