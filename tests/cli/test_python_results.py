"""Outputs as xarray: their values, coordinates and units, and how little of them is read."""

import pickle
import shutil

import h5py
import numpy as np
import pytest
import xarray as xr
from decks import GRID, cell_centres, heat_deck, ramp, varied
from harness import CHECKOUT, Output
from resumable_decks import CONDUCTION, DECKS, HEAT, MAXWELL, PDE, WAVE

pytestmark = pytest.mark.filterwarnings("ignore::spillway.SpillwayWarning")

SAMPLES = sorted({file.parent for file in CHECKOUT.glob("tests/checkpoints/**/[fprs][!u]*.h5")})


def assert_holds_its_files(result):
    output, seen = Output(result.folder), 0
    for file in result.folder.glob("*.h5"):
        kind, _, which = file.stem.partition("_")
        if kind in ("checkpoint", "source"):
            continue
        if kind == "fields":
            clock = "step" if "step" in result.snapshots.coords else "iteration"
            found = result.snapshots.isel(
                {result.snapshots[clock].dims[0]: list(result.snapshots[clock]).index(int(which))}
            )
        else:
            found = getattr(result, kind.replace("peak", "statistics"))
            found = found.sel(axis=which) if which else found
        for name, values in output.datasets(file.name).items():
            if name == "source_positions":
                assert np.array_equal([found[f"source_{axis}"] for axis in "xyz"], values.T)
            elif name not in ("positions", "names"):
                assert np.array_equal(found[name], values, equal_nan=True), (file, name)
                seen += 1
    assert seen > 0
    if "history.csv" in output.names():
        rows = output.history()
        for name in rows.dtype.names[2:]:
            assert np.array_equal(result.history[name], rows[name], equal_nan=True)


@pytest.mark.parametrize("name", DECKS)
def test_every_equations_output_opens_whole(spillway, package, name):
    assert_holds_its_files(package.open(spillway.run(DECKS[name]).path))


@pytest.mark.parametrize("folder", SAMPLES, ids=lambda f: "/".join(f.parts[-3:]))
def test_earlier_versions_outputs_open_whole(package, folder):
    assert_holds_its_files(package.open(folder))


@pytest.mark.parametrize("sample", ["wave", "maxwell", "parts", "sound", "tissue", "tensor"])
def test_earlier_outputs_get_the_units_that_new_ones_state(spillway, package, sample):
    folder = CHECKOUT / "tests/checkpoints/format_1" / sample
    old, new = package.open(folder / "results"), spillway.run(folder / "deck.toml")
    stated = {
        name: new.dataset_attributes(file.name, name).get("units")
        for file in (folder / "results").glob("[fps]*.h5")
        for name in new.datasets(file.name)
    }
    arrays = dict(old.final) | old.statistics
    assert {name: array.attrs.get("units") for name, array in arrays.items()} == stated


def test_coordinates_are_those_of_the_cells_that_are_written(package):
    output = {"crop": {"x": [2, 7]}, "stride": [2, 1, 3], "slice": {"y": 4}, "every": 1}
    statistic = [{"type": "maximum", "crop": {"z": [1, 3]}}]
    heat = {"temperature_unit": "Celsius", "conductivity": 1e-30}
    result = package.run(
        heat_deck(heat=heat, output=output, statistic=statistic, time={"steps": 2, "dt": 4})
    )
    for array in (result.final.temperature, result.statistics["temperature_maximum"]):
        assert array.dims == ("z", "y", "x") and array.units == "degC" and array.x.units == "m"
        assert float(abs(array - ramp(array.x, array.y, array.z)).max()) < 1e-10
    assert np.array_equal(result.final.x, cell_centres(GRID)[0][0, 0, 2::2])
    assert list(result.snapshots.time) == [0, 4, 8] and result.snapshots.time.units == "s"
    assert result.final.time == 8 and result.history["max"].units == "degC"


def test_waves_have_nodes_offsets_and_late_fields(package):
    x, y, z = WAVE["source"][0]["position"]
    result = package.run(
        varied(WAVE, receivers={"positions": [[x - 4, y + 3, z], [x + 20, y, z + 9]]})
    )
    assert [float(result.final[axis][0]) for axis in "xyz"] == WAVE["grid"]["origin"]
    assert result.receivers.offset.values == pytest.approx([-5, 20])
    assert result.receivers.traces.dims == ("receiver", "time")
    assert result.receivers.traces.units == "Pa" and result.receivers.z[1] == z + 9
    radar = package.run(MAXWELL, {"output.fields": ["ex", "hy"]})
    assert radar.final.hy.seconds_later == pytest.approx(radar.summary["dt"] / 2)


def test_a_scan_has_axes_and_iterations(package):
    result = package.run(CONDUCTION)
    assert list(result.final.axis) == ["x", "y", "z"] and not result.receivers
    assert result.history.flux_imbalance.dims == ("iteration",)
    assert result.snapshots.potential.dims[0] == "iteration"


def test_a_typed_field_may_have_a_coordinates_name(package):
    fields = {name: {"initial": 2, "rate": "0"} for name in ("step", "offset", "name")}
    deck = PDE | {
        "pde": {"fields": fields},
        "statistic": None,
        "boundary": None,
        "output": {"every": 50},
    }
    result = package.run(deck | {"receivers": PDE["receivers"] | {"fields": None}})
    for dataset in (result.final, result.snapshots, result.receivers):
        assert all(dataset[name].values == pytest.approx(2) for name in fields)


def test_random_selections(package):
    lazy = package.run(HEAT).snapshots.temperature
    whole = lazy.copy().load()
    dice = np.random.default_rng(3)
    for _ in range(60):
        picks = {}
        for name, size in lazy.sizes.items():
            ends = dice.integers(-size, size, 2).tolist()
            kinds = [ends[0], slice(*ends, 2), slice(ends[0], None, -1), dice.integers(0, size, 3)]
            picks[name] = [*kinds, slice(None)][dice.integers(5)]
        xr.testing.assert_identical(lazy.isel(picks), whole.isel(picks))


def bytes_read():
    with open("/proc/self/io") as counts:
        return int(counts.readline().split()[1])


def test_a_slice_of_a_huge_field_costs_a_slice(spillway, package):
    folder = spillway.run(HEAT).path
    with h5py.File(folder / "final.h5", "r+") as file:  # 96 GiB, which is nearly all a hole.
        del file["temperature"]
        file.create_dataset("temperature", (1536, 4096, 4096), "f4")[700, 5, :3] = [1, 2, 3]
        file["temperature"][-1, -1, -1] = 4
    before = bytes_read()
    field = package.open(folder).final.temperature
    assert list(field[700, 5, :4].values) == [1, 2, 3, 0] and field.isel(y=5).sum() == 6
    assert field[700:704, :64, 1].sum() == 2
    assert bytes_read() - before < 2 * 4 * 1536 * 4096


def test_a_later_run_in_the_folder_never_stands_in_for_an_earlier_one(package):
    def run(value):
        return package.run(
            heat_deck(heat={"initial": value}, time={"steps": 40}, output={"every": 1})
        )

    first, second = run(1), run(2)
    assert float(first.final.temperature.mean()) == first.history["mean"][-1] == 1
    assert float(pickle.loads(pickle.dumps(second)).snapshots.temperature.mean()) == 2
    with pytest.raises(package.InputError, match="replaced or removed.*output.directory"):
        first.snapshots.load()


def test_results_that_are_dropped_do_not_displace_one_that_is_kept(package):
    first = package.run(HEAT)
    for _ in range(40):
        package.open("out")
    package.run(HEAT, {"heat.initial": 0, "time.steps": 0})
    assert first.final.step == 100 and first.snapshots.temperature[0].min() > 0


def test_a_damaged_file_hides_no_other(package):
    folder = package.run(HEAT).folder
    for name in ("final.h5", "history.csv"):
        (folder / name).write_bytes((folder / name).read_bytes()[:190])
    result = package.open(folder)
    assert result.receivers.traces.shape == (2, 101) and result.snapshots.sizes["time"] == 7
    for name in ("final", "history"):
        with pytest.raises(package.InputError, match=f"out/{name}"):
            getattr(result, name)


def test_other_files_under_an_outputs_name_are_passed_over(package):
    folder = package.run(HEAT).folder
    shutil.copy(folder / "final.h5", folder / "fields_20240115.h5")
    h5py.File(folder / "statistics.h5", "w").close()
    result = package.open(folder)
    assert list(result.snapshots.step) == list(range(0, 100, 15)) and result.statistics == {}
    with pytest.raises(package.InputError, match="holds no output"):
        package.open(folder / "..")


def test_files_keep_their_datasets_and_gain_units_and_labels(spillway, package):
    output = spillway.run(WAVE)
    with h5py.File(output.path / "final.h5") as file:
        (dataset,) = file.values()
        assert [axis.label for axis in dataset.dims] == ["z", "y", "x"]
        assert dataset.attrs["units"] == "Pa"
    with xr.open_dataset(output.path / "receivers.h5", engine="h5netcdf", phony_dims="sort") as own:
        assert own.time.units == "s"
    result = package.open(output.path)
    result.snapshots.to_netcdf("all.nc", engine="h5netcdf")
    xr.testing.assert_equal(xr.load_dataset("all.nc", engine="h5netcdf"), result.snapshots)
