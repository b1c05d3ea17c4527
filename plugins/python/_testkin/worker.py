"""A worker is a child of the server that runs one test on one mutant after another.

It stops at a checkpoint, from which each run starts: see src/backends/python/extension/worker.h.
An early worker stops before the test's set-up, and a late one just before its body.
"""

from __future__ import annotations

import enum
import json
import mmap
import os
import select
import signal
import struct
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from posix import urandom
from typing import Any, NamedTuple, NoReturn

from . import children, log, probes, recorder, settings

ORDER, REPORT = struct.Struct("3Q"), struct.Struct("5Q")
NO_BOUND = (1 << 64) - 1
LARGEST_NOTES = 64 << 20


class End(enum.IntEnum):
    NONE = 0
    OUT_OF_STEPS = 1
    PASSED = enum.auto()
    FAILED_SETUP = enum.auto()
    CHECK = enum.auto()
    CRASH = enum.auto()
    OUT_OF_MEMORY = enum.auto()
    OUT_OF_TIME = enum.auto()
    LOST = enum.auto()  # the worker itself is gone


class Report(NamedTuple):
    end: int
    steps: int = 0
    was_forked: bool = True
    signal: int = 0
    has_orphans: bool = True


class Worker:
    def __init__(self, run: Callable[[], None], is_late: bool, imports: list[str]) -> None:
        global current
        self.is_late = is_late
        self.mutant = 0
        self.has_come_to_body = False
        self.notes = mmap.mmap(-1, LARGEST_NOTES)
        (self.own_orders, self.orders), (self.reports, self.own_reports) = os.pipe(), os.pipe()
        self.process = children.plain_fork()
        if self.process == 0:
            current = self
            self.work(run, imports)
        os.close(self.own_orders)
        os.close(self.own_reports)

    # In the server.

    def wait(self, seconds: float) -> Report:
        if not select.select([self.reports], [], [], seconds)[0]:
            return Report(End.OUT_OF_TIME)
        answer = os.read(self.reports, REPORT.size)
        return Report(*REPORT.unpack(answer)) if answer else Report(End.LOST)

    def run(self, mutant: int, steps: int, seconds: float, may_rewind: bool) -> Report:
        with suppress(BrokenPipeError):
            os.write(self.orders, ORDER.pack(mutant, steps, may_rewind))
        return self.wait(seconds)

    def read_notes(self) -> dict[str, Any]:
        self.notes.seek(0)
        notes: dict[str, Any] = json.loads(self.notes.readline() if self.notes[0] else "{}")
        self.notes[0] = 0
        return notes

    def stop(self) -> None:
        for kill in os.killpg, os.kill:
            with suppress(ProcessLookupError):
                kill(self.process, signal.SIGKILL)
        with suppress(ChildProcessError):
            os.waitpid(self.process, 0)
        with suppress(ChildProcessError):
            while os.waitpid(-self.process, 0):
                continue
        os.close(self.orders)
        os.close(self.reports)
        self.notes.close()

    # In the worker.

    def work(self, run: Callable[[], None], imports: list[str]) -> NoReturn:
        try:
            os.setpgid(0, 0)
            for file in self.orders, self.reports, *server_files:
                os.close(file)
            for name in imports:
                with suppress(Exception):
                    import_module(name)
            probes.take_notes()
            children.has_started_any = False
            self.modules = set(sys.modules)
            self.state, self.chance = process_state(), state_of_chance()
            if not self.is_late:
                self.stop_at_checkpoint()
            run()
            self.finish(End.PASSED, "")
        except BaseException as error:
            self.finish(end_of(error), error)
        finally:
            os._exit(1)

    def write_notes(self, **more: Any) -> None:
        functions, mutants = probes.take_notes()
        imports = [name for name in list(sys.modules) if name not in self.modules]
        notes = {"functions": functions, "mutants": mutants, "imports": imports, **more}
        line = log.encode({**notes, "has_children": children.has_started_any}).encode() + b"\n"
        self.notes[: len(line)] = line

    def stop_at_checkpoint(self) -> None:
        """The first report says that it is ready."""
        flush_output()
        self.write_notes(is_alone=process_state() == self.state)
        os.write(self.own_reports, REPORT.pack(End.PASSED, 0, False, 0, False))
        is_seeded = not self.chance or state_of_chance() != self.chance
        self.mutant = probes.checkpoint(self.own_orders, self.own_reports)
        # A test that depends on chance must not look steady.
        if not is_seeded:
            sys.modules["random"].seed(urandom(16))
        name = settings.MUTANT_VARIABLE
        children.variables[name] = os.environ[name] = str(self.mutant)

    def finish(self, end: End, cause: object) -> NoReturn:
        if end == End.PASSED:
            flush_output()
        if self.mutant == 0:
            text = cause if isinstance(cause, str) else f"{type(cause).__name__}: {cause}"
            self.write_notes(cause=log.clean(text))
        probes.finish(end)


current: Worker
server_files: list[int] = []
clock = time.monotonic


def process_state() -> object:
    """What the runs from one checkpoint would have to share."""
    return recorder.workers(), set(os.listdir("/proc/self/fd"))


def state_of_chance() -> object:
    return sys.modules["random"].getstate() if "random" in sys.modules else None


def flush_output() -> None:
    for stream in sys.__stdout__, sys.__stderr__:
        with suppress(Exception):
            stream.flush()  # type: ignore[union-attr]


def before_body() -> None:
    if current.is_late and not current.has_come_to_body:
        current.stop_at_checkpoint()
    current.has_come_to_body = True


def has_come_to_body() -> bool:
    return current.has_come_to_body


def end_of(error: BaseException) -> End:
    if isinstance(error, (MemoryError, RecursionError)):
        return End.OUT_OF_MEMORY
    return End.CHECK if isinstance(error, AssertionError) else End.CRASH


def fail(end: End, cause: object) -> NoReturn:
    current.finish(end, cause)
