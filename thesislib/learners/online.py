"""The episodic game of the thesis's section 3.1, which every online learner plays.

A learner is one compiled loop. It calls `first_state` and `move` on a `Game`, and sees the model in no other way.
`Player` feeds that loop with blocks of random numbers, so memory does not grow with the number of episodes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from thesislib.compiled import kernel
from thesislib.learners.q_run import Checkpoints, Fields, Records, Run, Tables, check_memory
from thesislib.models.alias import AliasTable, draw
from thesislib.models.arguments import Floats, Ints, Seed, check_floats, check_int, check_seed
from thesislib.models.episodes import Episodes
from thesislib.models.mdp import MDP, check_mdp
from thesislib.planning.solver import solve

STEPS_PER_BLOCK = 2**15


@dataclass(frozen=True, eq=False)
class OnlineRun(Run):
    """A run of an online learner.

    Attributes
    ----------
    episodes
        The episodes that were played, with ``record=True``.
    memory
        How many numbers the learner holds.
    mdp
        The model that was played.
    """

    episodes: Episodes | None
    memory: int
    mdp: MDP

    @cached_property
    def regret(self) -> Floats:
        """``(C,)``: the sum of V*(s) - Q*(s, a) over all steps so far. Its mean is that of the regret (3.1)."""
        q = solve(self.mdp).q
        gaps = np.where(self.mdp.allowed, q.max(axis=2, keepdims=True) - q, 0)
        return np.asarray(np.einsum("chsa,hsa->c", self.history["visits"], gaps))


class Game(NamedTuple):
    """A block of episodes, in the form that compiled code reads."""

    transitions: AliasTable
    start: AliasTable
    rows_per_step: int  # 0 when all steps share one kernel
    rewards: Floats
    uniforms: Floats
    states: Ints
    actions: Ints
    checkpoints: Checkpoints


@kernel(inline="always")
def first_state(game: Game, k: int) -> int:
    """Start episode k of the block."""
    s = np.uint64(draw(game.start, 0, game.uniforms[k, 0]))
    game.states[k, 0] = s
    return s  # type: ignore[return-value]


@kernel(inline="always")
def move(game: Game, k: int, h: int, s: int, a: int) -> tuple[float, int]:
    """Take action a in state s at step h of episode k. Return the reward and the next state."""
    # Unsigned indices spare each look-up numba's test for a negative one.
    row = h * game.rows_per_step + np.int64(s) * game.rewards.shape[2] + np.int64(a)
    s_next = np.uint64(draw(game.transitions, row, game.uniforms[k, h + 1]))
    game.actions[k, h], game.states[k, h + 1] = a, s_next
    return game.rewards[h, s, a], s_next  # type: ignore[return-value]


@kernel(inline="always")
def choose_greedily(pairs: Records, states: Records, h: int, s: int) -> float:
    """Make the first action with the largest q the ``action`` of (h, s), and return that q."""
    best, largest = 0, pairs[h, s, 0]["q"]
    for a in range(1, pairs.shape[2]):
        q = pairs[h, s, a]["q"]
        best, largest = a if q > largest else best, max(largest, q)  # no branch to mispredict
    states[h, s]["action"] = best
    return largest  # type: ignore[no-any-return]


class Player(Tables):
    """A learner's tables, and the means to play its episodes."""

    def __init__(
        self, mdp: MDP, episodes: int, c_b: float, delta: float, pair_fields: Fields, state_fields: Fields
    ) -> None:
        shape = _checked_horizon(mdp), mdp.n_states, mdp.n_actions
        super().__init__(shape, check_int("episodes", episodes), c_b, delta, pair_fields, state_fields)
        self.mdp, self.steps_left = mdp, np.arange(self.H, 0, -1.0)[:, None]
        self.memory = self.size  # a learner adds what it holds outside its tables

    def start_at(self, value: float | Floats) -> None:
        """Set q and the value at the H steps to one number, or to a column ``(H, 1)``. A barred action gets -inf."""
        self.states["value"][:-1] = value
        self.pairs["q"] = np.where(self.mdp.allowed, self.states["value"][:-1, :, None], -np.inf)
        self.states["action"][:-1] = self.pairs["q"].argmax(axis=2)

    def play(
        self, loop: Callable[..., None], seed: Seed, checkpoints: ArrayLike | None, record: bool, *options: Any
    ) -> OnlineRun:
        """Run ``loop(game, pairs, states, c_b, iota, *options)`` on one block of episodes after another."""
        mdp, H, S, A, K = self.mdp, self.H, self.S, self.A, self.K
        rng, watched = check_seed(seed), self.watch(checkpoints)
        if record:
            check_memory(f"recording {K} episodes", 3 * K * (H + 1))
        block = min(K, max(1, STEPS_PER_BLOCK // H))
        states, actions = (np.empty((K if record else block, width), np.int64) for width in (H + 1, H))
        uniforms = np.empty((block, H + 1))
        rewards = np.array(np.broadcast_to(mdp.r, (H, S, A)), order="C")
        model = mdp.sampler, mdp.initial_sampler, S * A * mdp.step_dependent, rewards
        for done in range(0, K, block):
            size = min(block, K - done)
            rows = slice(done, done + size) if record else slice(size)
            rng.random(out=uniforms[:size])
            game = Game(*model, uniforms[:size], states[rows], actions[rows], watched)
            loop(game, self.pairs, self.states, self.c_b, self.iota, *options)

        played = None
        if record:
            earned = rewards[np.arange(H), states[:, :-1], actions]
            played = Episodes(states, actions, earned, n_states=S, n_actions=A)
        return OnlineRun(*self.outcome(watched), played, self.memory, mdp)


def _checked_horizon(mdp: MDP) -> int:
    check_mdp(mdp)
    if mdp.horizon is None or mdp.gamma != 1:
        raise ValueError(f"an online learner needs a model with a horizon and gamma = 1, not {mdp}")
    if mdp.costs or mdp.final.any() or mdp.allowed.ndim == 3:
        raise ValueError("an online learner takes no costs, final values or allowed actions that change with the step")
    if mdp.transition_rewards is not None:
        raise ValueError(
            "r depends on the next state, but the online learners assume that the step, state and action fix the "
            "reward; build the model with the expected rewards, mdp.r"
        )
    check_floats("r", mdp.r, low=0, high=1)
    return mdp.horizon
