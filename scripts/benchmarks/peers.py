"""The same problems in Devito, py-pde, gprMax and TauFactor."""

import contextlib
import importlib.util
import io
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any


def tuned_devito_rate(equations: list[Any], shape: list[int], steps: int) -> float:
    """Gcell/s with OpenMP at the best of several block sizes."""
    devito = importlib.import_module("devito")
    devito.configuration["log-level"] = "ERROR"
    operator = devito.Operator(equations, opt="advanced", language="openmp")

    def seconds(count: int, block: tuple[int, int]) -> float:
        """By its own timers, which leave out its Python."""
        sizes = {"x0_blk0_size": min(block[0], shape[2]), "y0_blk0_size": min(block[1], shape[1])}
        sections = operator.apply(time_m=0, time_M=count - 1, **sizes)
        return float(sum(section.time for section in sections.values()))

    blocks = [(8, 8), (16, 16), (32, 8), (32, 16), (64, 8), (64, 32), (128, 4)]
    seconds(2, blocks[0])
    best = min(blocks, key=lambda block: seconds(4, block))
    return math.prod(shape) * steps / seconds(steps, best) / 1e9


def devito_rate(shape: list[int], order: int, steps: int) -> float:
    """Order 2 stands for heat."""
    devito = importlib.import_module("devito")
    grid = devito.Grid(shape=shape[::-1], extent=[n - 1.0 for n in shape[::-1]])
    u = devito.TimeFunction(
        name="u", grid=grid, space_order=order, time_order=1 if order == 2 else 2
    )
    u.data[:] = 1 + importlib.import_module("numpy").random.random(shape[1::-1])
    if order == 2:
        step = devito.Eq(u.forward, u + 0.1 * u.laplace)
    else:
        medium = devito.Function(name="m", grid=grid)
        medium.data[:] = 0.06
        step = devito.Eq(u.forward, 2 * u - u.backward + medium * u.laplace)
    return tuned_devito_rate([step], shape, steps)


def devito_gray_scott(shape: list[int], steps: int) -> float:
    devito = importlib.import_module("devito")
    grid = devito.Grid(shape=shape[::-1], extent=[n - 1.0 for n in shape[::-1]])
    u, v = (devito.TimeFunction(name=name, grid=grid, space_order=2) for name in "uv")
    ripple = importlib.import_module("numpy").random.random(shape[1::-1])
    u.data[:], v.data[:] = 0.4 + 0.2 * ripple, 0.3 - 0.1 * ripple
    equations = [
        devito.Eq(u.forward, u + 0.5 * (0.2 * u.laplace - u * v * v + 0.03 * (1 - u))),
        devito.Eq(v.forward, v + 0.5 * (0.1 * v.laplace + u * v * v - 0.09 * v)),
    ]
    return tuned_devito_rate(equations, shape, steps)


def py_pde_gray_scott(shape: list[int], steps: int) -> float:
    """With its compiled stepper, after a first call that compiles it."""
    pde = importlib.import_module("pde")
    grid = pde.UnitGrid(shape[::-1])
    ranges = ((0.4, 0.6), (0.2, 0.3))
    state = pde.FieldCollection([pde.ScalarField.random_uniform(grid, *ends) for ends in ranges])
    rates = {
        "u": "0.2 * laplace(u) - u * v**2 + 0.03 * (1 - u)",
        "v": "0.1 * laplace(v) + u * v**2 - 0.09 * v",
    }
    advance = pde.solvers.EulerSolver(pde.PDE(rates)).make_stepper(state, dt=0.5)
    advance(state, 0.0, 0.5)
    begin = time.perf_counter()
    advance(state, 0.0, 0.5 * steps)
    return math.prod(shape) * steps / (time.perf_counter() - begin) / 1e9


def gprmax_seconds(sources: list[list[float]], steps: int) -> float:
    """From start to exit, on the model of `radar`. Its layers lie inside its domain."""
    commands = {
        "domain": "1.5 1.5 1.5",
        "dx_dy_dz": "0.005 0.005 0.005",
        "time_window": steps,
        "material": "6 0.003 1 0 soil",
        "waveform": "contsine 1 1e9 tone",
        "rx": "0.85 0.75 1.05",
        "box": "0 0 0 1.5 1.5 1.05 soil",
        "cylinder": "0.75 0 0.55 0.75 1.5 0.55 0.1 pec",
    }
    lines = [f"#{key}: {value}\n" for key, value in commands.items()]
    lines += [f"#hertzian_dipole: y {x + 0.05} {y + 0.05} {z + 0.05} tone\n" for x, y, z in sources]
    with tempfile.TemporaryDirectory() as name:
        model = Path(name) / "model.in"
        model.write_text("".join(lines))
        begin = time.perf_counter()
        subprocess.run([sys.executable, "-m", "gprMax", model], check=True, capture_output=True)
        return time.perf_counter() - begin


def taufactor_seconds(scan: Path, converged: float) -> tuple[float, float, int]:
    """Its set-up, and its solve until the tortuosity is within 1e-3; and the iterations."""
    numpy, tifffile, torch, taufactor = map(
        importlib.import_module, ("numpy", "tifffile", "torch", "taufactor")
    )
    pores = numpy.pad(tifffile.imread(scan) == 0, (0, 256), "symmetric").astype(numpy.uint8)
    taufactor.Solver(pores[:64, :64, :64]).solve(iter_limit=100, verbose=False)  # Loads kernels.
    begin = time.perf_counter()
    solver = taufactor.Solver(pores)
    torch.cuda.synchronize()
    ready = time.perf_counter()
    # Its answer swings about the true one, so it counts only once it has stayed close for a while.
    arrival, close_checks = (0.0, 0), 0
    with contextlib.redirect_stdout(io.StringIO()):
        while close_checks < 8 and solver.iter < 4000:
            solver.solve(iter_limit=solver.iter + 100, verbose=False, conv_crit=0)
            error = solver.tau[0] / converged - 1
            close_checks = close_checks + 1 if abs(error) < 1e-3 else 0
            arrival = arrival if close_checks > 1 else (time.perf_counter() - ready, solver.iter)
            print(f"{error:.1e}", end=" ", file=sys.stderr)
    return ready - begin, *arrival
