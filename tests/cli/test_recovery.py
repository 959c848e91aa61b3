"""After a kill, a full disk or a damaged file, a run resumes to the uninterrupted result."""

import fcntl
import os
import random
import shutil
import signal
import time
from functools import partial

import h5py
import pytest
from decks import varied
from harness import (
    BAD_INPUT,
    DONE,
    FAILED,
    Output,
    assert_mentions,
    assert_same_results,
    limit_file_size,
)
from resumable_decks import DECKS, HEAT

KILLS = int(os.environ.get("SPILLWAY_KILLS", "4"))
TWO_CHECKPOINTS = ["time.steps=37", "checkpoint.every=20"]
each_equation = pytest.mark.parametrize("deck", DECKS.values(), ids=DECKS)


def flip(path, offset, bits=0x10):
    data = bytearray(path.read_bytes())
    data[offset] ^= bits
    path.write_bytes(data)


def flip_in(path, dataset):
    with h5py.File(path) as file:
        offset = file[dataset].id.get_offset() + file[dataset].id.get_storage_size() // 2
    flip(path, offset)


@each_equation
def test_kills_at_random_moments(spillway, deck):
    """Much of this deck's time goes on writing, so that kills land there too."""
    deck = varied(deck, time={"steps": 150}, checkpoint={"every": 7})
    begin = time.monotonic()
    whole = spillway.run(deck, into="whole")
    seconds = time.monotonic() - begin
    dice = random.Random(1)
    kills = 0
    while kills < KILLS:
        shutil.rmtree(spillway.folder / "out", ignore_errors=True)
        for _ in range(2):  # The second may strike a run as it resumes.
            with spillway.started(deck, "--resume") as run:
                time.sleep(dice.uniform(0, 0.9) * seconds)
                run.kill()
                printed = run.communicate()[0]
            assert run.returncode in (DONE, -signal.SIGKILL) and "damaged" not in printed, printed
            kills += run.returncode != DONE
        assert "damaged" not in spillway.attempt(deck, "--resume").stderr
        assert_same_results(Output(spillway.folder / "out"), whole)


def test_full_disk_keeps_the_checkpoints_before(spillway):
    deck = varied(HEAT, grid={"shape": [40, 40, 40]}, output={"stride": 4})
    output = spillway.run(deck, *TWO_CHECKPOINTS)
    before = [file.read_bytes() for file in output.checkpoints()]
    for size in (20_000, 200_000, len(before[1]) - 100):
        full = partial(limit_file_size, size)
        result = spillway.attempt(
            deck, "--resume", "checkpoint.every=20", status=FAILED, preexec_fn=full
        )
        assert_mentions(result.stderr, "checkpoint_000040.h5", "File too large")
        assert [file.read_bytes() for file in output.checkpoints()] == before
        assert list(output.path.glob("*.partial")) == []
    assert_same_results(spillway.run(deck, "--resume"), spillway.run(deck, into="whole"))


@each_equation
def test_damage_in_any_dataset_is_passed_over_aloud(spillway, deck):
    whole = spillway.run(deck, into="whole")
    sound = spillway.run(deck, *TWO_CHECKPOINTS, into="sound")
    with h5py.File(sound.checkpoints()[1]) as file:
        datasets = list(file)
    output = Output(spillway.folder / "out")
    for dataset in datasets:
        shutil.rmtree(output.path, ignore_errors=True)
        shutil.copytree(sound.path, output.path)
        flip_in(output.checkpoints()[1], dataset)
        assert_mentions(spillway.attempt(deck, "--resume").stderr, "000037.h5", "damaged")
        assert output.summary()["resumed_from_step"] == 20
        assert_same_results(output, whole)


@pytest.mark.parametrize("deck", [HEAT, DECKS["wave"]], ids=["heat", "wave"])
def test_flipped_byte_anywhere_never_changes_the_result(spillway, deck):
    """HDF5 lists a group of over eight datasets, as a wave's is, in another way."""
    whole = spillway.run(deck, into="whole")
    sound = spillway.run(deck, *TWO_CHECKPOINTS, into="sound")
    output = Output(spillway.folder / "out")
    dice = random.Random(2)
    noticed = 0
    for offset in dice.sample(range(sound.checkpoints()[1].stat().st_size), 30):
        shutil.rmtree(output.path, ignore_errors=True)
        shutil.copytree(sound.path, output.path)
        flip(output.checkpoints()[1], offset, dice.randrange(1, 256))
        noticed += "damaged" in spillway.attempt(deck, "--resume").stderr
        assert_same_results(output, whole)
    assert noticed > 15  # HDF5 leaves some bytes unused.


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.999])
def test_truncated_checkpoint_is_passed_over(spillway, kept):
    output = spillway.run(HEAT, *TWO_CHECKPOINTS)
    newest = output.checkpoints()[1]
    os.truncate(newest, int(kept * newest.stat().st_size))
    message = spillway.attempt(HEAT, "--resume").stderr
    assert_mentions(message, newest.name, "damaged")
    assert "HDF5-DIAG" not in message
    assert_same_results(output, spillway.run(HEAT, into="whole"))


def test_locked_checkpoint_is_not_taken_for_damaged(spillway):
    output = spillway.run(HEAT, *TWO_CHECKPOINTS)
    before = output.contents()
    with output.checkpoints()[1].open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        locking = {"HDF5_USE_FILE_LOCKING": "TRUE"}
        message = spillway.attempt(HEAT, "--resume", status=FAILED, env=locking).stderr
    assert_mentions(message, "000037.h5", "try again")
    assert output.contents() == before


def test_resume_refuses_when_all_are_damaged(spillway):
    output = spillway.run(HEAT, *TWO_CHECKPOINTS)
    for file in output.checkpoints():
        flip_in(file, "temperature_rise")
    before = output.contents()
    message = spillway.attempt(HEAT, "--resume", status=BAD_INPUT).stderr
    assert_mentions(message, "000020.h5", "000037.h5", "every checkpoint", "leave out --resume")
    assert output.contents() == before
