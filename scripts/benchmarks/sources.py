"""Sources all through a grid, so that the kernels do not work on zeros."""

APART = 48
BURST = 'type="tone_burst", cycles=3'
RICKER = 'type="ricker"'


def lattice(shape: list[int]) -> list[range]:
    """The sources' nodes along each axis."""
    return [range(min(APART, side) // 2, side, APART) for side in shape]


def sources(shape: list[int], spacing: float, keys: str, depth: float = 0) -> str:
    xs, ys, zs = ([round(node * spacing, 9) for node in nodes] for nodes in lattice(shape))
    sheets = (
        f"{{plane={{start={[xs[0], ys[0], z]}, first_end={[xs[-1], ys[0], z]}, "
        f"second_end={[xs[0], ys[-1], z]}, count={[len(xs), len(ys)]}}}, {keys}}}"
        for z in (node + depth for node in zs)
    )
    return f"source=[{', '.join(sheets)}]"


def wave_sources(shape: list[int], wavelet: str = BURST) -> str:
    """For inputs/wave_96gib.toml."""
    return sources(shape, 1.75, f"wavelet={{{wavelet}, frequency=80}}")


def dipoles(shape: list[int]) -> str:
    """For inputs/maxwell_96gib.toml."""
    return sources(shape, 0.005, 'direction=[1,1,1], wavelet={type="sine", frequency=1e9}')


def forces(shape: list[int]) -> str:
    """For inputs/elastic_96gib.toml. Each lies on a value of vz, and so reaches no other."""
    keys = 'force=[0,0,1e6], wavelet={type="ricker", frequency=25}'
    return sources(shape, 5, keys, depth=2.5)


def rigid_waves(shape: list[int]) -> list[str]:
    keys = ["boundary.all=rigid", "receivers={position=[0,0,0]}", wave_sources(shape)]
    return ["wave_96gib.toml", f"grid.shape={shape}", *keys]
