"""Models in which other codes grow or ring."""

import re

import numpy as np
import pytest
from elastic_reference import AIR, EXPLOSION, RICKER, ROCK, WATER, elastic_deck, misfit, painted

ONE_THREAD = {"env": {"OMP_NUM_THREADS": "1"}}
SOIL = {"vp": 1800, "vs": 600, "density": 1700}
SLOW_SHOT = {"position": [53, 0, 72], "force": [1, 1, 1], "wavelet": RICKER | {"frequency": 6}}


def loudness(spillway, deck, parts):
    """The greatest rms velocity in each part of a run, over that of the first."""
    history = spillway.run(deck, "output.history_every=25", **ONE_THREAD).history()
    rms = np.sqrt(sum(history[f"v{axis}_rms"] ** 2 for axis in "xyz"))
    peaks = np.array([part.max() for part in np.array_split(rms, parts)])
    return peaks / peaks[0]


def section(steps, **sections):
    time = {"end": None, "steps": steps}
    return elastic_deck(grid={"shape": [13, 1, 16]}, source=[SLOW_SHOT], time=time, **sections)


def test_lossy_beds_stay_quiet_for_100_000_steps(spillway):
    beds = {"rock": ROCK | {"qp": 400, "qs": 200}, "soil": SOIL | {"qp": 100, "qs": 50}}
    deck = section(100_000, boundary={"z_min": "free"}, **painted(beds, "z < 45"))
    peaks = loudness(spillway, deck, 10)
    assert peaks[2:].max() < 1e-5


@pytest.mark.parametrize(
    "sections",
    [
        {"boundary": {"z_min": "free"}},
        {"boundary": {"z_min": "free", "z_max": "free"}},
        {"boundary": {"z_min": "free"}} | painted({"rock": ROCK, "soil": SOIL}, "z < 45"),
        painted({"water": WATER, "plate": ROCK}, "z > 35 && z < 115"),
    ],
    ids=["half-space", "plate", "soil", "immersed plate"],
)
def test_layers_do_not_grow_without_loss(spillway, sections):
    peaks = loudness(spillway, section(16_000, **sections), 4)
    assert peaks[-1] < max(peaks[1], 1e-6)


def test_a_thin_plate_does_not_grow_under_a_slow_source(spillway):
    shot = SLOW_SHOT | {"wavelet": {"type": "gaussian", "sigma": 0.1}}
    deck = section(16_000, boundary={"z_min": "free", "z_max": "free"}) | {"source": [shot]}
    peaks = loudness(spillway, deck, 4)
    assert peaks[-1] < peaks[1]


@pytest.mark.parametrize(
    ("name", "matter", "place"),
    [("water", WATER, "z < 153"), ("air", AIR, "(x - 330)^2 + (z - 220)^2 < 55^2")],
)
@pytest.mark.parametrize("order", [4, 8])
def test_water_and_a_cavity_do_not_ring(spillway, name, matter, place, order):
    sections = painted({"rock": ROCK, name: matter}, place)
    sections["elastic"] = sections["elastic"] | {"order": order}
    shot = {"position": [200, 0, 140], "moment_rate": EXPLOSION, "wavelet": RICKER}
    deck = elastic_deck(source=[shot], time={"end": 6}, **sections)
    assert loudness(spillway, deck, 3)[-1] < 1e-4


def test_low_q_is_stable_at_the_automatic_step(spillway):
    # The wavelet is slow enough that stability sets the step.
    shot = SLOW_SHOT | {"wavelet": RICKER | {"frequency": 2}}
    deck = section(6000, elastic={"qp": 10, "qs": 10}, boundary={"z_min": "free"})
    assert loudness(spillway, deck | {"source": [shot]}, 3)[-1] < 1e-4


@pytest.mark.parametrize("seed", range(8))
def test_any_closed_body_is_stable_at_the_longest_step(spillway, seed):
    """Nodes are drawn from solids, water and voids, with the fastest speed in each."""
    random = np.random.default_rng(seed)
    shape = [[12, 1, 13], [9, 8, 10]][seed % 2]
    kinds = random.choice(4, shape[::-1], p=random.dirichlet([4, 2, 1, 1]))
    kinds[3:6, :, 3:6] = 0
    values = {
        "vp": [3000, 3000, 3000, 0],
        "vs": [2500, random.uniform(300, 2500), 0, 0],
        "density": [3000, random.choice([60, 300, 2000]), 1000, 0],
    }
    for key, by_kind in values.items():
        np.save(spillway.folder / f"{key}.npy", np.take(by_kind, kinds))
    faces = [f"{axis}_{end}" for axis in ("xz", "xyz")[seed % 2] for end in ("min", "max")]
    deck = elastic_deck(
        grid={"shape": shape},
        elastic={key: {"file": f"{key}.npy"} for key in values} | {"order": [4, 8][seed // 4]},
        boundary={face: random.choice(["free", "rigid"]) for face in faces},
        source=[
            {
                "position": [40, 40 * (seed % 2), 40],
                "moment_rate": {"xz": 1, "xx": 1},
                "wavelet": RICKER,
            }
        ],
        time={"end": None, "steps": 1200},
    )
    longest = re.search(r"limit is ([-\d.e]+)", spillway.refusal(deck, "time.dt=1"))
    deck["time"]["dt"] = 0.9999 * float(longest[1])
    assert loudness(spillway, deck, 3)[-1] < 10


def test_layers_are_thickened_for_waves_that_graze_beds(spillway):
    """Their sponge is not matched, so the usual ones would return several percent."""

    def traces(margin):
        deck = elastic_deck(
            grid={"shape": [41 + 2 * margin, 1, 91], "origin": [-10 * margin, 0, 0]},
            elastic={"vs": "z < 800 ? 1700 : 1000"},
            receivers={"position": [200, 0, 700]},
            time={"end": 0.8, "dt": 0.0015},
        )
        return spillway.run(deck).receivers()["vz"]

    assert misfit(traces(0), traces(100)) < 0.025
