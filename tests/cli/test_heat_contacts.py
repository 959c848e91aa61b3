"""A formula that is meant for one material does not heat the one beside it."""

import math

import numpy as np
import pytest
from decks import cell_centres, varied
from harness import assert_same_results
from numpy.testing import assert_allclose, assert_array_equal

H, STEEL = 5e-4, 4e6
RADIUS = "sqrt((x - 0.005)^2 + (y - 0.005)^2)"
DISC = f"({RADIUS} < 0.0037)"
AIR = {"value": 0, "conductivity": 0.026, "heat_capacity": 1200}
VOID = AIR | {"conductivity": 0}
PLASTIC = {"value": 0, "conductivity": 0.2, "heat_capacity": 2e6}


def disc_in(surroundings, **heat):
    return {
        "grid": {"shape": [20, 20, 1], "spacing": H, "precision": "float64"},
        "image": {"formula": DISC},
        "material": [surroundings, {"value": 1, "conductivity": 45, "heat_capacity": STEEL}],
        "heat": {"initial": 0} | heat,
        "time": {"end": 1e-6, "dt": 1e-6},
    }


def in_disc(deck):
    x, y, _ = cell_centres(deck["grid"])
    return np.hypot(x - 0.005, y - 0.005) < 0.0037


@pytest.mark.parametrize("surroundings", [AIR, VOID])
def test_uniform_source_warms_a_lone_part_at_its_own_rate(spillway, surroundings):
    deck = disc_in(surroundings, source=f"4e12 * {DISC}")
    assert_allclose(spillway.run(deck).field(), in_disc(deck) * 1.0)


@pytest.mark.parametrize("surroundings", [AIR, VOID, PLASTIC])
def test_skin_heats_the_part_alone_with_all_its_power(spillway, surroundings):
    deck = disc_in(surroundings, source=f"{DISC} ? 1e12 * exp(({RADIUS} - 0.0037) / 2e-5) : 0")
    field = spillway.run(deck).field()
    power = 2 * math.pi * 1e12 * 2e-5 * (0.0037 - 2e-5)
    assert field.sum() * STEEL * H**2 == pytest.approx(power * 1e-6, rel=1e-3)
    assert_array_equal(field[~in_disc(deck)], 0)


@pytest.mark.parametrize("surface", [0.0048, 0.005, 0.0052])
def test_void_takes_its_half_of_a_sheet_on_a_surface(spillway, surface):
    deck = disc_in(VOID, source=f"1e12 * exp(-abs(x - {surface}) / 1e-6)")
    field = spillway.run(varied(deck, image={"formula": f"x > {surface}"})).field()
    assert field[0, 0].sum() * STEEL * H == pytest.approx(1e12 * 1e-6 * 1e-6, rel=1e-3)


@pytest.mark.parametrize("form", ["file", "formula"])
@pytest.mark.parametrize("surroundings", [AIR, PLASTIC])
def test_smooth_source_brings_its_power_to_a_part_with_no_hot_rim(spillway, form, surroundings):
    deck = disc_in(surroundings, source=f"4e12 * x / 0.005 * {DISC}")
    np.save(spillway.folder / "disc.npy", in_disc(deck).astype(np.uint8))
    image = {"file": "disc.npy"} if form == "file" else deck["image"]
    field = spillway.run(deck | {"image": image}).field()
    assert field.sum() * H**2 == pytest.approx(math.pi * 0.0037**2, rel=1e-3)
    assert_allclose(field, in_disc(deck) * cell_centres(deck["grid"])[0] / 0.005, rtol=0.03)


def test_source_in_half_of_a_part_that_a_file_gives(spillway):
    deck = disc_in(AIR, source=f"4e12 * (y < 0.005) * {DISC}")
    np.save(spillway.folder / "disc.npy", in_disc(deck).astype(np.uint8))
    field = spillway.run(deck | {"image": {"file": "disc.npy"}}).field()
    assert field.sum() * H**2 == pytest.approx(math.pi * 0.0037**2 / 2, rel=1e-3)
    assert_array_equal(field[~in_disc(deck)], 0)


def test_hot_skin_on_a_part_keeps_its_heat(spillway):
    deck = disc_in(VOID, initial="1000 * (x > 0.005 && x < 0.00503)")
    field = spillway.run(varied(deck, image={"formula": "x > 0.005"})).field()
    assert field[0, 0, 10:].sum() * H == pytest.approx(1000 * 3e-5, rel=1e-3)


def test_brief_film_acts_on_the_material_at_its_face(spillway):
    film = {"type": "convective", "coefficient": "1e5 * (t < 1e-5)", "ambient": 1000}
    deck = varied(disc_in(PLASTIC), boundary={"x_min": film}, time={"end": 1e-3, "dt": 1e-3})
    short_steps = spillway.run(deck, "time.dt=1e-6").field()
    assert spillway.run(deck).field().sum() == pytest.approx(short_steps.sum(), rel=0.01)


def test_thin_part_starts_as_hot_as_its_formula_says(spillway):
    foil = "abs(x - 0.00525) < 1.3e-4"
    deck = varied(disc_in(AIR, initial=f"300 + 100 * ({foil})"), image={"formula": foil})
    assert spillway.run(deck).field().max() == pytest.approx(400, abs=0.01)


def test_sharing_does_not_depend_on_the_ranks(spillway):
    ball = "(x - 0.002)^2 + (y - 0.002)^2 + (z - 0.002)^2 < 2.5e-6"
    deck = disc_in(PLASTIC, source=f"1e12 * (x < 0.0023) * ({ball})")
    deck = varied(deck, grid={"shape": [8, 8, 8]}, image={"formula": ball})
    assert_same_results(spillway.on_ranks(2).run(deck, into="two"), spillway.run(deck))
