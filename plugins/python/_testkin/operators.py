"""The mutation operators that replace one expression or statement by another.

Those of conditions, comparisons and results are in switches.py, as they know when they make no
difference.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from typing import Any

from .syntax import Source, at, changed, constant, negation

Variants = Iterator[tuple[str, Any]]

SIGNS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
OTHER: dict[type[ast.AST], type[ast.AST]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.FloorDiv,
    ast.Div: ast.FloorDiv,
    ast.FloorDiv: ast.Div,
    ast.Mod: ast.FloorDiv,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.BitXor: ast.BitOr,
    ast.LShift: ast.RShift,
    ast.RShift: ast.LShift,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}


def swap_of(operator: ast.AST) -> str:
    return f"`{SIGNS[type(operator)]}` becomes `{SIGNS[OTHER[type(operator)]]}`"


def of_constant(node: ast.Constant, source: Source) -> Variants:
    value = node.value
    if isinstance(value, bool):
        yield f"`{value}` becomes `{not value}`", constant(node, not value)
    elif isinstance(value, (int, float)):
        yield f"{source.quote(node)} becomes 1 more", constant(node, value + 1)
    elif isinstance(value, (str, bytes)) and value:
        yield f"{source.quote(node)} loses its first character", constant(node, value[1:])
    elif isinstance(value, (str, bytes)):
        other = "x" if isinstance(value, str) else b"x"
        yield f"{source.quote(node)} becomes `{other!r}`", constant(node, other)


def of_arithmetic(node: ast.BinOp, source: Source) -> Variants:
    """Most sums in Python are of text or lists, which no other operator takes."""
    if isinstance(node.op, ast.Add):
        for kept, lost in (node.left, node.right), (node.right, node.left):
            yield f"{source.quote(lost)} is left out of a sum", kept
    elif type(node.op) in OTHER:
        yield swap_of(node.op), changed(node, op=OTHER[type(node.op)]())


def of_sign(node: ast.UnaryOp, source: Source) -> Variants:
    yield f"{source.quote(node)} becomes {source.quote(node.operand)}", node.operand


def of_clauses(node: ast.BoolOp, source: Source) -> Variants:
    for lost in node.values:
        rest = [own for own in node.values if own is not lost]
        variant = changed(node, values=rest) if len(rest) > 1 else rest[0]
        yield f"the clause {source.quote(lost)} is left out", variant


def of_comparison(node: ast.Compare, source: Source) -> Variants:
    yield f"{source.quote(node)} is negated", negation(node)


def of_call(node: ast.Call, source: Source) -> Variants:
    first = node.args[0] if node.args else None
    if isinstance(node.func, ast.Attribute) and not is_own_object(node.func.value):
        yield f"{source.quote(node)} becomes its receiver", node.func.value
    if first and not isinstance(first, ast.Starred):
        yield f"{source.quote(node)} becomes its first argument", first
    yield from of_arguments(node, source)


def is_own_object(node: ast.expr) -> bool:
    node = node.func if isinstance(node, ast.Call) else node
    return isinstance(node, ast.Name) and node.id in ("self", "cls", "super")


def of_arguments(node: ast.Call, source: Source) -> Variants:
    for lost in node.keywords:
        rest = [own for own in node.keywords if own is not lost]
        yield f"the argument {source.quote(lost)} is left out", changed(node, keywords=rest)
    if len(node.args) > 1:
        variant = changed(node, args=node.args[:-1])
        yield f"the argument {source.quote(node.args[-1])} is left out", variant


def of_slice(node: ast.Subscript, source: Source) -> Variants:
    if isinstance(node.slice, ast.Slice) and isinstance(node.ctx, ast.Load):
        yield f"{source.quote(node)} becomes {source.quote(node.value)}", node.value


def left_out(node: ast.stmt, source: Source) -> Variants:
    yield f"{source.quote(node)} is left out", at(node, ast.Pass())


def of_expression_statement(node: ast.Expr, source: Source) -> Variants:
    if isinstance(node.value, (ast.Call, ast.Await, ast.Yield, ast.YieldFrom)):
        yield from left_out(node, source)


def of_update(node: ast.AugAssign, source: Source) -> Variants:
    yield from left_out(node, source)
    target = changed(node.target, ctx=ast.Store())
    yield f"{source.quote(node)} only assigns", at(node, ast.Assign([target], node.value))


def of_jump(node: ast.stmt, source: Source) -> Variants:
    other = ast.Continue() if isinstance(node, ast.Break) else ast.Break()
    yield f"{source.quote(node)} becomes `{type(other).__name__.lower()}`", at(node, other)


def of_return(node: ast.Return, source: Source) -> Variants:
    if node.value is None:
        yield from left_out(node, source)


OPERATORS: dict[type[ast.AST], Callable[[Any, Source], Variants]] = {
    ast.Constant: of_constant,
    ast.BinOp: of_arithmetic,
    ast.UnaryOp: of_sign,
    ast.BoolOp: of_clauses,
    ast.Compare: of_comparison,
    ast.Call: of_call,
    ast.Subscript: of_slice,
    ast.Expr: of_expression_statement,
    ast.Assign: left_out,
    ast.AnnAssign: left_out,
    ast.AugAssign: of_update,
    ast.Delete: left_out,
    ast.Raise: left_out,
    ast.Break: of_jump,
    ast.Continue: of_jump,
    ast.Return: of_return,
}
