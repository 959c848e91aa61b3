"""Small surveys and gradients, as dicts, for tests to vary."""

import numpy as np
from decks import varied

RICKER = {"type": "ricker", "frequency": 15}
THIN = {"type": "absorbing", "thickness": 8}
SHOTS = [[43.0, 0, 21.5], [150, 0, 20], [261.3, 0, 33], [330, 0, 110], [205, 0, 240]]
SPREAD = [[20, 0, 40], [117.5, 0, 160], [251, 0, 87.3], [390, 0, 280]]

WAVE = {
    "grid": {"shape": [41, 1, 31], "spacing": 10},
    "wave": {"velocity": "1500 + z + x / 2"},
    "boundary": {"all": THIN, "z_min": "free"},
    "survey": {"positions": SHOTS},
    "source": [{"wavelet": RICKER}],
    "receivers": {"positions": SPREAD},
    "time": {"end": 0.35},
}
ELASTIC = {name: section for name, section in WAVE.items() if name != "wave"} | {
    "elastic": {"vp": "z < 62 ? 1500 : 2600", "vs": "z < 62 ? 0 : 1400", "density": "1000 + 4 * z"},
    "source": [{"wavelet": RICKER, "moment_rate": {"xx": 1, "yy": 1, "zz": 1}}],
    "receivers": {"positions": SPREAD, "fields": ["vx", "vz", "pressure"], "interval": 0.004},
}
B_SCAN = {
    "grid": {"shape": [50, 40, 1], "spacing": 0.004},
    "maxwell": {},
    "material": [
        {"name": "soil", "permittivity": 4, "debye": [{"strength": 1, "time": 1e-10}]},
        {"name": "pipe", "perfect_conductor": True},
    ],
    "shape": [{"material": "pipe", "sphere": {"centre": [0.1, 0.05, 0], "radius": 0.016}}],
    "survey": {"line": {"start": [0.03, 0.13, 0], "end": [0.14, 0.13, 0], "count": 5}},
    "source": [{"wavelet": {"type": "ricker", "frequency": 1.5e9}}],
    "receivers": {"position": [0.031, 0, 0], "fields": ["ez", "hx"]},
    "time": {"end": 3e-9},
}
B_SCAN["survey"]["move_receivers"] = True


def alone(deck, shot, receivers=None):
    """The plain deck of the shot at that position."""
    sources = [
        {key: value for key, value in source.items() if key != "offsets"}
        | {"positions": np.add(shot, source.get("offsets", [[0, 0, 0]]))}
        for source in deck["source"]
    ]
    plain = {name: section for name, section in deck.items() if name != "survey"}
    spread = {"position": None, "line": None, "positions": receivers}
    return varied(plain, source=sources, receivers={} if receivers is None else spread)


def observed(spillway, deck, velocity="1560 + z + x / 3", into="field", **sections):
    """The deck with a gradient, for the traces of another model."""
    spillway.run(varied(deck, wave={"velocity": velocity}, **sections), into=into)
    return deck | {"gradient": {"observed": {"file": f"{into}/receivers.h5"}}}


def misfit_of(output):
    return output.summary()["result"]["misfit"]


def gradient_of(output, name="velocity"):
    return output.datasets("gradient.h5")[name]


def relative_error(found, expected):
    return np.linalg.norm(found - expected) / np.linalg.norm(expected)
