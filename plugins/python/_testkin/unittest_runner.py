"""Follows the tests of unittest's own runner, and runs them on mutants."""

from __future__ import annotations

import os
import unittest
from collections.abc import Callable, Iterator
from functools import wraps
from time import perf_counter
from typing import Any

from . import log, probes, recorder, settings

if settings.IS_MUTATING:
    from . import server, worker
else:
    from . import definitions


def message_of(error: Any) -> str:
    return f"{error[0].__name__}: {error[1]}"


def describe(case: Any) -> dict[str, Any]:
    doctest = getattr(case, "_dt_test", None)
    if doctest:
        return definitions.describe(
            None, doctest.filename, (doctest.lineno or 0) + 1, [], case.id()
        )
    module = type(case).__module__
    path = definitions.path_of_module(module)
    function = getattr(type(case), case._testMethodName, None)
    line = getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
    support = definitions.files_used_by(path, module) if path else []
    # A subclass of TestCase may have been made with parameters of any kind.
    given = (
        case.id().rpartition(".")[0] if not getattr(function, "__closure__", None) else case.id()
    )
    fields = definitions.describe(function, path, line, support, given) if path else {}
    if definitions.is_own(function, case._testMethodName, module, type(case)):
        fields.update(case=1, cases=1)
    return fields


class Recorder:
    """Hears all that a TestResult does."""

    def __init__(self) -> None:
        self.test: recorder.Test | None = None
        self.case: Any = None
        self.owners: dict[object, int] = {}  # by class, or by the name of a module

    def startTest(self, case: Any) -> None:
        if isinstance(case, unittest.loader._FailedTest):  # type: ignore[attr-defined]
            return
        self.definition = describe(case) if settings.IS_RECORDING else {}
        self.case, self.test = case, recorder.Test(case.id())
        self.test.outcome = "unknown"
        self.start = perf_counter()

    def stopTest(self, case: Any) -> None:
        test, self.test = self.test, None
        if test:
            test.seconds = perf_counter() - self.start
            keys = type(case), type(case).__module__
            test.end([self.owners[own] for own in keys if own in self.owners], [], self.definition)

    def report(self, case: Any, outcome: str, message: str) -> None:
        if self.test and self.test.outcome == "unknown":
            self.test.outcome, self.test.message = outcome, message
        elif self.test and outcome != "passed":
            self.test.fail(outcome, message)
        elif outcome == "error":
            cause = message.strip().rpartition("\n")[2]
            log.tell(failure=log.clean(f"ERROR {case}: {cause}"))

    def addSuccess(self, case: Any) -> None:
        self.report(case, "passed", "")

    def addError(self, case: Any, error: Any) -> None:
        self.report(case, "error", message_of(error))

    def addFailure(self, case: Any, error: Any) -> None:
        self.report(case, "failed", message_of(error))

    def addSubTest(self, case: Any, subtest: Any, error: Any) -> None:
        if error:
            self.addFailure(case, error)

    def addSkip(self, case: Any, reason: str) -> None:
        if not self.test and isinstance(case, unittest.TestCase):
            self.startTest(case)  # which Python 3.12.1 does not do for it
        # After a skipped subtest, unittest reports nothing more of a test that passes.
        is_subtest = isinstance(case, unittest.case._SubTest)  # type: ignore[attr-defined]
        self.report(case, *(("passed", "") if is_subtest else ("skipped", str(reason))))

    def addExpectedFailure(self, case: Any, error: Any) -> None:
        self.report(case, "skipped", "an expected failure")

    def addUnexpectedSuccess(self, case: Any) -> None:
        self.report(case, "failed", "an unexpected success")

    def listen_to(self, result: Any) -> None:
        for name in [own for own in vars(Recorder) if own.startswith(("add", "startT", "stopT"))]:
            setattr(result, name, both(getattr(self, name), getattr(result, name)))

    def follow_fixtures(self) -> None:
        """unittest asks before each test whether a class or a module must be set up."""
        suite: Any = unittest.TestSuite
        suite._handleClassSetUp = self.sharing(suite._handleClassSetUp, type)
        suite._handleModuleFixture = self.sharing(suite._handleModuleFixture, module_of)

    def sharing(self, set_up: Callable[..., None], key_of: Callable[[Any], object]) -> Any:
        latest = [None]

        @wraps(set_up)
        def shared(suite: Any, case: Any, result: Any) -> None:
            if probes.is_in_test() or key_of(case) == latest[0]:
                return set_up(suite, case, result)
            latest[0] = key_of(case)  # type: ignore[call-overload]
            with recorder.Fixture(None) as self.owners[key_of(case)]:
                return set_up(suite, case, result)

        return shared


def module_of(case: Any) -> str:
    return type(case).__module__


def both(first: Callable[..., None], second: Callable[..., None]) -> Callable[..., None]:
    def call(*arguments: Any, **named: Any) -> None:
        first(*arguments, *named.values())
        second(*arguments, **named)

    return call


class Verdict(unittest.TestResult):
    """Ends a run on a mutant at its first failure."""

    def addError(self, test: Any, err: Any) -> None:
        is_set_up = not worker.has_come_to_body()
        worker.fail(worker.End.FAILED_SETUP if is_set_up else worker.end_of(err[1]), err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: Any, reason: str) -> None:
        if not isinstance(test, unittest.case._SubTest):  # type: ignore[attr-defined]
            worker.fail(worker.End.FAILED_SETUP, "it was skipped")


def cases_in(suite: Any) -> Iterator[Any]:
    if isinstance(suite, unittest.BaseTestSuite):
        for own in suite:
            yield from cases_in(own)
    else:
        yield suite


def run_on_mutant(case: Any) -> None:
    call = case._callTestMethod

    def call_body(method: Any) -> None:
        worker.before_body()
        call(method)

    case._callTestMethod = call_body
    result: Any = Verdict()
    # As if within another suite, which would tear down the class and the module.
    result._testRunEntered = True
    unittest.TestSuite([case]).run(result)


def prepare(runner: Any, suite: Any) -> None:
    if settings.IS_MUTATING:
        if settings.ORDERS_VARIABLE in os.environ:
            server.serve({case.id(): case for case in cases_in(suite)}, run_on_mutant)
        return
    if not recorder.lead():
        return
    listener = Recorder()
    listener.follow_fixtures()
    make_result = runner._makeResult

    def make_heard_result() -> Any:
        result = make_result()
        listener.listen_to(result)
        return result

    runner._makeResult = make_heard_result
    runner.failfast &= not settings.IS_RECORDING


def adapt() -> None:
    run = unittest.TextTestRunner.run

    @wraps(run)
    def run_suite(self: Any, test: Any) -> Any:
        prepare(self, test)
        return run(self, test)

    unittest.TextTestRunner.run = run_suite  # type: ignore[method-assign]
