"""Chooses the planes of a field that a figure shows, and reads no more than those."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import xarray as xr
from numpy.typing import NDArray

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
    # The axes along which there is more of the grid, so that its place needs saying.
    normals: list[str]

    def of(self, data: Data) -> Data:
        return data.isel(self.cells).load()


def _within(data: xr.DataArray | xr.Dataset, axis: str, places: Any) -> NDArray[np.intp]:
    """The positions of the cells that lie at any of those places."""
    first, step = float(data[axis][0]), spacing(data, axis)
    if not step:
        return np.flatnonzero([np.isclose(places, first, 1e-9, 1e-15).any()])
    positions = (np.asarray(places) - first) / step
    nearest = positions.round().astype(np.intp)
    is_cell = (np.abs(positions - nearest) < 1e-3) & (nearest >= 0) & (nearest < data.sizes[axis])
    return np.asarray(nearest[is_cell])


def _cut(data: Any, shown: list[str], at: Mapping[str, float], model: Model, most: int) -> Cut:
    cells = {}
    for axis in AXES:
        if axis in shown:
            stride = -(-data.sizes[axis] // (most if len(shown) > 1 else _MOST_ALONG_CURVE))
            cells[axis] = slice(stride // 2, None, stride)
        else:
            places = data[axis].values
            nearest = int(np.abs(places - at.get(axis, places[len(places) // 2])).argmin())
            cells[axis] = slice(nearest, nearest + 1)
    plane = data.isel({axis: own for axis, own in cells.items() if axis not in shown})

    best, most_shared = None, 0
    for section in model.sections:
        here = {axis: _within(section, axis, plane[axis]) for axis in AXES}
        counts = [len(here[axis]) - (axis in shown) for axis in AXES]
        # A section of a smaller box would leave the rest of the plane without outlines.
        covers = all(
            len(here[a]) and np.ptp(section[a].values[here[a]]) > _span(plane, a) for a in shown
        )
        if covers and (shared := math.prod(counts)) > most_shared:
            best, most_shared = section.isel(here), shared
    if best is not None and model.voids:  # Only those cells are known to be matter or void.
        for axis in shown:
            own = _within(data, axis, best[axis])
            cells[axis] = slice(own[0], own[-1] + 1, own[1] - own[0])
    axes = {axis for one in (data, *model.sections) for axis in spanned(one)}
    return Cut(cells, best, [axis for axis in AXES if axis in axes and axis not in shown])


def _span(plane: Any, axis: str) -> float:
    """What a section must cover along an axis, allowing for its thinning."""
    return float(0.98 * np.ptp(plane[axis].values))


def misses(data: xr.DataArray | xr.Dataset, at: Mapping[str, float]) -> str | None:
    """Why it lacks one of the planes or lines that `at` names."""
    for axis, place in at.items():
        if axis not in tuple(AXES):
            raise InputError(f"at: {axis!r} is no axis; give x, y or z")
        low, high = float(data[axis][0]), float(data[axis][-1])
        slack = data[axis].attrs["spacing"]
        if not low - slack <= place <= high + slack:
            return f"at: {axis} = {place} m is not within {low:.6g} to {high:.6g} m"
    return None


def cuts_through(
    data: xr.DataArray | xr.Dataset, at: Mapping[str, float], model: Model, most: int
) -> list[Cut]:
    """The cuts that `at` names; or else three planes of a 3D grid, or the whole of another."""
    if problem := misses(data, at):
        raise InputError(problem)
    axes = spanned(data)
    normals = [a for a in reversed(axes) if a in at] if len(axes) > 1 else []
    normals = normals or (axes[::-1] if len(axes) == 3 else [""])
    return [_cut(data, [a for a in axes if a != normal], at, model, most) for normal in normals]
