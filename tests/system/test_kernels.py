"""The kernels for processors other than this one. tests/measure checks those that it can run."""

import platform
from pathlib import Path

import pytest

from project import ROOT

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="builds from x86-64")

KERNELS = ROOT / "src" / "measure" / "kernels"
FLAGS = ["-O2", "-fopenmp-simd", "-ffp-contract=off", "-static", f"-I{ROOT / 'src'}"]
SOURCES = [ROOT / "tests/measure/check_kernels.c", KERNELS / "kernels.c", KERNELS / "baseline.c"]


def build_for_x86(project, avx2_source):
    project.run("gcc", *FLAGS, "-mavx2", "-Wno-psabi", "-c", avx2_source, "-o", "avx2.o")
    project.run("gcc", *FLAGS, "-mavx512f", "-c", KERNELS / "avx512.c", "-o", "avx512.o")
    project.run("gcc", *FLAGS, *SOURCES, "avx2.o", "avx512.o", "-o", "check")


def test_neon_agrees_with_plain_loops(project):
    project.run("clang", "--target=aarch64-linux-gnu", "-fuse-ld=lld", *FLAGS, *SOURCES, "-ocheck")
    assert project.run("qemu-aarch64", "./check").stdout == "neon\n"


@pytest.mark.parametrize(("cpu", "names"), [("qemu64", "portable"), ("Haswell", "avx2 portable")])
def test_an_older_processor_gets_only_what_it_can_run(project, cpu, names):
    build_for_x86(project, KERNELS / "avx2.c")
    assert project.run("qemu-x86_64", "-cpu", cpu, "./check").stdout.split() == names.split()


def test_the_loops_hold_for_vectors_as_wide_as_avx512s(project):
    """QEMU has no AVX-512, so the compiler splits each of these vectors in two."""
    source = (KERNELS / "avx512.c").read_text().replace("tk_kernels_avx512", "tk_kernels_avx2")
    build_for_x86(project, project.write("wide.c", source))
    assert project.run("qemu-x86_64", "-cpu", "Haswell", "./check").stdout == "avx512\nportable\n"


def test_avx512_agrees_with_plain_loops(project):
    if "avx512f" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX-512")
    build_for_x86(project, KERNELS / "avx2.c")
    assert project.run("./check").stdout.split() == ["avx512", "avx2", "portable"]
