"""spillway bench: what it reports, not how fast."""

import json
import math
import time

import pytest
from harness import BAD_INPUT, assert_mentions

# What a step must read and write of each cell, counted from the manual's equations.
STEP_BYTES = {
    "heat": 4 + 4,
    "heat_materials": 4 + 1 + 4,
    "wave": 4 + 4 + 4 + 4,
    "wave_density": 16 + 4,
    "wave_loss": 20 + (4 + 4) + 3 * (4 + 4),
    "maxwell": 2 * (24 + 1 + 12),
    "elastic": (40 + 12) + (44 + 24),
    "conduction": 8 + 1 + 8,
    "flow": (7 * 8 + 8) + (7 * 8 + 2 + 3 * 8),
    "cahn_hilliard": (4 + 4) + (4 + 4 + 4),
    "pde": 2 * (4 + 4),
    "general_kernel": 4 + 4,
}


def test_json_accounts_for_its_work_and_its_time(spillway):
    begin = time.monotonic()
    report = json.loads(spillway.call("bench", "--cpu", "--size=4MiB", "--json").stdout)
    elapsed = time.monotonic() - begin
    cases = report["equations"] | {"general_kernel": report["general_kernel"]}
    runs = {name: case["resident"] for name, case in cases.items()}
    assert {name: run["step_bytes"] for name, run in runs.items()} == STEP_BYTES
    assert math.prod(runs["heat"]["shape"]) == runs["heat"]["stored_cells"] == 2**20

    # Each figure implies a time, which this test's own clock must have seen pass.
    copy_rate = report["ceilings"]["host_bytes_per_second"]
    by_rate = by_roofline = 0
    for name, run in runs.items():
        updates = run["steps"] * run["stored_cells"]
        by_rate += updates / (1e9 * run["gcells_per_second"])
        by_roofline += updates * STEP_BYTES[name] / (run["of_roofline"] * copy_rate)
    assert 0 < by_rate < elapsed
    assert by_roofline == pytest.approx(by_rate)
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
