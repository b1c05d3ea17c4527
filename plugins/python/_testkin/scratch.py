"""Undoes what a run has written, so that the server need not start again.

The sandbox lets its command see the upper layers of its overlays, which hold all that has been
written. New files can be removed. Any other change needs a new sandbox.
"""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

State = tuple[int, ...]


def state_of(status: os.stat_result) -> State:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_ino, status.st_size, status.st_ctime_ns


class Scratch:
    def __init__(self, folder: str, exempt: str) -> None:
        self.folder = folder
        self.exempt = exempt
        self.layers = {
            f"{folder}/upper{name[6:]}": os.readlink(f"{folder}/{name}")
            for name in (os.listdir(folder) if os.path.isdir(folder) else [])
            if name.startswith("folder")
        }
        self.known = self.look()

    def walk(self, upper: str, path: str) -> Iterator[tuple[str, State]]:
        for name in os.listdir(upper) if path != self.exempt else ():
            status = os.lstat(f"{upper}/{name}")
            yield f"{path}/{name}", state_of(status)
            if stat.S_ISDIR(status.st_mode):
                yield from self.walk(f"{upper}/{name}", f"{path}/{name}")

    def look(self) -> dict[str, State]:
        return {own: state for layer in self.layers.items() for own, state in self.walk(*layer)}

    def has_changed(self) -> bool:
        return self.look() != self.known

    def undo(self) -> bool:
        """Removing a file that lies beneath too leaves a mark in the layer, and so is noticed."""
        try:
            found = self.look()
            if found == self.known:
                return True
            for path in sorted(found.keys() - self.known.keys() - {self.exempt}, reverse=True):
                with suppress(OSError):
                    (os.rmdir if stat.S_ISDIR(found[path][0]) else os.unlink)(path)
            found = self.look()
        except OSError:
            return False
        # A folder that stays is only the copy of one beneath.
        is_clean = self.known.items() <= found.items() and all(
            stat.S_ISDIR(found[path][0]) for path in found.keys() - self.known.keys()
        )
        self.known = found
        return is_clean
