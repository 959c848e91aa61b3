"""[[statistic]], against NumPy on a snapshot of every step."""

import h5py
import numpy as np
import pytest
from decks import GRID, cell_centres, heat_deck, ramp, rising_deck, varied
from harness import BAD_INPUT, assert_mentions, assert_same_results
from numpy import s_
from numpy.testing import assert_allclose, assert_array_equal
from resumable_decks import CAHN_HILLIARD, CONDUCTION
from wave_decks import lopsided_box_deck, wave_deck

HEAT = heat_deck(
    heat={"initial": "sin(3 * x) * cos(5 * y) - z / 3", "source": "x * y", "source_history": "t"},
    boundary={"x_min": {"type": "fixed", "value": "4 * sin(200 * t)"}},
    time={"steps": 40, "dt": 0.005},
)
DECKS = {
    "temperature": HEAT,
    "pressure": lopsided_box_deck([9, 8, 10], time={"steps": 40, "dt": 0.001}),
    "concentration": varied(
        CAHN_HILLIARD, grid={"precision": "float64"}, time={"steps": 40, "dt": 0.005}
    ),
}
each_field = pytest.mark.parametrize("field", DECKS)


def every_step(spillway, deck):
    """The times, and the field as [step, z, y, x]."""
    output = spillway.run(deck, "output.every=1", into="steps")
    names = [file.name for file in output.snapshots()]
    times = np.array([output.attributes(name)["time"] for name in names])
    return times, np.stack([output.field(name) for name in names])


def statistics_of(spillway, deck, *statistics):
    return spillway.run(deck | {"statistic": list(statistics)}).datasets("statistics.h5")


@each_field
@pytest.mark.parametrize("first", [0, 13])
def test_extremes_and_rms(spillway, field, first):
    times, values = every_step(spillway, DECKS[field])
    values = values[first:]
    kinds = ["maximum", "minimum", "peak", "rms"]
    tables = [{"field": field, "type": kind, "start": times[first]} for kind in kinds]
    found = statistics_of(spillway, DECKS[field], *tables)
    assert set(found) == {f"{field}_{kind}" for kind in kinds}
    assert_array_equal(found[f"{field}_maximum"], values.max(0))
    assert_array_equal(found[f"{field}_minimum"], values.min(0))
    assert_array_equal(found[f"{field}_peak"], np.abs(values).max(0))
    assert_allclose(found[f"{field}_rms"], np.sqrt((values**2).mean(0)), rtol=1e-12, atol=1e-100)


@each_field
def test_spectrum_is_the_least_squares_fit(spillway, field):
    times, values = every_step(spillway, DECKS[field])
    frequency, times, values = 1.7 / times[-1], times[7:], values[7:]
    angles = 2 * np.pi * frequency * times
    terms = [np.cos(angles), -np.sin(angles)] + ([] if field == "pressure" else [angles**0])
    fit = np.linalg.lstsq(np.transpose(terms), values.reshape(len(times), -1), rcond=None)[0]
    table = {"type": "spectrum", "frequency": frequency, "start": times[0]}
    found = statistics_of(spillway, DECKS[field], table)
    phasor = found[f"{field}_amplitude"] * np.exp(1j * found[f"{field}_phase"])
    assert_allclose(phasor.ravel(), fit[0] + 1j * fit[1], atol=1e-10 * np.abs(values).max())


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_thermal_wave_has_its_closed_form(spillway, precision):
    """A face that swings by 2 K about 300 K sends in a wave that dies as it goes."""
    deck = {
        "grid": {"shape": [1, 1, 200], "spacing": 0.02, "precision": precision},
        "heat": {"conductivity": 1, "heat_capacity": 1, "initial": 300},
        "boundary": {"z_min": {"type": "fixed", "value": "300 + 2 * sin(8 * pi * t)"}},
        "time": {"end": 4.1},
    }
    found = statistics_of(spillway, deck, {"type": "spectrum", "frequency": 4, "start": 3})
    depths = (np.arange(200) + 0.5) * 0.02 * np.sqrt(4 * np.pi)
    phasor = found["temperature_amplitude"] * np.exp(1j * found["temperature_phase"])
    assert_allclose(phasor.ravel(), -2j * np.exp(-(1 + 1j) * depths), atol=0.008)


def test_float32_sums_hold_their_digits_in_a_long_run(spillway):
    grid = {"shape": [2, 2, 2], "precision": "float32"}
    deck = rising_deck(grid=grid, heat={"source": 0}, time={"steps": 400_000})
    found = statistics_of(spillway, deck, {"type": "rms"})
    assert_allclose(found["temperature_rms"], ramp(*cell_centres(GRID | grid)), rtol=1e-6)


def test_spectrum_that_is_extended_far_widens_its_sums(spillway):
    deck = varied(
        HEAT,
        grid={"shape": [3, 2, 2], "precision": "float32"},
        heat={"source": None, "source_history": None},
        statistic=[{"type": "spectrum", "frequency": 100 / np.pi}],
        checkpoint={"final": True},
    )
    for steps, kept in ((1000, "float32"), (40_000, "float64")):
        output = spillway.run(deck, f"time.steps={steps}", "--resume")
        with h5py.File(output.checkpoints()[-1]) as file:
            assert file["statistic_temperature_cosine"].dtype == kept
    whole = spillway.run(deck, "time.steps=40000", into="whole").datasets("statistics.h5")
    found = output.datasets("statistics.h5")["temperature_amplitude"]
    assert_allclose(found, whole["temperature_amplitude"], atol=1e-6 * found.max())


def test_fused_steps_are_all_seen(spillway):
    deck = varied(HEAT, heat={"source": None, "source_history": None}, run={"fusion": True})
    found = statistics_of(spillway, deck, {"type": "maximum"})
    assert_array_equal(found["temperature_maximum"], every_step(spillway, deck)[1].max(0))


@each_field
@pytest.mark.parametrize(
    "keys, part",
    [
        ({"crop": {"x": [1, 5], "z": [3, 9]}}, s_[3:9, :, 1:5]),
        ({"slice": {"x": 6}}, s_[:, :, 6:7]),
        ({"slice": {"z": 0}, "crop": {"y": [2, 4]}}, s_[0:1, 2:4, :]),
    ],
)
def test_part_is_that_of_the_whole(spillway, field, keys, part):
    found = statistics_of(
        spillway, DECKS[field], {"type": "rms"}, {"type": "rms", "name": "part"} | keys
    )
    assert_array_equal(found["part_rms"], found[f"{field}_rms"][part])


def test_slice_takes_only_its_own_memory(spillway):
    deck = heat_deck(grid={"shape": [512, 512, 512]}, run={"gpu_memory": "60 GiB", "fusion": False})

    def added(keys):
        with_one = spillway.plan(deck | {"statistic": [{"type": "maximum"} | keys]})
        return with_one["gpu_bytes"] - spillway.plan(deck)["gpu_bytes"]

    assert added({}) == pytest.approx(8 * 512**3, rel=0.01)
    for axis in "yz":
        assert added({"slice": {axis: 7}}) < 3 * 8 * 512**2


def test_peak_pressure_is_the_peak_statistic(spillway):
    deck = varied(DECKS["pressure"], wave={"peak_pressure": True}, statistic=[{"type": "peak"}])
    output = spillway.run(deck)
    assert_array_equal(output.datasets("peak.h5")["peak_pressure"], output.field("statistics.h5"))
    assert {"peak.png", "peak.xdmf", "statistics.png", "statistics.xdmf"} <= output.names()
    assert not [name for name in spillway.run(DECKS["pressure"]).names() if "statistics" in name]


def test_cropped_statistic_is_placed_as_a_source(spillway):
    whole, part = {"type": "minimum"}, {"type": "maximum", "crop": {"x": [2, 5], "z": [4, 9]}}
    first = spillway.run(rising_deck(statistic=[whole, part]), into="first")
    with h5py.File(first.path / "statistics.h5") as file:
        assert_array_equal(file["temperature_maximum"].attrs["origin"], [2.0, -2.0, 3.5])
    source = {"file": "first/statistics.h5", "dataset": "temperature_maximum"}
    expected = np.zeros(GRID["shape"][::-1])
    expected[4:9, :, 2:5] = 5 * (ramp(*cell_centres(GRID)) + 5)[4:9, :, 2:5]
    found = spillway.run(rising_deck(heat={"initial": 0, "source": source})).field()
    assert_allclose(found, expected, rtol=1e-12)


def test_run_in_legs_writes_it_once_it_can(spillway):
    deck = HEAT | {"statistic": [{"type": "spectrum", "frequency": 30, "start": 0.1}]}
    first = spillway.run(deck, "time.steps=10", "checkpoint.final=true")
    assert "statistics.h5" not in first.names()
    assert_mentions(" ".join(first.summary()["warnings"]), "statistic[0].start", "extended")
    assert_same_results(spillway.run(deck, "--resume"), spillway.run(deck, into="whole"))


def test_end_that_rounds_differently_leaves_no_trace(spillway):
    """0.7 is not 7 * 0.1."""
    spectrum = {"type": "spectrum", "frequency": 2.3}
    deck = rising_deck(time={"steps": None, "dt": 0.1, "end": 2}, statistic=[spectrum])
    spillway.run(deck, "time.end=0.7", "checkpoint.final=true")
    found = spillway.run(deck, "--resume").results()["statistics.h5"]
    assert found == spillway.run(deck, into="whole").results()["statistics.h5"]


@pytest.mark.parametrize("amplitude", [1e-15, 1e21])
def test_float32_rms_has_the_range_of_its_field(spillway, amplitude):
    deck = varied(DECKS["pressure"], grid={"precision": "float32"})
    deck["source"] = [deck["source"][0] | {"amplitude": amplitude}]
    values = every_step(spillway, deck)[1].astype(float)
    found = statistics_of(spillway, deck, {"type": "rms"})["pressure_rms"]
    assert_allclose(found, np.sqrt((values**2).mean(0)), rtol=1e-6)


def test_resumed_run_cannot_gain_one(spillway):
    spillway.run(HEAT, "time.steps=10", "checkpoint.final=true")
    deck = HEAT | {"statistic": [{"type": "maximum"}]}
    assert_mentions(spillway.attempt(deck, "--resume", status=BAD_INPUT).stderr, "statistic[0]")


@pytest.mark.parametrize(
    "tables, fragments",
    [
        ([{}], ["statistic[0].type", "maximum"]),
        ([{"type": "max"}], ["statistic[0].type", "maximum"]),
        ([{"type": "rms", "field": "pressure"}], ["statistic[0].field", "temperature"]),
        ([{"type": "spectrum"}], ["statistic[0].frequency", "Hz"]),
        ([{"type": "spectrum", "frequency": 100}], ["statistic[0].frequency", "up to 98 Hz"]),
        ([{"type": "spectrum", "frequency": 1}], ["statistic[0].frequency", "half a period"]),
        ([{"type": "rms", "frequency": 10}], ["statistic[0].frequency", "spectrum"]),
        ([{"type": "rms", "start": 1}], ["statistic[0].start", "after the run ends"]),
        ([{"type": "rms", "name": "a/b"}], ["statistic[0].name", "letters"]),
        ([{"type": "rms", "crop": {"x": [3, 8]}}], ["statistic[0].crop.x"]),
        ([{"type": "rms"}] * 2, ["statistic[1].name", "statistic[0]"]),
        ([{"type": "rms"}] * 65, ["at most 64"]),
        ({"type": "rms"}, ["[[statistic]]"]),
    ],
)
def test_bad_statistic(spillway, tables, fragments):
    assert_mentions(spillway.refusal(HEAT | {"statistic": tables}), "deck.toml", *fragments)


def test_steady_solve_has_none(spillway):
    assert_mentions(spillway.refusal(CONDUCTION | {"statistic": [{"type": "rms"}]}), "statistic")


def test_2d_grid_is_cropped_on_the_users_axes(spillway):
    deck = wave_deck(grid={"shape": [41, 31, 1]}, time={"steps": 300, "dt": 5e-4})
    deck["source"] = [deck["source"][0] | {"position": [203, 146, 0]}]
    found = statistics_of(
        spillway, deck, {"type": "peak"}, {"type": "peak", "name": "a", "crop": {"y": [5, 20]}}
    )
    assert found["a_peak"].any()
    assert_array_equal(found["a_peak"], found["pressure_peak"][:, 5:20])
