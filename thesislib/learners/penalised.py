"""What VI-LCB and DRVI-LCB share: the checks on their data, and the form of their answer."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from thesislib.learners.estimate import PessimisticEstimate
from thesislib.models.arguments import Flags, Floats, action_mask, check_number
from thesislib.models.counts import EmpiricalModel, empirical_model


@dataclass(frozen=True, eq=False)
class PenalisedEstimate(PessimisticEstimate):
    """An estimate with ``penalty``, the table b that was subtracted to give ``q``. It has the shape of ``q``."""

    penalty: Floats


def checked_problem(
    counts: Any, r: ArrayLike, gamma: float | None, iterations: int | None, allowed: ArrayLike | None
) -> tuple[EmpiricalModel, float | None, Flags]:
    """Return the empirical model, the discount and the allowed pairs. Counts have either steps or a discount."""
    model = empirical_model(counts, r, low=0, high=1)
    if gamma is not None:
        gamma = check_number("gamma", gamma, 0, 1, "[)")
        if model.r.ndim == 3:
            raise ValueError(f"with gamma, counts must not have steps, but they have {len(model.r)}: sum over them")
    elif model.r.ndim == 2:
        raise ValueError("these counts have no steps: give gamma, or counts and r with a first axis of length H")
    elif iterations is not None:
        raise ValueError("iterations needs gamma: with a horizon, there is one backward pass")
    return model, gamma, action_mask(allowed, model.r.shape[-2:])
