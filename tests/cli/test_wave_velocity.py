"""Velocity models, as the solver comes to see them."""

import numpy as np
import pytest
from decks import saved_field
from field_formats import FORMATS
from numpy.testing import assert_allclose
from wave_decks import node_positions, velocity_used, wave_deck

GRID = {"shape": [7, 5, 9], "spacing": [10, 8, 6], "origin": [100, -20, 30]}
SECTION = GRID | {"shape": [7, 1, 9]}


def trilinear(x, y, z):
    """Linear interpolation leaves this as it is."""
    return 1500 + 2 * x + 3 * y + 5 * z + 1e-4 * x * y * z


def model_on(grid):
    return trilinear(*node_positions(grid))


def used(spillway, grid, velocity):
    return velocity_used(spillway, wave_deck(grid=grid, wave={"velocity": velocity}))


def test_formula_is_taken_at_the_nodes(spillway):
    formula = "1500 + 2*x + 3*y + 5*z + 1e-4*x*y*z"
    assert_allclose(used(spillway, GRID, formula), model_on(GRID))


@pytest.mark.parametrize("save", FORMATS)
def test_file_gives_the_shape_and_the_values(spillway, save):
    model = np.random.default_rng(0).integers(1500, 4000, (11, 5, 7)).astype(np.float32)
    assert_allclose(used(spillway, GRID | {"shape": None}, save(spillway.folder, model)), model)


@pytest.mark.parametrize(
    "own",
    [
        {"shape": [4, 3, 5], "spacing": [20, 16, 12]},
        {"shape": [12, 11, 13], "origin": [80, -44, 18]},
        {"shape": [9, 8, 7], "spacing": [13, 9, 11], "origin": [91.5, -23, 17]},
    ],
    ids=["coarser", "a window of it", "shifted"],
)
def test_file_is_resampled(spillway, own):
    file = saved_field(spillway.folder, "c", model_on(GRID | own))
    assert_allclose(used(spillway, GRID, file | own | {"shape": None}), model_on(GRID))


def cell_averages(values, own_spacing, grid):
    """Of 1 / c^2, from a copy of each sample for each tenth of a metre."""
    slowness = values**-2.0
    for axis, (nodes, spacing) in enumerate(zip(grid["shape"], grid["spacing"], strict=True)):
        places = np.arange(10 * spacing * (nodes - 1)) / 10 + 0.05
        fine = np.take(slowness, np.rint(places / own_spacing).astype(int), 2 - axis)
        owners = np.rint(places / spacing)
        means = [
            np.compress(owners == node, fine, 2 - axis).mean(2 - axis) for node in range(nodes)
        ]
        slowness = np.stack(means, 2 - axis)
    return slowness**-0.5


@pytest.mark.parametrize("own_spacing", [1, 2.4, 5])
def test_finer_file_is_averaged_over_each_nodes_cell(spillway, own_spacing):
    values = np.random.default_rng(1).uniform(1500, 4000, (50, 35, 62))
    file = saved_field(spillway.folder, "c", values) | {"spacing": own_spacing}
    found = used(spillway, GRID, file | {"origin": GRID["origin"]})
    assert_allclose(found, cell_averages(values, own_spacing, GRID))


def test_coarser_grid_with_no_shape_covers_the_file(spillway):
    file = saved_field(spillway.folder, "c", model_on(GRID | {"spacing": 10})) | {"spacing": 10}
    grid = GRID | {"spacing": 20, "shape": None}
    assert used(spillway, grid, file).shape == (5, 3, 4)


@pytest.mark.parametrize("spacing, shape", [(5, [13, 9, 17]), (7, [9, 6, 12])])
def test_grid_with_no_shape_covers_the_file(spillway, spacing, shape):
    file = saved_field(spillway.folder, "c", model_on(GRID | {"spacing": 10})) | {"spacing": 10}
    grid = GRID | {"spacing": spacing}
    assert_allclose(used(spillway, grid | {"shape": None}, file), model_on(grid | {"shape": shape}))


def test_grid_with_no_shape_ends_where_a_shifted_file_does(spillway):
    own = {"spacing": [10, 8, 6], "origin": [80, -20, 12]}
    file = saved_field(spillway.folder, "c", model_on(own | {"shape": [9, 5, 12]}))
    assert_allclose(used(spillway, GRID | {"shape": None}, file | own), model_on(GRID))


def test_grid_may_pass_the_file_by_one_sample(spillway):
    file = saved_field(spillway.folder, "c", model_on(SECTION)) | {"origin": SECTION["origin"]}
    larger = SECTION | {"shape": [9, 1, 11], "origin": [90, -20, 24]}
    expected = np.pad(model_on(SECTION), [(1, 1), (0, 0), (1, 1)], "edge")
    assert_allclose(used(spillway, larger, file), expected)


@pytest.mark.parametrize("shape", [[7, 1, 9], [1, 5, 9], [1, 1, 9]], ids=str)
def test_axis_of_one_sample_is_extruded(spillway, shape):
    model = model_on(GRID | {"shape": shape})
    file = saved_field(spillway.folder, "c", model)
    assert_allclose(used(spillway, GRID, file), np.broadcast_to(model, (9, 5, 7)))


@pytest.mark.parametrize(
    "shape, seen_as", [(None, (9, 1, 7)), ([7, 3, 9], (9, 1, 7)), ([7, 9, 1], (1, 9, 7))], ids=str
)
def test_2d_array_is_a_section_unless_the_grid_is_flat(spillway, shape, seen_as):
    model = model_on(SECTION)[:, 0]
    velocity = used(spillway, GRID | {"shape": shape}, saved_field(spillway.folder, "c", model))
    assert_allclose(velocity, np.broadcast_to(model.reshape(seen_as), (shape or [7, 1, 9])[::-1]))


def test_section_in_km_per_second_is_scaled_resampled_and_extruded(spillway):
    coarse = SECTION | {"shape": [4, 1, 5], "spacing": [20, 1, 12]}
    file = saved_field(spillway.folder, "c", model_on(coarse)[:, 0] / 1000)
    velocity = used(spillway, GRID, file | {"spacing": coarse["spacing"], "scale": 1000})
    assert_allclose(velocity, np.broadcast_to(model_on(SECTION), (9, 5, 7)))


def test_layers_continue_the_edge_of_the_model(spillway):
    # Past the grid the file is twice as fast, which would echo if the layers took it up.
    wider = np.pad(np.full((31, 1, 41), 1500.0), [(9, 9), (0, 0), (9, 9)], constant_values=3000)
    wider[9:40, :, 9:50] += np.linspace(0, 500, 41)
    window = saved_field(spillway.folder, "wider", wider) | {"origin": [-90, 0, -90]}
    edged = np.pad(wider[9:40, :, 9:50], [(30, 30), (0, 0), (30, 30)], "edge")

    def traces(velocity, grid):
        receivers = {"positions": [[10, 0, 10], [390, 0, 280]]}
        deck = wave_deck(grid=grid, wave={"velocity": velocity}, receivers=receivers)
        return spillway.run(deck).receivers()["traces"]

    larger = {"shape": [101, 1, 91], "origin": [-300, 0, -300]}
    expected = traces(saved_field(spillway.folder, "edged", edged), larger)
    assert_allclose(traces(window, {}), expected, atol=1e-3 * np.abs(expected).max())


def test_only_the_part_of_a_file_under_the_grid_limits_the_step(spillway):
    model = np.full((60, 1, 41), 1500.0)
    model[50:] = 6000
    window = saved_field(spillway.folder, "c", model) | {"spacing": 10}
    deck = wave_deck(wave={"velocity": window}, time={"steps": 1, "dt": 3e-3})
    assert spillway.plan(deck)["dt"] == 3e-3
