"""Small budgets, the link and the CPU's share."""

import itertools
import json
import subprocess
import tempfile
from pathlib import Path

from .bench import Bench, rate
from .sources import wave_sources


def cube(bench: Bench) -> None:
    common = ["heat_96gib.toml", "output={final=false}"]
    fewer = ["grid.shape=[2900,2900,1451]", "time.steps=200"]
    resident = bench.run("cube, resident", *common, *fewer)
    size = ["grid.shape=[2900,2900,2900]", "run.gpu_memory=8GiB"]
    bench.show(
        "in 8 GiB / resident", rate(bench.run("cube, in 8 GiB", *common, *size)) / rate(resident)
    )


def link(bench: Bench) -> None:
    """The CPU's share in budgets that leave the link exposed."""
    warmth = ["heat_96gib.toml", "run.gpu_memory=0.5GiB"]
    waves = ["wave_96gib.toml", 'boundary.all={type="absorbing", thickness=16}']
    waves += [
        wave_sources([992] * 3),
        "receivers={position=[100,100,12]}",
        "run.gpu_memory=0.75GiB",
    ]
    for name, case in (
        ("heat", [*warmth, "grid.shape=[2048,2048,512]", "time.steps=640"]),
        ("wave", [*waves, "grid.shape=[992,992,992]", "time.steps=60"]),
    ):
        # A shared machine's link drifts from second to second, so the two take turns.
        rates: dict[str, list[float]] = {"0": [], "auto": []}
        for turn, share in enumerate(["0", "auto", "auto", "0"] * 2):
            settings = ["output={final=false}", f"run.cpu_share={share}"]
            rates[share].append(rate(bench.run(f"{name}, {share}, {turn}", *case, *settings)))
        bench.show("auto / GPU alone", sum(rates["auto"]) / sum(rates["0"]))


def bits(bench: Bench) -> None:
    """Every cell of a 3 GiB grid, in each memory mode and at each share."""
    common = ["heat_96gib.toml", "grid.shape=[1024,1024,768]", "time.steps=21", "output.slice={}"]
    common += ["heat.initial=350+50*sin(400*x+200*z)", "run.steps_per_pass=12", "run.slab=32"]
    with tempfile.TemporaryDirectory() as name:
        reference, other = Path(name) / "device", Path(name) / "other"
        bench.run_into(reference, *common, "run.memory=device")
        for memory in ("staged", "mapped"):
            for share in (0, 0.1, 0.5, 1):
                bench.run_into(other, *common, f"run.memory={memory}", f"run.cpu_share={share}")
                print(f"{memory}, CPU share {share}:", end=" ", flush=True)
                files = [reference / "final.h5", other / "final.h5"]
                subprocess.run([bench.program, "compare", *files], check=True)


def overlap(bench: Bench) -> None:
    """Passes so short that the link is busy both ways."""
    with tempfile.TemporaryDirectory() as name:
        trace = Path(name) / "trace.json"
        tiling = ["run.steps_per_pass=16", "run.slab=64", "run.cpu_share=0.03"]
        size = ["grid.shape=[1024,1024,3072]", "time.steps=32"]
        bench.run("overlap", "heat_96gib.toml", *size, *tiling, f"run.trace={trace}")
        events = json.loads(trace.read_text())["traceEvents"]
    tracks = ("cpu", "kernels", "upload", "download")
    spans = [event for event in events if event["name"] in tracks]
    changes = sorted(
        [(span["ts"], 1) for span in spans] + [(span["ts"] + span["dur"], -1) for span in spans]
    )
    busy = together = 0
    for (earlier, change), (later, _) in itertools.pairwise(changes):
        busy += change
        together += later - earlier if busy == len(tracks) else 0
    bench.show("seconds with all four at work", together / 1e6)
