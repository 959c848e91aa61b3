"""Fisher's equation: a population spreads, and a barren patch holds it back."""

import numpy as np
import xarray as xr

import spillway

x = xr.DataArray(np.arange(0.25, 100, 0.5), dims="x", attrs={"units": "m"})
y = xr.DataArray(np.arange(0.25, 50, 0.5), dims="y", attrs={"units": "m"})
fertile = ((x - 45) ** 2 + (y - 35) ** 2 > 8**2).assign_coords(x=x, y=y)

result = spillway.run(
    {
        "pde": {
            "constants": {"growth": fertile},
            "fields": {"u": {"initial": "x < 5", "rate": "laplace(u) + growth * u * (1 - u)"}},
        },
        "time": {"dt": 0.02, "end": 32},
        "output": {"interval": 8},
    }
)
front = result.snapshots.u.sel(y=0, method="nearest").integrate("x").squeeze()
print(float(front.diff("time")[-1]) / 8)  # Its speed, which tends to 2 m/s.
result.plot().savefig("invasion.png")
