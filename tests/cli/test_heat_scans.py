"""Real micro-CT scans, from the public data folder."""

import numpy as np
import pytest
import tifffile
from decks import heat_deck
from harness import SHIPPED_DECKS, public_file
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize(
    "name, side, last_pore_value, pores",
    [("electrode.tiff", 256, 0, 7_548_361), ("100_fiberform.tif", 100, 89, 832_860)],
)
def test_scan_has_its_published_pores_in_their_places(spillway, name, side, last_pore_value, pores):
    deck = heat_deck(
        grid={"shape": None, "spacing": 1, "precision": "float32"},
        heat={"conductivity": None, "heat_capacity": None, "initial": 1, "source": 2},
        image={"file": public_file(f"scans/{name}")},
        material=[
            {"values": [0, last_pore_value], "conductivity": 0, "heat_capacity": 2},
            {"values": [last_pore_value + 1, 255], "conductivity": 0, "heat_capacity": 1},
        ],
        time={"steps": 1, "dt": 1},
    )
    output = spillway.run(deck)
    # At one degree, each voxel holds a joule and each pore one more.
    assert output.history()["energy"][0] == side**3 + pores
    is_pore = tifffile.imread(public_file(f"scans/{name}")) <= last_pore_value
    assert_array_equal(output.field(), np.where(is_pore, 2, 3))


def test_shipped_fiberform_deck_warms_from_its_hot_face(spillway):
    overrides = [f"image.file={public_file('scans/100_fiberform.tif')}", "time.steps=100"]
    output = spillway.run(SHIPPED_DECKS / "fiberform.toml", *overrides)
    capacity = (832_860 * 1200 + 167_140 * 1.3e6) * 1.3e-6**3
    assert_allclose(output.history()["energy"][0], 300 * capacity, rtol=1e-9)
    field = output.field()
    assert 300 <= field.min() and field.max() <= 1500
    assert field[..., 0].mean() > 1000
    assert_allclose(field[..., -1], 300, atol=1e-3)
