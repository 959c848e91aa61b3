"""Traces are right after a long way, and beside a layer that waves run along."""

import re

import numpy as np
import pytest
from decks import saved_field, varied
from harness import assert_mentions, assert_same_results
from numpy.testing import assert_array_equal
from wave_decks import RICKER
from wave_reference import exact_traces, misfit, radiated, signal_of

BURST = {"type": "tone_burst", "frequency": 15, "cycles": 4}
LINE = {
    "grid": {"shape": [1, 1, 2101], "spacing": 5},
    "wave": {"velocity": 1500},
    "source": [{"position": [0, 0, 200], "wavelet": BURST}],
    "receivers": {"positions": [[0, 0, 400], [0, 0, 5000], [0, 0, 10200]]},
    "time": {"end": 7.1},
}


@pytest.mark.parametrize(
    "sections",
    [
        {},
        {"receivers": {"interval": 0.008}},
        {"time": {"end": 6.72}},
        {"source": [{"position": [0, 0, 200], "wavelet": RICKER, "delay": 0.1}]},
        {"source": [{"position": [0, 0, 200], "wavelet": BURST | {"cycles": 100}}]},
        {"time": {"dt": 2e-3}, "receivers": {"remove_dispersion": True}},
    ],
    ids=["burst", "sampled", "ends as it arrives", "ricker", "long burst", "own step"],
)
def test_trace_after_100_wavelengths(spillway, sections):
    deck = varied(LINE, **sections)
    output = spillway.run(deck)
    recorded = output.receivers()
    source = deck["source"][0]
    signal = signal_of(source["wavelet"])
    delayed = exact_traces(deck, recorded, lambda time: signal(time - source.get("delay", 0)))
    assert misfit(recorded["traces"], delayed) < 0.02
    assert output.summary()["warnings"] == []


def test_wavelet_with_a_long_quiet_tail(spillway):
    def signal(time):
        tail = np.sin(np.pi * np.clip(time / 4, 0, 1)) ** 2 * np.sin(2 * np.pi * 15 * time)
        return signal_of(RICKER)(time) + 0.09 * tail

    file = saved_field(spillway.folder, "w", signal(np.arange(4001) * 1e-3)) | {"interval": 1e-3}
    deck = varied(LINE, source=[{"position": [0, 0, 200], "wavelet": file}], time={"end": 11})
    recorded = spillway.run(deck).receivers()
    assert misfit(recorded["traces"], exact_traces(deck, recorded, signal)) < 0.02


def test_long_burst_on_a_short_path_keeps_its_trace(spillway):
    source = {"position": [0, 0, 200], "wavelet": BURST | {"cycles": 40}}
    near = {"grid": {"shape": [1, 1, 61]}, "receivers": {"positions": [[0, 0, 250]]}}
    deck = varied(LINE, source=[source], time={"end": 4}, **near)
    assert "dispersion_removed" not in spillway.run(deck).attributes("receivers.h5")


@pytest.mark.parametrize("cycles", [1, 2])
def test_layers_absorb_a_burst_of_few_cycles(spillway, cycles):
    source = {"position": [0, 0, 200], "wavelet": BURST | {"cycles": cycles}}
    near = {"grid": {"shape": [1, 1, 101]}, "receivers": {"positions": [[0, 0, 300]]}}
    deck = varied(LINE, source=[source], time={"end": 2}, **near)
    recorded = spillway.run(deck).receivers()
    assert misfit(recorded["traces"], exact_traces(deck, recorded)) < 0.02


def test_very_short_steps_take_float64(spillway):
    near = {"grid": {"shape": [1, 1, 101]}, "receivers": {"positions": [[0, 0, 400]]}}
    deck = varied(LINE, time={"end": 0.5, "dt": 7e-6}, **near)
    output = spillway.run(deck)
    assert misfit(output.receivers()["traces"], exact_traces(deck, output.receivers())) < 0.005
    assert_mentions(spillway.plan(deck, "grid.precision=float32")["warnings"][0], "float64")


def test_pulse_that_rings_in_a_small_box(spillway):
    deck = varied(
        LINE,
        grid={"shape": [1, 1, 101]},
        boundary={"all": "free"},
        receivers={"positions": [[0, 0, 400]]},
    )
    recorded = spillway.run(deck).receivers()
    signal, time = signal_of(BURST), recorded["time"]
    expected = sum(
        sign * radiated(signal, 1, 1500, abs(400 - sign * 200 - 1000 * lap), time)
        for sign in (1, -1)
        for lap in range(-12, 13)
    )
    assert misfit(recorded["traces"][0], expected) < 0.02


def test_short_path_keeps_its_traces_and_every_path_its_fields(spillway):
    near = varied(LINE, receivers={"positions": [[0, 0, 400]]})
    for deck, same in ((near, True), (LINE, False)):
        plain = spillway.run(deck, "receivers.remove_dispersion=false", into="plain")
        output = spillway.run(deck)
        assert_array_equal(output.field(), plain.field())
        assert np.array_equal(output.receivers()["traces"], plain.receivers()["traces"]) == same
        assert ("dispersion_removed" not in output.attributes("receivers.h5")) == same


@pytest.mark.parametrize("first", [0.1, 4])
def test_extended_run_gives_the_bits_of_one(spillway, first):
    spillway.run(LINE, f"time.end={first}", "checkpoint.final=true")
    output = spillway.run(LINE, "--resume", "run.steps_per_pass=7")
    assert output.summary()["resumed_from_step"] > 0
    assert_same_results(output, spillway.run(LINE, into="whole"))


def test_deck_in_the_output_gives_the_same_traces(spillway):
    output = spillway.run(LINE)
    again = spillway.run(output.attributes()["deck"], into="again")
    assert_array_equal(again.receivers()["traces"], output.receivers()["traces"])


def test_own_step_that_is_too_long_is_named_with_its_error_and_a_cure(spillway):
    output = spillway.run(LINE, "time.dt=1e-3")
    (warning,) = output.summary()["warnings"]
    assert_mentions(warning, "time.dt", "remove_dispersion")
    said = float(re.search(r"about (\S+)%", warning)[1]) / 100
    recorded = output.receivers()
    assert misfit(recorded["traces"], exact_traces(LINE, recorded)) == pytest.approx(said, rel=0.1)
    cured = spillway.run(LINE, "time.dt=" + re.search(r"of (\S+) s or less", warning)[1])
    assert misfit(cured.receivers()["traces"], exact_traces(LINE, cured.receivers())) < 0.02


STRIP = {
    "grid": {"shape": [330, 1, 12], "spacing": 7},
    "wave": {"velocity": 1500},
    "source": [{"position": [21, 0, 7], "wavelet": RICKER}],
    "receivers": {"positions": [[2275, 0, 7], [1400, 0, 70]]},
    "time": {"end": 1.75},
}


@pytest.mark.parametrize(
    "sections",
    [
        {},
        {"boundary": {"z_min": "free"}},
        {"boundary": {"all": {"type": "absorbing", "thickness": 24}}},
        {"grid": {"shape": [330, 12, 1]}, "source": [{"position": [21, 77, 0], "wavelet": RICKER}]}
        | {"receivers": {"positions": [[2275, 70, 0]]}},
    ],
    ids=["open", "under a free surface", "stated thickness", "along y_max"],
)
def test_wave_that_grazes_a_layer(spillway, sections):
    deck = varied(STRIP, **sections)
    output = spillway.run(deck)
    recorded = output.receivers()
    assert misfit(recorded["traces"], exact_traces(deck, recorded)) < 0.03
    assert output.summary()["warnings"] == []


def test_stated_layer_that_is_too_thin_is_named(spillway):
    plan = spillway.plan(varied(STRIP, boundary={"z_min": {"type": "absorbing", "thickness": 8}}))
    assert_mentions(*plan["warnings"], "boundary.z_min.thickness", "graze", "remove this key")


def test_layers_that_no_wave_grazes_stay_as_they_are(spillway):
    plan = spillway.plan(varied(STRIP, receivers={"positions": [[200, 0, 70]]}))
    assert plan["stored_cells"] == (330 + 32) * (12 + 32)


def test_strengthened_layer_stays_stable(spillway):
    deck = varied(STRIP, grid={"spacing": 12}, receivers={"positions": [[3900, 0, 7]]})
    rms = spillway.run(deck, "time.steps=12000", "wave.order=4").history()["rms"]
    assert rms[-1] < 1e-3 * rms.max()


@pytest.mark.parametrize("shape", [[1, 1, 41], [41, 1, 41]], ids=["1D", "2D"])
def test_pulse_of_one_sign_keeps_its_wake(spillway, shape):
    def pulse(time):
        return np.exp(-(((time - 0.1) / 0.02) ** 2))

    wavelet = saved_field(spillway.folder, "w", pulse(np.arange(200) * 1e-3)) | {"interval": 1e-3}
    deck = varied(
        LINE,
        grid={"shape": shape, "spacing": 10},
        source=[{"position": [0, 0, 100], "wavelet": wavelet}],
        receivers={"positions": [[0, 0, 300]]},
        time={"end": 8},
    )
    recorded = spillway.run(deck).receivers()
    late = recorded["time"] > 1
    lag = recorded["time"][late] - 0.1
    wake = 750 if shape[0] == 1 else 1 / (2 * np.pi * np.sqrt(lag**2 - (200 / 1500) ** 2))
    expected = 0.02 * np.sqrt(np.pi) * wake * np.ones_like(lag)
    (trace,) = recorded["traces"]
    assert np.abs(trace[late] - expected).max() < 0.005 * trace.max()


def test_ranks_give_the_same_corrected_traces(spillway):
    deck = varied(STRIP, wave={"velocity": "1500 + z"}, time={"end": 0.6})
    deck["receivers"] = {"positions": [[700, 0, 7], [2275, 0, 7]]}
    alone = spillway.run(deck, into="alone")
    assert "dispersion_removed" in alone.attributes("receivers.h5")
    assert_same_results(spillway.on_ranks(2).run(deck), alone)
