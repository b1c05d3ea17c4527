"""Runs tests on the mutants of source_mutants.py, in testkin's sandbox. As a program, it is the
part that runs within."""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from common import TESTKIN, Word

SANDBOX = TESTKIN.parent / "lib" / "testkin" / "sandbox"
LIMITS = "ulimit -t 2; ulimit -v 1000000; ulimit -f 20000"
MOST_SECONDS = 10


def confined(folder: Path, *command: Word) -> list[Word]:
    folders = sorted({tempfile.gettempdir(), str(folder)})
    options = [word for own in folders for word in ("--throw-away", own)]
    return [SANDBOX, *options, "--loopback", "--", *command]


def behave(command: str, variables: dict[str, str]) -> str:
    """A digest of the status and the output."""
    with tempfile.TemporaryFile() as output:
        try:
            status = subprocess.run(
                ["sh", "-c", f"{LIMITS}; {command}"],
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=MOST_SECONDS,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            return "timeout"
        output.seek(0)
        return f"{status} {hashlib.sha256(output.read()).hexdigest()}"


def behaviours(mutant: int, commands: dict[str, str], folder: Path) -> dict[str, str]:
    """Of each named command. Mutant 0 is the program as it was written."""
    thrown_away = sorted({tempfile.gettempdir(), str(folder)})
    done = subprocess.run(
        [
            SANDBOX,
            *(word for each in thrown_away for word in ("--throw-away", each)),
            *("--", sys.executable, "-B", "-S", __file__, str(mutant)),
        ],
        input=json.dumps(commands),
        cwd=folder,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return dict(json.loads(done.stdout))


def reached_by(command: str, folder: Path) -> set[int]:
    """No mutant is switched on for this."""
    path = folder / "reached"
    path.write_text("")
    behave(f"cd '{folder}'; {command}", {"REACHED": str(path)})
    return set(map(int, path.read_text().split()))


if __name__ == "__main__":
    given = json.load(sys.stdin)
    json.dump(
        {name: behave(own, {"MUTANT": sys.argv[1]}) for name, own in given.items()}, sys.stdout
    )
