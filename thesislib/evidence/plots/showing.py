"""Showing a figure, with a record of what it plots, by which a changed curve is told from a changed pixel."""

import base64
import io
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from thesislib.evidence.naming import PREFIX, figure_name
from thesislib.evidence.output import MIME, digits, publish

BLOCKS = 12


def show(fig: Figure, name: str, *, caption: str, alt: str) -> None:
    """Show a numbered figure. ``name`` is its label: "smith-fig-5-1" for a source's figure, else "fig-...".

    >>> from thesislib.evidence import figure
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

    >>> from thesislib.evidence import figure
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


def plotted(fig: Figure) -> list[dict[str, Any]]:
    """Summarise each panel's labels, lines, bars, bands, scatters and images."""
    panels = []
    for ax in fig.axes:
        arrays: list[Any] = [side for line in ax.lines for side in np.asarray(line.get_xydata()).T]
        arrays += [image.get_array() for image in ax.images]
        arrays += [patch.get_bbox().get_points() for patch in ax.patches if hasattr(patch, "get_bbox")]
        for collection in ax.collections:
            arrays += [collection.get_offsets(), collection.get_array()]
            if hasattr(collection, "get_segments") or "Poly" in type(collection).__name__:
                arrays += [path.vertices[:, 1] for path in collection.get_paths()]  # type: ignore[index]
        labels = [ax.get_title(), ax.get_xlabel(), ax.get_ylabel(), *ax.get_legend_handles_labels()[1]]
        panels.append({"labels": " | ".join(labels), "data": [_digest(array) for array in arrays if array is not None]})
    return panels


def _digest(array: Any) -> str:
    """The values of a short array, or weighted sums of a long one, as one line of the notebook file."""
    values: Any = np.nan_to_num(np.ma.filled(np.ma.asarray(array, dtype=float), 0).ravel(), posinf=0, neginf=0)
    if values.size > BLOCKS:
        values = np.array([block @ np.linspace(1, 2, block.size) for block in np.array_split(values, BLOCKS)])
    return " ".join(f"{value:.8g}" for value in values)
