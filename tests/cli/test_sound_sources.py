"""Bowls, discs and arrays of them; recorded traces; an initial pressure."""

import h5py
import numpy as np
import pytest
from decks import saved_field, varied
from harness import assert_mentions
from numpy.testing import assert_allclose
from scipy.special import hankel1
from sound_decks import (
    BONE,
    HERTZ,
    SINE,
    WATER,
    K,
    along_z,
    bowl_deck,
    keys_of,
    line_deck,
    plane_source,
)
from sound_reference import bowl_on_axis, cap, rayleigh
from wave_decks import node_positions, wave_deck
from wave_reference import misfit, ricker


def complex_field(output):
    """For waves that go as exp(-i omega t), over the sine that is sent."""
    found = output.datasets("statistics.h5")
    return found["pressure_amplitude"] * np.exp(-1j * found["pressure_phase"]) / 6e4j


def nodes_of(deck):
    return np.stack(node_positions(deck["grid"]), axis=-1)


def assert_like_rayleigh(output, deck, parts):
    """`parts` are (patches, factor). It looks at some of the nodes that are clear of them."""
    nodes, found = nodes_of(deck).reshape(-1, 3)[::97], complex_field(output).ravel()[::97]
    surfaces = np.concatenate([surface[::7] for (surface, _), _ in parts])
    clear = np.linalg.norm(nodes[:, None] - surfaces, axis=-1).min(1) > 2e-3
    expected = sum(factor * rayleigh(nodes[clear], K, *patches) for patches, factor in parts)
    assert misfit(found[clear], expected) < 0.02


@pytest.mark.parametrize("medium", [WATER, BONE])
def test_a_plane_sends_its_pressure_each_way(spillway, medium):
    deck = line_deck(
        medium,
        spacing=2e-4,
        source=[plane_source(0.01507, pressure=6e4)],
        receivers=along_z(0.005, 0.025),
    )
    recorded = spillway.run(deck, "time.dt=5e-9").receivers()
    delays = np.array([[0.01007], [0.00993]]) / medium["velocity"]
    assert misfit(recorded["traces"], 6e4 * ricker(HERTZ)(recorded["time"] - delays)) < 0.003


def test_a_bowl_follows_oneil(spillway):
    output = spillway.run(bowl_deck())
    z = np.arange(45) * 5e-4
    exact = 6e4 * bowl_on_axis(z, K, 0.01, 0.012)
    on_axis = output.datasets("statistics.h5")["pressure_amplitude"][:, 14, 14]
    assert np.abs(on_axis - exact)[4:].max() < 0.01 * exact.max()
    summary = output.summary()
    assert summary["warnings"] == []

    focus = summary["result"]["focus"]
    assert_allclose(focus["position"], [0, 0, z[exact.argmax()]], atol=1e-12)
    assert_allclose(focus["peak"], exact.max(), rtol=0.01)
    fine = np.linspace(0.002, 0.022, 2001)
    length = 1e-5 * np.sum(6e4 * bowl_on_axis(fine, K, 0.01, 0.012) > exact.max() / 2)
    across = np.outer(np.arange(400) * 1e-5, [1, 0, 0]) + focus["position"]
    width = 2e-5 * np.sum(
        6e4 * np.abs(rayleigh(across, K, *cap([0, 0, 0], [0, 0, 1], 0.012, 0.01))) > exact.max() / 2
    )
    assert_allclose(focus["size"], [width, width, length], rtol=0.02)
    assert_allclose(focus["beam_size"], [length, width, width], rtol=0.02)


def test_a_bowl_at_any_angle(spillway):
    apex, axis = np.array([-0.00113, 0.00071, 0.00432]), np.array([0.3, -0.2, 1]) / np.sqrt(1.13)
    deck = bowl_deck(wave={"density": "1000 + 1e-3 * x"})
    deck["source"][0]["bowl"] = {"apex": apex, "focus": apex + 0.008 * axis, "aperture": 0.01}
    output = spillway.run(deck)
    assert_like_rayleigh(output, deck, [(cap(apex, axis, 0.01, 0.008), 1)])
    fine = np.linspace(0.001, 0.02, 1901)
    exact = bowl_on_axis(fine, K, 0.008, 0.01)
    assert_allclose(
        output.summary()["result"]["focus"]["beam_size"][0],
        1e-5 * np.sum(exact > exact.max() / 2),
        rtol=0.05,
    )


def test_an_array_from_a_table(spillway):
    rows = [([-3.1, 0.4, 4], [0.4, 0, 1], 3e-7, 1), ([3, -1.2, 5.3], [-1, 0.5, 1], 0, -0.5)]
    lines = [
        ",".join(map(str, [*place, *normal, delay, size])) for place, normal, delay, size in rows
    ]
    (spillway.folder / "array.csv").write_text(
        "\n".join(["x (mm),y (mm),z (mm),normal_x,normal_y,normal_z,delay,amplitude", *lines])
    )
    source = {
        "positions": {"file": "array.csv", "scale": 1e-3},
        "disc": {"diameter": 0.004},
        "pressure": 6e4,
        "wavelet": SINE,
    }
    deck = bowl_deck(source=[source])
    parts = [
        (cap(np.multiply(place, 1e-3), normal, 0.004), size * np.exp(2j * np.pi * HERTZ * delay))
        for place, normal, delay, size in rows
    ]
    assert_like_rayleigh(spillway.run(deck), deck, parts)


def test_an_arc_with_a_hole_in_2d(spillway):
    deck = bowl_deck(grid={"shape": [29, 1, 45], "origin": [-0.007, 0, 0]})
    deck["source"][0]["bowl"]["hole"] = 0.004
    angles, step = np.linspace(np.arcsin(0.2), np.arcsin(0.6), 200, endpoint=False, retstep=True)
    angles = np.concatenate([angles + step / 2, -angles - step / 2])
    arc = 0.01 * np.stack([np.sin(angles), 0 * angles, 1 - np.cos(angles)], axis=-1)
    distance = np.linalg.norm(nodes_of(deck)[10:, 0, :, None] - arc, axis=-1)
    expected = K / 2 * hankel1(0, K * distance).sum(-1) * 0.01 * step
    assert misfit(complex_field(spillway.run(deck))[10:].ravel(), expected.ravel()) < 0.02


BAD_SURFACES = [
    ({"bowl": {"aperture": 0.016}}, ["source[0].bowl", "leaves the grid", "x = -0.008"]),
    ({"bowl": {"focus": [0.004, 0, 0.01]}}, ["source[0].bowl", "leaves the grid", "z = -"]),
    ({"bowl": {"aperture": 12}}, ["source[0].bowl.aperture", "radius of curvature"]),
    ({"bowl": {"apex": [0, 0, -0.001]}}, ["source[0].bowl.apex", "outside the grid"]),
    ({"bowl": {"focus": [0, 0, 0]}}, ["source[0].bowl.focus", "no direction"]),
    ({"bowl": {"focus": None}}, ["source[0].bowl.focus", "missing"]),
    ({"bowl": {"apex": None}}, ["source[0].bowl.apex"]),
    ({"bowl": {"hole": 0.012}}, ["source[0].bowl.hole"]),
    ({"pressure": None}, ["source[0].pressure", "Pa"]),
    ({"position": [0, 0, 0.001]}, ["source[0].bowl.apex", "keep one"]),
    ({"bowl": None, "position": [0, 0, 0.001]}, ["source[0].pressure", "bowl or a disc"]),
]


@pytest.mark.parametrize(("keys", "fragments"), BAD_SURFACES)
def test_bad_surfaces_are_refused_by_name(spillway, keys, fragments):
    deck = bowl_deck()
    assert_mentions(
        spillway.refusal(deck | {"source": [varied(deck["source"][0], **keys)]}), *fragments
    )


def test_a_receiver_on_a_surface_is_warned_of(spillway):
    assert_mentions(
        spillway.warnings(bowl_deck(receivers=along_z(0.01, 0.0002))), "point 1", "bowl or disc"
    )


def recording(spillway, **receivers):
    """A pulse from behind an uneven plate, heard on a line."""
    plate = "abs(z - 100) < 25 + 20 * sin(x / 40)"
    deck = wave_deck(
        grid={"shape": [81, 1, 61], "spacing": 5},
        wave={"velocity": f"{plate} ? 2500 : 1500", "density": f"{plate} ? 1500 : 1000"},
        source=[{"position": [230, 0, 220], "wavelet": {"type": "ricker", "frequency": 25}}],
        receivers={"line": {"start": [10.5, 0, 12], "end": [390.5, 0, 12], "count": 39}}
        | receivers,
        time={"end": 0.35},
    )
    return deck, spillway.run(deck, into="first")


@pytest.mark.parametrize("file", ["receivers.h5", "gather.sgy"])
def test_time_reversal_finds_the_source(spillway, file):
    deck, _ = recording(spillway, segy=True)
    source = {"wavelet": {"type": "traces", "file": f"first/{file}", "reverse": True}}
    peak = {"type": "peak", "slice": {"z": 44}}
    output = spillway.run(
        deck | {"source": [source], "receivers": {"position": [230, 0, 220]}, "statistic": [peak]}
    )
    assert_allclose(output.summary()["result"]["focus"]["position"], [230, 0, 220], atol=5)
    recorded = output.receivers()
    assert_allclose(recorded["time"][recorded["traces"].argmax()], 0.35 - 1.5 / 25, atol=0.008)


def test_traces_are_each_points_own_wavelet(spillway):
    time = 0.01 + np.arange(400) * 1e-3
    with h5py.File(spillway.folder / "traces.h5", "w") as file:
        file["time"] = time
        file["traces"] = [3 * ricker(15, 0.12)(time), 0 * time, -ricker(10, 0.2)(time)]
    places = [[103, 0, 88], [200, 0, 200], [301.5, 0, 95]]
    deck = wave_deck(receivers={"position": [200, 0, 250]}, time={"end": 0.5, "dt": 5e-4})

    def sent(delays):
        wavelets = [
            {"type": "ricker", "frequency": f, "delay": delay}
            for f, delay in zip((15, 10), delays, strict=True)
        ]
        sources = [
            {"position": places[0], "amplitude": 3, "wavelet": wavelets[0]},
            {"position": places[2], "amplitude": -1, "wavelet": wavelets[1]},
        ]
        return spillway.run(deck | {"source": sources}).receivers()["traces"]

    for reverse, delays in ((False, [0.12, 0.2]), (True, time[-1] - np.array([0.12, 0.2]))):
        source = {
            "positions": places,
            "wavelet": {"type": "traces", "file": "traces.h5", "reverse": reverse},
        }
        assert (
            misfit(spillway.run(deck | {"source": [source]}).receivers()["traces"], sent(delays))
            < 0.003
        )

    assert_mentions(
        spillway.refusal(deck | {"source": [source | {"positions": places[:2]}]}),
        "source[0].wavelet.file",
        "3 trace(s)",
    )
    assert_mentions(
        spillway.refusal(deck | {"source": [source | {"positions": None}]}), "missing a place"
    )
    with h5py.File(spillway.folder / "traces.h5", "r+") as file:
        file["traces"][2, 7] = np.nan
    assert_mentions(spillway.refusal(deck | {"source": [source]}), "traces.h5", "nan in trace 2")
    (spillway.folder / "traces.h5").write_text("not HDF5")
    assert_mentions(
        spillway.refusal(deck | {"source": [source]}), "source[0].wavelet.file", "traces.h5"
    )


def test_an_initial_ball_sends_its_n_wave(spillway):
    deck = {
        "grid": {"shape": [33, 33, 41], "spacing": 1e-4, "origin": [-1.6e-3] * 3},
        "wave": {"velocity": 1500, "initial": "5 * exp(-(x^2 + y^2 + z^2) / (2 * 2.5e-4^2))"},
        "receivers": along_z(2.3e-4, 2.13e-3),
        "time": {"end": 2.2e-6, "dt": 1.2e-8},
    }
    output = spillway.run(deck)
    recorded = output.receivers()
    r = recorded["positions"][:, 2:]
    exact = sum(
        5 * u / (2 * r) * np.exp(-(u**2) / (2 * 2.5e-4**2))
        for u in (r - 1500 * recorded["time"], r + 1500 * recorded["time"])
    )
    assert misfit(recorded["traces"], exact) < 0.01
    assert output.summary()["warnings"] == []


def test_a_long_path_from_an_initial_pressure_is_corrected(spillway):
    deck = line_deck(
        keys_of(WATER) | {"initial": "exp(-((z - 0.005) / 4e-4)^2)"},
        spacing=1e-4,
        length=0.1,
        receivers=along_z(0.005, 0.095),
        time={"end": 7e-5},
    )
    del deck["source"]
    output = spillway.run(deck)
    recorded = output.receivers()
    exact = [[1], [0.5]] * np.exp(-(((1500 * recorded["time"] - [[0], [0.09]]) / 4e-4) ** 2))
    assert output.attributes("receivers.h5")["dispersion_removed"]
    assert misfit(recorded["traces"], exact) < 0.01


def test_an_initial_mode_stands(spillway):
    deck = {
        "grid": {"shape": [21, 1, 31], "spacing": 1},
        "wave": {"velocity": 1500, "initial": "sin(pi * x / 20) * cos(pi * z / 15)"},
        "boundary": {"all": "rigid", "x_min": "free", "x_max": "free"},
        "receivers": {"position": [10, 0, 0]},
        "time": {"end": 0.05},
    }
    output = spillway.run(deck)
    recorded = output.receivers()
    assert (
        misfit(
            recorded["traces"], np.cos(1500 * np.pi * np.hypot(1 / 20, 1 / 15) * recorded["time"])
        )
        < 0.01
    )
    assert output.summary()["warnings"] == []


def test_an_initial_pressure_by_material_or_file(spillway):
    inside = np.zeros((31, 1, 41))
    inside[10:14, :, 8:20] = 7
    deck = wave_deck(time={"steps": 20})
    by_file = spillway.run(
        varied(deck, wave={"initial": saved_field(spillway.folder, "p", inside[:, 0])}), into="file"
    )
    vessel = {"material": "blood", "box": {"min": [75, 0, 95], "max": [195, 0, 135]}}
    materials = [{"velocity": 1500}, {"name": "blood", "velocity": 1500, "initial": 7}]
    by_material = spillway.run(deck | {"wave": {}, "material": materials, "shape": [vessel]})
    assert np.abs(by_file.field()).max() > 1 and (by_material.field() == by_file.field()).all()
    del deck["source"]
    assert_mentions(
        spillway.refusal(varied(deck, wave={"initial": "x > 1e6"})),
        "wave.initial",
        "0 at every node",
    )
    assert_mentions(
        spillway.warnings(varied(deck, wave={"initial": "x / 400"})), "wave.initial", "x_max"
    )


def test_a_small_bright_spot_beside_a_large_one_sets_the_band(spillway):
    spots = (
        "exp(-((x - 120)^2 + (z - 200)^2) / 30^2) + 0.9 * exp(-((x - 300)^2 + (z - 80)^2) / 9^2)"
    )
    deck = wave_deck(wave={"initial": spots})
    del deck["source"]
    assert_mentions(spillway.warnings(deck), "grid.spacing", "points per wavelength")


def test_a_steered_array_reports_where_it_focuses(spillway):
    source = {
        "line": {"start": [-0.0155, 0, 0.002], "end": [0.0155, 0, 0.002], "count": 32},
        "disc": {"focus": [0, 0, 0.061], "diameter": 9e-4},
        "delay": "(0.06 - sqrt((x - 0.015)^2 + (z - 0.04)^2)) / 1500",
        "pressure": 6e4,
        "wavelet": SINE,
    }
    deck = bowl_deck(
        grid={"shape": [121, 1, 181], "origin": [-0.03, 0, 0]}, source=[source], time={"end": 9e-5}
    )
    focus = spillway.run(deck, "statistic[0].start=8.6e-5").summary()["result"]["focus"]
    assert focus["peak"] == focus["highest"]
    assert_allclose(focus["position"], [0.015, 0, 0.04], atol=0.006)  # A weak focus falls short.
    assert focus["beam_size"][1] < 0.01 and focus["beam_size"][2] is None
    assert_mentions(
        spillway.warnings(deck, 'source[0].delay="x > 0"'), "source[0]", "delays are in seconds"
    )
