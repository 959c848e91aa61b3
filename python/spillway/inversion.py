"""The misfit of a deck with [gradient], as a function of the velocity."""

import tempfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spillway.commands import plan, run
from spillway.errors import InputError
from spillway.request import Deck

Overrides = Mapping[str, Any] | None
MisfitAndGradient = tuple[float, NDArray[np.float64]]

_FIRST_STEP = 0.02  # Of the mean velocity, where the gradient is greatest.


def _grid_of(velocity: ArrayLike, deck: Deck, overrides: Overrides) -> dict[str, Any]:
    """The overrides that keep the grid, even if it took after a velocity file."""
    own = {**(overrides or {}), "run": {"backend": "cpu"}}
    try:
        planned = plan(deck, own)
    except InputError as first:
        try:  # The deck need have no velocity of its own.
            planned = plan(deck, {**own, "wave.velocity": float(np.min(np.asarray(velocity)))})
        except InputError:
            raise first from None
    return {f"grid.{key}": planned[key] for key in ("shape", "spacing", "origin")}


def _evaluate(
    velocity: ArrayLike, deck: Deck, overrides: Overrides, grid: Mapping[str, Any]
) -> MisfitAndGradient:
    values = np.asarray(velocity, np.float64)
    shape = tuple(grid["grid.shape"][::-1])
    if values.squeeze().shape not in (tuple(n for n in shape if n > 1), (np.prod(shape),)):
        raise InputError(
            f"velocity: its shape is {values.shape}; give the grid's nodes as [z, y, x] = "
            f"{list(shape)}, with or without axes of 1, or flattened"
        )
    with tempfile.TemporaryDirectory(prefix="spillway-") as folder:
        own = {"wave.velocity": values.reshape(shape), "output": {"directory": folder}}
        result = run(deck, {**(overrides or {}), **grid, **own}, progress=False)
        if "misfit" not in result.summary.get("result", {}):
            raise InputError("deck: gradient.observed: missing; give the traces to be fitted")
        gradient = np.asarray(result.gradient["velocity"], np.float64)
    return result.summary["result"]["misfit"], gradient.reshape(values.shape)


def misfit(velocity: ArrayLike, deck: Deck, overrides: Overrides = None) -> MisfitAndGradient:
    """Returns half the sum of (trace - observed)^2, and its derivative by each node's velocity.

    Args:
        velocity: In m/s at the grid's nodes, as [z, y, x], as a section's [z, x], or flattened.
            The gradient has the same shape.
        deck: One with `gradient.observed`. Any velocity in it is replaced, and nothing is kept on
            disk.
        overrides: As for `run`.
    """
    return _evaluate(velocity, deck, overrides, _grid_of(velocity, deck, overrides))


class Objective:
    """`misfit` as a function for `scipy.optimize.minimize(..., jac=True)`.

    A misfit in Pa^2 is so small that an optimiser would stop where it starts. So this multiplies it
    by `scale`, which makes a step along the first gradient change the velocity by up to 2%.

    Attributes:
        misfits: That of each call so far, not scaled.
        scale: Set by the first call.
    """

    def __init__(self, deck: Deck, overrides: Overrides = None) -> None:
        self._problem = (deck, overrides)
        self._grid: dict[str, Any] = {}
        self.misfits: list[float] = []
        self.scale = 1.0

    def __call__(self, velocity: ArrayLike) -> MisfitAndGradient:
        self._grid = self._grid or _grid_of(velocity, *self._problem)
        value, gradient = _evaluate(velocity, *self._problem, self._grid)
        if not self.misfits and gradient.any():
            self.scale = float(_FIRST_STEP * np.mean(np.asarray(velocity)) / abs(gradient).max())
        self.misfits.append(value)
        return self.scale * value, self.scale * gradient
