"""Dipoles, lines and sheets against their closed forms."""

from functools import partial

import numpy as np
import pytest
from decks import varied
from maxwell_reference import (
    FIELDS,
    MU,
    C,
    dipole_fields,
    line_fields,
    maxwell_deck,
    misfit,
    response,
    ricker,
    ricker_at,
    traces_of,
    worst_misfit,
)

KINDS = ["electric", "magnetic"]


def pulse_through(time, transfer, frequency=1e9):
    return response(time, partial(ricker_at, frequency=frequency), transfer)


@pytest.mark.parametrize(
    ("kind", "spacing", "shape"),
    [
        ("electric", [2.5e-3, 2e-3, 3e-3], [48, 50, 36]),
        ("magnetic", [2.5e-3, 1.25e-3, 3e-3], [48, 80, 26]),  # It is stored with y and z swapped.
    ],
)
def test_an_oblique_dipole_between_nodes_with_its_near_field(spillway, kind, spacing, shape):
    source, direction = np.array([0.0213, 0.0187, 0.0201]), [1, -2, 2]
    places = np.array([[0.0712, 0.0533, 0.0508], [0.1101, 0.0902, 0.0699], [0.0301, 0.0833, 0.031]])
    deck = maxwell_deck(
        grid={"shape": shape, "spacing": spacing},
        source=[{"position": source, "type": kind, "direction": direction, "wavelet": ricker(1e9)}],
        receivers={"positions": places},
    )
    time, traces = traces_of(spillway.run(deck))
    for number, place in enumerate(places):
        fields = partial(dipole_fields, place - source, direction, magnetic=kind == "magnetic")
        assert worst_misfit(traces[:, number], pulse_through(time, fields)) < 0.01


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("flat", range(3))
def test_a_line_in_each_plane_and_polarisation(spillway, kind, flat):
    source, place = np.roll([0, 0.0512, 0.0633], flat), np.roll([0, 0.1711, 0.1302], flat)
    deck = maxwell_deck(
        grid={"shape": np.roll([1, 70, 45], flat), "spacing": np.roll([1, 3e-3, 4e-3], flat)},
        source=[{"position": source, "type": kind, "wavelet": ricker(1e9)}],
        receivers={"position": place},
    )
    time, traces = traces_of(spillway.run(deck))
    fields = partial(line_fields, place - source, np.eye(3)[flat], magnetic=kind == "magnetic")
    assert worst_misfit(traces[:, 0], pulse_through(time, fields)) < 0.01


def sheet_deck(axis, wavelet, kind="electric", cells=200, **sections):
    """A sheet at 51.3 mm along an axis, with its current along the next, heard 60 mm further on."""
    source = {"position": np.roll([0.0513, 0, 0], axis), "direction": np.roll([0, 1, 0], axis)}
    deck = maxwell_deck(
        grid={"shape": np.roll([cells, 1, 1], axis), "spacing": 1e-3},
        source=[source | {"type": kind, "wavelet": wavelet}],
        receivers={"position": np.roll([0.1113, 0, 0], axis)},
    )
    return varied(deck, **sections)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("axis", range(3))
def test_a_sheet_along_each_axis(spillway, kind, axis):
    time, traces = traces_of(spillway.run(sheet_deck(axis, ricker(1e9), kind)))
    half = ricker_at(time - 0.06 / C, 1e9) / 2
    own, other = (
        np.outer(np.roll([0, -1, 0], axis), half),
        np.outer(np.roll([0, 0, -1], axis), half),
    )
    expected = [own * MU * C, other] if kind == "electric" else [-other, own / (MU * C)]
    assert worst_misfit(traces[:, 0], np.vstack(expected)) < 1e-3


def ramped_sine(t):
    return (t > 0) * np.sin(np.pi / 2 * np.minimum(t / 1e-9, 1)) ** 2 * np.sin(4e9 * np.pi * t)


@pytest.mark.parametrize(
    ("wavelet", "shape"),
    [
        ({"type": "sine", "frequency": 2e9, "ramp": 2}, ramped_sine),
        (
            {"type": "gaussian", "sigma": 1e-10, "delay": 7e-10},
            lambda t: np.exp(-((t - 7e-10) ** 2) / 2e-20),
        ),
        (
            {"type": "formula", "value": "(t * 1e9)^3 * exp(-8e9 * t)", "frequency": 1e9},
            lambda t: (t > 0) * (t * 1e9) ** 3 * np.exp(-8e9 * t),
        ),
    ],
)
def test_wavelets_with_their_lowest_frequencies(spillway, wavelet, shape):
    time, traces = traces_of(spillway.run(sheet_deck(0, wavelet, time={"end": 6e-9})))
    assert misfit(traces[1, 0], -MU * C / 2 * shape(time - 0.06 / C)) < 3e-3


def test_a_pulse_shorter_than_a_step_keeps_its_charge(spillway):
    wavelet = {"type": "formula", "value": "abs(t - 2.01e-10) < 1e-13", "frequency": 1e9}
    time, traces = traces_of(spillway.run(sheet_deck(0, wavelet)))
    assert np.trapezoid(traces[1, 0], time) == pytest.approx(-MU * C * 1e-13, rel=0.01, abs=0)


def test_a_burst_after_100_wavelengths_of_10_cells(spillway):
    frequency = C / 0.01
    wavelet = {"type": "tone_burst", "frequency": frequency, "cycles": 4}
    deck = sheet_deck(2, wavelet, cells=1100, receivers={"position": [0, 0, 1.051]})
    deck["source"][0]["position"] = [0, 0, 0.051]
    time, traces = traces_of(spillway.run(deck))
    done = np.clip(frequency * (time - 1 / C), 0, 4)
    burst = np.sin(np.pi * done / 4) ** 2 * np.sin(2 * np.pi * done)
    assert misfit(traces[0, 0], -MU * C / 2 * burst) < 0.01


@pytest.mark.parametrize(("face", "sign"), [("conductor", -1), ("magnetic", 1)])
@pytest.mark.parametrize("kind", KINDS)
def test_a_face_gives_a_dipole_its_image(spillway, face, sign, kind):
    source, direction = np.array([0.0213, 0.0187, 0.0011]), np.array([1, -2, 2])
    place = np.array([0.0712, 0.0633, 0.0308])
    deck = maxwell_deck(
        grid={"shape": [30, 28, 15], "spacing": 3e-3},
        boundary={"z_min": face},
        source=[{"position": source, "type": kind, "direction": direction, "wavelet": ricker(1e9)}],
        receivers={"position": place},
    )
    time, traces = traces_of(spillway.run(deck))
    flip, magnetic = np.array([1, 1, -1]), kind == "magnetic"

    def fields(omega):
        image = dipole_fields(place - source * flip, direction * flip, omega, magnetic=magnetic)
        direct = dipole_fields(place - source, direction, omega, magnetic=magnetic)
        return direct + (-sign if magnetic else sign) * image

    assert worst_misfit(traces[:, 0], pulse_through(time, fields)) < 0.01


def test_a_conducting_material_is_a_conducting_face(spillway):
    source = {"position": [0.031, 0.032, 0], "direction": [0, 0, 1], "wavelet": ricker(1e9)}
    on_face = maxwell_deck(
        grid={"shape": [30, 28, 15], "spacing": 3e-3},
        boundary={"z_min": "conductor"},
        source=[source],
        receivers={"positions": [[0.0712, 0.0733, 0.0007], [0.08, 0.06, 0.03]]},
    )
    on_plate = varied(
        on_face,
        grid={"shape": [30, 28, 18], "origin": [0, 0, -9e-3]},
        material=[{"name": "air"}, {"name": "plate", "perfect_conductor": True}],
        shape=[{"material": "plate", "where": "z < 0"}],
    )
    expected, found = (traces_of(spillway.run(deck))[1] for deck in (on_face, on_plate))
    assert worst_misfit(found, expected) < 0.01


@pytest.mark.parametrize("axes", ["xy", "xz", "yz"])
def test_periodic_faces_make_a_dipole_a_sheet(spillway, axes):
    (free,) = {0, 1, 2} - {"xyz".index(axis) for axis in axes}
    deck = sheet_deck(free, ricker(1e9), grid={"shape": np.roll([130, 3, 4], free)})
    deck["boundary"] = {f"{axis}_{end}": "periodic" for axis in axes for end in ("min", "max")}
    time, traces = traces_of(spillway.run(deck))
    expected = -MU * C / 2 * ricker_at(time - 0.06 / C, 1e9) / 12e-6
    assert misfit(traces[(free + 1) % 3, 0], expected) < 0.01


def test_spectra_and_snapshots_allow_for_the_half_step_of_h(spillway):
    frequency = C / 0.04
    deck = sheet_deck(
        0,
        {"type": "sine", "frequency": frequency},
        statistic=[
            {"field": field, "type": "spectrum", "frequency": frequency, "start": 2e-9}
            for field in ("ey", "hz")
        ],
    )
    output = spillway.run(deck)
    found = output.datasets("statistics.h5")
    beyond = (np.arange(60, 200) + 0.5) * 1e-3 - 0.0513
    wave = 0.5j * np.exp(-2j * np.pi * frequency * beyond / C)
    for field, scale in (("ey", MU * C), ("hz", 1)):
        phasor = found[f"{field}_amplitude"] * np.exp(1j * found[f"{field}_phase"])
        assert misfit(phasor[0, 0, 60:], scale * wave) < 0.01

    fields = output.datasets("final.h5")
    assert sorted(fields) == FIELDS
    later = output.dataset_attributes("final.h5", "hz")["time"]
    assert (
        misfit(fields["hz"][0, 0, 60:], (wave * np.exp(2j * np.pi * frequency * later)).real) < 0.01
    )


def test_samples_at_an_interval_are_those_of_every_step(spillway):
    deck = sheet_deck(0, ricker(2e9), time={"end": 1.5e-9, "dt": 2e-12})
    _, every_step = traces_of(spillway.run(deck))
    _, thinned = traces_of(spillway.run(deck, "receivers.interval=1e-11"))
    assert np.array_equal(thinned, every_step[..., ::5])


@pytest.mark.parametrize("ground", [{"permittivity": 6}, {"perfect_conductor": True}])
def test_antennas_stay_above_ground_that_the_cells_raise(spillway, ground):
    deck = maxwell_deck(
        grid={"shape": [50, 1, 30], "spacing": 4e-3, "origin": [0, 0, -0.06]},
        material=[{"name": "air"}, {"name": "ground", **ground}],
        shape=[{"material": "ground", "where": "z < 0.0025"}],
        source=[{"position": [0.04, 0, 0.0035], "direction": "z", "wavelet": ricker(1e9)}],
        receivers={"position": [0.16, 0, 0.0035]},
    )
    aligned = varied(deck, grid={"origin": [0, 0, -0.0615]})
    found, expected = (traces_of(spillway.run(one))[1] for one in (deck, aligned))
    assert worst_misfit(found, expected) < 0.05


@pytest.mark.parametrize("kind", KINDS)
def test_a_wavelet_that_is_cut_off_does_not_ring(spillway, kind):
    wavelet = {"type": "gaussian", "sigma": 1e-10, "delay": 0}
    ey = spillway.run(sheet_deck(0, wavelet, kind)).receivers()["ey" if kind == KINDS[0] else "hy"]
    assert np.abs(ey[0, -100:]).max() < 0.01 * np.abs(ey).max()
