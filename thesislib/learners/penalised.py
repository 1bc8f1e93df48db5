"""What VI-LCB and DRVI-LCB share: the checks on their data, and the form of their answer."""

from dataclasses import dataclass

from thesislib.learners.estimate import PessimisticEstimate
from thesislib.models.arguments import Floats, check_number
from thesislib.models.counts import EmpiricalModel


@dataclass(frozen=True, eq=False)
class PenalisedEstimate(PessimisticEstimate):
    """An estimate with ``penalty``, the table b that was subtracted to give ``q``. It has the shape of ``q``."""

    penalty: Floats


def check_discount(model: EmpiricalModel, gamma: float | None, iterations: int | None) -> float | None:
    """Return ``gamma``, which counts ``(S, A, S)`` need and counts ``(H, S, A, S)`` must not have."""
    if gamma is None:
        if model.r.ndim == 2:
            raise ValueError("these counts have no steps: give gamma, or counts and r with a first axis of length H")
        if iterations is not None:
            raise ValueError("iterations needs gamma: with a horizon, there is one backward pass")
        return None
    gamma = check_number("gamma", gamma, 0, 1, "[)")
    if model.r.ndim == 3:
        raise ValueError(f"with gamma, counts must not have steps, but they have {len(model.r)}: sum over them")
    return gamma
