"""The Bellman operators of a model, plain or robust: thesis sections 2.1 and 2.2."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from thesislib.models.arguments import Floats, Ints, frozen
from thesislib.models.balls import TV, Ball, as_built_in, ask_ball, check_ball
from thesislib.models.mdp import MDP
from thesislib.models.rows import Indices
from thesislib.planning import sweeps
from thesislib.planning.chains import Chain
from thesislib.planning.threads import Team

_NOTHING = np.empty(0)
_NO_WORKSPACE = np.empty((0, 0))


class Residual(NamedTuple):
    """The extremes of ``T v - v`` and of ``v``, and the number of states whose action changed."""

    low: float
    high: float
    lowest: float
    highest: float
    changes: int


class Bellman(ABC):
    """An operator ``T`` that is monotone and satisfies ``T(v + c) = T v + gamma c``."""

    def __init__(self, mdp: MDP, ball: Ball | None) -> None:
        self.mdp, self.ball = mdp, ball
        built_in = None if ball is None else as_built_in(check_ball(ball))
        self.own_ball = ball if built_in is None else None
        self.threat = None if built_in is None else built_in.threat(mdp.r.size, mdp.longest_row, mdp.transition_rewards)
        if self.threat is not None:
            self.threat.radii.reshape(mdp.r.shape)[..., mdp.ended, :] = 0
        self.rewards_inside = ball is not None and mdp.transition_rewards is not None
        if self.rewards_inside and (built_in is None or isinstance(built_in, TV)):
            raise ValueError(
                f"r depends on the next state or the outcome, and the ball {ball!r} may move mass to transitions that "
                "have no reward in the model; use a chi-square or KL ball, or one reward for each state and action"
            )
        rewards = np.zeros_like(mdp.r) if self.rewards_inside else mdp.r
        if not mdp.allows_all:
            rewards = np.where(mdp.allowed, rewards, -np.inf)
        rows = mdp.rows if self.rewards_inside else mdp.packed_rows
        answers = _NOTHING if built_in is None or mdp.horizon is not None else np.empty(len(rows.probs))
        self.model = sweeps.Model(rows, frozen(rewards.reshape(-1), copy=False), mdp.n_actions, mdp.gamma, answers)
        self.rounding = (1 + math.sqrt(mdp.longest_row)) * sweeps.EPSILON
        """The rounding error of one sweep, as a share of the largest value."""

    @abstractmethod
    def apply(self, v: Floats, out: Floats, step: int = 0) -> Residual:
        """Set ``out = T v``. ``step`` counts only if the model depends on it."""

    @abstractmethod
    def choices(self) -> tuple[Ints, Floats]:
        """Return the current policy as actions and their probabilities, both ``(S, m)``."""

    def workspace(self) -> Floats:
        """Return the scratch memory that one thread's sweep needs."""
        return _NO_WORKSPACE if self.threat is None else np.empty((3, self.threat.longest_row + 1))

    def q(self, v: Floats, step: int = 0) -> Floats:
        """Return ``Q[s, a]`` when the next values are ``v``, with ``-inf`` for an action that is not allowed."""
        step, pairs = step * self.mdp.step_dependent, np.ones_like(self.mdp.allowed)
        if self.own_ball is not None:
            return self._ask_own_ball(self.own_ball, v, step, pairs)
        return sweeps.all_q_values(self.model, self.threat, step, v, v.min(), self.workspace()).reshape(pairs.shape)

    def term_sizes(self, v: Floats) -> tuple[Floats, Floats]:
        """Return ``sweeps.term_sizes`` under the current policy."""
        return sweeps.term_sizes(self.model, self.threat, *self.choices(), v)

    def frozen_chain(self, v: Floats) -> Chain:
        """Return the chain of the current policy against the adversary of ``apply(v)``, one row for each state."""
        return Chain.of(*sweeps.freeze(self.model, self.threat, *self.choices(), int(v.argmin())))

    def chain(self, v: Floats) -> Chain:
        """Return the same chain as ``frozen_chain``, without a copy where that is quicker."""
        return self.frozen_chain(v)

    def _ask_own_ball(self, ball: Ball, v: Floats, step: int, wanted: np.typing.NDArray[np.bool_]) -> Floats:
        first = step * wanted.size
        q = self.model.rewards[first : first + wanted.size].copy()
        for pair in np.flatnonzero(wanted & self.mdp.allowed):
            s = pair // self.mdp.n_actions
            later = v[s] if self.mdp.ended[s] else ask_ball(ball, self.model.rows, int(first + pair), v)
            q[pair] += self.mdp.gamma * later
        return q.reshape(wanted.shape)


class Optimality(Bellman):
    """``T v = max_a Q``. ``policy`` is greedy for the last ``v``, and ties go to the lowest action."""

    def __init__(self, mdp: MDP, ball: Ball | None) -> None:
        super().__init__(mdp, ball)
        S, rows = mdp.n_states, self.model.rows
        self.policy: Ints = self.model.rewards[: mdp.allowed.size].reshape(S, -1).argmax(axis=1)
        # Skipping actions pays only if rows are long, and if there are enough sweeps for the policy to settle.
        size = len(rows.probs)
        costly_rows = ball is not None or (size > 4 * mdp.r.size and size * (mdp.horizon or 8) > 500 * S)
        ceilings = _NOTHING
        if costly_rows and not mdp.step_dependent:  # Q = r at v = 0, unless the reward is inside the worst case
            ceilings = np.full(mdp.r.size, np.inf) if self.rewards_inside else self.model.rewards.copy()
        self.memory = sweeps.Memory(ceilings, np.zeros(1), np.zeros(S), mdp.sum_error)
        self._first_rows = np.arange(0, S * mdp.n_actions, mdp.n_actions)
        self._compact: tuple[Ints, Indices, Indices, Floats] | None = None  # a policy, and a copy of its rows
        self.effort = size // (mdp.r.size // mdp.allowed.size) * (1 if ball is None else 10)
        """The cost of one sweep, in entries of a plain one."""
        self.team = Team(S, self.effort)

    def rewards_of_policy(self) -> Floats:
        """Return each state's reward under ``policy``. At first that is ``T 0``, without the cost of a sweep."""
        rewards: Floats = self.model.rewards[self._first_rows + self.policy]
        return rewards

    def apply(self, v: Floats, out: Floats, step: int = 0) -> Residual:
        extremes = sweeps.observe(self.memory, self.mdp.gamma, v)
        if self.own_ball is not None:
            q = self.q(v, step)
            out[:] = q.max(axis=1)
            self.policy[:] = (q >= (out - sweeps.TIE * np.abs(out))[:, None]).argmax(axis=1)
            return Residual((q[np.arange(len(v)), self.policy] - v).min(), (out - v).max(), *extremes, len(v))
        shared = self.model, self.threat, self.memory, step * self.mdp.step_dependent, v, extremes[0], out, self.policy
        low, high, changes = self.team.run(lambda i, j: sweeps.greedy_sweep(*shared, self.workspace(), i, j))
        return Residual(low, high, *extremes, changes)

    def choices(self) -> tuple[Ints, Floats]:
        return self.policy[:, None], np.ones((len(self.policy), 1))

    def chain(self, v: Floats) -> Chain:
        rows = self.model.rows
        if self.threat is not None:
            return self.frozen_chain(v)
        if len(rows.states) == 0 or len(rows.probs) <= sweeps.CACHED_ENTRIES:
            return Chain(rows, self._first_rows + self.policy)
        if self._compact is None or not sweeps.patch(self.model, self.policy, *self._compact):
            self._compact = self.policy.copy(), *sweeps.freeze(self.model, None, *self.choices(), 0)
        return Chain.of(*self._compact[1:])

    def spread(self, v: Floats) -> None:
        """Improve ``v`` and ``policy`` in place by Gauss-Seidel sweeps."""
        sweeps.gauss_seidel(self.model, self.threat, self._stays, v, self.policy, v.min(), self.workspace())

    @cached_property
    def _stays(self) -> Floats:
        return sweeps.stay_lengths(self.model, self.mdp.n_states) if self.threat is None else _NOTHING


class Evaluation(Bellman):
    """``T v`` is the mean of ``Q`` under a checked policy. Each action meets its own adversary."""

    def __init__(self, mdp: MDP, ball: Ball | None, policy: Ints | Floats) -> None:
        super().__init__(mdp, ball)
        actions: Ints | Floats
        weights: Ints | Floats
        if policy.dtype.kind == "i":
            actions, weights = policy[..., None], np.ones((*policy.shape, 1))
        else:
            actions, weights = np.broadcast_to(np.arange(mdp.n_actions), policy.shape), policy
        by_step = (-1, *actions.shape[-2:])
        self.actions: Ints = np.array(actions, dtype=np.int64, order="C").reshape(by_step)
        self.weights: Floats = (weights / weights.sum(axis=-1, keepdims=True)).reshape(by_step)

    def choices(self, step: int = 0) -> tuple[Ints, Floats]:
        return self.actions[step % len(self.actions)], self.weights[step % len(self.actions)]

    def sweep(self, v: Floats, out: Floats, step: int = 0) -> None:
        """Set ``out = T v``."""
        (actions, weights), step = self.choices(step), step * self.mdp.step_dependent
        if self.own_ball is None:
            sweeps.policy_sweep(self.model, self.threat, step, actions, weights, v, out, self.workspace())
            return
        wanted = np.zeros_like(self.mdp.allowed)
        np.put_along_axis(wanted, actions, weights > 0, axis=1)
        q = np.where(wanted, self._ask_own_ball(self.own_ball, v, step, wanted), 0)
        out[:] = (weights * np.take_along_axis(q, actions, axis=1)).sum(axis=1)

    def apply(self, v: Floats, out: Floats, step: int = 0) -> Residual:
        self.sweep(v, out, step)
        change = out - v
        return Residual(float(change.min()), float(change.max()), float(v.min()), float(v.max()), 0)
