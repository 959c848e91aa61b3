"""Small decks of ultrasound, as dicts, for tests to vary."""

from decks import varied

HERTZ = 5e5
K = 2 * 3.141592653589793 * HERTZ / 1500
WATER = {"name": "water", "velocity": 1500, "density": 1000}
BONE = {"name": "bone", "velocity": 2800, "density": 1850}
AIR = {"name": "air", "velocity": 343, "density": 1.2}
LOSSY = {"absorption_db_per_cm": 4, "reference_frequency": HERTZ}
PULSE = {"type": "ricker", "frequency": HERTZ}
SINE = {"type": "sine", "frequency": HERTZ, "ramp": 3}


def keys_of(material):
    return {key: value for key, value in material.items() if key != "name"}


def plane_source(z, wavelet=PULSE, pressure=1):
    disc = {"centre": [0, 0, z], "normal": [0, 0, 1], "diameter": 1}
    return {"disc": disc, "pressure": pressure, "wavelet": wavelet}


def line_deck(medium=WATER, spacing=5e-5, length=0.03, **sections):
    """A plane pulse that starts at z = 2 mm."""
    deck = {
        "grid": {"shape": [1, 1, round(length / spacing) + 1], "spacing": spacing},
        "wave": keys_of(medium),
        "source": [plane_source(0.002)],
        "time": sections.pop("time", {"end": 3e-5}),
    }
    return varied(deck, **sections)


def layered_deck(media, faces, **sections):
    """The same through materials that each begin at one of the faces."""
    boxes = [{"min": [-1, -1, face], "max": [1, 1, 1]} for face in faces]
    shapes = [
        {"material": one["name"], "box": box} for one, box in zip(media[1:], boxes, strict=True)
    ]
    materials = list({one["name"]: one for one in media}.values())
    return line_deck({}, material=materials, shape=shapes, **sections)


def along_z(*places):
    return {"positions": [[0, 0, z] for z in places]}


def bowl_deck(**sections):
    """A bowl 12 mm across in water, with six nodes in a wavelength."""
    bowl = {"apex": [0, 0, 0], "focus": [0, 0, 0.01], "aperture": 0.012}
    deck = {
        "grid": {"shape": [29, 29, 45], "spacing": 5e-4, "origin": [-0.007, -0.007, 0]},
        "wave": keys_of(WATER),
        "boundary": {"all": {"type": "absorbing", "thickness": 10}},
        "source": [{"bowl": bowl, "pressure": 6e4, "wavelet": SINE}],
        "statistic": [{"type": "spectrum", "frequency": HERTZ, "start": 2.6e-5}],
        "time": sections.pop("time", {"end": 2.9e-5}),
    }
    return varied(deck, **sections)


def layers_benchmark(end=1.4e-4):
    """ITRUSST's fourth: a bowl through flat skin and three layers of bone into brain."""
    tissues = {
        "skin": (1610, 1090, 0.2),
        "cortical": (2800, 1850, 4),
        "trabecular": (2300, 1700, 8),
        "brain": (1560, 1040, 0.3),
    }
    keys = ("velocity", "density", "absorption_db_per_cm")
    names = ("skin", "cortical", "trabecular", "cortical", "brain")
    media = [
        WATER,
        *({"name": name} | dict(zip(keys, tissues[name], strict=True)) for name in names),
    ]
    bowl = {"apex": [0, 0, 0], "focus": [0, 0, 0.064], "aperture": 0.064}
    return layered_deck(
        media,
        [0.026, 0.03, 0.0315, 0.0355, 0.0365],
        grid={"shape": [141, 141, 241], "spacing": 5e-4, "origin": [-0.035, -0.035, 0]},
        wave={"reference_frequency": HERTZ},
        source=[{"bowl": bowl, "pressure": 6e4, "wavelet": SINE}],
        statistic=[
            {"type": "spectrum", "frequency": HERTZ, "start": end - 4e-6, "slice": {"y": "middle"}}
        ],
        time={"end": end},
    )
