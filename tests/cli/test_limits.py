"""A run too large for its machine is refused at the start, with what it needs and what it has."""

import re
import resource
from functools import partial

import numpy as np
import pytest
from decks import heat_deck, voxel_deck
from harness import BAD_INPUT, SHIPPED_DECKS, assert_mentions

KIB, MIB, GIB, TIB, PIB = (1024**power for power in range(1, 6))
UNITS = {"B": 1, "KiB": KIB, "MiB": MIB, "GiB": GIB, "TiB": TIB, "PiB": PIB}


def uniform_deck(shape, **sections):
    grid = {"shape": shape, "precision": "float32"}
    return heat_deck(grid=grid, heat={"initial": 300}, **sections)


def bytes_after(words, message):
    number, unit = re.search(rf"{words} ([\d.]+) (\w+)", message).groups()
    return float(number) * UNITS[unit]


def test_grid_beyond_any_machine(spillway):
    message = spillway.refusal(uniform_deck([16384, 16384, 65536]))
    assert_mentions(message, "deck.toml:2:", "grid.shape", "host memory", "smaller")
    assert 64 * TIB <= bytes_after("needs", message) <= 1.1 * 64 * TIB
    assert 0 < bytes_after("only", message) < 64 * TIB


@pytest.mark.parametrize(
    "job",
    [{"SLURM_MEM_PER_NODE": "96"}, {"SLURM_MEM_PER_CPU": "48", "SLURM_CPUS_ON_NODE": "2"}],
    ids=["per node", "per CPU"],
)
def test_grid_beyond_the_slurm_job(spillway, job):
    message = spillway.refusal(uniform_deck([256, 256, 512]), env=job)
    assert_mentions(message, "deck.toml:2:", "grid.shape", "Slurm", "ask for more memory")
    assert bytes_after("needs", message) >= 128 * MIB
    assert bytes_after("only", message) == 96 * MIB
    spillway.run(uniform_deck([32, 32, 32]), env=job)


@pytest.mark.parametrize(
    "shape", [[65536, 65536, 2], [2**21, 2**21, 2**22], [2**63 - 1] * 3, [1e30, 1, 1]], ids=str
)
def test_shape_that_would_overflow_an_index(spillway, shape):
    assert_mentions(spillway.refusal(uniform_deck(shape)), "deck.toml:2:", "grid.shape")


@pytest.mark.parametrize("repeat", [[4096, 4096, 4096], [10**6] * 3], ids=str)
def test_image_repeated_beyond_any_machine(spillway, repeat):
    sections = {"grid": {"shape": None}, "heat": {"initial": 0}, "image": {"repeat": repeat}}
    deck = voxel_deck(spillway.folder, np.zeros((8, 8, 8)), [1], [1], **sections)
    assert_mentions(spillway.refusal(deck), "image.repeat", "memory")


def test_end_that_no_run_could_reach(spillway):
    message = spillway.refusal(heat_deck(time={"end": 1e300}))
    assert_mentions(message, "time.end", "steps", "check the units")


def test_output_beyond_any_disk(spillway):
    output = {"directory": "out", "every": 1}
    message = spillway.refusal(uniform_deck([64, 64, 64], time={"steps": 2**39}, output=output))
    assert_mentions(message, "deck.toml:", "output.directory", "raise output.every")
    assert bytes_after("needs", message) == pytest.approx(512 * PIB, rel=0.05)
    assert bytes_after("only", message) < 512 * PIB


def test_gpu_budget_too_small_is_refused_with_the_least_that_will_do(spillway):
    deck = uniform_deck([128, 128, 128], run={"gpu_memory": "10 KiB"})
    message = spillway.refusal(deck, "run.backend=auto")
    assert_mentions(message, "deck.toml:", "run.gpu_memory", "one tile", "raise it")
    least = int(re.search(r"\((\d+) bytes\)", message)[1])
    assert spillway.plan(deck, f"run.gpu_memory={least} B")["gpu_bytes"] == least
    spillway.call("plan", "deck.toml", f"run.gpu_memory={least - 1} B", status=BAD_INPUT)


def test_resident_grid_beyond_the_gpu_budget(spillway):
    deck = uniform_deck([128, 128, 128], run={"gpu_memory": "4 MiB", "memory": "device"})
    message = spillway.refusal(deck, "run.backend=auto")
    assert_mentions(message, "run.gpu_memory", '"staged"')
    assert bytes_after("at least", message) >= 8 * MIB


def test_many_threads_run_under_an_address_space_limit(spillway):
    deck = [SHIPPED_DECKS / "wave_96gib.toml", "grid.shape=[512,256,24]", "time.steps=2"]
    deck += ["boundary.all=rigid", "receivers={position=[0,0,0]}", "run.backend=cpu"]
    deck += ['source=[{position=[9,9,9], wavelet={type="ricker", frequency=50}}]']
    threads = {"OMP_NUM_THREADS": "16", "OMP_STACKSIZE": "4M"}
    for size in range(600 * MIB, 740 * MIB, 10 * MIB):
        limit = partial(resource.setrlimit, resource.RLIMIT_AS, (size, size))
        assert "done" in spillway.call("run", *deck, env=threads, preexec_fn=limit).stdout
