"""Grids that run.scratch keeps in files, and the bound on RAM."""

import re
import shutil

import pytest
from decks import varied
from harness import FAILED, assert_mentions, assert_same_results, limit_file_size, wait_until
from resumable_decks import HEAT, TALL_DECKS

MIB = 2**20
# 64 MiB of temperature.
LARGE = varied(
    HEAT,
    grid={"shape": [128, 128, 1024]},
    heat={"source": None, "source_history": None},
    time={"steps": 12},
    output={"every": None, "stride": 4},
)


@pytest.mark.parametrize("name", TALL_DECKS)
def test_files_give_the_same_bits(spillway, name):
    output = spillway.run(TALL_DECKS[name], "run.scratch=files", "run.slab=2")
    assert_same_results(output, spillway.run(TALL_DECKS[name], into="memory"))
    assert not list((spillway.folder / "files").iterdir())


def test_grid_four_times_the_bound_crosses_the_disk_once_a_pass(spillway):
    settings = ["run.scratch=files", "run.host_memory=16MiB"]
    output = spillway.run(LARGE, *settings)
    assert_same_results(output, spillway.run(LARGE, into="memory"))
    summary = output.summary()
    assert summary["scratch_bytes"] == 64 * MIB and summary["steps_per_pass"] == 12
    moved = summary["performance"]
    assert (moved["bytes_from_disk"], moved["bytes_to_disk"]) == (64 * MIB, 64 * MIB)


def test_plan_keeps_to_the_bound_and_takes_deep_passes(spillway):
    size = ["grid.shape=[1024,1024,12288]", "time.steps=100000", "run.gpu_memory=40GiB"]
    planned = spillway.plan(LARGE, *size, "run.scratch=files", "run.host_memory=8GiB")
    assert planned["host_bytes"] <= 8 * 2**30 and planned["scratch_bytes"] == 48 * 2**30
    assert planned["steps_per_pass"] > 2000


def test_bound_without_scratch_suggests_it(spillway):
    assert_mentions(spillway.refusal(LARGE, "run.host_memory=16MiB"), "host_memory", "run.scratch")


def test_bound_that_is_too_small_names_one_that_works(spillway):
    message = spillway.refusal(LARGE, "run.scratch=files", "run.host_memory=100KiB")
    enough = re.search(r"run.host_memory: .* may need (.*?);", message)[1]
    spillway.run(LARGE, "run.scratch=files", f"run.host_memory={enough}", "time.steps=1")


def test_too_little_disk_is_refused_at_the_start(spillway):
    planes = 2 * shutil.disk_usage(spillway.folder).free // (64 * 1024)
    size = [f"grid.shape=[128,128,{planes}]", "output.final=false", "output.history_every=1000"]
    message = spillway.refusal(LARGE, *size, "run.scratch=files")
    assert_mentions(message, "run.scratch", "of disk", "choose another disk")
    assert not (spillway.folder / "files").exists()


def test_space_that_cannot_be_reserved_spares_earlier_output(spillway):
    earlier = spillway.run(HEAT)
    before = earlier.contents()
    result = spillway.attempt(LARGE, "run.scratch=files", status=FAILED, preexec_fn=limit_file_size)
    assert_mentions(result.stderr, "cannot reserve", "files/")
    assert earlier.contents() == before


@pytest.mark.parametrize(
    "override", ["run.memory=device", "run.cpu_share=0.5", "run.scratch=deck.toml/files"]
)
def test_settings_that_files_cannot_meet(spillway, override):
    message = spillway.refusal(HEAT, "run.scratch=files", override)
    assert_mentions(message, override.partition("=")[0])


def test_killed_run_leaves_no_files(spillway):
    with spillway.started(HEAT, "run.scratch=files", "time.steps=100000000", "output={}"):
        wait_until((spillway.folder / "out/history.csv").exists)
    assert not list((spillway.folder / "files").iterdir())
