"""Published drags of arrays of spheres and cylinders, and a published permeability of fibres."""

import numpy as np
import pytest
from flow_reference import flow_deck
from harness import public_file
from pytest import approx


def drag(name, fraction):
    return dict(np.loadtxt(public_file(f"drag/{name}.csv"), delimiter=",", skiprows=1))[fraction]


def permeability(spillway, deck):
    output = spillway.run(deck, "run.backend=auto", "output.final=false")
    return output.summary()["result"]["permeability"]


def around_one(spillway, radius, side, dimensions):
    """In a periodic box of side 1."""
    places = (np.indices((side,) * dimensions) + 0.5) / side - 0.5
    solid = ((places**2).sum(axis=0) < radius**2).reshape(-1, side, side)
    keys = {"drive": "periodic", "tolerance": 1e-3}
    return permeability(spillway, flow_deck(spillway.folder, solid, 1 / side, **keys))


@pytest.mark.parametrize("fraction", [0.027, 0.125, 0.343, 0.45, 0.5236])
def test_spheres(spillway, fraction):
    radius = (3 * fraction / (4 * np.pi)) ** (1 / 3)
    expected = 1 / (6 * np.pi * radius * drag("zick_homsy_simple_cubic", fraction))
    coarse, fine = (abs(around_one(spillway, radius, side, 3) / expected - 1) for side in (32, 64))
    assert fine < min(coarse, 0.01) and coarse < 0.03


@pytest.mark.parametrize("fraction", [0.05, 0.2, 0.4, 0.6])
def test_cylinders(spillway, fraction):
    radius = np.sqrt(fraction / np.pi)
    expected = 1 / drag("sangani_acrivos_square_cylinders", fraction)
    coarse, fine = (abs(around_one(spillway, radius, side, 2) / expected - 1) for side in (64, 256))
    assert fine < min(coarse, 0.015)


def test_fibres_are_close_to_chfem(spillway):
    file = public_file("scans/fibers_100x100x10.raw")
    deck = {
        "grid": {"spacing": 1.0989e-6},
        "image": {"file": file, "shape": [100, 100, 10], "type": "uint8"},
        "material": [{"value": 0}, {"value": 255, "solid": True}],
        "flow": {"axis": "z", "drive": "periodic", "refine": 2, "tolerance": 3e-3},
    }
    assert permeability(spillway, deck) == approx(2.558e-12, rel=0.1, abs=0)
