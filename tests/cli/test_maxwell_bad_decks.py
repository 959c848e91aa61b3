"""What is refused or explained before a run of Maxwell's equations, and what a plan says."""

import numpy as np
import pytest
from decks import varied
from harness import assert_mentions
from maxwell_reference import WATER, maxwell_deck, ricker

METAL_BLOCK = {
    "material": [{"name": "air"}, {"name": "block", "perfect_conductor": True}],
    "shape": [{"material": "block", "box": {"min": [0.08, 0, 0.08], "max": [0.12, 1, 0.12]}}],
}


def source(**keys):
    return [{"position": [0.1, 0, 0.1], "wavelet": ricker(1e9)} | keys]


def formula(value):
    return source(wavelet={"type": "formula", "value": value, "frequency": 1e9})


@pytest.mark.parametrize(
    ("sections", "fragments"),
    [
        ({"maxwell": {"permittivity": -3}}, ["maxwell.permittivity", "drude"]),
        ({"maxwell": {"permittivity": 8.85e-12}}, ["maxwell.permittivity", "relative"]),
        ({"maxwell": {"permittivity": "x > 0.19 ? -1 : 4"}}, ["maxwell.permittivity", "-1"]),
        ({"maxwell": {"permeability": 1.26e-6}}, ["maxwell.permeability", "relative"]),
        ({"maxwell": {"conductivity": -1}}, ["maxwell.conductivity", "0 or more"]),
        ({"maxwell": {"permitivity": 4}}, ["permittivity"]),
        ({"maxwell": {"debye": [{"strength": -1, "time": 1e-9}]}}, ["debye[0].strength"]),
        ({"maxwell": {"debye": [{"strength": 1, "time": 0}]}}, ["debye[0].time"]),
        ({"maxwell": {"drude": [{"frequency": 1e9}]}}, ["drude[0].damping"]),
        ({"maxwell": {"lorentz": [1, 2]}}, ["lorentz[0]", "strength = 2"]),
        ({"maxwell": {"perfect_conductor": True}}, ["every cell"]),
        (METAL_BLOCK, ["source[0]", "inside a perfect conductor"]),
        (METAL_BLOCK | {"maxwell": {"permittivity": 2}}, ["each [[material]] gives this"]),
        ({"source": source(direction=[0, 0, 0])}, ["source[0].direction"]),
        ({"source": source(type="acoustic")}, ["electric", "magnetic"]),
        ({"source": formula("sqrt(2e-9 - t)")}, ["wavelet.value", "no finite value"]),
        ({"source": formula("t > 1")}, ["wavelet.value", "seconds"]),
        ({"boundary": {"x_min": "periodic"}}, ["x_max"]),
        ({"time": {"steps": 5, "dt": 1.2e-11}}, ["time.dt", "unstable"]),
    ],
)
def test_refusals(spillway, sections, fragments):
    assert_mentions(spillway.refusal(maxwell_deck(**sections)), "deck.toml", *fragments)


STEEL_BLOCK = METAL_BLOCK | {"material": [{"name": "air"}, {"name": "block", "conductivity": 1e6}]}
ASIDE = {"source": source(position=[0.03, 0, 0.1])}
SLOT = {"material": "air", "box": {"min": [0.08, 0, 0.1], "max": [0.12, 1, 0.102]}}
SLOTTED_BLOCK = METAL_BLOCK | {"shape": [*METAL_BLOCK["shape"], SLOT]}
SEA = {
    "grid": {"spacing": 0.5},
    "material": [{"name": "air"}, {"name": "sea", "permittivity": 80, "conductivity": 4}],
    "shape": [{"material": "sea", "where": "z < 2"}],
    "source": source(position=[10, 0, 10], wavelet=ricker(1e6)),
    "time": {"end": 3e-6},
}
FAR_PIPE = METAL_BLOCK | {
    "grid": {"shape": [300, 1, 60], "spacing": 9e-3},
    "shape": [{"material": "block", "sphere": {"centre": [2.5, 0, 0.4], "radius": 0.1}}],
    "receivers": {"position": [0.15, 0, 0.1]},
    "time": {"end": 2e-8},
}


@pytest.mark.parametrize(
    ("sections", "fragments"),
    [
        ({"maxwell": {"permittivity": 0.5}}, ["outrun light"]),
        ({"maxwell": WATER}, ["grid.spacing", "points per wavelength"]),
        ({"maxwell": {"conductivity": 30}}, ["grid.spacing", "points per wavelength"]),
        (STEEL_BLOCK, ["source[0]", "inside a conductor, block"]),
        (
            {"boundary": {"z_min": "conductor"}, "source": source(position=[0.1, 0, 0])},
            ["radiates nothing"],
        ),
        ({"receivers": {"position": [0.11, 0, 0.1]}}, ["receivers", "near field"]),
        ({"receivers": {"position": [0.2, 0, 0.1], "interval": 1e-9}}, ["aliases"]),
        ({"source": source(wavelet=ricker(1))}, ["hertz"]),
        (METAL_BLOCK | ASIDE | {"receivers": {"position": [0.1, 0, 0.1]}}, ["no field"]),
        (
            METAL_BLOCK
            | {"source": source(position=[0.1, 0, 0.12], type="magnetic", direction="z")},
            ["radiates nothing"],
        ),
        (SEA | {"receivers": {"position": [3, 0, 0.5]}}, ["points per wavelength"]),
        (FAR_PIPE, ["dispersion"]),
        (SLOTTED_BLOCK | ASIDE, ['"block" has a layer or a gap']),
        (
            {"maxwell": {"permittivity": "abs(x - 0.151) < 3e-4 ? 1 : 2"}}
            | {"source": source(direction="x")},
            ["maxwell.permittivity", "where E crosses"],
        ),
    ],
)
def test_warnings(spillway, sections, fragments):
    assert_mentions(spillway.warnings(maxwell_deck(**sections)), *fragments)


def test_a_sound_deck_has_no_warning_however_thin_the_skin_of_its_steel(spillway):
    deck = maxwell_deck(**STEEL_BLOCK, **ASIDE)
    assert spillway.warnings(deck) == ""


def test_a_chirp_is_judged_by_as_much_of_it_as_the_run_has(spillway):
    deck = maxwell_deck(source=formula("sin(2 * pi * (1e9 + 3e16 * t) * t) * min(t / 2e-9, 1)"))
    assert spillway.warnings(deck, "time.end=1e-8") == ""
    assert "points per wavelength" in spillway.warnings(deck, "time.end=2e-7")


def test_a_fast_medium_shortens_the_step(spillway):
    deck = maxwell_deck(maxwell={"permittivity": "abs(x - 0.05) < 0.02 ? 0.25 : 1"})
    assert spillway.plan(deck)["dt"] == pytest.approx(
        spillway.plan(maxwell_deck())["dt"] / 2, abs=0
    )


def test_only_a_deck_with_a_pole_pays_for_one(spillway):
    def cell_bytes(**wet):
        deck = maxwell_deck(
            grid={"shape": [400, 400, 400]},
            material=[{"name": "air"}, {"name": "wet", **wet}, {"name": "absent", **WATER}],
            shape=[
                {"material": "wet", "where": "z < 0.05"},
                {"material": "absent", "where": "z < -1"},
            ],
            boundary={"all": "conductor"},
        )
        longer = varied(deck, grid={"shape": [400, 400, 800]})
        sizes = [spillway.plan(one, "run.backend=cpu")["host_bytes"] for one in (deck, longer)]
        return np.diff(sizes)[0] / (404 * 401 * 400)

    assert cell_bytes(permittivity=4) == pytest.approx(25, abs=0.2)
    assert cell_bytes(**WATER) == pytest.approx(37, abs=0.2)
