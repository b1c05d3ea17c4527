"""Tells testkin of each test as it starts and ends."""

from __future__ import annotations

import atexit
import json
import os
import re
import sys
import time
from typing import Any

from . import probes, settings

# Tests may replace what they find in `json`.
encode = json.JSONEncoder(separators=(",", ":")).encode
# The variables that a command may need to be run again, and that hold no secrets.
HARMLESS = re.compile(r"PATH|VIRTUAL_ENV|PYTHON[A-Z]+|TOX_\w+|\w+_SETTINGS_MODULE|LANG|LC_\w+|TZ")
SURROGATES = re.compile("[\0\ud800-\udfff]")

leader: int | None = None
is_open = False
unwritten: list[bytes] = []


def clean(text: str) -> str:
    """Text as JSON and C can hold it."""
    return SURROGATES.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def tell(**event: Any) -> None:
    line = encode(event).encode() + b"\n"
    if is_open:
        probes.write(line)
    else:
        unwritten.append(line)


def doubt(reason: str) -> None:
    """Work of the test in hand may go unseen."""
    if is_open and settings.IS_RECORDING:
        tell(doubt=clean(reason))


def is_within_test() -> bool:
    """Whether this whole process is a part of one test."""
    return leader != os.getpid() and probes.is_in_test()


def follow(log: str) -> None:
    global is_open
    is_open = probes.follow(os.fsencode(log))


def describe_command() -> str:
    with open("/proc/self/cmdline", "rb") as file:
        words = [clean(os.fsdecode(word)) for word in file.read().split(b"\0")[1:-1]]
    variables = [
        clean(f"{name}={value}") for name, value in os.environ.items() if HARMLESS.fullmatch(name)
    ]
    command = [clean(sys.executable), *words]
    return encode({"words": command, "folder": clean(FIRST_FOLDER), "environment": variables})


FIRST_FOLDER = os.path.realpath("/proc/self/cwd")


def lead() -> bool:
    """Makes this a process that runs tests, unless it is a part of a test itself."""
    global leader, is_open
    if probes.is_in_test():
        return False
    if leader == os.getpid():
        return True
    log = os.path.join(settings.FOLDER, f"log-{time.monotonic_ns():020}-{os.getpid()}")
    if not probes.lead(os.fsencode(log)):
        return False
    leader, is_open = os.getpid(), True
    os.environ[settings.LEADER_VARIABLE] = log
    # A worker of xdist has no command of its own.
    tell(command=json.loads(os.environ.setdefault(settings.COMMAND_VARIABLE, describe_command())))
    while unwritten:
        probes.write(unwritten.pop(0))
    atexit.register(probes.flush, False)
    return True
