"""Runs the program as a user would, and reads what it wrote. Knows no equation."""

import json
import os
import re
import resource
import shutil
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import h5py
import numpy as np
import pytest

DONE, DIFFERENT, BAD_INPUT, FAILED = range(4)
STOPPED = 75
CHECKOUT = Path(__file__).resolve().parents[2]
SHIPPED_DECKS = CHECKOUT / "inputs"
HANG_SECONDS = 300

# Open MPI, on this machine alone, as any user and with more ranks than cores.
MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def toml_value(value):
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, dict):
        return "{ " + ", ".join(toml_lines(value)) + " }"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def toml_lines(table):
    return [f"{key} = {toml_value(value)}" for key, value in table.items() if value is not None]


def toml_text(deck):
    """A list of tables becomes [[name]] sections, and a key set to None is left out."""
    lines = []
    for name, section in deck.items():
        repeated = isinstance(section, list)
        for table in section if repeated else [section]:
            lines += [f"[[{name}]]" if repeated else f"[{name}]", *toml_lines(table), ""]
    return "\n".join(lines)


def environment(changes=None):
    """Free of the caller's job and thread settings. A change to None unsets a variable."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM_", "OMP_"))}
    threads = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}
    wanted = inherited | MPI_SETTINGS | threads | (changes or {})
    return {name: value for name, value in wanted.items() if value is not None}


def bytes_of(values):
    """An array of names holds only their addresses."""
    return b"\0".join(values.flat) if values.dtype == object else values.tobytes()


@dataclass
class Output:
    """An output folder."""

    path: Path

    def names(self):
        return {file.name for file in self.path.iterdir()}

    def contents(self):
        files = (file for file in self.path.iterdir() if file.is_file())
        return {file.name: (file.stat().st_mtime_ns, file.read_bytes()) for file in files}

    def previous(self):
        """What a run that is not done has set aside."""
        return Output(self.path / "spillway-previous")

    def field(self, name="final.h5"):
        """The file's one dataset, as [z, y, x]."""
        with h5py.File(self.path / name) as file:
            (dataset,) = file.values()
            return dataset[...]

    def attributes(self, name="final.h5"):
        with h5py.File(self.path / name) as file:
            return dict(file.attrs)

    def dataset_attributes(self, name, dataset):
        with h5py.File(self.path / name) as file:
            return dict(file[dataset].attrs)

    def datasets(self, name):
        with h5py.File(self.path / name) as file:
            return {key: dataset[...] for key, dataset in file.items()}

    def receivers(self):
        return self.datasets("receivers.h5")

    def snapshot_steps(self):
        return [int(file.stem.removeprefix("fields_")) for file in self.snapshots()]

    def snapshots(self):
        return sorted(self.path.glob("fields_*.h5"))

    def history(self):
        return np.genfromtxt(self.path / "history.csv", delimiter=",", names=True, ndmin=1)

    def checkpoints(self):
        return sorted(self.path.glob("checkpoint_*.h5"))

    def results(self):
        """The bytes of all that must not depend on how the run was cut up."""
        found = {}
        for name in self.names() - {"summary.json"} - {file.name for file in self.checkpoints()}:
            if name.endswith(".h5"):
                with h5py.File(self.path / name) as file:
                    found[name] = {key: bytes_of(dataset[...]) for key, dataset in file.items()}
            else:
                found[name] = (self.path / name).read_bytes()
        return found

    def summary(self):
        return json.loads((self.path / "summary.json").read_text(encoding="utf-8"))


@cache
def info_of(program):
    return Spillway(program, Path.cwd()).call("info").stdout


@dataclass
class Spillway:
    """The program, with a working directory of its own."""

    program: Path
    folder: Path
    launcher: tuple = ()

    def on_ranks(self, count):
        if "MPI off" in info_of(self.program) or not shutil.which("mpirun"):
            pytest.skip("there is no MPI")
        return Spillway(self.program, self.folder, ("mpirun", "-n", str(count)))

    def has_backend(self, name):
        return not re.search(rf"^{name} +not available", info_of(self.program), re.MULTILINE)

    def call(self, *arguments, status=DONE, env=None, **options):
        """Checks the exit status, unless that is None. Further options go to subprocess.run."""
        options.setdefault("stdout", subprocess.PIPE)
        result = subprocess.run(
            [*self.launcher, self.program, *arguments],
            cwd=self.folder,
            env=environment(env),
            stderr=subprocess.PIPE,
            timeout=HANG_SECONDS,
            check=False,
            **options,
        )
        # Decoded here because text mode would turn carriage returns into newlines.
        result.stdout = (result.stdout or b"").decode(errors="replace")
        result.stderr = result.stderr.decode(errors="replace")
        assert status in (None, result.returncode), result.stdout + result.stderr
        return result

    def deck_file(self, deck):
        """Takes a path as it is, and saves a dict, text or bytes as deck.toml."""
        if isinstance(deck, Path):
            return deck
        text = toml_text(deck) if isinstance(deck, dict) else deck
        (self.folder / "deck.toml").write_bytes(text.encode() if isinstance(text, str) else text)
        return Path("deck.toml")

    def attempt(self, deck, *overrides, **options):
        """On the CPU unless overridden: back ends give the same bits, and GPUs start slowly."""
        return self.call("run", self.deck_file(deck), "run.backend=cpu", *overrides, **options)

    def run(self, deck, *overrides, into="out", **options):
        self.attempt(deck, *overrides, f"output.directory={toml_value(into)}", **options)
        return Output(self.folder / into)

    @contextmanager
    def started(self, deck, *overrides, env=None, **options):
        """A run in the background, which cannot outlive the block."""
        command = [*self.launcher, self.program, "run", self.deck_file(deck), "run.backend=cpu"]
        command += overrides
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | options
        with subprocess.Popen(command, cwd=self.folder, env=environment(env), **pipes) as process:
            try:
                yield process
            finally:
                # A launcher takes its ranks with it only if it may end them itself.
                process.terminate() if self.launcher else process.kill()

    def submit(self, deck, *arguments, **options):
        script = Spillway(CHECKOUT / "scripts/submit", self.folder)
        return script.call(f"--program={self.program}", self.deck_file(deck), *arguments, **options)

    def plan(self, deck, *overrides, **options):
        result = self.call("plan", self.deck_file(deck), *overrides, "--json", **options)
        return json.loads(result.stdout)

    def warnings(self, deck, *overrides):
        return "\n".join(self.plan(deck, *overrides)["warnings"])

    def refusal(self, deck, *overrides, **options):
        """The message for a bad deck, which must leave an earlier run's output alone."""
        earlier = Output(self.folder / "out")
        earlier.path.mkdir(exist_ok=True)
        names = ("final.h5", "fields_000000.h5", "history.csv", "summary.json")
        for name in names:
            (earlier.path / name).write_text("from an earlier run")
        before = earlier.contents()
        result = self.attempt(deck, *overrides, status=BAD_INPUT, **options)
        assert earlier.contents() == before
        for name in names:  # A later run would not take them for its own.
            (earlier.path / name).unlink()
        return result.stderr


def public_file(name):
    """The path of a file in the public data folder; the test is skipped without it."""
    folder = os.environ.get("SPILLWAY_DATA")
    if not folder or not Path(folder, name).exists():
        pytest.skip(f"SPILLWAY_DATA has no {name}")
    return str(Path(folder, name).resolve())


def wait_until(condition, seconds=HANG_SECONDS, interval=0.005):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(interval)


def limit_file_size(size=100_000):
    """For preexec_fn. Writes then fail as they do on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def assert_same_results(output, expected):
    found, wanted = output.results(), expected.results()
    assert [name for name in found | wanted if found.get(name) != wanted.get(name)] == []


def assert_mentions(message, *fragments):
    assert [fragment for fragment in fragments if fragment not in message] == [], message
