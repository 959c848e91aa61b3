"""Decks as dicts: they give the command line's bits, and its errors as exceptions and warnings."""

import json
import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from decks import heat_deck, varied
from harness import Output, assert_mentions, assert_same_results
from resumable_decks import DECKS, HEAT

pytestmark = pytest.mark.filterwarnings("ignore::spillway.SpillwayWarning")


@pytest.mark.parametrize("name", DECKS)
def test_a_dict_gives_the_command_lines_bits(spillway, package, name):
    result = package.run(DECKS[name], {"run.backend": "cpu"})
    assert result.summary == Output(result.folder).summary() and "done " in result.log
    assert_same_results(Output(result.folder), spillway.run(DECKS[name], into="typed"))


def test_a_path_with_overrides_plans_as_on_the_command_line(spillway, package):
    folder = spillway.folder / "-my decks"
    folder.mkdir()
    np.save(folder / "start.npy", np.arange(693.0).reshape(11, 9, 7))
    deck = spillway.deck_file(heat_deck(heat={"initial": {"file": "start.npy"}}))
    deck = deck.rename(Path(folder.name, "a.toml"))
    typed = spillway.plan(deck.absolute(), "time.end=0.02", "output.stride=[1,2,3]")
    plan = package.plan(str(deck), {"time.end": np.float64(0.02), "output.stride": np.r_[1, 2, 3]})
    assert plan["time"] == 0.02 and plan["fields"]["initial"]["max"] == 692
    for same in ("steps", "dt", "fields", "shape", "host_bytes"):
        assert plan[same] == typed[same]


TEXTS = ["2024", "true", "[1]", 'a"b', "a'b\\", "x\n[run]\nslab = 0", "$(id) ; é€😀", "-h", " a "]


@pytest.mark.parametrize("text", TEXTS)
def test_strings_stay_text(package, text):
    deck = varied(HEAT, receivers={"names": [text, "other"]}, time={"steps": 1})
    result = package.run(deck, {"output.directory": text, "receivers.names[1]": text + "!"})
    assert result.folder.name == text
    assert list(result.receivers["name"].values) == [text, text + "!"]


@pytest.mark.parametrize("key", ["time.end", "a = 1\nb", 'a"', "", "[run]", "é"])
def test_keys_stay_text(package, key):
    with pytest.raises(package.InputError, match=re.escape(f"unknown key 'heat.{key}'")):
        package.plan(heat_deck(heat={key: 1}))


@pytest.mark.parametrize("key", ["time.steps=1", "--overwrite=true", "a b", ""])
def test_an_overrides_key_cannot_say_more(package, key):
    with pytest.raises(package.InputError, match="is not a key"):
        package.plan(HEAT, {key: 1})


def test_the_callers_memory_is_not_counted_as_the_runs(package):
    held = np.ones(1 << 26)
    summary = package.run(HEAT, {"run.backend": "cpu"}).summary
    assert 0 < summary["performance"]["peak_host_bytes"] < held.nbytes


def test_none_removes_a_key(package):
    assert not package.run(
        HEAT, {"output.every": None, "receivers": None, "run.slab": None}
    ).snapshots


def holding_itself():
    table = {}
    table["again"] = table
    return table


@pytest.mark.parametrize(
    "sections, words",
    [
        ({"heat": {"conductivty": 1}}, "deck: unknown key 'heat.conductivty'; did you mean"),
        ({"time": {"steps": 1, "dt": float("nan")}}, "deck: time.dt: expected a finite number"),
        ({"time": {"steps": 10**400}}, "time.steps: expected a finite number"),
        ({"time": {"steps": "10"}}, "time.steps: expected a whole number"),
        (
            {"heat": {"initial": print}},
            "heat.initial: expected a number, text, list, dict or array",
        ),
        ({"heat": {"initial": 1j}}, "found complex"),
        ({"heat": {3: 1}}, "the key 3 is not text"),
        ({"heat": {"initial": "\udc80"}}, "UTF-8"),
        ({"heat": holding_itself()}, "hold itself"),
        ({"heat": {"initial": "1+" * (3 << 20)}}, "at most 4 MiB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_raises_and_writes_nothing(spillway, package, sections, words):
    with pytest.raises(package.InputError) as raised:
        package.run(heat_deck(**sections))
    assert_mentions(str(raised.value), words)
    assert list(spillway.folder.iterdir()) == []


def test_an_exception_has_the_programs_own_words(spillway, package):
    deck = heat_deck(heat={"initial": "1 +* x"})
    printed = spillway.refusal(deck)
    with pytest.raises(ValueError) as raised:
        package.run("deck.toml")
    assert f"error: {raised.value}\n" == printed
    with pytest.raises(package.InputError, match=r"none\.toml: cannot read the deck"):
        package.plan("none.toml")


def test_a_failed_run_raises_and_its_folder_says_so(package):
    blowing_up = {"fields": {"u": {"initial": 1, "rate": "u^2"}}}
    deck = {"grid": {"shape": [4, 1, 1], "spacing": 1}, "pde": blowing_up}
    with pytest.raises(package.RunError, match="u has blown up"):
        package.run(deck | {"time": {"dt": 0.1, "end": 9}})
    with pytest.warns(package.SpillwayWarning, match="has failed .u has blown up"):
        assert package.open("out").history.u_max[0] == 1


@pytest.mark.parametrize("command", ["run", "plan"])
def test_warnings_are_pythons_and_point_at_the_call(spillway, package, command):
    deck = heat_deck(grid={"shape": [7, 1, 11]}, boundary={"y_min": {"type": "flux", "value": 1}})
    with pytest.warns(package.SpillwayWarning) as heard:
        getattr(package, command)(spillway.deck_file(deck))
    assert [str(one.message) for one in heard] == spillway.plan(deck)["warnings"] != []
    assert heard[0].filename == __file__


def test_a_warning_that_is_made_an_error_ends_the_run(spillway, package):
    deck = heat_deck(
        grid={"shape": [7, 1, 11]},
        boundary={"y_min": {"type": "flux", "value": 1}},
        time={"steps": 10**11},
    )
    with warnings.catch_warnings(), pytest.raises(package.SpillwayWarning):
        warnings.simplefilter("error")
        package.run(deck)
    summary = spillway.folder / "out/summary.json"
    assert not summary.exists() or json.loads(summary.read_text())["status"] == "stopped"
    assert package.run(HEAT, overwrite=True).summary["status"] == "done"
