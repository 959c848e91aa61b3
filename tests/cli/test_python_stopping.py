"""A run from Python shows its progress, and whatever stops it leaves a checkpoint."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import sys
import termios

import nbformat
import numpy as np
import pytest
from decks import GRID, varied
from harness import HANG_SECONDS, Output, assert_mentions, assert_same_results, wait_until
from nbclient import NotebookClient
from resumable_decks import CONDUCTION, HEAT

ENDLESS = varied(HEAT, time={"steps": 10**8}, output={"every": None})
SOURCE = np.arange(693.0).reshape(GRID["shape"][::-1])
SCRIPT = f"""
import numpy, spillway
spillway.run({ENDLESS}, {{"heat.source": numpy.arange(693.0).reshape{SOURCE.shape}}})
"""


@contextlib.contextmanager
def running(output):
    command = [sys.executable, "-c", SCRIPT]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as own:
        try:
            wait_until(lambda: (output.path / "model.png").exists() or own.poll() is not None)
            yield own
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(own.pid, signal.SIGKILL)


def assert_resumes(package, output):
    stop = output.summary()["steps"]
    further = {"heat.source": SOURCE, "time.steps": stop + 25}
    with pytest.raises(package.InputError, match="overwrite=True"):
        package.run(ENDLESS, further)
    assert package.run(ENDLESS, further, resume=True).summary["resumed_from_step"] == stop > 0
    whole = package.run(ENDLESS, further | {"output.directory": "whole"})
    assert_same_results(output, Output(whole.folder))


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["terminal", "python alone"])
def test_ctrl_c_leaves_a_checkpoint(spillway, package, send):
    output = Output(spillway.folder / "out")
    with running(output) as python:
        send(python.pid, signal.SIGINT)
        assert_mentions(python.communicate(timeout=HANG_SECONDS)[1], "resume=True", "KeyboardInt")
    assert output.summary()["stopped_by"] == "SIGINT"
    assert_resumes(package, output)


def test_a_killed_python_leaves_a_checkpoint_and_no_run(spillway, package):
    output = Output(spillway.folder / "out")
    with running(output) as python:
        python.kill()
        wait_until((output.path / "summary.json").exists)
        assert output.summary()["stopped_by"] == "SIGTERM"
        assert output.summary()["checkpoint"] in output.names()


def test_a_time_limit_raises_stopped(spillway, package):
    with pytest.raises(package.Stopped, match="^stopped by .* at step"):
        package.run(ENDLESS, {"heat.source": SOURCE}, walltime="0:00:01")
    with pytest.warns(package.SpillwayWarning, match="has stopped"):
        assert not package.open("out").final
    assert_resumes(package, Output(spillway.folder / "out"))


def test_a_terminal_gets_a_bar_and_a_log_gets_nothing(package):
    command = [
        sys.executable,
        "-c",
        f"import spillway; spillway.run({HEAT}); spillway.run({CONDUCTION})",
    ]
    quiet = subprocess.run(command, capture_output=True, check=True)
    assert quiet.stdout + quiet.stderr == b""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 120))
    with open(ours, "rb", 0) as screen, open(theirs, "wb") as terminal:
        subprocess.run(command, stderr=terminal, check=True)
        shown = screen.read(1 << 16).decode()
    assert re.search(r"100%\|.*\| 100/100", shown) and re.search(r"[1-9]\d+ iterations", shown)


def test_a_notebook_gets_a_bar_and_a_figure(package, monkeypatch, tmp_path):
    monkeypatch.delenv("MPLBACKEND")
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    cell = nbformat.v4.new_code_cell(f"import spillway\nspillway.run({HEAT}).plot()")
    NotebookClient(nbformat.v4.new_notebook(cells=[cell]), timeout=HANG_SECONDS).execute()
    shown = "".join(one.get("text") or one.data["text/plain"] for one in cell.outputs)
    assert "/100" in shown and "Warning" not in shown
    assert sum("image/png" in one.get("data", {}) for one in cell.outputs) == 1
