"""Phase separation against linear theory, the equilibrium profile and PFHub's benchmark 1."""

import numpy as np
import pytest
from decks import GRID, cell_centres, varied
from harness import SHIPPED_DECKS, assert_mentions, public_file
from numpy.testing import assert_allclose, assert_array_equal

NOISY = {
    "grid": {"shape": [20, 18, 16], "spacing": [1.5, 2, 2.5]},
    "cahn_hilliard": {"initial": 0.45, "noise": 0.05, "seed": 7},
    "time": {"end": 60},
    "output": {"history_every": 1},
}


def test_pfhub_1b(spillway):
    times, energies = np.loadtxt(public_file("pfhub/memphis_1b.csv"), delimiter=",", skiprows=1).T
    history = spillway.run(SHIPPED_DECKS / "cahn_hilliard_pfhub.toml").history()
    error = abs(np.interp(times, history["time"], history["free_energy"]) / energies - 1)
    assert error[times <= 5].max() < 1e-3 and error[times <= 100].max() < 0.03
    found = np.interp([0, 5, 20, 100], history["time"], history["free_energy"])
    assert_allclose(found, [319.04, 317.03, 208.63, 129.61], rtol=1e-3)
    assert (np.diff(history["free_energy"]) < 0).all()
    assert_allclose(history["mass"], history["mass"][0], rtol=1e-13)


@pytest.mark.parametrize("face", ["no_flux", "periodic"])
@pytest.mark.parametrize("precision, rounding", [("float64", 1e-14), ("float32", 1e-6)])
def test_mass_stays_and_energy_falls_at_every_step(spillway, face, precision, rounding):
    output = spillway.run(varied(NOISY, grid={"precision": precision}, boundary={"all": face}))
    history = output.history()
    assert_allclose(history["mass"], output.field().mean(dtype=float) * 30 * 36 * 40, rtol=rounding)
    assert (np.diff(history["free_energy"]) < 0).all()
    assert history["min"][-1] < 0.33 and history["max"][-1] > 0.67


@pytest.mark.parametrize("face, half_waves", [("no_flux", [1, 2, 1]), ("periodic", [2, 2, 4])])
def test_small_ripple_grows_as_linear_theory_says(spillway, face, half_waves):
    grid = GRID | {"shape": [24, 32, 64], "spacing": [1, 1.25, 1.5], "origin": [0, 0, 0]}
    k = np.pi * np.array(half_waves) / [24, 40, 96]
    phase = 0.4 if face == "periodic" else 0
    ripple = " * ".join(f"cos({q} * {axis} + {phase})" for q, axis in zip(k, "xyz", strict=True))
    wells = {"c_alpha": -1, "c_beta": 1, "barrier": 0.25, "kappa": 3, "mobility": 2}
    deck = {"grid": grid, "cahn_hilliard": wells | {"initial": f"1e-5 * {ripple}"}}
    output = spillway.run(deck | {"time": {"end": 5}, "boundary": {"all": face}})
    shape = np.prod([np.cos(q * x + phase) for q, x in zip(k, cell_centres(grid), strict=True)], 0)
    growth = np.exp(5 * 2 * (k @ k) * (1 - 3 * (k @ k)))
    assert_allclose(output.field(), 1e-5 * growth * shape, atol=0.005 * 1e-5 * growth)


def test_flat_interface_settles_to_its_profile_and_tension(spillway):
    grid = {"shape": [80, 1, 1], "spacing": 0.5, "precision": "float64"}
    start = {"initial": "0.5 + 0.2 * tanh((x - 20) / 3)"}
    output = spillway.run({"grid": grid, "cahn_hilliard": start, "time": {"end": 40}})
    x = cell_centres(grid)[0]
    assert_allclose(output.field(), 0.5 + 0.2 * np.tanh((x - 20) * 0.2 * np.sqrt(5)), atol=1.5e-3)
    assert_allclose(
        output.history()["free_energy"][-1], 0.4**3 / 6 * np.sqrt(2 * 2 * 5), rtol=0.005
    )


def test_noise_is_uniform_and_follows_its_seed_alone(spillway):
    start = varied(NOISY, time={"end": 0}, grid={"precision": "float64"})
    noise = (spillway.run(start).field() - 0.45) / 0.05
    assert_allclose(np.quantile(noise, [0, 0.25, 0.5, 0.75, 1]), [-1, -0.5, 0, 0.5, 1], atol=0.04)
    for axis in range(3):
        assert abs((noise * np.roll(noise, 1, axis)).mean()) < 0.02
    tiled = spillway.run(start, "run.scratch=files", "run.slab=1").field()
    assert_array_equal((tiled - 0.45) / 0.05, noise)
    other = (spillway.run(start, "cahn_hilliard.seed=8").field() - 0.45) / 0.05
    assert abs((other * noise).mean()) < 0.02


@pytest.mark.parametrize(
    "override, fragments",
    [
        ("time.dt=1", ["time.dt", "unstable"]),
        ("cahn_hilliard.kappa=0", ["cahn_hilliard.kappa"]),
        ("cahn_hilliard.c_beta=0.3", ["c_beta", "differ"]),
        ("cahn_hilliard={}", ["cahn_hilliard.initial"]),
        ("boundary.all=fixed", ["no_flux"]),
    ],
)
def test_bad_decks(spillway, override, fragments):
    assert_mentions(spillway.refusal(NOISY, override), *fragments)
