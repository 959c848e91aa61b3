"""What a run needs of its disk is known beforehand, and it works on a cluster's file systems."""

import fcntl
import os
import shutil
from functools import partial

import h5py
import numpy as np
import pytest
from decks import heat_deck, varied
from harness import (
    BAD_INPUT,
    FAILED,
    STOPPED,
    Output,
    assert_mentions,
    assert_same_results,
    limit_file_size,
    wait_until,
)
from resumable_decks import HEAT


def with_probes(count, **sections):
    line = {"start": [1.2, -1.9, 3.1], "end": [4.2, 0.1, 4.2], "count": count}
    return varied(heat_deck(receivers={"line": line}, time={"steps": 300}), **sections)


def test_plan_counts_the_deck_in_every_file(spillway):
    positions = np.random.default_rng(1).uniform([1, -2, 3], [4, 0, 4], (3000, 3))
    deck = heat_deck(
        receivers={"positions": positions}, output={"every": 1}, checkpoint={"every": 3}
    )
    written = sum(file.stat().st_size for file in spillway.run(deck).path.iterdir())
    assert written < spillway.plan(deck)["disk_bytes"] < 1.5 * written


def test_plan_gives_the_disk_that_a_submitted_job_needs(spillway):
    alone = spillway.plan(HEAT)
    submitted = spillway.plan(HEAT, "checkpoint.wall_interval=1:00:00")
    assert alone["disk_bytes"] < alone["resumable_disk_bytes"] == submitted["disk_bytes"]
    assert "as a batch job" in spillway.call("plan", "deck.toml").stdout


def test_plan_says_if_a_stop_would_not_fit(spillway):
    deck = heat_deck(
        grid={"shape": [16384, 16384, 2**20]}, heat={"initial": 1}, output={"final": False}
    )
    message = spillway.call("plan", spillway.deck_file(deck)).stderr
    assert_mentions(message, "if this run is stopped", "its checkpoint needs")


def test_earlier_results_give_way_only_on_request(spillway):
    """A sparse file stands for results that take as much as the disk has left."""
    output = spillway.run(heat_deck())
    free = shutil.disk_usage(output.path).free
    os.truncate(output.path / "final.h5", free)
    deck = heat_deck(output={"every": 1}, run={"steps_per_pass": 4})
    per_step = spillway.plan(deck, "time.steps=100000")["disk_bytes"] / 100000
    steps = f"time.steps={int(1.5 * free / per_step)}"
    late = {"SLURM_JOB_END_TIME": "1"}
    message = spillway.attempt(deck, steps, status=BAD_INPUT, env=late).stderr
    assert_mentions(message, "earlier results", "--overwrite")
    assert "final.h5" in output.names()
    spillway.attempt(deck, steps, "--overwrite", status=STOPPED, env=late)
    assert not output.names() & {"final.h5", output.previous().path.name}


def test_reused_checkpoint_files_equal_new_ones(spillway):
    """From the fourth on, these have traces enough to be made from an outdated one."""
    deck = with_probes(4000, checkpoint={"every": 40})
    output = spillway.run(deck)
    assert [name for name in output.names() if name.endswith(".partial")] == []
    (new,) = spillway.run(deck, "checkpoint.every=1000", into="once").checkpoints()
    with h5py.File(new) as expected, h5py.File(output.checkpoints()[-1]) as found:
        assert [name for name in expected if not np.array_equal(expected[name], found[name])] == []
    output.checkpoints()[-1].unlink()
    assert spillway.run(deck, "--resume").summary()["resumed_from_step"] == 280
    assert_same_results(output, Output(new.parent))


def test_linked_backup_of_a_checkpoint_is_not_reused(spillway):
    deck = with_probes(4000, checkpoint={"every": 40}, time={"steps": 10**5})
    output = Output(spillway.folder / "out")
    backup = spillway.folder / "backup.h5"

    def link_newest():
        try:
            os.link(output.checkpoints()[-1], backup)
        except (IndexError, FileNotFoundError):
            return False
        return True

    with spillway.started(deck):
        wait_until(link_newest)
        saved = backup.read_bytes()
        with h5py.File(backup) as file:
            later = f"checkpoint_{file.attrs['step'] + 200:06}.h5"
        wait_until(lambda: any(file.name >= later for file in output.checkpoints()))
    assert backup.read_bytes() == saved


def test_background_writer_fails_with_one_message(spillway):
    deck = with_probes(5000, time={"steps": 1700})
    full = partial(limit_file_size, 2**20)
    message = spillway.attempt(deck, status=FAILED, preexec_fn=full).stderr
    assert_mentions(message, "receivers.h5", "File too large")
    assert "HDF5-DIAG" not in message


def test_file_system_with_no_flock_and_no_fallocate(spillway):
    library = spillway.program.parent / "libcluster_file_system.so"
    if not library.exists():
        pytest.skip("the stand-in for such a file system is not built")
    cluster = {"LD_PRELOAD": str(library), "HDF5_USE_FILE_LOCKING": None}
    shutil.copy(spillway.run(HEAT, into="first").path / "final.h5", spillway.folder)
    deck = varied(HEAT, heat={"initial": {"file": "final.h5"}}, run={"scratch": "files"})
    late = cluster | {"SLURM_JOB_END_TIME": "1"}
    spillway.run(deck, "run.steps_per_pass=10", status=STOPPED, env=late)
    output = spillway.run(deck, "--resume", env=cluster)
    assert_same_results(output, spillway.run(deck, into="whole"))


def test_folder_is_held_by_a_lock_that_crosses_nodes(spillway):
    (spillway.folder / "out").mkdir()
    with (spillway.folder / "out/.spillway.lock").open("w") as file:
        fcntl.lockf(file, fcntl.LOCK_EX)
        assert_mentions(spillway.attempt(HEAT, status=BAD_INPUT).stderr, "another run")


def test_input_that_is_being_written_is_refused(spillway):
    with h5py.File(spillway.folder / "start.h5", "w", locking=True) as file:
        file["values"] = np.ones((11, 9, 7))
        file.flush()
        message = spillway.refusal(heat_deck(heat={"initial": {"file": "start.h5"}}))
    assert_mentions(message, "start.h5", "open for writing")
