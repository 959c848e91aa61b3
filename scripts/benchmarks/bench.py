"""Runs the program, and keeps what it measured."""

import contextlib
import json
import multiprocessing
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
GIB = 2**30
Summary = dict[str, Any]
Result = TypeVar("Result")


class RunError(Exception):
    """A run failed, or did not do what its figure needs."""


@dataclass
class Bench:
    program: Path
    scan: Path | None
    marmousi: Path | None
    electrode: Path | None
    skull: Path | None
    disk: Path
    json_file: Path | None
    overrides: list[str]
    cases: list[str]
    scale: float
    part: str = ""
    summaries: dict[str, Summary] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def sides(self, *shape: int) -> list[int]:
        """The least side leaves room between two absorbing layers."""
        return [max(round(side * self.scale), 48) for side in shape]

    def steps(self, count: int) -> int:
        return max(round(count * self.scale), 8)

    def call(self, *arguments: str, **environment: str) -> str:
        """Returns what the program prints. Its warnings are in each summary too."""
        command = [str(self.program), *arguments]
        done = subprocess.run(
            command, check=False, capture_output=True, text=True, env=os.environ | environment
        )
        if done.returncode:
            why = " ".join(done.stderr.strip().splitlines()[-2:])
            raise RunError(f"status {done.returncode}: {why[-400:]}")
        return done.stdout

    def arguments(self, deck: str, *overrides: str) -> list[str]:
        usual = ["run.backend=cuda", "run.cpu_share=0"]
        return [str(ROOT / "inputs" / deck), *usual, *overrides, *self.overrides]

    def run_into(self, folder: Path, deck: str, *overrides: str) -> Summary:
        """Adds `wall_seconds`, from start to exit, to the run's summary."""
        begin = time.perf_counter()
        self.call("run", *self.arguments(deck, *overrides), f"output.directory={folder}")
        seconds = time.perf_counter() - begin
        summary: Summary = json.loads((folder / "summary.json").read_text())
        return summary | {"wall_seconds": seconds}

    def run_quietly(self, name: str, deck: str, *overrides: str) -> Summary:
        with tempfile.TemporaryDirectory() as folder:
            return self.keep(name, self.run_into(Path(folder), deck, *overrides))

    def run(self, name: str, deck: str, *overrides: str) -> Summary:
        summary = self.run_quietly(name, deck, *overrides)
        describe(name, summary)
        return summary

    def once(self, name: str, deck: str, *overrides: str) -> Summary:
        """For a run that several parts need."""
        return self.summaries.get(name) or self.run(name, deck, *overrides)

    def keep(self, name: str, summary: Summary) -> Summary:
        """Writes the file each time, so that a benchmark that is cut short loses nothing."""
        self.summaries[name] = summary
        if self.json_file:
            self.json_file.write_text(json.dumps(self.summaries, indent=2) + "\n")
        return summary

    def show(self, name: str, figure: float) -> None:
        print(f"  {name}: {figure:.3f}")
        figures = self.summaries.get("figures", {})
        figures.setdefault(self.part, []).append([name, figure])
        self.keep("figures", figures)

    def roofline(self, bytes_per_cell: int) -> float:
        """The rate at which a step would move its least bytes as fast as a plain copy does."""
        if "copy" not in self.summaries:
            on_cpu = ["--cpu"] if "run.backend=cpu" in self.overrides else []
            report = self.call("bench", "--only", "heat", "--size=256MiB", "--json", *on_cpu)
            rates = json.loads(report)["ceilings"]
            copy = rates["host_bytes_per_second" if on_cpu else "device_bytes_per_second"]
            link = rates.get("link_bytes_per_second", 0)
            print(f"copy {copy / 1e9:.0f} GB/s; link {link / 1e9:.0f} GB/s each way")
            self.keep("copy", rates | {"bytes_per_second": copy})
        return float(self.summaries["copy"]["bytes_per_second"]) / bytes_per_cell / 1e9

    @contextlib.contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """Notes a failure and carries on."""
        try:
            yield
        except Exception as error:  # noqa: BLE001 - A peer may raise anything.
            print(f"FAILED {name}: {type(error).__name__}: {str(error)[:450]}")
            self.failures.append(name)


def rate(summary: Summary) -> float:
    return float(summary["performance"]["gcells_per_second"])


def stepping_seconds(summary: Summary) -> float:
    return float(summary["performance"]["stepping_seconds"])


def describe(name: str, summary: Summary) -> None:
    measured = summary["performance"]
    share = measured["cpu_share"]
    print(
        f"{name}: {rate(summary):.4g} Gcell/s; {summary['memory']}, "
        f"pass {summary['steps_per_pass']}, stage {summary['steps_per_stage']}, "
        f"slab {summary['slab']}{f', CPU {share:.3f}' if 0 < share < 1 else ''}; "
        f"set-up {measured['setup_seconds']:.1f}, steps {stepping_seconds(summary):.1f}, "
        f"all {summary['wall_seconds']:.1f} s; host {measured['peak_host_bytes'] / GIB:.1f}, "
        f"GPU {measured['peak_gpu_bytes'] / GIB:.1f} GiB"
    )


def quoted(path: Path) -> str:
    return json.dumps(str(path.resolve()))


def apart(peer: Callable[..., Result], *arguments: object) -> Result:
    """In a process of its own, whose memory and threads are gone before the next run."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(peer, *arguments).result()
