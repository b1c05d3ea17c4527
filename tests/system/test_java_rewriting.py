"""Rewritten classes verify, do what they did, and count rightly. Others run untouched."""

import os
import struct
import zipfile
from collections import Counter
from pathlib import Path

import pytest

from java import PROGRAMS, Build, jars, methods, printed, tool
from project import TESTKIN
from random_java import RandomJava

AGENT = Path(TESTKIN).parent / "lib" / "testkin" / "libtestkin-agent.so"
CLASS_RECORD = 1
NOTICE_RECORD = 2
JDKS = ["8", "default", "25"]


def records(folder):
    (log,) = folder.glob("jvm-*")
    data, position = log.read_bytes(), 0
    while position < len(data):
        kind, size = struct.unpack_from(">BI", data, position)
        yield kind, data[position + 5 : position + 5 + size]
        position += 5 + size


def class_names(files):
    return [
        name.removesuffix(".class").replace("/", ".")
        for name in files
        if name.endswith(".class") and "-" not in name
    ]


def classes_in(path):
    return [
        name for jar in path.split(":") for name in class_names(zipfile.ZipFile(jar).namelist())
    ]


def home_of(project, jdk):
    settings = project.run(tool("java", jdk), "-XshowSettings:properties", "-version").stderr
    return Path(settings.split("java.home = ")[1].splitlines()[0])


def compiler(project, jdk):
    """Its class path, if it needs one, and its classes."""
    home = home_of(project, jdk)
    if jdk == "8":
        path = str(home.parent / "lib" / "tools.jar")
        return path, classes_in(path)
    listing = project.run(home / "bin" / "jimage", "list", home / "lib" / "modules").stdout
    return ".", class_names(listing.split("Module: jdk.compiler")[1].split("Module:")[0].split())


def libraries(project, jdk):
    spring = "5.3.39" if jdk == "8" else "7.0.9"
    path = jars("com.google.guava:guava:33.5.0-jre", f"org.springframework:spring-webmvc:{spring}")
    return path, classes_in(path)


def check_linking(project, mode, subject, jdk):
    """Returns the names of the classes, and what the JVM said of each."""
    path, names = subject(project, jdk)
    project.write("names", "\n".join(names))
    project.write("log/scope", f"{mode}+*\n")
    project.run(tool("javac", jdk), "-Xlint", "-Werror", "-d", ".", PROGRAMS / "Link.java")
    link = ["-cp", f".:{path}", "Link", "names"]
    plain = project.run(tool("java", jdk), *link).stdout
    assert project.run(tool("java", jdk), f"-agentpath:{AGENT}=log", *link).stdout == plain
    return names, plain


@pytest.mark.parametrize("jdk", JDKS)
@pytest.mark.parametrize("subject", [compiler, libraries])
def test_every_class_of_large_jars_verifies_with_its_mutants(project, subject, jdk):
    _, plain = check_linking(project, "!server\n", subject, jdk)
    assert plain.count("linked ") > 700


@pytest.mark.parametrize("jdk", JDKS)
@pytest.mark.parametrize("subject", [compiler, libraries])
@pytest.mark.parametrize("mode", ["", "!calls\n"])
def test_every_class_of_large_jars_verifies(project, mode, subject, jdk):
    names, plain = check_linking(project, mode, subject, jdk)
    written = list(records(project.folder / "log"))
    notices = [text for kind, text in written if kind == NOTICE_RECORD]
    left_out = [text for text in notices if b"not recorded" in text]
    assert sum(b"not traced" in text for text in notices) < len(names) / 100
    rewritten = sum(kind == CLASS_RECORD for kind, _ in written)
    print(f"{len(names)} classes, {plain.count('linked ')} linked, {rewritten} rewritten", left_out)
    assert rewritten > 0.7 * len(names) > 700
    assert len(left_out) < 5


def test_a_rewritten_compiler_writes_the_same_class(project):
    project.write("Made.java", RandomJava(0).text)
    project.run("javac", "-d", "plain", "Made.java")
    project.testkin(
        "record", "--include", "com.sun.tools", "--", "javac", "-d", "ours", "Made.java"
    )
    project.write("log/scope", "!server\n+com.sun.tools\n")
    project.run("javac", f"-J-agentpath:{AGENT}=log", "-d", "switched", "Made.java")
    folders = ("plain", "ours", "switched")
    assert len({(project.folder / name / "Made.class").read_bytes() for name in folders}) == 1
    (profile,) = project.profiles().values()
    assert len(profile.kinds["block"]) > 10000


@pytest.mark.parametrize("seed", range(int(os.environ.get("TESTKIN_SEEDS", 4))))
def test_random_program_counts_what_it_counts_itself(project, seed):
    program = RandomJava(seed)
    build = Build(project).compile("main", {"Made.java": program.text}, "-Xlint:-fallthrough,-cast")
    plain = project.run(*build.java("Made")).stdout
    assert printed(build.record("Made")) == plain
    (profile,) = project.profiles().values()
    blocks = profile.kinds["block"]
    counted = Counter()
    for site, line in project.sql("SELECT name, line FROM site JOIN place ON site = site.id"):
        counted[line] += blocks.get(site, 0) * (line in program.marked)
    assert +counted == {int(line): int(count) for line, count in map(str.split, plain.splitlines())}

    balance = Counter()
    for arc, count in profile.kinds["arc"].items():
        balance[arc.split(">")[0]] += count
    assert all(balance[block] == blocks[block] for block in balance)


def test_monitors_stay_balanced_for_the_compiler(project):
    text = """class Locked { public static void main(String[] arguments) {
        int turn = 0;
        synchronized (arguments) { while (turn < 1000000) turn++; }
    } }"""
    build = Build(project).compile("main", {"Locked.java": text})
    assert printed(build.record("-Xbatch", "-Xlog:monitormismatch=info", "Locked")) == ""


def test_a_handler_that_covers_itself_is_counted(project):
    text = """class Final {
        static int total;
        static void divide(int a, int b, int c, int d) {
            try { total = a / b; } finally { total++; }
        }
        public static void main(String[] arguments) {
            try { divide(1, 0, 0, 0); } catch (ArithmeticException problem) { total++; }
        }
    }"""
    Build(project).compile("main", {"Final.java": text}).record("Final")
    (profile,) = project.profiles().values()
    assert sum(".divide(" in block for block in profile.kinds["block"]) == 2


def test_a_method_too_large_for_probes_runs_untouched(project):
    branches = "".join(f"if (number == {each}) total++;\n" for each in range(4000))
    text = f"""class Large {{
        static int huge(int number) {{ int total = 0; {branches} return total; }}
        public static void main(String[] arguments) {{ System.out.println(huge(7)); }}
    }}"""
    done = Build(project).compile("main", {"Large.java": text}).record("Large")
    assert printed(done) == "1\n"
    assert "too large for probes: Large.huge" in done.stderr
    assert [methods(profile) for profile in project.profiles().values()] == [{"main"}]


def test_a_class_with_no_room_for_constants_runs_untouched(project):
    fields = "".join(f"static final int f{each} = {100000 + each};\n" for each in range(32752))
    text = f"""class Full {{ {fields}
    static int get(int n) {{ return n > 1 ? n > 2 ? 7 : 8 : 9; }} }}
    class Main {{ public static void main(String[] a) {{ System.out.println(Full.get(3)); }} }}"""
    done = Build(project).compile("main", {"Main.java": text}).record("Main")
    assert printed(done) == "7\n"
    assert "too many constants: Full" in done.stderr


def test_the_jvm_gives_its_own_verdict_on_damaged_classes(project):
    """Each copy has one byte changed. Whatever the agent makes of it, the JVM lives."""
    text = """import java.nio.file.*;
    import java.security.*;
    class Damage extends ClassLoader {
        public static void main(String[] arguments) throws Exception {
            byte[] whole = Files.readAllBytes(Paths.get("target/classes/Made.class"));
            ProtectionDomain domain = Damage.class.getProtectionDomain();
            java.util.Random random = new java.util.Random(1);
            int lost = 0;
            for (int turn = 0; turn < 3000; turn++) {
                byte[] bytes = whole.clone();
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                int size = turn % 10 == 0 ? random.nextInt(bytes.length) : bytes.length;
                try {
                    new Damage().defineClass("Made", bytes, 0, size, domain).getDeclaredMethods();
                    System.out.println(turn);
                } catch (LinkageError problem) { lost++; }
            }
            System.out.println(lost > 0);
        }
    }"""
    sources = {"Damage.java": text, "Made.java": RandomJava(1).text}
    build = Build(project).compile("main", sources, "-Xlint:-fallthrough,-cast")
    plain = set(project.run(*build.java("Damage")).stdout.split())
    done = build.record("Damage")
    assert len(plain) > 100
    assert plain <= set(done.stdout.split())
    assert "their class files cannot be read: Made" in done.stderr
    assert "their code cannot be read: Made." in done.stderr


def test_a_jvm_that_outlives_its_recording_runs_plainly(project):
    done = project.run("java", f"-agentpath:{AGENT}=gone", "--version")
    assert done.stdout == project.run("java", "--version").stdout
