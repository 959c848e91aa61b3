"""A run in pieces leaves what one run would, and continues only the problem that it began."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from decks import heat_deck, saved_field, varied, voxel_deck
from harness import BAD_INPUT, DIFFERENT, Output, assert_mentions, assert_same_results
from numpy.testing import assert_allclose, assert_array_equal
from resumable_decks import DECKS, HEAT, WAVE

FINAL = "checkpoint.final=true"
RELEASED = Path(__file__).resolve().parents[1] / "checkpoints"
each_equation = pytest.mark.parametrize("deck", DECKS.values(), ids=DECKS)


def refused_resume(spillway, deck, *overrides):
    output = Output(spillway.folder / "out")
    before = output.contents()
    message = spillway.attempt(deck, *overrides, "--resume", status=BAD_INPUT).stderr
    assert output.contents() == before
    return message


@each_equation
@pytest.mark.parametrize("first", [37, 30, 45, 1, 99])
def test_100_steps_equal_two_runs(spillway, deck, first):
    spillway.run(deck, f"time.steps={first}", FINAL, "run.slab=3", "run.steps_per_pass=5")
    output = spillway.run(deck, "--resume", "run.steps_per_pass=11", env={"OMP_NUM_THREADS": "3"})
    assert (output.summary()["resumed_from_step"], output.summary()["steps"]) == (first, 100)
    assert_same_results(output, spillway.run(deck, into="whole"))


@each_equation
def test_back_end_and_budget_may_change(spillway, deck):
    other = ["run.backend=kokkos", "run.memory=staged", "run.gpu_memory=4MiB"]
    if "kokkos   not available" in spillway.call("info").stdout:
        pytest.skip("this build has no Kokkos")
    other = ["run.scratch=files"] if "pde" in deck else other  # Kokkos cannot run it.
    spillway.run(deck, "time.steps=37", FINAL, *other)
    output = spillway.run(deck, "--resume")
    assert output.summary()["resumed_from_step"] == 37
    assert_same_results(output, spillway.run(deck, into="whole"))


def test_later_end_forgets_the_shortened_step(spillway):
    deck = varied(HEAT, time={"steps": None, "dt": 0.001}, checkpoint={"every": 1000})
    short = spillway.run(deck, "time.end=0.0295")
    assert short.summary()["steps"] == 30 and "fields_000030.h5" in short.names()
    output = spillway.run(deck, "time.end=0.0777", "--resume")
    assert output.summary()["resumed_from_step"] == 29
    assert_same_results(output, spillway.run(deck, "time.end=0.0777", into="whole"))


@each_equation
def test_resuming_a_finished_run_changes_nothing(spillway, deck):
    spillway.run(deck, FINAL)
    output = spillway.run(deck, FINAL, "--resume")
    assert output.summary()["resumed_from_step"] == 100
    assert_same_results(output, spillway.run(deck, into="whole"))


def test_resume_with_no_checkpoint_starts_afresh(spillway):
    output = spillway.run(HEAT, "--resume")
    assert output.summary()["resumed_from_step"] == 0
    assert_same_results(output, spillway.run(HEAT, into="whole"))


def test_run_without_resume_says_what_it_removes(spillway):
    output = spillway.run(HEAT, FINAL)
    assert_mentions(spillway.attempt(HEAT).stderr, "checkpoint_000100.h5", "--resume")
    assert output.checkpoints() == []


def test_newest_two_are_kept(spillway):
    output = spillway.run(HEAT, "checkpoint.every=22", "checkpoint.final=false")
    assert [file.name for file in output.checkpoints()] == [
        "checkpoint_000066.h5",
        "checkpoint_000088.h5",
    ]
    assert output.summary()["checkpoint"] == "checkpoint_000088.h5"
    assert spillway.plan(HEAT, "--resume")["resumed_from_step"] == 88


@each_equation
def test_plan_allows_for_a_checkpoint(spillway, deck):
    (file,) = spillway.run(deck, FINAL).checkpoints()
    planned = spillway.plan(deck, FINAL)
    assert file.stat().st_size <= planned["checkpoint_bytes"] < file.stat().st_size + 30_000
    assert planned["disk_bytes"] - spillway.plan(deck)["disk_bytes"] == planned["checkpoint_bytes"]


def test_checkpoint_holds_the_field(spillway):
    output = spillway.run(WAVE, FINAL)
    with h5py.File(output.checkpoints()[0]) as file:
        assert (file.attrs["step"], file.attrs["format_version"]) == (100, 1)
        assert_array_equal(file["pressure"][:12, 10:20, 9:22], output.field())
        assert_array_equal(file["traces"][:, 0].T, output.receivers()["traces"])


@pytest.mark.parametrize(
    "deck, change, named",
    [
        (HEAT, "heat.conductivity=1.5", "heat.conductivity was 2 and is 1.5"),
        (HEAT, "heat.initial=x", "heat.initial was x + 10*y + 100*z and is x"),
        (HEAT, "grid.shape=[7,9,12]", "grid.shape was [7, 9, 11] and is [7, 9, 12]"),
        (HEAT, "grid.precision=float64", "grid.precision was float32 and is float64"),
        (HEAT, "time.dt=0.001", "time.dt was"),
        (HEAT, 'boundary.y_max={type="flux", value=1}', "boundary.y_max.type was not set"),
        (HEAT, "receivers.positions=[[2,-1,4]]", "receivers.positions was"),
        (WAVE, "source[0].wavelet.frequency=14", "source[0].wavelet.frequency was 15 and is 14"),
        (WAVE, "wave.order=4", "wave.order was"),
    ],
)
def test_changed_problem_is_refused_by_name(spillway, deck, change, named):
    spillway.run(deck, "time.steps=37", FINAL)
    message = refused_resume(spillway, deck, change)
    assert_mentions(message, "checkpoint_000037.h5", named, "leave out --resume")


def test_earlier_end_is_refused(spillway):
    spillway.run(HEAT, FINAL)
    assert_mentions(refused_resume(spillway, HEAT, "time.steps=99"), "time.steps", "later end")


def test_input_files_count_by_content(spillway):
    labels = np.random.default_rng(0).integers(0, 2, (11, 9, 7))
    deck = voxel_deck(spillway.folder, labels, [1, 2], [3, 4], checkpoint={"final": True})
    spillway.run(deck)
    shutil.copy(spillway.folder / "labels.npy", spillway.folder / "moved.npy")
    labels[5, 4, 3] ^= 1
    np.save(spillway.folder / "labels.npy", labels.astype(np.uint8))
    assert_mentions(refused_resume(spillway, deck), "image.file was a file of", "CRC-32")
    output = spillway.run(deck, "image.file=moved.npy", "time.steps=20", "--resume")
    assert output.summary()["resumed_from_step"] == 10


def test_changed_initial_field_is_refused(spillway):
    deck = heat_deck(heat={"initial": saved_field(spillway.folder, "start", np.ones((11, 9, 7)))})
    spillway.run(deck, FINAL)
    saved_field(spillway.folder, "start", np.full((11, 9, 7), 2.0))
    assert_mentions(refused_resume(spillway, deck), "heat.initial.file")


def test_spelling_and_output_intervals_may_change(spillway):
    spillway.run(HEAT, "time.steps=37", FINAL)
    output = spillway.run(HEAT, "--resume", "heat.conductivity=2", "output.every=50")
    steps = output.snapshot_steps()
    assert steps == [0, 15, 30, 50, 100]
    assert (output.path / "fields.xdmf").read_text().count("<Time ") == len(steps)


def test_selection_may_change_until_there_is_a_snapshot(spillway):
    spillway.run(HEAT, "time.steps=30", FINAL, "output={}")
    for _ in range(2):
        output = spillway.run(HEAT, "--resume", "output.stride=2")
    assert output.field("fields_000030.h5").shape == output.field().shape == (6, 5, 4)
    assert_mentions(refused_resume(spillway, HEAT), "output.stride", "fields_000030.h5")


def test_stride_may_not_be_added_to_snapshots(spillway):
    spillway.run(HEAT, "time.steps=37", FINAL)
    message = refused_resume(spillway, HEAT, "output.stride=2")
    assert_mentions(message, "output.stride", "fields_000000.h5", "move the snapshots away")


def test_segy_may_not_change_the_automatic_step(spillway):
    deck = varied(WAVE, time={"dt": None}, receivers={"interval": None})
    spillway.run(deck, "time.steps=37", FINAL, "receivers.segy=false")
    assert_mentions(refused_resume(spillway, deck), "time.dt was")


def test_segy_may_be_added_afterwards(spillway):
    spillway.run(WAVE, FINAL, "receivers.segy=false")
    assert_same_results(spillway.run(WAVE, "--resume"), spillway.run(WAVE, into="whole"))


def test_later_format_is_refused_and_kept(spillway):
    (path,) = spillway.run(HEAT, FINAL).checkpoints()
    with h5py.File(path, "r+") as file:
        file.attrs.modify("format_version", 3)
    assert_mentions(refused_resume(spillway, HEAT), path.name, "format 3")


@pytest.mark.parametrize("name", [*DECKS, "statistics", "steady_parts", "tissue"])
def test_released_checkpoint_resumes(spillway, name):
    """The version that wrote each checkpoint wrote the results beside it. Neither is rewritten."""
    folder = RELEASED / "format_1" / name
    (spillway.folder / "out").mkdir()
    shutil.copy(folder / "checkpoint_000037.h5", spillway.folder / "out")
    output = spillway.run(folder / "deck.toml", "--resume")
    assert output.summary()["resumed_from_step"] == 37
    stored, found = Output(folder / "results").results(), output.results()
    assert "history.csv" in stored and len(stored) > 1
    assert [file for file in stored if found[file] != stored[file]] == []


@pytest.mark.parametrize(
    "name",
    [
        "format_1/conduction",
        "format_2/conduction",
        "format_1/linear_parts",
        "format_1/tensor",
        "format_1/linear_cycles",
        "format_2/flow",
    ],
)
def test_released_steady_checkpoint_resumes_to_its_answer(spillway, name):
    """A later method may take another way there."""
    folder = RELEASED / name
    (spillway.folder / "out").mkdir()
    (checkpoint,) = folder.glob("checkpoint_*.h5")
    shutil.copy(checkpoint, spillway.folder / "out")
    output = spillway.run(folder / "deck.toml", "--resume")
    assert output.summary()["resumed_from_step"] == int(checkpoint.stem[-6:])
    stored = Output(folder / "results")
    assert output.history()[0] == stored.history()[0]
    for file in stored.names() - {"history.csv"}:
        found, expected = output.datasets(file), stored.datasets(file)
        assert found.keys() == expected.keys()
        for key, values in expected.items():
            largest = max(np.nanmax(abs(other)) for other in expected.values())
            assert_allclose(found[key], values, rtol=0, atol=1e-5 * largest)


@pytest.mark.parametrize(
    "name, result, warning",
    [
        ("slow_heat", "final.h5", "keeps float32"),
        ("grazing_wave", "receivers.h5", "keeps its layers"),
    ],
)
def test_released_checkpoint_keeps_its_step_precision_and_layers(spillway, name, result, warning):
    folder = RELEASED / "format_1" / name
    (spillway.folder / "out").mkdir()
    shutil.copy(folder / "checkpoint_000037.h5", spillway.folder / "out")
    spillway.run(folder / "deck.toml", "--resume", "time.steps=60", FINAL)
    output = spillway.run(folder / "deck.toml", "--resume")
    assert output.summary()["resumed_from_step"] == 60
    spillway.call("compare", folder / result, output.path / result)
    assert warning in " ".join(output.summary()["warnings"])
    spillway.run(folder / "deck.toml", into="afresh")
    spillway.call("compare", folder / result, f"afresh/{result}", status=DIFFERENT)
