"""What [pde] refuses, and how a run that blows up ends."""

import re

import numpy as np
import pytest
from harness import FAILED, Output, assert_mentions
from pde_decks import pde_deck

HEAT = pde_deck({"u": {"initial": "x < 0.5", "rate": "laplace(u)"}})
DOUBLING = {f"d{i}": f"sin(d{i - 1}) + cos(d{i - 1})" for i in range(1, 60)} | {"d0": "x"}


def inline(table):
    return "{" + ", ".join(f'{name} = "{text}"' for name, text in table.items()) + "}"


@pytest.mark.parametrize(
    "override, fragments",
    [
        (
            "pde.fields.u.rate=2 * laplce(u)",
            ["u.rate", "column 5", 'mean "laplace"', "\n        ^"],
        ),
        ("pde.fields.u.rate=U", ['did you mean "u"']),
        ("pde.fields.u.rate=u**2", ["column 3", "write ^"]),
        ("pde.fields.u.rate=2u", ["column 2", "write *"]),
        ("pde.fields.u.rate=advect(1, u)", ["advect takes 4"]),
        ('pde.fields.u.rate=u); system("true"); (', ["column 2"]),
        ("pde.fields.u.rate=u / (1 - 1)", ["u.rate", "division by 0"]),
        ("pde.fields.u.rate=u * ln(x - 0.5)", ["u.rate", "NaN at x = "]),
        ("pde.fields.u.rate=u * sqrt(0.0005 - t)", ["u.rate", "at t = "]),
        ("pde.fields.u.acceleration=1", ["keep one"]),
        ("pde.fields.u.initial_rate=1", ["acceleration"]),
        ("pde.fields.u.rat=1", ["did you mean 'pde.fields.u.rate'"]),
        ("pde.fields.u.initial=dx(u)", ["u.initial", "cannot use a field"]),
        ("pde.fields.v.initial=1", ["v.rate", "missing"]),
        ("pde.fields={}", ["no field"]),
        ("pde.fields.u=3", ["pde.fields.u", "a table"]),
        *(
            (f"pde.fields.{name}.rate=1", [f'"{name}"', "another name"])
            for name in ("t", "pi", "dx", "exp", "time")
        ),
        ('pde.fields={"a b"={rate=1}}', ['"a b" cannot be a name']),
        ('pde.constants={"$(true)"=1}', ["cannot be a name"]),
        ("pde.constants.u=1", ["also the name of pde.fields.u"]),
        ("pde.constants.k=2 * t", ["constants.k", "[pde.define]"]),
        ("pde.define.unused=1 +", ["define.unused", "ends too soon"]),
        ('pde.define={a="b", b="c + u", c="dx(a)"}', ["circle: a uses b uses c uses a"]),
        pytest.param(f"pde.define={inline(DOUBLING)}", ["20000 operations"], id="doubling"),
        pytest.param("pde.fields.u.rate=" + "u+" * 10_001 + "u", ["20000 characters"], id="long"),
        pytest.param("pde.fields.u.rate=" + "u+" * 3000 + "u", ["2000 operations"], id="chain"),
        pytest.param("pde.fields.u.rate=" + "(" * 9000 + "u", ["2000 deep"], id="brackets"),
        ("pde.fields.u.rate=" + "dx(" * 9 + "u" + ")" * 9, ["more than 8 deep"]),
        ("pde.order=6", ["2, 4 or 8"]),
        ("pde.method=rk3", ['"rk2"']),
        ("time={steps=3}", ["time.dt", "missing"]),
        ('boundary.x_min={type="fixed", value="u"}', ["x_min.value", "cannot use a field"]),
        ('boundary.x_min="fixed"', ["x_min.value", "missing"]),
        (
            'pde.fields.v={rate=1, boundary.all="periodic"}',
            ["u and v are not periodic along the same"],
        ),
        ("run.backend=kokkos", ["run.backend", "Kokkos cannot compile", '"cpu"']),
    ],
)
def test_refusals(spillway, override, fragments):
    assert_mentions(spillway.refusal(HEAT, override), "deck.toml", *fragments)


def test_warnings(spillway):
    assert "dy is 0" in spillway.warnings(HEAT, "pde.fields.u.rate=dy(u)")
    assert "check the sign" in spillway.warnings(HEAT, "pde.fields.u.rate=-laplace(u)")
    assert '"rk4"' in spillway.warnings(HEAT, "pde.fields.u.rate=dx(u)", "time.dt=0.03")


@pytest.mark.parametrize(
    "field, pde, expected",
    [
        ({"rate": "3 * laplace(u)"}, {}, 1 / (12 * 400)),
        ({"rate": "laplace(u)"}, {"order": 4, "method": "rk4"}, 2.7853 / (32 / 3 * 400)),
        ({"rate": "diffuse(1 + 9 * (x > 0.5), u)"}, {"method": "rk2"}, 1 / (40 * 400)),
        ({"rate": "-laplace(laplace(u))"}, {}, 2 / (8 * 400) ** 2),
        ({"rate": "-advect(2, -3, 0, u)"}, {}, 1 / 100),
        ({"rate": "-dx(u)"}, {"method": "rk4"}, 8**0.5 / 20),
        ({"rate": "-50 * u"}, {}, 2 / 50),
        ({"acceleration": "9e6 * laplace(u)"}, {}, 1 / (3000 * 20 * 2**0.5)),
    ],
)
def test_stable_step_is_von_neumanns(spillway, field, pde, expected):
    deck = pde_deck({"u": field}, (20, 20, 1), 1e-9, pde=pde, boundary={"all": "periodic"})
    assert spillway.plan(deck)["stable_dt"] == pytest.approx(expected, rel=0.002)


@pytest.mark.parametrize("order", [2, 4, 8])
def test_stable_step_holds_beside_closed_faces(spillway, order):
    faces = {"x_min": {"type": "fixed", "value": 0.1}, "x_max": {"type": "gradient", "value": 0.1}}
    fields = {"u": {"noise": 1, "rate": "laplace(u)"}, "v": {"noise": 1, "rate": "dx(dx(v))"}}
    for name, field in fields.items():
        deck = pde_deck({name: field}, (24, 1, 1), steps=3000, pde={"order": order}, boundary=faces)
        dt = 0.999 * spillway.plan(deck)["stable_dt"]
        assert np.abs(spillway.run(deck, f"time.dt={dt}").field()).max() < 5


@pytest.mark.parametrize("shape", [(200, 1, 1), (50, 40, 1), (30, 50, 20)])
def test_blow_up_names_the_field_the_place_and_a_step_that_works(spillway, shape):
    spot = "abs(x - 0.7) < 0.06 && (abs(y - 0.3) < 0.06 || y == 0.5) && abs(z - 0.5) < 0.1"
    fields = {
        "calm": "laplace(calm)",
        "wild": {"noise": 1, "rate": f"(1 + 9 * ({spot})) * laplace(wild)"},
    }
    deck = pde_deck(fields, shape, 0.2 / sum(n * n for n in shape if n > 1), 10**9)
    message = spillway.attempt(deck, status=FAILED).stderr.splitlines()[-1]
    assert message.startswith("error: wild has blown up near")
    place = [float(number) for number in re.findall(r"[xyz] = ([\d.]+)", message)]
    assert place == pytest.approx([0.7, 0.3, 0.5][: len(place)], abs=0.1)
    assert Output(spillway.folder / "out").summary()["steps"] < 10_000
    (dt,) = re.findall(r"try time.dt = (\S+)$", message)
    assert spillway.run(deck, f"time.dt={dt}", "time.steps=500").summary()["warnings"] == []


def test_slow_blow_up_does_not_end_well(spillway):
    deck = pde_deck(
        {"u": {"initial": "cos(pi * x)", "rate": "laplace(u)"}}, dt=0.51 / 256, steps=1700
    )
    assert_mentions(spillway.attempt(deck, status=FAILED).stderr, "blow up", "try time.dt")


@pytest.mark.parametrize(
    "seen_by", [[], ["receivers.position=[0.97, 0.5, 0.5]"], ["output.every=1"]]
)
def test_solution_with_no_bound(spillway, seen_by):
    deck = pde_deck({"u": {"initial": "x^9", "rate": "u^2"}}, dt=0.01, steps=10**6)
    message = spillway.attempt(deck, *seen_by, status=FAILED).stderr
    assert_mentions(message, "u has blown up near x = 0.9", "try time.dt = 0.0025", "no bound")


def test_a_reaction_that_is_stiff_only_at_the_start_is_no_blow_up(spillway):
    deck = pde_deck({"h": {"initial": 1e-6, "rate": "1 - sqrt(h)"}}, dt=0.01, steps=300)
    h = 1e-6
    for _ in range(300):
        h += 0.01 * (1 - h**0.5)
    assert spillway.run(deck).field().mean() == pytest.approx(h)


def test_diffusion_of_the_wrong_sign_fails_but_swift_hohenberg_is_sound(spillway):
    message = spillway.attempt(
        HEAT, "pde.fields.u.rate=-laplace(u)", "time.steps=200", status=FAILED
    ).stderr
    assert_mentions(message, "u has blown up", "check the sign")
    pattern = "pde.fields.u.rate=-0.7 * u - 2 * laplace(u) - laplace(laplace(u)) - u^3"
    assert spillway.warnings(HEAT, pattern, "grid.spacing=2") == ""


def test_names_that_share_their_parts_plan_at_once(spillway):
    define = {f"a{i}": f"a{i + 1} && a{i + 1}" for i in range(100)} | {"a100": "u > 0"}
    assert spillway.plan(pde_deck({"u": "a0"}, pde={"define": define}))["steps"] == 10
