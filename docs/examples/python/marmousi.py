"""Migrates and inverts a survey over Marmousi II: marmousi.py MODEL [SHOTS [ITERATIONS]]."""

import sys

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter, laplace
from scipy.optimize import minimize

import spillway

shots = int(sys.argv[2]) if len(sys.argv) > 2 else 16
iterations = int(sys.argv[3]) if len(sys.argv) > 3 else 25
true = np.fromfile(sys.argv[1], "<f4").reshape(500, 174).T.astype(float)  # [z, x], 20 m apart
water = true == 1500
start = np.where(water, true, 1 / gaussian_filter(1 / true, 8))

deck = {
    "grid": {"spacing": 20},
    "wave": {"velocity": start},
    "survey": {"line": {"start": [300, 0, 40], "end": [9680, 0, 40], "count": shots}},
    "source": [{"wavelet": {"type": "ricker", "frequency": 5}}],
    "receivers": {
        "line": {"start": [0, 0, 420], "end": [9960, 0, 420], "count": 250},  # on the sea bed
        "remove_dispersion": True,
    },
    "time": {"end": 4, "dt": 0.002},
}
field = spillway.run(deck, {"wave.velocity": true, "output.directory": "field"})
observed = {"gradient.observed": field.folder / "receivers.h5"}

migrated = spillway.run(deck, {**observed, "gradient.image": True, "output.directory": "migrated"})
# The Laplacian removes the smooth haze that waves leave where they travel together.
image = np.where(water, 0, laplace(migrated.gradient.image.squeeze().values))

# Deep nodes are lit less, so the optimiser's steps are made longer there.
weight = np.where(water, 0, np.sqrt(np.linspace(0, 4, len(true)))[:, None]).ravel()
objective = spillway.Objective(deck, observed)


def misfit_of(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
    misfit, gradient = objective(start.ravel() + weight * change)
    return misfit, weight * gradient


lowest, highest = ((limit - start.ravel()) / np.maximum(weight, 0.1) for limit in (1400, 5000))
result = minimize(
    misfit_of,
    np.zeros(start.size),
    jac=True,
    bounds=list(zip(lowest, highest, strict=True)),
    options={"maxiter": iterations},
)
found = start + (weight * result.x).reshape(start.shape)
print(f"The misfit fell {objective.misfits[0] / min(objective.misfits):.1f} times")
errors = [np.std(model - true) for model in (start, found)]
print(f"The model's error fell from {errors[0]:.0f} to {errors[1]:.0f} m/s")

figure, panels = plt.subplots(2, 2, sharex=True, sharey=True, layout="constrained", figsize=(12, 5))
extent = (0, 9.98, 3.46, 0)
for panel, title, model in zip(
    panels.flat, ["true", "start", "found"], [true, start, found], strict=False
):
    shown = panel.imshow(model, vmin=1500, vmax=4700, extent=extent)
    panel.set(title=title)
clip = np.percentile(abs(image), 98)
panels[1, 1].imshow(image, vmin=-clip, vmax=clip, cmap="gray", extent=extent)
panels[1, 1].set(title="migrated in the start")
figure.supxlabel("x (km)")
figure.supylabel("z (km)")
figure.colorbar(shown, ax=panels, label="velocity (m/s)")
figure.savefig("marmousi.png")
