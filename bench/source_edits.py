"""Seeded edits to source code. They go by the look of a line, and many will not compile."""

import difflib
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

STATEMENT = r"^(\s+)(?!return|throw|break|continue|goto|case|default)[\w*]\S*(\(| [-+|]?= ).*;$"
DECLARATION = r"^(\s+(?:final )?)(?:int|long|uint32_t|PCRE2_SIZE) (?=\w+( = .*)?;)"


@dataclass(frozen=True)
class Kind:
    name: str
    pattern: str
    replacement: str  # for the first match in a line
    files: str = "*"


@dataclass
class Edit:
    kind: Kind
    path: Path
    before: bytes
    after: bytes
    line: int

    def diff(self, root: Path) -> bytes:
        name = bytes(self.path.relative_to(root))
        old, new = (text.splitlines(keepends=True) for text in (self.before, self.after))
        lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
        return b"".join(lines)


SHARED_KINDS = (
    Kind("condition", r"^(\s*(?:} else )?(?:if|while) \(.*?) (?:==|<|>|<=|>=) ", r"\1 != "),
    Kind("deleted statement", STATEMENT, r"\1;"),
    Kind("break or continue", r"^(\s+)(break|continue);$", r"\1;"),
    Kind("case label", r"^(\s+)case \S+:$", r"\1"),
    Kind("else", r"\belse( \{)?$", r"\1"),
)
C_KINDS = (
    *SHARED_KINDS,
    Kind("new statement", r"^(\s+)(.*;)$", r"\1\2\n\1__builtin_trap();", "*.c"),
    Kind("local type", DECLARATION, r"\1signed char "),
    Kind("macro", r"^(#define \w+\s+)(\d+|0x[\da-f]+u?)\b", r"\1(\2 + 1)"),
    Kind("table", r"^(\s+\{? ?)(\d+|0x[\da-f]+),", r"\1!\2,", "pcre2_[acm]*.c"),
    Kind("enumeration", r"^(  [A-Z][A-Z_]+),", r"\1, AN_ADDED_CONSTANT,", "*.h"),
)
JAVA_KINDS = (
    *SHARED_KINDS,
    Kind("new statement", STATEMENT, r"\g<0>\n\1java.util.Objects.requireNonNull(null);"),
    Kind("constant", r"^(\s+.*static final (?:char|int|String) \w+ = .*);$", r"\1 + 1;"),
    Kind("static initialiser", r"^(\s+\.set\w+\()(true|false)\)", r"\1!\2)"),
)
PYTHON_KINDS = (
    Kind("condition", r"^(\s+(?:el)?if )(.*):$", r"\1not (\2):"),
    Kind("deleted statement", r"^(\s{4,})[\w.\[\]]+(?:\(.*\)| [-+]?= .*[^(\[{,])$", r"\1pass"),
    Kind("new statement", r"^(\s+)(return .*)$", r"\1raise SystemError\n\1\2"),
    Kind("result", r"^(\s+)return \w.*[^(\[{,]$", r"\1return None"),
    Kind("number", r"^(\s*[a-zA-Z_].*[ (\[=])(\d+)\b(?!\.)", r"\1(\2 + 1)"),
    Kind("text", r'^([^"#]*)"(\w[^"]*)"', r'\1"x\2"'),
    Kind("default", r"^(.*\w(?:: [\w |]+ = |=))False", r"\1True"),
    Kind("exception", r"^(\s+except )[\w(].*?(?=:| as )", r"\1SystemError"),
)
# These also serve as mutants that testkin did not make, so most differ from its own.
GO_KINDS = (
    Kind("negated condition", r"^(\s+(?:} else )?if )([^;]*) \{$", r"\1!(\2) {"),
    Kind("less", r" (?:<|<=|==) ", " > "),
    Kind("greater", r" (?:>|>=|!=) ", " == "),
    Kind("boundary", r" ([<>]) ", r" \1= "),
    Kind("and", r" && ", " || "),
    Kind("or", r" \|\| ", " && "),
    Kind("plus", r"(?<=[\w)]) ?\+ ?(?=[\w(])", " - "),
    Kind("minus", r"(?<=[\w)]) ?- ?(?=[\d(])", " + "),
    Kind("number", r'^([^"/]*[ (\[:])(\d+)\b(?!\.)', r"\1(\2 + 2)"),
    Kind("text", r'^(\s[^"]*[ (]"[^"]*)"', r'\1x"'),
    Kind("truth", r"\b(true|false)\b", r"!\1"),
    Kind("deleted statement", r"^(\s+)[\w.*\[\]]+(?:\(.*\)| [-+]?= .*[^({,]|\+\+)$", r"\1"),
    Kind("break", r"^(\s+)continue$", r"\1break"),
    Kind("lost error", r"^(\s+return (?:.*, )?)err$", r"\1nil"),
    Kind("new statement", r"^(\s+)(return\b.*)$", r'\1panic("new")\n\1\2'),
)
JAVASCRIPT_KINDS = (
    Kind("negated condition", r"^(\s+(?:} else )?if )(\(.*\))( \{)$", r"\1(!\2)\3"),
    Kind("equal", r" [=!]== ", " > "),
    Kind("and", r" && ", " || "),
    Kind("number", r"""^([^"'`/]*[ (\[])(\d+)\b(?!\.)""", r"\1(\2 + 2)"),
    Kind("text", r"""^(?!import|export .* from|} from)([^"']*[ (](["'])[^"']*)\2""", r"\1x\2"),
    Kind("pattern", r"^(const \w+ = /)", r"\1x"),
    Kind("deleted statement", r"^(\s+)[\w.\[\]]+(?:\(.*\)| [-+]?= .*);$", r"\1"),
    Kind("new statement", r"^(\s+)(return\b.*)$", r"\1if (Date.now()) throw Error();\n\1\2"),
)
RUST_KINDS = (
    Kind("negated condition", r"^(\s+(?:} else )?if )((?!let).*) \{$", r"\1!(\2) {"),
    Kind("comparison", r" (?:==|<|>=) ", " > "),
    Kind("plus", r" \+ (?=[a-z\d(])", " * "),
    Kind("number", r'^([^"/]*[ (\[])(\d+)\b(?![.\w])', r"\1(\2 + 2)"),
    Kind("text", r'^(\s[^"/#]*[ (]"[^"]*)"', r'\1x"'),
    Kind("deleted statement", r"^(\s+)[\w.*\[\]]+(?:\(.*\)| [-+]?= .*);$", r"\1"),
    Kind("new statement", r"^(\s+)(let .*;)$", r"\1assert!(line!() == 0);\n\1\2"),
)


def edits(files: list[Path], kind: Kind, seed: int) -> Iterator[Edit]:
    """Every such edit, in a random order."""
    texts = {path: path.read_bytes() for path in files if path.match(kind.files)}
    lines = {path: text.decode("latin-1").split("\n") for path, text in texts.items()}
    places = [
        (path, number)
        for path, own in lines.items()
        for number, line in enumerate(own)
        if re.search(kind.pattern, line) and not line.lstrip().startswith(("* ", "//", "/*"))
    ]
    random.Random(f"{seed} {kind.name}").shuffle(places)
    for path, number in places:
        own = lines[path].copy()
        own[number] = re.sub(kind.pattern, kind.replacement, own[number], count=1)
        yield Edit(kind, path, texts[path], "\n".join(own).encode("latin-1"), number + 1)
