"""The Bellman operators of a model, plain or robust: thesis sections 2.1 and 2.2."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from thesislib.models.arguments import Flags, Floats, Ints, frozen
from thesislib.models.balls import Ball, as_built_in, ask_ball, check_ball, keeps_to_support
from thesislib.models.extremes import extremes
from thesislib.models.mdp import MDP
from thesislib.models.rows import Indices, Rows
from thesislib.planning import backup, chains, gauss_seidel, skipping
from thesislib.planning.chains import Chain
from thesislib.planning.threads import Team

CACHED_ENTRIES = 50_000
"""A model this small stays in the processor's cache, so its rows may be read in any order."""


class Residual(NamedTuple):
    """The extremes of ``T v - v`` and of ``v``, and the number of states whose action changed."""

    low: float
    high: float
    lowest: float
    highest: float
    changes: int


class Bellman(ABC):
    """An operator ``T`` that is monotone and satisfies ``T(v + c) = T v + gamma c``."""

    is_a_game = False
    """Whether a policy and an adversary both choose."""

    def __init__(self, mdp: MDP, ball: Ball | None) -> None:
        self.mdp, self.ball = mdp, ball
        built_in = None if ball is None else as_built_in(check_ball(ball))
        self.own_ball = ball if built_in is None else None
        self.threat = None if built_in is None else built_in.threat_to(mdp)
        self.rewards_inside = ball is not None and mdp.transition_rewards is not None
        if ball is not None and self.rewards_inside and not keeps_to_support(ball):
            raise ValueError(
                f"r depends on the next state or the outcome, and the ball {ball!r} may move mass to transitions that "
                "have no reward in the model; use a ball that keeps to the listed outcomes (tv-listed, which is "
                "TV with on_support=True, chi-square or KL), or one reward for each state and action"
            )
        rewards = np.zeros_like(mdp.r) if self.rewards_inside else mdp.r
        if not mdp.allows_all:
            rewards = np.where(mdp.allowed, rewards, -np.inf)
        rows = mdp.rows if self.rewards_inside else mdp.packed_rows
        self.model = backup.Model(rows, frozen(rewards.reshape(-1), copy=False), mdp.n_actions, mdp.gamma)
        self._answers = np.empty(0 if self.threat is None else len(rows.probs))
        self.rounding = (1 + math.sqrt(mdp.longest_row)) * backup.EPSILON
        """The rounding error of one sweep, as a share of the largest value."""

    @abstractmethod
    def apply(self, v: Floats, out: Floats, step: int = 0) -> Residual:
        """Set ``out = T v``. ``step`` counts only if the model depends on it."""

    @abstractmethod
    def choices(self) -> tuple[Ints, Floats]:
        """Return the current policy as actions and their probabilities, both ``(S, m)``."""

    def adversary(self) -> backup.Adversary | None:
        """Return the built-in ball, if there is one, with scratch memory for one thread."""
        if self.threat is None:
            return None
        return backup.Adversary(self.threat, np.empty((3, self.threat.longest_row + 1)), self._answers)

    def q(self, v: Floats, step: int = 0) -> Floats:
        """Return ``Q[s, a]`` when the next values are ``v``, with ``-inf`` for an action that is not allowed."""
        step, pairs = step * self.mdp.step_dependent, np.ones(self.mdp.r.shape[-2:], dtype=bool)
        if self.own_ball is not None:
            return self._ask_own_ball(self.own_ball, v, step, pairs)
        return backup.all_q_values(self.model, self.adversary(), step, v, v.min()).reshape(pairs.shape)

    def worst_kernel(self, v: Floats, step: int) -> Any:
        """Return the adversary's rows against ``v``, sparse ``(S*A, S)``. Those of barred pairs are empty."""
        if self.threat is None:
            raise ValueError("a worst kernel needs one of the balls TV, ChiSquare and KL")
        allowed = self.q(v, step).reshape(-1, 1) > -np.inf
        # Each pair counts as a state with one action, and the rows of the earlier steps lie before that action's.
        earlier = np.full(allowed.shape, step * self.mdp.step_dependent * len(allowed))
        rows = chains.freeze(self.model._replace(n_actions=1), self.adversary(), earlier, allowed.astype(float), v)
        return chains.as_sparse(Rows.of(*rows), len(v))

    def frozen_chain(self, v: Floats) -> Chain:
        """Return the chain of the current policy against the adversary of ``apply(v)``, one row for each state."""
        return Chain.of(*chains.freeze(self.model, self.adversary(), *self.choices(), v))

    def chain(self, v: Floats) -> Chain:
        """Return the same chain as ``frozen_chain``, without a copy where that is quicker."""
        return self.frozen_chain(v)

    def _ask_own_ball(self, ball: Ball, v: Floats, step: int, wanted: Flags) -> Floats:
        mdp, first = self.mdp, step * wanted.size
        q = self.model.rewards[first : first + wanted.size].copy()
        for pair in np.flatnonzero(wanted.reshape(-1) & (q > -np.inf)).tolist():
            if mdp.ended[s := pair // mdp.n_actions]:
                q[pair] += mdp.gamma * v[s]
            else:
                q[pair] += ask_ball(ball, self.model.rows, first + pair, v, mdp.gamma, mdp.transition_rewards)
        return q.reshape(wanted.shape)


class Optimality(Bellman):
    """``T v = max_a Q``. ``policy`` is greedy for the last ``v``, and ties go to the lowest action."""

    def __init__(self, mdp: MDP, ball: Ball | None) -> None:
        super().__init__(mdp, ball)
        S, A, size = mdp.n_states, mdp.n_actions, len(self.model.rows.probs)
        self.is_a_game = self.threat is not None
        self.policy: Ints = self.model.rewards[: S * A].reshape(S, A).argmax(axis=1)
        self.ceilings = self._first_ceilings() if self._skipping_pays() else None
        self._first_rows = np.arange(0, S * A, A)
        self._certain = np.ones((S, 1))
        self._compact: tuple[Ints, Indices, Indices, Floats] | None = None  # a policy, and a copy of its rows
        self.effort = size // (mdp.r.size // (S * A)) * (1 if ball is None else 10)
        """The cost of one sweep, in entries of a plain one."""
        self.team = Team(S, self.effort)

    def _skipping_pays(self) -> bool:
        """It does if rows are costly, and if there are enough sweeps for the policy to settle."""
        mdp, size = self.mdp, len(self.model.rows.probs)
        pairs = mdp.r.size if mdp.allows_all else int(np.count_nonzero(mdp.allowed))
        costly = self.ball is not None or (size > 4 * pairs and size * (mdp.horizon or 8) > 500 * mdp.n_states)
        return costly and not mdp.step_dependent and self.own_ball is None

    def _first_ceilings(self) -> skipping.Ceilings:
        mdp, heights = self.mdp, self.model.rewards.copy()  # Q = r at v = 0
        if self.rewards_inside:
            heights[heights == 0] = np.inf
        elif mdp.n_actions > 8 and (self.threat is None or np.ndim(getattr(self.ball, "sigma", 0)) == 0):
            skipping.drop_copies(self.model, heights)
        return skipping.Ceilings(heights, np.zeros(1), np.zeros(mdp.n_states), mdp.sum_error)

    def rewards_of_policy(self) -> Floats:
        """Return each state's reward under ``policy``. At first that is ``T 0``, without the cost of a sweep."""
        rewards: Floats = self.model.rewards[self._first_rows + self.policy]
        return rewards

    def apply(self, v: Floats, out: Floats, step: int = 0) -> Residual:
        (lowest, highest), model, ceilings, policy = extremes(v), self.model, self.ceilings, self.policy
        if self.own_ball is not None:
            q = self.q(v, step)
            out[:] = q.max(axis=1)
            policy[:] = (q >= (out - backup.TIE * np.abs(out))[:, None]).argmax(axis=1)
            low, high, changes = (q[np.arange(len(v)), policy] - v).min(), (out - v).max(), len(v)
        elif ceilings is None:
            step *= self.mdp.step_dependent
            low, high, changes = self.team.run(
                lambda i, j: backup.greedy_sweep(model, self.adversary(), step, v, lowest, out, policy, i, j)
            )
        else:
            skipping.raise_ceilings(ceilings, model.gamma, v)
            low, high, changes = self.team.run(
                lambda i, j: skipping.skipping_sweep(model, self.adversary(), ceilings, v, lowest, out, policy, i, j)
            )
        return Residual(low, high, lowest, highest, changes)

    def choices(self) -> tuple[Ints, Floats]:
        return self.policy[:, None], self._certain

    def chain(self, v: Floats) -> Chain:
        rows = self.model.rows
        if self.threat is not None:
            return self.frozen_chain(v)
        if len(rows.states) <= CACHED_ENTRIES:  # dense rows, or a small model: as quick to read in place
            return Chain(rows, self._first_rows + self.policy)
        if self._compact is None or not chains.patch(self.model, self.policy, *self._compact):
            self._compact = self.policy.copy(), *chains.freeze(self.model, None, *self.choices(), v)
        return Chain.of(*self._compact[1:])

    def spread(self, v: Floats) -> None:
        """Improve ``v`` and ``policy`` in place by Gauss-Seidel sweeps."""
        gauss_seidel.gauss_seidel(self.model, self.adversary(), self._stays, v, self.policy, v.min())

    @cached_property
    def _stays(self) -> Floats:
        if self.threat is not None:  # the adversary decides how long
            return np.ones(self.mdp.r.size)
        return gauss_seidel.stay_lengths(self.model, self.mdp.n_states)


class Evaluation(Bellman):
    """``T v`` is the mean of ``Q`` under a checked policy. Each action meets its own adversary."""

    def __init__(self, mdp: MDP, ball: Ball | None, policy: Ints | Floats) -> None:
        super().__init__(mdp, ball)
        actions: Ints | Floats
        if policy.dtype.kind == "i":
            actions, weights = policy[..., None], np.ones((*policy.shape, 1))
        else:
            actions = np.broadcast_to(np.arange(mdp.n_actions), policy.shape)
            weights = policy / policy.sum(axis=-1, keepdims=True)
        by_step = (-1, *actions.shape[-2:])
        self.actions: Ints = np.array(actions, dtype=np.int64, order="C").reshape(by_step)
        self.weights: Floats = weights.reshape(by_step)

    def choices(self, step: int = 0) -> tuple[Ints, Floats]:
        return self.actions[step % len(self.actions)], self.weights[step % len(self.actions)]

    def taken(self, step: int = 0) -> Flags:
        """Mark the pairs ``(S, A)`` that the policy may choose."""
        (actions, weights), taken = self.choices(step), np.zeros(self.mdp.r.shape[-2:], dtype=bool)
        np.put_along_axis(taken, actions, weights > 0, axis=1)
        return taken

    def sweep(self, v: Floats, out: Floats, step: int = 0) -> None:
        """Set ``out = T v``."""
        (actions, weights), model_step = self.choices(step), step * self.mdp.step_dependent
        if self.own_ball is None:
            backup.policy_sweep(self.model, self.adversary(), model_step, actions, weights, v, out)
        else:
            taken = self.taken(step)
            q = np.where(taken, self._ask_own_ball(self.own_ball, v, model_step, taken), 0)
            out[:] = (weights * np.take_along_axis(q, actions, axis=1)).sum(axis=1)

    def apply(self, v: Floats, out: Floats, step: int = 0) -> Residual:
        self.sweep(v, out, step)
        return Residual(*extremes(out - v), *extremes(v), 0)
