"""Other people's files as velocity models, from the public data folder."""

import numpy as np
import pytest
from harness import assert_mentions, public_file
from numpy.testing import assert_allclose
from wave_decks import RICKER, velocity_used, wave_deck
from wave_reference import exact_traces, misfit


def segy_deck(name, **keys):
    velocity = {"file": public_file(f"segy/{name}")} | keys
    return wave_deck(grid={"shape": None}, wave={"velocity": velocity})


def marmousi():
    file = public_file("velocity/marmousi_II_marine.vp")
    return {"file": file, "type": "float32", "shape": [500, 1, 174], "order": "xyz", "spacing": 20}


@pytest.mark.parametrize("name", ["small.sgy", "small-lsb.sgy"])
def test_small_survey_has_its_listed_values(spillway, name):
    velocity = velocity_used(spillway, segy_deck(name, scale=1000))
    assert velocity.shape == (50, 5, 5)
    assert velocity.sum() == pytest.approx(4025305.85)
    assert velocity[0, 0, 2] == pytest.approx(1220)


def test_file_with_no_line_numbers_is_a_section(spillway):
    velocity = velocity_used(spillway, segy_deck("shot-gather.sgy", scale=1000))
    assert velocity.shape == (25, 1, 61)
    assert velocity.sum() == pytest.approx(8987499.733)  # As segyio reads it.


@pytest.mark.parametrize("name", ["f3.sgy", "f3-lsb.sgy", "Format5msb.sgy", "long.sgy"])
def test_seismic_amplitudes_are_refused_as_velocities(spillway, name):
    deck = segy_deck(name) | {"source": [{"position": [0, 0, 0], "wavelet": RICKER}]}
    assert_mentions(spillway.refusal(deck), "wave.velocity", f"{name} holds 0", "above 0")


def test_file_of_one_sample_is_refused(spillway):
    assert_mentions(spillway.refusal(segy_deck("multi-text.sgy")), "more than one node")
    message = spillway.refusal(segy_deck("multi-text.sgy"), "grid.shape=[41,1,31]")
    assert_mentions(message, "multi-text.sgy holds 0", "above 0")


def test_marmousi_has_its_listed_values(spillway):
    deck = wave_deck(grid={"shape": None, "spacing": 20}, wave={"velocity": marmousi()})
    velocity = velocity_used(spillway, deck)[:, 0]
    assert_allclose([velocity.min(), velocity.max()], [1500, 4766.604], rtol=1e-7)
    assert velocity[100, 250] == pytest.approx(3256.5964)
    assert_allclose(velocity, np.fromfile(marmousi()["file"], "<f4").reshape(500, 174).T)


def test_marmousi_shot_begins_as_in_open_water(spillway):
    # The sea floor is over 400 m down, so its echo comes after the end.
    deck = wave_deck(
        grid={"shape": [61, 1, 61], "origin": [4700, 0, 0]},
        wave={"velocity": marmousi() | {"origin": [0, 0, 0]}},
        boundary={"z_min": "free"},
        source=[{"position": [5003, 0, 12.5], "wavelet": RICKER}],
        receivers={"line": {"start": [4750, 0, 25], "end": [4900, 0, 95], "count": 5}},
        time={"end": 0.4, "dt": 4e-4},
    )
    recorded = spillway.run(deck).receivers()
    expected = exact_traces(deck | {"wave": {"velocity": 1500}}, recorded)
    assert misfit(recorded["traces"], expected) < 0.01
