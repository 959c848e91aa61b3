"""Long steps and steady solves, against Euler's method and closed forms."""

import numpy as np
import pytest
from harness import FAILED, assert_mentions
from numpy.testing import assert_allclose
from part_decks import STEEL, VOID, bar, box, centres, film, fixed, part_in_void, result_of
from scipy.special import erfc

SOLID = {"conductivity": 40, "heat_capacity": 4e6, "initial": 300}
MELTING = {"latent_heat": 2e9, "solidus": 900, "liquidus": 950}

HARD_CASES = {
    "sudden face": ({}, {"x_min": fixed(400)}),
    "late jump": ({}, {"x_min": fixed("300 + 100 * (t > 17.93)")}),
    "jump on a step": ({}, {"x_min": fixed("300 + 100 * (t >= 18)")}),
    "swing": ({}, {"x_min": fixed("300 + 50 * sin(2 * t)")}),
    "pulses": ({}, {"x_min": {"type": "flux", "value": "1e6 * (mod(t, 3.1) < 0.2)"}}),
    "quench": ({}, {"x_min": film("1e4 * (t > 5.01)", 20)}),
    "moving": ({"source": "1e8 * exp(-((x - 0.002 * t) / 0.001)^2)"}, {}),
    "radiation": ({"initial": 2500}, {"x_max": {"type": "surface", "emissivity": 1, "ambient": 0}}),
    "varying": (
        {"conductivity": "5 + 0.1 * T", "heat_capacity": "3e6 + 900 * T"},
        {"x_min": fixed(1500)},
    ),
    "melting": (MELTING, {"x_min": fixed(1500)}),
}


@pytest.mark.parametrize("case", HARD_CASES)
def test_default_step_holds_a_thousandth_of_the_change(spillway, case):
    """At every sample, and not only at the end."""
    heat, boundary = HARD_CASES[case]
    deck = bar(
        200,
        0.05,
        SOLID | heat | {"temperature_unit": "kelvin"},
        boundary=boundary,
        time={"end": 20},
    )
    deck["receivers"] = {
        "positions": [[x, 0, 0] for x in centres(200, 0.05)[[0, 1, 4, 15, 40, 199]]],
        "interval": 0.2,
    }
    long = spillway.run(deck, "time.method=rkl", into="long")
    short = spillway.run(deck, "time.dt=2e-4", "grid.precision=float64", into="short")
    change = np.ptp(short.receivers()["traces"])
    assert long.summary()["steps"] == 100
    # Beside a front, the temperature goes in stairs as each cell melts.
    stairs = 5 if case == "melting" else 1
    assert (
        abs(long.receivers()["traces"] - short.receivers()["traces"]).max() < stairs * 1e-3 * change
    )
    assert abs(long.field() - short.field()).max() < 1e-3 * change
    assert result_of(long)["energy_imbalance"] < 1e-9


@pytest.mark.parametrize("steps", [1, 3])
def test_a_step_may_have_any_length(spillway, steps):
    deck = bar(
        2000,
        0.2,
        SOLID,
        boundary={"x_min": fixed(400)},
        time={"method": "rkl", "steps": steps, "dt": 90 / steps},
    )
    assert_allclose(
        spillway.run(deck).field()[0, 0], 300 + 100 * erfc(centres(2000, 0.2) / 0.06), atol=0.05
    )


def test_long_steps_are_of_second_order(spillway):
    deck = bar(
        50,
        1,
        {"conductivity": 1, "heat_capacity": 1, "initial": "cos(pi * x)"},
        time={"method": "rkl", "end": 2},
    )
    exact = np.exp(-2 * (100 * np.sin(np.pi / 100)) ** 2) * np.cos(np.pi * centres(50, 1))
    coarse, fine = (
        abs(spillway.run(deck, f"time.dt={dt}").field()[0, 0] - exact).max() for dt in (0.02, 0.01)
    )
    assert 3.3 < coarse / fine < 4.7


def test_snapshots_fall_on_default_steps(spillway):
    deck = bar(
        50, 0.05, SOLID, time={"method": "rkl", "end": 100}, output={"interval": 33.3, "start": 0.9}
    )
    output = spillway.run(deck)
    assert_allclose(
        [output.attributes(file.name)["time"] for file in output.snapshots()], [0.9, 34.2, 67.5]
    )


def test_maximum_sees_a_peak_between_steps(spillway):
    flash = {"x_min": {"type": "flux", "value": "1e6 * (t > 3.1) * (t < 3.3)"}}
    deck = bar(
        100,
        0.02,
        SOLID,
        boundary=flash,
        time={"end": 100},
        statistic=[{"field": "temperature", "type": "maximum"}],
    )
    long = spillway.run(deck, "time.method=rkl", into="long").field("statistics.h5")
    short = spillway.run(deck, "time.end=4", "time.dt=1e-4", into="short").field("statistics.h5")
    assert_allclose(long[0, 0, 0] - 300, short[0, 0, 0] - 300, rtol=2e-3)


def test_plan_recommends_long_steps_where_they_are_much_faster(spillway):
    deck = bar(500, 0.05, SOLID, boundary={"x_min": fixed(400)}, time={"end": 600})
    assert_mentions("".join(spillway.plan(deck)["notes"]), "time.method", '"rkl"', "times faster")
    assert "rkl" not in "".join(spillway.plan(deck, "time.end=0.1")["notes"])


def heated_block(**sections):
    die = {"name": "die", "conductivity": [140, 140, 100], "heat_capacity": 1.6e6, "source": 1e8}
    deck = part_in_void(
        {"box": {"min": [-0.004] * 3, "max": [0.004] * 3}}, 10, heat={"initial": 300}
    )
    deck["material"].append(die)
    deck["shape"].append(box("die", [-0.002, -0.002, -0.005], [0.002, 0.002, -0.004]))
    deck["contact"] = [{"between": ["die", "steel"], "resistance": 1e-4}]
    return {name: section for name, section in (deck | sections).items() if section is not None}


def test_steady_state_is_where_long_steps_end(spillway):
    steady = spillway.run(heated_block(heat={"steady": True}, time=None), into="steady")
    late = spillway.run(heated_block(time={"method": "rkl", "end": 2000}), into="late")
    assert_allclose(steady.field(), late.field(), atol=1e-4)
    result = result_of(steady)
    assert_allclose([result["flows"]["source"], result["flows"]["exposed"]], [1.6, -1.6], rtol=2e-6)
    assert_allclose(
        sum(own["exposed_flow"] for own in result["materials"]), result["flows"]["exposed"]
    )
    assert result["converged"]


@pytest.mark.parametrize("initial", [20, 300, 900])
def test_part_with_no_heating_comes_to_its_surroundings(spillway, initial):
    deck = bar(
        30,
        0.1,
        {"conductivity": 200, "steady": True, "initial": initial},
        boundary={"x_max": film(10)},
    )
    assert_allclose(spillway.run(deck).field(), 300, atol=1e-5)


def insulated_bar(gap, initial, metal=400):
    return bar(
        60,
        0.06,
        {"steady": True, "initial": initial},
        material=[{"name": "metal", "conductivity": metal}, {"name": "gap", "conductivity": gap}],
        shape=[{"material": "gap", "where": "abs(x - 0.03) < 0.01"}],
        boundary={"x_min": fixed(300), "x_max": fixed(301)},
    )


@pytest.mark.parametrize("metal", [400, "400 + 1e-9 * T"])
@pytest.mark.parametrize("initial", [20, 300.5, 1000])
def test_small_steady_flow_does_not_depend_on_the_first_guess(spillway, initial, metal):
    flows = result_of(spillway.run(insulated_bar(4e-4, initial, metal)))["flows"]
    assert_allclose([-flows["x_min"], flows["x_max"]], 1 / (0.04 / 400 + 0.02 / 4e-4), rtol=2e-5)


def test_steady_flow_that_rounding_spoils_is_named(spillway):
    said = spillway.attempt(insulated_bar(4e-6, 1000)).stderr
    assert_mentions(said, "heat.tolerance", "rounding", "heat.initial")
    assert "rounding" not in spillway.attempt(insulated_bar(4e-6, 300.5)).stderr


def test_steady_iterations_hardly_grow_with_a_fin_or_its_contrast(spillway):
    """A copper fin in plastic, fixed at its foot and cooled weakly along one side."""
    counts = []
    for length in (100, 3000):
        deck = {
            "grid": {"shape": [6, 4, length], "spacing": 1e-3},
            "heat": {"steady": True, "initial": 300},
            "material": [
                {"name": "plastic", "conductivity": 0.2},
                {"name": "copper", "conductivity": 400},
            ],
            "shape": [{"material": "copper", "where": "x < 0.003"}],
            "boundary": {
                "z_min": {"type": "fixed", "value": 400},
                "x_max": {"type": "surface", "coefficient": 2, "ambient": 300},
            },
        }
        output = spillway.run(deck)
        decay = np.sqrt(1 / (1 / 2 + 0.003 / 0.2) / (400.2 * 0.003))
        z = (np.arange(length) + 0.5) * 1e-3
        fin = 300 + 100 * np.cosh(decay * (length * 1e-3 - z)) / np.cosh(decay * length * 1e-3)
        assert output.field()[:, 0, 0] == pytest.approx(fin, abs=0.01)
        counts.append(output.summary()["steps"])
    assert max(counts) < 800 and counts[1] < 2 * counts[0]


def test_steady_radiator_from_a_cold_start(spillway):
    heat = {"conductivity": 200, "steady": True, "source": 1e5, "temperature_unit": "kelvin"}
    deck = bar(
        30, 0.01, heat, boundary={"x_max": {"type": "surface", "emissivity": 0.5, "ambient": 3}}
    )
    assert_allclose(
        spillway.run(deck).field()[0, 0, -1], (2e3 / 5.670374419e-8 + 81) ** 0.25, atol=0.005
    )


def test_solve_that_does_not_converge_fails_and_can_go_on(spillway):
    deck = heated_block(heat={"steady": True, "max_iterations": 50}, time=None)
    assert_mentions(
        spillway.attempt(deck, status=FAILED).stderr, "not steady", "heat.max_iterations"
    )


def test_steady_problem_needs_a_way_out(spillway):
    deck = heated_block(
        heat={"steady": True}, time=None, boundary={"z_min": {"type": "flux", "value": 5}}
    )
    assert_mentions(spillway.refusal(deck), "heat.steady", "no way to leave")
    island = bar(
        9,
        9,
        {"steady": True},
        material=[STEEL, VOID],
        shape=[box("air", [4, 0, 0], [5, 1, 1])],
        boundary={"x_min": fixed(300)},
    )
    assert_allclose(
        spillway.run(island, "heat.source='1e3 * (x < 4)'", into="joined").field()[0, 0, 3],
        500,
        rtol=1e-5,
    )
    island["heat"]["source"] = "x > 7"
    message = spillway.attempt(island, "output.directory=cut", status=2).stderr
    assert_mentions(message, "heat.steady", "the piece at [7.5, 0.5, 0.5] m", "no way to leave")


def test_long_steps_follow_a_source_on_a_curved_path(spillway):
    spot = "1e8 * exp(-((x - 0.004 - 2e-4 * t)^2 + (y - 0.008 - 0.004 * sin(t))^2) / 0.002^2)"
    deck = {"grid": {"shape": [16, 16, 1], "spacing": 1e-3}, "heat": SOLID | {"source": spot}}
    deck["time"] = {"end": 40}
    short = spillway.run(deck, into="short").field()
    long = spillway.run(deck, "time.method=rkl", "time.dt=10").field()
    assert_allclose(long, short, atol=3e-3 * (short.max() - 300))


def test_steady_solve_waits_for_a_small_piece_that_carries_little_heat(spillway):
    deck = {
        "grid": {"shape": [40, 20, 1], "spacing": 1e-3},
        "heat": {"steady": True},
        "material": [VOID, {"name": "copper", "conductivity": 400}],
        "shape": [
            box("copper", [0, 0, 0], [0.04, 0.015, 1]),
            box("copper", [0.008, 0.016, 0], [0.01, 0.018, 1]),
        ],
        "boundary": {"x_min": fixed(1000), "x_max": fixed(20), "exposed": film(1, 100)},
    }
    assert_allclose(spillway.run(deck).field()[0, 16:18, 8:10], 100, atol=0.1)


def test_steady_solve_passes_a_jump_in_the_conductivity(spillway):
    heat = {"steady": True, "conductivity": "T < 0 ? 2.2 : 0.6"}
    deck = bar(100, 0.1, heat, boundary={"x_min": fixed(-10), "x_max": fixed(10)})
    assert_allclose(result_of(spillway.run(deck))["flows"]["x_max"], 280, rtol=1e-3)


def test_steady_solve_in_float32_takes_no_rounding_for_a_drift(spillway):
    layers = "sin(1e5 * (x + z / 1.5))"
    deck = {
        "grid": {"shape": [173, 1, 27], "spacing": [1, 1.2, 0.9]},
        "heat": {"steady": True, "initial": "300 + 5 * sin(x + z)", "max_iterations": 20000},
        "material": [
            VOID,
            {"name": "a", "conductivity": 1},
            {"name": "b", "conductivity": [1, 3, 2], "source": 3},
        ],
        "shape": [
            {"material": "a", "where": f"{layers} > -0.36"},
            {"material": "b", "where": f"{layers} > 0.36"},
        ],
        "contact": [{"between": ["a", "b"], "resistance": 0.4}],
        "boundary": {"exposed": fixed(310), "z_min": film(3, 290)},
    }
    fine = spillway.run(deck, into="fine").field()
    coarse = spillway.run(deck, "grid.precision=float32", "heat.tolerance=0.1").field()
    assert_allclose(coarse, fine, atol=0.2)
