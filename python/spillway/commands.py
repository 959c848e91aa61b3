"""`spillway run` and `spillway plan`, as functions."""

import contextlib
import json
import warnings
from collections.abc import Mapping
from typing import Any

from spillway.errors import SpillwayWarning
from spillway.process import Process
from spillway.progress import Progress, has_viewer
from spillway.request import Deck, Request
from spillway.result import Result


def _flags(**options: object) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
        if value is not None and value is not False
    ]


def _follow(process: Process, progress: Progress) -> None:
    for event in process.events():
        if event["event"] == "warning":
            warnings.warn(event["text"], SpillwayWarning, stacklevel=3)
        progress.show(event)


def run(
    deck: Deck,
    overrides: Mapping[str, Any] | None = None,
    *,
    resume: bool = False,
    overwrite: bool = False,
    walltime: str | None = None,
    progress: bool | None = None,
) -> Result:
    """Runs a deck, which is a TOML file's path or a dict. Any field in it may be an array.

    Args:
        overrides: Values by their keys, as in `{"time.end": 2, "material[0].conductivity": 5}`.
        resume: Continue from the newest checkpoint, or start afresh if there is none.
        overwrite: Start afresh even over an unfinished run.
        walltime: Stop with a checkpoint before this much time, "H:MM:SS", has passed.
        progress: Whether to show a bar. By default a terminal or a notebook gets one.

    Raises:
        InputError: The deck was refused.
        RunError: The run failed.
        Stopped: A signal or a time limit came first.
        KeyboardInterrupt: After Ctrl-C, once the checkpoint is written.
    """
    flags = _flags(resume=bool(resume), overwrite=bool(overwrite), walltime=walltime, no_mpi=True)
    bar = Progress(has_viewer() if progress is None else progress)
    with Process("run", Request(deck, overrides), flags) as process, contextlib.closing(bar):
        _follow(process, bar)
        assert process.directory is not None
        result = Result(process.directory, process.printed())
        bar.finish(result.summary["steps"])
        return result


def plan(
    deck: Deck,
    overrides: Mapping[str, Any] | None = None,
    *,
    resume: bool = False,
    assume_gpu: str | None = None,
    ranks: int | None = None,
) -> dict[str, Any]:
    """Checks a deck without running it, and returns what `spillway plan --json` prints.

    Args:
        overrides: As for `run`.
        resume: Check the newest checkpoint too, and plan from there.
        assume_gpu: With no GPU here, plan for one with this much memory, such as "80 GiB".
        ranks: Plan for one of so many MPI ranks.
    """
    flags = _flags(json=True, resume=bool(resume), assume_gpu=assume_gpu, ranks=ranks)
    bar = Progress(has_viewer())
    with Process("plan", Request(deck, overrides), flags) as process, contextlib.closing(bar):
        _follow(process, bar)
        return dict(json.loads(process.printed()))
