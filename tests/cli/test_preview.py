"""preview.png shows the field and model.png the medium, with x to the right."""

import numpy as np
import pytest
from decks import rising_deck, voxel_deck
from harness import BAD_INPUT, Output, assert_mentions
from PIL import Image
from resumable_decks import CONDUCTION, DECKS
from wave_decks import SOURCE, wave_deck

SIDE = 21


def pixels_of(path):
    """As [row, column, colour]."""
    with Image.open(path, formats=["PNG"]) as picture:
        return np.asarray(picture.convert("RGB"), int)


def preview_of(spillway, initial, shape=(SIDE, SIDE, SIDE)):
    """Brightness, as [row, column]."""
    grid = {"shape": shape, "spacing": 1, "origin": [0, 0, 0]}
    output = spillway.run(rising_deck(grid=grid, heat={"initial": initial}))
    with Image.open(output.path / "preview.png", formats=["PNG"]) as picture:
        return np.asarray(picture.convert("L"), int)


@pytest.mark.parametrize(
    "shape, right, up",
    [((SIDE, SIDE, 1), "x", "y"), ((SIDE, 1, SIDE), "x", "z"), ((1, SIDE, SIDE), "y", "z")],
)
def test_hot_corner_is_drawn_bright_in_its_place(spillway, shape, right, up):
    # Both fields have the same range, so the colour bar and labels cancel.
    upper_right = preview_of(spillway, f"({right} > 15) * ({up} > 18)", shape)
    lower_left = preview_of(spillway, f"({right} < 6) * ({up} < 3)", shape)
    rows, columns = np.nonzero(upper_right > lower_left)
    other_rows, other_columns = np.nonzero(lower_left > upper_right)
    assert rows.max() < other_rows.min()
    assert columns.min() > other_columns.max()
    assert np.ptp(columns) == pytest.approx(2 * np.ptp(rows), rel=0.1)


@pytest.mark.parametrize(
    "cell, shown",
    [((10, 3, 3), True), ((3, 10, 3), True), ((3, 3, 10), True), ((3, 3, 3), False)],
    ids=str,
)
def test_volume_is_cut_at_its_three_middle_planes(spillway, cell, shown):
    def spot(i, j, k):
        return f"(floor(x) == {i}) * (floor(y) == {j}) * (floor(z) == {k})"

    centre = spot(10, 10, 10)
    with_spot = preview_of(spillway, f"{centre} + {spot(*cell)}")
    assert (with_spot > preview_of(spillway, centre)).any() == shown


def test_uniform_field_is_drawn_in_one_colour(spillway):
    picture = preview_of(spillway, 300, (SIDE, SIDE, 1))
    background = picture[0, 0]
    drawn = picture[picture != background]
    assert np.bincount(drawn).max() > 0.8 * drawn.size


def test_1d_field_is_a_curve(spillway):
    rising, falling = (preview_of(spillway, initial, (1, 1, 200)) for initial in ("z", "200 - z"))
    rows, columns = np.nonzero(np.abs(rising - rising[0, 0]) > np.abs(falling - falling[0, 0]))
    assert np.corrcoef(rows, columns)[0, 1] < -0.99
    assert np.ptp(rows) > 100


def test_void_is_left_blank(spillway):
    labels = np.zeros((1, 20, 20))
    solid = voxel_deck(spillway.folder, labels, [1, 0], [1, 1], heat={"initial": 300})
    whole = pixels_of(spillway.run(solid).path / "preview.png")
    labels[0, :5, :] = 1
    holed = voxel_deck(spillway.folder, labels, [1, 0], [1, 1], heat={"initial": 300})
    picture = pixels_of(spillway.run(holed).path / "preview.png")
    changed = (picture != whole).any(-1)
    assert changed.mean() > 0.05
    assert (picture[changed] == picture[0, 0]).all()


@pytest.mark.parametrize("deck", [*DECKS.values(), CONDUCTION], ids=[*DECKS, "conduction"])
def test_plan_draws_the_model_that_a_run_draws(spillway, deck):
    spillway.call("plan", spillway.deck_file(deck), "--picture", "output.directory=planned")
    planned = Output(spillway.folder / "planned")
    assert planned.names() == {"model.png"}
    assert planned.results()["model.png"] == spillway.run(deck).results()["model.png"]


@pytest.mark.parametrize("section", ["source", "receivers"])
def test_model_marks_a_point_in_its_place(spillway, section):
    def drawn(x, z):
        point = {"position": [x, 0, z]}
        deck = wave_deck(**{section: [SOURCE | point] if section == "source" else point})
        spillway.call("plan", spillway.deck_file(deck), "--picture")
        return pixels_of(spillway.folder / "out/model.png")

    first, second, third = drawn(50, 50), drawn(350, 50), drawn(50, 200)

    def middle_of_mark(picture, *others):
        differs = np.all([(picture != other).any(-1) for other in others], axis=0)
        return np.argwhere(differs).mean(0)

    start = middle_of_mark(first, second, third)
    right = middle_of_mark(second, first, third) - start
    down = middle_of_mark(third, first, second) - start
    assert right[1] > 100
    assert [right[0], *down] == pytest.approx([0, right[1] / 2, 0], abs=2)


def test_layer_thinner_than_a_pixel_shows(spillway):
    def drawn(row):
        labels = np.zeros((1, 2000, 1500))
        labels[0, row] = 1
        deck = voxel_deck(spillway.folder, labels, [1, 2], [1, 1], grid={"spacing": 1})
        spillway.call("plan", spillway.deck_file(deck), "--picture")
        return pixels_of(spillway.folder / "out/model.png")

    far = drawn(1800)
    for row in range(500, 505):
        changed = (drawn(row) != far).any(-1)
        assert (changed.sum(1) > 200).sum() == 2


def test_maximum_narrower_than_a_pixel_shows(spillway):
    def drawn(column):
        grid = {"shape": [2000, 1000, 1], "spacing": 1, "origin": [0, 0, 0]}
        heat = {"initial": f"floor(x) == {column}", "source": 0}
        deck = rising_deck(grid=grid, heat=heat, time={"steps": 1, "dt": 1})
        output = spillway.run(deck | {"statistic": [{"type": "maximum"}]})
        return pixels_of(output.path / "statistics.png")

    far = drawn(1800)
    for column in (500, 501):
        assert ((drawn(column) != far).any(-1).sum(0) > 100).sum() == 2


def test_maximum_beside_void_shows(spillway):
    labels = np.zeros((1, 1000, 2000))
    labels[:, :, 1002:] = 1

    def drawn(initial):
        grid = {"spacing": 1, "origin": [0, 0, 0]}
        sections = {"grid": grid, "heat": {"initial": initial}, "time": {"steps": 1, "dt": 1e-9}}
        deck = voxel_deck(spillway.folder, labels, [1, 0], [1, 1], **sections)
        output = spillway.run(deck | {"statistic": [{"type": "maximum"}]})
        return pixels_of(output.path / "statistics.png")

    changed = drawn("floor(x) == 1001") != drawn("floor(x) == 300")
    assert (changed.any(-1).sum(0) > 100).sum() == 2


def test_plan_keeps_the_picture_of_a_finished_run(spillway):
    output = spillway.run(wave_deck(time={"steps": 1}))
    before = output.results()
    same = spillway.call("plan", "deck.toml", "--picture").stdout
    other = spillway.call("plan", "deck.toml", "--picture", "wave.velocity=1500+z").stdout
    assert_mentions(same, "out/model.png")
    assert_mentions(other, "out/planned_model.png")
    after = output.results()
    assert after.pop("planned_model.png") != after["model.png"]
    assert after == before
    assert "planned_model.png" not in spillway.run(wave_deck(time={"steps": 1})).names()


def test_users_own_model_picture_is_left_alone(spillway):
    own = spillway.folder / "out/model.png"
    own.parent.mkdir()
    Image.new("L", (4, 4)).save(own)
    before = own.read_bytes()
    spillway.call("plan", spillway.deck_file(rising_deck()), "--picture", status=BAD_INPUT)
    assert_mentions(spillway.attempt(rising_deck()).stderr, "model.png", "leaves it alone")
    assert own.read_bytes() == before
