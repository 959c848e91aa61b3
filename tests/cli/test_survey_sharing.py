"""Surveys that are stopped and resumed, or shared among ranks and jobs."""

import re
import shutil
import signal

import pytest
from decks import varied
from harness import (
    BAD_INPUT,
    CHECKOUT,
    DONE,
    STOPPED,
    Output,
    assert_mentions,
    assert_same_results,
    wait_until,
)
from survey_decks import B_SCAN, WAVE, observed
from test_submit import run_job

NO_TIME = {"SLURM_JOB_ID": "1", "SLURM_JOB_END_TIME": "1000"}
BRIEF = ["run.steps_per_pass=260", "run.shots_at_once=2"]


@pytest.fixture
def deck(spillway):
    return varied(observed(spillway, WAVE), gradient={"image": True})


def stop_after_two_shots(spillway, deck):
    """A run with no time takes one pass."""
    printed = ""
    while "with 2 of 5 shot(s) done" not in printed:
        printed = spillway.attempt(deck, "--resume", *BRIEF, status=STOPPED, env=NO_TIME).stdout


def test_a_gradient_gets_to_its_end_a_pass_at_a_time(spillway, deck):
    expected = spillway.run(deck, into="whole")
    plans = (["run.stored_states=2", *BRIEF], ["run.steps_per_pass=370", "run.shots_at_once=2"])
    stops = 0
    while spillway.attempt(
        deck, "--resume", *plans[stops % 2], status=None, env=NO_TIME
    ).returncode:
        assert Output(spillway.folder / "out").summary()["status"] == "stopped" and stops < 90
        stops += 1
    assert stops > 20
    assert_same_results(Output(spillway.folder / "out"), expected)


def test_a_resumed_survey_repeats_no_shot_that_is_done(spillway):
    expected = spillway.run(B_SCAN, into="whole")
    stop_after_two_shots(spillway, B_SCAN)
    assert_mentions(spillway.attempt(B_SCAN, status=BAD_INPUT).stderr, "--resume")
    longer = spillway.attempt(B_SCAN, "time.end=4e-9", "--resume", status=BAD_INPUT)
    assert_mentions(longer.stderr, "the problem has changed")
    output = spillway.run(B_SCAN, "--resume", *BRIEF)
    assert output.summary()["resumed_from_step"] == 2 * expected.summary()["steps"]
    assert not output.checkpoints()
    assert_same_results(output, expected)


@pytest.mark.parametrize("pattern", ["checkpoint_*.h5", "sum_*.h5"])
def test_the_shots_of_a_damaged_file_are_run_again(spillway, deck, pattern):
    expected = spillway.run(deck, into="whole")
    stop_after_two_shots(spillway, deck)
    file = min((spillway.folder / "out").glob(pattern))
    file.write_bytes(file.read_bytes()[:-900] + bytes(range(100)) * 9)
    assert_mentions(spillway.attempt(deck, "--resume").stderr, file.name, "damaged")
    assert_same_results(Output(spillway.folder / "out"), expected)


@pytest.mark.parametrize(("ranks", "how"), [(1, signal.SIGKILL), (2, signal.SIGUSR1)])
def test_a_signal_loses_no_finished_shot(spillway, ranks, how):
    many = {"positions": None, "line": {"start": [20, 0, 20], "end": [380, 0, 20], "count": 30}}
    deck = observed(spillway, varied(WAVE, survey=many))
    expected = spillway.run(deck, into="whole")
    output = Output(spillway.folder / "out")
    with (spillway.on_ranks(ranks) if ranks > 1 else spillway).started(deck) as process:
        wait_until(output.checkpoints)
        process.send_signal(how)
        assert process.wait() == (STOPPED if ranks > 1 else -signal.SIGKILL)
    spillway.run(deck, "--resume")
    assert output.summary()["resumed_from_step"] > 0
    assert_same_results(output, expected)


def test_ranks_share_the_shots(spillway, deck):
    expected = spillway.run(deck, into="alone")
    for count, settings in [(2, []), (3, ["run.shots_at_once=2"]), (6, [])]:
        output = spillway.on_ranks(count).run(deck, *settings)
        assert output.summary()["ranks"] == count
        assert_same_results(output, expected)


def test_parts_are_joined_and_a_missing_one_is_run(spillway, deck):
    expected = spillway.run(deck, into="whole")
    for part in (2, 0):
        spillway.run(deck, f"run.part={part}", "run.parts=3")
    assert Output(spillway.folder / "out/part_2").summary()["shots_done"] == 2
    changed = spillway.attempt(deck, "wave.velocity=1700", "--resume", status=BAD_INPUT)
    assert_mentions(changed.stderr, "part_0", "wave.velocity")
    output = spillway.run(deck, "--resume")
    passes = [one.summary()["performance"]["passes"] for one in (output, expected)]
    assert 5 * passes[0] == 2 * passes[1]
    assert_same_results(output, expected)


def test_parts_are_discarded_only_on_request(spillway):
    spillway.run(WAVE, "run.part=1", "run.parts=2")
    assert_mentions(spillway.attempt(WAVE, status=BAD_INPUT).stderr, "part_1", "--resume")
    spillway.attempt(WAVE, "--overwrite", *BRIEF, status=STOPPED, env=NO_TIME)
    assert not (spillway.folder / "out/part_1").exists()


def test_submit_writes_an_array_and_the_job_that_joins_it(spillway):
    deck = varied(WAVE, run={"backend": "cpu"})
    printed = spillway.submit(deck, "--parts=2", "--dry-run")
    assert re.search(r"--array=0-1 .*--dependency=afterok:JOB", printed.stderr, re.DOTALL)
    array, joining = printed.stdout.split("#!/bin/bash")[1:]
    for script, task in [(array, "1"), (array, "0"), (joining, None)]:
        run_job(script, task, DONE)
    found = Output(spillway.folder / "out")
    assert found.summary()["performance"]["passes"] == 0
    assert (found.receivers()["traces"] == spillway.run(deck, into="a").receivers()["traces"]).all()


@pytest.mark.parametrize("name", ["survey", "gradient"])
def test_released_checkpoints_resume_within_the_last_shot(spillway, name):
    """The version that wrote them wrote the results beside them. Neither is rewritten."""
    folder = CHECKOUT / "tests/checkpoints/format_1" / name
    (spillway.folder / "out").mkdir()
    for file in folder.glob("*_*.h5"):
        shutil.copy(file, spillway.folder / "out")
    output = spillway.run(folder / "deck.toml", "--resume")
    newest = max(folder.glob("checkpoint_*.h5"))
    assert output.summary()["resumed_from_step"] == int(newest.stem[-6:])
    stored, found = Output(folder / "results").results(), output.results()
    assert len(stored) > 1 and [file for file in stored if found[file] != stored[file]] == []
