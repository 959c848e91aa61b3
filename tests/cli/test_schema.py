"""The deck's JSON Schema agrees with the program and the manual, and the examples are whole."""

import copy
import json
import re
import sys
import tomllib

import pytest
from harness import BAD_INPUT, CHECKOUT, SHIPPED_DECKS, assert_mentions, toml_text
from installation import shell
from jsonschema import Draft7Validator
from resumable_decks import DECKS


@pytest.fixture
def validator(spillway):
    schema = json.loads(spillway.call("schema").stdout)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def tables_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from tables_in(item)


def test_every_deck_that_is_kept_is_valid(validator):
    files = [*SHIPPED_DECKS.glob("*.toml"), *CHECKOUT.glob("tests/checkpoints/*/*/deck.toml")]
    assert len(files) > 50
    assert [f for f in files if not validator.is_valid(tomllib.loads(f.read_text()))] == []


@pytest.mark.parametrize("name", DECKS)
def test_schema_and_program_refuse_a_stray_key_in_the_same_tables(
    spillway, package, validator, name
):
    deck = tomllib.loads(toml_text(DECKS[name]))
    validator.validate(deck)
    for number in range(len(list(tables_in(deck)))):
        spoilt = copy.deepcopy(deck)
        list(tables_in(spoilt))[number]["qqqqqq"] = 1
        try:
            package.plan(spoilt)
        except package.InputError as error:
            assert "qqqqqq" in str(error) and not validator.is_valid(spoilt)
        else:
            assert validator.is_valid(spoilt)


@pytest.mark.parametrize(
    "slip",
    [
        {"source": []},
        {"wave": {}},
        {"time": {"method": "rk4"}},
        {"grid": {"shape": [4, 4]}},
        {"boundary": {"all": "absorbing"}},
        {"boundary": {"all": {"type": "fixed", "ambient": 1}}},
    ],
)
def test_schema_knows_what_belongs_to_an_equation(validator, slip):
    assert validator.is_valid({"heat": {}}) and not validator.is_valid({"heat": {}} | slip)


def test_manual_has_the_present_keys(spillway):
    page = spillway.folder / "keys.md"
    script = CHECKOUT / "scripts/key-reference"
    shell(sys.executable, script, "--program", spillway.program, "--page", page)
    assert page.read_bytes() == (CHECKOUT / "docs/keys.md").read_bytes(), (
        "run scripts/key-reference"
    )


def test_every_shipped_deck_is_an_example(spillway):
    names = re.findall(r"^(\S+) +\w.*\.$", spillway.call("example").stdout, re.MULTILINE)
    assert names == sorted(file.stem for file in SHIPPED_DECKS.glob("*.toml"))
    for name in names:
        spillway.call("example", name)
        written, shipped = (folder / f"{name}.toml" for folder in (spillway.folder, SHIPPED_DECKS))
        assert written.read_text() == shipped.read_text().replace("../out/", "out/")


def test_an_example_replaces_nothing(spillway):
    own = spillway.folder / "heat_rod.toml"
    own.write_text("mine")
    assert_mentions(spillway.call("example", "heat_rod", status=BAD_INPUT).stderr, "there already")
    spillway.call("example", "heat_rod.toml", "other.toml")
    assert own.read_text() == "mine" and "copper" in (spillway.folder / "other.toml").read_text()
    assert_mentions(spillway.call("example", "heat_rd", status=BAD_INPUT).stderr, "'heat_rod'?")
