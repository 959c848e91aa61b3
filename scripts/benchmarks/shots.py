"""Waves with absorbing layers beside Deepwave: sound at order 8, and elastic waves at order 4."""

import importlib.util
import itertools
import math
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from .bench import Bench, RunError, apart, quoted, stepping_seconds
from .cases import ELASTIC_LAYER, WAVE_LAYER, deck_of
from .sources import lattice


@dataclass(frozen=True)
class Shot:
    """Shapes and nodes are in Deepwave's order, with the slowest axis first."""

    shape: list[int]
    spacing: float
    dt: float
    steps: int
    layer: int
    frequency: float
    sources: list[tuple[int, ...]]
    receivers: list[tuple[int, ...]]
    section: Path | None = None
    """Velocities with depth fastest. Without it, they are those of the case `wave`."""
    elastic: bool = False
    """The medium and the sources are then those of the case `elastic`."""
    is_survey: bool = False
    """Each source is then a shot of its own."""
    gradient: bool = False


def deepwave_seconds(shot: Shot, turns: int, on_cpu: bool) -> tuple[float, float]:
    """Medians: of its steps alone, and of a whole call."""
    torch, peer = map(importlib.import_module, ("torch", "deepwave"))
    device = "cpu" if on_cpu else "cuda"
    if shot.section:
        values = torch.frombuffer(bytearray(shot.section.read_bytes()), dtype=torch.float32)
        velocity = values.reshape(shot.shape[::-1]).T.contiguous().to(device)
    else:
        y, x = (shot.spacing * torch.arange(side, device=device) for side in shot.shape[1:])
        ripple = torch.sin(x / 90) * torch.cos(y / 70)[:, None]
        plane = 1700 + 200 * ripple if shot.elastic else 2000 + 300 * ripple
        velocity = plane.expand(shot.shape).contiguous()
    shots = len(shot.sources) if shot.is_survey else 1
    sources = torch.tensor(shot.sources, device=device).reshape(shots, -1, len(shot.shape))
    receivers = torch.tensor([shot.receivers] * shots, device=device)
    velocity.requires_grad_(shot.gradient)

    if shot.elastic:
        rigidity = 2400 * velocity**2
        medium = [(1.8**2 - 2) * rigidity, rigidity, torch.full_like(velocity, 1 / 2400)]
        propagate, order, suffix = peer.elastic, 4, "_z"
    else:
        medium, propagate, order, suffix = [velocity], peer.scalar, 8, ""

    def seconds(steps: int) -> float:
        wavelet = peer.wavelets.ricker(shot.frequency, steps, shot.dt, 1.5 / shot.frequency)
        amplitudes = wavelet.repeat(*sources.shape[:2], 1).to(device)
        begin = time.perf_counter()
        points = {
            "source_amplitudes": amplitudes,
            "source_locations": sources,
            "receiver_locations": receivers,
        }
        result = propagate(
            *medium,
            shot.spacing,
            shot.dt,
            **{name + suffix: value for name, value in points.items()},
            accuracy=order,
            pml_width=shot.layer,
            pml_freq=shot.frequency,
            check_output_finite=False,
        )
        if shot.gradient:
            (result.receiver_amplitudes**2).sum().backward()
        if not on_cpu:
            torch.cuda.synchronize()
        elapsed = time.perf_counter() - begin
        if result.info.step_ratio != 1:
            raise RunError("Deepwave took shorter steps than it was given")
        return elapsed

    # The difference from a short call leaves out its set-up, as our stepping time leaves out ours.
    few = max(shot.steps // 20, 2)
    seconds(few)
    pairs = [(seconds(few), seconds(shot.steps)) for _ in range(turns)]
    short, whole = map(statistics.median, zip(*pairs, strict=True))
    return (whole - short) * shot.steps / (shot.steps - few), whole


def compare(bench: Bench, name: str, shot: Shot, ours: float, turns: int) -> None:
    if not importlib.util.find_spec("deepwave"):
        print(f"{name}: {ours:.4g} s; Deepwave is left out, since it is not installed")
        return
    theirs, whole = apart(deepwave_seconds, shot, turns, "run.backend=cpu" in bench.overrides)
    bench.keep(f"{name}, Deepwave", {"stepping_seconds": theirs, "call_seconds": whole})
    updates = math.prod(side + 2 * shot.layer for side in shot.shape) * shot.steps
    updates *= len(shot.sources) if shot.is_survey else 1
    print(
        f"{name}: {ours:.4g} s; Deepwave {theirs:.4g} s, {updates / theirs / 1e9:.3g} Gcell/s, "
        f"or {whole:.4g} s with its set-up"
    )
    bench.show(f"{name}, our rate / Deepwave's", theirs / ours)


def cube(bench: Bench) -> None:
    name = "wave, 768^3"
    ours = bench.run(name, *deck_of(bench, "wave", [768] * 3, 300), "run.memory=device")
    shape = ours["shape"][::-1]
    nodes = list(itertools.product(*lattice(shape)))
    shot = Shot(shape, 1.75, ours["dt"], ours["steps"], WAVE_LAYER, 80, nodes, [(4, 4, 4)])
    compare(bench, name, shot, stepping_seconds(ours), turns=1)


def elastic_cube(bench: Bench) -> None:
    name = "elastic, 640^3"
    ours = bench.run(name, *deck_of(bench, "elastic", [640] * 3, 200), "run.memory=device")
    shape = ours["shape"][::-1]
    nodes = list(itertools.product(*lattice(shape)))
    shot = Shot(
        shape, 5, ours["dt"], ours["steps"], ELASTIC_LAYER, 25, nodes, [(2, 2, 2)], elastic=True
    )
    compare(bench, name, shot, stepping_seconds(ours), turns=1)


def marmousi(bench: Bench, section: Path, shots: int = 1) -> None:
    name = f"Marmousi, {shots} shot(s)"
    line: list[tuple[int, ...]] = [(2, x) for x in range(500)]
    places = [250] if shots == 1 else range(29, 29 + 7 * shots, 7)
    shot = Shot(
        [174, 500],
        20,
        1e-3,
        bench.steps(4000),
        20,
        6,
        [(2, x) for x in places],
        line,
        section,
        is_survey=True,
    )
    layout = 'type="float32", shape=[500,1,174], order="xyz", spacing=20'
    points = f"positions={[[20 * x, 0, 40] for x in places]}"
    wavelet = f'wavelet={{type="ricker", frequency={shot.frequency}}}'
    deck = [
        "wave_96gib.toml",
        'grid={shape=[500,1,174], spacing=20, precision="float32"}',
        f"wave={{order=8, velocity={{file={quoted(section)}, {layout}}}}}",
        f'boundary.all={{type="absorbing", thickness={shot.layer}}}',
        *(
            [f"source=[{{{points}, {wavelet}}}]"]
            if shots == 1
            else [f"source=[{{{wavelet}}}]", f"survey={{{points}}}"]
        ),
        "receivers={line={start=[0,0,40], end=[9980,0,40], count=500}}",
        f"time={{dt={shot.dt}, steps={shot.steps}}}",
        "output={final=false}",
    ]
    runs = [bench.run_quietly(f"{name}, {turn}", *deck) for turn in range(5)]
    compare(bench, name, shot, statistics.median(map(stepping_seconds, runs)), turns=5)
    bench.show("ours from start to exit, s", statistics.median(run["wall_seconds"] for run in runs))


def deepwave(bench: Bench) -> None:
    with bench.attempt("wave, 768^3"):
        cube(bench)
    if bench.marmousi:
        marmousi(bench, bench.marmousi)
    else:
        print("Marmousi: left out; give --marmousi")
