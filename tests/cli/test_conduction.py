"""Effective conductivity against exact answers and a direct solve."""

import h5py
import numpy as np
import pytest
from conduction_reference import conduction_deck, direct_solve
from decks import AXES
from harness import FAILED, SHIPPED_DECKS, STOPPED, Output, assert_mentions, assert_same_results
from numpy.testing import assert_allclose
from pytest import approx

SPACING = [0.5, 0.25, 0.4]


def solve(spillway, labels, conductivities, *overrides, **sections):
    deck = conduction_deck(spillway.folder, labels, conductivities, **sections)
    return spillway.run(deck, *overrides).summary()["result"]


def fields(output, name="final.h5"):
    with h5py.File(output.path / name) as file:
        return {key: dataset[...] for key, dataset in file.items()}


def winding_channel(side):
    """One voxel wide, from x = 0 to the far face, with a solid voxel between its turns."""
    pores = np.zeros((3, side, side), int)
    pores[1, :, 1:-1:2] = 1
    for turn, x in enumerate(range(0, side, 2)):
        pores[1, -(turn % 2), x] = 1
    return pores


@pytest.mark.parametrize("fixed_on", ["faces", "centres"])
def test_open_space_gives_exactly_one(spillway, fixed_on):
    settings = {"conduction": {"axis": "all", "fixed_on": fixed_on}, "grid": {"spacing": SPACING}}
    result = solve(spillway, np.zeros((7, 11, 13)), [1], **settings)
    assert result["effective_conductivity"] == result["tortuosity"] == [1, 1, 1]
    assert result["percolates"] == [True] * 3 and result["volume_fractions"] == [1]


def test_layers_in_series_and_in_parallel(spillway):
    k = np.array([1, 1e4, 30])
    layers = np.repeat([0, 1, 2, 1, 0], [3, 4, 2, 5, 2])
    labels = np.broadcast_to(layers[:, None], (5, 16, 6))
    result = solve(spillway, labels, k, "conduction.axis=all", grid={"spacing": SPACING})
    parallel, series = k[layers].mean(), 1 / (1 / k[layers]).mean()
    assert result["effective_conductivity"] == approx([parallel, series, parallel], rel=1e-6)
    assert result["tortuosity"] == [None] * 3
    assert result["volume_fractions"] == approx([5 / 16, 9 / 16, 2 / 16])


def test_winding_channel_has_the_resistance_of_its_length(spillway):
    pores = winding_channel(15)
    result = solve(spillway, pores, [0, 3])
    assert result["effective_conductivity"] == approx(3 * 15 / (45 * pores.sum()), rel=1e-6)
    assert result["tortuosity"] == approx((pores.sum() / 15) ** 2, rel=1e-6)


def test_dead_ends_and_closed_pores_add_volume_but_no_flux(spillway):
    pores = np.zeros((7, 21, 21), int)
    pores[1, 1, :] = 1
    pores[1, 1:19, 8] = 1  # A dead end,
    pores[3, 4, :15] = 1  # one that is open to a face,
    pores[5, 1:20, 1:20] = winding_channel(19)[1]  # a long closed pore,
    pores[3, 10, 10] = 1  # and a single voxel.
    result = solve(spillway, pores, [0, 1])
    assert result["effective_conductivity"] == approx(1 / (7 * 21), rel=1e-6)
    assert result["tortuosity"] == approx(pores.sum() / 21, rel=1e-6)


def test_closed_pores_cost_no_iterations(spillway):
    pores = np.zeros((1, 67, 65), int)
    pores[0, 0] = 1
    alone = solve(spillway, pores, [0, 1])
    pores[0, 2:65, 1:64] = winding_channel(63)[1]
    pores[0, 66, :40] = 1
    result = solve(spillway, pores, [0, 1])
    assert result["iterations"] == alone["iterations"]
    assert result["effective_conductivity"] == approx(1 / 67, rel=1e-9)
    potential = fields(Output(spillway.folder / "out"))["potential"][0]
    assert (potential[66, :40] == 1).all() and not potential[2:65].any()


def test_float32_at_high_contrast_warns_and_names_the_cure(spillway):
    deck = conduction_deck(spillway.folder, np.arange(16).reshape(1, 1, 16) // 4 % 2, [1, 1e-4])
    result = spillway.attempt(
        deck, "grid.precision=float32", "conduction.max_iterations=40", status=FAILED
    )
    assert result.stderr.count("float64") == 2


@pytest.mark.parametrize("ratio", [0, 10])
def test_dilute_spheres_follow_maxwell(spillway, ratio):
    z, y, x = np.indices((48, 48, 48)) - 23.5
    sphere = x * x + y * y + z * z < 10**2
    result = solve(spillway, sphere, [1, ratio], "conduction.tolerance=1e-4")
    effect = sphere.mean() * (ratio - 1) / (ratio + 2)
    # A staircase sphere of this size differs from a smooth one by several percent.
    assert result["effective_conductivity"] - 1 == approx(3 * effect / (1 - effect), rel=0.1)


@pytest.mark.parametrize("seed", range(24))
def test_random_voxels_match_a_direct_solve(spillway, seed):
    random = np.random.default_rng(seed)
    shape = random.permutation([random.choice([1, 2, 6]), 7, 9])
    k = np.array([0, 1, random.choice([1, 30, 1e4])])
    solid = random.choice([0, 0.3, 0.55, 0.65])
    labels = random.choice(3, shape, p=[solid, 0.7 * (1 - solid), 0.3 * (1 - solid)])
    periodic, centres = seed % 2 == 1, seed % 3 == 0
    tolerance = random.choice([1e-2, 1e-4, 1e-7])
    result = solve(
        spillway,
        labels,
        k,
        grid={"spacing": SPACING},
        boundary={"all": "periodic" if periodic else "insulated"},
        conduction={
            "axis": "all",
            "tolerance": tolerance,
            "fixed_on": "centres" if centres else "faces",
        },
    )
    for number, axis in enumerate(AXES):
        found = result["effective_conductivity"][number]
        if shape[2 - number] == 1:
            assert found is None
            continue
        expected = direct_solve(k[labels], SPACING, axis, periodic, centres).conductivity
        assert result["percolates"][number] == (expected > 1e-7)
        assert found == approx(expected, rel=tolerance, abs=1e-8)


def test_fields_are_the_potential_and_a_balanced_flux(spillway):
    labels = np.random.default_rng(1).integers(0, 2, (6, 7, 8))
    deck = conduction_deck(spillway.folder, labels, [2, 50], grid={"spacing": SPACING})
    output = spillway.run(deck, "conduction.axis=y", "conduction.tolerance=1e-9")
    k = np.array([2.0, 50])[labels]
    expected, potential, _ = direct_solve(k, SPACING, "y")
    found = fields(output)
    assert_allclose(found["potential"], potential, atol=1e-8)
    assert_allclose(found["flux_y"].mean(axis=(0, 2)), expected / (7 * 0.25), rtol=1e-8)
    through = -2 / (1 / k[..., 1:] + 1 / k[..., :-1]) * np.diff(potential) / 0.5
    through = np.pad(through, [(0, 0), (0, 0), (1, 1)])
    assert_allclose(found["flux_x"], (through[..., 1:] + through[..., :-1]) / 2, atol=1e-6)
    assert_mentions((output.path / "final.xdmf").read_text(), "final.h5:/flux_z")
    assert set(fields(spillway.run(deck, "conduction.flux=false"))) == {"potential"}


def test_iterations_hardly_grow_with_the_size(spillway):
    pores = np.random.default_rng(3).random((6, 6, 6)) < 0.7
    counts = [
        solve(spillway, np.kron(pores, np.ones((n, n, n))), [0, 1])["iterations"] for n in (3, 12)
    ]
    assert counts[1] < 2 * counts[0]


def test_iterations_hardly_grow_with_length_or_contrast(spillway):
    counts = []
    for length, contrast in [(200, 1e2), (200, 1e6), (6000, 1e6)]:
        layers = np.broadcast_to((np.arange(length) // 50 % 2)[:, None, None], (length, 3, 3))
        result = solve(spillway, layers, [1, contrast], "conduction.axis=z")
        assert result["effective_conductivity"] == approx(2 / (1 + 1 / contrast), rel=1e-6)
        counts.append(result["iterations"])
    assert max(counts) < 2 * counts[0]


@pytest.mark.parametrize("length, contrast", [(1000, 1e8), (6000, 1e7)])
def test_rounding_in_a_long_conductor_does_not_hold_up_the_answer(spillway, length, contrast):
    halves = np.broadcast_to(np.arange(length) >= length // 2, (4, 4, length))
    result = solve(spillway, halves, [contrast, 1], "conduction.max_iterations=1000")
    assert result["effective_conductivity"] == approx(2 / (1 + 1 / contrast), rel=1e-9)


@pytest.mark.parametrize("contrast", [1e4, 1e8])
@pytest.mark.parametrize("fraction", [0.15, 0.32, 0.6])
@pytest.mark.parametrize("drive", ["faces", "periodic"])
def test_high_contrast_matches_a_direct_solve(spillway, contrast, fraction, drive):
    """The conductor forms islands, barely percolates, and spans many blocks."""
    labels = (np.random.default_rng(7).random((18, 13, 21)) < fraction).astype(int)
    labels[np.random.default_rng(8).random(labels.shape) < 0.05] = 2
    k = np.array([1, contrast, 0])
    result = solve(spillway, labels, k, conduction={"drive": drive}, grid={"spacing": SPACING})
    periodic = drive == "periodic"
    expected = direct_solve(k[labels], SPACING, "x", periodic, drive=drive).conductivity
    assert result["effective_conductivity"] == approx(expected, rel=1e-6)
    assert result["iterations"] < 2000


def test_crowded_planes_still_converge(spillway):
    """A chequerboard has more pieces in a plane than a large grid keeps room for."""
    z, y, x = np.indices((3, 500, 430))
    result = solve(spillway, (x + y + z) % 2, [1, 100], "conduction.tolerance=1e-3")
    face = 2 / (1 + 1 / 100)
    assert result["effective_conductivity"] == approx(face, rel=1e-2)


def test_sample_with_no_path_says_so_at_once(spillway):
    pores = np.ones((9, 9, 9), int)
    pores[:, :, 4] = 0
    result = spillway.attempt(conduction_deck(spillway.folder, pores, [0, 1]))
    assert "no conducting path" in result.stdout
    summary = Output(spillway.folder / "out").summary()
    answer = [
        summary["result"][key] for key in ("effective_conductivity", "tortuosity", "percolates")
    ]
    assert (summary["steps"], answer) == (0, [0, None, False])


def test_cap_fails_with_how_far_it_got_and_can_be_raised(spillway):
    deck = conduction_deck(spillway.folder, winding_channel(15), [0, 1], checkpoint={"final": True})
    result = spillway.attempt(deck, "conduction.max_iterations=50", status=FAILED)
    assert_mentions(result.stderr, "not converged", "32 iterations", "conduction.max_iterations")
    output = Output(spillway.folder / "out")
    assert output.summary()["status"] == "failed" and not output.summary()["result"]["converged"]
    spillway.run(deck, "--resume", "conduction.tolerance=1e-2")
    assert spillway.run(deck, "--resume").summary()["resumed_from_step"] > 32
    assert_same_results(output, spillway.run(deck, into="whole"))


def test_all_axes_resume_anywhere_and_equal_single_axes(spillway):
    labels = np.random.default_rng(5).random((9, 8, 7)) < 0.7
    labels[:, 3] = 0
    settings = {"axis": "all", "tolerance": 1e-2}
    deck = conduction_deck(spillway.folder, labels, [0, 1], conduction=settings)
    whole = spillway.run(deck, into="whole")
    assert whole.summary()["result"]["percolates"] == [True, False, True]
    expired = {"SLURM_JOB_END_TIME": "1"}
    for _ in range(whole.summary()["steps"] // 32 - 1):
        spillway.attempt(deck, "--resume", env=expired, status=STOPPED)
    assert_same_results(spillway.run(deck, "--resume"), whole)
    alone = spillway.run(deck, "conduction.axis=z", into="alone")
    assert alone.results()["final.h5"] == whole.results()["final_z.h5"]


def test_shipped_gyroid_is_the_same_along_every_axis(spillway):
    deck = SHIPPED_DECKS / "conduction_gyroid.toml"
    result = spillway.run(deck, "conduction.axis=all", "conduction.tolerance=1e-3").summary()[
        "result"
    ]
    assert result["volume_fractions"] == approx([0.5, 0.5], abs=0.01)
    assert result["tortuosity"] == approx([result["tortuosity"][0]] * 3, rel=1e-3)
    assert 1.4 < result["tortuosity"][0] < 1.8


@pytest.mark.parametrize(
    "override, fragments",
    [
        ("conduction.axis=w", ["conduction.axis", "all"]),
        ("conduction.axis=z", ["conduction.axis", "one voxel"]),
        ("conduction.tolerance=5", ["conduction.tolerance", "relative"]),
        ("conduction.max_iteration=5", ["max_iterations"]),
        ("material[0].conductivity=-1", ["material[0].conductivity"]),
        ("boundary.y_min=periodic", ["y_max"]),
        ("conduction.drive=round", ["conduction.drive", "periodic"]),
        ('conduction={drive="periodic", fixed_on="centres"}', ["fixed_on", "remove one"]),
        ("conduction.refine=0", ["conduction.refine"]),
        ("material[0].outside=true", ["every voxel is outside"]),
        ("time.steps=5", ["time"]),
        ("image.formula=x", ["image."]),
    ],
)
def test_bad_decks(spillway, override, fragments):
    deck = conduction_deck(spillway.folder, np.zeros((1, 4, 4)), [1])
    assert_mentions(spillway.refusal(deck, override), *fragments)
