"""The everyday answer: a policy's value from a log, with an approximate interval and no guarantee."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from thesislib.logs.candidates import plug_in
from thesislib.logs.empirical import FEW_ROWS, Tally
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy, in_words
from thesislib.logs.problem import Fields, Problem
from thesislib.logs.training import Learner, Training
from thesislib.models.arguments import Floats, Seed, check_seed
from thesislib.reports.layout import Report, Reported, setting
from thesislib.tables.sources import Source

NORMAL_QUANTILE = 1.96
THIN_SHARE = 0.01
ROUNDING_ERROR = 1e-12  # of a value: the mean of many rewards of 0.1 is not quite 0.1
CAUTION = "The intervals are approximate, at 95%. They are no guarantee, and miss any rare loss that the log lacks."
ASSUMPTIONS = (
    "The state holds everything that affects a step's outcome, including whatever the logger saw when it chose.",
    "Future episodes start and evolve as the logged ones did, and nothing was dropped because of how it turned out.",
    "The behaviour is taken to be its average in each state.",
)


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
class ValueEstimate(Reported, Interval):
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
        The pairs with too few rows that the policy visits most: ``state``, ``action``, ``rows``, and the
        ``share`` of its discounted visits.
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
    thin: list[Fields]
    episodes: int
    trained_on: int
    gamma: float
    horizon: int | None
    assumptions: list[str]
    warnings: list[str]

    def _report(self) -> Report:
        report, named = Report(), {"the logged behaviour": self.behaviour}
        if self.gain is not None:
            own = Interval(self.value, self.low, self.high, self.withheld)
            named = {"the policy": own, **named, "the gain": self.gain}
        title = f"Estimated expected return ({setting(self.gamma, self.horizon)}), from {self.episodes:,} episodes"
        report.bullets(title, [f"{name}: {interval}" for name, interval in named.items()])
        report.paragraph(CAUTION)
        named.pop("the gain", None)  # its reason would repeat another
        doubts = [f"For {name}, {i.withheld}. Its estimate may be far off." for name, i in named.items() if i.withheld]
        report.bullets("Why an interval is withheld", doubts)
        if self.withheld and self.thin:
            rows = [[pair["state"], pair["action"], pair["rows"], f"{pair['share']:.1%}"] for pair in self.thin]
            report.table("Pairs that most need more data", ["state", "action", "rows", "share of visits"], rows)
        report.bullets("Warnings", self.warnings)
        if self.policy and self.trained_on:
            choices = ([state, in_words(choice)] for state, choice in self.policy.items())
            title = f"Policy, learned on the other {self.trained_on:,} episodes"
            report.table(title, ["state", "action"], choices, len(self.policy), fold=True)
        report.bullets("Assumptions, which the log cannot confirm", self.assumptions)
        return report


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
    objective, rng = Objective.of(gamma, horizon, (-1, 1)), check_seed(seed)  # no range is used
    if isinstance(policy, str) and policy != "learn":
        raise ValueError(f"policy must be a mapping, a learner or 'learn', not {policy!r}; read_policy loads a file")
    problem = Problem(log, objective, allowed)
    log = problem.log

    held_out, checked, assumptions = log, None, [*ASSUMPTIONS, *log.derived]
    if isinstance(policy, str) or callable(policy):
        checked, held_out = _learn(problem, policy if callable(policy) else partial(plug_in, doubt=0.1), rng)
    elif policy is not None:
        checked = Policy.of(policy, log, problem.allowed, "policy")
        if checked.learned_from == log.fingerprint:
            raise ValueError(
                "the policy was learned from this log, which would flatter it. Ask for a learned policy instead "
                "('learn', --learn), or for its certificate's review (review, --report): both use held-out episodes"
            )
        if lacking := [state for state in problem.states if not checked.choice(state)]:
            raise ValueError(f"policy has no action for the state {lacking[0]!r}; it needs one for each of the log's")
        assumptions.append("The policy was chosen without looking at this log's results.")

    model = Tally(held_out, objective)
    value, behaviour, gain, thin = compare(model, None if checked is None else checked.table(log))
    scarce = () if checked is None else problem.scarce_pairs(checked, model.rows, thin)
    return ValueEstimate(
        **vars(value),
        behaviour=behaviour,
        gain=None if checked is None else gain,
        policy=checked,
        thin=[dict(state=state, action=action, rows=rows, share=share) for state, action, rows, share in scarce],
        episodes=held_out.n_episodes,
        trained_on=log.n_episodes - held_out.n_episodes,
        gamma=objective.gamma,
        horizon=objective.horizon,
        assumptions=assumptions,
        warnings=problem.lookalikes() + problem.time_limit(),
    )


def compare(model: Tally, chances: Floats | None) -> tuple[Interval, Interval, Interval, Floats]:
    """Return the intervals of a policy, of the behaviour and of the gain, and the policy's visits to thin pairs."""
    (base, base_error), thin = model.evaluate(None), model.thin(None)
    behaviour = _interval(base, base_error, _doubt(thin, "states", base, base_error))
    if chances is None:
        return behaviour, behaviour, Interval(0, 0, 0), thin
    (value, error), thin = model.evaluate(chances), model.thin(chances)
    own = _interval(value, error, _doubt(thin, "pairs", value, error))
    gain = _interval(value - base, error - base_error, own.withheld or behaviour.withheld)
    return own, behaviour, gain, thin


def _interval(value: float, error: Floats, withheld: str) -> Interval:
    if withheld:
        return Interval(value, None, None, withheld)
    reach = NORMAL_QUANTILE * float(np.linalg.norm(error))
    return Interval(value, value - reach, value + reach)


def _doubt(thin: Floats, kind: str, value: float, error: Floats) -> str:
    if thin.sum() > THIN_SHARE:
        return f"{thin.sum():.0%} of the visits fall on {kind} with fewer than {FEW_ROWS} rows"
    if np.linalg.norm(error) <= ROUNDING_ERROR * abs(value):
        return "the logged outcomes never vary, so they do not show how large the error may be"
    return ""


def _learn(problem: Problem, learner: Learner, rng: np.random.Generator) -> tuple[Policy, Log]:
    """Fit on a random half, and return the other. The learner's range of returns is that which its half shows."""
    log, objective = problem.log, problem.objective
    if log.n_episodes < 2:
        raise ValueError("the log has one episode, but it takes two: one to learn from and one to estimate on")
    first, second = (log.take(half) for half in np.array_split(rng.permutation(log.n_episodes), 2))
    sums = np.concatenate([[0], first.reward, np.add.reduceat(first.reward, first.starts[:-1])])
    shown = Objective(objective.gamma, sums.min(), sums.max() or -sums.min() or 1, objective.horizon)
    policy = problem.fit("the learner", learner, Training.of(first, first.n_episodes, shown, problem.allowed))
    policy.update({state: policy.choice(state) for state in problem.states})
    return policy, second
