"""A run of a Q-learner, read along the steps that it took. Chapters 3 and 4 check their lemmas on these arrays."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from thesislib.learners.cb_q_advantage import cb_q_advantage
from thesislib.learners.online import OnlineRun
from thesislib.learners.q_run import Run
from thesislib.models.arguments import Floats, Ints, Seed
from thesislib.models.episodes import Episodes
from thesislib.models.mdp import MDP
from thesislib.models.sampling import sample_episodes
from thesislib.planning.concentrability import concentrability
from thesislib.planning.occupancy import occupancy
from thesislib.planning.solver import solve


class Path:
    """K episodes, the ``history`` of a learner's tables after each of them, and the ``best`` solution of the model.

    Index k of a table is its state after k episodes, which the thesis numbers k + 1. Memory is O(K H S A). A table is
    given by its name in the history, or as an array with that first axis. A number for each step taken is an array
    ``(K, H)``, and a vector over that step's next states is ``(K, H, S)``.
    """

    def __init__(self, mdp: MDP, data: Episodes, run: Run, c_b: float, delta: float) -> None:
        self.mdp, self.data, self.c_b, self.delta = mdp, data, c_b, delta
        self.K, (self.H, self.S, self.A) = len(data), run.q.shape
        self.iota, self.history = run.iota, run.history
        (self.P, self.r), self.best = mdp.dense(by_step=True), solve(mdp)
        self._k, self._h = np.ogrid[: self.K, : self.H]
        self._site = self._h, data.states[:, :-1], data.actions

    def at(self, table: Floats) -> Floats:
        """Read a fixed table, ``(H, S, A)`` or ``(H + 1, S)``, where each step stood."""
        return table[self._site[: table.ndim]]

    def before(self, table: str | Floats) -> Floats:
        """Read a changing table where each step stood, before that step's update."""
        copies = self._copies(table)
        return copies[(self._k, *self._site)[: copies.ndim]]

    def after(self, table: str | Floats) -> Floats:
        """Read the same entries just after the update."""
        return self.before(self._copies(table)[1:])

    def ahead(self, values: str | Floats) -> Floats:
        """Return the vector that each step's update reads: the values at the next step."""
        return self._copies(values)[:-1, 1:]

    def mean(self, vectors: Floats) -> Floats:
        """Return the true mean of each step's vector: the thesis's P_{h,s,a} W."""
        return np.asarray(np.einsum("...s,...s", self.P[self._site], vectors))

    def seen(self, vectors: Floats) -> Floats:
        """Return each step's vector at the next state that was drawn: the thesis's P_h^k W."""
        return np.broadcast_to(vectors, (self.K, self.H, self.S))[self._k, self._h, self.data.states[:, 1:]]

    def values_of(self, policies: Ints) -> Floats:
        """Return the true values ``(n, H + 1, S)`` of ``policies`` ``(n, H, S)``."""
        changed = np.append(True, (policies[1:] != policies[:-1]).any(axis=(1, 2)))
        values, s = np.zeros((changed.sum(), self.H + 1, self.S)), np.arange(self.S)
        for h in reversed(range(self.H)):
            a = policies[changed, h]
            values[:, h] = self.r[h, s, a] + np.einsum("ksy,ky->ks", self.P[h, s, a], values[:, h + 1])
        return np.asarray(values[changed.cumsum() - 1])

    def _copies(self, table: str | Floats) -> Floats:
        return self.history[table] if isinstance(table, str) else table

    @cached_property
    def _visits(self) -> list[tuple[int, int, int, Ints]]:
        """Each (h, s, a) that was visited, with the episodes that did so."""
        N = self.history.visits
        return [(h, s, a, np.flatnonzero(np.diff(N[:, h, s, a]))) for h, s, a in np.argwhere(N[-1]).tolist()]


class OnlinePath(Path):
    """Let ``learner`` play K episodes.

    >>> from thesislib.models.instances.two_state_chain import two_state_chain
    >>> path = OnlinePath(two_state_chain(2, 0.25), K=3, c_b=1)
    >>> path.after("visits")[:, 0].tolist(), path.before("q")[0].tolist()
    ([1, 2, 3], [2.0, 2.0])
    """

    def __init__(
        self,
        mdp: MDP,
        K: int,
        c_b: float,
        delta: float = 0.1,
        seed: Seed = 0,
        learner: Callable[..., OnlineRun] = cb_q_advantage,
    ) -> None:
        run = learner(mdp, episodes=K, c_b=c_b, delta=delta, seed=seed, checkpoints=range(K + 1), record=True)
        assert run.episodes is not None
        super().__init__(mdp, run.episodes, run, c_b, delta)

    def running_sum(self, numbers: Floats, backwards: bool = False) -> Floats:
        """Add each step's number to those of the earlier (or later) visits to the same (h, s, a)."""
        total = np.zeros((self.K, self.H))
        for h, _, _, episodes in self._visits:
            order = episodes[::-1] if backwards else episodes
            total[order, h] = np.cumsum(numbers[order, h])
        return total

    def losses(self) -> Floats:
        """Return each episode's term of the regret (3.1)."""
        return self.before(self.best.value - self.values_of(self.history.policy))[:, 0]

    def gaps(self) -> Floats:
        """Return V*(s) - Q*(s, a) for each step."""
        return self.at(self.best.value) - self.at(self.best.q)

    def encloses(self) -> bool:
        """Say whether CB-Q-Advantage's lower and upper estimates enclosed Q* throughout, up to rounding."""
        lower, upper = self.history["q_lcb"].max(axis=0), self.history["q"].min(axis=0)
        return bool((lower - 1e-9 <= self.best.q).all() and (self.best.q <= upper + 1e-9).all())


class OfflinePath(Path):
    """Draw K episodes of ``behaviour``, and run ``learner`` on them.

    ``V`` and ``N`` are the history's values and visits. ``d_star`` and ``d_mu`` are the occupancies (H, S, A) of the
    optimal policy and of the behaviour, and ``C_star`` is their largest ratio.
    """

    def __init__(
        self,
        learner: Callable[..., Run],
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
        data = sample_episodes(mdp, behaviour, K, seed)
        super().__init__(mdp, data, learner(data, c_b=c_b, delta=delta, checkpoints=np.arange(K + 1)), c_b, delta)
        self.V, self.N = np.ascontiguousarray(self.history.value), np.ascontiguousarray(self.history.visits)
        self.d_star, self.d_mu = occupancy(mdp, self.best.policy), occupancy(mdp, behaviour)
        self.C_star = concentrability(self.d_star, self.d_mu)

    def average(self, samples: Floats) -> Floats:
        """Weigh each pair's ``samples`` (K, H) as Q-learning does: the sum of eta_n^N x_n, (K+1, H, S, A)."""
        averages = np.zeros(self.N.shape)
        for h, s, a, episodes in self._visits:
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
        return np.asarray((self.at(self.d_star) / self.at(self.d_mu) * samples).sum(axis=0))

    @cached_property
    def inherited(self) -> Floats:
        """The `average` of P (V* - V) over each pair's visits: its error due to the next step, (K+1, H, S, A)."""
        return self.average(self.mean(self.ahead(self.best.value - self.V)))

    @cached_property
    def shortfall(self) -> Floats:
        """The sum over episodes of V* - V at each step, averaged over the optimal policy's states: (H+1,), last 0."""
        missing = (self.best.value - self.V[:-1]).sum(axis=0)
        return np.append((missing[:-1] * self.d_star.sum(axis=2)).sum(axis=1), 0)
