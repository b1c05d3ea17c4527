"""The description of one function for testkin: its identity, its probes and its mutants."""

from __future__ import annotations

import ast
from hashlib import blake2b
from typing import Any, Union

ORDINAL_BITS, ID_BITS = 18, 44
FIRST_MUTANT = 1 << (ORDINAL_BITS - 1)
FIRST_ID = 16  # the lower numbers are owners of their own

Definition = Union[ast.FunctionDef, ast.AsyncFunctionDef]
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def id_of(*texts: str) -> int:
    digest = blake2b("\0".join(texts).encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return max(int.from_bytes(digest, "little") >> (64 - ID_BITS), FIRST_ID)


def has_docstring(body: list[ast.stmt]) -> bool:
    first = body[0] if body else None
    return (
        isinstance(first, ast.Expr)
        and isinstance(first.value, ast.Constant)
        and isinstance(first.value.value, str)
    )


def add_shape(node: ast.AST, words: list[str], is_inner: bool = False) -> None:
    """What the code says, without layout and inner functions, and alike in each Python."""
    words.append(type(node).__name__)
    if isinstance(node, ast.Constant):
        words.append(hex(node.value) if type(node.value) is int else repr(node.value))
        return
    for field in node._fields:
        value: Any = getattr(node, field, None)
        if field == "body" and isinstance(node, (*DEFINITIONS, ast.ClassDef, ast.Module)):
            value = (
                None
                if is_inner and isinstance(node, DEFINITIONS)
                else value[has_docstring(value) :]
            )
        if not value or field == "ctx":
            continue
        words.append(field)
        for part in value if isinstance(value, list) else [value]:
            if isinstance(part, ast.AST):
                add_shape(part, words, True)
            else:
                words.append(str(part))
    words.append(")")


class Function:
    """A module's own code and a lambda count as functions too."""

    def __init__(self, file: str, symbol: str, node: ast.AST) -> None:
        words = [file, symbol]
        add_shape(node, words)
        self.id = id_of(*words)
        self.symbol = symbol
        self.probes: list[dict[str, Any]] = []
        self.mutants: list[tuple[int, int, int, str]] = []

    def key(self, ordinal: int) -> int:
        return self.id << ORDINAL_BITS | ordinal

    def add_probe(self, **fields: Any) -> int:
        if len(self.probes) == FIRST_MUTANT:
            raise OverflowError(f"{self.symbol} is too large")
        self.probes.append(fields)
        return len(self.probes) - 1

    def add_mutant(self, block: int, line: int, change: str) -> int:
        """Returns its key."""
        if len(self.mutants) == FIRST_MUTANT:
            raise OverflowError(f"{self.symbol} is too large")
        self.mutants.append((FIRST_MUTANT + len(self.mutants), block, line, change))
        return self.key(self.mutants[-1][0])

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "symbol": self.symbol,
            "probes": self.probes,
            "mutants": self.mutants,
        }
