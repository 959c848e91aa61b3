"""Answers for sound in real media that share nothing with the program."""

import numpy as np

NEPERS_PER_METRE = 100 * np.log(10) / 20  # In one dB/cm.


def wavenumber(medium, frequency):
    """For waves that go as exp(i k x - i omega t), from the keys of a [[material]]."""
    omega = 2 * np.pi * np.maximum(frequency, 1e-9)
    speed, own = medium["velocity"], 2 * np.pi * medium.get("reference_frequency", 1)
    if "q" in medium:  # Kjartansson
        gamma = np.arctan(1 / medium["q"]) / np.pi
        return omega / speed * (omega / own) ** -gamma * (1 + 1j * np.tan(np.pi * gamma / 2))
    alpha = medium.get("absorption_db_per_cm", 0) * NEPERS_PER_METRE
    power = medium.get("absorption_power", 1) + 1e-7  # Szabo's law has a limit at 1.
    absorbed = alpha * (omega / own) ** power
    return (
        omega / speed + np.tan(np.pi * power / 2) * (absorbed - alpha * omega / own) + 1j * absorbed
    )


def stack(media, thicknesses, frequency):
    """The pressures that layers between two half-spaces reflect and transmit, at their faces."""
    ks = [wavenumber(medium, frequency) for medium in media]
    admittances = [k / medium["density"] for k, medium in zip(ks, media, strict=True)]
    pressure, flow = 1, admittances[-1]
    for k, admittance, thickness in list(zip(ks[1:], admittances[1:], thicknesses, strict=False))[
        ::-1
    ]:
        cosine, sine = np.cos(k * thickness), 1j * np.sin(k * thickness)
        pressure, flow = (
            cosine * pressure - sine * flow / admittance,
            cosine * flow - sine * admittance * pressure,
        )
    arriving = (pressure + flow / admittances[0]) / 2
    return pressure / arriving - 1, 1 / arriving


def filtered(signal, time, response):
    """A signal at even times from 0, through a response to each frequency."""
    longer = np.arange(8 * len(time)) * time[1]
    frequency = np.fft.rfftfreq(len(longer), time[1])
    heard = np.abs(spectrum := np.fft.rfft(signal(longer))) > 1e-6 * np.abs(spectrum).max()
    spectrum[heard] *= np.conj(response(frequency[heard]))
    return np.fft.irfft(spectrum * heard)[: len(time)]


def amplitude_at(recorded, frequency):
    """Of each whole trace, as for waves that go as exp(-i omega t)."""
    return recorded["traces"] @ np.exp(2j * np.pi * frequency * recorded["time"])


def bowl_on_axis(distance, k, radius, aperture):
    """O'Neil's amplitude, over that at the surface."""
    depth = radius - np.sqrt(radius**2 - aperture**2 / 4)
    distance = distance + 1e-9 * radius  # It has a limit at the focus.
    to_rim = np.hypot(distance - depth, aperture / 2)
    return np.abs(2 / (1 - distance / radius) * np.sin(k * (to_rim - distance) / 2))


def rayleigh(points, k, surface, areas):
    """The complex pressure from patches of a surface, over that at the surface."""
    distance = np.linalg.norm(np.asarray(points)[:, None] - surface, axis=-1)
    return -1j * k / (2 * np.pi) * (np.exp(1j * k * distance) / distance) @ areas


def cap(apex, axis, aperture, radius=1e6, rings=60):
    """Patches of a bowl or, by default, a disc."""
    axis = np.divide(axis, np.linalg.norm(axis))
    first, second = np.linalg.svd(axis[None])[2][1:]
    step = np.arcsin(aperture / 2 / radius) / rings
    polar, turn = np.meshgrid(
        (np.arange(rings) + 0.5) * step, np.arange(3 * rings) * 2 * np.pi / (3 * rings)
    )
    polar, turn = polar.reshape(-1, 1), turn.reshape(-1, 1)
    across = np.cos(turn) * first + np.sin(turn) * second
    surface = apex + radius * (2 * np.sin(polar / 2) ** 2 * axis + np.sin(polar) * across)
    return surface, radius**2 * np.sin(polar[:, 0]) * step * 2 * np.pi / (3 * rings)
