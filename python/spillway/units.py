"""The units of outputs from before datasets stated their own."""

import re
from collections.abc import Mapping
from typing import Any

import xarray as xr

_BY_NAME = {
    r".*_phase": "rad",
    r".*_dose": "min",
    r".*_heating": "W/m^3",
    r"(peak_)?pressure(_.*)?": "Pa",
    r"(potential|concentration|liquid_fraction)(_.*)?": "1",
    r"velocity_[xyz]": "m/s",
    r"e[xyz](_.*)?": "V/m",
    r"h[xyz](_.*)?": "A/m",
}


def fill_in_units(dataset: xr.Dataset, deck: Mapping[str, Any]) -> xr.Dataset:
    if "pde" in deck:  # Its names are the user's.
        return dataset
    scale = deck.get("heat", {}).get("temperature_unit", "").lower()
    temperature = {"kelvin": "K", "celsius": "degC"}.get(scale, "K or degC")
    for name, array in dataset.data_vars.items():
        field = array.attrs.get("long_name", name)
        for pattern, unit in [*_BY_NAME.items(), (r"temperature(_.*)?", temperature)]:
            if re.fullmatch(pattern, field):
                array.attrs.setdefault("units", unit)
    return dataset
