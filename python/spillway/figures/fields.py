"""The fields, statistics and model that each equation's users would show."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import xarray as xr
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.colors import ListedColormap, Normalize

from spillway.datasets import AXES
from spillway.figures.cuts import Cut, cuts_through, misses, spanned
from spillway.figures.labels import literal, time_unit, with_unit, words
from spillway.figures.panel import Panel, stack
from spillway.figures.slices import Scene, SliceRow, colours_for, in_matter
from spillway.result import Result

At = Mapping[str, float]

_PIXELS = 1000
_FILM_PIXELS = 400
_MOST_FRAMES = 100
_MOST_MARKS = 5000
_MOST_LISTED_MATERIALS = 20
# The vectors that are shown by their size, and the starts of their components' names.
_VECTORS = {"conduction": ("flux", "flux_"), "flow": ("speed", "velocity_")}


def has_waves(result: Result) -> bool:
    return "wave" in result.deck or _has_components(result)


def _has_components(result: Result) -> bool:
    """Whether it is a wave of several fields, some of which may be silent."""
    return "maxwell" in result.deck or "elastic" in result.deck


def _scene(result: Result) -> Scene:
    counts_voxels = "conduction" in result.deck and result.summary.get("spacing") == [1, 1, 1]
    return Scene(
        has_waves(result), "wave" in result.deck, counts_voxels, bool(result.model.materials)
    )


def field_names(result: Result, data: xr.Dataset) -> list[str]:
    """Its variables, and the size of any vector that they make."""
    names = [str(name) for name in data]
    return names + [
        size
        for equation, (size, start) in _VECTORS.items()
        if equation in result.deck and sum(start in name for name in names) > 1
    ]


def _quantities(result: Result, plane: xr.Dataset) -> dict[str, xr.DataArray]:
    found = {str(name): array for name, array in plane.data_vars.items()}
    for equation, (name, start) in _VECTORS.items():
        parts = [found.pop(key) for key in list(found) if equation in result.deck and start in key]
        if len(parts) > 1:
            size = np.linalg.norm([part.values for part in parts], axis=0)
            found[name] = parts[0].copy(data=size).rename(name)
        else:
            found |= {str(part.name): part for part in parts}
    return found


def _planes(
    result: Result, data: xr.Dataset, cuts: Sequence[Cut], names: Sequence[str], most: int
) -> list[list[xr.DataArray]]:
    """For each of `names`, or of the `most` usual quantities, its values in each cut."""
    if names:
        return [
            [
                in_matter(
                    cut.of(data[name]) if name in data else _quantities(result, cut.of(data))[name],
                    cut,
                )
                for cut in cuts
            ]
            for name in names
        ]
    # A typed equation may have hundreds of fields.
    main = result.summary.get("field")
    first = data[sorted(data, key=lambda name: name != main)[: max(most, 6)]]
    read = [_quantities(result, cut.of(first)) for cut in cuts]
    rows = [
        [in_matter(own[name], cut) for own, cut in zip(read, cuts, strict=True)] for name in read[0]
    ]
    if _has_components(result):
        peaks = [max(float(abs(plane).max()) for plane in row) for row in rows]
        ranked = sorted(zip(rows, peaks, strict=True), key=lambda r: (_kind_of(r[0][0]), -r[1]))
        rows = [row for row, peak in ranked if peak > 0] or rows[:1]
    return rows[:most]


def _kind_of(plane: xr.DataArray) -> int:
    """E comes before H, and velocity before pressure."""
    return "ehvp".find(str(plane.name)[0])


def _moment(data: xr.Dataset, span: float | None = None) -> str:
    if "axis" in data.coords:
        return f"solved along {data['axis'].item()}"
    if "time" in data.coords:
        return f"t = {time_unit(span or float(data['time'])).text(float(data['time']))}"
    return f"iteration {int(data['iteration'])}" if span else ""


def field_panels(result: Result, names: Sequence[str], at: At, most: int) -> list[Panel]:
    """Of the end, or else of the last snapshot."""
    whole = result.final or result.snapshots.isel(time=-1, iteration=-1, missing_dims="ignore")
    if not whole:
        return []
    cuts = cuts_through(whole, at, result.model, _PIXELS)
    parts = [whole.sel(axis=a) for a in whole["axis"].values] if "axis" in whole.dims else [whole]
    panels = []
    for data in parts:
        rows = _planes(result, data, cuts, names, most)
        for number, planes in enumerate(rows[-1:] if len(parts) > 1 and not names else rows):
            title = _moment(data) if number == 0 else ""
            panels.append(SliceRow(planes, cuts, _scene(result), title).panel())
    return panels


def statistic_panels(result: Result, names: Sequence[str], at: At, most: int) -> list[Panel]:
    usual = sorted(result.statistics, key=lambda name: name.endswith("_phase"))[:most]
    panels = []
    for name in names or [own for own in usual if not misses(result.statistics[own], at)]:
        cuts = cuts_through(result.statistics[name], at, result.model, _PIXELS)
        planes = [in_matter(cut.of(result.statistics[name]), cut) for cut in cuts]
        panels.append(SliceRow(planes, cuts, _scene(result), "").panel())
    return panels


def gradient_panels(result: Result, names: Sequence[str], at: At) -> list[Panel]:
    panels = []
    for name in names or map(str, result.gradient):
        cuts = cuts_through(result.gradient[name], at, result.model, _PIXELS)
        planes = [cut.of(result.gradient[name]).load() for cut in cuts]
        # The few nodes at the sources and receivers would take all the colours.
        limit = max(np.percentile(np.abs(plane), 98) for plane in planes) or 1
        row = SliceRow(planes, cuts, _scene(result), "")
        row.colours = {"norm": Normalize(-limit, limit), "cmap": "RdBu_r"}
        row.label = "gradient by velocity" if name == "velocity" else str(name)
        panels.append(row.panel())
    return panels


def model_panels(result: Result) -> list[Panel]:
    model = result.model
    if not model.varies:
        return []
    is_solid = len({axis for section in model.sections for axis in spanned(section)}) == 3
    planes = model.sections[: 3 if is_solid else 1]
    places = [result.receivers[axis].values for axis in AXES if result.receivers]
    receivers = np.transpose(places).reshape(-1, 3)
    scene = replace(
        _scene(result),
        has_waves=False,
        sources=model.sources,
        receivers=receivers[:: len(receivers) // _MOST_MARKS + 1],
    )
    cuts = [Cut({}, None, [a for a in AXES if is_solid and p.sizes[a] == 1]) for p in planes]
    row = SliceRow(planes, cuts, scene, "")
    row.label = with_unit(words(model.title), None)
    if 0 < (count := len(model.materials)) <= _MOST_LISTED_MATERIALS:
        palette = plt.get_cmap("Set2" if count <= 8 else "tab20")(np.arange(count))
        palette[model.voids] = 1
        row.colours = {"norm": Normalize(-0.5, count - 0.5), "cmap": ListedColormap(palette)}
        row.tick_labels = [literal(name) for name in model.materials]
    return [row.panel()]


def film(result: Result, name: str | None, at: At) -> FuncAnimation:
    """All its frames share their colours."""
    snapshots = result.snapshots
    clock = "time" if "time" in snapshots.dims else "iteration"
    count = snapshots.sizes[clock]
    chosen = np.linspace(0, count - 1, min(count, _MOST_FRAMES)).round().astype(int)
    moments = [snapshots.isel({clock: number}) for number in chosen]
    cuts = cuts_through(snapshots, at, result.model, _FILM_PIXELS)
    if name is None and _has_components(result):
        name = str(_planes(result, moments[len(moments) // 2], cuts, [], 1)[0][0].name)
    frames = [_planes(result, data, cuts, [name] if name else [], 1)[0] for data in moments]
    titles = [_moment(data, float(snapshots[clock][-1])) for data in moments]
    row = SliceRow(frames[-1], cuts, _scene(result), titles[-1])
    planes = [plane for frame in frames for plane in frame]
    row.colours = colours_for(planes, _scene(result))
    figure = stack([row.panel()])
    if len(spanned(planes[0])) < 2:
        heights = np.concatenate([plane.values.ravel() for plane in planes])
        figure.axes[0].update_datalim([(0, np.nanmin(heights)), (0, np.nanmax(heights))], False)
        figure.axes[0].autoscale_view(scalex=False)
    # Laid out again for each frame, it would shake.
    figure.draw_without_rendering()
    figure.set_layout_engine("none")

    def show(number: int) -> list[Artist]:
        row.show(frames[number], titles[number])
        return []

    return FuncAnimation(figure, show, len(frames), interval=100)
