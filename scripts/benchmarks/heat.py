"""Heat in other shapes, sizes and precisions, and in a real part."""

import subprocess
import tempfile
from pathlib import Path

from .bench import Bench, rate
from .cases import large_deck, large_run, resident_run
from .cpu import cpu_heat
from .roofline import show_large, show_resident


def heat(bench: Bench) -> None:
    show_resident(bench, "heat")
    show_large(bench, "heat")
    deck = "heat_96gib.toml"
    doubles = ["grid.shape=[2048,1024,1024]", "grid.precision=float64", "time.steps=400"]
    wide = bench.run("heat, resident, float64", deck, *doubles, "run.memory=device")
    bench.show("float64 / roofline", rate(wide) / bench.roofline(16))
    tight = bench.run("heat, 96 GiB in 10", deck, "run.gpu_memory=10GiB")
    bench.show("96 GiB in 10 / resident", rate(tight) / rate(resident_run(bench, "heat")))


def together(bench: Bench) -> None:
    alone, host = large_run(bench, "heat"), cpu_heat(bench)
    both = bench.run("heat, 96 GiB, with the CPU", *large_deck(bench, "heat"), "run.cpu_share=auto")
    bench.show("with the CPU / GPU alone", rate(both) / rate(alone))
    bench.show("with the CPU / (GPU + half the CPU)", rate(both) / (rate(alone) + rate(host) / 2))


def shapes(bench: Bench) -> None:
    rates = []
    for shape in ([2048, 2048, 1024], [1999, 2003, 1001], [64, 4096, 4096], [4096, 4096, 64]):
        settings = [f"grid.shape={shape}", "time.steps=400", "output.final=false"]
        rates.append(rate(bench.run(f"heat, {shape}", "heat_96gib.toml", *settings)))
        bench.show("over the first", rates[-1] / rates[0])
    settings = ["grid.shape=[2048,2048,1024]", "time.steps=400", "output.final=false"]
    settings.append('boundary={all={type="fixed", value=300}}')
    fixed = bench.run("heat, six fixed faces", "heat_96gib.toml", *settings)
    bench.show("over the first", rate(fixed) / rates[0])


def sizes(bench: Bench) -> None:
    """For scripts/plot, with the runs of `heat` at 20 and 96 GiB."""
    for gib, shape in {1: [640, 640, 656], 4: [1024, 1024, 1024], 40: [2048, 2048, 2560]}.items():
        size = [f"grid.shape={shape}", "time.steps=400", "output.final=false"]
        bench.run(f"heat, {gib} GiB", "heat_96gib.toml", *size)


def sink_grid(side: int, planes: int) -> list[str]:
    """The same heat sink, on any grid."""
    shape = [side, side, planes]
    return [f"grid.shape={shape}", f"grid.spacing={[0.0512 / cells for cells in shape]}"]


def long_steps(bench: Bench) -> None:
    deck = "heat_sink.toml"
    slowest = "time.end=112"
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, method) for method in ("rkl", "euler")]
        for folder in folders:
            small = [*sink_grid(128, 128), slowest, f"time.method={folder.name}"]
            summary = bench.run_into(folder, deck, *small, "receivers.interval=1.12")
        change = max(material["max"] for material in summary["result"]["materials"]) - 25
        for file in ("final.h5", "receivers.h5"):
            command = [str(bench.program), "compare", *(str(folder / file) for folder in folders)]
            print(f"long steps against Euler's, in a change of {change:.4g}:")
            subprocess.run([*command, f"--tolerance={1e-3 * change}"], check=True)
    common = [*sink_grid(512, 512), "output.final=false"]
    short = bench.run("sink, Euler", deck, *common, "time.method=euler", "time.steps=3000")
    long = bench.run("sink, long steps", deck, *common, slowest)
    seconds = short["performance"]["stepping_seconds"] * long["time"] / short["time"]
    bench.show("long steps, s", long["performance"]["total_seconds"])
    bench.show("Euler's, extrapolated, over that", seconds / long["performance"]["total_seconds"])


def large_sink(bench: Bench) -> None:
    common = ["heat_sink.toml", "time.steps=1", "time.dt=0.02", "output.final=false"]
    resident = bench.run("sink, resident", *common, *sink_grid(1536, 832), "run.memory=device")
    large = bench.run("sink, 96 GiB", *common, *sink_grid(1536, 1680))
    bench.show("96 GiB / resident", rate(large) / rate(resident))
