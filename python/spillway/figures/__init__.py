"""Figures of a result, by Matplotlib."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from matplotlib.animation import FuncAnimation
from matplotlib.figure import Figure

from spillway.errors import InputError
from spillway.figures import curves, fields, traces
from spillway.figures.panel import Panel, stack
from spillway.result import Result

KINDS = ("overview", "model", "fields", "statistics", "gradient", "receivers", "history")

_MOST_ROWS = 6


def names_for(result: Result, kind: str) -> Collection[Any]:
    """The names that a kind of figure can draw."""
    if kind == "overview":
        return [n for own in KINDS[2:] for n in names_for(result, own)]
    if kind == "fields":
        return fields.field_names(result, result.final or result.snapshots)
    return [] if kind == "model" else list(getattr(result, kind))


def _check_names(names: Sequence[str], offered: Collection[Any]) -> None:
    if unknown := [name for name in names if name not in offered]:
        known = ", ".join(dict.fromkeys(offered)) or "none"
        raise InputError(f"fields: there is no {unknown[0]!r} to draw; the names here are: {known}")


def _overview(result: Result, at: Mapping[str, float]) -> list[Panel]:
    def of(kind: str, most: int) -> list[Panel]:
        return panels_of(result, kind, [], at, most)

    if fields.has_waves(result):
        middle = of("gradient", 2) or of("statistics", 2) or of("fields", 1)
        shown = of("model", 1) + middle + of("receivers", 1)
        return shown or of("history", 1)
    return of("fields", 2) + of("statistics", 2) + (of("receivers", 1) or of("history", 1))


def panels_of(
    result: Result, kind: str, names: Sequence[str], at: Mapping[str, float], most: int = _MOST_ROWS
) -> list[Panel]:
    """There are none where the run has nothing of that kind, or none of those `names`."""
    own = [name for name in names if name in names_for(result, kind)]
    if names and not own:
        return []
    match kind:
        case "overview" if names:
            return [panel for other in KINDS[2:] for panel in panels_of(result, other, names, at)]
        case "overview":
            return _overview(result, at)
        case "model":
            return fields.model_panels(result)
        case "fields":
            return fields.field_panels(result, own, at, most)
        case "statistics":
            return fields.statistic_panels(result, own, at, most)
        case "gradient":
            return fields.gradient_panels(result, own, at)
        case "receivers":
            return traces.trace_panels(result.receivers, own, fields.has_waves(result))
    return curves.history_panels(result.history, own, result.summary.get("field", ""), most)


def draw(
    result: Result, kind: str, names: str | Sequence[str] | None, at: Mapping[str, float] | None
) -> Figure:
    if kind not in KINDS:
        raise InputError(f"there is no figure {kind!r}; give one of {', '.join(KINDS)}")
    names = [names] if isinstance(names, str) else list(names or [])
    _check_names(names, names_for(result, kind))
    if not (panels := panels_of(result, kind, names, at or {})):
        raise InputError(f"the run in {result.folder} has no {kind} to draw")
    return stack(panels)


def animate(result: Result, name: str | None, at: Mapping[str, float] | None) -> FuncAnimation:
    if not result.snapshots:
        raise InputError(f"the run in {result.folder} has no snapshots; give output.interval")
    _check_names([name] if name else [], fields.field_names(result, result.snapshots))
    return fields.film(result, name, at or {})
