"""The plugin for pytest. It makes pytest run every test, and adds the recorder or the server."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import Any

import pytest

from . import probes, recorder, settings
from .pytest_recorder import Recorder

if settings.IS_MUTATING:
    from .pytest_server import Server

Wrapper = Generator[None, Any, None]
REMEMBERS_RUNS = "lf", "stepwise", "stepwise_skip"


def is_server() -> bool:
    return settings.IS_MUTATING and settings.ORDERS_VARIABLE in os.environ


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: Any) -> Wrapper:
    if is_server():
        vars(early_config.known_args_namespace).update(capture="no", no_cov=True, cov_source=[])
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_cmdline_main(config: Any) -> Wrapper:
    """A test may run pytest itself, and that one is left as it is."""
    options = vars(config.option)
    if is_server():
        options.update(numprocesses=0, dist="no", tx=[], basetemp=None, xmlpath=None, usepdb=False)
        options.update(capture="no", tbstyle="no", continue_on_collection_errors=True, maxfail=0)
        config.pluginmanager.register(Server(), "testkin")
    elif settings.IS_MUTATING or probes.is_in_test():
        yield
        return
    elif settings.IS_LISTING:
        if any(map(options.get, REMEMBERS_RUNS)):
            print("testkin: pytest remembers earlier runs")
    elif recorder.lead():
        config.pluginmanager.register(Recorder(), "testkin")
    options.update({name: False for name in REMEMBERS_RUNS if name in options})
    if settings.IS_RECORDING:
        options["maxfail"] = 0
    elif config.pluginmanager.has_plugin("_cov"):
        # A part of the suite cannot reach the coverage that is asked of all of it.
        config.pluginmanager.get_plugin("_cov").options.cov_fail_under = 0
    yield
