"""Optimistic Q-learning: two baselines of the thesis's Table 1.1.

Both are from Jin, Allen-Zhu, Bubeck and Jordan, "Is Q-learning provably efficient?" (2018). Their arguments are as in
`cb_q_advantage`. Q starts at H and may rise as well as fall, and the value is min(H, max Q).
"""

from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.bonuses import Own, Rule, compile_own, is_simplified, own_bonus, simplified_bonus
from thesislib.learners.online import Game, OnlineRun, Player, choose_greedily, first_state, move
from thesislib.learners.q_run import Records, end_episode
from thesislib.learners.q_updates import blend, hoeffding_bonus, learning_rate, telescoping_bonus, update_moments
from thesislib.models.arguments import Seed
from thesislib.models.mdp import MDP


@kernel(error_model="numpy", _nrt=False)
def play_hoeffding(
    game: Game, pairs: Records, states: Records, c_b: float, iota: float, simplified: bool, own: Own | None
) -> None:
    """Play a block of episodes by UCB-Q-Hoeffding."""
    H = len(pairs)
    for k in range(len(game.uniforms)):
        s = first_state(game, k)
        for h in range(H):
            a = states[h, s]["action"]
            r, s_next = move(game, k, h, s, a)
            pair = pairs[h, s, a]
            pair["visits"] += 1
            n = pair["visits"]
            if own is None:
                bonus = simplified_bonus(n, H - h, c_b) if simplified else hoeffding_bonus(n, H, c_b, iota)
            else:
                bonus = own_bonus(own, n, h, H)
            pair["q"] = blend(pair["q"], r + bonus + states[h + 1, s_next]["value"], learning_rate(n, H))
            states[h, s]["value"] = min(H - h if simplified else H, choose_greedily(pairs, states, h, s))
            s = s_next
        end_episode(game.checkpoints)


@kernel(error_model="numpy", _nrt=False)
def play_bernstein(game: Game, pairs: Records, states: Records, c_b: float, iota: float, own: Own | None) -> None:
    """Play a block of episodes by UCB-Q-Bernstein."""
    H, S, A = pairs.shape
    lower_order = sqrt(float(H) ** 7 * S * A) * iota
    for k in range(len(game.uniforms)):
        s = first_state(game, k)
        for h in range(H):
            a = states[h, s]["action"]
            r, s_next = move(game, k, h, s, a)
            pair, v = pairs[h, s, a], states[h + 1, s_next]["value"]
            pair["visits"] += 1
            n = pair["visits"]
            eta = learning_rate(n, H)
            pair["mean"], pair["variance"] = update_moments(pair["mean"], pair["variance"], v, 1 / n)
            if own is None:
                bernstein = c_b * (sqrt(H * (pair["variance"] + H) * iota / n) + lower_order / n)
                width = min(bernstein, hoeffding_bonus(n, H, c_b, iota))
            else:
                width = own_bonus(own, n, h, H, pair["variance"])
            pair["q"] = blend(pair["q"], r + v + telescoping_bonus(width, pair["width"], eta), eta)
            pair["width"] = width
            states[h, s]["value"] = min(H, choose_greedily(pairs, states, h, s))
            s = s_next
        end_episode(game.checkpoints)


def ucb_q_hoeffding(
    mdp: MDP,
    *,
    episodes: int,
    c_b: float,
    delta: float = 0.1,
    seed: Seed = 0,
    checkpoints: ArrayLike | None = None,
    record: bool = False,
    bonus: str | Rule = "printed",
) -> OnlineRun:
    """Learn online with the bonus c_b sqrt(H^3 iota / n): Algorithm 1 of Jin et al., and the thesis's (3.3).

    ``bonus="simplified"`` gives rlberry's ``OptQLAgent``: its bonus, with values that start at, and are capped by,
    the number of steps left. Your own function of ``(n, h, H, iota)`` takes the place of the root.

    >>> from thesislib.models.instances.two_state_chain import two_state_chain
    >>> ucb_q_hoeffding(two_state_chain(3, 0.25), episodes=20_000, c_b=0.3).policy[:2, 0].tolist()
    [1, 0]
    """
    rule, simplified = (bonus, False) if callable(bonus) else (None, is_simplified(bonus))
    player = Player(mdp, episodes, c_b, delta, [], [])
    player.start_at(player.steps_left if simplified else player.H)
    own = compile_own("bonus", rule, player.c_b, player.iota)
    return player.play(play_hoeffding, seed, checkpoints, record, simplified, own)


def ucb_q_bernstein(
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
    """Learn online with a variance-aware bonus: Algorithm 2 of Jin et al., with both its constants set to 2 c_b.

    After n visits the bonuses in Q add up to c_b min(sqrt(H (W + H) iota / n) + sqrt(H^7 S A) iota / n,
    sqrt(H^3 iota / n)), where W is the variance of the next values seen. The formula follows a published summary of
    the paper. Your own ``bonus``, a function of ``(n, h, H, iota, variance)``, takes the place of that minimum.

    >>> from thesislib.models.instances.two_state_chain import two_state_chain
    >>> ucb_q_bernstein(two_state_chain(3, 0.25), episodes=20_000, c_b=0.3).policy[:2, 0].tolist()
    [1, 0]
    """
    player = Player(mdp, episodes, c_b, delta, [(name, np.float64) for name in ("mean", "variance", "width")], [])
    player.start_at(player.H)
    own = compile_own("bonus", bonus, player.c_b, player.iota, variance=True)
    return player.play(play_bernstein, seed, checkpoints, record, own)
