"""Sound in wide grids and in real media."""

from .bench import Bench, quoted, rate
from .sources import RICKER, wave_sources

DENSE_WAVES = [
    "wave_96gib.toml",
    'boundary.all={type="absorbing", thickness=16}',
    "receivers={position=[100,100,12]}",
    "output={final=false}",
    'wave.density="z < 450 ? 1000 : 1900 + 0.2 * z + 100 * sin(x / 90)"',
]
LOSS = 'wave.q="60 + 0.05 * z + 20 * sin(x / 70)"'


def wave(bench: Bench) -> None:
    """A shot with 10,000 receivers and wide planes, in a small budget."""
    # Sources lie beside every face, so layers that were left to the run would be thicker.
    common = ["wave_96gib.toml", 'boundary.all={type="absorbing", thickness=16}']
    if bench.marmousi:
        section = 'type="float32", shape=[500,1,174], order="xyz", spacing=20'
        path = quoted(bench.marmousi)
        common.append(f"wave.velocity={{file={path}, {section}}}")
    resident = [*common, wave_sources([2016, 2016, 1248]), "time.steps=192", "run.memory=device"]
    common.append(wave_sources([2016, 2016, 1920]))
    full = bench.run("wave, resident", *resident, "grid.shape=[2016,2016,1248]")
    tight = bench.run("wave, 96 GiB in 12", *common, "time.steps=480", "run.gpu_memory=12GiB")
    bench.show("96 GiB in 12 / resident", rate(tight) / rate(full))


def sound(bench: Bench) -> None:
    cube = [*DENSE_WAVES, "grid.shape=[736,736,736]", "time.steps=300", "run.memory=device"]
    pulses = wave_sources([736] * 3, RICKER)
    bench.run("768^3, uniform density", *cube, pulses, "wave.density=1000")
    bench.run("768^3, density", *cube, pulses)
    bench.run("768^3, loss too, a tone", *cube, wave_sources([736] * 3, 'type="sine"'), LOSS)
    bench.run("768^3, loss too, a Ricker", *cube, pulses, LOSS)


def large_sound(bench: Bench) -> None:
    for name, keys, fewer, planes in (("density", [], 960, 1472), ("loss", [LOSS], 560, 848)):
        runs = [
            bench.run(
                f"{name}, {count} planes",
                *DENSE_WAVES,
                *keys,
                f"grid.shape=[2016,2016,{count}]",
                wave_sources([2016, 2016, count], RICKER),
                "time.steps=400",
            )
            for count in (fewer, planes)
        ]
        bench.show("96 GiB / resident", rate(runs[1]) / rate(runs[0]))


def skull(bench: Bench) -> None:
    """ITRUSST's seventh benchmark, with nodes 0.09 mm apart."""
    if not bench.skull:
        return
    place = "spacing=5e-4, origin=[0,-0.035,-0.035]"
    mask = f'file={quoted(bench.skull)}, dataset="skull_mask", {place}'
    medium = {"velocity": (1500, 1300), "density": (1000, 850), "absorption_db_per_cm": (0, 4)}
    fields = [
        f'wave.{key}={{{mask}, formula="{water} + {more} * value"}}'
        for key, (water, more) in medium.items()
    ]
    bowl = "bowl={apex=[0,0,0], focus=[0.064,0,0], aperture=0.064}, pressure=6e4"
    summary = bench.run(
        "skull",
        "wave_96gib.toml",
        "grid={shape=[1333,777,777], spacing=9e-5, origin=[0,-0.03492,-0.03492]}",
        *fields,
        "wave.reference_frequency=5e5",
        f'source=[{{{bowl}, wavelet={{type="sine", frequency=5e5}}}}]',
        "receivers={position=[0.064,0,0], remove_dispersion=false}",
        'statistic=[{type="spectrum", frequency=5e5, start=1.18e-4}]',
        "time={end=1.2e-4}",
        "output={final=false}",
        "run.gpu_memory=6GiB",
    )
    print(f"  {summary['result']}\n  warnings: {summary['warnings']}")


def survey(bench: Bench) -> None:
    """4064 x 4064 x 416 with its layers, as typed."""
    common = ["wave_96gib.toml", 'boundary.all={type="absorbing", thickness=16}']
    common += ["output={final=false}", wave_sources([2016, 2016, 384])]
    fewer = ["grid.shape=[4032,2016,384]", "time.steps=96", "run.memory=device"]
    resident = bench.run("survey, resident", *common, *fewer)
    size = ["grid.shape=[4032,4032,384]", "time.steps=480", "run.gpu_memory=8GiB"]
    bench.show(
        "in 8 GiB / resident", rate(bench.run("survey, in 8 GiB", *common, *size)) / rate(resident)
    )
