"""LCB-Q, the thesis's Algorithms 4 and 7: one pass of Q-learning over a data set, with a penalty on every target."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.offline_runs import OfflineRun, Records, keep_copy, run_offline
from thesislib.learners.q_updates import blend, hoeffding_bonus, learning_rate
from thesislib.models.arguments import Floats, Ints
from thesislib.models.episodes import Episodes

#: What is kept for each (h, s, a): the thesis's Q and N.
PAIR = np.dtype([("q", np.float64), ("visits", np.int64)])
#: What is kept for each (h, s): V and the policy's action.
NODE = np.dtype([("value", np.float64), ("action", np.int64)])


def lcb_q(data: Episodes, *, c_b: float, delta: float = 0.1, checkpoints: ArrayLike | None = None) -> OfflineRun:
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

    Returns
    -------
    OfflineRun
        ``.value`` (H+1, S), ``.q`` (H, S, A) and ``.policy`` (H, S). A value is the highest that its Q-values have ever
        been, and the policy keeps the action that set that record, so it need not be greedy for the final ``.q``.

    Examples
    --------
    Action 1 pays more, but one sample of it is too little evidence.

    >>> data = Episodes([[0, 0]] * 100, [[1]] + [[0]] * 99, [[0.9]] + [[0.5]] * 99, n_states=1, n_actions=2)
    >>> run = lcb_q(data, c_b=0.1)
    >>> run.policy.tolist(), run.q.round(2).tolist()
    ([[0]], [[[0.4, 0.14]]])
    """
    return run_offline(lcb_q_pass, (PAIR, NODE), data, c_b, delta, checkpoints)


@kernel
def lcb_q_pass(
    states: Ints,
    actions: Ints,
    rewards: Floats,
    c_b: float,
    iota: float,
    stops: Ints,
    kept: Records,
    kept_nodes: Records,
) -> None:
    """Run Algorithm 4 on the last tables of ``kept`` and ``kept_nodes``, and copy them after ``stops[i]`` episodes."""
    pairs, nodes = kept[-1], kept_nodes[-1]
    H, _, A = pairs.shape
    for i in range(len(stops)):
        for k in range(stops[i - 1] if i else 0, stops[i]):
            for h in range(H):
                s = states[k, h]
                pair, node, successor = pairs[h, s, actions[k, h]], nodes[h, s], nodes[h + 1, states[k, h + 1]]
                pair["visits"] += 1
                n = pair["visits"]
                target = rewards[k, h] + successor["value"] - hoeffding_bonus(n, H, c_b, iota**2)
                pair["q"] = blend(pair["q"], target, learning_rate(n, H))
                for a in range(A - 1, -1, -1):  # backwards, so that the lowest action wins a tie
                    if pairs[h, s, a]["q"] >= node["value"]:
                        node["value"], node["action"] = pairs[h, s, a]["q"], a
        keep_copy(kept, i)
        keep_copy(kept_nodes, i)
