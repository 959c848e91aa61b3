"""The results that gprMax keeps as its references. It puts each component at its own place."""

import h5py
import numpy as np
import pytest
from harness import public_file
from maxwell_reference import FIELDS, WATER, maxwell_deck, misfit

# In cells, from the low corner of the cell that a point names.
OFFSETS = np.vstack([np.eye(3), 1 - np.eye(3)]) / 2
PULSE = "-4 * pi^2 * 1e18 * (t - 1e-9) * exp(-2 * pi^2 * 1e18 * (t - 1e-9)^2)"


def misfits(spillway, name, deck, corner, fields, delay):
    """Sample n of their E lies at (n + `delay`) steps, and their H is half a step later."""
    with h5py.File(public_file(f"radar/{name}_ref.out")) as file:
        dt, steps = file.attrs["dt"], int(file.attrs["Iterations"])
        theirs = {field: file[f"rxs/rx1/{field.capitalize()}"][...] for field in fields}
    deck["receivers"] = {"positions": corner + deck["grid"]["spacing"] * OFFSETS}
    deck["time"] = {"dt": dt, "steps": steps}
    ours = spillway.run(deck).receivers()
    found = {}
    for field in fields:
        time = (np.arange(steps) + delay + (0.5 if field[0] == "h" else 0)) * dt
        trace = np.interp(time, ours["time"], ours[field][FIELDS.index(field)])
        found[field] = misfit(trace, theirs[field])
    return found.values()


GROUND = {
    "material": [{"name": "air"}, {"name": "ground", "permittivity": 8}],
    "shape": [{"material": "ground", "where": "z < 0.05"}],
}


@pytest.mark.parametrize(
    ("name", "sections"),
    [
        ("hertzian_dipole_fs", {}),
        ("hertzian_dipole_hs", GROUND),
        ("hertzian_dipole_dispersive", {"maxwell": WATER}),
        ("magnetic_dipole_fs", {}),
    ],
)
def test_dipoles(spillway, name, sections):
    magnetic = name.startswith("magnetic")
    source = {
        "position": 0.05 + 1e-3 * OFFSETS[5 if magnetic else 2],
        "type": "magnetic" if magnetic else "electric",
        "amplitude": 1 if magnetic else 1e-3,
        "wavelet": {"type": "formula", "value": PULSE, "frequency": 1e9},
    }
    # All that lies outside this box is uniform along each axis, as layers are.
    grid = {"shape": [50, 50, 50], "spacing": 1e-3, "origin": [0.035] * 3}
    deck = maxwell_deck(grid=grid, source=[source], **sections)
    fields = [field for field in FIELDS if field != ("ez" if magnetic else "hz")]
    assert max(misfits(spillway, name, deck, 0.07, fields, -1 if magnetic else -0.5)) < 0.02


def test_buried_cylinder(spillway):
    wavelet = {"type": "ricker", "frequency": 1.5e9, "delay": np.sqrt(2) / 1.5e9}
    cylinder = {"start": [0.12, 0.08, 0], "end": [0.12, 0.08, 0.002], "radius": 0.01}
    deck = maxwell_deck(
        grid={"shape": [120, 105, 1], "spacing": 2e-3},
        material=[
            {"name": "air"},
            {"name": "ground", "permittivity": 6},
            {"name": "metal", "perfect_conductor": True},
        ],
        shape=[
            {"material": "ground", "where": "y < 0.17"},
            {"material": "metal", "cylinder": cylinder},
        ],
        source=[{"position": [0.1, 0.17, 0], "wavelet": wavelet}],
    )
    corner = np.array([0.14, 0.17, 0])
    found = misfits(spillway, "cylinder_Ascan_2D", deck, corner, ["ez", "hx", "hy"], -0.5)
    assert max(found) < 0.02
