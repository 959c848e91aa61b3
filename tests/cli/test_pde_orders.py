"""Each operator, method and kind of face has its stated order, by manufactured solutions."""

import numpy as np
import pytest
from pde_decks import at_centres, manufactured, pde_deck

SLANTED = "2 + sin(3*x + 0.4) * cos(2.5*y + 0.3)"
BOTH_KINDS = {"x_min": "fixed", "x_max": "gradient", "y_min": "gradient", "y_max": "fixed"}
# A kernel takes seconds to compile, so operators share them. One of a lower order would show.
RATES = {
    "central": "(1 + 0.3*x*y) * laplace(u) + cos(x) * dxy(u) / 2 + (1 + y) * dx(u) - u * dy(u)",
    "conservative": "diffuse(u * (1 + sin(2*x + y) / 2) / 4, u)",
    "upwind": "-advect(1 + x*y, -u, 0, u)",
    "nested": "dx(u * (1 + x*y) * dx(u)) / 4 + dyy(u^2 / 4)",
}
each_order = pytest.mark.parametrize("order", [2, 4, 8])


def measured_order(spillway, solution, decks):
    """Of the largest error in any cell, from one deck to one that is twice as fine."""
    errors = []
    for deck in decks:
        output = spillway.run(deck)
        assert output.summary()["warnings"] == []
        exact = at_centres(solution, deck["grid"], output.summary()["time"])
        errors.append(np.abs(output.field() - exact).max())
    return np.log2(errors[0] / errors[1])


@each_order
@pytest.mark.parametrize("rate", RATES.values(), ids=RATES)
def test_operators_between_fixed_and_gradient_faces(spillway, rate, order):
    field = manufactured(rate, SLANTED, BOTH_KINDS)
    pde = {"order": order, "method": "rk2"}
    times = [
        {"dt": 0.02 / n, "end": 0.3} if "advect" in rate else {"dt": 0.05 / n**2, "end": 0.0125}
        for n in (20, 40)
    ]
    decks = [
        pde_deck({"u": field}, (n, n, 1), pde=pde, time=t)
        for n, t in zip((20, 40), times, strict=True)
    ]
    assert measured_order(spillway, SLANTED, decks) > order - 0.4


@each_order
def test_operators_along_z_between_periodic_and_insulated_faces(spillway, order):
    solution = "sin(2*pi*z + 0.4) * cos(pi*x) * (2 + cos(pi*y))"
    rate = "dxx(u) + dyy(u) + (2 + cos(2*pi*z)) * dzz(u) + dz(u) - advect(0, 0, sin(2*pi*z), u)"
    field = manufactured(rate, solution, {"z_min": "periodic", "z_max": "periodic"})
    pde = {"order": order, "method": "rk2"}
    decks = [pde_deck({"u": field}, (n, n, n), 0.04 / n**2, n**2 // 4, pde) for n in (16, 32)]
    assert measured_order(spillway, solution, decks) > order - 0.4


@each_order
def test_derivatives_of_fourth_order_and_mixed_ones_in_three_dimensions(spillway, order):
    solution = "sin(2*pi*(x + y) + 0.4) * cos(2*pi*z)"
    rate = "-laplace((2 + sin(2*pi*x)) * laplace(u)) / 500 + dxz(u) + dyz(u)"
    fields = {"u": manufactured(rate, solution, {})}
    common = {"pde": {"order": order}, "boundary": {"all": "periodic"}}
    decks = [pde_deck(fields, (n, n, n), 5e-7, 200, **common) for n in (16, 32)]
    assert measured_order(spillway, solution, decks) > order - 0.4


@pytest.mark.parametrize("order", [2, 4])
def test_faces_that_vary_in_time_on_a_wave(spillway, order):
    solution = "sin(3*x + 0.4 - 2*t) * cos(2.5*y + t)"
    field = manufactured("(1 + x*y) * laplace(u)", solution, BOTH_KINDS, "acceleration")
    pde = {"order": order, "method": "rk4"}
    decks = [pde_deck({"u": field}, (n, n, 1), 0.05 / n, 10 * n, pde) for n in (20, 40)]
    assert measured_order(spillway, solution, decks) > order - 0.4


@pytest.mark.parametrize(
    "method, key, order",
    [
        ("euler", "rate", 1),
        ("rk2", "rate", 2),
        ("rk4", "rate", 4),
        ("euler", "acceleration", 2),
        ("rk2", "acceleration", 2),
        ("rk4", "acceleration", 4),
    ],
)
def test_methods_up_to_a_last_step_that_is_cut_short(spillway, method, key, order):
    """Differences are exact for this solution, so all the error is the method's."""
    solution = "(1 + x) * sin(2*t + 0.3) + exp(-t)"
    faces = {"x_min": "fixed", "x_max": "gradient"}
    field = manufactured("laplace(u) / 50 - cos(t) * u^2", solution, faces, key)
    times = [{"dt": dt, "end": 1.004} for dt in (0.02, 0.01)]
    decks = [pde_deck({"u": field}, (4, 1, 1), pde={"method": method}, time=one) for one in times]
    assert measured_order(spillway, solution, decks) == pytest.approx(order, abs=0.2)


@each_order
def test_receivers_keep_the_order_up_to_the_faces(spillway, order):
    """These mirrors are exact for the solution."""
    solution = "sin(2*pi*x) * cos(2*pi*y)"
    zero = {"type": "fixed", "value": 0}
    field = {"initial": solution, "rate": "laplace(u)", "boundary": {"x_min": zero, "x_max": zero}}
    places = np.random.default_rng(0).random((200, 3))
    exact = np.sin(2 * np.pi * places[:, 0]) * np.cos(2 * np.pi * places[:, 1])
    common = {"steps": 0, "pde": {"order": order}, "receivers": {"positions": places}}
    errors = [
        np.abs(spillway.run(deck).receivers()["traces"][:, 0] - exact).max()
        for deck in (pde_deck({"u": field}, (n, n, 1), **common) for n in (16, 32))
    ]
    assert np.log2(errors[0] / errors[1]) > order - 0.4
