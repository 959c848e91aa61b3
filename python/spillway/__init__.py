"""Runs Spillway's decks, and reads and draws their results.

result = spillway.run("deck.toml", overrides={"time.end": 2})
result.final.temperature.sel(z=0.01, method="nearest")
result.plot()
"""

from spillway.commands import plan, run
from spillway.errors import InputError, RunError, SpillwayError, SpillwayWarning, Stopped
from spillway.inversion import Objective, misfit
from spillway.result import Result, open

__all__ = [
    "InputError",
    "Objective",
    "Result",
    "RunError",
    "SpillwayError",
    "SpillwayWarning",
    "Stopped",
    "misfit",
    "open",
    "plan",
    "run",
]
