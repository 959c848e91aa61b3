"""Compiled equations are kept, and nothing in the cache can spoil a run."""

import os
import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Output, assert_mentions, assert_same_results
from pde_decks import pde_deck

DECK = pde_deck({"secret": {"initial": "x", "rate": "0.4321 * laplace(secret) - exp(secret)"}})


@pytest.fixture
def cache(spillway):
    return {"XDG_CACHE_HOME": str(spillway.folder / "cache")}


def compiled(output):
    return output.summary()["performance"]["compiled_kernels"]


def entries(spillway):
    return [file for file in (spillway.folder / "cache/spillway").iterdir() if file.stat().st_size]


def test_jobs_that_start_at_once_compile_once_for_all_their_numbers(spillway, cache):
    deck = spillway.deck_file(DECK)

    def job(number):
        rate = f"pde.fields.secret.rate=0.{number + 1} * laplace(secret) - exp(secret)"
        return spillway.run(deck, rate, into=f"job{number}", env=cache)

    with ThreadPoolExecutor(6) as pool:
        outputs = list(pool.map(job, range(6)))
    assert sum(map(compiled, outputs)) == len(entries(spillway)) == 1
    assert len({output.field().tobytes() for output in outputs}) == 6
    assert stat.S_IMODE((spillway.folder / "cache/spillway").stat().st_mode) == 0o700


def test_damaged_entry_is_made_again(spillway, cache):
    first = spillway.run(DECK, into="first", env=cache)
    (entry,) = entries(spillway)
    sound = entry.read_bytes()
    for damaged in (sound[:100], sound[:-2000] + bytes([sound[-2000] ^ 1]) + sound[-1999:]):
        entry.write_bytes(damaged)
        output = spillway.run(DECK, env=cache)
        assert compiled(output) == 1
        assert_same_results(output, first)
    assert compiled(spillway.run(DECK, env=cache)) == 0


def test_a_home_that_cannot_be_written_and_an_entry_that_others_can(spillway):
    (spillway.folder / "home").write_text("Not even root can make a folder in a file.")
    (spillway.folder / "tmp").mkdir()
    env = {
        "XDG_CACHE_HOME": None,
        "HOME": str(spillway.folder / "home"),
        "TMPDIR": str(spillway.folder / "tmp"),
    }
    assert [compiled(spillway.run(DECK, env=env)) for _ in range(2)] == [1, 0]
    for file in (spillway.folder / "tmp").glob("*/*"):
        file.chmod(0o666)
    assert compiled(spillway.run(DECK, env=env)) == 1


def test_the_compiler_sees_no_text_of_the_deck(spillway, cache):
    spy = spillway.folder / "my compiler"
    spy.write_text(
        '#!/bin/sh\nfor a; do echo "$a"; case $a in *.cpp) cat "$a";; esac; done >seen\nexec g++ "$@"\n'
    )
    spy.chmod(0o700)
    spillway.run(DECK, env=cache | {"CXX": str(spy)})
    seen = (spillway.folder / "seen").read_text()
    assert "struct Update" in seen and "secret" not in seen and "4321" not in seen


def test_with_no_compiler(spillway, cache):
    bare = cache | {"PATH": os.devnull, "CXX": None}
    assert_mentions(spillway.refusal(DECK, env=bare), "needs a C++ compiler", "CXX")
    assert_mentions(spillway.refusal(DECK, env=cache | {"CXX": "false"}), "could not compile")
    assert spillway.plan(DECK, env=bare)["stable_dt"] > 0
    table = spillway.call("bench", "--cpu", "--size=4MiB", env=bare)
    assert "pde is left out" in table.stderr and "general_kernel" in table.stdout
    spillway.run(DECK, into="compiled", env=cache)
    assert_same_results(spillway.run(DECK, env=bare), Output(spillway.folder / "compiled"))


@pytest.mark.parametrize("fused", [False, True])
def test_with_no_compiler_a_run_takes_the_form_that_is_kept(spillway, cache, fused):
    deck = {
        "grid": {"shape": [20, 20, 20], "spacing": 1},
        "pde": {"method": "euler", "fields": {"u": {"initial": "x", "rate": "laplace(u)"}}},
        "time": {"dt": 0.1, "steps": 9},
    }
    first = spillway.run(deck, f"run.fusion={str(fused).lower()}", into="compiled", env=cache)
    second = spillway.run(deck, env=cache | {"PATH": os.devnull, "CXX": None})
    assert first.summary()["fused"] == second.summary()["fused"] == fused
    assert_same_results(second, first)


def test_clang_gives_the_bits_of_gcc(spillway, cache):
    clang = shutil.which("clang++") or shutil.which("clang++-14")
    if not clang:
        pytest.skip("there is no Clang")
    deck = [DECK, "grid.precision=float32", "pde.order=4", 'boundary.x_min={type="fixed", value=1}']
    output = spillway.run(*deck, env=cache | {"CXX": clang})
    assert compiled(output) == 1
    assert_same_results(output, spillway.run(*deck, into="usual"))
