"""Runs pytest's tests on mutants. A run ends at its first failure, and makes no report of it."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

from . import server, worker
from .pytest_recorder import is_subtest

Wrapper = Generator[None, Any, None]


class QuietReporter:
    """Stands for the terminal's reporter, without its hooks."""

    def __init__(self, reporter: Any) -> None:
        self.reporter = reporter

    def __getattr__(self, name: str) -> Any:
        return getattr(self.reporter, name)


def end_of(error: BaseException) -> worker.End:
    if isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception)):
        return worker.End.FAILED_SETUP
    return worker.End.CHECK if isinstance(error, pytest.fail.Exception) else worker.end_of(error)


def run(item: Any) -> None:
    if any(item.iter_markers("xfail")):
        worker.fail(worker.End.FAILED_SETUP, "it may fail without failing its suite")
    item.repr_failure = item._repr_failure_py = lambda *_, **__: ""
    # With its parent next, wide fixtures stay as they are.
    item.config.hook.pytest_runtest_protocol(item=item, nextitem=item.parent)


class Server:
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> Wrapper:
        plugins = session.config.pluginmanager
        reporter = plugins.get_plugin("terminalreporter")
        if reporter:
            plugins.unregister(reporter)
            plugins.register(QuietReporter(reporter), "terminalreporter")
        server.serve({item.nodeid: item for item in session.items}, run)
        yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_setup(self) -> Wrapper:
        result = yield
        if result.excinfo:
            worker.fail(worker.End.FAILED_SETUP, result.excinfo[1])

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Wrapper:
        worker.before_body()
        result = yield
        if result.excinfo:
            worker.fail(end_of(result.excinfo[1]), result.excinfo[1])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        """For subtests, tear-downs and unittest's tests, whose failures are not raised."""
        result = yield
        if not result.excinfo and result.get_result().failed:
            error = call.excinfo.value if call.excinfo else AssertionError()
            worker.fail(worker.End.FAILED_SETUP if call.when == "setup" else end_of(error), error)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            worker.fail(worker.End.CHECK, "it failed")
        if report.skipped and not is_subtest(report):
            worker.fail(worker.End.FAILED_SETUP, "it was skipped")
