"""Figures in the book's style, shown together with a record of what they plot."""

import base64
import io
import re
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image

from thesislib.evidence.naming import PREFIX, figure_name
from thesislib.evidence.output import MIME, digits, publish
from thesislib.evidence.plots.plotted import plotted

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


def show(fig: Figure, name: str, *, caption: str, alt: str) -> None:
    """Show a numbered figure. ``name`` is its label: "smith-fig-5-1" for a source's figure, else "fig-...".

    >>> fig, ax = figure()
    >>> _ = ax.plot([0, 1]), ax.set(xlabel="step", ylabel="value")
    >>> show(fig, "fig-line", caption="The value rises.", alt="A rising line.")
    """
    _publish(fig, name, caption, alt, {})


def show_slider(
    draw: Callable[[Any], Figure],
    values: Sequence[Any],
    name: str,
    *,
    label: str,
    caption: str,
    alt: str,
    start: int = 0,
) -> None:
    """Show ``draw(value)`` for each value, behind a slider in the book. Notebooks and the PDF show ``values[start]``.

    >>> def draw(slope):
    ...     fig, ax = figure()
    ...     _ = ax.plot([0, slope]), ax.set(xlabel="step", ylabel="value")
    ...     return fig
    >>> show_slider(draw, [1, 2], "fig-slopes", label="slope", caption="It steepens.", alt="A rising line.")
    """
    figures = [draw(value) for value in values]
    frames = [
        {"value": value if isinstance(value, str) else digits(value), "plotted": plotted(fig), "png": _png(fig)}
        for value, fig in zip(values, figures)
    ]
    _publish(figures[start], name, caption, alt, {"slider": {"label": label, "start": start, "frames": frames}})


def _publish(fig: Figure, name: str, caption: str, alt: str, extra: dict[str, Any]) -> None:
    if not re.fullmatch(rf"({PREFIX}-)?fig(-[a-z0-9]+)+", name):
        raise ValueError(f"name {name!r} is not like 'fig-three-balls' or 'smith-fig-5-1'")
    record = {"kind": "figure", "name": name, "caption": caption, "alt": alt, "plotted": plotted(fig), **extra}
    publish({"image/png": _png(fig), "text/plain": alt, MIME: record})
    publish({"text/markdown": f"**{figure_name(name)}.** {caption}", MIME: {"kind": "caption"}})


def _png(fig: Figure) -> str:
    canvas: Any = FigureCanvasAgg(fig)
    canvas.draw()
    # A palette makes the stored image a third of the size.
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    file = io.BytesIO()
    image.save(file, format="png")
    return base64.b64encode(file.getvalue()).decode()
