"""The fixed point of a discounted Bellman operator, with a certificate.

Take any ``v``, let ``low`` and ``high`` be the extremes of ``T v - v``, and put ``c = gamma / (1 - gamma)``. As ``T``
is monotone and ``T(v + x) = T v + gamma x``, both the fixed point and the value of the greedy policy lie between
``T v + c low`` and ``T v + c high``. We return the midpoint, and bound the error by the whole width plus rounding.

So correctness rests on the last sweep alone, and the steps between sweeps only have to be fast. Each freezes the policy
and the adversary into a chain ``K``, and adds to ``v`` a solution of ``x = (T v - v) + gamma K x``: Newton's method.
The solver of that system changes when progress slows, and the last one is policy iteration, which always converges.

That bound is one number, and says nothing about a value far below the largest. If there is such a value, the same steps
go on until each state's own equation holds to the digits of its own terms. Meanwhile a residual that already meets this
counts as 0, since the rounding error of a large state would drown the small ones.
"""

import math
from enum import Enum, auto

import numpy as np

from thesislib.models.arguments import Flags, Floats
from thesislib.planning import chains, elimination
from thesislib.planning.bellman import Bellman, Evaluation, Optimality, Residual
from thesislib.planning.sweeps import NEGLIGIBLE
from thesislib.planning.threads import Team

RELATIVE_TOLERANCE = 1e-9
"""The default error bound, as a share of the largest value."""

OWN_TOLERANCE = 1e-7
"""By default, a value is refined unless the error bound is below this share of it."""


class Method(Enum):
    """How the next ``v`` is found."""

    SWEEPS = auto()  # value iteration: a reader's own ball does not tell its worst rows
    PRODUCTS = auto()  # modified policy iteration, for chains that mix fast
    KRYLOV = auto()  # for chains that mix slowly
    ELIMINATION = auto()  # for small models, and long cycles, on which Krylov methods stall


def fixed_point(operator: Bellman, tol: float | None, start: Floats | None = None) -> tuple[Floats, float]:
    """Return a value and its error bound, which exceeds ``tol`` only if rounding allows no better."""
    mdp = operator.mdp
    if mdp.gamma * (1 + mdp.sum_error) >= 1:
        raise ValueError(
            f"gamma={mdp.gamma!r} is too close to 1 for rows of P whose sums are off by {mdp.sum_error:.1e}"
        )
    stepper = _Stepper(operator)
    value, bound = _converge(stepper, tol, np.zeros(mdp.n_states) if start is None else start)
    sizes = np.abs(value)
    if tol is None and OWN_TOLERANCE * sizes.min() < bound <= RELATIVE_TOLERANCE * sizes.max():
        value[sizes <= bound] = 0
        small = (OWN_TOLERANCE * sizes < bound) & ~mdp.ended
        if small.any() and not _are_zero(operator, value, small):
            value, bound = _refine(stepper, value, bound)
    value[mdp.ended] = 0
    return value, bound


def _converge(stepper: "_Stepper", tol: float | None, v: Floats) -> tuple[Floats, float]:
    """Step from ``v`` until the error bound is ``tol``, or stops falling. A refinement that is complete has bound 0."""
    operator, backed_up = stepper.operator, np.empty(len(v))
    record, idle_rounds, calm_rounds = math.inf, 0, 0
    while True:
        residual = operator.apply(v, backed_up)
        if stepper.refining:
            errors, allowance = np.abs(backed_up - v), _allowance(operator, v)
            if (errors <= allowance).all():
                return v, 0.0
            # A residual is dropped only well inside its allowance, so that later steps seldom push it out again.
            np.copyto(backed_up, v, where=errors <= allowance / 4)
            change = backed_up - v
            residual = residual._replace(low=min(change.min(), 0.0), high=max(change.max(), 0.0))
        shift, largest, width, noise = _certificate(operator, residual)
        if stepper.refining:
            shift, width, noise = 0.0, width + residual.high - residual.low, 0.0
        target = RELATIVE_TOLERANCE * (largest - width) if tol is None else tol
        record, idle_rounds = (width, 0) if width < record / 2 else (record, idle_rounds + 1)
        calm_rounds = calm_rounds + 1 if idle_rounds and not residual.changes else 0
        at_floor = width <= 100 * noise and idle_rounds > 10 and stepper.method is not Method.SWEEPS
        at_floor |= stepper.refining and calm_rounds > 10 and stepper.method is Method.ELIMINATION
        stuck = idle_rounds > stepper.patience()
        if width + noise <= target or at_floor or (stuck and stepper.method in (Method.SWEEPS, Method.ELIMINATION)):
            return backed_up + shift, width + noise
        if stuck:
            stepper.method, record = Method.ELIMINATION, math.inf
        stepper.step(v, backed_up, residual, max(target - noise, noise) / max(width, noise))


def _certificate(operator: Bellman, residual: Residual) -> tuple[float, float, float, float]:
    """Return the shift from ``T v`` to the midpoint, the largest value, the width, and the allowance for rounding."""
    gamma, sum_error, (low, high, lowest, highest, _) = operator.mdp.gamma, operator.mdp.sum_error, residual
    reach, middle = gamma / (1 - gamma), (low + high) / 2
    extra_reach = reach * sum_error / (1 - gamma * (1 + sum_error))  # for rows that sum to more than 1
    largest = max(abs(lowest + middle / (1 - gamma)), abs(highest + middle / (1 - gamma)))
    if not largest < 1e300:
        raise ValueError("the values are too large for floating point; scale r down")
    noise = operator.rounding * max(largest, -lowest, highest) / (1 - gamma)
    return reach * middle, largest, reach * (high - low) + extra_reach * max(-low, high), noise


def _are_zero(operator: Bellman, v: Floats, states: Flags) -> bool:
    """Tell whether the policy earns exactly nothing from ``states``, and no action earns more."""
    if v[states].any() or operator.term_sizes(v)[0][states].any():
        return False
    actions, backed_up = operator.choices()[0], np.empty(len(v))
    certified = actions.copy()
    operator.apply(v, backed_up)
    actions[:] = certified
    return not backed_up[states].any()


def _allowance(operator: Bellman, v: Floats) -> Floats:
    """Return the residual that each state may keep."""
    means, peaks = operator.term_sizes(v)
    share = RELATIVE_TOLERANCE / 4 * (1 - operator.mdp.gamma)
    return np.asarray(np.maximum(share * means, 4 * operator.rounding * peaks) + NEGLIGIBLE)


def _refine(stepper: "_Stepper", v: Floats, bound: float) -> tuple[Floats, float]:
    """Bring each state's residual within its allowance. Return the value and its error bound."""
    operator, stepper.refining, shrink = stepper.operator, True, RELATIVE_TOLERANCE
    # A value of exactly 0 would only be approached. So the work is done in stages, each from clean zeros.
    while bound > 0:
        target = max(shrink * bound, NEGLIGIBLE / 10)
        v, bound = _converge(stepper, target, v)
        if bound > target:
            break
        v[np.abs(v) < bound] = 0
        shrink *= shrink
    residual = operator.apply(v, np.empty(len(v)))
    residual = residual._replace(low=min(residual.low, 0), high=max(residual.high, 0))
    _, _, width, noise = _certificate(operator, residual)
    return v, width + residual.high - residual.low + noise


class _Stepper:
    """Moves ``v`` towards the fixed point. While ``refining``, each state is judged at its own scale."""

    def __init__(self, operator: Bellman, refining: bool = False) -> None:
        self.operator, self.gamma, self.stalls, self.refining = operator, operator.mdp.gamma, 0, refining
        self.small = operator.mdp.n_states <= elimination.SMALL
        self.team = Team(operator.mdp.n_states, len(operator.model.rows.probs) // operator.mdp.n_actions)
        self.method = Method.ELIMINATION if self.small else Method.PRODUCTS
        if operator.own_ball is not None:
            self.method = Method.SWEEPS

    def patience(self) -> float:
        """Return how many rounds may pass without halving the bound."""
        if self.method is Method.SWEEPS:
            return 10 + 2 / (1 - self.gamma)
        return 1000 + 10 * self.operator.mdp.r.size if self.method is Method.ELIMINATION else 50

    def step(self, v: Floats, backed_up: Floats, residual: Residual, needed: float) -> None:
        """Update ``v`` in place. The residual must still shrink by the factor ``needed``."""
        operator, gamma, span = self.operator, self.gamma, residual.high - residual.low
        # While the policy or the adversary still moves, an accurate solution would be wasted.
        share = max(2 * residual.changes / len(v), needed / 2, 1e-12 if operator.threat is None else 1e-3)
        if self.method is Method.SWEEPS:
            v[:] = backed_up + gamma / (1 - gamma) * (residual.low + residual.high) / 2
        elif self.method is Method.PRODUCTS:
            goal = min(share, 0.3) * span
            if not chains.iterate(operator.chain(v), gamma, v, backed_up, span, goal, self.team):
                self.method = Method.KRYLOV
        elif self.method is Method.KRYLOV:
            correction, left = chains.krylov(operator.chain(v), gamma, backed_up - v, 0.01)
            if left < 0.5:
                v += correction
            else:
                self.stalls += 1
                self.method = Method.KRYLOV if self.stalls < 3 else Method.ELIMINATION
            self._spread(v)
        elif isinstance(operator, Optimality) and operator.threat is not None:
            # Policy iteration converges only if the adversary finishes before the policy moves again.
            adversary = _Stepper(Evaluation(operator.mdp, operator.ball, operator.policy), self.refining)
            v[:] = _converge(adversary, needed * span / 4, v)[0]
        else:
            v += elimination.System(operator.frozen_chain(v), gamma, try_krylov=False).solve(backed_up - v)
            self._spread(v)

    def _spread(self, v: Floats) -> None:
        if isinstance(self.operator, Optimality) and not self.small:
            self.operator.spread(v)
