"""A certificate beside the estimates, as a page to hand on."""

from dataclasses import dataclass
from os import PathLike

import numpy as np

from thesislib.certificates.picture import Mark, picture
from thesislib.certificates.results import Certificate
from thesislib.certificates.splitting import in_order
from thesislib.logs.empirical import Tally
from thesislib.logs.estimation import CAUTION, Interval, compare
from thesislib.logs.log import Log
from thesislib.logs.objective import Objective
from thesislib.logs.policy import Policy, in_words
from thesislib.logs.problem import Fields
from thesislib.logs.reading import read_log
from thesislib.reports.layout import ROWS_SHOWN, Report, Reported
from thesislib.tables.sources import Source
from thesislib.tables.writing import whole_file

ROWS_ON_PAGE = 1000


@dataclass(frozen=True, repr=False)
class Review(Reported):
    """What :func:`review` found. Only what comes from ``certificate`` is guaranteed.

    Attributes
    ----------
    behaviour
        The estimate of the logged behaviour: ``value``, ``low``, ``high`` and ``withheld``.
    candidates
        Each one's ``name``, ``trained_on``, ``lower``, ``estimate`` and ``gain``, in the certificate's order. It is
        estimated on the episodes that did not train it. The first was picked for its bound on these same episodes, so
        among near ties its estimate leans high.
    departures
        The states in which the policy differs from practice, by how many logged rows it would have ``changed``:
        ``state``, ``practice``, ``policy`` and ``rows``.
    episodes_needed
        A rough range for the size of log that would certify the most promising candidate. None if a gain is certified
        already, or if none is estimated.

    Examples
    --------
    >>> from thesislib import certify
    >>> result = certify("examples/machine-log.csv", gamma=0.9, returns=(-20, 100), order="any", seed=0)
    >>> [departure["state"] for departure in review("examples/machine-log.csv", result).departures]
    ['worn', 'good']
    """

    certificate: Certificate
    behaviour: Interval
    candidates: list[Fields]
    departures: list[Fields]
    episodes_needed: tuple[int, int] | None

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write one HTML page that needs no other file and runs no script. Only ``force`` lets it replace a file."""
        with whole_file(path, force) as draft:
            draft.write_text(self._report(ROWS_ON_PAGE).page("A policy from a log"), encoding="utf-8")

    def _report(self, rows_shown: int = ROWS_SHOWN) -> Report:
        report, result = Report(rows_shown), self.certificate
        result.add_verdict(report)
        marks = [Mark("logged behaviour", self.behaviour, result.behaviour_upper, upper=True)]
        marks += [Mark(_title(c), c["estimate"], c["lower"]) for c in self.candidates]
        title = "Estimates and guaranteed bounds: the behaviour, the policy and the other candidates"
        report.bullets(title, list(map(str, marks)), picture(marks))
        report.paragraph(f"The policy's estimated gain is {self.candidates[0]['gain']}. {CAUTION}")
        if self.episodes_needed:
            best, (fewest, most) = max(self.candidates, key=_promise), self.episodes_needed
            report.paragraph(
                f"The most promising candidate is '{_title(best)}', with an estimated gain of {best['gain']}. If that "
                f"is right, it may take {fewest:,} to {most:,} episodes to certify. That is a rough guide, and too "
                "hopeful if many episodes are cut short."
            )
        if self.departures:
            rows = []
            for d in self.departures[:rows_shown]:
                commonest = dict(list(d["practice"].items())[:3])
                rows.append([d["state"], in_words(commonest, 2), in_words(result.policy[d["state"]]), d["changed"]])
            header = ["state", "practice", "policy", "rows changed"]
            report.table("Where the policy departs from practice", header, rows, len(self.departures))
        result.add_grounds(report)
        return report


def review(log: Log | Source, certificate: Certificate) -> Review:
    """Set a certificate beside the estimates, the departures from practice and a forecast. It spends no delta.

    >>> from thesislib import certify
    >>> log = read_log("examples/machine-log.csv")
    >>> page = review(log, certify(log, gamma=0.9, returns=(-20, 100), order="any", seed=0))
    >>> page.departures[0]["state"], page.candidates[0]["gain"].low > 0
    ('worn', True)
    """
    if not isinstance(certificate, Certificate):
        raise ValueError(f"certificate must be a result of certify, not a {type(certificate).__name__}")
    log = log if isinstance(log, Log) else read_log(log)
    same_size = (log.n_episodes, len(log.state)) == (certificate.episodes, certificate.rows)
    if not same_size or certificate.policy.learned_from not in ("", log.fingerprint):
        raise ValueError("the certificate was made from another log; pass the one that certify was given")
    objective = Objective(certificate.gamma, *certificate.returns, certificate.horizon)
    ordered = in_order(log, certificate.order, certificate.seed or 0)
    sizes = {candidate["trained_on"] for candidate in certificate.candidates}
    models = {size: Tally(ordered.take(np.arange(size, log.n_episodes)), objective) for size in sizes}
    candidates = []
    for c in certificate.candidates:
        own, _, gain, _ = compare(models[c["trained_on"]], c["policy"].table(log))
        candidates.append(dict(name=c["name"], trained_on=c["trained_on"], lower=c["lower"], estimate=own, gain=gain))
    behaviour = compare(models[min(models)], None)[0]
    needed = None if certificate.improved else _forecast(certificate, max(candidates, key=_promise))
    return Review(certificate, behaviour, candidates, _departures(log, certificate.policy), needed)


def _promise(candidate: Fields) -> tuple[float, float]:
    gain = candidate["gain"]
    return max(gain.low or 0, 0), gain.value


def _forecast(certificate: Certificate, candidate: Fields) -> tuple[int, int] | None:
    """The bounds' slack falls as 1/K while unseen losses drive it, and as 1/sqrt(K) once noise does."""
    if (gain := candidate["gain"].value) <= 0:
        return None
    ratio = 1 + (certificate.behaviour_upper - candidate["lower"]) / gain
    fewest, most = (int(float(f"{certificate.episodes * ratio**power:.2g}")) for power in (1, 2))
    return fewest, most


def _title(candidate: Fields) -> str:
    return f"{candidate['name']}, trained on {candidate['trained_on']:,}"


def _departures(log: Log, policy: Policy) -> list[Fields]:
    counts, chances = log.per_pair(), policy.table(log)[:, :-1]
    rows = counts.sum(axis=1)
    changed = np.rint((counts - rows[:, None] * chances).clip(0).sum(axis=1))
    return [
        dict(
            state=log.states[s],
            practice={log.actions[a]: float(counts[s, a] / rows[s]) for a in np.argsort(-counts[s]) if counts[s, a]},
            policy=policy.chances(log.states[s]),
            rows=int(rows[s]),
            changed=int(changed[s]),
        )
        for s in np.argsort(-changed, kind="stable")[: np.count_nonzero(changed)]
    ]
