"""What testkin asks of the plugin."""

from __future__ import annotations

import json
import os
from typing import Any

VARIABLE = "TESTKIN_PLUGIN"
LEADER_VARIABLE = "TESTKIN_LEADER"
ORDERS_VARIABLE = "TESTKIN_ORDERS"
MUTANT_VARIABLE = "TESTKIN_MUTANT"
COMMAND_VARIABLE = "TESTKIN_COMMAND"

FOLDER = os.environ[VARIABLE]
with open(os.path.join(FOLDER, "settings.json"), encoding="utf-8") as file:
    VALUES: dict[str, Any] = json.load(file)
    STARTED = os.fstat(file.fileno()).st_mtime

ROOT: str = VALUES.get("root", "/")
IS_LISTING = VALUES["mode"] == "list"
IS_RECORDING = VALUES["mode"] == "record"
IS_MUTATING = VALUES["mode"] == "mutate"
