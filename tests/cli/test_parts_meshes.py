"""Shapes from STL files."""

import numpy as np
import pytest
from harness import assert_mentions
from numpy.testing import assert_allclose, assert_array_equal
from part_decks import (
    STEEL,
    binary_stl,
    cuboid_triangles,
    part_in_void,
    result_of,
    sphere_triangles,
    text_stl,
)

BRICK = cuboid_triangles([-5.5, -3, -2.5], [4.5, 6, 1.2])


def cells_of(spillway, shape, cells=16):
    """Where the part is."""
    deck = part_in_void(shape, cells, STEEL | {"initial": 1}, heat={})
    return spillway.run(deck).field() == 1


def mesh(spillway, content, **keys):
    (spillway.folder / "part.stl").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return {"mesh": {"file": "part.stl", "scale": 1e-3} | keys}


@pytest.mark.parametrize(
    "content",
    [
        binary_stl(BRICK),
        binary_stl(BRICK, b"solid, as some programs begin"),
        binary_stl(BRICK[:, ::-1]),
        binary_stl(np.concatenate([BRICK[:5, ::-1], BRICK[5:]])),
        text_stl(BRICK),
        "\ufeff\r\n" + text_stl(BRICK).upper().replace("\n", "\r\n"),
        text_stl(cuboid_triangles([-5.5, -3, -2.5], [1, 6, 1.2]))
        + text_stl(cuboid_triangles([-2, -3, -2.5], [4.5, 6, 1.2])),
    ],
    ids=["binary", "headed solid", "inside out", "mixed", "text", "windows", "overlapping"],
)
def test_mesh_of_a_box_paints_the_cells_of_that_box(spillway, content):
    """Some of its faces and diagonals pass through centres."""
    expected = cells_of(
        spillway, {"box": {"min": [-0.0055, -0.003, -0.0025], "max": [0.0045, 0.006, 0.0012]}}
    )
    assert_array_equal(cells_of(spillway, mesh(spillway, content)), expected)


@pytest.mark.parametrize("seed", range(4))
def test_random_tetrahedron_holds_the_centres_within_it(spillway, seed):
    corners = np.random.default_rng(seed).uniform(-9, 9, (4, 3)).astype(np.float32).astype(float)
    found = cells_of(
        spillway, mesh(spillway, binary_stl(corners[[(0, 1, 2), (0, 3, 1), (1, 3, 2), (2, 3, 0)]]))
    )
    points = np.stack(np.meshgrid(*[np.arange(16) - 7.5] * 3, indexing="ij")[::-1], -1)
    weights = (points - corners[3]) @ np.linalg.inv(corners[:3] - corners[3])
    depth = np.minimum(weights.min(-1), 1 - weights.sum(-1))
    assert_array_equal(found[abs(depth) > 2e-3], (depth > 0)[abs(depth) > 2e-3])


def test_hollow_ball_has_its_volume_and_both_surfaces(spillway):
    shell = np.concatenate([sphere_triangles(14, 48), sphere_triangles(8, 48)[:, ::-1]])
    result = result_of(
        spillway.run(part_in_void(mesh(spillway, text_stl(shell), offset=[3e-4, 0, 1e-4])))
    )
    assert_allclose(
        result["materials"][0]["volume"], 4 / 3 * np.pi * (14**3 - 8**3) * 1e-9, rtol=0.01
    )
    assert_allclose(result["exposed_area"], 4 * np.pi * (14**2 + 8**2) * 1e-6, rtol=0.015)


def test_flat_grid_cuts_a_mesh(spillway):
    assert cells_of(spillway, mesh(spillway, binary_stl(BRICK)), [16, 16, 1]).sum() == 90


@pytest.mark.parametrize(
    ("content", "keys", "words"),
    [
        (binary_stl(BRICK[1:]), {}, ["part.stl is not closed", "3 edges"]),
        (binary_stl(BRICK)[:-30], {}, ["part.stl is not a whole STL file"]),
        (text_stl(BRICK)[:900], {}, ["part.stl is not"]),
        ("x,y,z\n1,2,3\n", {}, ["part.stl is not a whole STL file"]),
        (binary_stl(BRICK * [1, np.nan, 1]), {}, ["not a finite number"]),
        (binary_stl(BRICK + 20), {}, ["misses the grid", "0.017 to 0.026 m", "offset"]),
        (binary_stl(BRICK), {"scale": None}, ["not be in metres", "1e-3"]),
        (binary_stl(BRICK), {"scale": 1e-6}, ["misses every cell", "scale"]),
    ],
    ids=[
        "hole",
        "cut short",
        "text cut short",
        "no mesh",
        "nan",
        "elsewhere",
        "millimetres",
        "tiny",
    ],
)
def test_bad_mesh_is_named(spillway, content, keys, words):
    message = spillway.refusal(part_in_void(mesh(spillway, content, **keys)))
    assert_mentions(message, "shape[0].mesh", *words)


def test_sheet_thinner_than_a_cell_gets_a_warning(spillway):
    sheet = mesh(spillway, binary_stl(cuboid_triangles([-9, -9, 0.3], [9, 9, 0.7])))
    assert_mentions(spillway.warnings(part_in_void(sheet)), "shape[0]", "of a cell thick")
