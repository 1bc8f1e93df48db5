"""The total reward against a ball, for gamma = 1 with no horizon, where every run must end.

If neither the policy nor the adversary can keep a run going, then policy iteration converges as it does with a
discount. A residual of ``e`` then leaves an error of at most ``e`` times the longest expected run.
"""

import numpy as np
from scipy import sparse

from thesislib.models.arguments import Flags, Floats, Ints
from thesislib.models.balls import Ball, DivergenceBall, as_built_in, keeps_to_support
from thesislib.models.mdp import MDP
from thesislib.planning import own_scale
from thesislib.planning.bellman import Bellman, Evaluation, Optimality
from thesislib.planning.chains import Chain
from thesislib.planning.elimination import System
from thesislib.planning.graphs import staying
from thesislib.planning.total_reward import TOO_LONG


def optimise(mdp: MDP, ball: Ball) -> tuple[Floats, Ints, float]:
    """Return the best worst-case total, a policy that attains it and an error bound."""
    game, operator = _Game(mdp, ball, mdp.allowed), Optimality(mdp, ball)
    v, tried = np.zeros(mdp.n_states), set()
    operator.apply(v, np.empty(len(v)))
    while (key := hash(operator.policy.tobytes())) not in tried:  # only a tie can bring an earlier policy back
        tried.add(key)
        v = game.reply(Evaluation(mdp, ball, operator.policy), v)
        operator.apply(v, np.empty(len(v)))
    return v, operator.policy, game.error_bound(operator, v)


def evaluate(operator: Evaluation, ball: Ball) -> tuple[Floats, float]:
    """Return a policy's worst-case total and an error bound."""
    game = _Game(operator.mdp, ball, operator.taken())
    v = game.reply(operator, np.zeros(operator.mdp.n_states))
    return v, game.error_bound(operator, v)


class _Game:
    """The runs that use only ``pairs``. Making one checks that they all end."""

    def __init__(self, mdp: MDP, ball: Ball, pairs: Flags) -> None:
        if (built_in := as_built_in(ball)) is None:
            raise ValueError("a ball of your own needs gamma < 1 or a horizon: it may keep a run from ending")
        self.mdp, self.ball, self.pairs = mdp, ball, pairs
        self.live = ~(mdp.idle if keeps_to_support(ball) else mdp.ended)
        if (endless := self._endless(built_in)).any():
            raise ValueError(
                f"with gamma = 1 a ball needs every run to end, but from state {endless.argmax()} the policy and the "
                "adversary can keep one going for ever; use gamma < 1 or give a horizon"
            )

    def reply(self, operator: Evaluation, v: Floats) -> Floats:
        """Return a policy's value against the adversary's best reply, by policy iteration for the adversary."""
        backed_up, moving = np.empty(len(v)), sparse.diags_array(1.0 * self.live)
        record, idle_rounds = np.inf, 0
        while True:
            _, _, lowest, highest, _ = operator.apply(v, backed_up)
            noise = 4 * operator.rounding * max(-lowest, highest)
            allowance = np.minimum(own_scale.allowance(operator, v, 1e-12), noise)
            # The rounding error of a large state would drown the residuals of the small ones.
            pending = np.where(np.abs(backed_up - v) > allowance, backed_up - v, 0)
            size = np.abs(pending).max()
            record, idle_rounds = (size, 0) if size < record else (record, idle_rounds + 1)
            if size == 0 or idle_rounds > 20:
                return v
            K = (moving @ operator.frozen_chain(v).rows.to_scipy(len(v))).tocsr()
            K.sum_duplicates()
            try:
                step = System(Chain.from_scipy(K), 1.0).solve(pending)
            except (np.linalg.LinAlgError, RuntimeError):
                raise ValueError(TOO_LONG) from None
            v = self.live * (v + step)
            v[np.abs(v) < operator.rounding * np.abs(step).max()] = 0  # a value of exactly 0 would only be approached

    def error_bound(self, operator: Bellman, v: Floats) -> float:
        """Bound the distance of ``v`` from the fixed point, and from the value of the operator's policy."""
        residual = operator.apply(v, np.empty(len(v)))
        # Only the policy's own terms count: a huge cost on an action that it avoids adds no error.
        noise = operator.rounding * own_scale.term_sizes(operator, v)[1].max()
        return float((max(residual.high, 0) - min(residual.low, 0) + noise) * self._longest_run())

    def _longest_run(self) -> float:
        """Bound the expected number of steps. Each costs 1, and the policy helps the adversary to run up the bill."""
        steps = np.broadcast_to(-1.0 * self.live[:, None], self.pairs.shape)
        clock = MDP(self.mdp.P, steps, 1, allowed=self.pairs, ended=self.mdp.ended, copy=False)
        operator, v, tried = Optimality(clock, self.ball), np.zeros(len(self.live)), set()
        while True:
            q = np.where(self.pairs, operator.q(v), np.inf)
            if (excess := float((v - q.min(axis=1)).max())) <= 0.5:
                return float(-v.min() / (1 - excess))
            if (key := hash((policy := q.argmin(axis=1)).tobytes())) in tried:
                raise ValueError(TOO_LONG)
            tried.add(key)
            v = self.reply(Evaluation(clock, self.ball, policy), v)

    def _endless(self, ball: DivergenceBall) -> Flags:
        """Mark the states from which the ball can remove, step after step, all the mass that would end a run."""
        spare = ball.removable(ball.threat_to(self.mdp).radii).reshape(self.pairs.shape) * (1 + 1e-9)
        if keeps_to_support(ball):  # some outcome must be left
            spare = np.minimum(spare, 1 - 1e-8)
        spare[~(self.pairs & self.live[:, None])] = -1
        return np.asarray(staying(self.mdp.rows.to_scipy(len(self.live)), spare).any(axis=1))
