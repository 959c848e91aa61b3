"""What a heat run reports, and the decks of real parts that it refuses."""

import csv

import numpy as np
import pytest
from harness import assert_mentions
from numpy.testing import assert_allclose, assert_array_equal
from part_decks import STEEL, VOID, bar, box, film, fixed, part_in_void, result_of
from PIL import Image

FACES = {"x_min": fixed(400), "y_max": film(2e4), "z_min": {"type": "flux", "value": "1e5 * t"}}
LAYERS = {
    "grid": {"shape": [6, 8, 3], "spacing": [1e-3, 2e-3, 1.5e-3], "precision": "float64"},
    "heat": {"initial": 350, "source": "1e9 * x"},
    "material": [STEEL, {"name": "copper", "conductivity": 400, "heat_capacity": 3.4e6}, VOID],
    "shape": [box("copper", [0.002, 0, 0], [1, 1, 1]), box("air", [0, 0, 0], [0.003, 0.004, 1])],
    "boundary": FACES,
    "time": {"steps": 40, "dt": 1e-3},
}


def test_report_agrees_with_the_field(spillway):
    output = spillway.run(LAYERS)
    field, result = output.field(), result_of(output)
    conductivity = np.broadcast_to(np.where(np.arange(6) < 2, 40.0, 400), field.shape).copy()
    conductivity[:, :2, :3] = 0
    for own, cells in zip(
        result["materials"], [field[conductivity == 40], field[conductivity == 400]], strict=True
    ):
        assert_allclose(
            [own["min"], own["mean"], own["max"], own["volume"]],
            [cells.min(), cells.mean(), cells.max(), cells.size * 3e-9],
        )
    flows = result["flows"]
    assert_allclose(flows["x_min"], (2e3 * conductivity * (400 - field))[..., 0].sum() * 3e-6)
    assert_allclose(
        flows["y_max"],
        ((300 - field[:, -1]) / (1 / 2e4 + 1e-3 / conductivity[:, -1])).sum() * 1.5e-6,
    )
    assert_allclose(flows["z_min"], 1e5 * 0.0395 * 42 * 2e-6)
    assert_allclose(flows["source"], ((conductivity > 0) * (np.arange(6) + 0.5) * 1e6).sum() * 3e-9)


def test_balance_changes_nothing_but_rounding(spillway):
    plain = spillway.run(LAYERS, into="plain")
    output = spillway.run(LAYERS, "heat.balance=true", "output.history_every=1")
    assert_allclose(output.field(), plain.field(), rtol=1e-13)
    result, history = result_of(output), output.history()
    assert result["flows"] == pytest.approx(result_of(plain)["flows"])
    assert_allclose(history["energy"] - history["energy"][0], history["heat_in"], atol=1e-10)
    assert_allclose(result["heats"]["x_min"], history["x_min_flow"][:-1].sum() * 1e-3)
    assert_allclose(result["heats"]["z_min"], 1e5 * 0.04**2 / 2 * 42 * 2e-6)
    assert_allclose(result["stored"], sum(result["heats"].values()), rtol=1e-9)


def test_balance_shows_what_float32_loses(spillway):
    heat = {
        "conductivity": 1e-3,
        "heat_capacity": 1,
        "initial": "1e4 * (x < 1)",
        "source": 1e-4,
        "balance": True,
    }
    deck = bar(2, 2, heat | {"conductivity": 0}, time={"steps": 100, "dt": 1})
    assert_allclose(
        result_of(spillway.run(deck, "grid.precision=float32"))["energy_imbalance"], 0.5, rtol=1e-3
    )
    assert result_of(spillway.run(deck))["energy_imbalance"] < 1e-7


def test_named_probes_are_a_table_and_a_plot(spillway):
    names = ["die, top", '=1+"x"', "température"]
    deck = LAYERS | {
        "receivers": {"positions": [[0.005, y, 0.002] for y in (0, 0.008, 0.016)], "names": names}
    }
    spillway.run(deck)
    output = spillway.run(deck)
    with (output.path / "probe_history.csv").open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == ["sample", "time", names[0], "'" + names[1], names[2]]
    assert_array_equal(
        np.array(rows, float).T[1:], [output.receivers()["time"], *output.receivers()["traces"]]
    )
    colours = {
        tuple(colour)
        for colour in np.asarray(Image.open(output.path / "probe_history.png"))[:, :400].reshape(
            -1, 3
        )
    }
    assert {(0, 114, 178), (213, 94, 0), (0, 158, 115)} <= colours


BALL = part_in_void({"sphere": {"centre": [0, 0, 0], "radius": 0.003}}, 8)
RADIATES = 'boundary.exposed={type="surface", emissivity=0.8, ambient=20}'


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ([RADIATES], ["heat.temperature_unit", "radiation", "kelvin"]),
        (
            [RADIATES.replace("0.8", "80"), "heat.temperature_unit=kelvin"],
            ["exposed.emissivity", "0 to 1"],
        ),
        (
            [RADIATES.replace("20", "-20"), "heat.temperature_unit=kelvin"],
            ["exposed.ambient", "absolute zero"],
        ),
        (['boundary.exposed={type="surface", coefficient=3}'], ["exposed.ambient", "missing"]),
        (['boundary.exposed={type="surface", ambient=3}'], ["boundary.exposed", "any of flux"]),
        (["boundary.exposed=periodic"], ["boundary.exposed", "periodic"]),
        (["boundary.exposed.coefficient='1e3 * x'"], ["exposed.coefficient", "0 or more"]),
        (["boundary.exposed.coefficient='sqrt(x)'"], ["exposed.coefficient", "NaN"]),
        (
            ["material[0].conductivity=1", "material[0].heat_capacity=1"],
            ["boundary.exposed", "no cell is void"],
        ),
        (["material[1].conductivity='40 - T'"], ["material[1].conductivity", "-360", "T = 400"]),
        (["material[1].conductivity='40 * t'"], ["material[1].conductivity", "t"]),
        (["material[1].conductivity=[1, 2]"], ["material[1].conductivity", "[x, y, z]"]),
        (["material[1].latent_heat=1e9"], ["material[1].solidus", "missing"]),
        (
            ["material[1].latent_heat=1e9", "material[1].solidus=9", "material[1].liquidus=8"],
            ["liquidus", "below"],
        ),
        (["material[1].source='x * t'"], ["material[1].source", "heat.source_history"]),
        (['contact=[{between=["steel", "stel"], resistance=1}]'], ["contact[0].between", "steel"]),
        (['contact=[{between=["steel", "air"], resistance=1}]'], ["contact[0].between", "void"]),
        (["heat.steady=true"], ["time", "steady solve has no time"]),
        (["heat.tolerance=1e-3"], ["heat.tolerance", "steady"]),
        (["time.method=rkl"], ["time.dt", "time.end"]),
        (["time.method=rkl", "time.end=1e20"], ["time.end", "heat.steady"]),
        (["time.method=rk4"], ["time.method", "rkl"]),
        (
            ["receivers.position=[0, 0, 0]", "receivers.names=['a', 'b']"],
            ["receivers.names", "1 points"],
        ),
    ],
)
def test_bad_deck_is_refused(spillway, overrides, words):
    assert_mentions(spillway.refusal(BALL, *overrides), *words)
