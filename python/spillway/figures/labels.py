"""The text on figures, and the units in which their axes are drawn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

_SYMBOLS = {"degC": "°C", "^2": "²", "^3": "³"}
_LENGTHS = {"km": 1e3, "m": 1, "mm": 1e-3, "µm": 1e-6, "nm": 1e-9}
_TIMES = {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9, "ps": 1e-12, "fs": 1e-15}


def literal(text: object) -> str:
    """Matplotlib would take what lies between dollar signs for a formula."""
    return str(text).replace("$", r"\$")


def with_unit(name: str, unit: str | None) -> str:
    for spelt, symbol in _SYMBOLS.items():
        name, unit = name.replace(spelt, symbol), unit and unit.replace(spelt, symbol)
    return literal(name if unit in (None, "1") else f"{name} ({unit})")


def words(name: object) -> str:
    return str(name).replace("_", " ")


def label_of(array: xr.DataArray) -> str:
    return with_unit(words(array.attrs.get("long_name", array.name)), array.attrs.get("units"))


@dataclass(frozen=True)
class Unit:
    name: str
    size: float

    def of(self, values: ArrayLike) -> Any:
        return np.asarray(values) / self.size

    def label(self, quantity: str) -> str:
        return with_unit(quantity, self.name)

    def text(self, value: float) -> str:
        # A place that is 0 but for rounding should read so.
        return f"{round(value / self.size, 9) + 0.0:.4g} {self.name}"


def _fitting(units: dict[str, float], largest: float, least: float) -> Unit:
    """The greatest unit of which `largest` is at least so many."""
    fits = [name for name, size in units.items() if largest >= least * size]
    name = fits[0] if fits else min(units, key=units.__getitem__)
    return Unit(name, units[name])


def length_unit(span: float) -> Unit:
    return Unit("m", 1) if span == 0 or 0.5 <= span < 5e3 else _fitting(_LENGTHS, span, 0.5)


def time_unit(span: float) -> Unit:
    return _fitting(_TIMES, span or 1, 0.5)
