"""A table of points is read as its header says, and nothing in it is passed over in silence."""

import numpy as np
import pytest
from harness import assert_mentions, assert_same_results
from wave_decks import RICKER, lopsided_box_deck, wave_deck

POINTS = [[150, 10, 50], [170, 20, 60]]


def with_table(spillway, text, deck=None, **keys):
    (spillway.folder / "r.csv").write_text(text, encoding="utf-8")
    deck = deck or lopsided_box_deck([13, 10, 12], time={"steps": 1})
    return deck | {"receivers": {"positions": {"file": "r.csv"} | keys}}


def positions(spillway, deck):
    return spillway.run(deck).receivers()["positions"].tolist()


@pytest.mark.parametrize(
    "text, keys",
    [
        ("# y x depth\n10 150 50\n20 170 60\n", {"columns": {"z": "depth"}}),
        ("## columns: y x z\n10 150 50\n20 170 60\n", {}),
        ("# x y depth\n150 10 50\n170 20 60\n", {}),
        (
            "North;Easting (m);TVD\n10;150;50\n20;170;60\n",
            {"columns": {"x": "easting", "y": "north", "z": "TVD"}},
        ),
        ("x (km),y_km,z [km]\n.15,.01,.05\n.17,.02,.06\n", {"scale": 1000}),
        (
            "x,y,elevation\n5150,10,-50\n5170,20,-60\n",
            {"columns": {"z": "elevation"}, "scale": [1, 1, -1], "offset": [-5000, 0, 0]},
        ),
        ("x,y,z\n10,150,50\n20,170,60\n", {"columns": {"x": "y", "y": "x"}}),
    ],
)
def test_columns_scale_and_offset(spillway, text, keys):
    deck = with_table(spillway, text, **keys)
    assert positions(spillway, deck) == POINTS
    assert "r.csv" not in spillway.warnings(deck)


@pytest.mark.parametrize(
    "text, keys, named",
    [
        ("# y x depth\n10 150 50\n", {}, "columns = {"),
        ("# y-coord x-coord z-coord\n10 150 50\n", {}, "'y-coord' as column 1"),
        ("e_km,y,z\n.15,10,50\n", {"columns": {"x": "e_km"}}, "'scale'"),
        ("x,y,z\n150,10,50\n", {"columns": {"z": "y"}}, "'y' twice"),
        ("# northing easting depth\n10 150 50\n", {}, "'northing' as column 1"),
        ("# x_km y_km depth\n.15 .01 .05\n", {}, "'scale'"),
        ("x,y,depth (ft)\n150,10,50\n", {"columns": {"z": "depth (ft)"}}, "'scale'"),
        ("x,y,z\n150,10,50\n", {"columns": {"z": "depth"}}, "x,y,depth"),
        ("150,10,50\n", {"columns": {"z": "depth"}}, "no header"),
        ("150,10,50\n", {"columns": {"w": "depth"}}, "columns.w"),
        ("150,10,50\n", {"scale": 0}, "scale"),
        ("x,z\n150,50\n", {}, "x,y,z"),
    ],
)
def test_doubtful_table_is_refused(spillway, text, keys, named):
    assert_mentions(spillway.refusal(with_table(spillway, text, **keys)), named)


@pytest.mark.parametrize("text", ["z,x\n50,150\n", "150,50\n", "x,y,z\n150,0,50\n"])
def test_axis_of_one_cell_needs_no_column(spillway, text):
    deck = with_table(spillway, text, wave_deck(time={"steps": 1}))
    assert positions(spillway, deck) == [[150, 0, 50]]


def test_unused_columns_are_named(spillway):
    deck = with_table(spillway, "station,x,y,z,gain,delay\na,150,10,50,2,0\n")
    assert_mentions(spillway.warnings(deck), "r.csv:1", "'station', 'gain', 'delay'")


def test_row_that_may_be_named_with_a_hash_is_pointed_out(spillway):
    deck = with_table(spillway, "name,x,y,z\n#1,150,10,50\nb,170,20,60\n# a remark\n")
    assert_mentions(spillway.warnings(deck), "r.csv:2: is skipped")
    assert "r.csv:4" not in spillway.warnings(deck)


def test_names_stay_text(spillway):
    text = 'Station,x,y,z\n"w\u00e9ll ""1"", =A1",150,10,50\n007,170,20,60\n'
    deck = with_table(spillway, text, columns={"name": "station"})
    deck["receivers"]["position"] = [140, 0, 40]
    names = spillway.run(deck).receivers()["names"]
    assert [name.decode() for name in names] == ["", 'w\u00e9ll "1", =A1', "007"]


@pytest.mark.parametrize(
    "rows, count",
    [
        ("Average,160,15,55\n", 2),
        ("Total:,320,30,110\nMEAN,160.0,15,55\n", 2),
        ("Average,160,,\n", 2),
        ("Mean,130,15,55\n", 3),
    ],
)
def test_rows_that_sum_up_are_left_out_aloud(spillway, rows, count):
    deck = with_table(spillway, "name,x,y,z\na,150,10,50\nb,170,20,60\n" + rows)
    assert len(positions(spillway, deck)) == count
    assert_mentions(spillway.warnings(deck), "r.csv:4")


def test_delays_may_be_headed_in_the_plural(spillway):
    outputs = []
    for heading in ("delay,amplitude", "Delays,amplitudes"):
        rows = np.array([[100, 100, 0.01, 2], [200, 100, 0.03, -1]])
        np.savetxt(spillway.folder / "s.csv", rows, delimiter=",", header=f"x,z,{heading}")
        deck = wave_deck(source=[{"positions": "s.csv", "wavelet": RICKER}])
        outputs.append(spillway.run(deck, into=heading[0]))
    inline = {
        "positions": [[100, 0, 100], [200, 0, 100]],
        "delay": [0.01, 0.03],
        "amplitude": [2, -1],
    }
    expected = spillway.run(wave_deck(source=[inline | {"wavelet": RICKER}]))
    for output in outputs:
        assert_same_results(output, expected)
