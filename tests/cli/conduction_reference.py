"""Steady conduction by a dense solve of the voxels' network, and decks to compare it with."""

import numpy as np
from decks import AXES, varied


def conduction_deck(folder, labels, conductivities, **sections):
    """Saves `labels`, [z, y, x], in `folder`. They index the conductivities."""
    np.save(folder / "labels.npy", np.asarray(labels, np.uint8))
    materials = [{"value": value, "conductivity": k} for value, k in enumerate(conductivities)]
    deck = {"image": {"file": "labels.npy"}, "material": materials, "conduction": {"axis": "x"}}
    return varied(deck, **sections)


def dense_solve(k, spacing, axis, periodic=False, centres=False):
    """The effective conductivity from the inflow, and the potential. `k` is [z, y, x]."""
    along = 2 - AXES.index(axis)
    sides = np.asarray(spacing, float)[::-1]
    per_conductivity = sides.prod() / sides**2
    number = np.arange(k.size).reshape(k.shape)
    matrix = np.zeros((k.size, k.size))
    for d in range(3):
        other = np.roll(k, -1, d)
        link = 2 * k * other / np.maximum(k + other, 1e-300) * per_conductivity[d]
        if d == along or not periodic:
            np.moveaxis(link, d, 0)[-1] = 0
        ends = number.ravel(), np.roll(number, -1, d).ravel()
        for a, b in (ends, ends[::-1]):
            np.add.at(matrix, (a, a), link.ravel())
            np.add.at(matrix, (a, b), -link.ravel())

    first, last = (np.moveaxis(number, along, 0)[end].ravel() for end in (0, -1))
    system, load = matrix.copy(), np.zeros(k.size)
    for cells, value in ((first, 1), (last, 0)):
        if centres:
            system[cells] = 0
        contact = 1 if centres else 2 * k.ravel()[cells] * per_conductivity[along]
        system[cells, cells] += contact
        load[cells] = contact * value
    potential = np.linalg.lstsq(system, load, rcond=1e-13)[0]
    length = (k.shape[along] - centres) * sides[along]
    area = len(first) * sides.prod() / sides[along]
    inflow = (matrix @ potential)[first] if centres else load[first] * (1 - potential[first])
    return inflow.sum() * length / area, potential.reshape(k.shape)
