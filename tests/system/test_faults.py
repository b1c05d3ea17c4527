"""Kills, full disks and other writers: the store always opens, with every finished test."""

import random
import resource
import signal
import subprocess

import pytest

from project import HERE, TESTKIN

POINTS = 12
JOBS = 8


def big_table(prefix, tests):
    numbers = random.Random(prefix)
    blocks = (" ".join(f"b{numbers.randrange(5000)}" for _ in range(300)) for _ in range(tests))
    return "".join(f"{prefix}{number}\t{items}\n" for number, items in enumerate(blocks))


def sabotage(project, arguments, fault):
    """Runs a command from the same start at seeded points, and yields after each."""
    source = HERE / "programs" / "saboteur.c"
    project.run("gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", "saboteur.so")
    start = project.store.read_bytes() if project.store.exists() else None

    def run(**variables):
        for name in ("testkin.db", "testkin.db-journal", "started"):
            (project.folder / name).unlink(missing_ok=True)
        if start:
            project.store.write_bytes(start)
        environment = {**project.environment, "LD_PRELOAD": "./saboteur.so", **variables}
        environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
        environment["TMPDIR"] = str(project.folder)
        options = {"cwd": project.folder, "capture_output": True, "text": True, "check": False}
        return subprocess.run([TESTKIN, *arguments], env=environment, **options)

    steps = int(run().stderr.split("steps: ")[1])
    statuses = set()
    for step in [1, steps, *random.Random(1).sample(range(2, steps), POINTS)]:
        done = run(SABOTAGE=str(step), **({"DISK_FILLS": "1"} if fault == "full" else {}))
        statuses.add(done.returncode)
        assert ("disk is full" in done.stderr) == (done.returncode == 2), done.stderr
        yield done.returncode == 0
        assert project.sql("PRAGMA integrity_check") == [("ok",)]
    assert statuses - {0} == {2 if fault == "full" else -signal.SIGKILL}


@pytest.mark.parametrize("fault", ["kill", "full"])
@pytest.mark.parametrize("command", ["import profiles big", "import lcov big.info", "merge 1 2"])
def test_an_import_or_a_merge_is_all_or_nothing(project, command, fault):
    project.write("big", big_table("t", 60))
    record = "TN:t{0}\nSF:a.c\nDA:{0},1\nDA:999,{0}\nend_of_record\n"
    project.write("big.info", "".join(map(record.format, range(1, 200))))
    for shard in "12":
        project.testkin("import", "profiles", "-", f"--db={shard}", input=big_table(shard, 30))
    project.load("old\ta\nt1\tb\n")
    before = project.export()
    project.testkin("merge", "--db=whole", "testkin.db")
    project.testkin(*command.split(), "--db=whole")
    after = project.export("--db=whole")
    assert before != after

    for has_succeeded in sabotage(project, command.split(), fault):
        assert project.export() in ([after] if has_succeeded else [before, after])
        project.testkin(*command.split())
        assert project.export() == after


@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_recording_keeps_every_finished_test_and_resumes(echo, fault):
    names = [f"t{number}" for number in range(JOBS)]
    echo.write_list({name: f"echo {name} >> started; ./echo 1 twice" for name in names})
    for _ in sabotage(echo, ["record", "--each=list"], fault):
        *finished, _ = (echo.folder / "started").read_text().split()
        if finished:
            assert set(finished) <= set(echo.profiles())
        echo.testkin("record", "--each=list", "--resume")
        profiles = echo.profiles()
        assert list(profiles) == names
        assert all(each.symbols() == {"sign", "twice"} for each in profiles.values())


def test_a_limit_on_file_size_is_a_full_disk(echo):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    echo.write_list({f"t{number}": "./echo 1; seq 2000; false" for number in range(60)})
    done = echo.testkin("record", "--each", "list", status=2, preexec_fn=limit)
    assert "--resume" in done.stderr
    assert 0 < len(echo.tests()) < 60
    echo.testkin("record", "--each", "list", "--resume", status=1)
    assert list(echo.tests("runs").values()) == [1] * 60


def test_eight_writers_at_once_lose_nothing(echo):
    commands = []
    for writer in range(4):
        lines = (f"w{writer}.{test}\t./echo {writer - 2} twice\n" for test in range(10))
        commands.append(["record", "--each", echo.write(f"list{writer}", "".join(lines))])
    for writer in "ab":
        commands.append(["import", "profiles", echo.write(writer, big_table(writer, 10))])
    for writer in "cd":
        echo.testkin("import", "profiles", "-", f"--db={writer}", input=big_table(writer, 10))
        commands.append(["merge", writer])
    for writer in [echo.start(*command) for command in commands]:
        assert " 10 tests" in writer.communicate()[1]
    profiles = echo.profiles()
    assert len(profiles) == 80
    for name, profile in profiles.items():
        if name.startswith("w"):
            assert profile.symbols() == {"sign", "twice"}
        else:
            line = big_table(name[0], 10).splitlines()[int(name[1])]
            assert set(profile.kinds["block"]) == set(line.split()[1:])
