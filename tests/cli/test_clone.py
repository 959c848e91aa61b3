"""What is committed builds by itself and installs by pip, here with neither CUDA nor Kokkos."""

import os
import re
import shlex
import sys

import pytest
from harness import CHECKOUT, Output, assert_same_results
from installation import assert_runs_shipped_decks, shell

RUNTIMES = r"(linux-vdso|ld-|lib(c|m|dl|pthread|resolv|rt|gcc_s|stdc\+\+)\.so)"


def new_environment(folder):
    shell(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def test_pip_installs_a_git_url_and_a_wheel(spillway):
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is no git checkout")
    folder = spillway.folder
    commit = shell("git", "-C", CHECKOUT, "rev-parse", "HEAD").stdout.strip()
    # Unoptimised, it builds in half the time and must give the same bits.
    options = ["-DSPILLWAY_CUDA=OFF", "-DCMAKE_CXX_FLAGS_RELEASE="]
    options += shlex.split(os.environ.get("SPILLWAY_CLONE_OPTIONS", ""))
    settings = [f"--config-settings=cmake.define.{option.removeprefix('-D')}" for option in options]
    first = new_environment(folder / "first")
    url = f"git+{CHECKOUT.as_uri()}@{commit}"
    shell(first / "pip", "install", "--cache-dir", folder / "pip", *settings, url)
    script = """if True:
        import spillway
        spillway.run("heat_rod.toml", {"time.end": 0.1, "run.backend": "cpu"}).final.load()
    """
    shell(first / "spillway", "example", "heat_rod", cwd=folder)
    shell(first / "python", "-c", script, cwd=folder)
    rod = spillway.run(folder / "heat_rod.toml", "time.end=0.1", into="rod")
    assert_same_results(Output(folder / "out"), rod)
    assert "overview.png" in shell(first / "spillway-plot", "out", "-o", "f", cwd=folder).stdout

    # pip keeps the wheel that it built from a commit, which spares a second build.
    (wheel,) = (folder / "pip").rglob("spillway-*-py3-none-*.whl")
    second = new_environment(folder / "second")
    shell(second / "pip", "install", "--no-deps", "--no-index", wheel)
    assert_runs_shipped_decks(second, spillway)
    (program,) = second.parent.rglob("spillway_program/bin/spillway")
    needed = shell("ldd", program).stdout.splitlines()
    assert [n for n in needed if str(second.parent) not in n and not re.search(RUNTIMES, n)] == []
