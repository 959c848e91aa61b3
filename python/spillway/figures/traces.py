"""Draws what receivers recorded: a gather, or a curve for each."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import SubFigure
from numpy.typing import NDArray

from spillway.datasets import AXES
from spillway.figures.curves import draw_curves
from spillway.figures.labels import label_of, length_unit, literal, time_unit
from spillway.figures.panel import Panel

_MOST_CURVES = 10
_MOST_TRACES = 1500
_MOST_SAMPLES = 4000


def _places(traces: xr.DataArray) -> tuple[NDArray[Any], str]:
    """What a gather is drawn against: the offset, if that tells its receivers apart."""
    spreads = {axis: np.ptp(traces[axis].values) for axis in AXES}
    widest = max(spreads, key=spreads.__getitem__)
    is_level = "offset" in traces.coords and spreads["z"] < spreads[widest] / 4
    is_line = sorted(spreads.values())[1] < spreads[widest] / 4
    for name in ["offset"] * bool(is_level) + [widest] * bool(is_line):
        places = traces[name].values
        are_apart = (np.diff(np.sort(places)) > 1e-6 * spreads[widest]).all()
        if are_apart and np.ptp(places) > spreads[widest] / 4:
            unit = length_unit(np.ptp(places))
            return unit.of(places), unit.label(name)
    return traces["receiver"].values, "receiver"


def _thinned(traces: xr.DataArray, most_traces: int, most_samples: int) -> xr.DataArray:
    count, samples = traces.shape
    shown = np.linspace(0, count - 1, min(count, most_traces)).round().astype(int)
    return traces[shown, :: -(-samples // most_samples)].load().assign_attrs(receivers=count)


def _draw_gather(traces: xr.DataArray, room: SubFigure) -> None:
    places, label = _places(traces)
    order = np.argsort(places)
    unit = time_unit(float(traces["time"][-1]))
    values = traces.values[order].T
    # The direct wave would hide the echoes.
    limit = np.percentile(np.abs(values), 99) or np.abs(values).max() or 1
    axes = room.subplots()
    image = axes.pcolormesh(
        places[order],
        unit.of(traces["time"]),
        values,
        cmap="gray",
        vmin=-limit,
        vmax=limit,
        rasterized=True,
    )
    axes.invert_yaxis()
    axes.set(xlabel=label, ylabel=unit.label("time"))
    room.colorbar(image, ax=axes, label=label_of(traces), extend="both", pad=0.02)


def _names(traces: xr.DataArray) -> list[str]:
    places = np.transpose([traces[axis].values for axis in AXES])
    unit = length_unit(np.abs(places).max())
    usual = [f"({', '.join(f'{x:.4g}' for x in unit.of(place))}) {unit.name}" for place in places]
    given = traces["name"].values if "name" in traces.coords else usual
    return [literal(name or other) for name, other in zip(given, usual, strict=True)]


def _draw_probes(traces: xr.DataArray, room: SubFigure) -> None:
    axes = room.subplots()
    if traces.sizes["time"] > 1:
        curves = list(zip(_names(traces), traces, strict=True))
        part = f"{len(traces)} of {traces.receivers}" * (len(traces) < traces.receivers)
        draw_curves(axes, curves, label_of(traces), part)
    elif traces.sizes["receiver"] > _MOST_CURVES:
        places, label = _places(traces)
        axes.plot(places, traces.values, ".")
        axes.set(xlabel=label, ylabel=label_of(traces))
    else:
        axes.plot(traces.values, range(len(traces)), "o")
        axes.set_yticks(range(len(traces)), _names(traces))
        axes.set(xlabel=label_of(traces), ylabel="receiver")


def trace_panels(receivers: xr.Dataset, names: Sequence[str], of_waves: bool) -> list[Panel]:
    if not receivers:
        return []
    if "source_x" in receivers.coords:  # A B-scan is shown whole, and any other survey by one shot.
        shots = receivers["shot"].values
        if len(shots) > shots[-1] + 1:
            receivers = receivers.isel(receiver=shots == (shots[-1] + 1) // 2)
    is_gather = of_waves and receivers.sizes["receiver"] > _MOST_CURVES
    is_gather = is_gather and receivers.sizes["time"] > 1
    many = is_gather or receivers.sizes["time"] == 1
    most = (_MOST_TRACES, _MOST_SAMPLES) if many else (_MOST_CURVES, 1 << 20)
    usual = list(receivers)[: 6 if of_waves else 2]
    shown = [_thinned(receivers[name], *most) for name in names or usual]
    if of_waves and not names:  # The strongest component, of E if there is one.
        shown = [min(shown, key=lambda one: (str(one.name)[0], -float(abs(one).max())))]
    draw, height = (_draw_gather, 4.2) if is_gather else (_draw_probes, 2.8)
    return [Panel(functools.partial(draw, traces), height) for traces in shown]
