"""Includes run one way, and only the command line prints or exits."""

import re

import pytest

from project import ROOT

MAY_INCLUDE = {
    "wire": set(),
    "runtime": {"wire"},
    "suite": set(),
    "instrument": {"suite", "wire"},
    "store": {"suite"},
    "formats": {"suite"},
    "coverage": {"suite", "formats", "source", "jvm"},
    "filters": {"suite", "formats", "record"},
    "flow": {"suite"},
    "source": {"suite"},
    "native": {"suite", "flow"},
    "record": {
        "suite",
        "wire",
        "store",
        "formats",
        "coverage",
        "source",
        "flow",
        "native",
        "classfile",
        "jvm",
        "symbolic",
    },
    "symbolic": {"suite", "wire", "classfile", "jvm"},
    "classfile": set(),
    "agent": {"wire", "classfile"},
    "jvm": {"suite", "flow", "classfile"},
    "prolog": {"suite", "formats"},
    "kernels": set(),
    "measure": {"suite", "kernels"},
    "advise": {"suite", "measure", "source"},
    "run": {"suite", "advise", "record"},
    "report": {"suite", "measure", "advise", "formats"},
}


@pytest.mark.parametrize("part", sorted({path.name for path in (ROOT / "src").iterdir()} - {"cli"}))
def test_a_part_keeps_to_its_layer(part):
    for path in (ROOT / "src" / part).glob("*.*"):
        text = path.read_text()
        assert set(re.findall(r'#include "(\w+)/', text)) <= MAY_INCLUDE[part] | {part}, path
        assert not re.search(r"\b(printf|puts|exit|g_print\w*)\(|\bstd(out|err)\b", text), path
