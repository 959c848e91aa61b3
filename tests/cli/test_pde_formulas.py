"""Random formulas, compiled, against an interpreter in NumPy; and the names that they may use."""

import math
import random

import numpy as np
import pytest
from decks import cell_centres, saved_field
from harness import assert_mentions, assert_same_results
from numpy.testing import assert_allclose
from pde_decks import pde_deck

SHAPE = (7, 5, 6)
FIRST = {2: [1 / 2], 4: [2 / 3, -1 / 12], 8: [4 / 5, -1 / 5, 4 / 105, -1 / 280]}
SECOND = {2: [1], 4: [4 / 3, -1 / 12], 8: [8 / 5, -1 / 5, 8 / 315, -1 / 560]}
# Each with a form of operand that keeps it finite and smooth.
FUNCTIONS = {
    "{}({})": {"sin": np.sin, "cos": np.cos, "tanh": np.tanh, "atan": np.arctan, "abs": np.abs}
    | {"asinh": np.arcsinh, "erf": np.vectorize(math.erf), "erfc": np.vectorize(math.erfc)},
    "{}(sin({}) / 2)": {"exp": np.exp, "tan": np.tan, "asin": np.arcsin, "acos": np.arccos}
    | {"sinh": np.sinh, "cosh": np.cosh, "atanh": np.arctanh},
    "{}(3 + sin({}))": {"ln": np.log, "log2": np.log2, "log10": np.log10, "sqrt": np.sqrt}
    | {"acosh": np.arccosh},
    "{}(7.3 * sin({}) + 0.17)": {
        "floor": np.floor,
        "ceil": np.ceil,
        "sign": np.sign,
        "rint": np.rint,
    },
}
# In the deck's words, and in Python's.
FORMS = [
    *((f"({{0}} {sign} {{1}})",) * 2 for sign in "+-***"),
    ("({0} / (2 + cos({1})))",) * 2,
    ("(-{0} * 0.3 * {1})",) * 2,
    ("(2 + sin({0}))^cos({1})", "(2 + sin({0}))**cos({1})"),
    ("((2 + sin({0}))^-2 + cos({1})^3)", "((2 + sin({0}))**-2 + cos({1})**3)"),
    ("min({0}, {1}, 0.4)", "np.minimum(np.minimum({0}, {1}), 0.4)"),
    ("max({0}, {1})", "np.maximum({0}, {1})"),
    ("mod({0} + 0.123, 2 + sin({1}))", "np.mod({0} + 0.123, 2 + sin({1}))"),
    ("atan2({0}, 2 + sin({1}))", "np.arctan2({0}, 2 + sin({1}))"),
    ("({0} > 0.213 ? {1} : -y)", "np.where({0} > 0.213, {1}, -y)"),
    ("({0} < 0.31 && {1} > 0.11 || t > 9)", "(1.0 * (({0} < 0.31) & ({1} > 0.11)))"),
]
DERIVATIVES = ["dx", "dy", "dz", "dxx", "dyy", "dzz", "dxy", "dxz", "dyz", "laplace"]


def random_formula(dice, depth):
    if depth == 0 or dice.random() < 0.1:
        return (dice.choice(["a", "b", "a", "k", "x", "y", "z", "t", "0.7", "2"]),) * 2
    first, second = random_formula(dice, depth - 1), random_formula(dice, depth - 1)
    kind = dice.random()
    if kind < 0.2:
        name = dice.choice(DERIVATIVES)
        return tuple(f"({name}({text}) / 30)" for text in first)
    if kind < 0.5:
        form = dice.choice(list(FUNCTIONS))
        name = dice.choice(list(FUNCTIONS[form]))
        return tuple(form.format(name, text) for text in first)
    return tuple(
        form.format(*texts) for form, *texts in zip(dice.choice(FORMS), first, second, strict=True)
    )


def periodic_derivatives(order):
    def along(axis, weights, sign):
        def difference(u):
            u = u + np.zeros(SHAPE[::-1])
            pairs = (
                weight * (np.roll(u, -j, 2 - axis) - u + sign * (np.roll(u, j, 2 - axis) - u))
                for j, weight in enumerate(weights[order], 1)
            )
            return sum(pairs) * SHAPE[axis] ** (1 if sign < 0 else 2)

        return difference

    d = {f"d{name}": along(axis, FIRST, -1) for axis, name in enumerate("xyz")}
    d |= {f"d{name * 2}": along(axis, SECOND, 1) for axis, name in enumerate("xyz")}
    d |= {f"d{p}{q}": lambda u, p=p, q=q: d["d" + p](d["d" + q](u)) for p, q in ("xy", "xz", "yz")}
    return d | {"laplace": lambda u: d["dxx"](u) + d["dyy"](u) + d["dzz"](u)}


@pytest.mark.parametrize("seed, order", [(1, 2), (2, 4), (3, 8)])
def test_random_formulas(spillway, seed, order):
    """One step leaves each formula in a field. Times b, it is no source, so it is not averaged."""
    dice = random.Random(seed)
    formulas = [random_formula(dice, 4 if order == 2 else 3) for _ in range(10)]
    arrays = dict(zip("abk", np.random.default_rng(seed).random((3, *SHAPE[::-1])), strict=True))
    files = {name: saved_field(spillway.folder, name, values) for name, values in arrays.items()}
    fields = {name: {"initial": files[name], "rate": 0} for name in "ab"}
    fields |= {f"f{i}": f"b * {text}" for i, (text, _) in enumerate(formulas)}
    pde = {"order": order, "constants": {"k": files["k"]}}
    deck = pde_deck(fields, SHAPE, 1e-7, 1, pde, boundary={"all": "periodic"})
    found = spillway.run(deck).datasets("final.h5")

    names = {"np": np, "t": 0.0} | arrays | periodic_derivatives(order)
    names |= dict(zip("xyz", cell_centres(deck["grid"]), strict=True))
    for functions in FUNCTIONS.values():
        names |= functions
    for i, (text, python) in enumerate(formulas):
        expected = arrays["b"] * eval(python, names)
        assert_allclose(found[f"f{i}"] / 1e-7, expected, rtol=1e-9, atol=1e-11, err_msg=text)


def test_names_that_other_programs_keep_for_themselves(spillway):
    """They also differ only in their case, or are words of C++ or of the files."""
    fields = {
        name: {"initial": i, "rate": "gamma * I"}
        for i, name in enumerate(["E", "e", "int", "history"])
    }
    pde = {"constants": {"gamma": 3, "I": "S + 1", "S": 1}}
    keys = {
        "receivers": {"position": [0.5, 0.5, 0.5], "fields": ["E"]},
        "checkpoint": {"final": True},
    }
    deck = pde_deck(fields, dt=0.125, steps=4, pde=pde, **keys)
    spillway.run(deck, "time.steps=2")
    output = spillway.run(deck, "--resume")
    assert {name: one.mean() for name, one in output.datasets("final.h5").items()} == {
        name: i + 3 for i, name in enumerate(fields)
    }
    assert output.receivers()["E"][0, -1] == 3


def test_initial_values_and_faces_use_constants_files_and_named_terms(spillway):
    k = np.random.default_rng(0).random((1, 3, 8))
    pde = {
        "constants": {"k": saved_field(spillway.folder, "k", k), "c": 2},
        "define": {"w": "c * x + t"},
    }
    wall = {"x_max": {"type": "fixed", "value": "k * c"}}
    field = {"initial": "k^2 + w", "rate": "dxx(u)", "boundary": wall}
    deck = pde_deck({"u": field}, (8, 3, 1), 1e-3, 1, pde, output={"fields": ["u", "k"]})
    start = k**2 + 2 * cell_centres(deck["grid"])[0]
    padded = np.concatenate([start[..., :1], start, 4 * k[..., -1:] - start[..., -1:]], axis=2)
    written = spillway.run(deck).datasets("final.h5")
    assert_allclose(written["u"], start + 1e-3 * 64 * np.diff(padded, 2), rtol=1e-13)
    assert_allclose(written["k"], k)


def test_noise_is_even_and_differs_by_field_and_seed_but_not_by_plan(spillway):
    fields = {name: {"initial": 1, "noise": 0.5, "seed": 7, "rate": 0} for name in "ab"}
    deck = pde_deck(fields, (20, 50, 10), steps=0)
    output = spillway.run(deck, into="first")
    a, b = (values.ravel() for values in output.datasets("final.h5").values())
    assert_allclose(np.quantile(a, [0, 0.25, 0.5, 1]), [0.5, 0.75, 1, 1.5], atol=0.02)
    assert abs(np.corrcoef(a, b)[0, 1]) < 0.04
    assert_same_results(spillway.run(deck, "run.slab=3", "run.scratch=files"), output)
    other = spillway.run(deck, "pde.fields.a.seed=8").datasets("final.h5")
    assert abs(np.corrcoef(a, other["a"].ravel())[0, 1]) < 0.04 and (other["b"].ravel() == b).all()


def test_a_chain_of_forty_fields_and_their_sum(spillway):
    count = 40
    fields = {f"c{i:02}": f"laplace(c{i:02}) / 64 + c{i - 1:02} - c{i:02}" for i in range(1, count)}
    fields["c00"] = {"initial": 1, "rate": "laplace(c00) / 64 - c00"}
    fields["total"] = " + ".join(fields)
    found = spillway.run(pde_deck(fields, (4, 3, 1), 0.25, 30)).datasets("final.h5")
    for i in range(count):
        binomial = math.comb(30, i) * 0.25**i * 0.75 ** (30 - i)
        assert_allclose(found[f"c{i:02}"], binomial, rtol=1e-12)
    assert_allclose(found["total"], 7.5)


def test_plan_shows_the_equations_their_stages_and_their_cost(spillway):
    fields = {"c": {"initial": "x", "rate": "-laplace(mu)/2*c^2"}}
    pde = {"order": 4, "define": {"mu": "laplace(c)"}}
    deck = pde_deck(fields, (16, 8, 1), 1e-9, pde=pde, boundary={"all": "periodic"})
    plan = spillway.plan(deck)
    assert plan["equations"] == ["dc/dt = -laplace(mu) / 2 * c^2", "mu = laplace(c)"]
    assert plan["stages"] == [
        {"writes": ["term 1"], "reach": 2, "bytes_per_cell": 16},
        {"writes": ["c"], "reach": 2, "bytes_per_cell": 24},
    ]
    assert (plan["bytes_per_cell"], plan["step_bytes_per_cell"]) == (16, 40)
    text = spillway.call("plan", "deck.toml").stdout
    assert_mentions(text, *plan["equations"], "2: c; reach 2, 24 bytes", "while the fields are as")
