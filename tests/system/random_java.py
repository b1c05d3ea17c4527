"""A seeded random Java class that counts for itself how often each of its marked lines runs."""

import random

VALUES = {
    "int": ["a", "b", "a % 3", "0", "-1", "7", "Integer.MIN_VALUE", "Integer.MAX_VALUE"],
    "long": ["c", "(long) b", "0L", "Long.MIN_VALUE", "Long.MAX_VALUE"],
    "float": ["(a / (float) b)", "1f", "Float.NaN", "-0f"],
    "double": ["(b / (double) a)", "0d", "Double.NaN", "(double) c"],
}
OBJECTS = ["text == null", "text != null", 'text == "1"', 'text != "1"', '"1".equals(text)']
KEYS = [range(4), range(-2, 3), [-70000, -1, 0, 3, 70000], []]
HEAD = """public final class Made {
    static final int[] counts = new int[100000];
    static int a, b;
    static long c;
    static String text;
    static int same(int value) { return value; }
    static void stir() {
        c = c * 6364136223846793005L + 1442695040888963407L;
        a = (int) (c >> 61); b = (int) (c >> 58) % 4; text = a > 1 ? null : a > 0 ? "1" : "2";
    }
    public static void main(String[] arguments) {
        for (int turn = 0; turn < 200; turn++) {
            try { stir(); run(); } catch (IllegalStateException problem) { c++; }
        }
        for (int line = 0; line < counts.length; line++)
            if (counts[line] > 0) System.out.println(line + " " + counts[line]);
    }
    static void run() {"""


class RandomJava:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = HEAD.splitlines()
        self.marked = []
        for _ in range(8):
            self.statement(3)
        self.text = "\n".join([*self.lines, "}}"])

    def condition(self, depth=1):
        pick = self.random.choice
        if depth and self.random.random() < 0.3:
            return f"(!({self.condition(0)}) {pick(['&&', '||'])} {self.condition(0)})"
        if self.random.random() < 0.2:
            return pick(OBJECTS)
        values = pick(list(VALUES.values()))
        return f"{pick(values[:2])} {pick(['<', '<=', '>', '>=', '==', '!='])} {pick(values)}"

    def block(self, opening, depth, closing="}"):
        self.lines += [opening, f"counts[{len(self.lines) + 2}]++; stir();"]
        self.marked.append(len(self.lines))
        for _ in range(self.random.randrange(3) if depth else 0):
            self.statement(depth - 1)
        self.lines.append(closing)

    def statement(self, depth):
        kind = self.random.randrange(7)
        if kind == 0:
            self.block(f"if ({self.condition()}) {{", depth)
            self.block("else {", depth)
        elif kind == 1:
            turn = f"turn{depth}"
            self.block(
                f"for (int {turn} = 0; {turn} < 3 && {self.condition()}; {turn}++) {{", depth
            )
        elif kind == 2:
            self.lines.append("switch (a) {")
            for label in [*(f"case {key}" for key in self.random.choice(KEYS)), "default"]:
                self.block(f"{label}: {{", depth // 2, self.random.choice(["}", "} break;"]))
            self.lines.append("}")
        elif kind == 3:
            self.block("try {", depth, "if (a == b) throw new IllegalStateException(); }")
            self.block(f"catch (IllegalStateException problem{depth}) {{", depth)
        elif kind == 4:
            self.block("synchronized (counts) {", depth)
        elif kind == 5:
            self.lines.append(
                f"b = new int[] {{new Integer[{self.condition()} ? 1 : 2].length}}[0];"
            )
            self.lines.append(f'text = new String({self.condition()} ? "1" : "2");')
        else:
            self.block(f"if ({self.condition()}) {{", depth)
