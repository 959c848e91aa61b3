"""cmake --install, the packages, and the CTest helper that they carry."""

import re
import shutil

import pytest
from harness import toml_text
from installation import assert_is_installed, shell
from resumable_decks import HEAT

PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(Checks NONE)
enable_testing()
find_package(Spillway 0.1 REQUIRED)
set(deck DECK "my deck.toml" OVERRIDES run.backend=cpu "grid.shape=[7, 9, 11]")
"""


@pytest.fixture
def prefix(spillway):
    shell("cmake", "--install", spillway.program.parent, "--prefix", spillway.folder / "first")
    return (spillway.folder / "first").rename(spillway.folder / "moved")


def configure(spillway, prefix, tests):
    project = spillway.folder / "my project"
    project.mkdir(exist_ok=True)
    (project / "my deck.toml").write_text(toml_text(HEAT))
    (project / "CMakeLists.txt").write_text(PROJECT + tests)
    found = f"-DCMAKE_PREFIX_PATH={prefix}"
    return shell("cmake", "-S", project, "-B", spillway.folder / "build", found, check=False)


def test_installed_copy_runs(spillway, prefix):
    assert_is_installed(prefix, spillway)


def test_archive_runs(spillway):
    shell("cpack", "-B", spillway.folder, cwd=spillway.program.parent)
    (archive,) = spillway.folder.glob("spillway-*.tar.gz")
    shell("tar", "xf", archive, cwd=spillway.folder)
    assert_is_installed(spillway.folder / archive.name.removesuffix(".tar.gz"), spillway)


def test_debian_package_runs(spillway):
    if not (shutil.which("dpkg-shlibdeps") and shutil.which("file")):
        pytest.skip("a Debian package needs dpkg-dev and file")
    shell("cpack", "-G", "DEB", "-B", spillway.folder, cwd=spillway.program.parent)
    (package,) = spillway.folder.glob("spillway_*.deb")
    assert "libc6" in shell("dpkg-deb", "--field", package, "Depends").stdout
    shell("dpkg-deb", "--extract", package, spillway.folder / "root")
    assert_is_installed(spillway.folder / "root/usr", spillway)


def test_users_own_tests_pass_and_fail_as_they_should(spillway, prefix):
    spillway.run(HEAT, "output.every=100", "checkpoint.final=true", into="my project/good")
    tests = """
        spillway_add_test(NAME same ${deck} REFERENCE good/final.h5)
        spillway_add_test(NAME traces ${deck} REFERENCE good/receivers.h5 OUTPUT receivers.h5)
        spillway_add_test(NAME all ${deck} output.every=100 REFERENCE good)
        spillway_add_test(NAME other ${deck} heat.source=1 REFERENCE good/final.h5)
        spillway_add_test(NAME near ${deck} heat.source=1 REFERENCE good/final.h5 TOLERANCE 0.5)
        spillway_add_test(NAME broken ${deck} heat.sauce=1 REFERENCE good/final.h5)
    """
    assert configure(spillway, prefix, tests).returncode == 0
    report = shell("ctest", cwd=spillway.folder / "build", check=False).stdout
    outcomes = dict(re.findall(r"Test +#\d+: (\S+) \.+[ *]*(Passed|Failed|Not Run)", report))
    assert {"all.final.h5", "all.receivers.h5", "all.fields_000100.h5", "near"} < outcomes.keys()
    assert {name: outcome for name, outcome in outcomes.items() if outcome != "Passed"} == {
        "other": "Failed",
        "broken.run": "Failed",
        "broken": "Not Run",
    }


@pytest.mark.parametrize(
    "arguments, cure",
    [
        ("NAME a ${deck}", "needs NAME, DECK and REFERENCE"),
        ("NAME a ${deck} REFERENCE a.h5 TOLERENCE 1", "needs NAME, DECK and REFERENCE"),
        ("NAME a ${deck} REFERENCE .", "must hold outputs"),
        ("NAME a ${deck} REFERENCE ${CMAKE_BINARY_DIR}/a.out/final.h5", "REFERENCE elsewhere"),
    ],
)
def test_mistaken_call_is_refused(spillway, prefix, arguments, cure):
    result = configure(spillway, prefix, f"spillway_add_test({arguments})")
    assert result.returncode != 0 and cure in " ".join(result.stderr.split())
