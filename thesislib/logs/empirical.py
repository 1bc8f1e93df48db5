"""A policy's value in a log's empirical model, and the first-order error of that value."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from thesislib.logs.log import UNKNOWN, Log
from thesislib.logs.objective import Objective, telling_rows
from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.planning.chains import Chain
from thesislib.planning.elimination import System

FEW_ROWS = 5
NEGLIGIBLE = 1e-9
MAX_WORK = 3 * 10**8  # entries read in following a horizon step by step


class _Flow(NamedTuple):
    """A chain's values and discounted visits. ``going`` leaves out the visits of a last step, and ``future`` is each
    transition's discounted next value, summed over the visits to its state."""

    value: Floats
    visits: Floats
    going: Floats
    future: Floats


class Tally:
    """A log's rows, tallied by their kind: the state, the action and what came next."""

    def __init__(self, log: Log, objective: Objective) -> None:
        S, A = self.S, self.A = len(log.states), len(log.actions)
        self.gamma, self.steps = min(float(objective.gamma), 1 - NEGLIGIBLE), objective.steps
        self.starts = np.bincount(log.state[log.starts[:-1]], minlength=S)
        rows = telling_rows(log, self.steps)
        target = np.where(log.terminated, S, np.where(log.next_state == UNKNOWN, S + 1, log.next_state))
        keys, reward = (log.pair * (S + 2) + target)[rows], log.reward[rows]
        kinds, self.count = np.unique(keys, return_counts=True)
        kind = np.searchsorted(kinds, keys)
        self.reward = np.bincount(kind, reward) / self.count
        self.scatter = np.bincount(kind, (reward - self.reward[kind]) ** 2)
        self.pair, self.target = np.divmod(kinds, S + 2)
        self.state, self.known, self.open = self.pair // A, self.target < S, self.target > S
        self.rows = np.bincount(self.pair, self.count, S * A).reshape(S, A)

    def evaluate(self, chances: Floats | None) -> tuple[float, Floats]:
        """Return the value of probabilities ``(S, A + 1)`` or, for None, of the behaviour, and its error's terms.

        To first order the error is a sum of uncorrelated terms: one for the starts in each state, and one each for the
        outcomes and the rewards of each kind. Their norm is the standard error. For a gain, subtract term by term.
        """
        cell = self.state if chances is None else self.pair  # the rows that are averaged together
        n = self._sum(cell, 1.0)
        weight = 1 / n if chances is None else self._weights(chances, imagined=0)
        flow = self._flow(cell, weight)
        visits = flow.visits[self.state]
        if ((visits * weight * self.reward != 0) & (visits > 0.001 / NEGLIGIBLE)).any():
            raise ValueError("in this log's model the policy can earn or pay without end; give a horizon or a discount")

        # An open row gets the mean future of its cell's known ones, which then count for it too.
        mean = self._sum(cell, flow.future) / np.maximum(self._sum(cell, self.known), 1)
        future = (self.known | self.open) * mean + self.known * self._stretch(cell) * (flow.future - mean)
        outcome = visits * self.reward + future
        scale = weight * np.sqrt(n / np.maximum(n - 1, 1))
        K = self.starts.sum()
        value = float(self.starts @ flow.value / K)
        start = (flow.value - value) / K * np.sqrt(self.starts)
        shift = scale * (outcome - self._sum(cell, outcome) / n) * np.sqrt(self.count)
        return value, np.concatenate([start, shift, scale * visits * np.sqrt(self.scatter)])

    def thin(self, chances: Floats | None) -> Floats:
        """Return the share of a policy's visits that falls on each pair with too few rows, ``(S, A + 1)``.

        Each pair gets one imagined row like its state's average, or a lucky row could hide all that lies beyond it.
        For the behaviour the first column stands for whole states.
        """
        if chances is None:
            cell, rows = self.state, self.rows.sum(axis=1, keepdims=True)
            chances, weight = np.ones((self.S, 1)), 1 / self._sum(cell, 1.0)
        else:
            cell, rows, weight = self.pair, self.rows, self._weights(chances, imagined=1)
        flow = self._flow(cell, weight)
        known, unknown = (
            np.bincount(cell, self.count * x, rows.size).reshape(rows.shape) for x in (self.known, self.open)
        )
        visits = np.where(known < np.minimum(unknown, FEW_ROWS), flow.going[:, None], 0)
        visits = np.where(rows < FEW_ROWS, flow.visits[:, None], visits)
        visits = np.column_stack([visits, flow.visits])[:, : chances.shape[1]]
        return np.asarray(chances * visits / flow.visits.sum())

    def _sum(self, cell: Ints, x: Floats | float | Flags) -> Floats:
        """Return, for each kind, the sum of ``x`` over the rows of its cell."""
        return np.asarray(np.bincount(cell, self.count * x)[cell], np.float64)

    def _stretch(self, cell: Ints) -> Floats:
        return 1 + self._sum(cell, self.open) / np.maximum(self._sum(cell, self.known), 1)

    def _weights(self, chances: Floats, imagined: int) -> Floats:
        """Return the chance that a step copies one row of each kind. A pair with no rows acts as its state does."""
        own = chances[:, :-1] / np.maximum(self.rows + imagined, 1)
        rest = (1 - (own * self.rows).sum(axis=1)).clip(0) / np.maximum(self.rows.sum(axis=1), 1)
        return np.asarray(own.ravel()[self.pair] + rest[self.state])

    def _flow(self, cell: Ints, weight: Floats) -> _Flow:
        S, gamma, initial = self.S, self.gamma, self.starts / self.starts.sum()
        r = np.bincount(self.state, weight * self.count * self.reward, S).astype(np.float64)
        used = self.known & (weight > 0)
        here, there = self.state[used], self.target[used]
        P = csr_array(((weight * self.count * self._stretch(cell))[used], (here, there)), shape=(S, S))
        back, future = P.T.tocsr(), np.zeros(len(weight))

        by_step = [initial]
        if gamma**self.steps > NEGLIGIBLE or gamma == 0:
            while len(by_step) < self.steps and by_step[-1].sum() > NEGLIGIBLE:
                if len(by_step) * (len(here) + 10 * S + 10_000) > MAX_WORK:
                    raise ValueError(f"a horizon of {self.steps:,} is too long for this model; give a discount instead")
                by_step.append(gamma * (back @ by_step[-1]))
            value = np.zeros(S)
            for share in reversed(by_step):
                future[used] += gamma * share[here] * value[there]
                value = r + gamma * (P @ value)
            visits = np.sum(by_step, axis=0)
            return _Flow(value, visits, visits - by_step[-1], future)
        value, visits = _solve(P, gamma, r), _solve(back, gamma, initial)
        future[used] = gamma * visits[here] * value[there]
        return _Flow(value, visits, visits, future)


def _solve(P: csr_array, gamma: float, b: Floats) -> Floats:
    return System(Chain.of(P.indptr.astype(np.uint32), P.indices.astype(np.uint32), P.data), gamma).solve(b)
