"""What instrumented code does on mutants: it counts steps, and asks each mutant's switch."""

from __future__ import annotations

import ast
from typing import Any

from .counters import OPERATORS, Counters
from .functions import DEFINITIONS, Function
from .syntax import ARMS, at, changed, negation, probe, probe_statement, start_of

# These have switches of their own, or may not be said twice.
NOT_COPIED = (*DEFINITIONS, ast.ClassDef, ast.Lambda, ast.Global, ast.Nonlocal)


class Switches(Counters):
    def __init__(self, function: Function) -> None:
        self.id = function.id

    def entry(self, place: Any, block: int, arguments: list[ast.expr]) -> ast.expr:
        return probe(place, "step", self.id)

    def body(self, entry: ast.expr, new: list[ast.stmt], plain: list[ast.stmt]) -> list[ast.stmt]:
        """Only the mutant's own function has to pay for switches."""
        if not plain or any(
            isinstance(node, NOT_COPIED) for own in plain for node in ast.walk(own)
        ):
            return super().body(entry, new, plain)
        return [at(entry, ast.If(probe(entry, "visit", self.id), new, self.with_steps(plain)))]

    def with_steps(self, body: list[Any]) -> list[Any]:
        copies = []
        for node in body:
            parts = {own: self.with_steps(getattr(node, own)) for own in ARMS if hasattr(node, own)}
            if isinstance(node, (ast.While, ast.For, ast.AsyncFor)):
                parts["body"][:0] = self.turn(node)
            copies.append(changed(node, **parts))
        return copies

    def count(self, place: Any, ordinal: int) -> list[ast.stmt]:
        return []

    def turn(self, place: Any) -> list[ast.stmt]:
        return [probe_statement(place, "step", self.id)]

    def value(self, node: ast.expr, ordinal: int) -> ast.expr:
        return node

    def result(self, node: ast.expr, ordinal: int | None, mutant: int | None) -> ast.expr:
        return probe(node, "blank", mutant, node) if mutant else node

    def branch(self, node: ast.expr, ordinal: int | None, mutants: list[int]) -> ast.expr:
        return (
            probe(node, "force", mutants[0], node, *[True][: len(mutants) - 2]) if mutants else node
        )

    def comparison(self, node: ast.Compare, ordinal: int | None, mutant: int | None) -> ast.expr:
        operator = type(node.ops[0])
        if not mutant:
            return node
        if operator in OPERATORS:
            number = OPERATORS.index(operator)
            return probe(node, "shift", mutant, number, node.left, node.comparators[0])
        answer = probe(node, "is_none", mutant, node.left)
        return answer if operator is ast.Is else negation(answer)

    def choice(self, node: Any, mutant: int, variant: Any) -> Any:
        switch = probe(start_of(node), "is_on", mutant)
        if isinstance(node, ast.expr):
            return at(node, ast.IfExp(switch, variant, node))
        return at(node, ast.If(switch, [variant], [node]))
