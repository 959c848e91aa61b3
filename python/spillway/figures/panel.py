"""Figures are made of panels, one below another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import matplotlib.pyplot as plt
from matplotlib.figure import Figure, SubFigure

WIDTH = 8.0


@dataclass(frozen=True)
class Panel:
    """Sizes are in inches."""

    draw: Callable[[SubFigure], object]
    height: float
    width: float = WIDTH


class _ShownOnce(Figure):
    def _repr_mimebundle_(self, **_: object) -> None:
        """A notebook shows a cell's value, and then every figure that pyplot still has."""
        if "inline" in plt.get_backend():
            plt.close(self)


def stack(panels: Sequence[Panel]) -> Figure:
    heights = [panel.height for panel in panels]
    size = (max(panel.width for panel in panels), sum(heights))
    figure = plt.figure(figsize=size, layout="constrained", FigureClass=_ShownOnce)
    rooms = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
    for panel, room in zip(panels, rooms.flat, strict=True):
        panel.draw(room)
    return figure
