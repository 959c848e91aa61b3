"""Density and loss."""

import numpy as np
import pytest
from decks import saved_field, varied
from harness import assert_mentions
from numpy.testing import assert_allclose, assert_array_equal
from sound_decks import (
    AIR,
    BONE,
    HERTZ,
    LOSSY,
    PULSE,
    SINE,
    WATER,
    along_z,
    keys_of,
    layered_deck,
    layers_benchmark,
    line_deck,
    plane_source,
)
from sound_reference import amplitude_at, filtered, stack, wavenumber
from wave_decks import THIN_LAYER, lopsided_box_deck, scattered, wave_deck
from wave_reference import misfit, ricker, stable_step

FACE = 0.010025  # Midway between two nodes.


def through(media, faces, time, before, after):
    """The exact traces at a place on each side of some layers."""

    def response(side):
        def at(frequency):
            first, last = (wavenumber(media[i], frequency) for i in (0, -1))
            back, on = stack(media, np.diff(faces), frequency)
            echo = np.exp(1j * first * (before - 0.002)) + back * np.exp(
                1j * first * (2 * faces[0] - before - 0.002)
            )
            return [
                echo,
                on * np.exp(1j * (first * (faces[0] - 0.002) + last * (after - faces[-1]))),
            ][side]

        return at

    return np.array([filtered(ricker(HERTZ), time, response(side)) for side in (0, 1)])


@pytest.mark.parametrize("order", [4, 8])
@pytest.mark.parametrize(
    "media",
    [
        (WATER, BONE),
        (BONE, WATER),
        (WATER, WATER | {"name": "heavy", "density": 3000}),
        (WATER, AIR),
    ],
)
def test_a_face_reflects_and_transmits_by_its_impedances(spillway, media, order):
    deck = layered_deck(
        media,
        [FACE],
        wave={"order": order},
        receivers=along_z(0.004, 0.012),
        length=0.014,
        time={"end": 2e-5, "dt": 5e-9},
    )
    recorded = spillway.run(deck).receivers()
    echo, passed = through(media, [FACE], recorded["time"], 0.004, 0.012)
    assert misfit(recorded["traces"][0], echo) < 0.01
    # Air has only 14 nodes in a main wavelength.
    assert misfit(recorded["traces"][1], passed) < (0.03 if AIR in media else 0.01)


@pytest.mark.parametrize(
    "loss",
    [
        LOSSY,
        LOSSY | {"absorption_db_per_cm": 8, "absorption_power": 1.3},
        {"q": 10, "reference_frequency": HERTZ},
    ],
)
def test_a_lossy_slab(spillway, loss):
    media, faces = (WATER, BONE | loss, WATER), [FACE, FACE + 0.0065]
    recorded = spillway.run(
        layered_deck(media, faces, receivers=along_z(0.004, 0.02), time={"end": 5e-5})
    ).receivers()
    expected = through(media, faces, recorded["time"], 0.004, 0.02)
    assert misfit(recorded["traces"], expected) < 0.02
    assert_allclose(
        amplitude_at(recorded, HERTZ),
        amplitude_at(recorded | {"traces": expected}, HERTZ),
        rtol=0.005,
    )


@pytest.mark.parametrize(
    "loss",
    [
        {"absorption_db_per_cm": 0.5},
        {"absorption_db_per_cm": 8},
        {"absorption_db_per_cm": 1, "absorption_power": 1.2},
        {"absorption_db_per_cm": 2, "absorption_power": 1.5},
        {"absorption_db_per_cm": 3, "absorption_power": 1.1, "reference_frequency": 1e7},
        {"q": 20},
        {"q": 5},
    ],
)
def test_absorption_and_velocity_follow_their_law(spillway, loss):
    medium = {"velocity": 2300, "reference_frequency": HERTZ} | loss
    deck = line_deck(medium, spacing=1e-4, receivers=along_z(0.004, 0.012), time={"end": 6e-5})
    recorded = spillway.run(deck).receivers()
    for ratio in (0.25, 0.5, 1, 2, 2.4):
        near, far = amplitude_at(recorded, ratio * HERTZ)
        k = wavenumber(medium, ratio * HERTZ)
        extra = np.log(far / near * np.exp(-1j * k * 0.008)) / 0.008j
        assert abs(extra.imag / k.imag) < (0.01 if ratio == 1 else 0.05)
        assert abs(extra.real / k.real) < (5e-4 if ratio == 1 else 0.01)


def test_each_material_keeps_its_own_law(spillway):
    brain = {
        "name": "brain",
        "velocity": 1500,
        "absorption_db_per_cm": 2,
        "absorption_power": 1.4,
        "reference_frequency": 1e6,
    }
    fat = {"name": "fat", "velocity": 1500, "q": 30}
    deck = layered_deck(
        (brain, fat),
        [0.016],
        wave={"reference_frequency": HERTZ},
        receivers=along_z(0.004, 0.008, 0.02, 0.028),
        time={"end": 1.35e-5},
    )
    early = spillway.run(deck).receivers()
    late = spillway.run(deck, "time.end=5e-5").receivers()
    for frequency in (HERTZ / 2, HERTZ, 2 * HERTZ):
        first, second = (
            np.abs(amplitude_at(early, frequency)[:2]),
            np.abs(amplitude_at(late, frequency)[2:]),
        )
        assert_allclose(
            np.log(first[0] / first[1]) / 0.004, wavenumber(brain, frequency).imag, rtol=0.06
        )
        expected = wavenumber(fat | {"reference_frequency": HERTZ}, frequency).imag
        assert_allclose(np.log(second[0] / second[1]) / 0.008, expected, rtol=0.05)


def test_a_deck_pays_only_for_what_it_uses(spillway):
    def arrays(wavelet=PULSE, **keys):
        deck = {
            "grid": {"shape": [128, 128, 128], "spacing": 2e-4},
            "wave": {"velocity": 1500} | keys,
            "boundary": {"all": "rigid"},
            "source": [{"position": [0.01, 0.01, 0.01], "wavelet": wavelet}],
            "time": {"steps": 1},
        }
        return round(
            spillway.plan(deck, "run.backend=cpu")["checkpoint_bytes"] / 4 / 128**3
        ), round(spillway.plan(deck, "run.backend=cpu")["host_bytes"] / 4 / 128**3)

    state, held = arrays()
    assert arrays(density=1000, absorption_db_per_cm=0) == (state, held)
    assert arrays(density="1000 + z") == (state, held + 1)
    assert arrays(SINE, **LOSSY) == (state, held + 1)
    assert arrays({"type": "tone_burst", "frequency": HERTZ, "cycles": 5}, **LOSSY) == (
        state + 1,
        held + 2,
    )
    assert arrays(**LOSSY) == (state + 2, held + 3)


def test_vanishing_contrast_and_loss_give_the_plain_traces(spillway):
    deck = lopsided_box_deck(
        [9, 8, 10], wave={"velocity": "1500 + 3 * z"}, time={"steps": 60, "dt": 1e-3}
    )
    deck = varied(
        deck,
        boundary={"z_min": "free", "x_max": "rigid"},
        receivers={"positions": scattered(deck["grid"], 6)},
    )
    plain = spillway.run(deck).receivers()["traces"]
    assert_array_equal(spillway.run(deck, "wave.density=1850").receivers()["traces"], plain)
    for key in ("wave.q=1e10", 'wave.density="1000 + 1e-9 * (x + y + z)"'):
        assert misfit(spillway.run(deck, key).receivers()["traces"], plain) < 1e-8


def test_a_smooth_density_converges(spillway):
    # Where the density goes as (z + a)^-2, the field is a plane wave over z + a.
    def error(spacing):
        medium = {"velocity": 1500, "density": "0.1 / (z + 0.005)^2"}
        deck = line_deck(
            medium,
            spacing,
            grid={"origin": [0, 0, -0.003]},
            source=[plane_source(0.012)],
            length=0.04,
            receivers=along_z(0.02),
            time={"end": 1.2e-5},
        )
        recorded = spillway.run(deck, "grid.precision=float64", "time.dt=2e-9").receivers()
        return misfit(
            recorded["traces"], ricker(HERTZ)(recorded["time"] - 0.008 / 1500) * 0.017 / 0.025
        )

    assert error(2e-4) < 0.003
    assert error(1e-4) < error(2e-4) / 3.5


def test_a_source_and_a_receiver_can_change_places(spillway):
    # The pressure over the density at the source is what is reciprocal.
    rng = np.random.default_rng(1)
    density, speed = rng.uniform(800, 2500, (2, 10, 9, 11))
    medium = {
        "velocity": saved_field(spillway.folder, "c", speed),
        "density": saved_field(spillway.folder, "rho", density),
        "q": "20 + x",
    }
    grid = {"shape": [11, 9, 10], "spacing": 10}
    deck = wave_deck(
        grid=grid,
        wave=medium,
        boundary={"all": "rigid", "z_min": "free"},
        time={"steps": 150, "dt": 1e-3},
    )
    places = np.array([[23.0, 31, 18], [81, 57, 74]])
    traces = []
    for source, receiver in (places, places[::-1]):
        one = varied(
            deck,
            source=[deck["source"][0] | {"position": source}],
            receivers={"position": receiver},
        )
        x, y, z = np.rint(source / 10).astype(int)
        traces.append(spillway.run(one).receivers()["traces"] * density[z, y, x])
    assert misfit(*traces) < 1e-10


def speck(material, *nodes):
    boxes = [
        {"min": (np.array(node) - 0.5) * 5e-4, "max": (np.array(node) + 0.5) * 5e-4}
        for node in nodes
    ]
    return {
        "material": [WATER, material],
        "shape": [{"material": material["name"], "box": box} for box in boxes],
    }


@pytest.mark.parametrize("material", [AIR, BONE], ids=["air", "bone"])
@pytest.mark.parametrize("face", ["rigid", THIN_LAYER], ids=["closed", "open"])
def test_one_voxel_is_stable_for_100_000_steps(spillway, material, face):
    # The wavelet is so short that stability alone sets the step.
    deck = {
        "grid": {"shape": [8, 7, 7], "spacing": 5e-4},
        "wave": {},
        "boundary": {"all": "rigid", "z_max": face},
        "source": [{"position": [5e-4, 1e-3, 1e-3], "wavelet": PULSE | {"frequency": 8e4}}],
        "time": {"steps": 100_000},
        "output": {"history_every": 100},
    }
    output = spillway.run(deck | speck(material, (4, 3, 3)), env={"OMP_NUM_THREADS": "1"})
    assert output.summary()["dt"] > 0.88 * stable_step(
        deck["grid"], 8, max(1500, material["velocity"])
    )
    rms = output.history()["rms"]
    assert (
        0 < rms[:100].max()
        and rms[-100:].max() < (1.5 if face == "rigid" else 1e-2) * rms[:100].max()
    )


@pytest.mark.parametrize("seed", range(6))
def test_any_mixture_is_stable_at_the_automatic_step(spillway, seed):
    rng = np.random.default_rng(seed)
    shape = [[9, 8, 10], [30, 1, 26]][seed % 2]
    is_light = rng.random(shape[::-1]) < rng.choice([0.05, 0.5, 0.95])
    medium = {
        "order": [8, 8, 8, 8, 4, 2][seed],
        "velocity": 1500,
        "density": saved_field(spillway.folder, "rho", np.where(is_light, 1.2, 1850)),
        "initial": saved_field(spillway.folder, "p", rng.normal(size=shape[::-1])),
    }
    deck = {
        "grid": {"spacing": 1e-3},
        "wave": medium,
        "boundary": {"all": THIN_LAYER, "y_min": "rigid", "y_max": "rigid", "z_min": "free"},
        "time": {"steps": 6000},
    }
    dt = 0.9 * stable_step({"shape": shape, "spacing": 1e-3}, medium["order"], 1500)
    rms = spillway.run(deck, f"time.dt={dt}", "output.history_every=50").history()["rms"]
    assert rms[-20:].max() < 1.5 * rms[:20].max()  # Pockets of air keep their waves.


@pytest.mark.parametrize("shape", [[1, 1, 30], [24, 1, 20]])
def test_thin_layers_in_air_do_not_feed_on_a_wake(spillway, shape):
    medium = {"order": 2, "velocity": "z < 0.01 ? 1500 : 343", "initial": "exp(-(z / 0.003)^2)"}
    deck = {
        "grid": {"shape": shape, "spacing": 1e-3},
        "wave": medium,
        "boundary": {"all": THIN_LAYER, "z_min": "rigid"},
        "time": {"steps": 30_000, "dt": 4e-7},
    }
    rms = spillway.run(deck, env={"OMP_NUM_THREADS": "1"}).history()["rms"]
    assert rms.max() == rms[0]


@pytest.mark.parametrize("form", ["shape", "formula", "file"])
def test_a_layer_thinner_than_a_cell_keeps_its_echo(spillway, form):
    faces, media = [0.01001, 0.01004], (WATER, BONE | LOSSY, WATER)
    sections = {"receivers": along_z(0.004, 0.02), "spacing": 1e-4}
    z = (np.arange(6001) * 5e-6).reshape(-1, 1, 1) + 2.5e-6

    def field(name, ground, layer):
        if form == "formula":
            return f"z > {faces[0]} && z < {faces[1]} ? {layer} : {ground}"
        values = np.where((z > faces[0]) & (z < faces[1]), layer, ground).astype(float)
        return saved_field(spillway.folder, name, values) | {
            "spacing": 5e-6,
            "origin": [0, 0, 2.5e-6],
        }

    if form == "shape":
        deck = layered_deck(media, faces, **sections)
    else:
        medium = {
            key: field(key, WATER.get(key, 0), media[1][key])
            for key in ("velocity", "density", "absorption_db_per_cm")
        }
        deck = line_deck(medium | {"reference_frequency": HERTZ}, **sections)
    recorded = spillway.run(deck).receivers()
    late = recorded["time"] > 9e-6
    expected = through(media, faces, recorded["time"], 0.004, 0.02)[0, late]
    assert_allclose(
        np.linalg.norm(recorded["traces"][0, late]), np.linalg.norm(expected), rtol=0.03
    )


@pytest.mark.parametrize("form", ["shapes", "formulas"])
def test_thin_layers_of_bone_that_lie_on_nodes_stay_sharp(spillway, form):
    benchmark = layers_benchmark()
    media = {one["name"]: one for one in benchmark["material"]}
    media = [WATER] + [
        media[shape["material"]] | {"reference_frequency": HERTZ} for shape in benchmark["shape"]
    ]
    faces = [shape["box"]["min"][2] for shape in benchmark["shape"]]
    deck = varied(
        benchmark,
        grid={"shape": [1, 1, 81], "origin": [0, 0, 0]},
        source=[plane_source(0.002, SINE)],
    )
    if form == "formulas":
        del deck["material"], deck["shape"]
        for key in ("velocity", "density", "absorption_db_per_cm"):
            tests = [
                f"z < {face} ? {one.get(key, 0)} : "
                for face, one in zip(faces, media, strict=False)
            ]
            deck["wave"][key] = "".join(tests) + str(media[-1][key])
    output = spillway.run(deck)
    passed = output.datasets("statistics.h5")["pressure_amplitude"][76, 0, 0]
    assert_allclose(passed, abs(stack(media, np.diff(faces), HERTZ)[1]), rtol=0.05)
    assert output.summary()["warnings"] == []
    if form == "formulas":
        assert_mentions(
            spillway.warnings(deck, "grid.origin=[0,0,1e-4]"), "grid.spacing", "blurs sharp faces"
        )


def test_a_box_that_ends_on_the_last_node_has_it(spillway):
    deck = layered_deck((WATER, BONE), [FACE], receivers=along_z(0.004, 0.012), length=0.014)
    expected = spillway.run(deck).receivers()["traces"]
    deck["shape"][0]["box"] = {"min": [0, 0, FACE], "max": [0, 0, 0.014]}
    assert_array_equal(spillway.run(deck).receivers()["traces"], expected)


def test_a_scan_in_hounsfield_units(spillway):
    units = np.zeros((601, 1, 1), np.int16)
    units[201:331] = 1000
    scan = saved_field(spillway.folder, "ct", units)
    fields = {
        "velocity": scan | {"formula": "1500 + 1.3 * value"},
        "density": scan | {"formula": "1000 + 0.85 * value"},
        "absorption_db_per_cm": scan | {"formula": "value / 250"},
        "reference_frequency": HERTZ,
    }
    receivers = along_z(0.004, 0.02)
    expected = spillway.run(
        layered_deck((WATER, BONE | LOSSY, WATER), [FACE, FACE + 0.0065], receivers=receivers)
    ).receivers()
    by_labels = line_deck(
        {},
        image=scan | {"threshold": 300},
        material=[WATER | {"value": 0}, BONE | LOSSY | {"value": 1}],
        receivers=receivers,
    )
    for deck, tolerance in ((line_deck(fields, receivers=receivers), 0.01), (by_labels, 0)):
        recorded = spillway.run(varied(deck, grid={"shape": None})).receivers()
        traces = [
            np.interp(expected["time"], recorded["time"], trace) for trace in recorded["traces"]
        ]
        assert misfit(np.array(traces), expected["traces"]) <= tolerance


BAD_MEDIA = [
    ({"density": 0}, ["wave.density", "1e-12"]),
    ({"density": "z > 0.01 ? -5 : 1000"}, ["wave.density", "-5", "z = 201"]),
    ({"density": "z > 0.01 ? 1e-4 : 1000"}, ["wave.density", "differ at most"]),
    (LOSSY | {"absorption_db_per_cm": -1}, ["wave.absorption_db_per_cm", "0 or more"]),
    (LOSSY | {"absorption_db_per_cm": 400}, ["wave.absorption_db_per_cm", "dB/m"]),
    (LOSSY | {"reference_frequency": 0.5}, ["wave.absorption_db_per_cm", "in Hz"]),
    (LOSSY | {"absorption_power": 2}, ["wave.absorption_power", "1 to 1.5"]),
    (LOSSY | {"q": 50}, ["wave.absorption_db_per_cm", "q is given too"]),
    ({"absorption_db_per_cm": 4}, ["wave.reference_frequency", "missing"]),
    ({"q": 0}, ["wave.q", "2 or more"]),
    ({"absorption": 4}, ["wave.absorption"]),
]


@pytest.mark.parametrize(("keys", "fragments"), BAD_MEDIA)
def test_bad_media_are_refused_by_name(spillway, keys, fragments):
    assert_mentions(spillway.refusal(line_deck(wave=keys)), "deck.toml", *fragments)


def test_bad_materials_are_refused_by_name(spillway):
    for bone, fragments in (
        (BONE | {"density": None}, ["material[1].density", "missing"]),
        (BONE | {"velocity": None}, ["material[1].velocity"]),
        (BONE | LOSSY | {"absorption_db_per_cm": 46}, ["material[1].absorption_db_per_cm", "Np/m"]),
    ):
        assert_mentions(spillway.refusal(layered_deck((WATER, bone), [FACE])), *fragments)


def test_doubtful_media_are_named(spillway):
    assert spillway.warnings(layered_deck((WATER, BONE | LOSSY), [FACE])) == ""
    assert spillway.warnings(line_deck(AIR, spacing=2e-5)) == ""
    assert_mentions(
        spillway.warnings(line_deck(wave={"density": "1 + 20 * z"})), "wave.density", "g/cm^3"
    )
    assert_mentions(
        spillway.warnings(layered_deck((WATER, BONE | {"density": 1.85}), [FACE])),
        "material[1].density",
        "g/cm^3",
    )
    assert_mentions(
        spillway.warnings(line_deck(wave={"density": 1e6})), "wave.density", "any solid"
    )
    assert_mentions(
        spillway.warnings(line_deck(keys_of(WATER) | LOSSY | {"absorption_db_per_cm": 30})),
        "any tissue",
    )
    assert_mentions(
        spillway.warnings(layered_deck((WATER, AIR), [FACE], spacing=2e-4)),
        "grid.spacing",
        "343 m/s",
    )
    assert_mentions(
        spillway.warnings(line_deck(wave={"density": "z > 0.01 ? 1.85 : 1000"})), "g/cm^3"
    )
    slab = layered_deck((WATER, BONE), [FACE], spacing=2.5e-4)
    slab["shape"][0]["box"] = {"min": [-1, -1, 0.01], "max": [1, 1, 0.01201]}
    assert_mentions(spillway.warnings(slab), "shape[0]", "thickness wrong by 12%")
