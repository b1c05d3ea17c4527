"""Finds the work that a function does once and keeps, since later tests rely on it unseen."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from .functions import DEFINITIONS, Definition
from .syntax import last_name

Cached = TypeVar("Cached")

# As TkSharing has them.
LOOKUP, RESULT, LASTING, FIXTURE = range(4)
COUNTED_DECORATORS = {"cache", "lru_cache"}
KEEPING_DECORATOR = re.compile("cache|memo|lazy|once|singleton|reify", re.IGNORECASE)
STORING_METHODS = {"setdefault", "add", "append", "update", "extend", "set", "put"}

watched: list[list[Any]] = []


class Filling(NamedTuple):
    """The statements that run where a cache lacks what is asked for."""

    first: ast.stmt | None  # None for the function's entry
    last: ast.stmt
    is_global: bool


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """Not into inner functions."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.Lambda, ast.ClassDef)):
            waiting.extend(ast.iter_child_nodes(node))


def path_of(node: ast.AST) -> str | None:
    """Such as "self.table" for `self.table[key]`, and "self.a" for `getattr(self, "a")`."""
    if isinstance(node, ast.Subscript):
        return path_of(node.value)
    if isinstance(node, ast.Attribute):
        owner = path_of(node.value)
        return owner and (owner + ".*" if node.attr == "__dict__" else f"{owner}.{node.attr}")
    if isinstance(node, ast.Call) and last_name(node).endswith("attr") and len(node.args) > 1:
        owner, name = path_of(node.args[0]), node.args[1]
        return owner and f"{owner}.{name.value if isinstance(name, ast.Constant) else '*'}"
    if isinstance(node, ast.Call) and last_name(node) in ("type", "globals", "vars"):
        return last_name(node)
    return node.id if isinstance(node, ast.Name) else None


class Finder:
    """A cache is a place outside the function that it looks at, and then may fill."""

    def __init__(self, function: Definition) -> None:
        nodes = [node for own in function.body for node in walk(own)]
        self.outer = {
            name
            for node in nodes
            if isinstance(node, (ast.Global, ast.Nonlocal))
            for name in node.names
        }
        self.fresh = (
            {function.args.args[0].arg}
            if function.name == "__init__" and function.args.args
            else set()
        )
        for node in nodes:
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                self.note_local(node.targets[0].id, node.value)
            elif (
                isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.value
            ):
                self.note_local(node.target.id, node.value)

    def note_local(self, name: str, value: ast.expr) -> None:
        is_new = isinstance(value, (ast.List, ast.Dict, ast.Set, ast.ListComp, ast.DictComp)) or (
            isinstance(value, ast.Call) and last_name(value) in ("list", "dict", "set")
        )
        if is_new and name not in self.outer:
            self.fresh.add(name)

    def stores(self, statement: ast.stmt) -> set[str]:
        found = set()
        for node in walk(statement):
            if isinstance(node, ast.Call) and last_name(node) in STORING_METHODS:
                found.add(path_of(getattr(node.func, "value", node)))
            elif (
                isinstance(node, ast.Call)
                and last_name(node) == "setattr"
                or isinstance(getattr(node, "ctx", None), ast.Store)
                and (not isinstance(node, ast.Name) or node.id in self.outer)
            ):
                found.add(path_of(node))
        return {own for own in found if own and own.split(".")[0] not in self.fresh}

    def find(self, body: list[ast.stmt], seen: set[str]) -> Iterator[Filling]:
        """`seen` holds the places that have been read on the way here."""
        seen = set(seen)
        after_exit = None  # the first statement that a hit skips
        for index, statement in enumerate(body):
            if after_exit is not None and (stored := self.stores(statement) & seen):
                yield from self.filling(body[after_exit : index + 1], stored)
                after_exit = index + 1
                continue
            head, arms = parts_of(statement)
            seen |= {
                path_of(node) or ""
                for own in head
                for node in walk(own)
                if not isinstance(getattr(node, "ctx", None), ast.Store)
            }
            yield from self.find_in_arms(statement, arms, seen)
            if after_exit is None and any(isinstance(own, ast.Return) for own in walk(statement)):
                after_exit = index + 1

    def find_in_arms(
        self, statement: ast.stmt, arms: list[list[ast.stmt]], seen: set[str]
    ) -> Iterator[Filling]:
        for arm in arms:
            is_guarded = isinstance(statement, ast.If) or (
                isinstance(statement, ast.Try) and arm is not statement.body
            )
            ends = [
                index for index, own in enumerate(arm) if is_guarded and self.stores(own) & seen
            ]
            if ends:
                yield from self.filling(arm[: ends[-1] + 1], self.stores(arm[ends[-1]]) & seen)
            else:
                yield from self.find(arm, seen)

    def filling(self, statements: list[ast.stmt], stored: set[str]) -> Iterator[Filling]:
        """Without a call, all the work is in this function, which each user runs."""
        if any(isinstance(node, ast.Call) for own in statements for node in walk(own)):
            yield Filling(statements[0], statements[-1], stored <= self.outer)


def parts_of(statement: ast.stmt) -> tuple[list[ast.AST], list[list[ast.stmt]]]:
    """What a statement reads before it chooses, and the lists of statements in it."""
    if isinstance(statement, (*DEFINITIONS, ast.ClassDef)):
        return [], []
    if not hasattr(statement, "body"):
        return [statement], []
    arms = [getattr(statement, field, []) for field in ("body", "orelse", "finalbody")]
    arms += [handler.body for handler in getattr(statement, "handlers", [])]
    if isinstance(statement, ast.Try):
        return list(statement.body), arms
    return [statement.test] if isinstance(statement, (ast.If, ast.While)) else [], arms


def find_fillings(function: Definition) -> list[Filling]:
    if not any(isinstance(node, (ast.If, ast.Try)) for own in function.body for node in walk(own)):
        return []
    return list(Finder(function).find(function.body, set()))


def keeping_decorator(function: Definition) -> ast.expr | None:
    named = [own for own in function.decorator_list if KEEPING_DECORATOR.search(last_name(own))]
    return named[0] if named else None


def watch(owner: int) -> Callable[[Cached], Cached]:
    """A decorator for the caches of functools, whose hits run no code but are counted."""

    def add(cached: Cached) -> Cached:
        watched.append([owner, getattr(cached, "cache_info", object), None])
        return cached

    return add


def take_users() -> list[int]:
    """The owners of the caches that have been asked since the last call."""
    owners = []
    for row in watched:
        earlier, row[2] = row[2], row[1]()
        if row[2] != earlier:
            owners.append(row[0])
    return owners
