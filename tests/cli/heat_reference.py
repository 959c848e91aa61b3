"""C dT/dt = div(k grad T) + q by plain finite volumes, sharing no code with the product.

Arrays are [z, y, x]. Faces are as in a deck, with numbers for values. Void takes no heat.
"""

import numpy as np
from decks import AXES


def in_series(first, second):
    """The conductance of two conductances, either of which may be zero."""
    total = first + second
    return first * second / np.where(total > 0, total, 1)


def inflow_at(face, temperature, half_cell):
    """In W/m^2. `half_cell` is the conductance from a cell's centre to its face."""
    if face["type"] == "fixed":
        return half_cell * (face["value"] - temperature)
    if face["type"] == "convective":
        return in_series(half_cell, face["coefficient"]) * (face["ambient"] - temperature)
    return face["value"] if face["type"] == "flux" else 0


def conducted_power(temperature, conductivity, spacing, boundary):
    """In W/m^3."""
    power = np.zeros_like(temperature)
    for name, h, axis in zip(AXES, spacing, (2, 1, 0), strict=True):
        if temperature.shape[axis] == 1:
            continue
        here, half_cell, gain = (
            np.moveaxis(array, axis, 0) for array in (temperature, 2 * conductivity / h, power)
        )
        for side, end, shift in (("min", 0, 1), ("max", -1, -1)):
            conductance = in_series(half_cell, np.roll(half_cell, shift, 0))
            inflow = conductance * (np.roll(here, shift, 0) - here)
            face = boundary[f"{name}_{side}"]
            if face["type"] != "periodic":
                inflow[end] = inflow_at(face, here[end], half_cell[end])
            gain += inflow / h
    return power


def solve(initial, conductivity, capacity, source, spacing, boundary, dt, steps):
    temperature = initial.astype(float)
    for _ in range(steps):
        power = conducted_power(temperature, conductivity, spacing, boundary) + source
        temperature = temperature + dt * power / capacity * (conductivity > 0)
    return temperature
