"""Snapshots, checkpoints and grids in files, against the disk."""

import mmap
import os
import resource
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .bench import GIB, Bench, RunError, describe, rate
from .cases import deck_of

BLOCK_BYTES = 64 * 2**20


def write_rate(path: Path, size: int, flags: int) -> float:
    """Bytes a second, until they are on the disk."""
    with mmap.mmap(-1, BLOCK_BYTES) as block:  # Direct transfers need aligned memory.
        block.write(os.urandom(len(block)))
        begin = time.perf_counter()
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | flags), "wb", buffering=0) as file:
            written = 0
            while written < size:
                written += file.write(block)
            os.fsync(file)
        return written / (time.perf_counter() - begin)


def read_rate(path: Path) -> float:
    with mmap.mmap(-1, BLOCK_BYTES) as block:
        begin = time.perf_counter()
        with open(os.open(path, os.O_RDONLY | os.O_DIRECT), "rb", buffering=0) as source:
            while source.readinto(block):
                pass
        return path.stat().st_size / (time.perf_counter() - begin)


def measure_disk(bench: Bench) -> tuple[float, float]:
    """The faster of buffered and direct writes of 8 GiB, and direct reads."""
    writes, reads = [], []
    for flags in (0, os.O_DIRECT):
        with tempfile.TemporaryDirectory(dir=bench.disk) as name:
            writes.append(write_rate(Path(name, "plain"), 8 * GIB, flags))
            reads.append(read_rate(Path(name, "plain")))
    print(
        f"disk: buffered writes {writes[0] / 1e9:.3f} GB/s, direct {writes[1] / 1e9:.3f}; "
        f"direct reads {max(reads) / 1e9:.3f}"
    )
    bench.keep("disk", {"write": max(writes), "read": max(reads)})
    return max(writes), max(reads)


def snapshots(bench: Bench) -> None:
    """16 GiB. A disk of 0.8 GB/s writes that in 4,750 steps at 950 Gcell/s."""
    first, gap, dt = bench.steps(200), bench.steps(5000), 1e-5
    deck = [*deck_of(bench, "heat", [2048, 1024, 2048], 10000), f"time.dt={dt}"]
    plain = bench.run("heat, no snapshots", *deck)
    name = "heat, two snapshots"
    with tempfile.TemporaryDirectory(dir=bench.disk) as folder:
        times = [f"output.start={first * dt}", f"output.every={gap}"]
        summary = bench.keep(name, bench.run_into(Path(folder), *deck, *times))
        sizes = [file.stat().st_size for file in Path(folder).glob("fields_*.h5")]
    describe(name, summary)
    if len(sizes) != 2 or min(sizes) < 4 * summary["stored_cells"]:
        raise RunError(f"the snapshots have {sizes} bytes, and are not two whole ones")
    ratio = plain["wall_seconds"] / summary["wall_seconds"]
    bench.show("rate with snapshots / without, start to exit", ratio)


def checkpoint(bench: Bench) -> None:
    """4 GiB. A shared disk's rate drifts, so checkpoints and plain direct writes take turns."""
    deck = [*deck_of(bench, "heat", [1024, 1024, 1024], 8), "checkpoint.final=true"]
    deck += ["run.backend=auto", "run.memory=staged"]
    pairs = []
    for turn in range(5):
        with tempfile.TemporaryDirectory(dir=bench.disk) as name:
            summary = bench.run_into(Path(name), *deck)
        measured = summary["performance"]
        with tempfile.TemporaryDirectory(dir=bench.disk) as name:
            plain = write_rate(Path(name, "plain"), measured["checkpoint_bytes"], os.O_DIRECT)
        bench.keep(f"checkpoint, {turn}", summary | {"disk_bytes_per_second": plain})
        pairs.append((measured["checkpoint_bytes"] / measured["checkpoint_seconds"], plain))
    print("checkpoint/disk, GB/s:", ", ".join(f"{a / 1e9:.2f}/{b / 1e9:.2f}" for a, b in pairs))
    bench.show("checkpoint / disk, median", statistics.median(a / b for a, b in pairs))


def cached_bytes() -> int:
    lines = Path("/proc/meminfo").read_text().splitlines()
    return next(1024 * int(line.split()[1]) for line in lines if line.startswith("Cached:"))


def scratch(bench: Bench) -> None:
    """48 GiB in files, with 8 GiB of RAM and too little of the GPU to hold it."""
    writes, reads = measure_disk(bench)
    deck = ["heat_96gib.toml", "output.final=false", "run.fusion=false"]
    fewer_planes = ["grid.shape=[1024,1024,4096]", "time.steps=400", "run.memory=device"]
    resident = bench.run("scratch, resident", *deck, *fewer_planes)
    cache = [cached_bytes()]
    blocks_read = resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock
    with tempfile.TemporaryDirectory(dir=bench.disk) as name, ThreadPoolExecutor() as pool:
        size = ["grid.shape=[1024,1024,12288]", "time.steps=3072"]
        bounds = [f"run.scratch={name}", "run.host_memory=8GiB", "run.gpu_memory=32GiB"]
        running = pool.submit(bench.run, "scratch, 48 GiB", *deck, *size, *bounds)
        while not running.done():
            cache.append(cached_bytes())
            time.sleep(0.1)
    large = running.result()
    blocks_read = resource.getrusage(resource.RUSAGE_CHILDREN).ru_inblock - blocks_read
    measured = large["performance"]
    disk_seconds = measured["bytes_from_disk"] / reads + measured["bytes_to_disk"] / writes
    bench.show("48 GiB in files / resident", rate(large) / rate(resident))
    bench.show(
        "the disk's ceiling, Gcell/s", large["stored_cells"] * large["steps"] / disk_seconds / 1e9
    )
    bench.show("most growth of the page cache, GiB", (max(cache) - cache[0]) / GIB)
    bench.show(
        "read from the block device / by passes", 512 * blocks_read / measured["bytes_from_disk"]
    )
