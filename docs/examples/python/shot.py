"""A marine shot over a dipping bed and a fast lens."""

import numpy as np

import spillway

z, x = np.mgrid[0:1001:5, 0:3001:5]
velocity = np.where(z < 300, 1500.0, np.where(z < 550 + x / 12, 2100, 2900))
velocity[((x - 1900) / 350) ** 2 + ((z - 480) / 80) ** 2 < 1] = 3600

result = spillway.run(
    {
        "grid": {"spacing": 5},
        "wave": {"velocity": velocity},
        "boundary": {"z_min": "free"},
        "source": [{"position": [600, 0, 20], "wavelet": {"type": "ricker", "frequency": 15}}],
        "receivers": {"line": {"start": [700, 0, 20], "end": [2900, 0, 20], "count": 221}},
        "time": {"end": 1.5},
        "output": {"interval": 0.06},
    }
)
result.plot().savefig("shot.png")
result.animate().save("shot.gif", writer="pillow")
