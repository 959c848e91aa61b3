"""Decks that show how a file was read."""

import numpy as np
from decks import varied

# Nothing is equal along two axes, so that a swap or flip of axes shows.
VALUES = np.random.default_rng(7).integers(1, 200, (5, 6, 8))


def field_deck(file, key="initial", **grid):
    """`file` is a name, or a table with one."""
    table = {"file": file} if isinstance(file, str) else file
    return {
        "grid": {"precision": "float64"} | grid,
        "heat": {"conductivity": 0, "heat_capacity": 1, key: table},
        "time": {"steps": 1, "dt": 1},
    }


def field_read(spillway, file, key="initial", **grid):
    """[z, y, x]. One step of a second leaves a source's values too."""
    return spillway.run(field_deck(file, key, **({"spacing": 1} | grid))).field()


def image_deck(file, **sections):
    materials = [{"values": [-1e9, 1e9], "conductivity": 1}]
    return varied({"image": {"file": file}, "material": materials, "conduction": {}}, **sections)
