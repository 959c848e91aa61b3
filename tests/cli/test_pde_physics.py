"""What typed equations owe to the built-in ones: contacts, thin sources, pulses and precision."""

import numpy as np
import pytest
from harness import assert_mentions
from numpy.testing import assert_allclose
from pde_decks import pde_deck

HOT_END = {"x_min": {"type": "fixed", "value": 1}, "x_max": {"type": "fixed", "value": 0}}


def test_typed_heat_is_the_built_in_one(spillway):
    common = {
        "grid": {"shape": [9, 7, 8], "spacing": [0.5, 0.4, 0.3], "precision": "float64"},
        "boundary": {
            "y_min": {"type": "fixed", "value": 3},
            "z_min": "periodic",
            "z_max": "periodic",
        },
        "time": {"dt": 0.01, "steps": 50},
    }
    heat = {"conductivity": 2, "heat_capacity": 3, "initial": "x * y - z"}
    pde = {"fields": {"T": {"initial": "x * y - z", "rate": "diffuse(2, T) / 3"}}}
    typed = spillway.run(common | {"pde": pde}, into="typed")
    assert_allclose(typed.field(), spillway.run(common | {"heat": heat}).field(), atol=1e-13)


def test_layers_conduct_in_series_and_receivers_meet_the_faces(spillway):
    receivers = {"positions": [[0, 0.5, 0.5], [0.01, 0.5, 0.5], [1, 0.5, 0.5]], "interval": 5}
    deck = pde_deck(
        {"u": "diffuse(x < 0.5 ? 1 : 0.1, u)"},
        (10, 1, 1),
        0.004,
        5000,
        boundary=HOT_END,
        receivers=receivers,
    )
    output = spillway.run(deck)
    x = (np.arange(10) + 0.5) / 10
    assert_allclose(output.field()[0, 0], np.where(x < 0.5, 1 - x / 5.5, (1 - x) / 0.55), atol=1e-9)
    assert_allclose(
        output.receivers()["traces"][:, [0, -1]], [[1, 1], [0.8, 1 - 0.01 / 5.5], [0, 0]], atol=1e-9
    )


@pytest.mark.parametrize("order", [2, 8])
def test_a_thin_barrier_holds_and_nothing_is_lost(spillway, order):
    field = {"initial": "x < 0.25", "rate": "diffuse((abs(x - 0.525) > 0.02) * (1 + x * y), u)"}
    u = spillway.run(pde_deck({"u": field}, (20, 16, 1), 1e-4, 9000, {"order": order})).field()[0]
    assert_allclose(u[:, :10], 0.5, atol=1e-6)
    assert not u[:, 10:].any() and u.sum() == pytest.approx(5 * 16, rel=1e-12)


@pytest.mark.parametrize("rate", ["laplace(u^2)", "diffuse(2 * u, u)"])
def test_flow_through_a_face_where_the_diffusivity_is_zero(spillway, rate):
    output = spillway.run(pde_deck({"u": rate}, (20, 1, 1), 4e-4, 12_000, boundary=HOT_END))
    assert_allclose(output.field()[0, 0], np.sqrt(1 - (np.arange(20) + 0.5) / 20), atol=1e-5)


def test_advection_by_eulers_method_is_sharp_and_makes_no_new_extremes(spillway):
    square = {"initial": "abs(x - 0.5) < 0.2 && abs(y - 0.5) < 0.2", "rate": "-advect(1, -1, 0, u)"}
    deck = pde_deck({"u": square}, (50, 50, 1), 0.008, 125, boundary={"all": "periodic"})
    start = spillway.run(deck, "time.steps=0").field()
    for steps in (100, 1000):
        end = spillway.run(deck, f"time.dt={1 / steps}", f"time.steps={steps}").field()
        assert end.min() > -1e-15 and end.max() < 1 + 1e-15
        assert end.sum() == pytest.approx(start.sum())
    assert np.abs(end - start).sum() < 0.4 * start.sum()


@pytest.mark.parametrize("method", ["euler", "rk4"])
def test_a_short_pulse_in_a_thin_layer_leaves_all_that_it_should(spillway, method):
    rate = "laplace(u) + (abs(t - 0.00123) < 1e-9 && abs(x - 0.4) < 1e-6 ? 1e15 : 0)"
    output = spillway.run(pde_deck({"u": rate}, steps=30, pde={"method": method}))
    assert output.field().mean() == pytest.approx(4, rel=1e-3)


def test_a_source_that_stops_between_two_steps(spillway):
    deck = pde_deck({"u": "(t < 0.5) + 10 * (t > 0.75)"}, dt=0.25, steps=4, pde={"method": "rk4"})
    assert_allclose(spillway.run(deck).field(), 3)


def test_a_pulse_of_a_field_acts_for_as_long_as_it_lasts(spillway):
    fields = {"u": "t < 1e-9 ? 1e9 * sqrt(v) : 0", "v": {"initial": 4, "rate": 0}}
    assert_allclose(spillway.run(pde_deck(fields)).datasets("final.h5")["u"], 2, rtol=1e-4)


def test_a_branch_that_is_not_taken_may_have_no_value(spillway):
    field = {"initial": 1, "rate": "x > 0.5 && t > 0 ? u * sqrt(x - 0.5) / t : 0"}
    x = (np.arange(16) + 0.5) / 16
    found = spillway.run(pde_deck({"u": field}, dt=0.5, steps=2)).field()[0, 0]
    assert_allclose(found, 1 + np.sqrt(np.maximum(x - 0.5, 0)))


def test_a_plate_rests_on_fixed_faces_and_nothing_flows_through_others(spillway):
    zero = {"all": {"type": "fixed", "value": 2}}
    plate = {"initial": "2 + sin(pi * x)", "rate": "-dxx(dxx(u))", "boundary": zero}
    bent = spillway.run(pde_deck({"u": plate}, (32, 1, 1), 1e-7, 50_000)).field()
    assert bent.max() - 2 == pytest.approx(np.exp(-(np.pi**4) * 0.005), rel=0.002)

    wetting = {"x_min": {"type": "gradient", "value": 2}}
    mixture = {"initial": "0.3 * x", "rate": "laplace(c^3 - c - dxx(c) / 100)", "boundary": wetting}
    mixed = spillway.run(pde_deck({"c": mixture}, (32, 1, 1), 1e-6, 5000)).field()
    assert mixed.mean() == pytest.approx(0.15, abs=1e-12) and mixed[0, 0, 0] > 0.1


@pytest.mark.parametrize(
    "field, change",
    [
        ({"initial": 300, "rate": "1e-3"}, 1e-3),
        ({"initial": "1e-35", "rate": "-u / 1000"}, 1e-35 * np.expm1(-1e-3)),
    ],
)
def test_float64_is_taken_where_float32_would_lose_the_change(spillway, field, change):
    deck = pde_deck({"u": field}, dt=1e-3, steps=1000, grid={"precision": None})
    output = spillway.run(deck)
    assert output.field().mean() - float(field["initial"]) == pytest.approx(change, rel=1e-4, abs=0)
    assert_mentions(" ".join(output.summary()["notes"]), "using float64")


def test_float64_is_taken_where_a_term_needs_it_and_scales_stay_where_they_are_typed(spillway):
    def end(start, rate):
        deck = pde_deck(
            {"u": {"initial": start, "rate": rate}}, dt=1e-3, steps=1000, grid={"precision": None}
        )
        return spillway.run(deck).field().mean() / start

    assert end(1e-16, "-u * (u / 1e-16)^2") == pytest.approx(3**-0.5, rel=1e-3)
    assert end(1e20, "-1e-20 * u^2") == pytest.approx(0.5, rel=1e-3)
    assert end(1e-8, "-ln(1 + u)") == pytest.approx(np.exp(-1), rel=1e-3)


@pytest.mark.parametrize(
    "rate, mean",
    [
        ("abs(x - 0.5) < 1e-3 ? 1e3 * t : 0", 0.99),
        ("(laplace(u) / 1000 + 750 * (abs(x - 0.5) < 1e-3)) / (1 + x)", 1),
        ("t > 0.501 && t < 0.502 && x < 2 ? 1000 * (1 + t) : 0", 1.5),
        ("500 * (abs(x - 0.52) < 1e-3) * (1 - u / 1e9)", 1),
    ],
)
def test_thin_and_brief_terms_count_however_they_are_written(spillway, rate, mean):
    output = spillway.run(pde_deck({"u": rate}, (32, 1, 1), 0.01, 100))
    assert output.field().mean() == pytest.approx(mean, rel=0.003)


def test_a_thin_source_that_moves_is_warned_of(spillway):
    assert "too thin" in spillway.warnings(pde_deck({"u": "exp(-((x - 300 * t) / 1e-4)^2)"}))


@pytest.mark.parametrize("diffusivity", ["k / (1 + u)", "k ? 1 + u : 0"])
def test_a_barrier_holds_however_it_is_written(spillway, diffusivity):
    field = {"initial": "x < 0.25", "rate": f"diffuse({diffusivity}, u)"}
    pde = {"constants": {"k": "abs(x - 0.53) > 0.02"}}
    u = spillway.run(pde_deck({"u": field}, steps=3000, pde=pde)).field()[0, 0]
    assert u[7] > 0.4 and not u[8:].any()


def test_diffusion_in_a_cylinder_is_exact_at_its_axis(spillway):
    wall = {"x_max": {"type": "gradient", "value": 2}}
    deck = pde_deck(
        {"u": {"initial": "x^2", "rate": "diffuse(x, u) / x"}}, steps=100, boundary=wall
    )
    assert_allclose(spillway.run(deck).field()[0, 0], ((np.arange(16) + 0.5) / 16) ** 2 + 0.04)


@pytest.mark.parametrize("pde", [{}, {"order": 8, "method": "rk4"}], ids=["limited", "order 8"])
def test_a_flow_brings_in_a_faces_value_and_leaves_freely(spillway, pde):
    deck = pde_deck({"u": "-advect(1, 0, 0, u)"}, (32, 1, 1), 0.02, 400, pde, boundary=HOT_END)
    output = spillway.run(deck, "output.history_every=1")
    assert_allclose(output.field(), 1, atol=1e-6)
    assert pde or output.history()["u_max"].max() < 1 + 1e-12


BUMP = "exp(-50 * ((x - 0.4)^2 + (y - 0.5)^2))"
WALL = {"all": {"type": "fixed", "value": 0}}


@pytest.mark.parametrize(
    "fields, shape, pde",
    [
        (
            {
                "p": {"initial": BUMP, "rate": "-(1 + x) * dx(v)"},
                "v": {"rate": "-dx(p)", "boundary": WALL},
            },
            (32, 1, 1),
            {"order": 8, "method": "rk4"},
        ),
        (
            {
                "u": {
                    "initial": BUMP,
                    "acceleration": "3 * dxx(u) + dyy(u) + 2 * dxy(v)",
                    "boundary": WALL,
                },
                "v": {"acceleration": "dxx(v) + 3 * dyy(v) + 2 * dxy(u)", "boundary": WALL},
            },
            (24, 24, 1),
            {"order": 4},
        ),
    ],
    ids=["sound", "elastic"],
)
def test_undamped_waves_do_not_grow_at_closed_faces(spillway, fields, shape, pde):
    deck = pde_deck(fields, shape, 0.005, 10_000, pde)
    output = spillway.run(deck)
    assert max(np.abs(one).max() for one in output.datasets("final.h5").values()) < 1
    assert "of order 2" in " ".join(output.summary()["notes"])
    spillway.run(deck, "time.steps=2", "checkpoint.final=true", into="brief")
    assert "start afresh" in spillway.warnings(deck, "--resume", "output.directory=brief")
