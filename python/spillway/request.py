"""Turns a deck and its overrides into what the program reads."""

import datetime
import json
import math
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import tomli_w

from spillway.errors import InputError
from spillway.lending import Lender
from spillway.schema import KeyPath, takes_list

Deck = Mapping[str, Any] | str | os.PathLike[str]

_DEEPEST = 16
_LONGEST_LIST = 3_000_000


def _key(path: KeyPath) -> str:
    return "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in path).removeprefix(".")


def _refusal(path: KeyPath, problem: str) -> InputError:
    return InputError(f"deck: {_key(path)}: {problem}" if path else f"deck: {problem}")


def _in_order(frame: Any, path: KeyPath) -> Any:
    """The columns of a pandas table of points."""
    headings = {str(name).lower(): name for name in frame.columns}
    if sorted(headings) == ["x", "y", "z"] and len(frame.columns) == 3:
        return frame[[headings[axis] for axis in "xyz"]]
    if list(frame.columns) != list(range(len(frame.columns))):
        raise _refusal(path, "give a DataFrame just the columns x, y and z, or save it as CSV")
    return frame


def _text(value: object, path: KeyPath) -> str:
    if not isinstance(value, str):
        raise _refusal(path, f"the key {value!r} is not text; put it in quotes")
    if re.search("[\ud800-\udfff]", value):
        raise _refusal(path, f"{value!r} cannot be written in UTF-8; rename it")
    return str.__str__(value)


class Request:
    """`name` is the deck's file, or what messages call a dict."""

    def __init__(self, deck: Deck, overrides: Mapping[str, Any] | None) -> None:
        self.lender = Lender()
        if isinstance(deck, Mapping):
            self.name, text = "deck", tomli_w.dumps(self._plain(deck, ()))
        else:
            self.name, text = os.fspath(deck), None
        if not isinstance(overrides, Mapping | None):
            raise InputError('overrides: give a dict, such as {"time.end": 2}')
        settings = [self._override(key, value) for key, value in (overrides or {}).items()]
        asked = {"deck": text, "overrides": settings, "arrays": self.lender.descriptions}
        self.message = json.dumps(asked).encode()

    def _override(self, key: str, value: Any) -> tuple[str, str]:
        parts = re.findall(r"\[(\d{1,9})\]|([^.\[]+)", _text(key, ()))
        path = tuple(int(position) if position else name for position, name in parts)
        return key, "" if value is None else tomli_w.dumps({"value": self._plain(value, path)})

    def _plain(self, value: Any, path: KeyPath) -> Any:
        """What TOML can hold."""
        if len(path) > _DEEPEST:
            raise _refusal(
                path, f"it lies over {_DEEPEST} deep; check that it does not hold itself"
            )
        if isinstance(value, os.PathLike):
            value = os.path.abspath(value)
        if isinstance(value, str):
            return _text(value, path)
        if isinstance(value, bool | datetime.time):
            return value
        if isinstance(value, int):
            return int(value) if abs(value) < 2**63 else float(str(value))
        if isinstance(value, float):
            return float(value)
        if hasattr(value, "data_vars"):
            raise _refusal(path, "a Dataset may hold several arrays; give one of its variables")
        if isinstance(value, Mapping):
            given = ((_text(key, path), own) for key, own in value.items() if own is not None)
            return {key: self._plain(own, (*path, key)) for key, own in given}
        if isinstance(value, list | tuple | range):
            return [self._plain(item, (*path, i)) for i, item in enumerate(value)]
        if hasattr(value, "shape"):
            return self._array(value, path)
        raise _refusal(
            path, f"expected a number, text, list, dict or array, found {type(value).__name__}"
        )

    def _array(self, array: Any, path: KeyPath) -> Any:
        rank = len(array.shape)
        # An array of two axes is a list only where that holds lists.
        lists = (takes_list((*path, *[0] * depth)) for depth in range(rank))
        if math.prod(array.shape) <= _LONGEST_LIST and all(lists):
            array = _in_order(array, path) if hasattr(array, "columns") else array
            return self._plain(np.asanyarray(array).tolist(), path)
        if path[-1:] == ("file",):
            return self.lender.lend(array, _key(path[:-1]))
        return {"file": self.lender.lend(array, _key(path))}
