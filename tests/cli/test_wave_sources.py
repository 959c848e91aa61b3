"""Wavelets, and many source points at once."""

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose
from wave_decks import FREQUENCY, RICKER, SOURCE, SPEED, wave_deck
from wave_reference import exact_traces, misfit, ricker, tone_burst

RECEIVERS = {"positions": [[302.5, 0, 201], [88, 0, 93.3]]}
POINTS = np.array([[180.5, 0, 140], [200, 0, 150], [219.5, 0, 160]])
LINE = {"start": POINTS[0], "end": POINTS[-1], "count": 3}


def error_with(spillway, signal, wavelet, **keys):
    deck = wave_deck(source=[SOURCE | {"wavelet": wavelet} | keys], receivers=RECEIVERS)
    output = spillway.run(deck)
    assert output.summary()["warnings"] == []
    recorded = output.receivers()
    return misfit(recorded["traces"], exact_traces(deck, recorded, signal))


def ramped_sine(time):
    done = np.maximum(15 * time, 0)
    return np.sin(np.pi / 4 * np.minimum(done, 2)) ** 2 * np.sin(2 * np.pi * done)


BURST = {"type": "tone_burst", "frequency": 18, "cycles": 3}


@pytest.mark.parametrize(
    "wavelet, keys, signal",
    [
        (RICKER, {}, ricker(FREQUENCY, 1.5 / FREQUENCY)),
        (RICKER | {"delay": 0.13}, {}, ricker(FREQUENCY, 0.13)),
        (RICKER | {"delay": 0.13}, {"delay": -0.0213}, ricker(FREQUENCY, 0.1087)),
        (BURST, {}, tone_burst(18, 3)),
        (BURST | {"cycles": 2.5, "delay": 0.02}, {"delay": 0.01}, tone_burst(18, 2.5, 0.03)),
        ({"type": "gaussian", "sigma": 0.015}, {}, lambda t: np.exp(-((t - 0.09) ** 2) / 4.5e-4)),
        ({"type": "sine", "frequency": 15, "ramp": 2}, {}, ramped_sine),
        (
            {"type": "formula", "value": "(1 - 2 * (45 * t - 4)^2) * exp(-(45 * t - 4)^2)"}
            | {"frequency": 14, "delay": 0.01},
            {},
            ricker(45 / np.pi, 4 / 45 + 0.01),
        ),
    ],
)
def test_built_in_wavelets(spillway, wavelet, keys, signal):
    assert error_with(spillway, signal, wavelet, **keys) < 0.005


def lopsided(time):
    """Neither even nor odd, so that a reversal or a shift shows."""
    return ricker(12, 0.1)(time) - 0.6 * ricker(13, 0.135)(time)


INTERVAL = 0.0037  # No multiple of the step.
TIMES = np.arange(64) * INTERVAL


def as_column(folder):
    np.savetxt(folder / "w.csv", lopsided(TIMES))
    return {"file": "w.csv", "interval": INTERVAL}


def as_table_that_starts_late(folder):
    rows = np.transpose([lopsided(TIMES), TIMES])[3:]
    np.savetxt(folder / "w.csv", rows, delimiter=",", header="amplitude,time", comments="")
    return {"file": "w.csv"}


def as_delayed_numpy(folder):
    np.save(folder / "w.npy", lopsided(TIMES + 0.011).astype(np.float32))
    return {"file": "w.npy", "interval": INTERVAL, "delay": 0.011}


def as_hdf5(folder):
    with h5py.File(folder / "w.h5", "w") as file:
        file["time"], file["pulse"] = TIMES, lopsided(TIMES)
    return {"file": "w.h5", "dataset": "pulse", "interval": INTERVAL}


@pytest.mark.parametrize("save", [as_column, as_table_that_starts_late, as_delayed_numpy, as_hdf5])
def test_wavelet_from_a_file(spillway, save):
    assert error_with(spillway, lopsided, {"type": "file"} | save(spillway.folder)) < 0.005


def test_sampled_ricker_gets_nearly_the_step_of_the_built_in_one(spillway):
    np.save(spillway.folder / "w.npy", ricker(FREQUENCY)(TIMES))
    wavelet = {"type": "file", "file": "w.npy", "interval": INTERVAL}
    plan = spillway.plan(wave_deck(source=[SOURCE | {"wavelet": wavelet}], time={"steps": 1}))
    assert plan["dt"] == pytest.approx(1 / (64 * FREQUENCY), rel=0.15)


@pytest.mark.parametrize(
    "keys, delays, amplitudes",
    [
        ({"line": LINE, "delay": 0.01, "amplitude": -3}, [0.01] * 3, [-3] * 3),
        (
            {"positions": POINTS, "delay": [0.03, 0, 0.0117], "amplitude": [2, 0, -0.5]},
            [0.03, 0, 0.0117],
            [2, 0, -0.5],
        ),
        (
            {"line": LINE, "delay": "(z - 140) / 1000", "amplitude": "x / 100 + y"},
            [0, 0.01, 0.02],
            [1.805, 2, 2.195],
        ),
    ],
    ids=["numbers", "lists", "formulas"],
)
def test_each_point_has_its_delay_and_amplitude(spillway, keys, delays, amplitudes):
    deck = wave_deck(source=[{"wavelet": RICKER} | keys], receivers=RECEIVERS)
    recorded = spillway.run(deck).receivers()
    expected = sum(
        amplitude * exact_traces(deck, recorded, ricker(FREQUENCY, 0.1 + delay), point)
        for point, delay, amplitude in zip(POINTS, delays, amplitudes, strict=True)
    )
    assert misfit(recorded["traces"], expected) < 0.005


def test_sources_that_share_nodes_add_up(spillway):
    sources = [SOURCE, {"positions": POINTS, "wavelet": BURST}, SOURCE | {"amplitude": 0.5}]

    def field(chosen):
        # Rigid, since the layers are tuned to the sources' frequencies.
        wave = {"velocity": "1500 + x + 2 * z"}
        return spillway.run(wave_deck(source=chosen, wave=wave, boundary={"all": "rigid"})).field()

    assert_allclose(field(sources), sum(field([source]) for source in sources), atol=1e-12)


def test_delays_focus_an_array(spillway):
    focus = [3e-3, 0, 6e-3]
    burst = BURST | {"frequency": 1e6}
    array = {"start": [-8e-3, 0, 0], "end": [8e-3, 0, 0], "count": 41}
    delay = f"(0.013 - sqrt((x - {focus[0]})^2 + {focus[2]}^2)) / {SPEED}"
    deck = wave_deck(
        grid={"shape": [101, 1, 51], "spacing": 2e-4, "origin": [-0.01, 0, 0]},
        wave={"peak_pressure": True},
        source=[{"line": array, "wavelet": burst, "delay": delay}],
        receivers={"position": focus},
        time={"end": 1.3e-5, "dt": 8e-9},
    )
    output = spillway.run(deck)
    recorded = output.receivers()
    expected = 0
    for point in np.linspace(array["start"], array["end"], array["count"]):
        start = (0.013 - np.linalg.norm(point - focus)) / SPEED
        expected += exact_traces(deck, recorded, tone_burst(1e6, 3, start), point)
    assert misfit(recorded["traces"], expected) < 0.01
    peak = output.field("peak.h5")[:, 0]
    assert_allclose(np.unravel_index(peak.argmax(), peak.shape), [30, 65], atol=2)


def test_a_sine_that_never_ends_gets_a_step_for_its_longest_path(spillway):
    source = {"position": [0, 0, 0.005], "wavelet": {"type": "sine", "frequency": 1.5e6}}
    deck = {
        "grid": {"shape": [1, 1, 301], "spacing": 1e-4},
        "wave": {"velocity": SPEED},
        "source": [source],
        "receivers": {"position": [0, 0, 0.025]},
        "time": {"end": 2e-5},
    }
    recorded = spillway.run(deck).receivers()
    late, omega = recorded["time"] > 1.7e-5, 2 * np.pi * 1.5e6
    swing = -np.cos(omega * (recorded["time"][late] - 0.02 / SPEED)) - 1 / 63
    assert misfit(recorded["traces"][0, late], SPEED / (2 * omega) * swing) < 0.02
    closed = spillway.plan(deck | {"boundary": {"all": "rigid"}})
    assert closed["dt"] == pytest.approx(1 / (64 * 1.5e6))
