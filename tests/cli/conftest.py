"""Fixtures for every file, and the exit status by which CTest knows a skipped one."""

import importlib
import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

CTEST_SKIPPED = 77


@pytest.fixture
def spillway(tmp_path):
    from harness import Spillway

    program = os.environ.get("SPILLWAY")
    if not program:
        pytest.exit("set SPILLWAY to the program under test", pytest.ExitCode.USAGE_ERROR)
    return Spillway(Path(program).resolve(), tmp_path)


@pytest.fixture
def package(spillway, monkeypatch):
    """The Python package, with the program under test and the working directory of `spillway`."""
    from harness import CHECKOUT, environment

    monkeypatch.chdir(spillway.folder)
    wanted = {
        "SPILLWAY_PROGRAM": str(spillway.program),
        "PYTHONPATH": str(CHECKOUT / "python"),
        "MPLBACKEND": "agg",
    }
    for name in os.environ.keys() - environment().keys():
        monkeypatch.delenv(name)
    for name, value in environment(wanted).items():
        monkeypatch.setenv(name, value)
    return importlib.import_module("spillway")


def pytest_sessionfinish(session, exitstatus):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    # A file that skips as it is imported counts as having no tests.
    untroubled = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    if untroubled and outcomes.get("skipped") and not outcomes.get("passed"):
        session.exitstatus = CTEST_SKIPPED
