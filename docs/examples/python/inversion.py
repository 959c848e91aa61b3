"""Finds a slow body and a fast one between two boreholes, by full-waveform inversion."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.optimize import minimize

import spillway

z, x = np.mgrid[0:501:10, 0:401:10]
start = np.full(z.shape, 2000.0)
true = start - 200 * np.exp(-((x - 170) ** 2 + (z - 170) ** 2) / 60**2)
true += 200 * np.exp(-((x - 230) ** 2 + (z - 330) ** 2) / 60**2)

deck = {
    "grid": {"spacing": 10},
    "wave": {"velocity": start},
    "survey": {"line": {"start": [20, 0, 50], "end": [20, 0, 450], "count": 5}},
    "source": [{"wavelet": {"type": "ricker", "frequency": 15}}],
    "receivers": {"line": {"start": [380, 0, 10], "end": [380, 0, 490], "count": 25}},
    "time": {"end": 0.45},
}
field = spillway.run(deck, {"wave.velocity": true, "output.directory": "field"})

objective = spillway.Objective(deck, {"gradient.observed": field.folder / "receivers.h5"})
bounds = [(1500, 2500)] * start.size
result = minimize(objective, start.ravel(), jac=True, bounds=bounds, options={"maxiter": 12})
print(f"The misfit fell {objective.misfits[0] / min(objective.misfits):.0f} times")

figure, panels = plt.subplots(1, 2, sharey=True, layout="constrained", figsize=(7, 3.6))
for panel, title, model in zip(panels, ["true", "found"], [true, result.x], strict=True):
    shown = panel.pcolormesh(x, z, model.reshape(z.shape), vmin=1800, vmax=2200, cmap="RdBu")
    panel.set(title=title, xlabel="x (m)", aspect="equal", ylim=(500, 0))
panels[0].set_ylabel("z (m)")
figure.colorbar(shown, label="velocity (m/s)")
figure.savefig("inversion.png")
