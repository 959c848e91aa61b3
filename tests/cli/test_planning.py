"""What the planner chooses and says, for GPUs that need not be here."""

import re

import pytest
from harness import SHIPPED_DECKS, assert_mentions

HEAT = SHIPPED_DECKS / "heat_96gib.toml"
NO_GPU = {"env": {"CUDA_VISIBLE_DEVICES": ""}}


def test_wide_planes_get_a_budget_that_hides_the_link(spillway):
    notes = spillway.call("plan", HEAT, "run.gpu_memory=1GiB", **NO_GPU).stderr
    assert_mentions(notes, "run.gpu_memory", "too wide", "of the resident rate")
    enough = re.search(r"; (.*) would hide it", notes)[1]
    assert (
        "too wide" not in spillway.call("plan", HEAT, f"run.gpu_memory={enough}", **NO_GPU).stderr
    )


def test_heat_is_fused_where_that_gains(spillway):
    def fused_steps(*overrides):
        return spillway.plan(HEAT, "run.gpu_memory=10GiB", *overrides, **NO_GPU)["steps_per_stage"]

    assert fused_steps() == fused_steps("receivers.position=[0.1,0.1,0.1]") == 4
    assert fused_steps("run.fusion=false") == fused_steps("output.history_every=1") == 1
    assert fused_steps("run.gpu_memory=200MiB") == 1
    assert fused_steps("heat.source=x") == 3


@pytest.mark.parametrize(
    ("rate", "more", "steps"),
    [
        ("laplace(u) - u^3", [], 4),
        ("laplace(u) - u^3", ["pde.method=rk2"], 2),
        ("laplace(u) + dx(u)", ["boundary.all=periodic"], 4),
        ("laplace(u) + dx(u)", [], 0),
        ("laplace(u)", ["pde.order=4"], 0),
        ("laplace(u)", ['boundary.x_min={type="fixed", value=0}'], 0),
        ("laplace(u) + sin(u) * exp(-u) * tanh(u)", [], 0),
        ("laplace(u)", ["receivers.position=[1,1,1]"], 0),
        ("laplace(u)", ["receivers.position=[1,1,1]", "receivers.interval=0.2"], 4),
    ],
)
def test_typed_steps_are_fused_where_that_keeps_the_bits_and_gains(spillway, rate, more, steps):
    deck = {
        "grid": {"shape": [64, 64, 64], "spacing": 1},
        "pde": {"method": "euler", "fields": {"u": {"initial": "sin(x)", "rate": rate}}},
        "time": {"dt": 0.01, "steps": 1000},
    }
    plan = spillway.plan(deck, "run.backend=cpu", *more)
    assert (plan["fused"], plan["steps_per_stage"]) == (steps > 0, max(steps, 1))


def test_a_bound_on_host_memory_thins_the_cpus_slabs(spillway):
    deck = [HEAT, "grid.shape=[8192,512,512]", "run.backend=cpu", "run.fusion=true"]
    free, bound = spillway.plan(*deck), spillway.plan(*deck, "run.host_memory=9.5GiB")
    assert free["host_bytes"] > 9.5 * 2**30 >= bound["host_bytes"]
    assert bound["steps_per_stage"] == 4 and bound["slab"] < free["slab"]


def test_a_bound_on_host_memory_leaves_the_cpu_its_share(spillway):
    deck = [HEAT, "grid.shape=[1024,1024,512]", "run.gpu_memory=2GiB", "run.cpu_share=0.3"]
    free = spillway.plan(*deck, **NO_GPU)["host_bytes"]
    bound = [*deck, f"run.host_memory={free - 2**29} B"]
    assert spillway.plan(*bound, **NO_GPU)["host_bytes"] < free
    assert "CPU share 0.3" in spillway.call("plan", *bound, **NO_GPU).stdout


def test_a_managed_deck_says_when_it_is_not_using_managed_memory(spillway):
    deck = [SHIPPED_DECKS / "heat_managed.toml", "grid.shape=[9,9,9]", "time.steps=2"]
    for backend in ("auto", "cpu"):
        notes = spillway.call("run", *deck, f"run.backend={backend}", **NO_GPU).stderr
        assert_mentions(notes, "run.memory", "managed memory is not in use")
    assert_mentions(spillway.call("plan", *deck, **NO_GPU).stderr, "would not use managed memory")
