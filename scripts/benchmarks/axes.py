"""The files of a grid that streams along y."""

import importlib.util
import json
import math
import os
import tempfile
from pathlib import Path

from .bench import Bench


def write_inputs(folder: Path, shape: list[int]) -> dict[str, str]:
    """Returns heat.initial for a raw file and, if Python can write them, for compressed ones."""
    raw = folder / "field.raw"
    raw.write_bytes(os.urandom(math.prod(shape)).translate(bytes(range(4)) * 64))
    fields = {"raw": f'file={json.dumps(str(raw))}, type="uint8", shape={shape}'}
    if all(importlib.util.find_spec(name) for name in ("h5py", "tifffile")):
        numpy, h5py, tifffile = map(importlib.import_module, ("numpy", "h5py", "tifffile"))
        values = numpy.fromfile(raw, numpy.uint8).reshape(shape[::-1])
        tifffile.imwrite(folder / "field.tif", values, compression="zlib", rowsperstrip=shape[1])
        with h5py.File(folder / "field.h5", "w") as file:
            file.create_dataset("field", data=values, compression=1)
        for name in ("tif", "h5"):
            fields[name] = f"file={json.dumps(str(folder / f'field.{name}'))}"
    return {name: f"heat.initial={{{keys}}}" for name, keys in fields.items()}


def file_seconds(bench: Bench, folder: Path, shape: list[int]) -> dict[str, float]:
    seconds = {}
    fields = write_inputs(folder, shape)
    common = ["heat_96gib.toml", f"grid.shape={shape}", "run.backend=auto", "time.steps=2"]
    for home, settings in (
        ("device", ["run.memory=device"]),
        ("staged", ["run.memory=staged"]),
        ("files", [f"run.scratch={folder}", "run.host_memory=2GiB"]),
    ):
        out = folder / home
        for name, field_key in fields.items():
            summary = bench.run_into(out, *common, *settings, field_key, "output={final=false}")
            seconds[f"{home}, {name} in"] = summary["performance"]["setup_seconds"]
        whole = [*common, *settings, fields["raw"], "output={}"]
        summary = bench.run_into(out, *whole)
        seconds[f"{home}, out"] = summary["performance"]["busy_seconds"]["output"]
        bench.run_into(out, *whole, "output.final=false", "checkpoint.final=true")
        summary = bench.run_into(out, *whole, "output.final=false", "--resume")
        seconds[f"{home}, restart"] = summary["performance"]["setup_seconds"]
    return seconds


def axes(bench: Bench) -> None:
    """Input, output and restart of 2 GiB that streams along y, over the same along z."""
    seconds = []
    for shape in ([2048, 2048, 128], [2048, 128, 2048]):
        with tempfile.TemporaryDirectory(dir=bench.disk) as name:
            seconds.append(file_seconds(bench, Path(name).resolve(), shape))
    for case, swapped in seconds[0].items():
        bench.show(f"{case}, over {seconds[1][case]:.2f} s", swapped / seconds[1][case])
