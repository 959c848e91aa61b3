"""Fails unless this Python is new enough, and has all that requirements.txt lists."""

import sys
from importlib.metadata import version
from pathlib import Path

for line in Path(__file__).with_name("requirements.txt").read_text().split():
    name, least = line.split(">=")
    found = [int(part) for part in version(name).split(".") if part.isdigit()]
    assert found >= [int(part) for part in least.split(".")], line
assert sys.version_info >= (3, 11)
