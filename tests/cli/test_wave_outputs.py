"""Fields, peak maps and histories, which hold the model's nodes and not the layers'."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from selections import SELECTIONS
from wave_decks import lopsided_box_deck, node_positions, place, wave_deck


@pytest.mark.parametrize("shape, keys, index", SELECTIONS)
def test_chosen_nodes_hold_what_receivers_there_record(spillway, shape, keys, index):
    deck = lopsided_box_deck(shape, wave={"peak_pressure": True}, output=keys | {"every": 7})
    positions = node_positions(deck["grid"])[:, *index[::-1]]
    deck["receivers"] = {"positions": positions.reshape(3, -1).T}
    output = spillway.run(deck)
    traces = output.receivers()["traces"].reshape(*positions.shape[1:], -1)
    assert traces[..., -1].all()
    assert_array_equal(output.field("fields_000014.h5"), traces[..., 14])
    assert_array_equal(output.field(), traces[..., -1])
    assert_array_equal(output.field("peak.h5"), np.abs(traces).max(-1))
    for name in ("final.h5", "peak.h5"):
        attributes = output.attributes(name)
        assert attributes["centring"] in ("node", b"node")
        written = attributes | {"shape": positions.shape[:0:-1]}
        assert_allclose(node_positions(written), positions, atol=1e-9)


@pytest.mark.parametrize("shape", [[7, 9, 11], [7, 9, 1], [1, 9, 11], [1, 9, 1]], ids=str)
@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_history_and_peak_map_follow_from_the_snapshots(spillway, shape, precision):
    deck = lopsided_box_deck(
        shape,
        grid={"precision": precision},
        wave={"peak_pressure": True},
        output={"every": 1, "history_every": 1},
    )
    output = spillway.run(deck, "time.steps=40")
    fields = np.array([output.field(f"fields_{step:06}.h5") for step in range(41)])
    assert (fields.dtype, fields.shape[:0:-1]) == (precision, tuple(shape))
    assert_array_equal(output.field("peak.h5"), np.abs(fields).max(0))
    history, values = output.history(), fields.reshape(41, -1).astype(float)
    assert_allclose(history["min"], values.min(1), rtol=1e-6)
    assert_allclose(history["max"], values.max(1), rtol=1e-6)
    assert_allclose(history["rms"], np.sqrt((values**2).mean(1)), rtol=1e-6)


@pytest.mark.parametrize(
    "order, boundary, stored",
    [
        (8, {}, (41 + 32) * (31 + 32)),
        (4, {"z_min": "free"}, (41 + 32) * (31 + 16)),
        (2, {"x_max": "rigid"}, (41 + 24) * (31 + 48)),
        (8, {"all": "rigid", "z_max": {"type": "absorbing", "thickness": 9}}, 41 * (31 + 9)),
    ],
)
def test_layers_are_counted_as_stored_cells(spillway, order, boundary, stored):
    deck = wave_deck(wave={"order": order}, boundary=boundary, time={"steps": 1})
    assert spillway.run(deck).summary()["stored_cells"] == stored


def test_rerun_removes_the_files_that_it_no_longer_writes(spillway):
    deck = wave_deck(time={"steps": 5})
    always = {"final.h5", "fields.xdmf", "history.csv", "model.png", "preview.png", "summary.json"}
    always.add("model_sections.json")
    extras = {"receivers.h5", "gather.png", "gather.sgy", "peak.h5", "peak.xdmf", "peak.png"}
    receivers = {"position": place(deck["grid"], [3, 0, 4]), "segy": True}
    full = spillway.run(deck | {"receivers": receivers}, "wave.peak_pressure=true")
    assert full.names() == always | extras
    assert spillway.run(deck).names() == always
