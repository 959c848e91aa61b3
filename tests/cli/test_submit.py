"""The jobs that scripts/submit writes, with no Slurm."""

import re
import subprocess

import pytest
from decks import varied
from harness import BAD_INPUT, DONE, Output, assert_mentions, assert_same_results, environment
from resumable_decks import HEAT

DECK = varied(HEAT, run={"backend": "cpu"})


def run_job(script, task=None, status=DONE):
    job = {"SLURM_CPUS_ON_NODE": "1", "SLURM_ARRAY_TASK_ID": task}
    ended = subprocess.run(["bash"], input=script.encode(), env=environment(job), check=False)
    assert ended.returncode == status


def requested_bytes(script):
    return int(re.search(r"#SBATCH --mem=(\d+)M", script)[1]) * 2**20


@pytest.mark.parametrize("planes", [512, 32768])
def test_memory_holds_the_grid_whatever_the_gpu(spillway, planes):
    deck = varied(HEAT, grid={"shape": [1024, 1024, planes]}, heat={"source": None})
    script = spillway.submit(deck, "output.every=1000", "--dry-run").stdout
    assert 4 * 2**20 * planes < requested_bytes(script) < 2.2 * 4 * 2**20 * planes + 2**32


def test_site_options_pass_through(spillway):
    options = ["-A", "geo", "--gres=gpu:h100:1", "--mem", "9G", "--export", "ALL,A=1", "-t", "5"]
    result = spillway.submit(DECK, "time.steps=7", *options, "--dry-run")
    assert " ".join(options) in result.stderr
    assert "--mem" not in result.stdout and "time.steps=7" in result.stdout


def test_checkpoints_are_hourly_unless_the_deck_says(spillway):
    assert "wall_interval=1:00:00" in spillway.submit(DECK, "--dry-run").stdout
    assert "wall_interval" not in spillway.submit(DECK, "checkpoint.every=9", "--dry-run").stdout


@pytest.mark.parametrize("name", ["it's $(touch oops) `touch oops` {x} é", "a\nb;;esac"])
def test_text_stays_text(spillway, name):
    deck = varied(DECK, output={"directory": name})
    run_job(spillway.submit(deck, "--array=4", "--dry-run").stdout, "4")
    assert Output(spillway.folder / name / "task_4").summary()["status"] == "done"
    assert not (spillway.folder / "oops").exists()


def test_task_number_reaches_the_deck(spillway):
    script = spillway.submit(DECK, "heat.source={task}*x", "--array=1-7:3%2", "--dry-run").stdout
    assert re.findall(r"task_(\d+)", script) == ["1", "4", "7"]
    run_job(script, "5", status=BAD_INPUT)
    run_job(script, "4")
    expected = spillway.run(DECK, "heat.source=4*x", into="alone")
    assert_same_results(Output(spillway.folder / "out/task_4"), expected)


def test_finished_task_is_not_computed_again(spillway):
    for _ in range(2):
        run_job(spillway.submit(DECK, "--array=0-1", "--dry-run").stdout, "1")
    assert Output(spillway.folder / "out/task_1").summary()["resumed_from_step"] == 100


def test_disk_is_checked_with_the_checkpoints_that_the_job_adds(spillway):
    huge = {"shape": [16384, 16384, 2**20]}
    deck = varied(DECK, grid=huge, heat={"source": None}, output={"every": None, "final": False})
    assert_mentions(spillway.submit(deck, "--dry-run").stderr, "disk", "checkpoint={final=false}")
    assert "disk" not in spillway.submit(deck, "checkpoint={final=false}", "--dry-run").stderr


def test_sweep_as_windows_saves_it(spillway):
    scripts = []
    for text in (
        "time.steps=3\ntime.steps=4 'heat.source=x + y'\n",
        "\ufeff# Two runs\r\ntime.steps=3 \r\n\r\ntime.steps=4\t'heat.source=x + y'",
    ):
        (spillway.folder / "sweep.txt").write_bytes(text.encode())
        scripts.append(spillway.submit(DECK, "--sweep=sweep.txt", "--dry-run").stdout)
    assert scripts[0] == scripts[1] and "task_1" in scripts[0]


@pytest.mark.parametrize(
    "sweep, arguments, named",
    [
        ("", ["time.stepz=3"], "time.stepz"),
        ("", ["--array=5-2"], "--array"),
        ("", ["--array=0-99999999999"], "in parts"),
        ("", ["--sweep=absent.txt"], "absent.txt"),
        ("# Nothing\n", ["--sweep=sweep.txt"], "no tasks"),
        ("Shots\ntime.steps=3\n", ["--sweep=sweep.txt"], "sweep.txt:1"),
        ("time.steps=3\n'time.steps=4\n", ["--sweep=sweep.txt"], "sweep.txt:2"),
        ("time.steps=3\ntime.steps=-4\n", ["--sweep=sweep.txt"], "time.steps"),
        ("time.steps=3\n\ntime.steps=-4\n", ["--sweep=sweep.txt"], "task 1 (sweep.txt:3)"),
        ("time.steps=3\0\n", ["--sweep=sweep.txt"], "sweep.txt:1"),
        ("", ["--gpus=1", "steps=100"], "steps=100"),
        ("", ["-p", "gpu", "other.toml"], "one deck"),
        ("time.steps=3\n", ["--sweep=sweep.txt", "--array=0-1"], "tasks 0 to 0"),
    ],
)
def test_mistake_does_not_wait_in_the_queue(spillway, sweep, arguments, named):
    (spillway.folder / "sweep.txt").write_text(sweep)
    result = spillway.submit(DECK, *arguments, "--dry-run", status=BAD_INPUT)
    assert_mentions(result.stderr, named)


def test_checkpoint_of_another_problem_is_found_before_submitting(spillway):
    spillway.run(DECK, "checkpoint.final=true")
    result = spillway.submit(DECK, "heat.conductivity=1", "--dry-run", status=BAD_INPUT)
    assert_mentions(result.stderr, "heat.conductivity was 2")
