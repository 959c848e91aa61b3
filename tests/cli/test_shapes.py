"""[[shape]], image.crop and image.threshold, against NumPy's masks."""

import numpy as np
import pytest
from decks import cell_centres, saved_field, varied
from harness import assert_mentions
from numpy.testing import assert_allclose, assert_array_equal

GRID = {"shape": [23, 19, 17], "spacing": [0.1, 0.125, 0.15], "origin": [-1, 2, 0.5]}
X, Y, Z = cell_centres(GRID)
NAMES = ["base", "pipe", "lid", "rod"]


def revealing_deck(**sections):
    """One step leaves 2^-n in each cell of material n, since almost no heat is conducted."""
    materials = [
        {"name": name, "conductivity": 1e-30, "heat_capacity": 2**n} for n, name in enumerate(NAMES)
    ]
    deck = {
        "grid": GRID,
        "heat": {"initial": 0, "source": 1},
        "material": materials,
        "time": {"steps": 1, "dt": 1},
    }
    return varied(deck, **sections)


def scan_deck(folder, voxels, image, count=2, **sections):
    np.save(folder / "scan.npy", voxels)
    deck = revealing_deck(image={"file": "scan.npy"} | image, **sections)
    materials = [table | {"value": n} for n, table in enumerate(deck["material"][:count])]
    return deck | {"grid": {"spacing": 1}, "material": materials}


def materials_of(spillway, deck):
    return np.round(-np.log2(spillway.run(deck).field()))


def random_shape(random):
    """Its keys, and the cells whose centres it holds."""
    low, high = np.array([-1.2, 1.8, 0.3]), np.array([1.5, 4.6, 3.2])
    a, b = random.uniform(low, high, (2, 3))
    radius = random.uniform(0.2, 0.9)
    centres = np.stack([X, Y, Z], -1)
    kind = random.choice(["box", "sphere", "cylinder", "where"])
    if kind == "box":
        a, b = np.minimum(a, b), np.maximum(a, b)
        return {"box": {"min": a, "max": b}}, ((a <= centres) & (centres < b)).all(-1)
    if kind == "sphere":
        inside = np.linalg.norm(centres - a, axis=-1) <= radius
        return {"sphere": {"centre": a, "radius": radius}}, inside
    if kind == "where":
        return {"where": f"z > {a[2]} + x^2"}, a[2] + X**2 < Z
    along = (centres - a) @ (b - a) / np.sum((b - a) ** 2)
    away = np.linalg.norm(centres - a - along[..., None] * (b - a), axis=-1)
    inside = (along >= 0) & (along < 1) & (away <= radius)
    return {"cylinder": {"start": a, "end": b, "radius": radius}}, inside


@pytest.mark.parametrize("seed, count", [*enumerate([1, 2, 3, 5, 8, 8]), (6, 60)])
def test_random_shapes_are_painted_in_order(spillway, seed, count):
    random = np.random.default_rng(seed)
    shapes, expected = [], np.zeros(X.shape)
    for label in random.integers(0, len(NAMES), count):
        keys, inside = random_shape(random)
        shapes.append({"material": NAMES[label]} | keys)
        expected[inside] = label
    assert_array_equal(materials_of(spillway, revealing_deck(shape=shapes)), expected)


def test_boxes_that_meet_at_a_row_of_centres_keep_their_thickness(spillway):
    def layer(material, low, high):
        return {"material": material, "box": {"min": [low, 0, 0], "max": [high, 9, 9]}}

    deck = revealing_deck(shape=[layer("pipe", -0.75, -0.35), layer("lid", -0.35, 0.05)])
    assert list(materials_of(spillway, deck)[0, 0, :12]) == [0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 0]


@pytest.mark.parametrize(
    "keys",
    [
        {"sphere": {"centre": [0.1, 3.1, 0.5], "radius": 0.62}},
        {"cylinder": {"start": [0.1, 3.1, -5], "end": [0.1, 3.1, 5], "radius": 0.62}},
    ],
    ids=["sphere", "cylinder"],
)
def test_2d_grid_gets_a_disc(spillway, keys):
    deck = revealing_deck(grid={"shape": [23, 19, 1]}, shape=[{"material": "pipe"} | keys])
    assert_array_equal(materials_of(spillway, deck), np.hypot(X - 0.1, Y - 3.1)[:1] <= 0.62)


def test_shapes_lie_over_an_image_whose_materials_have_values(spillway):
    voxels = np.random.default_rng(0).integers(0, 2, (5, 6, 7), np.uint8)
    deck = scan_deck(spillway.folder, voxels, {}, shape=[{"material": "lid", "where": "z > 4"}])
    deck["material"].append(revealing_deck()["material"][2])
    voxels[4] = 2
    assert_array_equal(materials_of(spillway, deck), voxels)


def test_layers_conduct_in_series(spillway):
    deck = {
        "grid": {"shape": [4, 3, 20], "spacing": 0.1},
        "conduction": {"axis": "z"},
        "material": [{"conductivity": 1}, {"name": "foil", "conductivity": 5}],
        "shape": [{"material": "foil", "box": {"min": [0, 0, 0.5], "max": [1, 1, 1]}}],
    }
    found = spillway.run(deck).summary()["result"]["effective_conductivity"]
    assert found == pytest.approx(1 / (0.75 / 1 + 0.25 / 5), rel=1e-4)


BALL = {"material": "pipe", "sphere": {"centre": [0, 3, 2], "radius": 0.5}}


@pytest.mark.parametrize(
    "shapes, fragments",
    [
        ([BALL | {"sphere": {"centre": [0, 3000, 2000], "radius": 500}}], ["no cell", "extent"]),
        ([BALL | {"sphere": {"centre": [0, 3, 2], "radius": 0.001}}], ["no cell"]),
        ([{"material": "pipe", "where": "z > 100"}], ["no cell"]),
        ([BALL, {"material": "lid", "where": "z > 0"}], ["later"]),
    ],
    ids=["outside", "too small", "never true", "covered"],
)
def test_shape_that_paints_no_cell_is_named(spillway, shapes, fragments):
    assert_mentions(spillway.warnings(revealing_deck(shape=shapes)), "shape[0]", *fragments)
    assert "shape[" not in spillway.warnings(revealing_deck(shape=[BALL]))


@pytest.mark.parametrize(
    "shapes, fragments",
    [
        ([BALL | {"material": "pipes"}], ["shape[0].material", "pipe"]),
        ([BALL | {"material": None}], ["shape[0].material"]),
        ([BALL | {"where": "x > 0"}], ["shape[0]", "just one"]),
        ([{"material": "lid"}], ["shape[0]", "box, sphere, cylinder, where"]),
        ([BALL | {"sphere": {"centre": [0, 3, 2], "radius": -1}}], ["shape[0].sphere.radius"]),
        ([{"material": "lid", "box": {"min": [0, 3, 2], "max": [1, 2, 3]}}], ["box.max", "its y"]),
        ([{"material": "lid", "where": "x >"}], ["shape[0].where"]),
        ([{"material": "lid", "where": "t > 1"}], ["shape[0].where"]),
        (
            [{"material": "rod", "cylinder": {"start": [0, 3, 2], "end": [0, 3, 2], "radius": 1}}],
            ["shape[0].cylinder.end"],
        ),
        (BALL, ["[[shape]]"]),
    ],
)
def test_bad_shape(spillway, shapes, fragments):
    assert_mentions(spillway.refusal(revealing_deck(shape=shapes)), "deck.toml", *fragments)


def test_source_that_many_shapes_keep_from_its_material_is_named(spillway):
    source = "(x^2 + (y - 3)^2 + (z - 2)^2 < 0.25) * (1 + 9 * (abs(x) < 0.01))"
    for count in (32, 33):
        deck = revealing_deck(heat={"source": source}, shape=[BALL] * count)
        assert ("too many shapes" in spillway.warnings(deck)) == (count > 32)


def test_crop_comes_before_repeat_and_reads_only_its_part(spillway):
    voxels = np.full((9, 8, 7), 200, np.uint8)  # No material has this value.
    part = voxels[2:6, :, 1:4] = np.random.default_rng(1).integers(0, 2, (4, 8, 3))
    image = {"crop": {"x": [1, 4], "z": [2, 6]}, "repeat": [2, 1, 1]}
    found = materials_of(spillway, scan_deck(spillway.folder, voxels, image))
    assert_array_equal(found, np.concatenate([part, part[:, :, ::-1]], axis=2))


@pytest.mark.parametrize("stored", ["array", "array with a spacing", "output", "cropped array"])
def test_field_of_the_whole_scan_is_cropped_with_it(spillway, stored):
    values = np.random.default_rng(1).random((9, 8, 7))
    part = values[2:6, :, 1:4]
    table = saved_field(spillway.folder, "start", part if stored == "cropped array" else values)
    table |= {"spacing": 1} if stored == "array with a spacing" else {}
    deck = scan_deck(spillway.folder, np.zeros(values.shape, np.uint8), {}, 1, heat={"source": 0})
    deck = varied(deck, heat={"initial": table}, grid={"precision": "float64"})
    if stored == "output":
        spillway.run(deck, into="whole")
        deck = varied(deck, heat={"initial": {"file": "whole/final.h5"}})
    output = spillway.run(varied(deck, image={"crop": {"x": [1, 4], "z": [2, 6]}}))
    assert_allclose(output.field(), part, rtol=1e-12)
    assert "start.npy" not in " ".join(output.summary()["warnings"])


@pytest.mark.parametrize(
    "image, cells, keys",
    [
        ({"crop": {"x": [10, 15]}, "repeat": [2, 1, 1]}, 20, {}),
        ({"crop": {"x": [10, 20]}, "repeat": [2, 1, 1]}, 20, {}),
        ({"crop": {"x": [2, 20]}}, 5, {"spacing": [4, 1, 1]}),
    ],
    ids=["repeated", "repeated to the scan's size", "too coarse to tell"],
)
def test_field_that_may_or_may_not_follow_the_crop_needs_an_origin(spillway, image, cells, keys):
    table = saved_field(spillway.folder, "start", np.ones((4, 4, cells))) | keys
    voxels = np.zeros((4, 4, 20), np.uint8)
    deck = scan_deck(spillway.folder, voxels, image, 1, heat={"initial": table})
    assert_mentions(spillway.refusal(deck), "heat.initial", "start.npy", "'origin'")
    assert spillway.plan(deck, "heat.initial.origin=[0,0,0]")["steps"] == 1


def test_field_of_another_size_beside_a_crop_is_named(spillway):
    table = saved_field(spillway.folder, "start", np.ones((9, 8, 12))) | {"spacing": 1}
    voxels, image = np.zeros((9, 8, 20), np.uint8), {"crop": {"x": [10, 15]}}
    deck = scan_deck(spillway.folder, voxels, image, 1, heat={"initial": table})
    assert_mentions(spillway.warnings(deck), "heat.initial", "[-10, 0, 0]", "'origin'")


@pytest.mark.parametrize("high, named", [(3.6, True), (4.4, False)])
def test_box_over_a_scan_is_named_if_the_cells_thicken_it(spillway, high, named):
    film = {"material": "pipe", "box": {"min": [2.4, -5, -5], "max": [high, 50, 50]}}
    deck = scan_deck(spillway.folder, np.zeros((5, 6, 7), np.uint8), {}, shape=[film])
    assert ("thickness wrong by 67%" in spillway.warnings(deck)) == named


@pytest.mark.parametrize("threshold", [90, 89.5, [40, 90, 200]], ids=str)
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_threshold_sorts_values_into_classes(spillway, threshold, dtype):
    voxels = np.random.default_rng(2).permutation(256).astype(dtype).reshape(4, 8, 8)
    deck = scan_deck(spillway.folder, voxels, {"threshold": threshold}, np.size(threshold) + 1)
    assert_array_equal(materials_of(spillway, deck), np.digitize(voxels, np.ravel(threshold)))


@pytest.mark.parametrize("dtype, scale", [(np.uint8, 1), (np.uint16, 200), (np.float32, 1e-4)])
def test_otsu_gives_the_greatest_variance_between_classes(spillway, dtype, scale):
    random = np.random.default_rng(3)
    greys = np.where(random.random((12, 13, 14)) < 0.3, 170, 80) + random.normal(
        0, 20, (12, 13, 14)
    )
    voxels = (np.clip(np.round(greys), 0, 255) * scale).astype(dtype)

    def variance(level):
        upper = voxels >= level
        gap = voxels[upper].mean(dtype=float) - voxels[~upper].mean(dtype=float)
        return upper.mean() * (1 - upper.mean()) * gap**2

    deck = scan_deck(spillway.folder, voxels, {"threshold": "otsu"})
    assert_array_equal(
        materials_of(spillway, deck), voxels >= max(np.unique(voxels)[1:], key=variance)
    )
    assert_mentions(" ".join(spillway.plan(deck)["notes"]), "image.threshold", "Otsu")


@pytest.mark.parametrize(
    "image, fragments",
    [
        ({"crop": {"x": [0, 8]}}, ["image.crop.x", "7"]),
        ({"crop": {"x": [3, 3]}}, ["image.crop.x"]),
        ({"crop": {"w": [0, 1]}}, ["image.crop.w"]),
        ({"threshold": [90, 40]}, ["image.threshold", "rising"]),
        ({"threshold": "mean"}, ["image.threshold", "otsu"]),
        ({"threshold": []}, ["image.threshold"]),
        ({"threshold": "otsu"}, ["image.threshold", "one value only"]),
    ],
)
def test_bad_crop_or_threshold(spillway, image, fragments):
    deck = scan_deck(spillway.folder, np.zeros((5, 6, 7), np.uint8), image)
    assert_mentions(spillway.refusal(deck), "deck.toml", *fragments)


def test_threshold_does_not_hide_a_nan(spillway):
    voxels = np.ones((5, 6, 7))
    voxels[1, 2, 3] = np.nan
    deck = scan_deck(spillway.folder, voxels, {"threshold": 0.5})
    assert_mentions(spillway.refusal(deck), "scan.npy", "nan")
