"""Arrays as fields: each kind gives what a file of the same values does."""

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from decks import GRID, cell_centres, heat_deck, ramp, varied
from harness import Output, assert_mentions, assert_same_results
from resumable_decks import CONDUCTION, WAVE

pytestmark = pytest.mark.filterwarnings("ignore::spillway.SpillwayWarning")

SHAPE = GRID["shape"][::-1]
TYPES = ["?", "u1", "i2", ">u2", "i4", ">i8", "u8", "f2", "f4", ">f4", "f8"]


def start_of(package, initial, **grid):
    deck = heat_deck(heat={"initial": initial}, grid=grid, time={"steps": 0})
    return package.run(deck).final.temperature


def scrambled(dice, folder, number):
    """A view with random strides, signs and order of axes, of memory or of a file."""
    order = dice.permutation(3)
    steps = dice.choice([1, 1, 2, 3, -1, -2], 3)
    whole = dice.integers(0, 100, (np.abs(steps) * SHAPE + 2)[order]).astype(TYPES[number])
    if number % 2:
        np.save(folder / "whole.npy", whole)
        whole = np.load(folder / "whole.npy", mmap_mode="c")
        whole[3] = 1  # The file does not have this.
    inner = whole.transpose(np.argsort(order))[1:-1, 1:-1, 1:-1]
    return inner[tuple(slice(None, None, step) for step in steps)]


@pytest.mark.parametrize("number", range(len(TYPES)))
def test_any_type_order_and_stride(spillway, package, number):
    array = scrambled(np.random.default_rng(number), spillway.folder, number)
    assert start_of(package, array).values == pytest.approx(array.astype(float), abs=1e-12)


def test_a_broadcast_array_and_an_hdf5_dataset(package):
    array = np.broadcast_to(np.arange(9.0)[:, None], SHAPE)
    assert np.array_equal(start_of(package, array), array)
    with h5py.File("packed.h5", "w") as file:
        file["a"] = array.astype("i2")
        file["a"].attrs["scale_factor"] = 0.5
        assert np.array_equal(start_of(package, file["a"]), array / 2)


class Watched:
    """An array of 2^26 cells that notes the largest part which is asked for."""

    shape, dtype, largest = (256, 512, 512), np.dtype("u1"), 0

    def __getitem__(self, key):
        part = np.broadcast_to(np.arange(256, dtype="u1")[:, None, None], self.shape)[key]
        self.largest = max(self.largest, part.size)
        return part


def test_a_large_array_is_read_in_parts(package):
    array = Watched()
    deck = heat_deck(
        grid={"shape": None, "precision": "float32"},
        heat={"initial": array},
        time={"steps": 0},
        output={"slice": {"x": 500, "y": 3}},
    )
    assert np.array_equal(package.run(deck).final.temperature.values.ravel(), np.arange(256))
    assert array.largest <= np.prod(array.shape) / 4


def test_xarrays_are_placed_by_their_coordinates(package):
    x, y, z = (np.arange(n) * h + low for n, h, low in [(13, 0.5, 0), (9, 0.5, -3), (9, 0.25, 2.5)])
    values = ramp(x[:, None, None], y[:, None], z)
    coordinates = {"easting": ("easting", x * 1e3, {"units": "mm"}), "z": ("z", z, {"units": "m"})}
    array = xr.DataArray(values, coordinates, ("easting", "y", "z"))
    array = array.assign_coords(y=("y", y, {"units": "m"})).isel(y=slice(None, None, -1))
    found = start_of(package, array.expand_dims("time"))
    assert found.values == pytest.approx(ramp(*cell_centres(GRID)))
    with pytest.raises(package.InputError, match="coordinate z is uneven"):
        start_of(package, array.isel(z=[0, 1, 2, 4, 8]))


def test_a_result_feeds_another_deck_as_its_file_does(package):
    first = package.run(heat_deck(output={"directory": "first", "stride": [1, 2, 1]}))
    for grid in ({}, {"shape": None, "spacing": None, "origin": None}):
        from_file = start_of(package, {"file": "first/final.h5"}, **grid)
        xr.testing.assert_allclose(
            start_of(package, first.final.temperature, **grid), from_file, 1e-13
        )


def test_a_sounds_heating_lies_in_its_scan(package):
    scan = np.zeros((12, 10, 14), "u1")
    scan[5:] = 1
    image = {"grid": {"spacing": 3e-4}, "image": scan}
    lossy = {"velocity": 1500, "density": 1000, "absorption_db_per_cm": 2}
    sound = image | {
        "grid": {"spacing": 3e-4, "origin": [0, 0, -9e-4]},
        "wave": {"reference_frequency": 5e5},
        "material": [lossy | {"value": 0}, lossy | {"value": 1}],
        "source": [{"position": [2e-3, 1e-3, 1e-3], "wavelet": {"type": "sine", "frequency": 5e5}}],
        "statistic": [{"type": "heating", "crop": {"z": [3, 9]}}],
        "time": {"end": 4e-6},
        "output": {"directory": "sound"},
    }
    heating = package.run(sound).statistics["pressure_heating"]

    def warmed(source):
        tissue = {"conductivity": 1e-9, "heat_capacity": 1}
        heat = {"material": [tissue | {"values": [0, 1]}], "time": {"end": 1}}
        return package.run(image | heat | {"heat": {"source": source}}).final.temperature.values

    from_file = warmed({"file": "sound/statistics.h5"})
    assert from_file.max() > 0
    assert warmed(heating * 2) == pytest.approx(2 * from_file, abs=1e-5 * float(from_file.max()))


def test_a_velocity_in_kilometres_is_converted(package):
    speeds = xr.DataArray([[1.5] * 9, [2.5] * 9], dims=("z", "x"), attrs={"units": "km/s"})
    deck = varied(WAVE, wave={"velocity": speeds}, grid={"shape": None}, statistic=None)
    deck["source"] = [deck["source"][0] | {"position": deck["grid"]["origin"]}]
    plan = package.plan(deck | {"receivers": None, "boundary": None})
    assert plan["shape"] == [9, 1, 2]
    assert [plan["fields"]["velocity"][end] for end in ("min", "max")] == [1500, 2500]


def test_images_wavelets_and_lists_as_arrays(spillway, package):
    dice = np.random.default_rng(1)
    arrays = {
        "scan": dice.integers(0, 255, (12, 9, 8), "u1"),
        "speed": dice.uniform(1500, 1600, WAVE["grid"]["shape"][::-1]),
        "pulse": np.sin(np.linspace(0, np.pi, 60)) ** 4 * np.cos(np.linspace(0, 3 * np.pi, 60)),
    }

    def decks(given, listed):
        image = {"formula": None, "file": given("scan"), "crop": {"z": listed([1, 9])}}
        yield varied(CONDUCTION, grid={"shape": None}, image=image | {"threshold": 200})
        wavelet = {"type": "file", "file": given("pulse"), "interval": 0.001}
        yield varied(
            WAVE,
            wave={"velocity": {"file": given("speed"), "scale": 1.1}},
            source=[WAVE["source"][0] | {"wavelet": wavelet}],
            receivers={"positions": listed(WAVE["receivers"]["positions"])},
        )

    for name, array in arrays.items():
        np.save(f"{name}.npy", array)
    for deck, typed in zip(decks(arrays.get, np.array), decks("{}.npy".format, list), strict=True):
        assert_same_results(Output(package.run(deck).folder), spillway.run(typed, into="typed"))


def test_a_constant_may_have_a_lists_name(package):
    values = np.arange(4.0)
    pde = {"constants": {"origin": values}, "fields": {"u": {"rate": "origin"}}}
    result = package.run({"grid": {"spacing": 1}, "pde": pde, "time": {"dt": 1, "steps": 1}})
    assert np.array_equal(result.final.u.squeeze(), values)


def test_an_earlier_decks_array_must_be_given_again(package):
    deck = package.run(heat_deck(heat={"initial": np.ones(SHAPE)})).deck
    with pytest.raises(package.InputError, match=r"heat\.initial.*give that again"):
        package.run(deck, {"heat.source": np.zeros(SHAPE)})


def test_a_table_of_points_is_read_by_its_headings(package):
    points = pd.DataFrame({"Y": [-1.0], "x": [2.0], "z": [4.0]})
    found = package.run(heat_deck(receivers={"positions": points})).receivers
    assert [found[axis].item() for axis in "xyz"] == [2, -1, 4]
    with pytest.raises(package.InputError, match="just the columns x, y and z"):
        package.plan(heat_deck(receivers={"positions": points.assign(delay=1)}))


def test_a_wavelets_coordinate_gives_its_times(package):
    def traces(**wavelet):
        source = WAVE["source"][0] | {"wavelet": wavelet}
        return package.run(varied(WAVE, source=[source])).receivers.traces.values

    times = np.arange(30) * 0.002
    pulse = xr.DataArray(np.sin(times / 0.058 * np.pi) ** 4, {"t": ("t", times, {"units": "s"})})
    assert traces(file=pulse) == pytest.approx(traces(file=pulse.values, interval=0.002))
    with pytest.raises(package.InputError, match="0.002 s apart"):
        traces(file=pulse, interval=0.001)


@pytest.mark.parametrize("axes", ["yx", "zx", "z", "xy"])
def test_named_axes_give_the_grid(package, axes):
    sizes = {"x": 12, "y": 9, "z": 7}
    dims = ["i", "j"][: len(axes)]
    places = {
        a: (d, 5.0 * np.arange(sizes[a]), {"units": "m"}) for a, d in zip(axes, dims, strict=True)
    }
    velocity = xr.DataArray(np.full([sizes[a] for a in axes], 1500), places, dims)
    plan = package.plan({"wave": {"velocity": velocity, "initial": 1}, "time": {"steps": 1}})
    assert plan["shape"] == [sizes[a] if a in axes else 1 for a in "xyz"]
    assert plan["spacing"] == [5, 5, 5]


def test_a_slice_of_a_result_heats_its_own_sheet(package):
    sheet = package.run(heat_deck(output={"directory": "first", "slice": {"z": 4}})).final
    ends = [
        package.run(heat_deck(heat={"source": source, "initial": 0})).final.temperature.values
        for source in (sheet.temperature, {"file": "first/final.h5"})
    ]
    assert ends[0] == pytest.approx(ends[1]) and ends[0].sum(axis=(1, 2)).argmax() == 4


def test_a_temperature_on_the_other_scale_is_doubted(package):
    first = package.run(heat_deck(heat={"temperature_unit": "celsius"})).final.temperature
    with pytest.warns(package.SpillwayWarning, match=r"is in degC.*value \+ 273.15"):
        package.plan(heat_deck(heat={"temperature_unit": "kelvin", "initial": first}))


def with_value(value):
    array = np.ones(SHAPE)
    array[5, 2, 1] = value
    return array


@pytest.mark.parametrize(
    "heat, words",
    [
        ({"initial": with_value(np.nan)}, ["heat.initial", "NaN"]),
        ({"initial": np.ma.masked_equal(with_value(7).astype(int), 7)}, ["NaN"]),
        ({"initial": np.ones(SHAPE[::-1])}, ["11 x 9 x 7", "7 x 9 x 11"]),
        ({"initial": np.ones((2, *SHAPE))}, ["4 axes"]),
        ({"initial": np.ones((0, 3))}, ["no cells"]),
        ({"initial": np.ones(SHAPE, complex)}, ["<c16", "integers or floats"]),
        ({"initial": np.full(SHAPE, None)}, ["integers or floats"]),
        ({"initial": xr.Dataset({"a": 1})}, ["one of its variables"]),
        ({"initial": {"file": np.ones(SHAPE), "order": "xyz"}}, ["does not apply to an array"]),
        ({"source_history": np.ones((5, 2))}, ["save it"]),
        ({"conductivity": np.ones(SHAPE)}, ["heat.conductivity", "[image] of labels"]),
        ({"conductivity": np.ones((5, 5))}, ["found an array"]),
    ],
)
def test_bad_arrays_are_named(package, heat, words):
    with pytest.raises(package.InputError) as raised:
        package.run(heat_deck(heat=heat))
    assert_mentions(str(raised.value), *words)


def test_an_array_that_cannot_be_read_is_the_cause(package):
    class Failing(Watched):
        shape = SHAPE

        def __getitem__(self, key):
            if key[0].stop > 1:
                raise OSError("the disk has gone")
            return np.ones((1, 1, 1))

    with pytest.raises(package.InputError, match="heat.initial") as raised:
        start_of(package, Failing())
    assert "the disk has gone" in str(raised.value.__cause__)


def test_resuming_takes_the_same_values_in_any_form_and_no_others(package):
    array = np.random.default_rng(2).integers(0, 9, SHAPE)

    def run(source, steps, **options):
        deck = heat_deck(heat={"source": source}, time={"steps": steps}, checkpoint={})
        return package.run(deck, **options)

    whole = run(array, 20).final.temperature.values
    run(array, 8)
    with pytest.raises(package.InputError, match="heat.source.file was an array of 7 x 9 x 11"):
        run(array + (with_value(2) - 1), 20, resume=True)
    resumed = run(xr.DataArray(array.T.astype("f4"), dims=("x", "y", "z")), 20, resume=True)
    assert resumed.summary["resumed_from_step"] == 8
    assert np.array_equal(resumed.final.temperature, whole)
