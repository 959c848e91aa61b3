"""The manual's worked examples run as they are listed, from data to figure."""

import json
import math
import runpy
import sys
import warnings

import numpy as np
import pytest
import tifffile
from harness import CHECKOUT, SHIPPED_DECKS, public_file
from PIL import Image
from test_manual import listings

EXAMPLES = CHECKOUT / "docs/examples/python"


@pytest.fixture
def example(package, monkeypatch):
    def run(name, *arguments):
        script = EXAMPLES / f"{name}.py"
        assert script.read_text() in (CHECKOUT / "docs/python-examples.md").read_text()
        monkeypatch.setattr(sys, "argv", [script, *arguments])
        with warnings.catch_warnings():
            warnings.simplefilter("error", package.SpillwayWarning)
            names = runpy.run_path(str(script))
        assert len(Image.open(f"{name}.png").getcolors(1 << 24)) > 200
        return names["result"]

    return run


def test_the_manuals_first_script(package, capsys):
    exec(listings("docs/python.md", "python")[0], {})  # noqa: S102
    # A block's middle cools as the product of three slabs' does.
    spread = math.sqrt(4 * 400 / 3.4e6 * 0.5)
    exact = 100 * math.erf(0.005 / spread) * math.erf(0.01 / spread) ** 2
    assert float(capsys.readouterr().out) == pytest.approx(exact, rel=0.01)


def test_the_readmes_script(spillway, package):
    (spillway.folder / "inputs").symlink_to(SHIPPED_DECKS)
    exec(listings("README.md", "python")[0], {})  # noqa: S102
    assert (spillway.folder / "rod.pdf").read_bytes().startswith(b"%PDF")


def test_tortuosity_of_a_channel_that_narrows(example, capsys):
    scan = np.full((8, 8, 40), 200, "u1")
    scan[:, :4], scan[:, :, :20] = 20, 20
    tifffile.imwrite("scan.tif", scan)
    example("tortuosity", "scan.tif")
    along_x, _, along_z = json.loads(capsys.readouterr().out)
    # Two conductors in series are a bound, which the constriction exceeds a little.
    assert 1.125 < along_x < 1.2 and along_z == pytest.approx(1)


def test_tortuosity_of_fiberform(example):
    result = example("tortuosity", public_file("scans/100_fiberform.tif"))
    assert result.summary["result"]["tortuosity"] == pytest.approx([1.312885, 1.133706, 1.182935])


def test_a_shots_echo_from_the_sea_bed(example):
    trace = example("shot").receivers.traces[0].sel(time=slice(0.35, 0.6))
    # The bed lies midway between nodes, and the ghosts are centred on the sea's surface.
    arrival = 0.1 + np.hypot(float(trace.offset), 2 * 297.5) / 1500
    assert float((trace**2 * trace.time).sum() / (trace**2).sum()) == pytest.approx(
        arrival, abs=0.005
    )
    assert Image.open("shot.gif").n_frames == 26


def test_an_inversion_finds_both_bodies(example, capsys):
    found = example("inversion").x.reshape(51, 41)
    assert int(capsys.readouterr().out.split()[3]) > 100
    assert found[17, 17] < 1900 and found[33, 23] > 2100


def test_an_invasion_has_fishers_speed(example, capsys):
    result = example("invasion")
    # Bramson's correction, at the middle of the last interval.
    assert float(capsys.readouterr().out) == pytest.approx(2 - 3 / (2 * 28), rel=0.02)
    line = result.final.u.sel(x=45, method="nearest").squeeze()
    assert line.sel(y=35, method="nearest") < 0.2 and line[0] > 0.99


def test_marmousis_misfit_falls(package, capsys, monkeypatch):
    """The whole inversion takes minutes, so this has two shots and two iterations."""
    model = public_file("velocity/marmousi_II_marine.vp")
    monkeypatch.setattr(sys, "argv", ["marmousi.py", model, "2", "2"])
    runpy.run_path(str(EXAMPLES / "marmousi.py"))
    assert float(capsys.readouterr().out.split()[3]) > 1.2
    assert len(Image.open("marmousi.png").getcolors(1 << 24)) > 200
