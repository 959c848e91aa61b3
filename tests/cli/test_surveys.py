"""Many shots in one run: their bits, their files and what is refused."""

import h5py
import numpy as np
import pytest
import segyio
from decks import varied
from harness import assert_mentions, assert_same_results
from segyio import TraceField as Field
from survey_decks import B_SCAN, ELASTIC, RICKER, SHOTS, SPREAD, WAVE, alone

SHALLOW = {"line": {"start": [0, 0, 10], "end": [3000, 0, 10], "count": 6}, "positions": None}
DECKS = {
    "wave": WAVE,
    "lossy": varied(WAVE, wave={"density": "1000 + 3 * z", "q": 30, "order": 4}),
    "array": varied(
        WAVE,
        source=[{"wavelet": RICKER, "offsets": [[-15, 0, 0], [15, 0, 5]], "delay": "x / 1e4"}],
        grid={"precision": "float64"},
    ),
    # Shots near an end graze the top layer further, and get a thicker one.
    "grazing": varied(
        WAVE,
        grid={"shape": [301, 1, 13]},
        wave={"velocity": 2500},
        boundary={"all": None, "z_min": None},
        survey={"positions": [[5, 0, 10], [1400, 0, 10], [2995, 0, 10], [1560, 0, 100]]},
        receivers=SHALLOW,
        time={"end": 1.1},
    ),
    "line": varied(
        WAVE,
        grid={"shape": [61, 1, 1]},
        boundary={"z_min": None},
        survey={"positions": [[55, 0, 0], [301, 0, 0]]},
        receivers={"positions": [[500, 0, 0]]},
    ),
    "solid": varied(
        WAVE,
        grid={"shape": [12, 11, 9]},
        survey={"positions": [[20, 30, 20], [83, 41, 35], [50, 90, 60]]},
        receivers={"positions": [[100, 15, 70], [10, 95, 12]]},
        time={"end": 0.1},
    ),
    "elastic": ELASTIC,
    "radar": B_SCAN,
}
GEOMETRY = {"shot", "source_positions", "positions", "time"}


@pytest.mark.parametrize("name", DECKS)
def test_each_shot_has_the_bits_of_that_shot_alone(spillway, name):
    deck = DECKS[name]
    output = spillway.run(deck, "run.shots_at_once=3")
    assert output.summary()["shots_at_once"] > 1 or name == "solid"
    found = output.receivers()
    assert (np.diff(found["shot"]) >= 0).all()
    layers = set()
    for shot in range(output.summary()["shots"]):
        own = found["shot"] == shot
        plain = alone(deck, found["source_positions"][own][0], found["positions"][own])
        single = spillway.run(plain, into="alone")
        layers.add(single.summary()["stored_cells"])
        expected = single.receivers()
        assert found["time"].tobytes() == expected["time"].tobytes()
        assert set(found) - GEOMETRY == set(expected) - GEOMETRY
        for field in set(expected) - GEOMETRY:
            assert expected[field].any()
            assert found[field][own].tobytes() == expected[field].tobytes(), (shot, field)
    assert len(layers) > 1 or name != "grazing"
    assert_same_results(spillway.run(deck, "run.shots_at_once=1", into="singly"), output)


def test_rows_say_whose_they_are(spillway):
    offsets = [[30, 0, 0], [55, 0, 12]]
    deck = varied(WAVE, survey={"move_receivers": True})
    output = spillway.run(varied(deck, receivers={"positions": offsets, "names": ["a", "b"]}))
    found = output.receivers()
    assert found["shot"].tolist() == np.repeat(range(5), 2).tolist()
    assert (found["source_positions"] == np.repeat(SHOTS, 2, axis=0)).all()
    assert (found["positions"] == found["source_positions"] + np.tile(offsets, (5, 1))).all()
    assert found["names"].tolist() == [b"a", b"b"] * 5
    assert output.history()["x"].tolist() == [shot[0] for shot in SHOTS]
    assert output.names() == {
        *("receivers.h5", "history.csv", "summary.json"),
        *("model.png", "model_sections.json", "gather.png", "preview.png"),
    }


def test_segy_numbers_shots_and_midpoints(spillway):
    deck = varied(
        WAVE,
        survey={"positions": [[50, 0, 20], [90, 0, 20], [130, 0, 20]], "move_receivers": True},
        receivers={"positions": [[offset, 0, 0] for offset in (80, 120, 160, 200)], "segy": True},
    )
    output = spillway.run(deck)
    with segyio.open(output.path / "gather.sgy", ignore_geometry=True) as file:
        assert (file.trace.raw[:] == output.receivers()["traces"]).all()
        assert file.bin[segyio.BinField.Traces] == 4
        assert file.attributes(Field.FieldRecord)[:].tolist() == [1] * 4 + [2] * 4 + [3] * 4
        assert file.attributes(Field.TraceNumber)[:].tolist() == [1, 2, 3, 4] * 3
        # Midpoints are 20 m apart, and each shot moves them on by two.
        assert file.attributes(Field.CDP)[:].tolist() == [1, 2, 3, 4, 3, 4, 5, 6, 5, 6, 7, 8]
        assert file.attributes(Field.offset)[:].tolist() == [80, 120, 160, 200] * 3
        assert file.attributes(Field.SourceX)[:][::4].tolist() == [500_000, 900_000, 1_300_000]


def write_field_file(path, rows):
    """Each row is a record's number, a source's x, a receiver's x and the kind of trace."""
    spec = segyio.spec()
    spec.format, spec.samples, spec.tracecount = 1, np.arange(8) * 4.0, len(rows)
    with segyio.create(path, spec) as file:
        for number, (record, source, receiver, kind) in enumerate(rows):
            file.trace[number] = np.zeros(8, "f4")
            file.header[number] = {
                Field.FieldRecord: record,
                Field.TraceIdentificationCode: kind,
                Field.SourceGroupScalar: -10,
                Field.SourceX: 10 * (500_000 + source),
                Field.GroupX: 10 * (500_000 + receiver),
                Field.SourceSurfaceElevation: -15,
                Field.SourceDepth: 10,
                Field.ReceiverGroupElevation: -30,
            }


def test_geometry_from_headers_with_spreads_that_differ(spillway):
    rows = [(7, 50, 200, 1), (3, 300, 90, 1), (7, 50, 250, 1), (7, 50, 0, 4), (7, 50, 330, 11)]
    write_field_file(spillway.folder / "field.sgy", rows)
    deck = WAVE | {"survey": {"file": "field.sgy"}, "receivers": {}}
    assert_mentions(spillway.refusal(deck), "survey.file", "shot 0", "survey.offset", "outside")
    deck = varied(deck, survey={"offset": [-500_000, 0, 0]})
    found = spillway.run(deck, "run.shots_at_once=2").receivers()
    assert found["shot"].tolist() == [0, 0, 0, 1]
    assert found["positions"].tolist() == [[x, 0, 30] for x in (200, 250, 330, 90)]
    expected = spillway.run(alone(deck, [300, 0, 25], [[90, 0, 30]]), into="alone").receivers()
    assert found["traces"][3].tobytes() == expected["traces"].tobytes()


@pytest.mark.parametrize("file", ["gather.sgy", "receivers.h5"])
def test_its_own_output_gives_the_same_survey(spillway, file):
    first = spillway.run(varied(WAVE, receivers={"segy": True}), into="first")
    again = WAVE | {"survey": {"file": f"first/{file}"}, "receivers": {"segy": True}}
    found, expected = spillway.run(again).receivers(), first.receivers()
    for name in expected:
        assert found[name] == pytest.approx(expected[name], rel=1e-6, abs=1e-8)


def test_a_line_that_is_turned_on_the_map(spillway):
    expected = spillway.run(ELASTIC, into="field").receivers()
    with h5py.File(spillway.folder / "field/receivers.h5", "r+") as file:
        for name in ("positions", "source_positions"):
            along, _, depth = file[name][...].T
            file[name][...] = np.transpose([4e5 + 0.6 * along, 6e6 - 0.8 * along, depth])
    survey = {"file": "field/receivers.h5", "offset": [-4e5, -6e6, 0]}
    deck = varied(ELASTIC | {"survey": survey}, receivers={"positions": None})
    assert_mentions(spillway.refusal(deck), "survey.file", "set survey.angle = -53.1301")
    found = spillway.run(varied(deck, survey={"angle": -53.1301})).receivers()
    assert found["positions"] == pytest.approx(expected["positions"], abs=1e-4)
    assert found["vz"] == pytest.approx(expected["vz"], abs=1e-4 * float(expected["vz"].max()))


def test_a_warning_is_given_once_for_all_shots(spillway):
    shots = [[100, 0, 150], *([x, 0, 0] for x in range(50, 350, 10))]
    warnings = spillway.warnings(varied(WAVE, survey={"positions": shots}))
    assert warnings.count("on a free surface") == 1 and "shot 1: lies on a free" in warnings


@pytest.mark.parametrize(
    ("deck", "sections", "words"),
    [
        (WAVE, {"source": [{"wavelet": RICKER, "position": SHOTS[0]}]}, "source[0].position"),
        (WAVE, {"source": [{"wavelet": RICKER, "offsets": [[90, 0, 0]]}]}, "shot 3: x = 420"),
        (WAVE, {"source": [{"wavelet": RICKER, "offsets": [1, 0, 0]}]}, "[[x, y, z], ...]"),
        (WAVE, {"survey": {"move_receivers": True}}, "receivers: shot 0: point 3: x = 433"),
        (WAVE, {"survey": {"positions": []}}, "no shots"),
        (WAVE, {"survey": {"positions": None}}, "missing its shots"),
        (WAVE, {"survey": {"file": "deck.toml"}}, "remove the other keys"),
        (WAVE, {"survey": {"lines": 1}}, "did you mean"),
        (WAVE, {"wave": {"initial": "x"}}, "start from rest"),
        (WAVE, {"output": {"every": 5}}, "output.every: a run with [survey] writes no wave"),
        (WAVE, {"statistic": [{"type": "peak"}]}, "writes no wave fields"),
        (WAVE, {"run": {"part": 2, "parts": 2}}, "run.part"),
        (WAVE, {"run": {"part": 0}}, "run.parts: missing"),
        (ELASTIC, {"gradient": {"image": True}}, "only [wave] has a gradient"),
        (B_SCAN, {"survey": {"position": [0.1, 0.05, 0]}}, "shot 0: the point at"),
        (alone(WAVE, SHOTS[0]), {"run": {"part": 0, "parts": 2}}, "only a [survey] has parts"),
        (
            alone(WAVE, SHOTS[0]),
            {"source": [{"wavelet": RICKER, "position": SHOTS[0], "offsets": SPREAD}]},
            "there is none",
        ),
    ],
)
def test_refusals(spillway, deck, sections, words):
    assert_mentions(spillway.refusal(varied(deck, **sections)), "deck.toml", words)


def test_a_survey_needs_receivers(spillway):
    deck = {name: section for name, section in WAVE.items() if name != "receivers"}
    assert_mentions(spillway.refusal(deck), "receivers: missing")
