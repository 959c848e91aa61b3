"""The conductivity tensor of a periodic sample."""

import numpy as np
import pytest
from conduction_reference import conduction_deck, direct_solve
from decks import AXES
from harness import FAILED, Output, assert_mentions
from numpy.testing import assert_allclose
from PIL import Image
from pytest import approx

TENSOR = {"axis": "all", "drive": "periodic", "tolerance": 1e-9}
SPACING = [0.5, 0.25, 0.4]


def solve(spillway, labels, conductivities, **sections):
    deck = conduction_deck(spillway.folder, labels, conductivities, conduction=TENSOR, **sections)
    return spillway.run(deck).summary()["result"]


@pytest.mark.parametrize("seed", range(4))
def test_random_voxels_match_a_direct_solve_and_turn_with_it(spillway, seed):
    random = np.random.default_rng(seed)
    k = np.array([0, 1, 200.0])
    solid = [0, 0.3, 0.55, 0.62][seed]
    labels = random.choice(3, (10, 17, 7), p=[solid, 0.7 * (1 - solid), 0.3 * (1 - solid)])
    result = solve(spillway, labels, k, grid={"spacing": SPACING})
    columns = [direct_solve(k[labels], SPACING, a, True, drive="periodic").column for a in AXES]
    tensor = np.array(result["conductivity_tensor"])
    assert_allclose(tensor, columns, atol=1e-7 * tensor.max())
    assert (tensor == tensor.T).all() and result["asymmetry"] < 1e-7
    assert list(tensor.diagonal()) == result["effective_conductivity"]

    values, axes = np.array(result["principal_values"]), np.array(result["principal_axes"])
    assert_allclose(values, np.linalg.eigvalsh(tensor)[::-1], atol=1e-10 * tensor.max())
    assert_allclose(axes.T @ np.diag(values) @ axes, tensor, atol=1e-10 * tensor.max())

    # The new x is the old y, and the new y the old -x.
    turned = solve(spillway, np.rot90(labels, 1, (1, 2)), k, grid={"spacing": [0.25, 0.5, 0.4]})
    turn = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
    assert_allclose(turned["conductivity_tensor"], turn @ tensor @ turn.T, atol=1e-7 * tensor.max())


@pytest.mark.parametrize("sign", [1, -1])
def test_diagonal_channel_conducts_along_itself_alone(spillway, sign):
    y, x = np.indices((12, 12))
    pores = np.zeros((3, 12, 12), int)
    pores[1] = (x - sign * y) % 12 < 2
    result = solve(spillway, pores, [0, 6])
    # It is 24 faces in series, which lead across the sample along both axes.
    k = 6 / 24 / 3
    assert_allclose(result["conductivity_tensor"], [[k, sign * k, 0], [sign * k, k, 0], [0, 0, 0]])
    assert result["percolates"] == [True, True, False]
    assert result["principal_values"] == approx([2 * k, 0, 0], abs=1e-9)
    assert abs(np.dot(result["principal_axes"][0], [1, sign, 0])) == approx(np.sqrt(2))


def test_path_from_face_to_face_must_also_meet_itself(spillway):
    pores = np.zeros((1, 8, 9), int)
    pores[0, 1, :5] = pores[0, 1:5, 4] = pores[0, 4, 4:] = 1
    deck = conduction_deck(spillway.folder, pores, [0, 1])
    assert spillway.run(deck).summary()["result"]["percolates"]
    summary = spillway.run(deck, "conduction.drive=periodic").summary()
    assert (summary["steps"], summary["result"]["effective_conductivity"]) == (0, 0)


def test_flat_image_has_no_third_row(spillway):
    result = solve(spillway, np.tile([0, 1], (1, 6, 5)), [1, 3])
    assert result["conductivity_tensor"] == [
        [approx(1.5), approx(0, abs=1e-9), None],
        [approx(0, abs=1e-9), approx(2), None],
        [None] * 3,
    ]
    assert result["principal_values"] == approx([2, 1.5])


def test_unfinished_tensor_is_not_given(spillway):
    labels = np.random.default_rng(1).integers(0, 2, (9, 9, 9))
    deck = conduction_deck(spillway.folder, labels, [1, 50], conduction=TENSOR)
    spillway.attempt(deck, "conduction.max_iterations=32", status=FAILED)
    assert Output(spillway.folder / "out").summary()["result"]["conductivity_tensor"] is None


def test_tensor_needs_periodic_sides(spillway):
    deck = conduction_deck(spillway.folder, np.zeros((4, 4, 4)), [1], conduction=TENSOR)
    assert_mentions(spillway.refusal(deck, "boundary.all=insulated"), "boundary.all", "periodic")


def test_picture_names_the_axis_that_it_shows(spillway):
    labels = np.random.default_rng(1).integers(0, 2, (9, 9, 9))
    deck = conduction_deck(spillway.folder, labels, [1, 5])
    pictures = [
        np.asarray(Image.open(spillway.run(deck, f"conduction.axis={axis}").path / "preview.png"))
        for axis in ("z", "all")
    ]
    differs = (pictures[0] != pictures[1]).any(axis=(1, 2))
    assert 0 < differs.mean() < 0.1  # They differ in their titles alone.
