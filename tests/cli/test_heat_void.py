"""Void, a material that does not conduct, takes no heat and has no temperature."""

import numpy as np
import pytest
from decks import FACES, varied
from harness import assert_mentions
from numpy.testing import assert_array_equal
from PIL import Image

STEEL = {"name": "steel", "value": 1, "conductivity": 45, "heat_capacity": 3.8e6}
VOID = {"name": "void", "value": 0, "conductivity": 0, "heat_capacity": 1200}
HOT = {"type": "fixed", "value": 1000}
AIR = {"type": "convective", "coefficient": 100, "ambient": 280}
PART = {
    "grid": {"shape": [10, 6, 4], "spacing": 1e-3, "precision": "float64"},
    "image": {"formula": "x < 0.004 && y < 0.003"},
    "material": [STEEL, VOID],
    "heat": {"initial": 300},
    "time": {"end": 30},
}
PART_VOLUME = 4 * 3 * 4 * 1e-9


def test_void_takes_no_heat_from_a_face_or_a_source(spillway):
    deck = varied(PART, heat={"source": 1e6}, boundary={"x_min": {"type": "flux", "value": 1e4}})
    output = spillway.run(deck)
    field, energy = output.field(), output.history()["energy"]
    assert (field[:, 3:] == 300).all() and (field[:, :, 4:] == 300).all()
    assert energy[-1] - energy[0] == pytest.approx(30 * (1e6 * PART_VOLUME + 1e4 * 12e-6))


@pytest.mark.parametrize("ranks", [1, 2])
def test_history_is_of_the_matter_alone(spillway, ranks):
    program = spillway.on_ranks(ranks) if ranks > 1 else spillway
    last = program.run(varied(PART, boundary={"x_min": HOT})).history()[-1]
    assert [last["min"], last["mean"], last["max"]] == pytest.approx([1000] * 3)
    assert last["energy"] == pytest.approx(1000 * 3.8e6 * PART_VOLUME)


def test_picture_does_not_depend_on_what_void_holds(spillway):
    def picture(in_void):
        initial = f"x < 0.004 && y < 0.003 ? 300 + 1e4 * x : {in_void}"
        output = spillway.run(varied(PART, heat={"initial": initial}), "time.steps=0")
        with Image.open(output.path / "preview.png") as drawn:
            return np.asarray(drawn)

    assert_array_equal(picture(0), picture(5000))


def test_probes_read_the_matter_and_say_where_there_is_none(spillway):
    positions = [[4e-3, 1e-3, 2e-3], [3.9e-3, 2.9e-3, 0], [4.3e-3, 3.2e-3, 0], [8e-3, 5e-3, 0]]
    deck = varied(PART, boundary={"x_min": HOT}, receivers={"positions": positions})
    output = spillway.run(deck)
    traces = output.receivers()["traces"]
    assert traces[:3, -1] == pytest.approx(1000)
    assert np.isnan(traces[3]).all()
    assert_mentions(*output.summary()["warnings"], "receivers", "point 3", "void", "NaN")
    spillway.run(deck, into="again")
    spillway.call("compare", "out/receivers.h5", "again/receivers.h5")


@pytest.mark.parametrize("face", [HOT, AIR, {"type": "flux", "value": "t"}], ids=str)
def test_faces_that_touch_only_void_are_refused(spillway, face):
    deck = varied(PART, boundary={"x_max": face, "y_max": face})
    assert_mentions(spillway.refusal(deck), "boundary.x_max", "y_max", "void", "crop")


@pytest.mark.parametrize("face", FACES)
def test_one_voxel_on_a_face_is_enough(spillway, face):
    labels = np.zeros((4, 6, 10), np.uint8)
    labels[1:3, 1:5, 1:9] = 1
    deck = varied(PART, image={"formula": None, "file": "part.npy"}, boundary={"all": AIR})
    np.save(spillway.folder / "part.npy", labels)
    assert_mentions(spillway.refusal(deck), "boundary.all", "void")
    np.moveaxis(labels, "zyx".index(face[0]), 0)[0 if face.endswith("min") else -1, 2, 2] = 1
    np.save(spillway.folder / "part.npy", labels)
    output = spillway.run(deck)
    assert output.history()["max"][-1] < 300
    assert output.summary()["warnings"] == []


@pytest.mark.parametrize(
    "sections, key",
    [
        ({"boundary": {"x_min": HOT, "x_max": AIR}}, "boundary.x_max"),
        ({"heat": {"source": "1e6 * (x > 0.006)"}}, "heat.source"),
    ],
)
def test_what_void_makes_idle_is_named(spillway, sections, key):
    assert_mentions(*spillway.plan(varied(PART, **sections))["warnings"], key, "no effect", "void")


def test_image_of_nothing_but_void_is_refused(spillway):
    assert_mentions(
        spillway.refusal(varied(PART, image={"formula": "x < 0"})), "every cell is void"
    )
