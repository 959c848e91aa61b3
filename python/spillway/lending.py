"""Lends arrays to the program, which asks for them a slab at a time."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

_CACHED_VALUES = 1 << 15


def _attributes(attributes: Mapping[Any, Any]) -> dict[str, Any]:
    """Those that are text or a few finite numbers."""
    kept: dict[str, Any] = {}
    for name, value in attributes.items():
        if isinstance(value, str):
            kept[ascii(name).strip("'")] = value.encode(errors="replace").decode()
        elif isinstance(value, numbers.Real | np.ndarray):
            values = np.asarray(value).ravel()
            if values.dtype.kind in "iuf" and values.size <= 3 and np.isfinite(values).all():
                kept[ascii(name).strip("'")] = values.tolist()
    return kept


def _values(part: Any) -> NDArray[Any]:
    """A masked value becomes NaN, which the program refuses with its place."""
    if isinstance(part, np.ma.MaskedArray) and part.dtype.kind in "biuf":
        return np.ma.filled(part.astype(float), np.nan)
    return np.asarray(part)


def _in_c_order(part: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    if part.flags.c_contiguous or part.ndim < 2:
        return np.ascontiguousarray(part, dtype)
    # Transposing a few rows at a time, once they are gathered, keeps the work within the caches.
    ordered = np.empty(part.shape, dtype)
    rows = max(_CACHED_VALUES * part.shape[-2] // part.size, 1)
    for first in range(0, part.shape[-2], rows):
        some = (..., slice(first, first + rows), slice(None))
        ordered[some] = part[some].copy(order="K")
    return ordered


class Lender:
    def __init__(self) -> None:
        self.descriptions: list[dict[str, Any]] = []
        self._arrays: dict[str, tuple[Any, np.dtype[Any]]] = {}

    def lend(self, array: Any, key: str) -> str:
        """Returns the name that stands for it. With the key in that, no later array can take it."""
        name = f"<array {key}>"
        self._add(name, array)
        return name

    def read(self, name: str, start: Sequence[int], count: Sequence[int]) -> memoryview:
        array, dtype = self._arrays[name]
        part = _values(array[tuple(slice(a, a + n) for a, n in zip(start, count, strict=True))])
        return _in_c_order(part, dtype).reshape(-1).view(np.uint8).data

    def _add(self, name: str, array: Any) -> None:
        dimensions = []
        attributes = _attributes(getattr(array, "attrs", {}))
        if isinstance(array, xr.DataArray):
            dimensions = [
                self._dimension(f"{name}.{i}", array, d) for i, d in enumerate(array.dims)
            ]
            array = array.variable
        elif not hasattr(array, "dtype"):
            array = np.asarray(array)
        dtype = _values(array[(slice(1),) * len(array.shape)]).dtype
        self._arrays[name] = array, dtype
        self.descriptions.append(
            {
                "name": name,
                "type": dtype.str,
                "shape": list(array.shape),
                "scattered": not (isinstance(array, np.ndarray) and array.flags.c_contiguous),
                "attributes": attributes,
                "dimensions": dimensions,
            }
        )

    def _dimension(self, name: str, array: xr.DataArray, dimension: Any) -> dict[str, Any]:
        along = [str(own).lower() for own, one in array.coords.items() if one.dims == (dimension,)]
        known = [own for own in array.coords if str(own).lower() in {"x", "y", "z"} & set(along)]
        if len(known) == 1 and str(dimension).lower() not in ("x", "y", "z"):
            dimension = known[0]
        places = array.coords[dimension].variable if dimension in array.coords else None
        has_places = places is not None and places.dtype.kind in "iuf"
        if has_places:
            self._add(name, places)
        return {
            "name": ascii(dimension).strip("'"),
            "attributes": _attributes({} if places is None else places.attrs),
            "coordinates": name if has_places else None,
        }
