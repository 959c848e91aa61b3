"""Surveys and gradients of sound, beside Deepwave and beyond the GPU's memory."""

import itertools
import math
import struct
import tempfile
from pathlib import Path

from .bench import Bench, Summary, quoted, rate, stepping_seconds
from .cases import WAVE_LAYER, deck_of
from .shots import Shot, compare, marmousi
from .sources import lattice

_SPACING, _MICROSECONDS = 1.75, 200


def _receivers(shape: list[int]) -> list[tuple[int, ...]]:
    """One beside each source, so that the adjoint field fills the grid too."""
    model = [side - 2 * WAVE_LAYER for side in shape]
    return list(itertools.product(*([node - 9 for node in nodes] for nodes in lattice(model))))


def _write_observed(path: Path, traces: int, samples: int) -> None:
    """SEG-Y with no positions."""
    binary = bytearray(400)
    struct.pack_into(">5h", binary, 16, _MICROSECONDS, 0, samples, 0, 5)
    trace = bytes(240) + struct.pack(
        f">{samples}f", *(0.01 * math.sin(i / 9) for i in range(samples))
    )
    path.write_bytes(bytes(3200) + binary + trace * traces)


def _run(bench: Bench, name: str, shape: list[int], steps: int, *overrides: str) -> Summary:
    receivers = _receivers(shape)
    with tempfile.TemporaryDirectory() as folder:
        observed, places = Path(folder, "observed.sgy"), Path(folder, "receivers.csv")
        _write_observed(observed, len(receivers), steps + 1)
        rows = (",".join(str(_SPACING * node) for node in nodes) for nodes in receivers)
        places.write_text("x,y,z\n" + "\n".join(rows))
        keys = [
            f"receivers={{positions={quoted(places)}}}",
            f"gradient.observed={quoted(observed)}",
        ]
        deck = deck_of(bench, "wave", shape, steps)
        summary = bench.run(name, *deck, *keys, 'output={slice={y="middle"}}', *overrides)
    print(f"  a tape of {summary['taped_steps']} steps, {summary['stored_states']} stored state(s)")
    return summary


def shots(bench: Bench) -> None:
    if bench.marmousi:
        marmousi(bench, bench.marmousi, 64)
    else:
        print("Marmousi: left out; give --marmousi")


def gradient(bench: Bench) -> None:
    name, side, steps = "a gradient, 256^3", 256, 600
    ours = _run(bench, name, [side] * 3, steps)
    shape = ours["shape"][::-1]
    sources = list(itertools.product(*lattice(shape)))
    shot = Shot(
        shape,
        _SPACING,
        ours["dt"],
        steps,
        WAVE_LAYER,
        80,
        sources,
        _receivers([side] * 3),
        gradient=True,
    )
    compare(bench, name, shot, stepping_seconds(ours), turns=3)


def large_gradient(bench: Bench) -> None:
    """The six fields alone take 81 GiB, so the host has room for only one stored state."""
    steps, one_state = 128, "run.stored_states=1"
    free = _run(bench, "a gradient, resident", [1024, 1024, 384], steps, "run.memory=device")
    alike = _run(
        bench, "with one stored state", [1024, 1024, 384], steps, "run.memory=device", one_state
    )
    large = _run(bench, "a gradient, too large", [1024, 1024, 3456], steps, one_state)
    bench.show("too large / resident", rate(large) / rate(free))
    bench.show("too large / resident, with one stored state each", rate(large) / rate(alike))
