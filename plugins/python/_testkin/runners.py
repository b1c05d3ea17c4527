"""Adapts each test runner as soon as it has been imported."""

from __future__ import annotations

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

from . import loader, scope, settings

FINDERS = dict(sys.path_importer_cache)


def load(name: str) -> Any:
    """The plugin's own finder is only in a cache, which tests may have emptied."""
    folder = sys.modules["_testkin"].__path__[0]
    sys.path_importer_cache[folder] = FINDERS[folder]
    return import_module(f"_testkin.{name}")


def yield_modules_to_loader(rewriting: Any) -> None:
    """pytest loads a plugin's modules itself, and testkin would not see them run."""
    wants = rewriting.AssertionRewritingHook._should_rewrite

    def should_rewrite(self: Any, name: str, path: str, state: Any) -> bool:
        if not wants(self, name, path, state):
            return False
        patterns = {*self.fnpats, "conftest.py"} - {"*.py"}
        if scope.place_of(path).is_recorded and not any(
            rewriting.fnmatch_ex(pattern, path) for pattern in patterns
        ):
            return False
        loader.test_modules.add(path)
        return not settings.IS_MUTATING

    rewriting.AssertionRewritingHook._should_rewrite = should_rewrite


def adapt(name: str, module: ModuleType) -> None:
    if name == "_pytest.config":
        module.default_plugins += ("_testkin.pytest_runner",)  # type: ignore[attr-defined]
    elif name == "pytest":
        load("pytest_runner")
    elif name == "_pytest.assertion.rewrite" and (settings.IS_RECORDING or settings.IS_MUTATING):
        yield_modules_to_loader(module)
    elif name == "unittest":
        load("unittest_runner").adapt()
