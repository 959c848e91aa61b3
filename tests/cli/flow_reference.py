"""Stokes flow by a direct solve on the voxels' faces, and decks to compare it with."""

from itertools import product

import numpy as np
from decks import varied
from scipy import sparse
from scipy.sparse.linalg import splu


def flow_deck(folder, solid, spacing=1, **flow):
    """Saves `solid`, [z, y, x], in `folder`."""
    np.save(folder / "solid.npy", np.asarray(solid, np.uint8))
    deck = {"image": {"file": "solid.npy"}, "material": [{"value": 0}, {"value": 1, "solid": True}]}
    return varied(deck, grid={"spacing": spacing}, flow=flow)


def periodic_permeability(solid, spacing):
    """The tensor, with rows x, y and z."""
    solid = np.asarray(solid, bool).T
    cells = list(product(*map(range, solid.shape)))

    def moved(cell, axis, by):
        return tuple((i + by * (d == axis)) % solid.shape[d] for d, i in enumerate(cell))

    def solids_at(cell, axis):
        return int(solid[cell]) + int(solid[moved(cell, axis, -1)])

    faces = [(cell, axis) for cell in cells for axis in range(3) if solids_at(cell, axis) == 0]
    number = {key: i for i, key in enumerate(faces + cells)}
    # A trace of compressibility fixes the pressure's level in each pore.
    entries = [(number[cell], number[cell], -1e-9) for cell in cells]
    for cell, axis in faces:
        row = number[cell, axis]
        for other, sign in [(cell, 1), (moved(cell, axis, -1), -1)]:
            entries += [(row, number[other], sign / spacing[axis])]
            entries += [(number[other], row, sign / spacing[axis])]
        for across, by in product(range(3), (-1, 1)):
            other, weight = moved(cell, across, by), spacing[across] ** -2.0
            entries += [(row, row, weight * (2 if solids_at(other, axis) == 2 else 1))]
            if (other, axis) in number:
                entries += [(row, number[other, axis], -weight)]
    rows, columns, values = zip(*entries, strict=True)
    drives = np.zeros((len(number), 3))
    drives[range(len(faces)), [axis for _, axis in faces]] = 1
    return drives.T @ splu(sparse.csc_matrix((values, (rows, columns)))).solve(drives) / solid.size
