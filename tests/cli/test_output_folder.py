"""A folder holds one run's files, each of them whole, whatever goes wrong."""

import numpy as np
import pytest
from decks import GRID, cell_centres, ramp, rising_deck
from harness import BAD_INPUT, FAILED, assert_mentions, limit_file_size, wait_until
from numpy.testing import assert_array_equal

START = ramp(*cell_centres(GRID))
PROBE = {"positions": [[2, -1, 4]]}


def test_rerun_removes_every_earlier_file_of_ours_and_no_other(spillway):
    output = spillway.run(rising_deck(output={"every": 2}, receivers=PROBE))
    others = {"notes.txt", "fields_best.h5", "final.h5.bak", "fields_000002.png"}
    for name in others:
        (output.path / name).write_text("the user's")

    deck = rising_deck(time={"steps": 3}, output={"every": 3, "final": False})
    spillway.run(deck)
    fresh = spillway.run(deck, into="fresh")
    assert output.names() == fresh.names() | others
    assert all((output.path / name).read_text() == "the user's" for name in others)
    for name in ("history.csv", "fields.xdmf"):
        assert (output.path / name).read_text() == (fresh.path / name).read_text()


@pytest.mark.parametrize(
    "name", ["two words", "a/b/c", "résumé 熱", "R&D <1>", 'it\'s "x"', "{0} %s", "a:b=c", "-x"]
)
def test_awkward_folder_name(spillway, name):
    output = spillway.run(rising_deck(receivers=PROBE), into=name)
    assert_array_equal(output.field(), START + 5)
    assert output.summary()["status"] == "done"


def test_folder_of_a_live_run_is_refused_until_that_run_ends(spillway):
    history = spillway.folder / "out/history.csv"
    with spillway.started(rising_deck(), "time.steps=1000000000000") as live:
        wait_until(history.exists)
        file = history.stat().st_ino
        for flags in ([], ["--resume"]):
            message = spillway.attempt(rising_deck(), *flags, status=BAD_INPUT).stderr
            assert_mentions(message, "output.directory", "another run", "another folder")
        assert live.poll() is None and history.stat().st_ino == file
    assert_array_equal(spillway.run(rising_deck()).field(), START + 5)


def test_run_will_not_replace_its_own_input(spillway):
    output = spillway.run(rising_deck())
    before = output.contents()
    deck = rising_deck(heat={"initial": {"file": "out/final.h5"}})
    message = spillway.attempt(deck, status=BAD_INPUT).stderr
    assert_mentions(message, "output.directory", "out/final.h5", "another folder")
    assert output.contents() == before
    assert_array_equal(spillway.run(deck, into="next").field(), START + 10)


@pytest.mark.parametrize("precision, source", [("float32", 1e38), ("float64", 5e307)])
def test_non_finite_run_fails_and_keeps_its_good_snapshots(spillway, precision, source):
    spillway.run(rising_deck())
    deck = rising_deck(
        grid={"precision": precision},
        heat={"source": source, "source_history": "t > 2"},
        time={"steps": 40},
        output={"every": 4},
    )
    output = spillway.run(deck, status=FAILED)
    assert output.summary()["status"] == "failed"
    assert "non-finite" in output.summary()["error"]
    assert not output.names() & {"final.h5", "preview.png"}
    assert_array_equal(output.field("fields_000004.h5"), START)
    for file in output.path.glob("*.h5"):
        assert np.isfinite(output.field(file.name)).all()


@pytest.mark.parametrize(
    "sections, file",
    [
        ({"grid": {"shape": [40, 40, 40]}}, "final.h5"),
        ({"grid": {"shape": [40, 40, 40]}, "output": {"every": 5}}, "fields_000000.h5"),
        ({"receivers": PROBE, "time": {"steps": 20000}}, "receivers.h5"),
    ],
    ids=["final", "snapshot", "receivers"],
)
def test_full_disk_fails_and_leaves_no_half_written_file(spillway, sections, file):
    output = spillway.run(rising_deck())
    result = spillway.attempt(rising_deck(**sections), status=FAILED, preexec_fn=limit_file_size)
    assert_mentions(result.stderr, file, "File too large")
    assert "HDF5-DIAG" not in result.stderr
    allowed = {"history.csv", "summary.json", "fields.xdmf", "final.h5", "model.png", "preview.png"}
    assert output.names() - {output.previous().path.name} <= allowed - {file}
    for whole in output.path.glob("*.h5"):
        assert_array_equal(output.field(whole.name), START + output.attributes(whole.name)["time"])
    assert output.summary()["status"] == "failed"


def test_full_disk_leaves_no_half_written_row_of_history(spillway):
    deck = rising_deck(time={"steps": 5000}, output={"history_every": 1})
    output = spillway.run(deck, status=FAILED, preexec_fn=limit_file_size)
    assert (output.path / "history.csv").read_text().endswith("\n")
    assert_array_equal(output.history()["max"], START.max() + output.history()["time"])
