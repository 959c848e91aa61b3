"""Volumes in the files of other fields, each written by that field's own library."""

import gzip
import zlib

import h5netcdf
import h5py
import nibabel
import nrrd
import numpy as np
import pytest
from file_decks import VALUES, field_deck, field_read, image_deck
from harness import BAD_INPUT, DONE, assert_mentions
from numpy.testing import assert_allclose, assert_array_equal
from wave_decks import velocity_used, wave_deck

MILLIMETRES = [0.5, 0.25, 2.0]


def save_nifti(path, values, kind=nibabel.Nifti1Image, steps=(1, 1, 1), unit="unknown"):
    header = kind.header_class(endianness=values.dtype.str[0].replace("|", "<"))
    image = kind(values.T, np.diag([*steps, 1]), header, dtype=values.dtype)
    image.header.set_xyzt_units(unit)
    nibabel.save(image, path)


def save_nrrd(path, values, **header):
    nrrd.write(str(path), values, header, index_order="C")


def save_meta_image(path, values, compressed=False, end="\n", **keys):
    names = {
        "u1": "UCHAR",
        "i2": "SHORT",
        "u2": "USHORT",
        "i4": "INT",
        "f4": "FLOAT",
        "f8": "DOUBLE",
    }
    data = zlib.compress(values.tobytes()) if compressed else values.tobytes()
    keys = {
        "ObjectType": "Image",
        "NDims": values.ndim,
        "BinaryDataByteOrderMSB": values.dtype.str[0] == ">",
        "CompressedData": compressed,
        "DimSize": " ".join(map(str, values.shape[::-1])),
        "ElementType": "MET_" + names[values.dtype.str[1:]],
    } | keys
    keys["ElementDataFile"] = "LOCAL" if path.suffix == ".mha" else "the data.raw"
    text = "".join(f"{key} = {value}{end}" for key, value in keys.items()).encode()
    path.write_bytes(text + data if path.suffix == ".mha" else text)
    (path.parent / "the data.raw").write_bytes(data)


def save_matlab(path, values):
    """MATLAB's A(x, y, z), beside a scalar and text."""
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array, kind in [
            ("A", values, "double"),
            ("dx", [[1.0]], "double"),
            ("note", [[65], [66]], "char"),
        ]:
            file.create_dataset(name, data=array, compression="gzip").attrs["MATLAB_class"] = (
                np.bytes_(kind)
            )
        file["#refs#/a"] = np.zeros(2)
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def save_netcdf(path, values, order="zyx", coordinates=None, unit=None, **attributes):
    with h5netcdf.File(path, "w") as file:
        file.dimensions = dict(zip("zyx", values.shape, strict=True))
        for axis, places in (coordinates or {}).items():
            variable = file.create_variable(axis, (axis,), data=np.asarray(places, "f4"))
            variable.attrs.update({"units": unit} if unit else {})
        stored = values.transpose(["zyx".index(axis) for axis in order])
        fill = attributes.pop("fill", None)
        variable = file.create_variable(
            "v", tuple(order), data=stored, fillvalue=fill, compression="gzip"
        )
        variable.attrs.update(attributes)


WRITERS = {
    "a.nii": save_nifti,
    "a.NII.GZ": save_nifti,
    "two.nii.gz": lambda path, values: save_nifti(path, values, nibabel.Nifti2Image),
    "a.hdr": lambda path, values: save_nifti(path, values, nibabel.Nifti1Pair),
    "a.nrrd": save_nrrd,
    "raw.nrrd": lambda path, values: save_nrrd(path, values, encoding="raw"),
    "a.nhdr": save_nrrd,
    "a.mhd": save_meta_image,
    "windows.mha": lambda path, values: save_meta_image(path, values, end="\r\n"),
    "packed.mha": lambda path, values: save_meta_image(path, values, compressed=True),
    "a.mat": save_matlab,
    "a.nc": save_netcdf,
    "xyz.nc": lambda path, values: save_netcdf(path, values, "xyz"),
    "yzx.nc": lambda path, values: save_netcdf(path, values, "yzx"),
    "a.npz": lambda path, values: np.savez(path, values),
    "packed.npz": lambda path, values: np.savez_compressed(path, v=values),
    "fortran.npz": lambda path, values: np.savez_compressed(path, v=np.asfortranarray(values)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_values_come_back_in_their_places(spillway, name):
    for kind in ("u1", ">i2", "<u2", "<i4", ">f4", "<f8"):
        values = (VALUES - (0 if "u" in kind else 100)).astype(kind)
        WRITERS[name](spillway.folder / name, values)
        assert_array_equal(field_read(spillway, name), values, kind)
    assert spillway.warnings(field_deck(name, spacing=1)) == ""


@pytest.mark.parametrize("name", ["a.NII.GZ", "a.nrrd", "packed.mha", "fortran.npz", "xyz.nc"])
def test_large_compressed_volume_is_read_in_any_order(spillway, name):
    """Small slabs in files load it piece by piece, after the survey has been through it."""
    values = np.random.default_rng(2).integers(0, 9, (150, 130, 170)).astype("<f4")
    WRITERS[name](spillway.folder / name, values)
    deck = field_deck(name, spacing=1) | {"run": {"scratch": "files", "slab": 7}}
    assert_array_equal(spillway.run(deck).field(), values)


def test_gzip_of_several_members(spillway):
    save_nifti(spillway.folder / "a.nii", VALUES.astype("u1"))
    whole = (spillway.folder / "a.nii").read_bytes()
    (spillway.folder / "a.nii.gz").write_bytes(
        gzip.compress(whole[:400]) + gzip.compress(whole[400:])
    )
    assert_array_equal(field_read(spillway, "a.nii.gz"), VALUES)


@pytest.mark.parametrize("name", ["a.NII.GZ", "a.nrrd", "packed.mha", "a.npz", "packed.npz"])
def test_damage_never_changes_the_values(spillway, name):
    path = spillway.folder / name
    WRITERS[name](path, VALUES.astype("<i4"))
    whole = path.read_bytes()
    dice = np.random.default_rng(4)
    for trial in range(12):
        data = bytearray(whole)
        place = dice.integers(len(whole) - 250, len(whole) - 100)
        data[place] ^= 1 << dice.integers(8)
        path.write_bytes(data if trial % 3 else whole[:place])
        result = spillway.attempt(field_deck(name, spacing=1), status=None)
        assert result.returncode in (DONE, BAD_INPUT), result.stderr
        if result.returncode == DONE:
            assert_array_equal(field_read(spillway, name), VALUES)
        else:
            assert_mentions(result.stderr, name)


@pytest.mark.parametrize(
    "name, save",
    [
        ("a.nii", lambda path, values: save_nifti(path, values, steps=MILLIMETRES, unit="mm")),
        (
            "a.nii",
            lambda path, values: save_nifti(path, values, steps=[500, 250, 2000], unit="micron"),
        ),
        (
            "a.nrrd",
            lambda path, values: save_nrrd(path, values, spacings=MILLIMETRES, units=["mm"] * 3),
        ),
        (
            "a.nrrd",
            lambda path, values: save_nrrd(
                path, values, space="LPS", **{"space directions": np.diag(MILLIMETRES)}
            ),
        ),
        ("a.mhd", lambda path, values: save_meta_image(path, values, ElementSpacing="0.5 0.25 2")),
    ],
)
def test_voxel_size_is_the_grids_default(spillway, name, save):
    save(spillway.folder / name, VALUES.astype("u1"))
    assert_allclose(spillway.plan(image_deck(name))["spacing"], np.divide(MILLIMETRES, 1000))


def test_flipped_scan_keeps_its_own_axes_and_says_so(spillway):
    save_nifti(spillway.folder / "a.nii", VALUES.astype("u1"), steps=[-1, 1, 1], unit="meter")
    assert_array_equal(field_read(spillway, "a.nii"), VALUES)
    assert_mentions(spillway.warnings(field_deck("a.nii")), "a.nii", "flipped")


def test_scaled_nifti_gives_its_values(spillway):
    image = nibabel.Nifti1Image(VALUES.T * 0.37 - 20, np.eye(4), dtype="i2")
    nibabel.save(image, spillway.folder / "a.nii")
    expected = nibabel.load(spillway.folder / "a.nii").get_fdata().T
    assert_allclose(field_read(spillway, "a.nii"), expected, rtol=1e-6)


@pytest.mark.parametrize("name", ["a.nc", "a.h5"])
def test_packed_netcdf_is_unpacked_and_its_gaps_refused(spillway, name):
    packed = VALUES.astype("i2")
    packing = {"scale_factor": 0.01, "add_offset": 280.0, "fill": -999}
    save_netcdf(spillway.folder / name, packed, **packing)
    assert_allclose(field_read(spillway, name), 280 + VALUES / 100)
    packed[1, 2, 3] = -999
    save_netcdf(spillway.folder / name, packed, **packing)
    message = spillway.attempt(field_deck(name, spacing=1), status=BAD_INPUT).stderr
    assert_mentions(message, "no value", "x = 3, y = 2, z = 1")


def test_netcdf_coordinates_place_and_turn_a_field(spillway):
    places = {"x": 4 + np.arange(8), "y": 2 * np.arange(6)[::-1] + 1, "z": np.arange(5) + 0.5}
    save_netcdf(spillway.folder / "a.nc", VALUES, "xzy", places, "km")
    output = spillway.run(field_deck("a.nc"))
    assert_array_equal(output.field(), VALUES[:, ::-1])
    assert output.summary()["spacing"] == [1000, 2000, 1000]
    assert output.summary()["origin"] == [3500, 0, 0]


def save_section(spillway, values, **dimensions):
    """The keywords are in the order of the array's axes, and give their coordinates."""
    with h5netcdf.File(spillway.folder / "a.nc", "w") as file:
        file.dimensions = {name: len(places) for name, places in dimensions.items()}
        for name, places in dimensions.items():
            file.create_variable(name, (name,), data=np.asarray(places, "f8"))
        file.create_variable("v", tuple(dimensions), data=values)


@pytest.mark.parametrize(
    "name, rows", [("depth", 1), ("z", 1), ("elevation", 1), ("elevation", -1), ("depth", -1)]
)
def test_velocity_section_has_its_top_up(spillway, name, rows):
    section = 1500.0 + VALUES[0]  # [z, x]
    depths = 10 * np.arange(6)[::rows]
    vertical = depths if name == "depth" else -depths
    save_section(spillway, section[::rows].T, distance=10 * np.arange(8), **{name: vertical})
    deck = wave_deck(grid={"shape": None}, wave={"velocity": {"file": "a.nc"}})
    assert_allclose(velocity_used(spillway, deck)[:, 0], section)


def test_named_axes_place_a_section_and_give_its_proportions(spillway):
    save_section(spillway, VALUES[0], z=3 * np.arange(6), x=np.arange(8))
    plan = spillway.plan(image_deck("a.nc"))
    assert (plan["shape"], plan["spacing"]) == ([8, 1, 6], [1, 1, 3])


def test_netcdfs_unspoken_conventions(spillway):
    stored = VALUES.astype("i2")
    stored[0, 0, 1] = -32767
    save_netcdf(spillway.folder / "a.nc", stored, fill=-32767)
    with h5py.File(spillway.folder / "a.nc", "r+") as file:
        del file["v"].attrs["_FillValue"]
    assert_mentions(spillway.refusal(field_deck("a.nc", spacing=1)), "no value", "x = 1")
    save_netcdf(spillway.folder / "a.nc", VALUES.astype("u1").view("i1"), _Unsigned="true")
    assert_array_equal(field_read(spillway, "a.nc"), VALUES)


def test_nifti_from_itk_lies_as_its_metaimage_does(spillway):
    affine = np.diag([-2.0, -2, 2, 1])
    affine[:3, 3] = [-11, -21, 31]
    image = nibabel.Nifti1Image(VALUES.T.astype("u1"), np.eye(4))
    image.header.set_xyzt_units("mm")
    image.header.set_sform(affine, code=1)
    nibabel.save(nibabel.Nifti1Image(image.dataobj, None, image.header), spillway.folder / "a.nii")
    save_meta_image(
        spillway.folder / "a.mhd", VALUES.astype("u1"), ElementSpacing="2 2 2", Offset="11 21 31"
    )
    for name in ("a.nii", "a.mhd"):
        plan = spillway.plan(field_deck(name, spacing=2e-3))
        assert plan["shape"] == [8, 6, 5] and plan["warnings"] == []
        assert_allclose(plan["origin"], [0.01, 0.02, 0.03])


def test_uneven_coordinates_are_refused_unless_overruled(spillway):
    save_netcdf(spillway.folder / "a.nc", VALUES, coordinates={"z": [0, 1, 2, 4, 8]}, unit="m")
    assert_mentions(spillway.refusal(field_deck("a.nc", spacing=1)), "z is uneven", "'spacing'")
    assert_array_equal(field_read(spillway, {"file": "a.nc", "spacing": 1}), VALUES)


def test_archive_of_several_arrays_needs_a_dataset(spillway):
    np.savez(spillway.folder / "a.npz", first=VALUES, second=2 * VALUES)
    assert_mentions(spillway.refusal(field_deck("a.npz", spacing=1)), "'dataset'", "first, second")
    assert_array_equal(field_read(spillway, {"file": "a.npz", "dataset": "second"}), 2 * VALUES)


@pytest.mark.parametrize(
    "name, save, cure",
    [
        ("a.mat", lambda path: path.write_bytes(b"MATLAB 5.0 MAT-file".ljust(200)), "-v7.3"),
        ("a.nc", lambda path: path.write_bytes(b"CDF\1".ljust(200)), "nccopy"),
        ("a.nii", lambda path: path.write_bytes(b"text " * 200), "not a NIfTI"),
        (
            "a.nii",
            lambda path: save_nifti(path, np.ones((2, 3, 4, 5), "u1")),
            "times or components",
        ),
        ("a.nrrd", lambda path: path.write_bytes(b"NRRD0004\ntype: quark\n\n"), "quark"),
        ("a.nrrd", lambda path: save_nrrd(path, VALUES, encoding="ascii"), "raw or gzip"),
        (
            "a.nrrd",
            lambda path: save_nrrd(path, VALUES[..., :3], kinds=["RGB-color", "domain", "domain"]),
            "3 channels",
        ),
        (
            "a.mhd",
            lambda path: save_meta_image(path, np.ones((2, 3, 4), "u2"), DimSize="4 3 1"),
            "correct the header",
        ),
        (
            "a.mhd",
            lambda path: save_meta_image(path, np.ones((2, 3, 4), "u2"), ElementSpacing="0,5 1 1"),
            "decimal points",
        ),
    ],
)
def test_refusal_names_the_file_and_cure(spillway, name, save, cure):
    save(spillway.folder / name)
    message = spillway.refusal(field_deck(name, spacing=1))
    assert_mentions(message, "heat.initial.file", cure)
    assert message.count("\n") == 1


def test_resume_notices_a_change_in_a_headers_data_file(spillway):
    deck = field_deck("a.mhd", spacing=1) | {"checkpoint": {"final": True}}
    save_meta_image(spillway.folder / "a.mhd", VALUES.astype("u1"))
    spillway.run(deck)
    save_meta_image(spillway.folder / "a.mhd", VALUES[::-1].astype("u1"))
    message = spillway.attempt(deck, "--resume", status=BAD_INPUT).stderr
    assert_mentions(message, "heat.initial.file was")


@pytest.mark.parametrize("kind", ["float32", "float64", "uint16", "int32"])
def test_raw_file_in_the_other_byte_order_is_refused(spillway, kind):
    values = 1500 + 10 * np.arange(30)[:, None, None] + np.arange(50)
    raw = {"file": "a.bin", "type": kind, "shape": [50, 1, 30]}
    values.astype(np.dtype(kind).newbyteorder(">")).tofile(spillway.folder / "a.bin")
    assert_mentions(spillway.refusal(field_deck(raw, spacing=1)), 'endian = "big"')
    assert_array_equal(field_read(spillway, raw | {"endian": "big"}), values)
    values.astype(kind).tofile(spillway.folder / "a.bin")
    assert_array_equal(field_read(spillway, raw), values)


@pytest.mark.parametrize("kind, levels", [("<i2", (-1024, 3071)), (">f4", (293.15, 373.15))])
def test_raw_file_of_few_values_cannot_show_its_byte_order(spillway, kind, levels):
    np.where(VALUES > 99, *levels).astype(kind).tofile(spillway.folder / "a.bin")
    raw = {"file": "a.bin", "type": np.dtype(kind).name, "shape": [8, 6, 5]}
    assert_mentions(spillway.warnings(field_deck(raw, spacing=1)), 'endian = "big"')


def test_raw_pulse_with_tiny_tails_is_not_taken_for_the_other_order(spillway):
    values = np.exp(-(np.linspace(-10, 10, 3000) ** 2)).astype("<f4")
    values.tofile(spillway.folder / "a.bin")
    found = field_read(spillway, {"file": "a.bin", "type": "float32", "shape": [3000, 1, 1]})
    assert_array_equal(found[0, 0], values)
