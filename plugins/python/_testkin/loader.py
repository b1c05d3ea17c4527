"""Has Python load the project's files instrumented, and notices those that it runs otherwise.

The code never goes into __pycache__. It is kept in the plugin's folder, for other processes.
"""

from __future__ import annotations

import ast
import marshal
import os
import sys
import warnings
from _io import FileIO  # type: ignore[import-not-found]
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from posix import getpid, rename
from types import CodeType
from typing import Any

from . import caches, log, probes, scope, settings
from .functions import id_of
from .instrument import Instrumenter
from .syntax import PROBES, WATCH

ROOM_FOR_DEEP_TREES = 3000
STAND_INS = {PROBES: probes.probes, WATCH: caches.watch}

test_modules: set[str] = set()  # that pytest loads in its own way
instrumented: set[str] = set()
get_plain_code = SourceFileLoader.get_code
compile_plainly = SourceFileLoader.source_to_code


def keep(name: str, content: bytes) -> None:
    """Tests may have replaced `open` and much of `os`. Other processes may read it at once."""
    draft = f"{settings.FOLDER}/cache/draft-{getpid()}-{id(content)}"
    with FileIO(draft, "w") as file:
        file.write(content)
    rename(draft, f"{settings.FOLDER}/{name}")


def instrument(data: bytes, path: str, stamp: int, is_script: bool) -> CodeType:
    home = scope.place_of(path).path
    instrumenter = Instrumenter(scope.name_of(home), decode_source(data), settings.IS_MUTATING)
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + ROOM_FOR_DEEP_TREES)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = instrumenter.module(ast.parse(data, path), is_script)
            code = compile(tree, path, "exec", dont_inherit=True)
    finally:
        sys.setrecursionlimit(limit)
    if settings.IS_RECORDING:
        description = {
            "file": log.clean(home),
            "functions": [own.describe() for own in instrumenter.functions],
        }
        keep(f"code-{stamp:x}", log.encode(description).encode())
        for own in instrumenter.unseen:
            log.tell(unseen_function=own.id, name=own.symbol)
    return code


def bind(code: CodeType) -> CodeType:
    """Puts the probes in place of the constants that stand for them."""
    constants = [
        bind(own)
        if type(own) is CodeType
        else STAND_INS.get(own, own)
        if type(own) is bytes
        else own
        for own in code.co_consts
    ]
    return code.replace(co_consts=tuple(constants))


def load(path: str, is_script: bool) -> CodeType | None:
    """None for a file that cannot be instrumented. Python then says what is wrong with it."""
    try:
        with FileIO(path) as file:
            data = file.read()
        stamp = id_of(
            path, data.decode("latin-1"), str((is_script, sys.version, sys.flags.optimize))
        )
        with suppress(FileNotFoundError), FileIO(f"{settings.FOLDER}/cache/{stamp:x}") as file:
            return bind(marshal.loads(file.read()))
        code = instrument(data, path, stamp, is_script)
        keep(f"cache/{stamp:x}", marshal.dumps(code))
        return bind(code)
    except (OSError, SyntaxError, ValueError, OverflowError, RecursionError):
        return None


def is_wanted(path: str) -> bool:
    return path.endswith(".py") and path not in test_modules and scope.place_of(path).is_recorded


def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
    """A loader that compiles in its own way, as typeguard's does, is left to it."""
    __tracebackhide__ = True
    is_plain = type(self).source_to_code is compile_plainly
    if is_plain and is_wanted(self.path) and fullname in (self.name, None):
        # The caller is runpy, if the module is run as a program.
        is_script = sys._getframe(1).f_globals.get("__name__") == "runpy"
        code = load(self.path, is_script)
        if code:
            instrumented.add(self.path)
            return code
    return get_plain_code(self, fullname)


def notice_execution(code: Any) -> None:
    if type(code) is not CodeType or code.co_name != "<module>" or probes.probes in code.co_consts:
        return
    if code.co_filename.endswith(".py") and scope.place_of(code.co_filename).is_test_code:
        log.tell(test_code=log.clean(scope.place_of(code.co_filename).path))
    if is_wanted(code.co_filename) and os.path.isfile(code.co_filename):
        path = log.clean(scope.place_of(code.co_filename).path)
        # Its functions may be called later on.
        is_lasting = CodeType in map(type, code.co_consts) and (
            not probes.is_in_test() or is_imported_unseen(code.co_filename)
        )
        log.tell(unseen_file=path, is_lasting=is_lasting and not log.is_within_test())


def is_imported_unseen(path: str) -> bool:
    path = os.path.abspath(path)
    modules = [own for own in list(sys.modules.values()) if type(own) is type(sys)]
    return path not in instrumented and path in [vars(own).get("__file__") for own in modules]


def run_script(path: str) -> None:
    """Python compiles a script without any loader, so this runs it in Python's place."""
    main = sys.modules["__main__"]
    code = load(path, True) if scope.place_of(path).is_recorded and not sys.flags.inspect else None
    if not code:
        return
    vars(main).update(__file__=path, __cached__=None, __loader__=SourceFileLoader("__main__", path))
    try:
        exec(code, vars(main))
    except SystemExit:
        raise
    except BaseException as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        raise SystemExit(130 if isinstance(error, KeyboardInterrupt) else 1) from None
    raise SystemExit(0)


def start() -> None:
    SourceFileLoader.get_code = get_code  # type: ignore[assignment, method-assign]
    if settings.IS_RECORDING:
        sys.addaudithook(probes.audit_hook({"exec": notice_execution}))
    if os.path.isfile(sys.argv[0]) and scope.place_of(sys.argv[0]).is_recorded:
        sys.addaudithook(ScriptHook())


class ScriptHook:
    __cantrace__ = True

    def __call__(self, event: str, arguments: Any) -> None:
        if event == "cpython.run_file":
            run_script(arguments[0])
