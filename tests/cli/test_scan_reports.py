"""Porosities, surface areas and plugs, which conduction and flow report alike."""

import numpy as np
import pytest
import tifffile
from conduction_reference import conduction_deck
from decks import varied
from harness import BAD_INPUT, assert_mentions
from pytest import approx
from scipy import ndimage


def result_of(spillway, deck, *overrides):
    return spillway.run(deck, *overrides).summary()["result"]


def pore_deck(spillway, pores, equation="conduction", spacing=1, **keys):
    """A value of 2 is outside."""
    deck = conduction_deck(spillway.folder, pores, [0, 1], grid={"spacing": spacing})
    deck["material"][0]["solid"] = True
    deck["material"].append({"value": 2, "outside": True})
    del deck["conduction"]
    return deck | {equation: {"tolerance": 1e-2} | keys}


def plug(side=24, length=10, radius=10.6):
    y, x = np.indices((side, side)) - (side - 1) / 2
    return np.tile(np.where(x * x + y * y < radius**2, 1, 2), (length, 1, 1))


@pytest.mark.parametrize("equation", ["conduction", "flow"])
@pytest.mark.parametrize("seed", range(3))
def test_porosities_are_those_of_labelled_clusters(spillway, equation, seed):
    pores = np.random.default_rng(seed).random((17, 20, 11)) < 0.34 + 0.03 * seed
    clusters = ndimage.label(pores)[0]
    ends = [[set(np.take(clusters, end, 2 - axis).flat) for end in (0, -1)] for axis in range(3)]

    def fraction(labels):
        return np.isin(clusters, list(labels - {0})).mean()

    result = result_of(spillway, pore_deck(spillway, pores, equation, axis="all", tolerance=0.3))
    assert result["porosity"] == approx(pores.mean())
    assert result["connected_porosity"] == approx([fraction(low & high) for low, high in ends])
    reached = fraction(set().union(*(low | high for low, high in ends)))
    assert result["closed_porosity"] == approx(pores.mean() - reached)


def test_pore_across_a_periodic_face_is_still_closed(spillway):
    pores = np.zeros((6, 6, 10), int)
    pores[1, 1] = 1
    pores[3, 3, [0, -1]] = 1
    closed = [
        result_of(spillway, pore_deck(spillway, pores, drive=drive))["closed_porosity"]
        for drive in ("faces", "periodic")
    ]
    assert closed == [0, approx(2 / 360)]


def test_surface_areas_of_boxes_and_balls(spillway):
    def area(pores, spacing):
        deck = pore_deck(spillway, pores, spacing=spacing, tolerance=0.5)
        volume = pores.size * np.prod(spacing)
        return result_of(spillway, deck)["specific_surface_area"] * volume

    box = np.ones((20, 19, 21), int)
    box[3:12, 5:17, :10] = 0  # The face that the image cuts is no surface.
    assert area(box, [1, 2, 3]) == approx(2 * 10 * 24 + 2 * 10 * 27 + 24 * 27)
    z, y, x = np.indices((40, 40, 40)) - 19.3
    ball = x * x + y * y + z * z < 15**2
    for pores in (ball, ~ball):
        assert area(pores, [1e-6] * 3) == approx(4 * np.pi * 15e-6**2, rel=0.02)


def test_sample_that_conducts_everywhere_has_no_porosity(spillway):
    deck = conduction_deck(spillway.folder, np.arange(64).reshape(4, 4, 4) % 2, [1, 2])
    result = result_of(spillway, deck)
    assert result["porosity"] is result["specific_surface_area"] is None


@pytest.mark.parametrize("in_pores", [0, 0.1])
def test_solid_that_conducts_is_still_no_pore(spillway, in_pores):
    pores = np.random.default_rng(1).random((9, 10, 11)) < 0.4
    deck = pore_deck(spillway, pores)
    plain = result_of(spillway, deck)
    result = result_of(
        spillway, deck, "material[0].conductivity=3", f"material[1].conductivity={in_pores}"
    )
    for key in ("porosity", "connected_porosity", "closed_porosity", "specific_surface_area"):
        assert result[key] == plain[key] > 0
    solid_alone = 3 * (~pores).mean() / result["effective_conductivity"]
    assert result["tortuosity"] == (None if in_pores else approx(solid_alone))


def test_area_has_the_unit_of_the_images_own_spacing(spillway):
    pores = np.uint8(np.random.default_rng(1).random((5, 6, 7)) < 0.7)
    deck = varied(pore_deck(spillway, pores), grid={"spacing": None})
    assert "per voxel's side" in spillway.attempt(deck).stdout
    stated = {"resolution": (0.5, 0.5), "metadata": {"axes": "ZYX", "spacing": 2, "unit": "um"}}
    tifffile.imwrite(spillway.folder / "scan.tif", pores, imagej=True, **stated)
    assert " 1/m" in spillway.attempt(deck, 'image={file="scan.tif"}').stdout


@pytest.mark.parametrize("drive", ["faces", "periodic"])
def test_solid_plug_has_its_own_conductivity(spillway, drive):
    deck = pore_deck(spillway, plug(), axis="z", drive=drive)
    result = result_of(spillway, deck, "material[1].conductivity=3")
    assert (result["effective_conductivity"], result["tortuosity"]) == (approx(3), approx(1))
    assert result["volume_fractions"] == [0, 1, 0]


def test_plug_leaves_its_surroundings_out_of_areas_and_fractions(spillway):
    labels = np.where(plug() == 1, 0, 2)
    labels[:, 10:13, 10:14] = 1
    labels[4, 12, 1:3] = 1  # This pore is open to the side,
    labels[4, 6, 8] = 1  # and this one is closed.
    inside = (labels != 2).sum()
    result = result_of(spillway, pore_deck(spillway, labels, axis="z"))
    assert result["porosity"] == approx(123 / inside)
    assert result["closed_porosity"] == approx(1 / inside)
    assert result["connected_porosity"] == approx(120 / inside)
    assert result["effective_conductivity"] == approx(120 / inside)
    assert result["specific_surface_area"] == approx((140 + 9 + 6) / inside, rel=0.02)


def test_plug_has_no_answer_across_its_axis(spillway):
    deck = pore_deck(spillway, plug(), axis="all")
    summary = spillway.run(deck).summary()
    assert summary["result"]["effective_conductivity"] == [None, None, approx(1)]
    assert_mentions(" ".join(summary["warnings"]), "along x", "along y", "left out")
    refusal = spillway.attempt(deck, "conduction.axis=x", status=BAD_INPUT).stderr
    assert_mentions(refusal, "conduction.axis", "image.crop")


def test_refining_equals_repeating_each_voxel(spillway):
    pores = np.random.default_rng(2).random((5, 4, 6)) < 0.7
    refined = spillway.run(pore_deck(spillway, pores, spacing=3, refine=3), into="refined")
    repeated = spillway.run(pore_deck(spillway, np.kron(pores, np.ones((3, 3, 3)))))
    area = "specific_surface_area"
    voxels = spillway.run(pore_deck(spillway, pores, spacing=3), into="voxels").summary()["result"]
    assert refined.summary()["result"] == repeated.summary()["result"] | {
        area: approx(voxels[area])
    }
    assert refined.results()["final.h5"] == repeated.results()["final.h5"]


def test_plan_counts_the_clusters_of_a_finely_divided_image(spillway):
    def host_bytes(formula):
        deck = varied(
            pore_deck(spillway, [[[0]]]),
            grid={"shape": [200, 200, 200]},
            image={"file": None, "formula": formula},
        )
        return spillway.plan(deck, "run.backend=cpu")["host_bytes"]

    # Every other voxel is a pore of its own, which takes at least its place and its block's bits.
    extra = host_bytes("mod(floor(x) + floor(y) + floor(z), 2)") - host_bytes("x > 100")
    assert extra > 200**3 / 2 * 72
