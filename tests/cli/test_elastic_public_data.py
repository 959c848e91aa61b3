"""Lamb's problem and LOH.1, on grids that are coarser than SW4's."""

import numpy as np
from elastic_reference import elastic_deck, misfit
from harness import public_file


def lamb_deck(spacing):
    pulse = {"type": "formula", "value": "t < 1 ? 51480 * (t * (1 - t))^7 : 0", "frequency": 1}
    shape = [round(size / spacing) + 1 for size in (4.8, 0.8, 0.8)]
    return elastic_deck(
        grid={"shape": shape, "spacing": spacing, "origin": [-0.4, -0.4, 0]},
        elastic={"vp": np.sqrt(3), "vs": 1, "density": 1},
        boundary={"z_min": "free"},
        source=[{"position": [0, 0, 0], "force": [0, 0, 1], "wavelet": pulse}],
        receivers={"position": [4, 0, 0]},
        time={"end": 5},
    )


def lamb_misfit(found):
    time, exact = np.loadtxt(public_file("elastic/lamb_exact_uz_r4.csv"), delimiter=",").T
    velocity = found["vz"][0]
    displacement = (np.cumsum(velocity) - velocity / 2) * found["time"][1]
    return misfit(np.interp(time, found["time"], displacement), exact)


def loh1_deck(spacing, margin=1000):
    sigma = 0.06
    sizes = (6000 + 2 * margin, 8000 + 2 * margin, 2000 + margin)
    return elastic_deck(
        grid={
            "shape": [round(size / spacing) + 1 for size in sizes],
            "spacing": spacing,
            "origin": [-margin, -margin, 0],
        },
        elastic={
            "vp": "z < 1000 ? 4000 : 6000",
            "vs": "z < 1000 ? 2000 : 3464",
            "density": "z < 1000 ? 2600 : 2700",
        },
        boundary={"z_min": "free"},
        source=[
            {
                "position": [0, 0, 2000],
                "moment_rate": {"xy": 1e18 / (sigma * np.sqrt(2 * np.pi))},
                "wavelet": {"type": "gaussian", "sigma": sigma, "delay": 0.36},
            }
        ],
        receivers={"position": [6000, 8000, 0]},
        time={"end": 9},
    )


def loh1_misfits(found, smoothing=0):
    """Radial, transverse and vertical. `smoothing` is the width of a Gaussian that the source has too."""
    time, *exact = np.loadtxt(public_file("elastic/loh1_exact_velocity.csv"), delimiter=",").T
    vx, vy, vz = (np.interp(time, found["time"], found[name][0]) for name in ("vx", "vy", "vz"))
    if smoothing:
        kernel = np.exp(-0.5 * ((time[:, None] - time - 4 * smoothing) / smoothing) ** 2)
        exact = [kernel @ trace * time[1] / (smoothing * np.sqrt(2 * np.pi)) for trace in exact]
    ours = [0.6 * vx + 0.8 * vy, 0.6 * vy - 0.8 * vx, vz]
    return [misfit(*pair) for pair in zip(ours, exact, strict=True)]


def test_lamb(spillway):
    """SW4 is 5.8% out at a spacing of 0.04."""
    public_file("elastic/lamb_exact_uz_r4.csv")
    coarse, fine = (
        lamb_misfit(spillway.run(lamb_deck(size)).receivers()) for size in (0.1, 0.0667)
    )
    assert fine < min(0.058, coarse / 2)


def test_loh1_at_a_third_of_its_frequencies(spillway):
    public_file("elastic/loh1_exact_velocity.csv")
    smoothing = 0.2
    sigma = np.hypot(0.06, smoothing)
    deck = loh1_deck(200)
    deck["boundary"]["all"] = {"type": "absorbing", "thickness": 16}
    deck["source"][0] |= {
        "moment_rate": {"xy": 1e18 / (sigma * np.sqrt(2 * np.pi))},
        "wavelet": {"type": "gaussian", "sigma": sigma, "delay": 0.36 + 4 * smoothing},
    }
    radial, transverse, vertical = loh1_misfits(spillway.run(deck).receivers(), smoothing)
    # At these frequencies, the reference's radial trace moves before any wave could arrive.
    assert radial < 0.2
    assert transverse < 0.14
    assert vertical < 0.22
