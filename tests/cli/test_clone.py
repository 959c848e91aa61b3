"""What is committed builds and installs by itself, here with neither CUDA nor Kokkos."""

import os
import shlex
import shutil

import pytest
from harness import CHECKOUT
from installation import assert_runs_a_shipped_deck, shell


def test_installed_clone_runs(spillway):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is no git checkout")
    clone, prefix = spillway.folder / "clone", spillway.folder / "prefix"
    shell("git", "clone", CHECKOUT.as_uri(), clone)
    # Unoptimised, it builds in half the time and must give the same bits.
    options = ["BUILD_TESTING=OFF", "SPILLWAY_CUDA=OFF", "SPILLWAY_KOKKOS=OFF", "CMAKE_BUILD_TYPE="]
    shell("cmake", "--preset", "default", *(f"-D{option}" for option in options), cwd=clone)
    if further := shlex.split(os.environ.get("SPILLWAY_CLONE_OPTIONS", "")):
        shell("cmake", "build/default", *further, cwd=clone)
    shell("cmake", "--build", "--preset", "default", "--parallel", "2", cwd=clone)
    shell("cmake", "--install", "build/default", "--prefix", prefix, cwd=clone)
    shutil.rmtree(clone)
    assert_runs_a_shipped_deck(prefix, spillway)
