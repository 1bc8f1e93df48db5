"""Estimates and bounds on one scale, drawn in SVG so that a page needs no other file."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR
from typing import NamedTuple

from thesislib.certificates.results import rounded
from thesislib.logs.estimation import Interval
from thesislib.reports.layout import escaped

ESTIMATE, BOUND = "#0072b2", "#d55e00"
KEY = (
    "Returns rise to the right, and the dashed line is the behaviour's estimate. A dot is an estimate, and a bar its "
    "approximate 95% interval; a hollow dot has none. A triangle is a guaranteed bound, and points to the side on "
    "which the value lies. A faint mark is off the scale."
)


class Mark(NamedTuple):
    """One line of the picture."""

    name: str
    estimate: Interval
    bound: float
    upper: bool = False

    def __str__(self) -> str:
        side, direction = ("most", ROUND_CEILING) if self.upper else ("least", ROUND_FLOOR)
        return f"{self.name}: about {self.estimate}, at {side} {rounded(self.bound, direction)}"


def picture(marks: Sequence[Mark]) -> str:
    """Draw each mark on a scale that holds the first two whole, and the others' estimates where they have intervals."""
    points = [x for mark in marks[:2] for x in (mark.bound, mark.estimate.value)]
    points += [x for mark in marks for x in (mark.estimate.low, mark.estimate.high) if x is not None]
    least, width = min(points), max(points) - min(points) or 1

    def at(x: float) -> str:
        return f"{4 + 92 * min(max((x - least) / width, 0), 1):.1f}%"

    def shown(x: float) -> str:
        return f'opacity="{1 if least <= x <= max(points) else 0.35}"'

    drawn = []
    for mark in marks:
        value, low, high, usual = mark.estimate.value, mark.estimate.low, mark.estimate.high, marks[0].estimate.value
        parts = ['<line x1="0" x2="100%" y1="10" y2="10" stroke="#8884"/>']
        parts.append(f'<line x1="{at(usual)}" x2="{at(usual)}" y1="0" y2="20" stroke="#888" stroke-dasharray="2"/>')
        if low is not None and high is not None:
            parts.append(f'<line x1="{at(low)}" x2="{at(high)}" y1="10" y2="10" stroke="{ESTIMATE}" stroke-width="3"/>')
        fill = "none" if low is None else ESTIMATE
        parts.append(f'<circle cx="{at(value)}" cy="10" r="4.5" stroke="{ESTIMATE}" fill="{fill}" {shown(value)}/>')
        triangle = f'<path d="M0 3V17L{-8 if mark.upper else 8} 10Z" fill="{BOUND}" {shown(mark.bound)}/>'
        parts.append(f'<svg x="{at(mark.bound)}" style="overflow: visible">{triangle}</svg>')
        drawn.append(f'<div style="font-size: 0.85em">{escaped(str(mark))}</div>')
        drawn.append(f'<svg width="100%" height="20" aria-hidden="true" style="display: block">{"".join(parts)}</svg>')
    return f'<div style="margin-bottom: 0.7em">{"".join(drawn)}</div><p><small>{KEY}</small></p>'
