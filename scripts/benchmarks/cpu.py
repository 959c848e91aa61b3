"""The CPU alone, beside its peers."""

import importlib.util
import itertools

from .bench import Bench, Summary, apart, rate
from .peers import devito_gray_scott, devito_rate, gprmax_seconds, py_pde_gray_scott
from .sources import rigid_waves

CPU_SHAPE = (1024, 1024, 512)
ON_CPU = ["run.backend=cpu", "output={final=false}", "grid.precision=float32"]


def cpu_heat(bench: Bench) -> Summary:
    size = [f"grid.shape={bench.sides(*CPU_SHAPE)}", f"time.steps={bench.steps(200)}"]
    return bench.once("CPU, heat", "heat_96gib.toml", *size, *ON_CPU)


def cpu_wave(bench: Bench) -> Summary:
    deck = [*rigid_waves(bench.sides(*CPU_SHAPE)), "receivers.remove_dispersion=false"]
    return bench.run("CPU, wave", *deck, f"time.steps={bench.steps(50)}", *ON_CPU)


def cpu(bench: Bench) -> None:
    for name, run, order in (("heat", cpu_heat, 2), ("wave", cpu_wave, 8)):
        with bench.attempt(f"CPU, {name}"):
            ours = run(bench)
            if not importlib.util.find_spec("devito"):
                print("  Devito is left out, since it is not installed")
                continue
            theirs = apart(devito_rate, ours["shape"], order, bench.steps(40))
            bench.keep(f"CPU, {name}, Devito", {"gcells_per_second": theirs})
            bench.show(f"{name} / Devito's {theirs:.2f} Gcell/s", rate(ours) / theirs)


def radar(bench: Bench) -> None:
    """Maxwell's equations on the CPU, on 300 cells a side with the layers."""
    model = ["grid.shape=[280,280,280]", 'boundary.all={type="absorbing", thickness=10}']
    sources = [list(place) for place in itertools.product([0.2, 0.45, 0.95, 1.2], repeat=3)]
    model += ['shape[0].where="z < 1"', f"source[0].positions={sources}"]
    model += ['source[0].wavelet={type="sine", frequency=1e9}']
    model += ["shape[1].cylinder={start=[0.7,0,0.5], end=[0.7,1.4,0.5], radius=0.1}"]
    model += ["receivers={position=[0.8,0.7,1]}", "output={final=false}", "time.steps=120"]
    ours = bench.run("CPU, Maxwell", "maxwell_96gib.toml", *model, "run.backend=cpu")
    if importlib.util.find_spec("gprMax"):
        # The difference leaves out its set-up.
        seconds = gprmax_seconds(sources, 130) - gprmax_seconds(sources, 10)
        theirs = 300**3 * 120 / seconds / 1e9
        bench.show(f"over gprMax's {theirs:.3f} Gcell/s", rate(ours) / theirs)


def typed_cpu(bench: Bench) -> None:
    shape = [512, 512, 512]
    settings = [f"grid.shape={shape}", "time.steps=200", "run.backend=cpu", "output={final=false}"]
    ours = bench.run("CPU, Gray-Scott", "pde_96gib.toml", *settings)
    if importlib.util.find_spec("devito"):
        theirs = apart(devito_gray_scott, shape, 40)
        bench.show(f"over Devito's {theirs:.3f} Gcell/s", rate(ours) / theirs)
    if importlib.util.find_spec("pde"):
        theirs = py_pde_gray_scott([256, 256, 256], 10)
        bench.show(f"over py-pde's {theirs:.3f} Gcell/s", rate(ours) / theirs)
