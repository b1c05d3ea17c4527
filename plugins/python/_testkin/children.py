"""Sees to it that child processes are observed too, or else says that they are not."""

from __future__ import annotations

import _posixsubprocess
import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from . import log, probes, settings

START_FOLDER = os.path.join(os.path.dirname(sys.modules["_testkin"].__path__[0]), "start")
INTERPRETER = re.compile(r"python[\d.]*|(?:ba|da|z)?sh")
NAMES_PYTHON = re.compile(r"python|\.py\b")
IGNORES_PLUGIN = re.compile(
    r"python[\d.]*['\"]?(?:\s+-[XW]\s+\S+|\s+-[^cm\s]\S*)*?\s+-[bBdOqRsuv]*[IES]|\benv\s+-i?\s.*python"
)
# These serve whichever test comes, and run none of the project's code themselves.
HELPER = re.compile(r"multiprocessing\.(?:resource_tracker|forkserver)")

variables = {name: value for name, value in os.environ.items() if name == settings.VARIABLE}
started: list[int] = []
has_started_any = False
plain_fork = os.fork


def own_variables() -> dict[str, str]:
    """Kept apart, since a test may empty `os.environ`."""
    names = settings.LEADER_VARIABLE, settings.MUTANT_VARIABLE, settings.COMMAND_VARIABLE
    variables.update({name: os.environ[name] for name in names if name in os.environ})
    return variables


def may_run_python(programs: Iterable[str]) -> bool:
    for program in programs:
        if INTERPRETER.fullmatch(os.path.basename(program)):
            return True
        with suppress(OSError), open(program, "rb") as file:
            return file.read(2) == b"#!"
    return False


def prepare(programs: Iterable[Any], words: Iterable[Any], given: Any) -> dict[str, str] | None:
    """Returns the child's environment, if that must differ from the one that it was given."""
    global has_started_any
    has_started_any = True
    line = " ".join(map(os.fsdecode, words))
    if probes.is_in_test() and IGNORES_PLUGIN.search(line):
        log.doubt("it starts a Python that ignores its environment")
    environment = {os.fsdecode(name): os.fsdecode(value) for name, value in given.items()}
    path = environment.get("PYTHONPATH", "")
    needed = dict(own_variables())
    if path.split(":")[0] != START_FOLDER:
        needed["PYTHONPATH"] = START_FOLDER + ":" * bool(path) + path
    if needed.items() <= environment.items():
        return None
    if not probes.is_in_test() or may_run_python(map(os.fsdecode, programs)):
        return {**environment, **needed}
    if NAMES_PYTHON.search(line):
        log.doubt("it starts a program with an environment of its own")
    return None


def note(process: int, words: Iterable[Any]) -> int:
    if process and not HELPER.search(" ".join(map(os.fsdecode, words))):
        started.append(process)
    return process


def wrap_fork_exec(original: Callable[..., int]) -> Callable[..., int]:
    def fork_exec(words: Any, programs: Any, *rest: Any) -> int:
        given = os.environ if rest[3] is None else dict(own.split(b"=", 1) for own in rest[3])
        changed = prepare(programs, words, given)
        if changed is not None:
            rest = (*rest[:3], [os.fsencode("=".join(own)) for own in changed.items()], *rest[4:])
        return note(original(words, programs, *rest), words)

    return fork_exec


def wrap_spawn(original: Callable[..., int]) -> Callable[..., int]:
    def spawn(path: Any, argv: Any, env: Any, **options: Any) -> int:
        changed = prepare([path], argv, os.environ if env is None else env)
        return note(original(path, argv, env if changed is None else changed, **options), argv)

    return spawn


def wrap_fork(original: Callable[[], int]) -> Callable[[], int]:
    def fork() -> int:
        global has_started_any
        has_started_any = True
        return note(original(), [])

    return fork


def notice_system(line: bytes) -> None:
    if prepare(["sh"], [line], os.environ) is not None and probes.is_in_test():
        log.doubt("it starts a shell with an environment of its own")


def notice_exec(path: Any, words: Any, given: Any) -> None:
    if (
        prepare([path], words, os.environ if given is None else given) is not None
        and probes.is_in_test()
    ):
        log.doubt("it starts a program with an environment of its own")


def is_running(process: int) -> bool:
    with suppress(ChildProcessError):
        return os.waitid(os.P_PID, process, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None
    return False


def start() -> None:
    _posixsubprocess.fork_exec = wrap_fork_exec(_posixsubprocess.fork_exec)
    if hasattr(sys.modules.get("subprocess"), "_fork_exec"):
        vars(sys.modules["subprocess"])["_fork_exec"] = _posixsubprocess.fork_exec
    for name in "posix_spawn", "posix_spawnp":
        if hasattr(os, name):
            setattr(os, name, wrap_spawn(getattr(os, name)))
    os.fork = wrap_fork(os.fork)
    sys.addaudithook(probes.audit_hook({"os.system": notice_system, "os.exec": notice_exec}))
