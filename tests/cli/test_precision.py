"""With no precision in the deck, float32 is taken only where it holds 0.1% of the change."""

import math

import numpy as np
import pytest
from decks import varied
from harness import SHIPPED_DECKS, assert_mentions, assert_same_results

COPPER = {"conductivity": 400, "heat_capacity": 3.45e6}
BAR = {"grid": {"shape": [60, 1, 1], "spacing": 1e-4}, "heat": COPPER | {"initial": 400}}
COPPER_IN_AIR = {
    "grid": BAR["grid"],
    "image": {"formula": "x < 0.004"},
    "material": [COPPER | {"value": 1}, {"value": 0, "conductivity": 0.026, "heat_capacity": 1200}],
    "heat": {"initial": 400},
    "boundary": {"x_max": {"type": "fixed", "value": 300}},
}


def random_deck(random):
    def size(low, high):
        return 10 ** random.uniform(low, high)

    faces = [
        {"type": "insulated"},
        {"type": "fixed", "value": 400 + size(-2, 2)},
        {"type": "fixed", "value": f"400 + {size(-2, 2)} * sin({size(1, 4)} * t)"},
        {"type": "flux", "value": size(2, 7)},
        {"type": "convective", "coefficient": size(1, 6), "ambient": 300},
    ]
    heat = {
        "initial": f"400 + {size(-2, 2)} * cos({size(2, 4)} * x)",
        "source": random.choice([0, size(5, 10)]),
    }
    return varied(
        BAR if random.random() < 0.6 else COPPER_IN_AIR,
        heat=heat,
        boundary={"x_min": random.choice(faces), "x_max": random.choice(faces)},
        time={"steps": int(size(0, 4.7))},
    )


def test_float32_holds_wherever_it_is_chosen(spillway):
    chosen = []
    for seed in range(60):
        deck = random_deck(np.random.default_rng(seed))
        chosen.append(spillway.plan(deck)["precision"])
        if chosen[-1] == "float32":
            start = spillway.run(deck, "grid.precision=float64", "time.steps=0").field()
            right = spillway.run(deck, "grid.precision=float64").field()
            error = np.abs(spillway.run(deck).field() - right).max()
            assert error < 1e-3 * np.abs(right - start).max(), seed
    assert 30 < chosen.count("float32") < len(chosen)


def test_copper_in_air_cools_and_the_run_says_why_it_took_float64(spillway):
    result = spillway.attempt(varied(COPPER_IN_AIR, time={"end": 3}))
    assert_mentions(result.stderr, "note:", "grid.precision", "float64", "rounding")
    output = spillway.run(varied(COPPER_IN_AIR, time={"end": 3}))
    time_constant = 3.45e6 * 0.004 * 0.002 / 0.026
    fall = 100 * -math.expm1(-3 / time_constant)
    assert 400 - output.field()[0, 0, :40].mean() == pytest.approx(fall, rel=0.03)
    assert (output.summary()["precision"], output.summary()["warnings"]) == ("float64", [])


def test_stated_float32_stands_with_a_warning(spillway):
    plan = spillway.plan(varied(COPPER_IN_AIR, time={"end": 3}), "grid.precision=float32")
    assert plan["precision"] == "float32"
    assert_mentions(*plan["warnings"], "grid.precision", "float64")


def test_change_too_small_for_the_output_takes_float64(spillway):
    deck = varied(BAR, heat={"source": 1e4}, time={"end": 1e-3})
    assert spillway.run(deck).field() - 400 == pytest.approx(10 / 3.45e6, rel=1e-3)


@pytest.mark.parametrize("name", ["heat_96gib", "heat_sphere", "heat_pulse_2d", "wave_96gib"])
def test_shipped_decks_stay_in_float32(spillway, name):
    assert spillway.plan(SHIPPED_DECKS / f"{name}.toml")["precision"] == "float32"


def test_small_spot_in_a_huge_grid_keeps_float32(spillway):
    spot = "1e13 * exp(-((x - 0.1)^2 + (y - 0.07)^2 + (z - 0.0333)^2) / 1e-7)"
    deck = varied(BAR, grid={"shape": [2048, 2048, 2048]}, heat={"source": spot})
    plan = spillway.plan(deck, "time.steps=1000")
    assert plan["precision"] == "float32"
    assert plan["fields"]["source"]["max"] > 0.9e13


def test_run_extended_beyond_float32_goes_on_in_float64(spillway):
    first = spillway.run(COPPER_IN_AIR, "time.steps=100", "checkpoint.final=true")
    assert first.summary()["precision"] == "float32"
    output = spillway.run(COPPER_IN_AIR, "time.end=3", "checkpoint.final=true", "--resume")
    assert (output.summary()["resumed_from_step"], output.summary()["precision"]) == (
        100,
        "float64",
    )
    whole = spillway.run(COPPER_IN_AIR, "time.end=4", into="whole").field()
    assert spillway.run(COPPER_IN_AIR, "time.end=4", "--resume").field() == pytest.approx(
        whole, abs=1e-3
    )


def test_stating_float32_keeps_it_when_a_run_is_extended(spillway):
    longer = ["time.steps=30000", "grid.precision=float32"]
    spillway.run(COPPER_IN_AIR, "time.steps=100", "checkpoint.final=true")
    output = spillway.run(COPPER_IN_AIR, *longer, "--resume")
    assert output.summary()["resumed_from_step"] == 100
    assert_same_results(output, spillway.run(COPPER_IN_AIR, *longer, into="whole"))


@pytest.mark.parametrize(
    "initial, steps, precision",
    [
        ("0.5 + 0.01 * cos(0.3 * x)", 2000, "float32"),
        ("0.5 + 0.01 * cos(0.3 * x)", 10**6, "float64"),
        ("0.5 + 0.01 * cos(0.001 * pi * x)", 2000, "float64"),
    ],
)
def test_phase_separation_is_judged_likewise(spillway, initial, steps, precision):
    deck = {"grid": {"shape": [1000, 1, 1], "spacing": 1}, "cahn_hilliard": {"initial": initial}}
    assert spillway.plan(deck, f"time.steps={steps}")["precision"] == precision
