"""Which files to instrument. testkin decides again by the same globs, and has the last word."""

from __future__ import annotations

import os
import re
import sys
from fnmatch import translate
from functools import cache
from typing import NamedTuple

from . import settings

LIBRARY = re.compile(r"(.*/(?:site|dist)-packages)/(.*)")
STANDARD_LIBRARY = os.path.dirname(os.path.realpath(os.__file__)) + "/"
SCRIPTS = os.path.realpath(os.path.dirname(sys.executable))
NO_SOURCES = {"build", "dist", "node_modules", "__pycache__", "site-packages"}
DEEPEST_SOURCES = 3


class Place(NamedTuple):
    path: str  # in the checkout, if it is an installed copy of a file there
    is_recorded: bool = False
    is_test_code: bool = False


def matcher(setting: str, form: str = "{}") -> re.Pattern[str]:
    globs = [glob.removeprefix("./").rstrip("/") for glob in settings.VALUES.get(setting, [])]
    choices = [own.format(glob) for glob in globs for own in form.split()]
    return re.compile("|".join(map(translate, choices)) or "(?!)")


ANYWHERE = "{} {}/* */{} */{}/*".replace("{}", "{0}")
INCLUDED, EXCLUDED = matcher("include", ANYWHERE), matcher("exclude", ANYWHERE)
TEST_FOLDERS, TEST_FILES = matcher("test_folders"), matcher("test_files")


def read(path: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return None


@cache
def source_folders() -> dict[str, list[str]]:
    """For each name of a package or module, the folders of the checkout that hold one."""
    found: dict[str, list[str]] = {}
    for folder, folders, files in os.walk(settings.ROOT):
        if folder != settings.ROOT and {"pyvenv.cfg", "__init__.py"} & set(files):
            folders.clear()
            continue
        folders[:] = sorted(own for own in folders if own[0] != "." and own not in NO_SOURCES)
        if "conda-meta" in folders:
            folders.clear()
        for name in folders + files:
            found.setdefault(name, []).append(folder)
        if folder[len(settings.ROOT) :].count("/") == DEEPEST_SOURCES:
            folders.clear()
    return found


@cache
def origin_of(library: str, package: str) -> str | None:
    """The folder from which a package was installed: one that has some file of it, unchanged."""
    for folder in source_folders().get(package, []):
        top = f"{folder}/{package}"
        paths = (f"{own}/{name}" for own, _, names in os.walk(top) for name in names)
        for path in [top] if package.endswith(".py") else paths:
            text = read(path) if path.endswith(".py") else None
            if text and text.strip() and text == read(library + path[len(folder) :]):
                return folder
    return None


def is_installed_script(path: str) -> bool:
    is_own = path.startswith(settings.ROOT + "/") or path.endswith(".py")
    return not is_own or os.path.dirname(path) == SCRIPTS


def is_made_by_tests(path: str) -> bool:
    try:
        return (
            not path.startswith(settings.ROOT + "/") and os.stat(path).st_ctime > settings.STARTED
        )
    except OSError:
        return True


@cache
def place_of(path: str) -> Place:
    path = os.path.realpath(path)
    installed = LIBRARY.fullmatch(path) if not LIBRARY.match(settings.ROOT + "/") else None
    origin = installed and origin_of(installed[1], installed[2].split("/")[0])
    if installed and origin and read(f"{origin}/{installed[2]}") == read(path):
        path = f"{origin}/{installed[2]}"
    own_part = path[len(os.path.commonpath([path, settings.ROOT])) :].lstrip("/")
    *folders, name = own_part.split("/")
    is_library = not origin and (
        bool(installed) or path.startswith(STANDARD_LIBRARY) or is_installed_script(path)
    )
    if not is_library and (TEST_FILES.match(name) or any(map(TEST_FOLDERS.match, folders))):
        is_included = (
            INCLUDED.match(own_part) or INCLUDED.match(path) and not path.startswith(settings.ROOT)
        )
        return Place(path, bool(is_included), not is_included)
    if EXCLUDED.match(own_part):
        return Place(path)
    if is_library:
        return Place(path, bool(INCLUDED.match(path)))
    return Place(path, bool(origin) or not is_made_by_tests(path))


def name_of(path: str) -> str:
    return path.removeprefix(settings.ROOT.rstrip("/") + "/")
