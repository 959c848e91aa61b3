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


def stack(panels: Sequence[Panel]) -> Figure:
    heights = [panel.height for panel in panels]
    size = (max(panel.width for panel in panels), sum(heights))
    figure = plt.figure(figsize=size, layout="constrained")
    rooms = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
    for panel, room in zip(panels, rooms.flat, strict=True):
        panel.draw(room)
    return figure
