"""Sources and face values that move, and measured histories."""

import numpy as np
import pytest
from harness import assert_mentions
from numpy.testing import assert_allclose
from part_decks import STEEL, VOID, bar, box, centres, fixed, result_of

GRID = {"shape": [40, 16, 8], "spacing": 1e-3, "origin": [0, -0.008, -0.008]}
BLOCK = {"conductivity": 40, "heat_capacity": 4e6}


def spot(radius, speed=0.02, start=0.01):
    """Of 1 W, over x and y."""
    return f"exp(-((x - {start} - {speed} * t)^2 + y^2) / {radius}^2) / (pi * {radius}^2)"


DISC = "((x - 0.01 - 0.02 * t)^2 + (y - 1e-4)^2 < 0.0013^2) / (pi * 0.0013^2)"


@pytest.mark.parametrize("method", ["euler", "rkl"])
@pytest.mark.parametrize(
    ("source", "energy"),
    [
        (f"{spot(2e-3)} * exp(z / 1e-3) / 1e-3", 1 - np.exp(-8)),
        (f"{spot(1e-4)} * exp(z / 1e-6) / 1e-6", 1),
        (f"{spot(2e-3)} * (z > -0.00137) / 0.00137 * (mod(t, 0.1) < 1e-4) * 1e3", 1),
        (f"t > 0.3 && t < 0.3001 ? 1e4 * {spot(1e-3)} * 125 : 0", 1),
        (f"{DISC} * (z > -5e-4) / 5e-4", 1),
        (f"({spot(1e-4)} + {spot(3e-4, -0.01, 0.038)}) * 125 + 1 / 5.12e-6", 3),
    ],
)
def test_moving_source_delivers_its_energy(spillway, method, source, energy):
    deck = {"grid": GRID, "heat": BLOCK | {"source": source}, "time": {"end": 1, "method": method}}
    output = spillway.run(deck)
    assert_allclose(output.field().sum() * 4e6 * 1e-9, energy, rtol=1e-3)
    assert result_of(output)["energy_imbalance"] < 1e-9
    assert output.summary()["warnings"] == []


@pytest.mark.parametrize("flux", [spot(1e-4), DISC])
@pytest.mark.parametrize("face", ["z_max", "exposed"])
def test_moving_flux_delivers_its_energy(spillway, flux, face):
    deck = {
        "grid": GRID,
        "heat": BLOCK,
        "boundary": {face: {"type": "flux", "value": flux}},
        "time": {"end": 1},
    }
    if face == "exposed":
        deck |= {
            "heat": {},
            "material": [STEEL, VOID],
            "shape": [box("air", [0, -1, -0.002], [1, 1, 1])],
        }
    assert_allclose(result_of(spillway.run(deck))["stored"], 1, rtol=1e-3)


def test_beam_that_ends_in_a_cell_of_void_heats_the_part(spillway):
    source = f"{spot(2e-3)} * (z < -0.0017) * exp((z + 0.0017) / 1e-5) / 1e-5"
    deck = {
        "grid": GRID,
        "heat": {"source": source},
        "material": [STEEL, VOID],
        "shape": [box("air", [0, -1, -0.0017], [1, 1, 1])],
        "time": {"end": 1},
    }
    assert_allclose(result_of(spillway.run(deck))["stored"], 1, rtol=1e-3)


def test_trail_of_a_moving_spot_is_rosenthals(spillway):
    """Half of the solid is enough, since y = 0 is a mirror."""
    speed, power = 0.01, 100
    deck = {
        "grid": {"shape": [120, 32, 32], "spacing": 2.5e-4, "origin": [0, 0, -0.008]},
        "heat": BLOCK,
        "boundary": {"z_max": {"type": "flux", "value": f"{power} * {spot(1e-4, speed, 0.004)}"}},
        "time": {"end": 2},
    }
    field = spillway.run(deck).field()
    z, y, x = np.meshgrid(
        centres(32, 0.008) - 0.008, centres(32, 0.008), centres(120, 0.03) - 0.024, indexing="ij"
    )
    distance = np.sqrt(x**2 + y**2 + z**2)
    exact = power / (2 * np.pi * 40 * distance) * np.exp(-speed * (x + distance) / 2e-5)
    near = (distance > 0.002) & (distance < 0.004) & (x < 0)
    assert_allclose(field[near], exact[near], rtol=0.02)


@pytest.mark.parametrize("method", ["euler", "rkl"])
def test_faces_follow_formulas_in_space_and_time(spillway, method):
    """This temperature solves the equation, and the scheme has no error for its slopes."""
    exact = "(300 + 20 * x * y + x * t)"
    deck = {
        "grid": {"shape": [8, 6, 1], "spacing": 0.25},
        "heat": {
            "conductivity": 2,
            "heat_capacity": 3,
            "initial": "300 + 20 * x * y",
            "source": "3 * x",
        },
        "boundary": {
            "x_min": fixed(exact),
            "x_max": {"type": "flux", "value": "2 * (20 * y + t)"},
            "y_min": {"type": "convective", "coefficient": 4, "ambient": f"{exact} - 10 * x"},
            "y_max": fixed(exact),
        },
        "time": {"end": 4, "method": method},
    }
    y, x = np.meshgrid(centres(6, 1.5), centres(8, 2), indexing="ij")
    assert_allclose(spillway.run(deck).field()[0], 300 + 20 * x * y + 4 * x, atol=0.02)


TABLE = "time,power\n0,0\n0.5,4\n0.5,1\n0.5001,9\n0.5002,1\n2,1\n"
TABLE_ENERGY = 1 + 1e-3 + 1.4998


@pytest.mark.parametrize("time", [{"dt": 0.3}, {"method": "rkl"}])
@pytest.mark.parametrize("key", ["heat.source_history", "heat.source", "boundary.x_min.value"])
def test_table_delivers_its_energy(spillway, key, time):
    (spillway.folder / "power.csv").write_text(TABLE)
    heat = {"conductivity": 0.01, "heat_capacity": 1, "source": 0 if "boundary" in key else 1}
    deck = bar(2, 1, heat, boundary={"x_min": {"type": "flux", "value": 0}}, time={"end": 2} | time)
    output = spillway.run(deck, f'{key}={{file="power.csv"}}')
    assert_allclose(output.field().mean(), TABLE_ENERGY, rtol=1e-6)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("\ufeff" + TABLE.replace("\n", "\r\n").upper(), {}),
        ("Heater log\n\n" + TABLE.replace(",", ";").replace(".", ","), {}),
        (TABLE.replace("time,power\n", "").replace(",", "\t"), {}),
        (TABLE.replace("time,power", "t (s),Power (W)"), {}),
        (
            "ms,heater (kW)\n0,0\n500,4e-3\n500,1e-3\n500.1,9e-3\n500.2,1e-3\n2000,1e-3\n",
            {"columns": {"time": "ms", "value": "heater"}, "time_scale": 1e-3, "scale": 1e3},
        ),
    ],
)
def test_table_may_be_saved_in_many_ways(spillway, text, keys):
    (spillway.folder / "power.csv").write_bytes(text.encode())
    heat = {
        "conductivity": 0.01,
        "heat_capacity": 1,
        "source": 1,
        "source_history": {"file": "power.csv"} | keys,
    }
    assert_allclose(
        spillway.run(bar(2, 1, heat, time={"end": 2})).field().mean(), TABLE_ENERGY, rtol=1e-6
    )


def test_table_that_cannot_serve_is_named(spillway):
    deck = bar(
        2,
        1,
        BLOCK | {"temperature_unit": "kelvin"},
        boundary={"x_min": fixed({"file": "oven.csv"})},
        time={"end": 5},
    )
    for text, words in [
        ("time,value\n0,1\n2,1\n1,1\n", ["oven.csv:4", "sort"]),
        ("time (min),value\n0,1\n9,1\n", ["oven.csv:1", "time (min)"]),
        ("time,value\n1.7e9,1\n1.8e9,1\n", ["x_min.value", "after the run ends"]),
        ("time,temperature (°C)\n0,20\n9,90\n", ["x_min.value", "celsius", "temperature_unit"]),
    ]:
        (spillway.folder / "oven.csv").write_text(text)
        assert_mentions(spillway.refusal(deck), *words)
    (spillway.folder / "oven.csv").write_text("time,value\n0,1\n2,1\n")
    assert_mentions(spillway.warnings(deck), "x_min.value", "covers 0 to 2 s")


@pytest.mark.parametrize("speed", [0, 4e-4])
def test_beam_that_grows_without_bound_in_the_void_delivers_its_energy(spillway, speed):
    across = f"exp(-((x - 0.008 - {speed} * t) / 0.001)^2) / (0.001 * sqrt(pi))"
    deck = {
        "grid": {"shape": [20, 20, 1], "spacing": [1e-3, 1e-3, 1]},
        "heat": {"initial": 20, "balance": True},
        "material": [VOID, STEEL],
        "shape": [box("steel", [0.005, 0.005, 0], [0.015, 0.015, 1])],
        "time": {"end": 10},
    }
    deck["heat"]["source"] = f"1e3 * {across} * exp((y - 0.015) / 1e-4) / 1e-4"
    assert_allclose(result_of(spillway.run(deck))["stored"], 1e4, rtol=1e-3)
