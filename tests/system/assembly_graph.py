"""What a compiler's own assembly says about its functions' graphs."""

import re

DEAD_ENDS = r"(abort|exit|_?longjmp|__stack_chk_fail)\b"


def table_surplus(text, labels):
    """For each jump table, the number of its targets among `labels`, less one."""
    tables = re.findall(r"^\.L\w+:\n((?:\t\.(?:long|quad)\t\.L\w+(?:-\.L\w+)?\n)+)", text, re.M)
    targets = [set(re.findall(r"\t(\.L\w+)", table)) & labels for table in tables]
    return [len(each) - 1 for each in targets if each]


def arcs_less_blocks(text):
    """For each function, the sum of (successors - 1) over its blocks. Padding leaves it alone."""
    result = {}
    pattern = r"^(\w+):[^\n]*\n(.*?)^\t\.size\t\1,"
    for name, body in re.findall(pattern, text, re.M | re.S):
        if ".cfi_startproc" not in body:
            continue
        code = body[: [*re.finditer(r"^\t[a-z].*$", body, re.M)][-1].end()]
        labels = set(re.findall(r"^(\.L\w+):", code, re.M))
        tables = table_surplus(text, labels)
        branches = re.findall(r"^\tj(?!mp)\w+\t\.L", code, re.M)
        code = re.sub(r"notrack\s+", "", code)
        ends = re.findall(rf"^\t(ret|ud2|jmpq?\t(?!\.L)|callq?\t\*?{DEAD_ENDS})", code, re.M)
        result[name] = len(branches) + sum(tables) + len(tables) - len(ends)
    return result
