"""Surfaces and contacts of real parts, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from part_decks import (
    STEEL,
    STEFAN_BOLTZMANN,
    VOID,
    bar,
    box,
    centres,
    film,
    fixed,
    part_in_void,
    result_of,
)
from scipy.optimize import brentq

TILTED = "abs(0.8 * x + 0.6 * y) < 0.012 && abs(0.6 * x - 0.8 * y) < 0.009 && abs(z) < 0.01"


@pytest.mark.parametrize(
    ("shape", "area", "tolerance"),
    [
        (
            {"box": {"min": [-0.01, -0.002, 0], "max": [0.01, 0, 0.001]}},
            2 * (40 + 20 + 2) * 1e-6,
            1e-12,
        ),
        ({"sphere": {"centre": [3e-4, 1e-4, 0], "radius": 0.015}}, 4 * np.pi * 0.015**2, 0.01),
        ({"sphere": {"centre": [3e-4, 1e-4, 0], "radius": 0.006}}, 4 * np.pi * 0.006**2, 0.02),
        (
            {"cylinder": {"start": [0, 0, -0.01], "end": [0, 0, 0.01], "radius": 0.009}},
            2 * np.pi * 0.009 * 0.029,
            0.015,
        ),
        (
            {"cylinder": {"start": [-0.009] * 3, "end": [0.009] * 3, "radius": 0.008}},
            2 * np.pi * 0.008 * (0.008 + 0.018 * 3**0.5),
            0.025,
        ),
        ({"where": TILTED}, 2 * (24 * 18 + 24 * 20 + 18 * 20) * 1e-6, 0.02),
    ],
)
def test_surface_has_its_true_area(spillway, shape, area, tolerance):
    result = result_of(spillway.run(part_in_void(shape, 40)))
    assert_allclose(result["exposed_area"], area, rtol=tolerance)


def test_area_is_right_in_cells_that_are_not_cubes(spillway):
    deck = part_in_void({"sphere": {"centre": [0, 0, 0], "radius": 0.015}})
    deck["grid"] = {"shape": [64, 32, 22], "spacing": [5e-4, 1e-3, 1.5e-3], "origin": [-0.016] * 3}
    assert_allclose(result_of(spillway.run(deck))["exposed_area"], 4 * np.pi * 0.015**2, rtol=0.015)


def test_pin_fin_carries_the_heat_of_its_closed_form(spillway):
    k, h, radius, length = 200, 80, 0.005, 0.08
    pin = {"cylinder": {"start": [0, 0, -1], "end": [0, 0, 0.035], "radius": radius}}
    deck = part_in_void(
        pin, [12, 12, 90], {"name": "pin", "conductivity": k}, heat={"steady": True}
    )
    del deck["time"]
    deck["boundary"] = {"z_min": fixed(400), "exposed": film(h)}
    deck["receivers"] = {"position": [0, 0, 0.035]}
    output = spillway.run(deck)
    m = np.sqrt(2 * h / (k * radius))
    tip = np.cosh(m * length) + h / (m * k) * np.sinh(m * length)
    flow = (
        100
        * k
        * np.pi
        * radius**2
        * m
        * (np.sinh(m * length) + h / (m * k) * np.cosh(m * length))
        / tip
    )
    flows = result_of(output)["flows"]
    assert_allclose(flows["z_min"], flow, rtol=0.02)
    assert_allclose(flows["exposed"], -flows["z_min"], rtol=1e-5)
    assert_allclose(output.receivers()["traces"] - 300, [[100 / tip]], rtol=0.02)


@pytest.mark.parametrize(("biot", "method"), [(0.05, "rkl"), (1, "euler")])
def test_sphere_cools_as_its_series_says(spillway, biot, method):
    radius, diffusivity = 0.014, 1e-5
    deck = part_in_void({"sphere": {"centre": [0, 0, 0], "radius": radius}}, 30)
    deck["boundary"]["exposed"] = film(biot * 40 / radius)
    end = radius**2 / diffusivity / (3 * biot)
    deck["time"] = {"end": end, "method": method}
    result = result_of(spillway.run(deck))
    roots = np.array(
        [
            brentq(lambda z: 1 - z / np.tan(z) - biot, n * np.pi + 1e-9, (n + 1) * np.pi - 1e-9)
            for n in range(9)
        ]
    )
    shares = 6 * biot**2 / (roots**2 * (roots**2 + biot**2 - biot))
    left = shares @ np.exp(-(roots**2) * diffusivity * end / radius**2)
    assert_allclose(result["materials"][0]["mean"] - 300, 100 * left, rtol=0.02)
    assert result["energy_imbalance"] < 1e-9


@pytest.mark.parametrize(("unit", "zero"), [("kelvin", 0), ("Celsius", -273.15)])
def test_lumped_body_radiates(spillway, unit, zero):
    copper = {"name": "copper", "conductivity": 4000, "heat_capacity": 3.4e6}
    deck = part_in_void({"box": {"min": [-0.002] * 3, "max": [0.002] * 3}}, 6, copper)
    deck["heat"] = {"initial": 1200 + zero, "temperature_unit": unit}
    deck["boundary"]["exposed"] = {"type": "surface", "emissivity": 0.8, "ambient": 300 + zero}
    deck["time"] = {"end": 60, "method": "rkl"}
    history = spillway.run(deck).history()

    def clock(temperature):
        ratio = temperature / 300
        rate = 0.8 * STEFAN_BOLTZMANN * 1500 / 3.4e6
        return (np.log((ratio + 1) / (ratio - 1)) + 2 * np.arctan(ratio)) / (4 * rate * 300**3)

    exact = [
        brentq(lambda value, t=t: clock(value) - clock(1200) - t, 301, 1201)
        for t in history["time"]
    ]
    assert_allclose(history["mean"] - zero, exact, atol=0.3)


def test_surface_adds_its_terms_at_its_own_temperature(spillway):
    surface = {"type": "surface", "flux": 2e4, "coefficient": 30, "emissivity": 0.9, "ambient": 290}
    heat = {"conductivity": 0.5, "steady": True, "temperature_unit": "kelvin"}
    deck = bar(
        4,
        0.02,
        heat,
        boundary={"x_min": fixed(1500), "x_max": surface},
        receivers={"position": [0.02, 0, 0]},
    )
    output = spillway.run(deck)
    outer = brentq(
        lambda t: 25 * (1500 - t) + 2e4 - 30 * (t - 290) - 0.9 * STEFAN_BOLTZMANN * (t**4 - 290**4),
        290,
        1500,
    )
    assert_allclose(output.receivers()["traces"], [[outer]], rtol=1e-6)
    assert_allclose(result_of(output)["flows"]["x_max"], -25 * (1500 - outer), rtol=1e-5)


def test_exposed_surface_may_be_fixed_or_heated(spillway):
    deck = bar(
        12,
        0.012,
        {"steady": True},
        material=[VOID, STEEL],
        shape=[box("steel", [0.002, 0, 0], [0.01, 1, 1])],
    )
    deck["material"][1] = STEEL | {"source": 1e7}
    deck["boundary"] = {"exposed": fixed(300)}
    deck["receivers"] = {"positions": [[0.002, 0, 0], [0.0055, 0, 0]]}
    traces = spillway.run(deck).receivers()["traces"][:, 0]
    assert_allclose(traces - 300, [0, 1e7 / 80 * 0.004**2], atol=1e-4)
    deck |= {"heat": {}, "material": [VOID, STEEL], "time": {"end": 1}}
    deck["boundary"] = {"exposed": {"type": "flux", "value": "1e5 * (x > 0.005)"}}
    assert_allclose(result_of(spillway.run(deck))["stored"], 1e5, rtol=1e-9)


@pytest.mark.parametrize("axis", range(3))
def test_layers_with_a_contact(spillway, axis):
    along = np.eye(3)[axis]
    lid = {"name": "lid", "conductivity": np.where(along, 5, 400)}
    deck = {
        "grid": {"shape": (3 + 17 * along).astype(int), "spacing": 1e-4},
        "heat": {"steady": True, "tolerance": 1e-9},
        "material": [{"name": "chip", "conductivity": 150}, lid],
        "shape": [box("lid", 1e-3 * along, [1, 1, 1])],
        "contact": [{"between": ["lid", "chip"], "resistance": 2e-4}],
        "boundary": {"xyz"[axis] + "_min": fixed(400), "xyz"[axis] + "_max": fixed(300)},
        "receivers": {"positions": [np.where(along, place, 1e-4) for place in (0.99e-3, 1.01e-3)]},
    }
    output = spillway.run(deck)
    flux = 100 / (1e-3 / 150 + 2e-4 + 1e-3 / 5)

    def exact(x):
        return np.where(x < 1e-3, 400 - flux * x / 150, 300 + flux * (2e-3 - x) / 5)

    assert_allclose(
        np.moveaxis(output.field(), 2 - axis, -1)[1, 1], exact(centres(20, 2e-3)), atol=1e-5
    )
    assert_allclose(
        output.receivers()["traces"][:, 0], exact(np.array([0.99e-3, 1.01e-3])), atol=1e-5
    )
    assert_allclose(result_of(output)["flows"]["xyz"[axis] + "_min"], flux * 9e-8, rtol=1e-7)


def test_curved_contact_has_its_true_area(spillway):
    deck = part_in_void(
        {"sphere": {"centre": [0, 0, 0], "radius": 0.012}}, [32, 32, 1], heat={"steady": True}
    )
    del deck["time"]
    deck["material"] = [
        {"name": "block", "conductivity": 4000},
        {"name": "steel", "conductivity": 4000, "source": 1e6},
    ]
    deck |= {
        "contact": [{"between": ["steel", "block"], "resistance": 1e-3}],
        "boundary": {"all": fixed(300)},
    }
    result = result_of(spillway.run(deck))
    block, rod = result["materials"]
    assert_allclose(
        rod["min"] - block["max"],
        1e-3 * result["flows"]["source"] / (2 * np.pi * 0.012 * 1e-3),
        rtol=0.015,
    )


def test_cell_between_two_films_weighs_their_ambients_by_their_coefficients(spillway):
    deck = bar(10, 0.01, {"steady": True}, material=[VOID, STEEL])
    deck["shape"] = [box("steel", [0.005, 0, 0], [0.006, 1, 1])]
    deck["boundary"] = {"exposed": film("x < 0.0055 ? 1000 : 10", "x < 0.0055 ? 100 : 20")}
    expected = (1000 * 100 + 10 * 20) / 1010
    assert_allclose(spillway.run(deck).field()[0, 0, 5], expected, atol=0.02)


@pytest.mark.parametrize(("low", "high"), [(0, 0.004), (0.006, 0.01)])
def test_exposed_formula_holds_where_the_void_is_across_a_periodic_face(spillway, low, high):
    deck = bar(10, 0.01, {"steady": True}, material=[VOID, STEEL])
    deck["shape"] = [box("steel", [low, 0, 0], [high, 1, 1])]
    deck["boundary"] = {"x_min": "periodic", "x_max": "periodic"}
    deck["boundary"]["exposed"] = fixed("300 + 1e4 * x")
    x = centres(10, 0.01)
    inside = (low < x) & (x < high)
    assert_allclose(spillway.run(deck).field()[0, 0, inside], 300 + 1e4 * x[inside], atol=1e-3)
