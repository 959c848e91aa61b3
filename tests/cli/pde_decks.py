"""Decks for [pde], and manufactured solutions for them, which SymPy differentiates."""

import numpy as np
import sympy
from decks import AXES, cell_centres

X, Y, Z, T = sympy.symbols("x y z t")
POSITION = (X, Y, Z)
OPERATORS = {
    "laplace": lambda u: sum(sympy.diff(u, a, 2) for a in POSITION),
    "diffuse": lambda k, u: sum(sympy.diff(k * sympy.diff(u, a), a) for a in POSITION),
    "advect": lambda *v: sum(v[i] * sympy.diff(v[3], POSITION[i]) for i in range(3)),
} | {
    f"d{axes}": lambda u, axes=axes: sympy.diff(u, *map(sympy.Symbol, axes))
    for axes in ("x", "y", "z", "xx", "yy", "zz", "xy", "xz", "yz")
}


def pde_deck(fields, shape=(16, 1, 1), dt=1e-4, steps=10, pde=None, **sections):
    """On a box with sides of 1, in float64. A field may be given as just its rate."""
    fields = {
        name: {"rate": field} if isinstance(field, str) else field for name, field in fields.items()
    }
    grid = {"shape": list(shape), "spacing": [1 / n for n in shape], "precision": "float64"}
    return sections | {
        "grid": grid | sections.get("grid", {}),
        "pde": (pde or {}) | {"fields": fields},
        "time": sections.get("time", {"dt": dt, "steps": steps}),
    }


def symbolic(text, **names):
    return sympy.sympify(text, locals=OPERATORS | names)


def formula(expression):
    return str(expression).replace("**", "^").replace("Abs", "abs").replace("E", "exp(1)")


def at_centres(expression, grid, time=0.0):
    """As [z, y, x]."""
    function = sympy.lambdify((*POSITION, T), symbolic(expression), "numpy")
    grid = {"origin": [0, 0, 0]} | grid
    return function(*cell_centres(grid), time) + np.zeros(grid["shape"][::-1])


def exact_face(solution, name, kind):
    if kind in ("periodic", "insulated"):
        return kind
    outwards = -1 if name.endswith("min") else 1
    slope = outwards * sympy.diff(solution, POSITION[AXES.index(name[0])])
    return {"type": kind, "value": formula(solution if kind == "fixed" else slope)}


def manufactured(rate, solution, faces, key="rate"):
    """A field u with those faces, and the source that makes `solution` exact."""
    exact = symbolic(solution)
    source = sympy.diff(exact, T, 1 if key == "rate" else 2) - symbolic(rate, u=exact)
    return {
        "initial": formula(exact.subs(T, 0)),
        "initial_rate": None if key == "rate" else formula(sympy.diff(exact, T).subs(T, 0)),
        key: f"{rate} + ({formula(source)})",
        "boundary": {name: exact_face(exact, name, kind) for name, kind in faces.items()},
    }
