"""The two kinds of certificate: their fields, and their reports."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from thesislib.logs.policy import Policy, in_words
from thesislib.logs.problem import Fields
from thesislib.models.arguments import Seed
from thesislib.reports.layout import Report, Reported, setting


def rounded(bound: float, direction: str) -> Decimal:
    """Round a bound to four digits, in the direction that keeps it true.

    >>> print(rounded(0.54209, ROUND_FLOOR), rounded(-24.3001, ROUND_FLOOR), rounded(0.12341, ROUND_CEILING))
    0.5420 -24.31 0.1235
    """
    return Decimal(format(Context(prec=4, rounding=direction).create_decimal(repr(bound)), "f"))


@dataclass(frozen=True, repr=False)
class Guarantee(Reported):
    """What both kinds of certificate hold and say. :class:`Certificate` describes the fields."""

    policy: Policy
    improved: bool
    verdict: str
    assumptions: list[str]
    warnings: list[str]
    episodes: int
    rows: int
    gamma: float
    horizon: int | None
    returns: tuple[float, float]
    delta: float
    seed: int | None

    def _claim(self) -> str:
        confidence = (100 - 100 * Decimal(repr(self.delta))).normalize()  # with no rounding
        return f"With probability at least {confidence:f}%, the expected return ({setting(self.gamma, self.horizon)})"

    def _add_method(self, report: Report, method: str, unplanned: int = 0, forbidden: int = 0) -> None:
        fallback = self.policy.fallback
        facts = [
            f"The log has {self.episodes:,} episodes and {self.rows:,} rows.",
            method,
            f"A state with no planned action takes its first allowed one or, with no such list, '{fallback}'."
            + (f" The policy has {unplanned:,} of these." if unplanned else ""),
        ]
        if self.seed is not None:
            facts.append(f"The draws were made with seed {self.seed}. Pass it to repeat this run.")
        if forbidden:
            facts.append(f"{forbidden:,} rows take an action that is not allowed. They count for the behaviour.")
        report.bullets("How it was found", facts)
        report.bullets("Assumptions, which the log cannot confirm", self.assumptions)


@dataclass(frozen=True, repr=False)
class Certificate(Guarantee):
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
        The pairs whose scarcity holds the bound down most: ``state``, ``action``, their ``visits`` in the log, and
        how many of the earliest replays are ``stuck`` there.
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
    >>> from thesislib import certify
    >>> result = certify("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> result.verdict, result.action("worn")
    ('certified improvement', 'service')
    """

    lower: float
    behaviour_upper: float
    needs_data: list[Fields]
    visits: dict[str, int]
    unplanned: list[str]
    fallback: str
    candidates: list[Fields]
    walkers: int
    forbidden_rows: int
    order: str

    def action(self, state: object, seed: Seed | None = None) -> str:
        """Return an action in one state, as :meth:`Policy.action` does. One that the log lacks gets ``fallback``."""
        return self.policy.action(state, seed)

    def _report(self) -> Report:
        report = Report()
        self.add_verdict(report)
        self.add_grounds(report)
        return report

    def add_verdict(self, report: Report) -> None:
        """Add the verdict, the bounds and any warnings to a report."""
        _add_headline(report, self.lower - self.behaviour_upper)
        lower, upper = rounded(self.lower, ROUND_FLOOR), rounded(self.behaviour_upper, ROUND_CEILING)
        bounds = [f"of the policy below is at least {lower}", f"of the logged behaviour is at most {upper}"]
        report.bullets(self._claim(), bounds)
        report.bullets("Warnings", self.warnings)

    def add_grounds(self, report: Report) -> None:
        """Add the policy, what to log next, how it was found and the assumptions."""
        rows = ([state, in_words(choice), self.visits[state]] for state, choice in self.policy.items())
        report.table("Policy", ["state", "action", "visits"], rows, len(self.policy), fold=True)
        if self.needs_data:
            shortages = [pair.values() for pair in self.needs_data]
            report.table("Pairs that most need more data", ["state", "action", "visits", "stuck replays"], shortages)
        else:
            report.paragraph(
                "No pair ran out of data. Only more episodes, or a narrower range, would tighten the bound."
            )
        winner = self.candidates[0]
        method = (
            f"The best of {len(self.candidates)} trials is '{winner['name']}', with {winner['trained_on']:,} episodes "
            f"set aside for training. Its bound rests on {self.walkers:,} replayed ones."
        )
        self._add_method(report, method, len(self.unplanned), self.forbidden_rows)


@dataclass(frozen=True, repr=False)
class GainCertificate(Guarantee):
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
    assumptions, warnings, episodes, rows, gamma, horizon, returns, delta
        As in a :class:`Certificate`.
    rounds, seed
        Pass them to :func:`certify_gain` to repeat this run.

    Examples
    --------
    >>> from thesislib import certify_gain
    >>> result = certify_gain("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> result.verdict, result.policy.action("good", seed=0)
    ('certified improvement', 'run')
    """

    gain: float
    candidate: str
    walkers: int
    compared: int
    rounds: int

    def _report(self) -> Report:
        report, gain = Report(), rounded(self.gain, ROUND_FLOOR)
        _add_headline(report, self.gain)
        report.paragraph(f"{self._claim()} of the policy below, less that of the logged behaviour, is at least {gain}.")
        report.bullets("Warnings", self.warnings)
        rows = ([state, in_words(choice)] for state, choice in self.policy.items())
        report.table("Policy", ["state", "action"], rows, len(self.policy))
        method = (
            f"The bound pools {self.rounds:,} rounds. The one that was drawn compared {self.walkers:,} replayed "
            f"episodes of '{self.candidate}' with {self.compared:,} logged ones."
        )
        self._add_method(report, method)
        return report


def _add_headline(report: Report, gain: float) -> None:
    """Say whether a guaranteed gain is an improvement."""
    if gain > 0:
        least = rounded(gain, ROUND_FLOOR)
        report.paragraph(f"Certified improvement of at least {least} over the average logged behaviour.", strong=True)
    else:
        report.paragraph("No certified improvement over the logged behaviour.", strong=True)
        report.paragraph("The policy may well be better, but this log gives no guarantee of it.")
