"""The tabular Markov decision process of the thesis's section 2.1."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.alias import AliasTable, alias_table
from thesislib.models.arguments import (
    Flags,
    Floats,
    Ints,
    Sealed,
    check_array,
    check_distributions,
    check_floats,
    check_indices,
    check_int,
    check_number,
    frozen,
    require,
)
from thesislib.models.matrices import as_distributions, dense_array, outcome_rows, place, sparse_pairs, sparse_rows
from thesislib.models.rewards import outcome_rewards, pair_rewards, usable_pairs
from thesislib.models.rows import Indices, Rows, Survey, survey


class MDP(Sealed):
    """A finite MDP: discounted, finite-horizon or both (thesis, section 2.1). Indices start at 0.

    Parameters
    ----------
    P
        Dense ``(S, A, S)``, dense ``(H, S, A, S)``, or SciPy sparse ``(S*A, S)`` with row ``s*A + a``. A sparse
        ``(H*S*A, S)`` needs an ``(H, S, A)`` array for ``r`` or ``allowed``. At most 2**32 - 1 entries are stored.
        The row of each allowed pair sums to 1. If it misses by over 1e-9, but by no more than float32 or its printed
        digits explain, it is rescaled.
    r
        ``(S, A)``; ``(H, S, A)`` with a step-dependent ``P``; or the shape of ``P`` if it depends on the next state.
        With a COO or CSR ``P`` it may also match ``P.data``: then a pair can reach one state with several rewards.
        A pair whose reward is ``-inf`` is not allowed.
    gamma
        The discount, in [0, 1]. It is 1 by default when there is a horizon.
    horizon
        The number of rewards in an episode. A step-dependent ``P`` implies it.
    initial
        The first state, or its distribution ``(S,)``. Uniform by default.
    allowed
        ``(S, A)`` booleans, or ``(H, S, A)`` if ``P`` has steps. The rows and rewards of other pairs are ignored.
    ended
        ``(S,)`` booleans: the absorbing states without reward in which an episode is over. No ball moves mass out of
        them, so they are worth 0.
    final
        ``(S,)``, paid in the state that the last step reaches. Only the planner counts it.
    costs
        ``True`` if ``r`` and ``final`` are costs. The planner then minimises, and reports costs; ``inf`` bars a pair.
        The attributes ``r`` and ``final`` hold their negatives, as rewards.
    copy
        ``False`` saves the time and memory of copying the probabilities. You must then leave ``P`` unchanged.

    Attributes
    ----------
    n_states, n_actions, gamma, horizon
        ``horizon`` is ``None`` if there is none.
    P
        The kernel, dense or sparse as it was given. ``dense()`` always gives arrays.
    r
        The expected reward of each pair, ``(S, A)``, or ``(H, S, A)`` if ``step_dependent``. 0 where not allowed.
    initial, allowed, ended, final
        Always arrays.
    rows
        The kernel as compressed rows, for compiled code. ``packed_rows`` views a dense ``P`` instead, unless it is
        mostly zeros. ``longest_row`` is the largest number of successors of a pair.
    sampler, initial_sampler
        Alias tables of ``rows`` and of ``initial`` (as row 0), for ``thesislib.models.alias.draw``.
    transition_rewards
        The reward of each entry of ``rows`` if it depends on the next state, else ``None``.
    sum_error
        The largest distance of an allowed row's sum from 1.

    Examples
    --------
    >>> MDP([[[0.5, 0.5]], [[0, 1]]], [[1], [0]], gamma=0.9)
    MDP(n_states=2, n_actions=1, gamma=0.9)
    """

    def __init__(
        self,
        P: Any,
        r: Any,
        gamma: float | None = None,
        horizon: int | None = None,
        initial: ArrayLike | None = None,
        allowed: ArrayLike | None = None,
        *,
        ended: ArrayLike | None = None,
        final: ArrayLike | None = None,
        costs: bool = False,
        copy: bool = True,
    ) -> None:
        self.is_sparse = hasattr(P, "tocsr")
        self.costs = bool(costs)
        pairs, kernel, r = _read(P, r, allowed, copy)
        self.n_states: int = pairs[-2]
        self.n_actions: int = pairs[-1]
        self.step_dependent = len(pairs) == 3
        self.gamma, self.horizon = _timing(gamma, horizon, pairs[0] if self.step_dependent else None)
        self.initial: Floats = frozen(_start(initial, self.n_states), copy=False)
        self.allowed: Flags = frozen(usable_pairs(allowed, r, pairs, math.inf if costs else -math.inf), copy=False)
        self.allows_all = bool(np.count_nonzero(self.allowed) == self.allowed.size)
        usable = np.full(pairs, self.allowed) if self.step_dependent else self.allowed

        kernel, self.sum_error = as_distributions(kernel, usable)
        self._stored, self.longest_row = kernel.rows, kernel.longest
        self.packed_rows = kernel.rows if 4 * kernel.size > len(kernel.rows.probs) else self.rows

        if r.shape in (pairs, pairs[-2:]):
            expected, by_outcome = pair_rewards(r, usable), None
        else:
            expected, by_outcome = outcome_rewards(r, self.rows, usable)
        self.r = self._as_rewards(expected)
        self.transition_rewards = None if by_outcome is None else self._as_rewards(by_outcome)
        self.ended: Flags = frozen(self._check_ended(ended), copy=False)
        self.final = self._as_rewards(self._check_final(final))
        self._checked = True

    def __repr__(self) -> str:
        horizon = "" if self.horizon is None else f", horizon={self.horizon}"
        return f"MDP(n_states={self.n_states}, n_actions={self.n_actions}, gamma={self.gamma:g}{horizon})"

    @cached_property
    def P(self) -> Any:
        if not self.is_sparse:
            steps = (self.horizon,) if self.step_dependent else ()
            return self._stored.probs.reshape(*steps, self.n_states, self.n_actions, self.n_states)
        kernel = self.rows.to_scipy(self.n_states)
        kernel.sum_duplicates()
        return kernel

    @cached_property
    def rows(self) -> Rows:
        return self._stored if self.is_sparse else Rows.from_dense(self.P)

    @cached_property
    def sampler(self) -> AliasTable:
        return alias_table(self.rows)

    @cached_property
    def initial_sampler(self) -> AliasTable:
        return alias_table(Rows.from_dense(self.initial))

    @cached_property
    def idle(self) -> Flags:
        """Mark, at each step, the states that have ended or in which every allowed action stays put for nothing."""
        pairs, states, rewards = self._outcomes(~self.ended)
        places = pairs // self.n_actions
        active = (states != places % self.n_states) | (rewards != 0)
        quiet = np.bincount(places[active], minlength=self.r.size // self.n_actions) == 0
        return frozen(quiet.reshape(self.r.shape[:-1]), copy=False)

    def dense(self, by_step: bool = False) -> tuple[Floats, Floats]:
        """Return ``P`` as a dense array, and the expected rewards. ``by_step`` gives both a first axis of length H.

        >>> P, r = MDP([[[1.0]]], [[2.0]], horizon=3).dense(by_step=True)
        >>> P.shape, r.shape
        ((3, 1, 1, 1), (3, 1, 1))
        """
        S, A = self.n_states, self.n_actions
        P = self.P.toarray().reshape(*self.r.shape, S) if self.is_sparse else self.P
        if not by_step:
            return P, self.r
        if self.horizon is None:
            raise ValueError("by_step needs a model with a horizon")
        return np.broadcast_to(P, (self.horizon, S, A, S)), np.broadcast_to(self.r, (self.horizon, S, A))

    def with_added_state(self, table: Any, axis: int) -> Any:
        """Pad with zeros a table that leaves out only the last state, if the episode has ended there."""
        if not (self.ended[-1] and table.shape[axis] == self.n_states - 1):
            return table
        return np.insert(table, self.n_states - 1, 0, axis=axis)

    def check_policy(self, policy: ArrayLike, name: str = "policy") -> Ints | Floats:
        """Return a valid policy: actions ``(S,)`` or ``(H, S)``, or probabilities ``(S, A)`` or ``(H, S, A)``.

        The type decides: ints are actions and floats are probabilities.
        """
        if isinstance(policy, Mapping):
            raise ValueError(f"{name} must be an array; for one in a table's labels, use read_model(...).evaluate")
        array, S, A, H = check_array(name, policy), self.n_states, self.n_actions, self.horizon
        holds_actions = array.dtype.kind in "iu"
        one_step = (S,) if holds_actions else (S, A)
        given = array.shape
        if array.ndim >= len(one_step):
            array = self.with_added_state(array, axis=-len(one_step))
        if array.shape not in (one_step, (H, *one_step)):
            actions, probabilities = (f" or {(H, S)}", f" or {(H, S, A)}") if H else ("", "")
            raise ValueError(
                f"{name} must hold actions (ints) with shape {(S,)}{actions}, or probabilities (floats) with shape "
                f"{(S, A)}{probabilities}; it holds {array.dtype} with shape {given}"
            )
        if holds_actions:
            chosen = check_indices(name, array, A)
            usable = self.allowed[(*np.indices(self.allowed.shape[:-1], sparse=True), chosen)]
            require(name, np.broadcast_to(chosen, usable.shape), usable, "an allowed action")
            return chosen
        if (blank := ~array.any(axis=-1, keepdims=True)).any():
            first_allowed = self.allowed.argmax(axis=-1)[..., None] == np.arange(A)
            array = np.where(blank & self.idle[..., None], first_allowed, array)
        weights = check_distributions(name, array)
        usable = self.allowed | (weights == 0)
        require(name, np.broadcast_to(weights, usable.shape), usable, "0, as the action is not allowed")
        return weights

    def action_probabilities(self, policy: ArrayLike, name: str = "policy") -> Floats:
        """Return any valid policy as probabilities, ``(S, A)`` or ``(H, S, A)``."""
        checked = self.check_policy(policy, name)
        if checked.dtype.kind == "i":
            return np.asarray(checked[..., None] == np.arange(self.n_actions), dtype=np.float64)
        return np.asarray(checked, dtype=np.float64)

    def _as_rewards(self, values: Floats) -> Floats:
        return frozen(0.0 - values if self.costs else values, copy=False)

    def _outcomes(self, among: Flags) -> tuple[Ints, Indices, Floats]:
        """Return the pair, the next state and the reward of all that can happen in the states that ``among`` marks."""
        usable = np.broadcast_to(among[:, None] & self.allowed, self.r.shape).reshape(-1)
        rows, lengths = self.rows, np.diff(self.rows.starts)
        entries, pairs = np.flatnonzero(usable.repeat(lengths)), np.flatnonzero(usable).repeat(lengths[usable])
        possible = rows.probs[entries] > 0
        entries, pairs = entries[possible], pairs[possible]
        rewards = self.r.reshape(-1)[pairs] if self.transition_rewards is None else self.transition_rewards[entries]
        return pairs, rows.states[entries], rewards

    def _check_ended(self, ended: ArrayLike | None) -> Flags:
        if ended is None:
            return np.zeros(self.n_states, dtype=bool)
        flags = check_indices("ended", ended, 2, (self.n_states,)).astype(bool)
        pairs, states, rewards = self._outcomes(flags)
        if (faulty := (rewards != 0) | ~flags[states]).any():
            k = faulty.argmax()
            raise ValueError(
                f"{place(pairs[k], self.r.shape)} pays {rewards[k]:g} and moves to state {states[k]}, but an ended "
                "state must pay 0 and stay among the ended ones"
            )
        return flags

    def _check_final(self, final: ArrayLike | None) -> Floats:
        if final is None:
            return np.zeros(self.n_states)
        if self.horizon is None:
            raise ValueError("final is paid after the last step, so it needs a horizon")
        padded = self.with_added_state(check_floats("final", final, (None,)), axis=0)
        values = check_floats("final", padded, (self.n_states,))
        if (unpaid := self.ended & (values != 0)).any():
            raise ValueError(
                f"final is {values[unpaid][0]:g} in state {unpaid.argmax()}, where the episode has ended and nothing "
                "more is paid; add it to the rewards that lead there"
            )
        return values.copy()


def check_mdp(mdp: Any) -> MDP:
    """Return ``mdp`` if it is an ``MDP``."""
    if isinstance(mdp, MDP):
        return mdp
    from thesislib.models.linear import LinearMDP  # only a refusal pays for this import

    message = f"mdp must be a thesislib.MDP, not {type(mdp).__name__}"
    if isinstance(mdp, LinearMDP):
        message += "; use solve_linear or evaluate_linear, or for a small model MDP(mdp.dense(), mdp.r, mdp.gamma)"
    raise ValueError(message)


def _read(P: Any, r: Any, allowed: ArrayLike | None, copy: bool) -> tuple[tuple[int, ...], Survey, Any]:
    """Return the shape of the pairs, the rows of ``P``, and ``r`` in a shape and an order that match them."""
    if not hasattr(r, "tocsr"):
        r = check_array("r", r)
    if not hasattr(P, "tocsr"):
        given = dense_array("P", P)
        P = np.ascontiguousarray(given, dtype=np.float64)
        pairs, kernel = P.shape[:-1], survey(Rows.viewing(P), copy and np.may_share_memory(P, given))
        return pairs, kernel, _match_rewards(r, pairs, P.shape)
    pairs = sparse_pairs(P, r.shape if r.ndim == 3 or allowed is None else check_array("allowed", allowed).shape)
    by_entry = [P.data.shape] if P.format in ("coo", "csr") else []
    r = _match_rewards(r, pairs, P.shape, *by_entry)
    if r.ndim == 1:
        rows, r = outcome_rows(P, r)
        return pairs, survey(rows), r
    return pairs, survey(sparse_rows("P", P, copy)), r


def _match_rewards(r: Any, pairs: tuple[int, ...], *by_outcome: tuple[int, ...]) -> Any:
    """Return ``r`` if it has one of these shapes. It stays sparse only beside a sparse ``P`` of its own shape."""
    if r.shape not in (shapes := [pairs[-2:], pairs, *by_outcome]):
        raise ValueError(f"r must have shape {' or '.join(map(str, dict.fromkeys(shapes)))} to match P, not {r.shape}")
    if isinstance(r, np.ndarray):
        return r
    if r.ndim == 2:
        r = sparse_rows("r", r, copy=False).to_scipy(r.shape[1])
    return r if r.ndim == 2 and r.shape != pairs[-2:] else check_array("r", r.toarray())


def _timing(gamma: float | None, horizon: int | None, steps: int | None) -> tuple[float, int | None]:
    horizon = steps if horizon is None else check_int("horizon", horizon)
    if steps not in (None, horizon):
        raise ValueError(f"horizon is {horizon}, but P has {steps} steps")
    if gamma is None and horizon is None:
        raise ValueError("give gamma, horizon or both")
    return 1.0 if gamma is None else check_number("gamma", gamma, 0, 1), horizon


def _start(initial: ArrayLike | None, n_states: int) -> Floats:
    if initial is None:
        return np.full(n_states, 1 / n_states)
    if check_array("initial", initial).ndim == 0:
        return np.asarray(np.arange(n_states) == check_indices("initial", initial, n_states), dtype=np.float64)
    return check_distributions("initial", initial, (n_states,)).copy()
