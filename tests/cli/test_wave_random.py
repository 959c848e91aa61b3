"""Seeded random boxes of mirrors, against a plain leapfrog."""

import numpy as np
import pytest
from decks import FACES, saved_field
from numpy.testing import assert_allclose
from wave_decks import RICKER, place, wave_deck
from wave_reference import leapfrog, ricker, stable_step

# Four of the CPU's tiles meet at the first source.
TILES_MEET = np.array([2045, 34, 3])


def random_problem(folder, random, precision, shape=None):
    """A deck with sources on nodes, its velocity, and those sources as (node, signal)."""
    order = int(random.choice([2, 4, 8]))
    if shape is None:
        shape = random.permutation([random.integers(5, 70), *random.choice([1, 2, 3, 5, 6, 11], 2)])
    grid = {"shape": shape, "spacing": random.uniform(5, 15, 3), "precision": precision}
    # A free surface needs more nodes than the stencil reaches.
    boundary = {
        face: random.choice(["free", "rigid"]) if shape[number // 2] > order / 2 else "rigid"
        for number, face in enumerate(FACES)
        if shape[number // 2] > 1
    }
    velocity = random.uniform(340, 5000, shape[::-1])
    dt = random.uniform(0.3, 1) * stable_step(grid, order, velocity.max())
    nodes = [shape // 2, *random.integers(shape, size=(4, 3))]
    shapes = [{"frequency": random.uniform(0.02, 0.2) / dt, "delay": 5 * dt} for _ in nodes]
    deck = wave_deck(
        grid=grid,
        wave={"velocity": saved_field(folder, "c", velocity), "order": order},
        boundary=boundary,
        source=[
            {"position": place(grid, node), "wavelet": RICKER | keys}
            for node, keys in zip(nodes, shapes, strict=True)
        ],
        time={"steps": random.integers(1, 80), "dt": dt},
    )
    return deck, velocity, [(n, ricker(**keys)) for n, keys in zip(nodes, shapes, strict=True)]


@pytest.mark.parametrize("precision, tolerance", [("float64", 1e-12), ("float32", 5e-5)])
@pytest.mark.parametrize("seed, shape", list(enumerate([*[None] * 16, *[TILES_MEET] * 3])))
def test_agrees_with_plain_leapfrog(spillway, seed, shape, precision, tolerance):
    random = np.random.default_rng(seed)
    deck, velocity, sources = random_problem(spillway.folder, random, precision, shape)
    nodes = random.integers(deck["grid"]["shape"], size=(6, 3))
    deck["receivers"] = {"positions": place(deck["grid"], nodes)}
    output = spillway.run(deck, "wave.peak_pressure=true")

    fields = leapfrog(deck, velocity, sources)
    close = {"rtol": 0, "atol": tolerance * np.abs(fields).max()}
    assert_allclose(output.field(), fields[-1], **close)
    assert_allclose(output.field("peak.h5"), np.abs(fields).max(0), **close)
    assert_allclose(output.receivers()["traces"], fields.T[tuple(nodes.T)], **close)
