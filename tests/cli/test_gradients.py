"""The gradient against central differences, the adjoint source, the image, and bad traces."""

import shutil

import h5py
import numpy as np
import pytest
from decks import FACES, saved_field, varied
from harness import assert_mentions, assert_same_results
from survey_decks import (
    RICKER,
    SHOTS,
    SPREAD,
    THIN,
    WAVE,
    alone,
    gradient_of,
    misfit_of,
    observed,
    relative_error,
)

EXACT = varied(WAVE, grid={"precision": "float64"}, survey={"positions": SHOTS[::2]})
AT_EDGES = {"positions": [*SPREAD, [0, 0, 150], [398, 0, 300], [200, 0, 4]]}
SOLID = {
    "survey": {"positions": [[12, 30, 21], [80, 3, 60]]},
    "receivers": {"positions": [[85, 60, 15], [0, 0, 70], [41, 79, 33]]},
    "time": {"end": 0.2},
}
CASES = {
    "order 2": {"wave": {"order": 2}, "receivers": AT_EDGES},
    "order 4, with a step of its own": {"wave": {"order": 4}, "time": {"dt": 0.0013}},
    "order 8, with rigid faces": {
        "boundary": {"x_min": "rigid", "z_max": "rigid", "x_max": "free", "z_min": THIN},
        "receivers": AT_EDGES,
        "survey": {"positions": [[0, 0, 300], [3, 0, 102]]},
    },
    "corrected samples": {
        "grid": {"shape": [121, 1, 21], "spacing": [10, 10, 15]},
        "receivers": {"positions": [[1150, 0, 90], [600, 0, 200]], "interval": 0.004},
        "boundary": {"all": None},
        "time": {"end": 0.9},
    },
    "3D": SOLID | {"grid": {"shape": [10, 9, 8]}},
    "3D, swapped": SOLID
    | {"grid": {"shape": [10, 27, 8]}, "boundary": {"z_max": "rigid"}, "wave": {"order": 4}},
    "1D": {
        "grid": {"shape": [1, 1, 31]},
        "boundary": {"z_min": THIN},
        "survey": {"positions": [[0, 0, 33]]},
        "receivers": {"positions": [[0, 0, 250]]},
    },
}


def with_velocity(spillway, deck, velocity):
    return varied(deck, wave={"velocity": saved_field(spillway.folder, "velocity", velocity)})


def directions(shape, shot):
    """Random on every node, on the faces alone, and around a source alone."""
    anywhere = np.random.default_rng(1).standard_normal(shape)
    faces = anywhere.copy()
    faces[tuple(slice(1, -1) if count > 1 else slice(None) for count in shape)] = 0
    apart = np.abs(np.moveaxis(np.indices(shape), 0, -1) - np.divide(shot[::-1], 10)).max(axis=-1)
    return anywhere, faces, anywhere * (apart < 1.5)


@pytest.mark.parametrize("case", CASES)
def test_gradient_matches_central_differences(spillway, case):
    deck = observed(spillway, varied(EXACT, **CASES[case]), "1800 + 150 * sin(x / 70 + z / 45)")
    shape = deck["grid"]["shape"][::-1]
    # Every node is the fastest, so any change moves what the step and the layers would suit.
    velocity = np.full(shape, 1900.0)
    output = spillway.run(with_velocity(spillway, deck, velocity))
    assert ("dispersion_removed" in output.attributes("receivers.h5")) or "corrected" not in case
    assert output.summary()["streamed_axis"] == "y" or "swapped" not in case
    for direction in directions(shape, deck["survey"]["positions"][0]):
        above, below = (
            misfit_of(spillway.run(with_velocity(spillway, deck, velocity + change), into="near"))
            for change in (0.01 * direction, -0.01 * direction)
        )
        slope = (gradient_of(output) * direction).sum()
        assert slope == pytest.approx((above - below) / 0.02, rel=1e-6, abs=0)


def test_misfit_is_smooth_where_a_plain_run_begins_to_correct_its_traces(spillway):
    deck = varied(EXACT, grid={"shape": [61, 1, 21]}, time={"end": 0.6})
    deck |= {"boundary": {}, "survey": {"position": [20, 0, 100]}}
    deck |= {"receivers": {"positions": [[200, 0, 100], [580, 0, 100]], "interval": 0.002}}
    for velocity, corrects in [(1783.5, True), (1784.5, False)]:
        plain = spillway.run(deck, f"wave.velocity={velocity}")
        assert ("dispersion_removed" in plain.attributes("receivers.h5")) == corrects
    deck = observed(spillway, deck, 1783)
    true, below, middle, above = (
        spillway.run(deck, f"wave.velocity={velocity}", into=f"at_{velocity}")
        for velocity in (1783, 1783.5, 1784, 1784.5)
    )
    assert misfit_of(true) == 0
    assert gradient_of(middle).sum() == pytest.approx(misfit_of(above) - misfit_of(below), 1e-3, 0)


def test_the_automatic_step_stays_where_stability_sets_it(spillway):
    fast = "z > 250 ? 6000 : 1500"
    deck = observed(spillway, EXACT, fast)
    steps = {
        spillway.plan(varied(deck, wave={"velocity": f"({fast}) + {change}"}))["dt"]
        for change in (-1, 0, 1)
    }
    assert steps == {spillway.plan(varied(EXACT, wave={"velocity": fast}))["dt"]}


def test_misfit_is_half_the_sum_of_squares_and_0_for_the_true_model(spillway):
    deck = observed(spillway, WAVE)
    output = spillway.run(deck)
    field = spillway.run(varied(deck, wave={"velocity": "1560 + z + x / 3"}), into="true")
    residual = output.receivers()["traces"].astype(float) - field.receivers()["traces"]
    assert misfit_of(output) == pytest.approx((residual**2).sum() / 2, rel=1e-12)
    assert output.history()["misfit"].sum() == pytest.approx(misfit_of(output), rel=1e-12)
    assert misfit_of(field) == 0 and not gradient_of(field).any()


def save_traces(spillway, name, traces, times, **more):
    with h5py.File(spillway.folder / name, "w") as file:
        file.update({"traces": traces, "time": times, **more})


def test_an_adjoint_source_of_ones_own(spillway):
    """The misfit is the sum of the traces' fourth powers."""
    deck = varied(alone(EXACT, SHOTS[0]), boundary=dict.fromkeys(FACES[:2] + FACES[5:], "rigid"))
    deck = varied(deck, time={"dt": 1e-3})
    velocity = np.random.default_rng(2).uniform(1700, 1800, (31, 1, 41))
    found = spillway.run(with_velocity(spillway, deck, velocity)).receivers()
    save_traces(spillway, "own.h5", 4 * found["traces"] ** 3, found["time"])
    own = with_velocity(spillway, deck, velocity) | {"gradient": {"adjoint_source": "own.h5"}}
    output = spillway.run(own, into="own")
    assert "result" not in output.summary() and "shot" not in output.receivers()
    direction = directions(velocity.shape, SHOTS[0])[0]
    above, below = (
        (spillway.run(with_velocity(spillway, deck, near)).receivers()["traces"] ** 4).sum()
        for near in (velocity + 0.01 * direction, velocity - 0.01 * direction)
    )
    assert (gradient_of(output) * direction).sum() == pytest.approx((above - below) / 0.02, 1e-6, 0)


def test_image_is_the_correlation_of_two_plain_runs_over_the_illumination(spillway):
    deck = varied(alone(EXACT, SHOTS[0]), boundary={"all": "rigid"}, time={"dt": 1e-3})
    found = spillway.run(deck, "output.every=1", into="forward")
    forward = np.array([found.field(file.name) for file in found.snapshots()])
    times = found.receivers()["time"]
    traces = np.outer([1, -2, 0.5, 3], np.exp(-(((times - 0.25) / 0.02) ** 2)) * np.sin(90 * times))
    save_traces(spillway, "own.h5", traces, times, positions=SPREAD)
    sent_back = [{"wavelet": {"type": "traces", "file": "own.h5", "reverse": True}}]
    found = spillway.run(deck | {"source": sent_back}, "output.every=1", into="backward")
    backward = np.array([found.field(file.name) for file in found.snapshots()])[::-1]
    light = (forward[:-1] ** 2).sum(axis=0)
    expected = (forward * backward).sum(axis=0) / (light + 1e-6 * light.max())
    output = spillway.run(deck | {"gradient": {"adjoint_source": "own.h5", "image": True}})
    assert relative_error(gradient_of(output, "image"), expected) < 1e-4


def test_image_does_not_depend_on_the_steps_in_a_sample(spillway):
    deck = varied(observed(spillway, EXACT, time={"dt": 0.0005}), gradient={"image": True})
    images = [
        gradient_of(spillway.run(deck, "time.dt=0.0005", f"receivers.interval={interval}"), "image")
        for interval in (0.0005, 0.002)
    ]
    assert relative_error(*images) < 0.02


def test_a_fast_body_is_imaged_where_it_lies(spillway):
    shots = {"line": {"start": [50, 0, 20], "end": [550, 0, 20], "count": 6}}
    spread = {"line": {"start": [0, 0, 10], "end": [600, 0, 10], "count": 31}}
    deck = varied(WAVE, grid={"shape": [61, 1, 41]}, wave={"velocity": 1500}, time={"end": 0.7})
    deck |= {"survey": shots, "receivers": spread, "boundary": {}}
    deck = observed(spillway, deck, "1500 + 300 * exp(-((x - 340)^2 + (z - 250)^2) / 15^2)")
    image = gradient_of(spillway.run(deck, "gradient.image=true"), "image")[10:, 0]
    assert np.unravel_index(np.abs(image).argmax(), image.shape) == (15, 34)


def test_float32_is_near_float64_at_any_amplitude(spillway):
    exact = gradient_of(spillway.run(observed(spillway, EXACT)))
    faint = varied(EXACT, grid={"precision": "float32"}, source=[{"wavelet": RICKER}])
    faint["source"][0]["amplitude"] = 1e-9
    assert relative_error(1e18 * gradient_of(spillway.run(observed(spillway, faint))), exact) < 1e-3


@pytest.mark.parametrize("case", ["order 2", "3D, swapped"])
def test_bits_depend_on_the_deck_alone(spillway, case):
    deck = varied(WAVE, **CASES[case])
    deck = varied(observed(spillway, deck), gradient={"image": True})
    expected = spillway.run(deck, into="usual")
    assert expected.summary()["taped_steps"] < expected.summary()["steps"] / 4
    for plan in (
        ["run.stored_states=1", "run.steps_per_pass=60", "run.shots_at_once=5"],
        ["run.stored_states=3", "run.steps_per_pass=9", "run.slab=5", "run.shots_at_once=2"],
        ["run.scratch=files", "run.stored_states=2"],
    ):
        assert_same_results(spillway.run(deck, *plan), expected)


def test_output_can_be_a_part_of_the_grid(spillway):
    deck = observed(spillway, varied(WAVE, **CASES["3D, swapped"]))
    whole = gradient_of(spillway.run(deck))
    part = spillway.run(deck, "output.crop.y=[3, 20]", "output.stride=[3, 2, 2]")
    assert (gradient_of(part) == whole[::2, 3:20:2, ::3]).all()


@pytest.mark.parametrize(("theirs", "ours"), [(0.004, 0.001), (0.0005, 0.003), (0.003, 0.002)])
def test_another_interval_is_resampled(spillway, theirs, ours):
    deck = varied(EXACT, time={"dt": 0.0005}, receivers={"interval": ours})
    expected = spillway.run(observed(spillway, deck), into="same")
    other = observed(spillway, deck, receivers={"interval": theirs})
    if theirs < ours:  # This hum would pass for a wave of 17 Hz.
        with h5py.File(spillway.folder / "field/receivers.h5", "r+") as file:
            times = file["time"][...]
            hum = np.sin(2 * np.pi * 350 * times) * np.sin(np.pi * times / times[-1]) ** 2
            file["traces"][...] += 0.05 * hum
    output = spillway.run(other)
    assert misfit_of(output) == pytest.approx(misfit_of(expected), rel=2e-3)
    assert relative_error(gradient_of(output), gradient_of(expected)) < 2e-3


def test_segy_gives_both_the_geometry_and_the_traces(spillway):
    expected = spillway.run(observed(spillway, WAVE, receivers={"segy": True}), into="first")
    shutil.move(spillway.folder / "field/gather.sgy", spillway.folder / "FIELD.SGY")
    sections = {"survey": {"file": "FIELD.SGY"}, "gradient": {"observed": {"file": "FIELD.SGY"}}}
    output = spillway.run(WAVE | sections | {"receivers": {}})
    assert relative_error(gradient_of(output), gradient_of(expected)) < 5e-3


def test_a_plain_run_says_where_its_source_was(spillway):
    deck = observed(spillway, alone(WAVE, SHOTS[0]))
    moved = deck | {"source": alone(WAVE, SHOTS[1])["source"]}
    assert_mentions(spillway.refusal(moved), "the source of its trace 0 lies at [43, 0, 21.5]")
    guns = varied(WAVE, source=[{"wavelet": RICKER, "offsets": [[0, 0, 0], [30, 0, 0]]}])
    deck = observed(spillway, alone(guns, SHOTS[0]))
    survey = guns | {"survey": {"position": SHOTS[0]}, "gradient": deck["gradient"]}
    assert misfit_of(spillway.run(survey)) == misfit_of(spillway.run(deck))


def test_what_is_said_of_traces_saved_by_hand(spillway):
    deck = varied(WAVE, survey={"positions": SHOTS[:1]}, time={"end": 0.36})
    found = spillway.run(varied(deck, receivers={"interval": 0.002}), into="field").receivers()
    deck |= {"gradient": {"observed": "own.h5"}}
    save_traces(spillway, "own.h5", found["traces"], found["time"].astype("f4"))
    assert misfit_of(spillway.run(deck)) < 1e-4 * (found["traces"] ** 2).sum()
    save_traces(spillway, "own.h5", found["traces"] * [[1], [0], [1], [0]], found["time"])
    assert_mentions(spillway.warnings(deck), "2 trace(s), from trace 1 on, are 0 throughout")
    save_traces(spillway, "own.h5", found["traces"][:, ::10], found["time"][::10])
    assert_mentions(spillway.warnings(varied(deck, time={"dt": 0.001})), "cannot hold the sources'")
    save_traces(spillway, "own.h5", found["traces"].T, found["time"])
    assert_mentions(spillway.refusal(deck), "[receiver, sample]")


def spoil(name, place, value):
    def change(file):
        file[name][place] = value

    return change


@pytest.mark.parametrize(
    ("sections", "change", "words"),
    [
        ({"survey": {"positions": SHOTS[:4]}}, None, "20 traces in 5 shot(s), and the deck 16"),
        ({"receivers": {"positions": SPREAD[:3]}}, None, "shot 0 has 4 there, and 3 receivers"),
        ({}, spoil("shot", 7, 7), "shot 1 has 3 there"),
        ({}, spoil("positions", (9, 2), 161), "shot 2: the receiver of its trace 9 lies at"),
        ({"survey": {"positions": SHOTS[::-1]}}, None, "shot 0: the source of its trace 0"),
        ({"time": {"end": 0.3}}, None, "set time.end = 0.35"),
        ({}, spoil("traces", (6, 40), np.nan), "nan in trace 6, at sample 40"),
        ({}, spoil("time", 5, 1), "uneven"),
        ({"wave": {"q": 50}}, None, "wave.q: [gradient] is for media with no loss"),
        ({"wave": {"density": "1000 + z"}}, None, "wave.density: [gradient] is for a uniform"),
        ({"gradient": {"adjoint_source": "a.h5"}}, None, "keep one of them"),
        ({"gradient": {"observed": None}}, None, "gradient.observed: missing"),
        ({"gradient": {"observed": "none.sgy"}}, None, "none.sgy"),
        ({"output": {"directory": "field"}}, None, "would replace its own input"),
    ],
)
def test_refusals(spillway, sections, change, words):
    deck = observed(spillway, WAVE)
    if change:
        with h5py.File(spillway.folder / "field/receivers.h5", "r+") as file:
            change(file)
    assert_mentions(spillway.refusal(varied(deck, **sections)), "deck.toml", words)
