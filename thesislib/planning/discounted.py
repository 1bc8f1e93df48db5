"""The fixed point of a discounted Bellman operator, with a certificate.

Take any ``v``, let ``low`` and ``high`` be the extremes of ``T v - v``, and put ``c = gamma / (1 - gamma)``. As ``T``
is monotone and ``T(v + x) = T v + gamma x``, both the fixed point and the value of the greedy policy lie between
``T v + c low`` and ``T v + c high``. We return the midpoint, and bound the error by the whole width plus rounding.

So correctness rests on the last sweep alone, and the steps between sweeps only have to be fast. Each freezes the policy
and the adversary into a chain ``K``, and adds to ``v`` a solution of ``x = (T v - v) + gamma K x``: Newton's method.
``methods`` chooses how, and its last resort is policy iteration, which always converges.

That bound is one number, and says nothing about a value far below the largest. If there is such a value, the same steps
go on until each state's own equation holds to the digits of its own terms. Meanwhile a residual that already meets this
counts as 0, since the rounding error of a large state would drown the small ones.
"""

import math

import numpy as np

from thesislib.models.arguments import Floats
from thesislib.planning import own_scale
from thesislib.planning.backup import NEGLIGIBLE, check_size
from thesislib.planning.bellman import Bellman, Evaluation, Residual
from thesislib.planning.methods import Method, Stepper

RELATIVE_TOLERANCE = 1e-9
"""The default error bound, as a share of the largest value."""

OWN_TOLERANCE = 1e-7
"""By default, a value is refined unless the error bound is below this share of it."""


def fixed_point(operator: Bellman, tol: float | None, start: Floats | None = None) -> tuple[Floats, float, str]:
    """Return a value, its error bound, which exceeds ``tol`` only if rounding allows no better, and the last method."""
    mdp = operator.mdp
    if mdp.gamma * (1 + mdp.sum_error) >= 1:
        raise ValueError(
            f"gamma={mdp.gamma!r} is too close to 1 for rows of P whose sums are off by {mdp.sum_error:.1e}"
        )
    stepper = Stepper(operator)
    value, bound = _converge(stepper, tol, np.zeros(mdp.n_states) if start is None else start)
    sizes = np.abs(value)
    if tol is None and OWN_TOLERANCE * sizes.min() < bound <= RELATIVE_TOLERANCE * sizes.max():
        value[sizes <= bound] = 0
        small = (OWN_TOLERANCE * sizes < bound) & ~mdp.ended
        if small.any() and not own_scale.are_zero(operator, value, small):
            value, bound = _refine(stepper, value, bound)
    value[mdp.ended] = 0
    return value, bound, stepper.method.value


def _converge(stepper: Stepper, tol: float | None, v: Floats) -> tuple[Floats, float]:
    """Step from ``v`` until the error bound is ``tol``, or stops falling. A refinement that is complete has bound 0."""
    operator, backed_up = stepper.operator, np.empty(len(v))
    record, idle_rounds, calm_rounds = math.inf, 0, 0
    own_share = RELATIVE_TOLERANCE / 4 * (1 - operator.mdp.gamma)
    while True:
        residual = operator.apply(v, backed_up)
        if stepper.refining:
            errors, allowance = np.abs(backed_up - v), own_scale.allowance(operator, v, own_share)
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
        at_floor |= stepper.refining and calm_rounds > 10 and stepper.converges
        stuck = idle_rounds > stepper.patience()
        if width + noise <= target or at_floor or (stuck and not stepper.fallbacks):
            return backed_up + shift, width + noise
        if stuck:
            stepper.last_resort()
            record = math.inf
        needed = max(target - noise, noise) / max(width, noise)
        if stepper.method is Method.EXACT and operator.is_a_game:
            # Policy iteration converges only if the adversary finishes before the policy moves again.
            reply = Stepper(Evaluation(operator.mdp, operator.ball, operator.choices()[0][:, 0]), stepper.refining)
            v[:] = _converge(reply, needed * (residual.high - residual.low) / 4, v)[0]
        else:
            stepper.step(v, backed_up, residual, needed)


def _certificate(operator: Bellman, residual: Residual) -> tuple[float, float, float, float]:
    """Return the shift from ``T v`` to the midpoint, the largest value, the width, and the allowance for rounding."""
    gamma, sum_error, (low, high, lowest, highest, _) = operator.mdp.gamma, operator.mdp.sum_error, residual
    reach, middle = gamma / (1 - gamma), (low + high) / 2
    extra_reach = reach * sum_error / (1 - gamma * (1 + sum_error))  # for rows that sum to more than 1
    largest = check_size(max(abs(lowest + middle / (1 - gamma)), abs(highest + middle / (1 - gamma))))
    noise = operator.rounding * max(largest, -lowest, highest) / (1 - gamma)
    return reach * middle, largest, reach * (high - low) + extra_reach * max(-low, high), noise


def _refine(stepper: Stepper, v: Floats, bound: float) -> tuple[Floats, float]:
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
