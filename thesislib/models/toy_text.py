"""Models from the transition tables of Gymnasium's toy-text environments."""

from collections.abc import Sized
from numbers import Real
from typing import Any

import numpy as np

from thesislib.models.arguments import check_distributions, check_int, check_number
from thesislib.models.mdp import MDP
from thesislib.models.outcomes import Outcomes, outcome_mdp

# The classes of Gymnasium whose ``step`` and ``reset`` leave states, actions, rewards and terminations as they are.
_ONLOOKERS = {
    "Wrapper",
    "TimeLimit",
    "OrderEnforcing",
    "PassiveEnvChecker",
    "RecordEpisodeStatistics",
    "RecordVideo",
    "RenderCollection",
    "HumanRendering",
}


def from_gymnasium(env: Any, gamma: float | None = None, horizon: int | None = None) -> MDP:
    """Read ``env.unwrapped.P``, which lists ``(probability, next state, reward, terminated)`` for each pair.

    ``env`` may also be that table itself.

    The first states are the environment's own. Termination belongs to the transition, not to the state that it names,
    so a terminating transition leads to one added state, in which the episode has ended. Each outcome keeps its reward.

    The model is sparse, and ``initial`` is the environment's, or else uniform. A policy needs no entry for the added
    state. A time limit is not read: pass it as ``horizon``.
    A wrapper that may change rewards, actions, terminations or the states' numbers is refused.

    >>> import gymnasium
    >>> from_gymnasium(gymnasium.make("CliffWalking-v1"), gamma=0.99)
    MDP(n_states=49, n_actions=4, gamma=0.99)
    """
    core = getattr(env, "unwrapped", env)
    table = core if isinstance(core, dict | list) else getattr(core, "P", None)
    if not isinstance(table, dict | list) or not table:
        raise ValueError(
            f"env must have a transition table P, as FrozenLake and Taxi do; {type(core).__name__} has none"
        )
    if getattr(core, "fickle_passenger", False):
        raise ValueError("env has a fickle passenger, whose changes of mind its table P leaves out")
    while env is not core:
        _check_wrapper(env)
        env = getattr(env, "env", core)
    by_state = table.values() if isinstance(table, dict) else table
    S, A = len(table), max(1, *(len(actions) if isinstance(actions, Sized) else 0 for actions in by_state))
    listed = [(s, a, *outcome) for s in range(S) for a in range(A) for outcome in _outcomes(table, s, a)]
    start = getattr(core, "initial_state_distrib", getattr(core, "isd", None))
    initial = np.full(S, 1 / S) if start is None else check_distributions("env.initial_state_distrib", start, (S,))
    return outcome_mdp(Outcomes(*map(np.array, zip(*listed))), np.ones((S, A), dtype=bool), gamma, horizon, initial)


def _check_wrapper(wrapper: Any) -> None:
    # An observation that is no longer a number, such as a one-hot vector, cannot be mistaken for a state's.
    numbered = hasattr(getattr(wrapper, "observation_space", None), "n")
    harmless = _ONLOOKERS if numbered else _ONLOOKERS | {"ObservationWrapper"}
    for name in ("step", "reset"):
        method = getattr(wrapper, name, None)
        library, owner = (getattr(method, part, "").partition(".")[0] for part in ("__module__", "__qualname__"))
        if library not in ("gymnasium", "gym") or owner not in harmless:
            raise ValueError(
                f"env is wrapped in {type(wrapper).__name__}, whose effect the table P leaves out; write that effect "
                "into env.unwrapped.P if you need it, and pass env.unwrapped"
            )


def _outcomes(table: Any, s: int, a: int) -> list[tuple[int, float, float, bool]]:
    """Return one pair's outcomes, checked: next state, probability, reward and whether the episode terminates."""
    S, place = len(table), f"env.P[{s}][{a}]"
    try:
        listed = [(p, state, reward, bool(terminated)) for p, state, reward, terminated in table[s][a]]
    except (LookupError, TypeError, ValueError):
        listed = []
    if not listed:
        raise ValueError(f"{place} must be a list of (probability, next state, reward, terminated)")
    outcomes = []
    for p, state, reward, terminated in listed:
        p, reward = check_number(f"a probability in {place}", p, low=0), check_number(f"a reward in {place}", reward)
        if not terminated and check_int(f"a next state in {place}", state, minimum=0) >= S:
            raise ValueError(f"a next state in {place} is {state}, but it must be from 0 to {S - 1}")
        known = isinstance(state, Real) and 0 <= float(state) < S  # a termination need not name a state
        outcomes.append((int(float(state)) if known else s, p, reward, terminated))
    return outcomes
