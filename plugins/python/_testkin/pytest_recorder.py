"""Follows pytest's tests and fixtures, and reads their outcomes from its reports."""

from __future__ import annotations

import re
from collections.abc import Generator
from typing import Any

import pytest

from . import definitions, log, recorder, settings

Wrapper = Generator[None, Any, None]
OWN_MARKS = {"parametrize", "usefixtures", "filterwarnings", "skip", "skipif", "xfail"}
PLAIN_TYPES = (str, bytes, int, float, bool, type(None))
DEEPEST_PARAMETER = 8


def is_subtest(report: Any) -> bool:
    return re.fullmatch("Sub[tT]estReport", type(report).__name__) is not None


def message_of(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    if isinstance(report.longrepr, tuple):
        return str(report.longrepr[-1]).removeprefix("Skipped: ")
    text = getattr(report.longrepr, "errorstring", None) or report.longrepr
    return str(crash.message if crash else text or "")


def spell(value: Any, depth: int = 0) -> str:
    """Equal texts mean equal values. Any repr() of the project's would count as the test's work."""
    if type(value) in PLAIN_TYPES:
        return hex(value) if type(value) is int else repr(value)
    if type(value) not in (list, tuple, dict) or depth > DEEPEST_PARAMETER:
        raise TypeError
    parts = value.items() if type(value) is dict else value
    return f"{type(value).__name__}({','.join(spell(own, depth + 1) for own in parts)})"


def is_own(item: Any, name: str) -> bool:
    module = getattr(item.module, "__name__", "")
    return definitions.is_own(item.function, name, module, item.cls)


def describe(item: Any, conftests: list[str]) -> dict[str, Any]:
    path = str(item.reportinfo()[0])
    module = getattr(item, "module", None)
    support = definitions.files_used_by(module.__file__, module.__name__) if module else []
    try:
        given = spell(getattr(getattr(item, "callspec", None), "params", {}))
    except TypeError:
        given = item.nodeid
    if getattr(item, "cls", None):
        given += item.parent.nodeid
    line = (item.location[1] or 0) + 1
    fields = definitions.describe(
        getattr(item, "function", None), path, line, support + conftests, given
    )
    if hasattr(item, "_testcase") and is_own(item, item.name):
        fields.update(case=1, cases=1)
    if hasattr(item, "dtest"):
        examples = item.dtest.examples
        fields["assertions"] = [log.clean(own.source + own.want) for own in examples if own.want]
    return fields


class Recorder:
    def __init__(self) -> None:
        self.test: recorder.Test | None = None
        self.has_failed_once = False
        self.owners: dict[Any, int] = {}  # of the wide fixtures that are set up
        self.fixtures: set[Any] = set()
        self.conftests: list[str] = []
        self.cases: dict[int, dict[str, int]] = {}  # by the id of an item

    def pytest_plugin_registered(self, plugin: Any) -> None:
        path = definitions.path_of_module(getattr(plugin, "__name__", None))
        if path and path.endswith("conftest.py"):
            self.conftests.append(plugin.__file__)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_pycollect_makeitem(self, name: str) -> Wrapper:
        """Here a function's cases are all together and in order, whatever is selected later."""
        result = yield
        made = None if result.excinfo else result.get_result()
        items = made if isinstance(made, list) else [made]
        for number, item in enumerate(items, 1):
            if isinstance(item, pytest.Function) and is_own(item, name):
                self.cases[id(item)] = {"case": number, "cases": len(items)}

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            cause = message_of(report).strip().rpartition("\n")[2].removeprefix("E").strip()
            log.tell(failure=log.clean(f"ERROR {report.nodeid}: {cause}"))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        definition = describe(item, self.conftests) if settings.IS_RECORDING else {}
        definition.update(self.cases.get(id(item), {}))
        self.test = test = recorder.Test(item.nodeid)
        self.has_failed_once = False
        self.fixtures = set()
        result = yield
        self.test = None
        if result.excinfo:
            test.outcome = "unknown"
        test.is_flaky = self.has_failed_once and test.outcome == "passed"
        owners = [self.owners[own] for own in self.fixtures if own in self.owners]
        definition["fixtures"] = sorted({log.clean(own.argname) for own in self.fixtures})
        tags = {own.name for own in item.iter_markers()} - OWN_MARKS
        test.end(owners, tags | {"varies"} if "hypothesis" in tags else tags, definition)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        if fixturedef.scope == "function":
            yield
            return
        # Finalisers run in reverse, so these two go around its tear-down.
        fixturedef.addfinalizer(recorder.end_outside)
        with recorder.Fixture(self.test) as self.owners[fixturedef]:
            yield
        fixturedef.addfinalizer(recorder.begin_outside)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any) -> Wrapper:
        """A plugin that tries a test again may keep the first failure from being logged."""
        result = yield
        self.has_failed_once |= not result.excinfo and result.get_result().failed
        request = getattr(item, "_request", None)
        self.fixtures.update(getattr(request, "_fixture_defs", {}).values())

    def pytest_runtest_logreport(self, report: Any) -> None:
        test = self.test
        if not test:
            return
        if not is_subtest(report):
            test.seconds += report.duration
        if report.failed:
            test.fail("failed" if report.when == "call" else "error", message_of(report))
        elif report.skipped and not is_subtest(report):
            test.fail("skipped", getattr(report, "wasxfail", None) or message_of(report))
        elif not (report.passed or report.skipped):
            self.has_failed_once = True
