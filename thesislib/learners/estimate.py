"""What every learner returns, and what a pessimistic one adds."""

from dataclasses import dataclass, field

import numpy as np

from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.planning.estimate import Estimate as Estimate


@dataclass(frozen=True, eq=False)
class PessimisticEstimate(Estimate):
    """An estimate whose ``value`` has paid a penalty, and stops at 0.

    Attributes
    ----------
    vacuous
        Whether the value is 0 from every start. No reward then outweighs the penalty: the result promises nothing,
        and its policy says nothing about the data. More data or a smaller ``c_b`` cures it.
    """

    vacuous: bool = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "vacuous", not np.atleast_2d(self.value)[0].any())


def greedy_among(allowed: Flags, q: Floats) -> tuple[Floats, Ints]:
    """Return ``q`` with -inf outside the ``allowed`` pairs ``(S, A)``, and its greedy policy."""
    q = q if allowed.all() else np.where(allowed, q, -np.inf)
    return q, q.argmax(axis=-1)
