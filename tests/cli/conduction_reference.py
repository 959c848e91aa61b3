"""Steady conduction by a direct solve of the voxels' network, and decks to compare it with."""

from collections import namedtuple

import numpy as np
from decks import AXES, varied
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

Solution = namedtuple("Solution", "conductivity potential column")


def conduction_deck(folder, labels, conductivities, **sections):
    """Saves `labels`, [z, y, x], in `folder`. They index the conductivities."""
    np.save(folder / "labels.npy", np.asarray(labels, np.uint8))
    materials = [{"value": value, "conductivity": k} for value, k in enumerate(conductivities)]
    deck = {"image": {"file": "labels.npy"}, "material": materials, "conduction": {"axis": "x"}}
    return varied(deck, **sections)


def links_of(k, sides, wraps):
    """The two voxels of each face that conducts, its conductance, and the axis that it crosses."""
    number = np.arange(k.size).reshape(k.shape)
    found = []
    for d in range(3):
        other = np.roll(k, -1, d)
        link = 2 * k * other / np.maximum(k + other, 1e-300) * sides.prod() / sides[d] ** 2
        if not wraps[d] or k.shape[d] == 1:
            np.moveaxis(link, d, 0)[-1] = 0
        parts = number, np.roll(number, -1, d), link, np.full(k.shape, d)
        found.append([part[link > 0] for part in parts])
    return [np.concatenate(parts) for parts in zip(*found, strict=True)]


def direct_solve(k, spacing, axis, periodic=False, centres=False, drive="faces"):
    """`k` is [z, y, x]. The column is that of the tensor, for a periodic drive."""
    along = 2 - AXES.index(axis)
    sides = np.asarray(spacing, float)[::-1]
    wraps = [drive == "periodic" if d == along else periodic for d in range(3)]
    low, high, link, across = links_of(k, sides, wraps)
    rows = np.arange(len(low))
    fall = sparse.csr_matrix(
        (np.repeat([1.0, -1.0], len(low)), (np.tile(rows, 2), np.r_[low, high])), (len(low), k.size)
    )
    even = (across == along) / k.shape[along] * (drive == "periodic")

    position = np.indices(k.shape)[along].ravel()
    at_end = (drive == "faces") & np.isin(position, [0, k.shape[along] - 1])
    value = (at_end & (position == 0)).astype(float)
    contact = 2 * k.ravel() * sides.prod() / sides[along] ** 2 * at_end * (not centres)
    held = at_end & centres
    matrix = (fall.T @ sparse.diags(link) @ fall + sparse.diags(contact)).tocsc()
    _, cluster = connected_components(matrix, directed=False)
    floats = np.bincount(cluster, held + contact) == 0
    held[np.unique(cluster, return_index=True)[1][floats]] = True

    potential = value * held * (k.ravel() > 0)
    factors = splu(matrix[~held][:, ~held]) if not held.all() else None
    for _ in range(3 if factors else 0):  # Its own differences keep the digits that it lost.
        gain = contact * (value - potential) - fall.T @ (link * (fall @ potential + even))
        potential[~held] += factors.solve(gain[~held])

    drop = fall @ potential + even
    power = link @ drop**2 + contact @ (value - potential) ** 2
    length = (k.shape[along] - centres) * sides[along]
    area = k.size / k.shape[along] * sides.prod() / sides[along]
    column = np.bincount(across, link * drop, 3) * sides * length / (k.size * sides.prod())
    return Solution(power * length / area, potential.reshape(k.shape), column[::-1])
