"""The other equations, and the other ways of running one."""

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

from .bench import Bench, rate
from .cases import deck_of, large_deck, resident_deck, resident_run
from .roofline import show_large, show_resident
from .sources import dipoles, rigid_waves


def maxwell(bench: Bench) -> None:
    """The radar deck as it lies, in a small budget."""
    common = ["maxwell_96gib.toml", 'boundary.all={type="absorbing", thickness=12}']
    common.append("output.final=false")
    fewer = ["grid.shape=[1255,999,999]", "receivers={position=[1,1,1]}", dipoles([1255, 999, 999])]
    resident = bench.run(
        "Maxwell, resident", *common, *fewer, "time.steps=300", "run.memory=device"
    )
    common += [dipoles([1255, 3015, 999]), "time.steps=600"]
    tight = bench.run("Maxwell, 96 GiB in 10", *common, "run.gpu_memory=10GiB")
    bench.show("96 GiB in 10 / resident", rate(tight) / rate(resident))


def elastic(bench: Bench) -> None:
    """What a small budget, a free surface, order 8 and loss cost."""
    resident = rate(resident_run(bench, "elastic"))
    deck = [*large_deck(bench, "elastic"), "run.gpu_memory=16GiB"]
    bench.show("96 GiB in 16 / resident", rate(bench.run("elastic, in 16 GiB", *deck)) / resident)
    cube = [*deck_of(bench, "elastic", [640] * 3, 100), "run.memory=device"]
    for name, keys in {
        "a free surface": ["boundary.z_min=free"],
        "order 8": ["elastic.order=8"],
        "loss": ["elastic.qp=100", "elastic.qs=50"],
    }.items():
        bench.run(f"elastic, 640^3 with {name}", *cube, *keys)


def cahn_hilliard(bench: Bench) -> None:
    show_resident(bench, "cahn_hilliard")
    deck = [*resident_deck(bench, "cahn_hilliard"), "run.gpu_memory=2GiB"]
    tight = bench.run("cahn_hilliard, in 2 GiB", *deck)
    bench.show("in 2 GiB / resident", rate(tight) / rate(resident_run(bench, "cahn_hilliard")))


def typed(bench: Bench) -> None:
    """Equations that are compiled at run time, from an empty cache."""
    size = ["grid.shape=[2048,2048,1024]", "time.steps=300", "output={final=false}"]
    built_in = bench.run("heat, unfused", "heat_96gib.toml", *size, "run.fusion=false")
    start = "350 + 50 * sin(400 * x) * cos(300 * y)"
    warmth = [f'pde={{fields.T={{initial="{start}", rate="1.16e-4 * laplace(T)"}}}}']
    warmth += ["grid.spacing=1e-4", "time.dt=1e-5"]
    faces = 'boundary={z_min={type="fixed", value=300}, z_max={type="fixed", value=400}}'
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, XDG_CACHE_HOME=cache):
        for name, key in (("two", faces), ("six", 'boundary.all={type="fixed", value=300}')):
            own = bench.run(f"typed heat, {name} fixed", "pde_96gib.toml", *size, *warmth, key)
            bench.show("typed / built in", rate(own) / rate(built_in))
            bench.show("seconds to compile", own["performance"]["compile_seconds"])
        brief = [*resident_deck(bench, "gray_scott"), "time.steps=8"]
        for name in ("to compile", "from the cache"):
            summary = bench.run_quietly(f"Gray-Scott, {name}", *brief)
            bench.show(f"Gray-Scott, seconds {name}", summary["performance"]["compile_seconds"])
    show_resident(bench, "gray_scott")
    show_large(bench, "gray_scott")


def general(bench: Bench) -> None:
    """Uniform heat through the general kernel, on 8 GiB."""
    report = json.loads(bench.call("bench", "--only", "general_kernel", "--size=32GiB", "--json"))
    resident = report["general_kernel"]["resident"]
    print(f"general kernel, {resident['shape']}: {resident['gcells_per_second']:.1f} Gcell/s")
    bench.show("resident / roofline", resident["of_roofline"])
    bench.show("streaming / resident", report["general_kernel"]["staged"]["of_resident"])
    bench.keep("general kernel", report)


def kokkos(bench: Bench) -> None:
    info = subprocess.run([bench.program, "info"], check=True, capture_output=True, text=True)
    if not re.search(r"^kokkos +Kokkos \w+ on ", info.stdout, re.MULTILINE):
        print("kokkos: left out; this build's Kokkos has no GPU")
        return
    common = ["run.backend=kokkos", "output={final=false}"]
    deck = ["heat_96gib.toml", *common, "grid.shape=[1024,1024,4096]"]
    resident = bench.run("Kokkos, heat", *deck, "time.steps=200")
    tight = bench.run("Kokkos, heat in 4 GiB", *deck, "run.gpu_memory=4GiB")
    bench.show("heat / roofline", rate(resident) / bench.roofline(8))
    bench.show("in 4 GiB / resident", rate(tight) / rate(resident))
    waves = bench.run("Kokkos, wave", *rigid_waves([1024] * 3), *common, "time.steps=200")
    bench.show("wave / roofline", rate(waves) / bench.roofline(16))


def statistics(bench: Bench) -> None:
    """What each adds to a step of a resident 12 GiB field, over a copy of its own bytes."""
    size = ["grid.shape=[2048,2048,768]", "time.steps=120", "output={final=false}"]
    for (deck, *settings), sums in (
        (rigid_waves([2048, 2048, 768]), 2),
        (["heat_96gib.toml", "run.fusion=false"], 3),
    ):
        common = [deck, *size, *settings, "run.memory=device"]
        plain = bench.run(f"{deck}, alone", *common)
        spectrum = f'type="spectrum", frequency={1 / (40 * plain["dt"])}'
        for name, keys, own_bytes in (
            ("maximum", 'type="maximum"', 12),
            ("spectrum", spectrum, 4 + 8 * sums),
        ):
            with tempfile.TemporaryDirectory(dir=bench.disk) as folder:
                kept = bench.run_into(Path(folder), *common, f"statistic=[{{{keys}}}]")
            bench.keep(f"{deck}, {name}", kept)
            added = 1 / rate(kept) - 1 / rate(plain)
            label = f"{name}, {rate(kept):.1f} Gcell/s: added time / its {own_bytes} bytes"
            bench.show(label, added * bench.roofline(own_bytes))
