"""Seeded C programs with dense control flow and more live values than there are registers."""

import random

VARIABLES = 16
FUNCTIONS = 6
TYPES = ["unsigned char", "short", "int", "unsigned", "long", "unsigned long"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.function = 0

    def variable(self):
        return f"v{self.random.randrange(VARIABLES)}"

    def operand(self):
        constant = self.random.choice([0, 1, 7, 200, -3, 70000, 1 << 40])
        return self.random.choice([self.variable(), self.variable(), f"({constant})"])

    def condition(self):
        cast = self.random.choice([*TYPES, "double"])
        relation = self.random.choice(["<", "<=", "==", "!=", ">"])
        return f"({cast}){self.variable()} {relation} ({cast}){self.operand()}"

    def assignment(self):
        operation = self.random.choice(["+", "-", "*", "^", "|"])
        return f"{self.variable()} += ({self.variable()} {operation} {self.operand()}) + 11;"

    def statement(self, depth):
        choice = self.random.randrange(8) if depth else 0
        left, right = self.variable(), self.variable()
        if choice == 1:
            return f"if ({self.condition()}) {self.body(depth)} else {self.body(depth)}"
        if choice == 2:
            return f"if ({left} < {right}) {self.body(depth)} else if ({left} > {right}) {left}++;"
        if choice == 3:
            counter = f"i{depth}"
            return (
                f"for (int {counter} = {left} & 3; {counter} >= 0; {counter}--) {self.body(depth)}"
            )
        if choice == 4:
            cases = " ".join(
                f"case {case}: {self.statement(depth - 1)} {self.random.choice(['break;', ''])}"
                for case in range(6)
            )
            return f"switch ({left} & 7) {{ {cases} }}"
        if choice == 5 and self.function > 0:
            callee = self.random.randrange(self.function)
            return f"if (({left} & 15) == 1) {left} = f{callee}({right}, {self.variable()});"
        if choice == 6:
            return f"{left} += {self.condition()} ? {right} : {self.operand()};"
        return self.assignment()

    def body(self, depth):
        return "{\n" + "\n".join(self.statement(depth - 1) for _ in range(2)) + "\n}"

    def definition(self, number):
        self.function = number
        variables = " ".join(
            f"{self.random.choice(TYPES)} v{index} = a * {2 * index + 1} + (b >> {index});"
            for index in range(VARIABLES)
        )
        statements = "\n".join(self.statement(3) for _ in range(5))
        total = " + ".join(f"v{index}" for index in range(VARIABLES))
        return (
            f"__attribute__((noinline)) long f{number}(long a, long b) {{\n"
            f"calls[{number}]++; {variables}\n{statements}\nreturn {total};\n}}\n"
        )


def random_program(seed):
    """Prints a checksum, and then how often each function was called. Needs -fwrapv."""
    writer = Writer(seed)
    calls = " ".join(f"sum = sum * 31 + f{number}(i, sum);" for number in range(FUNCTIONS))
    return (
        f"#include <stdio.h>\nvolatile long calls[{FUNCTIONS}];\n"
        + "".join(writer.definition(number) for number in range(FUNCTIONS))
        + f"int main(void) {{ long sum = 0; for (int i = 0; i < 300; i++) {{ {calls} }}\n"
        + 'printf("%ld", sum);\n'
        + f'for (int i = 0; i < {FUNCTIONS}; i++) printf(" %ld", calls[i]); }}\n'
    )
