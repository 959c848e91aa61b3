"""The tortuosity of a scan's pores, along each axis."""

import sys

import tifffile

import spillway

scan = tifffile.imread(sys.argv[1])  # [z, y, x], in which pores are dark
result = spillway.run(
    {
        "grid": {"spacing": 1.3e-6},
        "image": {"file": scan, "threshold": 90},
        "material": [
            {"name": "pore", "value": 0, "conductivity": 1},
            {"name": "solid", "value": 1, "conductivity": 0},
        ],
        "conduction": {"axis": "all"},
    }
)
print(result.summary["result"]["tortuosity"])
result.plot().savefig("tortuosity.png")
