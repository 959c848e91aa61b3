"""TIFF and PNG scans are read as they describe themselves, and whole."""

import re
import zlib

import numpy as np
import pytest
import tifffile
from file_decks import VALUES, field_deck, field_read, image_deck
from harness import assert_mentions, public_file
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

BYTES = VALUES.astype("u1")
MICRONS = {"resolution": (1 / 0.39, 1 / 0.5)}
SIZED = {
    "imagej": {
        "imagej": True,
        **MICRONS,
        "metadata": {"spacing": 1.17, "unit": "um", "axes": "ZYX"},
    },
    "ome": {
        "ome": True,
        "metadata": {
            "axes": "ZYX",
            "PhysicalSizeX": 0.39,
            "PhysicalSizeY": 500,
            "PhysicalSizeYUnit": "nm",
            "PhysicalSizeZ": 1.17,
            "PhysicalSizeZUnit": "\u00b5m",
        },
    },
}


def test_imagej_signed_image_has_its_offset(spillway):
    calibration = {"axes": "ZYX", "cf": 0, "c0": -32768.0, "c1": 1.0}
    stored = (VALUES - 100 + 32768).astype("u2")
    tifffile.imwrite(spillway.folder / "a.tif", stored, imagej=True, metadata=calibration)
    assert_array_equal(field_read(spillway, "a.tif"), VALUES - 100)


@pytest.mark.parametrize("options", SIZED.values(), ids=SIZED)
def test_voxel_size_is_the_default_and_the_deck_wins_aloud(spillway, options):
    tifffile.imwrite(spillway.folder / "a.tif", BYTES, **options)
    plan = spillway.plan(image_deck("a.tif"))
    assert_allclose(plan["spacing"], [0.39e-6, 0.5e-6, 1.17e-6], rtol=1e-6)
    assert plan["shape"] == [8, 6, 5] and plan["warnings"] == []
    assert (
        spillway.warnings(image_deck("a.tif", grid={"spacing": [0.39e-6, 0.5e-6, 1.17e-6]})) == ""
    )
    plan = spillway.plan(image_deck("a.tif", grid={"spacing": 1e-6}))
    assert plan["spacing"] == [1e-6] * 3 and plan["shape"] == [8, 6, 5]
    assert_mentions(plan["warnings"][0], "grid.spacing", "z 1.17e-06")


@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "metadata": {"spacing": 3, "axes": "ZYX"}},
        {"metadata": {"spacing": 3}},
        {"resolution": (900, 300)},
    ],
    ids=str,
)
def test_oblong_voxels_in_no_unit_are_pointed_out(spillway, options):
    tifffile.imwrite(spillway.folder / "a.tif", BYTES, **options)
    assert_mentions(spillway.warnings(image_deck("a.tif")), "3 times as long", "grid.spacing")
    assert spillway.warnings(image_deck("a.tif", grid={"spacing": [1, 1, 3]})) == ""


def test_printers_resolution_is_no_voxel_size(spillway):
    tifffile.imwrite(spillway.folder / "a.tif", BYTES, resolution=(300, 300), resolutionunit="INCH")
    plan = spillway.plan(image_deck("a.tif"))
    assert plan["spacing"] == [1, 1, 1] and plan["warnings"] == []


def test_scan_with_a_wrong_unit_still_runs(spillway):
    path = public_file("scans/100_fiberform.tif")
    assert len(set(spillway.plan(image_deck(path))["spacing"])) == 1
    assert_array_equal(field_read(spillway, path, spacing=1.3e-6), tifffile.imread(path))
    assert_mentions(spillway.warnings(field_deck(path, spacing=1.3e-6)), "cell for cell")


@pytest.mark.parametrize("options", [{"ome": True}, {"imagej": True}], ids=str)
def test_slices_that_a_library_called_channels(spillway, options):
    tifffile.imwrite(spillway.folder / "a.tif", BYTES, **options)
    assert_array_equal(field_read(spillway, "a.tif"), BYTES)
    assert_mentions(spillway.warnings(image_deck("a.tif")), "taken as slices")


def test_true_channels_are_refused(spillway):
    metadata = {"axes": "CYX", "mode": "composite"}
    tifffile.imwrite(spillway.folder / "a.tif", BYTES, imagej=True, metadata=metadata)
    assert_mentions(spillway.refusal(image_deck("a.tif")), "hyperstack")


def test_ome_volume_in_several_files(spillway):
    """The names do not give the order, and the description has single quotes and an entity."""
    names = ["e.ome.tif", "b&c.ome.tif", "d.ome.tif", "a.ome.tif", "f.ome.tif"]
    planes = "".join(
        f"<TiffData FirstZ='{z}' IFD='0'><UUID FileName='{name.replace('&', '&amp;')}'>urn:uuid:{z}</UUID></TiffData>"
        for z, name in enumerate(names)
    )
    sizes = "SizeX='8' SizeY='6' SizeZ='5' SizeC='1' SizeT='1'"
    for z, name in enumerate(names):
        xml = f"<OME UUID='urn:uuid:{z}'><Image><Pixels {sizes}>{planes}</Pixels></Image></OME>"
        tifffile.imwrite(spillway.folder / name, BYTES[z], description=xml, metadata=None)
    assert_array_equal(field_read(spillway, "*.tif"), BYTES)
    (spillway.folder / "d.ome.tif").rename(spillway.folder / "renamed.tif")
    assert_array_equal(field_read(spillway, "renamed.tif"), BYTES)
    message = spillway.refusal(image_deck("a.ome.tif"))
    assert_mentions(message, "d.ome.tif is missing")


@pytest.mark.parametrize("options", [{}, {"predictor": True}, {"tile": (32, 32)}], ids=str)
def test_damaged_page_is_named(spillway, options):
    dice = np.random.default_rng(3)
    path = spillway.folder / "a.tif"
    values = (dice.random((6, 64, 64)) < 0.7).astype("u1")
    tifffile.imwrite(path, values, compression="zlib", **options)
    with tifffile.TiffFile(path) as file:
        start, size = file.pages[2].dataoffsets[0], file.pages[2].databytecounts[0]
    whole = path.read_bytes()
    for _ in range(25):
        data = bytearray(whole)
        data[start + dice.integers(size)] ^= 1 << dice.integers(8)
        path.write_bytes(data)
        try:
            zlib.decompress(data[start : start + size])
        except zlib.error:
            assert_mentions(spillway.refusal(image_deck("a.tif")), "page 3", "damaged")


def save_slices(folder, pattern, values, numbers=range(5)):
    folder.mkdir(exist_ok=True)
    for number, plane in zip(numbers, values, strict=False):
        Image.fromarray(plane).save(folder / pattern.format(number))


@pytest.mark.parametrize(
    "values", [BYTES, 300 * VALUES.astype("u2"), VALUES > 99], ids=["8", "16", "1"]
)
@pytest.mark.parametrize("place", ["slices", "slices/*.png"])
def test_png_slices(spillway, values, place):
    save_slices(spillway.folder / "slices", "s{}.PNG", values, range(8, 13))
    assert_array_equal(field_read(spillway, place), values)


def test_png_in_colour_or_damaged_is_refused(spillway):
    path = spillway.folder / "a.png"
    Image.fromarray(BYTES[0]).convert("RGBA").save(path)
    assert_array_equal(field_read(spillway, "a.png"), BYTES[:1])
    path.write_bytes(path.read_bytes()[:-30] + bytes(30))
    assert_mentions(spillway.refusal(image_deck("a.png")), "a.png", "cannot be read as PNG")
    Image.fromarray(BYTES[:3].T.copy()).save(path)
    assert_mentions(spillway.refusal(image_deck("a.png")), "greyscale")


@pytest.mark.parametrize(
    "first, second", [("A_{:04}", "B_{:04}"), ("s1_{}", "s2_{}"), ("z{}_c1", "z{}_c2")]
)
def test_two_series_are_refused_with_a_pattern_for_one(spillway, first, second):
    save_slices(spillway.folder / "slices", first + ".tif", BYTES)
    save_slices(spillway.folder / "slices", second + ".tif", BYTES[::-1])
    message = spillway.refusal(image_deck("slices"))
    assert_mentions(message, "more than one series")
    assert_array_equal(field_read(spillway, re.search(r'such as "(.*)"', message)[1]), BYTES)


@pytest.mark.parametrize(
    "names",
    [
        [f"img_{time}_{i:04}" for i, time in enumerate([100050, 100055, 100100, 100105, 100110])],
        [f"scan1.{i}" for i in range(8, 13)],
        [f"s{i}_z{i - 2.0}" for i in range(5)],
        [f"block{i // 2}_{i}" for i in range(5)],
        [f"z_{i / 2}" for i in range(5)],
    ],
    ids=lambda names: names[0],
)
def test_series_with_other_numbers_in_its_names(spillway, names):
    save_slices(spillway.folder / "slices", "{}.tif", BYTES, names)
    assert_array_equal(field_read(spillway, "slices"), BYTES)
    assert spillway.warnings(image_deck("slices")) == ""


def test_stray_file_and_missing_slice_are_refused(spillway):
    folder = spillway.folder / "slices"
    save_slices(folder, "rec{:03}.tif", BYTES, range(0, 10, 2))
    assert_array_equal(field_read(spillway, "slices"), BYTES)
    save_slices(folder, "preview.tif", BYTES[:1])
    assert_mentions(spillway.refusal(image_deck("slices")), "preview.tif", "pattern")
    (folder / "rec004.tif").unlink()
    assert_mentions(
        spillway.refusal(image_deck("slices/rec*")), "between rec002.tif and rec006.tif"
    )
    assert_mentions(spillway.refusal(image_deck("slices/*.png")), "matches no")
