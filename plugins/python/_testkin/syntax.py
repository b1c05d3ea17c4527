"""Builds the nodes that instrumented code is made of. The original tree is never changed."""

from __future__ import annotations

import ast
from typing import Any, TypeVar

Node = TypeVar("Node", bound=ast.AST)

# Constants that the loader replaces in the compiled code. So no name is added to any namespace.
PROBES = b"\0testkin probes"
WATCH = b"\0testkin watch"
ARMS = "body", "handlers", "orelse", "finalbody", "cases"  # the fields that hold statements
LONGEST_QUOTE = 40


def changed(node: Node, **fields: Any) -> Node:
    copy = ast.AST.__new__(type(node))
    copy.__dict__.update(node.__dict__, **fields)
    return copy


def at(place: Any, node: Node) -> Node:
    """Gives a new node the place of an old one."""
    node.__dict__.update(
        lineno=place.lineno,
        col_offset=place.col_offset,
        end_lineno=place.end_lineno,
        end_col_offset=place.end_col_offset,
    )
    return node


def start_of(place: Any) -> ast.Pass:
    """A place that takes no room, and so lies on one line."""
    line, column = place.lineno, place.col_offset
    return ast.Pass(lineno=line, col_offset=column, end_lineno=line, end_col_offset=column)


def constant(place: Any, value: Any) -> ast.expr:
    return at(place, ast.Constant(value))


def probe(place: Any, name: str, *arguments: ast.expr | int, owner: bytes = PROBES) -> ast.expr:
    """A call that stands where `place` does, so that a traceback shows the same."""
    start = start_of(place)
    method = at(start, ast.Attribute(constant(start, owner), name, ast.Load()))
    values = [constant(start, own) if isinstance(own, int) else own for own in arguments]
    return at(place, ast.Call(method, values, []))


def probe_statement(place: Any, name: str, *arguments: ast.expr | int) -> ast.stmt:
    start = start_of(place)
    return at(start, ast.Expr(probe(start, name, *arguments)))


def negation(node: ast.expr) -> ast.expr:
    return at(node, ast.UnaryOp(ast.Not(), node))


def after(first: ast.expr, value: ast.expr) -> ast.expr:
    """`first` gives None."""
    return at(value, ast.BoolOp(ast.Or(), [first, value]))


def last_name(node: ast.expr) -> str:
    """Of `cache`, `functools.cache` or `functools.lru_cache(8)`."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


class Source:
    def __init__(self, text: str) -> None:
        self.lines = text.encode("utf-8", "replace").split(b"\n")

    def text_of(self, node: Any) -> str:
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        return b" ".join(line.strip() for line in lines).decode("utf-8", "replace")

    def quote(self, node: Any) -> str:
        text = self.text_of(node)
        return f"`{text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + '...'}`"
