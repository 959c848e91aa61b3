"""Permeability against exact answers and a direct solve."""

import numpy as np
import pytest
from flow_reference import flow_deck, periodic_permeability
from harness import FAILED, SHIPPED_DECKS, Output, assert_mentions, assert_same_results
from numpy.testing import assert_allclose
from pytest import approx
from resumable_decks import WAVE

DUCT = 0.0351443  # The mean velocity in a square duct of side 1.


def solve(spillway, solid, *overrides, **keys):
    deck = flow_deck(spillway.folder, solid, **keys)
    return spillway.run(deck, *overrides).summary()["result"]


def slit(width, length=6):
    return np.pad(np.zeros((3, width, length), int), [(0, 0), (1, 1), (0, 0)], constant_values=1)


def random_solid(seed, fraction=0.3, shape=(7, 9, 8)):
    return np.random.default_rng(seed).random(shape) < fraction


@pytest.mark.parametrize("drive", ["faces", "periodic"])
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_slit_has_poiseuilles_profile(spillway, drive, precision):
    h = 2e-6
    deck = flow_deck(spillway.folder, slit(20), [3 * h, h, 2 * h], drive=drive)
    output = spillway.run(deck, f"grid.precision={precision}")
    result = output.summary()["result"]
    assert result["permeability"] == approx((20 * h) ** 2 / 12 * 20 / 22, rel=0.006, abs=0)
    assert result["porosity"] == approx(20 / 22) and output.summary()["warnings"] == []
    y = (np.arange(22) - 0.5) * h
    profile = np.maximum(y * (20 * h - y) / 2, 0)
    found = output.datasets("final.h5")
    assert set(found) == {"velocity_x", "velocity_y", "velocity_z"}
    assert abs(found["velocity_x"] - profile[:, None]).max() < 0.015 * profile.max()
    assert abs(found["velocity_y"]).max() < 1e-5 * profile.max()


@pytest.mark.parametrize("axis", range(3))
def test_duct_converges_at_second_order(spillway, axis):
    errors = []
    for side in (20, 40):
        duct = np.pad(np.zeros((4, side, side)), [(0, 0), (1, 1), (1, 1)], constant_values=1)
        result = solve(spillway, np.moveaxis(duct, 0, 2 - axis), axis="xyz"[axis], tolerance=1e-6)
        errors.append(result["permeability"] / (DUCT * side**4 / (side + 2) ** 2) - 1)
    assert abs(errors[0]) < 0.01 and errors[1] == approx(errors[0] / 4, rel=0.05)


def test_walls_and_a_sleeve_hold_the_fluid_as_solid_does(spillway):
    walled = solve(spillway, np.zeros((20, 20, 4)), "boundary.all=wall")
    assert walled["permeability"] == approx(DUCT * 20**2, rel=0.01)
    y, x = np.indices((44, 44)) - 21.5
    outside = np.tile(x * x + y * y > 20**2, (3, 1, 1))
    pipe = solve(spillway, outside, "material[1]={value=1, outside=true}", axis="z")
    assert pipe["permeability"] == approx(20**2 / 8, rel=0.02) and pipe["porosity"] == 1


@pytest.mark.parametrize("seed", range(4))
def test_random_tensor_matches_a_direct_solve(spillway, seed):
    solid = random_solid(seed, [0.05, 0.3, 0.5, 0.2][seed], (7, 16 if seed == 3 else 9, 8))
    spacing = [1, 0.7, 1.2]
    result = solve(spillway, solid, spacing=spacing, axis="all", drive="periodic", tolerance=1e-7)
    expected = periodic_permeability(solid, spacing)
    assert_allclose(result["permeability_tensor"], expected, atol=3e-6 * expected.max())
    assert result["principal_values"] == approx(np.linalg.eigvalsh(expected)[::-1], rel=1e-4)


@pytest.mark.parametrize("tolerance", [1e-1, 1e-2, 1e-3, 1e-4])
@pytest.mark.parametrize("seed", range(3))
def test_answer_is_within_its_tolerance(spillway, seed, tolerance):
    solid = np.kron(random_solid(seed, 0.3, (1, 9, 30)), np.ones((1, 4, 4)))
    solid[0, 5] = 0
    found, exact = (solve(spillway, solid, tolerance=t)["permeability"] for t in (tolerance, 1e-7))
    assert found == approx(exact, rel=tolerance)


@pytest.mark.parametrize("tolerance", [1e-2, 1e-3])
def test_winding_channel_is_within_its_tolerance(spillway, tolerance):
    solid = np.ones((1, 40, 30), int)
    solid[0, 1:-1, 2::4] = solid[0, 1:-1, 3::4] = solid[0, 1:3, :2] = 0
    for turn, x in enumerate(range(4, 30, 4)):
        solid[0, slice(1, 3) if turn % 2 else slice(-3, -1), x : x + 2] = 0
    found, exact = (solve(spillway, solid, tolerance=t)["permeability"] for t in (tolerance, 1e-7))
    assert exact > 0 and found == approx(exact, rel=tolerance)


@pytest.mark.parametrize("shape, hole", [((1, 64, 64), 4), ((1, 200, 16), 4), ((7, 13, 16), 1)])
def test_hole_between_two_chambers_converges(spillway, shape, hole):
    """Their fluid rings for long, and would mislead a pace that kept following it."""
    solid = np.zeros(shape, int)
    solid[:, :, 8:10] = 1
    solid[len(solid) // 2, 6 : 6 + hole] = 0
    result = solve(spillway, solid, drive="periodic", max_iterations=30000)
    expected = periodic_permeability(solid, [1, 1, 1])[0, 0]
    assert result["permeability"] == approx(expected, rel=1e-4)
    faces = solve(spillway, solid, max_iterations=30000)["permeability"]
    assert faces == approx(expected, rel=0.2)


def test_whole_tensor_is_within_the_usual_tolerance(spillway):
    solid = np.kron(random_solid(3, 0.3, (1, 12, 14)), np.ones((1, 3, 3)))
    rows = solve(spillway, solid, axis="all", drive="periodic")["permeability_tensor"]
    expected = periodic_permeability(solid, [1, 1, 1])[:2, :2]
    assert_allclose([row[:2] for row in rows[:2]], expected, atol=1e-4 * expected.max())


def test_slip_sides_are_mirrors_and_the_flow_is_conserved(spillway):
    solid = random_solid(5)
    deck = flow_deck(spillway.folder, solid, axis="y", tolerance=1e-8)
    output = spillway.run(deck, into="half")
    permeability = output.summary()["result"]["permeability"]
    velocity = output.datasets("final.h5")["velocity_y"]
    assert_allclose(velocity.mean(axis=(0, 2)), permeability, rtol=1e-6)
    assert not velocity[solid].any()
    doubled = ["image.repeat=[2,1,2]", "boundary.all=periodic"]
    assert spillway.run(deck, *doubled).summary()["result"]["permeability"] == approx(permeability)


def test_pressure_falls_in_the_throat(spillway):
    solid = np.zeros((1, 40, 80), int)
    solid[0, :17, 30:50] = solid[0, 23:, 30:50] = 1
    deck = flow_deck(spillway.folder, solid, 1e-3)
    found = spillway.run(deck, 'output.fields=["pressure"]').field()[0, 20]
    pressure = found + 0.08 - (np.arange(80) + 0.5) * 1e-3
    assert pressure[15] == approx(0.08, rel=0.02) and abs(pressure[65]) < 0.002


@pytest.mark.parametrize("sign", [1, -1])
def test_diagonal_channel(spillway, sign):
    y, x = np.indices((64, 64))
    result = solve(spillway, [(x - sign * y) % 64 >= 40], axis="all", drive="periodic")
    k = 40 / 64 * (40**2 / 2) / 12 / 2
    rows = [row[:2] for row in result["permeability_tensor"][:2]]
    assert_allclose(rows, [[k, sign * k], [sign * k, k]], rtol=0.03)


def test_sealed_pores_change_nothing(spillway):
    solid = np.pad(random_solid(1, 0.2), [(0, 0), (0, 6), (0, 0)], constant_values=1)
    plain = solve(spillway, solid)
    solid[2:5, 11:14, 2:6] = 0
    result = solve(spillway, solid)
    assert result["permeability"] == plain["permeability"]
    assert result["closed_porosity"] == approx(plain["closed_porosity"] + 36 / solid.size)


@pytest.mark.parametrize("drive", ["faces", "periodic"])
def test_blocked_sample_gives_zero_at_once(spillway, drive):
    solid = slit(8)
    solid[:, :, 3] = 1
    output = spillway.run(flow_deck(spillway.folder, solid, drive=drive))
    summary = output.summary()
    assert (summary["steps"], summary["result"]["permeability"]) == (0, 0)
    assert not any(field.any() for field in output.datasets("final.h5").values())


@pytest.mark.parametrize("width, warns", [(1, True), (2, True), (4, True), (8, False)])
@pytest.mark.parametrize("spacing", [1, [1, 4, 1]])
def test_narrow_throats_get_a_word(spillway, width, warns, spacing):
    solid = slit(30, 40)
    solid[:, 1 + width :, 15:25] = 1
    said = spillway.attempt(flow_deck(spillway.folder, solid, spacing)).stderr
    assert ("throats" in said and "flow.refine" in said) == warns


def test_one_narrow_throat_in_a_long_channel_gets_a_word(spillway):
    solid = slit(12, 400)
    assert "throats" not in spillway.attempt(flow_deck(spillway.folder, solid)).stderr
    solid[:, :6, 200] = solid[:, 8:, 200] = 1
    assert "throats" in spillway.attempt(flow_deck(spillway.folder, solid)).stderr


def test_forgotten_solid_is_named(spillway):
    labels = slit(8)
    deck = flow_deck(spillway.folder, labels) | {"boundary": {"all": "wall"}}
    refusal = spillway.refusal(deck, 'material[1]={value=1, name="grain"}')
    assert_mentions(refusal, '"grain"', "both be fluid", "solid = true")
    labels[1, 4, 2] = 2
    deck = flow_deck(spillway.folder, labels)
    deck["material"].append({"value": 2})
    assert "both be fluid" in spillway.attempt(deck).stderr
    assert "both be fluid" not in spillway.attempt(deck, "material[2].solid=false").stderr


@pytest.mark.parametrize("fields", [None, ["pressure"]])
def test_all_axes_can_be_resumed_and_rerun(spillway, fields):
    solid = np.kron(random_solid(4, 0.2, (1, 12, 3)), np.ones((1, 3, 3)))
    deck = flow_deck(spillway.folder, solid, axis="all") | {"output": {"fields": fields}}
    whole = spillway.run(deck, into="whole")
    along_x, along_y, _ = whole.summary()["result"]["iterations"]
    assert along_x < along_y
    spillway.attempt(deck, f"flow.max_iterations={along_x}", "checkpoint.final=true", status=FAILED)
    assert_same_results(spillway.run(deck, "--resume"), whole)
    assert_same_results(spillway.run(deck), whole)


def test_wave_kept_under_an_axis_name_is_not_taken_for_a_flow(spillway):
    output = spillway.run(WAVE)
    kept = (output.path / "final.h5").rename(output.path / "final_x.h5")
    before = kept.read_bytes()
    spillway.run(WAVE)
    assert kept.read_bytes() == before


def test_cap_fails_and_can_be_raised(spillway):
    deck = flow_deck(spillway.folder, random_solid(2), tolerance=1e-6) | {"checkpoint": {}}
    failed = spillway.attempt(deck, "flow.max_iterations=64", status=FAILED)
    assert_mentions(failed.stderr, "not converged", "flow.max_iterations")
    assert not Output(spillway.folder / "out").summary()["result"]["converged"]
    resumed = spillway.run(deck, "--resume")
    assert resumed.summary()["resumed_from_step"] == 64
    assert_same_results(resumed, spillway.run(deck, into="whole"))


def test_shipped_spheres_have_zick_and_homsys_drag(spillway):
    result = spillway.run(SHIPPED_DECKS / "flow_spheres.toml").summary()["result"]
    radius = 1e-3 * (3 * 0.216 / (4 * np.pi)) ** (1 / 3)
    assert result["permeability"] == approx(1e-9 / (6 * np.pi * radius * 7.442), rel=0.02, abs=0)


@pytest.mark.parametrize(
    "override, fragments",
    [
        ("grid={}", ["grid.spacing", "square metres"]),
        ("material[1].solid=false", ["no voxel is solid", "solid = true"]),
        ("material[1].solid=1", ["material[1].solid"]),
        ("flow.tolerance=2", ["flow.tolerance", "relative"]),
        ("flow.viscosity=2", ["flow.viscosity"]),
        ("boundary.all=insulated", ["boundary.all", "slip"]),
        ("boundary.all=periodic", ["flow.axis", "drive"]),
    ],
)
def test_bad_decks(spillway, override, fragments):
    deck = flow_deck(spillway.folder, slit(4), axis="all")
    assert_mentions(spillway.refusal(deck, override), *fragments)
