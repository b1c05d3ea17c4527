"""An installed or packaged testkin needs nothing of its checkout."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from java import JUNIT_4, Build, junit4
from javascript import Suite
from project import ROOT, TESTKIN, Project

BUILD = Path(TESTKIN).parent
PACKAGING = ROOT / "packaging"


@pytest.fixture
def prefix(project):
    project.run("cmake", "--install", BUILD, "--prefix", "first")
    return Path(shutil.move(project.folder / "first", project.folder / "any préfix"))


def commands(project):
    return re.findall(r"^  (?:-., )?([a-z-]+)", project.testkin("--help").stdout, re.M)


def check_it_works(project, program):
    """With examples that it has brought itself."""
    home = program.parent.parent
    for path in home.rglob("*"):
        assert not path.is_symlink()
    project.environment["PATH"] = f"{program.parent}:{os.environ['PATH']}"
    shutil.copytree(home / "share/doc/testkin/examples/calculator", project.folder / "source")
    project.run("cmake", "-Ssource", "-Bbuild", "-DCMAKE_C_COMPILER_LAUNCHER=testkin;cc")
    project.run("cmake", "--build", "build")
    project.run("testkin", "record", "--ctest", "build")
    assert "takes_remainders_again" in project.run("testkin", "redundant").stdout

    tests = "".join(f"@org.junit.Test public void {name}() {{ Steps.one(); }}" for name in "ab")
    build = Build(project, JUNIT_4).compile("main", "app")
    build.compile("test", {"SomeTest.java": f"package shop; public class SomeTest {{ {tests} }}"})
    done = project.run("testkin", "record", "--calls", "--", *build.java(*junit4("shop.SomeTest")))
    assert f"-agentpath:{home}/lib/" in done.stdout
    assert "shop.SomeTest:" in project.run("testkin", "redundant", "--format=tsv").stdout
    assert "shop.SomeTest:a" in project.run("testkin", "query", "mark(T, _, _, _, _)").stdout


def test_an_installation_works_wherever_it_is_moved(project, prefix):
    check_it_works(project, prefix / "bin" / "testkin")
    built = {path.name for path in (BUILD / "lib" / "testkin").iterdir()}
    assert {path.name for path in (prefix / "lib" / "testkin").iterdir()} == built - {"jdk"}


def test_both_packages_work_and_need_only_the_libraries(project):
    project.run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", project.folder / "packed")
    (package,) = project.folder.glob("packed/*.deb")
    needs = project.run("dpkg-deb", "--field", package, "Depends").stdout
    assert "libsqlite3" in needs
    assert not re.search("z3|mpi|jdk", needs)
    project.run("dpkg-deb", "--extract", package, "root")
    check_it_works(project, project.folder / "root/usr/bin/testkin")

    project.run("tar", "xf", *project.folder.glob("packed/*.tar.gz"))
    (program,) = project.folder.glob("testkin-*/bin/testkin")
    assert "takes_remainders_again" in project.run(program, "redundant").stdout


@pytest.fixture(scope="module")
def portable(tmp_path_factory):
    folder = tmp_path_factory.mktemp("portable")
    Project(folder).run(PACKAGING / "make-portable", BUILD, folder)
    return folder


def check_it_carries_its_libraries(project, home):
    for program in ("bin/testkin", "lib/testkin/as", "lib/testkin/rustc"):
        paths = re.findall(r"=> (\S+)", project.run("ldd", home / program).stdout)
        foreign = {Path(path).name for path in paths if not path.startswith(str(home))}
        assert foreign <= {"libc.so.6", "libm.so.6"}
    assert (home / "share/doc/testkin/licences/libsqlite3-0").exists()


def check_it_verifies(project, testkin, *command):
    """It lies within the project here, and must not take its own plugin for the project's code."""
    told = project.run(*testkin, "record", "--", *command).stderr
    assert re.search(r"features come from: \w+\.(py|js)\n", told), told
    assert "\tsubsumed\t" in project.run(*testkin, "redundant", "--format=tsv").stdout


def test_the_wheel_verifies_a_suite_of_pytest(project, portable):
    shutil.copytree(ROOT / "examples" / "shipping", project.folder, dirs_exist_ok=True)
    home = project.folder / ".venv"
    project.run("/usr/bin/python3", "-m", "venv", "--system-site-packages", home)
    project.run(home / "bin/pip", "install", "--no-index", *portable.glob("*.whl"))
    check_it_carries_its_libraries(project, home)
    check_it_verifies(project, [home / "bin/testkin"], home / "bin/python", "-m", "pytest")
    project.run(home / "bin/pip", "uninstall", "--yes", "testkin")
    assert not [path for path in home.glob("lib/testkin/**/*") if path.is_file()]


def test_the_npm_package_verifies_a_suite_of_javascript(project, portable):
    Suite(project, "node")
    shutil.copytree(ROOT / "examples" / "durations", project.folder, dirs_exist_ok=True)
    project.run("npm", "install", "--offline", "--save-dev", *portable.glob("*.tgz"))
    check_it_carries_its_libraries(project, project.folder / "node_modules/testkin")
    check_it_verifies(project, ["npx", "testkin"], "npm", "test")


def test_the_man_page_has_every_command_and_option(project, prefix):
    project.environment["MANWIDTH"] = "200"
    done = project.run("man", "--warnings", "--local-file", prefix / "share/man/man1/testkin.1")
    assert done.stderr == ""
    for command in commands(project):
        told = project.testkin(command, "--help").stdout
        assert f"testkin {command} " in done.stdout
        assert told.split("Example:")[1].strip() in done.stdout
        assert all(name in done.stdout for name in re.findall(r"  (--(?!help)[a-z-]+)", told))


@pytest.fixture
def shell(project):
    project.load("shop.Cart:adds it[1]\tx\nother\tx\n")
    project.write("profiles.tsv", "")
    project.environment["PATH"] = f"{BUILD}:{os.environ['PATH']}"
    return project


# What is typed before a tab, and the last words that the shell then has.
COMPLETIONS = {
    "redun": "redundant",
    "redundant --thr": "--threshold",
    "select --for mav": "maven",
    "select --format=mar": "--format=markdown",
    "import lc": "lcov",
    "import profiles prof": "profiles.tsv",
    "evaluate --faults prof": "profiles.tsv",
    "compare other sh": "shop.Cart:adds it[1]",
    "compare other shop.Cart:a": "shop.Cart:adds it[1]",
}
SETUP = {
    "bash --norc": f"source {shlex.quote(str(PACKAGING / 'testkin.bash'))}",
    "zsh -f": f"fpath+=({shlex.quote(str(PACKAGING))}); autoload compinit; compinit -uD",
}


@pytest.mark.parametrize("program", SETUP)
def test_a_real_shell_completes(shell, program):
    """Each line ends by going to its start, and putting a command that logs the words there."""
    log = 'last() { printf "%s\\n" "${@: -1}" >> log; }'
    lines = "".join(f"testkin {typed}\t\x01last \n" for typed in COMPLETIONS)
    shell.environment.update(TERM="xterm", HOME=str(shell.folder), EDITOR="", VISUAL="")
    typed = f"{SETUP[program]}; {log}\n{lines}exit\n"
    shell.run("script", "--quiet", "--command", program, "/dev/null", input=typed)
    words = (shell.folder / "log").read_text().splitlines()
    assert [word.rstrip("=") for word in words] == list(COMPLETIONS.values())
