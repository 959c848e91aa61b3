"""A field lies where its file says, and is resampled to the grid."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from decks import GRID, RAMP, cell_centres, heat_deck, ramp, varied
from file_decks import field_deck, field_read
from harness import assert_mentions
from numpy.testing import assert_allclose, assert_array_equal
from wave_decks import lopsided_box_deck, node_positions

RELEASED = Path(__file__).resolve().parents[1] / "checkpoints/format_1"
OWN = "first/final.h5"


def first_run(spillway, initial=RAMP, grid=GRID, **output):
    deck = heat_deck(grid=grid, heat={"initial": initial}, time={"steps": 0}, output=output)
    return spillway.run(deck, into="first").field()


def test_strided_output_fills_the_grid_that_it_came_from(spillway):
    bar = {"shape": [40, 1, 1], "spacing": 5e-5, "origin": None}
    first_run(spillway, "300 + 1e4 * x", bar, stride=2)
    found = field_read(spillway, OWN, spacing=5e-5)[0, 0]
    # Beyond the last sample, its value holds.
    assert_allclose(found, 300 + 0.5 * np.minimum(np.arange(40) + 0.5, 38.5))


def test_output_gives_a_grid_its_shape_spacing_and_origin(spillway):
    cropped = first_run(spillway, crop={"x": [2, 6], "z": [3, 9]})
    output = spillway.run(field_deck(OWN))
    assert_array_equal(output.field(), cropped)
    assert output.summary()["origin"] == [2, -2, 3.375]
    assert output.summary()["spacing"] == GRID["spacing"]


@pytest.mark.parametrize("seed", range(6))
def test_any_grid_within_an_output_has_its_linear_field(spillway, seed):
    first_run(spillway)
    dice = np.random.default_rng(seed)
    spacing = GRID["spacing"] * dice.choice([0.3, 0.5, 1, 2], 3)
    origin = GRID["origin"] + GRID["spacing"] * dice.uniform(0.5, 1, 3)
    grid = {"shape": [2, 3, 4], "spacing": spacing, "origin": origin}
    assert_allclose(field_read(spillway, OWN, **grid), ramp(*cell_centres(grid)))


@pytest.mark.parametrize("factor", [0.5, 0.7, 0.83, 1, 1.7, 3])
def test_source_keeps_its_power_and_is_0_beyond_its_file(spillway, factor):
    values = first_run(spillway, "5 + sin(9 * x * y + 40 * z)", crop={"x": [2, 5], "y": [1, 7]})
    spacing = np.multiply(GRID["spacing"], factor)
    grid = {
        "shape": np.ceil(np.array([12, 14, 15]) / factor).astype(int),
        "spacing": spacing,
        "origin": [0, -2.5, 2.75],
    }
    found = field_read(spillway, OWN, "source", **grid)
    assert found.sum() * factor**3 == pytest.approx(values.sum())
    x = cell_centres(grid)[0]
    assert not found[(x < 2 - spacing[0] / 2 + 1e-9) | (x > 3.5 + spacing[0] / 2 - 1e-9)].any()


def test_source_of_the_grids_size_lies_where_it_says(spillway):
    bar = {"shape": [10, 1, 1], "spacing": 1}
    first_run(spillway, "x", bar | {"origin": [6, 0, 0]})
    assert field_read(spillway, OWN, "source", **bar)[0, 0].tolist() == [0] * 6 + [
        6.5,
        7.5,
        8.5,
        9.5,
    ]


def test_temperature_must_cover_the_grid(spillway):
    first_run(spillway, crop={"x": [2, 5]})
    message = spillway.refusal(field_deck(OWN, **GRID))
    assert_mentions(message, "heat.initial", "covers x from 2 to 3.5")


def test_output_on_nodes_is_moved_to_the_cells(spillway):
    deck = lopsided_box_deck([13, 10, 12], wave={"peak_pressure": True})
    peak = spillway.run(deck, into="first").field("peak.h5")
    grid = {
        "shape": [12, 9, 11],
        "spacing": [10, 8, 6],
        "origin": node_positions(deck["grid"])[:, 0, 0, 0],
    }
    corners = np.lib.stride_tricks.sliding_window_view(peak, (2, 2, 2))
    assert_allclose(
        field_read(spillway, "first/peak.h5", "source", **grid), corners.mean((3, 4, 5))
    )


def test_keys_overrule_the_file(spillway):
    values = first_run(spillway)
    file = {"file": OWN, "spacing": 1, "scale": 2}
    assert_array_equal(field_read(spillway, file), 2 * values)
    part = field_read(spillway, file | {"origin": [-1, -2, -3]}, shape=[2, 2, 2])
    assert_array_equal(part, 2 * values[3:5, 2:4, 1:3])


@pytest.mark.parametrize(
    "grid, named", [({"spacing": 1}, "cell for cell"), ({"origin": None}, "grid's corner")], ids=str
)
def test_grid_of_the_files_shape_that_lies_elsewhere_takes_it_aloud(spillway, grid, named):
    values = first_run(spillway)
    output = spillway.run(field_deck(OWN, **(GRID | grid)))
    assert_array_equal(output.field(), values)
    assert_mentions(" ".join(output.summary()["warnings"]), "heat.initial", named)


def test_placed_run_resumes(spillway):
    first_run(spillway, crop={"x": [2, 6]}, stride=2)
    deck = varied(field_deck(OWN, spacing=0.25), checkpoint={"final": True})
    before = spillway.run(deck).field()
    output = spillway.run(deck, "--resume", "time.steps=2")
    assert output.summary()["resumed_from_step"] == 1
    assert_array_equal(output.field(), before)


def test_released_checkpoint_goes_on_with_the_files_as_it_read_them(spillway):
    """Its source is packed and has a spacing, and its probes end in a row of means."""
    folder = RELEASED / "bare_samples"
    (spillway.folder / "out").mkdir()
    shutil.copy(folder / "checkpoint_000037.h5", spillway.folder / "out")
    output = spillway.run(folder / "deck.toml", "--resume")
    assert output.summary()["resumed_from_step"] == 37
    spillway.call("compare", folder / "receivers.h5", output.path / "receivers.h5")
    assert_mentions(" ".join(output.summary()["warnings"]), "start afresh")
    assert spillway.plan(folder / "deck.toml")["shape"] != output.summary()["shape"]
