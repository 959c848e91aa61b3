"""Asks the program's own declarations what a key takes."""

import functools
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spillway_program

# The names and list positions that lead to a value, from the top of the deck.
KeyPath = tuple[str | int, ...]


@functools.cache
def _schema_of(program: Path) -> Any:
    return json.loads(subprocess.run([program, "schema"], capture_output=True, check=True).stdout)


def _alternatives(schema: Any, root: Any) -> Iterator[Any]:
    if isinstance(schema, dict):
        yield schema
        parts = [*schema.get("anyOf", []), *schema.get("allOf", [])]
        if "$ref" in schema:
            parts.append(root["definitions"][schema["$ref"].rpartition("/")[2]])
        for part in parts:
            yield from _alternatives(part, root)


def _step(schema: Any, part: str | int) -> Any:
    if isinstance(part, int):
        return schema.get("items")
    return schema.get("properties", {}).get(part, schema.get("additionalProperties"))


def takes_list(path: KeyPath) -> bool:
    root = _schema_of(spillway_program.path())
    found = [root]
    for part in path:
        found = [one for schema in found for one in _alternatives(_step(schema, part), root)]
    return any(schema.get("type") == "array" for schema in found)
