"""UCB-VI, optimistic planning on the empirical model: the model-based baseline of the thesis's Table 1.1."""

from math import log, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.bonuses import is_simplified, simplified_bonus
from thesislib.learners.online import Game, OnlineRun, Player, choose_greedily, first_state, move
from thesislib.learners.q_run import Records, end_episode
from thesislib.learners.ucb_vi_model import MODEL_FIELDS, Model, add_up_afresh, empty_model, observe
from thesislib.models.arguments import Seed
from thesislib.models.mdp import MDP

# The simplified bonus is kept in `reward`, which is -inf for a barred action.
PAIR_FIELDS = [("reward", np.float64), *MODEL_FIELDS]
STATE_FIELDS = [("arrivals", np.int64), ("value_error", np.float64)]


@kernel(error_model="numpy", _nrt=False)
def play_ucb_vi(
    game: Game, pairs: Records, states: Records, c_b: float, iota: float, model: Model, simplified: bool
) -> None:
    """Play a block of episodes by UCB-VI: act greedily and count, then plan backwards."""
    H, S, A = pairs.shape
    L = iota + log(5)
    error_scale = value_error_scale(H, S, A, L)
    for k in range(len(game.uniforms)):
        s = first_state(game, k)
        for h in range(H):
            a = states[h, s]["action"]
            r, s_next = move(game, k, h, s, a)
            observe(model, states, h, s * np.uint64(A) + a, s_next)
            pair = pairs[h, s, a]
            pair["reward"] = r + simplified_bonus(pair["visits"], H - h, c_b) if simplified else r
            s = s_next

        moved = False  # unless the next step has moved, only the visited state's backup can change
        for h in range(H - 1, -1, -1):
            moved |= arrive(states[h + 1, game.states[k, h + 1]], error_scale, H)
            if moved or states[H, s]["arrivals"] == 1:  # the latter covers the first episode
                add_up_afresh(model, states, h, simplified)
                low, high = 0, S
            else:
                low, high = game.states[k, h], game.states[k, h] + 1
            moved = back_up(pairs, states, model, h, low, high, c_b, L, simplified)
        end_episode(game.checkpoints)


@kernel(inline="always")
def back_up(
    pairs: Records, states: Records, model: Model, h: int, low: int, high: int, c_b: float, L: float, simplified: bool
) -> bool:
    """Set Q = min(Q, r + P V + c_b b) and V at the states ``low:high`` of step h. Say whether a value moved."""
    H, _, A = pairs.shape
    unvisited, moved = unvisited_q(states, h) if simplified else 0.0, False
    for s in range(np.uint64(low), np.uint64(high)):
        for i in range(s * np.uint64(A), (s + np.uint64(1)) * np.uint64(A)):
            pair = model.pairs[h, i]
            q = pair["reward"] + model.totals[h, i] * pair["share"]
            if simplified:
                pair["q"] = q + (pair["visits"] == 0) * unvisited
            elif pair["visits"]:
                pair["q"] = min(pair["q"], q + c_b * bernstein_bonus(pair, H, L))
        value = min(H, choose_greedily(pairs, states, h, s))
        moved |= value != states[h, s]["value"]
        states[h, s]["value"] = value
    return moved


@kernel(inline="always")
def bernstein_bonus(pair: Any, H: int, L: float) -> float:
    """Return b, where ``share`` is 1/n and ``error`` is the mean ``value_error`` of the next state."""
    share: float = pair["share"]
    return sqrt(8 * L * pair["variance"] * share) + 14 / 3 * H * L * share + sqrt(8 * pair["error"] * share)


@kernel(inline="always")
def arrive(state: Any, error_scale: float, H: int) -> bool:
    """Count an arrival in a state, and say whether the bound on its value's squared error has moved."""
    state["arrivals"] += 1
    before, state["value_error"] = state["value_error"], min(error_scale / state["arrivals"], H * H)
    return bool(state["value_error"] != before)


@kernel(inline="always")
def unvisited_q(states: Records, h: int) -> float:
    """Return rlberry's Q for an unvisited pair: the whole simplified bonus, and a uniform next state."""
    total, S = 0.0, int(states.shape[1])
    for y in range(S):
        total += states[h + 1, y]["value"]
    return len(states) - 1 - h + total / S


@kernel
def value_error_scale(H: int, S: int, A: int, L: float) -> float:
    """Return 100^2 H^3 S^2 A L^2. Over a state's arrivals, it bounds the squared error of that state's value."""
    return 1e4 * float(H) ** 3 * S * S * A * L * L


def ucb_vi(
    mdp: MDP,
    *,
    episodes: int,
    c_b: float,
    delta: float = 0.1,
    seed: Seed = 0,
    checkpoints: ArrayLike | None = None,
    record: bool = False,
    bonus: str = "printed",
) -> OnlineRun:
    """Learn online by UCB-VI (Azar, Osband and Munos, 2017). Shared arguments are as in ``cb_q_advantage``.

    After each episode, backwards in h, Q = min(Q, r + P V + c_b b) with the empirical kernel P of that step. With
    L = log(5 S A T / delta), and N(y) the arrivals in y at the next step::

        b = sqrt(8 L Var(V) / n) + 14 H L / (3 n) + sqrt(8 sum_y P(y) min(1e4 H^3 S^2 A L^2 / N(y), H^2) / n)

    This follows a published summary of the paper's Bernstein variant, not the paper itself, and counts each step apart
    where the paper pools them. Memory is O(H min(S^2 A, K) + S A H), and so is the time of an episode; early episodes
    are quicker, as a backup is skipped while the next values have not moved.
    ``bonus="simplified"`` gives rlberry's ``UCBVIAgent`` with ``stage_dependent=True``. It cannot be a function.

    >>> from thesislib.models.instances.two_state_chain import two_state_chain
    >>> ucb_vi(two_state_chain(3, 0.25), episodes=5_000, c_b=0.1).policy[:2, 0].tolist()
    [1, 0]
    """
    simplified = is_simplified(bonus)
    player = Player(mdp, episodes, c_b, delta, PAIR_FIELDS, STATE_FIELDS)
    model = empty_model(player.pairs, player.K)
    player.start_at(player.H)
    player.states["value_error"] = player.H**2
    player.pairs["reward"] = np.where(mdp.allowed, 0, -np.inf)
    player.memory += 2 * model.seen.size + model.totals.size
    return player.play(play_ucb_vi, seed, checkpoints, record, model, simplified)
