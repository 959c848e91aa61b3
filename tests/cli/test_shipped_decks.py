"""The decks in inputs/."""

import math
import tomllib

import numpy as np
import pytest
import tifffile
from harness import SHIPPED_DECKS
from maxwell_reference import C
from numpy.testing import assert_allclose
from wave_reference import exact_traces, misfit, ricker, tone_burst

# The other decks fit.
MEMORY_IN_12_GIB = {
    "elastic_96gib": "staged",
    "heat_96gib": "staged",
    "heat_managed": "managed",
    "heat_managed_faults": "managed",
    "maxwell_96gib": "staged",
    "pde_96gib": "staged",
    "wave_96gib": "staged",
}


@pytest.mark.parametrize("deck", sorted(SHIPPED_DECKS.glob("*.toml")), ids=lambda path: path.stem)
def test_every_deck_plans(spillway, deck):
    keys = tomllib.loads(deck.read_text())
    overrides = [] if "gpu_memory" in keys.get("run", {}) else ["run.gpu_memory=12 GiB"]
    shape = keys["grid"].get("shape")
    if "file" in keys.get(
        "image", {}
    ):  # Scans are not shipped, so every grey level stands in for one.
        scan = spillway.folder / "scan.tif"
        tifffile.imwrite(scan, np.arange(256, dtype=np.uint8).reshape(2, 8, 16))
        overrides.append(f"image.file={scan}")
        shape = np.multiply([16, 8, 2], keys["image"].get("repeat", 1)).tolist()
    if deck.stem == "heat_bowl":  # Its source is another deck's output.
        overrides.append("heat.source=1e5")
    # With any real GPU hidden, the plan is the same everywhere and no memory mode is refused.
    plan = spillway.plan(deck, *overrides, env={"CUDA_VISIBLE_DEVICES": ""})
    assert plan["shape"] == shape
    assert plan["memory"] == MEMORY_IN_12_GIB.get(deck.stem, "device")
    assert plan["steps"] > 0
    assert [warning for warning in plan["warnings"] if "is available" not in warning] == []


def test_hot_sphere_cools_as_it_would_in_endless_steel(spillway):
    recorded = spillway.run(SHIPPED_DECKS / "heat_sphere.toml", "run.backend=auto").receivers()
    # At the centre, the faces are hardly felt by the end.
    s = 0.022 / math.sqrt(4 * 45 / 3.8e6 * recorded["time"][-1])
    centre = 300 + 500 * (math.erf(s) - 2 * s * math.exp(-s * s) / math.sqrt(math.pi))
    assert recorded["traces"][0, 0] == pytest.approx(800)
    assert recorded["traces"][0, -1] == pytest.approx(centre, abs=2)


def test_laser_pulse_leaves_its_energy_in_the_section(spillway):
    output = spillway.run(SHIPPED_DECKS / "heat_pulse_2d.toml", "run.backend=auto")
    power = 4e12 * math.sqrt(math.pi) * 3e-4 * 5e-5 * 1e-5
    energy = output.history()["energy"]
    assert_allclose(energy[-1] - energy[0], power * 1e-3, rtol=0.001)


def test_heat_sink_gives_off_the_dies_power_through_its_fins(spillway):
    output = spillway.run(
        SHIPPED_DECKS / "heat_sink.toml", "run.backend=auto", "time.end=20", "time.dt=4"
    )
    result, history = output.summary()["result"], output.history()
    fins = 8 * 2 * (48 + 1.6) * 41.6
    assert_allclose(
        result["exposed_area"], (fins + 2 * 48**2 + 4 * 48 * 4.8 + 4 * 12.8 * 1.6) * 1e-6, rtol=3e-3
    )
    assert_allclose(result["flows"]["source"], 40)
    # Copper is nearly at one temperature, and so warms as a lump does.
    copper, die = result["materials"]
    conductance = 30 * result["exposed_area"]
    lump = (
        40 / conductance * -np.expm1(-conductance * history["time"] / (3.45e6 * copper["volume"]))
    )
    assert_allclose(history["mean"] - 25, lump, atol=0.4)
    assert die["mean"] - copper["max"] > 0.9 * 2e-5 * 40 / 0.0128**2
    assert result["energy_imbalance"] < 1e-6


def test_laser_track_melts_with_the_beams_energy(spillway):
    output = spillway.run(
        SHIPPED_DECKS / "heat_laser_track.toml", "run.backend=auto", "time.end=3e-4"
    )
    result = output.summary()["result"]
    assert_allclose(result["heats"]["source"], 70 * 3e-4 * (1 - math.exp(-5)), rtol=1e-3)
    assert result["energy_imbalance"] < 1e-6
    melted = output.field("statistics.h5") > 0.5
    assert melted[-1, 16, 15:38].all() and not melted[:8].any() and not melted[..., 50:].any()


def test_layered_shot_records_the_direct_wave_and_the_sea_floor(spillway):
    # One line of the model, with a streamer close to the source, until the first echo has passed.
    path = SHIPPED_DECKS / "wave_layered.toml"
    overrides = [
        "grid.shape=[13,5,28]",
        "grid.origin=[290,280,0]",
        "receivers.line={ start = [375, 300, 15], end = [400, 300, 15], count = 2 }",
        "time.end=0.5",
    ]
    output = spillway.run(path, *overrides)
    assert {"gather.sgy", "gather.png", "fields_000400.h5"} <= output.names()
    recorded = output.receivers()
    water = tomllib.loads(path.read_text()) | {"wave": {"velocity": 1500}}
    direct, early = exact_traces(water, recorded), recorded["time"] < 0.3
    assert misfit(recorded["traces"][:, early], direct[:, early]) < 0.02

    # The floor is midway between the nodes at 240 and 250 m. Its echo has a ghost at each end.
    image = exact_traces(water, recorded, ricker(15), [303, 300, 2 * 245 - 12.5])
    image -= exact_traces(water, recorded, ricker(15), [303, 300, 2 * 245 + 12.5])
    echo = (2100 - 1500) / (2100 + 1500) * image
    assert misfit(recorded["traces"][:, ~early], echo[:, ~early]) < 0.2


def test_ultrasound_array_focuses(spillway):
    # Coarser, and only as wide as the array and as deep as the focus.
    path = SHIPPED_DECKS / "wave_ultrasound.toml"
    overrides = [
        "grid.shape=[49,49,49]",
        f"grid.spacing={0.016 / 48}",
        "grid.origin=[-0.008,-0.008,0]",
        'boundary.all={ type = "absorbing", thickness = 8 }',
        "receivers.line={ start = [0, 0, 0.014], end = [0, 0, 0.016], count = 2 }",
        "time.dt=4e-8",
        "time.end=1.65e-5",
    ]
    output = spillway.run(path, *overrides)
    recorded = output.receivers()
    expected = np.zeros_like(recorded["traces"])
    for x, y in 5e-4 * (np.argwhere(np.ones((33, 33))) - 16):
        if math.hypot(x, y) <= 0.008:
            burst = tone_burst(1e6, 4, (0.0179 - math.hypot(x, y, 0.016)) / 1482)
            distance = np.linalg.norm(recorded["positions"] - [x, y, 0], axis=1, keepdims=True)
            expected += 2 * 50 * burst(recorded["time"] - distance / 1482) / (4 * np.pi * distance)
    assert_allclose(np.abs(recorded["traces"]).max(1), np.abs(expected).max(1), rtol=0.05)
    across_focus = output.field("peak.h5")[-1]
    assert across_focus[24, 24] == across_focus.max() == pytest.approx(expected.max(), rel=0.05)
    assert across_focus[24, 24 + 6] < 0.25 * across_focus.max()  # The first null is at 2 mm.


def test_bowl_heats_the_bone_most_and_the_brain_at_its_focus(spillway):
    # In one section, with a crop of its own.
    plane = ["grid.shape=[101,1,161]", "grid.origin=[-0.02,0,0]"]
    shot = spillway.run(SHIPPED_DECKS / "wave_bowl.toml", *plane, into="shot")
    focus = shot.summary()["result"]["focus"]
    assert_allclose(focus["position"], [0, 0, 0.037], atol=0.004)
    assert focus["peak"] < focus["highest"] and shot.summary()["warnings"] == []
    heated = spillway.run(
        SHIPPED_DECKS / "heat_bowl.toml",
        "grid.shape=[80,1,100]",
        "grid.origin=[-0.02,-2.5e-4,0.008]",
        f"heat.source.file={shot.path / 'statistics.h5'}",
    )
    result = heated.summary()["result"]
    power = shot.datasets("statistics.h5")["pressure_heating"].sum() * 4e-4**2 * 5e-4
    assert_allclose(result["heats"]["source"], 20 * power, rtol=0.01)
    dose = heated.datasets("statistics.h5")["temperature_dose"][:, 0]
    assert 0.013 < 0.008 + 5e-4 * dose.max(1).argmax() < 0.019
    assert abs(dose[round((focus["position"][2] - 0.008) / 5e-4)].argmax() - 40) <= 2


def test_buried_pipe_echoes_from_its_depth(spillway):
    path = SHIPPED_DECKS / "maxwell_pipe.toml"
    output = spillway.run(path)
    assert {"gather.png", "model.png", "preview.png"} <= output.names()
    bare = spillway.run(path, 'shape=[{material="sand", where="z < 0"}]', into="bare").receivers()
    echo = (output.receivers()["ey"] - bare["ey"])[40]  # Straight above the pipe.
    # The first to arrive runs through the air, and enters the sand at the critical angle.
    through_sand = np.sqrt(5) * (np.hypot(0.5, 0.35) + 0.35 - 2 * 0.05)
    by_air = 0.5 + 0.35 * 2 + np.sqrt(5) * (0.35 - 2 * 0.05)
    loudest = bare["time"][np.abs(echo).argmax()] - 1.5 / 5e8
    assert by_air / C - 5e-10 < loudest < through_sand / C + 5e-10
    assert np.abs(echo).max() > 0.2 * np.abs(bare["ey"][40]).max()
