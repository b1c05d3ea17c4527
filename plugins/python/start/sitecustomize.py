"""Starts testkin's plugin, and then the sitecustomize that this one hides, if there is one.

Every Python that a recorded command starts reads this file, however old it is.
"""

import os
import sys


def load_plugin(home):
    # type: (str) -> None
    """Its code has names like <testkin/loader>, so that coverage tools leave it alone."""
    from importlib import import_module, machinery

    class Loader(machinery.SourceFileLoader):
        def get_code(self, fullname):  # type: ignore[no-untyped-def]
            return compile(self.get_data(self.path), "<testkin/" + fullname + ">", "exec")

    def find_in(path):  # type: ignore[no-untyped-def]
        return machinery.FileFinder(
            path, (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES), (Loader, [".py"])
        )

    package = type(sys)("_testkin")
    package.__path__ = [os.path.join(home, "_testkin")]
    sys.path_importer_cache[package.__path__[0]] = find_in(package.__path__[0])  # type: ignore[no-untyped-call]
    sys.modules["_testkin"] = package
    import_module("_testkin.start").start()


def refuse(cause):
    # type: (str) -> None
    import json

    folder = os.environ["TESTKIN_PLUGIN"]
    log = os.environ.get("TESTKIN_LEADER") or os.path.join(folder, "log-refusals")
    text = "testkin cannot observe " + sys.executable + ": " + cause
    with open(log, "a") as file:
        file.write(json.dumps({"refusal": text}) + "\n")


def main():
    # type: () -> None
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if os.path.abspath(path) != folder]
    own = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if "sitecustomize" not in str(error):
            raise
    finally:
        sys.modules.setdefault("sitecustomize", own)
    if not os.path.isdir(os.environ.get("TESTKIN_PLUGIN", "")):
        return
    if sys.hexversion < 0x03090000:
        refuse("it is older than 3.9")
    elif sys.implementation.name != "cpython" or "t" in sys.abiflags:
        refuse("it is not CPython with its global lock")
    else:
        load_plugin(os.path.dirname(folder))


main()
