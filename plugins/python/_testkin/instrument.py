"""Instruments a source file, function by function."""

from __future__ import annotations

import ast
from collections import Counter
from typing import Any

from . import caches
from .counters import Counters
from .expressions import Expressions
from .functions import Definition, Function, has_docstring
from .statements import Statements, first_place
from .switches import Switches
from .syntax import WATCH, Source, after, at, changed, last_name, probe, probe_statement, start_of

# These compile a function's bytecode or source for another machine, and would not know a probe.
COMPILERS = {"jit", "njit", "vectorize", "guvectorize", "cfunc", "stencil", "kernel", "script"}
FIRST_LINE = ast.Pass(lineno=1, col_offset=0, end_lineno=1, end_col_offset=0)


class Instrumenter:
    def __init__(self, file: str, text: str, has_switches: bool) -> None:
        self.file = file
        self.source = Source(text)
        self.has_switches = has_switches
        self.functions: list[Function] = []
        self.unseen: list[Function] = []
        self.uses: Counter[str] = Counter()

    def start(self, symbol: str, node: ast.AST, line: int) -> Statements:
        self.uses[symbol] += 1
        count = self.uses[symbol]
        function = Function(self.file, symbol if count == 1 else f"{symbol}#{count}", node)
        self.functions.append(function)
        prefix = "" if isinstance(node, ast.Module) else symbol + "."
        code = Switches(function) if self.has_switches else Counters(function)
        own = Expressions(function, self.source, code, lambda inner: self.lambda_(prefix, inner))
        own.add_block(line, None)
        statements: Statements = Statements(
            own, lambda inner: self.definition(prefix, inner, statements), set()
        )
        return statements

    def entry(self, own: Expressions, place: Any, arguments: ast.arguments) -> ast.expr:
        values: list[ast.expr] = []
        for name in parameters_of(arguments):
            own.add_value(place, f"`{name}`")
            values.append(at(place, ast.Name(name, ast.Load())))
        return own.code.entry(place, 0, values)

    def lambda_(self, prefix: str, node: ast.Lambda) -> ast.expr:
        own = self.start(prefix + "<lambda>", node, node.body.lineno).own
        entry = self.entry(own, start_of(node.body), node.args)
        return changed(node, body=after(entry, own.noted(node.body, "the result")))

    def definition(
        self, prefix: str, node: Definition | ast.ClassDef, outer: Statements
    ) -> ast.stmt:
        """What its head holds belongs to the outer function, and so does the body of a class."""
        had_mutants, outer.own.has_mutants = outer.own.has_mutants, False
        if isinstance(node, ast.ClassDef):
            new: Any = self.class_(prefix, node, outer)
        else:
            defaults = [outer.own.part(own) for own in node.args.defaults]
            named = [outer.own.part(own) for own in node.args.kw_defaults]
            new = self.function(prefix, node, outer.has_marks)
            new.args = changed(node.args, defaults=defaults, kw_defaults=named)
        lambdas = {id(own): outer.own.part(own) for own in node.decorator_list}
        new.decorator_list = [lambdas.get(id(own), own) for own in new.decorator_list]
        outer.own.has_mutants = had_mutants
        outer.arrivals = None
        result: ast.stmt = new
        return result

    def class_(self, prefix: str, node: ast.ClassDef, outer: Statements) -> ast.ClassDef:
        state = outer.instrument_definition, outer.own.instrument_lambda, outer.own.block
        inner_prefix = f"{prefix}{node.name}."
        outer.instrument_definition = lambda inner: self.definition(inner_prefix, inner, outer)
        outer.own.instrument_lambda = lambda inner: self.lambda_(inner_prefix, inner)
        outer.arrivals = None
        body = outer.body(node.body)
        outer.instrument_definition, outer.own.instrument_lambda, outer.own.block = state
        return changed(node, body=body)

    def function(self, prefix: str, node: Definition, is_inner: bool) -> Any:
        skipped = has_docstring(node.body)
        place = first_place(node.body[min(skipped, len(node.body) - 1)])
        statements = self.start(prefix + node.name, node, place.lineno)
        own = statements.own
        if COMPILERS & set(map(last_name, node.decorator_list)):
            own.function.probes[0]["lines"] = list(range(place.lineno, (node.end_lineno or 0) + 1))
            self.unseen.append(own.function)
            return changed(node)
        statements.variables |= set(parameters_of(node.args))
        entry = self.entry(own, place, node.args)
        decorators = self.prepare_caches(node, statements, is_inner)
        opening = [
            probe_statement(place, "begin", own.function.id, statements.sharing)
        ] * statements.is_filling
        body = own.code.body(entry, statements.body(node.body[skipped:]), node.body[skipped:])
        return changed(
            node, body=[*node.body[:skipped], *opening, *body], decorator_list=decorators
        )

    def prepare_caches(
        self, node: Definition, statements: Statements, is_inner: bool
    ) -> list[ast.expr]:
        """Returns the function's decorators."""
        decorators = list(node.decorator_list)
        keeper = caches.keeping_decorator(node)
        body = node.body[has_docstring(node.body) :]
        fillings = caches.find_fillings(node)
        if keeper and body:
            fillings = [caches.Filling(None, body[-1], False)]
            statements.is_filling = not self.has_switches
            is_counted = last_name(keeper) in caches.COUNTED_DECORATORS and not is_inner
            statements.sharing = caches.RESULT if is_counted else caches.LASTING
            if is_counted and not self.has_switches:
                watcher = probe(
                    start_of(keeper), "__call__", statements.own.function.id, owner=WATCH
                )
                decorators.insert(decorators.index(keeper), watcher)
        elif len(fillings) == 1 and fillings[0].is_global and not parameters_of(node.args):
            # Its one result is computed once. That the first caller does so tells nothing of it.
            statements.sharing = caches.RESULT
            statements.own.has_probes = False
        statements.fillings = [] if self.has_switches else fillings
        return decorators

    def module(self, node: ast.Module, is_script: bool) -> ast.Module:
        skipped = int(has_docstring(node.body))
        while (
            skipped < len(node.body) and getattr(node.body[skipped], "module", "") == "__future__"
        ):
            skipped += 1
        rest = node.body[skipped:]
        place = first_place((rest or node.body[-1:] or [FIRST_LINE])[0])
        statements = self.start("<main>" if is_script else "<module>", node, place.lineno)
        statements.own.has_mutants = statements.has_marks = is_script
        entry = at(place, ast.Expr(statements.own.code.entry(place, 0, [])))
        return changed(node, body=[*node.body[:skipped], entry, *statements.body(rest)])


def parameters_of(arguments: ast.arguments) -> list[str]:
    positional = [*arguments.posonlyargs, *arguments.args, arguments.vararg]
    return [own.arg for own in (*positional, *arguments.kwonlyargs, arguments.kwarg) if own]
