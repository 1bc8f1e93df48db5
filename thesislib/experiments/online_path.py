"""An online run, read along the steps that it took. Chapter 3 checks its lemmas on these arrays."""

from collections.abc import Callable

import numpy as np

from thesislib.learners.cb_q_advantage import cb_q_advantage
from thesislib.learners.online import OnlineRun
from thesislib.models.arguments import Floats, Seed
from thesislib.models.mdp import MDP
from thesislib.planning.solver import solve


class OnlinePath:
    """A run that keeps its tables after every episode.

    A number for each step taken is an array ``(K, H)``, and a vector over that step's next states is ``(K, H, S)``.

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
        self.K, self.c_b, (self.H, self.S, self.A) = K, c_b, run.q.shape
        self.iota = run.iota
        self.tables, self.best, (self._P, self._r) = run.history, solve(mdp), mdp.dense()
        self._k, self._h = np.ogrid[:K, : self.H]
        self._s, self._a, self._next = run.episodes.states[:, :-1], run.episodes.actions, run.episodes.states[:, 1:]
        self._site = self._h, self._s, self._a

    def at(self, table: Floats) -> Floats:
        """Read a fixed table, ``(H, S, A)`` or ``(H + 1, S)``, where each step stood."""
        return table[self._site[: table.ndim]]

    def before(self, name: str) -> Floats:
        """Read one of the learner's tables where each step stood, before that step's update."""
        return self.tables[name][(self._k, *self._site)[: self.tables[name].ndim]]

    def after(self, name: str) -> Floats:
        """Read the same entries just after the update."""
        return np.asarray(self.tables[name][(self._k + 1, *self._site)[: self.tables[name].ndim]])

    def ahead(self, name: str) -> Floats:
        """Return the vector that each step's update reads: one of the learner's values at the next step."""
        return self.tables[name][:-1, 1:]

    def mean(self, vectors: Floats) -> Floats:
        """Return P W: the true mean of each step's vector."""
        return np.asarray(np.sum(self._P[self._site] * vectors, axis=-1))

    def seen(self, vectors: Floats) -> Floats:
        """Return each step's vector at the next state that was drawn."""
        return np.broadcast_to(vectors, (self.K, self.H, self.S))[self._k, self._h, self._next]

    def running_sum(self, numbers: Floats, backwards: bool = False) -> Floats:
        """Add each step's number to those of the earlier (or later) visits to the same (h, s, a)."""
        total, order = np.zeros((self.K, self.H)), slice(None, None, -1 if backwards else 1)
        sites = (self._h * self.S + self._s) * self.A + self._a
        for site in np.unique(sites):
            total[sites == site] = np.cumsum(numbers[sites == site][order])[order]
        return total

    def policy_values(self) -> Floats:
        """Return the exact value ``(K, H + 1, S)`` of each episode's greedy policy."""
        values, s = np.zeros((self.K, self.H + 1, self.S)), np.arange(self.S)
        for h in reversed(range(self.H)):
            a = self.tables["q"][:-1, h].argmax(axis=2)
            values[:, h] = self._r[h, s, a] + np.einsum("ksy,ky->ks", self._P[h, s, a], values[:, h + 1])
        return values

    def losses(self) -> Floats:
        """Return each episode's term of the regret (3.1)."""
        first = self._s[:, 0]
        return np.asarray(self.best.value[0, first] - self.policy_values()[np.arange(self.K), 0, first])

    def gaps(self) -> Floats:
        """Return V*(s) - Q*(s, a) for each step."""
        return self.at(self.best.value) - self.at(self.best.q)

    def encloses(self) -> bool:
        """Say whether CB-Q-Advantage's lower and upper estimates enclosed Q* throughout, up to rounding."""
        lower, upper = self.tables["q_lcb"].max(axis=0), self.tables["q"].min(axis=0)
        return bool((lower - 1e-9 <= self.best.q).all() and (self.best.q <= upper + 1e-9).all())
