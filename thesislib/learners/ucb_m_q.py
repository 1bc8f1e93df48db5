"""UCB-M-Q, Q-learning with momentum: a baseline of the thesis's Table 1.1."""

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.bonuses import Own, Rule, compile_own, own_bonus, simplified_bonus
from thesislib.learners.online import Game, OnlineRun, Player, choose_greedily, first_state, move
from thesislib.learners.q_run import Records, check_memory, end_episode
from thesislib.learners.q_updates import blend
from thesislib.models.arguments import Floats, Seed
from thesislib.models.mdp import MDP


@kernel(error_model="numpy", _nrt=False)
def play_momentum(
    game: Game, pairs: Records, states: Records, c_b: float, iota: float, past_values: Floats, own: Own | None
) -> None:
    """Play a block of episodes by UCB-M-Q. ``past_values[h, s, a]`` averages the value vectors that Q was built on."""
    H, S, _ = pairs.shape
    for k in range(len(game.uniforms)):
        s = first_state(game, k)
        for h in range(H):
            a = states[h, s]["action"]
            r, s_next = move(game, k, h, s, a)
            pair, v = pairs[h, s, a], states[h + 1, s_next]["value"]
            pair["visits"] += 1
            n = pair["visits"]
            momentum = H * (n - 1) / (n * float(H + n))
            pair["estimate"] = blend(pair["estimate"], r + v, 1 / n) + momentum * (v - past_values[h, s, a, s_next])
            bonus = simplified_bonus(n, H - h, c_b) if own is None else own_bonus(own, n, h, H)
            pair["q"] = pair["estimate"] + bonus
            states[h, s]["value"] = max(0.0, min(states[h, s]["value"], choose_greedily(pairs, states, h, s)))
            for y in range(S):
                past_values[h, s, a, y] = blend(past_values[h, s, a, y], states[h + 1, y]["value"], 1 / n + momentum)
            s = s_next
        end_episode(game.checkpoints)


def ucb_m_q(
    mdp: MDP,
    *,
    episodes: int,
    c_b: float,
    delta: float = 0.1,
    seed: Seed = 0,
    checkpoints: ArrayLike | None = None,
    record: bool = False,
    bonus: Rule | None = None,
) -> OnlineRun:
    """Learn online by UCB-M-Q (Ménard et al., 2021), in O(S^2 A H) memory. It is called like ``cb_q_advantage``.

    The rule follows the authors' code (``omardrwch/ucbmq_code``), and was not compared with their paper. That code uses
    min(c_b / sqrt(n) + m / n, m) for m steps left, with ``c_b=1``. So ``delta`` has no effect, and the bound of
    Table 1.1 does not cover it. Your own ``bonus``, a function of ``(n, h, H, iota)``, takes its place.

    >>> from thesislib.models.instances.two_state_chain import two_state_chain
    >>> ucb_m_q(two_state_chain(3, 0.25), episodes=5_000, c_b=1).policy[:2, 0].tolist()
    [1, 0]
    """
    player = Player(mdp, episodes, c_b, delta, [("estimate", np.float64)], [])
    player.start_at(player.steps_left)
    check_memory("UCB-M-Q's value vectors", player.pairs.size * mdp.n_states)
    past_values = np.full((*player.pairs.shape, player.S), player.steps_left[..., None, None])
    player.memory += past_values.size
    own = compile_own("bonus", bonus, player.c_b, player.iota)
    return player.play(play_momentum, seed, checkpoints, record, past_values, own)
