"""Chooses the planes of a field that a figure shows, and reads no more than those."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import xarray as xr

from spillway.datasets import AXES
from spillway.errors import InputError
from spillway.model import Model

Data = TypeVar("Data", xr.DataArray, xr.Dataset)

_MOST_ALONG_CURVE = 1 << 20


def spanned(data: xr.DataArray | xr.Dataset) -> list[str]:
    return [axis for axis in AXES if data.sizes[axis] > 1]


def spacing(data: xr.DataArray | xr.Dataset, axis: str) -> float:
    return float(data[axis][1] - data[axis][0]) if data.sizes[axis] > 1 else 0.0


@dataclass(frozen=True)
class Cut:
    """A plane or a line of cells, thinned to a picture's size, and the model's own cut there."""

    cells: dict[str, slice]
    model: xr.DataArray | None
    # Whether there is more of the grid beside it, so that its place needs saying.
    is_part: bool

    def of(self, data: Data) -> Data:
        return data.isel(self.cells).load()


def _cut(data: Any, shown: list[str], at: Mapping[str, float], model: Model, most: int) -> Cut:
    others = [axis for axis in AXES if axis not in shown]
    place = {a: at.get(a, float(data[a][data.sizes[a] // 2])) for a in others}

    def lies_here(section: xr.DataArray) -> bool:
        # A strided output need not have the very plane.
        slack = {a: (0.5 if a in at else 1) * spacing(data, a) for a in others}
        return spanned(section) == shown and all(
            np.isclose(section[a], place[a], 1e-9, 1.001 * slack[a] + 1e-15) for a in others
        )

    def misfit(section: xr.DataArray) -> tuple[float, float]:
        ends = sum(abs(float(section[a][i] - data[a][i])) for a in shown for i in (0, -1))
        return sum(abs(section[a].item() - place[a]) for a in others), ends

    section = min(filter(lies_here, model.sections), key=misfit, default=None)
    cells = {}
    for axis in others:
        wanted = place[axis] if section is None else section[axis].item()
        nearest = int(np.abs(data[axis].values - wanted).argmin())
        cells[axis] = slice(nearest, nearest + 1)
    for axis in shown:
        stride = -(-data.sizes[axis] // (most if len(shown) > 1 else _MOST_ALONG_CURVE))
        cells[axis] = slice(stride // 2, None, stride)
    axes = {axis for one in (data, *model.sections) for axis in spanned(one)}
    return Cut(cells, section, len(axes) > len(shown))


def cuts_through(
    data: xr.DataArray | xr.Dataset, at: Mapping[str, float], model: Model, most: int
) -> list[Cut]:
    """Three planes of a 3D grid, or those that `at` names; or else the whole grid."""
    for axis, place in at.items():
        if axis not in tuple(AXES):
            raise InputError(f"at: {axis!r} is no axis; give x, y or z")
        low, high, slack = float(data[axis][0]), float(data[axis][-1]), spacing(data, axis)
        if slack and not low - slack <= place <= high + slack:
            raise InputError(f"at: {axis} = {place} m is not within {low:.6g} to {high:.6g} m")
    axes = spanned(data)
    if len(axes) < 3:
        return [_cut(data, axes, {}, model, most)]
    normals = [axis for axis in "zyx" if axis in at or not at]
    return [_cut(data, [a for a in axes if a != normal], at, model, most) for normal in normals]
