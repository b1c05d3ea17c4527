"""Includes keep to the layers, only the command line prints or exits, and only runners/ and
backends/ know one runner or language from another."""

import re

import pytest

from project import ROOT

SOURCE = ROOT / "src"
FILES = {str(path.relative_to(SOURCE)): path for path in sorted(SOURCE.rglob("*.[ch]"))}
RUNNER, BACKEND = "runners/runner.h", "backends/backend.h"
MODEL = {"util", "suite"}

# The longest folder that holds a file counts. It may always include itself.
MAY_INCLUDE = {
    "util": set(),
    "suite": {"util"},
    "store": MODEL,
    "source": MODEL | {"formats/diff.h", BACKEND},
    "formats": MODEL | {RUNNER},
    "formats/coverage": MODEL | {"formats", "source", "backends/jvm/text.h"},
    "prolog": MODEL | {"formats"},
    "measure": MODEL,
    "advise": MODEL | {"measure", "source", RUNNER},
    "verify": MODEL | {"measure", "advise", "exec", "store", "source", BACKEND},
    "patch": MODEL | {"source", "formats", "advise", "exec"},
    "report": MODEL | {"measure", "advise", "formats", "verify", "source", "patch"},
    "exec": MODEL | {"record/session.h", RUNNER},
    "exec/run": MODEL | {"exec", "advise", "record"},
    "record": MODEL | {"exec", "store", "formats", "source", RUNNER, BACKEND},
    "record/flow": MODEL,
    "runners": MODEL | {"exec", "record", "formats", "source", "patch", BACKEND},
    "runners/pytest": MODEL | {"exec", "formats", "runners", BACKEND, "backends/python/plugin.h"},
    "runners/go": MODEL | {"exec", "record", "runners", "backends/go"},
    "backends": MODEL
    | {"exec", "record", "formats", "source", "runners", "patch"}
    | {"verify/mutator.h", "explore/path_tree.h"},
    "explore": MODEL | {"exec", "formats", "backends/jvm"},
    "cli": {path.name for path in SOURCE.iterdir()},
    # These need only libc, and all but the first and the last run inside users' processes.
    "exec/sandbox": set(),
    "backends/native/wire": set(),
    "backends/native/runtime": {"backends/native/wire"},
    "backends/jvm/wire": set(),
    "backends/jvm/classfile": set(),
    "backends/jvm/agent": {"backends/jvm/wire", "backends/jvm/classfile", "backends/native/wire"}
    | {"backends/plugin/scratch"},
    "backends/go/wire": set(),
    "backends/plugin/wire": set(),
    "backends/plugin/scratch": {"exec/sandbox/protocol.h"},
    "backends/python/extension": {"backends/plugin/wire", "backends/plugin/scratch"},
    "backends/javascript/addon": {"backends/plugin/scratch"},
    "measure/kernels": set(),
}

# What exists for one language alone, and so has no other to tell it from.
OF_ONE_LANGUAGE = (
    "explore/",
    "cli/cmd_cc.c",
    "cli/cmd_inspect.c",
    "cli/explore_",
    "formats/coverage/jacoco_exec.c",
)
NAMESAKES = {
    ("formats/coverage/readers.c", '"go"'),  # a format
    ("cli/cmd_doctor.c", '"java"'),  # a program that `explore` needs
    ("source/scope.c", '"unittest"'),  # a folder of tests in any language
    ("report/page.c", '"names"'),  # a key of the page's data
}


def is_within(name, part):
    return name == part or name.startswith(f"{part}/")


def code_of(text):
    return re.sub(
        r'("(?:\\.|[^"\\\n])*")|/\*.*?\*/', lambda found: found[1] or "", text, flags=re.S
    )


def includes_of(text):
    return re.findall(r'#include "([^"]+)"', text)


def layer_faults(name, text):
    part = max((part for part in MAY_INCLUDE if is_within(name, part)), key=len)
    allowed = MAY_INCLUDE[part] | {part}
    faults = [own for own in includes_of(text) if not any(is_within(own, one) for one in allowed)]
    if part != "cli" and not name.endswith("_main.c"):
        faults += re.findall(r"\b(?:printf|puts|exit|g_print\w*)\(|(?<!,)\bstd(?:out|err)\b", text)
    return faults


def private_words():
    """All that tells one runner or language from another, as their own files have it."""
    texts = [path.read_text() for name, path in FILES.items() if name.startswith(("runn", "back"))]
    own = "\n".join(texts)
    words = set(re.findall(r"^ +ROW\((\w+)\)", own, re.M)) | set(
        re.findall(r'\.name = "(.+?)"', own)
    )
    words |= {name.lower() for name in words} | {"mvn", "mvnw", "gradlew"}
    return words | set(" ".join(re.findall(r'\.endings = "(.+?)"', own)).split())


PRIVATE_WORDS = private_words()


def branches(name, text):
    if name.startswith(("runners/", "backends/", *OF_ONE_LANGUAGE)):
        return []
    code = code_of(text)
    headers = [own for own in includes_of(code) if own.startswith(("runners/", "backends/"))]
    literals = re.findall(r'"(?:\\.|[^"\\\n])*"', code)
    found = [own for own in headers if own not in (RUNNER, BACKEND)]
    found += [own for own in literals if own[1:-1] in PRIVATE_WORDS]
    rows = "|".join(filter(str.isidentifier, PRIVATE_WORDS))
    found += re.findall(rf"\btk_(?:{rows})_(?:runner|backend|language)s?\b", code)
    found += re.findall(r"\btk_(?:runners|backends)\[\d+\]", code)
    return [own for own in found if (name, own) not in NAMESAKES]


@pytest.mark.parametrize("check", [layer_faults, branches])
def test_no_file_is_at_fault(check):
    faults = {name: check(name, path.read_text()) for name, path in FILES.items()}
    assert {name: own for name, own in faults.items() if own} == {}


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("measure/search/pairs.c", '#include "store/store.h"'),
        ("backends/jvm/agent/log.c", '#include "util/error.h"'),
        ("exec/run/waves.c", 'printf("%d", size);'),
    ],
)
def test_a_fault_in_a_subfolder_is_seen(name, line):
    assert layer_faults(name, FILES[name].read_text() + line)


@pytest.mark.parametrize(
    "line",
    [
        'if (g_str_equal(job->launch.runner, "pytest"))',
        'if (g_str_has_suffix(file, ".java"))',
        'if (g_str_equal(language->name, "Rust"))',
        'if (tk_command_is(command, "mvn"))',
        "if (runner == &tk_go_runner)",
        "if (backend == tk_backends[2])",
        '#include "runners/go/go.h"',
    ],
)
@pytest.mark.parametrize("name", ["exec/run/waves.c", "cli/cmd_record.c"])
def test_a_branch_on_a_runner_or_a_language_is_seen(name, line):
    assert branches(name, FILES[name].read_text() + line)
