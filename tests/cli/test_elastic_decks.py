"""What is refused or explained before a run of elastic waves, and what it writes."""

import numpy as np
import pytest
import segyio
from decks import varied
from elastic_reference import (
    AIR,
    EXPLOSION,
    RICKER,
    ROCK,
    WATER,
    elastic_deck,
    misfit,
    painted,
    velocities,
)
from harness import SHIPPED_DECKS, assert_mentions
from numpy.testing import assert_allclose

VOID = {"density": 0}


def source(position=(200, 0, 200), **keys):
    return [{"position": position, "wavelet": RICKER} | keys]


@pytest.mark.parametrize(
    ("sections", "fragments"),
    [
        ({"elastic": {"vs": 2700}}, ["elastic.vs", "bulk modulus negative", "0.866"]),
        ({"elastic": {"vs": "x > 590 ? 2700 : 1700"}}, ["bulk modulus", "[600, 0, 0]"]),
        ({"elastic": {"vp": 1700, "vs": 3000}}, ["elastic.vs", "swapped"]),
        ({"elastic": {"vp": 3}}, ["km/s", "multiply vp"]),
        ({"elastic": {"vs": None}}, ["elastic.vs"]),
        ({"elastic": {"density": "z - 5"}}, ["elastic.density", "-5"]),
        ({"elastic": VOID}, ["every node is void"]),
        ({"elastic": {"qp": 50}}, ["elastic.qs", "give both"]),
        ({"elastic": {"qp": 50, "qs": 0}}, ["elastic.qs", "4 or more"]),
        ({"elastic": {"order": 2}}, ["elastic.order", "4 or 8"]),
        (painted({"a": ROCK, "b": ROCK | {"vs": 5000}}, "z > 99"), ["material[1].vs", "swapped"]),
        (painted({"a": ROCK, "b": VOID}, "z > 99"), ["source[0]", "lies in a void"]),
        ({"source": source()}, ["source[0].force", "moment_rate"]),
        ({"source": source(moment_rate=1e9)}, ["moment_rate", "xy = 1e18"]),
        ({"source": source(moment_rate={"zx": 1})}, ["zx"]),
        ({"boundary": {"all": "free"}, "grid": {"shape": [61, 5, 41]}}, ["8 nodes along y"]),
        ({"time": {"dt": 0.0021}}, ["time.dt", "unstable"]),
        ({"statistic": [{"field": "velocity", "type": "rms"}]}, ["peak", "components"]),
    ],
)
def test_refusals(spillway, sections, fragments):
    assert_mentions(spillway.refusal(elastic_deck(**sections)), *fragments)


@pytest.mark.parametrize(
    ("sections", "fragments"),
    [
        ({"elastic": {"vp": 3, "vs": 1.7, "density": 2.4}}, ["km/s", "g/cm^3"]),
        ({"elastic": {"vs": 1.7}}, ["elastic.vs", "km/s"]),
        ({"elastic": {"density": 2.4}}, ["elastic.density", "g/cm^3"]),
        ({"elastic": {"vs": "z < 50 ? 600 : 1700"}}, ["grid.spacing", "600 m/s", "shear"]),
        # Shear waves have enough points here, but the slower Rayleigh wave has not.
        (
            {"elastic": {"vs": 1280}, "boundary": {"z_min": "free"}},
            ["grid.spacing", "1203 m/s", "surface wave"],
        ),
        (painted({"rock": ROCK, "air": AIR}, "z < 45"), ["grid.spacing", "surface wave"]),
        ({"elastic": {"qp": 200, "qs": 20}}, ["elastic.qp", "release energy"]),
        ({"elastic": WATER, "source": source(moment_rate={"xz": 1})}, ["bears no shear"]),
        (
            {"boundary": {"z_min": "rigid"}, "source": source([9, 0, 0], force=[0, 0, 1])},
            ["rigid face"],
        ),
        ({"receivers": {"position": [210, 0, 200]}}, ["within 5 cells"]),
        (
            painted({"a": ROCK, "b": VOID}, "x > 500") | {"receivers": {"position": [550, 0, 9]}},
            ["record only 0"],
        ),
    ],
)
def test_warnings(spillway, sections, fragments):
    assert_mentions(spillway.warnings(elastic_deck(**sections)), *fragments)


def test_a_coarser_file_has_no_slow_shear_between_water_and_rock(spillway):
    for key in ROCK:
        np.save(spillway.folder / f"{key}.npy", np.repeat([[WATER[key]], [ROCK[key]]], 7, axis=0))
    files = {key: {"file": f"{key}.npy", "spacing": 31} for key in ROCK}
    plan = spillway.plan(elastic_deck(elastic=files))
    assert plan["points_per_wavelength"] == pytest.approx(6, rel=0.01)


def test_each_field_has_a_segy_file(spillway):
    line = {"start": [300, 0, 0], "end": [500, 0, 0], "count": 3}
    deck = elastic_deck(boundary={"z_min": "free"}, receivers={"line": line, "segy": True})
    output = spillway.run(deck)
    for name, code in {"vx": 14, "vy": 13, "vz": 12, "pressure": 11}.items():
        with segyio.open(output.path / f"gather_{name}.sgy", ignore_geometry=True) as file:
            assert_allclose(file.trace.raw[:], output.receivers()[name])
            assert file.header[0][segyio.TraceField.TraceIdentificationCode] == code
    alone = spillway.run(deck, 'receivers.fields=["vz"]')
    assert [name for name in alone.names() if name.endswith(".sgy")] == ["gather.sgy"]


def test_peak_ground_velocity_is_that_of_the_traces(spillway):
    line = {"start": [0, 0, 0], "end": [600, 0, 0], "count": 61}
    surface = {"type": "peak", "slice": {"z": 0}}
    deck = elastic_deck(
        boundary={"z_min": "free"},
        source=source([203, 0, 120], force=[1, 1, 1]),
        receivers={"line": line, "remove_dispersion": False},
        statistic=[surface | {"field": name} for name in ("velocity", "horizontal_velocity", "vz")],
    )
    output = spillway.run(deck)
    peaks, traces = output.datasets("statistics.h5"), velocities(output.receivers())
    for name, parts in {"velocity": [0, 1, 2], "horizontal_velocity": [0, 1], "vz": [2]}.items():
        expected = np.linalg.norm(traces[:, parts], axis=1).max(axis=1)
        assert_allclose(peaks[f"{name}_peak"].ravel(), expected, rtol=0.005)


def test_a_coarser_file_has_no_liquid_between_air_and_rock(spillway):
    for key in ROCK:
        np.save(spillway.folder / f"{key}.npy", np.repeat([[AIR[key]], [ROCK[key]]], 7, axis=0))
    plan = spillway.plan(
        elastic_deck(
            elastic={key: {"file": f"{key}.npy", "spacing": 31} for key in ROCK},
            source=source([200, 0, 300], force=[0, 0, 1]),
        )
    )
    assert plan["points_per_wavelength"] == pytest.approx(6.3, rel=0.01)


def test_a_finer_file_is_checked_on_its_samples_and_not_their_means(spillway):
    wet = np.arange(401)[:, None] < 202
    values = {key: (WATER[key], ROCK[key]) for key in ROCK} | {"qp": (1e4, 30), "qs": (0, 15)}
    for key, pair in values.items():
        np.save(spillway.folder / f"{key}.npy", np.where(wet, *pair))
    files = {key: {"file": f"{key}.npy", "spacing": 1} for key in values}
    assert spillway.warnings(elastic_deck(elastic=files)) == ""


def test_a_crack_elsewhere_leaves_receivers_on_the_hills(spillway):
    ground = "z < 60 + 20 * sin(x / 80) || (abs(x - 581) < 0.5 && z > 350)"
    x = np.linspace(100, 500, 23)
    positions = np.stack([x, 0 * x, 60 + 20 * np.sin(x / 80)], axis=1)
    deck = elastic_deck(
        elastic={"density": f"{ground} ? 0 : 2400"}, receivers={"positions": positions}
    )
    peaks = abs(spillway.run(deck).receivers()["vz"]).max(axis=1)
    assert peaks.min() > 0.3 * peaks.max()


@pytest.mark.parametrize("depth", [100, 103.5])
def test_a_sea_bed_receiver_moves_with_the_ground(spillway, depth):
    """The water slides over it."""
    deck = elastic_deck(
        source=source([103, 0, 40], moment_rate=EXPLOSION),
        receivers={"positions": [[400, 0, depth + below] for below in (0, 7, -12)]},
        grid={"shape": [121, 1, 61], "spacing": 5},
        **painted({"rock": ROCK, "water": WATER}, f"z < {depth}"),
    )
    bed, rock, water = spillway.run(deck).receivers()["vx"]
    assert misfit(bed, rock) < 0.5 < misfit(water, rock)


def test_turning_the_model_turns_the_traces(spillway):
    """The last has its planes stacked along y."""

    def traces(order):
        def turned(values):
            return [values[axis] for axis in order]

        depth = "xyz"[order.index(2)]
        deck = elastic_deck(
            grid={"shape": turned([9, 30, 11]), "precision": "float64"},
            boundary={"all": "free", f"{depth}_max": "rigid"},
            source=source(turned([33, 61, 52]), force=turned([1, 2, 3])),
            receivers={"position": turned([80, 200, 0])},
            time={"end": 0.25, "dt": 1e-3},
            **painted({"rock": ROCK | {"qp": 30, "qs": 20}, "water": WATER}, f"{depth} < 15"),
        )
        return velocities(spillway.run(deck).receivers())[0, np.argsort(order)]

    expected = traces([0, 2, 1])
    for order in ([1, 0, 2], [2, 1, 0], [0, 1, 2]):
        assert misfit(traces(order), expected) < 1e-9


def test_the_crack_of_the_shipped_block_casts_a_shadow(spillway):
    section = ["grid.shape=[201,1,101]", "grid.origin=[0,0.01,0]", "time.end=6e-6"]
    section += ["source[0].position=[0.012,0.01,0.019]", "source[0].force=[1,0,0]"]
    section += ["receivers={position=[0.022,0.01,0.018]}", "output={final=false}"]
    deck = SHIPPED_DECKS / "elastic_crack.toml"
    cracked = spillway.run(deck, *section).receivers()
    mended = "material[1]={name='crack', vp=5900, vs=3230, density=7850}"
    whole = spillway.run(deck, *section, mended).receivers()
    # The way round its tip is 3.5 mm longer.
    early = cracked["time"] < 2.2e-6
    assert abs(cracked["vx"][0, early]).max() < 1e-3 * abs(whole["vx"][0, early]).max()


def test_memory_without_loss(spillway):
    def needed(planes):
        sections = painted({"rock": ROCK, "water": WATER}, "z < 100")
        deck = elastic_deck(
            grid={"shape": [256, 256, planes]}, boundary={"all": "free"}, **sections
        )
        return spillway.plan(varied(deck, run={"backend": "cpu"}))["host_bytes"]

    assert (needed(512) - needed(256)) / 256**3 <= 52
