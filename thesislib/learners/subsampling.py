"""Two-fold subsampling: one half of the data decides how much of the other half to keep.

The sample sizes then carry no information about the transitions that are kept, which is what the proofs need.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.models.arguments import (
    Flags,
    Ints,
    Seed,
    check_floats,
    check_indices,
    check_int,
    check_number,
    check_seed,
)
from thesislib.models.episodes import Episodes


def episodic_quota(aux_visits: ArrayLike, log_term: float) -> Ints:
    """Return (5.10), rounded down: a likely lower bound on the main half's visits. ``log_term`` is log(H S / delta).

    >>> episodic_quota([100, 10_000], log_term=4).tolist()
    [0, 8000]
    """
    n = check_floats("aux_visits", aux_visits, low=0)
    margin = 10 * np.sqrt(n * check_number("log_term", log_term, 0))
    return np.asarray(np.floor(np.maximum(n - margin, 0)), dtype=np.int64)


def markov_quota(
    main_visits: ArrayLike, aux_visits: ArrayLike, log_term: float, t_mix: int | None, *, common_k: bool = False
) -> Ints:
    """Return (C.151), rounded down, for k = 665 ``t_mix`` or, without ``t_mix``, for the k of (C.152).

    ``log_term`` is log(S A / delta). The quota is a third of ``aux_visits`` until k passes a threshold, and 0 from
    there on. So the least k >= 1 whose quota fits into ``main_visits`` needs no search. With ``common_k`` it is the
    least k that suits all the pairs at once.

    >>> markov_quota([50, 50, 5], [90, 30, 60], log_term=3, t_mix=None).tolist()
    [30, 10, 0]
    >>> markov_quota([50, 50, 5], [90, 30, 60], log_term=3, t_mix=None, common_k=True).tolist()
    [30, 0, 0]
    """
    aux = check_floats("aux_visits", aux_visits, low=0)
    main = check_floats("main_visits", main_visits, aux.shape, low=0)
    third, log_term = aux // 3, check_number("log_term", log_term, 0)
    if t_mix is not None:
        kept = aux > 665 * check_int("t_mix", t_mix) * log_term
    elif common_k:
        step = check_number("log_term", log_term, 0, math.inf, "()")
        kept = aux > math.ceil(aux[aux > 3 * main].max(initial=step) / step) * step
    else:
        kept = (aux > log_term) & (third <= main)
    return np.asarray(third * kept, dtype=np.int64)


def subsample_episodes(data: Episodes, *, delta: float = 0.1, seed: Seed = 0) -> Ints:
    """Return the counts ``(H, S, A, S)`` that Algorithm 10 passes to ``vi_lcb``.

    The first K // 2 episodes are the main half and the next K // 2 the auxiliary half. For each step and state, as
    many transitions as (5.10) allows are drawn from the main half without replacement. A state that the auxiliary
    half visits at most 100 log(H S / delta) times at a step loses all its data there.

    >>> K = 20_000
    >>> data = Episodes(np.zeros((K, 2)), np.zeros((K, 1)), np.zeros((K, 1)), n_states=1, n_actions=1)
    >>> subsample_episodes(data, delta=0.1).item()
    8482
    """
    if not isinstance(data, Episodes):
        raise ValueError(f"data must be Episodes, not {type(data).__name__}")
    H, S, A, half = data.horizon, data.n_states, data.n_actions, len(data) // 2
    log_term = math.log(H * S) - math.log(check_number("delta", delta, 0, 1, "()"))
    rng = check_seed(seed)
    counts = np.zeros((H, S, A, S), dtype=np.int64)
    for h in range(H):
        quota = episodic_quota(np.bincount(data.states[half : 2 * half, h], minlength=S), log_term)
        main = data.states[:half, h], data.actions[:half, h], data.states[:half, h + 1]
        moves = np.ravel_multi_index(main, (S, A, S))[rng.permutation(half)]
        np.add.at(counts[h].reshape(-1), moves[_first_of_each(moves // (A * S), quota)], 1)
    return counts


def subsample_trajectory(
    states: ArrayLike,
    actions: ArrayLike,
    *,
    n_states: int,
    n_actions: int,
    delta: float = 0.1,
    t_mix: int | None = None,
    common_k: bool = False,
) -> Any:
    """Return the counts, SciPy sparse ``(S*A, S)``, that Algorithm 15 passes to ``vi_lcb``.

    ``states`` ``(T+1,)`` and ``actions`` ``(T,)`` are one trajectory. Each pair keeps its first transitions in the
    first half, up to ``markov_quota``: about a sixth of all the data. ``t_mix`` is the mixing time, if it is known.
    If it is not, each pair gets a threshold of its own, as in the thesis. ``common_k`` takes one threshold for all
    pairs, which is the rule that Theorem 19R covers.

    >>> subsample_trajectory([0, 1] * 30 + [0], [0] * 60, n_states=2, n_actions=1).toarray()
    array([[0, 5],
           [5, 0]])
    """
    from scipy import sparse

    S, A = check_int("n_states", n_states), check_int("n_actions", n_actions)
    chosen = check_indices("actions", actions, A, (None,))
    path = check_indices("states", states, S, (len(chosen) + 1,))
    log_term = math.log(S * A) - math.log(check_number("delta", delta, 0, 1, "()"))
    pairs, half = path[:-1] * A + chosen, len(chosen) // 2
    main, aux = (np.bincount(part, minlength=S * A) for part in (pairs[:half], pairs[half : 2 * half]))
    quota = markov_quota(main, aux, log_term, t_mix, common_k=common_k)
    kept = np.flatnonzero(_first_of_each(pairs[:half], quota))
    return sparse.csr_array((np.ones(len(kept), dtype=np.int64), (pairs[kept], path[kept + 1])), shape=(S * A, S))


@kernel
def _first_of_each(groups: Ints, quota: Ints) -> Flags:
    seen, kept = np.zeros(len(quota), np.int64), np.empty(len(groups), np.bool_)
    for t, group in enumerate(groups):
        kept[t] = seen[group] < quota[group]
        seen[group] += 1
    return kept
