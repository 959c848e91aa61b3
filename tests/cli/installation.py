"""Checks on a copy of Spillway that is installed outside the checkout."""

import subprocess

from harness import Output, Spillway, assert_same_results, environment


def shell(*command, check=True, **options):
    result = subprocess.run(
        command, env=environment(), capture_output=True, text=True, check=False, **options
    )
    assert result.returncode == 0 or not check, result.stdout + result.stderr
    return result


def assert_runs_a_shipped_deck(prefix, spillway):
    """With the bits of the program under test."""
    deck = prefix / "share/spillway/inputs/heat_pulse_2d.toml"
    brief = "time.end=2e-5"  # The copy may be unoptimised.
    Spillway(prefix / "bin/spillway", spillway.folder).run(deck, brief, into="installed")
    assert_same_results(Output(spillway.folder / "installed"), spillway.run(deck, brief))

    typed = [prefix / "share/spillway/inputs/pde_gray_scott.toml", "time.end=5"]
    fresh = {"XDG_CACHE_HOME": str(spillway.folder / "cache")}
    installed = Spillway(prefix / "bin/spillway", spillway.folder).run(
        *typed, into="typed", env=fresh
    )
    assert_same_results(installed, spillway.run(*typed))

    submit = Spillway(prefix / "bin/spillway-submit", spillway.folder)
    assert f"{prefix}/bin/spillway run" in submit.call(deck, "--dry-run").stdout
    assert (prefix / "share/doc/spillway/docs/decks.md").is_file()
