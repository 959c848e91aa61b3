"""Measures the figures of docs/performance.md, on an 80 GB GPU with 125 GiB of RAM.

It never uses managed memory. It carries on after a run that fails, and then exits with 1.
"""

import argparse
import io
import sys
import time
from collections.abc import Callable
from pathlib import Path

from . import (
    axes,
    cpu,
    disk,
    equations,
    gradients,
    heat,
    planner,
    roofline,
    scans,
    shots,
    streaming,
    waves,
)
from .bench import ROOT, Bench
from .cases import CASES

Part = Callable[[Bench], None]

SCALABLE: list[Part] = [
    roofline.resident,
    roofline.large,
    shots.deepwave,
    shots.elastic_cube,
    disk.snapshots,
    disk.checkpoint,
    cpu.cpu,
    planner.planner,
]
OTHERS: list[Part] = [
    *(heat.heat, heat.together, heat.shapes, heat.sizes, heat.long_steps, heat.large_sink),
    *(scans.scan, scans.conduction, scans.large_conduction, scans.flow),
    *(waves.wave, waves.sound, waves.large_sound, waves.skull, waves.survey),
    *(equations.maxwell, equations.cahn_hilliard, equations.typed, equations.general),
    equations.elastic,
    *(gradients.shots, gradients.gradient, gradients.large_gradient),
    *(equations.kokkos, equations.statistics, cpu.radar, cpu.typed_cpu),
    *(streaming.cube, streaming.link, streaming.bits, streaming.overlap, axes.axes, disk.scratch),
]
PARTS = {part.__name__: part for part in SCALABLE + OTHERS}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=PARTS, metavar="PART", help=", ".join(PARTS))
    add(
        "--cases",
        nargs="+",
        choices=CASES,
        default=list(CASES),
        metavar="CASE",
        help=f"for resident, large and planner: {', '.join(CASES)}",
    )
    add(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="overrides for every deck, such as run.fusion=false",
    )
    add(
        "--scale",
        type=float,
        default=1,
        help="a factor for the sides and the steps, to try out these parts: "
        + ", ".join(part.__name__ for part in SCALABLE),
    )
    add("--program", type=Path, default=ROOT / "build/default/spillway")
    add("--scan", type=Path, help="100_fiberform.tif; see inputs/fiberform.toml")
    add("--marmousi", type=Path, help="marmousi_II_marine.vp, for the waves")
    add("--electrode", type=Path, help="TauFactor's electrode.tiff")
    add("--skull", type=Path, help="ITRUSST's skull_mask_bm7_dx_0.5mm.mat")
    add("--disk", type=Path, default=Path(), help="a folder for large files")
    add("--json", type=Path, help="where to write every run's summary, and the figures")
    options = parser.parse_args()
    allowed = [part.__name__ for part in SCALABLE] if options.scale != 1 else list(PARTS)
    options.only = options.only or allowed
    if fixed := [name for name in options.only if name not in allowed]:
        parser.error(f"--scale does not apply to {', '.join(fixed)}")
    return options


def main() -> int:
    options = parse_options()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    bench = Bench(
        program=options.program.resolve(),
        scan=options.scan,
        marmousi=options.marmousi,
        electrode=options.electrode,
        skull=options.skull,
        disk=options.disk,
        json_file=options.json,
        overrides=options.set,
        cases=options.cases,
        scale=options.scale,
    )
    for name in options.only:
        bench.part = name
        begin = time.perf_counter()
        with bench.attempt(name):
            PARTS[name](bench)
        print(f"== {name} took {time.perf_counter() - begin:.0f} s")
    if bench.failures:
        print(f"failed: {'; '.join(bench.failures)}")
    return 1 if bench.failures else 0
