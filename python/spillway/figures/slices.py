"""Draws a field's planes side by side, with the model's outlines, or its curve in 1D."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import SubFigure
from numpy.typing import NDArray

from spillway.datasets import AXES
from spillway.figures.cuts import Cut, spacing, spanned
from spillway.figures.labels import Unit, label_of, length_unit
from spillway.figures.panel import WIDTH, Panel

_TALLEST = 3.2
_MOST_OUTLINED = 24


@dataclass(frozen=True)
class Scene:
    """What all the slices of one run share."""

    has_waves: bool = False
    z_is_depth: bool = False
    counts_voxels: bool = False
    has_materials: bool = False
    sources: NDArray[Any] = field(default_factory=lambda: np.empty((0, 3)))
    receivers: NDArray[Any] = field(default_factory=lambda: np.empty((0, 3)))


def in_matter(plane: xr.DataArray, cut: Cut) -> xr.DataArray:
    """With NaN in void."""
    if cut.model is None or not cut.model.isnull().any():
        return plane
    return plane.where(cut.model.notnull().values)


def colours_for(planes: Sequence[xr.DataArray], scene: Scene) -> dict[str, Any]:
    """The `norm` and `cmap` of an image."""
    values = np.concatenate([plane.values.ravel() for plane in planes])
    values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0, 1)
    unit, name = planes[0].attrs.get("units"), str(planes[0].name)
    if unit == "rad":
        return {"norm": Normalize(-np.pi, np.pi), "cmap": "twilight"}
    if unit == "min" and high > 0:  # Each degree doubles a dose.
        return {"norm": LogNorm(max(low, 1e-6 * high), high, clip=True), "cmap": "inferno"}
    if scene.has_waves and low < 0 < high:
        # The cells at a source would hide all others.
        limit = np.percentile(np.abs(values[values != 0]), 99.7)
        return {"norm": Normalize(-limit, limit), "cmap": "RdBu_r"}
    return {"norm": Normalize(low, high), "cmap": "inferno" if "temperature" in name else "viridis"}


def _edges(plane: xr.DataArray, axis: str) -> tuple[float, float]:
    half = spacing(plane, axis) / 2
    return float(plane[axis][0]) - half, float(plane[axis][-1]) + half


def _length(plane: xr.DataArray, axis: str) -> float:
    return float(np.ptp(_edges(plane, axis)))


def _is_layered(values: NDArray[Any]) -> bool:
    """A smooth medium changes from nearly every cell to the next."""
    return all(np.count_nonzero(np.diff(values, axis=axis)) < values.size / 2 for axis in (0, 1))


def _outline(axes: Axes, model: xr.DataArray, unit: Unit, colour: str, has_materials: bool) -> None:
    values = model.squeeze().fillna(-1).values
    places = [unit.of(model[axis]) for axis in spanned(model)]
    kinds = np.unique(values)
    style: dict[str, Any] = {"colors": colour, "linewidths": 0.6}
    if values.ndim == 1:
        if len(faces := np.flatnonzero(np.diff(values))) <= _MOST_OUTLINED:
            middles = (places[0][faces] + places[0][faces + 1]) / 2
            axes.vlines(middles, 0, 1, transform=axes.get_xaxis_transform(), **style)
    elif len(kinds) <= _MOST_OUTLINED and (has_materials or _is_layered(values)):
        for kind in kinds[1:]:
            axes.contour(*places, values == kind, [0.5], **style)
    else:
        levels = np.linspace(kinds[0], kinds[-1], 6)[1:-1]
        axes.contour(*places, values, levels, linestyles="solid", alpha=0.5, **style)


class SliceRow:
    """One quantity in some planes, which share their colours."""

    def __init__(
        self, planes: Sequence[xr.DataArray], cuts: Sequence[Cut], scene: Scene, title: str
    ) -> None:
        self.colours = colours_for(planes, scene)
        self.label = label_of(planes[0])
        self.tick_labels: Sequence[str] = ()
        self._planes, self._cuts, self._scene, self._title = planes, cuts, scene, title
        self._artists: list[Any] = []
        self._heading: Any = None
        longest = max(_length(plane, axis) for plane in planes for axis in AXES)
        self.unit = Unit("voxels", 1) if scene.counts_voxels else length_unit(longest)
        self._sizes = [(WIDTH - 1.2, 2.0)]
        if len(spanned(planes[0])) == 2:
            # Planes keep their proportions, unless a side would be too thin to read.
            sides = np.array([[_length(p, axis) for axis in spanned(p)] for p in planes])
            sides = np.maximum(sides, longest / 7)
            room = WIDTH - 1.2 - 0.7 * len(planes)
            sides *= min(room / sides[:, 0].sum(), _TALLEST / sides[:, 1].max())
            self._sizes = sides.tolist()

    def panel(self) -> Panel:
        widths, heights = zip(*self._sizes, strict=True)
        margin = 0.9 + 0.25 * (len(widths) > 1) + 0.25 * bool(self._title)
        width = min(sum(widths) + 1.4 + 0.7 * len(widths), WIDTH)
        return Panel(self._draw, max(heights) + margin - 0.2, width)

    def show(self, planes: Sequence[xr.DataArray], title: str) -> None:
        """Replaces the values of a row that has been drawn."""
        for artist, plane in zip(self._artists, planes, strict=True):
            if len(spanned(plane)) == 2:
                artist.set_data(plane.squeeze().values)
            else:
                artist.set_ydata(plane.values.ravel())
        self._heading.set_text(title)

    def _draw(self, room: SubFigure) -> None:
        widths = [width for width, _ in self._sizes]
        row = room.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
        for axes, plane, cut, size in zip(row, self._planes, self._cuts, self._sizes, strict=True):
            if len(spanned(plane)) == 2:
                self._draw_plane(axes, plane, cut, size[1] / size[0])
                axes.locator_params("x", nbins=max(size[0] // 0.5, 1), min_n_ticks=1)
            else:
                self._draw_curve(axes, plane, cut)
            place = (f"{axis} = {self.unit.text(plane[axis].item())}" for axis in cut.normals)
            axes.set_title(", ".join(place), fontsize="small", y=1)
        if len(spanned(self._planes[0])) == 2:
            self._add_colour_bar(room, row[-1])
        self._heading = room.suptitle(self._title, fontsize="medium")

    def _draw_curve(self, axes: Axes, line: xr.DataArray, cut: Cut) -> None:
        along = (spanned(line) or ["x"])[0]
        places = self.unit.of(line[along])
        self._artists += axes.plot(places, line.values.ravel(), "-" if line.size > 1 else "o")
        if cut.model is not None and line.size > 1:
            _outline(axes, cut.model, self.unit, "grey", self._scene.has_materials)
            axes.set_xlim(*self.unit.of(_edges(line, along)))
        axes.set(xlabel=self.unit.label(along), ylabel=self.label)
        self._mark_points(axes, [along])
        if self.tick_labels:
            axes.set_yticks(range(len(self.tick_labels)), self.tick_labels)

    def _draw_plane(self, axes: Axes, plane: xr.DataArray, cut: Cut, shape: float) -> None:
        across, up = spanned(plane)
        box = self.unit.of([_edges(plane, across), _edges(plane, up)])
        self._artists.append(
            axes.imshow(
                plane.squeeze().values,
                extent=tuple(box.flat),
                origin="lower",
                aspect="auto",
                interpolation="nearest" if self.tick_labels else None,
                **self.colours,
            )
        )
        if cut.model is not None:
            is_pale = self.colours["cmap"] == "RdBu_r" or cut.model.isnull().any()
            _outline(
                axes,
                cut.model,
                self.unit,
                "0.35" if is_pale else "white",
                self._scene.has_materials,
            )
        self._mark_points(axes, [across, up])
        is_depth = up == "z" and self._scene.z_is_depth
        axes.set(xlim=box[0], ylim=box[1][::-1] if is_depth else box[1], box_aspect=shape)
        axes.set(xlabel=self.unit.label(across), ylabel=self.unit.label(up))

    def _mark_points(self, axes: Axes, shown: list[str]) -> None:
        marks = ((self._scene.receivers, "v", "white", 5), (self._scene.sources, "*", "red", 11))
        for points, marker, colour, usual in marks:
            if len(points):
                places = [self.unit.of(points[:, AXES.index(axis)]) for axis in shown]
                look: dict[str, Any] = {"ms": 2.5 if len(points) > 60 else usual, "clip_on": False}
                if len(shown) == 1:
                    places.append(np.zeros(len(points)))
                    look["transform"] = axes.get_xaxis_transform()
                axes.plot(*places, marker, color=colour, mec="black", mew=0.3, **look)

    def _add_colour_bar(self, room: SubFigure, beside: Axes) -> None:
        width, height = self._sizes[-1]
        tall = max(1.3, *(size[1] for size in self._sizes)) / height
        place = beside.inset_axes((1 + 0.12 / width, (1 - tall) / 2, 0.14 / width, tall))
        is_clipped = self.colours["cmap"] == "RdBu_r"
        bar = room.colorbar(self._artists[-1], place, extend="both" if is_clipped else "neither")
        if self.tick_labels:
            bar.set_ticks(range(len(self.tick_labels)), labels=self.tick_labels)
        else:
            bar.set_label(textwrap.fill(self.label, int(14 * tall * height)))
