"""Runs that mpirun splits among ranks."""

import os
import re
import shlex
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
from conduction_reference import conduction_deck
from decks import varied
from harness import (
    BAD_INPUT,
    FAILED,
    HANG_SECONDS,
    STOPPED,
    Output,
    Spillway,
    assert_mentions,
    assert_same_results,
    wait_until,
)
from resumable_decks import DECKS, HEAT, TALL_DECKS

TALL = TALL_DECKS["heat"]


def each_rank(spillway, *overrides):
    """A rank for each list of overrides, as mpirun's colons start them."""
    launcher = [spillway.on_ranks(1).launcher[0]]
    for own in overrides[:-1]:
        launcher += ["-n", "1", spillway.program, "run", "deck.toml", "run.backend=cpu", *own, ":"]
    return Spillway(spillway.program, spillway.folder, (*launcher, "-n", "1")), overrides[-1]


@pytest.mark.parametrize("name", TALL_DECKS)
def test_one_to_four_ranks_give_the_same_bits(spillway, name):
    deck = TALL_DECKS[name]
    expected = spillway.run(deck, into="alone")
    for count, settings in [
        (1, []),
        (2, ["run.steps_per_pass=64"]),
        (3, ["run.slab=2", "run.steps_per_pass=3"]),
        (4, ["run.scratch=files"]),
    ]:
        output = spillway.on_ranks(count).run(deck, *settings)
        assert output.summary()["ranks"] == count
        assert_same_results(output, expected)


@pytest.mark.parametrize("backend", ["kokkos", "cuda"])
@pytest.mark.parametrize("name", TALL_DECKS)
def test_ranks_on_a_device_give_the_same_bits(spillway, name, backend):
    if not spillway.has_backend(backend) or (name, backend) == ("pde", "kokkos"):
        pytest.skip(f"there is no {backend} for it")
    deck = TALL_DECKS[name]
    expected = spillway.run(deck, into="alone")
    device = [f"run.backend={backend}", "run.gpu_memory=256MiB"]
    staged = ["run.memory=staged", "run.slab=3", "run.cpu_share=0.3"]
    for count, settings in [(2, ["run.memory=device"]), (3, staged)]:
        assert_same_results(spillway.on_ranks(count).run(deck, *device, *settings), expected)


@pytest.mark.parametrize("name", DECKS)
def test_37_and_63_steps_on_other_ranks_equal_100(spillway, name):
    deck = varied(TALL_DECKS[name], checkpoint={"every": 1000}, time={"steps": 100})
    spillway.on_ranks(3).run(deck, "time.steps=37")
    output = spillway.on_ranks(2).run(deck, "--resume", "run.scratch=files")
    assert output.summary()["resumed_from_step"] == 37
    assert_same_results(output, spillway.run(deck, into="whole"))


@pytest.mark.parametrize(
    "name, section", [("tensor", "conduction"), ("flow", "flow"), ("linear parts", "heat")]
)
def test_steady_solve_resumes_on_other_ranks(spillway, name, section):
    deck = TALL_DECKS[name]
    cap = [f"{section}.max_iterations=32", "checkpoint.final=true"]
    spillway.on_ranks(3).attempt(deck, *cap, status=FAILED)
    assert_same_results(
        spillway.on_ranks(2).run(deck, "--resume"), spillway.run(deck, into="whole")
    )


@pytest.mark.parametrize("sides, percolates", [("periodic", True), ("insulated", False)])
def test_path_through_every_rank_and_round_the_ends(spillway, sides, percolates):
    pores = np.zeros((16, 3, 7), int)
    pores[5, 1, :3] = pores[:6, 1, 2] = 1
    pores[-1, 1, 2:5] = pores[2:, 1, 4] = pores[2, 1, 4:] = 1
    deck = conduction_deck(spillway.folder, pores, [0, 1], boundary={"all": sides})
    result = spillway.on_ranks(4).run(deck).summary()["result"]
    assert result["percolates"] == percolates
    assert result["tortuosity"] == (pytest.approx((pores.sum() / 7) ** 2) if percolates else None)


def test_ranks_that_share_a_gpu_share_its_budget(spillway):
    if not spillway.has_backend("kokkos"):
        pytest.skip("there is no kokkos")
    size = ["grid.shape=[64,64,192]", "receivers={position=[2,-1,4]}", "time.steps=8"]
    output = spillway.on_ranks(3).run(HEAT, *size, "run.backend=kokkos", "run.gpu_memory=3MiB")
    assert output.summary()["memory"] == "staged"
    assert 2**20 < output.summary()["performance"]["peak_gpu_bytes"] <= 3 * 2**20


def test_ranks_may_differ_in_run_settings_alone(spillway):
    expected = spillway.run(TALL, into="alone")
    launched, last = each_rank(spillway, ["run.slab=1"], ["run.scratch=files"], [])
    launched.attempt(TALL, *last)
    assert_same_results(Output(spillway.folder / "out"), expected)
    launched, last = each_rank(spillway, [], ["time.steps=5"])
    assert_mentions(launched.refusal(TALL, *last), "rank 1", "another deck")


def test_ranks_with_their_own_folders_run_by_themselves(spillway):
    launched, last = each_rank(spillway, ["output.directory=first"], ["time.steps=5"])
    second = launched.run(TALL, *last, into="second")
    assert (second.summary()["ranks"], second.summary()["steps"]) == (1, 5)
    assert_same_results(Output(spillway.folder / "first"), spillway.run(TALL, into="alone"))


def test_launched_scripts_run_their_own_decks_in_turn(spillway):
    run = f"{shlex.quote(str(spillway.program))} run {spillway.deck_file(TALL)} run.backend=cpu"
    script = spillway.folder / "farm.sh"
    launched = Spillway(Path("sh"), spillway.folder, spillway.on_ranks(2).launcher)
    script.write_text(
        f"for n in a b; do timeout 99 {run} output.directory=$n$OMPI_COMM_WORLD_RANK; done"
    )
    launched.call(script)
    summaries = [Output(spillway.folder / name).summary() for name in ("a0", "a1", "b0", "b1")]
    assert {(summary["status"], summary["ranks"]) for summary in summaries} == {("done", 1)}
    script.write_text(f"{run} --mpi; true")
    launched.call(script)
    assert Output(spillway.folder / "out").summary()["ranks"] == 2


def test_ranks_join_through_a_wrapper(spillway):
    launcher = (*spillway.on_ranks(2).launcher, "timeout", str(HANG_SECONDS))
    assert Spillway(spillway.program, spillway.folder, launcher).run(TALL).summary()["ranks"] == 2


def test_submit_sizes_a_node_for_its_ranks(spillway):
    def node_mebibytes(*arguments):
        job = spillway.submit(TALL, "grid.shape=[1024,1024,8192]", "--dry-run", *arguments).stdout
        return int(re.search(r"--mem=(\d+)M", job)[1])

    four = ["--ranks=8", "--ranks-per-node=4", "heat.source=0", "output.every=1000"]
    assert 16 * 1024 < node_mebibytes(*four) < 44 * 1024
    assert node_mebibytes(*four, "run.scratch=files", "run.host_memory=8GiB") < 13 * 1024
    refused = spillway.submit(TALL, "run.scratch=files", "--dry-run", status=BAD_INPUT)
    assert_mentions(refused.stderr, "run.host_memory")


def test_log_has_plain_lines_from_one_rank(spillway):
    log = spillway.on_ranks(2).attempt(TALL, env={"TERM": "xterm"}).stdout
    assert log.count("done ") == 1 and "\x1b" not in log


def test_launcher_of_another_mpi_is_refused(spillway):
    launcher = {"PMI_SIZE": "4", "PMI_RANK": "0"}  # MPICH's, which Open MPI does not know.
    spillway.on_ranks(2)
    assert_mentions(spillway.refusal(TALL, env=launcher), "4 processes", "alone", "--no-mpi")
    assert spillway.run(TALL, "--no-mpi", env=launcher).summary()["ranks"] == 1


def test_too_many_ranks_are_refused_once(spillway):
    message = spillway.on_ranks(3).refusal(
        HEAT, "grid.shape=[9,9,5]", "receivers={position=[2,-1,3.1]}"
    )
    assert message.count("3 ranks are too many") == 1 and "at most 2" in message


def test_bad_input_on_one_rank_stops_all(spillway):
    launched, last = each_rank(spillway, [], ["run.slab=0"], [])
    message = launched.refusal(TALL, *last)
    assert message.count("error:") == 1
    assert_mentions(message, "rank 1", "run.slab")


def test_bad_value_in_the_last_ranks_planes_stops_all(spillway):
    wave = TALL_DECKS["wave"]
    velocity = np.full(wave["grid"]["shape"][::-1], 1500.0)
    velocity[-1, 2, 3] = np.nan
    np.save(spillway.folder / "velocity.npy", velocity)
    message = spillway.on_ranks(3).refusal(wave, 'wave.velocity={file="velocity.npy"}')
    assert_mentions(message, "rank 2", "NaN", "x = 3, y = 2")


@pytest.mark.parametrize(
    "overrides",
    [["heat.source=1e38", "heat.source_history=1000"], ["heat.source_history=ln(0.01-t)"]],
)
def test_failure_in_the_run_stops_all(spillway, overrides):
    result = spillway.on_ranks(3).attempt(TALL, "time.steps=2000", *overrides, status=FAILED)
    assert result.stderr.count("error:") == 1
    assert Output(spillway.folder / "out").summary()["status"] == "failed"


def test_full_disk_on_one_rank_stops_all_and_resumes(spillway):
    deck = varied(TALL, checkpoint={"every": 20}, output={"every": None})
    spillway.run(deck, "time.steps=20")
    common = [spillway.program, "run", "deck.toml", "run.backend=cpu", "--resume"]
    limited = ["prlimit", "--fsize=4000"]
    launcher = (*spillway.on_ranks(1).launcher, *common, ":", "-n", "1", *limited)
    # Shared memory, too, is a file.
    sockets = {
        "OMPI_MCA_btl": "self,tcp",
        "OMPI_MCA_btl_tcp_if_include": "lo",
        "PMIX_MCA_gds": "hash",
    }
    launched = Spillway(spillway.program, spillway.folder, launcher)
    result = launched.attempt(deck, "--resume", status=FAILED, env=sockets)
    assert_mentions(result.stderr, "rank 1", "checkpoint_000040.h5")
    output = Output(spillway.folder / "out")
    assert "rank 1" in output.summary()["error"]
    assert_same_results(spillway.run(deck, "--resume"), spillway.run(deck, into="whole"))


def test_damage_in_one_ranks_planes_sends_all_to_the_older_checkpoint(spillway):
    deck = varied(TALL, checkpoint={"every": 20})
    newest = spillway.run(deck, "time.steps=40").checkpoints()[-1]
    with h5py.File(newest, "r+") as file:
        file["temperature_rise"][-1, 0, 0] += 1
    result = spillway.on_ranks(3).attempt(deck, "--resume")
    assert result.stderr.count("passing over") == 1
    output = Output(spillway.folder / "out")
    assert output.summary()["resumed_from_step"] == 20
    assert_same_results(output, spillway.run(deck, into="whole"))


@pytest.mark.parametrize("target", ["mpirun", "last rank"])
def test_signal_stops_all_with_a_checkpoint(spillway, target):
    deck = varied(TALL, time={"steps": 10**8}, output={"every": None})
    output = Output(spillway.folder / "out")
    with spillway.on_ranks(3).started(deck) as process:
        wait_until((output.path / "history.csv").exists)
        if target == "mpirun":
            process.send_signal(signal.SIGUSR1)
        else:
            ranks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            os.kill(int(ranks[-1]), signal.SIGTERM)
        assert process.wait(HANG_SECONDS) == STOPPED
    end = f"time.steps={output.summary()['steps'] + 9}"
    assert_same_results(spillway.run(deck, end, "--resume"), spillway.run(deck, end, into="whole"))


def test_time_limit_stops_all(spillway):
    deck = varied(TALL, time={"steps": 10**8}, output={"every": None})
    spillway.on_ranks(2).attempt(deck, "--walltime=0:00:01", status=STOPPED)
    output = Output(spillway.folder / "out")
    assert output.summary()["stopped_by"] == "--walltime" and len(output.checkpoints()) == 1


def test_plan_for_ranks_counts_one_ranks_memory(spillway):
    large = ["grid.shape=[1024,1024,4096]", "run.backend=cpu"]
    whole, part = (spillway.plan(TALL, *large, f"--ranks={count}") for count in (1, 8))
    assert part["ranks"] == 8 and 1 / 8 < part["host_bytes"] / whole["host_bytes"] < 1 / 6
    spillway.call("plan", "deck.toml", "--ranks=1000", status=BAD_INPUT)


def test_random_stages_on_three_ranks(spillway):
    tests = spillway.program.parent / "spillway_tests"
    if not tests.exists():
        pytest.skip("the C++ tests are not beside the program")
    launched = Spillway(tests, spillway.folder, spillway.on_ranks(3).launcher)
    assert (
        launched.call("--gtest_filter=OnRanks.*", "--gtest_color=no").stdout.count(
            "[  PASSED  ] 1 test"
        )
        == 3
    )
