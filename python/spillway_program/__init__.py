"""The compiled program. It is a package apart, so that the command starts without NumPy."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def path() -> Path:
    """The one that SPILLWAY_PROGRAM names, or else the one that was installed here."""
    return Path(os.environ.get("SPILLWAY_PROGRAM") or _installed())


def _installed() -> Path:
    return Path(__file__).parent / "bin" / "spillway"


def main() -> NoReturn:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(_installed(), ["spillway", *sys.argv[1:]])
