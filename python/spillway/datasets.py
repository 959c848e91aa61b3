"""Gives an output's files their dimensions, coordinates and units."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray

from spillway.output_file import OutputFile, lazy_stack

AXES = "xyz"

_HISTORY_UNITS = {"energy": "J", "heat_in": "J", "flow": "W", "permeability": "m^2"}
_MOMENTS = ("min", "max", "mean", "rms")


def _attributes(owner: h5py.HLObject) -> dict[str, Any]:
    return {name: value for name, value in owner.attrs.items() if name != "DIMENSION_LABELS"}


def _variable(files: Sequence[OutputFile], name: str, dims: Sequence[str], **more: Any) -> Any:
    """With one file, `dims` may leave out the first."""
    with files[0].opened() as file:
        rank, attributes = file[name].ndim, _attributes(file[name]) | more
    # They would be wrong for a part of it, and the coordinates say the same.
    for stale in ("origin", "spacing"):
        attributes.pop(stale, None)
    if len(dims) > rank:
        return xr.Variable(dims, lazy_stack(files, name), attributes)
    return xr.Variable(("file", *dims), lazy_stack(files, name), attributes)[0]


def _cell_coordinates(file: h5py.File, name: str) -> dict[str, Any]:
    said = _attributes(file) | _attributes(file[name])
    on_nodes = said["centring"] == "node"
    # The program finds these again if the array becomes a field of another deck.
    kept = {
        key: said[key] for key in ("spillway_version", "scan_corner", "scan_size") if key in said
    }
    coordinates = {}
    for axis, letter in enumerate(AXES):
        cells = np.arange(file[name].shape[2 - axis]) + (0 if on_nodes else 0.5)
        attributes = {"units": "m", "axis": letter.upper(), "spacing": said["spacing"][axis]} | kept
        if on_nodes and letter == "z":
            attributes["positive"] = "down"
        coordinates[letter] = (
            letter,
            said["origin"][axis] + cells * said["spacing"][axis],
            attributes,
        )
    return coordinates


def fields(
    files: Sequence[OutputFile], along: str | None = None, names: Sequence[str] | None = None
) -> xr.Dataset:
    """The fields of one file, or of several `along` a new dimension."""
    dims = [*([along] if along else []), "z", "y", "x"]
    with files[0].opened() as file:
        names = names or list(file)
        variables = {name: _variable(files, name, dims) for name in names}
        attributes = _attributes(file)
        for variable in variables.values():
            if "time" in variable.attrs:
                variable.attrs["seconds_later"] = variable.attrs.pop("time") - attributes["time"]
        return xr.Dataset(variables, _cell_coordinates(file, names[0]), attributes)


def with_instants(dataset: xr.Dataset, files: Sequence[OutputFile], clock: str) -> xr.Dataset:
    """Adds the files' time and step, or their iteration."""
    instants = []
    for one in files:
        with one.opened() as file:
            instants.append((file.attrs["time"], file.attrs["step"]))
    dims = [clock] if clock in dataset.dims else []
    times, steps = (np.array(own if dims else own[0]) for own in zip(*instants, strict=True))
    if dims:
        dataset.attrs = {k: v for k, v in dataset.attrs.items() if k not in ("time", "step")}
    return _with_clock(dataset, dims, clock, times, steps)


def _with_clock(
    dataset: xr.Dataset, dims: list[str], clock: str, times: NDArray[Any], steps: NDArray[Any]
) -> xr.Dataset:
    if clock == "iteration":
        return dataset.assign_coords(iteration=(dims, steps))
    return _with_others(dataset, time=(dims, times, {"units": "s"}), step=(dims, steps))


def _with_others(dataset: xr.Dataset, **coordinates: Any) -> xr.Dataset:
    """A typed equation's field keeps its name, even if that is a coordinate's."""
    return dataset.assign_coords({k: v for k, v in coordinates.items() if k not in dataset})


def _offsets(positions: NDArray[Any], source: NDArray[Any]) -> NDArray[Any]:
    """Horizontal distances, which are negative before the source along the spread."""
    apart = (positions - source)[:, :2]
    along = np.argmax(np.ptp(positions[:, :2], axis=0))
    return np.asarray(np.where(apart[:, along] < 0, -1, 1) * np.hypot(*apart.T))


def receivers(
    source: OutputFile, clock: str, main_field: str | None, shot: NDArray[Any] | None
) -> xr.Dataset:
    with source.opened() as file:
        of_shots = ("shot", "source_positions") if "source_positions" in file else ()
        variables = {
            name: _variable([source], name, ("receiver", "time"))
            for name in file
            if name not in ("time", "positions", "names") and name not in of_shots
        }
        if main_field and "traces" in variables:
            variables["traces"].attrs["long_name"] = main_field
        positions = file["positions"][...]
        coordinates: dict[str, Any] = {
            "receiver": np.arange(len(positions)),
            "time": ("time", file["time"][...], {"units": "s"} if clock == "time" else {}),
        }
        for axis, letter in enumerate(AXES):
            coordinates[letter] = ("receiver", positions[:, axis], {"units": "m"})
        if of_shots:
            shot = file["source_positions"][...]
            coordinates["shot"] = ("receiver", file["shot"][...])
            for axis, letter in enumerate(AXES):
                coordinates[f"source_{letter}"] = ("receiver", shot[:, axis], {"units": "m"})
        if shot is not None:
            coordinates["offset"] = ("receiver", _offsets(positions, shot), {"units": "m"})
        dataset = _with_others(xr.Dataset(variables, attrs=_attributes(file)), **coordinates)
        if "names" in file and "name" not in dataset:
            names = file["names"].asstr()[...]
            dataset = dataset.assign_coords(name=("receiver", names)).set_xindex("name")
        return dataset


def _shots(columns: Mapping[str, NDArray[np.float64]]) -> xr.Dataset:
    """A survey's history."""
    variables = {}
    for name, values in columns.items():
        counts = name in ("shot", "traces")
        units = {"units": "m"} if name in ("x", "y", "z") else {}
        variables[name] = ("shot", values.astype(np.int64) if counts else values, units)
    return xr.Dataset(variables)


def history(text: str, clock: str, main_field: str | None, units: Mapping[str, str]) -> xr.Dataset:
    """`units` are those of the fields."""
    heading, _, rows = text.partition("\n")
    names = heading.split(",")
    table = (
        np.loadtxt(io.StringIO(rows), delimiter=",", ndmin=2) if rows else np.empty((0, len(names)))
    )
    if names[0] == "shot":
        return _shots(dict(zip(names, table.T, strict=True)))
    variables = {}
    for name, values in list(zip(names, table.T, strict=True))[2:]:
        field, _, last = name.rpartition("_")
        if last in _MOMENTS:
            unit = units.get(field or main_field or "")
        else:
            unit = _HISTORY_UNITS.get("flow" if last == "flow" else name)
        variables[name] = (clock, values, {"units": unit} if unit else {})
    steps = table[:, 0].astype(np.int64)
    return _with_clock(xr.Dataset(variables), [clock], clock, table[:, 1], steps)
