"""What can be refused is refused before a long scan, which shows its progress and can be stopped."""

import resource
from functools import partial

import numpy as np
import pytest
from decks import heat_deck, varied
from harness import BAD_INPUT, FAILED, STOPPED, assert_mentions, assert_same_results
from wave_decks import RICKER, wave_deck

# Reading this velocity would take days.
HUGE = wave_deck(
    grid={"shape": [30000, 30000, 30000], "precision": None},
    wave={"velocity": "2000 + 100 * sin(x / 900 + y / 800) * cos(z / 700)"},
    source=[{"position": [50, 50, 50], "wavelet": RICKER}],
    time={"end": 1},
    output={"final": False},
)


@pytest.mark.parametrize(
    "override, named",
    [
        ("time.end=1", "host memory"),
        ("run.scratch=files", "run.scratch"),
        ("--walltime=soon", "--walltime"),
        ("time.ned=1", "time.ned"),
        ("time.end=-1", "time.end"),
        ("output.evrey=1", "output.evrey"),
        ("checkpoint.every=0", "checkpoint.every"),
        ("receivers={position=[9,9,9], interval=-1}", "receivers.interval"),
    ],
)
def test_cheap_refusal_comes_first(spillway, override, named):
    assert_mentions(spillway.refusal(HUGE, override), named)


@pytest.mark.parametrize("flags, status", [([], FAILED), (["--resume"], STOPPED)])
def test_scan_shows_progress_and_stops(spillway, flags, status):
    # The GPU that is promised here is looked for only after the scan.
    with spillway.started(HUGE, "run.backend=auto", "run.gpu_memory=1000 TiB", *flags) as run:
        assert_mentions(run.stdout.readline(), "set-up", "wave.velocity", "left")
        run.terminate()
        assert_mentions(run.communicate()[0], "by SIGTERM", "as it was")
    assert run.returncode == status and not (spillway.folder / "out").exists()


@pytest.mark.parametrize("command", ["run", "plan"])
def test_row_beyond_a_memory_cap_is_explained(spillway, command):
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (2**31, 2**31))
    deck = spillway.deck_file(heat_deck(grid={"shape": [10**9, 1, 1]}, heat={"initial": "x"}))
    result = spillway.call(command, deck, "run.backend=cpu", status=BAD_INPUT, preexec_fn=cap)
    assert_mentions(result.stderr, "grid.shape", "host memory", "ulimit -v")


def test_sources_that_share_a_wavelet_file_act_as_if_each_had_its_own(spillway):
    times = np.arange(4000) * 1e-4
    pulse = np.exp(-(((times - 0.1) / 0.02) ** 2)) * np.sin(90 * times) + 0.01 * np.sin(9e3 * times)
    decks = []
    for names in (["w"] * 4, ["w", "a", "b", "c"]):
        sources = []
        for i, (name, delay) in enumerate(zip(names, [0, 0.01, 0, 0.02], strict=True)):
            np.save(spillway.folder / f"{name}.npy", pulse)
            wavelet = {"file": f"{name}.npy", "interval": 1e-4, "delay": delay}
            sources.append({"position": [100 + 30 * i, 0, 100], "wavelet": wavelet})
        decks.append(varied(wave_deck(time={"end": 0.2}), source=sources))
    assert_same_results(spillway.run(decks[0]), spillway.run(decks[1], into="apart"))
