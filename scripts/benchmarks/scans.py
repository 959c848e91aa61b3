"""Heat, conduction and flow in scans."""

import importlib.util
from pathlib import Path

from .bench import Bench, Summary, quoted, rate
from .peers import taufactor_seconds


def scan(bench: Bench) -> None:
    if bench.scan is None:
        print("scan: left out; give --scan")
        return
    common = ["fiberform.toml", f"image.file={bench.scan.resolve()}", "time.steps=256"]
    common.append('output.slice={y="middle"}')
    resident = bench.run("scan, resident", *common, "image.repeat=[20,20,10]", "run.memory=device")
    tight = bench.run("scan, in 4 GiB", *common, "image.repeat=[20,20,10]", "run.gpu_memory=4GiB")
    bench.show("resident / roofline", rate(resident) / bench.roofline(9))
    bench.show("in 4 GiB / resident", rate(tight) / rate(resident))


def solve(bench: Bench, name: str, *deck: str) -> Summary:
    summary = bench.run(name, *deck, "output.final=false")
    result = summary["result"]
    answer = result.get("effective_conductivity", result.get("permeability"))
    print(
        f"  {answer} after {summary['steps']} iterations, and "
        f"{summary['wall_seconds']:.1f} s from start to exit",
    )
    return summary


def scan_deck(file: Path, copies: list[int], section: str) -> list[str]:
    image = f"image={{file={quoted(file)}, repeat={copies}}}"
    deck = ["flow_spheres.toml", "shape=[]"] if section == "flow" else ["conduction_gyroid.toml"]
    return [*deck, image, "grid={spacing=1e-6}", "boundary={}", f'{section}={{axis="z"}}']


def electrode_deck(file: Path, copies: list[int], solid: float = 0) -> list[str]:
    materials = f"material=[{{value=0, conductivity=1}}, {{values=[1,255], conductivity={solid}}}]"
    return [*scan_deck(file, copies, "conduction"), materials, "conduction.tolerance=1e-5"]


def quarter_of(resident: Summary) -> str:
    return f"run.gpu_memory={resident['performance']['peak_gpu_bytes'] // 4} B"


def conduction(bench: Bench) -> None:
    if bench.electrode is None or bench.scan is None:
        print("conduction: left out; give --electrode and --scan")
        return
    # Mirrored copies have the conductivity of the original.
    solve(bench, "electrode, 256^3", *electrode_deck(bench.electrode, [1, 1, 1]))
    large = electrode_deck(bench.electrode, [4, 4, 4])
    resident = solve(bench, "electrode, 1024^3", *large)
    solve(bench, "electrode, 1024^3, in a quarter", *large, quarter_of(resident))
    for solid in (1e-2, 1e-4, 1e-6):
        deck = electrode_deck(bench.electrode, [2, 2, 2], solid)
        solve(bench, f"electrode, 512^3, contrast {1 / solid:.0e}", *deck)
    air = "material=[{values=[0,89], conductivity=0.0257}, {values=[90,255], conductivity=12}]"
    for copies in (1, 10):
        deck = [*scan_deck(bench.scan, [copies] * 3, "conduction"), air]
        solve(bench, f"FiberForm in air, {100 * copies}^3", *deck, "conduction.tolerance=1e-5")
    if importlib.util.find_spec("taufactor"):
        deck = electrode_deck(bench.electrode, [2, 2, 2])
        solve(bench, "electrode, 512^3, to 1e-3", *deck, "conduction.tolerance=1e-3")
        set_up, seconds, count = taufactor_seconds(
            bench.electrode, resident["result"]["tortuosity"]
        )
        print(f"TauFactor: set-up {set_up:.2f} s, then {count} iterations in {seconds:.2f} s")


def large_conduction(bench: Bench) -> None:
    if bench.electrode is None:
        print("large_conduction: left out; give --electrode")
        return
    solve(bench, "electrode, larger than the GPU", *electrode_deck(bench.electrode, [6, 6, 6]))


def flow(bench: Bench) -> None:
    if bench.electrode is None:
        print("flow: left out; give --electrode")
        return
    deck = scan_deck(bench.electrode, [2, 2, 2], "flow")
    deck += ["material=[{value=0}, {values=[1,255], solid=true}]", "flow.tolerance=1e-3"]
    resident = solve(bench, "flow, 512^3", *deck)
    bench.show("GPU bytes a voxel", resident["performance"]["peak_gpu_bytes"] / 512**3)
    tight = solve(bench, "flow, 512^3, in a quarter", *deck, quarter_of(resident))
    bench.show("in a quarter / resident", rate(tight) / rate(resident))
