"""Wide and shallow grids, whose planes are stacked along y."""

import re
import shutil

import h5py
import numpy as np
import pytest
from decks import saved_field
from field_formats import FORMATS, as_tiff_stack
from harness import CHECKOUT, SHIPPED_DECKS, Output, assert_mentions, assert_same_results
from resumable_decks import SHALLOW_DECKS

NO_GPU = {"env": {"CUDA_VISIBLE_DEVICES": ""}}
SAMPLES = CHECKOUT / "tests/checkpoints"


def turned(triple):
    return [triple[0], triple[2], triple[1]]


def as_typed_and_on_its_side(spillway, values, deck_for):
    """`deck_for(field, order, y, z)` is given the deck's order of axes, and its names for two."""
    field = saved_field(spillway.folder, "field", values)
    typed = spillway.run(deck_for(field, list, "y", "z"), into="typed")
    field = saved_field(spillway.folder, "field", np.ascontiguousarray(values.swapaxes(0, 1)))
    on_side = spillway.run(deck_for(field, turned, "z", "y"), into="on_side")
    assert [run.summary()["streamed_axis"] for run in (typed, on_side)] == ["y", "z"]
    return typed, on_side


def assert_same_but_turned(typed, on_side, name):
    expected = on_side.datasets(name)
    for key, values in typed.datasets(name).items():
        assert np.ptp(values) > 0 and np.array_equal(values, expected[key].swapaxes(0, 1))


def test_heat_gives_the_bits_of_the_model_on_its_side(spillway):
    def deck_for(field, order, y, z):
        return {
            "grid": {"shape": order([9, 31, 6]), "spacing": order([1, 2, 3])},
            "heat": {"conductivity": 2, "heat_capacity": 1, "initial": field},
            "boundary": {
                f"{y}_min": {"type": "fixed", "value": 3},
                f"{z}_max": {"type": "flux", "value": 0.5},
            },
            "time": {"steps": 20},
            "statistic": [{"type": "maximum", "crop": {y: [4, 20], z: [1, 5]}}],
            "output": {"every": 10, "stride": order([2, 3, 4])},
        }

    values = np.random.default_rng(0).random((6, 31, 9))
    runs = as_typed_and_on_its_side(spillway, values, deck_for)
    for name in ("final.h5", "fields_000010.h5", "statistics.h5"):
        assert_same_but_turned(*runs, name)


def test_waves_give_the_bits_of_the_model_on_its_side(spillway):
    def deck_for(field, order, y, z):
        wavelet = {"type": "ricker", "frequency": 20}
        return {
            "grid": {"shape": order([11, 60, 9]), "spacing": order([10, 11, 12])},
            "wave": {"velocity": field},
            "boundary": {
                "all": {"type": "absorbing", "thickness": 8},
                f"{z}_min": "free",
                f"{y}_max": "rigid",
            },
            "source": [{"position": order([43, 601, 27]), "wavelet": wavelet}],
            "receivers": {"positions": [order([20, 500, 41]), order([77, 640, 80])]},
            "time": {"steps": 90, "dt": 0.001},
        }

    values = 2000 + 500 * np.random.default_rng(1).random((9, 60, 11))
    typed, on_side = as_typed_and_on_its_side(spillway, values, deck_for)
    assert_same_but_turned(typed, on_side, "final.h5")
    assert np.array_equal(typed.receivers()["traces"], on_side.receivers()["traces"])


def test_conduction_gives_the_answers_of_the_model_on_its_side(spillway):
    def deck_for(field, order, _y, _z):
        return {
            "grid": {"spacing": order([1, 2, 3])},
            "image": field,
            "material": [{"value": 0, "conductivity": 0}, {"value": 1, "conductivity": 5}],
            "conduction": {"axis": "all"},
        }

    labels = (np.random.default_rng(2).random((7, 22, 9)) < 0.6).astype(np.uint8)
    typed, on_side = as_typed_and_on_its_side(spillway, labels, deck_for)
    exchanged = str.maketrans("yz", "zy")
    for axis in "xyz":
        expected = on_side.datasets(f"final_{axis.translate(exchanged)}.h5")
        found = typed.datasets(f"final_{axis}.h5")
        assert len(found) == 4
        for key, values in found.items():
            twin = expected[key[:-1] + key[-1].translate(exchanged)].swapaxes(0, 1)
            assert np.array_equal(values, twin, equal_nan=True)


def unchanged(field):
    return {
        "grid": {"spacing": 1, "precision": "float32"},
        "heat": {"conductivity": 1, "heat_capacity": 1, "initial": field},
        "time": {"steps": 0},
    }


@pytest.mark.parametrize("save", FORMATS)
def test_every_format_is_loaded_and_written_in_its_own_order(spillway, save):
    values = np.random.default_rng(3).integers(0, 999, (12, 40, 7)).astype(np.float32)
    deck = unchanged(save(spillway.folder, values))
    for program, settings in [
        (spillway, []),
        (spillway, ["run.scratch=files", "run.slab=2"]),
        (spillway.on_ranks(3), []),
    ]:
        output = program.run(deck, *settings)
        assert output.summary()["streamed_axis"] == "y"
        assert np.array_equal(output.field(), values)


@pytest.mark.parametrize("shape", [(40, 700, 650), (2, 2300, 2000)])
def test_a_grid_of_several_buffers_comes_through_every_home(spillway, shape):
    values = np.random.default_rng(4).integers(0, 4, shape, np.uint8)
    deck = unchanged(as_tiff_stack(spillway.folder, values))
    homes = [[], ["run.scratch=files", "run.slab=3"]]
    homes += [
        [f"run.backend={backend}", "run.memory=device"]
        for backend in ("kokkos", "cuda")
        if spillway.has_backend(backend)
    ]
    for settings in homes:
        assert np.array_equal(spillway.run(deck, *settings).field(), values), settings


@pytest.mark.parametrize("name", SHALLOW_DECKS)
def test_ranks_and_files_give_the_same_bits(spillway, name):
    deck = SHALLOW_DECKS[name]
    expected = spillway.run(deck, into="alone")
    assert expected.summary()["streamed_axis"] == "y"
    assert_same_results(spillway.on_ranks(3).run(deck), expected)
    assert_same_results(spillway.on_ranks(2).run(deck, "run.scratch=files"), expected)


def test_the_axis_follows_the_stored_shape_and_never_the_run(spillway):
    def axis(deck, shape, *overrides):
        return spillway.plan(deck, f"grid.shape={shape}", *overrides)["streamed_axis"]

    heat = SHALLOW_DECKS["heat"] | {"receivers": {"position": [1.1, -1, 3.1]}}
    assert [axis(heat, shape) for shape in ([9, 24, 12], [9, 23, 12], [1, 99, 5])] == list("yzz")
    assert axis(heat, [9, 24, 12], "run.memory=staged", "run.slab=3") == "y"
    layers = "boundary.z_max={type='absorbing', thickness=40}"
    assert axis(SHALLOW_DECKS["wave"], [13, 70, 10], layers) == "z"


@pytest.mark.parametrize(
    "sample, axis",
    [("format_1/shallow_heat", "z"), ("format_1/shallow_wave", "z")]
    + [(f"format_2/{name}", "y") for name in SHALLOW_DECKS if "time" in SHALLOW_DECKS[name]],
)
def test_a_checkpoint_keeps_its_axis_through_later_ones(spillway, sample, axis):
    folder = SAMPLES / sample
    (spillway.folder / "out").mkdir()
    shutil.copy(folder / "checkpoint_000037.h5", spillway.folder / "out")
    output = spillway.run(folder / "deck.toml", "--resume", "checkpoint.every=50")
    with h5py.File(output.checkpoints()[-1]) as file:
        assert file.attrs["format_version"] == {"z": 1, "y": 2}[axis]
        assert file.attrs["step"] > 37
    output = spillway.run(folder / "deck.toml", "--resume")
    assert output.summary()["streamed_axis"] == axis
    stored, found = Output(folder / "results").results(), output.results()
    assert len(stored) > 1 and [file for file in stored if found[file] != stored[file]] == []


def test_plan_says_what_turning_a_grid_that_is_long_in_x_would_gain(spillway):
    def notes(shape):
        deck = [SHIPPED_DECKS / "heat_96gib.toml", f"grid.shape={shape}", "run.gpu_memory=2GiB"]
        return spillway.call("plan", *deck, **NO_GPU).stderr

    assert_mentions(notes([16384, 512, 512]), "too wide", "long side along z and not x")
    assert_mentions(notes([1024, 4000, 2048]), "along z and not y")
    now, after = map(int, re.findall(r"about (\d+)%", notes([16384, 512, 512])))
    assert now < 50 and after > 90
    assert "too wide" not in notes([512, 512, 16384]) + notes([512, 16384, 512])
    assert "turned" not in notes([4096, 4096, 4096])
