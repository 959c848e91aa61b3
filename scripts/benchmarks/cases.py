"""The 3D cases that are held against the roofline, each as a deck for a grid of any shape.

Shapes count the absorbing layers. Every grid streams along z, so that a resident one and a large
one have the same planes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from .bench import Bench, Summary
from .sources import APART, RICKER, dipoles, forces, wave_sources

WAVE_LAYER = 16
MAXWELL_LAYER = 12
ELASTIC_LAYER = 16


def heat(shape: list[int]) -> list[str]:
    return ["heat_96gib.toml", f"grid.shape={shape}"]


def materials(count: int, shape: list[int]) -> list[str]:
    """Grains a few cells wide, so that no tile has just one material."""
    grains = f"mod(floor(x / 7e-4) + floor(y / 5e-4) + floor(z / 9e-4), {count})"
    kinds = (
        f"{{value={value}, conductivity={400 / (1 + value)}, heat_capacity={3.45e6 - 2e5 * value}}}"
        for value in range(count)
    )
    keys = [f'image.formula="{grains}"', f"material=[{', '.join(kinds)}]"]
    return [*heat(shape), *keys, 'heat={initial="350 + 50 * sin(400 * x) * cos(300 * y)"}']


def source(shape: list[int]) -> list[str]:
    return [*heat(shape), 'heat.source="1e9 * (1 + x) * (1 + y) * (1 + z)"']


def gray_scott(shape: list[int]) -> list[str]:
    return ["pde_96gib.toml", f"grid.shape={shape}"]


def cahn_hilliard(shape: list[int]) -> list[str]:
    start = 'cahn_hilliard={initial="0.5 + 0.1 * sin(x / 9) * cos(y / 7)"}'
    return ["cahn_hilliard_pfhub.toml", f"grid.shape={shape}", start]


def maxwell(shape: list[int]) -> list[str]:
    """The deck's air, soil and pipe, turned so that every plane holds all three."""
    # Its grid has one more node than cells along each axis.
    model = [side - 2 * MAXWELL_LAYER - 1 for side in shape]
    # The pipe lies between the dipoles, since none may be in it.
    x, y = (0.005 * APART * (side // (2 * APART)) for side in model[:2])
    pipe = f"start={[x, y, 0]}, end={[x, y, 0.005 * model[2]]}, radius={0.01 + y / 30}"
    return [
        "maxwell_96gib.toml",
        f"grid.shape={model}",
        f'boundary.all={{type="absorbing", thickness={MAXWELL_LAYER}}}',
        f'shape[0].where="y < {0.88 * 0.005 * model[1]:.3f}"',
        f"shape[1].cylinder={{{pipe}}}",
        "receivers={position=[0.02,0.02,0.02]}",
        dipoles(model),
    ]


def wave(shape: list[int]) -> list[str]:
    model = [side - 2 * WAVE_LAYER for side in shape]
    return [
        "wave_96gib.toml",
        f"grid.shape={model}",
        # Sources lie beside every face, so layers that were left to the run would be thicker.
        f'boundary.all={{type="absorbing", thickness={WAVE_LAYER}}}',
        'wave={order=8, velocity="2000 + 300 * sin(x / 90) * cos(y / 70)"}',
        "time.dt=2e-4",
        "receivers={position=[7,7,7]}",
        wave_sources(model, RICKER),
    ]


def elastic(shape: list[int]) -> list[str]:
    model = [side - 2 * ELASTIC_LAYER for side in shape]
    vs = "1700 + 200 * sin(x / 90) * cos(y / 70)"
    return [
        "elastic_96gib.toml",
        f"grid.shape={model}",
        f'boundary={{all={{type="absorbing", thickness={ELASTIC_LAYER}}}}}',
        f'elastic={{vp="1.8 * ({vs})", vs="{vs}", density=2400}}',
        "time={dt=4e-4, steps=1}",
        "receivers={position=[7,7,7]}",
        forces(model),
    ]


@dataclass(frozen=True)
class Size:
    planes: int
    steps: int


@dataclass(frozen=True)
class Case:
    deck: Callable[[list[int]], list[str]]
    least_bytes: int
    """What one unfused step must move for each cell."""
    plane: tuple[int, int]
    resident: Size
    large: Size | None
    """96 GiB."""
    large_output: str = "output={final=false}"


# Heat's large run writes slices, as a real one would, since it is also timed from start to exit.
SLICES = 'output={every=100, slice={y="middle"}}'
CASES = {
    "heat": Case(heat, 8, (2048, 2048), Size(1280, 300), Size(6144, 2000), SLICES),
    "materials3": Case(partial(materials, 3), 9, (2048, 1024), Size(1024, 300), Size(9824, 400)),
    "materials8": Case(partial(materials, 8), 9, (2048, 1024), Size(1024, 300), None),
    "source": Case(source, 12, (2048, 1024), Size(768, 300), Size(6144, 540)),
    "gray_scott": Case(gray_scott, 16, (2048, 1024), Size(768, 200), Size(6144, 400)),
    "cahn_hilliard": Case(cahn_hilliard, 20, (2048, 1024), Size(1024, 300), Size(12288, 400)),
    "maxwell": Case(maxwell, 74, (1024, 1024), Size(608, 100), Size(3808, 240)),
    "wave": Case(wave, 16, (1024, 1024), Size(1280, 200), Size(7632, 360)),
    "elastic": Case(elastic, 120, (1024, 1024), Size(640, 100), Size(1976, 200)),
}


def deck_of(bench: Bench, name: str, shape: list[int], steps: int) -> list[str]:
    """In float32, and with no field written."""
    keys = [f"time.steps={bench.steps(steps)}", "grid.precision=float32", "output={final=false}"]
    return [*CASES[name].deck(bench.sides(*shape)), *keys]


def resident_deck(bench: Bench, name: str) -> list[str]:
    case = CASES[name]
    return deck_of(bench, name, [*case.plane, case.resident.planes], case.resident.steps)


def large_deck(bench: Bench, name: str) -> list[str]:
    case = CASES[name]
    assert case.large
    deck = deck_of(bench, name, [*case.plane, case.large.planes], case.large.steps)
    return [*deck, case.large_output, "run.host_memory=100GiB"]


def resident_run(bench: Bench, name: str) -> Summary:
    return bench.once(f"{name}, resident", *resident_deck(bench, name), "run.memory=device")


def large_run(bench: Bench, name: str) -> Summary:
    return bench.once(f"{name}, 96 GiB", *large_deck(bench, name), "run.memory=staged")
