"""The cuts through the materials or the medium that a run leaves for figures."""

import json
from dataclasses import dataclass, field

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from spillway.datasets import AXES


@dataclass(frozen=True)
class Model:
    title: str = ""
    # If there are any, the sections hold positions among them, and NaN in void.
    materials: list[str] = field(default_factory=list)
    voids: list[int] = field(default_factory=list)
    sources: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 3)))
    # The first are those through the middle of the whole grid.
    sections: list[xr.DataArray] = field(default_factory=list)

    @property
    def varies(self) -> bool:
        cuts = [section.fillna(-1).values.ravel() for section in self.sections]
        return bool(cuts) and bool(np.ptp(np.concatenate(cuts)) > 0)


def read_model(text: str) -> Model:
    said = json.loads(text)
    sections = []
    for cut in said["sections"]:
        levels = np.repeat(cut["levels"], cut["lengths"]).reshape(cut["shape"][::-1])
        values = np.where(levels < 0, np.nan, said["least"] + said["step"] * levels)
        places = zip(AXES, cut["first"], cut["spacing"], cut["shape"], strict=True)
        coordinates = {axis: first + step * np.arange(count) for axis, first, step, count in places}
        sections.append(xr.DataArray(values, coordinates, ("z", "y", "x")))
    sources = np.array(said["sources"], float).reshape(-1, 3)
    return Model(said["title"], said["materials"], said["voids"], sources, sections)
