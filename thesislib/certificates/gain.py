"""A guaranteed gain over the logged behaviour. The method is this book's chapter 10, and is not in the thesis."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from thesislib.certificates.inputs import Candidates, Inputs
from thesislib.certificates.replay import replay
from thesislib.certificates.replayable import replayable
from thesislib.certificates.results import GainCertificate
from thesislib.certificates.splitting import in_order
from thesislib.certificates.wagers import pool, set_wager
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy
from thesislib.logs.problem import Candidate, Problem
from thesislib.logs.training import Training
from thesislib.models.arguments import Seed, check_int
from thesislib.tables.sources import Source

# These may depend on the number of episodes, but never on what happened in them.
ROUNDS, FEWEST_ROUNDS, MOST_ROUNDS = 96, 4, 100_000
EPISODE_BUDGET = 3_000_000  # over all rounds, by default
TO_LEARN, TO_MEASURE = 0.4, 0.25  # the share of the first two piles, for a learner and for a fixed policy
LARGEST_PILOT = 400


class Entry(NamedTuple):
    """What a round tries: a candidate, on so many walkers. The ``first`` episodes are its pilot and yardstick."""

    name: str
    candidate: Candidate
    walkers: int
    first: int

    @property
    def pilot(self) -> int:
        """The number of episodes that set the wager."""
        return min(max(1, self.first // 4), LARGEST_PILOT)


class Round(NamedTuple):
    """What a round found. Its wealth against a gain g is exp((margin - g) / temperature)."""

    entry: Entry
    policy: Policy
    margin: float
    temperature: float


def certify_gain(
    log: Log | Source,
    *,
    gamma: float | None = None,
    returns: tuple[float, float],
    order: Literal["any"],
    delta: float = 0.05,
    horizon: int | None = None,
    allowed: Mapping[Any, Iterable[Any]] | None = None,
    candidates: Candidates | None = None,
    rounds: int | None = None,
    seed: Seed | None = None,
    progress: Callable[[str], None] = lambda stage: None,
) -> GainCertificate:
    """Learn a policy from a log, and bound from below how much it gains over the logged behaviour.

    It assumes no more than :func:`thesislib.certify` with ``order="any"``, and often needs fewer episodes. In return
    it bounds neither value alone, and takes longer. Choose between the two before you see a result: to run both
    spends delta twice.

    Parameters
    ----------
    log, gamma, horizon, returns, delta, allowed, progress
        As for :func:`thesislib.certify`.
    order
        Must be ``"any"``: the behaviour did not learn, and the number of episodes did not depend on how they went.
    candidates
        As for :func:`thesislib.certify`. They replace the default learner, and take turns. A learner is fitted anew
        in each round. A fixed policy needs no training episodes.
    rounds
        How many shuffles to pool. By default 96, or fewer above about 30,000 episodes.
    seed
        For the shuffles, the dice and the final draw. By default it is drawn by chance, which the guarantee needs.
        Pass a result's ``seed`` to repeat that run. Each run with a new seed spends delta again.

    Examples
    --------
    >>> mine = {"good": "run", "worn": "service", "broken": "scrap"}
    >>> settings = dict(gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> certify_gain("examples/machine-log.csv", candidates={"mine": mine}, **settings).improved
    True
    """
    if order != "any":
        raise ValueError(
            f"order must be 'any' for a certificate of gain, which shuffles the episodes, not {order!r}. If the "
            "behaviour learned or the log is still growing, use certify with the order 'started'"
        )
    if rounds is not None and check_int("rounds", rounds) > MOST_ROUNDS:
        raise ValueError(f"rounds is {rounds:,}, more than the limit of {MOST_ROUNDS:,}")
    given = Inputs(log, Objective.of(gamma, horizon, returns), allowed, order, delta, candidates, seed, progress)
    K, delta = given.log.n_episodes, given.delta
    if K < 3:
        raise ValueError(f"a certificate of gain takes at least 3 episodes, but the log has {K}")
    entries = _entries(candidates, K)
    if rounds is None:
        rounds = max(min(ROUNDS, EPISODE_BUDGET // K), FEWEST_ROUNDS, len(entries))
    elif rounds < len(candidates or ()):
        raise ValueError(f"rounds is {rounds}, too few to give each of the candidates a turn")

    shuffled = in_order(given.log, order, given.seed)  # from here on the file's order cannot matter
    rng = np.random.default_rng([given.seed, int(given.log.fingerprint[-8:], 16)])
    played = []
    for j in range(rounds):
        progress(f"round {j + 1} of {rounds}")
        dealt, dice = shuffled.take(rng.permutation(K)), int(rng.integers(2**63))
        played.append(play_round(given, dealt, entries[j % len(entries)], dice, delta / rounds))
    gain, shares = pool(np.array([r.margin for r in played]), np.array([r.temperature for r in played]), delta)
    drawn = played[rng.choice(rounds, p=shares)]  # to take the largest share would void the guarantee

    return GainCertificate(
        **given.shared_fields(drawn.entry.name, drawn.policy, gain),
        policy=given.standing_alone(drawn.policy),
        gain=gain,
        candidate=drawn.entry.name,
        walkers=drawn.entry.walkers,
        compared=drawn.entry.first - drawn.entry.pilot,
        rounds=int(rounds),
        seed=given.seed,
    )


def play_round(given: Problem, log: Log, entry: Entry, dice: int, level: float) -> Round:
    """Play one round on a shuffled log. The pilot sets the terms, and the first two piles fit the policy."""
    pilot, first, m, objective = entry.pilot, entry.first, entry.walkers, given.objective
    starts, ceilings = log.state[log.starts[:-1]].astype(np.int64), objective.best_case_returns(log)
    wager = set_wager(starts[:pilot], ceilings[:pilot], len(log.states), m, first - pilot, objective, level)
    training = Training.of(log, first, objective, given.allowed)
    policy = given.fit(f"candidate {entry.name!r}", entry.candidate, training)
    scores = replay(log, policy, objective, skip=first, walkers=m, dice=dice).scores
    margin = wager.margin(starts[first : first + m], scores, starts[pilot:first], ceilings[pilot:first])
    return Round(entry, policy, margin, wager.temperature)


def _entries(candidates: Candidates | None, K: int) -> list[Entry]:
    """The default learner is told how many walkers to serve. What suits another candidate is unknown, so try many."""
    learns = candidates is None or any(map(callable, candidates.values()))
    first = max(2, int(K * (TO_LEARN if learns else TO_MEASURE)))
    rest, few = K - first, K ** (2 / 3)
    if candidates is None:
        sizes = [min(max(1, round(m)), rest) for m in (K / 4, 0.7 * few, 0.5 * few, 0.35 * few)]
        return [Entry("replayable", partial(replayable, walkers=m, episodes=rest), m, first) for m in sizes]
    sizes = [max(1, rest >> halvings) for halvings in range((rest.bit_length() + 1) // 2, 0, -1)]
    return [Entry(name, candidate, m, first) for m in sizes for name, candidate in candidates.items()]
