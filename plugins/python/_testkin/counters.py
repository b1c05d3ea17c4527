"""What instrumented code does while it is recorded: it counts, and notes values."""

from __future__ import annotations

import ast
from typing import Any

from .functions import Function
from .syntax import at, probe, probe_statement

OPERATORS: list[type[ast.cmpop]] = [
    *(ast.Lt, ast.LtE, ast.Eq, ast.NotEq, ast.Gt, ast.GtE),
    *(ast.In, ast.NotIn),
]


class Counters:
    """The numbers are ordinals of the function's probes, or keys of its mutants."""

    def __init__(self, function: Function) -> None:
        self.key = function.key

    def entry(self, place: Any, block: int, arguments: list[ast.expr]) -> ast.expr:
        return probe(place, "enter", self.key(block), *arguments)

    def body(self, entry: ast.expr, new: list[ast.stmt], plain: list[ast.stmt]) -> list[ast.stmt]:
        return [at(entry, ast.Expr(entry)), *new]

    def count(self, place: Any, ordinal: int) -> list[ast.stmt]:
        return [probe_statement(place, "count", self.key(ordinal))]

    def turn(self, place: Any) -> list[ast.stmt]:
        return []

    def value(self, node: ast.expr, ordinal: int) -> ast.expr:
        return probe(node, "value", self.key(ordinal), node)

    def result(self, node: ast.expr, ordinal: int | None, mutant: int | None) -> ast.expr:
        return node if ordinal is None else self.value(node, ordinal)

    def branch(self, node: ast.expr, ordinal: int | None, mutants: list[int]) -> ast.expr:
        return node if ordinal is None else probe(node, "branch", self.key(ordinal), node)

    def comparison(self, node: ast.Compare, ordinal: int | None, mutant: int | None) -> ast.expr:
        if ordinal is None:
            return node
        operator = OPERATORS.index(type(node.ops[0]))
        return probe(node, "compare", self.key(ordinal), operator, node.left, node.comparators[0])

    def choice(self, node: Any, mutant: int, variant: Any) -> Any:
        return node
