"""What the files of the output folder hold."""

import json
from itertools import pairwise

import h5py
import numpy as np
import pytest
from decks import GRID, cell_centres, ramp, rising_deck
from numpy.testing import assert_allclose, assert_array_equal
from selections import SELECTIONS

ALWAYS_WRITTEN = {"history.csv", "model.png", "preview.png", "summary.json"}
START = ramp(*cell_centres(GRID))


@pytest.mark.parametrize(
    "sections, names",
    [
        ({}, {"final.h5", "fields.xdmf"}),
        ({"output": {"final": False}}, set()),
        (
            {"output": {"every": 6, "final": False}},
            {"fields_000000.h5", "fields_000006.h5", "fields.xdmf"},
        ),
        ({"receivers": {"positions": [[2, -1, 4]]}}, {"final.h5", "fields.xdmf", "receivers.h5"}),
    ],
    ids=["default", "no final", "snapshots", "receivers"],
)
def test_file_names(spillway, sections, names):
    assert spillway.run(rising_deck(**sections)).names() == ALWAYS_WRITTEN | names


@pytest.mark.parametrize("precision", ["float32", "float64"])
@pytest.mark.parametrize("name, step", [("fields_000004.h5", 4), ("final.h5", 10)])
def test_field_file_describes_itself(spillway, name, step, precision):
    output = spillway.run(rising_deck(grid={"precision": precision}, output={"every": 4}))
    with h5py.File(output.path / name) as file:
        assert file["temperature"].dtype == precision
        assert_array_equal(file["temperature"], START + step / 2)
        assert (file.attrs["step"], file.attrs["time"]) == (step, step / 2)
        assert_array_equal(file.attrs["spacing"], GRID["spacing"])
        assert_array_equal(file.attrs["origin"], GRID["origin"])
        assert file.attrs["format_version"] == 1


def test_stored_deck_repeats_the_run_with_its_overrides(spillway):
    first = spillway.run(rising_deck(), "heat.source=3", into="first")
    assert_array_equal(spillway.run(first.attributes()["deck"]).field(), START + 15)


@pytest.mark.parametrize("shape, keys, index", SELECTIONS)
def test_snapshots_hold_the_chosen_cells_and_say_where_they_lie(spillway, shape, keys, index):
    output = spillway.run(rising_deck(grid={"shape": shape}, output=keys | {"every": 4}))
    chosen = ramp(*cell_centres(GRID | {"shape": shape}))[index[::-1]]
    for name, time in [("fields_000000.h5", 0), ("fields_000008.h5", 4), ("final.h5", 5)]:
        assert_array_equal(output.field(name), chosen + time)
        described = output.attributes(name) | {"shape": chosen.shape[::-1]}
        assert_allclose(ramp(*cell_centres(described)), chosen)


def test_history_follows_the_whole_field_from_first_step_to_last(spillway):
    history = spillway.run(rising_deck(output={"history_every": 4, "slice": {"x": 0}})).history()
    times = np.array([0, 2, 4, 5])
    volume = np.prod(GRID["shape"]) * np.prod(GRID["spacing"])
    expected = {
        "step": [0, 4, 8, 10],
        "time": times,
        "min": START.min() + times,
        "max": START.max() + times,
        "mean": START.mean() + times,
        "energy": (START.mean() + times) * volume,
    }
    assert history.dtype.names == tuple(expected)
    for column, values in expected.items():
        assert_allclose(history[column], values, rtol=1e-13, err_msg=column)


def test_summary_of_a_run_on_the_cpu(spillway):
    summary = spillway.run(rising_deck()).summary()
    expected = {"status": "done", "steps": 10, "time": 5, "resumed_from_step": 0, "backend": "cpu"}
    assert {key: summary[key] for key in expected} == expected

    performance = summary["performance"]
    expected = {"bytes_to_device": 0, "bytes_to_host": 0, "peak_gpu_bytes": 0, "cpu_share": 1}
    assert {key: performance[key] for key in expected} == expected
    updates = performance["gcells_per_second"] * 1e9 * performance["stepping_seconds"]
    assert updates == pytest.approx(10 * START.size)
    assert performance["bound_by"] in ("cpu", "output")
    assert performance["advice"]


def test_trace_is_in_the_trace_event_format(spillway):
    spillway.run(rising_deck(run={"trace": "traces/run.json", "slab": 3, "steps_per_pass": 2}))
    events = json.loads((spillway.folder / "traces/run.json").read_text())["traceEvents"]
    assert {event["ph"] for event in events} == {"M", "X"}
    titles = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["ph"] == "M"}
    tracks = {}
    for event in events:
        if event["ph"] == "X":
            assert event["ts"] >= 0 and event["dur"] >= 0
            tracks.setdefault(titles[event["pid"], event["tid"]], []).append(event)
    assert set(tracks) == {"cpu", "output"}
    # Perfetto drops slices that partly overlap on one track.
    for slices in tracks.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in pairwise(slices))
