"""Undoes what a run has written, so that the server need not start again.

The sandbox lets its command see the layers of its overlays. The upper ones hold all that has been
written. A new file is removed, and a changed one is put back. All else needs a new sandbox.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

LARGEST_RESTORED = 1 << 24


class Entry(NamedTuple):
    lower: str  # the path of what lies beneath it
    mode: int
    state: tuple[int, ...]


class Original(NamedTuple):
    content: bytes
    status: os.stat_result


def read_original(path: str) -> Original | None:
    with suppress(OSError):
        status = os.lstat(path)
        if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_RESTORED:
            with open(path, "rb") as file:
                return Original(file.read(), status)
    return None


def restore(path: str, original: Original) -> None:
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW | os.O_NONBLOCK
    with open(os.open(path, flags), "wb") as file:
        file.write(original.content)
    os.chmod(path, stat.S_IMODE(original.status.st_mode))
    os.utime(path, ns=(original.status.st_atime_ns, original.status.st_mtime_ns))


class Scratch:
    def __init__(self, folder: str, exempt: str) -> None:
        self.exempt = exempt
        names = os.listdir(folder) if os.path.isdir(folder) else []
        self.layers = [
            (
                f"{folder}/upper{number}",
                f"{folder}/lower{number}",
                os.readlink(f"{folder}/folder{number}"),
            )
            for number in (
                name.removeprefix("folder") for name in names if name.startswith("folder")
            )
        ]
        self.known = self.look()
        self.originals = {path: read_original(path) for path in self.known}

    def walk(self, upper: str, lower: str, path: str) -> Iterator[tuple[str, Entry]]:
        for name in os.listdir(upper) if path != self.exempt else ():
            status = os.lstat(f"{upper}/{name}")
            is_folder = stat.S_ISDIR(status.st_mode)
            state = (status.st_ino, *(() if is_folder else (status.st_size, status.st_ctime_ns)))
            yield f"{path}/{name}", Entry(f"{lower}/{name}", status.st_mode, state)
            if is_folder:
                yield from self.walk(f"{upper}/{name}", f"{lower}/{name}", f"{path}/{name}")

    def look(self) -> dict[str, Entry]:
        return {path: entry for layer in self.layers for path, entry in self.walk(*layer)}

    def has_changed(self) -> bool:
        return self.look() != self.known

    def put_back(self, path: str, entry: Entry | None) -> None:
        """Raises OSError if it cannot."""
        if entry and path not in self.known and not os.path.lexists(entry.lower):
            (os.rmdir if stat.S_ISDIR(entry.mode) else os.unlink)(path)
            return
        if entry and path not in self.known:
            if stat.S_ISDIR(entry.mode) and is_copy(path, entry):
                return
            self.originals[path] = read_original(entry.lower)
        original = self.originals.get(path)
        if not original:
            raise OSError(path)
        restore(path, original)

    def undo(self) -> bool:
        try:
            found = self.look()
            if found == self.known:
                return True
            for path in sorted({*found, *self.known} - {self.exempt}, reverse=True):
                if found.get(path) != self.known.get(path):
                    self.put_back(path, found.get(path))
            self.known = self.look()
        except OSError:
            return False
        return True


def is_copy(folder: str, entry: Entry) -> bool:
    """A folder comes into the upper layer when something within it does."""
    is_alike = os.lstat(entry.lower).st_mode == entry.mode
    return is_alike and set(os.listdir(entry.lower)) <= set(os.listdir(folder))
