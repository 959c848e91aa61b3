"""Figures show the right values in the right places, with units."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from decks import heat_deck, ramp, varied
from harness import BAD_INPUT, CHECKOUT, assert_mentions
from PIL import Image
from resumable_decks import CONDUCTION, DECKS, HEAT, WAVE

pytestmark = pytest.mark.filterwarnings("ignore::spillway.SpillwayWarning")

CENTRE, RADIUS = np.array([0.014, 0.02, 0.012]), 0.008
BALL = {
    "grid": {"shape": [30, 36, 26], "spacing": 1e-3},
    "heat": {"initial": "x + 10 * y + 100 * z", "temperature_unit": "kelvin"},
    "material": [
        {"name": "$\\frac$", "conductivity": 1, "heat_capacity": 1},
        {"name": "ball", "conductivity": 2, "heat_capacity": 1},
    ],
    "shape": [{"material": "ball", "sphere": {"centre": CENTRE, "radius": RADIUS}}],
    "time": {"steps": 0},
}


@pytest.fixture(autouse=True)
def closed_figures(package):
    plt.switch_backend("agg")
    yield
    plt.close("all")


def plot_command(*arguments, status=0):
    call = "import sys; from spillway.figures.command import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", call, *arguments], capture_output=True, text=True, check=False
    )
    assert done.returncode == status, done.stderr
    return done


def places_in(axes, across, up):
    """Points in metres, from those on a slice that is drawn in mm."""
    normal, _, place, _ = axes.get_title().split()
    along = {axes.get_xlabel(): across, axes.get_ylabel(): up, f"{normal} (mm)": float(place)}
    return [1e-3 * np.asarray(along[f"{axis} (mm)"]) for axis in "xyz"]


@pytest.mark.parametrize(
    "output, planes",
    [({}, 3), ({"slice": {"z": 7}}, 1), ({"crop": {"x": [9, 30], "y": [3, 28]}, "stride": 2}, 3)],
)
def test_slices_have_their_values_and_outlines_in_place(package, output, planes):
    figure = package.run(BALL | {"output": output}).plot("fields")
    assert len(figure.axes) == planes
    for axes in figure.axes:
        (image,) = axes.images
        left, right, bottom, top = image.get_extent()
        rows, columns = image.get_array().shape
        across = left + (np.arange(columns) + 0.5) * (right - left) / columns
        up = bottom + (np.arange(rows)[:, None] + 0.5) * (top - bottom) / rows
        assert image.get_array().data == pytest.approx(ramp(*places_in(axes, across, up)), 1e-5)
        outline = axes.collections[0].get_paths()[0].vertices
        distances = np.linalg.norm(
            np.transpose(np.broadcast_arrays(*places_in(axes, *outline.T))) - CENTRE, axis=1
        )
        assert len(outline) > 10 and np.abs(distances - RADIUS).max() < 1e-3 * output.get(
            "stride", 1
        )
    assert figure.axes[-1].images[0].colorbar.ax.get_ylabel() == "temperature (K)"


def test_another_plane_has_no_wrong_outline(package):
    (axes,) = package.run(BALL).plot("fields", at={"z": 0.0025}).axes
    assert axes.get_title() == "z = 2.5 mm" and not axes.collections


def test_void_is_blank_and_names_stay_text(package):
    result = package.run(
        BALL,
        {
            "material[0].conductivity": 0,
            "receivers": {"position": CENTRE, "names": ["_$\\a$"]},
            "time.steps": 2,
        },
    )
    shown = result.plot("fields").axes[0].images[0].get_array()
    assert shown.count() == pytest.approx(np.pi * (8**2 - 1.5**2), rel=0.05)
    figure = result.plot("receivers")
    assert [text.get_text() for text in figure.axes[0].get_legend().texts] == ["_\\$\\a\\$"]
    for own in (figure, result.plot("model")):
        own.savefig("drawn.png")


@pytest.mark.parametrize(
    "shape, output",
    [([900, 500, 1], {}), ([40, 40, 40], {"stride": 3}), ([850, 3, 30], {"crop": {"x": [7, 845]}})],
)
def test_exactly_the_void_is_blank(package, shape, output):
    labels = np.random.default_rng(0).choice(3, shape[::-1], p=[0.5, 0.49, 0.01])
    materials = [{"value": n, "conductivity": n, "heat_capacity": 1} for n in range(3)]
    deck = {"grid": {"spacing": 1}, "image": labels, "material": materials, "output": output}
    result = package.run(deck | {"heat": {"initial": labels > 0}, "time": {"steps": 0}})
    for axes in result.plot("fields").axes:
        shown = axes.images[0].get_array()
        assert shown.min() == 1 and shown.count() / shown.size == pytest.approx(0.5, abs=0.15)


def test_a_gather_keeps_receivers_that_share_an_offset(package):
    x, y, z = WAVE["source"][0]["position"]
    points = [[x + 0.3 * i, y, z + depth] for depth in (0, 12) for i in range(40)]
    axes = package.run(WAVE, {"receivers.positions": points}).plot("receivers").axes[0]
    assert axes.get_xlabel() == "receiver" and axes.collections[0].get_array().shape[1] == 80


def test_a_gather_lies_against_offset_with_time_downwards(package):
    order = np.random.default_rng(0).permutation(30)
    deck = {
        "grid": {"shape": [121, 1, 41], "spacing": 5},
        "wave": {"velocity": 2000},
        "source": [{"position": [500, 0, 100], "wavelet": {"type": "ricker", "frequency": 25}}],
        "receivers": {"positions": [[150 + 10 * i, 0, 100] for i in order]},
        "time": {"end": 0.3},
    }
    axes = package.run(deck).plot("receivers").axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("offset (m)", "time (ms)")
    (mesh,) = axes.collections
    corners = np.asarray(mesh.get_coordinates())
    offsets, times = corners[0, :-1, 0] + 5, corners[:-1, 0, 1]
    assert list(offsets) == list(range(-350, -50, 10)) and axes.yaxis_inverted()
    # In 2D the peak lags the wavelet's by about a tenth of a period.
    assert times[mesh.get_array().argmax(axis=0)] == pytest.approx(64 - offsets / 2, abs=2)


def test_convergence_has_a_logarithmic_axis_and_a_curve_for_each_solve(package):
    result = package.run(CONDUCTION)
    axes = result.plot("history").axes[0]
    assert axes.get_yscale() == "log" and axes.get_xlabel() == "iteration"
    drawn = np.concatenate([line.get_ydata() for line in axes.lines[::2]])
    assert np.array_equal(drawn, result.history.flux_imbalance) and len(axes.lines) == 6


@pytest.mark.parametrize("name", DECKS)
def test_every_equation_has_an_overview_with_labelled_axes(package, name):
    figure = package.run(DECKS[name]).plot()
    figure.savefig("overview.png", dpi=40)
    assert any(axes.images for axes in figure.axes) and len(figure.subfigs) > 1
    for axes in figure.axes:
        assert axes.get_xlabel().endswith((")", "iteration")) and axes.get_ylabel()


@pytest.mark.parametrize("shape", [[9, 1, 1], [1, 1, 9], [1, 5, 6], [1, 1, 1], [3000, 2, 2]])
def test_grids_of_any_shape(package, shape):
    result = package.run(
        heat_deck(grid={"shape": shape}, output={"every": 5}, time={"steps": 10, "dt": 1e-3})
    )
    result.plot().savefig("overview.png", dpi=40)
    result.animate().save("film.gif", writer="pillow", dpi=40)
    assert Image.open("film.gif").n_frames == 3


@pytest.mark.parametrize("sample", ["heat", "wave", "conduction", "cahn_hilliard"])
def test_released_outputs_are_drawn(package, sample):
    figure = package.open(CHECKOUT / "tests/checkpoints/format_1" / sample / "results").plot()
    assert any(axes.images for axes in figure.axes) and any(axes.lines for axes in figure.axes)


def test_the_command_writes_every_figure(spillway):
    output = spillway.run(varied(WAVE, wave={"velocity": "z < 60 ? 1500 : 1800"}))
    printed = plot_command("out", "--format", "png", "PDF", "svg", "--dpi", "40").stdout.split()
    kinds = ["overview", "model", "fields", "statistics", "receivers", "history"]
    starts = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}
    names = [f"{kind}.{ending}" for kind in kinds for ending in starts] + ["animation.gif"]
    assert printed == [f"out/figures/{name}" for name in names]
    for name in names[:-1]:
        assert (output.path / "figures" / name).read_bytes().startswith(starts[name[-3:]])
    assert Image.open(output.path / "figures/animation.gif").n_frames == len(output.snapshots())
    assert plot_command("out", "-o", "a.pdf", "--fields", "peak_pressure").stdout == "a.pdf\n"


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["nowhere"], "holds no output"),
        (["out", "--fields", "pressure"], "the names here are: temperature"),
        (["out", "--at", "z=9"], "is not within"),
        (["out", "--only", "statistics"], "has no statistics"),
    ],
)
def test_the_command_names_what_it_cannot_draw(spillway, arguments, words):
    output = spillway.run(HEAT)
    assert_mentions(plot_command(*arguments, status=BAD_INPUT).stderr, "error: ", words)
    assert "figures" not in output.names()
