"""Cavities, half-spaces and thin layers against their exact answers."""

from functools import partial

import numpy as np
import pytest
from harness import assert_mentions
from maxwell_reference import (
    MU,
    WATER,
    C,
    maxwell_deck,
    misfit,
    reflection,
    response,
    ricker,
    ricker_at,
    traces_of,
    wave_in,
)

PLASMA = {"drude": [{"frequency": 1.5e9, "damping": 1e9}]}
RESONANT = {"permittivity": 2, "lorentz": [{"strength": 3, "frequency": 1.3e9, "damping": 2e9}]}
SOIL = {"permittivity": 6, "conductivity": 0.1}
FERRITE = {"permittivity": 2, "permeability": 5}
MANY_POLES = (
    SOIL | PLASMA | RESONANT | {"debye": [{"strength": 4, "time": t} for t in (1e-10, 1e-9)]}
)


def column_deck(layers, spacing=5e-4, **sections):
    """Vacuum below z = 0.1 m, then the layers. A sheet at 0.02 m is heard at 0.06 m."""
    tops = 0.1 + np.cumsum([0] + [thickness for _, thickness in layers[:-1]])
    return maxwell_deck(
        grid={"shape": [1, 1, round(0.2 / spacing)], "spacing": spacing},
        material=[{"name": "vacuum"}] + [{"name": f"{i}", **m} for i, (m, _) in enumerate(layers)],
        shape=[
            {"material": f"{i}", "box": {"min": [0, 0, top], "max": [1, 1, 1]}}
            for i, top in enumerate(tops)
        ],
        source=[{"position": [0, 0, 0.02], "direction": "x", "wavelet": ricker(1e9)}],
        receivers={"positions": [[0, 0, 0.06], [0, 0, 0.1102]]},
        time={"end": 5e-9},
        **sections,
    )


def sent(time, transfer):
    return -MU * C / 2 * response(time, partial(ricker_at, frequency=1e9), transfer)


def echoes(output, layers):
    """The one that was found, and the exact one."""
    time, traces = traces_of(output)
    echo = traces[0, 0] - sent(time, lambda omega: np.exp(-0.04j * omega / C))
    return echo, sent(time, lambda w: reflection(layers, w) * np.exp(-0.12j * w / C))


def echo_misfit(output, layers):
    return misfit(*echoes(output, layers))


@pytest.mark.parametrize("material", [SOIL, WATER, PLASMA, RESONANT, FERRITE, MANY_POLES])
def test_fresnels_coefficients(spillway, material):
    layers = [(material, None)]
    output = spillway.run(column_deck(layers))
    assert echo_misfit(output, layers) < 0.01

    def passed(omega):
        phase = 0.08 * omega / C + 0.0102 * wave_in(material, omega)[0]
        return (1 + reflection(layers, omega)) * np.exp(-1j * phase)

    time, traces = traces_of(output)
    assert misfit(traces[0, 1], sent(time, passed)) < 0.01


@pytest.mark.parametrize("kind", ["electric", "magnetic"])
@pytest.mark.parametrize("material", [SOIL, RESONANT])
def test_fresnels_coefficients_at_an_angle(spillway, kind, material):
    """Between periodic faces, a source of one cosine sends plane waves at one angle."""
    frequency, width, h = 1e9, 0.48, 2e-3
    across, omega = 2 * np.pi / width, 2 * np.pi * frequency
    field = "ey" if kind == "electric" else "hy"
    line = {"start": [0, 0, 0.02], "end": [width - h, 0, 0.02], "count": 240}
    wavelet = {"type": "sine", "frequency": frequency, "ramp": 16}
    deck = maxwell_deck(
        grid={"shape": [240, 1, 70], "spacing": h},
        boundary={"x_min": "periodic", "x_max": "periodic"},
        material=[{"name": "vacuum"}, {"name": "ground", **material}],
        shape=[{"material": "ground", "where": "z > 0.12"}],
        source=[
            {"line": line, "type": kind, "amplitude": f"cos({across} * x)", "wavelet": wavelet}
        ],
        statistic=[{"field": field, "type": "spectrum", "frequency": frequency, "start": 2e-8}],
        time={"end": 2.4e-8},
    )
    found = spillway.run(deck).datasets("statistics.h5")
    phasor = (found[f"{field}_amplitude"] * np.exp(1j * found[f"{field}_phase"]))[15:55, 0, 0]
    above = np.sqrt((omega / C) ** 2 - across**2)
    height = (np.arange(15, 55) + 0.5) * h - 0.12
    waves = np.exp(1j * above * np.outer(height, [-1, 1]))
    sent_down, sent_back = np.linalg.lstsq(waves, phasor, rcond=None)[0]
    k = wave_in(material, omega)[0]
    below = np.sqrt(k**2 - across**2) / (1 if kind == "electric" else (k * C / omega) ** 2)
    assert sent_back / sent_down == pytest.approx((above - below) / (above + below), rel=0.01)


def test_unlike_poles_that_touch(spillway):
    """There are more than get fields of their own."""
    times = [1e-11, 3e-11, 1e-10, 3e-10, 1e-9, 2e-10]
    layers = [({"debye": [{"strength": 9, "time": time}]}, 0.005) for time in times]
    assert echo_misfit(spillway.run(column_deck(layers)), layers) < 0.01


def test_a_pole_far_faster_than_the_step_is_right_and_explained(spillway):
    layers = [({"permittivity": 2, "debye": [{"strength": 7, "time": 1e-15}]}, None)]
    assert_mentions(spillway.warnings(column_deck(layers)), "debye", "1e-15 s", "stable")
    assert echo_misfit(spillway.run(column_deck(layers)), layers) < 0.01


def test_fields_give_what_labels_do(spillway):
    material = SOIL | {"permeability": 2}
    deck = column_deck([(material, None)])
    labelled = traces_of(spillway.run(deck))[1]
    del deck["material"], deck["shape"]
    np.save(spillway.folder / "sigma.npy", 0.1 * (np.arange(400) >= 200).reshape(400, 1, 1))
    deck["maxwell"] = {
        "permittivity": "z > 0.1 ? 6 : 1",
        "permeability": "z > 0.1 ? 2 : 1",
        "conductivity": {"file": "sigma.npy"},
    }
    assert misfit(traces_of(spillway.run(deck))[1], labelled) < 1e-5


def test_poles_in_a_field(spillway):
    deck = column_deck([(MANY_POLES | {"permittivity": 3}, None)])
    deck["material"][0] |= MANY_POLES
    labelled = traces_of(spillway.run(deck))[1]
    del deck["material"], deck["shape"]
    deck["maxwell"] = MANY_POLES | {"permittivity": "z > 0.1 ? 3 : 2"}
    assert misfit(traces_of(spillway.run(deck))[1], labelled) < 1e-4


@pytest.mark.parametrize("given_as", ["shape", "formula", "file"])
@pytest.mark.parametrize("thickness", [3e-4, 2.7e-3])
def test_a_layer_too_thin_for_the_cells_keeps_its_echo(spillway, given_as, thickness):
    layers = [({"permittivity": 9}, thickness), ({}, None)]
    deck = column_deck(layers, spacing=2e-3)
    if given_as != "shape":
        del deck["material"], deck["shape"]
        z = (np.arange(2000).reshape(-1, 1, 1) + 0.5) * 1e-4
        np.save(spillway.folder / "log.npy", np.where((z > 0.1) & (z < 0.1 + thickness), 9.0, 1))
        formula = f"z > 0.1 && z < {0.1 + thickness} ? 9 : 1"
        log = {"file": "log.npy", "spacing": [2e-3, 2e-3, 1e-4]}
        deck["maxwell"] = {"permittivity": formula if given_as == "formula" else log}
    # The cell's middle stands for the layer's, which moves the echo by up to a cell.
    found, expected = echoes(spillway.run(deck), layers)
    assert misfit(found, expected) < 0.07
    assert np.linalg.norm(found) == pytest.approx(np.linalg.norm(expected), rel=0.01)


def test_a_foil_too_thin_for_the_cells_stops_the_wave(spillway):
    output = spillway.run(column_deck([({"perfect_conductor": True}, 3e-5), ({}, None)]))
    assert echo_misfit(output, [({"conductivity": 1e12}, None)]) < 0.01
    assert not output.receivers()["ex"][1].any()


def test_a_foil_leaves_a_wall_of_its_metal_where_it_is(spillway):
    deck = column_deck([({"perfect_conductor": True}, None)], spacing=2e-3)
    deck["shape"][0]["box"] = {"min": [0, 0, 0.1015], "max": [1, 1, 0.13]}
    alone = spillway.run(deck).receivers()["ex"]
    deck["shape"].append({"material": "0", "box": {"min": [0, 0, 0.16], "max": [1, 1, 0.1601]}})
    assert np.array_equal(spillway.run(deck).receivers()["ex"], alone)


@pytest.mark.parametrize("face", ["conductor", "magnetic"])
def test_a_cavitys_mode_converges_at_second_order(spillway, face):
    sides = np.array([0.06, 0.05, 0.04])
    exact = C / 2 * np.hypot(1 / sides[0], 1 / sides[1]) / np.sqrt(2)
    kind, field = ("electric", "ez") if face == "conductor" else ("magnetic", "hz")
    errors = []
    for cells in (1, 2, 4):
        shape = np.array([6, 7, 3]) * cells
        wavelet = {"type": "tone_burst", "frequency": exact, "cycles": 20}
        deck = maxwell_deck(
            grid={"shape": shape, "spacing": sides / shape, "precision": "float64"},
            maxwell={"permittivity": 2},
            boundary={"all": face},
            source=[{"position": sides / 2, "type": kind, "wavelet": wavelet}],
            receivers={"position": sides * [0.4, 0.55, 0.5]},
            time={"end": 40 / exact},
        )
        found = spillway.run(deck).receivers()
        time, trace = found["time"], found[field][0]
        rises = np.flatnonzero((trace[:-1] < 0) & (trace[1:] >= 0) & (time[1:] > 21 / exact))
        crossings = time[rises] - trace[rises] * time[1] / (trace[rises + 1] - trace[rises])
        errors.append(1 / np.polyfit(np.arange(len(rises)), crossings, 1)[0] / exact - 1)
    assert abs(errors[-1]) < 1e-3
    assert np.log2(np.divide(errors[:-1], errors[1:])) == pytest.approx(2, abs=0.1)
