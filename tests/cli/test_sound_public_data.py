"""The ITRUSST benchmarks for ultrasound through the skull (Aubry and others, 2022)."""

import h5py
import numpy as np
from harness import public_file
from numpy.testing import assert_allclose
from sound_decks import layers_benchmark


def test_benchmark_4(spillway):
    with h5py.File(public_file("ultrasound/PH1-BM4-SC1_STRIDE.mat")) as file:
        stride = file["p_amp"][...]
    # Only as wide as the bowl and as deep as the focus, with thin layers and long steps.
    overrides = [
        "grid.shape=[131,131,149]",
        "grid.origin=[-0.0325,-0.0325,0]",
        'boundary.all={ type = "absorbing", thickness = 8 }',
        "time.dt=6.25e-8",
    ]
    output = spillway.run(layers_benchmark(end=8e-5), *overrides)
    focus = output.summary()["result"]["focus"]
    assert_allclose(focus["peak"], stride[:, 75:].max(), rtol=0.1)
    assert_allclose(focus["position"], [0, 0, 0.057], atol=1.001e-3)
    assert_allclose(focus["size"][::2], [4.34e-3, 27.3e-3], rtol=0.05)
    found = output.datasets("statistics.h5")["pressure_amplitude"][75:, 0].T
    assert np.abs(found - stride[5:-5, 75:149]).max() < 0.1 * focus["peak"]
