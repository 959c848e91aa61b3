"""A mistake in a deck is refused with its place and its cure, and earlier output is kept."""

import re
from pathlib import Path

import pytest
from harness import BAD_INPUT, assert_mentions

DECK = """\
[grid]
shape = [7, 9, 11]
spacing = [0.5, 0.25, 0.125]
precision = "float32"

[heat]
conductivity = 2
heat_capacity = 3
initial = "x + y"

[boundary]
x_min = { type = "fixed", value = 1 }

[receivers]
positions = [[1, 1, 1]]

[time]
steps = 10
dt = 0.001

[output]
every = 5

[run]
cpu_share = "auto"
"""


def line_starting(start):
    (number,) = [n for n, line in enumerate(DECK.splitlines(), 1) if line.startswith(start)]
    return number


def with_line(start, replacement):
    lines = DECK.splitlines()
    lines[line_starting(start) - 1] = replacement
    return "\n".join(lines)


def test_deck_without_mistakes_runs(spillway):
    assert spillway.run(DECK).summary()["steps"] == 10


@pytest.mark.parametrize(
    "start, line, fragments",
    [
        ("conductivity", "conductivty = 2", ["'heat.conductivty'", "mean 'heat.conductivity'"]),
        ("[boundary]", "[boundry]", ["'boundry'", "did you mean 'boundary'"]),
        ("[heat]", "[haet]", ["'haet'", "did you mean 'heat'"]),
        ("every", "banana = 5", ["'output.banana'", "directory, fields, every"]),
        ("x_min", 'xmin = { type = "insulated" }', ["did you mean 'boundary.x_min'"]),
        ("x_min", 'x_min = { type = "fixd" }', ["boundary.x_min.type", 'did you mean "fixed"']),
        ("x_min", 'x_min = { type = "flux", valu = 1 }', ["did you mean 'boundary.x_min.value'"]),
        ("x_min", 'x_min = { type = "fixed" }', ["boundary.x_min.value", "missing", "a number"]),
        ("x_min", 'x_min = { type = "periodic" }', ["boundary.x_min", "x_max", "both periodic"]),
        ("x_min", 'x_min = { type = "fixed", value = "1/t" }', ["x_min.value", "finite"]),
        ("dt", 'dt = "0.001"', ["time.dt", "without quotes"]),
        ("conductivity", "conductivity = -2", ["heat.conductivity", "0 or more"]),
        ("conductivity", "conductivity = nan", ["heat.conductivity", "finite"]),
        ("heat_capacity", "heat_capacity = 0", ["heat.heat_capacity", "above 0"]),
        ("heat_capacity", "heat_capacity = 3,5", ["TOML", "point in decimals"]),
        ("initial", "initial = “x”", ["TOML", "straight quotes"]),
        ("initial", 'initial = "sin(x"', ["heat.initial", "sin(x", "formula in x, y, z"]),
        ("initial", 'initial = "x * t"', ["heat.initial", '"t"', "formula in x, y, z"]),
        ("initial", 'initial = "scan.tif"', ["heat.initial", "{ file = "]),
        ("initial", 'initial = "sqrt(x - 1)"', ["heat.initial", "NaN", "finite"]),
        ("initial", "initial = 1e60", ["heat.initial", "float64"]),
        ("shape", "shape = [7, 9]", ["grid.shape", "a list of 3"]),
        ("shape", "shape = [7, 0, 11]", ["grid.shape[1]", "whole number from 1"]),
        ("spacing", "spacing = -1", ["grid.spacing", "above 0"]),
        ("precision", 'precision = "double"', ["grid.precision", '"float64"']),
        ("positions", "positions = [[1, 9, 1]]", ["receivers.positions[0]", "0 to 2.25"]),
        ("steps", "steps = 2.5", ["time.steps", "whole number"]),
        ("every", "every = 0", ["output.every", "whole number from 1"]),
        ("every", 'final = "no"', ["output.final", "true or false"]),
        ("every", "crop = { x = [2, 8] }", ["output.crop.x", "to 7"]),
        ("every", "slice = { z = 11 }", ["output.slice.z", "0 to 10"]),
        ("every", 'directory = "deck.toml/out"', ["output.directory", "not a folder"]),
        ("cpu_share", "cpu_share = 50", ["run.cpu_share", "0 to 1"]),
        ("cpu_share", "gpu_memory = 20", ["run.gpu_memory", "GiB"]),
        ("cpu_share", 'trace = "deck.toml"', ["run.trace", "name of its own"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistake_on_one_line(spillway, start, line, fragments):
    message = spillway.refusal(with_line(start, line))
    assert_mentions(message, f"deck.toml:{line_starting(start)}:", *fragments)


@pytest.mark.parametrize(
    "start, section, key",
    [
        ("spacing", "[grid]", "grid.spacing"),
        ("heat_capacity", "[heat]", "heat.heat_capacity"),
        ("steps", "[time]", "time.steps"),
    ],
)
def test_missing_key_is_placed_at_its_section(spillway, start, section, key):
    message = spillway.refusal(with_line(start, ""))
    assert_mentions(message, f"deck.toml:{line_starting(section)}:", key, "missing; give")


def test_unstable_step_is_refused_with_the_limit_which_is_accepted(spillway):
    message = spillway.refusal(with_line("dt", "dt = 0.009"))
    assert_mentions(message, f"deck.toml:{line_starting('dt')}:", "time.dt", "unstable")
    limit = re.search(r"limit is (\S+) s", message)[1]
    assert float(limit) == pytest.approx(3 / (2 * 2 * (0.5**-2 + 0.25**-2 + 0.125**-2)))
    spillway.run(DECK, f"time.dt={limit}")


@pytest.mark.parametrize(
    "override, fragments",
    [
        ("time.stpes=3", ["'time.stpes'", "did you mean 'time.steps'"]),
        ("time.steps=many", ["time.steps", "whole number"]),
        ("run.backend=cdua", ["run.backend", '"cuda"']),
        ("time.steps", ["key=value"]),
        ("--steps", ["--steps", "key=value"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_overrides_are_checked_like_keys(spillway, override, fragments):
    assert_mentions(spillway.refusal(DECK, override), "command line", *fragments)


@pytest.mark.parametrize(
    "deck, fragments",
    [
        pytest.param(Path("absent.toml"), ["absent.toml", "No such file"], id="absent"),
        pytest.param(Path("out"), ["out", "TOML file"], id="folder"),
        pytest.param("", ["deck.toml", "add [heat]"], id="empty"),
        pytest.param(DECK.encode("utf-16"), ["deck.toml:1:", "UTF-8"], id="UTF-16"),
        pytest.param(DECK + "#" * 5_000_000, ["deck.toml", "at most 4 MiB"], id="huge"),
        pytest.param("a = " + "[" * 100_000, ["deck.toml:1:", "depth"], id="deep lists"),
        pytest.param("a = " + "{ a = " * 100_000, ["deck.toml:1:", "depth"], id="deep tables"),
        pytest.param("a." * 100_000 + "a = 1", ["deck.toml:1:", "shorten"], id="deep key"),
        pytest.param(
            with_line("initial", f'initial = "{"(" * 100_000}x{")" * 100_000}"'),
            [f"deck.toml:{line_starting('initial')}:", "heat.initial"],
            id="deep formula",
        ),
    ],
)
def test_unusable_deck_gets_a_short_message(spillway, deck, fragments):
    message = spillway.refusal(deck)
    assert_mentions(message, *fragments)
    assert len(message) < 1000


def test_plan_refuses_what_run_does(spillway):
    deck = with_line("conductivity", "conductivty = 2")
    planned = spillway.call("plan", spillway.deck_file(deck), "--json", status=BAD_INPUT)
    assert (planned.stdout, planned.stderr) == ("", spillway.refusal(deck))
