"""What absorbing faces return, and that they stay stable."""

from functools import partial

import numpy as np
import pytest
from decks import varied
from maxwell_reference import (
    WATER,
    line_fields,
    maxwell_deck,
    misfit,
    response,
    ricker,
    ricker_at,
    traces_of,
    worst_misfit,
)

KINDS = ["electric", "magnetic"]
GROUNDS = {
    "steel": [{"conductivity": 1.4e6, "permeability": 100}],
    "soil": [
        {"permittivity": 5, "conductivity": 0.005},
        {"permittivity": 25, "conductivity": 0.05},
    ],
    "water": [WATER],
}


def ground_deck(materials, **sections):
    """Vacuum above z = 0.1 m, and beds of 50 mm below."""
    return maxwell_deck(
        material=[{"name": "air"}] + [{"name": f"{i}", **m} for i, m in enumerate(materials)],
        shape=[
            {"material": f"{i}", "where": f"z < {0.1 - 0.05 * i}"} for i in range(len(materials))
        ],
        **sections,
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("ground", GROUNDS)
def test_ground_at_the_edge_matches_a_padded_model(spillway, ground, kind):
    deck = ground_deck(
        GROUNDS[ground],
        grid={"shape": [80, 1, 60], "spacing": 2.5e-3},
        source=[{"position": [0.03, 0, 0.11], "type": kind, "wavelet": ricker(6e8)}],
        receivers={"positions": [[0.19, 0, 0.11], [0.1, 0, 0.145], [0.005, 0, 0.101]]},
        time={"end": 9e-9},
    )
    padded = varied(deck, grid={"shape": [400, 1, 380], "origin": [-0.4, 0, -0.4]})
    found, expected = (traces_of(spillway.run(one))[1] for one in (deck, padded))
    assert max(worst_misfit(found[:, i], expected[:, i]) for i in range(3)) < 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_waves_that_graze_a_layer(spillway, kind):
    source, place = np.array([0.02, 0, 0.004]), np.array([2.42, 0, 0.004])
    deck = maxwell_deck(
        grid={"shape": [1225, 1, 20], "spacing": 2e-3},
        source=[{"position": source, "type": kind, "wavelet": ricker(1e9)}],
        receivers={"position": place},
        time={"end": 1.2e-8},
    )
    assert spillway.warnings(deck) == ""
    time, traces = traces_of(spillway.run(deck))
    fields = partial(line_fields, place - source, [0, 1, 0], magnetic=kind == "magnetic")
    expected = response(time, partial(ricker_at, frequency=1e9), fields)
    assert worst_misfit(traces[:, 0], expected) < 0.03
    thin = varied(deck, boundary={"all": {"type": "absorbing", "thickness": 8}})
    assert "graze" in spillway.warnings(thin)


def test_a_gaussians_wake_in_2d(spillway):
    wavelet = {"type": "gaussian", "sigma": 2e-10}
    deck = maxwell_deck(
        source=[{"position": [0.05, 0, 0.1], "wavelet": wavelet}],
        receivers={"position": [0.17, 0, 0.1]},
        time={"end": 1e-8},
    )
    time, traces = traces_of(spillway.run(deck))
    fields = partial(line_fields, [0.12, 0, 0], [0, 1, 0])
    expected = response(time, lambda t: np.exp(-((t - 1.2e-9) ** 2) / 8e-20), fields)
    assert misfit(traces[1, 0], expected[1]) < 0.01


DISPERSIVE = {
    "drude": {"drude": [{"frequency": 3e9, "damping": 1e8}]},
    "lorentz": {"lorentz": [{"strength": 3, "frequency": 1.5e9, "damping": 1e8}]},
}
PLACES = {"half": "z < 0.05", "film": "abs(z - 0.05) < 0.01"}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("medium", DISPERSIVE)
def test_poles_at_the_edge_match_a_padded_model(spillway, medium, place):
    deck = maxwell_deck(
        grid={"shape": [40, 1, 20], "spacing": 5e-3},
        material=[{"name": "vacuum"}, {"name": "medium", **DISPERSIVE[medium]}],
        shape=[{"material": "medium", "where": PLACES[place]}],
        source=[{"position": [0.04, 0, 0.072], "type": "magnetic", "wavelet": ricker(1e9)}],
        receivers={"position": [0.17, 0, 0.065]},
        time={"end": 6e-9},
    )
    padded = varied(deck, grid={"shape": [360, 1, 100], "origin": [-0.8, 0, -0.2]})
    found, expected = (traces_of(spillway.run(one))[1] for one in (deck, padded))
    assert worst_misfit(found, expected) < 0.01


@pytest.mark.parametrize(("medium", "place"), [("drude", "film"), ("lorentz", "half")])
def test_poles_that_run_into_the_layers_decay(spillway, medium, place):
    deck = maxwell_deck(
        grid={"shape": [10, 1, 20], "spacing": 5e-3},
        boundary={"all": {"type": "absorbing", "thickness": 8}},
        material=[{"name": "vacuum"}, {"name": "medium", **DISPERSIVE[medium]}],
        shape=[{"material": "medium", "where": PLACES[place]}],
        source=[{"position": [0.04, 0, 0.062], "direction": [1, 1, 1], "wavelet": ricker(2e9)}],
        time={"steps": 100_000},
    )
    history = spillway.run(deck).history()
    for field in ("ey", "hy"):  # One of each polarisation.
        size = history[f"{field}_rms"]
        assert size[history["step"] > 90_000].max() < 1e-4 * size.max()
