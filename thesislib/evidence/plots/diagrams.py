"""Diagrams of states and the moves between them."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyArrowPatch

from thesislib.evidence.plots.figures import COLOURS

RADIUS = 0.3
DIRECTIONS = {"above": (0, 1), "below": (0, -1), "left": (-1, 0), "right": (1, 0)}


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

    >>> from thesislib.evidence import figure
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
