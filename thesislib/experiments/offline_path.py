"""One run of an offline Q-learner, episode by episode, beside the truth that its proof compares it with."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from thesislib.learners.offline_runs import OfflineRun
from thesislib.models.arguments import Floats, Ints, Seed
from thesislib.models.mdp import MDP
from thesislib.models.sampling import sample_episodes
from thesislib.planning.concentrability import concentrability
from thesislib.planning.occupancy import occupancy
from thesislib.planning.solver import evaluate, solve


class OfflinePath:
    """Draw K episodes of ``behaviour``, run ``learner`` on them, and keep its tables after every episode.

    Index k of a table is its state after k episodes, which the thesis numbers k + 1. Memory is O(K H S A).

    Attributes
    ----------
    data, history, iota
        The episodes, the learner's K + 1 copies of its tables, and its logarithm.
    V, N
        The values (K+1, H+1, S) and the visit counts (K+1, H, S, A).
    P, r, best
        The true kernel (H, S, A, S) and rewards (H, S, A), and the solution.
    d_star, d_mu, C_star
        The occupancies (H, S, A) of the optimal policy and of the behaviour, and their largest ratio.

    Examples
    --------
    >>> from thesislib.learners.lcb_q import lcb_q
    >>> from thesislib.models.instances.generic import reshuffle
    >>> path = OfflinePath(lcb_q, reshuffle(2, 2), [[0.25, 0.75]] * 2, K=100, c_b=0.1)
    >>> path.C_star, path.V.shape
    (4.0, (101, 3, 2))
    """

    def __init__(
        self,
        learner: Callable[..., OfflineRun],
        mdp: MDP,
        behaviour: ArrayLike,
        K: int,
        *,
        c_b: float,
        delta: float = 0.1,
        seed: Seed = 0,
    ) -> None:
        if mdp.gamma != 1 or mdp.transition_rewards is not None:
            raise ValueError("the offline Q-learners' proofs need gamma = 1 and one fixed reward for each (h, s, a)")
        self.mdp, self.c_b, self.delta = mdp, c_b, delta
        self.data = sample_episodes(mdp, behaviour, K, seed)
        run = learner(self.data, c_b=c_b, delta=delta, checkpoints=np.arange(K + 1))
        self.K, self.H, self.S, self.iota, self.history = K, self.data.horizon, mdp.n_states, run.iota, run.history
        self.V, self.N = np.ascontiguousarray(run.history.value), np.ascontiguousarray(run.history.visits)
        (self.P, self.r), self.best = mdp.dense(by_step=True), solve(mdp)
        self.d_star, self.d_mu = occupancy(mdp, self.best.policy), occupancy(mdp, behaviour)
        self.C_star = concentrability(self.d_star, self.d_mu)

    def visited(self, tables: Floats) -> Floats:
        """Read ``tables`` (K+1, H, S, A) at the pair of each step, as they stood before its episode: (K, H)."""
        return tables[np.arange(self.K)[:, None], np.arange(self.H), self.data.states[:, :-1], self.data.actions]

    def sampled(self, values: Floats) -> Floats:
        """Read ``values`` (K+1, H+1, S) at the next state of each step: the thesis's P_h^k V_{h+1}^k, (K, H)."""
        return values[np.arange(self.K)[:, None], np.arange(1, self.H + 1), self.data.states[:, 1:]]

    def expected(self, values: Floats) -> Floats:
        """Return the mean of `sampled` given each step's pair: the thesis's P_{h,s,a} V_{h+1}^k, (K, H)."""
        rows = self.P[np.arange(self.H), self.data.states[:, :-1], self.data.actions]
        return np.asarray(np.einsum("khs,khs->kh", rows, values[:-1, 1:]))

    def average(self, samples: Floats) -> Floats:
        """Weigh each pair's ``samples`` (K, H) as Q-learning does: the sum of eta_n^N x_n, (K+1, H, S, A)."""
        averages = np.zeros(self.N.shape)
        for (h, s, a), episodes in self._visits.items():
            # eta_n^N is proportional to n (n + 1) ... (n + H - 1), which grows by (H + n) / n at each visit.
            weights = np.cumprod(np.append(1, 1 + self.H / np.arange(1, len(episodes))))
            running = np.append(0, np.cumsum(weights * samples[episodes, h]) / np.cumsum(weights))
            averages[:, h, s, a] = running[self.N[:, h, s, a]]
        return averages

    def total(self, tables: Floats) -> Floats:
        """Sum ``tables`` (K+1, H, S, A) over the starts of the K episodes, and over pairs with weights d_star: (H,)."""
        return np.asarray((tables[:-1].sum(axis=0) * self.d_star).sum(axis=(1, 2)))

    def reweighted(self, samples: Floats) -> Floats:
        """Sum ``samples`` (K, H) over the episodes, each weighted by d_star / d_mu at its own pair: (H,)."""
        pairs = np.arange(self.H), self.data.states[:, :-1], self.data.actions
        return np.asarray((self.d_star[pairs] / self.d_mu[pairs] * samples).sum(axis=0))

    @cached_property
    def inherited(self) -> Floats:
        """The `average` of P (V* - V) over each pair's visits: its error due to the next step, (K+1, H, S, A)."""
        return self.average(self.expected(self.best.value - self.V))

    @cached_property
    def shortfall(self) -> Floats:
        """The sum over episodes of V* - V at each step, averaged over the optimal policy's states: (H+1,), last 0."""
        missing = (self.best.value - self.V[:-1]).sum(axis=0)
        return np.append((missing[:-1] * self.d_star.sum(axis=2)).sum(axis=1), 0)

    def values_of(self, policies: Ints) -> Floats:
        """Return the true values (K+1, H+1, S) of ``policies`` (K+1, H, S)."""
        changed = np.append(True, (policies[1:] != policies[:-1]).any(axis=(1, 2)))
        distinct, which = np.unique(policies[changed], axis=0, return_inverse=True)
        values = np.array([evaluate(self.mdp, policy) for policy in distinct])
        return np.asarray(values[which.ravel()[changed.cumsum() - 1]])

    @cached_property
    def _visits(self) -> dict[tuple[int, ...], Ints]:
        return {(h, s, a): np.flatnonzero(np.diff(self.N[:, h, s, a])) for h, s, a in np.argwhere(self.N[-1]).tolist()}
