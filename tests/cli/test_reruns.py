"""A run destroys neither an earlier run's work nor anything that is not Spillway's."""

import os
import shutil
import signal
import stat
import time

import h5py
import numpy as np
import pytest
import segyio
from decks import varied
from harness import (
    BAD_INPUT,
    DONE,
    FAILED,
    STOPPED,
    Output,
    assert_mentions,
    assert_same_results,
    wait_until,
)
from PIL import Image
from resumable_decks import CONDUCTION, DECKS, FLOW, HEAT, WAVE

ENDLESS = varied(HEAT, time={"steps": 10**8}, output={"every": None})
OUT_OF_TIME = {"SLURM_JOB_END_TIME": "1"}
SHORT_PASSES = "run.steps_per_pass=10"


def stopped_run(spillway, *arguments, deck=HEAT):
    return spillway.run(deck, SHORT_PASSES, *arguments, status=STOPPED, env=OUT_OF_TIME)


def test_results_are_kept_until_a_rerun_is_done(spillway):
    output = spillway.run(WAVE, "run.trace=out/trace.json")
    results = output.contents()
    message = spillway.attempt(HEAT, SHORT_PASSES, status=STOPPED, env=OUT_OF_TIME).stderr
    assert_mentions(message, "earlier results", "spillway-previous")
    assert output.previous().contents() == results and "final.h5" not in output.names()

    for flag in ("--resume", "--overwrite"):  # Unfinished runs never take their place.
        assert stopped_run(spillway, flag).previous().contents() == results
    assert_same_results(spillway.run(HEAT, "--resume"), spillway.run(HEAT, into="whole"))


def test_results_outlast_a_rerun_that_fails_or_is_killed(spillway):
    output = spillway.run(HEAT)
    results = output.contents()
    with spillway.started(ENDLESS):
        wait_until(output.previous().path.exists)
    spillway.run(HEAT, "heat.source=1e38", "heat.source_history=1000", status=FAILED)
    assert output.previous().contents() == results


def test_results_outlast_a_move_that_was_cut_short(spillway):
    output = spillway.run(HEAT)
    results = output.contents()
    moving = output.path / "spillway-previous.partial"
    moving.mkdir()
    (output.path / "summary.json").rename(moving / "summary.json")
    assert stopped_run(spillway).previous().contents() == results


def test_results_are_kept_while_their_run_is_extended(spillway):
    output = spillway.run(HEAT, "time.steps=37", "checkpoint.final=true")
    final = output.field()
    assert (stopped_run(spillway, "--resume").previous().field() == final).all()


def test_unfinished_run_is_discarded_only_on_request(spillway):
    output = stopped_run(spillway)
    before = output.contents()
    message = spillway.attempt(HEAT, status=BAD_INPUT).stderr
    assert_mentions(message, output.checkpoints()[0].name, "--resume", "--overwrite")
    assert_mentions(spillway.warnings(HEAT), "--overwrite")
    assert output.contents() == before
    assert spillway.run(HEAT, "--overwrite").summary()["resumed_from_step"] == 0
    assert_same_results(output, spillway.run(HEAT, into="whole"))


@pytest.mark.parametrize(
    "deck", [*DECKS.values(), CONDUCTION, FLOW], ids=[*DECKS, "conduction", "flow"]
)
def test_every_output_is_known_by_its_contents_alone(spillway, deck):
    first = spillway.run(deck, "checkpoint.final=true", into="first")
    (first.path / "summary.json").unlink()
    shutil.copytree(first.path, spillway.folder / "out")
    bare = varied(HEAT, output={"every": None, "final": False}, time={"steps": 1})
    del bare["receivers"]
    assert spillway.run(bare, "--overwrite").names() == {
        "history.csv",
        "model.png",
        "preview.png",
        "summary.json",
    }


def write_users_file(path):
    if path.suffix == ".h5":
        with h5py.File(path, "w") as file:
            file["pressure"] = np.ones((2, 3, 4))
    elif path.suffix == ".sgy":
        segyio.tools.from_array2D(str(path), np.ones((3, 8), "f4"))
    elif path.suffix == ".png":
        Image.new("RGB", (300, 200), "white").save(path)
    else:
        texts = {".csv": "step,time,loss\n1,2,3\n", ".json": '{"status": "done"}'}
        path.write_text(texts.get(path.suffix, '<?xml version="1.0"?><Xdmf Version="2.0"/>'))


def test_users_files_stay_where_the_run_does_not_need_their_names(spillway):
    output = spillway.run(HEAT)
    names = ["fields_20240115.h5", "gather.sgy", "gather.png", "peak.h5", "peak.xdmf", "final_x.h5"]
    for name in names:
        write_users_file(output.path / name)
    shutil.copy(output.path / "final.h5", output.path / "fields_20240116.h5")
    before = {name: output.contents()[name] for name in [*names, "fields_20240116.h5"]}
    stopped_run(spillway)
    spillway.run(HEAT, "--resume")
    assert before.items() <= output.contents().items()
    assert "2024" not in (output.path / "fields.xdmf").read_text()


@pytest.mark.parametrize(
    "name",
    [
        "final.h5",
        "fields_000015.h5",
        "fields.xdmf",
        "receivers.h5",
        "gather.sgy",
        "gather.png",
        "peak.h5",
        "peak.png",
        "peak.xdmf",
        "history.csv",
        "preview.png",
        "summary.json",
        "checkpoint_000007.h5",
    ],
)
def test_users_file_is_never_replaced(spillway, name):
    output = Output(spillway.folder / "out")
    output.path.mkdir()
    write_users_file(output.path / name)
    before = output.contents()
    for flags in ([], ["--overwrite"], ["--resume"]):
        message = spillway.attempt(WAVE, *flags, status=BAD_INPUT).stderr
        assert_mentions(message, "output.directory", name, "move it away")
    assert output.contents() == before


def test_checkpoint_under_another_steps_name_is_neither_resumed_nor_removed(spillway):
    output = stopped_run(spillway)
    (saved,) = output.checkpoints()
    kept = saved.rename(output.path / "checkpoint_20240115.h5")
    message = spillway.attempt(HEAT, "--resume", status=BAD_INPUT).stderr
    assert_mentions(message, kept.name, f"rename it {saved.name}")
    assert spillway.run(HEAT).checkpoints() == [kept]


def test_trace_replaces_only_a_trace(spillway):
    os.mkfifo(spillway.folder / "pipe")
    (spillway.folder / "notes.json").write_text("{}")
    for name in ("pipe", "notes.json"):
        assert_mentions(spillway.refusal(HEAT, f"run.trace={name}"), "run.trace", "another name")
    assert stat.S_ISFIFO((spillway.folder / "pipe").stat().st_mode)
    for _ in range(2):
        spillway.run(HEAT, "run.trace=trace.json")


def test_run_whose_folder_is_replaced_leaves_the_new_one_alone(spillway):
    output = Output(spillway.folder / "out")
    with spillway.started(ENDLESS) as first:
        wait_until((output.path / "receivers.h5.partial").exists)
        first.send_signal(signal.SIGSTOP)
        shutil.rmtree(output.path)
        results = spillway.run(HEAT).contents()
        first.send_signal(signal.SIGCONT)
        assert_mentions(first.communicate()[0], "out was removed or replaced")
    assert first.returncode == FAILED and output.contents() == results


def test_run_whose_files_are_cleared_lists_what_is_left(spillway):
    output = Output(spillway.folder / "out")
    deck = varied(HEAT, time={"steps": 40000}, output={"every": 4000})
    del deck["receivers"]
    with spillway.started(deck) as run:
        wait_until((output.path / "fields_004000.h5").exists)
        run.send_signal(signal.SIGSTOP)
        for name in ("history.csv", "fields_000000.h5"):
            (output.path / name).unlink()
        run.send_signal(signal.SIGCONT)
        run.communicate()
    assert (
        run.returncode == DONE and "fields_000000" not in (output.path / "fields.xdmf").read_text()
    )
    assert output.history()["step"][[0, -1]].tolist() == [0, 40000]


def test_run_that_stopped_during_anothers_set_up_is_not_discarded(spillway):
    slow = varied(HEAT, grid={"shape": [300, 300, 300]}, time={"steps": 1}, output={"stride": 8})
    with spillway.started(slow) as run:
        while not run.stdout.readline().startswith("takes"):
            pass
        time.sleep(0.02)  # It is loading by then.
        run.send_signal(signal.SIGSTOP)
        before = stopped_run(spillway).contents()
        run.send_signal(signal.SIGCONT)
        assert_mentions(run.communicate()[0], "--overwrite")
    assert run.returncode == BAD_INPUT and Output(spillway.folder / "out").contents() == before


def test_summary_that_is_put_back_does_not_vouch_for_another_run(spillway):
    spillway.run(HEAT)
    output = stopped_run(spillway)
    shutil.copy(output.previous().path / "summary.json", output.path)
    assert_mentions(spillway.attempt(HEAT, status=BAD_INPUT).stderr, "--overwrite")


def test_link_is_the_users(spillway):
    final = spillway.run(HEAT).path / "final.h5"
    final.rename(spillway.folder / "kept.h5")
    final.symlink_to("../kept.h5")
    assert_mentions(spillway.attempt(HEAT, status=BAD_INPUT).stderr, "final.h5", "move it away")


def test_run_outlives_its_lock_file(spillway):
    with spillway.started(ENDLESS) as run:
        wait_until((spillway.folder / "out/history.csv").exists)
        (spillway.folder / "out/.spillway.lock").unlink()
        run.terminate()
        run.communicate()
    assert run.returncode == STOPPED


def test_override_that_is_not_utf8_can_be_checkpointed(spillway):
    name = b"material[0].name=b\xe9ton"
    stopped_run(spillway, name, deck=CONDUCTION)
    assert spillway.run(CONDUCTION, name, "--resume").summary()["resumed_from_step"] > 0


@pytest.mark.parametrize(
    "first, then, named",
    [
        ("output.final=false", "output.final=true", "output.final"),
        ("output.final=true", "output.final=false", "output.final"),
        ("output.slice={z=3}", "output.final=true", "output.slice"),
        ("output.final=true", "output.stride=2", "output.stride"),
    ],
)
def test_all_axes_are_written_alike(spillway, first, then, named):
    deck = varied(CONDUCTION, output={"every": None}, checkpoint={"final": True})
    output = spillway.run(deck, first)
    before = output.contents()
    message = spillway.attempt(deck, then, "--resume", status=BAD_INPUT).stderr
    assert_mentions(message, named, "final_x.h5")
    assert output.contents() == before
    assert_same_results(
        spillway.run(deck, first, "--resume"), spillway.run(deck, first, into="whole")
    )
