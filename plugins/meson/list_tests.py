"""Writes what `meson test ARGUMENT...` would run, as JSON, and runs nothing.

Usage: meson runpython list_tests.py FILE ARGUMENT...

Meson's introspection knows neither the command line's filters and setups nor which tests must fail.
So its own command runs here, up to the point where it would start the tests.
"""

import argparse
import glob
import importlib
import json
import os
import random
import sys
from typing import Any

mtest: Any = importlib.import_module("mesonbuild.mtest")


def selector_of(harness: Any, test: Any) -> str:
    """Since Meson 1.2, a name on the command line is a pattern."""
    plain = f"{test.project_name}:{test.name}"
    escaped = glob.escape(plain)
    if escaped == plain:
        return plain
    harness.options.args = [escaped]
    return escaped if list(harness.tests_from_args([test])) else plain


def describe(harness: Any, runner: Any) -> dict[str, Any]:
    test, environment = runner.test, runner.runobj.env
    is_main = test.project_name == harness.build_data.project_name
    return {
        "name": test.name if is_main else f"{test.project_name}:{test.name}",
        "selector": selector_of(harness, test),
        "suites": [suite.partition(":")[2] for suite in test.suite if ":" in suite],
        "command": runner.cmd and runner.cmd + test.cmd_args + runner.options.test_args,
        "folder": os.path.abspath(test.workdir or "."),
        "environment": [
            *(f"{name}={text}" for name, text in environment.items() if os.getenv(name) != text),
            *(name for name in os.environ if name not in environment),
        ],
        "timeout": runner.runobj.timeout or 0,
        "is_parallel": test.is_parallel,
        "is_tap": str(test.protocol) == "tap",
        "must_fail": getattr(test, "expected_fail", None) or getattr(test, "should_fail", False),
        "pass_status": getattr(test, "expected_exitcode", None) or 0,
    }


def main() -> int:
    path, *arguments = sys.argv[1:]
    parser = argparse.ArgumentParser(prog="meson test")
    mtest.add_arguments(parser)
    options = parser.parse_args(arguments)
    listing: dict[str, Any] = {"turns": options.repeat, "names": options.args, "tests": []}
    options.repeat = 1

    def list_tests(harness: Any, runners: list[Any]) -> None:
        distinct = {id(runner.test): runner for runner in runners}
        listing["tests"] = [describe(harness, runner) for runner in distinct.values()]

    mtest.TestHarness.run_tests = list_tests
    # Meson draws the byte that fills freed memory. A recording must be repeatable.
    random.randint = lambda a, b: (a + b) // 2
    status: int = mtest.run(options)
    with open(path, "w", encoding="utf-8") as file:
        json.dump(listing, file)
    return status


if __name__ == "__main__":
    sys.exit(main())
