"""Where the deck's own grid cannot give the answer, the run says by how much, and its cure works."""

import re

import numpy as np
import pytest
from decks import saved_field, varied
from harness import assert_mentions
from wave_decks import RICKER, wave_deck
from wave_reference import exact_traces, misfit


def overrides_in(advice):
    return [f"{key}={value}" for key, value in re.findall(r"([\w.]+) = (\[.*?\]|[^,\s]+)", advice)]


def percent_in(message):
    return float(re.search(r"about (\S+)%", message)[1]) / 100


def error_of(output, deck):
    recorded = output.receivers()
    return misfit(recorded["traces"], exact_traces(deck, recorded))


@pytest.mark.parametrize("order, spacing", [(8, 25), (4, 12), (2, 4)])
def test_dispersion_in_space_over_the_real_path(spillway, order, spacing):
    burst = {"type": "tone_burst", "frequency": 15, "cycles": 20}
    deck = {
        "grid": {"shape": [1, 1, 3000 // spacing + 1], "spacing": spacing},
        "wave": {"velocity": 1500, "order": order},
        "source": [{"position": [0, 0, 0], "wavelet": burst}],
        "receivers": {"position": [0, 0, 3000]},
        "time": {"end": 3.6},
    }
    output = spillway.run(deck)
    (warning,) = output.summary()["warnings"]
    assert error_of(output, deck) == pytest.approx(percent_in(warning), rel=0.25)
    cured = spillway.run(deck, *overrides_in(warning))
    assert error_of(cured, deck) < 0.025
    assert (cured.summary()["warnings"], cured.summary()["extent"]) == ([], [0, 0, 3000])
    assert spillway.plan(deck, "receivers.position=[0,0,200]")["warnings"] == []


@pytest.mark.parametrize("shape", [None, [41, 1, 31]])
def test_refining_keeps_a_files_model_its_size(spillway, shape):
    model = saved_field(spillway.folder, "v", np.full((31, 41), 1500.0))
    source = {"position": [200, 0, 150], "wavelet": RICKER | {"frequency": 30}}
    deck = wave_deck(
        grid={"shape": shape}, wave={"velocity": model}, source=[source], time={"end": 0.3}
    )
    (warning,) = spillway.plan(deck)["warnings"]
    assert_mentions(warning, "wave.velocity.spacing = 10")
    cured = spillway.plan(deck, *overrides_in(warning))
    assert cured["warnings"] == []
    assert cured["extent"] == pytest.approx([400, 0, 300])


@pytest.mark.parametrize("shape", [[15, 15, 15], [15, 1, 15]], ids=["3D", "2D"])
def test_receiver_inside_a_sources_spread(spillway, shape):
    y = 75 if shape[1] > 1 else 0
    deck = wave_deck(
        grid={"shape": shape, "precision": "float32"},
        source=[{"position": [75, y, 75], "wavelet": RICKER | {"frequency": 10}}],
        receivers={"positions": [[75, y, 140], [75, y, 77]]},
        time={"end": 0.3},
    )
    output = spillway.run(deck)
    (warning,) = output.summary()["warnings"]
    assert_mentions(warning, "receivers: 1 of them", "point 1", "2 m", "move them 60 m")
    assert error_of(output, deck) == pytest.approx(percent_in(warning), rel=0.25)
    assert_mentions(*spillway.plan(deck, f"receivers.position=[75,{y},75]")["warnings"], "infinite")


GLUED = {
    "grid": {"shape": [20, 2, 2], "spacing": 1e-3},
    "material": [
        {"name": "metal", "value": 0, "conductivity": 200},
        {"name": "glue", "value": 1, "conductivity": 0.2},
    ],
    "conduction": {"axis": "x"},
}


@pytest.mark.parametrize("middle, words", [(0.01, "fills no cell"), (0.0105, "fills 5% of")])
def test_material_thinner_than_a_cell(spillway, middle, words):
    deck = varied(GLUED, image={"formula": f"abs(x - {middle}) < 1e-4"})
    (warning,) = spillway.plan(deck)["warnings"]
    assert_mentions(warning, '"glue"', words, "1% of the volume", "out by a factor")
    cured = spillway.run(deck, *overrides_in(warning)).summary()
    assert cured["result"]["effective_conductivity"] == pytest.approx(1 / (0.99 / 200 + 0.01 / 0.2))
    assert cured["warnings"] == []


def test_thin_layer_of_a_material_that_has_cells_elsewhere(spillway):
    deck = varied(GLUED, image={"formula": "x < 0.004 || abs(x - 0.01) < 1e-4"})
    assert_mentions(*spillway.plan(deck)["warnings"], '"glue"', "between the cells' centres")


def test_tilted_layer_that_the_cells_leave_holes_in(spillway):
    tilted = {"formula": "abs(x + 0.3 * y - 0.013) < 2e-4"}
    deck = varied(GLUED, grid={"shape": [20, 20, 1]}, image=tilted)
    (warning,) = spillway.plan(deck)["warnings"]
    assert_mentions(warning, '"glue"', "holes")
    cured = spillway.run(deck, *overrides_in(warning)).summary()
    assert cured["result"]["effective_conductivity"] == pytest.approx(10.5, rel=0.15)


@pytest.mark.parametrize(
    "formula",
    [
        "(x - 0.01)^2 + (y - 0.01)^2 + (z - 0.01)^2 < 1e-5",
        "sin(700*x) * cos(700*y) + sin(700*y) * cos(700*z) + sin(700*z) * cos(700*x) > 0",
        "x > 0.004 && x < 0.005",
        "(x - 0.01)^2 + (y - 0.01)^2 < 8e-5",
        "mod(1e4 * sin(1e5 * x + 7e5 * y + 3e5 * z), 1) < 0.2",
    ],
)
def test_shapes_that_the_cells_show_get_no_warning(spillway, formula):
    deck = varied(GLUED, grid={"shape": [20, 20, 20]}, image={"formula": formula})
    assert spillway.plan(deck)["warnings"] == []


def test_advice_for_a_sliver_at_the_wall_ends_the_warning(spillway):
    deck = varied(
        GLUED, grid={"shape": [20, 20, 1]}, image={"formula": "(x - 0.01)^2 + (y - 0.01)^2 < 1e-4"}
    )
    (warning,) = spillway.plan(deck)["warnings"]
    assert spillway.plan(deck, *overrides_in(warning))["warnings"] == []


def test_material_that_a_file_lacks(spillway):
    deck = varied(GLUED, image=saved_field(spillway.folder, "scan", np.zeros((2, 2, 20))))
    assert_mentions(*spillway.plan(deck)["warnings"], "material[1]", '"glue" fills no cell')
