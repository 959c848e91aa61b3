"""A deck for each equation that has every kind of state and output."""

from decks import heat_deck, varied
from maxwell_reference import WATER, ricker
from wave_decks import lopsided_box_deck, scattered

HEAT = heat_deck(
    grid={"precision": "float32"},
    heat={"source": "x * y", "source_history": "sin(300 * t)"},
    boundary={"x_min": {"type": "fixed", "value": "300 + 100 * t"}},
    receivers={"positions": [[2, -1, 4], [3.1, -0.4, 3.3]]},
    time={"steps": 100},
    output={"every": 15},
)

_box = lopsided_box_deck([13, 10, 12], time={"steps": 100, "dt": 0.001})
WAVE = varied(
    _box,
    wave={"peak_pressure": True},
    boundary={"z_min": "free"},
    receivers={"positions": scattered(_box["grid"], 5), "interval": 0.003, "segy": True},
    output={"every": 15},
    statistic=[{"type": "spectrum", "frequency": 20, "start": 0.034, "crop": {"z": [2, 9]}}],
)


def in_real_media(deck):
    """With a density, loss, an initial pressure, a bowl, and statistics that report a focus."""
    medium = {
        "density": "1400 + 400 * sin(x / 9 + y / 7 + z / 5)",
        "q": "30 + 9 * cos(z / 20)",
        "initial": "0.01 * exp(-((x - 160)^2 + (y - 15)^2 + (z - 60)^2) / 200)",
    }
    bowl = {"apex": [150, 10, 45], "focus": [155, 15, 70], "aperture": 30}
    source = {"bowl": bowl, "pressure": 0.01, "wavelet": {"type": "sine", "frequency": 20}}
    statistics = [{"type": "heating", "crop": {"z": [2, 9]}}, {"type": "spectrum", "frequency": 20}]
    return varied(deck, wave=medium, source=[*deck["source"], source], statistic=statistics)


CAHN_HILLIARD = {
    "grid": {"shape": [9, 7, 43], "spacing": 2},
    "cahn_hilliard": {"initial": 0.5, "noise": 0.1},
    "boundary": {"z_min": "periodic", "z_max": "periodic"},
    "receivers": {"position": [3, 4, 21.5]},
    "time": {"steps": 100},
    "output": {"every": 15},
    "statistic": [{"type": "maximum"}, {"type": "rms", "slice": {"y": 3}}],
}

CONDUCTION = {
    "grid": {"shape": [9, 7, 43]},
    "image": {"formula": "sin(x * y + z) * cos(y * z) > 0.3"},
    "material": [{"value": 0, "conductivity": 2}, {"value": 1, "conductivity": 0}],
    "conduction": {"axis": "all", "tolerance": 1e-2},
    "boundary": {"all": "periodic"},
    "output": {"every": 150},
}

TENSOR = varied(CONDUCTION, conduction={"drive": "periodic", "tolerance": 1e-3})

FLOW = {
    "grid": {"shape": [9, 7, 43], "spacing": 1e-6},
    "image": {"formula": "sin(x * y * 1e12 + z * 1e6) * cos(y * z * 1e12) > 0.5"},
    "material": [{"value": 0}, {"value": 1, "solid": True}],
    "flow": {"axis": "z", "tolerance": 3e-2},
    "output": {"every": 150},
}

MAXWELL = {
    "grid": {"shape": [5, 4, 12], "spacing": [0.01, 0.012, 0.009]},
    "maxwell": {},
    "material": [
        {"name": "air"},
        {"name": "wet", **WATER, "lorentz": [{"strength": 2, "frequency": 3e9, "damping": 9e9}]},
    ],
    "shape": [{"material": "wet", "where": "z > 0.054"}],
    "boundary": {
        "all": {"type": "absorbing", "thickness": 8},
        "x_min": "magnetic",
        "y_min": "periodic",
        "y_max": "periodic",
    },
    "source": [
        {"position": [0.013, 0.02, 0.03], "direction": [1, 2, 3], "wavelet": ricker(3e9)},
        {"position": [0.033, 0.01, 0.09], "type": "magnetic", "wavelet": ricker(2e9)},
    ],
    "receivers": {"positions": [[0.04, 0.03, 0.05], [0, 0.01, 0.1]], "interval": 3e-11},
    "time": {"steps": 100, "dt": 1e-11},
    "output": {"every": 15, "fields": ["ex", "hz"]},
    "statistic": [{"field": "hy", "type": "spectrum", "frequency": 2e9, "crop": {"z": [2, 9]}}],
}

_LOSSLESS_ROCK = {"name": "rock", "vp": 3000, "vs": 1700, "density": 2400}
ELASTIC = {
    "grid": {"shape": [8, 8, 12], "spacing": [10, 12, 9]},
    "elastic": {},
    "material": [
        _LOSSLESS_ROCK | {"qp": 30, "qs": 20},
        {"name": "water", "vp": 1500, "vs": 0, "density": 1000},
        {"name": "cave", "density": 0},
    ],
    "shape": [
        {"material": "water", "where": "z < 22"},
        {"material": "cave", "box": {"min": [25, 18, 58.5], "max": [55, 54, 85.5]}},
    ],
    "boundary": {"all": "free", "y_min": "rigid", "z_max": {"type": "absorbing", "thickness": 8}},
    "source": [
        {"position": [13, 20, 43], "force": [1, 2, 3], "wavelet": ricker(60)},
        {"position": [53, 70, 39], "moment_rate": {"xz": 900, "yy": 400}, "wavelet": ricker(50)},
    ],
    "receivers": {"positions": [[40, 30, 10], [0, 10, 90]], "interval": 0.003, "segy": True},
    "time": {"steps": 100, "dt": 0.001},
    "output": {"every": 15, "fields": ["vz", "pressure"]},
    "statistic": [{"field": "velocity", "type": "peak", "crop": {"z": [0, 5]}}],
}

PDE = {
    "grid": {"shape": [6, 5, 43], "spacing": [0.5, 0.6, 0.4]},
    "pde": {
        "fields": {
            "c": {"initial": 0.5, "noise": 0.2, "rate": "laplace(c) - exp(w) * c + sin(9 * t)"},
            "w": {"initial": "cos(x + y + z)", "acceleration": "laplace(w) - c * w_rate"},
        }
    },
    "boundary": {"z_min": {"type": "fixed", "value": "cos(x + y + 3 * t)"}},
    "receivers": {"positions": [[1, 2, 0.1], [2, 1, 2]]},
    "time": {"steps": 100, "dt": 0.01},
    "output": {"every": 15},
    "statistic": [{"field": "w", "type": "rms"}],
}

PARTS = {
    "grid": {"shape": [7, 6, 43], "spacing": [1, 1.2, 0.9]},
    "heat": {
        "initial": 300,
        "source": "9 * cos(x / 9 - z / 20 - t / 99)",
        "temperature_unit": "kelvin",
        "temperature_range": [250, 900],
        "perfusion": 1e-8,
    },
    "material": [
        {"name": "air", "conductivity": 0},
        {
            "name": "wax",
            "conductivity": "1 + T / 300",
            "heat_capacity": 9,
            "latent_heat": 30,
            "solidus": 301,
            "liquidus": 305,
        },
        {"name": "die", "conductivity": [1, 3, 2], "heat_capacity": 7, "source": 3, "initial": 320},
    ],
    "shape": [
        {"material": "wax", "where": "x + sin(z) + y / 3 > 3"},
        {"material": "die", "where": "x + 2 * cos(z / 2) > 6"},
    ],
    "contact": [{"between": ["wax", "die"], "resistance": 0.4}],
    "boundary": {
        "exposed": {
            "type": "surface",
            "coefficient": "1 + (z > 9)",
            "emissivity": 0.1,
            "ambient": 280,
        },
        "x_max": {"type": "fixed", "value": "300 + y + t / 99"},
    },
    "receivers": {"positions": [[7, 2, 4], [4, 3, 21.3]], "names": ["face", "within"]},
    "time": {"steps": 100, "dt": 1, "method": "rkl"},
    "output": {"every": 15},
    "statistic": [
        {"field": "liquid_fraction", "type": "maximum"},
        {"field": "temperature", "type": "dose"},
    ],
}

STEADY_PARTS = varied(
    {name: PARTS[name] for name in PARTS.keys() - {"time", "statistic"}},
    heat={"steady": True, "source": "z / 9", "tolerance": 1e-3},
    boundary={"x_max": {"type": "fixed", "value": "300 + y"}},
    output={"every": None},
)

LINEAR_PARTS = varied(
    STEADY_PARTS,
    material=[
        {"name": "air", "conductivity": 0},
        {"name": "wax", "conductivity": 2},
        {"name": "die", "conductivity": [10, 30, 20], "source": 3},
    ],
    boundary={"exposed": {"type": "surface", "coefficient": "0.01 * (z > 9)", "ambient": 280}},
)

# Those that step through time.
DECKS = {
    "parts": varied(
        PARTS,
        grid={"shape": [7, 6, 9]},
        receivers={"positions": [[7, 2, 4], [4, 3, 6.3]]},
    ),
    "heat": HEAT,
    "wave": WAVE,
    "sound": in_real_media(WAVE),
    "cahn_hilliard": CAHN_HILLIARD,
    "maxwell": MAXWELL,
    "elastic": ELASTIC | {"material": [_LOSSLESS_ROCK, *ELASTIC["material"][1:]]},
    "pde": PDE,
}

_shaft = lopsided_box_deck([13, 10, 41], time={"steps": 100, "dt": 0.001})
_tall_heat = varied(HEAT, grid={"shape": [9, 7, 43]})
# With planes enough for four ranks.
TALL_DECKS = {
    "heat": _tall_heat,
    "parts": varied(PARTS, time={"steps": 20}),
    "periodic parts": varied(
        PARTS,
        time={"method": "euler", "dt": None},
        boundary={"z_min": "periodic", "z_max": "periodic"},
    ),
    "steady parts": STEADY_PARTS,
    "fused heat": varied(_tall_heat, heat={"source": 3}, run={"fusion": True}),
    "cahn_hilliard": CAHN_HILLIARD,
    "linear parts": LINEAR_PARTS,
    "conduction": CONDUCTION,
    "tensor": TENSOR,
    "flow": FLOW,
    "pde": PDE,
    "maxwell": varied(MAXWELL, grid={"shape": [5, 4, 41]}),
    "elastic": varied(ELASTIC, grid={"shape": [8, 8, 57]}, time={"steps": 60}),
    "periodic maxwell": varied(
        MAXWELL, grid={"shape": [5, 4, 41]}, boundary={"z_min": "periodic", "z_max": "periodic"}
    ),
    "periodic heat": varied(
        _tall_heat,
        boundary={"z_min": "periodic", "z_max": "periodic"},
        heat={"source": "x * z"},
        output={"stride": [3, 2, 5]},
    ),
    "wave": varied(
        _shaft,
        wave={"peak_pressure": True},
        boundary={"z_min": "free"},
        receivers={"positions": scattered(_shaft["grid"], 9), "segy": True},
        statistic=[{"type": "spectrum", "frequency": 20, "crop": {"z": [2, 9]}}, {"type": "rms"}],
        output={"every": 15},
    ),
}
TALL_DECKS["sound"] = in_real_media(TALL_DECKS["wave"])

_survey = lopsided_box_deck([13, 70, 10], time={"steps": 100, "dt": 0.001})
# With planes stacked along y.
SHALLOW_DECKS = {
    "heat": varied(HEAT, grid={"shape": [9, 43, 9]}, output={"stride": [3, 5, 2]}),
    "cahn_hilliard": varied(
        CAHN_HILLIARD,
        grid={"shape": [9, 43, 7]},
        boundary={"y_min": "periodic", "y_max": "periodic"},
        receivers={"position": [3, 21.5, 4]},
    ),
    "conduction": varied(CONDUCTION, grid={"shape": [9, 43, 7]}),
    "flow": varied(FLOW, grid={"shape": [9, 43, 7]}, flow={"axis": "all"}),
    "parts": varied(
        PARTS,
        grid={"shape": [7, 43, 6], "origin": [0, 0, 17]},
        receivers={"positions": [[7, 2, 18], [4, 3, 21.3]]},
        time={"steps": 20},
    ),
    "pde": varied(PDE, grid={"shape": [6, 23, 6]}),
    "elastic": varied(
        ELASTIC,
        grid={"shape": [8, 34, 8], "spacing": [10, 7, 14]},
        boundary={"y_min": {"type": "absorbing", "thickness": 8}, "z_max": "rigid"},
        output={"every": None},
    ),
    "maxwell": varied(
        MAXWELL,
        grid={"shape": [3, 12, 4], "spacing": [0.02, 0.004, 0.027]},
        boundary={"y_min": None, "y_max": None, "z_min": "periodic", "z_max": "periodic"},
        output={"every": None},
        statistic=[{"field": "hy", "type": "rms", "crop": {"y": [2, 9]}}],
    ),
    "wave": varied(
        _survey,
        boundary={"all": {"type": "absorbing", "thickness": 8}, "z_min": "free"},
        receivers={"positions": scattered(_survey["grid"], 5)},
        statistic=[{"type": "spectrum", "frequency": 20, "crop": {"z": [2, 9]}}],
        output={"every": 15},
    ),
}
SHALLOW_DECKS["sound"] = in_real_media(SHALLOW_DECKS["wave"])
