"""What has changed since the recording counts, whether or not the diff shows it."""

import os
import shutil
import time

import pytest

from edited import diff_of, impact_of_edit
from java import JUNIT_4, Build, junit4
from project import Project
from runners import chosen

F = "int f(int x) {\n    return x + 1;\n}\n"
G = "int g(int x) {\n    return x + 2;\n}\n"
MAIN = "int f(int), g(int);\nint main(int n, char **w) { return w[1][0] == 'f' ? !f(1) : !g(1); }\n"
TESTS = {"f": "./t f", "g": "./t g"}


@pytest.fixture
def built(project):
    project.run("git", "init", "-q")
    for name, text in {"f.c": F, "g.c": G, "tests/t.c": MAIN, "data.txt": "1\n"}.items():
        project.write(name, text)
    project.commit()
    project.cc("gcc", "f.c", "g.c", "tests/t.c", "-o", "t")
    return project


def since(project, *options):
    return set(chosen(project, "impact", "--since=HEAD", *options))


def test_code_that_changed_before_the_revision_counts(built):
    built.record_each(TESTS)
    assert since(built) == set()
    built.write("f.c", F.replace("+ 1", "+ 5"))
    built.commit("f.c")
    assert since(built) == {"f"}
    built.write("change", diff_of("g.c", G, "/* So. */\n" + G))
    assert chosen(built, "impact", "--diff=change") == ["f"]


def test_data_that_changed_before_the_revision_counts(built):
    built.write("data.txt", "2\n")
    built.record_each(TESTS)
    built.commit("data.txt")
    assert since(built) == set()
    built.write("data.txt", "1\n")
    built.commit("data.txt")
    assert since(built) == {"f", "g"}
    assert since(built, "--ignore=*.txt") == set()


def test_an_untracked_file_counts_unless_a_build_or_a_test_wrote_it(built):
    built.write("old.json", "{}")
    built.record_each({**TESTS, "f": "sleep 0.05; ./t f; date +%N > log"})
    built.write("log", "more")
    built.run("gcc", "-c", "f.c")
    built.testkin("report", "--no-verify", "-o", "report.html")
    shutil.copy(built.store, built.folder / "copy")
    assert since(built) == set()
    for name in ("old.json", "new.json"):
        os.utime(built.write(name, "[]"), (0, 0))
        assert since(built) == {"f", "g"}
        (built.folder / name).unlink()


def test_a_merged_store_in_a_clone_knows_its_commit(built, tmp_path_factory):
    built.record_each(TESTS)
    built.write("data.txt", "2\n")
    built.commit("data.txt")
    for depth, cause in {1: "must be fetched", 2: "data.txt: it is new or has changed"}.items():
        clone = Project(tmp_path_factory.mktemp("clone"))
        clone.run("git", "clone", f"--depth={depth}", f"file://{built.folder}", ".")
        clone.testkin("merge", built.store)
        assert cause in clone.testkin("impact", "--since=HEAD").stderr
        assert since(clone) == {"f", "g"}


def test_a_program_that_is_older_than_its_source_counts_as_changed(built):
    (built.folder / "g.c").touch()
    os.utime(built.write("f.c", "\n\n\n" + F), (0, 0))
    built.commit("f.c")
    assert "build and record again: f.c\n" in built.record_each(TESTS).stderr
    assert since(built) == {"f"}
    built.cc("gcc", "f.c", "g.c", "tests/t.c", "-o", "t")
    built.record_each(TESTS)
    assert since(built) == set()


def test_so_does_a_class_file(project):
    build = Build(project, JUNIT_4)
    price = "class Price {\n    static int of() { return 1; }\n}\n"
    build.compile("main", {"Price.java": price, "Tax.java": price.replace("Price", "Tax")})
    tests = "".join(
        f"@org.junit.Test public void of{own}() {{ {own}.of(); }}" for own in ("Price", "Tax")
    )
    build.compile("test", {"ShopTest.java": f"public class ShopTest {{ {tests} }}"})
    os.utime(project.write("src/main/java/Tax.java", "class Tax {}"), (time.time() + 9,) * 2)
    build.record(*junit4("ShopTest"))
    touched = impact_of_edit(project, "src/main/java/Price.java", "class", "/**/ class")
    assert touched == ["ShopTest:ofTax"]


def test_a_program_that_is_started_without_the_variable_is_still_seen(built):
    built.record_each({"f": "./t g; env -i ./t f", "g": "./t g"})
    assert built.profiles()["f"].symbols() == {"f", "g"}
    assert built.tests("note")["f"] == "it starts a program with an environment of its own"
    assert built.redundant("--no-verify") == {}


def test_a_narrower_scope_is_not_taken_for_less_work(built):
    built.testkin("record", "--name=f", "--", "./t", "f")
    built.testkin("record", "--name=both", "--exclude=g.c", "--", "sh", "-c", "./t f; ./t g")
    built.testkin("record", "--name=g", "--", "./t", "g")
    assert built.redundant("--no-verify") == {}
    assert "both" in chosen(built, "select", "--adequate")
    assert set(impact_of_edit(built, "g.c", "+ 2", "+ 3")) == {"both", "g"}


def test_a_test_that_varies_is_never_dropped(built):
    coin = "./t f; if rm coin 2> /dev/null; then ./t g; else touch coin; fi"
    built.record_each({"coin": coin, "also": "./t f"}, "--repeat=2")
    assert "coin" in chosen(built, "select", "--adequate")
    assert "coin" in impact_of_edit(built, "g.c", "+ 2", "+ 3")
