"""Draws curves against time or iterations, and those of a run's history."""

import functools
from collections.abc import Sequence

import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from spillway.figures.labels import label_of, time_unit, with_unit, words
from spillway.figures.panel import Panel

Curves = list[tuple[str, xr.DataArray]]

_RANGE = ("max", "mean", "rms", "min")
_RESIDUALS = ("flux_imbalance", "change")


def draw_curves(axes: Axes, curves: Curves, label: str, title: str = "") -> None:
    (clock,) = curves[0][1].dims
    unit = time_unit(max(float(curve[clock][-1]) for _, curve in curves))
    lines = []
    for _, curve in curves:
        places = unit.of(curve[clock]) if clock == "time" else curve[clock].values
        lines += axes.plot(places, curve.values, marker="." if curve.size < 40 else "")
    axes.set(xlabel=unit.label("time") if clock == "time" else str(clock), ylabel=label)
    axes.grid(alpha=0.3)
    if names := [name for name, _ in curves if name]:
        axes.legend(
            lines, names, title=title, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1)
        )


def _columns(history: xr.Dataset, names: Sequence[str]) -> Curves:
    """A scan has a curve for each axis that it was solved along."""
    axes = sorted({int(axis) for axis in history.get("axis", [])})
    if len(axes) < 2:
        return [(words(name) if len(names) > 1 else "", history[name]) for name in names]
    return [
        (f"{words(name)}, " * (len(names) > 1) + f"along {'xyz'[axis]}", own[name])
        for axis in axes
        for own in [history.isel(iteration=history["axis"].values == axis)]
        for name in names
    ]


def _groups(history: xr.Dataset, main_field: str) -> list[tuple[str, list[str]]]:
    """The columns that share a chart, and what they measure; the most telling first."""
    names = [str(name) for name in history]
    groups = [("relative residual", [name for name in names if name in _RESIDUALS])]
    groups += [(name, [name]) for name in ("effective_conductivity", "permeability", "free_energy")]
    for start in ["", *(name.removesuffix("min") for name in names if name.endswith("_min"))]:
        groups.append((start[:-1] or main_field, [start + moment for moment in _RANGE]))
    groups.append(("heat flowing in", [name for name in names if name.endswith("_flow")]))
    present = [(what, [name for name in own if name in names]) for what, own in groups]
    return [(what, own) for what, own in present if own]


def _draw_chart(history: xr.Dataset, what: str, names: list[str], room: SubFigure) -> None:
    axes = room.subplots()
    first = history[names[0]]
    label = with_unit(words(what), first.attrs.get("units")) if what else label_of(first)
    draw_curves(axes, _columns(history, names), label)
    if names[0] in _RESIDUALS and any((history[name] > 0).any() for name in names):
        axes.set_yscale("log", nonpositive="mask")


def history_panels(
    history: xr.Dataset, names: Sequence[str], main_field: str, most: int
) -> list[Panel]:
    if not history or 0 in history.sizes.values():
        return []
    groups = [("", [name]) for name in names] or _groups(history, main_field)[:most]
    return [Panel(functools.partial(_draw_chart, history, *group), 2.6) for group in groups]
