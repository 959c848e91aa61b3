"""The `formula` of a field's file."""

import numpy as np
import pytest
from decks import GRID, cell_centres, rising_deck, saved_field
from harness import BAD_INPUT, assert_mentions
from numpy.testing import assert_allclose
from wave_decks import node_positions, velocity_used, wave_deck

X, Y, Z = cell_centres(GRID)
VALUES = np.random.default_rng(0).uniform(1, 2, X.shape)


def initial_field(spillway, values, **keys):
    table = saved_field(spillway.folder, "start", values) | keys
    return spillway.run(rising_deck(heat={"initial": table, "source": 0})).field()


def test_formula_knows_the_scaled_value_and_the_position(spillway):
    found = initial_field(spillway, VALUES, scale=3, formula="2 * value^2 + x - y * z")
    assert_allclose(found, 2 * (3 * VALUES) ** 2 + X - Y * Z, rtol=1e-14)


@pytest.mark.parametrize("rows", [9, 3])
def test_finer_file_is_converted_before_it_is_averaged(spillway, rows):
    fine = np.random.default_rng(1).uniform(-1, 1, (11, 1, 14))
    keys = {"spacing": [0.25, 2.25 / rows, 0.125], "formula": "value^2 * y"}
    found = initial_field(spillway, fine.repeat(rows, 1), **keys)
    assert_allclose(found, (fine**2).reshape(11, 1, 7, 2).mean(-1) * Y, rtol=1e-12)


def test_section_is_spread_before_a_formula_in_its_missing_axis(spillway):
    deck = wave_deck(grid={"shape": [6, 5, 7]})
    section = np.random.default_rng(2).uniform(0, 1000, (7, 1, 6))
    table = saved_field(spillway.folder, "ct", section) | {"formula": "1500 + value / 2 + 3 * y"}
    expected = 1500 + section / 2 + 3 * node_positions(deck["grid"])[1]
    assert_allclose(velocity_used(spillway, deck | {"wave": {"velocity": table}}), expected)


@pytest.mark.parametrize(
    "formula, fragments",
    [("2 * valu", ["valu"]), ("value * t", ["t"]), ("sqrt(1.5 - value)", ["start.npy"])],
)
def test_bad_formula(spillway, formula, fragments):
    table = saved_field(spillway.folder, "start", VALUES) | {"formula": formula}
    message = spillway.refusal(rising_deck(heat={"initial": table}))
    assert_mentions(message, "deck.toml", "heat.initial", *fragments)


def test_formula_that_ignores_the_file_is_named(spillway):
    table = saved_field(spillway.folder, "start", VALUES) | {"formula": "2 * x"}
    assert_mentions(spillway.warnings(rising_deck(heat={"initial": table})), "does not use value")


def test_resumed_run_cannot_change_it(spillway):
    table = saved_field(spillway.folder, "start", VALUES) | {"formula": "2 * value"}
    deck = rising_deck(heat={"source": table}, checkpoint={"final": True})
    spillway.run(deck)
    changed = spillway.attempt(deck, "heat.source.formula=3*value", "--resume", status=BAD_INPUT)
    assert_mentions(changed.stderr, "heat.source.formula")
