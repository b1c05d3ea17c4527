"""A seeded random Java method of two bytes, which passes a word to at() after each branch."""

import random

CONSTANTS = ["0", "1", "-1", "7", "33", "-128", "0x7fffffff", "0x80000000", "65L", "(1L << 62)"]
OPERATORS = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]
REALS = ["0.3f", "-0.0f", "1e30f", "2.5", "Float.NaN"]
RELATIONS = ["<", "<=", ">", ">=", "==", "!="]


class RandomPaths:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.count = 0

    def whole(self, depth):
        pick = self.random.choice
        kind = self.random.randrange(10) if depth else None
        if kind is None:
            return pick(["a", "b"])
        inner = self.whole(depth - 1)
        if kind == 0:
            return f"({pick(['byte', 'char', 'short', 'int', 'long'])}) ({inner} * 1001)"
        if kind == 1:
            return pick([f"-({inner})", f"Math.abs({inner})", f"Math.min({inner}, b)"])
        if kind == 2:
            return f"({pick(['int', 'long'])}) {self.real()}"
        return f"({inner} {pick(OPERATORS)} {pick([pick(CONSTANTS), self.whole(0)])})"

    def real(self):
        pick = self.random.choice
        return f"({self.whole(0)} {pick('+-*/')} {pick(REALS)})"

    def statement(self, depth):
        self.count += 1
        text = f'at("{self.count}");'
        if depth == 0:
            return text
        pick = self.random.choice
        left = self.real() if self.random.random() < 0.2 else self.whole(2)
        condition = f"{left} {pick(RELATIONS)} {pick([pick(CONSTANTS), self.whole(1)])}"
        sides = self.statement(depth - 1), self.statement(depth - 1)
        return f"{text} if ({condition}) {{ {sides[0]} }} else {{ {sides[1]} }}"

    def method(self, name):
        body = f'try {{ {self.statement(3)} }} catch (ArithmeticException zero) {{ at("zero"); }}'
        return f"static void {name}(byte a, byte b) {{ {body} }}\n"
