"""scripts/submit against a real Slurm."""

import shlex
import tempfile
from pathlib import Path

import pytest
from decks import varied
from harness import Output, Spillway, assert_same_results, wait_until
from resumable_decks import HEAT, TALL_DECKS, WAVE
from slurm_cluster import running_cluster

DECK = varied(HEAT, run={"backend": "cpu"})
ENDLESS = varied(DECK, time={"steps": 10**8}, output={"every": None})


@pytest.fixture(scope="module")
def cluster():
    with tempfile.TemporaryDirectory() as folder, running_cluster(Path(folder)) as running:
        yield running


def submit(spillway, cluster, deck, *arguments):
    return spillway.submit(deck, "--parsable", *arguments, env=cluster.variables).stdout.strip()


def short_of_time(spillway):
    """The program, in a job whose first attempt has reached its limit. Slurm's least is a minute."""
    script = spillway.folder / "short-of-time"
    script.write_text(f"""#!/bin/sh
        if [ "$1" = run ] && [ -z "$SLURM_RESTART_COUNT" ]; then
          scontrol update JobId=$SLURM_JOB_ID EndTime=now+1 && sleep 1
        fi
        exec {shlex.quote(str(spillway.program))} "$@"
    """)
    script.chmod(0o755)
    return Spillway(script, spillway.folder)


def test_job_requeues_at_its_limit_and_finishes(spillway, cluster):
    job = submit(short_of_time(spillway), cluster, DECK, "--time=5", "--cpus-per-task=2")
    assert cluster.wait_for(job) == "COMPLETED"
    assert (cluster.field(job, "restartcnt"), cluster.field(job, "numcpus")) == ("1", "2")
    log = (spillway.folder / f"slurm-{job}.out").read_text()
    assert "stopped  by Slurm's time limit" in log and "done" in log
    output = Output(spillway.folder / "out")
    assert 0 < output.summary()["resumed_from_step"] < 100
    assert_same_results(output, spillway.run(DECK, into="whole"))


def requeue_once_and_cancel(spillway, cluster, job):
    wait_until((spillway.folder / "out" / "history.csv").exists)
    cluster.ask("scancel", "--batch", "--signal=USR1", job)
    log = spillway.folder / f"slurm-{job}.out"
    wait_until(lambda: "resume   from step" in log.read_text())
    cluster.ask("scancel", job)
    assert (cluster.wait_for(job), cluster.field(job, "restartcnt")) == ("CANCELLED", "1")
    summary = Output(spillway.folder / "out").summary()
    assert summary["status"] == "stopped"
    # Slurm signals the program and the job's script, which passes on SIGUSR1. Either may be first.
    assert summary["stopped_by"] in ("SIGTERM", "SIGUSR1")
    assert summary["steps"] > summary["resumed_from_step"] > 0


def test_warning_signal_requeues_and_cancelling_does_not(spillway, cluster):
    requeue_once_and_cancel(spillway, cluster, submit(spillway, cluster, ENDLESS))


def test_ranks_requeue_on_a_signal_and_checkpoint_when_cancelled(spillway, cluster):
    spillway.on_ranks(2)
    deck = varied(TALL_DECKS["heat"], time={"steps": 10**8}, output={"every": None})
    output = Output(spillway.folder / "out")
    job = submit(spillway, cluster, deck, "run.backend=cpu", "--ranks=2", "--ranks-per-node=2")
    requeue_once_and_cancel(spillway, cluster, job)
    assert output.summary()["ranks"] == 2
    end = f"time.steps={output.summary()['steps'] + 9}"
    assert_same_results(spillway.run(deck, end, "--resume"), spillway.run(deck, end, into="whole"))


def test_preempted_job_checkpoints_in_its_grace_time_and_goes_on(spillway, cluster):
    output = Output(spillway.folder / "out")
    job = submit(spillway, cluster, ENDLESS)
    wait_until((output.path / "history.csv").exists)
    cluster.ask("sbatch", "--partition=urgent", "--ntasks=8", "--output=/dev/null", "--wrap=true")
    log = spillway.folder / f"slurm-{job}.out"
    wait_until(lambda: "resume   from step" in log.read_text(), 120)
    assert "stopped  by SIGTERM" in log.read_text()
    cluster.ask("scancel", job)
    assert cluster.wait_for(job) == "CANCELLED"


def test_cancelled_job_has_time_for_a_slow_checkpoint(spillway, cluster):
    slow = varied(ENDLESS, grid={"shape": [200, 200, 200]}, run={"steps_per_pass": 400})
    output = Output(spillway.folder / "out")
    job = submit(spillway, cluster, slow)
    wait_until((output.path / "history.csv").exists)
    cluster.ask("scancel", job)
    assert cluster.wait_for(job) == "CANCELLED"
    assert output.summary()["status"] == "stopped" and output.checkpoints()


def test_failed_run_is_not_requeued(spillway, cluster):
    job = submit(spillway, cluster, DECK, "heat.source=1e38", "heat.source_history=1000")
    assert (cluster.wait_for(job), cluster.field(job, "restartcnt")) == ("FAILED", "0")


def test_array_of_shots_each_with_a_requeue(spillway, cluster):
    shots = [f"source[0].position=[{x}, 10, 50]" for x in (120, 150, 180)]
    (spillway.folder / "shots.txt").write_text("\n".join(map(shlex.quote, shots)))
    job = submit(short_of_time(spillway), cluster, WAVE, "run.backend=cpu", "--sweep=shots.txt")
    assert cluster.wait_for(job).split() == ["COMPLETED"] * 3
    assert cluster.field(job, "restartcnt").split() == ["1"] * 3
    for task, shot in enumerate(shots):
        output = Output(spillway.folder / f"out/task_{task}")
        assert_same_results(output, spillway.run(WAVE, shot, into="alone"))
