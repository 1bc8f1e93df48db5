"""What the two offline Q-learners share: their checked inputs and their result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from thesislib.learners.bonuses import Rule, compile_own
from thesislib.learners.estimate import PessimisticEstimate
from thesislib.learners.q_run import Checkpoints, Fields, Run, Tables
from thesislib.models.arguments import Floats, Ints, check_floats
from thesislib.models.episodes import Episodes


@dataclass(frozen=True, eq=False)
class OfflineRun(Run, PessimisticEstimate):
    """A run of an offline Q-learner. It is pessimistic, so it may be ``vacuous``."""


class Batch(NamedTuple):
    """A data set, in the form that compiled code reads."""

    states: Ints
    actions: Ints
    rewards: Floats
    checkpoints: Checkpoints


def run_offline(
    learn: Callable[..., None],
    fields: tuple[Fields, Fields],
    data: Episodes,
    c_b: float,
    delta: float,
    checkpoints: ArrayLike | None,
    penalty: Rule | None,
    *options: Any,
) -> OfflineRun:
    """Check the arguments, and pass the data through the kernel ``learn``, which adds ``fields`` to the `Tables`."""
    if not isinstance(data, Episodes):
        raise ValueError(f"data must be Episodes(states, actions, rewards, ...), not {type(data).__name__}")
    if data.n_episodes == 0:
        raise ValueError("data holds no episodes")
    check_floats("data.rewards", data.rewards, low=0, high=1)
    tables = Tables((data.horizon, data.n_states, data.n_actions), data.n_episodes, c_b, delta, *fields)
    batch = Batch(data.states, data.actions, data.rewards, tables.watch(checkpoints))
    own = compile_own("penalty", penalty, tables.c_b, tables.iota)
    learn(batch, tables.pairs, tables.states, tables.c_b, tables.iota, own, *options)
    return OfflineRun(*tables.outcome(batch.checkpoints))
