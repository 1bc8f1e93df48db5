"""LCB-Q-Advantage, the thesis's Algorithms 5, 6 and 8: LCB-Q beside an estimate whose noise a reference cancels."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.bonuses import Own, Rule, own_bonus
from thesislib.learners.offline_runs import Batch, OfflineRun, run_offline
from thesislib.learners.q_run import Records, end_episode
from thesislib.learners.q_updates import (
    ADVANTAGE_FIELDS,
    advantage_bonus,
    blend,
    hoeffding_bonus,
    learning_rate,
    three_quarter_power,
)
from thesislib.models.episodes import Episodes

#: What is kept for each (h, s, a) besides Q and N: the thesis's Q^LCB, Q-bar, mu-bar, mu-bar^next, N-hat, and moments.
PAIR_FIELDS = [
    *((name, np.float64) for name in ("q_lcb", "q_bar", "mean", "next_mean")),
    ("epoch_visits", np.int64),
    *ADVANTAGE_FIELDS,
]
#: What is kept for each (h, s) besides V and the greedy action: V-bar and V-bar^next.
STATE_FIELDS = [("reference", np.float64), ("next_reference", np.float64)]


def lcb_q_advantage(
    data: Episodes,
    *,
    c_b: float,
    delta: float = 0.1,
    checkpoints: ArrayLike | None = None,
    penalty: Rule | None = None,
    reference: bool = True,
) -> OfflineRun:
    """Learn a policy, and a lower bound on its value, from K episodes in their order: the thesis's Algorithm 5.

    Epoch m = 1, 2, ... has 2**m episodes, and the last is cut short so that all K are used. If the episodes are
    independent and ``c_b`` is large enough, then ``.value`` is a lower bound on the value of ``.policy`` with
    probability 1 - delta (Lemma 10). The thesis has a fixed reward for each (h, s, a); here the penalty also measures
    the noise of random rewards. Time is O(K H + H S A log K) and memory O(H S A).

    Parameters
    ----------
    data, checkpoints
        As in ``lcb_q``.
    c_b, delta
        The scale of the penalties, and the probability of failure. A small ``c_b``, such as 0.3, can give a true bound
        on little data and a false one on more, as the lower-order penalties fade.
    penalty
        Your own function of ``(n, h, H, iota)``, in place of sqrt(H^3 iota^2 / n) in ``q_lcb``.
    reference
        ``False`` holds the references at 0, which leaves Q-learning with a penalty that follows the variance. This
        ablation is not in the thesis, and has no theorem.

    Returns
    -------
    OfflineRun
        ``.value`` (H+1, S), ``.q`` (H, S, A), and the greedy ``.policy`` (H, S), with the lowest action among ties.
        If ``.vacuous`` is true, the result promises nothing. Besides the usual tables, ``.history`` has ``q_lcb``,
        ``q_bar``, ``reference``, its ``mean``, their ``next_`` forms, ``epoch_visits``, ``width`` and the four moments.

    Examples
    --------
    Action 1 pays more, but one sample of it is too little evidence.

    >>> data = Episodes([[0, 0]] * 100, [[1]] + [[0]] * 99, [[0.9]] + [[0.5]] * 99, n_states=1, n_actions=2)
    >>> run = lcb_q_advantage(data, c_b=0.1)
    >>> run.policy.tolist(), run.q.round(2).tolist()
    ([[0]], [[[0.45, 0.14]]])
    """
    fields = PAIR_FIELDS, STATE_FIELDS
    return run_offline(lcb_q_advantage_pass, fields, data, c_b, delta, checkpoints, penalty, bool(reference))


@kernel(error_model="numpy", _nrt=False)
def lcb_q_advantage_pass(
    data: Batch, pairs: Records, states: Records, c_b: float, iota: float, own: Own | None, move_references: bool
) -> None:
    """Run Algorithm 5."""
    H, epoch_end = len(pairs), 2
    for k in range(len(data.actions)):
        for h in range(H):
            s, a, r = data.states[k, h], data.actions[k, h], data.rewards[k, h]
            pair, here, there = pairs[h, s, a], states[h, s], states[h + 1, data.states[k, h + 1]]
            pair["visits"] += 1
            n = pair["visits"]
            eta = learning_rate(n, H)

            penalty = hoeffding_bonus(n, H, c_b, iota**2) if own is None else own_bonus(own, n, h, H)
            pair["q_lcb"] = blend(pair["q_lcb"], r + there["value"] - penalty, eta)

            # A fixed reward leaves the variance as printed, and a random one is then paid for.
            advantage = r + there["value"] - there["reference"]
            penalty = advantage_bonus(pair, there["next_reference"], advantage, n, H, c_b, iota)
            penalty += c_b * iota * H * (three_quarter_power(H / n) + H / n)
            pair["q_bar"] = blend(pair["q_bar"], advantage + pair["mean"] - penalty, eta)

            # No Q-value ever falls, so the one just updated is the only one that can take the lead.
            pair["q"] = max(pair["q_lcb"], pair["q_bar"], pair["q"])
            if pair["q"] > here["value"] or (pair["q"] == here["value"] and a < here["action"]):
                here["value"], here["action"] = pair["q"], a

            pair["epoch_visits"] += 1
            pair["next_mean"] = blend(pair["next_mean"], there["next_reference"], 1 / pair["epoch_visits"])
        if move_references and k + 1 == epoch_end:
            end_epoch(pairs, states)
            epoch_end = 2 * epoch_end + 2
        end_episode(data.checkpoints)


@kernel
def end_epoch(pairs: Records, states: Records) -> None:
    """Put into use the reference whose mean has just been estimated, and freeze the next: Algorithm 5, lines 20-22."""
    for state in states.flat:
        state["reference"], state["next_reference"] = state["next_reference"], state["value"]
    for pair in pairs.flat:
        pair["mean"], pair["next_mean"], pair["epoch_visits"] = pair["next_mean"], 0.0, 0
