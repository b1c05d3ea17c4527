"""Has the real tools write first inputs for the fuzzer, into seeds/TARGET/ of a new folder. The
programs and sources that those inputs name stay in that folder, where the fuzzer then runs."""

import json
import shutil
import sqlite3
import struct
import sys
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "system"))

from java import JUNIT_4, MOCKITO, Build, jars, junit4
from project import HERE, ROOT, TESTKIN, Project

USED_SIZE = struct.Struct("16xQ")  # in backends/native/wire/recording.h's header
JACOCO = "org.jacoco:org.jacoco.agent:0.8.14:runtime"
SOURCES = ["library.c", "test_echo.c"]
# As target_source.c numbers the languages.
TEXTS = {
    1: (HERE / "programs" / "awkward.c").read_text(),
    2: 'namespace a {\ntemplate <class T> struct B : C { B() : d(R"x()")x") {} };\n}\n',
    4: (HERE / "programs" / "java" / "paths" / "shop" / "Order.java").read_text(),
    5: (HERE / "edited.py").read_text(),
    6: "package a\n\nfunc (b *B) C(d int) string {\n\tif d > 1 {\n\t\treturn `{`\n\t}\n}\n",
    7: "fn a<'b>() -> u8 {\n    return '{';\n}\n#[cfg(test)]\nmod tests {\n    fn c() {}\n}\n",
    8: (HERE / "programs" / "syntax.js").read_text(),
}
CALLS = [
    "nested(7)",
    "longs(1)",
    "reals(1)",
    'joined("a")',
    'letters("ab")',
    "table(1)",
    "lambdas(1)",
    "exceptions(1)",
    "entity(new Order())",
    "lists(org.mockito.Mockito.mock(Order.Store.class))",
]


def keep(project, target, name, content):
    project.write(f"seeds/{target}/{name}", content)


def keep_file(project, target, path):
    keep(project, target, path.name, path.read_bytes())


def compile_c(project):
    project.copy(*SOURCES, "awkward.c")
    for compiler, level in [("gcc", "-O0"), ("gcc", "-O2"), ("clang", "-O2")]:
        for source in ("library.c", "awkward.c"):
            text = project.run(compiler, level, "-g1", "-S", source, "-o-").stdout
            keep(project, "assembly", f"{compiler}{level}-{source}", text)
        small = ["-shared", "-fPIC", "-nostdlib", "-Wl,-z,noseparate-code,-z,norelro"]
        output = f"{compiler}{level}.so"
        project.run(compiler, level, "-g1", *small, "awkward.c", "-lgcc", "-o", output)
        keep_file(project, "elf", project.folder / output)


def record_c(project):
    project.cc("gcc", *SOURCES, "-o", "echo")
    for name, options in {
        "whole": [],
        "parts": ["--test-function=t*ice", "--setup-function=sign"],
    }.items():
        command = './echo 1 twice -1 thrice; head -c 99999 "$TESTKIN_RECORDING" > memory'
        project.testkin("record", *options, "--name", name, "--", "sh", "-c", command)
        memory = (project.folder / "memory").read_bytes()
        keep(project, "native_log", name, memory[: USED_SIZE.unpack_from(memory)[0]])


def cover_c(project):
    project.run("clang", "-fprofile-instr-generate", "-fcoverage-mapping", *SOURCES, "-o", "plain")
    project.run("./plain", "1", "twice")
    project.run("llvm-profdata", "merge", "default.profraw", "-o", "data")
    export = project.run("llvm-cov", "export", "plain", "-instr-profile=data", "library.c")
    keep(project, "llvm_cov", "export", export.stdout)

    project.run("gcc", *SOURCES, "-o", "plain")
    switches = ["--dump-instr=yes", "--dump-line=no", "--collect-jumps=yes", "--compress-pos=no"]
    output = ["--compress-strings=no", "--callgrind-out-file=dump"]
    project.run("valgrind", "--tool=callgrind", *switches, *output, "./plain", "1")
    dump = (project.folder / "dump").read_text()
    start = dump.index(f"\nob={project.folder}/plain")
    keep(project, "callgrind", "dump", dump[start : start + 3000])


def cover_python(project):
    project.write(
        "covered/sign.py", "def sign(number):\n    if number < 0:\n        return -1\nsign(1)\n"
    )
    coverage = ROOT / "build-tools" / "python" / "bin" / "coverage"
    for name, options in {"lines": [], "arcs": ["--branch"]}.items():
        project.run(
            coverage, "run", *options, "--context=a|run", f"--data-file={name}", "covered/sign.py"
        )
        with closing(sqlite3.connect(project.folder / name)) as database:
            database.executescript("PRAGMA page_size = 512; VACUUM")
        keep_file(project, "coveragepy", project.folder / name)


def record_python(project):
    application = """import functools
@functools.cache
def size(text):
    return len(text)
def sign(text):
    if size(text) < 1:
        raise KeyError
    return 1
"""
    tests = """import app, os, shutil, unittest
class Case(unittest.TestCase):
    def test_a(self): self.assertRaises(KeyError, app.sign, "")
    def test_b(self): app.sign("")
    def test_c(self): shutil.copytree(os.environ["TESTKIN_PLUGIN"], "logs")
"""
    folder = project.write("python/app.py", application).parent
    project.write("python/test_app.py", tests)
    project.testkin("record", "--", sys.executable, "-B", "-m", "unittest", cwd=folder, status=1)
    parts = [path.read_text() for own in ("code-*", "log-*") for path in folder.glob(f"logs/{own}")]
    keep(project, "plugin_log", "log", "\n".join(parts))


def write_go_recording(project):
    """A block, a comparison, a value and an event. No test may need Go to have them."""
    probes = [
        {"part": part, "lines": [1], "type": "int"} for part in ("block", "comparison", "value")
    ]
    function = {"id": 5, "symbol": "F", "probes": probes, "mutants": [[3, 0, 1, "a change"]]}
    rows = [
        (5 << 18, 0, 2, 0),
        (5 << 18 | 1, 4 << 10 | 2, 0, 0),
        (5 << 18 | 2, 3, 0, 1),
        (5, 9, 0, 1),
    ]
    memory = struct.pack("3Q2I", 1, 0, 0, len(rows), 8)
    memory += b"".join(struct.pack("3Q4xI", *row) for row in rows)
    description = json.dumps({"file": "/nowhere/a.go", "functions": [function]})
    keep(project, "go_recording", "rows", description.encode() + b"\n" + memory)


def record_java(project):
    tests = {
        f"T{number}.java": f"package shop; public class T{number} {{ @org.junit.Test "
        f"public void test() {{ new Subject().{call}; org.junit.Assert.assertEquals(1, 1); }} }}"
        for number, call in enumerate(CALLS)
    }
    build = Build(project, JUNIT_4, MOCKITO).compile("main", "paths", "-g").compile("test", tests)
    for path in (project.folder / "target" / "classes").rglob("*.class"):
        keep_file(project, "class_file", path)
    names = [f"shop.{Path(name).stem}" for name in tests]

    logs = project.write("logs/scope", "!calls\n").parent
    agent = Path(TESTKIN).parent / "lib" / "testkin" / "libtestkin-agent.so"
    project.run(*build.java(f"-agentpath:{agent}={logs}", *junit4(*names)))
    for path in logs.glob("jvm-*"):
        keep(project, "java_log", "log", path.read_bytes())
    build.record(*junit4(*names), options=["--calls"])

    agent = f"-javaagent:{jars(JACOCO).split(':')[0]}=destfile=sessions,includes=shop.*"
    for name in names[:2]:
        project.run(*build.java(f"{agent},sessionid={name}", *junit4(name)))
    keep_file(project, "jacoco_exec", project.folder / "sessions")


def unpack_blobs(project):
    for table in ("profile", "facts"):
        for kind, data in project.sql(f"SELECT kind, data FROM {table} GROUP BY kind"):
            project.write("blob.zst", data)
            project.run("zstd", "--decompress", "--force", "blob.zst")
            keep(project, "store_blob", kind, (project.folder / "blob").read_bytes())


def write_sources(project):
    for name, language in {
        "library.c": 2,
        "shop/Subject.java": 4,
        "a.go": 6,
        "src/a.rs": 7,
    }.items():
        project.write(f"covered/{name}", TEXTS[language])
    project.write("covered/go.mod", "module example.com/m\n")
    for language, text in TEXTS.items():
        edited = text.replace("return", "other();\nreturn", 1)
        keep(project, "source", language, f"{language}{text}\f{edited}")


def main():
    folder = Path(sys.argv[1]).resolve()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    project = Project(folder)
    for step in (
        compile_c,
        record_c,
        cover_c,
        cover_python,
        record_python,
        write_go_recording,
        record_java,
        unpack_blobs,
    ):
        step(project)
    write_sources(project)


if __name__ == "__main__":
    main()
