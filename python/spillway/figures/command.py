"""Draws the figures of a run's output folder, and an animation of its snapshots."""

import argparse
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.backend_bases import FigureCanvasBase

import spillway
from spillway.figures import KINDS, names_for, panels_of

_FORMATS = ("png", "pdf", "svg")
_BAD_INPUT = 2
_FAILED = 3


def _place(text: str) -> tuple[str, float]:
    axis, _, metres = text.partition("=")
    try:
        return axis, float(metres)
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"write an axis and metres, as in z=0.01, not {text}"
        ) from None


def _read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("spillway-plot", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        help="a folder in place of FOLDER/figures, or one file: .png, .pdf, .svg or .gif",
    )
    parser.add_argument("--format", nargs="+", type=str.lower, choices=_FORMATS, default=["png"])
    parser.add_argument("--only", nargs="+", choices=[*KINDS, "animation"], help="these figures")
    parser.add_argument("--fields", nargs="+", metavar="NAME", default=[], help="these fields")
    parser.add_argument(
        "--at", nargs="+", type=_place, metavar="AXIS=METRES", default=[], help="these planes"
    )
    parser.add_argument("--dpi", type=int, default=200, help="dots an inch; 200 by default")
    options = parser.parse_args()
    if not 20 <= options.dpi <= 1200:
        parser.error("--dpi must be from 20 to 1200")
    return options


def _wanted(result: spillway.Result, options: argparse.Namespace) -> dict[str, list[Path]]:
    """The files for each kind of figure."""
    output = options.output or options.folder / "figures"
    ending = output.suffix.lower().removeprefix(".")
    if ending in FigureCanvasBase.get_supported_filetypes() or ending == "gif":
        kinds = options.only or ["animation" if ending == "gif" else "overview"]
        if len(kinds) > 1 or (ending == "gif") != (kinds == ["animation"]):
            raise spillway.InputError(f"{output} cannot hold {' and '.join(kinds)}; give a folder")
        return {kinds[0]: [output]}
    kinds = options.only
    if not kinds:
        others = [k for k in KINDS[1:] if panels_of(result, k, options.fields, dict(options.at))]
        moves = result.snapshots and all(name in result.snapshots for name in options.fields[:1])
        kinds = ["overview", *others, *(["animation"] if moves else [])]
    endings = {kind: ["gif"] if kind == "animation" else options.format for kind in kinds}
    return {kind: [output / f"{kind}.{own}" for own in endings[kind]] for kind in kinds}


def _write(options: argparse.Namespace) -> Iterator[Path]:
    result = spillway.open(options.folder)
    at = dict(options.at)
    for kind, files in _wanted(result, options).items():
        if kind == "animation":
            animation = result.animate(next(iter(options.fields), None), at=at)
            files[0].parent.mkdir(parents=True, exist_ok=True)
            animation.save(files[0], writer="pillow", dpi=options.dpi / 2)
        else:
            names = [
                n for n in options.fields if kind == "overview" or n in names_for(result, kind)
            ]
            figure = result.plot(kind, fields=names or options.fields, at=at)
            for file in files:
                file.parent.mkdir(parents=True, exist_ok=True)
                figure.savefig(file, dpi=options.dpi)
        plt.close("all")
        yield from files


def main() -> int:
    options = _read_options()
    plt.switch_backend("agg")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        for file in _write(options):
            print(file, flush=True)
    except (spillway.SpillwayError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return _BAD_INPUT if isinstance(error, spillway.InputError) else _FAILED
    return 0
