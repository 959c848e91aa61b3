"""Models and wavelets that are finer than the grid or the step, and channels that are dead."""

import numpy as np
import pytest
import segyio
from decks import saved_field, varied
from harness import assert_mentions
from wave_decks import RICKER, SOURCE, wave_deck
from wave_reference import exact_traces, misfit, ricker

LOG = {
    "grid": {"shape": [1, 1, 51], "spacing": 20},
    "source": [{"position": [0, 0, 200], "wavelet": RICKER | {"frequency": 4}}],
    "receivers": {"position": [0, 0, 100], "interval": 4e-3},
    "time": {"end": 1.4},
}


def echo(spillway, deck):
    recorded = spillway.run(deck).receivers()
    return np.abs(recorded["traces"][0, recorded["time"] > 0.75]).max()


@pytest.mark.parametrize("top", [695, 702, 707])
@pytest.mark.parametrize("form", ["file", "formula"])
def test_thin_bed_keeps_its_echo(spillway, form, top):
    log = np.full((1001, 1), 2000.0)
    log[top : top + 12] = 4500
    file = saved_field(spillway.folder, "log", log) | {"spacing": 1}
    formula = f"z > {top - 0.5} && z < {top + 11.5} ? 4500 : 2000"
    fine = varied(LOG, grid={"shape": [1, 1, 1001], "spacing": 1}, wave={"velocity": file})
    coarse = varied(LOG, wave={"velocity": file if form == "file" else formula})
    assert echo(spillway, coarse) == pytest.approx(echo(spillway, fine), rel=0.06)


def test_wavelet_is_filtered_before_it_is_sampled_more_coarsely(spillway):
    time = np.arange(20_000) * 1e-5
    hum = np.sin(2 * np.pi * 2015 * time) * np.sin(np.pi * time / 0.2) ** 2  # It would alias to 15.
    file = saved_field(spillway.folder, "w", ricker(15)(time) + 0.3 * hum) | {"interval": 1e-5}
    deck = wave_deck(source=[SOURCE | {"wavelet": file}], receivers={"position": [50, 0, 50]})
    recorded = spillway.run(deck).receivers()
    assert misfit(recorded["traces"], exact_traces(deck, recorded, ricker(15))) < 0.01


def automatic_step(spillway, *sources):
    grid = {"spacing": 20, "shape": [21, 1, 16]}
    return spillway.plan(wave_deck(grid=grid, source=list(sources), time={"end": 0.35}))["dt"]


def test_noise_in_a_long_record_does_not_set_the_step(spillway):
    clean = ricker(15)(np.arange(20_000) * 5e-5)
    noisy = clean + 0.2 * np.random.default_rng(1).standard_normal(clean.size)
    file = saved_field(spillway.folder, "w", noisy) | {"interval": 5e-5}
    step = automatic_step(spillway, SOURCE | {"wavelet": file})
    assert step == pytest.approx(automatic_step(spillway, SOURCE), rel=0.3)


def test_faint_hum_is_a_dead_channel_and_a_weak_tone_is_not(spillway):
    hum = 1e-4 * np.sin(2 * np.pi * 50 * np.arange(500) * 2e-3)
    channel = SOURCE | {"wavelet": saved_field(spillway.folder, "hum", hum) | {"interval": 2e-3}}
    alone = automatic_step(spillway, SOURCE)
    assert automatic_step(spillway, SOURCE, channel) == alone
    assert automatic_step(spillway, SOURCE, channel | {"amplitude": 100}) < alone / 2


@pytest.mark.parametrize("noise", [0, 1e-12, 1e-3])
def test_dead_channel_sets_neither_the_step_nor_the_shots_place(spillway, noise):
    samples = noise * np.random.default_rng(1).standard_normal(500)
    dead = saved_field(spillway.folder, "dead", samples) | {"interval": 5e-4}
    others = [
        {"position": [380, 0, 20], "wavelet": dead},
        {"position": [10, 0, 20], "wavelet": RICKER | {"frequency": 200}, "amplitude": 0},
    ]
    alone = wave_deck(receivers={"position": [50, 0, 150], "segy": True}, time={"end": 0.3})
    output = spillway.run(varied(alone, source=[SOURCE, *others]))
    assert output.summary()["dt"] == spillway.plan(alone)["dt"]
    with segyio.open(output.path / "gather.sgy", ignore_geometry=True) as file:
        header = file.header[0]
        scale = -header[segyio.TraceField.SourceGroupScalar]
        assert header[segyio.TraceField.SourceX] / scale == 203


def test_only_wavelet_may_not_be_all_zero(spillway):
    zero = saved_field(spillway.folder, "zero", np.zeros(50)) | {"interval": 1e-3}
    message = spillway.refusal(wave_deck(source=[SOURCE | {"wavelet": zero}]))
    assert_mentions(message, "source[0].wavelet.file", "all 0")


ROW = {"start": [0, 0, 0], "end": [90, 0, 0], "count": 4}


@pytest.mark.parametrize(
    "overrides, xs",
    [
        (["receivers.position=[5,0,0]"], [5]),
        (["receivers.positions=[[5,0,0]]", "receivers.position=[7,0,0]"], [7, 5]),
        (["receivers.line.count=2"], [300, 0, 90]),
        (["receivers.positions.file=r.csv"], [11]),
    ],
)
def test_overriding_a_place_replaces_the_others(spillway, overrides, xs):
    (spillway.folder / "r.csv").write_text("11,0,0\n")
    deck = wave_deck(receivers={"position": [300, 0, 0], "line": ROW}, time={"steps": 1})
    assert spillway.run(deck, *overrides).receivers()["positions"][:, 0].tolist() == xs


def test_overriding_one_sources_place_leaves_the_other_source(spillway):
    first, second = {"line": ROW, "wavelet": RICKER}, {"line": ROW, "wavelet": RICKER, "delay": 0.1}
    moved = spillway.run(wave_deck(source=[first, second]), "source[0].position=[203,0,146.5]")
    assert np.array_equal(
        moved.field(), spillway.run(wave_deck(source=[SOURCE, second]), into="b").field()
    )
