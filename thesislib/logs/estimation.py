"""The everyday answer: a policy's value from a log, with an approximate interval and no guarantee."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np

from thesislib.logs.candidates import Learner, plug_in
from thesislib.logs.empirical import FEW_ROWS, EmpiricalModel
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective, time_limit
from thesislib.logs.policy import Policy, in_words
from thesislib.logs.reading import read_log
from thesislib.logs.training import Training
from thesislib.models.arguments import Floats, Seed, check_seed
from thesislib.reports.layout import Report
from thesislib.tables.allowed import Allowed, check_allowed, check_size
from thesislib.tables.labels import lookalikes
from thesislib.tables.sources import Source

NORMAL_QUANTILE = 1.96
THIN_SHARE = 0.01
PAIRS_SHOWN = 5
CAUTION = "The intervals are approximate, at 95%. They are no guarantee, and miss any rare loss that the log lacks."
ASSUMPTIONS = (
    "The state holds everything that affects a step's outcome, including whatever the logger saw when it chose.",
    "Future episodes start and evolve as the logged ones did, and nothing was dropped because of how it turned out.",
    "The behaviour is taken to be its average in each state.",
)


class ThinPair(TypedDict):
    """A pair with too few rows, and the share of the policy's discounted visits that it gets."""

    state: str
    action: str
    rows: int
    share: float


@dataclass(frozen=True)
class Interval:
    """An estimate with an approximate 95% interval. If ``withheld`` gives a reason, ``low`` and ``high`` are None.

    >>> print(Interval(1.2345, 1.0, 1.469))
    1.23 (1.00 to 1.47)
    """

    value: float
    low: float | None
    high: float | None
    withheld: str = ""

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"{self.value:.3g} (no interval)"
        places = max(0, 1 - int(np.floor(np.log10(self.high - self.low or 1))))
        return f"{self.value:,.{places}f} ({self.low:,.{places}f} to {self.high:,.{places}f})"


@dataclass(frozen=True, repr=False, kw_only=True)
class ValueEstimate(Interval):
    """What :func:`estimate` found. Nothing in it is guaranteed.

    Attributes
    ----------
    value, low, high, withheld
        The policy's expected return, and an approximate 95% interval. Where the log cannot support one, ``low`` and
        ``high`` are None, ``withheld`` says why, and ``value`` may be far off.
    behaviour, gain
        The same four fields for the logged behaviour, and for the policy's value less the behaviour's.
    policy
        The :class:`Policy` that was valued. It and ``gain`` are None if only the behaviour was.
    thin
        The pairs with too few rows that the policy visits most: ``state``, ``action``, ``rows`` and ``share``.
    episodes, trained_on, gamma, horizon
        The numbers of episodes behind the estimate and behind a learned policy, and the settings.
    assumptions, warnings
        What the estimate rests on, and any signs that it fails.

    Examples
    --------
    >>> print(estimate("examples/machine-log.csv", "learn", gamma=0.9).gain)
    20.6 (17.5 to 23.6)
    """

    behaviour: Interval
    gain: Interval | None
    policy: Policy | None
    thin: list[ThinPair]
    episodes: int
    trained_on: int
    gamma: float
    horizon: int | None
    assumptions: list[str]
    warnings: list[str]

    def __repr__(self) -> str:
        return _report(self).text()

    __str__ = __repr__

    def _repr_html_(self) -> str:
        return _report(self).html()


def estimate(
    log: Log | Source,
    policy: Mapping[Any, Any] | Learner | Literal["learn"] | None = None,
    *,
    gamma: float | None = None,
    horizon: int | None = None,
    allowed: Mapping[Any, Iterable[Any]] | None = None,
    seed: Seed = 0,
) -> ValueEstimate:
    """Estimate the expected return of a policy, of the logged behaviour, and their difference (chapter 10).

    The policy is valued in the log's empirical model. The 95% intervals are approximate: for a guarantee, call
    :func:`certify`. One is withheld if over 1% of the policy's visits fall on pairs with under five rows.

    Parameters
    ----------
    log
        From :func:`thesislib.read_log`, or anything that it takes.
    policy
        A mapping from each state to an action, or to ``{action: probability}``, that was chosen without this log. Or a
        learner, as for :func:`certify`, or ``"learn"`` for the default one: it is fitted on half of the episodes, and
        valued on the other half. By default only the behaviour is valued.
    gamma, horizon
        The return sums at most ``horizon`` rewards, discounted by ``gamma``. Give either or both.
    allowed
        The actions that the policy may take in each state.
    seed
        For the choice of a learner's half.

    Examples
    --------
    >>> mine = {"good": "run", "worn": {"service": 0.8, "run": 0.2}, "broken": "scrap"}
    >>> answer = estimate("examples/machine-log.csv", mine, gamma=0.9)
    >>> answer.low < answer.value < answer.high, answer.gain.low > 0
    (True, True)
    """
    if gamma is None and horizon is None:
        raise ValueError("give gamma, horizon or both")
    objective, rng = Objective(1.0 if gamma is None else gamma, -1, 1, horizon), check_seed(seed)  # no range is used
    if isinstance(policy, str) and policy != "learn":
        raise ValueError(f"policy must be a mapping, a learner or 'learn', not {policy!r}; read_policy loads a file")
    log = log if isinstance(log, Log) else read_log(log)
    check_size(log.states, log.actions)
    states = [log.states[s] for s in np.flatnonzero(log.reached)]
    mask = None if allowed is None else check_allowed(allowed, states, log.actions)

    held_out, checked, assumptions = log, None, [*ASSUMPTIONS, *log.derived]
    if isinstance(policy, str) or callable(policy):
        checked, held_out = _learn(log, policy if callable(policy) else _default_learner, objective, mask, rng)
    elif policy is not None:
        checked = Policy.of(policy, log, mask, "policy")
        if checked.learned_from == log.fingerprint:
            raise ValueError(
                "the policy was learned from this log, which would flatter it. Ask for a learned policy instead "
                "('learn', --learn), or for its certificate's review (review, --report): both use held-out episodes"
            )
        if lacking := [state for state in states if not checked.choice(state)]:
            raise ValueError(f"policy has no action for the state {lacking[0]!r}; it needs one for each of the log's")
        assumptions.append("The policy was chosen without looking at this log's results.")

    model = EmpiricalModel(held_out, objective)
    value, behaviour, gain, thin = compare(model, None if checked is None else checked.table(log))
    return ValueEstimate(
        **vars(value),
        behaviour=behaviour,
        gain=None if checked is None else gain,
        policy=checked,
        thin=[] if checked is None else _thin_pairs(thin, model, log, checked),
        episodes=held_out.n_episodes,
        trained_on=log.n_episodes - held_out.n_episodes,
        gamma=float(objective.gamma),
        horizon=None if horizon is None else int(horizon),
        assumptions=assumptions,
        warnings=lookalikes("state", log.states) + lookalikes("action", log.actions) + time_limit(log, objective),
    )


def compare(model: EmpiricalModel, chances: Floats | None) -> tuple[Interval, Interval, Interval, Floats]:
    """Return the intervals of a policy, of the behaviour and of the gain, and the policy's visits to thin pairs."""
    base, base_error = model.evaluate(None)
    thin = model.thin(None)
    behaviour = _interval(base, model.deviation(base_error), _doubt(thin, "states", model.deviation(base_error)))
    if chances is None:
        return behaviour, behaviour, Interval(0, 0, 0), thin
    (value, error), thin = model.evaluate(chances), model.thin(chances)
    own = _interval(value, model.deviation(error), _doubt(thin, "pairs", model.deviation(error)))
    gain = _interval(value - base, model.deviation(error - base_error), own.withheld or behaviour.withheld)
    return own, behaviour, gain, thin


def _interval(value: float, deviation: float, withheld: str) -> Interval:
    if withheld:
        return Interval(value, None, None, withheld)
    return Interval(value, value - NORMAL_QUANTILE * deviation, value + NORMAL_QUANTILE * deviation)


def _doubt(thin: Floats, kind: str, deviation: float) -> str:
    if thin.sum() > THIN_SHARE:
        return f"{thin.sum():.0%} of the visits fall on {kind} with fewer than {FEW_ROWS} rows"
    return "" if deviation else "the logged outcomes never vary, so they do not show how large the error may be"


def _default_learner(training: Training) -> dict[str, str]:
    return plug_in(training, doubt=0.1)


def _learn(
    log: Log, learner: Learner, objective: Objective, allowed: Allowed | None, rng: np.random.Generator
) -> tuple[Policy, Log]:
    """Fit on a random half, and return the other. The learner's range of returns is that which its half shows."""
    if log.n_episodes < 2:
        raise ValueError("the log has one episode, but it takes two: one to learn from and one to estimate on")
    first, second = (log.take(half) for half in np.array_split(rng.permutation(log.n_episodes), 2))
    sums = np.concatenate([[0], first.reward, np.add.reduceat(first.reward, first.starts[:-1])])
    shown = Objective(objective.gamma, sums.min(), sums.max() or -sums.min() or 1, objective.horizon)
    training = Training.of(first, first.n_episodes, shown, allowed)
    policy = Policy.of(learner(training), log, allowed, "the learner", training.log.actions[0])
    policy.update({log.states[s]: policy.choice(log.states[s]) for s in np.flatnonzero(log.reached)})
    policy.learned_from = log.fingerprint
    return policy, second


def _thin_pairs(thin: Floats, model: EmpiricalModel, log: Log, policy: Policy) -> list[ThinPair]:
    rows = np.column_stack([model.rows, np.zeros(model.S)])
    return [
        ThinPair(state=state, action=action, rows=int(rows[place]), share=float(thin[place]))
        for state, action, place in policy.largest(thin, log, PAIRS_SHOWN)
    ]


def _report(answer: ValueEstimate) -> Report:
    report, gain = Report(), answer.gain
    named = {"the logged behaviour": answer.behaviour}
    if gain is not None:
        named = {
            "the policy": Interval(answer.value, answer.low, answer.high, answer.withheld),
            **named,
            "the gain": gain,
        }
    horizon = "" if answer.horizon is None else f", horizon {answer.horizon}"
    title = f"Estimated expected return (gamma {answer.gamma:g}{horizon}), from {answer.episodes:,} episodes"
    report.bullets(title, [f"{name}: {interval}" for name, interval in named.items()])
    report.paragraph(CAUTION)
    doubts = [f"For {name}, {i.withheld}. Its estimate may be far off." for name, i in named.items() if i.withheld]
    report.bullets("Why an interval is withheld", doubts[: len(doubts) - (gain is not None)])
    if answer.withheld and answer.thin:
        rows = [[pair["state"], pair["action"], pair["rows"], f"{pair['share']:.1%}"] for pair in answer.thin]
        report.table("Pairs that most need more data", ["state", "action", "rows", "share of visits"], rows)
    report.bullets("Warnings", answer.warnings)
    if answer.policy and answer.trained_on:
        choices = ([state, in_words(choice)] for state, choice in answer.policy.items())
        title = f"Policy, learned on the other {answer.trained_on:,} episodes"
        report.table(title, ["state", "action"], choices, len(answer.policy), fold=True)
    report.bullets("Assumptions, which the log cannot confirm", answer.assumptions)
    return report
