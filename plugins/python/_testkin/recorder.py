"""What the recording of a test takes, whatever its runner."""

from __future__ import annotations

import itertools
import resource
import sys
from collections.abc import Iterable
from typing import Any

from . import caches, children, kinds, log, probes, settings
from .functions import ID_BITS

OUTSIDE = 1
LONGEST_MESSAGE = 2000

fixture_owners = itertools.count(1 << ID_BITS)


def lead() -> bool:
    was_following = log.is_open
    if not log.lead():
        return False
    children.own_variables()
    if was_following and settings.IS_RECORDING:
        kinds.start()
    return True


def workers() -> set[object]:
    """The threads and processes that are running."""
    threading = sys.modules.get("threading")
    children.started[:] = filter(children.is_running, children.started)
    return {*children.started, *(threading.enumerate() if threading else ())}


class Test:
    def __init__(self, name: str) -> None:
        self.name = log.clean(name)
        self.outcome = "passed"
        self.message = ""
        self.seconds = 0.0
        self.is_flaky = False
        self.earlier_workers = workers()
        caches.take_users()
        probes.flush(True)
        log.tell(start=self.name)

    def fail(self, outcome: str, message: str) -> None:
        """The first failure counts."""
        if self.outcome in ("passed", "skipped"):
            self.outcome, self.message = outcome, message

    def end(self, fixtures: Iterable[int], tags: Iterable[str], definition: dict[str, Any]) -> None:
        left = [own for own in workers() - self.earlier_workers if not is_foreign(own)]
        if left:
            log.doubt(f"it left a {'process' if isinstance(left[0], int) else 'thread'} running")
        probes.flush(False)
        log.tell(
            end=self.name,
            outcome=self.outcome,
            message=log.clean(self.message[:LONGEST_MESSAGE]),
            seconds=self.seconds,
            tags=[*map(log.clean, tags), *["flaky"] * self.is_flaky],
            uses=[*fixtures, *caches.take_users()],
            kilobytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
            **definition,
        )


def is_foreign(worker: object) -> bool:
    """A thread that Python did not start is listed for ever."""
    return type(worker).__name__ == "_DummyThread"


class Fixture:
    """A set-up that several tests share. Each of them gets all its work."""

    def __init__(self, test: Test | None) -> None:
        self.owner = next(fixture_owners)
        self.test = test

    def __enter__(self) -> int:
        self.earlier_workers = workers()
        probes.probes.begin(self.owner, caches.FIXTURE)
        return self.owner

    def __exit__(self, *_: object) -> None:
        probes.probes.end(self.owner)
        if self.test:
            self.test.earlier_workers |= workers() - self.earlier_workers


def begin_outside() -> None:
    probes.probes.begin(OUTSIDE, caches.FIXTURE)


def end_outside() -> None:
    probes.probes.end(OUTSIDE)
