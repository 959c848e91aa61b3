"""VTK's XDMF reader, which is ParaView's, puts each value at its place and time."""

from xml.etree import ElementTree

import numpy as np
import pytest
from decks import GRID, cell_centres, ramp, rising_deck
from numpy.testing import assert_allclose
from selections import SELECTIONS

xdmf = pytest.importorskip("vtkmodules.vtkIOXdmf2", reason="VTK is not installed")
pipeline = pytest.importorskip("vtkmodules.vtkCommonExecutionModel")


def read_series(output):
    """Maps each time to its cells, as rows of x, y, z and value."""
    reader = xdmf.vtkXdmfReader()
    reader.SetFileName(str(output.path / "fields.xdmf"))
    reader.UpdateInformation()
    key = pipeline.vtkStreamingDemandDrivenPipeline.TIME_STEPS()
    series = {}
    for time in reader.GetOutputInformation(0).Get(key):
        reader.UpdateTimeStep(time)
        grid = reader.GetOutputDataObject(0)
        values = grid.GetCellData().GetArray("temperature")
        series[time] = np.array(
            [
                [*np.reshape(grid.GetCell(cell).GetBounds(), (3, 2)).mean(1), values.GetValue(cell)]
                for cell in range(grid.GetNumberOfCells())
            ]
        )
    return series


def check_series(series, times, centres):
    assert list(series) == times
    for time, cells in series.items():
        expected = np.reshape([*centres, ramp(*centres) + time], (4, -1)).T
        assert_allclose(cells, expected, atol=1e-12)


@pytest.mark.parametrize("shape, keys, index", SELECTIONS)
def test_chosen_cells_lie_where_they_did_in_the_grid(spillway, shape, keys, index):
    output = spillway.run(rising_deck(grid={"shape": shape}, output=keys | {"every": 4}))
    centres = [along[index[::-1]] for along in cell_centres(GRID | {"shape": shape})]
    check_series(read_series(output), [0, 2, 4, 5], centres)


def test_long_mesh_is_written_once(spillway):
    shape = [3000, 2, 1]
    output = spillway.run(rising_deck(grid={"shape": shape}, output={"every": 5}))
    assert (output.path / "fields.xdmf").read_text().count("<Geometry") == 1
    check_series(read_series(output), [0, 2.5, 5], cell_centres(GRID | {"shape": shape}))


def test_mesh_leaves_no_order_of_axes_to_the_reader(spillway):
    """VisIt takes an origin and spacing as x, y, z, and ParaView as z, y, x."""
    series = ElementTree.parse(spillway.run(rising_deck()).path / "fields.xdmf")
    (geometry,) = series.iter("Geometry")
    assert geometry.get("GeometryType") == "VXVYVZ"
    for item, cells, step, start in zip(
        geometry, *(GRID[key] for key in ("shape", "spacing", "origin")), strict=True
    ):
        assert_allclose(np.array(item.text.split(), float), start + step * np.arange(cells + 1))


def test_float32_series_opens_after_its_folder_is_moved(spillway):
    output = spillway.run(rising_deck(grid={"precision": "float32"}, output={"every": 5}))
    output.path = output.path.rename(spillway.folder / "R&D <new> résumé")
    check_series(read_series(output), [0, 2.5, 5], cell_centres(GRID))
