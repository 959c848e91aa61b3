"""Materials with sources of their own, properties that vary and latent heat, against closed forms."""

import numpy as np
import pytest
from harness import FAILED, assert_mentions
from numpy.testing import assert_allclose
from part_decks import STEEL, bar, box, centres, film, fixed, result_of
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.special import erf, erfc

METHODS = ["euler", "rkl"]


@pytest.mark.parametrize(
    ("conductivity", "potential"),
    [
        ("10 + 0.05 * T", lambda t: 10 * t + 0.025 * t**2),
        ("148 * (300 / T)^1.3", lambda t: -(t**-0.3)),
        ("exp(T / 150)", lambda t: np.exp(t / 150)),
    ],
)
def test_steady_bar_follows_kirchhoffs_transform(spillway, conductivity, potential):
    deck = bar(
        200,
        0.1,
        {"conductivity": conductivity, "steady": True},
        boundary={"x_min": fixed(900), "x_max": fixed(300)},
    )
    levels = potential(900) + (potential(300) - potential(900)) * centres(200, 1)
    exact = [brentq(lambda t, level=level: potential(t) - level, 300, 900) for level in levels]
    assert_allclose(spillway.run(deck).field()[0, 0], exact, atol=0.6)


@pytest.mark.parametrize("method", METHODS)
def test_transient_follows_kirchhoffs_transform(spillway, method):
    """With k and C in proportion, the transform obeys the linear equation."""
    heat = {
        "conductivity": "10 * (1 + T / 500)",
        "heat_capacity": "1e6 * (1 + T / 500)",
        "initial": 0,
    }
    deck = bar(200, 0.1, heat, boundary={"x_min": fixed(1000)}, time={"end": 20, "method": method})
    output = spillway.run(deck)
    potential = 2000 * erfc(centres(200, 0.1) / (2 * np.sqrt(1e-5 * 20)))
    assert_allclose(output.field()[0, 0], 500 * (np.sqrt(1 + potential / 250) - 1), atol=0.5)
    assert result_of(output)["energy_imbalance"] < 1e-9


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("start", "wall"), [(-10, 30), (10, -30)])
def test_front_moves_as_stefans_does(spillway, method, start, wall):
    heat = {
        "conductivity": 2,
        "heat_capacity": 2e6,
        "latent_heat": 3e8,
        "solidus": 0,
        "liquidus": 0,
        "initial": start,
    }
    deck = bar(
        300,
        0.3,
        heat,
        boundary={"x_min": fixed(wall)},
        time={"end": 5000, "method": method},
        output={"fields": ["temperature", "liquid_fraction"]},
    )
    output = spillway.run(deck)
    root = brentq(
        lambda z: 2e6 / 3e8 * np.exp(-z * z) * (30 / erf(z) - 10 / erfc(z)) - z * np.sqrt(np.pi),
        0.01,
        2,
    )
    liquid = result_of(output)["materials"][0]["liquid_volume"]
    assert_allclose(
        liquid if wall > 0 else 0.3 - liquid, 2 * root * np.sqrt(1e-6 * 5000), rtol=0.003
    )
    assert_allclose(output.datasets("final.h5")["liquid_fraction"].mean() * 0.3, liquid)
    assert result_of(output)["energy_imbalance"] < 1e-9


@pytest.mark.parametrize(
    ("laws", "heat"),
    [
        ({"heat_capacity": "3e6 + 900 * (T - 300)"}, 3e6 * 1500 + 450 * 1500**2),
        ({"heat_capacity": "3e6 + 4e9 * (abs(T - 1500) < 0.25)"}, 3e6 * 1500 + 2e9),
        (
            {"heat_capacity": 3e6, "latent_heat": 2e9, "solidus": 1600, "liquidus": 2000},
            3e6 * 1500 + 1e9,
        ),
    ],
)
def test_heat_takes_a_body_to_the_temperature_of_its_enthalpy(spillway, laws, heat):
    deck = bar(
        3, 3, {"conductivity": 1, "initial": 300, "source": heat} | laws, time={"end": 1, "dt": 0.1}
    )
    assert_allclose(spillway.run(deck).field(), 1800, atol=0.02)


def test_materials_have_their_own_start_and_source(spillway, tmp_path):
    (spillway.folder / "duty.csv").write_text("time,value\n0,0\n1,2\n1,0\n9,0\n")
    still = {"conductivity": 1e-9, "heat_capacity": 1e6}
    materials = [
        still | {"name": "a"},
        still | {"name": "b", "initial": 350, "source": 2e6},
        still | {"name": "c", "initial": "400 + x", "source": "1e6 * x"},
        still | {"name": "d", "source": 5e6, "source_history": {"file": "duty.csv"}},
    ]
    shapes = [box(name, [x, 0, 0], [9, 1, 1]) for x, name in enumerate("bcd", 1)]
    deck = bar(
        4,
        4,
        {"initial": 300, "source": 1e6, "source_history": "t"},
        material=materials,
        shape=shapes,
        time={"end": 2, "dt": 0.3},
    )
    output = spillway.run(deck)
    exact = [302, 356, 409.5, 307]
    assert_allclose(output.field()[0, 0], exact, atol=1e-6)
    assert_allclose([own["max"] for own in result_of(output)["materials"]], exact, atol=1e-6)


def test_each_axis_has_its_conductivity(spillway):
    wave = "cos(pi * x) * cos(pi * y / 2) * cos(pi * z)"
    deck = {
        "grid": {"shape": [12, 24, 6], "spacing": [1 / 12, 1 / 12, 1 / 6]},
        "heat": {"conductivity": [1, 8, 0.25], "heat_capacity": 1, "initial": wave},
        "time": {"steps": 50, "dt": 2e-4},
    }
    final = spillway.run(deck).field()
    start = spillway.run(deck, "time.steps=0").field()
    rate = sum(
        k * (2 * per_metre * np.sin(np.pi / (2 * cells))) ** 2
        for k, per_metre, cells in [(1, 12, 12), (8, 12, 24), (0.25, 6, 6)]
    )
    assert_allclose(final, start * (1 - 2e-4 * rate) ** 50, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_property_that_turns_negative_ends_the_run(spillway, method):
    """It comes back into range between two rows of the history."""
    laws = STEEL | {"conductivity": "40 - 0.05 * T", "source": "4e9 * sign(0.2 - t)"}
    deck = bar(
        4,
        1,
        {"initial": 700},
        material=[STEEL | {"name": "other"}, laws],
        shape=[box("steel", [0.5, 0, 0], [1, 1, 1])],
    )
    deck |= {"time": {"end": 0.4, "dt": 0.01, "method": method}, "output": {"history_every": 1000}}
    message = spillway.attempt(deck, status=FAILED).stderr
    assert_mentions(
        message, "material[1].conductivity", '"steel" has risen above T = 800', "negative"
    )


def test_property_that_makes_a_given_step_unstable_ends_the_run(spillway):
    heat = {"conductivity": "1 + T", "heat_capacity": 1, "initial": 0, "source": "50 * (x < 2)"}
    deck = bar(10, 10, heat, time={"end": 2, "dt": 0.1})
    assert_mentions(
        spillway.attempt(deck, status=FAILED).stderr, "time.dt", "risen above T = 4,", "unstable"
    )
    del deck["time"]["dt"]
    assert_allclose(spillway.run(deck).field().mean(), 20)
    for key in ("heat.conductivity='1 + T^3'", "heat.temperature_range=[0, 5]"):
        failure = spillway.attempt(deck, key, "--overwrite", status=FAILED)
        assert_mentions(failure.stderr, "heat.temperature_range", "unstable")


def test_automatic_step_allows_for_the_heating(spillway):
    heat = {"conductivity": "10 + 0.02 * T", "heat_capacity": 4e6, "initial": 300}
    deck = bar(40, 0.01, heat, boundary={"x_min": {"type": "flux", "value": 1e7}}, time={"end": 2})
    field = spillway.run(deck).field()[0, 0]
    assert field[0] > 1500
    assert (np.diff(field) < 0).all()


def test_heat_capacity_that_falls_as_the_cube_of_the_temperature_cools_as_a_lump(spillway):
    def capacity(temperature):
        return 3.4e6 * temperature**3 / (temperature**3 + 100**3)

    heat = {"conductivity": 30, "heat_capacity": "3.4e6 * T^3 / (T^3 + 100^3)", "initial": 300}
    deck = bar(2, 0.004, heat, boundary={"x_min": film(10, "max(10, 300 - 0.29 * t)")})
    found = spillway.run(deck | {"time": {"end": 2100, "method": "rkl"}}).field().mean()
    lump = solve_ivp(
        lambda time, lump: 10 * (max(10, 300 - 0.29 * time) - lump) / (0.004 * capacity(lump)),
        (0, 2100),
        [300.0],
        rtol=1e-9,
    )
    assert 20 < found < 80
    assert_allclose(found, lump.y[0, -1], atol=0.2)


def test_properties_follow_a_face_whose_formula_has_no_bounds(spillway):
    heat = {"conductivity": "10 + 0.1 * (T - 300)", "heat_capacity": 4e6, "initial": 300}
    deck = bar(20, 0.02, heat, time={"end": 10, "dt": 0.005})
    deck["boundary"] = {"x_min": fixed("300 + 500 * t / (1e-6 + abs(sin(t)) + t - t + t)")}
    faintly_heated = spillway.run(deck, "heat.source=1e-9", into="heated").field()
    assert faintly_heated.mean() > 500
    assert_allclose(spillway.run(deck).field(), faintly_heated, atol=1e-3)
