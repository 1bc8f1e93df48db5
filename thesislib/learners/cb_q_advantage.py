"""CB-Q-Advantage: optimistic Q-learning with a reference value that settles early (thesis, Algorithms 1-3)."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.bonuses import Own, Rule, compile_own, own_bonus
from thesislib.learners.online import Game, OnlineRun, Player, choose_greedily, first_state, move
from thesislib.learners.q_run import Records, end_episode
from thesislib.learners.q_updates import (
    ADVANTAGE_FIELDS,
    advantage_bonus,
    blend,
    hoeffding_bonus,
    learning_rate,
    three_quarter_power,
)
from thesislib.models.arguments import Seed
from thesislib.models.mdp import MDP

PAIR_FIELDS = [("q_ucb", np.float64), ("q_lcb", np.float64), ("q_ref", np.float64), *ADVANTAGE_FIELDS]
STATE_FIELDS = [("value_lcb", np.float64), ("reference", np.float64), ("settled", np.int64)]


@kernel(error_model="numpy", _nrt=False)
def play_cb_q_advantage(game: Game, pairs: Records, states: Records, c_b: float, iota: float, own: Own | None) -> None:
    """Play a block of episodes by Algorithm 1, whose line numbers are in the comments."""
    H = len(pairs)
    for k in range(len(game.uniforms)):
        s = first_state(game, k)
        for h in range(H):
            a = states[h, s]["action"]  # 6
            r, s_next = move(game, k, h, s, a)
            pair, here, there = pairs[h, s, a], states[h, s], states[h + 1, s_next]
            pair["visits"] += 1  # 7
            n = pair["visits"]
            eta = learning_rate(n, H)  # 8

            bonus = hoeffding_bonus(n, H, c_b, iota) if own is None else own_bonus(own, n, h, H)
            pair["q_ucb"] = blend(pair["q_ucb"], r + there["value"] + bonus, eta)  # 9
            pair["q_lcb"] = blend(pair["q_lcb"], r + there["value_lcb"] - bonus, eta)  # 10

            advantage = there["value"] - there["reference"]
            bonus = advantage_bonus(pair, there["reference"], advantage, n, H, c_b, iota)
            bonus += c_b * H**2 * iota / three_quarter_power(float(n))
            pair["q_ref"] = blend(pair["q_ref"], r + advantage + pair["reference_mean"] + bonus, eta)  # 11

            pair["q"] = min(pair["q_ref"], pair["q_ucb"], pair["q"])  # 12
            here["value"] = choose_greedily(pairs, states, h, s)  # 13
            here["value_lcb"] = max(here["value_lcb"], pair["q_lcb"])  # 14: the other actions are already counted
            if not here["settled"]:  # 15-18: the interval never widens, so line 15 cannot fire after line 18
                here["reference"] = here["value"]
                here["settled"] = here["value"] - here["value_lcb"] <= 1
            s = s_next
        end_episode(game.checkpoints)


def cb_q_advantage(
    mdp: MDP,
    *,
    episodes: int,
    c_b: float,
    delta: float = 0.1,
    seed: Seed = 0,
    checkpoints: ArrayLike | None = None,
    record: bool = False,
    bonus: Rule | None = None,
    reference: bool = True,
) -> OnlineRun:
    """Learn online by CB-Q-Advantage, the thesis's Algorithm 1. Memory is O(S A H), and a step takes O(A) time.

    Parameters
    ----------
    mdp
        A model with a horizon H, no discount, and rewards in [0, 1] that do not depend on the next state.
    episodes
        Their number K enters the bonus through log(S A K H / delta), so a shorter run is no prefix of a longer one.
    c_b, delta
        The scale of every bonus, and the probability of failure. Theorem 1 needs a large enough ``c_b``. Too small
        a value loses optimism for good, and the regret then grows linearly.
    checkpoints
        Increasing numbers of finished episodes at which to keep every table. ``range(K + 1)`` keeps the whole path.
    record
        Whether to keep the episodes, as ``.episodes``.
    bonus
        Your own function of ``(n, h, H, iota)``, in place of sqrt(H^3 iota / n) in ``q_ucb`` and ``q_lcb``.
    reference
        ``False`` holds the reference at 0, which keeps the variance-aware bonus and loses the variance reduction.
        This ablation is not in the thesis, and has no theorem.

    Returns
    -------
    OnlineRun
        ``.value`` ``(H+1, S)``, ``.q`` ``(H, S, A)``, its greedy ``.policy`` ``(H, S)``, and ``.regret``. Besides
        the usual tables, ``.history`` has ``q_ucb``, ``q_lcb``, ``q_ref`` (the thesis's Q^R), ``width`` (B^R), the
        four moments, ``value_lcb``, ``reference`` (V^R) and ``settled`` (u_ref negated, for each step).

    Examples
    --------
    >>> from thesislib.models.instances.two_state_chain import two_state_chain
    >>> run = cb_q_advantage(two_state_chain(3, 0.25), episodes=20_000, c_b=0.3, checkpoints=[10_000, 20_000])
    >>> run.policy[:2, 0].tolist()
    [1, 0]
    >>> bool(run.regret[1] < 1.5 * run.regret[0])
    True
    """
    player = Player(mdp, episodes, c_b, delta, PAIR_FIELDS, STATE_FIELDS)
    player.start_at(player.H)
    player.pairs["q_ucb"] = player.pairs["q_ref"] = player.pairs["q"]
    player.pairs["q_lcb"] = np.where(mdp.allowed, 0, -np.inf)
    if reference:
        player.states["reference"] = player.states["value"]
    else:
        player.states["settled"] = True
    own = compile_own("bonus", bonus, player.c_b, player.iota)
    return player.play(play_cb_q_advantage, seed, checkpoints, record, own)
