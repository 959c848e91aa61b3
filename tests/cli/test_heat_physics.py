"""Problems with answers in closed form."""

import numpy as np
import pytest
from decks import AXES, GRID, cell_centres, heat_deck, ramp, saved_field, voxel_deck
from numpy.testing import assert_allclose


@pytest.mark.parametrize("axis", range(3), ids=list(AXES))
def test_layered_slab_settles_to_resistances_in_series(spillway, axis):
    layers = np.repeat([0, 1, 2], [5, 7, 5])
    conductivities = np.array([1.0, 20.0, 0.3])
    h, hot, cold, film = 0.01, 400, 300, 50
    across = [other for other in range(3) if other != 2 - axis]
    labels = np.expand_dims(layers, across).repeat(3, across[0]).repeat(2, across[1])
    deck = voxel_deck(
        spillway.folder,
        labels,
        conductivities,
        conductivities,  # Equal diffusivities settle soonest.
        grid={"spacing": [h if other == axis else 4 * h for other in range(3)]},
        heat={"initial": cold},
        boundary={
            f"{AXES[axis]}_min": {"type": "fixed", "value": hot},
            f"{AXES[axis]}_max": {"type": "convective", "coefficient": film, "ambient": cold},
        },
        time={"end": 2.0},
    )
    resistances = h / conductivities[layers]
    flux = (hot - cold) / (resistances.sum() + 1 / film)
    exact = hot - flux * (resistances.cumsum() - resistances / 2)
    field = spillway.run(deck).field()
    assert_allclose(field, np.broadcast_to(np.expand_dims(exact, across), field.shape), rtol=1e-9)


@pytest.mark.parametrize("precision, tolerance", [("float64", 1e-13), ("float32", 1e-6)])
@pytest.mark.parametrize("kind", ["insulated", "periodic"])
def test_closed_box_of_mixed_materials_keeps_its_energy(spillway, kind, precision, tolerance):
    random = np.random.default_rng(1)
    labels = random.integers(4, size=(31, 23, 17))
    capacities = np.array([2.0, 1.0, 30.0, 5.0])
    initial = random.uniform(300, 400, labels.shape).astype(precision)
    deck = voxel_deck(
        spillway.folder,
        labels,
        [0, 0.5, 40, 3],
        capacities,
        grid={"precision": precision},
        heat={"initial": saved_field(spillway.folder, "initial", initial)},
        boundary={"all": {"type": kind}},
        time={"steps": 400},
    )
    output = spillway.run(deck)
    final = output.field()
    heat_per_degree = capacities[labels] * np.prod(GRID["spacing"])
    energy = (heat_per_degree * initial).sum()
    assert_allclose((heat_per_degree * final).sum(), energy, rtol=tolerance)
    in_matter = (heat_per_degree * initial)[labels > 0].sum()
    assert_allclose(output.history()["energy"], in_matter, rtol=tolerance)
    assert np.array_equal(final[labels == 0], initial[labels == 0])
    assert final[labels > 0].std() < initial.std() / 2


def test_float32_decays_though_each_step_is_below_the_last_place_of_300(spillway):
    grid = {"shape": [2048, 1, 1], "spacing": 1 / 2048, "origin": [0, 0, 0], "precision": "float32"}
    end = 0.02
    deck = heat_deck(
        grid=grid,
        heat={"conductivity": 1, "heat_capacity": 1, "initial": "300 + 10 * sin(pi * x)"},
        boundary={"all": {"type": "fixed", "value": 300}},
        time={"end": end},
    )
    x, _, _ = cell_centres(grid)
    exact = 300 + 10 * np.sin(np.pi * x) * np.exp(-(np.pi**2) * end)
    error = np.abs(spillway.run(deck).field() - exact).max()
    fall = 310 - exact.max()
    print(f"error {error:.2e} in a fall of {fall:.3f}")
    assert error < 0.02 * fall  # A frozen field would be out by the whole fall.


def test_pulsed_source_brings_the_integral_of_its_power(spillway):
    heat = {"initial": 0, "source": "x * z", "source_history": "t < 0.02 ? 100 * t : 0"}
    output = spillway.run(heat_deck(heat=heat, time={"end": 0.05, "dt": 0.001}))
    x, _, z = cell_centres(GRID)
    energy = (x * z).sum() * np.prod(GRID["spacing"]) * 50 * 0.02**2
    assert_allclose(output.history()["energy"][-1], energy, rtol=1e-12)


def test_rising_flux_brings_the_integral_of_its_power(spillway):
    boundary = {"y_max": {"type": "flux", "value": "600 * t"}}
    output = spillway.run(heat_deck(heat={"initial": 0}, boundary=boundary, time={"end": 0.1}))
    width, _, height = np.multiply(GRID["shape"], GRID["spacing"])
    assert_allclose(output.history()["energy"][-1], width * height * 300 * 0.1**2, rtol=1e-12)


@pytest.mark.parametrize("end, steps", [(0.0105, 11), (0.009, 9), (0.0003, 1), (0, 0)])
def test_last_step_lands_on_the_end(spillway, end, steps):
    heat = {"heat_capacity": 3, "initial": 0, "source": 6}
    output = spillway.run(heat_deck(heat=heat, time={"end": end, "dt": 0.001}))
    assert_allclose(output.field(), 2 * end, rtol=1e-12)
    assert (output.summary()["steps"], output.summary()["time"]) == (steps, end)
    assert output.attributes()["time"] == end


def test_automatic_step_does_not_depend_on_the_end(spillway):
    short, long = (spillway.plan(heat_deck(time={"end": end})) for end in (1e-6, 7.0))
    assert short["dt"] == long["dt"]


@pytest.mark.parametrize("shape", [[7, 9, 11], [7, 9, 1], [1, 9, 11]], ids=str)
def test_probes_interpolate_between_cells_at_every_step(spillway, shape):
    grid = GRID | {"shape": shape}
    centres = np.reshape(cell_centres(grid), (3, -1))
    positions = np.random.default_rng(2).uniform(centres.min(1), centres.max(1), (5, 3))
    deck = heat_deck(
        grid=grid,
        heat={"conductivity": 0, "heat_capacity": 1, "source": "x"},
        receivers={"positions": positions},
        time={"end": 1.1, "dt": 0.25},
    )
    recorded = spillway.run(deck).receivers()
    times = np.array([0, 0.25, 0.5, 0.75, 1, 1.1])
    x, y, z = positions.T[..., np.newaxis]
    assert_allclose(recorded["time"], times)
    assert_allclose(recorded["positions"], positions)
    assert_allclose(recorded["traces"], ramp(x, y, z) + x * times, rtol=1e-12)
