"""LCB-Q, the thesis's Algorithms 4 and 7: one pass of Q-learning over a data set, with a penalty on every target."""

from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.bonuses import Own, Rule, own_bonus
from thesislib.learners.offline_runs import Batch, OfflineRun, run_offline
from thesislib.learners.q_run import Records, end_episode
from thesislib.learners.q_updates import blend, hoeffding_bonus, learning_rate
from thesislib.models.episodes import Episodes


def lcb_q(
    data: Episodes, *, c_b: float, delta: float = 0.1, checkpoints: ArrayLike | None = None, penalty: Rule | None = None
) -> OfflineRun:
    """Learn a policy, and a lower bound on its value, from K episodes in their order: the thesis's Algorithm 4.

    The n-th visit to (h, s, a) pays the penalty ``c_b * sqrt(H**3 * iota**2 / n)``, with iota = log(S A K H / delta).
    If the episodes are independent and each (h, s, a) has a fixed reward, then ``c_b >= 3`` makes ``.value`` a lower
    bound on the value of ``.policy`` with probability 1 - delta (Lemma 7). Time is O(K H A) and memory O(H S A).

    Parameters
    ----------
    data
        Episodes with rewards in [0, 1].
    c_b, delta
        The scale of the penalty, and the probability of failure.
    checkpoints
        Increasing numbers of episodes, from 0 to K, after which to keep a copy of the tables in ``.history``.
    penalty
        Your own function of ``(n, h, H, iota)``, in place of the root above.

    Returns
    -------
    OfflineRun
        ``.value`` (H+1, S), ``.q`` (H, S, A) and ``.policy`` (H, S). A value is the highest that its Q-values have ever
        been, and the policy keeps the action that set that record, so it need not be greedy for the final ``.q``.
        If ``.vacuous`` is true, the result promises nothing.

    Examples
    --------
    Action 1 pays more, but one sample of it is too little evidence.

    >>> data = Episodes([[0, 0]] * 100, [[1]] + [[0]] * 99, [[0.9]] + [[0.5]] * 99, n_states=1, n_actions=2)
    >>> run = lcb_q(data, c_b=0.1)
    >>> run.policy.tolist(), run.q.round(2).tolist()
    ([[0]], [[[0.4, 0.14]]])
    """
    return run_offline(lcb_q_pass, ([], []), data, c_b, delta, checkpoints, penalty)


@kernel(_nrt=False)
def lcb_q_pass(data: Batch, pairs: Records, states: Records, c_b: float, iota: float, own: Own | None) -> None:
    """Run Algorithm 4. ``pairs`` holds the thesis's Q and N, and ``states`` holds V and the policy."""
    H, _, A = pairs.shape
    for k in range(len(data.actions)):
        for h in range(H):
            s = data.states[k, h]
            pair, here, there = pairs[h, s, data.actions[k, h]], states[h, s], states[h + 1, data.states[k, h + 1]]
            pair["visits"] += 1
            n = pair["visits"]
            penalty = hoeffding_bonus(n, H, c_b, iota**2) if own is None else own_bonus(own, n, h, H)
            pair["q"] = blend(pair["q"], data.rewards[k, h] + there["value"] - penalty, learning_rate(n, H))
            for a in range(A - 1, -1, -1):  # backwards, so that the lowest action wins a tie
                if pairs[h, s, a]["q"] >= here["value"]:
                    here["value"], here["action"] = pairs[h, s, a]["q"], a
        end_episode(data.checkpoints)
