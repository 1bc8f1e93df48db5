"""Known models with a behaviour to log, so that a certificate can be compared with the truth."""

from dataclasses import dataclass, replace
from importlib.metadata import distribution
from itertools import product
from typing import Any

import numpy as np

from thesislib.logs.log import UNKNOWN, Log
from thesislib.logs.simulation import sample_log
from thesislib.models.arguments import Floats, Ints, Seed
from thesislib.planning.solver import evaluate, solve
from thesislib.tables.model_table import ModelTable


@dataclass(frozen=True, eq=False)
class Task:
    """A model, the behaviour that is logged on it, and the settings of its certificate.

    >>> task = frozen_lake()
    >>> round(task.optimum, 3), round(task.value(task.behaviour), 3)
    (0.542, 0.121)
    """

    model: ModelTable
    behaviour: Floats
    initial: Floats
    cut: int
    gamma: float
    returns: tuple[float, float]
    allowed: dict[str, list[str]] | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """The keywords for :func:`thesislib.certify`, except ``order``."""
        return dict(gamma=self.gamma, returns=self.returns, allowed=self.allowed)

    @property
    def optimum(self) -> float:
        """The value of the best policy."""
        best = solve(self.model.mdp(self.gamma, allowed=self.allowed))
        return float(self.initial @ best.value[: len(self.initial)])

    def sample(self, episodes: int, seed: Seed = 0, *, open_ends: bool = False) -> Log:
        """Log the behaviour. With ``open_ends``, an episode that is cut short loses its last next state."""
        log = sample_log(self.model, self.behaviour, self.initial, episodes, self.cut, seed)
        if not open_ends:
            return log
        next_state, last = log.next_state.copy(), log.starts[1:] - 1
        next_state[last[~log.terminated[last]]] = UNKNOWN
        return replace(log, next_state=next_state)

    def labelled(self, chances: Floats) -> dict[str, dict[str, float]]:
        """Return probabilities ``(S, A)`` as a policy in the model's labels."""
        states, actions = self.model.states, self.model.actions
        return {states[s]: dict(zip(actions, chances[s].tolist())) for s in np.flatnonzero(self.model.acts)}

    def value(self, policy: Ints | Floats) -> float:
        """Return the exact value of actions ``(S,)`` or probabilities ``(S, A)``."""
        mdp = self.model.mdp(self.gamma)
        probabilities = mdp.allowed / mdp.allowed.sum(axis=1, keepdims=True)
        acts = np.flatnonzero(self.model.acts)
        probabilities[acts] = (np.eye(mdp.n_actions)[policy.astype(int)] if policy.ndim == 1 else policy)[acts]
        return float(self.initial @ evaluate(mdp, probabilities)[: len(self.initial)])

    def value_of(self, answer: Any) -> float:
        """Return the exact value of the policy of a certificate or an estimate."""
        chances = map(answer.policy.chances, self.model.states)
        return self.value(np.array([[each.get(action, 0.0) for action in self.model.actions] for each in chances]))


def machine() -> Task:
    """A crew that services a machine too seldom, and often at the wrong time. The files in ``examples`` hold it.

    >>> machine().sample(1000, seed=0)
    Log(1,000 episodes, 6,893 rows, 4 states, 3 actions)
    """
    (broken, good, retired, worn), (run, scrap, service) = range(4), range(3)
    outcomes = [
        (good, run, good, 0.6, 10.0),
        (good, run, worn, 0.35, 10.0),
        (good, run, broken, 0.05, 10.0),
        (good, service, good, 1.0, -2.0),
        (worn, run, worn, 0.4, 6.0),
        (worn, run, broken, 0.6, 6.0),
        (worn, service, good, 0.75, -2.0),
        (worn, service, worn, 0.2, -2.0),
        (worn, service, broken, 0.05, -2.0),
        (broken, scrap, retired, 1.0, -20.0),
    ]
    state, action, next_state, probability, reward = map(np.array, zip(*outcomes))
    labels = ("broken", "good", "retired", "worn"), ("run", "scrap", "service")
    model = ModelTable(*labels, state, action, next_state, probability, reward, next_state == retired)
    crew = np.array([[0, 1, 0], [0.9, 0, 0.1], [0, 0, 0], [0.7, 0, 0.3]])
    return Task(model, crew, np.eye(4)[good], 50, 0.9, (-20, 100))


def retention() -> Task:
    """A subscription business that may email or call a customer each month. The numbers are invented.

    A state is (tier, engagement, fatigue). Contacts raise engagement and, unless it is low, the staff seldom call.

    >>> task = retention()
    >>> round(task.value(task.behaviour), 2), round(task.optimum, 2)
    (119.88, 176.34)
    """
    fees, costs = {"basic": 10, "plus": 20, "pro": 40}, {"call": 6, "email": 0.5, "none": 0}
    states = list(product(fees, range(5), range(3)))
    outcomes = []
    for (s, (tier, engaged, tired)), (a, action) in product(enumerate(states), enumerate(costs)):
        contact, reward = action != "none", fees[tier] - costs[action]
        churn = (0.25, 0.14, 0.07, 0.04, 0.02)[engaged] * (0.6, 0.95, 1)[a] + 0.03 * tired * contact
        up, down = (0.55, 0.2, 0.08)[a] * (1 - 0.35 * tired), (0.08, 0.2, 0.25)[a] + 0.08 * tired * contact
        outcomes.append((s, a, s, churn, reward, True))
        for move, chance in (1, up), (-1, down), (0, 1 - up - down):
            after = tier, np.clip(engaged + move, 0, 4), np.clip(tired + 2 * contact - 1, 0, 2)
            outcomes.append((s, a, states.index(after), (1 - churn) * chance, reward, False))
    model = ModelTable(tuple(map(str, states)), tuple(costs), *map(np.array, zip(*outcomes)))
    staff = np.array([(0.3, 0.4, 0.3) if engaged <= 1 else (0.1, 0.45, 0.45) for _, engaged, _ in states])
    initial = np.array([dict(basic=0.1, plus=0.06, pro=0.04)[tier] * (tired == 0) for tier, _, tired in states])
    return Task(model, staff, initial, 23, 0.95, (0, 800))


def _numbered(size: int) -> tuple[str, ...]:
    return tuple(map(str, range(size)))


def _toy_text(name: str, cut: int, returns: tuple[float, float], noise: float, **options: Any) -> Task:
    import gymnasium  # only these examples need it

    env: Any = gymnasium.make(name, **options).unwrapped
    rows = [(s, a, t, p, r, end) for s in env.P for a in env.P[s] for p, t, r, end in env.P[s][a]]
    state, action, next_state, probability, reward, terminated = map(np.array, zip(*rows))
    S, A = len(env.P), len(env.P[0])
    model = ModelTable(_numbered(S), _numbered(A), state, action, next_state, probability, 1.0 * reward, terminated)
    q = solve(model.mdp(gamma=0.99)).q[:S]
    best = (q >= q.max(axis=1, keepdims=True) - 1e-7).argmax(axis=1)
    return Task(model, noise / A + (1 - noise) * np.eye(A)[best], env.initial_state_distrib, cut, 0.99, returns)


def frozen_lake(noise: float = 0.3) -> Task:
    """Gymnasium's FrozenLake-v1. The behaviour acts at random with probability ``noise``, and otherwise optimally."""
    return _toy_text("FrozenLake-v1", 100, (0, 1), noise)


def rainy_taxi(noise: float = 0.3) -> Task:
    """Gymnasium's Taxi-v4 in the rain, with the same kind of behaviour as :func:`frozen_lake`.

    >>> round(rainy_taxi().optimum, 3)
    2.248
    """
    return _toy_text("Taxi-v4", 200, (-1000, 20), noise, is_rainy=True)


def icu_sepsis() -> Task:
    """ICU-Sepsis (Choudhary, Gupta and Thomas) under the clinicians' policy, from the ``icu-sepsis`` package.

    It is a simulator and a benchmark, and says nothing about the care of any patient.

    >>> len(icu_sepsis().model.states)
    716
    """
    # Importing the package would also import the retired gym, so read its data files alone.
    assets = distribution("icu-sepsis").locate_file("icu_sepsis/envs/assets")
    with np.load(f"{assets}/dynamics.npz") as data:
        P, initial, clinicians = data["tx_mat"], data["d_0"], data["expert_policy"]
        (S, A, _), alive = P.shape, len(P) - 3  # the last three states are death, survival and an absorbing one
        state, action, next_state = np.nonzero(P[:alive])
        outcome = P[state, action, next_state], data["r_mat"][state, action, next_state], next_state >= alive
    model = ModelTable(_numbered(S), _numbered(A), state, action, next_state, *outcome)
    admissible = (assets / "admissible_actions.txt").read_text().splitlines()[1:]
    allowed = {state: line.split() for state, line in zip(model.states, admissible)}
    return Task(model, clinicians, initial, 500, 1.0, (0, 1), allowed)
