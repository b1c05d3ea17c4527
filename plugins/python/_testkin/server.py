"""Serves testkin's orders to run tests on mutants, in a process that has found the tests and run
none. src/backends/plugin/mutator.h has the orders and their replies."""

from __future__ import annotations

import gc
import json
import os
import signal
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from . import log, probes, settings, worker
from .worker import NO_BOUND, End, Report, Worker

SPARE_STEPS = 3000
LARGEST_OUTPUT = 1 << 24
STATUSES = {
    End.PASSED: "survived",
    End.FAILED_SETUP: "failed a set-up",
    End.CHECK: "killed by a check",
    End.CRASH: "killed by a crash",
    End.NONE: "killed by a crash",
    End.OUT_OF_STEPS: "killed by a bound",
    End.OUT_OF_MEMORY: "killed by a bound",
    End.OUT_OF_TIME: "killed by a bound",
    End.LOST: "not run",
}


class Unusable(Exception):
    """The test does not pass here without a mutant."""


class Server:
    def __init__(self, tests: dict[str, Any], run: Callable[[Any], None]) -> None:
        self.tests = {log.clean(name): test for name, test in tests.items()}
        self.run_test = run
        self.workers: dict[bool, tuple[Worker, bytes]] = {}  # with what its set-up printed
        self.is_spoilt = False
        self.has_own_children = has_children()
        self.name = ""
        self.control: dict[str, Any] = {}
        self.early: set[int] = set()

    def stop_workers(self) -> None:
        while self.workers:
            self.workers.popitem()[1][0].stop()

    def tidy(self, report: Report) -> None:
        """No run may leave anything for the next."""
        if not report.was_forked:
            return
        if report.has_orphans:
            self.stop_workers()
        has_strays = self.has_own_children or (report.has_orphans and has_children())
        self.is_spoilt |= has_strays or not probes.restore_files()

    def start_worker(self, is_late: bool, seconds: float) -> dict[str, Any]:
        """Returns its notes from before the checkpoint, or none if runs cannot start there."""
        test = self.tests[self.name]
        own = Worker(lambda: self.run_test(test), is_late, self.control["imports"])
        report = own.wait(seconds)
        notes = own.read_notes()
        self.workers[is_late] = own, take_output()
        if report.end == End.PASSED and notes["is_alone"] and not probes.have_files_changed():
            return notes
        self.tidy(Report(End.LOST))
        return {}

    def run(self, is_late: bool, mutant: int, steps: int, seconds: float) -> tuple[Report, int]:
        """Also returns a hash of what it printed."""
        own, output = self.workers[is_late]
        report = own.run(mutant, steps, seconds, self.control["may_rewind"])
        self.notes = own.read_notes() if mutant == 0 else {}
        output += take_output()
        self.tidy(report)
        return report, zlib.crc32(output)

    def run_control(self, seconds: float) -> tuple[Report, int]:
        """Notes what it ran."""
        control, start = self.control, worker.clock()
        if control["is_late"] and True not in self.workers:
            self.before = self.start_worker(True, seconds)
            control["set_up_seconds"] = worker.clock() - start
            control["is_late"] = bool(self.before)
        if not control["is_late"] and False not in self.workers:
            self.before = {} if self.is_spoilt else self.start_worker(False, seconds)
        if not self.before:
            raise Unusable("")
        start = worker.clock()
        report, output = self.run(control["is_late"], 0, NO_BOUND, seconds)
        if report.end != End.PASSED:
            cause = self.notes.get("cause") or STATUSES[End(report.end)].replace("killed", "ended")
            raise Unusable("it fails alone, without any mutant: " + cause.partition("\n")[0])
        control["seconds"] = worker.clock() - start
        control["early"] = sorted({*control["early"], *self.before["mutants"]})
        for field in "functions", "mutants":
            control[field] = sorted({*control[field], *self.before[field], *self.notes[field]})
        control["has_children"] |= self.notes["has_children"]
        return report, output

    def preload(self) -> None:
        """What the test imports is loaded once. The standard library's part serves all tests."""
        for name in self.notes["imports"]:
            if name.partition(".")[0] in getattr(sys, "stdlib_module_names", ()):
                with suppress(Exception):
                    import_module(name)
        self.control["imports"] = [own for own in self.notes["imports"] if own not in sys.modules]
        self.stop_workers()

    def find_control(self, seconds: float) -> None:
        control = self.control
        runs = [self.run_control(seconds)]
        if self.notes["imports"] and not self.is_spoilt:
            self.preload()
            try:
                runs = [self.run_control(seconds)]
            except Unusable:
                control["imports"] = []
                self.stop_workers()
                runs = [self.run_control(seconds)]
        control["may_rewind"] = not runs[0][0].was_forked
        if not control["may_rewind"]:
            self.stop_workers()
        reached = set(self.notes["mutants"])
        if not self.is_spoilt:
            runs.append(self.run_control(seconds))
        if set(self.notes["mutants"]) != reached:
            raise Unusable("it does something else on each run")
        (first, output), (last, other) = runs[0], runs[-1]
        control["steps"] = max(first.steps, last.steps)
        control["varies"] = len(runs) < 2 or first.steps != last.steps or control["has_children"]
        control["output"] = output if len(runs) > 1 and output == other else None

    def open(self, order: dict[str, Any]) -> dict[str, Any]:
        self.stop_workers()
        self.name, self.seconds = order["open"], order["seconds"]
        if self.name not in self.tests:
            return {"problem": "its runner no longer lists it"}
        self.control = order.get("control") or {
            **{"functions": [], "mutants": [], "early": [], "imports": [], "set_up_seconds": 0},
            **{"is_late": order["is_late"], "may_rewind": True, "has_children": False},
        }
        try:
            if "control" not in order:
                self.find_control(self.seconds)
        except Unusable as error:
            if not str(error) and order["is_late"]:
                return {"is_too_late": True}
            return {"problem": str(error) or "it cannot be set up alone"}
        self.early = set(self.control["early"])
        if "control" in order:
            return {}
        told = {
            own: self.control.pop(own) for own in ("functions", "mutants", "has_children", "varies")
        }
        return {"control": self.control, **told}

    def try_mutant(self, mutant: int) -> dict[str, Any]:
        control = self.control
        is_late = control["is_late"] and mutant not in self.early
        if is_late not in self.workers and not self.start_worker(is_late, self.seconds):
            return {"status": "not run"}
        seconds = 10 * (control["seconds"] + (not is_late) * control["set_up_seconds"]) + 1
        report, output = self.run(is_late, mutant, 10 * control["steps"] + SPARE_STEPS, seconds)
        status = STATUSES[End(report.end)]
        if report.signal == signal.SIGKILL and report.end == End.NONE:
            status = STATUSES[End.OUT_OF_MEMORY]
        if report.end == End.PASSED and control["output"] not in (None, output):
            status = "changed the output"
        # A busy machine must not make a kill.
        return {"status": status, "is_doubtful": report.end == End.OUT_OF_TIME}


def has_children() -> bool:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            continue
        return True
    return False


def take_output() -> bytes:
    size = os.lseek(1, 0, os.SEEK_END)
    if size == 0:
        return b""
    output = os.pread(1, min(size, LARGEST_OUTPUT), 0)
    os.ftruncate(1, 0)
    os.lseek(1, 0, os.SEEK_SET)
    return output


def serve(tests: dict[str, Any], run: Callable[[Any], None]) -> NoReturn:
    path = os.environ.pop(settings.ORDERS_VARIABLE)
    first = os.path.dirname(path)  # the descriptors of the sandbox's first process
    orders, replies = os.open(path, os.O_RDONLY), os.open(f"{first}/1", os.O_WRONLY)
    worker.flush_output()
    worker.server_files += [orders, replies]
    output = os.open("/dev/shm", os.O_TMPFILE | os.O_RDWR, 0o600)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.settrace(None)
    probes.adopt_orphans()
    gc.collect()
    gc.freeze()
    probes.watch_files(os.fsencode(path), os.fsencode(f"{settings.FOLDER}/cache"))
    server = Server(tests, run)
    with open(orders, "rb") as lines, open(replies, "wb") as answers:
        answers.write(b"\ntestkin-reply {}\n")
        answers.flush()
        for line in lines:
            order = json.loads(line)
            reply = server.open(order) if "open" in order else server.try_mutant(order["mutant"])
            reply["is_spoilt"] = server.is_spoilt
            answers.write(f"\ntestkin-reply {log.encode(reply)}\n".encode())
            answers.flush()
    os._exit(0)
