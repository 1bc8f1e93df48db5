"""What ``thesislib solve`` does."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from thesislib.logs.policy import read_policy
from thesislib.models.balls import KL, TV, ChiSquare, DivergenceBall
from thesislib.planning.solver import evaluate, solve
from thesislib.reports.layout import Report
from thesislib.tables.header import Columns
from thesislib.tables.labels import lookalikes
from thesislib.tables.model_inputs import policy_chances, read_numbers
from thesislib.tables.model_table import ModelTable, read_model
from thesislib.tables.policy_table import write_rows

BALLS: dict[str, Callable[[Any], DivergenceBall]] = {
    "tv": TV,
    "tv-listed": partial(TV, on_support=True),
    "chi2": ChiSquare,
    "kl": KL,
}
MAX_PLAN = 10_000_000  # steps times states


def solve_table(
    arguments: Namespace, columns: Columns, allowed: dict[str, list[str]] | None, stage: Callable[[str], None]
) -> tuple[str, Callable[[], dict[str, Any]], Callable[..., None]]:
    """Solve a model, or value the candidate in it. Return the report, the JSON fields and what writes the policy."""
    if len(arguments.candidate) + bool(arguments.candidate and arguments.policy) > 1:
        raise ValueError("give one --candidate, and no --policy with it")
    model = read_model(arguments.table, columns, encoding=arguments.encoding)
    if arguments.gamma is None and arguments.horizon is None and model.step is None:
        raise ValueError("give --gamma, --horizon or both")
    ball = _ball(model, arguments.encoding, *arguments.ball) if arguments.ball else None
    final = arguments.final and read_numbers(arguments.final, "value", False, arguments.encoding)
    mdp = model.mdp(arguments.gamma, arguments.horizon, allowed, final)
    if (mdp.horizon or 1) * mdp.n_states > MAX_PLAN:
        raise ValueError(f"{mdp.horizon:,} steps of {mdp.n_states:,} states are more than the limit of {MAX_PLAN:,}")
    stage(f"solving {mdp.n_states:,} states and {mdp.n_actions:,} actions")

    given = read_policy(arguments.candidate[0], encoding=arguments.encoding) if arguments.candidate else None
    with model.errors_in_labels():
        if given is None:
            best = solve(mdp, ball, arguments.tol)
            cells = {"action": np.array(model.actions, dtype=object)[best.policy], "value": best.value}
            found = dict(error_bound=best.error_bound, method=best.method)
        else:
            chances = policy_chances(given, mdp, model.states, model.actions)
            cells, found = {"value": evaluate(mdp, chances, ball, arguments.tol)}, {}

    by_step, states = mdp.horizon is not None, np.array(model.states, dtype=object)
    acts = np.broadcast_to(model.acts, (mdp.horizon or 1, len(states)))
    warnings = lookalikes("state", model.states) + lookalikes("action", model.actions)
    if model.rescaled:
        warnings.append(f"Pairs whose probabilities missed 1 through rounding, and were rescaled: {model.rescaled:,}.")

    def column(name: str, step: int) -> Any:
        return np.atleast_2d(cells[name])[step, : len(states)][acts[step]].tolist()

    def rows() -> Iterator[list[Any]]:
        for step in range(len(acts)):
            for row in zip(states[acts[step]], *(column(name, step) for name in cells)):
                yield [step] * by_step + list(row)

    def fields() -> dict[str, Any]:
        tables = {}
        for name in cells:
            steps = [dict(zip(states[acts[step]], column(name, step))) for step in range(len(acts))]
            tables["policy" if name == "action" else name] = steps if by_step else steps[0]
        sigma = ball and (arguments.ball[1] if np.ndim(ball.sigma) else ball.sigma)
        named = ball and dict(kind=arguments.ball[0].lower(), sigma=sigma)
        return dict(
            **tables, **found, gamma=mdp.gamma, horizon=mdp.horizon, costs=mdp.costs, ball=named, warnings=warnings
        )

    report, header = Report(), ["step"] * by_step + ["state", *cells]
    setting = f"gamma {mdp.gamma:g}" + f", horizon {mdp.horizon}" * by_step
    worst = f" in the worst case over a {arguments.ball[0]} ball of radius {arguments.ball[1]}" if ball else ""
    values = "expected costs" if mdp.costs else "values"
    if given is None:
        report.paragraph(
            f"The optimal policy and its {values}{worst} ({setting}), with error at most {best.error_bound:.1g}."
        )
    else:
        report.paragraph(f"The {values} of the policy {arguments.candidate[0]}{worst} ({setting}).")
    report.bullets("Warnings", warnings)
    report.table("Policy" if given is None else "Values", header, rows(), int(acts.sum()))
    return report.text(), fields, partial(write_rows, header=header, rows=rows())


def _ball(model: ModelTable, encoding: str, kind: str, radius: str) -> DivergenceBall:
    if kind.lower() not in BALLS:
        raise ValueError(f"--ball takes a kind ({', '.join(BALLS)}) and then a radius, not {kind!r}")
    try:
        is_table = Path(radius).expanduser().is_file()
        return BALLS[kind.lower()](
            model.radii(read_numbers(radius, "radius", True, encoding)) if is_table else float(radius)
        )
    except ValueError as error:
        raise ValueError(f"--ball {kind} {radius}: {error}") from error
