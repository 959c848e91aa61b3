"""Checks on a copy of Spillway that is installed outside the checkout."""

import subprocess

from harness import Output, Spillway, assert_same_results, environment


def shell(*command, check=True, **options):
    result = subprocess.run(
        command, env=environment(), capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0 or not check, result.stdout + result.stderr
    return result


def assert_is_installed(prefix, spillway):
    assert_runs_shipped_decks(prefix / "bin", spillway)
    assert (prefix / "share/spillway/inputs/heat_pulse_2d.toml").is_file()
    assert (prefix / "share/doc/spillway/docs/decks.md").is_file()


def assert_runs_shipped_decks(commands, spillway):
    """With the bits of the program under test."""
    copy = Spillway(commands / "spillway", spillway.folder)
    for name in ("heat_pulse_2d", "pde_gray_scott"):
        copy.call("example", name)
    deck = spillway.folder / "heat_pulse_2d.toml"
    brief = "time.end=2e-5"  # The copy may be unoptimised.
    copy.run(deck, brief, into="installed")
    assert_same_results(Output(spillway.folder / "installed"), spillway.run(deck, brief))

    typed = [spillway.folder / "pde_gray_scott.toml", "time.end=5"]
    fresh = {"XDG_CACHE_HOME": str(spillway.folder / "cache")}
    installed = copy.run(*typed, into="typed", env=fresh)
    assert_same_results(installed, spillway.run(*typed))

    submit = Spillway(commands / "spillway-submit", spillway.folder)
    assert f"{commands}/spillway run" in submit.call(deck, "--dry-run").stdout
