"""Figures in the book's style, and what is drawn in them: bands, predicted slopes and diagrams of states."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch
from numpy.typing import ArrayLike

from thesislib.evidence.output import digits

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = {
    "blue": "#0072B2",
    "red": "#D55E00",
    "green": "#009E73",
    "orange": "#E69F00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#222222",
    "grey": "#888888",
}
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=list(COLOURS.values())),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9.5,
    "image.cmap": "cividis",
    "legend.fontsize": 8.5,
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "lines.markersize": 4,
}
RADIUS = 0.3
DIRECTIONS = {"above": (0, 1), "below": (0, -1), "left": (-1, 0), "right": (1, 0)}


def figure(rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **options: Any) -> Any:
    """Return a figure and its axes, as ``pyplot.subplots`` does, in the book's style. ``size`` is in inches.

    >>> fig, (left, right) = figure(1, 2)
    """
    mpl.rcParams.update(_STYLE)
    size = size or ((6.0, 3.6 * rows) if columns == 1 else (7.6, 3.2 * rows))
    fig = Figure(figsize=size, dpi=144, layout="constrained", facecolor="white")
    return fig, fig.subplots(rows, columns, **options)


def band(ax: Axes, x: ArrayLike, runs: ArrayLike, *, extremes: bool = False, **style: Any) -> None:
    """Draw the mean of ``runs``, of shape (runs, len(x)), in a band of one standard deviation.

    With ``extremes`` the band goes from the least run to the greatest, so that it shows no impossible value.

    >>> band(figure()[1], [1, 2], [[1, 2], [3, 4]], label="two runs")
    """
    mean, spread = np.mean(np.asarray(runs), axis=0), np.std(np.asarray(runs), axis=0)
    (line,) = ax.plot(x, mean, **style)
    low, high = (np.min(runs, axis=0), np.max(runs, axis=0)) if extremes else (mean - spread, mean + spread)
    ax.fill_between(x, low, high, color=line.get_color(), alpha=0.18, linewidth=0)


def guide(ax: Axes, x: ArrayLike, start: float, slope: float, **style: Any) -> None:
    """Draw the dashed line of a predicted slope on log axes, from the height ``start`` at the first ``x``.

    >>> guide(figure()[1], [1, 100], 2.0, -0.5)
    """
    sizes = np.asarray(x, dtype=float)
    defaults = dict(color=COLOURS["black"], linestyle="--", linewidth=1, label=f"slope {digits(slope)}")
    ax.plot(
        sizes,
        start * (sizes / sizes[0]) ** slope,
        **{**defaults, **mpl.cbook.normalize_kwargs(style, mpl.lines.Line2D)},
    )


def draw_chain(
    ax: Axes,
    states: Mapping[str, tuple[float, float]],
    moves: Sequence[tuple[str, str, str]],
    *,
    notes: Mapping[str, str] | None = None,
    loops: Mapping[str, str] | None = None,
    bend: float = 0.25,
) -> None:
    """Draw ``states`` (name to position, about 2 apart) and ``moves`` (from, to, label).

    ``notes`` go below states. ``loops`` puts a state's self-loop "left", "right" or "below" in place of "above".

    >>> draw_chain(figure()[1], {"0": (0, 0), "1": (2, 0)}, [("0", "1", "$p$"), ("1", "1", "1")], notes={"1": "pays 1"})
    """
    centres = {name: np.array(position, dtype=float) for name, position in states.items()}
    circles = {name: Circle(states[name], RADIUS, facecolor="#E3F0F8", edgecolor=COLOURS["blue"]) for name in states}
    for name, circle in circles.items():
        ax.add_patch(circle)
        ax.text(*states[name], name, ha="center", va="center", fontsize=11)
    for name, note in (notes or {}).items():
        ax.text(states[name][0], states[name][1] - RADIUS - 0.08, note, ha="center", va="top", color=COLOURS["red"])
    for source, target, label in moves:
        start, end = centres[source], centres[target]
        if source == target:
            outward = np.array(DIRECTIONS[(loops or {}).get(source, "above")])
            across = np.array([outward[1], -outward[0]])
            start, end = (start + RADIUS * (0.8 * outward + side * 0.6 * across) for side in (-1, 1))
            curve = -1.9
        else:
            curve = -bend if any(move[:2] == (target, source) for move in moves) else 0.0
            along = (end - start) / np.linalg.norm(end - start)
            outward = np.array([-along[1], along[0]])
        arrow = FancyArrowPatch(tuple(start), tuple(end), arrowstyle="-|>", mutation_scale=12, color=COLOURS["black"])
        arrow.set_connectionstyle("arc3", rad=curve)
        if source != target:
            arrow.set_patchA(circles[source])
            arrow.set_patchB(circles[target])
        ax.add_patch(arrow)
        x, y = (start + end) / 2 + outward * (0.06 - curve * np.linalg.norm(end - start) / 2)
        ha = "center" if abs(outward[0]) < 0.3 else "left" if outward[0] > 0 else "right"
        va = "center" if abs(outward[1]) < 0.3 else "bottom" if outward[1] > 0 else "top"
        ax.text(x, y, label, ha=ha, va=va)
    points = np.array(list(states.values()))
    low, high = points.min(axis=0), points.max(axis=0)
    ax.set(xlim=(low[0] - 1.2, high[0] + 1.2), ylim=(low[1] - 0.8, high[1] + 1.0), aspect="equal")
    ax.set_axis_off()
