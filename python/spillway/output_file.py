"""Reads parts of an output's HDF5 files, and never those of a later run in the same folder."""

import contextlib
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from spillway.errors import InputError

# Processes are often allowed 1024 open files.
_MOST_HELD = 256
# HDF5's usual 64 KiB would read the whole of a field for one slice across its rows.
_READ_AHEAD_BYTES = 4096

# From the oldest on.
_held: weakref.WeakKeyDictionary["OutputFile", None] = weakref.WeakKeyDictionary()


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class OutputFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp = _stamp(path)
        self._file: h5py.File | None = None

    def hold(self) -> None:
        """Keeps it open, so that it can be read after a later run has deleted it."""
        with contextlib.suppress(InputError):  # Whoever reads it hears why it cannot be opened.
            self._file = self._open()
        _held[self] = None
        for reference in _held.keyrefs()[:-_MOST_HELD]:
            if (oldest := reference()) is not None:
                oldest._file = None
                _held.pop(oldest, None)

    @contextlib.contextmanager
    def opened(self) -> Iterator[h5py.File]:
        if (held := self._file) is not None:
            yield held
        else:
            with self._open() as file:
                yield file

    def _open(self) -> h5py.File:
        access = h5py.h5p.create(h5py.h5p.FILE_ACCESS)
        access.set_sieve_buf_size(_READ_AHEAD_BYTES)
        try:
            return h5py.File(h5py.h5f.open(bytes(self.path), h5py.h5f.ACC_RDONLY, access))
        except OSError as error:
            raise InputError(f"{self.path} cannot be read: {error}") from error
        finally:
            if _stamp(self.path) != self._stamp:
                raise InputError(
                    f"{self.path} has been replaced or removed since this result was opened; give "
                    "each run its own output.directory, or load() what you need before the next"
                )

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_file": None}

    def __deepcopy__(self, _: object) -> "OutputFile":
        return self


class _Stack(BackendArray):
    """The datasets of one name in several files, along a new first axis."""

    def __init__(self, files: Sequence[OutputFile], name: str) -> None:
        self._files = files
        self._name = name
        with files[0].opened() as file:
            self.shape = (len(files), *file[name].shape)
            self.dtype = file[name].dtype

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER_1VECTOR
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        chosen = np.arange(len(self._files))[key[0]]
        if chosen.ndim == 0:
            return self._read_from(int(chosen), key[1:])
        sizes = [
            len(range(size)[part] if isinstance(part, slice) else part)
            for size, part in zip(self.shape[1:], key[1:], strict=True)
            if isinstance(part, slice | np.ndarray)
        ]
        values = np.empty([len(chosen), *sizes], self.dtype)
        for place, number in enumerate(chosen):
            values[place] = self._read_from(number, key[1:])
        return values

    def _read_from(self, number: int, key: tuple[Any, ...]) -> NDArray[Any]:
        with self._files[number].opened() as file:
            return np.asarray(file[self._name][key])


def lazy_stack(files: Sequence[OutputFile], name: str) -> Any:
    """Data for xarray, of which only the parts that are used are read."""
    return indexing.LazilyIndexedArray(_Stack(files, name))
