"""Instruments the expressions of one function.

The walk is the same for a recording and for mutants, so both number the probes and the mutants
alike. Only the code that is put in differs: see counters.py and switches.py.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from . import counters, operators
from .functions import Function
from .syntax import Source, changed

LARGEST_MUTATED_TABLE = 16
PLAIN_VALUES = (ast.Name, ast.Attribute, ast.Subscript)


class Expressions:
    def __init__(
        self,
        function: Function,
        source: Source,
        code: counters.Counters,
        instrument_lambda: Callable[[ast.Lambda], ast.expr],
    ) -> None:
        self.function = function
        self.source = source
        self.code = code
        self.instrument_lambda = instrument_lambda
        self.has_probes = True  # else all of it is one block
        self.has_mutants = True
        self.block = 0

    def add_block(self, line: int, origin: int | None) -> int:
        return self.function.add_probe(part="block", lines=[line], origin=origin)

    def add_value(self, node: Any, role: str) -> int | None:
        if not self.has_probes:
            return None
        return self.function.add_probe(part="value", lines=[node.lineno], role=role)

    def add_mutant(self, node: Any, change: str) -> int | None:
        return (
            self.function.add_mutant(self.block, node.lineno, change) if self.has_mutants else None
        )

    def with_variants(self, node: Any, variants: operators.Variants) -> Any:
        for change, variant in variants if self.has_mutants else ():
            mutant = self.function.add_mutant(self.block, node.lineno, change)
            node = self.code.choice(node, mutant, variant)
        return node

    def noted(self, node: ast.expr, role: str) -> ast.expr:
        ordinal = self.add_value(node, role)
        new = self.expression(node)
        return new if ordinal is None else self.code.value(new, ordinal)

    def parts(self, node: Any) -> Any:
        """A copy with all its expressions instrumented."""
        fields: dict[str, Any] = {}
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, list):
                fields[field] = [self.part(own) for own in value]
            elif field != "annotation":
                fields[field] = self.part(value)
        return changed(node, **fields)

    def part(self, node: Any) -> Any:
        if isinstance(node, ast.expr):
            return self.expression(node)
        if isinstance(node, ast.comprehension):
            sequence = self.noted(node.iter, "the sequence of a loop")
            return changed(node, iter=sequence, ifs=[self.condition(own)[0] for own in node.ifs])
        return self.parts(node) if isinstance(node, (ast.keyword, ast.withitem)) else node

    def expression(self, node: ast.expr) -> ast.expr:
        operator = operators.OPERATORS.get(type(node))
        new = self.unmutated(node)
        if operator:
            new = self.with_variants(new, operator(node, self.source))
        return new

    def unmutated(self, node: ast.expr) -> ast.expr:
        """Only its parts have mutants."""
        if isinstance(node, (ast.Name, ast.Constant)) or is_table(node):
            return node
        if isinstance(node, ast.Lambda):
            return self.instrument_lambda(node)
        if isinstance(node, ast.Compare):
            return self.comparison(node)
        if isinstance(node, ast.IfExp):
            test = self.condition(node.test)[0]
            arms = self.expression(node.body), self.expression(node.orelse)
            return changed(node, test=test, body=arms[0], orelse=arms[1])
        if isinstance(node, ast.BoolOp):
            first = [self.noted(own, "a clause") for own in node.values[:-1]]
            return changed(node, values=[*first, self.expression(node.values[-1])])
        if type(node).__name__ in ("JoinedStr", "TemplateStr"):
            text: Any = node
            return changed(node, values=[self.unmutated(own) for own in text.values])
        new: ast.expr = self.parts(node)
        return new

    def comparison(self, node: ast.Compare) -> ast.expr:
        operator, right = node.ops[0], node.comparators[0]
        new: ast.Compare = self.parts(node)
        if len(node.ops) > 1:
            shifted: ast.expr = self.with_variants(new, shifts_of(node))
            return shifted
        mutant = ordinal = None
        if type(operator) in operators.OTHER:
            mutant = self.add_mutant(node, operators.swap_of(operator))
        elif type(operator) in (ast.Is, ast.IsNot) and getattr(right, "value", 0) is None:
            mutant = self.add_mutant(node, f"{self.source.quote(node)} only asks for truth")
        if type(operator) in counters.OPERATORS and self.has_probes:
            ordinal = self.function.add_probe(part="comparison", lines=[node.lineno])
        return self.code.comparison(new, ordinal, mutant)

    def condition(self, node: ast.expr) -> tuple[ast.expr, tuple[int, int] | None]:
        """Also returns the blocks for true and for false, if it has only one clause."""
        if isinstance(node, ast.BoolOp):
            return changed(node, values=[self.condition(own)[0] for own in node.values]), None
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            operand, arms = self.condition(node.operand)
            return changed(node, operand=operand), arms and (arms[1], arms[0])
        if isinstance(node, ast.Constant):
            return node, None
        changes = ["is never true", "is always true"]
        changes += ["is true unless it is None"] * isinstance(node, PLAIN_VALUES)
        keys = [self.add_mutant(node, f"{self.source.quote(node)} {own}") for own in changes]
        new = self.unmutated(node)
        if isinstance(node, ast.Call):
            new = self.with_variants(new, operators.of_arguments(node, self.source))
        arms = None
        if self.has_probes:
            arms = self.add_block(node.lineno, self.block), self.add_block(node.lineno, self.block)
        return self.code.branch(new, arms and arms[0], [own for own in keys if own]), arms


def shifts_of(node: ast.Compare) -> operators.Variants:
    for index, operator in enumerate(node.ops):
        if type(operator) in operators.OTHER:
            others: list[Any] = list(node.ops)
            others[index] = operators.OTHER[type(operator)]()
            yield operators.swap_of(operator), changed(node, ops=others)


def is_table(node: ast.expr) -> bool:
    items = node.values if isinstance(node, ast.Dict) else getattr(node, "elts", [])
    return len(items) > LARGEST_MUTATED_TABLE and all(
        isinstance(own, ast.Constant) for own in items
    )
