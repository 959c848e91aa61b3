"""Which fields are written, and when."""

import numpy as np
import pytest
from decks import rising_deck, varied
from harness import assert_mentions, assert_same_results
from numpy.testing import assert_allclose, assert_array_equal
from resumable_decks import CAHN_HILLIARD, CONDUCTION, DECKS, HEAT


@pytest.mark.parametrize(
    "keys, steps",
    [
        ({"interval": 1.5}, [0, 3, 6, 9]),
        ({"interval": 0.7}, [0, 1, 3, 4, 6, 7, 8, 10]),
        ({"interval": 1.2, "start": 2.1}, [4, 7, 9]),
        ({"every": 3, "start": 1}, [2, 5, 8]),
        ({"start": 3.4}, [7]),
        ({"interval": 0.1}, list(range(11))),
        ({"interval": 100}, [0]),
    ],
    ids=str,
)
def test_snapshots_are_at_the_nearest_steps(spillway, keys, steps):
    output = spillway.run(rising_deck(output=keys))
    assert output.snapshot_steps() == steps
    for step, file in zip(steps, output.snapshots(), strict=True):
        assert_array_equal(output.field(file.name), output.field() - (10 - step) / 2)


def test_interval_does_not_drift(spillway):
    deck = rising_deck(time={"steps": 30_000, "dt": 0.01}, output={"interval": np.pi})
    expected = np.round(np.arange(0, 300, np.pi) / 0.01)
    assert_array_equal(spillway.run(deck).snapshot_steps(), expected)


def test_resumed_run_keeps_the_times(spillway):
    deck = varied(HEAT, output={"every": None, "interval": 0.0713, "start": 0.02})
    spillway.run(deck, "time.steps=37", "checkpoint.final=true")
    output = spillway.run(deck, "--resume")
    assert len(output.snapshots()) > 5
    assert_same_results(output, spillway.run(deck, into="whole"))


def test_times_that_the_run_cannot_give_are_named(spillway):
    assert_mentions(spillway.warnings(rising_deck(output={"start": 6})), "output.start", "ends")
    assert_mentions(spillway.warnings(rising_deck(output={"interval": 0.1})), "output.interval")


@pytest.mark.parametrize("deck", [HEAT, CAHN_HILLIARD], ids=["heat", "cahn_hilliard"])
def test_receivers_interval_thins_the_samples(spillway, deck):
    deck = varied(deck, time={"dt": 0.002})
    every = spillway.run(deck, into="all").receivers()
    thinned = spillway.run(deck, "receivers.interval=0.014").receivers()
    assert_array_equal(thinned["traces"], every["traces"][:, ::7])
    assert_array_equal(thinned["time"], every["time"][::7])


@pytest.mark.parametrize("dt", [0.1, 1])
@pytest.mark.parametrize("end, last", [(4.95, 4), (5.03, 5), (5, 5)])
def test_samples_stay_evenly_spaced_where_the_last_step_is_short(spillway, end, last, dt):
    receivers = {"position": [2, -1, 4], "interval": 1}
    deck = rising_deck(time={"steps": None, "dt": dt, "end": end}, receivers=receivers)
    recorded = spillway.run(deck).receivers()
    assert_allclose(recorded["time"], np.arange(last + 1))
    assert_allclose(recorded["traces"][0], 392 + np.arange(last + 1))


def test_automatic_step_divides_the_interval(spillway):
    deck = varied(HEAT, time={"steps": None, "end": 0.5}, receivers={"interval": 0.05})
    assert_allclose(spillway.run(deck).receivers()["time"], np.linspace(0, 0.5, 11), atol=1e-12)


@pytest.mark.parametrize(
    "name, field",
    [("heat", "temperature"), ("wave", "pressure"), ("cahn_hilliard", "concentration")],
)
def test_naming_the_only_field_changes_nothing(spillway, name, field):
    named = varied(DECKS[name], output={"fields": [field]}, receivers={"fields": [field]})
    assert_same_results(spillway.run(named), spillway.run(DECKS[name], into="plain"))


def test_conduction_writes_the_fields_that_are_named(spillway):
    deck = varied(CONDUCTION, conduction={"axis": "x"}, output={"every": None})
    usual = spillway.run(deck, into="usual").datasets("final.h5")
    chosen = spillway.run(deck, 'output.fields=["flux_y"]').datasets("final.h5")
    assert list(chosen) == ["flux_y"]
    assert_array_equal(chosen["flux_y"], usual["flux_y"])


@pytest.mark.parametrize(
    "deck, override, fragments",
    [
        (HEAT, 'output.fields=["temprature"]', ["output.fields[0]", "temperature"]),
        (HEAT, "output.fields=[]", ["output.fields", "temperature"]),
        (HEAT, 'receivers.fields=["pressure"]', ["receivers.fields[0]", "temperature"]),
        (HEAT, "output.start=-1", ["output.start"]),
        (rising_deck(output={"every": 2, "interval": 1}), "time.steps=5", ["every", "interval"]),
        (varied(HEAT, time={"dt": 0.002}), "receivers.interval=0.005", ["whole number of steps"]),
        (varied(CONDUCTION, output={"every": None}), "output.interval=1", ["output.every"]),
    ],
)
def test_bad_choice(spillway, deck, override, fragments):
    assert_mentions(spillway.refusal(deck, override), *fragments)
