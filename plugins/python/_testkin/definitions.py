"""Where a test is written, what it asserts, and hashes of its own code."""

from __future__ import annotations

import ast
import inspect
import re
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from importlib.util import decode_source
from typing import Any

from . import log, scope
from .functions import DEFINITIONS, Definition, id_of
from .syntax import ARMS, Source, last_name

CHECK = re.compile(r"assert|raises|warns|deprecated_call", re.IGNORECASE)
LONGEST_ASSERTION = 300


def statements_in(body: list[Any], enters_functions: bool) -> Iterator[Any]:
    for node in body:
        yield node
        if enters_functions or not isinstance(node, DEFINITIONS):
            for field in ARMS:
                yield from statements_in(getattr(node, field, []), enters_functions)


def first_line(node: Definition) -> int:
    return min(own.lineno for own in (node, *node.decorator_list))


class TestFile:
    def __init__(self, path: str) -> None:
        self.path = log.clean(scope.place_of(path).path)
        try:
            text = decode_source(scope.read(path) or b"")
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                body = ast.parse(text).body
        except (SyntaxError, ValueError):
            text, body = "", []
        self.source = Source(text)
        self.lines = text.split("\n")
        self.functions = {
            first_line(node): node
            for node in statements_in(body, False)
            if isinstance(node, DEFINITIONS)
        }
        rest = list(self.lines)
        for first, node in self.functions.items():
            if (
                node.name.startswith("test")
                and len(re.findall(rf"\.{node.name}\b| {node.name}\(", text)) < 2
            ):
                rest[first - 1 : node.end_lineno] = [""] * len(rest[first - 1 : node.end_lineno])
        self.rest_hash = id_of(*filter(None, rest))  # of all but the tests that nothing calls

    def assertions(self, function: Definition) -> Iterator[ast.AST]:
        for node in statements_in(function.body, True):
            if isinstance(node, ast.Assert):
                yield node
            calls = [own.context_expr for own in getattr(node, "items", [])]
            for own in [node.value] if isinstance(node, ast.Expr) else calls:
                if isinstance(own, ast.Call) and CHECK.search(last_name(own)):
                    yield own

    @cache  # noqa: B019 - files are kept anyway
    def describe(self, first: int) -> dict[str, Any]:
        node = self.functions.get(first)
        if not node:
            return {"file": self.path, "lines": [first, first], "code": id_of(*self.lines)}
        top = first - 1
        while top > 0 and self.lines[top - 1].lstrip().startswith("#"):
            top -= 1
        lines = self.lines[top : node.end_lineno]
        comments = [ast.get_docstring(node, False) or "", *(own.partition("#")[2] for own in lines)]
        texts = [self.source.text_of(own) for own in node.body[bool(comments[0]) :]]
        return {
            "file": self.path,
            "lines": [first, node.end_lineno],
            "code": id_of(*lines),
            "text": id_of(*(own.arg for own in node.args.args), *texts),
            "assertions": [
                self.source.text_of(own)[:LONGEST_ASSERTION] for own in self.assertions(node)
            ],
            "comments": log.clean("\n".join(filter(None, comments))),
        }


@cache
def test_file(path: str) -> TestFile:
    return TestFile(path)


def path_of_module(name: object) -> str | None:
    module = sys.modules.get(name) if isinstance(name, str) else None
    path = vars(module).get("__file__") if type(module) is type(sys) else None
    return path if isinstance(path, str) and path.endswith(".py") else None


@cache
def files_used_by(path: str, module_name: str) -> list[str]:
    """A test module, and the test code that it takes names from, directly or not."""
    paths, waiting = {path}, [module_name]
    while waiting:
        for value in list(getattr(sys.modules.get(waiting.pop()), "__dict__", {}).values()):
            is_module = type(value) is type(sys)
            if not (is_module or inspect.isfunction(value) or issubclass(type(value), type)):
                continue
            name = value.__name__ if is_module else value.__module__
            own = path_of_module(name)
            if own and own not in paths and scope.place_of(own).is_test_code:
                paths.add(own)
                waiting.append(name)
    return sorted(paths)


def is_own(function: Any, name: str, module: str, holder: type | None) -> bool:
    """Whether a test is written where it was found, and hides no other of its name."""
    is_alone = not holder or [own for own in holder.__mro__ if name in vars(own)] == [holder]
    return is_alone and getattr(function, "__module__", None) == module


def describe(function: Any, path: str, line: int, support: list[str], given: str) -> dict[str, Any]:
    """`path` and `line` serve where there is no function. `given` tells its cases apart."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code and scope.place_of(code.co_filename).is_test_code:
        path, line = code.co_filename, code.co_firstlineno
    fields = dict(test_file(path).describe(line))
    files = [test_file(own) for own in sorted({path, *support})]
    fields["code"] = id_of(str([fields["code"], *(own.rest_hash for own in files)]))
    fields["text"] = id_of(str(fields.get("text", (fields["code"], line))), given)
    fields["files"] = [own.path for own in files]
    return fields
