"""How large a residual each state may keep, if its value is to be right at its own scale."""

import numpy as np

from thesislib.compiled import kernel
from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.models.rows import state_at
from thesislib.models.worst_rows import Threat
from thesislib.planning.backup import NEGLIGIBLE, Model
from thesislib.planning.bellman import Bellman


def allowance(operator: Bellman, v: Floats, share: float) -> Floats:
    """Return the residual that each state may keep: this ``share`` of its terms, or else their rounding error."""
    means, peaks = term_sizes(operator, v)
    return np.asarray(np.maximum(share * means, 4 * operator.rounding * peaks) + NEGLIGIBLE)


def are_zero(operator: Bellman, v: Floats, states: Flags) -> bool:
    """Tell whether the policy earns exactly nothing from ``states``, and no action earns more."""
    if v[states].any() or term_sizes(operator, v)[0][states].any():
        return False
    actions, backed_up = operator.choices()[0], np.empty(len(v))
    certified = actions.copy()
    operator.apply(v, backed_up)
    actions[:] = certified
    return not backed_up[states].any()


def term_sizes(operator: Bellman, v: Floats) -> tuple[Floats, Floats]:
    """Return the size of the terms in each state's backup: their mean, and the size that sets the rounding error.

    Only the losses are added up. Gains that count show in the value unless losses cancel them, and an adversary may
    ignore the others. The KL and TV solvers measure every outcome from the worst one, however unlikely that is.
    """
    return _term_sizes(operator.model, operator.threat, *operator.choices(), v)


@kernel
def _term_sizes(
    model: Model, threat: Threat | None, actions: Ints, weights: Floats, v: Floats
) -> tuple[Floats, Floats]:
    rows, means, peaks, lowest = model.rows, np.zeros(len(v)), np.zeros(len(v)), v.min()
    for s in range(len(v)):
        for j in range(actions.shape[1]):
            row, losses = s * model.n_actions + actions[s, j], 0.0
            if weights[s, j] == 0:
                continue
            begin = np.uint64(rows.starts[row])
            for k in range(begin, np.uint64(rows.starts[row + 1])):
                loss = model.gamma * max(-v[state_at(rows, begin, k)], 0.0)
                if threat is not None and rows.probs[k] > 0:
                    loss += max(-threat.rewards[k], 0.0) if len(threat.rewards) else 0.0
                    peaks[s] = max(peaks[s], loss * threat.measures_from_worst)
                losses += rows.probs[k] * loss
            if threat is not None and threat.leaves_support and threat.radii[row] > 0:
                peaks[s] = max(peaks[s], -model.gamma * lowest)
            means[s] += weights[s, j] * max(losses, abs(model.rewards[row]))
        means[s] = max(means[s], abs(v[s]))
        peaks[s] = max(peaks[s], means[s])
    return means, peaks
