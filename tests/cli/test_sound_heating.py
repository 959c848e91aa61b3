"""From pressure to heating, and on to a temperature and a dose."""

import numpy as np
import pytest
from decks import saved_field, varied
from harness import assert_mentions
from numpy.testing import assert_allclose
from scipy.integrate import quad
from sound_decks import (
    BONE,
    HERTZ,
    LOSSY,
    SINE,
    WATER,
    along_z,
    layered_deck,
    line_deck,
    plane_source,
)
from sound_reference import NEPERS_PER_METRE
from wave_reference import ricker

TISSUE = {"conductivity": 0.5, "heat_capacity": 3.6e6}
BLOOD = 0.01 * 3.8e6


def tone_deck(start=5e-5, end=5.33e-5):
    statistics = [
        {"type": "heating", "start": start},
        {"type": "spectrum", "frequency": HERTZ, "start": start},
    ]
    source = [plane_source(0.002, SINE, 1e6)]
    return layered_deck(
        (WATER, BONE | LOSSY), [0.010025], source=source, statistic=statistics, time={"end": end}
    )


def test_a_tone_heats_by_its_amplitude(spillway):
    output = spillway.run(tone_deck())
    found = {name: values.ravel() for name, values in output.datasets("statistics.h5").items()}
    alpha = 4 * NEPERS_PER_METRE
    expected = alpha * found["pressure_amplitude"] ** 2 / (1850 * 2800) * (np.arange(601) > 200)
    assert_allclose(found["pressure_heating"], expected, rtol=1e-4)
    entering = 2 * 1850 * 2800 / (1850 * 2800 + 1.5e6) * 1e6
    assert_allclose(
        found["pressure_amplitude"][400], entering * np.exp(-alpha * 0.009975), rtol=0.01
    )
    assert output.summary()["warnings"] == []


@pytest.mark.parametrize("power", [1, 1.5])
def test_a_pulse_leaves_all_its_energy_as_heat(spillway, power):
    bone = BONE | LOSSY | {"absorption_db_per_cm": 8, "absorption_power": power}
    deck = layered_deck(
        (WATER, bone),
        [0.01005],
        spacing=1e-4,
        length=0.09,
        receivers=along_z(0.005, 0.09),
        statistic=[{"type": "heating"}],
        time={"end": 6e-5},
    )
    output = spillway.run(deck)
    recorded = output.receivers()
    sent = ricker(HERTZ)(recorded["time"] - 0.003 / 1500)
    power_in = np.mean(sent**2 - (recorded["traces"][0] - sent) ** 2) / 1.5e6
    power_out = np.mean(recorded["traces"][1] ** 2) / (1850 * 2800)
    assert_allclose(output.field("statistics.h5").sum() * 1e-4, power_in - power_out, rtol=0.005)


@pytest.mark.parametrize(("start", "end"), [(5e-6, 5e-5), (1e-5, 1.4e-5)])
def test_a_field_that_has_not_settled_is_named(spillway, start, end):
    result = spillway.attempt(tone_deck(start, end))
    assert_mentions(result.stderr, "statistic[0]", "had not settled")
    assert "had not settled" in (spillway.folder / "out/summary.json").read_text()


def test_heating_needs_loss_and_a_density(spillway):
    deck = line_deck(statistic=[{"type": "heating"}])
    assert_mentions(spillway.refusal(deck), "statistic[0].type", "absorption_db_per_cm")
    assert_mentions(
        spillway.refusal(varied(deck, wave=LOSSY | {"density": None})),
        "statistic[0].type",
        "density",
    )
    assert_mentions(spillway.refusal(varied(deck, wave=LOSSY | {"density": 1.04})), "g/cm^3")
    assert_mentions(
        spillway.refusal(varied(deck, statistic=[{"type": "dose"}])), "statistic[0].type", "[heat]"
    )
    assert_mentions(
        spillway.refusal(lump(statistic=[{"type": "heating"}])), "statistic[0].type", "[wave]"
    )


def lump(**sections):
    deck = {
        "grid": {"shape": [3, 2, 4], "spacing": 0.005},
        "heat": TISSUE | {"initial": 37},
        "statistic": [{"type": "dose"}],
        "time": sections.pop("time", {"end": 200}),
    }
    return varied(deck, **sections)


def dose_of(temperature, start, end):
    def rate(time):
        excess = temperature(time) - 43
        return (2.0 if excess > 0 else 4.0) ** excess / 60

    return quad(rate, start, end, limit=200)[0]


@pytest.mark.parametrize("method", ["euler", "rkl"])
@pytest.mark.parametrize("zero", [0, 273.15])
def test_perfusion_and_dose_in_a_lump(spillway, method, zero):
    heat = {"initial": zero + 37, "perfusion": 0.01, "source": 4e5}
    output = spillway.run(
        lump(heat=heat, time={"end": 200, "method": method, "dt": 100 if method == "rkl" else None})
    )

    def temperature(time):
        return 37 - 4e5 / BLOOD * np.expm1(-BLOOD / 3.6e6 * time)

    history, result = output.history(), output.summary()["result"]
    assert_allclose(history["mean"] - zero, temperature(history["time"]), atol=0.012)
    assert_allclose(output.field("statistics.h5"), dose_of(temperature, 0, 200), rtol=0.01)
    volume = 24 * 0.005**3
    assert_allclose(
        result["flows"]["perfusion"], BLOOD * volume * (37 - temperature(200)), rtol=2e-3
    )
    assert result["heats"]["perfusion"] < 0 and result["energy_imbalance"] < 1e-12


@pytest.mark.parametrize("start", [0, 6])
def test_a_dose_is_right_though_each_step_doubles_its_rate(spillway, start):
    deck = lump(
        heat={"initial": 43, "source": 3.6e6},
        statistic=[{"type": "dose", "start": start}],
        time={"end": 11, "dt": 2},
    )
    assert_allclose(
        spillway.run(deck).field("statistics.h5"),
        dose_of(lambda time: 43 + time, start, 11),
        rtol=1e-5,
    )


def test_a_dose_beyond_float32_is_still_written(spillway):
    assert_allclose(
        spillway.run(lump(heat={"source": 1e8}, time={"end": 200, "dt": 10})).field(
            "statistics.h5"
        ),
        1e38,
    )


@pytest.mark.parametrize("form", ["material", "formula"])
def test_steady_perfusion_beside_a_warm_face(spillway, form):
    deck = {
        "grid": {"shape": [1, 1, 200], "spacing": 2e-4},
        "heat": {"steady": True, "blood_temperature": 36, "blood_heat_capacity": 4e6},
        "boundary": {"z_min": {"type": "fixed", "value": 45}},
    }
    if form == "material":
        deck["material"] = [TISSUE | {"perfusion": 0.02}, TISSUE | {"name": "fat"}]
        deck["shape"] = [{"material": "fat", "where": "z < 0.004"}]
    else:
        deck["heat"] |= TISSUE | {"perfusion": "0.02 * (z > 0.004)"}
    z, depth = (np.arange(200) + 0.5) * 2e-4, np.sqrt(0.5 / (0.02 * 4e6))
    shape = np.where(z < 0.004, depth + 0.004 - z, depth * np.exp((0.004 - z) / depth))
    assert_allclose(
        spillway.run(deck).field().ravel(), 36 + 9 * shape / (depth + 0.004), atol=0.005
    )


def test_bad_perfusion_is_named(spillway):
    assert_mentions(spillway.refusal(lump(heat={"perfusion": -1})), "heat.perfusion", "1/s")
    assert_mentions(
        spillway.warnings(lump(heat={"perfusion": 560})), "heat.perfusion", "ml/(min kg)"
    )
    warnings = spillway.warnings(
        lump(
            heat={
                "perfusion": 0.01,
                "initial": 310,
                "blood_temperature": 37,
                "blood_heat_capacity": 3600,
            }
        )
    )
    assert_mentions(warnings, "one unit", "J/(kg K)")


def test_a_cropped_heating_feeds_heat_on_another_grid(spillway):
    statistic = {"type": "heating", "start": 2.4e-5, "crop": {"x": [4, 25], "z": [10, 40]}}
    bowl = {"apex": [0, 0, 0], "focus": [0, 0, 0.01], "aperture": 0.012}
    shot = line_deck(
        WATER | LOSSY,
        grid={"shape": [29, 1, 45], "spacing": 5e-4, "origin": [-0.007, 0, 0]},
        source=[{"bowl": bowl, "pressure": 1e6, "wavelet": SINE}],
        statistic=[statistic],
    )
    heating = spillway.run(shot, into="shot").field("statistics.h5")
    source = {"file": "shot/statistics.h5", "dataset": "pressure_heating"}
    grid = {"shape": [23, 1, 37], "spacing": 7e-4, "origin": [-0.008, 0, 0]}
    output = spillway.run(
        lump(grid=grid, heat={"source": source, "perfusion": 0.01}, time={"end": 0.05})
    )
    assert_allclose(
        output.summary()["result"]["flows"]["source"] / 7e-4, heating.sum() * 5e-4**2, rtol=0.002
    )
    hottest = np.unravel_index(output.field().argmax(), (37, 1, 23))
    assert abs((hottest[0] + 0.5) * 7e-4 - (10 + heating.max(2).argmax()) * 5e-4) < 7e-4
    assert hottest[2] == 11


@pytest.mark.parametrize("medium", ["fields", "image"])
def test_heating_lies_in_the_scan_that_both_decks_name(spillway, medium):
    units = np.zeros((120, 1, 1), np.int16)
    units[60:80] = 1000
    scan = saved_field(spillway.folder, "ct", units)
    image = scan | {"threshold": 300}
    statistic = {"type": "heating", "start": 4e-5, "crop": {"z": [40, 100]}}
    shot = line_deck(
        {},
        grid={"shape": [1, 1, 120], "spacing": 2e-4, "origin": [0, 0, -0.007]},
        source=[plane_source(0, SINE, 1e6)],
        statistic=[statistic],
        time={"end": 4.4e-5},
    )
    if medium == "image":
        shot |= {"image": image, "material": [WATER | {"value": 0}, BONE | LOSSY | {"value": 1}]}
    else:
        shot["wave"] = LOSSY | {
            "velocity": 1500,
            "density": 1000,
            "absorption_db_per_cm": scan | {"formula": "value / 250"},
        }
    heating = spillway.run(shot, into="shot").field("statistics.h5").ravel()
    deck = {
        "grid": {"spacing": 2e-4},
        "image": image | {"crop": {"z": [30, 110]}},
        "heat": {"initial": 0, "source": {"file": "shot/statistics.h5"}},
        "material": [{"value": value, "conductivity": 0, "heat_capacity": 1e6} for value in (0, 1)],
        "time": {"end": 1, "dt": 1},
    }
    assert heating[20:40].min() > 0
    assert_allclose(spillway.run(deck).field().ravel(), np.pad(heating, 10) / 1e6, atol=1e-5)


@pytest.mark.parametrize("method", ["euler", "rkl"])
def test_the_automatic_step_follows_a_dose(spillway, method):
    # A cosine fades at one rate, so its cells have a closed form.
    heat = {"source": "1e8 * cos(pi * z / 0.004)", "source_history": "t < 0.7"}
    deck = lump(
        grid={"shape": [1, 1, 4], "spacing": 1e-3}, heat=heat, time={"end": 20, "method": method}
    )
    fading = 0.5 / 3.6e6 * 4e6 * np.sin(np.pi / 8) ** 2
    rise = 1e8 / 3.6e6 * np.sin(np.pi / 4) / (np.pi / 4) / fading

    def temperature(time):
        return 37 + rise * (np.exp(-fading * max(time - 0.7, 0)) - np.exp(-fading * time))

    expected = dose_of(temperature, 0, 0.7) + dose_of(temperature, 0.7, 20)
    assert_allclose(spillway.run(deck).field("statistics.h5")[0], expected, rtol=0.01)


def test_a_typed_sine_heats_as_a_sine_does(spillway):
    deck = tone_deck(5e-5, 5.13e-5)
    expected = spillway.run(deck).datasets("statistics.h5")["pressure_heating"]
    deck["source"][0]["wavelet"] = {
        "type": "formula",
        "frequency": HERTZ,
        "value": "sin(2 * pi * 5e5 * t) * min(t / 8e-6, 1)",
    }
    assert_allclose(
        spillway.run(deck).datasets("statistics.h5")["pressure_heating"],
        expected,
        atol=0.005 * expected.max(),
    )


def test_a_dose_is_in_the_tissues_unit_and_not_the_voids(spillway):
    tissue = TISSUE | {"name": "tissue", "initial": 316.15}
    deck = lump(
        heat=dict.fromkeys([*TISSUE, "initial"]),
        material=[{"conductivity": 0}, tissue],
        shape=[{"material": "tissue", "where": "z < 0.005"}],
        time={"end": 120},
    )
    assert_allclose(spillway.run(deck).field("statistics.h5")[0], 2, rtol=1e-4)
    assert spillway.warnings(deck, "heat.initial=293", "material[1].perfusion=0.01") == ""
    assert_mentions(spillway.refusal(lump(heat={"initial": None})), "heat.initial", "dose")
