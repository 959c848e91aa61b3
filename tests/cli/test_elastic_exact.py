"""Elastic waves against closed forms, against sound, and against themselves."""

import numpy as np
import pytest
from decks import varied
from elastic_reference import (
    AIR,
    EXPLOSION,
    RICKER,
    ROCK,
    WATER,
    elastic_deck,
    exact_velocity,
    from_spectrum,
    half_plane_velocity,
    misfit,
    painted,
    velocities,
)

THIN_LAYERS = {"all": {"type": "absorbing", "thickness": 10}}
DOUBLE_COUPLE = {"xy": 0.6, "xz": 0.48, "yz": -0.3, "xx": 0.4, "zz": -0.4}


@pytest.mark.parametrize(
    ("drive", "keys"),
    [
        ({"force": [1, -2, 1.5]}, {}),
        ({"moment_rate": DOUBLE_COUPLE}, {}),
        ({"moment_rate": DOUBLE_COUPLE | {"yy": 0.7}}, {"qp": 20, "qs": 10, "order": 8}),
    ],
)
def test_stokes(spillway, drive, keys):
    source = {"position": [33, 27, 41], "wavelet": RICKER} | drive
    positions = [[203, 131, 152], [220, 27, 41]]
    deck = elastic_deck(
        grid={"shape": [25, 17, 19]},
        elastic=keys,
        boundary=THIN_LAYERS if not keys else {},
        source=[source],
        receivers={"positions": positions},
        time={"end": 0.45},
    )
    found = spillway.run(deck).receivers()
    for trace, position in zip(velocities(found), positions, strict=True):
        assert misfit(trace, exact_velocity(ROCK | keys, source, position, found["time"])) < 0.01


def test_pressure_of_an_explosion(spillway):
    deck = elastic_deck(
        grid={"shape": [21, 9, 9]},
        boundary=THIN_LAYERS,
        source=[{"position": [23, 40, 44], "moment_rate": EXPLOSION, "wavelet": RICKER}],
        receivers={"position": [183, 40, 44]},
        time={"end": 0.35},
    )
    found = spillway.run(deck).receivers()
    vp, vs = ROCK["vp"], ROCK["vs"]
    size = (1 - 4 / 3 * (vs / vp) ** 2) / (4 * np.pi * 160 * vp**2)
    exact = from_spectrum(found["time"], lambda w: -1j * w * size * np.exp(1j * w * 160 / vp))
    assert misfit(found["pressure"][0], exact) < 0.01


def surface_misfits(spillway, spacing, above=0, **sections):
    source = {"position": [103, 0, 0], "force": [0, 0, 1], "wavelet": RICKER}
    positions = [[900, 0, 0], [607, 0, 33]]
    shape = [round(1000 / spacing) + 1, 1, round(400 / spacing) + 1]
    deck = elastic_deck(
        grid={"shape": shape, "spacing": spacing, "origin": [0, 0, -above * spacing]},
        source=[source],
        receivers={"positions": positions},
        time={"end": 0.85},
        **sections,
    )
    found = spillway.run(deck).receivers()
    return max(
        misfit(trace[::2], half_plane_velocity(ROCK, source["position"], position, found["time"]))
        for trace, position in zip(velocities(found), positions, strict=True)
    )


@pytest.mark.parametrize(("order", "limit"), [(4, 0.015), (8, 0.05)])
def test_rayleigh_wave_converges(spillway, order, limit):
    keys = {"elastic": {"order": order}, "boundary": {"z_min": "free"}}
    coarse, fine = (surface_misfits(spillway, spacing, **keys) for spacing in (10, 5))
    assert coarse < limit
    assert fine < coarse / 6


@pytest.mark.parametrize("above", [4, 4.5])
def test_ground_under_air_converges(spillway, above):
    ground = painted({"rock": ROCK, "air": AIR}, "z < 0")
    coarse, fine = (surface_misfits(spillway, size, above, **ground) for size in (5, 2.5))
    assert coarse < 0.16
    assert fine < coarse / 2.5


@pytest.mark.parametrize("face", ["free", "rigid"])
def test_a_fluid_has_the_traces_of_sound(spillway, face):
    """A moment's rate drives sound through its derivative, over c^2."""
    pulse = "(t - 0.15) * exp(-(10 * pi * (t - 0.15))^2)"
    ricker = RICKER | {"delay": 0.15}
    shared = {
        "grid": {"shape": [161, 1, 101], "spacing": 5},
        "boundary": {"z_min": face},
        "receivers": {"positions": [[700, 0, 12], [420, 0, 330]]},
        "time": {"end": 0.8},
    }
    speed, density = "1500 + 2 * z", "1000 + z"
    source = {"position": [103, 0, 52]}
    formula = {"type": "formula", "value": pulse, "frequency": 10}
    fluid = elastic_deck(
        elastic={"vp": speed, "vs": 0, "density": density},
        source=[source | {"moment_rate": EXPLOSION, "amplitude": 1604**2, "wavelet": formula}],
        **shared,
    )
    sound = shared | {
        "wave": {"velocity": speed, "density": density},
        "source": [source | {"wavelet": ricker}],
    }
    for deck in (fluid, sound):
        deck["receivers"] = deck["receivers"] | {"interval": 0.002}
    found, expected = spillway.run(fluid).receivers(), spillway.run(sound, into="s").receivers()
    for ours, theirs in zip(found["pressure"], expected["traces"], strict=True):
        assert misfit(ours, theirs) < 0.01


@pytest.mark.parametrize("order", [4, 8])
def test_reciprocity(spillway, order):
    """With loss, a pond, a cave, and each kind of face. One point lies on an edge of the block."""
    materials = {"rock": ROCK | {"qp": 40, "qs": 25}, "water": WATER, "cave": {"density": 0}}
    sections = painted(materials, "z < 33 && x > 70", "(x - 60)^2 + (y - 50)^2 + (z - 70)^2 < 900")
    sections["elastic"] = sections["elastic"] | {"order": order}
    deck = elastic_deck(
        grid={"shape": [15, 11, 13], "precision": "float64"},
        boundary={"all": "free", "x_max": "rigid", "z_max": "absorbing"},
        time={"end": 0.3, "dt": 1e-3},
        **sections,
    )
    points = [([12, 0, 0], np.array([1, 2, -1])), ([121, 67, 48], np.array([2, -1, 3]))]

    def heard(sender, listener):
        source = {"position": sender[0], "force": sender[1], "wavelet": RICKER}
        shot = varied(deck, source=[source], receivers={"position": listener[0]})
        return listener[1] @ velocities(spillway.run(shot).receivers())[0]

    assert misfit(heard(*points), heard(*points[::-1])) < 1e-10


def test_a_moment_on_the_surface_is_the_reciprocal_of_the_strain_there(spillway):
    deck = elastic_deck(boundary={"z_min": "free"}, grid={"spacing": 5, "shape": [101, 1, 61]})
    deep, step = [400, 0, 150], 0.5
    force = {"position": deep, "force": [0, 0, 1], "wavelet": RICKER}
    ends = {"positions": [[103 - step, 0, 0], [103 + step, 0, 0]]}
    found = spillway.run(varied(deck, source=[force], receivers=ends)).receivers()
    rate = np.diff(found["vx"], axis=0)[0] / (2 * step)
    strain = (np.cumsum(rate) - rate / 2) * found["time"][1]
    # The surface is free to move, so it strains along z too, and does not shear.
    moment = {"position": [103, 0, 0], "moment_rate": {"xx": 1, "zz": 2, "xz": 3}}
    shot = varied(deck, source=[moment | {"wavelet": RICKER}], receivers={"position": deep})
    ratio = 1 - 2 * (ROCK["vs"] / ROCK["vp"]) ** 2
    assert misfit(spillway.run(shot).receivers()["vz"][0], (1 - 2 * ratio) * strain) < 0.03


def plane_echo(spillway, component, **sections):
    """What comes back to x = 300 of a plane wave from there, and the wave as it would go on."""
    force = {"vx": [1, 0, 0], "vz": [0, 0, 1]}[component]
    deck = elastic_deck(
        grid={"shape": [161, 1, 1], "spacing": 5},
        source=[{"position": [200, 0, 0], "force": force, "wavelet": RICKER}],
        receivers={"position": [300, 0, 0], "interval": 0.001},
        time={"end": 1},
    )
    alone = spillway.run(deck).receivers()
    found = spillway.run(varied(deck, **sections)).receivers()
    return found["time"], found[component][0] - alone[component][0]


FAST = {"vp": 5000, "vs": 2900, "density": 2800}


@pytest.mark.parametrize("component", ["vx", "vz"])
@pytest.mark.parametrize(
    ("sections", "place", "beyond"),
    [
        ({"boundary": {"x_max": "free"}}, 800, 0),
        ({"boundary": {"x_max": "rigid"}}, 800, 1e30),
        ({"elastic": {k: f"x < 601.3 ? {ROCK[k]} : {FAST[k]}" for k in ROCK}}, 601.3, FAST),
        (painted({"rock": ROCK, "fast": FAST}, "x > 600"), 600, FAST),
        (painted({"rock": ROCK, "void": {"density": 0}}, "x > 601"), 601, 0),
        # No node lies in this crack, so it empties the cell around 600.
        (painted({"rock": ROCK, "crack": {"density": 0}}, "abs(x - 601) < 0.01"), 597.5, 0),
        ({"elastic": {"density": "abs(x - 601) < 0.01 ? 0 : 2400"}}, 597.5, 0),
    ],
)
def test_echo_of_a_plane_wave(spillway, component, sections, place, beyond):
    name = {"vx": "vp", "vz": "vs"}[component]
    own = ROCK[name] * ROCK["density"]
    other = beyond[name] * beyond["density"] if isinstance(beyond, dict) else beyond
    time, echo = plane_echo(spillway, component, **sections)
    size = (own - other) / (own + other) / (2 * own)
    exact = from_spectrum(time, lambda w: size * np.exp(1j * w * (2 * place - 500) / ROCK[name]))
    assert misfit(echo, exact) < 0.03


def test_a_finer_file_keeps_a_thin_bed(spillway):
    x = np.arange(1601) / 2
    for key in ROCK:
        np.save(spillway.folder / f"{key}.npy", np.where(abs(x - 602) < 1, FAST[key], ROCK[key]))
    files = {key: {"file": f"{key}.npy", "spacing": 0.5} for key in ROCK}
    formulas = {key: f"abs(x - 602) < 0.75 ? {FAST[key]} : {ROCK[key]}" for key in ROCK}
    found, expected = (plane_echo(spillway, "vz", elastic=keys)[1] for keys in (files, formulas))
    assert abs(expected).max() > 1e-9
    assert misfit(found, expected) < 0.03
