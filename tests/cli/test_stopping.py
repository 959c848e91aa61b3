"""Signals and time limits stop a run with a checkpoint from which it goes on."""

import os
import signal
import time
from functools import partial

import pytest
from decks import varied
from harness import (
    FAILED,
    STOPPED,
    Output,
    assert_mentions,
    assert_same_results,
    toml_text,
    wait_until,
)
from resumable_decks import HEAT

ENDLESS = varied(HEAT, time={"steps": 10**8}, output={"every": None})


def assert_stopped_and_resumes(spillway, reason):
    output = Output(spillway.folder / "out")
    summary = output.summary()
    assert (summary["status"], summary["stopped_by"]) == ("stopped", reason)
    assert summary["checkpoint"] == f"checkpoint_{summary['steps']:06}.h5"
    assert "final.h5" not in output.names()

    end = f"time.steps={summary['steps'] + 25}"
    spillway.run(ENDLESS, end, "--resume")
    assert output.summary()["resumed_from_step"] == summary["steps"]
    assert_same_results(output, spillway.run(ENDLESS, end, into="whole"))


def fake_squeue(folder, script):
    (folder / "squeue").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "squeue").chmod(0o755)
    return {"PATH": f"{folder}:/usr/bin:/bin", "SLURM_JOB_ID": "7"}


@pytest.mark.parametrize("name", ["SIGTERM", "SIGUSR1", "SIGINT", "SIGHUP"])
def test_signal(spillway, name):
    with spillway.started(ENDLESS) as run:
        wait_until((spillway.folder / "out/history.csv").exists)
        run.send_signal(getattr(signal, name))
        assert_mentions(run.communicate()[0], f"by {name}", "--resume")
    assert run.returncode == STOPPED
    assert_stopped_and_resumes(spillway, name)


def test_signal_after_the_log_has_lost_its_reader(spillway):
    """Ctrl-C ends `tee` first."""
    with spillway.started(ENDLESS) as run:
        wait_until((spillway.folder / "out/history.csv").exists)
        run.stdout.close()
        run.send_signal(signal.SIGINT)
        assert run.wait() == STOPPED
    assert_stopped_and_resumes(spillway, "SIGINT")


def test_nohup_keeps_a_run_going(spillway):
    ignore = partial(signal.signal, signal.SIGHUP, signal.SIG_IGN)
    with spillway.started(ENDLESS, preexec_fn=ignore) as run:
        wait_until((spillway.folder / "out/history.csv").exists)
        run.send_signal(signal.SIGHUP)
        run.terminate()
        assert_mentions(run.communicate()[0], "by SIGTERM")


def test_signal_during_set_up_saves_what_a_fresh_start_would_remove(spillway):
    output = spillway.run(HEAT, "checkpoint.final=true")
    before = output.contents()
    pipe = spillway.folder / "pipe.toml"
    os.mkfifo(pipe)
    with spillway.started(pipe) as run:
        with pipe.open("w") as deck:  # The run is then waiting for its deck.
            run.terminate()
            deck.write(toml_text(HEAT))
        assert_mentions(run.communicate()[0], "by SIGTERM", "as it was")
    assert run.returncode == FAILED and output.contents() == before


def test_walltime(spillway):
    spillway.run(ENDLESS, "--walltime", "0:00:01", status=STOPPED)
    assert_stopped_and_resumes(spillway, "--walltime")


def test_slurm_end_time_is_nearer_than_walltime(spillway):
    job = {"SLURM_JOB_ID": "7", "SLURM_JOB_END_TIME": str(int(time.time()) + 1)}
    spillway.run(ENDLESS, "--walltime=2-0:00:00", status=STOPPED, env=job)
    assert_stopped_and_resumes(spillway, "Slurm's time limit")


def test_older_slurm_is_asked_for_its_limit(spillway):
    job = fake_squeue(spillway.folder, '[ "$SLURM_TIME_FORMAT" = %s ] && date +%s')
    spillway.run(ENDLESS, status=STOPPED, env=job)
    assert_stopped_and_resumes(spillway, "Slurm's time limit")


@pytest.mark.parametrize("script, warns", [("echo NONE", False), ("exit 1", True)])
def test_job_with_no_known_limit_runs_to_its_end(spillway, script, warns):
    result = spillway.attempt(HEAT, env=fake_squeue(spillway.folder, script))
    assert ("--walltime" in result.stderr) == warns


def test_every_run_gets_further_however_little_time_it_has(spillway):
    late = {"SLURM_JOB_END_TIME": "1"}
    deck = varied(HEAT, output={"every": None}, run={"steps_per_pass": 25})
    for step in (25, 50, 75):
        assert spillway.run(deck, "--resume", status=STOPPED, env=late).summary()["steps"] == step
    assert_same_results(spillway.run(deck, "--resume", env=late), spillway.run(deck, into="whole"))


def test_ample_walltime_changes_nothing(spillway):
    output = spillway.run(HEAT, "--walltime", "100:00:00")
    assert output.checkpoints() == []
    assert_same_results(output, spillway.run(HEAT, into="whole"))


def test_wall_interval_writes_checkpoints_and_goes_on(spillway):
    output = Output(spillway.folder / "out")
    with spillway.started(ENDLESS, "checkpoint.wall_interval=0.05") as run:
        wait_until(lambda: len(output.checkpoints()) >= 2)
        assert run.poll() is None
    assert spillway.run(HEAT, "checkpoint.wall_interval=1:00:00", "--overwrite").checkpoints() == [
        output.path / "checkpoint_000100.h5"
    ]


@pytest.mark.parametrize("text", ["90", "1:30", "0:00:00", "1:60:00", "1h", "", "1:00:00 "])
def test_bad_walltime(spillway, text):
    assert_mentions(spillway.refusal(HEAT, "--walltime", text), "--walltime", "H:MM:SS")


@pytest.mark.parametrize(
    "setting, cure",
    [
        ("every=0", "1"),
        ("every=1.5", "whole number"),
        ("wall_interval=0", "above 0"),
        ("wall_interval=1h", "H:MM:SS"),
        ("evrey=10", "checkpoint.every"),
    ],
)
def test_bad_checkpoint_key(spillway, setting, cure):
    message = spillway.refusal(HEAT, f"checkpoint.{setting}")
    assert_mentions(message, "checkpoint." + setting.split("=")[0], cure)
