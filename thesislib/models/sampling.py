"""Data from a known model: episodes under a policy, and counts from a generative model."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.models.alias import AliasTable, alias_table, draw, draw_entry
from thesislib.models.arguments import Floats, Ints, Seed, check_array, check_indices, check_int, check_seed
from thesislib.models.episodes import Episodes
from thesislib.models.mdp import MDP, check_mdp
from thesislib.models.multinomial import multinomials
from thesislib.models.rows import Rows

MAX_DENSE_COUNTS = 2**30
_SIDE_BY_SIDE = 32  # episodes that advance together, so that one need not wait for another's memory


def sample_episodes(mdp: MDP, policy: ArrayLike, K: int, seed: Seed = 0, *, horizon: int | None = None) -> Episodes:
    """Run ``policy`` for ``K`` independent episodes from ``mdp.initial``.

    ``policy`` holds actions (ints) or probabilities (floats), with or without a first axis for the step. ``horizon``
    gives the episodes' length for a model that has none. With one seed, a longer run starts with the shorter one.

    >>> swap = MDP([[[0, 1]], [[1, 0]]], [[5], [7]], horizon=3, initial=0)
    >>> sample_episodes(swap, [0, 0], K=1).rewards
    array([[5., 7., 5.]])
    """
    K, rng = check_int("K", K, minimum=0), check_seed(seed)
    H = check_mdp(mdp).horizon if horizon is None else check_int("horizon", horizon)
    if H is None:
        raise ValueError("the model has no horizon, so give horizon= as the length of an episode")
    if mdp.horizon not in (None, H):
        raise ValueError(f"horizon is {H}, but the model's is {mdp.horizon}")
    S, A = mdp.n_states, mdp.n_actions
    weights = mdp.action_probabilities(policy)
    on_entries = mdp.transition_rewards is not None
    states, actions, rewards = _run_episodes(
        mdp.initial_sampler,
        alias_table(Rows.from_dense(weights)),
        mdp.sampler,
        mdp.r.reshape(-1) if mdp.transition_rewards is None else mdp.transition_rewards,
        on_entries,
        (K, H, A),
        (S * (weights.ndim == 3), S * mdp.step_dependent),
        rng,
    )
    return Episodes(states, actions, rewards, n_states=S, n_actions=A)


@kernel
def _run_episodes(
    start: AliasTable,
    policy: AliasTable,
    moves: AliasTable,
    payoffs: Floats,
    on_entries: bool,
    sizes: tuple[int, int, int],
    strides: tuple[int, int],
    rng: np.random.Generator,
) -> tuple[Ints, Ints, Floats]:
    (K, H, A), (policy_stride, model_stride) = sizes, strides
    states, actions, rewards = np.empty((K, H + 1), np.int64), np.empty((K, H), np.int64), np.empty((K, H))
    uniforms = np.empty((min(K, _SIDE_BY_SIDE), H, 2))
    for first in range(0, K, _SIDE_BY_SIDE):
        last = min(first + _SIDE_BY_SIDE, K)
        for k in range(first, last):
            states[k, 0] = draw(start, 0, rng.random())
            for h in range(H):
                uniforms[k - first, h, 0], uniforms[k - first, h, 1] = rng.random(), rng.random()
        for h in range(H):
            for k in range(first, last):
                actions[k, h] = draw(policy, h * policy_stride + states[k, h], uniforms[k - first, h, 0])
            for k in range(first, last):
                row = (h * model_stride + states[k, h]) * A + actions[k, h]
                entry = draw_entry(moves, row, uniforms[k - first, h, 1])
                rewards[k, h], states[k, h + 1] = payoffs[entry if on_entries else row], moves.states[entry]
    return states, actions, rewards


def sample_counts(mdp: MDP, n: ArrayLike, seed: Seed = 0, *, sparse: bool = False) -> Any:
    """Draw ``n`` next states for each allowed pair, and count them: the generative model of the thesis's chapter 6.

    ``n`` is one number, or one for each pair. The result is int64 ``(S, A, S)``, or ``(H, S, A, S)`` for a
    step-dependent model, of at most 2**30 cells. With ``sparse=True`` it is a SciPy ``csr_array`` with a row for each
    pair. The cost does not grow with a large ``n``.

    >>> sample_counts(MDP([[[0, 1]], [[1, 0]]], [[0], [0]], gamma=0.9), n=10)[:, 0]
    array([[ 0, 10],
           [10,  0]])
    """
    rng, S, pairs = check_seed(seed), check_mdp(mdp).n_states, mdp.r.shape
    given = check_array("n", n)
    if given.shape not in ((), pairs, pairs[-2:]):
        raise ValueError(f"n must be one number or have shape {pairs}, not {given.shape}")
    if not sparse and mdp.r.size * S > MAX_DENSE_COUNTS:
        raise ValueError(f"dense counts would have {mdp.r.size * S} cells, above {MAX_DENSE_COUNTS}; pass sparse=True")
    draws = np.broadcast_to(check_indices("n", given, 2**62) * mdp.allowed, pairs).flatten()
    rows = mdp.rows
    tallies = multinomials(mdp, draws, rng)
    if mdp.is_sparse or sparse:
        from scipy.sparse import csr_array

        table = csr_array((tallies, rows.states.astype(np.int64), rows.starts.astype(np.int64)), (len(draws), S))
        table.sum_duplicates()  # outcomes that differ only in their reward
        return table if sparse else table.toarray().reshape(*pairs, S)
    if len(tallies) == len(draws) * S:
        return tallies.reshape(*pairs, S)
    counts = np.zeros((len(draws), S), np.int64)
    counts[rows.owners(), rows.states] = tallies
    return counts.reshape(*pairs, S)
