"""Pieces of the decks that test heat in real parts."""

import struct

import numpy as np

VOID = {"name": "air", "conductivity": 0}
STEEL = {"name": "steel", "conductivity": 40, "heat_capacity": 4e6}
STEFAN_BOLTZMANN = 5.670374419e-8


def film(coefficient, ambient=300):
    return {"type": "convective", "coefficient": coefficient, "ambient": ambient}


def fixed(value):
    return {"type": "fixed", "value": value}


def box(material, low, high):
    return {"material": material, "box": {"min": list(low), "max": list(high)}}


def bar(cells, length, heat, **sections):
    """Along x, with a cross-section of 1 m^2."""
    return {
        "grid": {"shape": [cells, 1, 1], "spacing": [length / cells, 1, 1]},
        "heat": heat,
    } | sections


def centres(cells, length):
    return (np.arange(cells) + 0.5) * length / cells


def part_in_void(shape, cells=32, material=STEEL, **sections):
    """One shape of steel, in cells of 1 mm around the origin."""
    counts = np.broadcast_to(cells, 3)
    return {
        "grid": {"shape": counts, "spacing": 1e-3, "origin": -counts * 5e-4},
        "heat": {"initial": 400},
        "material": [VOID, material],
        "shape": [{"material": material["name"]} | shape],
        "boundary": {"exposed": film(100)},
        "time": {"steps": 0},
    } | sections


def result_of(output):
    return output.summary()["result"]


def cuboid_triangles(low, high):
    """[triangle, corner, axis], facing outwards."""
    quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    corners = np.array([[(low, high)[i >> axis & 1][axis] for axis in range(3)] for i in range(8)])
    return corners[[part for a, b, c, d in quads for part in ((a, b, c), (a, c, d))]].astype(float)


def sphere_triangles(radius, rings=24):
    """Its seam and poles meet only to within rounding, as an exporter's do."""
    polar, around = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), np.linspace(0, 2 * np.pi, 2 * rings + 1), indexing="ij"
    )
    points = radius * np.stack(
        [np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)], -1
    )
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.concatenate([np.stack(part, -2).reshape(-1, 3, 3) for part in ((a, b, c), (a, c, d))])


def binary_stl(triangles, header=b"a part"):
    facets = (struct.pack("<12fH", 0, 0, 0, *triangle.ravel(), 0) for triangle in triangles)
    return header.ljust(80) + struct.pack("<I", len(triangles)) + b"".join(facets)


def text_stl(triangles):
    lines = ["solid part"]
    for triangle in triangles:
        corners = ["      vertex {:.9e} {:.9e} {:.9e}".format(*corner) for corner in triangle]
        lines += ["  facet normal 0 0 0", "    outer loop", *corners, "    endloop", "  endfacet"]
    return "\n".join([*lines, "endsolid part", ""])
