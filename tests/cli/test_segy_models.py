"""A SEG-Y model lies as its headers say, where they say more than their defaults."""

import numpy as np
import pytest
import segyio
from harness import assert_mentions
from numpy.testing import assert_allclose
from wave_decks import RICKER, velocity_used, wave_deck

FOOT = 0.3048
X, Y, SCALAR = 181, 185, 71
# [trace, sample]
SECTION = (1500 + 10 * np.arange(9)[:, None] + 100 * np.arange(13)).astype("f4")


def save(spillway, traces=SECTION, header=lambda trace: {}, interval=4000, system=0, code=5):
    spec = segyio.spec()
    spec.samples, spec.format, spec.tracecount = range(traces.shape[1]), code, len(traces)
    with segyio.create(spillway.folder / "v.sgy", spec) as file:
        for i, trace in enumerate(traces):
            file.trace[i] = trace.copy()
            file.header[i] = header(i)
        file.bin.update(
            {segyio.BinField.MeasurementSystem: system, segyio.BinField.Interval: interval}
        )


def patch(spillway, **fields):
    """Keys are such as at3225, for the byte as the standard counts it."""
    with (spillway.folder / "v.sgy").open("r+b") as file:
        for name, value in fields.items():
            file.seek(int(name[2:]) - 1)
            file.write(value)


def deck(grid=None, **keys):
    grid = {"shape": None, "spacing": 20} | (grid or {})
    source = {"position": grid.get("origin", [0, 0, 0]), "wavelet": RICKER}
    return wave_deck(grid=grid, wave={"velocity": {"file": "v.sgy"} | keys}, source=[source])


def fastest(spillway, **keys):
    return spillway.plan(deck(**keys))["fields"]["velocity"]["max"]


def test_headers_give_the_steps_along_x_and_depth(spillway):
    save(
        spillway,
        header=lambda i: {X: 50_000_000 + 2000 * i, SCALAR: -100},
        interval=40_000,
        system=1,
    )
    found = velocity_used(spillway, deck())[:, 0].T
    assert_allclose(found, 1500 + 10 * np.arange(9)[:, None] + 50 * np.arange(25))
    assert "wave.velocity" not in spillway.warnings(deck())
    assert spillway.plan(deck(spacing=20))["shape"] == [9, 1, 13]


def test_grid_in_the_surveys_coordinates_takes_its_part(spillway):
    save(spillway, header=lambda i: {X: 7000 + 20 * i}, interval=20_000)
    found = velocity_used(spillway, deck({"origin": [7060, 0, 0], "shape": [4, 1, 13]}))
    assert_allclose(found[:, 0].T, SECTION[3:7])


@pytest.mark.parametrize(
    "header, interval, warns",
    [
        (lambda i: {}, 4000, False),
        (lambda i: {}, 0, False),
        (lambda i: {X: 20 * i}, 4000, True),
        (lambda i: {X: i + 1}, 1000, True),
        (lambda i: {}, 10, True),
        (lambda i: {X: 20 * i, SCALAR: -1000}, 0, True),
    ],
)
def test_mere_defaults_move_nothing(spillway, header, interval, warns):
    save(spillway, header=header, interval=interval)
    assert_allclose(velocity_used(spillway, deck())[:, 0].T, SECTION)
    assert ("'spacing'" in spillway.warnings(deck())) == warns


def test_feet_are_converted_once(spillway):
    in_feet = {"header": lambda i: {X: 50 * i}, "interval": 25_000, "system": 2}
    save(spillway, SECTION / np.float32(FOOT), **in_feet)
    plan = spillway.plan(deck({"spacing": 25 * FOOT}))
    assert plan["shape"] == [17, 1, 13]
    fine = {"spacing": 25 * FOOT}
    for keys in ({}, {"scale": FOOT}, {"spacing": 25 * FOOT}):
        assert fastest(spillway, grid=fine, **keys) == pytest.approx(SECTION.max())
    save(spillway, **in_feet)
    assert fastest(spillway, grid=fine) == SECTION.max()
    assert_mentions(spillway.warnings(deck()), "look like m/s")


CUBE = (1500 + np.arange(5 * 4 * 6)).reshape(5, 4, 6).astype("f4")  # [y, x, sample]


@pytest.mark.parametrize(
    "header, keys",
    [
        (lambda i: {9: 1 + i // 4, 21: 1 + i % 4}, {}),
        (lambda i: {X: 900 + 16 * (i % 4) - 12 * (i // 4), Y: 12 * (i % 4) + 16 * (i // 4)}, {}),
        (lambda i: {17: 1 + i // 4, 13: 1 + i % 4}, {"inline_byte": 17, "crossline_byte": 13}),
        (lambda i: {73: 20 * (i // 4), 77: 20 * (i % 4)}, {"x_byte": 77, "y_byte": 73}),
    ],
)
def test_lines_are_found_in_other_bytes(spillway, header, keys):
    save(spillway, CUBE.reshape(-1, 6), header, interval=0)
    assert_allclose(velocity_used(spillway, deck(**keys)), CUBE.transpose(2, 0, 1))


def test_coordinates_that_cannot_be_used_are_pointed_out(spillway):
    save(spillway, header=lambda i: {X: 7160 - 20 * i}, interval=20_000)
    assert_mentions(spillway.warnings(deck({"origin": [7000, 0, 0]})), "do not run the way")
    assert_mentions(spillway.warnings(deck(x_byte=201)), "x_byte")
    assert_mentions(spillway.warnings(deck(inline_byte=101)), "no survey in bytes 101")


def test_y_follows_the_given_x_byte(spillway):
    save(spillway, CUBE.reshape(-1, 6), lambda i: {73: 20 * (i % 4), 77: 40 * (i // 4)}, interval=0)
    assert spillway.plan(deck(x_byte=73))["shape"] == [4, 9, 6]


def test_numbers_that_may_be_shots_and_channels_are_only_pointed_out(spillway):
    save(spillway, CUBE.reshape(-1, 6), lambda i: {9: 1 + i // 4, 13: 1 + i % 4})
    assert spillway.plan(deck())["shape"] == [20, 1, 6]
    assert_mentions(spillway.warnings(deck()), "inline_byte = 9, crossline_byte = 13")
    assert "inline_byte" not in spillway.warnings(deck(inline_byte=189))


def test_wrong_sample_format_is_named_with_its_key(spillway):
    save(spillway, code=1)
    patch(spillway, at3225=b"\0\5")
    assert_mentions(spillway.warnings(deck()), 'type = "ibm"')
    assert fastest(spillway, type="ibm") == SECTION.max()
    save(spillway, code=5)
    patch(spillway, at3225=b"\0\1")
    assert_mentions(spillway.refusal(deck()), 'type = "ieee"')
    patch(spillway, at3225=b"\0\0")
    assert fastest(spillway, type="ieee") == SECTION.max()


@pytest.mark.parametrize("trailers", [2, -1])
def test_revision_2_1_with_a_gap_before_its_traces_and_a_trailer(spillway, trailers):
    save(spillway)
    path = spillway.folder / "v.sgy"
    whole = path.read_bytes()
    path.write_bytes(whole[:3600] + b"\xff" * 1000 + whole[3600:] + b" " * 6400)
    patch(
        spillway,
        at3501=b"\2\1",
        at3509=(1089).to_bytes(2),
        at3513=(9).to_bytes(8),
        at3521=(4600).to_bytes(8),
        at3529=trailers.to_bytes(4, signed=True),
    )
    assert_allclose(velocity_used(spillway, deck())[:, 0].T, SECTION)
