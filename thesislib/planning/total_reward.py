"""The total reward, for gamma = 1 with no horizon.

A run can rest for ever only in an *end component* (states and actions that can keep it inside) whose rewards are all 0.
We let it stop there, and run policy iteration over the policies that stop with probability 1. An action changes only
for a strict gain, so the policy keeps stopping unless it has found a cycle that pays on average, where the total is
infinite. A policy that is merely greedy for the optimal value would not do: it may circle for ever beside the goal.
"""

from typing import Any

import numpy as np
from scipy import sparse

from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.models.mdp import MDP
from thesislib.planning.backup import EPSILON, check_size
from thesislib.planning.bellman import Evaluation
from thesislib.planning.chains import Chain, as_sparse
from thesislib.planning.differences import Values, gains, improve
from thesislib.planning.elimination import System
from thesislib.planning.graphs import can_move, chain_of, closed_classes, distances, end_components

MAX_MOVES = 1e14
"""A policy whose runs change state more often than this, on average, is beyond floating point."""

_WAY_OUT = "; use gamma < 1 or give a horizon"
TOO_LONG = f"with gamma = 1 a run can last over {MAX_MOVES:.0e} steps, too long for floating point{_WAY_OUT}"


def optimise(mdp: MDP) -> tuple[Floats, Ints, float]:
    """Return the optimal total reward, a policy that attains it and an error bound."""
    moves, expected = as_sparse(mdp.rows, mdp.n_states), _rewards(mdp)
    rewards = np.where(mdp.allowed, expected, -np.inf)
    policy, tried = _head_for_rest(mdp, moves, end_components(moves, rewards == 0)), set()
    while True:
        tried.add(hash(policy.tobytes()))
        run = _Run(Evaluation(mdp, None, policy), expected)
        better = policy.copy()
        improve(mdp.rows, rewards, Values(run.value.head, run.value.tail.copy()), better)
        _undo_cycles(mdp, moves, rewards, run.value, policy, better)
        if hash(better.tobytes()) in tried:  # only rounding can bring an earlier policy back
            break
        policy = better
    value, errors = run.value.head, run.errors()
    if (negative := value < -errors).any():
        # A policy that circles among tied actions collects value[first state] - value[current state].
        gain, doubt = _gains_and_doubts(mdp, rewards, run.value)
        if (circling := negative & end_components(moves, mdp.allowed & (gain >= -doubt)).any(axis=1)).any():
            raise ValueError(
                f"with gamma = 1 and no horizon the best total reward is undefined: state {circling.argmax()} lies on "
                f"a cycle whose rewards cancel, so their sum need not converge{_WAY_OUT}"
            )
    return value, policy, float(errors.max())


def evaluate(operator: Evaluation) -> tuple[Floats, float]:
    """Return a policy's total reward and an error bound."""
    run = _Run(operator, _rewards(operator.mdp))
    return run.value.head, float(run.errors().max())


class _Run:
    """A policy's ``value``, refined until each state's own equation holds to its rounding error."""

    def __init__(self, operator: Evaluation, rewards: Floats) -> None:
        S, (actions, weights) = operator.mdp.n_states, operator.choices()
        terms = weights * np.take_along_axis(rewards, actions, axis=1)
        self.rewards = terms.sum(axis=1, keepdims=True)
        self.mixing_error = operator.rounding * np.abs(terms).sum(axis=1)
        paying = np.abs(self.rewards[:, 0]) > self.mixing_error
        K = as_sparse(operator.frozen_chain(np.zeros(S)).rows, S)
        if (endless := paying & (closed_classes(K) >= 0)).any():
            raise ValueError(
                "with gamma = 1 and no horizon the total reward is unbounded or undefined: the policy returns to state "
                f"{endless.argmax()} for ever, and it pays {self.rewards[endless.argmax(), 0]:g} there{_WAY_OUT}"
            )
        # The system is that of the moves between different states, among those from which a reward is still to come.
        K = K - sparse.diags_array(K.diagonal())
        self.rows, self.live = Chain.from_scipy(K).rows, np.isfinite(distances(K, paying))
        self.leaving = K.sum(axis=1)[self.live]
        jumps = K[self.live][:, self.live]
        jumps.data /= np.repeat(self.leaving, np.diff(jumps.indptr))
        self.system = System(Chain.from_scipy(jumps), 1.0) if jumps.nnz else None
        self.value = self._refine()

    def errors(self) -> Floats:
        """Return a bound on each state's error: the sum, over a run, of the gains that rounding may hide."""
        moves = self._totals(np.ones(len(self.leaving)))[self.live]
        if not ((moves > 0.5) & (moves < MAX_MOVES)).all():
            raise ValueError(TOO_LONG)
        residual, noise = gains(self.rows, self.rewards, self.value)
        hidden = np.abs(residual[:, 0]) + 4 * noise[:, 0] + self.mixing_error
        return np.abs(self._totals(hidden[self.live] / self.leaving)) + EPSILON * np.abs(self.value.head)

    def _refine(self) -> Values:
        value, record, idle_rounds = Values(np.zeros(len(self.live)), np.zeros(len(self.live))), np.inf, 0
        while idle_rounds < 5:
            residual, noise = (column[self.live, 0] for column in gains(self.rows, self.rewards, value))
            if (np.abs(residual) <= 2 * noise).all():
                return value
            # The rounding error of a large state would drown the residuals of the small ones.
            pending = np.where(np.abs(residual) > noise, residual, 0) / self.leaving
            value, size = value.plus(self._totals(pending)), np.abs(pending).max()
            record, idle_rounds = (size, 0) if size < record / 2 else (record, idle_rounds + 1)
        raise ValueError(TOO_LONG)

    def _totals(self, per_move: Floats) -> Floats:
        """Return the expected sum over a run, from every state, of what each move from a live state adds."""
        totals = np.zeros(len(self.live))
        try:
            totals[self.live] = self.system.solve(per_move) if self.system else per_move
        except (np.linalg.LinAlgError, RuntimeError):
            raise ValueError(TOO_LONG) from None
        check_size(np.abs(totals).max())
        return totals


def _undo_cycles(mdp: MDP, moves: Any, rewards: Floats, value: Values, old: Ints, new: Ints) -> None:
    """Raise if ``new`` has closed a cycle that pays. Take back, in place, the changes that close any other cycle."""
    states = np.arange(mdp.n_states)
    while (changed := new != old).any():
        classes = closed_classes(moves[states * mdp.n_actions + new])
        fresh = np.isin(classes, classes[changed]) & (classes >= 0)
        if not fresh.any():
            return
        gain, doubt = _gains_and_doubts(mdp, rewards, value)
        gaining = np.isin(classes, classes[(gain > doubt)[states, new]])
        if (paying := fresh & gaining & (rewards[states, new] > 0)).any():
            state = paying.argmax()
            raise ValueError(
                f"with gamma = 1 and no horizon the total reward is unbounded: a policy can return to state {state} "
                f"for ever, and it pays {rewards[state, new[state]]:g} there{_WAY_OUT}"
            )
        new[fresh] = old[fresh]


def _gains_and_doubts(mdp: MDP, rewards: Floats, value: Values) -> tuple[Floats, Floats]:
    """Return each pair's gain, and the gain that a cycle can show if its rewards cancel but for their rounding."""
    gain, noise = gains(mdp.rows, rewards, value)
    rows, pairs = mdp.rows, mdp.rows.owners()
    states, sizes = pairs // mdp.n_actions, np.abs(value.head)
    terms = rows.probs * (rows.states != states) * (sizes[rows.states] + sizes[states])
    return gain, 4 * noise + 1e-13 * np.bincount(pairs, terms, gain.size).reshape(gain.shape)


def _rewards(mdp: MDP) -> Floats:
    """Return the expected rewards, with 0 for one whose terms cancel but for rounding."""
    if mdp.transition_rewards is None:
        return mdp.r
    sizes = np.bincount(mdp.rows.owners(), mdp.rows.probs * np.abs(mdp.transition_rewards), mdp.r.size)
    return np.where(np.abs(mdp.r) <= 4 * EPSILON * sizes.reshape(mdp.r.shape), 0.0, mdp.r)


def _head_for_rest(mdp: MDP, moves: Any, resting: Flags) -> Ints:
    """Return a policy that reaches a resting place with probability 1, and stays there."""
    homes = np.asarray(resting.any(axis=1))
    distance = distances(chain_of(moves, mdp.allowed), homes)
    if np.isinf(distance).any():
        raise ValueError(
            "with gamma = 1 and no horizon the total reward is unbounded or undefined: from state "
            f"{np.isinf(distance).argmax()}, no policy reaches states where the rewards stop{_WAY_OUT}"
        )
    approaching = can_move(moves, np.less, distance) & mdp.allowed
    candidates = np.where(homes[:, None], resting, approaching)
    policy: Ints = np.where(candidates, (moves @ distance).reshape(mdp.r.shape), np.inf).argmin(axis=1)
    return policy
