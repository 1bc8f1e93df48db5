"""What ``thesislib certify`` and ``thesislib solve`` do."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from thesislib.certificates.certificate import certify
from thesislib.certificates.report import policy_table
from thesislib.cli.policy_file import check_destination, read_policy, write_policy
from thesislib.cli.progress import status_line
from thesislib.logs.reading import read_log
from thesislib.models.balls import KL, TV, Ball, ChiSquare
from thesislib.planning.solver import solve
from thesislib.reports.layout import Report
from thesislib.tables.allowed import read_allowed
from thesislib.tables.labels import lookalikes
from thesislib.tables.model_table import read_model

BALLS: dict[str, Callable[[float], Ball]] = {"tv": TV, "chi2": ChiSquare, "kl": KL}
MAX_PLAN = 10_000_000  # steps times states

Stage = Callable[[str], None]


@dataclass(frozen=True)
class Answer:
    """A command's result in its three forms: the report, the JSON fields and the policy file's table."""

    report: str
    fields: Callable[[], dict[str, Any]]
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]


def run(arguments: Namespace) -> str:
    """Run a parsed command, write its policy file if asked, and return what to print."""
    if arguments.gamma is None and arguments.horizon is None:
        raise ValueError("give --gamma, --horizon or both")
    if arguments.policy:
        inputs = arguments.table, arguments.allowed, getattr(arguments, "candidate", None)
        check_destination(arguments.policy, inputs, arguments.force)
    with status_line(arguments.progress) as stage:
        stage(f"reading {arguments.table}")
        allowed = None if arguments.allowed is None else read_allowed(arguments.allowed, encoding=arguments.encoding)
        answer = (_certify if arguments.command == "certify" else _solve)(arguments, allowed, stage)
        if arguments.policy:
            stage(f"writing {arguments.policy}")
            write_policy(arguments.policy, answer.header, answer.rows, arguments.force)
    return json.dumps(answer.fields(), indent=2, allow_nan=False) if arguments.json else answer.report


def _certify(arguments: Namespace, allowed: dict[str, list[str]] | None, stage: Stage) -> Answer:
    given = arguments.candidate
    candidates = None if given is None else {given: read_policy(given, arguments.encoding)}
    log = read_log(arguments.table, dict(arguments.column), encoding=arguments.encoding)
    settings = {
        name: getattr(arguments, name) for name in ("gamma", "horizon", "returns", "order", "delta", "split", "seed")
    }
    result = certify(log, **settings, allowed=allowed, candidates=candidates, progress=stage)
    return Answer(repr(result), lambda: vars(result), *policy_table(result))


def _solve(arguments: Namespace, allowed: dict[str, list[str]] | None, stage: Stage) -> Answer:
    ball = _ball(*arguments.ball) if arguments.ball else None
    model = read_model(arguments.table, dict(arguments.column), encoding=arguments.encoding)
    mdp = model.mdp(arguments.gamma, arguments.horizon, allowed)
    if (mdp.horizon or 1) * mdp.n_states > MAX_PLAN:
        raise ValueError(f"{mdp.horizon:,} steps of {mdp.n_states:,} states are more than the limit of {MAX_PLAN:,}")
    stage(f"solving {mdp.n_states:,} states and {mdp.n_actions:,} actions")
    try:
        best = solve(mdp, ball, arguments.tol)
    except ValueError as error:
        raise ValueError(model.in_labels(str(error))) from error

    acting = np.flatnonzero(model.acts)
    states = [model.states[s] for s in acting]
    values, actions = np.atleast_2d(best.value)[:, acting], np.atleast_2d(best.policy)[:, acting]
    by_step = mdp.horizon is not None
    warnings = lookalikes("state", model.states) + lookalikes("action", model.actions)

    def rows() -> Iterator[list[Any]]:
        for step, (choice, value) in enumerate(zip(actions, values)):
            for state, a, v in zip(states, choice.tolist(), value.tolist()):
                yield [step] * by_step + [state, model.actions[a], v]

    def fields() -> dict[str, Any]:
        policy = [{state: model.actions[a] for state, a in zip(states, choice.tolist())} for choice in actions]
        value = [dict(zip(states, row.tolist())) for row in values]
        return dict(
            policy=policy if by_step else policy[0],
            value=value if by_step else value[0],
            error_bound=best.error_bound,
            gamma=mdp.gamma,
            horizon=mdp.horizon,
            ball=ball and dict(kind=arguments.ball[0].lower(), sigma=float(arguments.ball[1])),
            warnings=warnings,
        )

    report, header = Report(), ["step"] * by_step + ["state", "action", "value"]
    setting = f"gamma {mdp.gamma:g}" + f", horizon {mdp.horizon}" * by_step
    worst = f" in the worst case over a {arguments.ball[0]} ball of radius {arguments.ball[1]}" if ball else ""
    report.paragraph(
        f"The optimal policy and its values{worst} ({setting}), with error at most {best.error_bound:.1g}."
    )
    report.bullets("Warnings", warnings)
    report.table("Policy", header, rows(), actions.size)
    return Answer(report.text(), fields, header, rows())


def _ball(kind: str, radius: str) -> Ball:
    if kind.lower() not in BALLS:
        raise ValueError(f"--ball takes a kind ({', '.join(BALLS)}) and then a radius, not {kind!r}")
    try:
        return BALLS[kind.lower()](float(radius))
    except ValueError as error:
        raise ValueError(f"--ball {kind} {radius}: {error}") from error
