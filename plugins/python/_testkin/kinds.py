"""Names the types of values, for their kinds."""

from __future__ import annotations

import sys
import weakref

from . import log, probes, scope
from .functions import id_of

known: dict[int, tuple[int, weakref.ref[type]]] = {}


def attribute(cls: type, name: str) -> str:
    """A metaclass is the project's code, which must not run."""
    value = vars(type)[name].__get__(cls)
    return value if isinstance(value, str) else ""


def is_defined_by_tests(cls: type) -> bool:
    module = sys.modules.get(attribute(cls, "__module__"))
    path = module and object.__getattribute__(module, "__dict__").get("__file__")
    return isinstance(path, str) and scope.place_of(path).is_test_code


def name_type(cls: type) -> int:
    """A type that a test defines would make that test unlike all others, so its base stands in."""
    address = id(cls)
    if address in known:
        return known[address][0]

    def forget(_: object) -> None:
        known.pop(address, None)
        forget_type(address)

    forget_type = probes.forget_type
    base = next(own for own in vars(type)["__mro__"].__get__(cls) if not is_defined_by_tests(own))
    name = log.clean(attribute(base, "__name__"))
    number = id_of(attribute(base, "__module__"), name)
    log.tell(type=number, name=name)
    known[address] = number, weakref.ref(cls, forget)
    return number


def start() -> None:
    """Again for each new log."""
    known.clear()
    probes.name_types_by(name_type)
