"""Puts the plugin's hooks into a Python that is just starting."""

from __future__ import annotations

import _frozen_importlib  # type: ignore[import-not-found]
import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import children, kinds, loader, log, probes, runners, settings

imported: set[str] = set()


def is_first_import(spec: ModuleSpec) -> bool:
    """What a first import runs serves all tests. A test that imports a module again tests that."""
    return spec.name not in imported


def after_import(spec: ModuleSpec, module: ModuleType) -> None:
    imported.add(spec.name)
    runners.adapt(spec.name, module)


def start() -> None:
    if settings.LEADER_VARIABLE in os.environ:
        log.follow(os.environ[settings.LEADER_VARIABLE])
    probes.activate(int(os.environ.get(settings.MUTANT_VARIABLE, 0)))
    _frozen_importlib._load_unlocked = probes.wrap_loading(
        _frozen_importlib._load_unlocked, is_first_import, after_import
    )
    for name, module in list(sys.modules.items()):
        runners.adapt(name, module)
    children.start()
    if settings.IS_RECORDING:
        kinds.start()
    if settings.IS_RECORDING or settings.IS_MUTATING:
        loader.start()
