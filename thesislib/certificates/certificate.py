"""A policy from a log, with a guaranteed value. The method is this book's chapter 10, and is not in the thesis."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from thesislib.certificates.inputs import Candidates, Inputs
from thesislib.certificates.results import Certificate
from thesislib.certificates.splitting import in_order, splits
from thesislib.certificates.trials import behaviour_bound, run_trials
from thesislib.compiled import job_of_size
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.models.arguments import Seed
from thesislib.tables.allowed import allowed_table
from thesislib.tables.sources import Source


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
    given = Inputs(log, Objective.of(gamma, horizon, returns), allowed, order, delta, candidates, seed, progress)
    log, visits = given.log, given.log.per_pair()
    parts = splits(log.n_episodes, order, given.delta, split)
    with job_of_size(len(log.state) + 100 * visits.size):
        ordered = in_order(log, order, given.seed)
        trials = [trial for part in parts for trial in run_trials(given, ordered, part)]
        upper = behaviour_bound(ordered, parts[-1], given.objective, sum(part.delta for part in parts))
    trials.sort(key=lambda trial: -trial.lower)
    best = trials[0]

    policy = given.standing_alone(best.policy)
    counts = dict(zip(log.states, (visits * (policy.table(log)[:, :-1] > 0)).sum(axis=1).tolist()))
    scarce = given.scarce_pairs(best.policy, visits, best.stuck)
    return Certificate(
        **given.shared_fields(best.name, best.policy, best.lower - upper),
        policy=policy,
        lower=best.lower,
        behaviour_upper=upper,
        needs_data=[dict(state=state, action=action, visits=n, stuck=stuck) for state, action, n, stuck in scarce],
        visits={state: counts.get(state, 0) for state in policy},
        unplanned=[state for state in policy if state not in best.policy],
        fallback=policy.fallback,
        candidates=[dict(name=t.name, trained_on=t.trained_on, lower=t.lower, policy=t.policy) for t in trials],
        walkers=best.walkers,
        forbidden_rows=int(visits[~allowed_table(given.allowed, log.states, log.actions)].sum()),
        order=order,
        seed=given.seed if order == "any" or any(trial.policy.randomised for trial in trials) else None,
    )
