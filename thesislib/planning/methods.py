"""How the discounted solver moves from one value to the next. No choice here can make its answer wrong, only slow."""

from enum import Enum

from thesislib.models.arguments import Floats
from thesislib.models.balls import TV
from thesislib.planning import elimination, products
from thesislib.planning.banded import solve_banded
from thesislib.planning.bellman import Bellman, Optimality, Residual
from thesislib.planning.krylov import krylov, krylov_in_order, successors_first
from thesislib.planning.threads import Team

BAND_BUDGET = 100
"""A factorisation may cost as many multiplications as this many products with the chain."""


class Method(Enum):
    """The values are what ``Solution.method`` reports."""

    SWEEPS = "value iteration"
    PRODUCTS = "modified policy iteration"
    BANDED = "banded policy iteration"
    KRYLOV = "Krylov policy iteration"
    NEWTON = "Newton's method"
    EXACT = "policy iteration"


def choose_methods(operator: Bellman) -> list[Method]:
    """Return the methods to try, in order. Each runs until it finds that it does not suit the model."""
    if operator.own_ball is not None:  # it does not tell its worst rows, so there is no chain to solve
        return [Method.SWEEPS]
    if operator.mdp.n_states <= elimination.SMALL:
        # Against TV the two players have finitely many moves, so moving both at once soon hits the exact answer.
        finite_game = operator.is_a_game and isinstance(operator.ball, TV)
        return [Method.NEWTON, Method.EXACT] if finite_game else [Method.EXACT]
    return [Method.PRODUCTS, Method.BANDED, Method.KRYLOV, Method.EXACT]


class Stepper:
    """Moves ``v`` towards the fixed point. While ``refining``, each state is judged at its own scale."""

    def __init__(self, operator: Bellman, refining: bool = False) -> None:
        self.operator, self.gamma, self.refining = operator, operator.mdp.gamma, refining
        self.method, *self.fallbacks = choose_methods(operator)
        self._stalls = self._rounds = 0
        self._team = Team(operator.mdp.n_states, len(operator.model.rows.probs) // operator.mdp.n_actions)

    @property
    def converges(self) -> bool:
        """Whether the method is exact policy iteration, which only rounding can hold up."""
        return self.method is Method.EXACT or (self.method is Method.BANDED and not self.operator.is_a_game)

    def patience(self) -> float:
        """Return how many rounds may pass without halving the bound."""
        if self.method is Method.SWEEPS:
            return 10 + 2 / (1 - self.gamma)
        if self.converges:
            return 1000 + 10 * self.operator.mdp.r.size
        return 4 if self.method is Method.NEWTON else 50

    def last_resort(self) -> None:
        """Turn to the method that always converges."""
        self.method, self.fallbacks = self.fallbacks[-1], []

    def step(self, v: Floats, backed_up: Floats, residual: Residual, needed: float) -> None:
        """Update ``v`` in place. The residual must still shrink by the factor ``needed``."""
        match self.method:
            case Method.SWEEPS:
                v[:] = backed_up + self.gamma / (1 - self.gamma) * (residual.low + residual.high) / 2
            case Method.PRODUCTS:
                self._multiply(v, backed_up, residual, needed)
            case Method.BANDED if self._factorise(v, backed_up):
                self._spread(v)
            case Method.BANDED | Method.KRYLOV:
                self._run_krylov(v, backed_up)
                self._spread(v)
            case Method.NEWTON | Method.EXACT if len(v) <= elimination.SMALL:
                operator = self.operator
                elimination.correct_small(operator.model, operator.adversary(), *operator.choices(), v, backed_up)
            case Method.EXACT:
                v += elimination.System(self.operator.frozen_chain(v), self.gamma).solve(backed_up - v)
                self._spread(v)

    def _fall_back(self) -> None:
        self.method = self.fallbacks.pop(0)

    def _multiply(self, v: Floats, backed_up: Floats, residual: Residual, needed: float) -> None:
        operator, span = self.operator, residual.high - residual.low
        # While the policy or the adversary still moves, an accurate solution would be wasted.
        share = max(2 * residual.changes / len(v), needed / 2, 1e-12 if operator.threat is None else 1e-3)
        if not products.iterate(operator.chain(v), self.gamma, v, backed_up, span, min(share, 0.3) * span, self._team):
            self._fall_back()

    def _factorise(self, v: Floats, backed_up: Floats) -> bool:
        rows = self.operator.frozen_chain(v).rows
        correction = solve_banded(rows, self.gamma, backed_up - v, budget=BAND_BUDGET * len(rows.probs))
        if correction is None:
            self._fall_back()
        else:
            v += correction
        return correction is not None

    def _run_krylov(self, v: Floats, backed_up: Floats) -> None:
        """Keep the model's order of states until that stalls: a better one costs more to find than it usually saves."""
        if self._stalls:
            chain = self.operator.frozen_chain(v)
            correction, left = krylov_in_order(successors_first(chain.rows), chain, self.gamma, backed_up - v, 0.01)
        else:
            correction, left = krylov(self.operator.chain(v), self.gamma, backed_up - v, 0.01)
        if left < 0.5:
            v += correction
        else:
            self._stalls += 1
            if self._stalls == 3:
                self._fall_back()

    def _spread(self, v: Floats) -> None:
        """Add Gauss-Seidel sweeps if they are cheap beside a rough solution, or once policy iteration is crawling."""
        self._rounds += 1
        cheap = self.method is Method.KRYLOV and self.operator.mdp.n_actions <= 8
        if isinstance(self.operator, Optimality) and (cheap or self._rounds > 8):
            self.operator.spread(v)
