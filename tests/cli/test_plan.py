"""`spillway plan`."""

import math

import numpy as np
import pytest
from decks import heat_deck, voxel_deck
from harness import assert_mentions
from wave_decks import wave_deck

MIB, GIB, TIB = 2**20, 2**30, 2**40


def uniform_deck(shape, **run):
    grid = {"shape": shape, "precision": "float32"}
    return heat_deck(grid=grid, heat={"initial": 300}, time={"steps": 200}, run=run)


def test_plan_foretells_the_run_and_writes_nothing(spillway):
    deck = heat_deck(grid={"shape": [50, 60, 70]}, time={"end": 0.3}, output={"every": 20})
    plan = spillway.plan(deck, "run.backend=cpu")
    assert [file.name for file in spillway.folder.iterdir()] == ["deck.toml"]
    assert plan["steps"] == math.ceil(0.3 / plan["dt"])
    assert (plan["shape"], plan["gpu_bytes"], plan["warnings"]) == ([50, 60, 70], 0, [])

    output = spillway.run(deck)
    for key in ("dt", "steps", "time", "backend", "memory", "slab", "steps_per_pass", "tiles"):
        assert plan[key] == output.summary()[key], key
    written = sum(file.stat().st_size for file in output.path.iterdir())
    assert written <= plan["disk_bytes"] <= 1.1 * written


def test_plan_in_words(spillway):
    deck = spillway.deck_file(heat_deck(time={"steps": 12, "dt": 0.001}))
    text = spillway.call("plan", deck).stdout
    assert_mentions(text, "7 x 9 x 11", "12 steps", "dt = 0.001", "tiling", "host", "GPU", "disk")


def test_grid_that_no_machine_could_allocate_is_planned_with_a_warning(spillway):
    plan = spillway.plan(uniform_deck([16384, 16384, 65536], backend="cpu"))
    assert 64 * TIB <= plan["host_bytes"] <= 1.1 * 64 * TIB
    assert any("host memory" in warning for warning in plan["warnings"])


@pytest.mark.parametrize(
    "shape, memory, tiled", [([64, 64, 64], "device", False), ([512, 512, 8192], "staged", True)]
)
def test_budget_stands_in_for_a_gpu(spillway, shape, memory, tiled):
    deck = uniform_deck(shape, backend="cuda", gpu_memory="256 MiB")
    plan = spillway.plan(deck, env={"CUDA_VISIBLE_DEVICES": ""})
    assert (plan["backend"], plan["memory"], plan["tiles"] > 1) == ("cuda", memory, tiled)
    assert 0 < plan["gpu_bytes"] <= 256 * MIB
    assert plan["host_bytes"] <= 1.1 * 4 * math.prod(shape) + GIB


@pytest.mark.parametrize("backend", ["cpu", "cuda"])
def test_deck_overrules_the_tiling(spillway, backend):
    run = {"backend": backend, "gpu_memory": "256 MiB", "slab": 5, "steps_per_pass": 7}
    plan = spillway.plan(uniform_deck([64, 64, 64], **run), env={"CUDA_VISIBLE_DEVICES": ""})
    assert (plan["slab"], plan["steps_per_pass"]) == (5, 7)


def test_plan_shows_a_parts_size_materials_and_fields(spillway):
    labels = np.arange(60).reshape(5, 1, 12) < 15
    deck = voxel_deck(spillway.folder, labels, [2, 7], [3, 3], heat={"source": "10 * x"})
    plan = spillway.plan(deck)
    assert (plan["dimensions"], plan["unused_faces"]) == (2, ["y_min", "y_max"])
    assert plan["extent"] == [6, 0.25, 0.625]
    assert [material["share"] for material in plan["materials"]] == [0.75, 0.25]
    ranges = {name: (field["min"], field["max"]) for name, field in plan["fields"].items()}
    assert (ranges["conductivity"], ranges["source"]) == ((2, 7), (12.5, 67.5))
    text = spillway.call("plan", "deck.toml").stdout
    assert_mentions(text, "2D: x from 1 to 7 m", "y_min, y_max are unused", "material[1] 25%")
    assert_mentions(text, "conductivity 2 to 7 W/(m K)", "accuracy", "takes")


def test_plan_shows_a_waves_resolution_and_errors(spillway):
    deck = wave_deck(wave={"velocity": "1500 + z"}, receivers={"position": [20, 0, 20]})
    plan = spillway.plan(deck)
    assert (plan["extent"], plan["points_per_wavelength"]) == ([400, 0, 300], 4)
    assert (plan["fields"]["velocity"]["min"], plan["fields"]["velocity"]["max"]) == (1500, 1800)
    assert set(plan["expected_error"]) == {"space", "time", "layers"}
    assert_mentions(spillway.call("plan", "deck.toml").stdout, "4 points in the shortest")


def test_estimate_of_the_time_grows_with_the_work(spillway):
    small, large = (
        spillway.plan(heat_deck(grid={"shape": [200, 200, planes]}, time={"steps": steps}))
        for planes, steps in ((100, 10_000), (400, 50_000))
    )
    assert large["estimated_seconds"] / small["estimated_seconds"] == pytest.approx(20, rel=0.3)
