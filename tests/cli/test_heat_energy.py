"""Sources and fluxes deliver their energy, however they fall among the steps and cells."""

import math
import re

import numpy as np
import pytest
from decks import cell_centres, saved_field, varied
from harness import assert_mentions
from numpy.testing import assert_array_equal

CAPACITY, H, DT = 4e6, 2.5e-5, 2e-5
BAR = {
    "grid": {"shape": [40, 1, 1], "spacing": H, "precision": "float64"},
    "heat": {"conductivity": 30, "heat_capacity": CAPACITY},
    "time": {"end": 100 * DT, "dt": DT},
}
CUBE = varied(BAR, grid={"shape": [12, 10, 8]}, time={"end": DT / 2, "dt": DT / 2})
RADIUS = "sqrt((x - 1.3e-4)^2 + (y - 1.1e-4)^2 + (z - 0.9e-4)^2)"

# Each with its integral over the run.
PULSES = {
    "t < 1e-5": 1e-5,
    "t < 1.33e-4": 1.33e-4,
    "t < 1e-15": 1e-15,
    "t > 7.123e-4 && t < 7.124e-4": 1e-7,
    "exp(-((t - 1.003e-3) / 1e-9)^2)": 1e-9 * math.sqrt(math.pi),
    "exp(-t / 3e-6)": 3e-6,
    "mod(t, 1e-6) < 1e-8": 2e-5,
    "max(0, 1 - abs(t - 5.05e-4) / 2e-6)": 2e-6,
    "sin(2 * pi * t / 2e-5)^2": 1e-3,
    "1 / sqrt(t)": 2 * math.sqrt(2e-3),
}


def gain(output):
    energy = output.history()["energy"]
    return energy[-1] - energy[0]


@pytest.mark.parametrize("pulse, integral", PULSES.items(), ids=PULSES)
def test_pulse_brings_its_integral(spillway, pulse, integral):
    flux = spillway.run(varied(BAR, boundary={"x_max": {"type": "flux", "value": pulse}}))
    assert gain(flux) == pytest.approx(integral * H**2, rel=1e-3, abs=0)
    source = spillway.run(varied(BAR, heat={"source": 1, "source_history": pulse}))
    assert gain(source) == pytest.approx(integral * 40 * H**3, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    "face",
    [
        {"type": "convective", "coefficient": "1e3 * exp(-t / 5e-5)", "ambient": 1000},
        {"type": "convective", "coefficient": "1e7 * (t < 1e-6)", "ambient": 1000},
        {"type": "convective", "coefficient": 1e3, "ambient": "1000 * max(0, 1 - t / 2e-4)"},
        {"type": "fixed", "value": "t > 5e-4 ? 1000 * exp((5e-4 - t) / 1e-4) : 0"},
    ],
)
def test_pulse_at_a_face_brings_what_short_steps_do(spillway, face):
    deck = varied(BAR, boundary={"x_min": face})
    assert gain(spillway.run(deck)) == pytest.approx(
        gain(spillway.run(deck, f"time.dt={DT / 200}")), rel=0.01
    )


def test_ripples_at_the_start_keep_their_values_at_the_centres(spillway):
    deck = varied(CUBE, heat={"conductivity": 0, "initial": "sin(1e14 * x * y * z)"})
    x, y, z = cell_centres(deck["grid"])
    assert spillway.run(deck).field() == pytest.approx(np.sin(1e14 * x * y * z))


def test_noise_at_the_start_keeps_its_values_at_the_centres(spillway):
    deck = varied(CUBE, heat={"conductivity": 0, "initial": "mod(1e4 * sin(1e6 * x + 7e6 * y), 1)"})
    field = spillway.run(deck).field()
    assert field.std() / field.mean() == pytest.approx(1 / math.sqrt(3), rel=0.2)


def test_brief_film_brings_the_heat_of_its_own_ambient(spillway):
    flame = "(t > 3e-5 && t < 3.1e-5)"
    face = {"type": "convective", "coefficient": f"100 * {flame}", "ambient": f"2000 * {flame}"}
    output = spillway.run(varied(BAR, boundary={"x_min": face}))
    assert gain(output) == pytest.approx(100 * 2000 * 1e-6 * H**2, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    "source, integral",
    [
        ("exp(-x / 1e-6)", 1e-6 * 80 * H**2),
        ("exp(-(2e-4 - z) / 1e-10)", 1e-10 * 120 * H**2),
        ("abs(y - 1.07e-4) < 1e-9", 2e-9 * 96 * H**2),
        ("x < 6e-5", 6e-5 * 80 * H**2),
        (f"{RADIUS} < 1e-6", 4 / 3 * math.pi * 1e-18),
        (f"{RADIUS} < 6e-5", 4 / 3 * math.pi * 6e-5**3),
        (f"exp(-({RADIUS} / 3e-6)^2)", (math.sqrt(math.pi) * 3e-6) ** 3),
        ("abs(x - y) < 1e-6", (2e-6 * 10 * H - 0.5e-12) * 8 * H),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_narrow_source_brings_its_integral(spillway, source, integral):
    output = spillway.run(varied(CUBE, heat={"source": source}))
    assert gain(output) == pytest.approx(integral * DT / 2, rel=1e-3, abs=0)


def test_thin_source_and_sink_do_not_hide_each_other(spillway):
    source = "(abs(x - 1e-4 - 3e-6) < 1e-7) - (abs(x - 9e-4 - 3e-6) < 1e-7)"
    field = spillway.run(varied(BAR, heat={"source": source}), f"time.end={DT}").field().ravel()
    rise = 2e-7 / H * DT / CAPACITY
    assert field[[4, 36]] == pytest.approx([rise, -rise], rel=1e-3, abs=0)


def test_thin_hot_layer_at_the_start_keeps_its_heat(spillway):
    output = spillway.run(varied(BAR, heat={"initial": "300 + 1000 * (x < 1e-6)"}))
    assert output.history()["mean"][-1] - 300 == pytest.approx(1, rel=1e-3)


def test_smooth_source_keeps_its_values_at_the_centres(spillway):
    deck = varied(CUBE, grid={"shape": [32, 32, 1], "spacing": 1}, time={"end": 1, "dt": 1})
    x, y, _ = cell_centres(deck["grid"])
    values = np.maximum(0, 60 - (x - 16) ** 2 - (y - 16) ** 2) ** 4
    formula = "max(0, 60 - (x - 16)^2 - (y - 16)^2)^4"
    fields = [
        spillway.run(varied(deck, heat={"source": source})).field()
        for source in (formula, saved_field(spillway.folder, "q", values))
    ]
    assert_array_equal(*fields)


def test_means_do_not_depend_on_the_tiling_or_the_threads(spillway):
    deck = varied(CUBE, heat={"source": f"{RADIUS} < 6e-5"})
    whole = spillway.run(deck).field()
    cut = spillway.run(deck, "run.slab=1", "run.scratch=files", env={"OMP_NUM_THREADS": "3"})
    assert_array_equal(cut.field(), whole)


def test_pulses_too_many_for_a_step_are_refused_with_a_step_that_does(spillway):
    deck = varied(BAR, heat={"source": 1, "source_history": "mod(t, 1e-9) < 1e-10"})
    message = spillway.refusal(deck)
    assert_mentions(message, "heat.source_history", "time.dt")
    dt = re.search(r"time.dt of (\S+) s", message)[1]
    output = spillway.run(deck, f"time.dt={dt}", "time.end=1e-7")
    assert gain(output) == pytest.approx(1e-8 * 40 * H**3, rel=1e-3, abs=0)


@pytest.mark.parametrize(
    "heat, words",
    [
        ({"source": "1 + sin(1e12 * x)"}, ["heat.source", "use a spacing of"]),
        ({"source": "1 / x"}, ["heat.source", "no finite integral"]),
        ({"source": 1, "source_history": "1 / t"}, ["source_history", "no finite integral"]),
    ],
)
def test_what_cannot_be_integrated_is_refused(spillway, heat, words):
    assert_mentions(spillway.refusal(varied(BAR, heat=heat)), *words)
