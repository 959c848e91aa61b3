"""The manual's examples are the ones that are built and run, and its links lead somewhere."""

import re

import numpy as np
import pytest
import tifffile
from decks import heat_deck
from harness import CHECKOUT, SHIPPED_DECKS, toml_text

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def listings(page, language):
    text = (CHECKOUT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_first_deck_carries_heat_along_its_rod(spillway):
    (deck,) = listings("README.md", "toml")
    assert deck == (SHIPPED_DECKS / "heat_rod.toml").read_text()
    (plate,) = spillway.run(deck).field()
    assert plate.min() >= 300 and plate.max() <= 400
    assert plate[40, 80] - 300 > 3 * (plate[5, 80] - 300) > 0


def test_new_equation_is_listed_as_it_is_built():
    files = [file.read_text() for file in (CHECKOUT / "docs/examples/gray_scott").iterdir()]
    shown = listings("docs/adding-an-equation.md", "(?:cpp|toml)")
    assert len(shown) == 4
    assert [listing for listing in shown if not any(listing in file for file in files)] == []


def test_example_of_materials_plans(spillway):
    greys = np.random.default_rng(0).choice(np.uint8([40, 200]), (130, 100, 100))
    tifffile.imwrite(spillway.folder / "scan.tif", greys)
    rest = {"grid": {"spacing": 1.3e-6}, "heat": {"initial": 300}, "time": {"steps": 1}}
    plan = spillway.plan(listings("docs/materials.md", "toml")[0] + toml_text(rest))
    assert plan["shape"] == [100, 100, 128]
    hole = np.pi * (2e-5 / 1.3e-4) ** 2
    assert plan["materials"][1]["share"] == pytest.approx((1 - hole) / 2, abs=0.003)


@pytest.mark.parametrize("page", ["conduction", "flow", "scans"])
def test_example_of_a_scan_runs(spillway, page):
    greys = np.random.default_rng(0).choice(np.uint8([0, 0, 0, 200]), (7, 8, 9))
    tifffile.imwrite(spillway.folder / "scan.tif", greys)
    result = spillway.run(listings(f"docs/{page}.md", "toml")[0]).summary()["result"]
    assert np.all(result["converged"]) and result["porosity"] == pytest.approx((greys == 0).mean())


def test_example_of_radar_is_the_shipped_one(spillway):
    shown = spillway.run(listings("docs/maxwell.md", "toml")[0], "time.end=8e-9", into="shown")
    shipped = spillway.run(SHIPPED_DECKS / "maxwell_pipe.toml", "time.end=8e-9")
    assert shown.summary()["warnings"] == []
    assert np.array_equal(shown.receivers()["ey"], shipped.receivers()["ey"])


def test_example_of_a_typed_equation_is_the_shipped_one(spillway):
    deck = listings("docs/pde.md", "toml")[0]
    shipped = spillway.run(SHIPPED_DECKS / "pde_gray_scott.toml", "time.end=50", into="shipped")
    assert spillway.run(deck, "time.end=50").results()["final.h5"] == shipped.results()["final.h5"]
    assert listings("docs/pde.md", "text")[0] in spillway.call("plan", "deck.toml").stdout


def test_example_of_ultrasound_plans_with_no_warning(spillway):
    plan = spillway.plan(listings("docs/ultrasound.md", "toml")[0])
    assert plan["warnings"] == [] and plan["points_per_wavelength"] == pytest.approx(6)


def test_example_of_statistics_runs(spillway):
    deck = toml_text(heat_deck(time={"end": 4})) + listings("docs/statistics.md", "toml")[0]
    written = spillway.run(deck).datasets("statistics.h5")
    assert set(written) == {f"temperature_{name}" for name in ("maximum", "amplitude", "phase")}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose)
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
            assert anchor in anchors, name


def test_elastic_page_opens_with_a_deck_that_runs_with_no_warning(spillway):
    deck = listings("docs/elastic.md", "toml")[0]
    assert spillway.warnings(deck) == ""
    traces = spillway.run(deck).receivers()["vz"]
    assert abs(traces).max(axis=1).min() > 0
