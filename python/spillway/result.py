"""An output folder, read lazily."""

import contextlib
import functools
import json
import os
import re
import tomllib
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from spillway import datasets
from spillway.errors import InputError, SpillwayWarning
from spillway.model import Model, read_model
from spillway.output_file import OutputFile
from spillway.units import fill_in_units

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.figure import Figure

_FINAL_FILES = ("final", "final_x", "final_y", "final_z")
_SINGLE_FILES = (*_FINAL_FILES, "receivers", "statistics", "peak", "gradient")
_TEXT_FILES = ("summary.json", "history.csv", "model_sections.json")
_MOST_HELD_SNAPSHOTS = 32
_MAIN_FIELDS = {"heat": "temperature", "wave": "pressure", "cahn_hilliard": "concentration"}


class Result:
    """What a run wrote. A Dataset for which it wrote nothing is empty.

    Attributes:
        folder: The output folder.
        summary: The contents of summary.json.
        log: What the run printed, if this result comes from `run`.
    """

    def __init__(self, folder: str | os.PathLike[str], log: str = "") -> None:
        self.folder = Path(folder).absolute()
        self.log = log
        names = set(os.listdir(self.folder)) if self.folder.is_dir() else set()
        self._files = {
            stem: OutputFile(self.folder / f"{stem}.h5")
            for stem in _SINGLE_FILES
            if f"{stem}.h5" in names
        }
        steps = sorted(int(n[7:-3]) for n in names if re.fullmatch(r"fields_\d{6,}\.h5", n))
        self._snapshots = {s: OutputFile(self.folder / f"fields_{s:06}.h5") for s in steps}
        few = self._snapshots.values() if len(steps) <= _MOST_HELD_SNAPSHOTS else []
        for file in [*self._files.values(), *few]:
            file.hold()
        self._texts = {
            name: (self.folder / name).read_text(encoding="utf-8", errors="replace")
            for name in _TEXT_FILES
            if name in names
        }
        self.summary: dict[str, Any] = self._read_summary()
        if not (self.summary or self._files or self._snapshots):
            raise InputError(f"{folder} holds no output of Spillway; give a run's output.directory")

    def __repr__(self) -> str:
        held = [f"{stem}.h5" for stem in self._files]
        held += [f"{len(self._snapshots)} snapshots"] if self._snapshots else []
        status = self.summary.get("status", "with no summary")
        return f"<spillway.Result in {self.folder}, {status}: {', '.join(held) or 'no fields'}>"

    @functools.cached_property
    def deck(self) -> dict[str, Any]:
        """As it ran, with its overrides. It is empty if the run wrote no HDF5 file."""
        for one in [*self._files.values(), *self._snapshots.values()]:
            # One damaged file should not hide the others.
            with contextlib.suppress(InputError, KeyError), one.opened() as file:
                return tomllib.loads(file.attrs["deck"])
        return {}

    @functools.cached_property
    def final(self) -> xr.Dataset:
        """The fields at the end, by z, y and x, and by `axis` if a scan was solved along several."""
        if files := self._named("final"):
            return self._with_units(
                datasets.with_instants(datasets.fields(files), files, self._clock)
            )
        axes = [axis for axis in datasets.AXES if self._named(f"final_{axis}")]
        if not axes:
            return xr.Dataset()
        files = [self._files[f"final_{axis}"] for axis in axes]
        return self._with_units(datasets.fields(files, "axis").assign_coords(axis=axes))

    @functools.cached_property
    def snapshots(self) -> xr.Dataset:
        """The fields by `time`, or by `iteration` in a steady solve."""
        if not (files := self._own_snapshots):
            return xr.Dataset()
        fields = datasets.fields(files, self._clock)
        return self._with_units(datasets.with_instants(fields, files, self._clock))

    @functools.cached_property
    def receivers(self) -> xr.Dataset:
        """The traces by `receiver` and `time`, with each receiver's place, name, offset and shot."""
        for file in self._named("receivers"):
            return self._with_units(
                datasets.receivers(file, self._clock, self._main_field, self._shot())
            )
        return xr.Dataset()

    @functools.cached_property
    def gradient(self) -> xr.Dataset:
        """The misfit's derivative by the `velocity` at each node, and any migrated `image`."""
        files = self._named("gradient")
        return datasets.fields(files) if files else xr.Dataset()

    @functools.cached_property
    def statistics(self) -> dict[str, xr.DataArray]:
        """Each by its name. They make no Dataset, since each may have other cells."""
        found = {}
        for one in self._named("statistics") + self._named("peak"):
            with one.opened() as file:
                for name in file:
                    found[name] = self._with_units(datasets.fields([one], names=[name]))[name]
        return found

    @functools.cached_property
    def history(self) -> xr.Dataset:
        """The columns of history.csv, by `time`, `iteration` or `shot`."""
        text = self._texts.get("history.csv", "")
        if not text.startswith(("step,time,", "shot,x,y,z,")):
            return xr.Dataset()
        arrays = []
        with contextlib.suppress(InputError):
            arrays += [*(self.final or self.snapshots).values()]
            arrays += [*self.receivers.values()]
        units = {
            a.attrs.get("long_name", a.name): a.attrs["units"] for a in arrays if "units" in a.attrs
        }
        clock = "iteration" if ",flux_imbalance," in text.partition("\n")[0] else "time"
        try:
            return datasets.history(text, clock, self._main_field, units)
        except ValueError as error:
            raise InputError(f"{self.folder / 'history.csv'} is damaged: {error}") from error

    @functools.cached_property
    def model(self) -> Model:
        """Cuts through the materials or the medium, from which figures take their outlines."""
        text = self._texts.get("model_sections.json", "")
        return read_model(text) if text.startswith('{"spillway_model":1,') else Model()

    def plot(
        self,
        kind: str = "overview",
        *,
        fields: str | Sequence[str] | None = None,
        at: Mapping[str, float] | None = None,
    ) -> "Figure":
        """Draws one Matplotlib figure.

        Args:
            kind: "overview", "model", "fields", "statistics", "gradient", "receivers" or "history".
            fields: The names of those to draw, in place of the usual ones.
            at: Where to cut a 3D grid, in metres, as in `{"z": 0.01}`, in place of its middle.
        """
        from spillway.figures import draw  # Matplotlib is slow to import.

        return draw(self, kind, fields, at)

    def animate(
        self, field: str | None = None, *, at: Mapping[str, float] | None = None
    ) -> "FuncAnimation":
        """Shows the snapshots in turn. Its `save` writes a GIF; `to_jshtml` suits a notebook."""
        from spillway.figures import animate

        return animate(self, field, at)

    def _read_summary(self) -> dict[str, Any]:
        try:
            summary = json.loads(self._texts.get("summary.json", "{}"))
        except ValueError as error:
            raise InputError(f"{self.folder / 'summary.json'} is damaged: {error}") from error
        return summary if isinstance(summary, dict) and "spillway_version" in summary else {}

    @functools.cached_property
    def _own_snapshots(self) -> list[OutputFile]:
        return [file for step, file in self._snapshots.items() if _is_output(file, step)]

    def _named(self, stem: str) -> list[OutputFile]:
        return [self._files[stem]] if stem in self._files and _is_output(self._files[stem]) else []

    @property
    def _clock(self) -> str:
        return "time" if "time" in self.deck else "iteration"

    @property
    def _main_field(self) -> str | None:
        usual = next((field for name, field in _MAIN_FIELDS.items() if name in self.deck), None)
        return self.summary.get("field", usual)

    def _shot(self) -> NDArray[Any] | None:
        """The middle of the sources. Earlier versions' outputs have only the deck to say."""
        stated = [source.get("position") for source in self.deck.get("source", [])]
        places = self.model.sources if len(self.model.sources) or None in stated else stated
        return np.mean(places, axis=0) if len(places) else None

    def _with_units(self, dataset: xr.Dataset) -> xr.Dataset:
        return fill_in_units(dataset, self.deck)


def _is_output(one: OutputFile, step: int | None = None) -> bool:
    """A user may keep other files under an output's name, or one snapshot under another's."""
    with one.opened() as file:
        return "spillway_version" in file.attrs and (step is None or file.attrs.get("step") == step)


def open(folder: str | os.PathLike[str]) -> Result:
    """Reads the output folder of any version's run, and warns if that run is not done."""
    result = Result(folder)
    status = result.summary.get("status")
    if status != "done":
        reason = result.summary.get("error") or result.summary.get("stopped_by")
        doubt = f"has {status} ({reason})" if status else "has no summary, so it may not be done"
        warnings.warn(f"the run in {folder} {doubt}", SpillwayWarning, stacklevel=2)
    return result
