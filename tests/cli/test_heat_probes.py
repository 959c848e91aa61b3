"""Probes on faces and at contacts, against steady states that are straight in each material."""

import math

import numpy as np
import pytest
from decks import AXES, varied
from numpy.testing import assert_allclose

DEPTHS = np.array([0, 0.2, 0.5, 2.6, 3, 3.1, 3.5, 7.7, 8])


def resistance_to(depth):
    """Three cells of conductivity 10, then five of 0.5."""
    return np.minimum(depth, 3) / 10 + np.maximum(depth - 3, 0) / 0.5


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize(
    "inlet, film",
    [
        ({"type": "fixed", "value": 400}, 0),
        ({"type": "flux", "value": 100 / (10.3 + 2)}, 0),
        ({"type": "convective", "coefficient": 4, "ambient": 400}, 1 / 4),
    ],
    ids=["fixed", "flux", "convective"],
)
def test_two_layers_in_a_steady_state(spillway, axis, inlet, film):
    across = np.random.default_rng(axis).uniform(0, 3, (2, len(DEPTHS)))
    name = AXES[axis]
    deck = {
        "grid": {"shape": np.roll([8, 3, 3], axis), "spacing": 1, "precision": "float64"},
        "image": {"formula": f"{name} < 3"},
        "material": [
            {"value": 1, "conductivity": 10, "heat_capacity": 1},
            {"value": 0, "conductivity": 0.5, "heat_capacity": 0.1},
        ],
        "heat": {"initial": 300},
        "boundary": {
            f"{name}_min": inlet,
            f"{name}_max": {"type": "convective", "coefficient": 0.5, "ambient": 300},
        },
        "receivers": {"positions": np.roll([DEPTHS, *across], axis, 0).T},
        "time": {"end": 700 if inlet["type"] == "flux" else 60},
    }
    flux = 100 / (film + resistance_to(8) + 2)
    expected = 400 - flux * (film + resistance_to(DEPTHS))
    assert_allclose(spillway.run(deck).receivers()["traces"][:, -1], expected, atol=1e-3)


STEEL = {
    "grid": {"shape": [160, 1, 1], "spacing": 6.25e-6},
    "heat": {"conductivity": 30, "heat_capacity": 4e6, "initial": 300},
    "receivers": {"position": [0, 0, 0]},
    "time": {"end": 1e-3},
}


def test_surface_under_a_flux_warms_as_a_half_space_does(spillway):
    deck = varied(STEEL, boundary={"x_min": {"type": "flux", "value": 1e8}})
    (trace,) = spillway.run(deck).receivers()["traces"]
    assert trace[0] == 300
    assert trace[-1] - 300 == pytest.approx(2e8 * math.sqrt(1e-3 / (math.pi * 1.2e8)), rel=1e-3)


def test_fixed_face_reads_its_value_at_every_step_even_beside_another(spillway):
    deck = varied(
        STEEL,
        grid={"shape": [20, 20, 20]},
        boundary={
            "all": {"type": "fixed", "value": 100},
            "x_min": {"type": "fixed", "value": "500 + 1e6 * t"},
        },
        receivers={"position": [0, 1e-6, 5e-5]},
        time={"end": 2e-5},
    )
    recorded = spillway.run(deck, "run.fusion=true", "run.slab=3").receivers()
    assert_allclose(recorded["traces"][0], 500 + 1e6 * recorded["time"], rtol=1e-12)


def test_corner_of_a_metal_block_reads_the_metal_whatever_the_axis(spillway):
    inside = "x < 4 && y < 4"
    deck = {
        "grid": {"shape": [8, 8, 1], "spacing": 1},
        "image": {"formula": inside},
        "material": [
            {"value": 0, "conductivity": 0.2, "heat_capacity": 1},
            {"value": 1, "conductivity": 200, "heat_capacity": 1},
        ],
        "heat": {"initial": f"300 + 100 * ({inside})"},
        "receivers": {"positions": [[4, 4, 0], [4.1, 3.9, 0], [3.9, 4.1, 0]]},
        "time": {"steps": 1},
    }
    corner, one, mirrored = spillway.run(deck).receivers()["traces"][:, 0]
    assert corner == pytest.approx(400, abs=0.5)
    assert one == pytest.approx(mirrored)


def test_face_starts_at_its_cells_temperature_beside_a_jump(spillway):
    deck = {
        "grid": {"shape": [8, 1, 1], "spacing": 1},
        "heat": {"conductivity": 1, "heat_capacity": 1, "initial": "300 + 500 * (x > 1)"},
        "boundary": {"x_min": {"type": "flux", "value": 1}},
        "receivers": {"position": [0, 0, 0]},
        "time": {"steps": 1},
    }
    assert spillway.run(deck).receivers()["traces"][0, 0] == 300
