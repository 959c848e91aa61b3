"""Input that has a plausible wrong reading, which must be refused or read rightly."""

import math

import h5py
import numpy as np
import pytest
from decks import heat_deck
from harness import assert_mentions


@pytest.mark.parametrize("formula", ["1 < x < 2", "5 * (3 >= x >= 2)", "x < 2 * y > 1"])
def test_chained_comparison_is_refused(spillway, formula):
    message = spillway.refusal(heat_deck(heat={"initial": formula}))
    assert_mentions(message, "heat.initial", "a < x && x < b")


@pytest.mark.parametrize("formula", ["2 < x && x < 3", "(2 < x) * (x < 3)", "x < 2 ? 0 : x < 3"])
def test_range_selects_its_cells(spillway, formula):
    field = spillway.run(heat_deck(heat={"initial": formula}, time={"steps": 0})).field()
    assert field[0, 0].tolist() == [0, 0, 1, 1, 0, 0, 0]


def test_virtual_dataset_needs_its_source(spillway):
    values = np.random.default_rng(1).random((11, 9, 7))
    with h5py.File(spillway.folder / "part.h5", "w") as file:
        file["data"] = values
    layout = h5py.VirtualLayout(values.shape, values.dtype)
    layout[...] = h5py.VirtualSource("part.h5", "data", values.shape)
    with h5py.File(spillway.folder / "master.h5", "w") as file:
        file.create_virtual_dataset("data", layout)
    deck = heat_deck(heat={"initial": {"file": "master.h5"}}, time={"steps": 0})
    assert (spillway.run(deck, into="whole").field() == values).all()
    (spillway.folder / "part.h5").unlink()
    assert_mentions(spillway.refusal(deck), "master.h5", "part.h5")


def plate_in_air(end, ambient):
    return {
        "grid": {"shape": [100, 1, 1], "spacing": 1e-5},
        "heat": {"conductivity": 400, "heat_capacity": 3.45e6, "initial": 800},
        "boundary": {"all": {"type": "convective", "coefficient": 10, "ambient": ambient}},
        "time": {"end": end},
    }


@pytest.mark.parametrize("ambient", [300, 0])
def test_float32_cools_behind_a_weak_film(spillway, ambient):
    output = spillway.run(plate_in_air(0.03, ambient))
    fall = (800 - ambient) * -math.expm1(-0.03 * 20 / 3450)
    assert 800 - output.history()["mean"][-1] == pytest.approx(fall, rel=0.01)
    assert output.summary()["warnings"] == []


def test_float32_warns_where_that_film_takes_too_many_steps(spillway):
    (warning,) = spillway.plan(plate_in_air(5, 300), "grid.precision=float32")["warnings"]
    assert_mentions(warning, "grid.precision", "float64")


def test_rerun_removes_an_earlier_trace(spillway):
    assert "t.json" in spillway.run(heat_deck(), "run.trace=out/t.json").names()
    assert "t.json" not in spillway.run(heat_deck()).names()
