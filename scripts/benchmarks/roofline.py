"""Each case against its one-step roofline, and at 96 GiB against itself."""

from .bench import Bench, rate, stepping_seconds
from .cases import CASES, large_run, resident_run


def show_resident(bench: Bench, name: str) -> None:
    least_bytes = CASES[name].least_bytes
    speed = rate(resident_run(bench, name))
    bench.show(f"{name} / {least_bytes}-byte roofline", speed / bench.roofline(least_bytes))


def show_large(bench: Bench, name: str) -> None:
    small, whole = resident_run(bench, name), large_run(bench, name)
    bench.show(f"{name}, 96 GiB / resident", rate(whole) / rate(small))
    if name == "heat":
        bench.show("start to exit / stepping rate", stepping_seconds(whole) / whole["wall_seconds"])


def resident(bench: Bench) -> None:
    for name in bench.cases:
        with bench.attempt(f"{name}, resident"):
            show_resident(bench, name)


def large(bench: Bench) -> None:
    for name in bench.cases:
        if CASES[name].large:
            with bench.attempt(f"{name}, 96 GiB"):
                show_large(bench, name)
