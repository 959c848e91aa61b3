"""The planner's choice against real runs of other tilings."""

import bisect
import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from .bench import GIB, Bench, RunError, Summary, rate
from .cases import deck_of

# Each has a shape of about 4 GiB, its steps, and a budget in GiB in which the link and the slabs
# compete for room.
GRIDS = {
    "heat": ([1024, 1024, 1024], 800, 1.5),
    "wave": ([768, 768, 640], 240, 2),
    "maxwell": ([512, 512, 640], 200, 1.5),
}
# Depths, as parts of the chosen one, each with its slabs, as parts of the widest that fits.
SWEEP: dict[float, list[float]] = {0.5: [1], 0.75: [1, 0.5], 1: [1, 0.5], 1.25: [1], 1.5: [1]}


def tiling(depth: int, slab: int) -> list[str]:
    return [f"run.steps_per_pass={depth}", f"run.slab={slab}"]


def widest_slab(bench: Bench, deck: list[str], fused: int, planes: int, depth: int) -> int:
    """The widest that leaves room to fuse as many steps, or 0."""

    def too_wide(slab: int) -> bool:
        arguments = [*bench.arguments(*deck, *tiling(depth, slab)), "run.backend=auto", "--json"]
        try:
            # A plan is much quicker if it has no GPU to open.
            plan = json.loads(bench.call("plan", *arguments, CUDA_VISIBLE_DEVICES=""))
        except RunError:
            return True
        return bool(plan["steps_per_stage"] < fused)

    return bisect.bisect_left(range(1, planes), True, key=too_wide)


def tilings(bench: Bench, deck: list[str], chosen: Summary) -> list[tuple[int, int]]:
    fused = chosen["steps_per_stage"]
    usual = min(chosen["steps_per_pass"], chosen["steps"])
    depths = [max(round(part * usual / fused), 1) * fused for part in SWEEP]
    with ThreadPoolExecutor() as pool:
        widest = pool.map(partial(widest_slab, bench, deck, fused, chosen["shape"][2]), depths)
    found = {
        (depth, max(int(part * slab), 1))
        for depth, slab, parts in zip(depths, widest, SWEEP.values(), strict=True)
        for part in parts
        if slab
    }
    return sorted(found - {(chosen["steps_per_pass"], chosen["slab"])})


def sweep(bench: Bench, name: str) -> None:
    shape, steps, gib = GRIDS[name]
    # A small grid's tables weigh more, so its budget shrinks less than its cells do.
    budget = f"run.gpu_memory={round(gib * GIB * bench.scale**2)} B"
    deck = [*deck_of(bench, name, shape, steps), budget, "run.memory=staged"]
    chosen = bench.run(f"{name}, the planner's choice", *deck)
    deck.append(f"run.fusion={str(chosen['steps_per_stage'] > 1).lower()}")
    rates = {}
    for depth, slab in tilings(bench, deck, chosen):
        label = f"{name}, {depth} by {slab}"
        with bench.attempt(label):
            rates[depth, slab] = rate(bench.run_quietly(label, *deck, *tiling(depth, slab)))
    if not rates:
        raise RunError("no other tiling ran")
    print("  pass x slab:", ", ".join(f"{d}x{s} {speed:.4g}" for (d, s), speed in rates.items()))
    bench.show(f"{name}, the choice / the best of the others", rate(chosen) / max(rates.values()))


def planner(bench: Bench) -> None:
    for name in GRIDS:
        if name in bench.cases:
            with bench.attempt(f"{name}, planner"):
                sweep(bench, name)
