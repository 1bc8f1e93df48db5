"""The tabular Markov decision process of the thesis's section 2.1."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.models.alias import AliasTable, alias_table
from thesislib.models.arguments import (
    SUM_TOLERANCE,
    Flags,
    Floats,
    Ints,
    check_array,
    check_distributions,
    check_floats,
    check_indices,
    check_int,
    check_number,
    frozen,
    require,
)
from thesislib.models.rounding import is_rounding
from thesislib.models.rows import MAX_ENTRIES, Indices, Rows, survey


class MDP:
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
        self.is_sparse, listed = hasattr(P, "tocsr"), None
        r, self.costs = r.tocsr() if hasattr(r, "tocsr") else check_array("r", r), bool(costs)
        if costs:
            r = 0.0 - r if isinstance(r, np.ndarray) else -1.0 * r
        if self.is_sparse:
            pairs = _sparse_pairs(
                P, r.shape if r.ndim == 3 or allowed is None else check_array("allowed", allowed).shape
            )
            if P.format in ("coo", "csr") and r.ndim == 1:
                self.rows, listed = _outcome_rows(P, r)
            else:
                self.rows = _sparse_rows(P, copy)
            stored, own = self.rows, None
        else:
            self.P, borrowed = _dense_kernel(P)
            own = np.empty(self.P.size) if copy and borrowed else None
            stored, pairs = Rows.viewing(self.P), self.P.shape[:-1]
        self.n_states: int = pairs[-2]
        self.n_actions: int = pairs[-1]
        self.step_dependent = len(pairs) == 3
        self.gamma, self.horizon = _timing(gamma, horizon, pairs[0] if self.step_dependent else None)
        mask = _usable_pairs(allowed, r, pairs)
        self.allowed: Flags = frozen(np.ones(pairs[-2:], dtype=bool) if mask is None else mask, copy=False)
        self.allows_all = mask is None
        self.initial: Floats = frozen(_start(initial, self.n_states))
        sums, n_transitions, self.longest_row = survey(stored, own)
        if own is not None:
            stored = self._keep(stored, own)
        if not (self.allows_all or np.isfinite(sums).all()):
            stored = self._blank_other_rows(stored, pairs)
            sums, n_transitions, self.longest_row = survey(stored)
        self.sum_error = float(self._misses(sums, pairs).max())
        if not self.sum_error <= SUM_TOLERANCE:
            stored = self._undo_rounding(stored, sums, pairs)
            self.sum_error = float(self._misses(survey(stored)[0], pairs).max())
        self.packed_rows = stored if 4 * n_transitions > len(stored.probs) else self.rows
        expected, on_transitions = self._rewards(r, pairs) if listed is None else self._outcome_rewards(listed, pairs)
        self.r: Floats = frozen(expected, copy=False)
        self.ended: Flags = frozen(self._check_ended(ended, on_transitions), copy=False)
        self.final: Floats = frozen(self._check_final(final), copy=False)
        self.transition_rewards: Floats | None = on_transitions

    def __setattr__(self, name: str, value: Any) -> None:
        if "transition_rewards" in self.__dict__:  # compiled code trusts what was checked
            raise AttributeError(f"{name} cannot be changed; make a new MDP")
        self.__dict__[name] = value

    def __repr__(self) -> str:
        horizon = "" if self.horizon is None else f", horizon={self.horizon}"
        return f"MDP(n_states={self.n_states}, n_actions={self.n_actions}, gamma={self.gamma:g}{horizon})"

    @cached_property
    def P(self) -> Any:
        kernel = self.rows.to_scipy(self.n_states)
        kernel.sum_duplicates()
        return kernel

    @cached_property
    def rows(self) -> Rows:
        return Rows.from_dense(self.P)

    @cached_property
    def sampler(self) -> AliasTable:
        return alias_table(self.rows)

    @cached_property
    def initial_sampler(self) -> AliasTable:
        return alias_table(Rows.from_dense(self.initial))

    @cached_property
    def idle(self) -> Flags:
        """Mark, at each step, the states that have ended or in which every allowed action stays put for nothing."""
        rows, owners = self.rows, self.rows.owners()
        rewards = self.r.reshape(-1)[owners] if self.transition_rewards is None else self.transition_rewards
        places, usable = owners // self.n_actions, np.broadcast_to(self.allowed, self.r.shape).reshape(-1)
        active = usable[owners] & (rows.probs > 0) & ((rows.states != places % self.n_states) | (rewards != 0))
        quiet = np.bincount(places[active], minlength=self.r.size // self.n_actions) == 0
        return frozen(self.ended | quiet.reshape(self.r.shape[:-1]), copy=False)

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
            if self.allowed.ndim == 3:
                usable = self.allowed[np.arange(len(self.allowed))[:, None], np.arange(S), chosen]
            else:
                usable = self.allowed[np.arange(S), chosen]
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
        """Return any valid policy as probabilities, ``(S, A)`` or ``(H, S, A)``.

        >>> MDP([[[1.0], [1.0]]], [[0, 1]], gamma=0.5).action_probabilities([1])
        array([[0., 1.]])
        """
        checked = self.check_policy(policy, name)
        if checked.dtype.kind == "i":
            return np.asarray(checked[..., None] == np.arange(self.n_actions), dtype=np.float64)
        return np.asarray(checked, dtype=np.float64)

    def _blank_other_rows(self, stored: Rows, pairs: tuple[int, ...]) -> Rows:
        """Put zeros, in a copy, in the rows of the pairs that are not allowed. They may hold anything, even NaN."""
        kept = np.repeat(np.broadcast_to(self.allowed, pairs), np.diff(stored.starts))
        return self._keep(stored, np.where(kept, stored.probs, 0))

    def _keep(self, stored: Rows, probs: Floats) -> Rows:
        """Make ``probs`` the model's probabilities, in place of those of ``stored``."""
        rows = Rows.of(stored.starts, stored.states, probs)
        if self.is_sparse:
            self.rows = rows
        else:
            self.P = rows.probs.reshape(self.P.shape)
            self.__dict__.pop("rows", None)
        return rows

    def _misses(self, sums: Floats, pairs: tuple[int, ...]) -> Floats:
        misses: Floats = np.abs(sums - 1)
        return misses if self.allows_all else np.where(self.allowed, misses.reshape(pairs), 0).reshape(-1)

    def _undo_rounding(self, stored: Rows, sums: Floats, pairs: tuple[int, ...]) -> Rows:
        """Rescale, in a copy, the rows that miss 1 through rounding. Refuse any other that misses it."""
        off, owners = ~(self._misses(sums, pairs) <= SUM_TOLERANCE), stored.owners()
        faulty = off & ~is_rounding(stored.probs[off[owners]], owners[off[owners]], sums)
        if not faulty.any():
            return self._keep(stored, stored.probs / np.where(off, sums, 1)[owners])
        row = int(faulty.argmax())
        entries = slice(*self.rows.starts[row : row + 2])
        for state, p in zip(self.rows.states[entries], self.rows.probs[entries]):
            if not 0 <= p < math.inf:
                raise ValueError(f"P at {_place(row, pairs)}, next state {state} is {p}, which is no probability")
        total = sums.flat[row]
        hint = "; if the action does not exist there, say so with allowed=" if total == 0 else ""
        raise ValueError(f"the row of P at {_place(row, pairs)} sums to {total:.12g}, not 1{hint}")

    def _rewards(self, table: Any, pairs: tuple[int, ...]) -> tuple[Floats, Floats | None]:
        S, A = self.n_states, self.n_actions
        like_P = (math.prod(pairs), S) if self.is_sparse else (*pairs, S)
        if table.shape in (pairs, (S, A)):
            expected = np.zeros(pairs)
            np.copyto(expected, table.toarray() if hasattr(table, "tocsr") else table, where=self.allowed)
            if not np.isfinite(expected).all():
                row = int(np.argmin(np.isfinite(expected)))
                raise ValueError(f"r at {_place(row, pairs)} is {expected.flat[row]}, but it must be finite")
            return expected, None
        if table.shape != like_P:
            shapes = " or ".join(str(shape) for shape in dict.fromkeys([(S, A), pairs, like_P]))
            raise ValueError(f"r must have shape {shapes} to match P, not {table.shape}")
        rewards = table.reshape((-1, S))[self.rows.owners(), self.rows.states]
        return self._outcome_rewards(np.array(rewards, dtype=np.float64).reshape(-1), pairs)

    def _outcome_rewards(self, rewards: Floats, pairs: tuple[int, ...]) -> tuple[Floats, Floats]:
        """Return the pairs' expected rewards, and the checked ``rewards``, one for each entry of ``rows``."""
        owners = self.rows.owners()
        rewards[~np.broadcast_to(self.allowed, pairs).reshape(-1)[owners] | (self.rows.probs == 0)] = 0
        if not np.isfinite(rewards).all():
            k = int(np.argmin(np.isfinite(rewards)))
            place = f"{_place(owners[k], pairs)}, next state {self.rows.states[k]}"
            raise ValueError(f"r at {place} is {rewards[k]}, but it must be finite; to bar an action, use allowed=")
        expected = np.bincount(owners, rewards * self.rows.probs, math.prod(pairs)).astype(np.float64)
        return expected.reshape(pairs), frozen(rewards, copy=False)

    def _check_final(self, final: ArrayLike | None) -> Floats:
        if final is None:
            return np.zeros(self.n_states)
        if self.horizon is None:
            raise ValueError("final is paid after the last step, so it needs a horizon")
        values = check_floats(
            "final", self.with_added_state(check_floats("final", final, (None,)), 0), (self.n_states,)
        )
        if (unpaid := self.ended & (values != 0)).any():
            raise ValueError(
                f"final is {values[unpaid][0]:g} in state {unpaid.argmax()}, where the episode has ended and nothing "
                "more is paid; add it to the rewards that lead there"
            )
        return 0.0 - values if self.costs else values.copy()

    def _check_ended(self, ended: ArrayLike | None, on_transitions: Floats | None) -> Flags:
        if ended is None:
            return np.zeros(self.n_states, dtype=bool)
        flags = check_indices("ended", ended, 2, (self.n_states,)).astype(bool)
        resting = np.broadcast_to(flags[:, None] & self.allowed, self.r.shape).reshape(-1)
        rows, lengths = self.rows, np.diff(self.rows.starts)
        entries = np.flatnonzero(np.repeat(resting, lengths))
        owners, states = np.repeat(np.flatnonzero(resting), lengths[resting]), rows.states[entries]
        rewards = self.r.reshape(-1)[owners] if on_transitions is None else on_transitions[entries]
        if (faulty := (rows.probs[entries] > 0) & ((rewards != 0) | ~flags[states])).any():
            k = faulty.argmax()
            raise ValueError(
                f"{_place(owners[k], self.r.shape)} pays {rewards[k]:g} and moves to state {states[k]}, but an ended "
                "state must pay 0 and stay among the ended ones"
            )
        return flags


def check_mdp(mdp: Any) -> MDP:
    """Return ``mdp`` if it is an ``MDP``."""
    if isinstance(mdp, MDP):
        return mdp
    from thesislib.models.linear import LinearMDP  # only a refusal pays for this import

    message = f"mdp must be a thesislib.MDP, not {type(mdp).__name__}"
    if isinstance(mdp, LinearMDP):
        message += "; use solve_linear or evaluate_linear, or for a small model MDP(mdp.dense(), mdp.r, mdp.gamma)"
    raise ValueError(message)


def _place(row: int, pairs: tuple[int, ...]) -> str:
    names = ("step", "state", "action")[-len(pairs) :]
    return ", ".join(f"{name} {i}" for name, i in zip(names, np.unravel_index(row, pairs)))


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise ValueError(f"P stores {entries} entries, above the limit of {MAX_ENTRIES}")


def _dense_kernel(P: ArrayLike) -> tuple[Floats, bool]:
    """Return ``P`` as contiguous floats, and whether they may still be the caller's memory."""
    array = check_array("P", P)
    if array.ndim not in (3, 4) or array.shape[-1] != array.shape[-3] or array.size == 0:
        hint = "; give every pair a row, and bar those that do not exist with allowed=" * (array.ndim == 2)
        raise ValueError(f"a dense P must have shape (S, A, S) or (H, S, A, S), not {array.shape}{hint}")
    _check_size(array.size)
    floats = np.ascontiguousarray(array, dtype=np.float64)
    return frozen(floats, copy=False), np.may_share_memory(floats, array)


def _sparse_pairs(P: Any, table_shape: tuple[int, ...]) -> tuple[int, ...]:
    """Return the shape of the pairs. Only the shape of ``r`` or ``allowed`` can tell that there are steps."""
    if len(P.shape) != 2 or 0 in P.shape or P.shape[0] % P.shape[1]:
        raise ValueError(
            f"a sparse P must have shape (S*A, S), not {P.shape}; give every pair a row, "
            "and bar those that do not exist with allowed="
        )
    _check_size(max(P.nnz, P.shape[0]))
    if len(table_shape) == 3 and (math.prod(table_shape), table_shape[1]) == P.shape:
        return table_shape
    return P.shape[1], P.shape[0] // P.shape[1]


def _checked_indices(csr: Any) -> tuple[Indices, Indices]:
    starts, states = csr.indptr.astype(np.uint32), csr.indices.astype(np.uint32)
    if starts[0] != 0 or starts[-1] != len(states) or len(states) != len(csr.data) or (starts[1:] < starts[:-1]).any():
        raise ValueError("P.indptr must rise from 0 to the number of stored entries")
    if len(states) and states.max() >= csr.shape[1]:
        check_indices("P.indices", csr.indices, csr.shape[1])
    return starts, states


def _sparse_rows(P: Any, copy: bool) -> Rows:
    csr = P.tocsr()
    starts, states = _checked_indices(csr)
    if not csr.has_canonical_format:
        merged = csr.copy()
        merged.sum_duplicates()
        return _sparse_rows(merged, copy=False)
    return Rows.of(starts, states, np.array(check_array("P", csr.data), dtype=np.float64, order="C", copy=copy or None))


def _outcome_rows(P: Any, r: ArrayLike) -> tuple[Rows, Floats]:
    """Sort the stored entries of ``P`` into rows, with their rewards. Entries with one next state stay apart."""
    if P.format == "csr":
        _checked_indices(P)
    entries, (n_pairs, S) = P.tocoo(), P.shape
    pairs, states = check_indices("P.row", entries.row, n_pairs), check_indices("P.col", entries.col, S)
    probs, rewards = (check_array(name, array, pairs.shape) for name, array in (("P.data", entries.data), ("r", r)))
    order = np.argsort(pairs.astype(np.uint64) * np.uint64(S) + states.astype(np.uint64), kind="stable")
    starts = np.append(0, np.bincount(pairs, minlength=n_pairs).cumsum()).astype(np.uint32)
    rows = Rows.of(starts, states.astype(np.uint32)[order], np.asarray(probs[order], dtype=np.float64))
    return rows, np.asarray(rewards[order], dtype=np.float64)


def _timing(gamma: float | None, horizon: int | None, steps: int | None) -> tuple[float, int | None]:
    horizon = steps if horizon is None else check_int("horizon", horizon)
    if steps not in (None, horizon):
        raise ValueError(f"horizon is {horizon}, but P has {steps} steps")
    if gamma is None and horizon is None:
        raise ValueError("give gamma, horizon or both")
    return 1.0 if gamma is None else check_number("gamma", gamma, 0, 1), horizon


def action_mask(allowed: ArrayLike | None, shape: tuple[int, ...]) -> Flags:
    """Return ``allowed`` as ``(S, A)`` booleans that leave every state an action. None allows every pair."""
    if allowed is None:
        return np.ones(shape, dtype=bool)
    mask = check_indices("allowed", allowed, 2, shape).astype(bool)
    if not (acts := mask.any(axis=-1)).all():
        *step, state = np.unravel_index(acts.argmin(), acts.shape)
        raise ValueError(f"allowed leaves state {state} with no action" + "".join(f" at step {h}" for h in step))
    return mask


def _usable_pairs(allowed: ArrayLike | None, r: Any, pairs: tuple[int, ...]) -> Flags | None:
    """Return the pairs that are allowed and whose reward is not ``-inf``, or ``None`` if nothing bars any."""
    by_step = allowed is not None and check_array("allowed", allowed).ndim == 3
    mask = None if allowed is None else action_mask(allowed, pairs if by_step else pairs[-2:])
    if not (isinstance(r, np.ndarray) and r.shape in (pairs, pairs[-2:]) and not r.min() > -np.inf):
        return mask
    mask = np.asarray((r != -np.inf) & (True if mask is None else mask))
    if not mask.any(axis=-1).all():
        raise ValueError(
            f"r bars every action of state {mask.any(axis=-1).argmin() % pairs[-2]}: it must be finite for one"
        )
    return mask[0] if mask.ndim == 3 and (mask == mask[0]).all() else mask


def _start(initial: ArrayLike | None, n_states: int) -> Floats:
    if initial is None:
        return np.full(n_states, 1 / n_states)
    if check_array("initial", initial).ndim == 0:
        return np.asarray(np.arange(n_states) == check_indices("initial", initial, n_states), dtype=np.float64)
    return check_distributions("initial", initial, (n_states,))
