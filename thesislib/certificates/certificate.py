"""A policy from a log, with a guaranteed value. The method is this book's chapter 10, and is not in the thesis."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np

from thesislib.certificates import caveats
from thesislib.certificates.inputs import Candidates, Inputs
from thesislib.certificates.report import certificate_report
from thesislib.certificates.splitting import shuffle_seed, split_log
from thesislib.certificates.trials import Trial, behaviour_bound, run_trials
from thesislib.compiled import job_of_size
from thesislib.logs.candidates import DEFAULT_CANDIDATES
from thesislib.logs.log import Log
from thesislib.logs.policy import Policy
from thesislib.models.arguments import Ints, Seed
from thesislib.tables.allowed import allowed_table
from thesislib.tables.sources import Source

SHORTAGES_SHOWN = 5


class Shortage(TypedDict):
    """A pair whose rows ran out: how many the log has, and how many of the earliest stuck walkers wait for it."""

    state: str
    action: str
    visits: int
    stuck: int


class CandidateBound(TypedDict):
    """A candidate's lower bound, the number of episodes that it was fitted on, and its policy."""

    name: str
    trained_on: int
    lower: float
    policy: Policy


@dataclass(frozen=True, repr=False)
class Certificate:
    """What :func:`certify` found. With probability at least 1 - ``delta``, all of its bounds hold together.

    Attributes
    ----------
    policy
        A :class:`Policy`: the action for each state, or its probabilities, in the log's labels.
    lower
        The policy's expected return is at least this. A single episode may do worse.
    behaviour_upper
        The logged behaviour's expected return, averaged over the held-out episodes, is at most this.
    improved, verdict
        Whether ``lower`` exceeds ``behaviour_upper``, and the same in words. False does not mean that it is worse.
    needs_data
        The pairs whose scarcity holds the bound down most: ``state``, ``action``, ``visits`` and ``stuck``.
    visits
        For each state, how many rows of the log take an action of the policy there.
    unplanned, fallback
        The states that the winning candidate had no action for. Each takes its first allowed action or, with no such
        list, ``fallback``. So does a state that the log never shows. The bound counts on this rule.
    candidates
        The ``name``, ``trained_on``, ``lower`` and ``policy`` of each distinct candidate, best first.
    walkers
        The number of replayed episodes behind ``lower``.
    forbidden_rows
        Rows whose action is not allowed. They count in ``behaviour_upper``.
    assumptions, warnings
        What the bounds rest on, and any signs that it fails.
    episodes, rows, gamma, horizon, returns, order, delta
        The log's size and the settings.
    seed
        Pass it to :func:`certify` to repeat this run. None if nothing was drawn: no shuffle, and no randomised policy.

    Examples
    --------
    >>> result = certify("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> result.verdict, result.action("worn")
    ('certified improvement', 'service')
    """

    policy: Policy
    lower: float
    behaviour_upper: float
    improved: bool
    verdict: str
    needs_data: list[Shortage]
    visits: dict[str, int]
    unplanned: list[str]
    fallback: str
    candidates: list[CandidateBound]
    walkers: int
    forbidden_rows: int
    assumptions: list[str]
    warnings: list[str]
    episodes: int
    rows: int
    gamma: float
    horizon: int | None
    returns: tuple[float, float]
    order: str
    delta: float
    seed: int | None

    def action(self, state: object, seed: Seed | None = None) -> str:
        """Return an action in one state, as :meth:`Policy.action` does. One that the log lacks gets ``fallback``."""
        return self.policy.action(state, seed)

    def __repr__(self) -> str:
        return certificate_report(self).text()

    def _repr_html_(self) -> str:
        return certificate_report(self).html()


def certify(
    log: Log | Source,
    *,
    gamma: float | None = None,
    returns: tuple[float, float],
    order: Literal["any", "started"],
    delta: float = 0.05,
    horizon: int | None = None,
    allowed: Mapping[Any, Iterable[Any]] | None = None,
    candidates: Candidates | None = None,
    split: int | None = None,
    seed: Seed | None = None,
    progress: Callable[[str], None] = lambda stage: None,
) -> Certificate:
    """Learn a policy from a log, bound its value from below, and bound the logged behaviour's from above.

    Candidates are fitted on some episodes, and replayed on the others (chapter 10). The behaviour's probabilities
    are not needed, but it must have used nothing that the state omits.

    Parameters
    ----------
    log
        From :func:`thesislib.read_log`, or anything that it takes.
    gamma, horizon
        The return sums at most ``horizon`` rewards, discounted by ``gamma``. Give either or both.
    returns
        ``(low, high)``, with ``low <= 0 <= high``. From any state and under any actions, every run of rewards must have
        a discounted sum in this range. Take it from the task, never from the log. A tight ``low`` matters most.
    order
        ``"any"`` if the behaviour did not learn and the number of episodes did not depend on how they went. They are
        then shuffled, so their order cannot matter. ``"started"`` if they are listed as they began. The behaviour may
        then learn, and you may rerun as episodes are appended and stop when you like. Earlier rows must not change.
    delta
        The probability that any of the bounds is false.
    allowed
        The actions that the policy may take in each state. By default, any that the training episodes show.
    candidates
        Names, each with a policy that was chosen without this log (a mapping from states to actions, or to
        ``{action: probability}``), or a learner
        (a function from a :class:`thesislib.logs.training.Training` to a policy). They replace the default learners;
        to add to those, pass ``{**DEFAULT_CANDIDATES, "mine": ...}``, from ``thesislib.logs.candidates``.
    split
        The number of training episodes, if it was fixed before the results were known. By default, ``"any"`` tries an
        eighth and a half of the log, and ``"started"`` takes the largest power of two up to a half.
    seed
        For the shuffle of ``"any"``, and the dice of a randomised policy. By default it is drawn by chance, which the
        guarantee needs, so two runs differ a little. Pass a result's ``seed`` to repeat that run, or to rerun it on a
        longer log. Each run with a new seed spends delta again.
    progress
        Called with a description of each stage as it begins.

    Examples
    --------
    >>> result = certify("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> result.policy
    {'broken': 'scrap', 'good': 'run', 'worn': 'service'}
    >>> result.lower > result.behaviour_upper
    True
    """
    given = Inputs.checked(log, gamma, returns, horizon, delta, allowed, candidates, progress)
    log, objective, delta, states, mask = given.log, given.objective, given.delta, given.states, given.allowed
    S, A = len(log.states), len(log.actions)
    visits = log.per_pair()

    warnings, seed = caveats.warnings(log, objective, order, mask), shuffle_seed(seed)
    derived = log.derived
    with job_of_size(len(log.state) + 100 * S * A):
        log, splits = split_log(log, order, delta, seed, split)
        tried = candidates or DEFAULT_CANDIDATES
        trials = [trial for part in splits for trial in run_trials(log, part, tried, objective, mask, seed, progress)]
        trials.sort(key=lambda trial: -trial.lower)
        best, upper = trials[0], behaviour_bound(log, splits[-1], objective, sum(part.delta for part in splits))

    policy = given.standing_alone(best.policy, learned=callable(tried[best.name]))
    counts = dict(zip(log.states, (visits * (policy.table(log)[:, :A] > 0)).sum(axis=1).tolist()))
    return Certificate(
        policy=policy,
        lower=best.lower,
        behaviour_upper=upper,
        improved=best.lower > upper,
        verdict="certified improvement" if best.lower > upper else "no certified improvement",
        needs_data=_shortages(best, log, visits),
        visits={state: counts.get(state, 0) for state in policy},
        unplanned=[state for state in policy if state not in best.policy],
        fallback=best.policy.fallback,
        candidates=[
            CandidateBound(name=t.name, trained_on=t.trained_on, lower=t.lower, policy=t.policy) for t in trials
        ],
        walkers=best.walkers,
        forbidden_rows=int(visits[~allowed_table(mask, log.states, log.actions)].sum()),
        assumptions=[*caveats.assumptions(objective, order, candidates is not None), *derived],
        warnings=warnings + caveats.unmatched_states(best.name, best.policy, states),
        episodes=log.n_episodes,
        rows=len(log.state),
        gamma=float(objective.gamma),
        horizon=None if horizon is None else int(horizon),
        returns=(objective.low, objective.high),
        order=order,
        delta=delta,
        seed=seed if order == "any" or any(trial.policy.randomised for trial in trials) else None,
    )


def _shortages(trial: Trial, log: Log, visits: Ints) -> list[Shortage]:
    rows = np.column_stack([visits, np.zeros(len(visits))])
    return [
        Shortage(state=state, action=action, visits=int(rows[place]), stuck=int(trial.stuck[place]))
        for state, action, place in trial.policy.largest(trial.stuck, log, SHORTAGES_SHOWN)
    ]
