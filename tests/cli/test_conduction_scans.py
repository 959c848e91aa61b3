"""Published tortuosities of real scans, and values from an independent solver."""

import pytest
from harness import public_file
from pytest import approx


def scan_deck(name, last_pore_value, pore=1, solid=0, **conduction):
    return {
        "image": {"file": public_file(f"scans/{name}")},
        "material": [
            {"values": [0, last_pore_value], "conductivity": pore},
            {"values": [last_pore_value + 1, 255], "conductivity": solid},
        ],
        "conduction": {"axis": "all", "tolerance": 1e-4} | conduction,
        "output": {"final": False},
    }


def result_of(spillway, deck):
    result = spillway.run(deck, "run.backend=auto").summary()["result"]
    print(result)
    return result


def needs_gpu(spillway):
    if not spillway.has_backend("cuda"):
        pytest.skip("it takes minutes without a GPU")


def test_fiberform_voids(spillway):
    result = result_of(spillway, scan_deck("100_fiberform.tif", 89))
    assert result["volume_fractions"][0] == 0.83286
    assert result["tortuosity"] == approx([1.312885, 1.133706, 1.182935], rel=1e-6)


def test_fiberform_voids_as_puma_publishes_them(spillway):
    deck = scan_deck("100_fiberform.tif", 89, axis="x", fixed_on="centres")
    assert result_of(spillway, deck)["tortuosity"] == approx(1.3133487, rel=1e-4)


@pytest.mark.parametrize("axis, expected", [("x", 0.0482783), ("y", 0.7078741), ("z", 0.2394233)])
def test_fiberform_in_air(spillway, axis, expected):
    deck = scan_deck("100_fiberform.tif", 89, 0.0257, 12, axis=axis, tolerance=1e-3)
    assert result_of(spillway, deck)["effective_conductivity"] == approx(expected, rel=1e-4)


def test_cast_iron_is_close_to_chfem(spillway):
    deck = {
        "image": {"file": public_file("scans/ggg40_100.raw"), "shape": [100] * 3, "type": "uint8"},
        "material": [{"value": 87, "conductivity": 129.0}, {"value": 182, "conductivity": 80.4}],
        "conduction": {"axis": "x", "drive": "periodic", "tolerance": 1e-4},
        "output": {"final": False},
    }
    assert result_of(spillway, deck)["effective_conductivity"] == approx(85.2493, rel=1e-3)


def test_electrode_pores(spillway):
    needs_gpu(spillway)
    result = result_of(spillway, scan_deck("electrode.tiff", 0))
    assert result["volume_fractions"][0] == 7_548_361 / 256**3
    assert result["tortuosity"] == approx([2.20976, 2.07641, 2.07724], rel=1e-5)
    # TauFactor's published values are loosely converged.
    assert result["tortuosity"][1:] == approx([2.0766, 2.07716], rel=2e-4)
