"""spillway bench: what it reports, not how fast."""

import json

import pytest
from harness import BAD_INPUT, assert_mentions

EQUATIONS = {"heat": 8, "heat_materials": 9, "wave": 16, "conduction": 25, "cahn_hilliard": 20}


def test_json_has_every_equation_against_its_roofline(spillway):
    report = json.loads(spillway.call("bench", "--cpu", "--size=4MiB", "--json").stdout)
    assert list(report["equations"]) == list(EQUATIONS)
    for name, step_bytes in EQUATIONS.items():
        (resident,) = report["equations"][name].values()
        roofline = report["ceilings"]["host_bytes_per_second"] / step_bytes / 1e9
        assert resident["of_roofline"] == pytest.approx(resident["gcells_per_second"] / roofline)
        assert resident["steps"] > 0
    assert not list(spillway.folder.iterdir())


def test_table_and_choice_of_equation(spillway):
    table = spillway.call("bench", "--size=8MiB", "--only", "heat").stdout
    assert_mentions(table, "host     copies", "heat ", "Gcell/s", "of the roofline")
    assert "wave" not in table and "managed" not in table


@pytest.mark.parametrize(
    "options", [["--size=big"], ["--size=900TiB"], ["--only=plasma"], ["--managed", "--cpu"]]
)
def test_bad_options(spillway, options):
    message = spillway.call("bench", *options, status=BAD_INPUT).stderr
    assert_mentions(message, options[0].partition("=")[0])
