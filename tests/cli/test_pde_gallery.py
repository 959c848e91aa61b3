"""The typed equations in inputs/, each against an answer that is found another way."""

import numpy as np
import pytest
from harness import SHIPPED_DECKS
from numpy.testing import assert_allclose


def fields_of(spillway, name, *overrides):
    """Each field at the start and at the end, as [y, x]."""
    output = spillway.run(SHIPPED_DECKS / f"pde_{name}.toml", "output.every=1000000", *overrides)
    assert output.summary()["warnings"] == []
    return [
        {key: values[0].astype(float) for key, values in output.datasets(file).items()}
        for file in ("fields_000000.h5", "final.h5")
    ]


def wavenumbers(cells, spacing):
    return np.meshgrid(*[2 * np.pi * np.fft.fftfreq(cells, spacing)] * 2)


def spectrally(factor, values):
    return np.fft.ifft2(factor * np.fft.fft2(values))


def test_gray_scott_follows_a_plain_loop(spillway):
    start, end = fields_of(spillway, "gray_scott", "time.end=400")
    u, v = start["u"], start["v"]

    def laplace(a):
        return (sum(np.roll(a, by, axis) for by in (-1, 1) for axis in (0, 1)) - 4 * a) / 0.01**2

    for _ in range(400):
        reaction = u * v * v
        u = u + 2e-5 * laplace(u) - reaction + 0.03 * (1 - u)
        v = v + 1e-5 * laplace(v) + reaction - 0.092 * v
    assert v.max() > 0.2
    assert_allclose(end["u"], u, atol=1e-4)
    assert_allclose(end["v"], v, atol=1e-4)


def test_allen_cahn_grain_loses_two_pi_of_area_in_unit_time(spillway):
    """That is the law of Mullins and von Neumann, once the edge has found its profile."""
    areas = [
        (fields_of(spillway, "allen_cahn", f"time.end={end}")[1]["phi"] + 1).sum() / 2 * 0.01**2
        for end in (0.004, 0.014)
    ]
    assert (areas[0] - areas[1]) / 0.01 == pytest.approx(2 * np.pi, rel=0.01)


def test_dendrite_keeps_its_enthalpy_and_grows_six_arms(spillway):
    start, end = fields_of(spillway, "dendrite", "time.end=0.15")
    assert (end["T"] - 1.8 * end["phi"]).sum() == pytest.approx(-1.8 * start["phi"].sum(), abs=0.05)
    y, x = np.argwhere(end["phi"] > 0.5).T - 149.5
    harmonics = [np.mean((x + 1j * y) ** n) / np.mean(np.hypot(x, y) ** n) for n in range(1, 9)]
    assert np.abs(harmonics).argmax() + 1 == 6
    assert harmonics[5].real > 0.3  # They lie where the surface energy is greatest.


def test_fitzhugh_nagumo_front_has_the_speed_of_huxleys(spillway):
    """With no recovery, that is (1 - 2 threshold) / sqrt(2)."""
    plain = ["grid.shape=[240,2,1]", "pde.constants.recovery=0", "pde.fields.w.initial=0"]
    excited = [
        fields_of(spillway, "fitzhugh_nagumo", *plain, f"time.end={end}")[1]["v"][0].sum() * 1.25
        for end in (60, 160)
    ]
    assert (excited[1] - excited[0]) / 2 / 100 == pytest.approx(0.8 / np.sqrt(2), rel=0.005)


def test_fitzhugh_nagumo_recovers_as_its_ordinary_equations_do(spillway):
    uniform = ["grid.shape=[2,2,1]", "pde.fields.v.initial=0.3", "pde.fields.w.initial=0"]
    end = fields_of(spillway, "fitzhugh_nagumo", *uniform, "time.end=120")[1]
    v, w = 0.3, 0.0
    for _ in range(120_000):
        v, w = v + 1e-3 * (v * (1 - v) * (v - 0.1) - w), w + 1e-3 * 0.005 * (v - 2 * w)
    assert v < 0 and (end["v"][0, 0], end["w"][0, 0]) == pytest.approx((v, w), abs=2e-4)


def test_burgers_follows_cole_and_hopf(spillway):
    end = fields_of(spillway, "burgers")[1]
    x, y = np.meshgrid(*[(np.arange(256) + 0.5) / 128] * 2)
    potential = (np.cos(np.pi * x) * np.cos(np.pi * y) + np.sin(np.pi * (x + 2 * y)) / 4) / np.pi
    kx, ky = wavenumbers(256, 1 / 128)
    heat = spectrally(np.exp(-0.02 * (kx**2 + ky**2) * 0.4), np.exp(-potential / 0.04)).real
    for name, k in (("u", kx), ("v", ky)):
        assert_allclose(end[name], -0.04 * spectrally(1j * k, heat).real / heat, atol=2e-5)


def test_kuramoto_sivashinsky_follows_a_spectral_method(spillway):
    start, end = fields_of(spillway, "kuramoto_sivashinsky", "time.end=12", "time.dt=0.001")
    kx, ky = wavenumbers(128, 0.75)
    square = kx**2 + ky**2
    half = np.exp((square - square**2) * 0.01)

    def steepening(h):
        return -sum(spectrally(1j * k, h).real ** 2 for k in (kx, ky)) / 2

    h = start["h"]
    for _ in range(600):
        h = spectrally(half, h).real
        h = spectrally(half, h + 0.02 * steepening(h + 0.01 * steepening(h))).real
    assert h.mean() < -0.3 and np.ptp(h) > 3
    assert_allclose(end["h"], h, atol=0.004 * np.ptp(h))


def test_schrodinger_keeps_its_norm_at_the_slits_and_spreads_when_free(spillway):
    start, end = fields_of(spillway, "schrodinger")
    before, after = (one["re"] ** 2 + one["im"] ** 2 for one in (start, end))
    assert after.sum() == pytest.approx(before.sum(), rel=1e-4)
    assert 0.1 < after[:, 128:].sum() / after.sum() < 0.5

    free = fields_of(spillway, "schrodinger", "pde.constants.V=1e-9 * (x * y > 1e3)", "time.end=1")[
        1
    ]
    x, y = np.meshgrid(*[(np.arange(256) + 0.5) / 8 - 16] * 2)
    spread = 1 + 1j / 4
    exact = np.exp(-((x + 4) ** 2 + y**2) / (8 * spread) + 5j * x - 12.5j) / spread
    assert_allclose((free["re"] + 1j * free["im"])[:, 64:], exact[:, 64:], atol=6e-4)
