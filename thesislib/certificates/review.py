"""A certificate beside the estimates, as a page to hand on."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR
from os import PathLike
from typing import TypedDict

import numpy as np

from thesislib.certificates.certificate import Certificate
from thesislib.certificates.report import add_grounds, add_verdict, rounded
from thesislib.certificates.splitting import split_log
from thesislib.logs.empirical import EmpiricalModel
from thesislib.logs.estimation import CAUTION, Interval, compare
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy, in_words
from thesislib.logs.reading import read_log
from thesislib.reports.layout import ROWS_SHOWN, Report
from thesislib.reports.picture import Mark
from thesislib.tables.sources import Source
from thesislib.tables.writing import whole_file

ROWS_ON_PAGE = 1000


class CandidateEstimate(TypedDict):
    """A candidate's guaranteed lower bound, and its estimates on the episodes that did not train it."""

    name: str
    trained_on: int
    lower: float
    estimate: Interval
    gain: Interval


class Departure(TypedDict):
    """A state in which the policy differs from practice, and how many logged rows it would have changed."""

    state: str
    practice: dict[str, float]
    policy: dict[str, float]
    rows: int
    changed: int


@dataclass(frozen=True, repr=False)
class Review:
    """What :func:`review` found. Only what comes from ``certificate`` is guaranteed.

    Attributes
    ----------
    behaviour
        The estimate of the logged behaviour: ``value``, ``low``, ``high`` and ``withheld``.
    candidates
        Each one's ``name``, ``trained_on``, ``lower``, ``estimate`` and ``gain``, in the certificate's order. The first
        was picked for its bound on these same episodes, so among near ties its estimate leans high.
    departures
        The states in which the policy differs from practice, by how many logged rows it would have ``changed``:
        ``state``, ``practice``, ``policy`` and ``rows``.
    episodes_needed
        A rough range for the size of log that would certify the most promising candidate. None if a gain is certified
        already, or if none is estimated.

    Examples
    --------
    >>> from thesislib.certificates.certificate import certify
    >>> result = certify("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> [departure["state"] for departure in review("examples/machine-log.csv", result).departures]
    ['worn', 'good']
    """

    certificate: Certificate
    behaviour: Interval
    candidates: list[CandidateEstimate]
    departures: list[Departure]
    episodes_needed: tuple[int, int] | None

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write one HTML page that needs no other file and runs no script. Only ``force`` lets it replace a file."""
        with whole_file(path, force) as draft:
            draft.write_text(_report(self, ROWS_ON_PAGE).page("A policy from a log"), encoding="utf-8")

    def __repr__(self) -> str:
        return _report(self).text()

    def _repr_html_(self) -> str:
        return _report(self).html()


def review(log: Log | Source, certificate: Certificate) -> Review:
    """Set a certificate beside the estimates, the departures from practice and a forecast. It spends no delta.

    >>> from thesislib.certificates.certificate import certify
    >>> log = read_log("examples/machine-log.csv")
    >>> page = review(log, certify(log, gamma=0.9, returns=(-20, 100), order="any", seed=0))
    >>> page.departures[0]["state"], page.candidates[0]["gain"].low > 0
    ('worn', True)
    """
    log = log if isinstance(log, Log) else read_log(log)
    same_size = (log.n_episodes, len(log.state)) == (certificate.episodes, certificate.rows)
    if not same_size or certificate.policy.learned_from not in ("", log.fingerprint):
        raise ValueError("the certificate was made from another log; pass the one that certify was given")
    objective = Objective(certificate.gamma, *certificate.returns, certificate.horizon)
    ordered, _ = split_log(log, certificate.order, certificate.delta, certificate.seed or 0)
    models = {
        size: EmpiricalModel(ordered.take(np.arange(size, log.n_episodes)), objective)
        for size in sorted({candidate["trained_on"] for candidate in certificate.candidates})
    }
    candidates = []
    for c in certificate.candidates:
        own, _, gain, _ = compare(models[c["trained_on"]], c["policy"].table(log))
        candidates.append(
            CandidateEstimate(name=c["name"], trained_on=c["trained_on"], lower=c["lower"], estimate=own, gain=gain)
        )
    behaviour = compare(models[min(models)], None)[0]
    needed = None if certificate.improved else _forecast(certificate, max(candidates, key=_promise))
    return Review(certificate, behaviour, candidates, _departures(log, certificate.policy), needed)


def _promise(candidate: CandidateEstimate) -> tuple[float, float]:
    gain = candidate["gain"]
    return max(gain.low or 0, 0), gain.value


def _forecast(certificate: Certificate, candidate: CandidateEstimate) -> tuple[int, int] | None:
    """The bounds' slack falls as 1/K while unseen losses drive it, and as 1/sqrt(K) once noise does."""
    if (gain := candidate["gain"].value) <= 0:
        return None
    ratio = 1 + (certificate.behaviour_upper - candidate["lower"]) / gain
    fewest, most = (int(float(f"{certificate.episodes * ratio**power:.2g}")) for power in (1, 2))
    return fewest, most


def _title(candidate: CandidateEstimate) -> str:
    return candidate["name"] + f", trained on {candidate['trained_on']:,}" * bool(candidate["trained_on"])


def _departures(log: Log, policy: Policy) -> list[Departure]:
    counts, chances = log.per_pair(), policy.table(log)[:, :-1]
    rows = counts.sum(axis=1)
    changed = np.rint((counts - rows[:, None] * chances).clip(0).sum(axis=1))
    return [
        Departure(
            state=log.states[s],
            practice={log.actions[a]: float(counts[s, a] / rows[s]) for a in np.argsort(-counts[s]) if counts[s, a]},
            policy=policy.chances(log.states[s]),
            rows=int(rows[s]),
            changed=int(changed[s]),
        )
        for s in np.argsort(-changed, kind="stable")[: np.count_nonzero(changed)]
    ]


def _report(found: Review, rows_shown: int = ROWS_SHOWN) -> Report:
    report, result = Report(rows_shown), found.certificate
    add_verdict(report, result)
    upper = result.behaviour_upper
    marks = [Mark("logged behaviour", found.behaviour, upper, f"at most {rounded(upper, ROUND_CEILING)}", upper=True)]
    for c in found.candidates:
        marks.append(Mark(_title(c), c["estimate"], c["lower"], f"at least {rounded(c['lower'], ROUND_FLOOR)}"))
    report.picture("Estimates and guaranteed bounds: the behaviour, the policy and the other candidates", marks)
    report.paragraph(f"The policy's estimated gain is {found.candidates[0]['gain']}. {CAUTION}")
    if found.episodes_needed:
        best, (fewest, most) = max(found.candidates, key=_promise), found.episodes_needed
        report.paragraph(
            f"The most promising candidate is '{_title(best)}', with an estimated gain of {best['gain']}. If that is "
            f"right, it may take {fewest:,} to {most:,} episodes to certify. That is a rough guide, and too hopeful "
            "if many episodes are cut short."
        )
    if found.departures:
        rows = (
            [
                d["state"],
                in_words(dict([*d["practice"].items()][:3]), 2),
                in_words(result.policy[d["state"]]),
                d["changed"],
            ]
            for d in found.departures
        )
        header = ["state", "practice", "policy", "rows changed"]
        report.table("Where the policy departs from practice", header, rows, len(found.departures))
    add_grounds(report, result)
    return report
