"""What the planner chooses and says, for GPUs that need not be here."""

import re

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


def test_uniform_heat_is_fused_where_that_gains(spillway):
    def fused_steps(*overrides):
        return spillway.plan(HEAT, "run.gpu_memory=10GiB", *overrides, **NO_GPU)["steps_per_stage"]

    assert fused_steps() == fused_steps("receivers.position=[0.1,0.1,0.1]") == 4
    assert fused_steps("run.fusion=false") == fused_steps("output.history_every=1") == 1
    assert fused_steps("heat.source=x") == fused_steps("run.gpu_memory=200MiB") == 1
