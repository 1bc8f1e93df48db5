"""A short numerical record of what a figure plots, by which a changed curve is told from a changed pixel."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

BLOCKS = 12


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
