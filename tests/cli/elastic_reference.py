"""Decks of elastic waves, and exact answers to check them against."""

import numpy as np
from decks import varied

COMPONENTS = ("vx", "vy", "vz")
ROCK = {"vp": 3000, "vs": 1700, "density": 2400}
WATER = {"vp": 1500, "vs": 0, "density": 1000}
AIR = {"vp": 340, "vs": 0, "density": 1.2}
NO_FIELDS = dict.fromkeys(ROCK)
EXPLOSION = {"xx": 1, "yy": 1, "zz": 1}
FREQUENCY = 10
RICKER = {"type": "ricker", "frequency": FREQUENCY}


def elastic_deck(**sections):
    """A small section of rock, changed by `sections`."""
    deck = {
        "grid": {"shape": [61, 1, 41], "spacing": 10},
        "elastic": ROCK,
        "source": [{"position": [200, 0, 200], "force": [0, 0, 1], "wavelet": RICKER}],
        "time": {"end": 0.5},
        "output": {"final": False},
    }
    return varied(deck, **sections)


def painted(materials, *places):
    """The sections for the first of some named materials, with the others in those places."""
    names = list(materials)
    return {
        "elastic": NO_FIELDS,
        "material": [{"name": name} | keys for name, keys in materials.items()],
        "shape": [
            {"material": name} | (place if isinstance(place, dict) else {"where": place})
            for name, place in zip(names[1:], places, strict=True)
        ],
    }


def velocities(found):
    """[receiver, component, sample]"""
    return np.stack([found[name] for name in COMPONENTS], axis=1)


def misfit(found, exact):
    return np.linalg.norm(found - exact) / np.linalg.norm(exact)


def from_spectrum(time, response):
    """The trace of the Ricker wavelet, through `response(omega)` with the time factor e^(-iwt)."""
    count = 8 * len(time)
    phase = (np.pi * FREQUENCY * (np.arange(count) * time[1] - 1.5 / FREQUENCY)) ** 2
    spectrum = np.fft.rfft((1 - 2 * phase) * np.exp(-phase))
    omega = 2 * np.pi * np.fft.rfftfreq(count, time[1])
    omega[0] = 1e-3 * omega[1]
    return np.fft.irfft(spectrum * np.conj(response(omega)), count)[..., : len(time)]


def slowness(speed, quality, omega):
    """Kjartansson's constant Q, with `speed` at the wavelet's frequency."""
    angle = np.arctan(1 / quality) / np.pi if quality else 0
    return (
        (omega / (2 * np.pi * FREQUENCY)) ** -angle * (1 + 1j * np.tan(np.pi * angle / 2)) / speed
    )


def green(rock, offset, omega):
    """Stokes's displacement for a unit force, [component, force, frequency]."""
    distance = np.linalg.norm(offset)
    along = np.outer(offset, offset)[..., None] / distance**2
    unit = np.eye(3)[..., None]

    def wave(speed, quality, far, sign):
        k = omega * slowness(speed, quality, omega)
        near = (3 * along - unit) * (1j * k / distance - 1 / distance**2)
        return (k**2 * far + sign * near) * np.exp(1j * k * distance)

    both = wave(rock["vp"], rock.get("qp"), along, 1)
    both += wave(rock["vs"], rock.get("qs"), unit - along, -1)
    return both / (4 * np.pi * rock["density"] * omega**2 * distance)


def tensor_of(moment):
    names = [["xx", "xy", "xz"], ["xy", "yy", "yz"], ["xz", "yz", "zz"]]
    return np.array([[moment.get(name, 0) for name in row] for row in names])


def exact_velocity(rock, source, receiver, time):
    """[component, sample] in a whole space."""
    offset = np.subtract(receiver, source["position"])

    def response(omega):
        if "force" in source:
            return -1j * omega * np.einsum("ijw,j->iw", green(rock, offset, omega), source["force"])
        slopes = [
            (green(rock, offset - step, omega) - green(rock, offset + step, omega)) / 0.2
            for step in 0.1 * np.eye(3)
        ]
        return np.einsum("kijw,jk->iw", slopes, tensor_of(source["moment_rate"]))

    return from_spectrum(time, response)


def half_plane_velocity(rock, source, receiver, time):
    """[(vx, vz), sample] in 2D under a free surface at z = 0, for a downward force on it. It sums
    plane waves, at frequencies with an imaginary part that keeps the poles off the path."""
    count = 2 * len(time)
    times = np.arange(count) * time[1]
    decay = 6 / times[-1]
    phase = (np.pi * FREQUENCY * (times - 1.5 / FREQUENCY)) ** 2
    spectrum = np.fft.rfft((1 - 2 * phase) * np.exp(-phase - decay * times))
    frequencies = np.fft.rfftfreq(count, time[1])
    omega = (2 * np.pi * frequencies[frequencies < 4 * FREQUENCY] + 1j * decay)[:, None]
    spacing = 2 * np.pi / (3 * rock["vp"] * time[-1])
    k = np.arange(-12000, 12001) * spacing
    p, s = (np.sqrt(k**2 - (omega / rock[speed]) ** 2) for speed in ("vp", "vs"))
    both = k**2 + s**2
    factor = (
        -1j
        * omega
        * np.exp(1j * k * (receiver[0] - source[0]))
        * np.cos(k / k[-1] * np.pi / 2) ** 2
    )
    factor /= rock["density"] * rock["vs"] ** 2 * (both**2 - 4 * k**2 * p * s)
    of_p, of_s = np.exp(-p * receiver[2]), np.exp(-s * receiver[2])
    across = -1j * k * (both * of_p - 2 * p * s * of_s)
    down = p * (both * of_p - 2 * k**2 * of_s)
    sums = (
        np.array([(factor * part).sum(axis=1) for part in (across, down)]) * spacing / (2 * np.pi)
    )
    traces = np.fft.irfft(spectrum[: len(omega)] * np.conj(sums), count) * np.exp(decay * times)
    return traces[:, : len(time)]
