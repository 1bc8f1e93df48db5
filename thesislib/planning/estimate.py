"""The three tables that a learner, or a planner with no error to report, returns."""

from dataclasses import dataclass

from thesislib.models.arguments import Floats, Ints


@dataclass(frozen=True, eq=False)
class Estimate:
    """The tables ``value``, ``q`` and ``policy``.

    With a horizon they are (H+1, S), (H, S, A) and (H, S); without, (S,), (S, A) and (S,). An action that is not
    allowed has ``q`` = -inf and is never chosen.
    """

    value: Floats
    q: Floats
    policy: Ints
