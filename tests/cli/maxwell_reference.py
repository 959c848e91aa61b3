"""Exact solutions of Maxwell's equations, and small decks for tests to vary."""

import numpy as np
from decks import varied

C = 299_792_458.0
MU = 1.25663706212e-6
EPSILON = 1 / (MU * C * C)
FIELDS = ["ex", "ey", "ez", "hx", "hy", "hz"]
WATER = {"permittivity": 4.9, "debye": [{"strength": 75.2, "time": 9.231e-12}]}


def ricker(frequency):
    return {"type": "ricker", "frequency": frequency}


def ricker_at(time, frequency):
    phase = np.pi * (frequency * time - 1.5)
    return (1 - 2 * phase**2) * np.exp(-(phase**2))


def maxwell_deck(**sections):
    """A square of vacuum in the x-z plane, 0.2 m wide, with a line current of 1 GHz."""
    deck = {
        "grid": {"shape": [40, 1, 40], "spacing": 0.005},
        "maxwell": {},
        "source": [{"position": [0.1, 0, 0.1], "wavelet": ricker(1e9)}],
        "time": sections.pop("time", {"end": 3.5e-9}),
    }
    return varied(deck, **sections)


def permittivity_of(material, omega):
    """For fields that go as exp(i omega t)."""
    value = material.get("permittivity", 1) + material.get("conductivity", 0) / (
        1j * omega * EPSILON
    )
    for pole in material.get("debye", []):
        value = value + pole["strength"] / (1 + 1j * omega * pole["time"])
    for pole in material.get("drude", []) + material.get("lorentz", []):
        square = (2 * np.pi * pole["frequency"]) ** 2
        stiffness = square if "strength" in pole else 0
        value = value + pole.get("strength", 1) * square / (
            stiffness - omega**2 + 1j * omega * pole["damping"]
        )
    return value


def wave_in(material, omega):
    """The wavenumber and the impedance."""
    permeability = material.get("permeability", 1)
    index = np.sqrt(permittivity_of(material, omega) * permeability)
    index = np.where(index.imag > 0, -index, index)
    return omega / C * index, MU * C * permeability / index


def response(time, signal, transfer):
    """Through `transfer(omega)`. A complex frequency keeps long tails from wrapping round."""
    dt, count = time[1] - time[0], 8 * len(time)
    damping = 12 / (count * dt)
    omega = 2 * np.pi * np.fft.rfftfreq(count, dt) - 1j * damping
    all_times = dt * np.arange(count)
    spectrum = np.fft.rfft(signal(all_times) * np.exp(-damping * all_times))
    return np.fft.irfft(spectrum * transfer(omega), count)[..., : len(time)] * np.exp(
        damping * time
    )


def dipole_fields(offset, direction, omega, material=None, magnetic=False):
    """E and H of a unit current moment in 3D, as six rows."""
    k, impedance = wave_in(material or {}, omega)
    r = np.linalg.norm(offset)
    unit, moment = np.divide(offset, r), np.divide(direction, np.linalg.norm(direction))
    green = 1j * k * np.exp(-1j * k * r) / (4 * np.pi * r)
    near = 1 / (1j * k * r)
    along = unit * (unit @ moment)
    own = np.outer(along - moment, green) + np.outer(3 * along - moment, green * (near + near**2))
    other = np.outer(np.cross(moment, unit), green * (1 + near))
    return np.vstack([-other, own / impedance] if magnetic else [own * impedance, other])


def hankel(order, z):
    """Of the second kind, by its integral along a path on which that decays."""
    u = np.linspace(0, 6, 1500)[:, None]
    terms = np.exp(-(u**2)) * u ** (2 * order) * (1 + u**2 / (2j * z)) ** (order - 0.5)
    integral = 2 * np.trapezoid(terms, u, axis=0) / (np.sqrt(np.pi) / (1 + order))
    return np.sqrt(2 / (np.pi * z)) * np.exp(-1j * (z - np.pi * (order / 2 + 0.25))) * integral


def line_fields(offset, direction, omega, magnetic=False):
    """The same for a line along `direction`, in vacuum."""
    k, impedance = wave_in({}, omega)
    r = np.linalg.norm(offset)
    own = np.outer(direction, -k / 4 * hankel(0, k * r))
    other = np.outer(np.cross(direction, offset) / r, k / 4j * hankel(1, k * r))
    return np.vstack([-other, own / impedance] if magnetic else [own * impedance, other])


def reflection(layers, omega):
    """Of E, at normal incidence from vacuum. Each layer is a material and a thickness, and the last
    has no end."""
    load = wave_in(layers[-1][0], omega)[1]
    for material, thickness in layers[-2::-1]:
        k, impedance = wave_in(material, omega)
        turn = 1j * np.tan(k * thickness)
        load = impedance * (load + impedance * turn) / (impedance + load * turn)
    return (load - MU * C) / (load + MU * C)


def traces_of(output):
    """The times, and the fields as [field, receiver, sample]."""
    found = output.receivers()
    return found["time"], np.array([found[name] for name in FIELDS], dtype=float)


def misfit(found, expected):
    return np.linalg.norm(np.subtract(found, expected)) / np.linalg.norm(expected)


def worst_misfit(found, expected):
    """Of the vectors E and H."""
    return max(misfit(found[:3], expected[:3]), misfit(found[3:], expected[3:]))
