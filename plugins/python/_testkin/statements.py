"""Instruments the statements of one function.

A block starts at the function's entry, at each side of a condition, and after each statement that
holds others. A statement that may raise is followed by a mark, which is a probe that only counts.
Where a probe has counted more than those after it, an exception has left that statement.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from . import caches, operators
from .expressions import Expressions
from .functions import DEFINITIONS
from .syntax import at, changed, probe, probe_statement, start_of

JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
WITHOUT_CODE = ("Global", "Nonlocal", "Pass", "TypeAlias")


class Statements:
    def __init__(
        self,
        expressions: Expressions,
        instrument_definition: Callable[[Any], ast.stmt],
        variables: set[str],
    ) -> None:
        self.own = expressions
        self.probes = expressions.function.probes
        self.instrument_definition = instrument_definition
        self.variables = variables  # that may have a value by now
        self.arrivals: int | None = 0  # the probe that counts who comes to this statement
        self.has_marks = True
        self.fillings: list[caches.Filling] = []
        self.sharing = caches.LOOKUP
        self.is_filling = False

    def start_block(self, place: Any, origin: int, block: int | None = None) -> list[ast.stmt]:
        """Returns its probe, unless a condition has one for it."""
        if not self.own.has_probes:
            return []
        self.arrivals = self.own.block = (
            self.own.add_block(place.lineno, origin) if block is None else block
        )
        return self.own.code.count(place, self.own.block) if block is None else []

    def arm(self, body: list[ast.stmt], origin: int, block: int | None = None) -> list[ast.stmt]:
        return (
            self.start_block(first_place(body[0]), origin, block) + self.body(body) if body else []
        )

    def body(self, body: list[ast.stmt]) -> list[ast.stmt]:
        new: list[ast.stmt] = []
        owner = self.own.function.id
        origin = None
        for node in body:
            if origin is not None:
                new += self.start_block(first_place(node), origin)
            origin = self.own.block if holds_statements(node) else None
            if any(node is own.first for own in self.fillings):
                new.append(probe_statement(first_place(node), "begin", owner, self.sharing))
                self.is_filling = True
            self.note_lines(node)
            new += self.statement(node)
            if any(node is own.last for own in self.fillings):
                new.append(probe_statement(first_place(node), "end", owner))
                self.is_filling = False
        return new

    def note_lines(self, node: ast.stmt) -> None:
        if not isinstance(node, (*DEFINITIONS, ast.ClassDef)):
            last = node.lineno if holds_statements(node) else node.end_lineno or node.lineno
            lines = self.probes[self.own.block]["lines"]
            lines += range(max(node.lineno, lines[-1] + 1), last + 1)

    def leads_to(self, node: Any, probes: list[int]) -> None:
        if self.arrivals is not None and self.own.has_probes and self.has_marks:
            self.probes[self.arrivals].update(then=probes, block=self.own.block, line=node.lineno)
        self.arrivals = None

    def statement(self, node: ast.stmt) -> list[ast.stmt]:
        if type(node).__name__ in WITHOUT_CODE or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        ):
            return [node]
        if isinstance(node, (*DEFINITIONS, ast.ClassDef)):
            return [self.instrument_definition(node)]
        if holds_statements(node):
            return [self.compound(node)]
        if isinstance(node, ast.Return):
            return self.result(node)
        new = [self.simple(node)]
        if isinstance(node, JUMPS) or not (
            self.own.has_probes and self.has_marks and may_raise(node)
        ):
            return new
        mark = self.own.function.add_probe(part="mark")
        self.leads_to(node, [mark])
        self.arrivals = mark
        return new + self.own.code.count(node, mark)

    def simple(self, node: ast.stmt) -> ast.stmt:
        if isinstance(node, ast.Assert):
            return changed(node, test=self.own.condition(node.test)[0])
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            call = self.own.unmutated(node.value)
            variants = operators.of_arguments(node.value, self.own.source)
            new: ast.stmt = changed(node, value=self.own.with_variants(call, variants))
        else:
            new = self.own.parts(node)
        operator = operators.OPERATORS.get(type(node))
        if operator and not self.is_first_binding(node):
            new = self.own.with_variants(new, operator(node, self.own.source))
        return new

    def is_first_binding(self, node: ast.stmt) -> bool:
        """Without it the variable's first use would fail, which tells no tests apart."""
        if not isinstance(node, (ast.Assign, ast.AnnAssign)):
            return False
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = {
            own.id
            for target in targets
            for own in ast.walk(target)
            if isinstance(own, ast.Name) and isinstance(own.ctx, ast.Store)
        }
        is_first = not names <= self.variables or node.value is None
        self.variables |= names
        return is_first

    def result(self, node: ast.Return) -> list[ast.stmt]:
        owner = self.own.function.id
        if node.value is None:
            return [probe_statement(node, "end", owner)] * self.is_filling + [self.simple(node)]
        ordinal = self.own.add_value(node, "the result")
        mutant = None
        if not isinstance(node.value, ast.Constant):
            mutant = self.own.add_mutant(node, "the result becomes `None`")
        if ordinal is not None:
            self.leads_to(node, [ordinal])
        value = self.own.code.result(self.own.expression(node.value), ordinal, mutant)
        return [
            changed(node, value=probe(value, "end", owner, value) if self.is_filling else value)
        ]

    def compound(self, node: Any) -> ast.stmt:
        origin = self.own.block
        if isinstance(node, (ast.If, ast.While)):
            new = self.choice(node, origin)
        elif isinstance(node, (ast.For, ast.AsyncFor)):
            sequence = self.own.noted(node.iter, "the sequence of a loop")
            self.variables |= {own.id for own in ast.walk(node.target) if isinstance(own, ast.Name)}
            body = self.own.code.turn(node) + self.start_block(node, origin) + self.body(node.body)
            orelse = self.start_block(node, origin) + self.body(node.orelse)
            new = changed(node, iter=sequence, body=body, orelse=orelse)
        elif isinstance(node, (ast.With, ast.AsyncWith)):
            items = [self.own.part(own) for own in node.items]
            new = changed(node, items=items, body=self.arm(node.body, origin))
        elif hasattr(node, "handlers"):
            new = self.attempt(node, origin)
        else:
            subject = self.own.noted(node.subject, "the subject of a match")
            new = changed(
                node, subject=subject, cases=[self.case(own, origin) for own in node.cases]
            )
        self.own.block = origin
        return new

    def choice(self, node: ast.If | ast.While, origin: int) -> ast.stmt:
        test, arms = self.own.condition(node.test)
        if arms and isinstance(node, ast.If):
            self.leads_to(node, list(arms))
        turn = self.own.code.turn(node) if isinstance(node, ast.While) else []
        body = turn + self.arm(node.body, origin, arms and arms[0])
        return changed(
            node, test=test, body=body, orelse=self.arm(node.orelse, origin, arms and arms[1])
        )

    def attempt(self, node: Any, origin: int) -> ast.stmt:
        body = self.body(node.body)
        handlers = [self.handler(own, origin) for own in node.handlers]
        orelse, finalbody = self.arm(node.orelse, origin), self.arm(node.finalbody, origin)
        new: ast.stmt = changed(
            node, body=body, handlers=handlers, orelse=orelse, finalbody=finalbody
        )
        return new

    def handler(self, node: ast.ExceptHandler, origin: int) -> ast.ExceptHandler:
        first = self.start_block(first_place(node.body[0]), origin)
        block, self.own.block = self.own.block, origin
        kinds = (
            node.type.elts if isinstance(node.type, ast.Tuple) else [node.type] if node.type else []
        )
        caught = node.type
        for lost in kinds:
            rest = at(lost, ast.Tuple([own for own in kinds if own is not lost], ast.Load()))
            change = f"{self.own.source.quote(lost)} is no longer caught"
            caught = self.own.with_variants(caught, iter([(change, rest)]))
        self.own.block = block
        return changed(node, type=caught, body=first + self.body(node.body))

    def case(self, node: Any, origin: int) -> Any:
        self.own.block = origin
        guard = node.guard and self.own.condition(node.guard)[0]
        return changed(node, guard=guard, body=self.arm(node.body, origin))


def holds_statements(node: ast.stmt) -> bool:
    return not isinstance(node, (*DEFINITIONS, ast.ClassDef)) and (
        hasattr(node, "body") or hasattr(node, "cases")
    )


def first_place(node: ast.stmt) -> ast.Pass:
    decorators = getattr(node, "decorator_list", None)
    return start_of(decorators[0] if decorators else node)


def may_raise(node: ast.stmt) -> bool:
    if not isinstance(node, ast.Assign):
        return True
    plain = (ast.Name, ast.Constant)
    return not all(isinstance(own, plain) for own in (*node.targets, node.value))
