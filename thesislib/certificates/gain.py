"""A guaranteed gain over the logged behaviour. The method is this book's chapter 10, and is not in the thesis."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import ROUND_FLOOR
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from thesislib.certificates import caveats
from thesislib.certificates.inputs import Candidate, Candidates, Inputs, fit
from thesislib.certificates.replay import replay
from thesislib.certificates.replayable import replayable
from thesislib.certificates.report import add_headline, confidence, rounded, setting
from thesislib.certificates.splitting import shuffle_seed, split_log
from thesislib.certificates.wagers import pool, set_wager
from thesislib.logs.log import Log
from thesislib.logs.policy import Policy, in_words
from thesislib.logs.training import Training
from thesislib.models.arguments import Seed, check_int
from thesislib.reports.layout import Report
from thesislib.tables.sources import Source

# These may depend on the number of episodes, but never on what happened in them.
ROUNDS, FEWEST_ROUNDS, MOST_ROUNDS = 96, 4, 100_000
EPISODE_BUDGET = 3_000_000  # over all rounds, by default
TO_LEARN, TO_MEASURE = 0.4, 0.25  # the share of the first two piles, for a learner and for a fixed policy
LARGEST_PILOT = 400


@dataclass(frozen=True, repr=False)
class GainCertificate:
    """What :func:`certify_gain` found.

    Attributes
    ----------
    policy
        A :class:`Policy`, often a randomised one. It needs neither the log nor the logger to act.
    gain
        With probability at least 1 - ``delta``, the policy's expected return exceeds the behaviour's by at least this.
    improved, verdict
        Whether ``gain`` is positive, and the same in words. False does not mean that the policy is worse.
    candidate, walkers, compared
        In the round that was drawn: the candidate's name, the number of its replayed episodes, and the number of
        logged ones that they were compared with. If episodes had different behaviours, the gain is over the average
        behaviour of these.
    assumptions, warnings
        What the bound rests on, and any signs that it fails.
    episodes, rows, gamma, horizon, returns, delta, rounds
        The log's size and the settings.
    seed
        Pass it to :func:`certify_gain` to repeat this run.

    Examples
    --------
    >>> result = certify_gain("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> result.verdict, result.policy.action("good", seed=0)
    ('certified improvement', 'run')
    """

    policy: Policy
    gain: float
    improved: bool
    verdict: str
    candidate: str
    walkers: int
    compared: int
    assumptions: list[str]
    warnings: list[str]
    episodes: int
    rows: int
    gamma: float
    horizon: int | None
    returns: tuple[float, float]
    delta: float
    rounds: int
    seed: int

    def __repr__(self) -> str:
        return _report(self).text()

    def _repr_html_(self) -> str:
        return _report(self).html()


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
    given = Inputs.checked(log, gamma, returns, horizon, delta, allowed, candidates, progress)
    log, objective, K = given.log, given.objective, given.log.n_episodes
    if K < 3:
        raise ValueError(f"a certificate of gain takes at least 3 episodes, but the log has {K}")
    entries = _entries(candidates, K)
    if rounds is None:
        rounds = max(min(ROUNDS, EPISODE_BUDGET // K), FEWEST_ROUNDS, len(entries))
    elif rounds < len(candidates or ()):
        raise ValueError(f"rounds is {rounds}, too few to give each of the candidates a turn")

    seed = shuffle_seed(seed)
    shuffled, _ = split_log(log, order, delta, seed)  # from here on the file's order cannot matter
    rng = np.random.default_rng([seed, int(log.fingerprint[-8:], 16)])
    played = []
    for j in range(rounds):
        progress(f"round {j + 1} of {rounds}")
        dealt, dice = shuffled.take(rng.permutation(K)), int(rng.integers(2**63))
        played.append(play_round(given, dealt, entries[j % len(entries)], dice, delta / rounds))
    gain, shares = pool(np.array([r.margin for r in played]), np.array([r.temperature for r in played]), delta)
    drawn = played[rng.choice(rounds, p=shares)]  # to take the largest share would void the guarantee

    return GainCertificate(
        policy=given.standing_alone(drawn.policy, learned=callable(drawn.entry.candidate)),
        gain=gain,
        improved=gain > 0,
        verdict="certified improvement" if gain > 0 else "no certified improvement",
        candidate=drawn.entry.name,
        walkers=drawn.entry.walkers,
        compared=drawn.entry.first - drawn.entry.pilot,
        assumptions=[*caveats.assumptions(objective, order, candidates is not None), *log.derived],
        warnings=caveats.warnings(log, objective, order, given.allowed)
        + (caveats.unmatched_states(drawn.entry.name, drawn.policy, given.states) if candidates else []),
        episodes=K,
        rows=len(log.state),
        gamma=float(objective.gamma),
        horizon=None if horizon is None else int(horizon),
        returns=(objective.low, objective.high),
        delta=given.delta,
        rounds=int(rounds),
        seed=seed,
    )


def play_round(given: Inputs, log: Log, entry: Entry, dice: int, level: float) -> Round:
    """Play one round on a shuffled log. The pilot sets the terms, and the first two piles fit the policy."""
    pilot, first, m, objective = entry.pilot, entry.first, entry.walkers, given.objective
    starts, ceilings = log.state[log.starts[:-1]].astype(np.int64), objective.best_case_returns(log)
    wager = set_wager(starts[:pilot], ceilings[:pilot], len(log.states), m, first - pilot, objective, level)
    training = Training.of(log, first, objective, given.allowed)
    policy = fit(entry.name, entry.candidate, training, given.log, given.allowed)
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


def _report(result: GainCertificate) -> Report:
    report, gain = Report(), rounded(result.gain, ROUND_FLOOR)
    add_headline(report, result.gain)
    report.paragraph(
        f"With probability at least {confidence(result.delta)}, the expected return "
        f"({setting(result.gamma, result.horizon)}) of the policy below, less that of the logged behaviour, "
        f"is at least {gain}."
    )
    report.bullets("Warnings", result.warnings)
    rows = ([state, in_words(choice)] for state, choice in result.policy.items())
    report.table("Policy", ["state", "action"], rows, len(result.policy))
    facts = [
        f"The log has {result.episodes:,} episodes and {result.rows:,} rows.",
        f"The bound pools {result.rounds:,} rounds. The one that was drawn compared {result.walkers:,} replayed "
        f"episodes of '{result.candidate}' with {result.compared:,} logged ones.",
        f"A state with no planned action takes its first allowed one or, with no such list, "
        f"'{result.policy.fallback}'.",
        f"The draws were made with seed {result.seed}. Pass it to repeat this run.",
    ]
    report.bullets("How it was found", facts)
    report.bullets("Assumptions, which the log cannot confirm", result.assumptions)
    return report
